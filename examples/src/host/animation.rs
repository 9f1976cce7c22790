//! A looping GIF in which each frame holds only the pixels that changed.

use crate::canvas::Pixel;
use color_quant::NeuQuant;
use ecs::transform::glam::UVec2;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rand::seq::IndexedRandom;
use std::time::Duration;

/// The palette index that means "as before". The lower ones are colours.
const UNCHANGED: u8 = 127;
/// A change of at most this much in each channel is too slight to store.
const TOLERANCE: u8 = 6;

pub(super) struct Animation {
    encoder: Encoder<Vec<u8>>,
    width: u16,
    height: u16,
    /// Each pixel as it was when it was last stored.
    stored: Vec<Option<Pixel>>,
    /// The length of a frame, in hundredths of a second.
    delay: f64,
    /// What rounding has so far taken from the delays, and the next one makes up for.
    owed: f64,
}

impl Animation {
    /// Browsers show no more frames than this in a second.
    pub const MAX_RATE: u32 = 50;

    pub fn new(size: UVec2, frame_length: Duration) -> anyhow::Result<Self> {
        let (width, height) = (size.x.try_into()?, size.y.try_into()?);
        let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let stored = vec![None; size.element_product() as usize];
        let delay = (frame_length.as_secs_f64() * 100.0).max(100.0 / f64::from(Self::MAX_RATE));
        Ok(Self {
            encoder,
            width,
            height,
            stored,
            delay,
            owed: 0.0,
        })
    }

    pub fn push(&mut self, pixels: &[Pixel]) -> anyhow::Result<()> {
        let mut places = Vec::new();
        let mut colors = Vec::new();
        for (place, (&new, old)) in pixels.iter().zip(&mut self.stored).enumerate() {
            if old.is_none_or(|old| (0..3).any(|i| old[i].abs_diff(new[i]) > TOLERANCE)) {
                *old = Some(new);
                places.push(place);
                colors.push(new);
            }
        }

        let palette = learn_palette(&colors);
        let mut indices = vec![UNCHANGED; pixels.len()];
        for (&place, color) in places.iter().zip(&colors) {
            indices[place] = palette.index_of(color) as u8;
        }

        self.owed += self.delay;
        let delay = self.owed.round();
        self.owed -= delay;
        Ok(self.encoder.write_frame(&Frame {
            width: self.width,
            height: self.height,
            delay: delay as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some([palette.color_map_rgb(), vec![0; 3]].concat()),
            buffer: indices.into(),
            ..Frame::default()
        })?)
    }

    /// The bytes of the file.
    pub fn finish(self) -> anyhow::Result<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }
}

/// The quantiser learns badly from few samples and slowly from many, so it gets a fixed number.
fn learn_palette(colors: &[Pixel]) -> NeuQuant {
    const SAMPLES: usize = 30_000;
    let mut random = crate::seeded(0);
    let samples: Vec<Pixel> = (0..SAMPLES)
        .map(|_| colors.choose(&mut random).copied().unwrap_or_default())
        .collect();
    NeuQuant::new(1, UNCHANGED.into(), samples.as_flattened())
}
