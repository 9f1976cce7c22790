//! The inspector around the soft bodies.

use crate::SCREEN;
use crate::canvas::Canvas;
use crate::input::Input;
use crate::pbd::{Ground, Mesh, Rope};
use crate::soft_bodies::{self, SoftBodies};
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2};
use ecs_inspector::{Inspector, Playback};
use eframe::egui::{self, ColorImage, Image, Sense, TextureHandle, TextureOptions, Ui};
use std::time::Duration;

/// One step of the physics, rounded up.
const STEP: Duration = Duration::from_nanos(16_666_667);

#[entity_kind]
#[derive(Debug)]
struct Grounds;

#[entity_kind]
#[derive(Debug)]
struct Ropes;

#[entity_kind]
#[derive(Debug)]
struct Boxes;

/// An entity that only makes the world larger.
#[entity_kind]
#[derive(Debug)]
pub struct Extra(pub u32);

/// The scene, and the panels around it.
pub struct Demo {
    /// The bodies.
    pub world: World,
    solver: SoftBodies,
    inspector: Inspector<SoftBodies>,
    texture: Option<TextureHandle>,
    canvas: Canvas,
}

impl Demo {
    /// The playground of this seed, with its bodies sorted under three parents, and `extra` more entities.
    pub fn new(seed: u64, extra: u32) -> Result<Self, ecs::Error> {
        let (mut world, mut solver) = soft_bodies::build(seed)?;
        adopt::<Grounds, Ground>(&mut world, Grounds)?;
        let ropes = adopt::<Ropes, Rope>(&mut world, Ropes)?;
        let boxes = adopt::<Boxes, Mesh>(&mut world, Boxes)?;
        world.spawn_batch((0..extra).map(Extra));
        world.shrink_to_fit();

        let mut inspector = Inspector::new(&mut solver);
        for &body in ropes.first().into_iter().chain(boxes.first()) {
            inspector.select(&world, body);
        }
        Ok(Self {
            world,
            solver,
            inspector,
            texture: None,
            canvas: Canvas::new(960),
        })
    }

    /// Simulates, draws and shows one frame.
    ///
    /// # Errors
    /// Fails if a system does.
    pub fn frame(&mut self, ui: &mut Ui) -> Result<(), ecs::Error> {
        let delta = match self.inspector.next_frame() {
            Playback::Running => Some(Duration::from_secs_f32(ui.input(|input| input.stable_dt))),
            Playback::Stepping => Some(STEP),
            Playback::Paused => None,
        };
        if let Some(delta) = delta {
            self.world.advance_time(delta);
            self.solver.update(&mut self.world)?;
            ui.ctx().request_repaint();
        }
        self.solver.graphics(&mut self.world, &mut self.canvas)?;

        let size = self.canvas.size().to_array().map(|side| side as usize);
        let image = ColorImage::from_rgba_premultiplied(size, self.canvas.pixels().as_flattened());
        let texture = match &mut self.texture {
            Some(texture) => {
                texture.set(image, TextureOptions::LINEAR);
                texture
            }
            None => self.texture.insert(ui.ctx().load_texture(
                "scene",
                image,
                TextureOptions::LINEAR,
            )),
        };
        let mut drag = None;
        self.inspector
            .show(ui, &mut self.world, &mut self.solver, |ui| {
                drag = show_scene(ui, texture)
            });
        self.world.insert_resource(Input {
            drag,
            ..Input::default()
        });
        Ok(())
    }
}

/// Shows the picture as large as it fits, and tells where the mouse holds it.
fn show_scene(ui: &mut Ui, texture: &TextureHandle) -> Option<Vec2> {
    let (room, screen) = (ui.max_rect(), egui::vec2(SCREEN.x, SCREEN.y));
    let zoom = (room.size() / screen).min_elem().max(0.01);
    let rect = egui::Rect::from_center_size(room.center(), screen * zoom);
    ui.painter()
        .rect_filled(room, 0, egui::Color32::from_rgb(0x1a, 0x1f, 0x33));
    Image::new(texture).paint_at(ui, rect);
    let response = ui
        .allocate_rect(rect, Sense::drag())
        .accessible_name("Scene");
    let place = (response.interact_pointer_pos()? - rect.min) / zoom;
    Some(vec2(place.x, place.y))
}

/// Makes every `K` a child of a new `parent`, and gives the children.
fn adopt<P: Component, K: Component>(
    world: &mut World,
    parent: P,
) -> Result<Vec<Entity>, ecs::Error> {
    let parent = world.spawn(parent);
    let children: Vec<_> = world
        .entities()
        .filter(|&entity| world.has::<K>(entity))
        .collect();
    children
        .iter()
        .try_for_each(|&child| world.set_parent(child, Some(parent)))?;
    Ok(children)
}
