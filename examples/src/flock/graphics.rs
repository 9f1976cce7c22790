//! Drawing each boid as a streak of light, whose colour tells its heading.

use super::{Heading, Position};
use crate::canvas::{Canvas, Light, Shape};
use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2};

const NIGHT: Color = Color::hex(0x05060f);
/// The colours of boids that fly right, down, left and up.
const COMPASS: [Color; 4] = [
    Color::hex(0xffb347),
    Color::hex(0xff4f8b),
    Color::hex(0x5468ff),
    Color::hex(0x2fe0d0),
];
/// The length of a streak, and at how many points it is sampled.
const STREAK: f32 = 4.0;
const SAMPLES: u8 = 8;
/// The light of one boid, over one square screen unit.
const BRIGHTNESS: f32 = 0.9;

schedule! {
    /// Everything on the screen, from the back to the front.
    pub Picture(&mut Canvas) { Streaks, draw_caption }
}

#[derive(Default)]
struct Streaks(Light);

#[solver_action(transient)]
impl Streaks {
    fn pre(&mut self, canvas: InMut<Canvas>) {
        self.0.reset(&canvas);
    }

    fn for_each(&mut self, position: &Position, heading: &Heading) {
        let [right, down, left, up] = COMPASS.map(Color::light);
        let Vec2 { x, y } = heading.0;
        let (across, along) = (
            if x > 0.0 { right } else { left },
            if y > 0.0 { down } else { up },
        );
        let light = (across * x * x + along * y * y) * BRIGHTNESS / f32::from(SAMPLES);
        for sample in 0..SAMPLES {
            let behind = STREAK * f32::from(sample) / f32::from(SAMPLES);
            self.0
                .add((position.0 - heading.0 * behind).rem_euclid(SCREEN), light);
        }
    }

    fn post(&mut self, mut canvas: InMut<Canvas>) {
        canvas.clear(NIGHT, NIGHT);
        canvas.expose(&self.0, |y| (y, 1.0));
        canvas.bloom(0.5);
    }
}

#[solver_action]
fn draw_caption(boids: Query<&Heading>, mut canvas: InMut<Canvas>) {
    let plate = Shape::rectangle(vec2(14.0, 14.0), vec2(160.0, 78.0));
    canvas.fill(&plate, NIGHT.with_alpha(0.85));
    canvas.caption(
        "flock",
        &format!("{} entities", boids.count()),
        Color::WHITE,
    );
}
