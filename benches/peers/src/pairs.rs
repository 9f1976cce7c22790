//! A broad phase and a loop over trait objects, written by hand.

use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use workloads::pairs::{Circle, Crowd, MAX_RADIUS, digest};
use workloads::{Checksum, Contender, Side, Trial};

/// One flat array of cells, filled by a counting sort. It knows the scene's size and the largest radius.
#[derive(Default)]
struct Grid<S> {
    circles: Vec<Circle>,
    width: usize,
    starts: Vec<u32>,
    sorted: Vec<(u32, Circle)>,
    /// The state of each pair, and the last frame in which it touched.
    pairs: HashMap<(u32, u32), (f32, u32), S>,
    frame: u32,
}

impl<S: BuildHasher> Grid<S> {
    fn update(&mut self) {
        let width = self.width;
        let cell = |circle: &Circle| {
            let [x, y] = circle.position.map(|it| (it / (2.0 * MAX_RADIUS)) as u32);
            (x as usize + 1) + width * y as usize
        };
        let ordinary = self.circles.partition_point(|it| it.radius <= MAX_RADIUS);
        self.starts.clear();
        self.starts.resize(width * width + 2, 0);
        for circle in &self.circles[..ordinary] {
            self.starts[cell(circle) + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.sorted.resize(ordinary, (0, self.circles[0]));
        for (id, circle) in (0..).zip(&self.circles[..ordinary]) {
            let next = &mut self.starts[cell(circle) + 1];
            self.sorted[*next as usize] = (id, *circle);
            *next += 1;
        }

        self.frame += 1;
        let mut test = |(a, first): &(u32, Circle), (b, second): &(u32, Circle)| {
            let depth = first.depth(second);
            if depth > 0.0 {
                let pair = self.pairs.entry((*a.min(b), *a.max(b)));
                pair.or_insert((depth, 0)).1 = self.frame;
            }
        };
        for (position, one) in self.sorted.iter().enumerate() {
            let (cell, start) = (cell(&one.1), |cell: usize| self.starts[cell] as usize);
            let beside = position + 1..start(cell + 2);
            let above = start(cell + width - 1)..start(cell + width + 2);
            for others in [beside, above] {
                self.sorted[others]
                    .iter()
                    .for_each(|other| test(one, other));
            }
        }
        for id in ordinary..self.circles.len() {
            let large = (id as u32, self.circles[id]);
            self.sorted.iter().for_each(|other| test(&large, other));
        }
        self.pairs.retain(|_, (_, seen)| *seen == self.frame);
    }
}

fn grid<S: BuildHasher + Default + 'static>(crowd: Crowd) -> Trial<Grid<S>> {
    let grid = Grid {
        circles: crowd.circles().collect(),
        width: (crowd.side() / (2.0 * MAX_RADIUS)) as usize + 4,
        ..Grid::default()
    };
    let checksum = |grid: &mut Grid<S>| {
        let (circle, pairs) = (|id: &u32| &grid.circles[*id as usize], grid.pairs.iter());
        pairs
            .map(|((a, b), (state, _))| digest(*state, circle(a), circle(b)))
            .sum()
    };
    Trial::new(grid, Grid::update, checksum).prepared_by(move |grid| {
        let circles = grid.circles.iter_mut();
        circles.for_each(|circle| circle.advance(crowd.side()));
    })
}

/// The grid with the standard hash map, and then with a quicker hash.
pub fn grids(crowd: Crowd) -> [Contender; 2] {
    [
        Contender::new(Side::Plain, "grid", "", move || grid::<RandomState>(crowd)),
        Contender::new(Side::Tuned, "Fx grid", "", move || {
            grid::<FxBuildHasher>(crowd)
        }),
    ]
}

workloads::shapes!(trait, struct);

/// A loop over `Vec<Box<dyn Shape>>`, in the order of creation and sorted by type.
pub fn boxed_shapes(count: usize) -> [Contender; 2] {
    let trial = |shapes: Vec<(u8, f32)>| {
        let boxed = |(which, size)| -> Box<dyn Shape> {
            match which {
                0 => Box::new(Disc(size)),
                1 => Box::new(Square(size)),
                _ => Box::new(Star(size)),
            }
        };
        Trial::new(
            shapes.into_iter().map(boxed).collect::<Vec<_>>(),
            |shapes| shapes.iter_mut().for_each(|shape| shape.grow()),
            |shapes| {
                let sizes = shapes.iter().map(|shape| shape.size());
                sizes.map(|size| Checksum::of_floats(&[size])).sum()
            },
        )
    };
    [
        Contender::new(Side::Plain, "Vec", "mixed", move || {
            trial(workloads::pairs::shapes(count))
        }),
        Contender::new(Side::Plain, "Vec", "by type", move || {
            let mut shapes = workloads::pairs::shapes(count);
            shapes.sort_by_key(|(which, _)| *which);
            trial(shapes)
        }),
    ]
}
