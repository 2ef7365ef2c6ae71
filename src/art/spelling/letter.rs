//! A character as columns of cells, with its accents.

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, char::canonical_combining_class};

use super::glyphs;

/// A bit for each row: an accent, the gap under it, five of the letter, and a mark below.
pub(super) type Column = u8;

pub(super) const ACCENT_ROW: usize = 0;
pub(super) const GAP_ROW: usize = 1;
pub(super) const LETTER_ROWS: Range<usize> = 2..7;
pub(super) const BELOW_ROW: usize = 7;

/// Unicode's combining classes of marks that lie under their letter, attached and apart.
const BELOW: [u8; 2] = [202, 220];
/// These only choose how an emoji looks.
const VARIATION_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

#[derive(Clone)]
pub(super) struct Letter {
    pub character: char,
    pub columns: Vec<Column>,
}

/// The capitals that spell a character: one as a rule, two for ß, and none for a lone accent.
/// `None` if there is no glyph for it.
pub(super) fn letters(character: char, narrow: bool) -> Option<Vec<Letter>> {
    let mut letters: Vec<Letter> = Vec::new();
    for part in character.nfkd().flat_map(char::to_uppercase) {
        match (part, letters.last_mut()) {
            ('\u{300}'..='\u{36f}', Some(letter)) => letter.add_mark(part),
            ('\u{300}'..='\u{36f}' | ' ', _) => {}
            _ if VARIATION_SELECTORS.contains(&part) => {}
            _ => letters.push(Letter::new(part, narrow)?),
        }
    }
    Some(letters)
}

impl Letter {
    fn new(character: char, narrow: bool) -> Option<Self> {
        let rows = glyphs::rows(character, narrow)?;
        let column = |x: usize| {
            let cells = rows.iter().zip(LETTER_ROWS).filter(|(row, _)| row.as_bytes()[x] == b'#');
            cells.map(|(_, y)| 1 << y).sum()
        };
        Some(Self { character, columns: (0..rows[0].len()).map(column).collect() })
    }

    /// One row cannot slant, so an acute lies to the right and a grave to the left.
    fn add_mark(&mut self, mark: char) {
        let is_below = BELOW.contains(&canonical_combining_class(mark));
        let last = self.columns.len() - 1;
        let covers = |x: usize| match mark {
            _ if is_below => x == last.div_ceil(2),
            '\u{300}' => x < 2,
            '\u{301}' => x + 2 > last,
            // A diaeresis, and a double acute.
            '\u{308}' | '\u{30b}' => x == 0 || x == last,
            // A tilde, and a macron.
            '\u{303}' | '\u{304}' => true,
            _ => x == last / 2 || x == last.div_ceil(2),
        };
        let row = if is_below { BELOW_ROW } else { ACCENT_ROW };
        for (x, column) in self.columns.iter_mut().enumerate() {
            *column |= Column::from(covers(x)) << row;
        }
    }
}
