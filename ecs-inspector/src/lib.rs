#![doc = include_str!("../README.md")]

mod data;
mod editor;
mod entities;
mod fields;
mod schedule;
mod style;
mod text;

use std::marker::PhantomData;

use ecs::prelude::*;
use egui::{Align, Button, CentralPanel, Context, Id, Layout, Panel, RichText, Ui, Window};

use self::editor::Editor;
use self::entities::EntityPanel;
use self::schedule::SchedulePanel;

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

impl Playback {
    /// Whether the program is to update its solver.
    pub fn advances(self) -> bool {
        self != Self::Paused
    }
}

/// The panels of which the window shows one at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    Schedule,
    World,
    Data,
}

/// The panels for a solver of type `S`, with what the user has opened, selected and typed.
pub struct Inspector<S> {
    playback: Playback,
    schedule: SchedulePanel,
    entities: EntityPanel,
    editor: Editor,
    tab: Tab,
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
            editor: Editor::default(),
            tab: Tab::Schedule,
            solver: PhantomData,
        }
    }

    /// Shows the components of `entity`, and opens the tree down to it.
    pub fn select(&mut self, world: &World, entity: Entity) {
        self.entities.select(world, entity);
        self.tab = Tab::World;
    }

    /// What the program is to do in this frame. Ask once a frame: a step is given out only once.
    pub fn next_frame(&mut self) -> Playback {
        let playback = self.playback;
        if playback == Playback::Stepping {
            self.playback = Playback::Paused;
        }
        playback
    }

    /// Shows the panels as the tabs of a floating window.
    pub fn window(&mut self, context: &Context, world: &mut World, solver: &mut S) {
        let window = Window::new(S::PLAN.name()).id(Self::id("window"));
        window.default_size([740.0, 620.0]).show(context, |ui| {
            style::apply(ui);
            style::frame(ui).show(ui, |ui| {
                ui.horizontal(|ui| self.toolbar(ui, solver));
                ui.separator();
                ui.horizontal(|ui| {
                    for tab in [Tab::Schedule, Tab::World, Tab::Data] {
                        ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
                    }
                    self.figures(ui, world);
                });
                ui.separator();
                self.panel(self.tab, ui, world, solver);
            });
        });
    }

    /// Fills `ui` with all the panels at once, and lets `scene` fill the space between them.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        world: &mut World,
        solver: &mut S,
        scene: impl FnOnce(&mut Ui),
    ) {
        let outer = ui.style().clone();
        style::apply(ui);
        let frame = style::frame(ui);
        Panel::top(Self::id("toolbar")).frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(S::PLAN.name()).heading().strong());
                ui.add_space(12.0);
                self.toolbar(ui, solver);
                self.figures(ui, world);
            })
        });
        let left = Panel::left(Self::id("schedule")).min_size(500.0);
        let right = Panel::right(Self::id("world")).min_size(200.0);
        let bottom = Panel::bottom(Self::id("data")).resizable(true);
        for (tab, panel, size) in [
            (Tab::Schedule, left, 570.0),
            (Tab::World, right, 350.0),
            (Tab::Data, bottom, 360.0),
        ] {
            let panel = panel.frame(frame).default_size(size);
            panel.show(ui, |ui| self.panel(tab, ui, world, solver));
        }
        ui.set_style(outer);
        CentralPanel::no_frame().show(ui, scene);
    }

    fn id(part: &str) -> Id {
        Id::unique(("ecs-inspector", std::any::type_name::<S>(), part))
    }

    fn panel(&mut self, tab: Tab, ui: &mut Ui, world: &mut World, solver: &mut S) {
        match tab {
            Tab::Schedule => (self.schedule).show(ui, solver, self.playback == Playback::Running),
            Tab::World => self.entities.show(ui, world, &mut self.editor),
            Tab::Data => data::show(ui, world, &mut self.editor),
        }
        self.editor.apply(ui.ctx(), world);
    }

    fn toolbar(&mut self, ui: &mut Ui, solver: &mut S) {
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
    }

    /// The frame, the entities and the time of an update, at the right end of the line.
    fn figures(&self, ui: &mut Ui, world: &World) {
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
    }
}
