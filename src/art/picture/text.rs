//! Measuring text, and lettering it for the raster formats, in Noto Sans.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, PxScale, ScaleFont, point};

use super::Room;
use crate::art::spelling::romanised;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(notosans::REGULAR_TTF).expect("the built-in font is valid")
});

/// ab_glyph sizes a font by its line height, and CSS by its em.
fn em(size: usize) -> PxScale {
    PxScale::from(size as f32 * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0))
}

fn has_glyph(letter: char) -> bool {
    FONT.glyph_id(letter) != GlyphId(0)
}

/// The characters that lettering romanises or leaves out, because the font would draw a box for them.
pub(crate) fn unprintable(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&letter| !has_glyph(letter))
}

/// Each letter starts on a whole pixel, which keeps small text crisp.
fn advance(letter: char, size: usize) -> usize {
    FONT.as_scaled(em(size)).h_advance(FONT.glyph_id(letter)).round() as usize
}

/// The letters that stand for a text in this font.
fn printed(text: &str) -> Vec<char> {
    romanised(text, has_glyph).chars().filter(|&letter| has_glyph(letter)).collect()
}

pub(super) fn width(text: &str, size: usize) -> usize {
    printed(text).into_iter().map(|letter| advance(letter, size)).sum()
}

/// An SVG is set in the reader's font, which may run wider than ours and have more characters.
/// Those take a square each at most.
pub(super) fn width_in_any_font(text: &str, size: u8) -> usize {
    let size = usize::from(size);
    let shared = text.replace(|letter| !has_glyph(letter), "");
    let in_svg = (width(&shared, size) * 10).div_ceil(9) + unprintable(text).count() * size;
    in_svg.max(width(text, size))
}

/// This many CSS pixels, for text of this size.
pub(super) fn room_for(size: u8, width: usize) -> Room<impl Fn(&str) -> usize> {
    Room { width, measure: move |text: &str| width_in_any_font(text, size) }
}

/// A line of text as how much of each pixel it covers, from 0 to 1.
pub(super) struct Lettering {
    pub width: usize,
    /// Row by row. The baseline is `size` rows down.
    pub coverage: Vec<f32>,
}

pub(super) fn letter(text: &str, size: usize) -> Lettering {
    // The last letter may lean past its advance.
    let (width, height) = (width(text, size) + size / 4 + 1, size * 4 / 3);
    let mut coverage = vec![0.0; width * height];
    let mut pen = 0;
    for letter in printed(text) {
        let position = point(pen as f32, size as f32);
        let glyph = FONT.glyph_id(letter).with_scale_and_position(em(size), position);
        pen += advance(letter, size);
        let Some(outline) = FONT.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, covered| {
            let x = usize::try_from(corner.x as i64 + i64::from(x)).ok().filter(|&x| x < width);
            let y = usize::try_from(corner.y as i64 + i64::from(y)).ok().filter(|&y| y < height);
            if let (Some(x), Some(y)) = (x, y) {
                coverage[y * width + x] += covered;
            }
        });
    }
    Lettering { width, coverage }
}
