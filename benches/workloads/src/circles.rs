//! Agents in 3D that look at their neighbours: the Circles model of FLAME GPU 2, and a search for
//! the nearest.

use crate::Checksum;
use fastrand::Rng;
use std::array::from_fn;

/// A place in space.
pub type Point = [f32; 3];

/// How far an agent sees.
pub const RADIUS: f32 = 2.0;
/// How many of the nearest each agent finds, itself included.
pub const NEAREST: usize = 8;

/// Where the agents are. There is always one to a unit of volume.
#[derive(Clone, Copy, Debug)]
pub enum Cloud {
    /// This many in one cube.
    Cube(usize),
    /// The same, and one more that is very far away.
    Outlier(usize),
    /// This many in all, in ten cubes that are far apart.
    Clusters(usize),
}

impl Cloud {
    fn count_and_cubes(self) -> (usize, usize) {
        match self {
            Self::Cube(count) | Self::Outlier(count) => (count, 1),
            Self::Clusters(count) => (count, 10),
        }
    }

    /// The side of a cube. The first has a corner at the origin.
    pub fn side(self) -> f32 {
        let (count, cubes) = self.count_and_cubes();
        ((count / cubes) as f32).cbrt()
    }

    /// Its points, in no spatial order.
    pub fn points(self) -> Vec<Point> {
        let ((count, cubes), side) = (self.count_and_cubes(), self.side());
        let mut rng = Rng::with_seed(6);
        let mut corners = vec![[0.0; 3]];
        corners.resize_with(cubes, || from_fn(|_| rng.f32() * 20_000.0));
        let inside = (0..count).map(|index| corners[index % cubes].map(|it| it + rng.f32() * side));
        let outlier = matches!(self, Self::Outlier(_)).then_some([1e6; 3]);
        inside.chain(outlier).collect()
    }

    /// Where each frame starts.
    pub fn starts(self) -> Starts {
        let (points, mut rng) = (self.points(), Rng::with_seed(7));
        let nudged = points.iter().map(|it| it.map(|x| x + rng.f32() * 0.05));
        Starts([nudged.collect(), points])
    }
}

/// Two sets of places, a small step apart, from which frames start in turn. So all contenders
/// search the same points, however they round their sums, and none can keep its last index.
pub struct Starts([Vec<Point>; 2]);

impl Starts {
    /// The places for the next frame.
    pub fn advance(&mut self) -> &[Point] {
        self.0.swap(0, 1);
        &self.0[0]
    }
}

/// The forces on one agent.
#[derive(Default)]
pub struct Forces {
    sum: Point,
    /// How many agents have added to them.
    pub count: u32,
}

impl Forces {
    /// Adds the force from an agent at `offset`, if that is in sight.
    #[inline]
    pub fn add(&mut self, offset: Point, distance_squared: f32) {
        if distance_squared > 0.0 && distance_squared < RADIUS * RADIUS {
            let distance = distance_squared.sqrt();
            #[expect(clippy::approx_constant, reason = "the model rounds it so")]
            let strength = 0.05 * (distance / RADIUS * 3.141 * -2.0).sin() / distance;
            self.sum = from_fn(|axis| self.sum[axis] + strength * offset[axis]);
            self.count += 1;
        }
    }

    /// Adds the force on an agent at `me` from one at `other`, if that is in sight.
    #[inline]
    pub fn add_between(&mut self, me: Point, other: Point) {
        let [x, y, z] = offset(me, other);
        self.add([x, y, z], x * x + y * y + z * z);
    }

    /// `point` moved by their mean.
    #[inline]
    pub fn moved(&self, point: Point) -> Point {
        from_fn(|axis| point[axis] + self.sum[axis] / self.count.max(1) as f32)
    }
}

/// The way from `me` to `other`.
#[inline]
pub fn offset(me: Point, other: Point) -> Point {
    from_fn(|axis| other[axis] - me[axis])
}

/// Sums up the squared distances to an agent's nearest, whatever their order.
#[inline]
pub fn tally(distances: impl Iterator<Item = f32>) -> u32 {
    distances.fold(0, |sum, it| sum.wrapping_add(it.to_bits()))
}

/// The digest of what each agent found, in their order: a count or a [`tally`].
pub fn digest(found: impl IntoIterator<Item = u32>) -> Checksum {
    let digests = found.into_iter().map(|it| Checksum::of(it.into()));
    digests.fold(Checksum::default(), Checksum::then)
}
