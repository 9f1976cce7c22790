//! Keeps a wrong query term to one error.
//!
//! rustc reports a missing method for each use of a value whose type fails a bound. But once a function
//! has an error, it says nothing about values whose type it does not know. So types that depend on a
//! term are written in a way that leaves them unknown if the term is wrong.

use core::convert::Infallible;
use core::marker::PhantomData;
use core::ops::Deref;

use super::api::Query;

/// `T`, once the compiler knows what type `Known` is.
pub type Once<Known, T> = <Known as Then<T>>::Output;

/// See [`Once`].
pub trait Then<T> {
    /// Always `T`.
    type Output;
}

impl<Known, T> Then<T> for Known {
    type Output = T;
}

/// The type that the compiler infers for the unknown filter of a wrong query. Methods and loops then
/// lead to the unknown `T`, and give no more errors. No query of this type exists.
pub struct Refused<T>(Infallible, PhantomData<T>);

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<D, T> Deref for Query<'_, D, Refused<T>> {
    type Target = T;

    fn deref(&self) -> &T {
        unreachable!("`Refused` is no filter")
    }
}

macro_rules! into_iterator {
    ($($query:ty),*) => {$(
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<D, T: Iterator> IntoIterator for $query {
            type Item = T::Item;
            type IntoIter = T;

            fn into_iter(self) -> T {
                unreachable!("`Refused` is no filter")
            }
        }
    )*};
}
into_iterator!(
    Query<'_, D, Refused<T>>,
    &Query<'_, D, Refused<T>>,
    &mut Query<'_, D, Refused<T>>
);
