//! A job that spawns, sends, sums and draws random numbers splits across threads, with one result.
//!
//! ```text
//! live: splits
//! nurse: splits
//! Serial: 7455 sheep, 8379 births, 47706.90073006313 kg of grass
//! Parallel: 7455 sheep, 8379 births, 47706.90073006313 kg of grass
//! ```

use ecs::prelude::*;
use rand::RngExt;

#[component]
struct Sheep {
    energy: f64,
}
#[event]
struct Milk {
    #[target]
    lamb: Entity,
    energy: f64,
}
#[resource(default)]
#[derive(Default)]
struct Census {
    births: u32,
    grass: f64,
}

impl Merge for Census {
    fn merge(&mut self, other: Self) {
        self.births += other.births;
        self.grass += other.grass;
    }
}

#[system]
fn live(
    me: Entity,
    sheep: &mut Sheep,
    mut random: Random,
    mut commands: Commands,
    mut milk: EventWriter<Milk>,
    mut census: Reduce<Census>,
) {
    let grass = random.random_range(0.0..1.0);
    census.grass += grass;
    sheep.energy += grass - 1.0;
    if sheep.energy < 0.0 {
        commands.despawn(me);
    } else if random.random_bool(0.1) {
        sheep.energy /= 2.0;
        let (lamb, energy) = (commands.spawn(Sheep { energy: 0.0 }), sheep.energy);
        milk.send(Milk { lamb, energy });
        census.births += 1;
    }
}

/// It is called only for the sheep that have mail.
#[system]
fn nurse(lamb: &mut Sheep, milk: Inbox<Milk>) {
    lamb.energy += milk.iter().map(|milk| milk.energy).sum::<f64>();
}

solver! {
    Meadow {
        jobs { live, nurse }
    }
}

fn main() -> Result<(), ecs::Error> {
    for system in Meadow::PLAN.systems() {
        if let Some(splitting) = system.splitting() {
            println!("{}: {splitting}", system.name());
        }
    }
    for executor in [Executor::Serial, Executor::Parallel] {
        let mut world: World = (0..10_000).map(|_| Sheep { energy: 5.0 }).collect();
        let mut meadow = Meadow::new(&mut world)?;
        meadow.set_executor(executor);
        for _ in 0..8 {
            meadow.update(&mut world)?;
        }
        if let Some(Census { births, grass }) = world.resource() {
            let sheep = world.len();
            println!("{executor:?}: {sheep} sheep, {births} births, {grass} kg of grass");
        }
    }
    Ok(())
}
