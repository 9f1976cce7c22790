//! Showing a component or a resource, and editing it as text in RON.

use std::any::TypeId;
use std::collections::HashMap;

use ecs::ValueRef;
use ecs::prelude::*;
use egui::collapsing_header::CollapsingState;
use egui::{Context, Label, RichText, TextEdit, Ui};

use crate::fields;
use crate::style::{JOB, MISTAKE};
use crate::text::{self, Excerpt};

/// How many bytes of an open value are shown.
const SHOWN: usize = 4_000;
/// The longest text that is opened for typing.
const TYPED: usize = 200_000;

/// A type, and the entity that has it unless it is a resource.
type Target = (TypeId, Option<Entity>);

/// The text of a value that is being edited. It stands still meanwhile, although the program may go on.
struct Draft {
    text: String,
    /// Whether it is open for typing. If not, it lasts while one of its numbers is held.
    is_typed: bool,
    /// The pass in which it was last shown.
    pass: u64,
}

/// Collects an edit while the panels borrow the world, and applies it afterwards.
#[derive(Default)]
pub(crate) struct Editor {
    drafts: HashMap<Target, Draft>,
    pending: Option<(Target, String)>,
    mistake: Option<(Target, String)>,
}

impl Editor {
    /// A value's name and the start of its text, on one line that opens to show more.
    pub(crate) fn show(&mut self, ui: &mut Ui, value: ValueRef<'_>, holder: Option<Entity>) {
        let (name, target) = (value.name(), (value.type_id(), holder));
        let id = ui.make_persistent_id(value.type_id());
        let is_short = |it: Excerpt| !it.is_cut && !it.text.contains('\n');
        let is_setting = holder.is_none() && Excerpt::ron(value, 60).is_ok_and(is_short);
        let (arrow, ..) = CollapsingState::load_with_default_open(ui.ctx(), id, is_setting)
            .show_header(ui, |ui| {
                ui.colored_label(JOB, &name).on_hover_text(value.module());
                show_summary(ui, value);
            })
            .body(|ui| {
                if !value.has_serde() {
                    let text =
                        RichText::new(Excerpt::of(format_args!("{value:?}"), SHOWN).to_string());
                    ui.add(Label::new(text.monospace()).wrap().selectable(true));
                    ui.weak("To edit it, derive Serialize and Deserialize.");
                } else if let Err(error) =
                    ui.push_id(holder, |ui| self.edit(ui, value, target)).inner
                {
                    ui.colored_label(MISTAKE, error.to_string());
                }
                if let Some((_, mistake)) = self.mistake.as_ref().filter(|it| it.0 == target) {
                    ui.colored_label(MISTAKE, mistake);
                }
            });
        arrow.accessible_name(format!("all of {name}"));
    }

    fn edit(&mut self, ui: &mut Ui, value: ValueRef<'_>, target: Target) -> Result<(), ecs::Error> {
        let (name, pass) = (value.name(), ui.ctx().cumulative_pass_nr());
        let draft = |text, is_typed| Draft {
            text,
            is_typed,
            pass,
        };
        let held = match self.drafts.remove(&target) {
            Some(own) if own.is_typed => {
                self.type_in(ui, &name, target, own);
                return Ok(());
            }
            // Numbers that were out of view for a while are no longer held.
            own => own.filter(|it| it.pass + 1 >= pass).map(|it| it.text),
        };

        let shown = match &held {
            Some(text) => Excerpt::of(text, SHOWN),
            None => Excerpt::ron(value, SHOWN)?,
        };
        let input = fields::show(ui, &name, &shown);
        if input.is_held || input.change.is_some() {
            let text =
                held.map_or_else(|| Excerpt::ron(value, usize::MAX).map(|it| it.text), Ok)?;
            if let Some((range, new)) = input.change {
                let mut changed = text.clone();
                changed.replace_range(range, &new);
                self.pending = Some((target, changed));
            }
            if input.is_held {
                self.drafts.insert(target, draft(text, false));
            }
        }

        let button = ui.small_button("Edit as text");
        if button.accessible_name(format!("edit {name}")).clicked() {
            let whole = Excerpt::ron(value, TYPED)?;
            self.mistake = whole.is_cut.then(|| {
                let limit = text::count(TYPED);
                (
                    target,
                    format!("It is too long to type in: over {limit} bytes."),
                )
            });
            if !whole.is_cut {
                self.drafts.insert(target, draft(whole.text, true));
            }
        }
        Ok(())
    }

    fn type_in(&mut self, ui: &mut Ui, name: &str, target: Target, mut draft: Draft) {
        let text = TextEdit::multiline(&mut draft.text).code_editor();
        ui.add(text.desired_rows(1).desired_width(f32::INFINITY))
            .accessible_name(format!("text of {name}"));
        ui.horizontal(|ui| {
            if ui.button("Apply").clicked() {
                self.pending = Some((target, draft.text.clone()));
            }
            if ui.button("Cancel").clicked() {
                self.mistake = None;
            } else {
                self.drafts.insert(target, draft);
            }
        });
    }

    /// Makes the edit that was asked for, if any. One that fails keeps its text, and shows why.
    pub(crate) fn apply(&mut self, context: &Context, world: &mut World) {
        let Some((target, text)) = self.pending.take() else {
            return;
        };
        let outcome = match target {
            (ty, Some(entity)) => world.edit_component(entity, ty, &text),
            (ty, None) => world.edit_resource(ty, &text),
        };
        self.mistake = outcome.err().map(|error| (target, error.to_string()));
        if self.mistake.is_none()
            && let Some(draft) = self.drafts.remove(&target).filter(|it| !it.is_typed)
        {
            self.drafts.insert(target, Draft { text, ..draft });
        }
        context.request_repaint();
    }
}

pub(crate) fn show_summary(ui: &mut Ui, value: ValueRef<'_>) {
    ui.add(Label::new(RichText::new(text::summary(value)).monospace()).truncate());
}
