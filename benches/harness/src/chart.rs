//! Draws each row's lead over the fastest peer as a bar.

use crate::report::Standing;
use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::path::Path;

const AHEAD: RGBColor = RGBColor(0x2b, 0x6c, 0xb0);
const BEHIND: RGBColor = RGBColor(0xc5, 0x53, 0x30);
const LIMIT: RGBColor = RGBColor(0xb8, 0xc2, 0xcc);
const INK: RGBColor = RGBColor(0x22, 0x28, 0x30);

pub(crate) fn draw(standings: &[Standing], path: &Path) -> Result<()> {
    let count = standings.len();
    let canvas = SVGBackend::new(path, (960, 90 + 32 * count as u32)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let text = |side| {
        ("sans-serif", 17)
            .into_font()
            .color(&INK)
            .pos(Pos::new(side, VPos::Center))
    };

    let leads = standings
        .iter()
        .flat_map(|standing| [Some(standing.lead()), standing.tuned_lead()]);
    let longest = leads.flatten().fold(1.0, f64::max);
    let mut chart = ChartBuilder::on(&canvas)
        .margin(14)
        .margin_left(390)
        .x_label_area_size(48)
        .build_cartesian_2d(0.0..longest * 1.3, 0.0..count as f64)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .x_labels(8)
        .x_label_formatter(&|lead| format!("{lead}×"))
        .x_desc("Speed against the fastest peer. Thin grey bars are the hand-tuned limit.")
        .label_style(("sans-serif", 16).into_font().color(&INK))
        .draw()?;

    let plot = chart.plotting_area();
    plot.draw(&PathElement::new([(1.0, 0.0), (1.0, count as f64)], LIMIT))?;
    for (index, standing) in standings.iter().enumerate() {
        let middle = (count - index) as f64 - 0.42;
        let bar = |lead: f64, top: f64, bottom: f64, color: RGBColor| {
            Rectangle::new(
                [(0.0, middle + top), (lead, middle + bottom)],
                color.filled(),
            )
        };
        let lead = standing.lead();
        plot.draw(&bar(
            lead,
            0.28,
            -0.28,
            if lead >= 1.0 { AHEAD } else { BEHIND },
        ))?;
        if let Some(tuned) = standing.tuned_lead() {
            plot.draw(&bar(tuned, -0.3, -0.44, LIMIT))?;
        }
        let (left, y) = plot.map_coordinate(&(0.0, middle));
        let (right, _) = plot.map_coordinate(&(lead.max(1.0), middle));
        let figure = format!("{lead:.2}× {}", standing.peer.label.library);
        canvas.draw_text(
            &standing.title.replace('`', ""),
            &text(HPos::Right),
            (left - 10, y),
        )?;
        canvas.draw_text(&figure, &text(HPos::Left), (right + 8, y))?;
    }
    Ok(canvas.present()?)
}
