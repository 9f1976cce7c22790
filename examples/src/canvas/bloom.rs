//! A soft glow around whatever is bright.

use super::{Canvas, from_pixel, to_pixel};
use ecs::transform::glam::Vec3;
use rayon::prelude::*;

/// The glow is worked out on a grid this many cells wide, or on the pixels if they are fewer.
const CELLS: usize = 240;
/// Colours darker than this do not glow.
const THRESHOLD: f32 = 0.15;

impl Canvas {
    /// Adds a blurred copy of the picture's bright parts, times `strength`.
    pub fn bloom(&mut self, strength: f32) {
        let (width, height) = (self.size().x as usize, self.size().y as usize);
        let cell = width.div_ceil(CELLS);
        let (columns, rows) = (width.div_ceil(cell), height.div_ceil(cell));

        let mut glow = vec![Vec3::ZERO; columns * rows];
        let weight = strength / (cell * cell) as f32;
        for (y, row) in self.pixels().chunks(width).enumerate() {
            for (sum, pixels) in glow[y / cell * columns..].iter_mut().zip(row.chunks(cell)) {
                for &pixel in pixels {
                    *sum += (from_pixel(pixel) - THRESHOLD).max(Vec3::ZERO) * weight;
                }
            }
        }
        for _ in 0..4 {
            glow = blur_and_transpose(&blur_and_transpose(&glow, columns), rows);
        }

        // The two cells that a pixel lies between, and how near it is to the second.
        let between = |pixel: usize, cells: usize| {
            let at = ((pixel as f32 + 0.5) / cell as f32 - 0.5).max(0.0);
            (at as usize, (at as usize + 1).min(cells - 1), at.fract())
        };
        let across: Vec<_> = (0..width).map(|x| between(x, columns)).collect();
        self.pixels_mut()
            .par_chunks_mut(width)
            .enumerate()
            .for_each(|(y, row)| {
                let (above, below, down) = between(y, rows);
                let line: Vec<Vec3> = (0..columns)
                    .map(|x| glow[above * columns + x].lerp(glow[below * columns + x], down))
                    .collect();
                for (pixel, &(left, right, along)) in row.iter_mut().zip(&across) {
                    let color = from_pixel(*pixel);
                    *pixel = to_pixel(color + (1.0 - color) * line[left].lerp(line[right], along));
                }
            });
    }
}

/// Blurs each row and turns the rows into columns, so that two calls blur both ways.
fn blur_and_transpose(image: &[Vec3], width: usize) -> Vec<Vec3> {
    const REACH: usize = 2;
    let height = image.len() / width;
    let mut blurred = vec![Vec3::ZERO; image.len()];
    for (y, row) in image.chunks(width).enumerate() {
        for x in 0..width {
            let near = &row[x.saturating_sub(REACH)..(x + REACH + 1).min(width)];
            blurred[x * height + y] = near.iter().sum::<Vec3>() / near.len() as f32;
        }
    }
    blurred
}
