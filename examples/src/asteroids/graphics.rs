//! Drawing the game in glowing lines.

use super::data::*;
use super::motion::SHIP_RADIUS;
use crate::canvas::{Align, Canvas, Font, Shape};
use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2};
use rand::RngExt;
use std::f32::consts::TAU;

pub const SHIP_COLOR: Color = Color::hex(0x5cf2ff);
const SPACE: Color = Color::hex(0x060818);
const FLAME: Color = Color::hex(0xffb347);
/// The ship's outline when it points right, in units of its radius.
const HULL: [Vec2; 4] = [
    vec2(1.4, 0.0),
    vec2(-1.0, 0.9),
    vec2(-0.5, 0.0),
    vec2(-1.0, -0.9),
];
const EXHAUST: [Vec2; 3] = [vec2(-0.9, 0.35), vec2(-2.2, 0.0), vec2(-0.9, -0.35)];

pub fn rock_color(size: Size) -> Color {
    Color::hex(match size {
        Size::Large => 0xa98bff,
        Size::Medium => 0xff7ac8,
        Size::Small => 0xffc46b,
    })
}

schedule! {
    /// Everything on the screen, from the back to the front.
    pub Picture(&mut Canvas) {
        draw_stars, draw_rocks, draw_sparks, draw_bullets, draw_ship,
        during(Screen::Title) { draw_title },
        during(Screen::Playing) { draw_progress },
        during(Mode::Paused) { draw_pause },
        during(Screen::GameOver) { draw_game_over },
        glow,
    }
}

#[solver_action]
fn draw_stars(mut canvas: InMut<Canvas>) {
    canvas.clear(SPACE, Color::hex(0x140b2b));
    let mut sky = crate::seeded(7);
    for _ in 0..220 {
        let [x, y, size, light]: [f32; 4] = sky.random();
        let star = Shape::circle(vec2(x, y) * SCREEN, 0.5 + 0.7 * size);
        canvas.fill(&star, Color::WHITE.with_alpha(0.1 + 0.5 * light));
    }
}

#[solver_action]
fn draw_rocks(
    rock: &Rock,
    position: &Position,
    heading: &Heading,
    mut corners: Scratch<Vec2>,
    mut canvas: InMut<Canvas>,
) {
    let (color, step) = (rock_color(rock.size), TAU / rock.corners.len() as f32);
    for (i, reach) in rock.corners.iter().enumerate() {
        corners.push(Vec2::from_angle(heading.0 + step * i as f32) * reach * rock.size.radius());
    }
    // A rock that crosses an edge shows on both sides, so it is drawn around each nearer edge too.
    let across = (SCREEN / 2.0 - position.0).signum() * SCREEN;
    for shift in [Vec2::ZERO, across * Vec2::X, across * Vec2::Y, across] {
        let outline = Shape::polygon(corners.iter().map(|corner| position.0 + shift + corner));
        canvas.fill(&outline, color.mix(SPACE, 0.87));
        canvas.stroke(&outline, 2.5, color);
    }
}

#[solver_action]
fn draw_sparks(
    spark: &Spark,
    position: &Position,
    velocity: &Velocity,
    fuse: &Fuse,
    mut canvas: InMut<Canvas>,
) {
    let color = spark
        .0
        .mix(Color::WHITE, fuse.0 * fuse.0)
        .with_alpha((2.5 * fuse.0).min(1.0));
    canvas.stroke(&streak(position, velocity, 0.05), 1.6, color);
}

#[solver_action(with(Bullet))]
fn draw_bullets(position: &Position, velocity: &Velocity, mut canvas: InMut<Canvas>) {
    canvas.stroke(
        &streak(position, velocity, 0.04),
        5.0,
        SHIP_COLOR.with_alpha(0.4),
    );
    canvas.stroke(&streak(position, velocity, 0.02), 3.0, Color::WHITE);
}

#[solver_action]
fn draw_ship(
    ship: &Ship,
    position: &Position,
    heading: &Heading,
    controls: Res<Controls>,
    mut canvas: InMut<Canvas>,
) {
    let place = |corner: Vec2| position.0 + heading.direction().rotate(corner) * SHIP_RADIUS;
    if controls.thrust {
        canvas.fill(&Shape::polygon(EXHAUST.map(place)), FLAME);
    }
    let hull = Shape::polygon(HULL.map(place));
    canvas.fill(&hull, SHIP_COLOR.mix(SPACE, 0.6));
    canvas.stroke(&hull, 2.5, SHIP_COLOR);
    let shield = SHIP_COLOR.with_alpha(0.6 * ship.shield.min(1.0));
    canvas.stroke(&Shape::circle(position.0, 2.0 * SHIP_RADIUS), 1.5, shield);
}

#[solver_action]
fn draw_title(mut canvas: InMut<Canvas>) {
    let advice = "arrows to fly, space to shoot, P to pause";
    banner(&mut canvas, ["ASTEROIDS", advice, "press space"]);
}

#[solver_action]
fn draw_pause(mut canvas: InMut<Canvas>) {
    banner(&mut canvas, ["PAUSED", "", "press P"]);
}

#[solver_action]
fn draw_game_over(progress: Res<Progress>, mut canvas: InMut<Canvas>) {
    let score = format!("you scored {}", progress.score);
    banner(&mut canvas, ["GAME OVER", &score, "press space"]);
}

/// Dims the picture, and writes three lines over it.
fn banner(canvas: &mut Canvas, [headline, advice, prompt]: [&str; 3]) {
    canvas.fill(
        &Shape::rectangle(Vec2::ZERO, SCREEN),
        SPACE.with_alpha(0.55),
    );
    let lines = [
        (headline, 250.0, 88.0, SHIP_COLOR),
        (advice, 300.0, 22.0, Color::WHITE),
        (prompt, 370.0, 22.0, FLAME),
    ];
    for (text, y, size, color) in lines {
        canvas.text(
            text,
            vec2(SCREEN.x / 2.0, y),
            Align::Center,
            Font { size, color },
        );
    }
}

#[solver_action]
fn glow(mut canvas: InMut<Canvas>) {
    canvas.bloom(1.3);
}

#[solver_action]
fn draw_progress(progress: Res<Progress>, mut canvas: InMut<Canvas>) {
    canvas.caption(
        "asteroids",
        &format!("wave {}", progress.wave),
        Color::WHITE,
    );
    let font = Font {
        size: 30.0,
        color: Color::WHITE,
    };
    canvas.text(
        &format!("{:05}", progress.score),
        vec2(SCREEN.x - 28.0, 44.0),
        Align::Right,
        font,
    );
    for life in 0..progress.lives {
        let center = vec2(SCREEN.x - 37.0 - 22.0 * life as f32, 66.0);
        let icon = Shape::polygon(HULL.map(|corner| center - corner.perp() * 7.0));
        canvas.stroke(&icon, 1.5, SHIP_COLOR);
    }
}

/// The path that something took in the last `seconds`.
fn streak(position: &Position, velocity: &Velocity, seconds: f32) -> Shape {
    Shape::line([position.0, position.0 - velocity.0 * seconds])
}
