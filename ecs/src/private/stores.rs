//! What `stores(..)` asks of a type, and the types that every solver knows.

use core::marker::PhantomData;

use crate::meta::data::Data;
use crate::pairs::declare::Tuple;
use crate::world::component::Component;
use crate::world::event::Event;
use crate::world::hierarchy::{Children, Parent};
use crate::world::name::Name;
use crate::world::resource::Resource;
use crate::world::structure::despawn::Despawned;
use crate::world::structure::disable::Disabled;
use crate::world::time::Time;

/// The built-in types that saves can hold.
pub const BUILT_IN: &[&Data] = &[
    Parent::DATA,
    Children::DATA,
    Disabled::DATA,
    Despawned::DATA,
    <Name as Component>::DATA,
    Time::DATA,
    #[cfg(feature = "transform")]
    <crate::transform::LocalTransform as Component>::DATA,
    #[cfg(feature = "transform")]
    <crate::transform::PostTransformMatrix as Component>::DATA,
    #[cfg(feature = "transform")]
    crate::transform::TransformOrder::DATA,
    #[cfg(feature = "transform")]
    crate::transform::TransformTurn::DATA,
];

/// Has an inherent constant for each thing that `T` is.
pub struct Stored<T: ?Sized>(PhantomData<T>);

macro_rules! kinds {
    ($($constant:ident: $kind:ident),*) => {
        /// What [`Stored`] gives for what its type is not.
        pub trait NotStored {
            $(
                /// It is none.
                const $constant: Option<&'static Data> = None;
            )*
        }

        $(impl<T: $kind> Stored<T> {
            /// It is one.
            pub const $constant: Option<&'static Data> = Some(<T as $kind>::DATA);
        })*
    };
}
kinds!(COMPONENT: Component, RESOURCE: Resource, EVENT: Event, TUPLE: Tuple);

impl<T: ?Sized> NotStored for Stored<T> {}
