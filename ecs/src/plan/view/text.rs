//! A plan as an indented listing.

use core::fmt;

use super::{SectionInfo, StepKind, Visit};
use crate::plan::registry::Plan;

/// Lists each phase and group: numbered steps, indented by block, and what each waits for and why.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "solver {}", self.name())?;
        for (index, need) in self.needs().iter().enumerate() {
            let separator = if index == 0 { ", needs " } else { ", " };
            write!(f, "{separator}{}", need.ty)?;
        }
        writeln!(f)?;
        for section in self.sections() {
            writeln!(f, "\n{}", section.title())?;
            let rows = rows(&section);
            let widths = rows.iter().map(|(left, _)| left.chars().count());
            let width = widths.max().unwrap_or(0);
            for (left, right) in rows {
                writeln!(f, "{}", format!("{left:width$}  {right}").trim_end())?;
            }
        }
        Ok(())
    }
}

/// The two columns of a section's lines.
fn rows(section: &SectionInfo) -> Vec<(String, String)> {
    let digits = section.steps.len().to_string().len() + 2;
    let (mut rows, mut depth, mut at_head) = (Vec::new(), 0, false);
    let line = |number: String, depth: usize, text: &str| {
        format!("{number:>digits$}  {}{text}", "  ".repeat(depth))
    };
    for visit in section.walk() {
        match visit {
            Visit::Open(block) => {
                at_head = block.headed;
                if !block.headed {
                    rows.push((line(String::new(), depth, &block.label), String::new()));
                }
                depth += 1;
            }
            Visit::Close => depth -= 1,
            Visit::Step(index, step) => {
                let outdent = core::mem::take(&mut at_head) || step.kind == StepKind::LoopEnd;
                let indent = depth - usize::from(outdent);
                let mut left = line((index + 1).to_string(), indent, &step.label);
                if let notes @ [_, ..] = step.notes().as_slice() {
                    left += &format!(" [{}]", notes.join(", "));
                }
                let mut waits = waits(section, index).into_iter();
                rows.push((left, waits.next().unwrap_or_default()));
                rows.extend(waits.map(|wait| (String::new(), wait)));
            }
        }
    }
    rows
}

/// What a step waits for, one line for each cause.
fn waits(section: &SectionInfo, step: usize) -> Vec<String> {
    let first = section.edges.partition_point(|edge| edge.to < step);
    let end = section.edges.partition_point(|edge| edge.to <= step);
    let mut causes: Vec<(&str, Vec<String>)> = Vec::new();
    for edge in &section.edges[first..end] {
        let number = (edge.from + 1).to_string();
        match causes.iter_mut().find(|(cause, _)| *cause == edge.cause) {
            Some((_, numbers)) => numbers.push(number),
            None => causes.push((&edge.cause, vec![number])),
        }
    }
    causes
        .iter()
        .map(|(cause, numbers)| format!("waits for {}: {cause}", numbers.join(", ")))
        .collect()
}
