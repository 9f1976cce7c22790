//! The mixed systems in shipyard, run in turn over views that are borrowed once for each frame.

use super::components::*;
use crate::Threads;
use crate::shipyard::{NAME, each};
use rayon::prelude::*;
use shipyard::{IntoIter, View, ViewMut, World};
use workloads::mixed::Screen;
use workloads::motion::delta;
use workloads::{Checksum, Contender, Trial};

type Views<'a> = (
    ViewMut<'a, Position>,
    ViewMut<'a, Velocity>,
    ViewMut<'a, Data>,
    ViewMut<'a, Health>,
    View<'a, Damage>,
    View<'a, Role>,
    ViewMut<'a, Sprite>,
);

fn checksum((world, screen): &mut (World, Screen)) -> Checksum {
    world.run(|(p, v, d, h, _, _, s): Views| {
        screen.checksum(
            (&p, &v, &d).iter().map(digest_motion).sum(),
            (&p, &h, &s).iter().map(digest_health).sum(),
        )
    })
}

fn frame(threads: bool, views: Views, screen: &mut Screen) {
    let (mut p, mut v, mut d, mut h, damage, r, mut s) = views;
    let dt = delta();
    each!(threads, (&mut p, &v), move |(p, v)| advance(p, v, dt));
    each!(threads, &mut d, move |d| count(d, dt));
    each!(threads, (&p, &mut v, &mut d), |(p, v, d)| turn(p, v, d));
    each!(threads, &mut h, live);
    each!(threads, (&mut h, &damage), |(h, damage)| hurt(h, damage));
    each!(threads, (&mut s, &h, &r), |(s, h, r)| dress(s, h, r));
    (&p, &s).iter().for_each(|(p, s)| screen.draw(&p.0, s.0));
}

pub fn mixed(entities: usize) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            for_actors!(entities, |bundle| world.add_entity(bundle));
            let frame = move |(world, screen): &mut (World, Screen)| {
                let views = world.borrow::<Views>().expect("nothing else borrows them");
                frame(threads == Threads::On, views, screen);
            };
            Trial::new((world, Screen::default()), frame, checksum)
        })
    })
}
