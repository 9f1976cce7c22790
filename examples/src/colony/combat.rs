//! A plug-in: two sides strike at each other, and those with no health left die.

use super::data::{Position, happens, places};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

schedule! {
    /// In its slot, those who are about to die have no [`Health`].
    pub Combat {
        strike::<Defender, Attacker>,
        strike::<Attacker, Defender>,
        take_damage,
        slot(after_damage),
        reap,
    }
}

/// One side.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Defender;

/// The other side.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attacker;

/// How much damage it can still take.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Health(pub u32);

#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Weapon {
    damage: u32,
    reach: f32,
    /// Blows in a second.
    rate: f32,
}

/// Takes health from one entity. Any system may send it.
#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Damage {
    /// Who is hurt.
    #[target]
    pub to: Entity,
    /// How badly.
    pub amount: u32,
}

#[system(with(Side))]
fn strike<Side: Component, Enemy: Component>(
    position: &Position,
    weapon: &Weapon,
    enemies: Near<places<Enemy>>,
    time: Res<Time>,
    mut random: Random,
    mut blows: EventWriter<Damage>,
) {
    if happens(weapon.rate, &time, &mut random)
        && let Some(enemy) = enemies.nearest_within(position.0.into(), weapon.reach)
    {
        blows.send(Damage {
            to: enemy.entity,
            amount: weapon.damage,
        });
    }
}

#[system]
fn take_damage(health: &mut Health, blows: Inbox<Damage>) {
    for blow in blows.iter() {
        health.0 = health.0.saturating_sub(blow.amount);
    }
}

#[system(changed(Health))]
fn reap(me: Entity, health: &Health, mut commands: Commands) {
    if health.0 == 0 {
        commands.despawn(me);
    }
}
