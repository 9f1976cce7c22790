//! What `within`, `entering`, `leaving` and `during` make of their patterns.
//!
//! A macro turns a pattern into a closure, from which the compiler infers the state.

use core::marker::PhantomData;

use super::declare::State;
use crate::meta::system::{Access, Call, Function, Shape};
use crate::meta::term::Mode;
use crate::plan::graph::Transition;
use crate::system::diagnostics::Declared;
use crate::system::param::{Param, ParamError, Run, Setup, Visit};
use crate::system::signature::{NO_FILTER, condition_signature, copy_of};
use crate::world::World;
use crate::world::resource::ResourceId;
use crate::world::states::{StateId, StatePattern};

/// The values of `S` for which the closure `C` holds.
///
/// Invariant: this type is named only where a `C` is given in a constant.
struct Matching<S, C>(PhantomData<(S, C)>);

impl<S: State, C: Fn(&S) -> bool + Copy + 'static> Matching<S, C> {
    const PATTERN: &'static StatePattern = &StatePattern {
        state: S::INFO,
        matches: |world: &World| Self::holds(world.resource()),
    };

    const CONDITION: &'static [Function] = &[condition_signature(
        (Declared::<Entered<S>>::UNCHECKED,),
        NO_FILTER,
        PhantomData,
        |(state,)| Self::holds(state),
    )
    .function("", Call::Body, Shape::Whole, &["state"])];

    #[inline(always)]
    fn holds(state: Option<&S>) -> bool {
        // SAFETY: by the invariant a `C` has existed in a constant.
        state.is_some_and(unsafe { copy_of::<C>() })
    }
}

/// The pattern of `within`.
pub const fn state_pattern<S: State, C: Fn(&S) -> bool + Copy + 'static>(
    _: C,
) -> &'static StatePattern {
    Matching::<S, C>::PATTERN
}

/// The phase `entering` or `leaving`, which is written as `label`.
pub const fn state_transition<S: State, C: Fn(&S) -> bool + Copy + 'static>(
    _: C,
    is_entering: bool,
    label: &'static str,
) -> Transition {
    Transition {
        is_entering,
        label,
        state: S::DATA,
        pattern: Matching::<S, C>::PATTERN,
    }
}

/// The functions of the condition of `during`.
pub const fn state_condition<S: State, C: Fn(&S) -> bool + Copy + 'static>(
    _: C,
) -> &'static [Function] {
    Matching::<S, C>::CONDITION
}

/// A parameter for the value of `S`, once that has been entered.
struct Entered<S>(PhantomData<S>);

// SAFETY: `ACCESS` states the read. Whether a state is entered changes only through `&mut World`.
unsafe impl<S: State> Param for Entered<S> {
    const ACCESS: Access = Access::OptionalResource(S::DATA, Mode::Read);
    type Terms = ();
    type State = (StateId, ResourceId);
    type Lease = Option<&'static S>;
    type Item<'a> = Option<&'a S>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        let state = setup.world.add_state(S::INFO);
        (state, setup.world.resources.id(S::VALUE.id()))
    }

    #[inline(always)]
    unsafe fn lease(
        &mut (state, id): &mut Self::State,
        run: &Run,
    ) -> Result<Self::Lease, ParamError> {
        // SAFETY: `init` took `id` for `S` from the world of `run`, which is running and grants the read.
        unsafe {
            let world = run.world();
            let value = world
                .resource(id)
                .filter(|_| world.states().is_entered(state));
            Ok(value.map(|it| it.cast().as_ref()))
        }
    }

    #[inline(always)]
    unsafe fn item<'a>(value: Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        value
    }
}
