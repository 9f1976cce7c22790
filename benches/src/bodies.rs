//! The components of a body, and worlds of bodies.

use ecs::prelude::*;
use workloads::Checksum;
use workloads::data::{Body, bodies};
use workloads::motion::{FRAME, Scene};

/// Where a body is.
#[component]
#[derive(Clone, Copy)]
pub struct Position(pub [f32; 3]);

/// How it moves.
#[component]
#[derive(Clone, Copy)]
pub struct Velocity(pub [f32; 3]);

/// How strongly the air pulls it along.
#[component]
#[derive(Clone, Copy)]
pub struct Drag(pub f32);

/// Seconds since its birth.
#[component]
#[derive(Clone, Copy)]
pub struct Age(pub f32);

/// The components of a body.
pub type Parts = (Position, Velocity, Drag, Age);

/// The components that hold the values of `body`.
#[inline]
pub fn parts(body: Body) -> Parts {
    (
        Position(body.position),
        Velocity(body.velocity),
        Drag(body.drag),
        Age(body.age),
    )
}

macro_rules! tags {
    ($($tag:ident)*) => {
        $(#[component] struct $tag;)*
        const TAGS: &[fn(&mut EntityBuilder) -> &mut EntityBuilder] = &[$(|builder| builder.add($tag)),*];
    };
}

tags!(Tag0 Tag1 Tag2 Tag3 Tag4 Tag5 Tag6 Tag7 Tag8 Tag9 Tag10 Tag11 Tag12 Tag13);

/// Adds the tags that body `index` of `scene` has.
pub fn add_tags(builder: &mut EntityBuilder, scene: Scene, index: usize) {
    for tag in scene.tags(index) {
        TAGS[tag](builder);
    }
}

/// A world of `count` bodies in one table, and their ids.
pub fn populated(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch(bodies(count).map(parts));
    (world, entities)
}

/// A world of the bodies of `scene`, whose clock has advanced by one frame.
pub fn staged(scene: Scene) -> World {
    let mut world = World::new();
    world.advance_time(FRAME);
    if scene.tables == 1 {
        world.spawn_batch(bodies(scene.entities).map(parts));
        return world;
    }
    let mut builder = EntityBuilder::new();
    for (index, body) in bodies(scene.entities).enumerate() {
        let (position, velocity, drag, age) = parts(body);
        builder.add(position).add(velocity).add(drag).add(age);
        add_tags(&mut builder, scene, index);
        builder.spawn(&mut world).expect("no type is there twice");
    }
    world
}

/// The digest of every body in `world`.
pub fn checksum(world: &World) -> Checksum {
    let digest = |(position, velocity, drag, age): (&Position, &Velocity, &Drag, &Age)| {
        Body {
            position: position.0,
            velocity: velocity.0,
            drag: drag.0,
            age: age.0,
        }
        .checksum()
    };
    world
        .query::<(&Position, &Velocity, &Drag, &Age)>()
        .into_iter()
        .map(digest)
        .sum()
}
