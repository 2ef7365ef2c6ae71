//! A colour for each contestant. They are the same in every theme, since they were chosen to
//! stay apart for readers with any of the three kinds of colour blindness.

use super::Rgb;
use crate::art::frame::MOST_OWNERS;

const ON_LIGHT: [u32; MOST_OWNERS] = [0x0b5fd7, 0xe8890c, 0x8c1248, 0x2bb5a0];
const ON_DARK: [u32; MOST_OWNERS] = [0x4d8dff, 0xffb224, 0xd6336c, 0xb8f5e0];
/// How much of its owner's colour each strength has, out of 255. The rest is the empty cell's.
const STRENGTHS: [u8; 4] = [105, 180, 220, 255];

/// Each contestant's four shades, from the faintest.
pub(super) fn shades(own: Option<[Rgb; MOST_OWNERS]>, empty: Rgb) -> [[Rgb; 4]; MOST_OWNERS] {
    let is_dark = empty.contrast(Rgb::hex(0xffffff)) > empty.contrast(Rgb::hex(0));
    let colours = own.unwrap_or(if is_dark { ON_DARK } else { ON_LIGHT }.map(Rgb::hex));
    colours.map(|colour| STRENGTHS.map(|strength| empty.mixed_with(colour, strength)))
}
