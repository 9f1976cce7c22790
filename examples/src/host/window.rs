//! Running in a window, in real time.

use super::{Example, options::Options};
use crate::{canvas::Canvas, input::Input};
use ecs::transform::glam::{UVec2, Vec2};
use ecs::{GameLoop, Persist, Solver, World};
use minifb::{Key, KeyRepeat, MouseButton, MouseMode, Window, WindowOptions};
use std::path::{Path, PathBuf};

pub(super) fn open(title: &str, size: UVec2) -> Result<Window, minifb::Error> {
    let mut window = Window::new(
        title,
        size.x as usize,
        size.y as usize,
        WindowOptions::default(),
    )?;
    window.set_target_fps(0); // The game loop does the waiting.
    Ok(window)
}

pub(super) fn run<S: Solver>(
    example: &Example<S>,
    options: &Options,
    mut window: Window,
    solver: &mut S,
    world: &mut World,
) -> anyhow::Result<()> {
    let mut canvas = Canvas::new(options.width);
    let size = canvas.size();
    let mut buffer = Vec::new();
    let mut game_loop = GameLoop::with_rate(example.rate);
    let file = PathBuf::from(format!("{}.sav", example.name));

    for _ in 0..options.frames.map_or(u64::MAX, u64::from) {
        if !window.is_open() || window.is_key_down(Key::Escape) {
            break;
        }
        if let Some(report) = save_or_load(&window, &file, solver, world) {
            window.set_title(&format!("{}: {report}", example.name));
        }
        game_loop.tick(world);
        world.insert_resource(read_input(&window, canvas.scale()));
        (example.update)(solver, world)?;
        (example.draw)(solver, world, &mut canvas)?;

        buffer.clear();
        buffer.extend(
            canvas
                .pixels()
                .iter()
                .map(|&[r, g, b, _]| u32::from_be_bytes([0, r, g, b])),
        );
        window.update_with_buffer(&buffer, size.x as usize, size.y as usize)?;
    }
    Ok(())
}

/// Saves on F5 and loads on F9, and says how that went. After a failure the game goes on as it was.
fn save_or_load(
    window: &Window,
    file: &Path,
    solver: &mut impl Solver,
    world: &mut World,
) -> Option<String> {
    let (outcome, done) = if window.is_key_pressed(Key::F5, KeyRepeat::No) {
        (solver.save_file(world, file), "saved")
    } else if window.is_key_pressed(Key::F9, KeyRepeat::No) {
        (solver.load_file(world, file), "loaded")
    } else {
        return None;
    };
    Some(match outcome {
        Ok(()) => format!("{done} {}", file.display()),
        Err(error) => format!("{:#}", anyhow::Error::new(error)),
    })
}

fn read_input(window: &Window, scale: f32) -> Input {
    let down = |key| window.is_key_down(key);
    let mouse = window
        .get_mouse_pos(MouseMode::Clamp)
        .map(|at| Vec2::from(at) / scale);
    Input {
        left: down(Key::Left) || down(Key::A),
        right: down(Key::Right) || down(Key::D),
        up: down(Key::Up) || down(Key::W),
        space: down(Key::Space),
        pause: down(Key::P),
        drag: mouse.filter(|_| window.get_mouse_down(MouseButton::Left)),
    }
}
