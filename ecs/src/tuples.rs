//! The tuple sizes that this crate's traits are implemented for.

/// Calls a macro for each size from 0 to 16, with a type parameter and an index for each element.
macro_rules! for_tuples {
    ($each:ident) => {
        for_tuples!($each [] T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10 T11 11 T12 12 T13 13 T14 14 T15 15);
    };
    ($each:ident [$($T:ident $index:tt)*]) => {
        $each!($($T $index),*);
    };
    ($each:ident [$($T:ident $index:tt)*] $next:ident $next_index:tt $($rest:tt)*) => {
        $each!($($T $index),*);
        for_tuples!($each [$($T $index)* $next $next_index] $($rest)*);
    };
}
