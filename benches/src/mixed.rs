//! Seven mixed systems, after `abeimler/ecs_benchmark`.

use crate::executors::{on_each, solved};
use ecs::prelude::*;
use harness::Row;
use workloads::mixed::{self, Cast, actors, digest_health, digest_motion};
use workloads::motion::FRAME;
use workloads::{Checksum, Trial};

#[component]
struct Position([f32; 2]);

#[component]
struct Velocity([f32; 2]);

#[component]
struct Data(mixed::Data);

#[component]
struct Health(mixed::Health);

#[component]
struct Damage(mixed::Damage);

#[component]
struct Role(mixed::Role);

#[component]
struct Sprite(u8);

#[resource(default)]
#[derive(Default)]
struct Screen(mixed::Screen);

#[system]
fn advance(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    mixed::advance(&mut position.0, &velocity.0, time.delta_secs());
}

#[system]
fn count(data: &mut Data, time: Res<Time>) {
    mixed::count(&mut data.0, time.delta_secs());
}

#[system]
fn turn(position: &Position, velocity: &mut Velocity, data: &mut Data) {
    mixed::turn(&position.0, &mut velocity.0, &mut data.0);
}

#[system]
fn live(health: &mut Health) {
    mixed::live(&mut health.0);
}

#[system]
fn hurt(health: &mut Health, damage: &Damage) {
    mixed::hurt(&mut health.0, &damage.0);
}

#[system]
fn dress(sprite: &mut Sprite, health: &Health, role: &Role) {
    mixed::dress(&mut sprite.0, &health.0, &role.0);
}

#[system]
fn draw(position: &Position, sprite: &Sprite, mut screen: ResMut<Screen>) {
    screen.0.draw(&position.0, sprite.0);
}

solver! { Seven { jobs { advance, count, turn, live, hurt, dress, draw } } }

fn checksum(world: &World) -> Checksum {
    let motion = world.query::<(&Position, &Velocity, &Data)>().into_iter();
    let health = world.query::<(&Position, &Health, &Sprite)>().into_iter();
    let screen = world.resource::<Screen>().expect("the solver made it");
    screen.0.checksum(
        motion
            .map(|(p, v, d)| digest_motion(&p.0, &v.0, &d.0))
            .sum(),
        health.map(|(p, h, s)| digest_health(&p.0, &h.0, s.0)).sum(),
    )
}

fn trial(entities: usize, executor: Executor) -> Trial<World> {
    let mut world = World::new();
    world.advance_time(FRAME);
    for it in actors(entities) {
        let (position, sprite) = (Position(it.position), Sprite(it.sprite));
        let motion = (Velocity(it.velocity), Data(it.data));
        let combat = (Health(it.health), Damage(it.damage), Role(it.role));
        match it.cast {
            Cast::Fighter => world.spawn((position, motion, combat, sprite)),
            Cast::Drifter => world.spawn((position, motion)),
            Cast::Guard => world.spawn((position, combat, sprite)),
            Cast::Prop => world.spawn((position, sprite)),
        };
    }
    solved!(Seven, world, executor, checksum)
}

pub fn rows() -> Vec<Row> {
    let row = |id, title, entities| {
        Row::new(id, title)
            .with(on_each(move |executor| trial(entities, executor)))
            .with(peers::mixed(entities))
    };
    vec![
        row("mixed-16k", "Seven mixed systems, 16,000", 16_000).target(1.2),
        row("mixed-1m", "Seven mixed systems, 1,000,000", 1_000_000).target(1.5),
    ]
}
