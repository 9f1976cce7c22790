//! Drawing particles as a camera would: their light adds up, and only then becomes colour.

use super::{Emitter, Life, Obstacles, Position, Tint, Velocity};
use crate::canvas::{Canvas, Light, Shape};
use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::glam::vec2;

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
struct Exposure(Light);

#[solver_action(transient)]
impl Exposure {
    fn pre(&mut self, canvas: InMut<Canvas>) {
        self.0.reset(&canvas);
    }

    fn for_each(&mut self, position: &Position, velocity: &Velocity, life: &Life, tint: &Tint) {
        let (Tint([young, old]), spent) = (tint, life.age / life.span);
        let fade = (8.0 * (1.0 - spent)).min(1.0);
        let light = young.mix(*old, spent).light() * fade * (BRIGHTNESS / f32::from(SAMPLES));
        for sample in 0..SAMPLES {
            let earlier = SHUTTER * f32::from(sample) / f32::from(SAMPLES);
            self.0.add(position.0 - velocity.0 * earlier, light);
        }
    }

    fn post(&mut self, obstacles: Res<Obstacles>, mut canvas: InMut<Canvas>) {
        let scale = canvas.scale();
        let floor = (obstacles.floor * scale) as usize;
        // The floor is a dull mirror.
        canvas.expose(&self.0, |y| match y.checked_sub(floor) {
            Some(depth) => (
                floor.saturating_sub(depth + 1),
                0.2 / (1.0 + depth as f32 / (4.0 * scale)),
            ),
            None => (y, 1.0),
        });
        canvas.bloom(0.8);
    }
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
