//! Lettering for the raster formats, in Noto Sans.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};

use super::{Ink, Raster};

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(notosans::REGULAR_TTF).expect("the built-in font is valid")
});

/// ab_glyph sizes a font by its line height, and CSS by its em.
fn em(size: usize) -> PxScale {
    PxScale::from(size as f32 * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0))
}

/// Each letter starts on a whole pixel, which keeps small text crisp.
fn advance(letter: char, size: usize) -> usize {
    FONT.as_scaled(em(size)).h_advance(FONT.glyph_id(letter)).round() as usize
}

pub(super) fn width(text: &str, size: usize) -> usize {
    text.chars().map(|letter| advance(letter, size)).sum()
}

/// One line of text on the background, as a raster for each row of pixels.
/// What does not fit in `width × height` is cut off.
pub(super) fn line(
    text: &str,
    size: usize,
    baseline: usize,
    (width, height): (usize, usize),
) -> Vec<Raster> {
    let mut coverage = vec![0.0; width * height];
    let mut pen = 0;
    for letter in text.chars() {
        let glyph = FONT
            .glyph_id(letter)
            .with_scale_and_position(em(size), point(pen as f32, baseline as f32));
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
    let rows = coverage.chunks(width).map(|pixels| {
        let mut row = Raster::new(width, 1);
        pixels.iter().for_each(|&covered| row.push(Ink::label(covered), 1));
        row
    });
    rows.collect()
}
