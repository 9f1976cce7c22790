//! The `Component` trait, and what a world knows of a component type.

use core::any::Any;

use super::commands::Commands;
use crate::meta::data::{ComponentData, Data};
use crate::meta::entity::Entity;
use crate::meta::key::Type;
use crate::meta::keyed::Keyed;
use crate::meta::probe::default_fn;
use crate::meta::type_info::{DefaultFn, TypeInfo};
use crate::storage::fetch::ComponentFetch;

/// Data on an entity, one value for each type. Declare it with
/// [`#[component]`](macro@crate::component) or `#[derive(Component)]`.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a component",
    label = "not a component",
    note = "write `#[component]` on its definition, or `#[contract]` on the trait",
    note = "if it comes from another crate, wrap it: `#[component] struct Wrapper({Self});`",
    note = "a system takes a resource as `Res<{Self}>` or `ResMut<{Self}>`"
)]
pub unsafe trait Component: Keyed + Send + Sync + Sized {
    #[doc(hidden)]
    const DATA: &'static Data;
    #[doc(hidden)]
    const INFO: &'static ComponentInfo;
    #[doc(hidden)]
    type ComponentFetch: ComponentFetch;
}

/// A component with `#[entity_kind]`.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not an entity kind, so `on(..)` cannot name it",
    label = "not a kind",
    note = "write `#[entity_kind]` on the definition of `{Self}`"
)]
pub trait Kind: Component {}

/// The identity of a kind, for the option `on`.
pub const fn kind<K: Kind>() -> &'static Type {
    K::TYPE
}

/// An `on_insert` or `on_remove` hook. The address is that of a live value of its component.
pub type Hook = unsafe fn(*const u8, Entity, &mut Commands<'_>);

/// A component that another `requires`.
#[derive(Clone, Copy)]
pub struct Required {
    /// A function, since two components may require each other.
    pub(crate) info: fn() -> &'static ComponentInfo,
    pub(super) default: DefaultFn,
}

impl Required {
    /// Requires `T`.
    pub const fn of<T: Component + Default>() -> Self {
        Self {
            info: || T::INFO,
            default: default_fn::<T>(),
        }
    }
}

/// All that a world needs to know of a component type.
pub struct ComponentInfo {
    /// How to store it.
    pub value: TypeInfo,
    /// The option `requires`.
    pub requires: &'static [Required],
    /// The option `on_insert`.
    pub on_insert: Option<Hook>,
    /// The option `on_remove`.
    pub on_remove: Option<Hook>,
}

impl ComponentInfo {
    pub(crate) fn options(&self) -> &'static ComponentData {
        self.value
            .data
            .component()
            .expect("a component's data is of that kind")
    }
}

/// The description of the component `T`, for the layers that do not know its type.
pub fn describe_component<T: Component>() -> &'static (dyn Any + Send + Sync) {
    T::INFO
}

/// Implements [`Component`] for a type of this crate that has these options and functions, and no hooks.
macro_rules! built_in {
    ([$($generics:tt)*] $ty:ty, $role:ident, $is_saved:expr, $vtable:expr) => {
        // SAFETY: it describes `Self`, and whoever gives functions of another type gives one of the same layout.
        unsafe impl<$($generics)*> $crate::world::component::Component for $ty {
            const DATA: &'static $crate::meta::data::Data = &$crate::meta::data::Data {
                ty: <Self as $crate::Keyed>::TYPE,
                kind: $crate::meta::data::DataKind::Component($crate::meta::data::ComponentData {
                    role: $crate::meta::data::Role::$role,
                    read_only: matches!($crate::meta::data::Role::$role, $crate::meta::data::Role::Managed),
                    sparse: false,
                    on: &[],
                    implements: &[],
                }),
                describe: $crate::world::component::describe_component::<Self>,
                is_saved: $is_saved,
            };
            const INFO: &'static $crate::world::component::ComponentInfo = &$crate::world::component::ComponentInfo {
                value: $crate::meta::type_info::TypeInfo::new::<Self>(
                    <Self as $crate::world::component::Component>::DATA,
                    $vtable,
                    $crate::meta::type_info::Casts::All(&[]),
                ),
                requires: &[],
                on_insert: None,
                on_remove: None,
            };
            type ComponentFetch = $crate::storage::fetch::InTable;
        }
    };
}
pub(crate) use built_in;

/// Declares a component that the world keeps, with how to clone it, the form in which it is saved, and
/// the conversions to and from that. Users can read it, but not make, clone or deserialize one.
macro_rules! managed {
    ($name:ident, $copy:expr, $form:ty, $save:expr, $load:expr) => {
        const _: () = {
            use $crate::meta::probe::Probe;
            use $crate::meta::type_info::VTable;

            #[repr(transparent)]
            struct Private($name);

            impl Clone for Private {
                fn clone(&self) -> Self {
                    let copy: fn(&$name) -> $name = $copy;
                    Self(copy(&self.0))
                }
            }

            #[cfg(feature = "serde")]
            impl serde::Serialize for Private {
                fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                    let save: fn(&$name) -> $form = $save;
                    save(&self.0).serialize(output)
                }
            }

            #[cfg(feature = "serde")]
            impl<'de> serde::Deserialize<'de> for Private {
                fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    <$form>::deserialize(input).map($load).map(Self)
                }
            }

    $crate::meta::keyed::keyed!(built_in $name);
            $crate::world::component::built_in!([] $name, Managed, true, VTable {
                clone: Probe::<Private>::CLONE,
                debug: Probe::<Self>::DEBUG,
                codec: Probe::<Private>::CODEC,
                ..VTable::NONE
            });
        };
    };
}
pub(super) use managed;
