//! Loops over `Vec`s that hash each id and each field. They take a float's bits as they are.

use crate::units::{Health, PartRefs, Position, Velocity, digest, parts};
use rapidhash::fast::RapidHasher;
use rustc_hash::FxHasher;
use std::hash::Hasher;
use std::ops::Range;
use workloads::saves::units;
use workloads::{Checksum, Contender, Side, Trial};
use xxhash_rust::xxh3::Xxh3Default;

struct Columns {
    ids: Vec<u64>,
    positions: Vec<Position>,
    velocities: Vec<Velocity>,
    healths: Vec<Health>,
}

impl Columns {
    fn new(count: usize) -> Self {
        let (positions, velocities, healths) = units(count).map(parts).collect();
        Self {
            ids: (0..count as u64).collect(),
            positions,
            velocities,
            healths,
        }
    }

    #[inline]
    fn rows(&self, range: Range<usize>) -> impl Iterator<Item = (u64, PartRefs<'_>)> {
        let motions = (self.positions[range.clone()].iter()).zip(&self.velocities[range.clone()]);
        let others = (self.ids[range.clone()].iter()).zip(&self.healths[range]);
        (motions.zip(others))
            .map(|((position, velocity), (id, health))| (*id, (position, velocity, health)))
    }

    fn checksum(&self) -> Checksum {
        self.rows(0..self.ids.len()).map(|it| digest(it.1)).sum()
    }
}

#[inline]
fn fields((position, velocity, health): PartRefs) -> [u32; 8] {
    [
        position.x.to_bits(),
        position.y.to_bits(),
        position.z.to_bits(),
        velocity.x.to_bits(),
        velocity.y.to_bits(),
        velocity.z.to_bits(),
        health.now,
        health.max,
    ]
}

fn direct<H: Hasher + Default>(columns: &Columns) -> u64 {
    let mut hasher = H::default();
    for (id, parts) in columns.rows(0..columns.ids.len()) {
        hasher.write_u64(id);
        for field in fields(parts) {
            hasher.write_u32(field);
        }
    }
    hasher.finish()
}

/// xxh3 is slow on a few bytes at a time, so the fields go through a buffer.
fn buffered(columns: &Columns) -> u64 {
    const ROWS: usize = 256;
    let (mut hasher, mut buffer) = (Xxh3Default::new(), [[0; 40]; ROWS]);
    for start in (0..columns.ids.len()).step_by(ROWS) {
        let end = columns.ids.len().min(start + ROWS);
        for (bytes, (id, parts)) in buffer.iter_mut().zip(columns.rows(start..end)) {
            bytes[..8].copy_from_slice(&id.to_le_bytes());
            for (room, field) in bytes[8..].chunks_exact_mut(4).zip(fields(parts)) {
                room.copy_from_slice(&field.to_le_bytes());
            }
        }
        hasher.update(buffer[..end - start].as_flattened());
    }
    hasher.digest()
}

/// Hashes `count` units, with each of three hashes.
pub fn hashes(count: usize) -> Vec<Contender> {
    let contender = |variant, hash: fn(&Columns) -> u64| {
        Contender::new(Side::Plain, "Vec", variant, move || {
            let check = move |(columns, hashed): &mut (Columns, u64)| {
                assert_eq!(hash(columns), *hashed);
                columns.healths[count - 1].max += 1;
                assert_ne!(hash(columns), *hashed, "it misses the last field");
                columns.checksum()
            };
            Trial::new(
                (Columns::new(count), 0),
                move |it| it.1 = hash(&it.0),
                check,
            )
        })
    };
    vec![
        contender("FxHasher", direct::<FxHasher>),
        contender("rapidhash", direct::<RapidHasher>),
        contender("xxh3", buffered),
    ]
}
