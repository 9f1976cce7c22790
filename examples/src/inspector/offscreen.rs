//! Runs egui with no window, and paints its triangles on the processor.

use ecs::transform::glam::{IVec2, Vec4, ivec2};
use eframe::egui::epaint::{ClippedShape, ImageData, Primitive, Vertex};
use eframe::egui::{Color32, ColorImage, Context, Pos2, RawInput, Rect, TextureId, Ui, Vec2};
use std::collections::HashMap;
use tiny_skia::Pixmap;

/// Corners are rounded to this fraction of a pixel, so that what a triangle covers is exact.
const SUBPIXELS: i32 = 256;

/// Stands in for a window.
pub struct Offscreen {
    context: Context,
    size: Vec2,
    scale: f32,
    textures: HashMap<TextureId, ColorImage>,
    shapes: Vec<ClippedShape>,
}

impl Offscreen {
    /// A screen of `size` points, with `scale` pixels to a point.
    pub fn new(size: Vec2, scale: f32) -> Self {
        Self {
            context: Context::default(),
            size,
            scale,
            textures: HashMap::new(),
            shapes: Vec::new(),
        }
    }

    /// Lays one frame out. Each counts as a sixtieth of a second.
    pub fn run(&mut self, show: impl FnMut(&mut Ui)) {
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
            ..RawInput::default()
        };
        input
            .viewports
            .entry(input.viewport_id)
            .or_default()
            .native_pixels_per_point = Some(self.scale);
        let mut output = self.context.run_ui(input, show);
        self.shapes = output.shapes;
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                let ImageData::Color(patch) = delta.image;
                let (Some([x, y]), Some(texture)) = (delta.pos, self.textures.get_mut(&id)) else {
                    self.textures.insert(id, ColorImage::clone(&patch));
                    continue;
                };
                let width = texture.width();
                let rows = texture.pixels_mut().chunks_mut(width).skip(y);
                for (row, new) in rows.zip(patch.pixels().chunks(patch.width())) {
                    row[x..][..new.len()].copy_from_slice(new);
                }
            }
        }
        output.textures_delta.clear();
    }

    /// Paints the last frame, over black.
    pub fn paint(&self) -> Pixmap {
        let size = (self.size * self.scale).round().max(Vec2::splat(1.0));
        let mut picture = Pixmap::new(size.x as u32, size.y as u32).expect("neither side is zero");
        picture.fill(tiny_skia::Color::BLACK);
        for clipped in self.context.tessellate(self.shapes.clone(), self.scale) {
            let Primitive::Mesh(mesh) = clipped.primitive else {
                continue;
            };
            let clip =
                (clipped.clip_rect * self.scale).intersect(Rect::from_min_size(Pos2::ZERO, size));
            for corners in mesh.indices.as_chunks().0 {
                let corners = corners.map(|index| mesh.vertices[index as usize]);
                self.triangle(
                    &mut picture,
                    clip,
                    corners,
                    &self.textures[&mesh.texture_id],
                );
            }
        }
        picture
    }

    fn triangle(
        &self,
        picture: &mut Pixmap,
        clip: Rect,
        corners: [Vertex; 3],
        texture: &ColorImage,
    ) {
        let fixed = |value: f32| {
            (value * self.scale * SUBPIXELS as f32)
                .round()
                .clamp(-1e9, 1e9) as i32
        };
        let [a, b, c] = corners.map(|corner| ivec2(fixed(corner.pos.x), fixed(corner.pos.y)));
        let area = cross(b - a, c - a);
        if area == 0 {
            return;
        }
        let sides =
            [(b, c), (c, a), (a, b)].map(|(from, to)| (from, (to - from) * area.signum() as i32));
        let pixel = |place: Pos2| ivec2(place.x.round() as i32, place.y.round() as i32);
        let min = (a.min(b).min(c) / SUBPIXELS).max(pixel(clip.min));
        let max = (a.max(b).max(c) / SUBPIXELS + 1).min(pixel(clip.max));
        // A pixel on a side belongs to just one of the two triangles that share it.
        let covers =
            |(weight, (_, side)): (&i64, (_, IVec2))| (*weight, -side.y, side.x) > (0, 0, 0);
        let width = picture.width() as i32;
        let pixels = picture.data_mut().as_chunks_mut::<4>().0;
        for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
            let center = ivec2(x, y) * SUBPIXELS + SUBPIXELS / 2;
            let weights = sides.map(|(from, side)| cross(side, center - from));
            if !weights.iter().zip(sides).all(covers) {
                continue;
            }
            let (mut tint, mut place) = (Vec4::ZERO, Vec2::ZERO);
            for (corner, weight) in corners.iter().zip(weights) {
                let share = weight as f32 / area.abs() as f32;
                tint += channels(corner.color) * share;
                place += corner.uv.to_vec2() * share;
            }
            // egui's colours are premultiplied, and it blends them as sRGB.
            let paint = tint * sample(texture, place) / 255.0;
            let pixel = &mut pixels[(y * width + x) as usize];
            let below = Vec4::from_array(pixel.map(f32::from));
            *pixel = (paint + below * (1.0 - paint.w / 255.0) + 0.5)
                .to_array()
                .map(|value| value as u8);
        }
    }
}

/// Twice the signed area between two sides.
fn cross(a: IVec2, b: IVec2) -> i64 {
    i64::from(a.x) * i64::from(b.y) - i64::from(a.y) * i64::from(b.x)
}

fn channels(color: Color32) -> Vec4 {
    Vec4::from_array(color.to_array().map(f32::from))
}

/// The colour at a place from 0 to 1, between the four nearest texels.
fn sample(texture: &ColorImage, place: Vec2) -> Vec4 {
    let (width, height) = (texture.width(), texture.height());
    let place = (place * Vec2::new(width as f32, height as f32) - Vec2::splat(0.5)).max(Vec2::ZERO);
    let texel = |right: usize, down: usize| {
        let (x, y) = (place.x as usize + right, place.y as usize + down);
        channels(texture.pixels()[y.min(height - 1) * width + x.min(width - 1)])
    };
    let row = |down| texel(0, down).lerp(texel(1, down), place.x.fract());
    row(0).lerp(row(1), place.y.fract())
}
