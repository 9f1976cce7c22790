//! The macros, with their documentation.

pub use ecs_macros::{
    Bundle, Component, Keyed, QueryData, Resource, component, condition, configuration, contract,
    entity_kind, event, resource, schedule, solver, solver_action, system,
};

/// Declares state that is kept for each matching pair of entities: `#[tuple(A, B, options..)]`.
///
/// A side is a component, `dyn C` for a contract, whose implementers are each a member, or a list such
/// as `(Entity, Hull, dyn C)` with at most one contract. The closures get `&A`, or a tuple for a list.
/// Systems visit the pairs with [`Pairs`](crate::Pairs).
///
/// | Option | Meaning |
/// |---|---|
/// | `when = \|a, b\| ..` | Only members for which this holds are paired. |
/// | `unordered` | For equal sides: one pair for two members, with the lower entity first. |
/// | `init = \|a, b\| ..` | Builds the state, in place of `Default`. |
/// | `key = (\|a\| .., \|b\| ..)` | Only members with equal keys are candidates. One closure alone serves both sides. |
/// | `bounds = (\|a\| .., \|b\| ..)` | Only members whose boxes `(min, max)`, each `[f32; N]`, touch or overlap are candidates. Pairs begin only in [`recheck`](crate::recheck()). |
/// | `max_pairs = n` | Passing it is an error. It is 10 million unless stated. |
/// | `implements(C, ..)` | Visible through these contracts. |
/// | `transient`, `clone`, `debug`, `crate = path` | As for a component. |
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Guard { floor: u8, sight: f32 }
/// #[component] struct Thief { floor: u8, noise: f32 }
///
/// #[tuple(Guard, Thief, key = (|g| g.floor, |t| t.floor), when = |g, t| g.sight * t.noise > 1.0)]
/// #[derive(Default)]
/// struct Suspicion(f32);
///
/// let mut world = World::new();
/// world.spawn(Guard { floor: 1, sight: 2.0 });
/// world.spawn(Thief { floor: 1, noise: 0.9 });
/// world.spawn(Thief { floor: 2, noise: 0.9 });
/// assert_eq!(world.pairs::<&Suspicion, (), ()>()?.count(), 1);
/// # Ok::<(), ecs::Error>(())
/// ```
pub use ecs_macros::tuple;
