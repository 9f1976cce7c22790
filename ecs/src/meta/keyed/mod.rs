//! Types that the planner can tell apart.

mod standard;

use super::key::Type;

/// A type that can be the generic argument of a component, a resource or a system.
///
/// Components, resources, events, tuples, primitives, arrays, tuples of keyed types, function pointers
/// and the common types of the standard library are keyed already. For a plain type, write `#[derive(Keyed)]`.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` cannot be a generic argument here, because it is not `Keyed`",
    label = "`{Self}` is not `Keyed`",
    note = "write `#[derive(Keyed)]` on its definition",
    note = "if it comes from another crate, wrap it: `#[derive(Keyed)] struct Wrapper({Self});`"
)]
pub unsafe trait Keyed: 'static {
    #[doc(hidden)]
    const TYPE: &'static Type;
}

/// Implements [`Keyed`] for types of other crates, each written with its type parameters, or for a
/// `built_in` one.
macro_rules! keyed {
    (built_in $name:ident) => {
        // SAFETY: `TYPE` is made by `Type::new::<Self>`, so it holds the `TypeId` of `Self`.
        unsafe impl $crate::Keyed for $name {
            const TYPE: &'static $crate::meta::key::Type =
                &$crate::meta::key::Type::new::<Self>("ecs", stringify!($name), "", $crate::meta::key::Form::Named, &[])
                    .named(Some(concat!("ecs::", stringify!($name))), &[]);
        }
    };
    ($module:tt: $($name:ident $(<$($param:ident $(: ?$sized:ident)?),+>)?),* $(,)?) => {$(
        // SAFETY: `TYPE` is made by `Type::new::<Self>`, so it holds the `TypeId` of `Self`.
        unsafe impl $(<$($param: $crate::Keyed $(+ ?$sized)?),+>)? $crate::Keyed for $name $(<$($param),+>)? {
            const TYPE: &'static $crate::meta::key::Type = &$crate::meta::key::Type::new::<Self>(
                $module,
                stringify!($name),
                "",
                $crate::meta::key::Form::Named,
                &[$($($crate::meta::key::Argument::Type($param::TYPE)),+)?],
            );
        }
    )*};
}
pub(crate) use keyed;

/// What `#[derive(Resource)]` implements in place of [`Keyed`] if another derive has done that.
///
/// # Safety
/// There is no promise. It is `unsafe` so that one impl suits both traits.
#[doc(hidden)]
pub unsafe trait KeyedAlready {
    /// Unused.
    const TYPE: &'static Type;
}
