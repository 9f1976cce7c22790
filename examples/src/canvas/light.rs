//! Drawing as a camera would: light adds up, and only then becomes colour.

use super::{Canvas, from_pixel, to_pixel};
use ecs::transform::glam::{Vec2, Vec3};
use rayon::prelude::*;

/// The light that has fallen on each pixel of a canvas.
#[derive(Default)]
pub struct Light {
    pixels: Vec<Vec3>,
    size: Vec2,
    scale: f32,
}

impl Light {
    /// Makes it dark, and as large as `canvas`.
    pub fn reset(&mut self, canvas: &Canvas) {
        self.pixels.clear();
        self.pixels.resize(canvas.pixels().len(), Vec3::ZERO);
        (self.size, self.scale) = (canvas.size().as_vec2(), canvas.scale());
    }

    /// Adds as much as lights one square screen unit with `light`, if `place` is on the screen.
    #[inline]
    pub fn add(&mut self, place: Vec2, light: Vec3) {
        let at = place * self.scale;
        if at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size).all() {
            let pixel = at.y as u32 * self.size.x as u32 + at.x as u32;
            self.pixels[pixel as usize] += light * (self.scale * self.scale);
        }
    }
}

impl Canvas {
    /// Adds `light` to the picture. For each row of pixels, `source` gives the row of light that
    /// falls on it, and what share of that.
    pub fn expose(&mut self, light: &Light, source: impl Fn(usize) -> (usize, f32) + Sync) {
        let width = self.size().x as usize;
        let rows = self.pixels_mut().par_chunks_mut(width);
        rows.enumerate().for_each(|(y, pixels)| {
            let (row, share) = source(y);
            for (pixel, light) in pixels.iter_mut().zip(&light.pixels[row * width..]) {
                *pixel = to_pixel(develop(from_pixel(*pixel), light * share));
            }
        });
    }
}

/// Adds light to a colour. Very much light of any hue turns white.
fn develop(color: Vec3, light: Vec3) -> Vec3 {
    let light = light + 0.012 * light.element_sum();
    (color * color + light / (1.0 + light)).map(f32::sqrt)
}
