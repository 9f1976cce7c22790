//! Text, in a typeface that is compiled into the program.

use super::{Canvas, from_pixel, to_pixel};
use crate::color::Color;
use ab_glyph::{Font as _, FontRef, ScaleFont, point};
use ecs::transform::glam::{IVec2, Vec2};
use std::sync::LazyLock;

static TYPEFACE: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is valid")
});

/// Which part of a line of text stands at its position.
#[derive(Clone, Copy, Debug)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// How text looks.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    /// The height of a line, in screen units.
    pub size: f32,
    /// The colour of the letters.
    pub color: Color,
}

impl Canvas {
    /// Writes one line of text, with its baseline through `position`.
    pub fn text(&mut self, text: &str, position: Vec2, align: Align, font: Font) {
        let face = TYPEFACE.as_scaled(font.size * self.scale());
        let advance = |letter| face.h_advance(face.glyph_id(letter));
        let width: f32 = text.chars().map(advance).sum();
        let mut pen = (position * self.scale()).round();
        pen.x -= match align {
            Align::Left => 0.0,
            Align::Center => width / 2.0,
            Align::Right => width,
        };
        for letter in text.chars() {
            let mut glyph = face.scaled_glyph(letter);
            glyph.position = point(pen.x, pen.y);
            pen.x += advance(letter);
            let Some(outline) = face.outline_glyph(glyph) else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let at = Vec2::new(corner.x + x as f32, corner.y + y as f32);
                self.blend(at.as_ivec2(), font.color, coverage.min(1.0));
            });
        }
    }

    /// Writes a title and a line below it in the top left corner.
    pub fn caption(&mut self, title: &str, detail: &str, color: Color) {
        self.text(
            title,
            Vec2::new(28.0, 42.0),
            Align::Left,
            Font { size: 24.0, color },
        );
        let faint = Font {
            size: 15.0,
            color: color.with_alpha(0.7),
        };
        self.text(detail, Vec2::new(28.0, 65.0), Align::Left, faint);
    }

    fn blend(&mut self, at: IVec2, color: Color, coverage: f32) {
        let size = self.size().as_ivec2();
        if at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all() {
            let pixel = &mut self.pixels_mut()[(at.y * size.x + at.x) as usize];
            *pixel = to_pixel(from_pixel(*pixel).lerp(color.rgb, color.alpha * coverage));
        }
    }
}
