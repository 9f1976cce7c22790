//! A solver that draws, beside one that is rolled back.

use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};

#[resource(default, transient)]
#[derive(Default)]
struct Drawn(f32);

#[system]
fn walk(transform: &mut LocalTransform, step: In<f32>) {
    transform.position.x += *step;
}

#[system(changed(LocalTransform))]
fn upload(transform: &LocalTransform, mut drawn: ResMut<Drawn>) {
    drawn.0 = transform.position.x;
}

solver! { Simulation { jobs(f32) { walk } } }
solver! { View { jobs { Transforms, upload } } }

/// Walks to 1, guesses a walk to 6, rolls that back, and draws.
fn rolled_back() -> Result<(World, Entity), ecs::Error> {
    let mut world = World::new();
    let mut simulation = Simulation::new(&mut world)?;
    let mut view = View::new(&mut world)?;
    let hero = world.spawn(LocalTransform::IDENTITY);
    view.update(&mut world)?;

    simulation.update(&mut world, 1.0)?;
    let confirmed = simulation.snapshot(&world)?;
    view.update(&mut world)?;
    simulation.update(&mut world, 5.0)?;
    view.update(&mut world)?;

    simulation.restore(&mut world, &confirmed)?;
    view.update(&mut world)?;
    assert_eq!(world.get::<LocalTransform>(hero).unwrap().position.x, 1.0);
    Ok((world, hero))
}

#[test]
fn its_transforms_give_the_restored_pose() -> Result<(), ecs::Error> {
    let (world, hero) = rolled_back()?;
    assert_eq!(world.get::<LocalToWorld>(hero).unwrap().position().x, 1.0);
    Ok(())
}

#[test]
fn it_sees_a_value_that_was_put_back_as_changed() -> Result<(), ecs::Error> {
    let (world, _) = rolled_back()?;
    assert_eq!(world.resource::<Drawn>().unwrap().0, 1.0);
    Ok(())
}
