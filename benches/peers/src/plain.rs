//! Plain loops over `Vec`s: one loop for each system, on one thread.

use workloads::data::{Body, bodies, clouds};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

/// One `Vec` for each component.
#[derive(Default)]
pub(crate) struct Table {
    positions: Vec<[f32; 3]>,
    velocities: Vec<[f32; 3]>,
    drags: Vec<f32>,
    ages: Vec<f32>,
}

impl Table {
    fn new(bodies: &[Body]) -> Self {
        Self {
            positions: bodies.iter().map(|body| body.position).collect(),
            velocities: bodies.iter().map(|body| body.velocity).collect(),
            drags: bodies.iter().map(|body| body.drag).collect(),
            ages: bodies.iter().map(|body| body.age).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn rows(&mut self) -> Rows<'_> {
        Rows {
            positions: &mut self.positions,
            velocities: &mut self.velocities,
            drags: &self.drags,
            ages: &mut self.ages,
        }
    }

    fn checksum(&self) -> Checksum {
        let body = |row| Body {
            position: self.positions[row],
            velocity: self.velocities[row],
            drag: self.drags[row],
            age: self.ages[row],
        };
        (0..self.ages.len()).map(|row| body(row).checksum()).sum()
    }
}

/// Neighbouring rows of a table.
pub(crate) struct Rows<'a> {
    positions: &'a mut [[f32; 3]],
    velocities: &'a mut [[f32; 3]],
    drags: &'a [f32],
    ages: &'a mut [f32],
}

// Everything is inlined, so that the tuned version compiles these loops with its own features.
impl Rows<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.ages.len()
    }

    /// Splits off the first `count` rows, or all that are left.
    #[inline(always)]
    pub(crate) fn take(&mut self, count: usize) -> Option<Self> {
        let first = ..count.min(self.len());
        (first.end > 0).then_some(Self {
            positions: self.positions.split_off_mut(first)?,
            velocities: self.velocities.split_off_mut(first)?,
            drags: self.drags.split_off(first)?,
            ages: self.ages.split_off_mut(first)?,
        })
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, systems: Systems, delta: f32) {
        if systems == Systems::One {
            self.advance(delta);
        }
        for _ in 0..systems.rounds() {
            for velocity in &mut *self.velocities {
                motion::gravity(velocity, delta);
            }
            for (velocity, drag) in self.velocities.iter_mut().zip(self.drags) {
                motion::drag(velocity, *drag, delta);
            }
            self.advance(delta);
            for (position, velocity) in self.positions.iter_mut().zip(&mut *self.velocities) {
                motion::bounce(position, velocity);
            }
            for age in &mut *self.ages {
                motion::age(age, delta);
            }
        }
    }

    #[inline(always)]
    fn advance(&mut self, delta: f32) {
        for (position, velocity) in self.positions.iter_mut().zip(&*self.velocities) {
            motion::advance(position, velocity, delta);
        }
    }
}

fn tables(scene: Scene) -> Vec<Table> {
    let bodies: Vec<_> = bodies(scene.entities).collect();
    bodies
        .chunks(scene.entities / scene.tables)
        .map(Table::new)
        .collect()
}

pub(crate) fn motion_trial(
    scene: Scene,
    step: impl FnMut(&mut Vec<Table>) + 'static,
) -> Trial<Vec<Table>> {
    Trial::new(tables(scene), step, |tables| {
        tables.iter().map(Table::checksum).sum()
    })
}

pub(crate) type Clouds = Vec<Vec<[f32; 3]>>;

pub(crate) fn costly_trial(step: impl FnMut(&mut Clouds) + 'static) -> Trial<Clouds> {
    Trial::new(clouds().collect(), step, |clouds| {
        clouds
            .iter()
            .map(|points| Checksum::of_floats(points.as_flattened()))
            .sum()
    })
}

/// Runs the systems of `scene` over its bodies.
pub fn motion(scene: Scene) -> Contender {
    Contender::plain(move || {
        let delta = delta();
        motion_trial(scene, move |tables| {
            for table in tables {
                table.rows().run(scene.systems, delta);
            }
        })
    })
}

pub(crate) fn costly() -> Contender {
    Contender::plain(|| {
        costly_trial(|clouds| {
            clouds
                .iter_mut()
                .for_each(|points| motion::relax(points, delta()))
        })
    })
}

/// Copies `count` bodies into new columns.
pub fn spawn_batch(count: usize) -> Contender {
    Contender::plain(move || {
        let bodies: Vec<_> = bodies(count).collect();
        let spawn = move |table: &mut Table| *table = Table::new(&bodies);
        Trial::new(Table::default(), spawn, |table| table.checksum())
            .prepared_by(|table| *table = Table::default())
    })
}

/// Builds the tables of `scene`.
pub fn build_tables(scene: Scene) -> Contender {
    Contender::plain(move || {
        motion_trial(scene, move |built| *built = tables(scene)).prepared_by(Vec::clear)
    })
}
