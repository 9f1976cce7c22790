//! The `Component` trait, and what a world knows of a component type.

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
    pub(super) info: fn() -> &'static ComponentInfo,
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

/// Declares a component that the world keeps. Users can read it, but not make or clone one.
macro_rules! managed {
    ($name:ident, |$it:ident| $copy:expr) => {
        const _: () = {
            use $crate::meta::data::{ComponentData, Data, DataKind, Role};
            use $crate::meta::probe::Probe;
            use $crate::meta::type_info::{Casts, TypeInfo, VTable};
            use $crate::world::component::{Component, ComponentInfo};

            #[repr(transparent)]
            struct Cloneable($name);
            impl Clone for Cloneable {
                fn clone(&self) -> Self {
                    let $it = &self.0;
                    Self($copy)
                }
            }

    $crate::meta::keyed::keyed!("ecs": $name);
            // SAFETY: it describes `Self`, and `Cloneable` has the same layout.
            unsafe impl Component for $name {
                const DATA: &'static Data = &Data {
                    ty: <Self as $crate::Keyed>::TYPE,
                    kind: DataKind::Component(ComponentData {
                        role: Role::Managed,
                        read_only: true,
                        sparse: false,
                        on: &[],
                        implements: &[],
                    }),
                };
                const INFO: &'static ComponentInfo = &ComponentInfo {
                    value: TypeInfo::new::<Self>(
                        Self::DATA,
                        VTable {
                            clone: Probe::<Cloneable>::CLONE,
                            debug: Probe::<Self>::DEBUG,
                            transient: false,
                            default: None,
                        },
                        Casts::All(&[]),
                    ),
                    requires: &[],
                    on_insert: None,
                    on_remove: None,
                };
                type ComponentFetch = $crate::storage::fetch::InTable;
            }
        };
    };
}
pub(super) use managed;
