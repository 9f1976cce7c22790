//! Choosing a job and doing it. Goods move by mail, so that two who reach for the last berry get one answer.

use super::data::*;
use super::life::HUNGRY;
use ecs::prelude::*;
use rand::{RngExt, seq::IteratorRandom};
use serde::{Deserialize, Serialize};

/// How near a colonist must be to its place of work.
const REACH: f32 = 1.3;
/// How far from its village a colonist looks for a plant.
const RANGE: f32 = 10.0;

/// Asks a stock for one unit.
#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Take {
    #[target]
    from: Entity,
    by: Entity,
    good: Good,
}

/// Adds one unit to a stock.
#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Put {
    #[target]
    into: Entity,
    good: Good,
}

/// Finds what someone carries.
#[derive(SystemParam)]
pub struct Hands<'w> {
    carried: Links<'w, &'w CarriedBy>,
    loads: Query<'w, &'w Load>,
}

impl Hands<'_> {
    pub fn of(&self, carrier: Entity) -> Option<(Entity, Good)> {
        let (load, _) = self.carried.source(carrier)?;
        Some((load, self.loads.get(load).ok()?.0))
    }
}

/// All that a colonist weighs up when it has no job.
#[derive(SystemParam)]
pub struct Openings<'w> {
    homes: Links<'w, &'w LivesIn>,
    buildings: Links<'w, &'w StandsIn>,
    stores: Query<'w, (&'w Position, &'w Stock)>,
    sites: Query<'w, Entity, With<Site>>,
    bushes: Near<'w, places<Bush>>,
    trees: Near<'w, places<Tree>>,
    hands: Hands<'w>,
}

impl Openings<'_> {
    fn best(&self, me: Entity, is_hungry: bool, random: &mut Random) -> Option<(Entity, Job)> {
        let (village, _) = self.homes.target(me)?;
        let (middle, store) = self.stores.get(village).ok()?;
        let buildings = self.buildings.sources(village).map(|(it, _)| it);
        let site = self.sites.iter_many(buildings).choose(random);
        Some(match (self.hands.of(me), site) {
            (Some((_, Good::Wood)), Some(site)) => (site, Job::Build),
            (Some(_), _) => (village, Job::Haul),
            _ if is_hungry && store.food > 0 => (village, Job::Fetch(Good::Food)),
            (_, Some(_)) if store.wood > 0 && random.random_bool(0.1) => {
                (village, Job::Fetch(Good::Wood))
            }
            _ => {
                let around = middle.scattered(RANGE, random).0.into();
                let (good, plant) = match random.random_bool(0.25) {
                    true => (Good::Wood, self.trees.nearest_within(around, RANGE)),
                    false => (Good::Food, self.bushes.nearest_within(around, RANGE)),
                };
                (plant?.entity, Job::Gather(good))
            }
        })
    }
}

#[system]
pub fn choose_job(
    me: Entity,
    colonist: &Colonist,
    jobs: Links<&Job>,
    openings: Openings,
    mut random: Random,
    mut commands: Commands,
) {
    if jobs.target(me).is_none()
        && let Some((place, job)) = openings.best(me, colonist.hunger > HUNGRY, &mut random)
    {
        commands.link(me, place, job);
    }
}

#[system(with(Raider))]
pub fn choose_plunder(
    me: Entity,
    position: &Position,
    jobs: Links<&Job>,
    houses: Near<places<House>>,
    mut commands: Commands,
) {
    if jobs.target(me).is_none()
        && let Some(house) = houses.nearest_within(position.0.into(), f32::INFINITY)
    {
        commands.link(me, house.entity, Job::Plunder);
    }
}

#[system]
pub fn work(
    me: Entity,
    colonist: &mut Colonist,
    position: &Position,
    jobs: Links<&Job>,
    positions: Query<&Position>,
    hands: Hands,
    time: Res<Time>,
    mut takes: EventWriter<Take>,
    mut puts: EventWriter<Put>,
    mut commands: Commands,
) -> Result<(), ecs::Error> {
    let Some((place, &job)) = jobs.target(me) else {
        return Ok(());
    };
    if positions.get(place)?.0.distance(position.0) > REACH {
        return Ok(());
    }
    colonist.effort += time.delta_secs();
    match job {
        Job::Gather(_) | Job::Build if colonist.effort < 2.0 => return Ok(()),
        Job::Gather(good) | Job::Fetch(good) => takes.send(Take {
            from: place,
            by: me,
            good,
        }),
        Job::Haul | Job::Build | Job::Plunder => {
            if let Some((load, good)) = hands.of(me) {
                commands.despawn(load);
                puts.send(Put { into: place, good });
            }
        }
    }
    colonist.effort = 0.0;
    commands.unlink::<Job>(me, place);
    Ok(())
}

/// Serves those who asked first, while the stock lasts.
#[system]
pub fn hand_over(stock: &mut Stock, takes: Inbox<Take>, mut commands: Commands) {
    for &Take { by, good, .. } in takes.iter() {
        if let Some(rest) = stock.of(good).checked_sub(1) {
            *stock.of(good) = rest;
            let load = commands.spawn(Load(good));
            commands.link(load, by, CarriedBy);
        }
    }
}

#[system]
pub fn take_in(stock: &mut Stock, puts: Inbox<Put>) {
    puts.iter().for_each(|put| *stock.of(put.good) += 1);
}

#[system]
pub fn eat(me: Entity, colonist: &mut Colonist, hands: Hands, mut commands: Commands) {
    if colonist.hunger > HUNGRY
        && let Some((load, Good::Food)) = hands.of(me)
    {
        colonist.hunger = 0.0;
        commands.despawn(load);
    }
}
