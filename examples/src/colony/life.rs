//! Birth, hunger and old age.

use super::census::History;
use super::combat::{Damage, Defender};
use super::data::*;
use ecs::prelude::*;

/// The hunger at which a colonist wants a meal, and that at which it suffers.
pub const HUNGRY: f32 = 25.0;
const STARVING: f32 = 60.0;
/// The age at which a colonist may have children, and that at which it grows frail.
pub const ADULT: f32 = 10.0;
pub const OLD: f32 = 100.0;

/// Two who meet may have a child, if the village has room for it.
#[system]
pub fn breed(
    me: Entity,
    colonist: &Colonist,
    position: &Position,
    crowd: Near<places<Defender>>,
    homes: Links<&LivesIn>,
    villages: Query<&Village>,
    prefabs: Res<Prefabs>,
    time: Res<Time>,
    mut random: Random,
    mut history: Reduce<History>,
    mut commands: Commands,
) {
    let is_partner = |other| other != me && homes.target(other).is_some();
    if colonist.age > ADULT
        && happens(0.04, &time, &mut random)
        && let Some((village, _)) = homes.target(me)
        && villages.get(village).is_ok_and(|it| it.has_room)
        && (crowd.within(position.0.into(), 1.0)).any(|it| is_partner(it.entity))
    {
        let beside = position.scattered(0.2, &mut random).0;
        let child = spawn_at(&mut commands, &prefabs.colonist, beside);
        commands.link(child, village, LivesIn);
        history.born += 1;
    }
}

#[system]
pub fn grow_old(
    me: Entity,
    colonist: &mut Colonist,
    time: Res<Time>,
    mut random: Random,
    mut ailments: EventWriter<Damage>,
) {
    colonist.age += time.delta_secs();
    colonist.hunger += time.delta_secs();
    if (colonist.age > OLD || colonist.hunger > STARVING) && happens(0.5, &time, &mut random) {
        ailments.send(Damage { to: me, amount: 2 });
    }
}
