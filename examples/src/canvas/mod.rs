//! A picture to draw on, in [screen units](crate::SCREEN), with no GPU and no system fonts.

mod bloom;
mod light;
mod shape;
mod text;

pub use light::Light;
pub use shape::Shape;
pub use text::{Align, Font};

use crate::{SCREEN, color::Color};
use ecs::transform::glam::{UVec2, Vec2, Vec3};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Pixmap, Stroke, Transform};

/// One pixel: red, green, blue, and an alpha of 255.
pub type Pixel = [u8; 4];

/// An opaque picture with the proportions of [`SCREEN`].
pub struct Canvas {
    pixmap: Pixmap,
}

impl Canvas {
    /// A black canvas that is `width` pixels wide, or 2 if that is more.
    pub fn new(width: u16) -> Self {
        let width = width.max(2);
        let height = (f32::from(width) * SCREEN.y / SCREEN.x).round();
        let mut pixmap = Pixmap::new(width.into(), height as u32).expect("neither side is zero");
        pixmap.fill(tiny_skia::Color::BLACK);
        Self { pixmap }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.pixmap.width(), self.pixmap.height())
    }

    /// Pixels per screen unit.
    pub fn scale(&self) -> f32 {
        self.pixmap.width() as f32 / SCREEN.x
    }

    /// The pixels, row by row from the top.
    pub fn pixels(&self) -> &[Pixel] {
        self.pixmap.data().as_chunks().0
    }

    /// The pixels, row by row from the top.
    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        self.pixmap.data_mut().as_chunks_mut().0
    }

    /// Covers everything with a vertical gradient.
    pub fn clear(&mut self, top: Color, bottom: Color) {
        let size = self.size();
        for (y, row) in self.pixels_mut().chunks_mut(size.x as usize).enumerate() {
            row.fill(to_pixel(top.mix(bottom, y as f32 / size.y as f32).rgb));
        }
    }

    /// Covers the pixels whose middles lie between two corners, so boxes that touch leave no seam.
    pub fn fill_box(&mut self, min: Vec2, max: Vec2, color: Color) {
        let size = self.size();
        let [min, max] = [min, max].map(|it| (it * self.scale()).round().as_uvec2().min(size));
        let rows = self.pixels_mut().chunks_mut(size.x as usize);
        for row in rows.take(max.y as usize).skip(min.y as usize) {
            row[min.x.min(max.x) as usize..max.x as usize].fill(to_pixel(color.rgb));
        }
    }

    /// Paints the inside of `shape`.
    pub fn fill(&mut self, shape: &Shape, color: Color) {
        if let Some(path) = shape.path() {
            let transform = self.transform();
            self.pixmap
                .fill_path(path, &paint(color), FillRule::Winding, transform, None);
        }
    }

    /// Paints along `shape` with a round pen.
    pub fn stroke(&mut self, shape: &Shape, width: f32, color: Color) {
        let pen = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = shape.path() {
            let transform = self.transform();
            self.pixmap
                .stroke_path(path, &paint(color), &pen, transform, None);
        }
    }

    /// The picture as the bytes of a PNG file.
    #[cfg(feature = "draw")]
    pub fn to_png(&self) -> anyhow::Result<Vec<u8>> {
        Ok(self.pixmap.encode_png()?)
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.scale(), self.scale())
    }
}

/// The pixel nearest to an sRGB colour. Values outside 0 to 1 are clipped.
#[inline]
pub fn to_pixel(rgb: Vec3) -> Pixel {
    let scaled = rgb * 255.0 + 0.5;
    [scaled.x as u8, scaled.y as u8, scaled.z as u8, u8::MAX]
}

/// The sRGB colour of a pixel.
#[inline]
pub fn from_pixel([r, g, b, _]: Pixel) -> Vec3 {
    Vec3::new(r.into(), g.into(), b.into()) * (1.0 / 255.0)
}

fn paint(color: Color) -> Paint<'static> {
    let [r, g, b, _] = to_pixel(color.rgb);
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, (color.alpha * 255.0).round() as u8);
    paint
}
