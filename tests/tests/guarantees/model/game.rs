//! The real side: how a change reaches the world, and the solver.

use ecs::Error;
use ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::data::{
    Cleanup, Dense, Hooked, Kind, Link, OnKind, Part, Sink, Sparse, Transient, Value, Wide,
};
use super::indexes::{self, Indexed, by_residue, by_sum};
use super::operations::Change;
use super::relations::{Carrier, Likes, Report, Reports};
use super::trees::Traced;
use super::witness::{self, Site, Tracked};

#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Ping(Tracked);

#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Letter(#[target] Entity, Tracked);

/// What one entity did with its mail.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub entity: Entity,
    pub mail: Vec<u32>,
    pub draw: u64,
    pub spawned: Entity,
}

/// The answers, and a value whose `Default` and `Drop` are watched.
#[resource(default)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answers(pub Vec<Answer>, Tracked);

impl Merge for Answers {
    fn merge(&mut self, other: Self) {
        witness::pass(Site::Merge);
        self.1.add(other.1.get());
        self.0.extend(other.0);
    }
}

#[resource]
#[derive(Clone, Serialize, Deserialize)]
pub struct Score(pub Tracked);

impl Sink for World {
    type Outcome = Result<(), Error>;

    fn spawn_all<B: Bundle>(&mut self, mut bundles: impl Iterator<Item = B>) -> Vec<Entity> {
        match bundles.size_hint() {
            (1, Some(1)) => vec![self.spawn(bundles.next().expect("the hint is exact"))],
            _ => self.spawn_batch(bundles),
        }
    }

    fn insert_one<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Self::Outcome {
        self.insert(entity, bundle)
    }

    fn spawn_under<B: Bundle>(
        &mut self,
        parent: Entity,
        bundle: B,
        ids: &mut Vec<Entity>,
    ) -> Self::Outcome {
        self.spawn_child(parent, bundle).map(|id| ids.push(id))
    }

    fn insert_new<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Self::Outcome {
        self.insert_if_new(entity, bundle)
    }

    fn remove_one<B: Bundle>(&mut self, entity: Entity) -> Self::Outcome {
        self.remove::<B>(entity)
    }

    fn link_one<T: Carrier>(&mut self, a: Entity, b: Entity, data: T) -> Self::Outcome {
        self.link(a, b, data)
    }

    fn unlink_one<T: Carrier>(&mut self, a: Entity, b: Entity) -> Self::Outcome {
        let before = self.links::<T>().get(a, b).map(T::get);
        assert_eq!(self.unlink::<T>(a, b)?.map(|it| it.get()), before);
        Ok(())
    }
}

impl Sink for Commands<'_> {
    type Outcome = ();

    fn spawn_all<B: Bundle>(&mut self, bundles: impl Iterator<Item = B>) -> Vec<Entity> {
        self.spawn_batch(bundles)
    }

    fn insert_one<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        self.insert(entity, bundle);
    }

    fn spawn_under<B: Bundle>(&mut self, parent: Entity, bundle: B, ids: &mut Vec<Entity>) {
        ids.push(self.spawn_child(parent, bundle));
    }

    fn insert_new<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        self.insert_if_new(entity, bundle);
    }

    fn remove_one<B: Bundle>(&mut self, entity: Entity) {
        self.remove::<B>(entity);
    }

    fn link_one<T: Carrier>(&mut self, a: Entity, b: Entity, data: T) {
        self.link(a, b, data);
    }

    fn unlink_one<T: Carrier>(&mut self, a: Entity, b: Entity) {
        self.unlink::<T>(a, b);
    }
}

/// Makes one change, by the methods that the world and `Commands` both have.
macro_rules! make {
    ($sink:expr, $change:expr, $spawned:expr, $done:expr) => {
        match $change {
            Change::Insert(entity, set, value) => set.insert($sink, entity, value),
            Change::InsertIfNew(entity, set, value) => set.insert_if_new($sink, entity, value),
            Change::SpawnChild(parent, set, value) => {
                set.spawn_child($sink, parent, value, $spawned)
            }
            Change::Remove(entity, set) => set.remove($sink, entity),
            Change::Despawn(entity) => ($sink).despawn(entity),
            Change::DespawnHierarchy(entity) => ($sink).despawn_hierarchy(entity),
            Change::SetParent(child, parent) => ($sink).set_parent(child, parent),
            Change::Disable(entity) => ($sink).disable(entity),
            Change::Enable(entity) => ($sink).enable(entity),
            Change::Link(bond, a, b, value) => bond.link($sink, a, b, value),
            Change::Unlink(bond, a, b) => bond.unlink($sink, a, b),
            Change::Spawn(set, value) => {
                $done($spawned.extend(set.spawn($sink, [value].into_iter())))
            }
            Change::Send(value) => $done(($sink).send(Ping(Tracked::new(value)))),
            Change::Mail(to, value) => $done(($sink).send(Letter(to, Tracked::new(value)))),
            Change::SetScore(value) => $done(($sink).insert_resource(Score(Tracked::new(value)))),
        }
    };
}

pub fn change(
    world: &mut World,
    change: Change<Entity>,
    spawned: &mut Vec<Entity>,
) -> Result<(), Error> {
    make!(world, change, spawned, Ok)
}

/// What the systems of one update are told, and what they saw.
#[derive(Default)]
pub struct Script {
    pub commands: Vec<Change<Option<Entity>>>,
    pub spawned: Vec<Entity>,
    /// How often `roll` has run, and what it drew.
    pub roll: (u32, u64),
    pub seen: Seen,
}

#[derive(Debug, Default, PartialEq)]
pub struct Seen {
    pub changed: Vec<Entity>,
    pub added: Vec<Entity>,
    pub entered: Vec<Entity>,
    pub left: Vec<Entity>,
    /// The entities that lost a `Dense`, a `Sparse` or a `Cleanup`, once for each loss and sorted.
    pub removed: Vec<(Part, Entity)>,
    pub pings: Vec<u32>,
    pub updates: u32,
    /// The links that began and those that ended.
    pub links: [Vec<Report>; 2],
    pub indexed: Indexed,
}

#[system]
fn obey(script: InMut<Script>, mut commands: Commands) {
    let script = script.into_inner();
    for change in &script.commands {
        let change = change.map(|it| {
            it.or(script.spawned.last().copied())
                .unwrap_or(Entity::PLACEHOLDER)
        });
        make!(
            &mut commands,
            change,
            &mut script.spawned,
            std::convert::identity
        );
        witness::pass(Site::System);
    }
}

/// Nothing in it panics, so its count is that of its runs.
#[system]
fn roll(mut script: InMut<Script>, mut rolls: Local<Tracked>, mut random: Random) {
    rolls.add(1);
    script.roll = (rolls.get(), random.random());
}

/// Sends each value on as a `Ping`, and spawns a `Dense` with the first.
#[system(with(Dense))]
fn answer(
    entity: Entity,
    letters: Inbox<Letter>,
    mut copies: Scratch<Tracked>,
    mut random: Random,
    mut commands: Commands,
    mut pings: EventWriter<Ping>,
    mut answers: Reduce<Answers>,
) {
    copies.extend(letters.iter().map(|letter| letter.1.clone()));
    let mail: Vec<_> = copies.iter().map(Tracked::get).collect();
    pings.send_batch(mail.iter().map(|value| Ping(Tracked::new(*value))));
    answers.0.push(Answer {
        entity,
        spawned: commands.spawn(Dense::new(mail[0])),
        mail,
        draw: random.random(),
    });
    witness::pass(Site::System);
}

#[system(with(Sparse))]
fn grow(dense: &mut Dense) {
    witness::pass(Site::System);
    dense.0.add(2);
}

#[system]
fn age(mut pairs: Pairs<&mut Link, (), ()>) {
    pairs.for_each(|link, (), ()| link.0.add(1));
}

/// Writes the oldest link of each source.
#[system]
fn warm(entity: Entity, mut likes: Links<&mut Likes>) {
    if let Some((target, _)) = likes.target(entity) {
        likes
            .get_mut(entity, target)
            .expect("it is linked")
            .0
            .add(1);
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Watcher(Tracked);

#[system]
impl Watcher {
    fn update(
        &mut self,
        mut script: InMut<Script>,
        changed: Query<Entity, Changed<Dense>>,
        added: Query<Entity, Added<Sparse>>,
        entered: Entered<With<Wide>>,
        left: Left<With<Wide>>,
        mut pings: EventReader<Ping>,
    ) {
        self.0.add(1);
        script.seen = Seen {
            changed: changed.iter().collect(),
            added: added.iter().collect(),
            entered: entered.read().collect(),
            left: left.read().collect(),
            pings: pings.read().map(|ping| ping.0.get()).collect(),
            updates: self.0.get(),
            ..Seen::default()
        };
        script.seen.changed.sort();
        script.seen.added.sort();
        witness::pass(Site::System);
    }
}

#[system]
fn mourn(
    mut script: InMut<Script>,
    mut dense: Removed<Dense>,
    mut sparse: Removed<Sparse>,
    mut cleanup: Removed<Cleanup>,
) {
    let removed = &mut script.seen.removed;
    removed.extend(dense.read().map(|it| (Part::Dense, it)));
    removed.extend(sparse.read().map(|it| (Part::Sparse, it)));
    removed.extend(cleanup.read().map(|it| (Part::Cleanup, it)));
    removed.sort();
}

#[system]
fn consult(
    mut script: InMut<Script>,
    mut reports: Reports,
    lookup: Lookup<by_residue>,
    near: Near<by_sum>,
) {
    script.seen.links = reports.read();
    script.seen.links[1].sort();
    script.seen.indexed = Indexed {
        keys: indexes::keys(&lookup),
        points: indexes::points(&near),
    };
}

solver! {
    pub Game {
        stores(Hooked, Kind, OnKind, Score, Traced, Transient)
        jobs(&mut Script) { obey, roll, answer, grow, age, warm, Watcher, mourn, consult }
    }
}
