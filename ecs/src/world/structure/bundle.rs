//! Sets of components that are known at compile time.

use crate::meta::data::Role;
use crate::plan::hidden::Parts;
use crate::storage::insert::Values;
use crate::storage::owned::Owned;
use crate::world::component::{Component, ComponentInfo};

/// A component, a tuple of bundles, `()`, or a struct with `#[derive(Bundle)]`.
///
/// A bundle that holds one type twice fails at `cargo build`.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a component or a bundle of components",
    label = "not a component or a bundle",
    note = "write `#[component]` on the definition of each type, or `#[derive(Bundle)]` on a struct of components",
    note = "if a type comes from another crate, wrap it, as in `#[component] struct Title(String);`",
    note = "a relation is not inserted: make it with `link(source, target, data)`",
    note = "a generic component counts only if its arguments are `Keyed`, `Send` and `Sync`, and meet its bounds"
)]
pub unsafe trait Bundle: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const PARTS: Parts;
    /// Appends the type of each value, in the order of `visit`.
    #[doc(hidden)]
    fn describe(types: &mut Vec<&'static ComponentInfo>);
    /// Gives the address, the size and the type of each value.
    #[doc(hidden)]
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize, &'static ComponentInfo));
}

// SAFETY: all three items describe the one value.
unsafe impl<T: Component> Bundle for T {
    #[doc(hidden)]
    const PARTS: Parts = Parts::One(T::DATA);

    #[doc(hidden)]
    fn describe(types: &mut Vec<&'static ComponentInfo>) {
        types.push(T::INFO);
    }

    #[doc(hidden)]
    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize, &'static ComponentInfo)) {
        visitor(core::ptr::from_mut(self).cast(), size_of::<T>(), T::INFO);
    }
}

macro_rules! bundle_tuple {
    ($($T:ident $index:tt),*) => {
        // SAFETY: all three items go through the elements in order.
        #[allow(unused_variables, reason = "the empty tuple")]
        unsafe impl<$($T: Bundle),*> Bundle for ($($T,)*) {
            const PARTS: Parts = Parts::All(&[$($T::PARTS),*]);

            fn describe(types: &mut Vec<&'static ComponentInfo>) {
                $($T::describe(types);)*
            }

            #[inline(always)]
            fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize, &'static ComponentInfo)) {
                $(Bundle::visit(&mut self.$index, visitor);)*
            }
        }
    };
}
for_tuples!(bundle_tuple);

// SAFETY: the promise of `Bundle`.
unsafe impl<B: Bundle> Values for B {
    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize)) {
        Bundle::visit(self, &mut |value, size, _| visitor(value, size));
    }
}

// SAFETY: `Bundle::visit` gives each value once, and forgetting an `Owned` leaves its value alone.
unsafe impl<B: Bundle> Values for Owned<'_, B> {
    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize)) {
        Values::visit(self.get_mut(), visitor);
    }
}

pub(crate) fn types_of<B: Bundle>() -> Vec<&'static ComponentInfo> {
    let mut types = Vec::new();
    B::describe(&mut types);
    types
}

/// Whether a bundle is itself one sparse component.
pub(in crate::world) const fn is_sparse(parts: &Parts) -> bool {
    matches!(parts, Parts::One(data) if matches!(data.component(), Some(it) if it.sparse))
}

/// The name of the first part that users may not insert or remove.
pub(in crate::world) const fn reserved(parts: &Parts) -> Option<&'static str> {
    match *parts {
        Parts::One(data) => match data.component() {
            Some(component) if matches!(component.role, Role::Kind | Role::Managed) => {
                Some(data.ty.name)
            }
            _ => None,
        },
        Parts::All(mut rest) => {
            while let [part, tail @ ..] = rest {
                if let Some(name) = reserved(part) {
                    return Some(name);
                }
                rest = tail;
            }
            None
        }
    }
}
