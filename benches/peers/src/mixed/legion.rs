//! The mixed systems in legion, as bare calls of cached queries.

use super::components::*;
use crate::Threads;
use crate::legion::NAME;
use legion::{IntoQuery, World};
use workloads::mixed::Screen;
use workloads::motion::delta;
use workloads::{Checksum, Contender, Trial};

fn checksum((world, screen): &mut (World, Screen)) -> Checksum {
    screen.checksum(
        <MotionRefs>::query().iter(world).map(digest_motion).sum(),
        <HealthRefs>::query().iter(world).map(digest_health).sum(),
    )
}

macro_rules! each {
    ($threads:expr, $query:expr, $world:expr, $row:expr) => {
        match $threads {
            Threads::Off => $query.for_each_mut($world, $row),
            Threads::On => $query.par_for_each_mut($world, $row),
        }
    };
}

pub fn mixed(entities: usize) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::default();
            for_actors!(entities, |bundle| world.push(bundle));
            let mut movers = <(&mut Position, &Velocity)>::query();
            let mut counters = <&mut Data>::query();
            let mut turners = <(&Position, &mut Velocity, &mut Data)>::query();
            let mut mortals = <&mut Health>::query();
            let mut victims = <(&mut Health, &Damage)>::query();
            let mut dressed = <(&mut Sprite, &Health, &Role)>::query();
            let mut sprites = <(&Position, &Sprite)>::query();
            let frame = move |(world, screen): &mut (World, Screen)| {
                let dt = delta();
                each!(threads, movers, world, move |(p, v)| advance(p, v, dt));
                each!(threads, counters, world, move |d| count(d, dt));
                each!(threads, turners, world, |(p, v, d)| turn(p, v, d));
                each!(threads, mortals, world, live);
                each!(threads, victims, world, |(h, d)| hurt(h, d));
                each!(threads, dressed, world, |(s, h, r)| dress(s, h, r));
                sprites.for_each(world, |(p, s)| screen.draw(&p.0, s.0));
            };
            Trial::new((world, Screen::default()), frame, checksum)
        })
    })
}
