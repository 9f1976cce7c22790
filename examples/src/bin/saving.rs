//! A prefab is saved, loaded, forked, and loaded by a later version of the program.
//!
//! ```text
//! saved: the knight has 8 points
//! loaded: the knight has 8 points
//! a frame later, the checksums are equal: true
//! in a fork with no poison, the knight keeps 6 points, and here he has 4
//! in version 2, the knight has 8 of 10 points
//! ```

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[component]
#[derive(Clone, Serialize, Deserialize)]
struct Health(u32);

#[component]
#[derive(Clone, Serialize, Deserialize)]
struct Poison {
    victim: Entity,
    damage: u32,
}

#[system]
fn hurt(poison: &Poison, mut victims: Query<&mut Health>) {
    if let Ok(health) = victims.get_mut(poison.victim) {
        health.0 = health.0.saturating_sub(poison.damage);
    }
}

solver! { Game { jobs { hurt } } }

/// The first entry is the root, and an entity is written as its label.
const KNIGHT: &str = r#"{
    "knight": { "Health": (10) },
    "arrow": { "Parent": "knight", "Poison": (victim: "knight", damage: 2) },
}"#;

/// The same program, a release later.
mod later {
    use super::Poison;
    use ecs::prelude::*;
    use serde::{Deserialize, Serialize};

    #[component(version = 2, upgrades(1 = OldHealth))]
    #[derive(Serialize, Deserialize)]
    pub struct Health {
        pub now: u32,
        pub max: u32,
    }

    #[derive(Deserialize)]
    struct OldHealth(u32);

    impl From<OldHealth> for Health {
        fn from(OldHealth(now): OldHealth) -> Self {
            Self { now, max: 10 }
        }
    }

    // A solver knows the types that its systems name, and those that it `stores`.
    solver! { pub Game { stores(Health, Poison) } }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    let knight = world.spawn_prefab(&Prefab::parse::<Game>(KNIGHT)?)?;
    let points = |world: &World| world.get::<Health>(knight).unwrap().0;
    game.update(&mut world)?;

    let mut save = Vec::new();
    game.save(&world, &mut save)?;
    println!("saved: the knight has {} points", points(&world));

    // An entity keeps its id, so `knight` names him in every world below.
    let mut loaded = World::new();
    let mut resumed = Game::new(&mut loaded)?;
    resumed.load(&mut loaded, save.as_slice())?;
    println!("loaded: the knight has {} points", points(&loaded));

    game.update(&mut world)?;
    resumed.update(&mut loaded)?;
    let are_equal = game.checksum(&world)? == resumed.checksum(&loaded)?;
    println!("a frame later, the checksums are equal: {are_equal}");

    let (mut cured, mut fork) = game.fork(&world)?;
    for poison in cured.query_mut::<&mut Poison>() {
        poison.damage = 0;
    }
    fork.update(&mut cured)?;
    game.update(&mut world)?;
    println!(
        "in a fork with no poison, the knight keeps {} points, and here he has {}",
        points(&cured),
        points(&world)
    );

    let mut upgraded = World::new();
    later::Game::new(&mut upgraded)?.load(&mut upgraded, save.as_slice())?;
    let later::Health { now, max } = upgraded.get(knight).unwrap();
    println!("in version 2, the knight has {now} of {max} points");
    Ok(())
}
