//! Circles that touch, and shapes behind a trait.

use crate::Checksum;
use fastrand::Rng;

/// No ordinary circle has a larger radius.
pub const MAX_RADIUS: f32 = 0.5;

/// A circle that bounces in a square.
#[derive(Clone, Copy, Debug)]
pub struct Circle {
    /// Its centre.
    pub position: [f32; 2],
    /// How far it moves in a frame.
    pub velocity: [f32; 2],
    /// Its size.
    pub radius: f32,
}

impl Circle {
    /// Moves it by one frame, in a square of this `side`.
    #[inline]
    pub fn advance(&mut self, side: f32) {
        for (position, velocity) in self.position.iter_mut().zip(&mut self.velocity) {
            if !(0.0..side).contains(&(*position + *velocity)) {
                *velocity = -*velocity;
            }
            *position += *velocity;
        }
    }

    /// The corners of its box.
    #[inline]
    pub fn bounds(&self) -> ([f32; 2], [f32; 2]) {
        (
            self.position.map(|it| it - self.radius),
            self.position.map(|it| it + self.radius),
        )
    }

    /// How deep two circles overlap, in units of area. They touch if it is positive.
    #[inline]
    pub fn depth(&self, other: &Self) -> f32 {
        let [x, y] = [0, 1].map(|d| self.position[d] - other.position[d]);
        (self.radius + other.radius).powi(2) - (x * x + y * y)
    }

    /// The square of the room that its centre is in.
    #[inline]
    pub fn room(&self) -> [i32; 2] {
        self.position.map(|it| (it / 2.0) as i32)
    }
}

/// Circles at one density, whatever their number: each touches about one other.
#[derive(Clone, Copy, Debug)]
pub struct Crowd {
    /// The number of ordinary circles.
    pub count: usize,
    /// Whether one more covers them all.
    pub covered: bool,
}

impl Crowd {
    /// The side of its square.
    pub fn side(self) -> f32 {
        (2.0 * self.count as f32).sqrt()
    }

    /// Its circles, in no spatial order.
    pub fn circles(self) -> impl Iterator<Item = Circle> {
        let (mut rng, side) = (Rng::with_seed(4), self.side());
        let ordinary = (0..self.count).map(move |_| Circle {
            position: [(); 2].map(|()| rng.f32() * side),
            velocity: [(); 2].map(|()| (rng.f32() - 0.5) * 0.1),
            radius: MAX_RADIUS * (0.5 + 0.5 * rng.f32()),
        });
        ordinary.chain(self.covered.then_some(Circle {
            position: [side / 2.0; 2],
            velocity: [0.0; 2],
            radius: side,
        }))
    }
}

/// The digest of a pair, whose state is its depth when it began.
pub fn digest(first_depth: f32, a: &Circle, b: &Circle) -> Checksum {
    let [[x, y], [u, v]] = [a.position, b.position];
    Checksum::of_floats(&[first_depth, x, y, u, v])
}

/// Shapes of three types, by number, each with a size. The types are mixed at random.
pub fn shapes(count: usize) -> Vec<(u8, f32)> {
    let mut rng = Rng::with_seed(5);
    (0..count).map(|_| (rng.u8(..3), rng.f32())).collect()
}

/// Declares the trait `Shape` and its three implementers, each with the given attributes.
#[macro_export]
macro_rules! shapes {
    ($(#[$on_trait:meta])? trait, $(#[$on_type:meta])? struct) => {
        $(#[$on_trait])?
        trait Shape {
            fn grow(&mut self);
            fn size(&self) -> f32;
        }
        $crate::shapes!($(#[$on_type])? Disc, |size| size * 0.5 + 1.0);
        $crate::shapes!($(#[$on_type])? Square, |size| 3.0 - size);
        $crate::shapes!($(#[$on_type])? Star, |size| size * -0.25 + 2.0);
    };
    ($(#[$on_type:meta])? $name:ident, |$size:ident| $grown:expr) => {
        $(#[$on_type])?
        struct $name(f32);

        impl Shape for $name {
            fn grow(&mut self) {
                let $size = self.0;
                self.0 = $grown;
            }

            fn size(&self) -> f32 {
                self.0
            }
        }
    };
}
