//! Drawing particles as a camera would: their light adds up, and only then becomes colour.

use super::{Emitter, Life, Obstacles, Position, Tint, Velocity};
use crate::canvas::{Canvas, Shape, from_pixel, to_pixel};
use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, Vec3, vec2};
use rayon::prelude::*;

const NIGHT: Color = Color::hex(0x05060f);
const HORIZON: Color = Color::hex(0x11142b);
const METAL: Color = Color::hex(0x5b6490);
/// How long the shutter is open, in seconds, and at how many moments it samples a particle.
const SHUTTER: f32 = 0.004;
const SAMPLES: u8 = 4;
/// The light of one particle, over one square screen unit.
const BRIGHTNESS: f32 = 0.55;

schedule! {
    /// Everything on the screen, from the back to the front.
    pub Picture(&mut Canvas) { draw_stage, Exposure, draw_nozzles, draw_caption }
}

#[solver_action]
fn draw_stage(obstacles: Res<Obstacles>, mut canvas: InMut<Canvas>) {
    canvas.clear(NIGHT, HORIZON);
    canvas.fill(&Shape::rectangle(vec2(0.0, obstacles.floor), SCREEN), NIGHT);
    let floor = Shape::line([vec2(0.0, obstacles.floor), vec2(SCREEN.x, obstacles.floor)]);
    canvas.stroke(&floor, 1.0, METAL.with_alpha(0.5));
    for ball in &obstacles.balls {
        let outline = Shape::circle(ball.center, ball.radius - 1.0);
        canvas.fill(&outline, HORIZON);
        canvas.stroke(&outline, 2.0, METAL);
    }
}

/// The light that has fallen on each pixel. It is gathered afresh for each picture.
#[derive(Default)]
struct Exposure {
    light: Vec<Vec3>,
    size: Vec2,
    scale: f32,
}

#[solver_action(transient)]
impl Exposure {
    fn pre(&mut self, canvas: InMut<Canvas>) {
        self.light.clear();
        self.light.resize(canvas.pixels().len(), Vec3::ZERO);
        (self.size, self.scale) = (canvas.size().as_vec2(), canvas.scale());
    }

    fn for_each(&mut self, position: &Position, velocity: &Velocity, life: &Life, tint: &Tint) {
        let (Tint([young, old]), spent) = (tint, life.age / life.span);
        let fade = (8.0 * (1.0 - spent)).min(1.0);
        let share = BRIGHTNESS * self.scale * self.scale / f32::from(SAMPLES);
        let light = young.mix(*old, spent).light() * fade * share;
        for sample in 0..SAMPLES {
            let earlier = SHUTTER * f32::from(sample) / f32::from(SAMPLES);
            let at = (position.0 - velocity.0 * earlier) * self.scale;
            if at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size).all() {
                self.light[(at.y as u32 * self.size.x as u32 + at.x as u32) as usize] += light;
            }
        }
    }

    fn post(&mut self, obstacles: Res<Obstacles>, mut canvas: InMut<Canvas>) {
        let (width, floor) = (
            self.size.x as usize,
            (obstacles.floor * self.scale) as usize,
        );
        let rows: Vec<_> = self.light.chunks(width).collect();
        canvas
            .pixels_mut()
            .par_chunks_mut(width)
            .enumerate()
            .for_each(|(y, pixels)| {
                // The floor is a dull mirror.
                let (row, share) = match y.checked_sub(floor) {
                    Some(depth) => (
                        floor.saturating_sub(depth + 1),
                        0.2 / (1.0 + depth as f32 / (4.0 * self.scale)),
                    ),
                    None => (y, 1.0),
                };
                for (pixel, light) in pixels.iter_mut().zip(rows[row]) {
                    *pixel = to_pixel(develop(from_pixel(*pixel), light * share));
                }
            });
        canvas.bloom(0.8);
    }
}

/// Adds light to a colour. Very much light of any hue turns white.
fn develop(color: Vec3, light: Vec3) -> Vec3 {
    let light = light + 0.012 * light.element_sum();
    (color * color + light / (1.0 + light)).map(f32::sqrt)
}

#[solver_action]
fn draw_nozzles(emitter: &Emitter, mut canvas: InMut<Canvas>) {
    let half = vec2(12.0, 0.0);
    canvas.stroke(
        &Shape::line([emitter.place - half, emitter.place + half]),
        6.0,
        METAL,
    );
}

#[solver_action]
fn draw_caption(particles: Query<&Life>, mut canvas: InMut<Canvas>) {
    canvas.caption(
        "particles",
        &format!("{} entities", particles.count()),
        Color::WHITE,
    );
}
