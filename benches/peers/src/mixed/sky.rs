//! The mixed systems in sky_ecs.

use super::components::*;
use crate::sky::{NAME, Visit, each, sum};
use sky_ecs::{PreparedQuery, World};
use std::iter::zip;
use workloads::mixed::Screen;
use workloads::motion::delta;
use workloads::{Checksum, Contender, Trial};

fn checksum((world, screen): &mut (World, Screen)) -> Checksum {
    screen.checksum(
        sum!(world, MotionRefs, |p, v, d| digest_motion((p, v, d))),
        sum!(world, HealthRefs, |p, h, s| digest_health((p, h, s))),
    )
}

pub fn mixed(entities: usize) -> Vec<Contender> {
    let contender = |(variant, visit)| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            for_actors!(entities, |bundle| world.spawn(bundle));
            let mut movers = PreparedQuery::<(&mut Position, &Velocity)>::new();
            let mut counters = PreparedQuery::<&mut Data>::new();
            let mut turners = PreparedQuery::<(&Position, &mut Velocity, &mut Data)>::new();
            let mut mortals = PreparedQuery::<&mut Health>::new();
            let mut victims = PreparedQuery::<(&mut Health, &Damage)>::new();
            let mut dressed = PreparedQuery::<(&mut Sprite, &Health, &Role)>::new();
            let mut sprites = PreparedQuery::<(&Position, &Sprite)>::new();
            let frame = move |(world, screen): &mut (World, Screen)| {
                let dt = delta();
                each!(visit, movers, world, |p, v| advance(p, v, dt));
                each!(visit, counters, world, |d| count(d, dt));
                each!(visit, turners, world, |p, v, d| turn(p, v, d));
                each!(visit, mortals, world, |h| live(h));
                each!(visit, victims, world, |h, d| hurt(h, d));
                each!(visit, dressed, world, |s, h, r| dress(s, h, r));
                sprites.for_each(&*world, |p, s| screen.draw(&p.0, s.0));
            };
            Trial::new((world, Screen::default()), frame, checksum)
        })
    };
    Visit::ALL.map(contender).into()
}
