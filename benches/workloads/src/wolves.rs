//! Wolves, sheep and grass.
//!
//! The model and its numbers are those of `JuliaDynamics/ABMFrameworksComparison`, in a synchronous form.
//! A step has four parts:
//!
//! 1. Each animal moves to a neighbouring cell, and loses 1.
//! 2. On each cell with grown grass, one sheep eats it. Then each sheep dies, breeds or does neither.
//! 3. On each cell wolves and sheep pair off, and each such wolf eats its sheep. Then each wolf dies, breeds or does neither.
//! 4. The grass grows.

use crate::Trial;
use fastrand::Rng;

/// The steps of one run.
const STEPS: usize = 100;
/// The steps that eaten grass takes to grow.
const REGROWTH: u8 = 10;
/// The side of the published meadow. A larger one is counted in plots of this size.
const PLOT: usize = 100;

/// The numbers of one kind of animal.
#[derive(Clone, Copy)]
pub struct Species {
    /// How many there are at the start, for each plot.
    pub density: usize,
    /// The energy that a meal gives.
    pub meal: f32,
    /// An animal with less energy dies.
    pub least: f32,
    /// The chance that an animal breeds in a step.
    pub fertility: f32,
}

/// What becomes of an animal at the end of its part of a step.
pub enum Fate {
    /// It has starved.
    Dies,
    /// It has halved its energy, and a copy of it is born.
    Breeds,
    /// Nothing happens.
    Lives,
}

impl Species {
    /// Decides an animal's fate. `draw` gives random bits.
    #[inline]
    pub fn fate(&self, energy: &mut f32, draw: impl FnOnce() -> u32) -> Fate {
        if *energy < self.least {
            Fate::Dies
        } else if (draw() as f32) < self.fertility * u32::MAX as f32 {
            *energy /= 2.0;
            Fate::Breeds
        } else {
            Fate::Lives
        }
    }
}

/// A place on the grid.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    x: u16,
    y: u16,
}

/// An animal's cell and energy.
pub type Animal = (Cell, f32);

/// The size of the grid, and the animals that live on it.
#[derive(Clone, Copy)]
pub struct Meadow {
    side: u16,
    /// The prey.
    pub sheep: Species,
    /// The hunters.
    pub wolves: Species,
}

impl Meadow {
    /// The large size of the published comparison: 100 × 100 cells, 1,000 sheep and 500 wolves.
    pub const PUBLISHED: Self = Self {
        side: PLOT as u16,
        sheep: Species {
            density: 1_000,
            meal: 5.0,
            least: 1.0,
            fertility: 0.4,
        },
        wolves: Species {
            density: 500,
            meal: 13.0,
            least: 0.0,
            fertility: 0.2,
        },
    };

    /// A hundred times the cells and the animals.
    pub const HUNDREDFOLD: Self = Self {
        side: 10 * PLOT as u16,
        ..Self::PUBLISHED
    };

    /// The number of cells.
    pub fn cells(&self) -> usize {
        usize::from(self.side).pow(2)
    }

    /// The place of `cell` in a flat grid.
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.side) + usize::from(cell.x)
    }

    /// Moves an animal to one of its eight neighbours that lies on the grid. `draw` gives random bits.
    #[inline]
    pub fn wander(&self, cell: &mut Cell, energy: &mut f32, mut draw: impl FnMut() -> u32) {
        #[rustfmt::skip]
        const WAYS: [(i16, i16); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        *energy -= 1.0;
        *cell = loop {
            let (right, down) = WAYS[draw() as usize % 8];
            let x = cell.x.wrapping_add_signed(right);
            let y = cell.y.wrapping_add_signed(down);
            if x < self.side && y < self.side {
                break Cell { x, y };
            }
        };
    }

    fn start(self, seed: u64) -> Start {
        let mut rng = Rng::with_seed(seed);
        let [sheep, wolves] = [self.sheep, self.wolves].map(|species| {
            let animal = |_| {
                let [x, y] = [(); 2].map(|()| rng.u16(..self.side));
                let energy = rng.u8(1..=2 * species.meal as u8);
                (Cell { x, y }, energy.into())
            };
            (0..species.density * self.plots()).map(animal).collect()
        });
        let countdown = |_| if rng.bool() { 0 } else { rng.u8(1..=REGROWTH) };
        let grass = Grass((0..self.cells()).map(countdown).collect());
        Start {
            meadow: self,
            sheep,
            wolves,
            grass,
            seed: rng.u64(..),
        }
    }

    fn plots(&self) -> usize {
        self.cells() / PLOT.pow(2)
    }

    /// How many of `animals` each plot holds.
    fn count(&self, animals: Vec<Cell>) -> Vec<f64> {
        let mut counts = vec![0.0; self.plots()];
        for cell in animals {
            let [x, y, across] = [cell.x, cell.y, self.side].map(|it| usize::from(it) / PLOT);
            counts[y * across + x] += 1.0;
        }
        counts
    }

    /// A trial whose frame is a whole run. Each frame has the next seed, and is set up off the clock.
    ///
    /// Its samples are the sheep and the wolves of each plot at the end. So the published meadow gives one
    /// for each seed, and the hundredfold one a hundred.
    pub fn trial<M: Model>(self, new: impl Fn(Start) -> M + 'static) -> Trial<Option<M>> {
        let run = |model: &mut Option<M>| {
            let model = model.as_mut().expect("it is prepared");
            (0..STEPS).for_each(|_| model.step());
        };
        let sample = move |model: &mut Option<M>| {
            let [sheep, wolves] = model.as_mut().expect("it is prepared").census();
            vec![("sheep", self.count(sheep)), ("wolves", self.count(wolves))]
        };
        let mut seed = 0;
        Trial::sampled(None, run, sample).prepared_by(move |model| {
            seed += 1;
            *model = None;
            *model = Some(new(self.start(seed)));
        })
    }
}

/// For each cell of a flat grid, the steps until its grass is grown.
pub struct Grass(Vec<u8>);

impl Grass {
    /// Lets a sheep eat the grass of `cell`, if that is grown.
    #[inline]
    pub fn feed(&mut self, meadow: &Meadow, cell: Cell, energy: &mut f32) {
        let countdown = &mut self.0[meadow.index(cell)];
        if *countdown == 0 {
            *countdown = REGROWTH;
            *energy += meadow.sheep.meal;
        }
    }

    /// Lowers each countdown.
    #[inline]
    pub fn grow(&mut self) {
        for countdown in &mut self.0 {
            *countdown = countdown.saturating_sub(1);
        }
    }
}

/// The state before the first step.
pub struct Start {
    /// The rules.
    pub meadow: Meadow,
    /// The first sheep.
    pub sheep: Vec<Animal>,
    /// The first wolves.
    pub wolves: Vec<Animal>,
    /// The grass, of which half is grown.
    pub grass: Grass,
    /// The seed for the random numbers of the run.
    pub seed: u64,
}

/// One library's form of the model.
pub trait Model: 'static {
    /// Runs the four parts of a step.
    fn step(&mut self);

    /// The cells of all sheep, and of all wolves.
    fn census(&mut self) -> [Vec<Cell>; 2];
}
