//! How time grows with ten times the data. Plain `Vec`s, and ten small worlds in turn, show how much of
//! that is the machine's.

use crate::bodies::{checksum, staged};
use crate::{motion, structure};
use ecs::prelude::*;
use harness::{Claim, Row};
use peers::plain;
use workloads::motion::{Scene, Systems};
use workloads::{Contender, Trial};

/// `pair` gives our contender and the plain one at a size.
fn row(
    id: &'static str,
    title: &'static str,
    size: usize,
    pair: fn(usize) -> [Contender; 2],
) -> Row {
    let sized = |size, name| pair(size).map(|contender| contender.sized(size, name));
    Row::new(id, title)
        .with(sized(size, "small"))
        .with(sized(size * 10, "large"))
        .with(
            sized(size, "ten small")
                .into_iter()
                .take(1)
                .map(|ours| ours.times(10)),
        )
        .claim(Claim::as_long("ecs large", "ecs small").target(10.0))
        .claim(Claim::as_long("Vec large", "Vec small"))
        .claim(Claim::as_long("ecs large", "ecs ten small"))
}

fn frame(scene: Scene) -> [Contender; 2] {
    let ours = move || motion::trial(scene, staged(scene), Executor::Auto);
    [Contender::ours("", ours), plain::motion(scene)]
}

fn build(scene: Scene) -> [Contender; 2] {
    let ours = move || {
        Trial::new(
            World::new(),
            move |world| *world = staged(scene),
            |world| checksum(world),
        )
        .prepared_by(|world| *world = World::new())
    };
    [Contender::ours("", ours), plain::build_tables(scene)]
}

pub fn rows() -> Vec<Row> {
    vec![
        row(
            "scale-spawn",
            "Spawn 1,000,000 and 10,000,000",
            1_000_000,
            |count| [structure::spawn_batch(count), plain::spawn_batch(count)],
        ),
        row(
            "scale-entities",
            "One system, 1,000,000 and 10,000,000",
            1_000_000,
            |count| frame(Scene::new(Systems::One, count)),
        ),
        row(
            "scale-build",
            "Fill 1,000 and 10,000 tables of 20",
            1_000,
            |tables| build(Scene::scattered(tables)),
        ),
        row(
            "scale-tables",
            "One system, 1,000 and 10,000 tables of 20",
            1_000,
            |tables| frame(Scene::scattered(tables)),
        ),
    ]
}
