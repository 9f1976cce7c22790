//! Parameters that conflict, used one at a time.

use core::any::Any;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;

use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::key::Key;
use crate::meta::system::Access;
use crate::meta::type_info::TypeInfo;
use crate::query::data::QueryData;
use crate::query::erased_cache::Covariant;
use crate::storage::fetch::Row;
use crate::storage::ticks::Tick;
use crate::system::dyn_function::Params;
use crate::system::locals::{LocalsThat, Members};

/// A parameter that holds up to eight others, which may conflict, and lends them one at a time.
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Health(u32); #[component] struct Ally;
/// #[system]
/// fn level_up(mut set: ParamSet<(Query<&Health>, Query<&mut Health, With<Ally>>)>) {
///     let best = set.p0().iter().map(|health| health.0).max().unwrap_or(0);
///     set.p1().for_each(|health| health.0 = best);
/// }
/// ```
#[doc(alias("QuerySet"))]
pub struct ParamSet<'w, P> {
    /// Invariant: `run` is running, and grants the access of any one member for `'w`.
    run: &'w Run,
    /// The positions of the members' effects.
    effects: &'w Range<usize>,
    /// A `P::State`. Its type is erased, so that the set is covariant in `P`.
    states: &'w mut (dyn Any + Send + Sync),
    /// The entity of this call.
    row: Option<Row<'w>>,
    /// The loan that this set is itself, and how many it has made.
    loans: (u64, u64),
    members: Covariant<P>,
}

impl<'w, P: Params> ParamSet<'w, P> {
    /// What the next member is lent for. The effects of a set have one batch, and no member is a term.
    #[inline]
    fn next_loan<'f, D: QueryData>(&mut self) -> Visit<'w, 'f, D> {
        self.loans.1 += 1;
        Visit {
            fetch: None,
            row: self.row,
            now: Tick::NEVER,
            batch: 0,
            mail: &[],
            is_dense: false,
            loan: Key(self.loans.0.into()).word(self.loans.1.into()).0 as u64,
        }
    }

    fn states(&mut self) -> &mut P::State {
        (self.states.downcast_mut()).expect("the states are those of the members")
    }
}

/// Whether a parameter reaches nothing of the world, so that a `&mut World` may be in use beside it.
const fn is_own(access: &Access) -> bool {
    let (Access::OneOf(mut members) | Access::All(mut members, ..)) = *access else {
        return matches!(access, Access::Own(_));
    };
    while let [first, rest @ ..] = members
        && is_own(first)
    {
        members = rest;
    }
    members.is_empty()
}

/// Makes the item of one member. It takes a new lease each time, since a member that is `&mut World`
/// ends the leases of the others. What the others have collected is handed over first, so that this one
/// sees it.
///
/// # Safety
/// `run` grants the access of `P`, and nothing else uses it for `'a`. No item of `effects` is in use.
#[inline]
unsafe fn lend<'a, P: Param>(
    state: &mut P::State,
    effects: Range<usize>,
    visit: Visit<'a, '_, P::Terms>,
    run: &Run,
) -> P::Item<'a> {
    // SAFETY: the caller's run grants the access of `P` for `'a`. If that is more than its own, no
    // `&mut World` is in use, and the assertion shows that the world is still that of the state. If it is
    // the whole world, no reader is in use either, so no effect has to wait.
    unsafe {
        if const { !is_own(&P::ACCESS) } {
            assert!(
                run.meta.is_for(run.world()),
                "a system swapped the world, and then used its `ParamSet`"
            );
            match const { P::ACCESS.writes_world() } {
                true => run.meta.effects.flush(effects, *run.context()),
                false => run.meta.effects.flush_early(effects, *run.context()),
            }
        }
        match P::lease(state, run) {
            Ok(lease) => P::item(lease, Some(visit)),
            Err(ParamError::Fail(error)) => panic!("a member of a `ParamSet` is gone: {error}"),
            Err(ParamError::Skip) => panic!("a `Single` in a `ParamSet` no longer has a match"),
        }
    }
}

macro_rules! param_set {
    ([$($T:ident $index:tt $method:ident)*]) => {};
    ([$($done:tt)*] $next:ident $next_index:tt $next_method:ident $($rest:tt)*) => {
        param_set!(@methods $($done)* $next $next_index $next_method);
        param_set!([$($done)* $next $next_index $next_method] $($rest)*);
    };
    (@methods $($T:ident $index:tt $method:ident)*) => {
        impl<$($T: Param),*> ParamSet<'_, ($($T,)*)> {$(
            #[doc = concat!("Member ", $index, ".")]
            ///
            /// # Panics
            /// If a member that is `&mut World` has taken away what this one needs.
            pub fn $method(&mut self) -> $T::Item<'_> {
                let (run, effects, visit) = (self.run, self.effects.clone(), self.next_loan());
                // SAFETY: `run` grants the access of any one member, and `&mut self` bars the others.
                unsafe { lend::<$T>(&mut self.states().$index, effects, visit, run) }
            }
        )*}
    };
}
param_set!([] P0 0 p0 P1 1 p1 P2 2 p2 P3 3 p3 P4 4 p4 P5 5 p5 P6 6 p6 P7 7 p7);

impl<P: Params> fmt::Debug for ParamSet<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParamSet").finish_non_exhaustive()
    }
}

// SAFETY: `ACCESS` lists the access of every member. A function with a `ParamSet` is never split.
unsafe impl<P: Params> Param for ParamSet<'_, P> {
    const ACCESS: Access = Access::OneOf(P::LIST);
    type Terms = ();
    type State = (P::State, Range<usize>);
    type Lease = (*mut Self::State, *const Run);
    type Item<'a> = ParamSet<'a, P>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        let first = setup.meta.effects.len();
        let states = P::init(setup);
        setup.meta.effects.put_in_set(first);
        (states, first..setup.meta.effects.len())
    }

    unsafe fn lease(state: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the caller's run grants the access of each member. These leases only tell whether the
        // function is called, and no item is made of them.
        unsafe { P::lease(&mut state.0, run) }?;
        Ok((state, run))
    }

    unsafe fn check((states, _): &mut Self::State, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the caller's run grants what each member's check needs.
        unsafe { P::check(states, run) }
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (state, run): Self::Lease,
        visit: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        // SAFETY: `lease` took both pointers from references that last for `'a`, and no other item of
        // this lease is in use.
        let ((states, effects), run) = unsafe { (&mut *state, &*run) };
        let (row, loan) = visit.map_or((None, 0), |visit| (visit.row, visit.loan));
        ParamSet {
            row,
            loans: (loan, 0),
            states,
            effects,
            run,
            members: PhantomData,
        }
    }
}

impl<Can, P> LocalsThat<Can> for ParamSet<'_, P>
where
    Members<P>: LocalsThat<Can>,
{
    fn list(types: &mut Vec<&'static TypeInfo>) {
        Members::<P>::list(types);
    }
}
