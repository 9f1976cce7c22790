//! The mixed systems in flecs, as a pipeline.

use super::components::*;
use crate::Threads;
use crate::flecs::{NAME, each, progress, sum};
use flecs_ecs::prelude::*;
use workloads::mixed::{Cast, Screen, actors};
use workloads::motion::delta;
use workloads::{Checksum, Contender, Trial};

fn populated(entities: usize) -> World {
    let world = World::new();
    for it in actors(entities) {
        let entity = world.entity().set(Position(it.position));
        if matches!(it.cast, Cast::Fighter | Cast::Drifter) {
            entity.set(Velocity(it.velocity)).set(Data(it.data));
        }
        if matches!(it.cast, Cast::Fighter | Cast::Guard) {
            entity.set(Health(it.health)).set(Damage(it.damage));
            entity.set(Role(it.role));
        }
        if it.cast != Cast::Drifter {
            entity.set(Sprite(it.sprite));
        }
    }
    world
}

/// The query comes first, so that it is dropped before its world.
type Game = (Query<(&'static Position, &'static Sprite)>, World, Screen);

fn checksum((_, world, screen): &mut Game) -> Checksum {
    screen.checksum(
        sum::<MotionRefs>(world, digest_motion),
        sum::<HealthRefs>(world, digest_health),
    )
}

pub fn mixed(entities: usize) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let (world, dt) = (populated(entities), delta());
            if threads == Threads::On {
                world.set_threads(rayon::current_num_threads() as i32);
            }
            each!(world, threads, (&mut Position, &Velocity), move |(p, v)| {
                advance(p, v, dt)
            });
            each!(world, threads, &mut Data, move |d| count(d, dt));
            each!(
                world,
                threads,
                (&Position, &mut Velocity, &mut Data),
                |(p, v, d)| turn(p, v, d)
            );
            each!(world, threads, &mut Health, live);
            each!(world, threads, (&mut Health, &Damage), |(h, d)| hurt(h, d));
            each!(
                world,
                threads,
                (&mut Sprite, &Health, &Role),
                |(s, h, r)| dress(s, h, r)
            );
            let sprites = world.query::<(&Position, &Sprite)>().set_cached().build();
            let frame = move |(sprites, world, screen): &mut Game| {
                progress(world);
                sprites.each(|(p, s)| screen.draw(&p.0, s.0));
            };
            Trial::new((sprites, world, Screen::default()), frame, checksum)
        })
    })
}
