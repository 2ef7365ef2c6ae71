//! GIF, a frame at a time, for files and for streams.

use std::{borrow::Cow, time::Duration};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::lzw;
use crate::art::picture::{Background, Colours, Ink, Raster};

/// The byte that ends a GIF.
pub(crate) const TRAILER: u8 = b';';

/// Writing to memory fails only for a palette or a code size that we never make.
const VALID: &str = "the palette and code size are valid";

/// Writes one GIF, and hands its bytes over piece by piece.
pub(crate) struct GifWriter {
    encoder: Encoder<Vec<u8>>,
    transparent: bool,
}

impl GifWriter {
    /// Starts a GIF that plays once. Neither side may exceed 65,535 pixels.
    pub fn new(width: usize, height: usize, colours: &Colours) -> Self {
        let palette: Vec<u8> = colours.palette().flat_map(|(colour, _)| colour.0).collect();
        let encoder = Encoder::new(Vec::new(), width as u16, height as u16, &palette).expect(VALID);
        Self { encoder, transparent: colours.background == Background::Transparent }
    }

    /// Makes the GIF loop for ever.
    pub fn looping(mut self) -> Self {
        self.encoder.set_repeat(Repeat::Infinite).expect(VALID);
        self
    }

    /// Draws a frame over the previous ones, and gives what has been written since the last call.
    pub fn frame(&mut self, raster: &Raster, delay: Duration) -> Vec<u8> {
        self.write(raster, delay, DisposalMethod::Keep)
    }

    /// A frame that leaves the canvas empty, as nothing drawn over it could.
    pub fn erase(&mut self, width: usize, height: usize, delay: Duration) -> Vec<u8> {
        self.write(&Raster::clear(width, height), delay, DisposalMethod::Background)
    }

    fn write(&mut self, raster: &Raster, delay: Duration, dispose: DisposalMethod) -> Vec<u8> {
        let raster = if self.transparent {
            Cow::Owned(raster.map(without_blending))
        } else {
            Cow::Borrowed(raster)
        };
        let data = lzw::compress(&raster.runs);
        self.encoder.get_mut().reserve(data.len() + data.len() / 255 + 24);
        let frame = Frame {
            delay: ((delay.as_millis() + 5) / 10) as u16,
            dispose,
            transparent: Some(Ink::CLEAR.0),
            left: raster.left as u16,
            top: raster.top as u16,
            width: raster.width as u16,
            height: raster.height as u16,
            buffer: data.into(),
            ..Frame::default()
        };
        self.encoder.write_lzw_pre_encoded_frame(&frame).expect(VALID);
        std::mem::take(self.encoder.get_mut())
    }
}

/// A GIF pixel is opaque or clear, and an edge blended with one background is a halo on another.
fn without_blending(ink: Ink) -> Ink {
    match ink.0 {
        cell if cell < Ink::BACKGROUND.0 => ink,
        faint if faint < Ink::label(0.4).0 => Ink::CLEAR,
        _ => Ink::label(1.0),
    }
}

/// A whole GIF of one picture.
pub(crate) fn still(raster: &Raster, colours: &Colours) -> Vec<u8> {
    let mut bytes =
        GifWriter::new(raster.width, raster.height, colours).frame(raster, Duration::ZERO);
    bytes.push(TRAILER);
    bytes
}
