//! Seven mixed systems: branchy integer work over several tables.
//!
//! The workload follows the headline of `abeimler/ecs_benchmark`. The code and the numbers are our own.
//! A frame's cost does not drift: no turn favours a direction, the screen wraps, and the dead are reborn.

use crate::Checksum;
use fastrand::Rng;

/// The width and the height of the [`Screen`].
const SIDE: usize = 256;

/// Which components an actor has beside its position. Each cast is a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cast {
    /// Those of a drifter and of a guard.
    Fighter,
    /// A velocity and [`Data`].
    Drifter,
    /// [`Health`], [`Damage`], a [`Role`] and a sprite.
    Guard,
    /// A sprite.
    Prop,
}

/// The first values of one entity's components. It has only those of its cast.
#[derive(Clone, Copy)]
pub struct Actor {
    /// Which of the values it has.
    pub cast: Cast,
    /// Where it is.
    pub position: [f32; 2],
    /// How it moves.
    pub velocity: [f32; 2],
    /// Its counters and its generator.
    pub data: Data,
    /// How much damage it can still take.
    pub health: Health,
    /// What it suffers in each frame.
    pub damage: Damage,
    /// What it looks like while it is alive.
    pub role: Role,
    /// The character that shows it.
    pub sprite: u8,
}

/// Values of several types that change in each frame.
#[derive(Clone, Copy, Default)]
pub struct Data {
    count: u32,
    seconds: f64,
    odd: bool,
    drawn: u32,
    generator: [u32; 4],
}

impl Data {
    /// The next number of xoshiro128**, the generator by Blackman and Vigna.
    #[inline]
    fn draw(&mut self) -> u32 {
        let [a, b, c, d] = self.generator;
        let (c, d) = (c ^ a, d ^ b);
        self.generator = [a ^ d, b ^ c, c ^ (b << 9), d.rotate_left(11)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    /// A whole number from `-limit` to `limit`.
    #[inline]
    fn draw_within(&mut self, limit: u32) -> f32 {
        (self.draw() % (2 * limit + 1)) as f32 - limit as f32
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Reborn,
    Alive,
    Dead,
}

/// Points of health, and the state that they have led to.
#[derive(Clone, Copy, Default)]
pub struct Health {
    points: i32,
    full: i32,
    state: State,
}

/// The attack on an actor, and its defence.
#[derive(Clone, Copy, Default)]
pub struct Damage {
    attack: i32,
    defence: i32,
}

/// The part that an actor plays.
#[derive(Clone, Copy, Default)]
pub enum Role {
    /// Shown as `h`.
    #[default]
    Hero,
    /// Shown as `m`.
    Monster,
    /// Shown as `v`.
    Villager,
}

/// `count` actors, of which five in eight are fighters. The first two frames take every branch.
pub fn actors(count: usize) -> impl Iterator<Item = Actor> {
    let mut rng = Rng::with_seed(5);
    (0..count).map(move |_| {
        let full = rng.i32(20..100);
        Actor {
            cast: match rng.u8(..8) {
                0 => Cast::Drifter,
                1 => Cast::Guard,
                2 => Cast::Prop,
                _ => Cast::Fighter,
            },
            position: [(); 2].map(|()| rng.f32() * SIDE as f32),
            velocity: [(); 2].map(|()| rng.f32() * 4.0 - 2.0),
            data: Data {
                count: rng.u32(..1_000_000),
                generator: [(); 4].map(|()| rng.u32(1..)),
                ..Data::default()
            },
            health: Health {
                points: rng.i32(0..=full),
                full,
                state: State::Reborn,
            },
            damage: Damage {
                attack: rng.i32(2..16),
                defence: rng.i32(0..8),
            },
            role: [Role::Hero, Role::Monster, Role::Villager][rng.usize(..3)],
            sprite: b'#',
        }
    })
}

/// `position += velocity * delta`.
#[inline]
pub fn advance(position: &mut [f32; 2], velocity: &[f32; 2], delta: f32) {
    for axis in 0..2 {
        position[axis] += velocity[axis] * delta;
    }
}

/// Steps each value of `data`.
#[inline]
pub fn count(data: &mut Data, delta: f32) {
    data.count = (data.count + 1) % 1_000_000;
    data.seconds += f64::from(delta);
    data.odd = !data.odd;
    data.drawn = data.draw();
}

/// Draws a new velocity on every tenth count.
#[inline]
pub fn turn(position: &[f32; 2], velocity: &mut [f32; 2], data: &mut Data) {
    if data.count.is_multiple_of(10) {
        *velocity = if position[0] > position[1] {
            [data.draw_within(8), data.draw_within(2)]
        } else {
            [data.draw_within(2), data.draw_within(8)]
        };
    }
}

/// An actor dies at 0, is reborn in the next frame, and is alive after that.
#[inline]
pub fn live(health: &mut Health) {
    if health.state == State::Dead {
        (health.state, health.points) = (State::Reborn, health.full);
    } else if health.points == 0 {
        health.state = State::Dead;
    } else {
        health.state = State::Alive;
    }
}

/// Takes the attack less the defence from a health above 0.
#[inline]
pub fn hurt(health: &mut Health, damage: &Damage) {
    let loss = damage.attack - damage.defence;
    if health.points > 0 && loss > 0 {
        health.points = (health.points - loss).max(0);
    }
}

/// Picks the character that shows an actor.
#[inline]
pub fn dress(sprite: &mut u8, health: &Health, role: &Role) {
    *sprite = match (health.state, role) {
        (State::Reborn, _) => b'*',
        (State::Dead, _) => b'_',
        (State::Alive, Role::Hero) => b'h',
        (State::Alive, Role::Monster) => b'm',
        (State::Alive, Role::Villager) => b'v',
    };
}

/// The frame buffer that all actors share. It wraps at its edges.
///
/// The greatest character wins a cell, so the picture does not depend on the order of the entities, which
/// differs between libraries.
#[derive(Clone)]
pub struct Screen(Box<[[u8; SIDE]; SIDE]>);

impl Default for Screen {
    fn default() -> Self {
        Self(Box::new([[0; SIDE]; SIDE]))
    }
}

impl Screen {
    /// Writes `sprite` at `position`.
    #[inline]
    pub fn draw(&mut self, position: &[f32; 2], sprite: u8) {
        let [x, y] = [position[0] as i32 as usize, position[1] as i32 as usize];
        let cell = &mut self.0[y % SIDE][x % SIDE];
        *cell = sprite.max(*cell);
    }

    /// Draws all that `other` shows.
    #[inline]
    pub fn overlay(&mut self, other: &Self) {
        let cells = self.0.as_flattened_mut().iter_mut();
        for (cell, sprite) in cells.zip(other.0.as_flattened()) {
            *cell = (*sprite).max(*cell);
        }
    }

    /// The digest of the picture, and of the sums of [`digest_motion`] and [`digest_health`].
    pub fn checksum(&self, motion: Checksum, health: Checksum) -> Checksum {
        let cells = self.0.as_flattened().iter();
        let cells = cells.map(|&sprite| Checksum::of(sprite.into()));
        cells.fold(motion.then(health), Checksum::then)
    }
}

fn digest(floats: &[f32], numbers: &[u64]) -> Checksum {
    let numbers = numbers.iter().copied().map(Checksum::of);
    numbers.fold(Checksum::of_floats(floats), Checksum::then)
}

/// The digest of a fighter's or a drifter's motion.
pub fn digest_motion(position: &[f32; 2], velocity: &[f32; 2], data: &Data) -> Checksum {
    let numbers = [
        data.count.into(),
        data.seconds.to_bits(),
        data.odd.into(),
        data.drawn.into(),
    ];
    digest([*position, *velocity].as_flattened(), &numbers)
}

/// The digest of a fighter's or a guard's health and looks.
pub fn digest_health(position: &[f32; 2], health: &Health, sprite: u8) -> Checksum {
    let numbers = [health.points as u64, health.state as u64, sprite.into()];
    digest(position, &numbers)
}
