//! What starts and ends a game, and what happens when things meet.

use super::data::*;
use super::graphics::{SHIP_COLOR, rock_color};
use super::motion::SHIP_RADIUS;
use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use rand::RngExt;
use std::f32::consts::{FRAC_PI_2, TAU};

#[condition]
pub fn paused(mode: Option<Res<Mode>>) -> bool {
    mode.as_deref() == Some(&Mode::Paused)
}

#[condition]
pub fn no_rocks(rocks: Query<&Rock>) -> bool {
    rocks.is_empty()
}

#[system]
pub fn play(mut commands: Commands) {
    commands.set_state(Screen::Playing);
}

/// Outside a game there is no `Mode`, so this is skipped.
#[system]
pub fn toggle_pause(mode: Res<Mode>, mut commands: Commands) {
    commands.set_state(match *mode {
        Mode::Running => Mode::Paused,
        Mode::Paused => Mode::Running,
    });
}

#[system]
pub fn start_game(
    things: Query<Entity, With<Position>>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    *progress = Progress {
        score: 0,
        lives: 3,
        wave: 0,
    };
    for thing in &things {
        commands.despawn(thing);
    }
}

/// Brings in large rocks, one more each time, well away from the ship.
#[system]
pub fn start_wave(
    ships: Query<&Position, With<Ship>>,
    mut progress: ResMut<Progress>,
    mut random: Random,
    mut commands: Commands,
) {
    progress.wave += 1;
    let ship = ships.single().map_or(SCREEN / 2.0, |position| position.0);
    let count = progress.wave + 9;
    for index in 0..count {
        let direction = Vec2::from_angle(TAU * index as f32 / count as f32);
        let place = ship + direction * SCREEN * random.random_range::<f32, _>(0.26..0.38);
        commands.spawn(rock(Size::Large, Position(place), &mut random));
    }
}

#[system]
pub fn launch_ship(ships: Query<&Ship>, progress: Res<Progress>, mut commands: Commands) {
    if ships.is_empty() && progress.lives > 0 {
        let ship = Ship {
            reload: 0.3,
            shield: 2.0,
        };
        commands.spawn((
            ship,
            Position(SCREEN / 2.0),
            Velocity(Vec2::ZERO),
            Heading(-FRAC_PI_2),
        ));
    }
}

#[system]
pub fn shoot_rocks(
    rocks: Query<(Entity, &Rock, &Position)>,
    bullets: Query<(Entity, &Position), With<Bullet>>,
    mut spent: Scratch<Entity>,
    mut broken: EventWriter<RockBroken>,
    mut commands: Commands,
) {
    // Commands apply after the system, so a spent bullet is still in the query.
    for (entity, &Rock { size, .. }, &position) in &rocks {
        let mut flying = bullets.iter().filter(|(bullet, _)| !spent.contains(bullet));
        if let Some((bullet, _)) =
            flying.find(|(_, at)| at.offset_to(position).length() < size.radius())
        {
            spent.push(bullet);
            commands.despawn(bullet);
            commands.despawn(entity);
            broken.send(RockBroken { position, size });
        }
    }
}

#[system]
pub fn crash_ship(
    entity: Entity,
    ship: &Ship,
    position: &Position,
    rocks: Query<(&Rock, &Position)>,
    mut lost: EventWriter<ShipLost>,
    mut commands: Commands,
) {
    let hits = |(rock, at): (&Rock, &Position)| {
        position.offset_to(*at).length() < rock.size.radius() + SHIP_RADIUS / 2.0
    };
    if ship.shield == 0.0 && rocks.iter().any(hits) {
        commands.despawn(entity);
        lost.send(ShipLost {
            position: *position,
        });
    }
}

#[system]
pub fn split_rocks(
    mut broken: EventReader<RockBroken>,
    mut random: Random,
    mut commands: Commands,
) {
    for event in broken.read() {
        if let Some(size) = event.size.smaller() {
            commands.spawn(rock(size, event.position, &mut random));
            commands.spawn(rock(size, event.position, &mut random));
        }
    }
}

#[system]
pub fn explode(
    mut broken: EventReader<RockBroken>,
    mut lost: EventReader<ShipLost>,
    mut random: Random,
    mut commands: Commands,
) {
    let mut burst = |position: Position, color: Color, sparks: u32| {
        for _ in 0..sparks {
            let velocity =
                Velocity(direction(&mut random) * random.random_range::<f32, _>(30.0..230.0));
            commands.spawn((
                Spark(color),
                position,
                velocity,
                Fuse(random.random_range(0.3..1.0)),
            ));
        }
    };
    for event in broken.read() {
        burst(
            event.position,
            rock_color(event.size),
            20 + event.size.radius() as u32,
        );
    }
    for event in lost.read() {
        burst(event.position, SHIP_COLOR, 150);
    }
}

#[system]
pub fn keep_score(
    mut broken: EventReader<RockBroken>,
    mut lost: EventReader<ShipLost>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    progress.score += broken.read().map(|event| event.size.points()).sum::<u32>();
    for _ in lost.read() {
        progress.lives -= 1;
        if progress.lives == 0 {
            commands.set_state(Screen::GameOver);
        }
    }
}

fn rock(
    size: Size,
    position: Position,
    random: &mut Random,
) -> (Rock, Position, Velocity, Heading, Spin) {
    let corners = std::array::from_fn(|_| random.random_range(0.75..1.15));
    let speed = random.random_range(120.0..320.0_f32) / size.radius().sqrt();
    (
        Rock { size, corners },
        position,
        Velocity(direction(random) * speed),
        Heading(0.0),
        Spin(random.random_range(-1.0..1.0)),
    )
}

/// A unit vector.
fn direction(random: &mut Random) -> Vec2 {
    Vec2::from_angle(random.random_range(0.0..TAU))
}
