//! The arithmetic of the systems. Every contender calls these functions, so all give the same bits.
//!
//! Contenders run different numbers of frames, so a frame's cost must not drift: no value decays
//! into a subnormal, and bodies never come to rest.

use std::time::Duration;

/// The length of a frame, which an `f32` holds exactly.
pub const FRAME: Duration = Duration::from_micros(15_625);

/// [`FRAME`] in seconds, hidden from the optimiser.
pub fn delta() -> f32 {
    std::hint::black_box(FRAME.as_secs_f32())
}

/// Which systems make a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Systems {
    /// [`advance`].
    One,
    /// [`gravity`], [`drag`], [`advance`], [`bounce`], [`age`].
    Five,
    /// Those five, twenty times over.
    Hundred,
}

impl Systems {
    /// How often a frame runs all five systems.
    pub fn rounds(self) -> usize {
        match self {
            Self::One => 0,
            Self::Five => 1,
            Self::Hundred => 20,
        }
    }
}

/// Bodies, and the systems that move them.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// How many bodies there are in all.
    pub entities: usize,
    /// Body `i` is in the table `i % tables`.
    pub tables: usize,
    /// A table's tags are the set bits among the lowest 14 of its number times this, which is odd.
    stride: usize,
    /// What a frame runs.
    pub systems: Systems,
}

impl Scene {
    /// `entities` bodies in one table.
    pub fn new(systems: Systems, entities: usize) -> Self {
        Self {
            entities,
            tables: 1,
            stride: 1,
            systems,
        }
    }

    /// One system over `tables` tables of 20 bodies.
    pub fn fragmented(tables: usize) -> Self {
        Self {
            entities: tables * 20,
            tables,
            stride: 1,
            systems: Systems::One,
        }
    }

    /// Like [`fragmented`](Self::fragmented), with seven tags to a table on average, however many
    /// tables there are. So ten times the tables have ten times the columns.
    pub fn scattered(tables: usize) -> Self {
        Self {
            stride: 10_007,
            ..Self::fragmented(tables)
        }
    }

    /// The numbers of the tags that body `index` has.
    pub fn tags(self, index: usize) -> impl Iterator<Item = usize> {
        let bits = index % self.tables * self.stride % (1 << 14);
        let width = (usize::BITS - bits.leading_zeros()) as usize;
        (0..width).filter(move |bit| bits >> bit & 1 == 1)
    }
}

/// Pulls a body down.
#[inline]
pub fn gravity(velocity: &mut [f32; 3], delta: f32) {
    velocity[1] -= 9.81 * delta;
}

/// Brings a body's velocity nearer to the wind's.
#[inline]
pub fn drag(velocity: &mut [f32; 3], drag: f32, delta: f32) {
    const WIND: [f32; 3] = [1.0, 0.25, -0.5];
    for axis in 0..3 {
        velocity[axis] += (WIND[axis] - velocity[axis]) * (drag * delta);
    }
}

/// `position += velocity * delta`.
#[inline]
pub fn advance(position: &mut [f32; 3], velocity: &[f32; 3], delta: f32) {
    for axis in 0..3 {
        position[axis] += velocity[axis] * delta;
    }
}

/// Throws a body that fell through the floor back up.
#[inline]
pub fn bounce(position: &mut [f32; 3], velocity: &mut [f32; 3]) {
    if position[1] < 0.0 {
        position[1] = -position[1];
        velocity[1] = 10.0;
    }
}

/// Makes a body older.
#[inline]
pub fn age(age: &mut f32, delta: f32) {
    *age += delta;
}

/// The costly system: four passes that pull each point towards the unit sphere.
#[inline(always)]
pub fn relax(points: &mut [[f32; 3]], delta: f32) {
    for _ in 0..4 {
        for point in &mut *points {
            let [x, y, z] = *point;
            let scale = 1.0 + (1.0 / (x * x + y * y + z * z).sqrt() - 1.0) * delta;
            *point = [x * scale, y * scale, z * scale];
        }
    }
}
