//! The inputs of the workloads. All are seeded, so each contender gets the same.

use crate::Checksum;
use fastrand::Rng;

/// The values of one entity's four components.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Where it is.
    pub position: [f32; 3],
    /// How it moves.
    pub velocity: [f32; 3],
    /// How strongly the air pulls it along.
    pub drag: f32,
    /// Seconds since its birth.
    pub age: f32,
}

impl Body {
    /// The digest of all four values.
    pub fn checksum(&self) -> Checksum {
        let ([x, y, z], [u, v, w]) = (self.position, self.velocity);
        Checksum::of_floats(&[x, y, z, u, v, w, self.drag, self.age])
    }

    /// The same body with another age.
    #[inline]
    pub fn aged(self, age: f32) -> Self {
        Self { age, ..self }
    }
}

fn vector(rng: &mut Rng) -> [f32; 3] {
    [(); 3].map(|()| rng.f32() * 10.0 - 5.0)
}

/// `count` bodies. A few start below the floor, so the first frame has bounces.
pub fn bodies(count: usize) -> impl ExactSizeIterator<Item = Body> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(move |_| {
        let [x, y, z] = vector(&mut rng);
        Body {
            position: [x, y + 4.9, z],
            velocity: vector(&mut rng),
            drag: 0.1 + rng.f32() * 0.4,
            age: rng.f32(),
        }
    })
}

/// 64 clouds of 4,096 points each.
pub fn clouds() -> impl ExactSizeIterator<Item = Vec<[f32; 3]>> {
    let mut rng = Rng::with_seed(2);
    (0..64).map(move |_| (0..4096).map(|_| vector(&mut rng)).collect())
}

/// Shuffles `items`, in the same way for every list of that length.
pub fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    Rng::with_seed(3).shuffle(&mut items);
    items
}

/// Adds what a lookup found to a running total, which depends on the order of the lookups.
#[inline]
pub fn tally(total: u64, position: &[f32; 3]) -> u64 {
    total.rotate_left(1) ^ u64::from(position[0].to_bits())
}

/// Chooses other entities at random for each frame.
pub struct Picker<E> {
    entities: Vec<E>,
    count: usize,
    rng: Rng,
}

impl<E: Copy> Picker<E> {
    /// Will choose `count` of `entities` at a time.
    pub fn new(entities: Vec<E>, count: usize) -> Self {
        Self {
            entities,
            count,
            rng: Rng::with_seed(4),
        }
    }

    /// The next choice. An entity may be in it twice.
    pub fn pick(&mut self) -> Vec<E> {
        let pick = |_| self.entities[self.rng.usize(..self.entities.len())];
        (0..self.count).map(pick).collect()
    }
}
