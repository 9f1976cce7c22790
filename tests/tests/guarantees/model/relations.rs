//! One relation for each mix of options, and how the real world's links are read.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::data::Sink;
use super::witness::Tracked;

/// A relation whose type is known.
pub trait Carrier: Relation {
    const BOND: Bond;
    fn new(value: u32) -> Self;
    fn get(&self) -> u32;
}

/// One link, or one link as seen from `a`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tie {
    pub bond: Bond,
    pub a: Entity,
    pub b: Entity,
    pub value: u32,
}

/// What `Began` or `Ended` reports.
pub type Report = (Bond, Entity, Entity);

macro_rules! bonds {
    ($($name:ident($($option:ident),*),)*) => {
        /// A relation, as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Bond { $($name),* }

        impl Bond {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn options(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$(stringify!($option)),*]),* }
            }

            pub fn link<S: Sink>(self, sink: &mut S, a: Entity, b: Entity, value: u32) -> S::Outcome {
                match self { $(Self::$name => sink.link_one(a, b, $name::new(value))),* }
            }

            pub fn unlink<S: Sink>(self, sink: &mut S, a: Entity, b: Entity) -> S::Outcome {
                match self { $(Self::$name => sink.unlink_one::<$name>(a, b)),* }
            }
        }

        /// The targets and the sources of these entities, by relation and then by entity.
        pub fn sides(world: &World, entities: &[Entity]) -> [Vec<Tie>; 2] {
            let mut sides = [Vec::new(), Vec::new()];
            $(add_sides::<$name>(world, entities, &mut sides);)*
            sides
        }

        /// The links of enabled entities, by relation and then oldest first.
        pub fn visited(world: &mut World) -> Vec<Tie> {
            [$(visit::<$name>(world)),*].concat()
        }

        /// Readers of all relations.
        #[derive(SystemParam)]
        #[expect(non_snake_case, reason = "each field is named after its relation")]
        pub struct Reports<'w> { $($name: Readers<'w, $name>),* }

        impl Reports<'_> {
            /// What began and what ended, by relation.
            pub fn read(&mut self) -> [Vec<Report>; 2] {
                let (mut began, mut ended) = (Vec::new(), Vec::new());
                $(
                    began.extend(self.$name.0.read().map(|it| (Bond::$name, it.a, it.b)));
                    ended.extend(self.$name.1.read().map(|it| (Bond::$name, it.a, it.b)));
                )*
                [began, ended]
            }
        }

        $(
            #[relation($($option),*)]
            #[derive(Clone, Default, Serialize, Deserialize)]
            pub struct $name(pub Tracked);

            impl Carrier for $name {
                const BOND: Bond = Bond::$name;
                fn new(value: u32) -> Self {
                    Self(Tracked::new(value))
                }
                fn get(&self) -> u32 {
                    self.0.get()
                }
            }
        )*
    };
}

bonds! {
    Likes(),
    HeldBy(one_target, despawn_with_target),
    Follows(one_target, one_source, acyclic),
    Needs(acyclic, despawn_with_target, transient),
    Leads(one_source),
    Knows(symmetric),
    Weds(symmetric, one_target),
}

#[derive(SystemParam)]
struct Readers<'w, T: Carrier>(Began<'w, T>, Ended<'w, T>);

/// # Panics
/// If the methods of `Links` do not tell one story.
fn add_sides<T: Carrier>(world: &World, entities: &[Entity], sides: &mut [Vec<Tie>; 2]) {
    let (links, bond, mut count) = (world.links::<T>(), T::BOND, 0);
    for &a in entities {
        let tie = |(b, data): (Entity, &T)| {
            assert!(world.contains(b));
            let value = data.get();
            Tie { bond, a, b, value }
        };
        let targets = Vec::from_iter(links.targets(a).map(tie));
        let sources = Vec::from_iter(links.sources(a).map(tie));
        assert_eq!(links.target(a).map(tie).as_ref(), targets.first());
        assert_eq!(links.source(a).map(tie).as_ref(), sources.first());
        assert!((targets.iter()).all(|it| links.get(a, it.b).map(T::get) == Some(it.value)));
        assert!((sources.iter()).all(|it| links.get(it.b, a).map(T::get) == Some(it.value)));
        count += targets.len() + sources.len();
        sides[0].extend(targets);
        sides[1].extend(sources);
    }
    let views = if bond.options().contains(&"symmetric") {
        4
    } else {
        2
    };
    assert_eq!(links.count() * views, count);
}

fn visit<T: Carrier>(world: &mut World) -> Vec<Tie> {
    let (mut pairs, mut all) = (world.pairs::<&T, Entity, Entity>().unwrap(), Vec::new());
    pairs.for_each(|data, a, b| {
        let (bond, value) = (T::BOND, data.get());
        all.push(Tie { bond, a, b, value });
    });
    all
}
