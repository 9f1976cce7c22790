//! Where each walker heads, and its step.

use super::combat::Attacker;
use super::data::*;
use super::land::Ground;
use ecs::prelude::*;
use ecs::transform::glam::Vec2;

/// How far a colonist sees a raider.
const SIGHT: f32 = 3.0;
/// How near another may come before a walker gives way.
const ROOM: f32 = 0.6;

#[system]
pub fn head_for_job(
    me: Entity,
    position: &Position,
    walker: &mut Walker,
    jobs: Links<&Job>,
    positions: Query<&Position>,
) {
    let place = jobs.target(me).and_then(|(it, _)| positions.get(it).ok());
    walker.heading = place.map_or(Vec2::ZERO, |it| (it.0 - position.0).clamp_length_max(1.0));
}

/// A raider in sight comes before any job.
#[system(with(Colonist))]
pub fn rally(position: &Position, walker: &mut Walker, raiders: Near<places<Attacker>>) {
    if let Some(raider) = raiders.nearest_within(position.0.into(), SIGHT) {
        walker.heading = Vec2::from(raider.offset).clamp_length_max(1.0);
    }
}

/// Gives way to all on its own side, houses too, and the more the nearer they are.
#[system(with(Side))]
pub fn jostle<Side: Component>(
    position: &Position,
    walker: &mut Walker,
    crowd: Near<places<Side>>,
) {
    for other in crowd.within(position.0.into(), ROOM) {
        let offset = Vec2::from(other.offset);
        walker.heading -= offset.normalize_or_zero() - offset / ROOM;
    }
}

#[system]
pub fn walk(
    position: &mut Position,
    walker: &Walker,
    ground: Ground,
    map: Res<Map>,
    time: Res<Time>,
) {
    let pace = match ground.at(position.tile()) {
        Some(Terrain::Lake) => 0.35,
        Some(Terrain::Forest) => 0.7,
        _ => 1.0,
    };
    let step = walker.heading.clamp_length_max(1.0) * walker.speed * pace * time.delta_secs();
    position.0 = (position.0 + step).clamp(Vec2::ZERO, map.size().as_vec2());
}
