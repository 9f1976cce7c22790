//! hecs: column serialisation, as MessagePack with named fields.

use crate::units::{Health, PartRefs, Position, Velocity, digest, parts};
use hecs::serialize::column::{
    self, DeserializeContext, SerializeContext, deserialize_column, try_serialize, try_serialize_id,
};
use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Entity, World};
use serde::de::SeqAccess;
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize};
use std::hint::black_box;
use std::marker::PhantomData;
use workloads::saves::units;
use workloads::{Checksum, Contender, Trial};

#[derive(Serialize, Deserialize)]
enum Id {
    Position,
    Velocity,
    Health,
}

struct Saver;

impl SerializeContext for Saver {
    fn component_count(&self, archetype: &Archetype) -> usize {
        archetype.component_types().len()
    }

    fn serialize_component_ids<S: SerializeTuple>(
        &mut self,
        archetype: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        try_serialize_id::<Position, _, _>(archetype, &Id::Position, &mut out)?;
        try_serialize_id::<Velocity, _, _>(archetype, &Id::Velocity, &mut out)?;
        try_serialize_id::<Health, _, _>(archetype, &Id::Health, &mut out)?;
        out.end()
    }

    fn serialize_components<S: SerializeTuple>(
        &mut self,
        archetype: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        try_serialize::<Position, _>(archetype, &mut out)?;
        try_serialize::<Velocity, _>(archetype, &mut out)?;
        try_serialize::<Health, _>(archetype, &mut out)?;
        out.end()
    }
}

/// Holds the columns of the archetype that is being read.
struct Loader(Vec<Id>);

impl DeserializeContext for Loader {
    fn deserialize_component_ids<'de, A: SeqAccess<'de>>(
        &mut self,
        mut seq: A,
    ) -> Result<ColumnBatchType, A::Error> {
        self.0.clear();
        let mut batch = ColumnBatchType::new();
        while let Some(id) = seq.next_element()? {
            match id {
                Id::Position => batch.add::<Position>(),
                Id::Velocity => batch.add::<Velocity>(),
                Id::Health => batch.add::<Health>(),
            };
            self.0.push(id);
        }
        Ok(batch)
    }

    fn deserialize_components<'de, A: SeqAccess<'de>>(
        &mut self,
        count: u32,
        mut seq: A,
        batch: &mut ColumnBatchBuilder,
    ) -> Result<(), A::Error> {
        self.0.iter().try_for_each(|id| match id {
            Id::Position => deserialize_column::<Position, _>(count, &mut seq, batch),
            Id::Velocity => deserialize_column::<Velocity, _>(count, &mut seq, batch),
            Id::Health => deserialize_column::<Health, _>(count, &mut seq, batch),
        })
    }
}

/// A `T` that was decoded and dropped. A `Vec` of these only counts them.
struct Dropped<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Dropped<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        black_box(&T::deserialize(input)?);
        Ok(Self(PhantomData))
    }
}

/// Decodes the three columns in `bytes`, and gives their lengths.
fn try_out(bytes: &[u8]) -> Result<[usize; 3], rmp_serde::decode::Error> {
    let input = &mut rmp_serde::Deserializer::from_read_ref(bytes);
    Ok([
        Vec::<Dropped<Position>>::deserialize(&mut *input)?.len(),
        Vec::<Dropped<Velocity>>::deserialize(&mut *input)?.len(),
        Vec::<Dropped<Health>>::deserialize(&mut *input)?.len(),
    ])
}

/// The length of the three columns that end a file. With it, the trial decode need not pass over the ids.
fn bytes_of_columns(count: usize) -> usize {
    let columns: (Vec<_>, Vec<_>, Vec<_>) = units(count).map(parts).collect();
    let encoded = rmp_serde::to_vec_named(&columns).expect("it is plain data");
    // The first byte starts the tuple.
    encoded.len() - 1
}

struct Game {
    world: World,
    file: Vec<u8>,
    loaded: World,
}

fn checksum(game: &mut Game) -> Checksum {
    let rows = |world: &mut World| -> Vec<_> {
        let all = world.query_mut::<(Entity, PartRefs)>().into_iter();
        all.map(|(id, parts)| (id, digest(parts))).collect()
    };
    let loaded = rows(&mut game.loaded);
    assert!(loaded == rows(&mut game.world), "the loaded world differs");
    loaded.into_iter().map(|(_, digest)| digest).sum()
}

/// Whether a save decodes each value once more, as that of `ecs` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrialDecode {
    /// It only encodes.
    Off,
    /// It also decodes each component, and drops it.
    On,
}

/// Saves `count` units into a new `Vec`, and loads them into a new world. Both are dropped off the clock.
pub fn save_and_load(count: usize, trial: TrialDecode) -> Contender {
    let variant = match trial {
        TrialDecode::Off => "without a trial decode",
        TrialDecode::On => "with a trial decode",
    };
    Contender::peer("hecs", variant, move || {
        let mut game = Game {
            world: World::new(),
            file: Vec::new(),
            loaded: World::new(),
        };
        game.world.spawn_batch(units(count).map(parts));
        let tail = bytes_of_columns(count);
        let step = move |game: &mut Game| {
            let mut output = rmp_serde::Serializer::new(&mut game.file).with_struct_map();
            column::serialize(&game.world, &mut Saver, &mut output).expect("it is plain data");
            if trial == TrialDecode::On {
                let lengths = try_out(&game.file[game.file.len() - tail..]);
                assert_eq!(lengths.expect("it was just saved"), [count; 3]);
            }
            let mut input = rmp_serde::Deserializer::from_read_ref(game.file.as_slice());
            game.loaded = column::deserialize(&mut Loader(Vec::new()), &mut input)
                .expect("it was just saved");
        };
        Trial::new(game, step, checksum)
            .prepared_by(|game| (game.file, game.loaded) = (Vec::new(), World::new()))
    })
}
