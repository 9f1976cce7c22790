//! Running in a window, in real time.

use super::{Example, options::Options};
use crate::{canvas::Canvas, input::Input};
use ecs::transform::glam::{UVec2, Vec2};
use ecs::{GameLoop, World};
use minifb::{Key, MouseButton, MouseMode, Window, WindowOptions};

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

pub(super) fn run<S>(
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

    for _ in 0..options.frames.map_or(u64::MAX, u64::from) {
        if !window.is_open() || window.is_key_down(Key::Escape) {
            break;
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
