//! The mixed systems in hecs.

use super::components::*;
use crate::hecs::{NAME, Visit};
use hecs::{PreparedQuery, World};
use workloads::mixed::Screen;
use workloads::motion::delta;
use workloads::{Checksum, Contender, Trial};

fn checksum((world, screen): &mut (World, Screen)) -> Checksum {
    let motion = world.query_mut::<MotionRefs>().into_iter();
    let motion = motion.map(digest_motion).sum();
    let health = world.query_mut::<HealthRefs>().into_iter();
    screen.checksum(motion, health.map(digest_health).sum())
}

pub fn mixed(entities: usize) -> Vec<Contender> {
    let contender = |(variant, visit): (_, Visit)| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            for_actors!(entities, |bundle| world.spawn(bundle));
            let mut movers = PreparedQuery::<(&mut Position, &Velocity)>::new();
            let mut counters = PreparedQuery::<&mut Data>::new();
            let mut turners = PreparedQuery::<(&Position, &mut Velocity, &mut Data)>::new();
            let mut mortals = PreparedQuery::<&mut Health>::new();
            let mut victims = PreparedQuery::<(&mut Health, &Damage)>::new();
            let mut dressed = PreparedQuery::<(&mut Sprite, &Health, &Role)>::new();
            let frame = move |(world, screen): &mut (World, Screen)| {
                let dt = delta();
                visit.each(world, &mut movers, move |(p, v)| advance(p, v, dt));
                visit.each(world, &mut counters, move |d| count(d, dt));
                visit.each(world, &mut turners, |(p, v, d)| turn(p, v, d));
                visit.each(world, &mut mortals, live);
                visit.each(world, &mut victims, |(h, d)| hurt(h, d));
                visit.each(world, &mut dressed, |(s, h, r)| dress(s, h, r));
                let sprites = world.query_mut::<(&Position, &Sprite)>().into_iter();
                sprites.for_each(|(p, s)| screen.draw(&p.0, s.0));
            };
            Trial::new((world, Screen::default()), frame, checksum)
        })
    };
    Visit::ALL.map(contender).into()
}
