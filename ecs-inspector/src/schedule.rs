//! The job graph and the order of actions, with a switch and timings for each system.
//!
//! Each step has a line, in the order that defines the result, and the edges run down the margin. So
//! the graph stays as narrow as a list, however many systems there are.

use crate::style::{self, ACTION, CONTROL, FUSED, JOB, ROW};
use crate::text;
use ecs::plan::{SectionInfo, Splitting, StepInfo, StepKind};
use ecs::{Solver, Timing, Timings};
use egui::{
    Align, Align2, Checkbox, Color32, Layout, Rect, RichText, ScrollArea, Sense, Stroke, TextStyle,
    TextWrapMode, Ui, UiBuilder, pos2, vec2,
};
use std::time::Duration;

/// Seconds between two looks at the timings. Figures that change in every frame cannot be read.
const REFRESH: f64 = 0.25;
/// The width of one lane of edges, and of one level of nesting.
const LANE: f32 = 7.0;
const INDENT: f32 = 9.0;
/// Edges that would need a lane further out share the last.
const MOST_LANES: usize = 8;
/// The title and width of each column of figures.
const COLUMNS: [(&str, f32); 5] = [
    ("last", 56.0),
    ("mean", 58.0),
    ("worst", 58.0),
    ("visits", 54.0),
    ("thread", 64.0),
];

pub(crate) struct SchedulePanel {
    sections: Vec<Section>,
    timings: Timings,
    refreshed: f64,
}

/// A phase or group, and how it is laid out.
struct Section {
    info: SectionInfo,
    /// For each edge. Lane 0 joins neighbours, straight down.
    lanes: Vec<usize>,
}

impl Section {
    fn new(info: SectionInfo) -> Self {
        // The step at which each outer lane comes free. Edges are sorted by their ends.
        let mut taken_until = [0; MOST_LANES];
        let lanes = info.edges().iter().map(|edge| {
            if edge.to() == edge.from() + 1 {
                return 0;
            }
            let lane = taken_until
                .iter()
                .position(|&end| end <= edge.from())
                .unwrap_or(MOST_LANES - 1);
            taken_until[lane] = edge.to();
            lane + 1
        });
        Self {
            lanes: lanes.collect(),
            info,
        }
    }

    fn is_jobs(&self) -> bool {
        !self.info.is_group() && self.info.name() == "jobs"
    }

    /// The blocks that hold a step, other than one that it starts or ends.
    fn depth(&self, index: usize) -> usize {
        let steps = self.info.steps();
        let blocks = self.info.blocks().iter();
        let headed = blocks.filter(|block| steps[block.steps().start].label() == block.label());
        let around =
            headed.filter(|block| block.steps().start < index && index < block.steps().end);
        around
            .count()
            .saturating_sub((steps[index].kind() == StepKind::LoopEnd).into())
    }

    /// What a step is part of, and why it waits.
    fn explain(&self, ui: &mut Ui, index: usize) {
        let (steps, blocks) = (self.info.steps(), self.info.blocks().iter());

        let path: Vec<_> = blocks
            .filter(|block| block.steps().contains(&index) && block.label() != steps[index].label())
            .map(|block| block.label())
            .collect();
        ui.strong(
            [&[self.info.name()], &path[..], &[steps[index].label()]]
                .concat()
                .join(" / "),
        );
        if let Some(splitting) = steps[index].splitting() {
            ui.label(splitting.to_string());
        }
        if let Some(group) = steps[index].fusion() {
            ui.colored_label(FUSED, format!("fusion {group}"));
        }
        for edge in self.info.edges().iter().filter(|edge| edge.to() == index) {
            ui.label(format!(
                "waits for {}: {}",
                steps[edge.from()].label(),
                edge.cause()
            ));
        }
    }
}

impl SchedulePanel {
    pub(crate) fn new<S: Solver>(solver: &S) -> Self {
        Self {
            sections: S::PLAN.sections().into_iter().map(Section::new).collect(),
            timings: solver.timings().clone(),
            refreshed: f64::NEG_INFINITY,
        }
    }

    /// The timings on show.
    pub(crate) fn timings(&self) -> &Timings {
        &self.timings
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, solver: &mut impl Solver, live: bool) {
        let now = ui.input(|input| input.time);
        if !live || now - self.refreshed >= REFRESH {
            (self.timings, self.refreshed) = (solver.timings().clone(), now);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let (jobs, actions): (Vec<_>, Vec<_>) =
                self.sections.iter().partition(|section| section.is_jobs());
            for (title, remark, sections) in [
                ("Job graph", "point at a step to see why it waits", jobs),
                (
                    "Action order",
                    "actions run one at a time, from the top",
                    actions,
                ),
            ] {
                if !sections.is_empty() {
                    style::title(ui, title, remark);
                    sections
                        .into_iter()
                        .for_each(|section| self.section(ui, section, solver));
                    ui.add_space(14.0);
                }
            }
        });
    }

    fn section(&self, ui: &mut Ui, section: &Section, solver: &mut impl Solver) {
        let (info, weak) = (&section.info, ui.visuals().weak_text_color());
        let (_, header) = ui.allocate_space(vec2(ui.available_width(), ROW + 4.0));
        let name = format!(
            "{}{}",
            if info.is_group() { "group " } else { "" },
            info.name()
        );
        ui.painter().text(
            header.left_center(),
            Align2::LEFT_CENTER,
            name,
            TextStyle::Monospace.resolve(ui.style()),
            weak,
        );
        figures(ui, header, COLUMNS.map(|(title, _)| title.to_owned()), weak);

        let timing = |step: &StepInfo| self.timings.of(step.system()?);
        let slowest = info
            .steps()
            .iter()
            .filter_map(timing)
            .map(|timing| timing.mean())
            .max()
            .unwrap_or_default();
        let lanes = self
            .sections
            .iter()
            .flat_map(|section| &section.lanes)
            .max()
            .unwrap_or(&0);
        let spine = header.left() + LANE * (1 + lanes) as f32;
        let node = |index: usize| pos2(spine, header.bottom() + ROW * (index as f32 + 0.5));
        let mut hovered = None;
        for (index, step) in info.steps().iter().enumerate() {
            let (row, response) = ui.allocate_exact_size(vec2(header.width(), ROW), Sense::hover());
            if !ui.is_rect_visible(row) {
                continue;
            }
            if index % 2 == 0 {
                ui.painter()
                    .rect_filled(row, 3, ui.visuals().faint_bg_color);
            }
            let left = spine + 12.0 + INDENT * section.depth(index) as f32;
            step_line(
                ui,
                row.with_min_x(left),
                step,
                timing(step),
                slowest,
                solver,
            );
            if response.contains_pointer() {
                hovered = Some(index);
                response.show_tooltip_ui(|ui| section.explain(ui, index));
            }
        }

        for (edge, &lane) in info.edges().iter().zip(&section.lanes) {
            let (from, to, out) = (node(edge.from()), node(edge.to()), LANE * lane as f32);
            let is_lit = hovered == Some(edge.from()) || hovered == Some(edge.to());
            let points = vec![from, from + vec2(-out, LANE), to - vec2(out, LANE), to];
            ui.painter().line(
                points,
                Stroke::new(
                    1.3,
                    if is_lit {
                        ui.visuals().strong_text_color()
                    } else {
                        weak
                    },
                ),
            );
        }
        for (index, step) in info.steps().iter().enumerate() {
            let ring = step
                .fusion()
                .map_or(Stroke::NONE, |_| Stroke::new(1.5, FUSED));
            ui.painter().circle(node(index), 3.8, color(step), ring);
        }
    }
}

fn color(step: &StepInfo) -> Color32 {
    match step.kind() {
        StepKind::Job => JOB,
        StepKind::Action => ACTION,
        _ => CONTROL,
    }
}

/// A step's switch and name, whether it splits, and its figures over a bar for its mean time.
fn step_line(
    ui: &mut Ui,
    row: Rect,
    step: &StepInfo,
    timing: Option<Timing>,
    slowest: Duration,
    solver: &mut impl Solver,
) {
    const OWN: &str = "the step is from this solver's plan";
    let columns = row.right() - COLUMNS.iter().map(|(_, width)| width).sum::<f32>();
    let mut enabled = step
        .system()
        .is_none_or(|system| solver.is_system_enabled(system).expect(OWN));
    let ink = match step.kind() {
        _ if !enabled => ui.visuals().weak_text_color(),
        StepKind::Job | StepKind::Action => ui.visuals().text_color(),
        _ => CONTROL,
    };
    if let Some(timing) = timing {
        let share = timing
            .mean()
            .div_duration_f32(slowest.max(Duration::from_nanos(1)));
        let bar = Rect::from_x_y_ranges(
            columns..=columns + share * (row.right() - columns),
            row.y_range(),
        );
        ui.painter().rect_filled(
            bar.shrink2(vec2(0.0, 2.0)),
            2,
            color(step).gamma_multiply(0.28),
        );
        let [last, mean, worst] =
            [timing.last(), timing.mean(), timing.worst()].map(text::duration);
        let visits = timing
            .entities()
            .map(|count| text::count(count as usize))
            .unwrap_or_default();
        figures(
            ui,
            row,
            [last, mean, worst, visits, timing.thread().to_string()],
            ink,
        );
    }

    let place = UiBuilder::new()
        .max_rect(row.with_max_x(columns))
        .layout(Layout::left_to_right(Align::Center));
    let mut ui = ui.new_child(place);
    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
    let label = RichText::new(step.label()).color(ink);
    // An index runs whenever one of its readers does, so it has no switch.
    match step.system().filter(|_| step.kind() != StepKind::Index) {
        Some(system) => {
            if ui.add(Checkbox::new(&mut enabled, label)).changed() {
                solver.set_system_enabled(system, enabled).expect(OWN);
            }
        }
        None => drop(ui.label(label)),
    }
    if let Some(splitting) = step.splitting() {
        let note = RichText::new(splitting.to_string()).size(10.5);
        ui.label(match splitting {
            Splitting::Splits => note.weak(),
            Splitting::OneThread { .. } => note.color(ACTION),
        });
    }
}

fn figures(ui: &Ui, row: Rect, texts: [String; COLUMNS.len()], ink: Color32) {
    let mut right = row.right_center() - vec2(4.0, 0.0);
    for (text, (_, width)) in texts.into_iter().zip(COLUMNS).rev() {
        ui.painter().text(
            right,
            Align2::RIGHT_CENTER,
            text,
            TextStyle::Monospace.resolve(ui.style()),
            ink,
        );
        right.x -= width;
    }
}
