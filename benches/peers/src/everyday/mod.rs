//! Everyday code in other libraries. Each function gives every contender for one row.

mod bevy;
mod hecs;
mod shipyard;
mod sky;

use crate::all;
use crate::components::{Age, Position, Velocity};
use workloads::data::bodies;
use workloads::everyday::COUNT;
use workloads::{Checksum, Contender, Trial};

/// Moves the few bodies that have a tag, in libraries that can keep it in a sparse set.
pub fn rare_tag() -> Vec<Contender> {
    all([bevy::rare_tag(), shipyard::rare_tag()])
}

/// Makes a query anew, and sums its one match.
pub fn fresh_query() -> Vec<Contender> {
    vec![
        bevy::fresh_query(),
        hecs::fresh_query(),
        shipyard::fresh_query(),
        sky::fresh_query(),
    ]
}

/// Spawns entities whose components are added one at a time, then despawns them.
pub fn builder() -> Vec<Contender> {
    all([
        bevy::builder(),
        vec![hecs::builder(), shipyard::builder(), sky::builder()],
    ])
}

/// Moves every body in a `for` loop. The queries of gecs and sky_ecs are not iterators.
pub fn for_loop() -> Vec<Contender> {
    all([
        bevy::for_loop(),
        hecs::for_loop(),
        vec![shipyard::for_loop()],
    ])
}

/// A trial whose frame adds what `sum` finds to a total.
fn summing(mut sum: impl FnMut() -> f32 + 'static) -> Trial<f32> {
    let add = move |total: &mut f32| *total += sum();
    Trial::new(0.0, add, |total| Checksum::of_floats(&[*total]))
}

/// A trial whose frame calls `spawn` for each body, and then `despawn` for each id.
fn building<W: 'static, E: 'static>(
    world: W,
    mut spawn: impl FnMut(&mut W, Position, Velocity, Age) -> E + 'static,
    despawn: impl Fn(&mut W, E) + 'static,
    checksum: fn(&mut W) -> Checksum,
) -> Trial<(W, Vec<E>)> {
    let bodies: Vec<_> = bodies(COUNT).collect();
    Trial::new(
        (world, Vec::new()),
        move |(world, entities)| {
            for it in &bodies {
                let (position, velocity) = (Position(it.position), Velocity(it.velocity));
                entities.push(spawn(world, position, velocity, Age(it.age)));
            }
        },
        move |(world, _)| checksum(world),
    )
    .then(move |(world, entities)| entities.drain(..).for_each(|it| despawn(world, it)))
}

fn digest_built((position, velocity, age): (&Position, &Velocity, &Age)) -> Checksum {
    workloads::everyday::digest_built(&position.0, &velocity.0, age.0)
}
