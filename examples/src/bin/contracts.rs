//! A system that takes a contract is called for each component that implements it.
//!
//! ```text
//! the archer's bow deals 3
//! the knight's lance deals 12
//! the knight's sword deals 5
//! ```

use ecs::prelude::*;

#[contract]
trait Weapon {
    fn attack(&self) -> (&str, u32);
}

#[component]
struct Name(&'static str);
#[component(implements(Weapon))]
struct Bow;
#[component(implements(Weapon))]
struct Sword;
#[component(implements(Weapon))]
struct Lance {
    speed: u32,
}

impl Weapon for Bow {
    fn attack(&self) -> (&str, u32) {
        ("bow", 3)
    }
}

impl Weapon for Sword {
    fn attack(&self) -> (&str, u32) {
        ("sword", 5)
    }
}

impl Weapon for Lance {
    fn attack(&self) -> (&str, u32) {
        ("lance", 2 * self.speed)
    }
}

#[solver_action]
fn strike(name: &Name, weapon: &dyn Weapon) {
    let (kind, damage) = weapon.attack();
    println!("the {}'s {kind} deals {damage}", name.0);
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn((Name("archer"), Bow));
    world.spawn((Name("knight"), Sword, Lance { speed: 6 }));
    world.spawn(Name("peasant"));
    world.run_system::<strike>(())?;
    Ok(())
}
