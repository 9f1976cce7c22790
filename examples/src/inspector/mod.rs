//! Panels that show any world and solver, on egui.
//!
//! They use only the public API of `ecs`. To use them in your own program, copy this folder without
//! `demo.rs`, which puts them around the soft bodies, and `offscreen.rs`, which takes screenshots.

mod data;
pub mod demo;
mod entities;
pub mod offscreen;
mod schedule;
mod style;
mod text;

pub use style::apply_theme;

use data::DataPanel;
use ecs::prelude::*;
use eframe::egui::{Align, Button, CentralPanel, Frame, Layout, Panel, RichText, Ui};
use entities::EntityPanel;
use schedule::SchedulePanel;
use std::marker::PhantomData;

/// Whether the simulation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Playback {
    /// It runs in real time.
    Running,
    /// It stands still.
    Paused,
    /// It is to take one step, and then stand still.
    Stepping,
}

/// The panels for a solver of type `S`, with what the user has opened, selected and typed.
pub struct Inspector<S> {
    playback: Playback,
    schedule: SchedulePanel,
    entities: EntityPanel,
    data: DataPanel,
    solver: PhantomData<fn(S)>,
}

impl<S: Solver> Inspector<S> {
    /// Starts the timings of `solver`.
    pub fn new(solver: &mut S) -> Self {
        solver.start_timings();
        Self {
            playback: Playback::Running,
            schedule: SchedulePanel::new(solver),
            entities: EntityPanel::default(),
            data: DataPanel::default(),
            solver: PhantomData,
        }
    }

    /// Shows the configuration or resource `R` through `editor`, in place of its `Debug` text.
    pub fn with_editor<R: Resource>(
        mut self,
        editor: impl FnMut(&mut Ui, &mut R) + 'static,
    ) -> Self {
        self.data.add_editor(editor);
        self
    }

    /// Shows the components of `entity`, and opens the tree down to it.
    pub fn select(&mut self, world: &World, entity: Entity) {
        self.entities.select(world, entity);
    }

    /// What the program is to do in this frame. Ask once a frame: a step is given out only once.
    pub fn next_frame(&mut self) -> Playback {
        let playback = self.playback;
        if playback == Playback::Stepping {
            self.playback = Playback::Paused;
        }
        playback
    }

    /// Fills `ui` with the panels, and lets `scene` fill the space between them.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        world: &mut World,
        solver: &mut S,
        scene: impl FnOnce(&mut Ui),
    ) {
        let frame = Frame::NONE.fill(ui.visuals().panel_fill).inner_margin(12);
        Panel::top("toolbar")
            .frame(frame)
            .show(ui, |ui| self.toolbar(ui, world, solver));
        let live = self.playback == Playback::Running;
        Panel::left("schedule")
            .frame(frame)
            .default_size(570.0)
            .min_size(500.0)
            .show(ui, |ui| self.schedule.show(ui, solver, live));
        Panel::right("entities")
            .frame(frame)
            .default_size(350.0)
            .min_size(200.0)
            .show(ui, |ui| self.entities.show(ui, world));
        Panel::bottom("data")
            .frame(frame)
            .resizable(true)
            .default_size(360.0)
            .show(ui, |ui| self.data.show(ui, world));
        CentralPanel::no_frame()
            .frame(Frame::NONE.fill(ui.visuals().extreme_bg_color))
            .show(ui, scene);
    }

    fn toolbar(&mut self, ui: &mut Ui, world: &World, solver: &mut S) {
        ui.horizontal(|ui| {
            ui.label(RichText::new(S::PLAN.name()).heading().strong());
            ui.add_space(12.0);
            let (label, toggled) = match self.playback {
                Playback::Running => ("Pause", Playback::Paused),
                Playback::Paused | Playback::Stepping => ("Resume", Playback::Running),
            };
            for (label, playback) in [(label, toggled), ("Step", Playback::Stepping)] {
                if ui
                    .add(Button::new(label).min_size([72.0, 22.0].into()))
                    .clicked()
                {
                    self.playback = playback;
                }
            }
            ui.add_space(12.0);
            ui.weak("Executor");
            for executor in [Executor::Auto, Executor::Serial, Executor::Parallel] {
                if ui
                    .selectable_label(solver.executor() == executor, format!("{executor:?}"))
                    .clicked()
                {
                    solver.set_executor(executor);
                }
            }
            ui.add_space(12.0);
            if ui.button("Reset timings").clicked() {
                solver.start_timings();
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let update = self
                    .schedule
                    .timings()
                    .update()
                    .map(|update| ("update", text::duration(update.last())));
                let frame = world
                    .resource::<Time>()
                    .map(|time| ("frame", time.frame().to_string()));
                for (name, value) in [update, Some(("entities", text::count(world.len()))), frame]
                    .into_iter()
                    .flatten()
                {
                    ui.label(RichText::new(value).monospace().strong());
                    ui.weak(name);
                    ui.add_space(12.0);
                }
            });
        });
    }
}
