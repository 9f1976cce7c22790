//! States, resources, tuples, relations and tables.

use std::cmp::Reverse;

use ecs::ValueRef;
use ecs::prelude::*;
use egui::{Label, RichText, ScrollArea, Ui};

use crate::editor::Editor;
use crate::style::{self, ROW};
use crate::text;

pub(crate) fn show(ui: &mut Ui, world: &World, editor: &mut Editor) {
    ui.columns_const(|[left, right]| {
        let scroll = ScrollArea::vertical().id_salt("resources");
        scroll.auto_shrink(false).show(left, |ui| {
            let (states, others): (Vec<_>, _) = world.resources().partition(ValueRef::is_state);
            for (title, values) in [("States", states), ("Resources", others)] {
                if !values.is_empty() {
                    style::title(ui, title, "");
                    values.into_iter().for_each(|it| editor.show(ui, it, None));
                    ui.add_space(14.0);
                }
            }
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

/// Types with their numbers of pairs, unless there are no such types.
fn counts(ui: &mut Ui, title: &str, types: impl Iterator<Item = (String, usize)>) {
    for (line, (name, count)) in types.enumerate() {
        if line == 0 {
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
