//! The files that lie among patterns but that we do not read, so that a refusal can name them.

use super::{
    GZIP_SIGNATURE, PatternError,
    lines::{Lines, is_blank},
};

const SAVE_AS_RLE: &str = "open it in Golly, and save it as RLE";

fn refusal(format: &str, advice: &str) -> PatternError {
    PatternError::whole(format!("it is {format}, which is not read: {advice}"))
}

pub(super) fn check_bytes(bytes: &[u8]) -> Result<(), PatternError> {
    Err(match bytes {
        _ if bytes.starts_with(&GZIP_SIGNATURE) => refusal("gzip data", "unpack it first"),
        [b'P', b'K', 3, 4, ..] => refusal("a zip archive", "unpack it first"),
        [0x89, b'P', b'N', b'G', ..] => refusal("a PNG image", SAVE_AS_RLE),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => refusal("a GIF image", SAVE_AS_RLE),
        _ => return Ok(()),
    })
}

pub(super) fn check_text(lines: Lines<'_>) -> Result<(), PatternError> {
    let mut has_mcell_header = false;
    // What follows the end of an RLE pattern says nothing of the file.
    let ends_rle = |text: &str| text.ends_with("o!");
    for line in lines.clone() {
        let starts_with_any = |starts: &[&str]| starts.iter().any(|s| line.text.starts_with(s));
        has_mcell_header |= line.text.starts_with("#MCell");
        if line.text.starts_with("[M2]") {
            return Err(refusal("in Golly's macrocell format", SAVE_AS_RLE));
        } else if has_mcell_header && line.text.split(is_blank).next() == Some("#L") {
            return Err(refusal("in MCell's format", SAVE_AS_RLE));
        } else if line.is_comment() {
            continue;
        } else if line.text.ends_with("golly()") {
            return Err(refusal("a Lua script", SAVE_AS_RLE));
        } else if starts_with_any(&["import golly", "from golly ", "from glife"]) {
            return Err(refusal("a Python script", SAVE_AS_RLE));
        } else if line.text.starts_with("@RULE") {
            return Err(refusal("a rule table", "only Life-like rules such as B3/S23 are played"));
        } else if ends_rle(line.text) {
            return Ok(());
        }
    }
    if is_dblife(lines) {
        return Err(refusal("in David Bell's dblife format", SAVE_AS_RLE));
    }
    Ok(())
}

/// Like plaintext, but with counts: `23.O15.3O`.
fn is_dblife(mut lines: Lines<'_>) -> bool {
    let mut rows = lines.clone().content().map(|line| line.text);
    let first = lines.find(|line| !line.text.is_empty());
    let starts_with_comment = first.is_some_and(|line| line.text.starts_with('!'));
    starts_with_comment
        && rows.clone().all(|row| row.chars().all(|c| c.is_ascii_digit() || ".O".contains(c)))
        && rows.any(|row| row.contains('O') && row.contains(|c: char| c.is_ascii_digit()))
}
