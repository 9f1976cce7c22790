//! The mixed systems as plain loops over `Vec`s, and those loops tuned by hand.

use crate::Threads;
use crate::tuned::{TILE, share, vectorised};
use std::iter::zip;
use workloads::mixed::*;
use workloads::motion::delta;
use workloads::{Checksum, Contender, Side, Trial};

/// The actors of one cast. The columns that it lacks are empty, so their loops do nothing.
#[derive(Default)]
struct Table {
    positions: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
    data: Vec<Data>,
    healths: Vec<Health>,
    damages: Vec<Damage>,
    roles: Vec<Role>,
    sprites: Vec<u8>,
}

/// The `count` rows from `first` on, or as many of them as `column` has.
#[inline(always)]
fn rows<T>(column: &mut [T], first: usize, count: usize) -> &mut [T] {
    let len = column.len();
    &mut column[first.min(len)..(first + count).min(len)]
}

impl Table {
    fn push(&mut self, actor: Actor) {
        self.positions.push(actor.position);
        if matches!(actor.cast, Cast::Fighter | Cast::Drifter) {
            self.velocities.push(actor.velocity);
            self.data.push(actor.data);
        }
        if matches!(actor.cast, Cast::Fighter | Cast::Guard) {
            self.healths.push(actor.health);
            self.damages.push(actor.damage);
            self.roles.push(actor.role);
        }
        if actor.cast != Cast::Drifter {
            self.sprites.push(actor.sprite);
        }
    }

    /// Runs each system in turn over `len` rows. It is inlined, so that the tuned form compiles it for AVX2.
    #[inline(always)]
    fn run(&mut self, first: usize, len: usize, screen: &mut Screen, delta: f32) {
        let positions = rows(&mut self.positions, first, len);
        let velocities = rows(&mut self.velocities, first, len);
        let data = rows(&mut self.data, first, len);
        let healths = rows(&mut self.healths, first, len);
        let sprites = rows(&mut self.sprites, first, len);
        for (position, velocity) in zip(&mut *positions, &*velocities) {
            advance(position, velocity, delta);
        }
        for data in &mut *data {
            count(data, delta);
        }
        for ((position, velocity), data) in zip(&*positions, velocities).zip(data) {
            turn(position, velocity, data);
        }
        for health in &mut *healths {
            live(health);
        }
        for (health, damage) in zip(&mut *healths, rows(&mut self.damages, first, len)) {
            hurt(health, damage);
        }
        let roles = rows(&mut self.roles, first, len);
        for ((sprite, health), role) in zip(&mut *sprites, healths).zip(roles) {
            dress(sprite, health, role);
        }
        for (position, sprite) in zip(positions, sprites) {
            screen.draw(position, *sprite);
        }
    }
}

/// One thread's share of the actors, and a screen of its own.
#[derive(Default)]
struct Part {
    tables: [Table; 4],
    screen: Screen,
}

impl Part {
    fn run_tiles(&mut self) {
        let delta = delta();
        vectorised(
            #[inline(always)]
            move || {
                for table in &mut self.tables {
                    for first in (0..table.positions.len()).step_by(TILE) {
                        table.run(first, TILE, &mut self.screen, delta);
                    }
                }
            },
        );
    }
}

fn checksum(parts: &[Part]) -> Checksum {
    let tables = || parts.iter().flat_map(|part| &part.tables);
    let motion = tables().flat_map(|it| zip(&it.positions, &it.velocities).zip(&it.data));
    let health = tables().flat_map(|it| zip(&it.positions, &it.healths).zip(&it.sprites));
    parts[0].screen.checksum(
        motion.map(|((p, v), d)| digest_motion(p, v, d)).sum(),
        health.map(|((p, h), s)| digest_health(p, h, *s)).sum(),
    )
}

fn trial(entities: usize, count: usize, frame: fn(&mut [Part])) -> Trial<Vec<Part>> {
    let mut parts: Vec<_> = (0..count).map(|_| Part::default()).collect();
    for (index, actor) in actors(entities).enumerate() {
        parts[index % count].tables[actor.cast as usize].push(actor);
    }
    Trial::new(parts, move |parts| frame(parts), |parts| checksum(parts))
}

pub fn plain(entities: usize) -> Contender {
    Contender::plain(move || {
        trial(entities, 1, |parts| {
            let Part { tables, screen } = &mut parts[0];
            for table in tables {
                table.run(0, table.positions.len(), screen, delta());
            }
        })
    })
}

/// With threads, the first part's screen takes in the others at the end of a frame.
pub fn tuned(entities: usize) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::new(Side::Tuned, "tuned", variant, move || match threads {
            Threads::Off => trial(entities, 1, |parts| parts[0].run_tiles()),
            Threads::On => trial(entities, rayon::current_num_threads(), |parts| {
                share(parts.iter_mut(), Part::run_tiles);
                let (first, others) = parts.split_first_mut().expect("there is a thread");
                for other in others {
                    first.screen.overlay(&other.screen);
                }
            }),
        })
    })
}
