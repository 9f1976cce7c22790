//! Searches for neighbours in a grid that is tuned by hand, in kiddo and in rstar. Each builds its
//! index anew in every frame.

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;
use rstar::{AABB, RTree};
use std::num::NonZero;
use std::ops::ControlFlow;
use workloads::circles::{Cloud, Forces, NEAREST, Point, RADIUS, digest, offset, tally};
use workloads::{Contender, Side, Trial};

type KdTree = ImmutableKdTree<f32, 3>;
type Metric = SquaredEuclidean<f32>;

/// Where each agent is, and what it last found.
struct Agents {
    points: Vec<Point>,
    found: Vec<u32>,
}

impl Agents {
    /// Moves each agent, on all threads.
    fn push(&mut self, forces: impl Fn(Point) -> Forces + Sync) {
        let agents = self.points.par_iter_mut().zip(&mut self.found);
        agents.for_each(|(point, found)| {
            let forces = forces(*point);
            (*point, *found) = (forces.moved(*point), forces.count);
        });
    }

    /// As [`Self::push`], but in the order of `sorted`, in which neighbours follow each other.
    fn push_sorted(&mut self, sorted: &[(u32, Point)], forces: impl Fn(Point) -> Forces + Sync) {
        let all: Vec<_> = sorted.par_iter().map(|it| forces(it.1)).collect();
        for (&(id, point), forces) in sorted.iter().zip(all) {
            self.points[id as usize] = forces.moved(point);
            self.found[id as usize] = forces.count;
        }
    }
}

fn trial(cloud: Cloud, step: impl FnMut(&mut Agents) + 'static) -> Trial<Agents> {
    let (points, mut starts) = (cloud.points(), cloud.starts());
    let found = vec![0; points.len()];
    Trial::new(Agents { points, found }, step, |agents| {
        digest(agents.found.iter().copied())
    })
    .prepared_by(move |agents| agents.points.copy_from_slice(starts.advance()))
}

/// One flat array of cells as wide as the radius, with an empty one at each end of each axis.
struct Grid {
    width: usize,
    starts: Vec<u32>,
    sorted: Vec<(u32, Point)>,
}

impl Grid {
    fn cell(&self, point: Point) -> usize {
        let [x, y, z] = point.map(|it| (it / RADIUS) as u32 as usize + 1);
        x + self.width * (y + self.width * z)
    }

    /// A counting sort.
    fn fill(&mut self, points: &[Point]) {
        self.starts.clear();
        self.starts.resize(self.width.pow(3) + 2, 0);
        for point in points {
            let cell = self.cell(*point);
            self.starts[cell + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.sorted.resize(points.len(), Default::default());
        for (id, point) in (0..).zip(points) {
            let cell = self.cell(*point);
            let next = &mut self.starts[cell + 1];
            self.sorted[*next as usize] = (id, *point);
            *next += 1;
        }
    }

    /// Visits the nine runs of three cells around `me`.
    #[inline]
    fn runs(&self, me: Point, mut visit: impl FnMut(&[(u32, Point)])) {
        let width = self.width;
        let corner = self.cell(me) - 1 - width - width * width;
        for z in 0..3 {
            for y in 0..3 {
                let first = corner + width * (y + width * z);
                visit(&self.sorted[self.starts[first] as usize..self.starts[first + 3] as usize]);
            }
        }
    }

    fn forces(&self, me: Point) -> Forces {
        let mut forces = Forces::default();
        self.runs(me, |run| {
            run.iter().for_each(|it| forces.add_between(me, it.1))
        });
        forces
    }

    /// First lists the agents in sight, with no branch that depends on a distance.
    fn forces_without_branches(&self, me: Point) -> Forces {
        const ROOM: usize = 128;
        let (mut forces, mut kept, mut count) = (Forces::default(), [[0.0; 3]; ROOM], 0);
        self.runs(me, |run| {
            for (_, other) in run {
                let [x, y, z] = offset(me, *other);
                kept[count] = *other;
                count += usize::from(x * x + y * y + z * z < RADIUS * RADIUS);
                if count == ROOM {
                    kept.iter().for_each(|it| forces.add_between(me, *it));
                    count = 0;
                }
            }
        });
        kept[..count]
            .iter()
            .for_each(|it| forces.add_between(me, *it));
        forces
    }
}

/// A step of Circles for `count` agents in one cube, on grids that know the cube and the radius.
pub fn grids(count: usize) -> [Contender; 2] {
    let contender = |name, forces: fn(&Grid, Point) -> Forces| {
        Contender::new(Side::Tuned, name, "", move || {
            let cloud = Cloud::Cube(count);
            let mut grid = Grid {
                width: (cloud.side() / RADIUS) as usize + 4,
                starts: Vec::new(),
                sorted: Vec::new(),
            };
            trial(cloud, move |agents| {
                grid.fill(&agents.points);
                agents.push_sorted(&grid.sorted, |me| forces(&grid, me));
            })
        })
    };
    [
        contender("grid", Grid::forces),
        contender("branchless grid", Grid::forces_without_branches),
    ]
}

/// kiddo decides by the number of points whether to build on all threads.
fn kd_tree(points: &[Point]) -> KdTree {
    KdTree::new_from_slice(points).expect("the ids fit")
}

fn parallel_kd_tree(points: &[Point]) -> KdTree {
    let builder = KdTree::builder().with_parallel_construction();
    builder.build_from_slice(points).expect("the ids fit")
}

fn visit(tree: &KdTree, points: &[Point], me: Point) -> Forces {
    let mut forces = Forces::default();
    let search = tree.query(&me).within::<Metric>(RADIUS * RADIUS).unsorted();
    search.visit(|it| forces.add(offset(me, points[it.item as usize]), it.distance));
    forces
}

/// A step of Circles on kiddo's immutable tree, with a visitor for each search.
pub fn kiddo(cloud: Cloud) -> Contender {
    Contender::peer("kiddo", "visitor", move || {
        trial(cloud, |agents| {
            let (tree, points) = (parallel_kd_tree(&agents.points), agents.points.clone());
            agents.push(|me| visit(&tree, &points, me));
        })
    })
}

/// A step of Circles in each form of kiddo and rstar.
pub fn trees(cloud: Cloud) -> Vec<Contender> {
    let peer = |library, variant, step: fn(&mut Agents)| {
        Contender::peer(library, variant, move || trial(cloud, step))
    };
    vec![
        kiddo(cloud),
        peer("kiddo", "visitor, default build", |agents| {
            let (tree, points) = (kd_tree(&agents.points), agents.points.clone());
            agents.push(|me| visit(&tree, &points, me));
        }),
        peer("sorted kiddo", "", |agents| {
            let (tree, points) = (parallel_kd_tree(&agents.points), agents.points.clone());
            agents.push_sorted(&Vec::from_iter(tree.iter()), |me| visit(&tree, &points, me));
        }),
        peer("rstar", "iterator", |agents| {
            let tree = RTree::bulk_load(agents.points.clone());
            agents.push(|me| {
                let mut forces = Forces::default();
                let others = tree.locate_within_distance(me, RADIUS * RADIUS);
                others.for_each(|other| forces.add_between(me, *other));
                forces
            });
        }),
        peer("rstar", "visitor", |agents| {
            let tree = RTree::bulk_load(agents.points.clone());
            agents.push(|me| {
                let mut forces = Forces::default();
                let [min, max] = [-RADIUS, RADIUS].map(|by| me.map(|it| it + by));
                _ = tree.locate_in_envelope_int(AABB::from_corners(min, max), |other| {
                    forces.add_between(me, *other);
                    ControlFlow::<()>::Continue(())
                });
                forces
            });
        }),
    ]
}

const WANTED: NonZero<usize> = NonZero::new(NEAREST).unwrap();

fn tally_nearest(tree: &KdTree, me: &Point) -> u32 {
    let nearest = tree.query(me).nearest_n::<Metric>(WANTED).execute();
    tally(nearest.iter().map(|it| it.distance))
}

/// Finds the nearest for each agent with kiddo, on one thread and on all.
pub fn nearest(cloud: Cloud) -> Vec<Contender> {
    let peer = |library, variant, step: fn(&mut Agents)| {
        Contender::peer(library, variant, move || trial(cloud, step))
    };
    vec![
        peer("kiddo", "serial", |Agents { points, found }| {
            let builder = KdTree::builder().with_serial_construction();
            let tree = builder.build_from_slice(points).expect("the ids fit");
            let mut scratch = tree.create_scratch::<Metric>();
            for (me, found) in points.iter().zip(found) {
                let search = tree.query(me).nearest_n::<Metric>(WANTED);
                let nearest = search.with_scratch(&mut scratch).execute();
                *found = tally(nearest.iter().map(|it| it.distance));
            }
        }),
        peer("kiddo", "threads", |Agents { points, found }| {
            let tree = parallel_kd_tree(points);
            let tallies = points.par_iter().map(|me| tally_nearest(&tree, me));
            tallies.collect_into_vec(found);
        }),
        peer("kiddo", "batch", |Agents { points, found }| {
            let tree = parallel_kd_tree(points);
            let all = tree.query_batch(points).nearest_n::<Metric>(WANTED);
            for (nearest, found) in all.execute().iter().zip(found) {
                *found = tally(nearest.iter().map(|it| it.distance));
            }
        }),
        peer("sorted kiddo", "", |Agents { points, found }| {
            let tree = parallel_kd_tree(points);
            let sorted = Vec::from_iter(tree.iter());
            let tallies = sorted.par_iter().map(|it| tally_nearest(&tree, &it.1));
            for ((id, _), tally) in sorted.iter().zip(tallies.collect::<Vec<_>>()) {
                found[*id as usize] = tally;
            }
        }),
    ]
}
