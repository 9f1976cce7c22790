//! Colours, and the few widgets that all panels share.

use egui::{Color32, FontId, Frame, RichText, Stroke, TextStyle, Ui, Visuals, vec2};

pub(crate) const JOB: Color32 = Color32::from_rgb(0x4e, 0xcd, 0xc4);
pub(crate) const ACTION: Color32 = Color32::from_rgb(0xff, 0xb8, 0x4d);
pub(crate) const CONTROL: Color32 = Color32::from_rgb(0x9d, 0xb2, 0xff);
pub(crate) const FUSED: Color32 = Color32::from_rgb(0xf7, 0x8f, 0xd0);
pub(crate) const MISTAKE: Color32 = Color32::from_rgb(0xff, 0x7b, 0x7b);

/// The height of one line of a list.
pub(crate) const ROW: f32 = 20.0;

/// The background of a panel.
pub(crate) fn frame(ui: &Ui) -> Frame {
    Frame::NONE.fill(ui.visuals().panel_fill).inner_margin(12)
}

/// Gives `ui` the dark style that the colours were chosen for. The program's own style stays as it is.
pub(crate) fn apply(ui: &mut Ui) {
    let style = ui.style_mut();
    style.visuals = Visuals::dark();
    style
        .text_styles
        .insert(TextStyle::Monospace, FontId::monospace(11.5));
    style.spacing.button_padding = vec2(8.0, 2.0);
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    visuals.panel_fill = Color32::from_rgb(0x12, 0x16, 0x26);
    visuals.window_fill = Color32::from_rgb(0x22, 0x28, 0x40);
    visuals.extreme_bg_color = Color32::from_rgb(0x1a, 0x1f, 0x33);
    visuals.faint_bg_color = Color32::from_rgb(0x17, 0x1c, 0x2f);
    visuals.weak_text_color = Some(Color32::from_rgb(0x85, 0x8f, 0xb3));
    visuals.selection.bg_fill = Color32::from_rgb(0x3b, 0x4f, 0x9a);
    visuals.selection.stroke.color = Color32::WHITE;
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, Color32::from_rgb(0x2d, 0x34, 0x52));
    for (widget, fill) in [
        (
            &mut widgets.noninteractive,
            Color32::from_rgb(0x12, 0x16, 0x26),
        ),
        (&mut widgets.inactive, Color32::from_rgb(0x2d, 0x34, 0x52)),
        (&mut widgets.hovered, Color32::from_rgb(0x41, 0x4a, 0x70)),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.fg_stroke.color = Color32::from_rgb(0xdd, 0xe2, 0xf5);
    }
}

/// The title of a part of a panel, with a remark beside it.
pub(crate) fn title(ui: &mut Ui, title: &str, remark: &str) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(title).size(15.0).strong());
        ui.weak(remark);
    });
    ui.add_space(2.0);
}
