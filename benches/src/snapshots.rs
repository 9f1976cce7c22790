//! Taking and restoring a snapshot, beside cloning the same values in `Vec`s.
//!
//! Each side also drops the copy that the new one replaces. The `Vec`s hold no ids.

use crate::bodies::{checksum, populated};
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::data::{Body, bodies};
use workloads::{Checksum, Contender, Trial};

const COUNT: usize = 100_000;

solver! { Idle { jobs {} } }

struct Game {
    world: World,
    solver: Idle,
    saved: Snapshot,
}

impl Game {
    fn new() -> Self {
        let (mut world, _) = populated(COUNT);
        let solver = Idle::new(&mut world).expect("it needs nothing");
        let saved = solver.snapshot(&world).expect("all types are `Clone`");
        Self {
            world,
            solver,
            saved,
        }
    }

    fn save(&mut self) {
        self.saved = self
            .solver
            .snapshot(&self.world)
            .expect("all types are `Clone`");
    }

    fn restore(&mut self) {
        self.solver
            .restore(&mut self.world, &self.saved)
            .expect("it is this solver's");
    }

    fn saved_checksum(&mut self) -> Checksum {
        self.world.clear();
        self.restore();
        checksum(&self.world)
    }
}

#[derive(Clone)]
struct Columns {
    positions: Vec<[f32; 3]>,
    velocities: Vec<[f32; 3]>,
    drags: Vec<f32>,
    ages: Vec<f32>,
}

impl Columns {
    fn new() -> Self {
        Self {
            positions: bodies(COUNT).map(|body| body.position).collect(),
            velocities: bodies(COUNT).map(|body| body.velocity).collect(),
            drags: bodies(COUNT).map(|body| body.drag).collect(),
            ages: bodies(COUNT).map(|body| body.age).collect(),
        }
    }

    fn checksum(&self) -> Checksum {
        let body = |row: usize| Body {
            position: self.positions[row],
            velocity: self.velocities[row],
            drag: self.drags[row],
            age: self.ages[row],
        };
        (0..COUNT).map(|row| body(row).checksum()).sum()
    }
}

fn row(id: &'static str, title: &'static str, ours: fn() -> Trial<Game>) -> Row {
    let plain = || {
        let columns = (Columns::new(), Columns::new());
        Trial::new(
            columns,
            |(from, to)| *to = from.clone(),
            |(_, to)| to.checksum(),
        )
    };
    Row::new(id, title)
        .with([Contender::ours("", ours), Contender::plain(plain)])
        .claim(Claim::as_long("ecs", "Vec").target(2.0))
}

pub fn rows() -> Vec<Row> {
    vec![
        row("snapshot-take", "A snapshot of 100,000", || {
            Trial::new(Game::new(), Game::save, Game::saved_checksum)
        }),
        row("snapshot-restore", "A restore of 100,000", || {
            Trial::new(Game::new(), Game::restore, |game| checksum(&game.world))
        }),
    ]
}
