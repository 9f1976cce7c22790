//! A plan as a Mermaid or a Graphviz diagram.

use super::{SectionInfo, StepInfo, StepKind, Visit};
use crate::plan::registry::Plan;

impl Plan {
    /// The plan as a Mermaid flowchart, which GitHub shows in a `mermaid` code block.
    pub fn to_mermaid(&self) -> String {
        let mut out = Lines::new("flowchart TB".to_owned());
        draw::<Mermaid>(self, &mut out);
        for (class, fill) in COLORS {
            out.push(format!(
                "classDef {class} fill:{fill},stroke:{STROKE},color:{INK}"
            ));
        }
        out.text
    }

    /// The plan in Graphviz's language. Render it with `dot -Tsvg`.
    pub fn to_dot(&self) -> String {
        let mut out = Lines::new(format!("digraph \"{}\" {{", Dot::escape(self.name())));
        out.push(format!("graph [compound=true, labeljust=l, ranksep=0.3, fontname=Helvetica, color=\"{BORDER}\"];"));
        out.push(format!(
            "node [style=filled, fontname=Helvetica, fontsize=12, color=\"{STROKE}\"];"
        ));
        out.push(format!(
            "edge [fontname=Helvetica, fontsize=10, color=\"{STROKE}\"];"
        ));
        draw::<Dot>(self, &mut out);
        out.text + "}\n"
    }
}

const INK: &str = "#111827";
const STROKE: &str = "#4b5563";
const BORDER: &str = "#9ca3af";
/// The backgrounds of boxes, which alternate with depth.
const PAPER: [&str; 2] = ["#f3f4f6", "#ffffff"];

/// The class and the fill of each sort of step.
const COLORS: [(&str, &str); 7] = [
    ("job", "#dbeafe"),
    ("fused", "#bbf7d0"),
    ("action", "#ede9fe"),
    ("condition", "#fef3c7"),
    ("commands", "#fecaca"),
    ("loops", "#e5e7eb"),
    ("index", "#cffafe"),
];

fn color(step: &StepInfo) -> (&'static str, &'static str) {
    let [job, fused, action, condition, commands, loops, index] = COLORS;
    match step.kind {
        StepKind::Job if step.fusion.is_some() => fused,
        StepKind::Job => job,
        StepKind::Action => action,
        StepKind::Condition => condition,
        StepKind::Commands => commands,
        StepKind::Index => index,
        StepKind::LoopStart | StepKind::LoopEnd => loops,
    }
}

/// Indented text.
struct Lines {
    text: String,
    depth: usize,
}

impl Lines {
    fn new(first: String) -> Self {
        Self {
            text: first + "\n",
            depth: 1,
        }
    }

    fn push(&mut self, line: impl AsRef<str>) {
        self.text
            .extend(["  ".repeat(self.depth).as_str(), line.as_ref(), "\n"]);
    }
}

/// What differs between the two formats. Labels are passed escaped.
trait Language {
    const LINE_BREAK: &'static str;
    fn escape(text: &str) -> String;
    fn open(out: &mut Lines, id: &str, label: &str);
    fn close(out: &mut Lines, id: &str);
    fn node(id: &str, label: &str, step: &StepInfo) -> String;
    fn edge(from: &str, to: &str, label: &str) -> String;
    /// An edge between two phases, each given as its id and that of one of its steps.
    fn next_phase(from: [&str; 2], to: [&str; 2]) -> String;
}

fn draw<L: Language>(plan: &Plan, out: &mut Lines) {
    let sections = plan.sections();
    for (number, section) in sections.iter().enumerate() {
        draw_section::<L>(section, &format!("s{number}"), out);
        if number > 0 && !section.is_group() && !section.is_transition() {
            let (from, to) = (format!("s{}", number - 1), format!("s{number}"));
            let last = format!("{from}n{}", sections[number - 1].steps.len() - 1);
            out.push(L::next_phase([&from, &last], [&to, &format!("{to}n0")]));
        }
    }
}

fn draw_section<L: Language>(section: &SectionInfo, id: &str, out: &mut Lines) {
    L::open(out, id, &L::escape(&section.title()));
    let mut open = Vec::new();
    for (position, visit) in section.walk().into_iter().enumerate() {
        match visit {
            Visit::Open(block) => {
                let block_id = format!("{id}b{position}");
                let label = if block.headed { "" } else { &block.label };
                L::open(out, &block_id, &L::escape(label));
                open.push(block_id);
            }
            Visit::Close => L::close(out, &open.pop().unwrap_or_default()),
            Visit::Step(index, step) => {
                let mut label = L::escape(&step.label);
                if let notes @ [_, ..] = step.notes().as_slice() {
                    label += &format!("{}({})", L::LINE_BREAK, L::escape(&notes.join(", ")));
                }
                out.push(L::node(&format!("{id}n{index}"), &label, step));
            }
        }
    }
    for edge in &section.edges {
        let label = L::escape(&edge.cause).replace("), ", &format!("){}", L::LINE_BREAK));
        let [from, to] = [edge.from, edge.to].map(|step| format!("{id}n{step}"));
        out.push(L::edge(&from, &to, &label));
    }
    L::close(out, id);
}

struct Mermaid;

impl Language for Mermaid {
    const LINE_BREAK: &'static str = "<br>";

    /// Mermaid reads labels as HTML and as Markdown, so all but plain text becomes an entity code.
    fn escape(text: &str) -> String {
        let letters: Vec<char> = text.chars().collect();
        let in_word = |index: Option<usize>| {
            index
                .and_then(|index| letters.get(index))
                .is_some_and(|letter| letter.is_alphanumeric())
        };
        let escape = |(index, letter): (usize, &char)| match letter {
            '_' if in_word(index.checked_sub(1)) && in_word(Some(index + 1)) => letter.to_string(),
            _ if letter.is_alphanumeric() || " (),.=/!".contains(*letter) => letter.to_string(),
            _ => format!("#{};", u32::from(*letter)),
        };
        letters.iter().enumerate().map(escape).collect()
    }

    fn open(out: &mut Lines, id: &str, label: &str) {
        let label = if label.is_empty() { " " } else { label };
        out.push(format!("subgraph {id}[\"{label}\"]"));
        out.depth += 1;
        out.push("direction TB");
    }

    fn close(out: &mut Lines, id: &str) {
        out.depth -= 1;
        out.push("end");
        out.push(format!(
            "style {id} fill:{},stroke:{BORDER},color:{INK}",
            PAPER[(out.depth + 1) % 2]
        ));
    }

    fn node(id: &str, label: &str, step: &StepInfo) -> String {
        let (open, close) = match step.kind {
            StepKind::Job | StepKind::Action | StepKind::Index => ("[", "]"),
            StepKind::Condition => ("{{", "}}"),
            StepKind::Commands => (">", "]"),
            StepKind::LoopStart | StepKind::LoopEnd => ("([", "])"),
        };
        let (class, _) = color(step);
        format!("{id}{open}\"{label}\"{close}:::{class}")
    }

    fn edge(from: &str, to: &str, label: &str) -> String {
        format!("{from} -->|\"{label}\"| {to}")
    }

    fn next_phase([from, _]: [&str; 2], [to, _]: [&str; 2]) -> String {
        format!("{from} ==>|\"next phase\"| {to}")
    }
}

struct Dot;

impl Language for Dot {
    const LINE_BREAK: &'static str = "\\n ";

    fn escape(text: &str) -> String {
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    }

    fn open(out: &mut Lines, id: &str, label: &str) {
        out.push(format!("subgraph cluster_{id} {{"));
        out.depth += 1;
        out.push(format!(
            "graph [label=\"{label}\", style=\"filled,rounded\", margin=14, fillcolor=\"{}\"];",
            PAPER[out.depth % 2]
        ));
    }

    fn close(out: &mut Lines, _: &str) {
        out.depth -= 1;
        out.push("}");
    }

    fn node(id: &str, label: &str, step: &StepInfo) -> String {
        let shape = match step.kind {
            StepKind::Job | StepKind::Action | StepKind::Index => "box",
            StepKind::Condition => "hexagon",
            StepKind::Commands => "octagon",
            StepKind::LoopStart | StepKind::LoopEnd => "ellipse",
        };
        let (_, fill) = color(step);
        format!("{id} [label=\"{label}\", shape={shape}, fillcolor=\"{fill}\"];")
    }

    fn edge(from: &str, to: &str, label: &str) -> String {
        format!("{from} -> {to} [label=\" {label}\"];")
    }

    fn next_phase([from, last]: [&str; 2], [to, first]: [&str; 2]) -> String {
        format!(
            "{last} -> {first} [label=\" next phase\", ltail=cluster_{from}, lhead=cluster_{to}, minlen=2, style=bold];"
        )
    }
}
