//! Colours that components can hold without depending on a drawing crate.

use ecs::transform::glam::Vec3;
use serde::{Deserialize, Serialize};

/// An sRGB colour and its opacity, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color {
    /// Red, green and blue.
    pub rgb: Vec3,
    /// 0 is invisible, and 1 is opaque.
    pub alpha: f32,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(code: u32) -> Self {
        let [_, r, g, b] = code.to_be_bytes();
        let rgb = Vec3::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0);
        Self { rgb, alpha: 1.0 }
    }

    /// This colour with another opacity.
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// This colour moved towards `other`, where an `amount` of 1 goes all the way.
    pub fn mix(self, other: Self, amount: f32) -> Self {
        Self {
            rgb: self.rgb.lerp(other.rgb, amount),
            ..self
        }
    }

    /// Roughly the light that the colour stands for. Unlike sRGB values, these can be added.
    pub fn light(self) -> Vec3 {
        self.rgb * self.rgb
    }
}
