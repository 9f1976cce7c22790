//! One number for a world with its solver, and finding where two of them differ.

use std::collections::HashMap;
use std::sync::Arc;

use crate::codec::digest::Digest;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::snapshot::image::Image;
use crate::solver::state::ScheduleState;
use crate::storage::encoded::Encoded;
use crate::storage::loader::Kept;
use crate::storage::saver::{Keeper, Purpose, ValuesId};
use crate::storage::value_runs::{Holder, ValueRuns};
use crate::world::World;

/// A type or a system, and the entity or the pair that has one of its values.
type Subject = (Arc<str>, [Option<Entity>; 2]);

/// The hashes of the values that an image refers to.
#[derive(Default)]
struct Hasher {
    hashes: Vec<u64>,
    /// Those of the ids in each table and set.
    id_hashes: Vec<u64>,
    ids: Digest,
    /// If a difference is looked for, the hash of each value.
    details: Option<Vec<(Subject, u64)>>,
}

impl Hasher {
    fn add(&mut self, hash: u64) -> ValuesId {
        self.hashes.push(hash);
        ValuesId(self.hashes.len() as u32 - 1)
    }

    fn checksum(&mut self, solver: &ScheduleState, world: &World) -> Result<u64, Error> {
        let (image, mut digest) = (Image::of(solver, world, self)?, Digest::default());
        self.hashes.append(&mut self.id_hashes);
        (digest.add_all(&[(&image, &self.hashes)])).expect("a description is plain data");
        Ok(digest.finish())
    }
}

impl Keeper for Hasher {
    fn purpose(&self) -> Purpose {
        Purpose::Checksum
    }

    fn keep(&mut self, values: &ValueRuns<'_>) -> Result<Option<ValuesId>, Error> {
        if values.is_transient() {
            return Ok(None);
        }
        if let Some(details) = &mut self.details {
            let (name, mut position) = (Arc::<str>::from(values.name()), 0);
            values.digest(&mut Digest::default(), 1, |digest| {
                let entities = match values.holder {
                    Holder::Entities(all) => [Some(all[position]), None],
                    Holder::Pairs(all) => all[position].map(Some),
                    Holder::World | Holder::State(_) | Holder::Local(..) => [None; 2],
                };
                details.push(((name.clone(), entities), digest.finish()));
                position += 1;
            })?;
        }
        Ok(Some(self.add(values.hash()?)))
    }

    fn keep_ids(&mut self, ids: &[Entity]) -> Vec<Entity> {
        (self.ids.add_each(ids, |it| it.to_bits())).expect("an id is a number");
        self.id_hashes.push(self.ids.finish());
        Vec::new()
    }

    fn keep_encoded(&mut self, values: &Arc<Encoded>) -> ValuesId {
        self.add(values.head.digest.unwrap_or_default())
    }
}

pub(super) fn checksum(solver: &ScheduleState, world: &World) -> Result<u64, Error> {
    Hasher::default().checksum(solver, world)
}

/// Holds values for a replay. Those that are not `Clone` are encoded.
pub(super) fn for_replay(values: &ValueRuns<'_>) -> Result<Option<Kept>, Error> {
    if values.is_transient() {
        return Ok(None);
    }
    Ok(Some(match values.cloned() {
        Some(clones) => Kept::Values(clones),
        None => Kept::Encoded(Arc::new(Encoded::of(values)?)),
    }))
}

/// A world with its solver, hashed value by value.
pub(super) struct Outcome {
    checksum: u64,
    values: Vec<(Subject, u64)>,
}

impl Outcome {
    pub(super) fn of(solver: &ScheduleState, world: &World) -> Result<Self, Error> {
        let mut hasher = Hasher {
            details: Some(Vec::new()),
            ..Hasher::default()
        };
        Ok(Self {
            checksum: hasher.checksum(solver, world)?,
            values: hasher.details.unwrap_or_default(),
        })
    }

    fn by_subject(&self) -> HashMap<&Subject, Vec<u64>> {
        let mut all = HashMap::<_, Vec<_>>::new();
        (self.values.iter())
            .for_each(|(subject, hash)| all.entry(subject).or_default().push(*hash));
        all
    }

    /// What is first to differ in `other`, if anything does.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        if self.checksum == other.checksum {
            return None;
        }
        let (first, second) = (self.by_subject(), other.by_subject());
        let mut subjects = self
            .values
            .iter()
            .chain(&other.values)
            .map(|(subject, _)| subject);
        let mut in_turn = self.values.iter().zip(&other.values);
        Some(match subjects.find(|it| first.get(it) != second.get(it)) {
            Some(subject) if first.contains_key(subject) == second.contains_key(subject) => {
                format!("{} differs", describe(subject))
            }
            Some(subject) => format!("{} is in only one of them", describe(subject)),
            None => match in_turn.find(|(a, b)| a != b) {
                Some(((subject, _), _)) => {
                    format!("{} has another place in the order", describe(subject))
                }
                None => {
                    "all values are equal, but not the ids, the tables or the clocks".to_owned()
                }
            },
        })
    }
}

fn describe((name, entities): &Subject) -> String {
    match entities {
        [Some(a), Some(b)] => format!("`{name}` between {a:?} and {b:?}"),
        [Some(entity), None] => format!("`{name}` of {entity:?}"),
        _ => format!("`{name}`"),
    }
}
