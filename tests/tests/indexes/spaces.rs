//! The four kinds of point behind one type, and the scan that their searches must agree with.
//!
//! All numbers here are `f64`. Rounding a sum or a product to `f32` gives what `f32` itself would.

use ecs::prelude::*;

pub type Point = [f64; 3];

/// A point, and a number to keep beside it.
#[component]
#[derive(Clone, Copy)]
pub struct Spot(pub Point, pub usize);

#[derive(Clone, Copy, Debug)]
pub enum Search {
    Within(Point, f64),
    Wrapped(Point, f64, Point),
    Nearest(Point, usize),
    NearestWithin(Point, f64),
}

/// A `Neighbour`, with 0 on the axis that it may lack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub entity: Entity,
    pub point: Point,
    pub value: usize,
    pub offset: Point,
    pub distance_squared: f64,
}

pub struct Space {
    name: &'static str,
    axes: usize,
    round: fn(f64) -> f64,
    pub search: fn(&mut World, Search) -> Vec<Found>,
}

macro_rules! space {
    ($name:ident, $real:ty, $axes:literal) => {{
        fn narrow(point: Point) -> [$real; $axes] {
            std::array::from_fn(|axis| point[axis] as $real)
        }
        fn widen(point: [$real; $axes]) -> Point {
            std::array::from_fn(|axis| point.get(axis).map_or(0.0, |it| *it as f64))
        }
        #[spatial_index]
        fn $name(spot: &Spot) -> ([$real; $axes], usize) {
            (narrow(spot.0), spot.1)
        }
        Space {
            name: stringify!($name),
            axes: $axes,
            round: |it| it as $real as f64,
            search: |world, search| {
                let near = world.near::<$name>();
                let found: Vec<_> = match search {
                    Search::Within(at, radius) => {
                        near.within(narrow(at), radius as $real).collect()
                    }
                    Search::Wrapped(at, radius, size) => {
                        (near.within_wrapped(narrow(at), radius as $real, narrow(size))).collect()
                    }
                    Search::Nearest(at, count) => near.nearest(narrow(at), count).collect(),
                    Search::NearestWithin(at, radius) => {
                        Vec::from_iter(near.nearest_within(narrow(at), radius as $real))
                    }
                };
                Vec::from_iter(found.iter().map(|it| Found {
                    entity: it.entity,
                    point: widen(it.point),
                    value: *it.value,
                    offset: widen(it.offset),
                    distance_squared: it.distance_squared as f64,
                }))
            },
        }
    }};
}

pub const SPACES: [Space; 4] = [
    space!(flat_f32, f32, 2),
    space!(flat_f64, f64, 2),
    space!(solid_f32, f32, 3),
    space!(solid_f64, f64, 3),
];

fn wraps(size: f64) -> bool {
    size > 0.0 && size.is_finite()
}

/// The shortest offset that equals `offset` around a ring. Of two, it is the positive one.
fn shortest(offset: f64, size: f64) -> f64 {
    match offset.rem_euclid(size) {
        _ if !wraps(size) => offset,
        ahead if ahead > size / 2.0 => ahead - size,
        ahead => ahead,
    }
}

impl Space {
    fn narrow(&self, mut point: Point) -> Point {
        point[self.axes..].fill(0.0);
        point.map(self.round)
    }

    /// Every finite point, as seen from `from`.
    fn all(&self, world: &World, from: Point, size: Point) -> Vec<Found> {
        let (round, from, mut all) = (self.round, self.narrow(from), Vec::new());
        let is_finite = |[x, y, z]: Point| x.is_finite() && y.is_finite() && z.is_finite();
        for (entity, spot) in world.query::<(Entity, &Spot)>() {
            let point = self.narrow(spot.0);
            let offset = [0, 1, 2].map(|it| round(shortest(point[it] - from[it], size[it])));
            let [x, y, z] = offset.map(|it| round(it * it));
            if is_finite(point) && is_finite(from) {
                all.push(Found {
                    entity,
                    point,
                    value: spot.1,
                    offset,
                    distance_squared: round(round(x + y) + z),
                });
            }
        }
        all
    }

    /// Requires that a search gives what a scan gives, and says how many that is.
    pub fn check(&self, world: &mut World, search: Search) -> usize {
        let mut found = (self.search)(world, search);
        let expected = match search {
            Search::Within(from, radius) => self.within(world, from, radius, [0.0; 3], &mut found),
            Search::Wrapped(from, radius, size) => {
                self.within(world, from, radius, size, &mut found)
            }
            Search::Nearest(from, count) => {
                let mut all = self.all(world, from, [0.0; 3]);
                all.sort_unstable_by_key(|it| (it.distance_squared.to_bits(), it.entity));
                all.truncate(count);
                all
            }
            Search::NearestWithin(from, radius) => {
                let all = self
                    .within(world, from, radius, [0.0; 3], &mut [])
                    .into_iter();
                Vec::from_iter(all.min_by_key(|it| (it.distance_squared.to_bits(), it.entity)))
            }
        };
        let context = format!("{} of {} entities, {search:?}", self.name, world.len());
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found, expected, "{context}");
        }
        assert_eq!(found.len(), expected.len(), "{context}");
        found.len()
    }

    /// Gives those in reach, and takes out of `found` what is not promised: its order, and the sign of
    /// an offset that is as short both ways round.
    fn within(
        &self,
        world: &World,
        from: Point,
        radius: f64,
        size: Point,
        found: &mut [Found],
    ) -> Vec<Found> {
        found.sort_unstable_by_key(|it| it.entity);
        for (offset, size) in found
            .iter_mut()
            .flat_map(|it| it.offset.iter_mut().zip(size))
        {
            if wraps(size) && *offset == -size / 2.0 {
                *offset = size / 2.0;
            }
        }
        let (radius, mut all) = ((self.round)(radius), self.all(world, from, size));
        let limit = (self.round)(radius * radius);
        all.retain(|it| radius >= 0.0 && it.distance_squared <= limit);
        all.sort_unstable_by_key(|it| it.entity);
        all
    }
}
