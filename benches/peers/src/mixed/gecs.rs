//! The mixed systems in gecs.

use super::components::*;
use crate::gecs::{NAME, sum};
use gecs::prelude::*;
use workloads::mixed::{Cast, Screen, actors};
use workloads::motion::delta;
use workloads::{Checksum, Contender, Trial};

ecs_world! {
    ecs_archetype!(Fighters, dyn, Position, Velocity, Data, Health, Damage, Role, Sprite);
    ecs_archetype!(Drifters, dyn, Position, Velocity, Data);
    ecs_archetype!(Guards, dyn, Position, Health, Damage, Role, Sprite);
    ecs_archetype!(Props, dyn, Position, Sprite);
}

fn populated(entities: usize) -> EcsWorld {
    let mut world = EcsWorld::default();
    for it in actors(entities) {
        let (p, v, d) = (Position(it.position), Velocity(it.velocity), Data(it.data));
        let (h, a, r) = (Health(it.health), Damage(it.damage), Role(it.role));
        let s = Sprite(it.sprite);
        match it.cast {
            Cast::Fighter => _ = world.create::<Fighters>((p, v, d, h, a, r, s)),
            Cast::Drifter => _ = world.create::<Drifters>((p, v, d)),
            Cast::Guard => _ = world.create::<Guards>((p, h, a, r, s)),
            Cast::Prop => _ = world.create::<Props>((p, s)),
        }
    }
    world
}

fn frame((world, screen): &mut (EcsWorld, Screen)) {
    let dt = delta();
    ecs_iter!(world, |p: &mut Position, v: &Velocity| advance(p, v, dt));
    ecs_iter!(world, |d: &mut Data| count(d, dt));
    ecs_iter!(world, |p: &Position, v: &mut Velocity, d: &mut Data| turn(
        p, v, d
    ));
    ecs_iter!(world, |h: &mut Health| live(h));
    ecs_iter!(world, |h: &mut Health, d: &Damage| hurt(h, d));
    ecs_iter!(world, |s: &mut Sprite, h: &Health, r: &Role| dress(s, h, r));
    ecs_iter!(world, |p: &Position, s: &Sprite| screen.draw(&p.0, s.0));
}

fn checksum((world, screen): &mut (EcsWorld, Screen)) -> Checksum {
    screen.checksum(
        sum!(world, |p: &Position, v: &Velocity, d: &Data| digest_motion(
            (p, v, d)
        )),
        sum!(world, |p: &Position, h: &Health, s: &Sprite| digest_health(
            (p, h, s)
        )),
    )
}

pub fn mixed(entities: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        Trial::new((populated(entities), Screen::default()), frame, checksum)
    })
}
