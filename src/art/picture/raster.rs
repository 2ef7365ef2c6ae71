//! Pictures as runs of one ink. A frame is a few thousand runs, so nothing needs a canvas.

use crate::art::frame::Shade;

/// An index into a picture's palette. One person's shades come first, so that a frame without
/// labels needs only three bits a pixel. The labels' inks follow. Then come either the other
/// contestants' shades, or the four colours of dots and their edges on each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ink(pub u8);

impl Ink {
    /// Leaves the previous frame's pixel as it is.
    pub const CLEAR: Self = Self(0);
    pub const BACKGROUND: Self = Self(6);
    /// How much of a pixel a letter covers, for each ink from `BACKGROUND` on.
    pub const COVERAGES: [u8; 6] = [0, 51, 102, 153, 204, 255];

    /// The least coverage that still shows where pixels cannot blend.
    pub const FAINT: f32 = 0.4;

    pub fn of(shade: Shade) -> Self {
        match shade.index() {
            first_owners @ ..5 => Self(1 + first_owners),
            others => Self(1 + others + Self::COVERAGES.len() as u8),
        }
    }

    pub fn dot(colour: usize) -> Self {
        Self(Self::BACKGROUND.0 + (Self::COVERAGES.len() + colour) as u8)
    }

    /// Half a dot's colour, and half that of the square under it.
    pub fn dot_edge(colour: usize, square: Shade) -> Self {
        Self::dot(4 * (1 + usize::from(square.index())) + colour)
    }

    pub fn is_label(self) -> bool {
        (Self::BACKGROUND.0..=Self::label(1.0).0).contains(&self.0)
    }

    /// The nearest ink for a pixel that a letter covers by 0 to 1.
    pub fn label(coverage: f32) -> Self {
        let steps = (Self::COVERAGES.len() - 1) as f32;
        Self(Self::BACKGROUND.0 + (coverage.clamp(0.0, 1.0) * steps).round() as u8)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub ink: Ink,
    pub length: u32,
}

/// A rectangle of a canvas, in reading order. A run may cross the end of a row.
#[derive(Clone, Debug)]
pub(crate) struct Raster {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
    pub runs: Vec<Run>,
}

impl Raster {
    /// A rectangle at the canvas's corner, yet to be filled.
    pub fn new(width: usize, height: usize) -> Self {
        Self { left: 0, top: 0, width, height, runs: Vec::new() }
    }

    /// A rectangle that changes nothing.
    pub fn clear(width: usize, height: usize) -> Self {
        let mut raster = Self::new(width, height);
        raster.push(Ink::CLEAR, width * height);
        raster
    }

    /// Appends pixels. Neighbouring runs never have the same ink.
    pub fn push(&mut self, ink: Ink, length: usize) {
        let length = length as u32;
        match self.runs.last_mut() {
            _ if length == 0 => {}
            Some(last) if last.ink == ink => last.length += length,
            _ => self.runs.push(Run { ink, length }),
        }
    }

    /// Appends the runs of another raster.
    pub fn append(&mut self, other: &Self) {
        if let Some((first, rest)) = other.runs.split_first() {
            self.push(first.ink, first.length as usize);
            self.runs.extend_from_slice(rest);
        }
    }

    /// The same picture with each ink replaced.
    pub fn map(&self, replace: impl Fn(Ink) -> Ink) -> Self {
        let mut mapped = Self { runs: Vec::with_capacity(self.runs.len()), ..*self };
        self.runs.iter().for_each(|run| mapped.push(replace(run.ink), run.length as usize));
        mapped
    }

    /// One byte a pixel.
    pub fn pixels(&self) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(self.width * self.height);
        self.runs
            .iter()
            .for_each(|run| pixels.resize(pixels.len() + run.length as usize, run.ink.0));
        pixels
    }
}
