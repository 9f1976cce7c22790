//! The mixed systems in bevy_ecs.

use super::components::*;
use crate::Threads;
use crate::bevy::{App, BYPASSED, Form, NAME, STAMPED, Ticks, Visit, system};
use crate::components::Delta;
use bevy_ecs::prelude::*;
use std::iter::zip;
use workloads::motion::delta;
use workloads::{Checksum, Contender, Trial, mixed};

#[derive(Resource, Default)]
struct Screen(mixed::Screen);

fn draw(sprites: Query<(&Position, &Sprite)>, mut screen: ResMut<Screen>) {
    let screen = &mut screen.0;
    sprites.iter().for_each(|(p, s)| screen.draw(&p.0, s.0));
}

/// The systems of motion and those of health are two chains, which are free to overlap.
fn app(world: World, (_, visit, ticks, executor): Form) -> App {
    let advance = system!(
        visit,
        (&mut Position, &Velocity),
        dt,
        move |(mut p, v)| advance(&mut p, v, dt),
        move |(mut p, v)| zip(ticks.open(&mut p), v).for_each(|(p, v)| advance(p, v, dt)),
    );
    let count = system!(
        visit,
        &mut Data,
        dt,
        move |mut d| count(&mut d, dt),
        move |mut d| ticks.open(&mut d).iter_mut().for_each(|d| count(d, dt)),
    );
    let turn = system!(
        visit,
        (&Position, &mut Velocity, &mut Data),
        _,
        |(p, mut v, mut d)| turn(p, &mut v, &mut d),
        move |(p, mut v, mut d)| {
            let rows = zip(p, ticks.open(&mut v)).zip(ticks.open(&mut d));
            rows.for_each(|((p, v), d)| turn(p, v, d));
        },
    );
    let live = system!(visit, &mut Health, _, |mut h| live(&mut h), move |mut h| {
        ticks.open(&mut h).iter_mut().for_each(live)
    },);
    let hurt = system!(
        visit,
        (&mut Health, &Damage),
        _,
        |(mut h, d)| hurt(&mut h, d),
        move |(mut h, d)| zip(ticks.open(&mut h), d).for_each(|(h, d)| hurt(h, d)),
    );
    let dress = system!(
        visit,
        (&mut Sprite, &Health, &Role),
        _,
        |(mut s, h, r)| dress(&mut s, h, r),
        move |(mut s, h, r)| {
            let rows = zip(ticks.open(&mut s), h).zip(r);
            rows.for_each(|((s, h), r)| dress(s, h, r));
        },
    );
    let chains = ((advance, count, turn).chain(), (live, hurt, dress).chain());
    App::new(world, executor, (chains, draw).chain())
}

fn checksum(App { world, .. }: &mut App) -> Checksum {
    let motion = world
        .query::<MotionRefs>()
        .iter(world)
        .map(digest_motion)
        .sum();
    let health = world
        .query::<HealthRefs>()
        .iter(world)
        .map(digest_health)
        .sum();
    world.resource::<Screen>().0.checksum(motion, health)
}

pub fn mixed(entities: usize) -> Vec<Contender> {
    const OVERLAPPED: [Form; 2] = [
        (
            "slices, no ticks, parallel systems",
            Visit::Slices,
            Ticks::Bypassed,
            Threads::On,
        ),
        (
            "slices, no ticks, threads, systems too",
            Visit::ParallelSlices,
            Ticks::Bypassed,
            Threads::On,
        ),
    ];
    let contender = |form: Form| {
        Contender::peer(NAME, form.0, move || {
            let mut world = World::new();
            world.insert_resource(Delta(delta()));
            world.init_resource::<Screen>();
            for_actors!(entities, |bundle| world.spawn(bundle));
            Trial::new(app(world, form), App::update, checksum)
        })
    };
    let forms = STAMPED.into_iter().chain(BYPASSED).chain(OVERLAPPED);
    forms.map(contender).collect()
}
