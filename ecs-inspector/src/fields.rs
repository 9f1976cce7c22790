//! Text in RON, with a widget in place of each number and each `bool`.

use std::ops::Range;
use std::sync::LazyLock;

use egui::{DragValue, Label, Response, RichText, Ui};
use regex_lite::Regex;

use crate::text::Excerpt;

/// Strings and characters, which may be cut short, and else whatever lies between punctuation.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?|[^\s"'()\[\]{},]+"#).expect("it is valid")
});

/// What the user does with the widgets of one value.
#[derive(Default)]
pub(crate) struct Input {
    /// Whether one is being dragged or typed in.
    pub(crate) is_held: bool,
    /// A part of the text, and what is to replace it.
    pub(crate) change: Option<(Range<usize>, String)>,
}

enum Field {
    Bool(bool),
    Integer(f64),
    Float(f64),
}

impl Field {
    /// The key of a map ends in a colon, and so is none. Nor is an integer that an `f64` would round.
    fn of(token: &str) -> Option<Self> {
        if let Ok(value) = token.parse() {
            return Some(Self::Bool(value));
        }
        let value = token.parse::<f64>().ok().filter(|it| it.is_finite())?;
        if token.contains(['.', 'e']) {
            return Some(Self::Float(value));
        }
        (value.abs() < (1_u64 << 53) as f64).then_some(Self::Integer(value))
    }

    /// Shows its widget, and gives the text of the value that this has afterwards.
    fn show(self, ui: &mut Ui) -> (Response, String) {
        let (mut value, is_integer) = match self {
            Self::Bool(mut value) => {
                let label = value.to_string();
                return (ui.checkbox(&mut value, label), value.to_string());
            }
            Self::Integer(value) => (value, true),
            Self::Float(value) => (value, false),
        };
        let print = |value: f64| match is_integer {
            true => value.to_string(),
            false => format!("{value:?}"),
        };
        // This is also the step of an arrow key, which must not round to nothing.
        let slowest = match is_integer {
            true if ui.input(|it| it.pointer.any_down()) => 0.2,
            true => 1.0,
            false => 0.01,
        };
        let speed = (value.abs() / 200.0).max(slowest);
        let drag = DragValue::new(&mut value)
            .speed(speed)
            .max_decimals_opt(is_integer.then_some(0))
            .custom_formatter(|value, _| print(value))
            .update_while_editing(false);
        (ui.add(drag), print(value))
    }
}

/// `name` starts the accessible name of each widget.
pub(crate) fn show(ui: &mut Ui, name: &str, ron: &Excerpt) -> Input {
    let (mut input, mut count, mut line_start) = (Input::default(), 0, 0);
    let plain = |ui: &mut Ui, text: &str| ui.add(Label::new(RichText::new(text).monospace()));
    for line in ron.text.split('\n') {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let mut shown = 0;
            for token in TOKEN.find_iter(line) {
                let range = line_start + token.start()..line_start + token.end();
                let is_whole = !ron.is_cut || range.end < ron.text.len();
                let Some(field) = Field::of(token.as_str()).filter(|_| is_whole) else {
                    continue;
                };
                plain(ui, &line[shown..token.start()]);
                (shown, count) = (token.end(), count + 1);
                let (response, text) = field.show(ui);
                let is_typed_in = response.has_focus() && ui.ctx().text_edit_focused();
                input.is_held |= response.dragged() || is_typed_in;
                if response.changed() {
                    input.change = Some((range, text));
                }
                response.accessible_name(format!("{name} {count}"));
            }
            plain(ui, &line[shown..]);
        });
        line_start += line.len() + 1;
    }
    if ron.is_cut {
        plain(ui, "…");
    }
    input
}
