//! What `#[state]` implements, `set_state`, and the entities that last as long as a state.

use core::any::{Any, TypeId};
use core::mem::{Discriminant, discriminant};

use crate::macros::index;
use crate::meta::key::{Argument, Form, Type};
use crate::meta::keyed::Keyed;
use crate::meta::probe::default_fn;
use crate::meta::type_info::{DefaultFn, VTable};
use crate::query::terms::Has;
use crate::storage::boxed::Boxed;
use crate::storage::owned::own;
use crate::world::World;
use crate::world::commands::Commands;
use crate::world::component::{Component, built_in};
use crate::world::resource::Resource;
use crate::world::states::{StateInfo, StatePattern};
use crate::world::structure::disable::Disabled;

/// A resource that only `set_state` changes, and that schedules can react to. Declare it with
/// [`#[state]`](macro@crate::state).
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a state",
    label = "not a state",
    note = "write `#[state]` on its definition, in place of `#[resource]`"
)]
#[doc(alias("States", "SubStates"))]
pub unsafe trait State: Resource + Clone + Default + PartialEq {
    #[doc(hidden)]
    const WITHIN: Option<&'static StatePattern>;
    #[doc(hidden)]
    const INFO: &'static StateInfo = &StateInfo {
        value: Self::VALUE,
        within: Self::WITHIN,
        despawn_scoped: despawn_scoped::<Self>,
        scope: <DespawnOnExit<Self> as Component>::DATA,
    };
}

/// The description of `S`, for the layers that do not know its type.
pub fn state_info<S: State>() -> &'static (dyn Any + Send + Sync) {
    S::INFO
}

/// The function that writes `S::default()`. A state that has none gets its one error at its `impl State`.
pub const fn state_default<S: State>() -> DefaultFn {
    default_fn::<S>()
}

/// Makes its entity last until the state `S` leaves this value. It is then despawned with its hierarchy,
/// also if it is disabled: after each `leaving`, and before any `entering`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "StateScoped")]
pub struct DespawnOnExit<S: State>(pub S);

// SAFETY: `TYPE` is made by `Type::new::<Self>`, so it holds the `TypeId` of `Self`.
unsafe impl<S: State> Keyed for DespawnOnExit<S> {
    const TYPE: &'static Type = &Type::new::<Self>(
        "ecs",
        "DespawnOnExit",
        "",
        Form::Named,
        &[Argument::Type(S::TYPE)],
    )
    .named(Some("ecs::DespawnOnExit"), &[]);
}

// It has the layout of its state, so it is cloned, saved and upgraded as that is.
built_in!([S: State] DespawnOnExit<S>, Plain, S::DATA.is_saved, VTable {
    debug: None,
    default: None,
    ..S::VALUE.vtable
});

/// A state need not be `Hash`, so entities are found by its variant, and then compared.
#[index]
fn by_variant<S: State>(scope: &DespawnOnExit<S>, _: Has<Disabled>) -> Discriminant<S> {
    discriminant(&scope.0)
}

fn despawn_scoped<S: State>(world: &mut World) {
    let is_used = world
        .storage
        .id_of(TypeId::of::<DespawnOnExit<S>>())
        .is_some();
    let Some(left) = world.resource::<S>().filter(|_| is_used).cloned() else {
        return;
    };
    let candidates = world.lookup::<by_variant<S>>().get(&discriminant(&left));
    let (candidates, id) = (Vec::from_iter(candidates), world.id.clone());
    for entity in candidates {
        // The hooks of an earlier one may have despawned it, or even swapped the world.
        if world.id == id
            && world
                .get::<DespawnOnExit<S>>(entity)
                .is_some_and(|it| it.0 == left)
        {
            world.despawn_hierarchy(entity).expect("it has a component");
        }
    }
}

impl World {
    /// Asks for a change of the state `S`, which the next `update` makes before `on_scheduling`.
    ///
    /// The last request for each type wins. Asking for the present value leaves it and enters it again. A
    /// request for a substate that is absent by then is dropped.
    #[doc(alias = "NextState")]
    pub fn set_state<S: State>(&mut self, state: S) {
        own!(state);
        self.request_state(S::INFO, Boxed::new(S::VALUE, state));
    }
}

impl Commands<'_> {
    /// Queues [`World::set_state`].
    pub fn set_state<S: State>(&mut self, state: S) {
        self.queue(move |world| world.set_state(state));
    }
}
