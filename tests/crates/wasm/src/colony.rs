//! A world with all that could differ between 32 and 64 bits, for saves that cross from one to the other.
//!
//! Its floats are only added and multiplied, which every target rounds alike.

use std::collections::HashMap;
use std::time::Duration;

use ecs::RunError;
use ecs::prelude::*;
use ecs::transform::{LocalTransform, Transforms};
use rand::RngExt;
use serde::{Deserialize, Serialize};

#[component]
#[derive(Serialize, Deserialize)]
struct Ant {
    trail: usize,
    balance: isize,
}

#[component]
#[derive(Serialize, Deserialize)]
struct Nest {
    trail: usize,
}

/// Numbers at the limits of their types.
#[resource(default)]
#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The most that 32 bits hold, unless a save is meant to be refused there.
    pub highest: usize,
    lowest: isize,
    history: u64,
}

/// How often each ant has been fed.
#[resource]
#[derive(Default, Serialize, Deserialize)]
pub struct Meals(HashMap<Entity, usize>);

#[tuple(Nest, Ant, key = (|nest| nest.trail, |ant| ant.trail))]
#[derive(Default, Serialize, Deserialize)]
struct Visit {
    steps: usize,
}

#[relation(one_target)]
#[derive(Serialize, Deserialize)]
struct Follows {
    lead: isize,
}

#[event]
#[derive(Serialize, Deserialize)]
struct Fed(Entity, usize);

#[state]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Season {
    #[default]
    Summer,
    Winter,
}

/// Runs before `feed`, so there are events in flight between any two updates.
#[system]
fn record(mut fed: EventReader<Fed>, mut ledger: ResMut<Ledger>, mut meals: Option<ResMut<Meals>>) {
    for &Fed(ant, amount) in fed.read() {
        ledger.history = ledger.history.wrapping_mul(31).wrapping_add(amount as u64);
        if let Some(meals) = &mut meals {
            *meals.0.entry(ant).or_default() += 1;
        }
    }
}

#[system]
fn wander(ant: &mut Ant, place: &mut LocalTransform, time: Res<Time>, mut random: Random) {
    place.position.x += random.random::<f32>() * time.delta_secs();
    ant.balance -= random.random_range(0..9_i32) as isize;
    if random.random_ratio(1, 8) {
        ant.trail = random.random_range(0..TRAILS);
    }
}

#[system]
fn feed(mut visits: Pairs<&mut Visit, Entity, Entity>, mut fed: EventWriter<Fed>) {
    visits.for_each(|visit, _, ant| {
        visit.steps += 1;
        fed.send(Fed(ant, visit.steps));
    });
}

#[system]
fn follow(mut links: Pairs<&mut Follows, &mut Ant, &mut Ant>) {
    links.for_each(|link, follower, leader| {
        link.lead = leader.balance - follower.balance;
        follower.balance += link.lead / 2;
    });
}

/// Replaces an ant in each update, so that ids are reused.
#[system]
fn hatch(
    ants: Query<Entity, With<Ant>>,
    nests: Query<Entity, With<Nest>>,
    mut hatched: Local<usize>,
    mut random: Random,
    mut commands: Commands,
) {
    *hatched += 1;
    let (ants, trail) = (Vec::from_iter(&ants), *hatched % TRAILS);
    let [dead, leader] = [(); 2].map(|()| ants[random.random_range(0..ants.len())]);
    let young = commands.spawn((ant(trail), DespawnOnExit(Season::Summer)));
    commands.set_parent(young, nests.iter().nth(trail));
    commands.link(young, leader, Follows { lead: -1 });
    commands.despawn(dead);
    if *hatched == UPDATES_TO_WINTER {
        commands.set_state(Season::Winter);
    }
}

solver! {
    /// Ants that change trails, are fed at their nests, and follow each other.
    pub Colony {
        jobs {
            record,
            fixed(50) { wander, follow },
            recheck::<Visit>,
            feed,
            during(Season::Summer) { hatch },
            Transforms,
        }
    }
}

const TRAILS: usize = 5;
/// After so many updates the season changes, and the young ants die.
pub const UPDATES_TO_WINTER: usize = 12;

fn ant(trail: usize) -> (Ant, LocalTransform) {
    (Ant { trail, balance: 0 }, LocalTransform::default())
}

/// Nests with their ants as children, and the solver.
pub fn build() -> Result<(World, Colony), ecs::Error> {
    let mut world = World::new();
    world.set_seed(0xfedc_ba98_7654_3210);
    world.insert_resource(Ledger {
        highest: u32::MAX as usize,
        lowest: i32::MIN as isize,
        history: u64::MAX,
    });
    for trail in 0..TRAILS {
        let place = LocalTransform::from_xyz(trail as f32, 0.5, -3.0);
        let nest = world.spawn((Nest { trail }, place));
        let ants = [(); 12].map(|()| world.spawn(ant(trail)));
        for pair in ants.windows(2) {
            world.set_parent(pair[0], Some(nest))?;
            world.link(pair[0], pair[1], Follows { lead: 0 })?;
        }
    }
    let colony = Colony::new(&mut world)?;
    Ok((world, colony))
}

/// Runs one frame. It is no whole number of fixed steps, so time is left over.
pub fn step(world: &mut World, colony: &mut Colony) -> Result<(), RunError> {
    world.advance_time(Duration::from_millis(33));
    colony.update(world)
}

/// Panics unless the run has reached the winter with pairs, links and meals, which the comparisons rely on.
pub fn assert_has_wintered(world: &World) {
    assert_eq!(world.resource(), Some(&Season::Winter));
    assert_eq!(world.query::<&DespawnOnExit<Season>>().count(), 0);
    assert!(world.links::<Visit>().count() > 20 && world.links::<Follows>().count() > 20);
    assert!(world.resource::<Meals>().is_none_or(|it| it.0.len() > 20));
}
