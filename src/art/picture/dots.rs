//! The game as round dots over the graph: their sizes, and their outline in pixels.

use super::CELL;
use crate::art::frame::Shade;

/// In CSS pixels, from the faintest strength. The largest just fits its cell.
const RADII: [f32; 4] = [1.6, 3.2, 4.2, 5.0];
/// A pixel whose centre is within this of a dot's outline is half the dot's colour.
const EDGE: f32 = 0.25;

/// The dot of a shade.
#[derive(Clone, Copy)]
pub(crate) struct Dot {
    /// Its place in [`RADII`].
    pub size: usize,
    /// Its place among the four colours of dots.
    pub colour: usize,
}

impl Dot {
    /// Its size shows the shade's strength. So does its colour, unless that has to show an owner.
    pub fn of(shade: Shade, is_contest: bool) -> Option<Self> {
        let size = usize::from(shade.strength()).checked_sub(1)?;
        Some(Self { size, colour: if is_contest { shade.owner().into() } else { size } })
    }

    pub fn radius(self) -> f32 {
        RADII[self.size]
    }
}

/// Where a line of pixels meets a dot, counted from either side of the cell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Chord {
    pub before_edge: usize,
    pub before_fill: usize,
}

/// For each size of dot, on one line of a cell that is `cell` pixels wide.
/// No dot reaches into the `inset` that the corners take from that line.
pub(super) fn chords(line: usize, cell: usize, inset: usize) -> [Chord; RADII.len()] {
    let centre = cell as f32 / 2.0;
    let above_centre = centre - (line as f32 + 0.5);
    // The pixels whose centres lie before a circle, up to the middle of the cell.
    let before = |radius: f32| {
        let half_chord_squared = radius.powi(2) - above_centre.powi(2);
        if half_chord_squared < 0.0 {
            return cell.div_ceil(2);
        }
        (centre - half_chord_squared.sqrt() - 0.5).ceil().max(inset as f32) as usize
    };
    RADII.map(|radius| {
        // However small the cell, a dot keeps a pixel.
        let radius = (radius * cell as f32 / CELL as f32).max(0.5);
        Chord { before_edge: before(radius + EDGE), before_fill: before(radius - EDGE) }
    })
}
