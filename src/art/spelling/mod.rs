//! Text as cells: which characters can be spelt, and how a message is set in pages.

mod glyphs;
mod letter;
mod pages;

pub(crate) use pages::{Page, typeset};
use unicode_normalization::UnicodeNormalization;

fn can_spell(character: char) -> bool {
    character.is_whitespace() || letter::letters(character, false).is_some()
}

/// The characters of a text that have no glyph.
pub(crate) fn unspellable(text: &str) -> impl Iterator<Item = char> {
    text.nfc().filter(|&character| !can_spell(character))
}

/// Whether anything is left to read once those are left out.
pub(crate) fn is_legible(text: &str) -> bool {
    text.nfc().any(|character| character.is_alphanumeric() && can_spell(character))
}

/// Whether a character is no text at all: a terminal would obey it, or XML refuse it.
pub(crate) fn is_unwritable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// `日 (U+65E5)`, which names a character even where it cannot be shown.
pub(crate) fn named(character: char) -> String {
    format!("{} (U+{:04X})", character.escape_debug(), u32::from(character))
}
