//! Parents and children: a crane swings a crate round, lets go of it, and is scrapped.

use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};
use std::f32::consts::FRAC_PI_2;

#[component]
struct Name(&'static str);

#[component]
struct Slewing;

#[system(with(Slewing))]
fn slew(transform: &mut LocalTransform) {
    transform.rotate_y(FRAC_PI_2);
}

#[solver_action(changed(LocalToWorld))]
fn report(name: &Name, pose: &LocalToWorld) {
    let position = pose.position().round().as_ivec3();
    println!("  the {} is at {position}", name.0);
}

solver! {
    Yard {
        jobs { slew, Transforms }
        on_jobs_complete { report }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut yard = Yard::new(&mut world)?;
    let crane = world.spawn((
        Name("crane"),
        LocalTransform::from_xyz(10.0, 0.0, 0.0),
        Slewing,
    ));
    let hook = world.spawn((Name("hook"), LocalTransform::from_xyz(0.0, 5.0, 4.0)));
    let load = world.spawn((Name("crate"), LocalTransform::from_xyz(0.0, -2.0, 0.0)));
    world.set_parent(hook, Some(crane))?;
    world.set_parent(load, Some(hook))?;

    println!("The crane turns, and all that hangs on it follows:");
    yard.update(&mut world)?;

    println!("It lets go of the crate, and turns again:");
    world.set_parent_in_place(load, None)?;
    yard.update(&mut world)?;

    if let Err(error) = world.set_parent(crane, Some(hook)) {
        println!("It cannot hang on its own hook: {error}");
    }

    world.despawn_hierarchy(crane)?;
    for name in world.query::<&Name>() {
        println!("After the crane is scrapped, the {} is left.", name.0);
    }
    Ok(())
}
