//! One component for each way of storing, and the bundles of them.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::relations::Carrier;
use super::witness::{self, Call, Hook, Site, Tracked};

/// A component whose type is known.
pub trait Value: Component {
    const PART: Part;
    fn new(value: u32) -> Self;
    fn tracked(&self) -> &Tracked;
}

macro_rules! parts {
    ($($(#[$attribute:meta])* $name:ident,)*) => {
        /// A component type, as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Part { $($name),* }

        impl Part {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn get(self, world: &World, entity: Entity) -> Option<u32> {
                match self { $(Self::$name => world.get::<$name>(entity).map(|it| it.0.get())),* }
            }

            /// Every value of it, on disabled entities too, as a query gives them.
            pub fn query(self, world: &World) -> Vec<(Entity, u32)> {
                match self { $(Self::$name => query::<$name>(world)),* }
            }

            pub fn take(self, world: &mut World, entity: Entity) -> Option<u32> {
                match self { $(Self::$name => world.take::<$name>(entity).map(|it| it.0.get())),* }
            }

            pub fn add(self, builder: &mut EntityBuilder, value: u32) {
                match self { $(Self::$name => builder.add($name::new(value))),* };
            }
        }

        $(
            $(#[$attribute])*
            #[derive(Clone, Default, Serialize, Deserialize)]
            pub struct $name(pub Tracked);

            impl Value for $name {
                const PART: Part = Part::$name;
                fn new(value: u32) -> Self {
                    Self(Tracked::new(value))
                }
                fn tracked(&self) -> &Tracked {
                    &self.0
                }
            }
        )*
    };
}

parts! {
    #[component(implements(Shape))] Dense,
    #[component(sparse, implements(Shape))] Sparse,
    #[component(requires(Required))] #[repr(align(128))] Wide,
    #[component] Required,
    #[component(cleanup)] Cleanup,
    #[component(on_insert = inserted, on_remove = removed)] Hooked,
    #[component(transient)] Transient,
    #[entity_kind] Kind,
    #[component(sparse, on(Kind))] OnKind,
}

fn query<T: Value>(world: &World) -> Vec<(Entity, u32)> {
    let rows = world.query::<(Entity, &T, Has<Disabled>)>();
    let row = |(entity, value, _): (_, &T, _)| {
        assert!(std::ptr::from_ref(value).is_aligned());
        (entity, value.tracked().get())
    };
    rows.iter().map(row).collect()
}

#[contract]
pub trait Shape {
    fn describe(&self) -> (Part, u32);
}

impl<T: Value> Shape for T {
    fn describe(&self) -> (Part, u32) {
        (T::PART, self.tracked().get())
    }
}

/// Writes add even numbers, so they never change which members are paired.
#[tuple(Dense, dyn Shape, when = |a, b| are_paired(a.0.get(), b.describe().1), init = |a, _| {
    witness::pass(Site::Pairing);
    Link(Tracked::new(a.0.get()))
})]
#[derive(Clone, Serialize, Deserialize)]
pub struct Link(pub Tracked);

pub fn are_paired(a: u32, b: u32) -> bool {
    (a + b) % 2 == 1
}

/// What a hook queues.
#[derive(Clone, Copy, PartialEq)]
pub enum Reaction {
    Despawn,
    InsertSparse,
    RemoveHooked,
    /// A `Hooked` of a lower value, so that chains end.
    Replace,
    /// A `Dense`.
    Spawn,
}

pub fn reactions(hook: Hook, value: u32) -> &'static [Reaction] {
    match (hook, value % 8) {
        (Hook::Insert, 1) => &[Reaction::Despawn, Reaction::InsertSparse],
        (Hook::Insert, 2) => &[Reaction::InsertSparse, Reaction::Replace],
        (Hook::Insert, 3) => &[Reaction::RemoveHooked, Reaction::Spawn],
        (Hook::Insert, 4) => &[Reaction::Replace],
        (Hook::Remove, 4) => &[Reaction::Spawn],
        (Hook::Remove, 5) => &[Reaction::InsertSparse],
        (Hook::Remove, 6) => &[Reaction::Despawn],
        _ => &[],
    }
}

fn inserted(hooked: &Hooked, entity: Entity, commands: &mut Commands<'_>) {
    react(Hook::Insert, hooked.0.get(), entity, commands);
}

fn removed(hooked: &Hooked, entity: Entity, commands: &mut Commands<'_>) {
    react(Hook::Remove, hooked.0.get(), entity, commands);
}

fn react(hook: Hook, value: u32, entity: Entity, commands: &mut Commands<'_>) {
    let mut spawned = None;
    for reaction in reactions(hook, value) {
        match reaction {
            Reaction::Despawn => commands.despawn(entity),
            Reaction::InsertSparse => commands.insert(entity, Sparse::new(value)),
            Reaction::RemoveHooked => commands.remove::<Hooked>(entity),
            Reaction::Replace => commands.insert(entity, Hooked::new(value - 1)),
            Reaction::Spawn => spawned = Some(commands.spawn(Dense::new(value))),
        }
    }
    witness::pass(Site::Hook);
    witness::with(|witness| {
        witness.calls.push(Call {
            hook,
            entity,
            value,
            spawned,
        })
    });
}

/// What a bundle is given to: the world, or `Commands`.
pub trait Sink {
    type Outcome;
    fn spawn_all<B: Bundle>(&mut self, bundles: impl Iterator<Item = B>) -> Vec<Entity>;
    fn insert_one<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Self::Outcome;
    fn spawn_under<B: Bundle>(
        &mut self,
        parent: Entity,
        bundle: B,
        ids: &mut Vec<Entity>,
    ) -> Self::Outcome;
    fn insert_new<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Self::Outcome;
    fn remove_one<B: Bundle>(&mut self, entity: Entity) -> Self::Outcome;
    fn link_one<T: Carrier>(&mut self, a: Entity, b: Entity, data: T) -> Self::Outcome;
    fn unlink_one<T: Carrier>(&mut self, a: Entity, b: Entity) -> Self::Outcome;
}

macro_rules! sets {
    (whole { $($whole:ident($($part:ident),*),)* } partial { $($partial:ident($($other:ident),*),)* }) => {
        sets!(@all $($whole($($part),*))* $($partial($($other),*))*);

        impl Set {
            /// Those that make an entity.
            pub const WHOLE: &[Self] = &[$(Self::$whole),*];

            #[allow(unused_variables, clippy::unused_unit, reason = "the empty set")]
            pub fn spawn(self, sink: &mut impl Sink, values: impl Iterator<Item = u32>) -> Vec<Entity> {
                match self {
                    $(Self::$whole => sink.spawn_all(values.map(|value| ($($part::new(value),)*))),)*
                    _ => unreachable!("{self:?} is not whole"),
                }
            }

            pub fn spawn_child<S: Sink>(self, sink: &mut S, parent: Entity, value: u32, ids: &mut Vec<Entity>) -> S::Outcome {
                match self {
                    $(Self::$whole => sink.spawn_under(parent, ($($part::new(value),)*), ids),)*
                    _ => unreachable!("{self:?} is not whole"),
                }
            }
        }
    };
    (@all $($name:ident($($part:ident),*))*) => {
        /// A bundle type, as a value.
        #[derive(Clone, Copy, Debug)]
        pub enum Set { $($name),* }

        impl Set {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn parts(self) -> &'static [Part] {
                match self { $(Self::$name => &[$(Part::$part),*]),* }
            }

            pub fn insert<S: Sink>(self, sink: &mut S, entity: Entity, value: u32) -> S::Outcome {
                match self { $(Self::$name => sink.insert_one(entity, ($($part::new(value),)*))),* }
            }

            pub fn insert_if_new<S: Sink>(self, sink: &mut S, entity: Entity, value: u32) -> S::Outcome {
                match self { $(Self::$name => sink.insert_new(entity, ($($part::new(value),)*))),* }
            }

            pub fn remove<S: Sink>(self, sink: &mut S, entity: Entity) -> S::Outcome {
                match self { $(Self::$name => sink.remove_one::<($($part,)*)>(entity)),* }
            }
        }
    };
}

sets! {
    whole {
        Empty(),
        Dense(Dense),
        Sparse(Sparse),
        Wide(Wide),
        Hooked(Hooked),
        Cleanup(Cleanup),
        Plain(Required, Dense, Transient),
        Mixed(Sparse, Hooked, Dense, Wide),
        Kinded(OnKind, Kind, Cleanup),
    }
    partial {
        OnKind(Dense, OnKind),
    }
}
