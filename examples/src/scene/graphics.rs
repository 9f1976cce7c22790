//! Drawing the boxes with perspective, sunlight and shadows.

use super::raster::{Face, View};
use super::{BoxShape, Camera, Material, Pad};
use crate::canvas::{Canvas, from_pixel, to_pixel};
use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::LocalToWorld;
use ecs::transform::glam::camera::rh::{proj::directx, view::look_at_mat4};
use ecs::transform::glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec3Swizzles, uvec2, vec3};
use rayon::prelude::*;

const FOCUS: Vec3 = vec3(4.3, -0.15, 5.3);
const TOWARDS_SUN: Vec3 = vec3(-0.36, 0.8, 0.48);
const SUNLIGHT: Vec3 = vec3(1.0, 0.88, 0.7);
const SKYLIGHT: Vec3 = vec3(0.3, 0.33, 0.46);
/// A pixel that shows more than one face is the mean of these four samples, which smooths edges.
const QUAD: [UVec2; 4] = [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)];

schedule! {
    /// Everything on the screen, from the back to the front.
    pub Picture(&mut Canvas) { Renderer, draw_caption }
}

/// Collects the faces of every box, and then draws them all. It only keeps its buffers for reuse.
#[derive(Default)]
struct Renderer {
    faces: Vec<Face>,
    from_camera: View,
    from_sun: View,
}

#[solver_action(transient)]
impl Renderer {
    fn pre(&mut self) {
        self.faces.clear();
    }

    fn for_each(&mut self, shape: &BoxShape, material: &Material, place: &LocalToWorld) {
        self.faces.extend(Face::of_cube(
            place.matrix() * Mat4::from_scale(shape.0),
            *material,
        ));
    }

    fn post(&mut self, camera: Res<Camera>, mut canvas: InMut<Canvas>) {
        let size = canvas.size();
        let eye = FOCUS + Quat::from_rotation_y(camera.angle) * vec3(7.0, 7.6, 16.0);
        let lens = directx::perspective(0.5, SCREEN.x / SCREEN.y, 5.0, 40.0);
        let sun = directx::orthographic(-8.0, 8.0, -8.0, 8.0, -12.0, 12.0)
            * look_at_mat4(FOCUS, FOCUS - TOWARDS_SUN, Vec3::Y);
        rayon::join(
            || {
                self.from_camera.render(
                    &self.faces,
                    lens * look_at_mat4(eye, FOCUS, Vec3::Y),
                    size * 2,
                )
            },
            || self.from_sun.render(&self.faces, sun, UVec2::splat(size.x)),
        );

        canvas.clear(Color::hex(0x12152b), Color::hex(0x2c2750));
        let to_world = self.from_camera.to_samples().inverse();
        // A surface is tested a little way off itself, or it would lie in its own shadow.
        let lift = 24.0 / size.x as f32;
        let shade = |at: UVec2| {
            let sample = self.from_camera.get(at)?;
            let face = self.faces.get(sample.face as usize)?;
            let place = to_world.project_point3((at.as_vec2() + 0.5).extend(sample.depth));
            let sunny = sunlit_share(&self.from_sun, place + face.normal * lift);
            Some(surface_color(face, place, sunny))
        };
        canvas
            .pixels_mut()
            .par_chunks_mut(size.x as usize)
            .enumerate()
            .for_each(|(y, row)| {
                for (x, pixel) in row.iter_mut().enumerate() {
                    let (corner, sky) = (uvec2(x as u32, y as u32) * 2, from_pixel(*pixel));
                    let faces = QUAD.map(|offset| {
                        self.from_camera
                            .get(corner + offset)
                            .map(|sample| sample.face)
                    });
                    let samples = if faces == [faces[0]; 4] {
                        &QUAD[..1]
                    } else {
                        &QUAD
                    };
                    let colors = samples
                        .iter()
                        .map(|offset| shade(corner + offset).unwrap_or(sky));
                    *pixel = to_pixel(colors.sum::<Vec3>() / samples.len() as f32);
                }
            });
    }
}

/// How much of the sun a place sees, blended from the four nearest samples of the sun's view.
fn sunlit_share(from_sun: &View, place: Vec3) -> f32 {
    let at = from_sun.to_samples().transform_point3(place);
    let corner = (at.xy() - 0.5).as_uvec2();
    let Vec2 { x, y } = at.xy() - 0.5 - corner.as_vec2();
    let [a, b, c, d] = QUAD.map(|offset| {
        f32::from(
            from_sun
                .get(corner + offset)
                .is_none_or(|nearest| at.z <= nearest.depth),
        )
    });
    (a + (b - a) * x) * (1.0 - y) + (c + (d - c) * x) * y
}

fn surface_color(face: &Face, place: Vec3, sunny: f32) -> Vec3 {
    let sun = SUNLIGHT * sunny * face.normal.dot(TOWARDS_SUN).max(0.0);
    let sky = SKYLIGHT * (0.85 + 0.25 * face.normal.y + 0.2 * face.normal.x);
    // Edges catch more light, as if they were bevelled.
    let to_edge = |side: Vec3| {
        let (along, squared) = ((place - face.corner).dot(side), side.length_squared());
        along.min(squared - along) / squared.sqrt()
    };
    let bevel = 1.0 + 0.5 * (1.0 - to_edge(face.u).min(to_edge(face.v)) / 0.05).clamp(0.0, 1.0);
    let light = face.material.color.light()
        * ((sun + sky) * bevel).lerp(Vec3::splat(1.3), face.material.glow);
    light.min(Vec3::ONE).map(f32::sqrt)
}

#[solver_action]
fn draw_caption(boxes: Query<&BoxShape>, pads: Query<&Pad>, mut canvas: InMut<Canvas>) {
    let free = pads.iter().filter(|&&pad| pad == Pad::Free).count();
    let detail = format!(
        "{} boxes, {free} of {} pads free",
        boxes.count(),
        pads.count()
    );
    canvas.caption("scene", &detail, Color::WHITE);
}
