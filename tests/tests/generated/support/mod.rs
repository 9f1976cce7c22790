//! The data that generated programs work on. Each program includes this file.
//!
//! A `hash` holds only what the serial model can tell. Ids, the order of rows, random draws and the
//! bits of floats go into a `trace`, which the runs compare among themselves.

mod related;

use std::sync::atomic::{AtomicU64, Ordering};

use ecs::prelude::*;

pub use self::related::*;

pub const COMPONENTS: usize = 6;
pub const KINDS: usize = 2;
pub const RESOURCES: usize = 3;
pub const EVENTS: usize = 2;
/// The components that implement each contract. `T1` excludes `T0`.
pub const IMPLEMENTERS: [&[usize]; 3] = [&[0, 1], &[2], &[1, 4]];
pub const UPDATES: usize = 3;

macro_rules! numbers {
    ($(#[$attribute:meta] $name:ident)*) => { $(#[$attribute] #[derive(Clone)] pub struct $name(pub u64);)* };
}

numbers! {
    #[component(implements(T0))] C0
    #[component(implements(T0, T2))] C1
    #[component(implements(T1))] C2
    #[component(name = "Third", alias("C3"), version = 2)] C3
    #[component(sparse, implements(T2))] C4
    #[component(sparse)] C5
}

/// Names a parent, a sibling or a child.
#[component(sparse)]
#[derive(Clone)]
pub struct Link(Entity);

#[event]
#[derive(Clone)]
pub struct E0(pub u64, #[target] pub Entity);
#[event]
#[derive(Clone)]
pub struct E1(pub u64, #[target] pub Entity);

/// The address of an event that is for no entity.
pub const NOBODY: Entity = Entity::from_bits(0x7000_0000_7000_0000).unwrap();

/// What shows where the parts of a `Reduce` begin, and the order in which they are merged.
#[derive(Clone, Default)]
pub struct Tally {
    sum: f64,
    order: u64,
}

impl Tally {
    /// The floats have very different sizes, so most additions round.
    pub fn add(&mut self, value: u64) {
        self.sum += (value as i64 >> (value % 32)) as f64;
        self.order = mix(self.order, value);
    }

    fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        if other.order != 0 {
            self.order = mix(self.order, other.order);
        }
    }

    pub fn trace(&self) -> u64 {
        mix(self.sum.to_bits(), self.order)
    }
}

macro_rules! resources {
    ($($name:ident)*) => {$(
        #[resource]
        #[derive(Clone, Default)]
        pub struct $name(pub u64, pub Tally);

        impl Merge for $name {
            fn merge(&mut self, other: Self) {
                self.0 = self.0.wrapping_add(other.0);
                self.1.merge(other.1);
            }
        }
    )*};
}

resources!(R0 R1 R2);

#[entity_kind]
#[derive(Clone)]
pub struct K0;
#[entity_kind]
#[derive(Clone)]
pub struct K1;

macro_rules! contracts {
    ($(#[$attribute:meta] $name:ident: $($implementer:ident)*;)*) => {$(
        #[$attribute]
        pub trait $name {
            fn get(&self) -> u64;
            fn set(&mut self, value: u64);
        }
        $(impl $name for $implementer {
            fn get(&self) -> u64 { self.0 }
            fn set(&mut self, value: u64) { self.0 = value; }
        })*
    )*};
}

contracts! {
    #[contract] T0: C0 C1;
    #[contract(excludes(T0))] T1: C2;
    #[contract] T2: C1 C4;
}

/// Runs `$body` with `$C` as the component of that number.
macro_rules! with_component {
    ($index:expr, $C:ident => $body:expr) => {
        with_component!($index, $C => $body; 0 C0 1 C1 2 C2 3 C3 4 C4 5 C5)
    };
    ($index:expr, $C:ident => $body:expr; $($number:literal $name:ident)*) => {
        match $index {
            $($number => { use $name as $C; $body })*
            _ => unreachable!(),
        }
    };
}

/// Stirs `value` into `hash`. The order of two calls shows in the result.
pub fn mix(hash: u64, value: u64) -> u64 {
    let mixed = (hash.rotate_left(23) ^ value)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 29)
}

/// An entity's data.
#[derive(Clone, Copy)]
pub struct Values {
    pub kind: Option<usize>,
    pub disabled: bool,
    pub components: [Option<u64>; COMPONENTS],
}

impl Values {
    pub fn from_seed(seed: u64) -> Self {
        Self {
            kind: Some(mix(seed, 9) as usize % (KINDS + 1)).filter(|&kind| kind < KINDS),
            disabled: mix(seed, 10).is_multiple_of(3),
            components: std::array::from_fn(|index| {
                Some(mix(seed, index as u64)).filter(|value| value % 3 != 0)
            }),
        }
    }

    /// Whether the host disables or enables the entity after an update, and a component that it then
    /// gives or takes away. So changes that were made in hiding come into new filters.
    pub fn switch(&self) -> Option<usize> {
        let digest = self.digest();
        digest
            .is_multiple_of(2)
            .then_some((digest >> 8) as usize % COMPONENTS)
    }

    pub fn digest(&self) -> u64 {
        let kind = self.kind.map_or(0, |kind| kind as u64 + 1) * 2 + u64::from(self.disabled);
        (self.components.iter()).fold(kind, |hash, value| mix(hash, value.unwrap_or(0)))
    }
}

/// What a per-entity system with `Commands` does to its entity.
pub enum Change {
    Despawn,
    SetDisabled(bool),
    Insert(usize),
    Remove(usize),
}

impl Change {
    pub fn from_seed(seed: u64) -> Option<Self> {
        let component = (seed >> 8) as usize % COMPONENTS;
        match seed % 64 {
            0 => Some(Self::Despawn),
            1..=20 => Some(Self::Insert(component)),
            21..=30 => Some(Self::Remove(component)),
            31..=46 => Some(Self::SetDisabled(seed.is_multiple_of(2))),
            _ => None,
        }
    }
}

/// The seeds of an entity's children: none for most entities, and many for a few.
pub fn brood(seed: u64) -> impl Iterator<Item = u64> {
    let count = match mix(seed, 11) % 256 {
        0 => 20,
        1..=16 => 1,
        17..=20 => 3,
        _ => 0,
    };
    (0..count).map(move |child| mix(seed, 12 + child))
}

/// Up to three numbers, to send or to keep in a `Scratch`.
pub fn some(seed: u64) -> impl Iterator<Item = u64> {
    (0..seed % 4).map(move |it| mix(seed, it))
}

macro_rules! spawn_on {
    ($target:ident, $seed:ident) => {{
        let values = Values::from_seed($seed);
        let entity = match values.kind {
            Some(0) => $target.spawn(K0),
            Some(_) => $target.spawn(K1),
            None => $target.spawn(()),
        };
        for (index, value) in values.components.into_iter().enumerate() {
            if let Some(value) = value {
                let _ = with_component!(index, C => $target.insert(entity, C(value)));
            }
        }
        if values.disabled {
            let _ = $target.disable(entity);
        }
        entity
    }};
}

pub fn spawn_now(world: &mut World, seed: u64) -> Entity {
    spawn_on!(world, seed)
}

pub fn spawn_later(commands: &mut Commands, seed: u64) -> Entity {
    spawn_on!(commands, seed)
}

/// Spawns a brood, and links it and its parent in a ring. Gives the youngest of them.
pub fn breed_later(commands: &mut Commands, parent: Entity, seed: u64) -> Entity {
    let youngest = brood(seed).fold(parent, |elder, seed| {
        let child = spawn_later(commands, seed);
        commands.insert(child, Link(elder));
        child
    });
    if youngest != parent {
        commands.insert(parent, Link(youngest));
    }
    youngest
}

pub fn change_later(commands: &mut Commands, entity: Entity, seed: u64) {
    match Change::from_seed(seed) {
        Some(Change::Despawn) => commands.despawn(entity),
        Some(Change::SetDisabled(true)) => commands.disable(entity),
        Some(Change::SetDisabled(false)) => commands.enable(entity),
        Some(Change::Insert(index)) => {
            with_component!(index, C => commands.insert(entity, C(seed)))
        }
        Some(Change::Remove(index)) => with_component!(index, C => commands.remove::<C>(entity)),
        None => {}
    }
}

/// Lets the jobs that come later in the plan end first, where they may overlap this one.
pub fn dawdle() {
    std::thread::sleep(std::time::Duration::from_micros(500));
}

pub fn sum(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(0, u64::wrapping_add)
}

fn values_of(world: &World, entity: Entity) -> Values {
    let kinds = [world.has::<K0>(entity), world.has::<K1>(entity)];
    let value = |index| with_component!(index, C => world.get::<C>(entity).map(|it| it.0));
    Values {
        disabled: world.has::<Disabled>(entity),
        kind: kinds.iter().position(|&has| has),
        components: std::array::from_fn(value),
    }
}

/// All entities in row order, disabled ones too.
fn rows(world: &World) -> impl Iterator<Item = Entity> {
    let rows = world.query::<(Entity, Has<Disabled>)>().into_iter();
    rows.map(|(entity, _)| entity)
}

pub fn switch_entities(world: &mut World) {
    for entity in Vec::from_iter(rows(world)) {
        let values = values_of(world, entity);
        if let Some(index) = values.switch() {
            let switch = if values.disabled {
                World::enable
            } else {
                World::disable
            };
            switch(world, entity).unwrap();
            match values.components[index] {
                Some(_) => with_component!(index, C => world.remove::<C>(entity).unwrap()),
                None => with_component!(index, C => world.insert(entity, C(1)).unwrap()),
            }
        }
    }
}

/// A hash of all values, whatever the entities' ids and order.
pub fn digest(world: &World) -> u64 {
    let resources = [
        world.resource::<R0>().unwrap().0,
        world.resource::<R1>().unwrap().0,
        world.resource::<R2>().unwrap().0,
    ];
    let entities = sum(rows(world).map(|entity| values_of(world, entity).digest()));
    resources.into_iter().fold(entities, mix)
}

/// A hash of the values at both ends of each link between live entities.
fn links(world: &World) -> u64 {
    sum(rows(world).filter_map(|from| {
        let to = world.get::<Link>(from)?.0;
        let digest = |entity| values_of(world, entity).digest();
        world.contains(to).then(|| mix(digest(from), digest(to)))
    }))
}

/// A hash of the links of all relations, with the values at their ends.
fn relations(world: &World) -> u64 {
    let digest = |entity| values_of(world, entity).digest();
    sum(rows(world).filter_map(|from| {
        let each = targets(world, from)
            .into_iter()
            .map(|(to, data)| mix(data, digest(to)));
        Some(mix(each.reduce(mix)?, digest(from)))
    }))
}

/// The sums of the hashes and of the traces of all calls. They are no access, so they order nothing.
static SEEN: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];

pub fn seen(hash: u64, trace: u64) {
    SEEN[0].fetch_add(hash, Ordering::Relaxed);
    SEEN[1].fetch_add(mix(hash, trace), Ordering::Relaxed);
}

/// A generated solver's whole run.
pub type Play = fn(&mut World, Executor);

/// Prints a line for each solver and number of entities: its result, or each one if the executors disagree.
pub fn report(solvers: &[(Play, u64)]) {
    let pools = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap()
    });
    for &(play, entities) in solvers {
        let mut results = Vec::new();
        for pool in &pools {
            for executor in [Executor::Serial, Executor::Parallel, Executor::Auto] {
                results.push(pool.install(|| result(play, entities, executor)));
            }
        }
        results.dedup();
        match results[..] {
            [(values, _)] => println!("{values}"),
            _ => println!("executors disagree: {results:?}"),
        }
    }
}

/// The hash and the trace of a whole run.
fn result(play: Play, entities: u64, executor: Executor) -> (u64, u64) {
    let mut world = World::new();
    world.insert_resource(R0(0, Tally::default()));
    world.insert_resource(R1(1, Tally::default()));
    world.insert_resource(R2(2, Tally::default()));
    let all = Vec::from_iter((0..entities).map(|seed| spawn_now(&mut world, seed)));
    link_first(&mut world, &all);
    play(&mut world, executor);
    let [hash, trace] = SEEN.each_ref().map(|it| it.swap(0, Ordering::Relaxed));
    let tallies = [
        world.resource::<R0>().unwrap().1.trace(),
        world.resource::<R1>().unwrap().1.trace(),
        world.resource::<R2>().unwrap().1.trace(),
    ];
    let rows = rows(&world).map(|it| mix(it.to_bits(), values_of(&world, it).digest()));
    (
        [links(&world), relations(&world), hash]
            .into_iter()
            .fold(digest(&world), mix),
        rows.chain(tallies).fold(trace, mix),
    )
}

/// Whether the number of the update is even. The host asks for it before each.
#[state]
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Turn {
    #[default]
    Even,
    Odd,
}
