//! Text as cells: which characters can be spelt, and how a message is set in pages.

mod glyphs;
mod letter;
mod pages;

use deunicode::deunicode_with_tofu;
pub(crate) use pages::{Page, typeset};
use unicode_normalization::UnicodeNormalization;

pub(crate) fn can_spell(character: char) -> bool {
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

/// The text with Latin letters for those that cannot be shown: `Zhang Wei` for 张伟.
pub(crate) fn romanised(text: &str, can_show: impl Fn(char) -> bool) -> String {
    let is_foreign = |character: char| character.is_alphabetic() && !can_show(character);
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.chunk_by(|&a, &b| is_foreign(a) == is_foreign(b));
    let in_latin = |run: &[char]| match String::from_iter(run) {
        foreign if is_foreign(run[0]) => as_name(&deunicode_with_tofu(&foreign, "")),
        shown => shown,
    };
    runs.map(in_latin).collect()
}

/// Romanisation tells sounds apart by capitals and marks, which look like noise in a name.
fn as_name(romanised: &str) -> String {
    let capitalised = |word: &str| -> String {
        let mut letters = word.chars().filter(char::is_ascii_alphanumeric);
        let initial = letters.next().map(|letter| letter.to_ascii_uppercase());
        initial.into_iter().chain(letters.map(|letter| letter.to_ascii_lowercase())).collect()
    };
    romanised.split_whitespace().map(capitalised).collect::<Vec<_>>().join(" ")
}
