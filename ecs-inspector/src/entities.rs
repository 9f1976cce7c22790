//! The tree of entities, and the components and links of the one that is selected.

use crate::editor::{Editor, show_summary};
use crate::style::{self, CONTROL, JOB, ROW};
use crate::text;
use ecs::prelude::*;
use ecs::{LinkDirection, Name};
use egui::{
    Button, Frame, Label, Panel, RichText, Role, ScrollArea, Sense, Shape, Stroke, TextEdit, Ui,
    WidgetInfo, vec2,
};
use std::collections::HashSet;

/// Seconds for which the list is kept, unless the user or the number of entities changes it.
const REFRESH: f64 = 0.25;
/// Deeper levels are not indented further, so that they stay in view.
const DEEPEST: usize = 12;
/// The most links that are shown for one entity.
const MOST_LINKS: usize = 100;

#[derive(Default)]
pub(crate) struct EntityPanel {
    search: String,
    open: HashSet<Entity>,
    selected: Option<Entity>,
    /// Every line of the list, with its depth. Only those in view are laid out.
    lines: Vec<(Entity, usize)>,
    /// When `lines` was made, and how many entities there were then.
    listed: Option<(f64, usize)>,
}

impl EntityPanel {
    pub(crate) fn select(&mut self, world: &World, entity: Entity) {
        self.open.extend(world.ancestors(entity));
        (self.selected, self.listed) = (Some(entity), None);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, world: &World, editor: &mut Editor) {
        Panel::bottom(ui.scope_id().with("components"))
            .frame(Frame::NONE)
            .resizable(true)
            .default_size(330.0)
            .show(ui, |ui| self.components(ui, world, editor));
        style::title(ui, "Entities", &text::count(world.len()));
        let search = TextEdit::singleline(&mut self.search)
            .hint_text("Search by name, kind, component or id");
        if ui
            .add(search.desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)))
            .accessible_name("Search")
            .changed()
        {
            self.listed = None;
        }
        let now = ui.input(|input| input.time);
        if self
            .listed
            .is_none_or(|(then, len)| now - then >= REFRESH || len != world.len())
        {
            self.relist(world);
            self.listed = Some((now, world.len()));
        }
        if self.is_searching() {
            ui.weak(format!("{} found", text::count(self.lines.len())));
        }
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            self.lines.len(),
            |ui, lines| {
                for line in lines {
                    let (entity, depth) = self.lines[line];
                    ui.push_id(entity, |ui| {
                        ui.horizontal(|ui| self.line(ui, world, entity, depth))
                    });
                }
            },
        );
    }

    fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    fn relist(&mut self, world: &World) {
        self.lines.clear();
        self.open.retain(|&entity| world.contains(entity));
        if self.is_searching() {
            let mut found: Vec<_> = world.entities().collect();
            for word in self.search.to_lowercase().split_whitespace() {
                let matches = matches(world, word);
                let mut matches = matches.iter().peekable();
                found.retain(|entity| {
                    while matches.next_if(|other| *other < entity).is_some() {}
                    matches.peek() == Some(&entity)
                });
            }
            return self
                .lines
                .extend(found.into_iter().map(|entity| (entity, 0)));
        }
        let mut pending = Vec::new();
        for root in world
            .entities()
            .filter(|&entity| !world.has::<Parent>(entity))
        {
            pending.push((root, 0));
            while let Some((entity, depth)) = pending.pop() {
                self.lines.push((entity, depth));
                if let Some(children) = world.get::<Children>(entity)
                    && self.open.contains(&entity)
                {
                    pending.extend(children.iter().rev().map(|child| (child, depth + 1)));
                }
            }
        }
    }

    fn line(&mut self, ui: &mut Ui, world: &World, entity: Entity, depth: usize) {
        ui.set_height(ROW);
        ui.add_space(12.0 * depth.min(DEEPEST) as f32);
        let children = world.get::<Children>(entity).map_or(0, Children::len);
        if children > 0 && !self.is_searching() {
            self.arrow(ui, entity);
        } else {
            ui.allocate_space(vec2(12.0, ROW));
        }
        let name = RichText::new(name(world, entity));
        let is_hidden = world.has::<Disabled>(entity) || world.has::<Despawned>(entity);
        let name = if is_hidden {
            name.weak().italics()
        } else {
            name
        };
        if ui
            .add(Button::selectable(self.selected == Some(entity), name))
            .clicked()
        {
            self.select(world, entity);
        }
        let summary = match children {
            0 => {
                let kind = world.kind_of(entity).filter(|_| !world.has::<Name>(entity));
                let kind = kind.map(|kind| kind.name());
                let others = world
                    .components_of(entity)
                    .filter(|value| !value.is::<Parent>() && !value.is::<Name>());
                let names = others
                    .map(|value| value.name())
                    .filter(|name| Some(name) != kind.as_ref());
                names.collect::<Vec<_>>().join(", ")
            }
            1 => "1 child".to_owned(),
            _ => format!("{} children", text::count(children)),
        };
        ui.add(Label::new(RichText::new(summary).weak().size(11.0)).truncate());
    }

    /// Opens and closes the children of `entity`.
    fn arrow(&mut self, ui: &mut Ui, entity: Entity) {
        let (rect, response) = ui.allocate_exact_size(vec2(12.0, ROW), Sense::click());
        let is_open = self.open.contains(&entity);
        response.widget_info(|| {
            WidgetInfo::selected(
                Role::DisclosureTriangle,
                true,
                is_open,
                format!("children of {entity}"),
            )
        });
        let tip = if is_open {
            vec2(0.0, 3.5)
        } else {
            vec2(3.5, 0.0)
        };
        let corners =
            [tip, -tip - tip.rot90(), -tip + tip.rot90()].map(|corner| rect.center() + corner);
        ui.painter()
            .add(Shape::convex_polygon(corners.into(), CONTROL, Stroke::NONE));
        if response.clicked() {
            if !self.open.remove(&entity) {
                self.open.insert(entity);
            }
            self.listed = None;
            ui.ctx().request_repaint();
        }
    }

    fn components(&mut self, ui: &mut Ui, world: &World, editor: &mut Editor) {
        ui.add_space(10.0);
        let remark = match self.selected {
            None => "select an entity".to_owned(),
            Some(entity) if world.contains(entity) => format!("of {}", name(world, entity)),
            Some(entity) => format!("{entity} is gone"),
        };
        style::title(ui, "Components", &remark);
        ScrollArea::vertical()
            .id_salt("values")
            .auto_shrink(false)
            .show(ui, |ui| {
                let values = self
                    .selected
                    .into_iter()
                    .flat_map(|entity| world.components_of(entity));
                values.for_each(|value| editor.show(ui, value, self.selected));
                self.links(ui, world);
            });
    }

    /// The links of the selected entity, each with a button that selects its other end.
    fn links(&mut self, ui: &mut Ui, world: &World) {
        let links: Vec<_> = self
            .selected
            .into_iter()
            .flat_map(|entity| world.links_of(entity))
            .collect();
        let remark = match links.len() {
            0 => return,
            count @ ..=MOST_LINKS => text::count(count),
            count => format!("the oldest {MOST_LINKS} of {}", text::count(count)),
        };
        ui.add_space(10.0);
        style::title(ui, "Links", &remark);
        for link in links.iter().take(MOST_LINKS) {
            ui.horizontal(|ui| {
                ui.colored_label(JOB, link.data.name())
                    .on_hover_text(link.data.module());
                let direction = match link.direction {
                    LinkDirection::Outgoing => "to",
                    LinkDirection::Incoming => "from",
                    LinkDirection::Both => "with",
                };
                if ui
                    .button(format!("{direction} {}", name(world, link.other)))
                    .clicked()
                {
                    self.select(world, link.other);
                }
                show_summary(ui, link.data);
            });
        }
    }
}

/// An entity's `Name` or else its kind, and its id.
fn name(world: &World, entity: Entity) -> String {
    if let Some(name) = world.get::<Name>(entity) {
        return text::one_line(&format!("{name:.60} {entity}"));
    }
    let kind = world
        .kind_of(entity)
        .map_or("Entity".to_owned(), |kind| kind.name());
    format!("{kind} {entity}")
}

/// In ascending order, the entities whose id starts with `word`, if that starts with a digit, and
/// otherwise those whose `Name`, or the name of one of whose components, contains it.
fn matches(world: &World, word: &str) -> Vec<Entity> {
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        return world
            .entities()
            .filter(|entity| entity.to_string().starts_with(word))
            .collect();
    }
    let tables = world.tables().filter(|table| {
        table
            .components()
            .any(|name| name.to_lowercase().contains(word))
    });
    let mut entities: Vec<_> = tables.flat_map(|table| table.entities()).collect();
    let named = world.query::<(Entity, &Name, Has<Disabled>)>().into_iter();
    let named = named.filter(|(_, name, _)| name.to_lowercase().contains(word));
    entities.extend(named.map(|(entity, ..)| entity));
    entities.sort();
    entities
}
