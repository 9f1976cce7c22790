//! States, configurations, resources, tuples, relations and tables.

use super::entities::show_value;
use super::style::{self, ACTION, ROW};
use super::text;
use ecs::ValueRef;
use ecs::prelude::*;
use eframe::egui::{Grid, Label, RichText, ScrollArea, Ui};
use std::cmp::Reverse;

type Edit = dyn FnMut(&mut Ui, &mut World);

/// The program's editor for one type of resource.
struct Editor {
    is_for: fn(&ValueRef<'_>) -> bool,
    edit: Box<Edit>,
}

#[derive(Default)]
pub(super) struct DataPanel {
    editors: Vec<Editor>,
}

impl DataPanel {
    pub(super) fn add_editor<R: Resource>(
        &mut self,
        mut editor: impl FnMut(&mut Ui, &mut R) + 'static,
    ) {
        self.editors.push(Editor {
            is_for: |value| value.is::<R>(),
            edit: Box::new(move |ui, world| {
                world
                    .resource_mut()
                    .into_iter()
                    .for_each(|it| editor(ui, it))
            }),
        });
    }

    pub(super) fn show(&mut self, ui: &mut Ui, world: &mut World) {
        ui.columns_const(|[left, right]| {
            ScrollArea::vertical()
                .id_salt("resources")
                .auto_shrink(false)
                .show(left, |ui| {
                    states(ui, world);
                    self.configurations(ui, world);
                    self.resources(ui, world);
                    counts(
                        ui,
                        "Tuples",
                        world.tuples().map(|it| (it.name(), it.count())),
                    );
                    counts(
                        ui,
                        "Relations",
                        world.relations().map(|it| (it.name(), it.count())),
                    );
                });
            tables(right, world);
        });
    }

    fn configurations(&mut self, ui: &mut Ui, world: &mut World) {
        style::title(ui, "Configurations", "");
        Grid::new("editors").spacing([10.0, 6.0]).show(ui, |ui| {
            for editor in &mut self.editors {
                let Some(name) = world
                    .resources()
                    .find(editor.is_for)
                    .map(|value| value.name())
                else {
                    continue;
                };
                ui.colored_label(ACTION, name);
                ui.horizontal(|ui| (editor.edit)(ui, world));
                ui.end_row();
            }
        });
        ui.add_space(14.0);
    }

    fn resources(&self, ui: &mut Ui, world: &World) {
        style::title(ui, "Resources", "");
        let others = world
            .resources()
            .filter(|value| !value.is_state())
            .filter(|value| !self.editors.iter().any(|editor| (editor.is_for)(value)));
        others.for_each(|value| show_value(ui, value));
    }
}

/// The states that exist now, unless there are none.
fn states(ui: &mut Ui, world: &World) {
    let mut states = world.resources().filter(ValueRef::is_state).peekable();
    if states.peek().is_some() {
        style::title(ui, "States", "");
        states.for_each(|value| show_value(ui, value));
        ui.add_space(14.0);
    }
}

/// Types with their numbers of pairs, unless there are no such types.
fn counts(ui: &mut Ui, title: &str, types: impl Iterator<Item = (String, usize)>) {
    for (line, (name, count)) in types.enumerate() {
        if line == 0 {
            ui.add_space(14.0);
            style::title(ui, title, "");
        }
        ui.horizontal(|ui| {
            ui.monospace(format!("{:>6}", text::count(count)));
            ui.add(Label::new(name).truncate());
        });
    }
}

/// The tables that have any memory, largest first.
fn tables(ui: &mut Ui, world: &World) {
    let mut tables: Vec<_> = world.tables().filter(|table| table.bytes() > 0).collect();
    tables.sort_by_cached_key(|table| Reverse(table.bytes()));
    let total = tables.iter().map(|table| table.bytes()).sum();
    style::title(
        ui,
        "Tables",
        &format!("{} in {}", text::count(tables.len()), text::bytes(total)),
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    let header = format!("{:>7} {:>10}  components", "rows", "memory");
    ui.horizontal(|ui| ui.label(RichText::new(header).monospace().weak()));
    ScrollArea::vertical()
        .id_salt("tables")
        .auto_shrink(false)
        .show_rows(ui, ROW, tables.len(), |ui, lines| {
            for table in &tables[lines] {
                ui.horizontal(|ui| {
                    ui.set_height(ROW);
                    ui.monospace(format!(
                        "{:>7} {:>10} ",
                        text::count(table.entities().len()),
                        text::bytes(table.bytes())
                    ));
                    let sparse = if table.is_sparse() { "sparse " } else { "" };
                    let names = format!(
                        "{sparse}{}",
                        table.components().collect::<Vec<_>>().join(", ")
                    );
                    ui.add(Label::new(RichText::new(names).size(11.0)).truncate());
                });
            }
        });
}
