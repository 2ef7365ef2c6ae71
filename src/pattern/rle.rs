//! Run-length encoding: `x = 3, y = 3`, then `bo$2bo$3o!`.

use super::{
    LONGEST_SIDE, Pattern, PatternError,
    lines::{Line, Lines, cell},
};
use crate::text::quoted;

const LINE_LENGTH: usize = 70;

fn is_header(line: &Line<'_>) -> bool {
    line.text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

fn is_runs(text: &str) -> bool {
    text.contains(['$', '!']) && text.chars().all(|c| c.is_ascii_digit() || "bo$!".contains(c))
}

/// `None` if it is not RLE. A bare `bo$2bo$3o!`, as people paste it, needs no header.
pub(super) fn read(all: Lines<'_>) -> Option<Result<Pattern, PatternError>> {
    let mut lines = all.clone();
    let Some(header) = lines.header(is_header) else {
        let first = all.clone().content().find(|line| !line.is_title())?;
        return is_runs(first.text).then(|| runs(first, all.skip(first.number - 1), None));
    };
    Some(header.and_then(|header| {
        let fields = header.text.to_ascii_lowercase();
        // The rule comes last, and may hold a comma itself.
        let (size, rule) = match fields.split_once("rule") {
            Some((size, rule)) => (
                size,
                Some(header.rule(
                    header.text[fields.len() - rule.len()..].trim().trim_start_matches('=').trim(),
                )?),
            ),
            None => (fields.as_str(), None),
        };
        let words: Vec<&str> = size
            .split(|c: char| c.is_whitespace() || ",;=".contains(c))
            .filter(|word| !word.is_empty())
            .take(5)
            .collect();
        let ["x", width, "y", height] = words[..] else {
            return Err(header.error(format!(
                "expected a header like x = 3, y = 3, rule = B3/S23, not {}",
                quoted(header.text)
            )));
        };
        let size =
            (header.number("x", width, LONGEST_SIDE)?, header.number("y", height, LONGEST_SIDE)?);
        Ok(Pattern { rule, ..runs(header, lines, Some(size))? })
    }))
}

fn runs<'a>(
    mut last: Line<'a>,
    lines: impl Iterator<Item = Line<'a>> + Clone,
    size: Option<(usize, usize)>,
) -> Result<Pattern, PatternError> {
    let (width, height) = size.unwrap_or((LONGEST_SIDE, LONGEST_SIDE));
    let bound = if size.is_some() { "the header's" } else { "the limit of" };
    let (mut cells, mut x, mut y, mut count) = (Vec::new(), 0, 0, None::<usize>);
    let mut used = (0, 0);
    for line in lines.clone().filter(|line| !line.text.is_empty() && !line.text.starts_with('#')) {
        last = line;
        for mark in line.text.chars().filter(|mark| !mark.is_whitespace()) {
            if let Some(digit) = mark.to_digit(10) {
                let is_first = count.is_none();
                count = Some(count.unwrap_or(0) * 10 + digit as usize)
                    .filter(|count| (1..=LONGEST_SIDE).contains(count));
                count.ok_or_else(|| {
                    line.error(match digit {
                        0 if is_first => {
                            "a count cannot start with 0: a live cell is the letter o".into()
                        }
                        _ => format!("a count runs from 1 to the limit of {LONGEST_SIDE}"),
                    })
                })?;
                continue;
            }
            let length = count.take();
            let alive = match (mark, length) {
                ('!', Some(_)) => return Err(line.error("a count stands before the final !")),
                ('!', None) => {
                    check_remarks(line, lines)?;
                    let (width, height) = size.unwrap_or(used);
                    return Ok(Pattern::new(width, height, cells));
                }
                ('$', _) => {
                    (x, y) = (0, length.unwrap_or(1).saturating_add(y));
                    continue;
                }
                ('b' | 'B', _) => false,
                _ => cell(mark).ok_or_else(|| {
                    line.error(format!(
                        "{mark:?} is not RLE, which has counts, b, o, $ and a final !"
                    ))
                })?,
            };
            let end = x + length.unwrap_or(1);
            if y >= height {
                return Err(line.error(format!("there are more rows than {bound} y = {height}")));
            }
            if end > width {
                return Err(line.error(format!("row {} is longer than {bound} x = {width}", y + 1)));
            }
            if alive {
                line.check_population(cells.len() + end - x)?;
                cells.extend((x..end).map(|x| (x, y)));
            }
            (x, used) = (end, (used.0.max(end), y + 1));
        }
    }
    Err(last.error("the pattern has no final !, so it may be cut off"))
}

/// Anything may follow the final `!`, unless it is plainly more cells.
fn check_remarks<'a>(
    end: Line<'a>,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<(), PatternError> {
    let rest = Line { text: end.text.split_once('!').unwrap_or_default().1.trim(), ..end };
    let mut remarks = [rest].into_iter().chain(lines.filter(|line| line.number > end.number));
    let more =
        remarks.find(|line| is_header(line) || is_runs(line.text) && line.text.contains('o'));
    more.map_or(Ok(()), |line| {
        Err(line.error("more cells follow the final !, but a file holds one pattern"))
    })
}

pub(super) fn write(pattern: &Pattern) -> String {
    let rule = pattern.rule.map(|rule| format!(", rule = {rule}")).unwrap_or_default();
    let mut text = format!("x = {}, y = {}{rule}\n", pattern.width, pattern.height);
    let mut line_start = text.len();
    let mut put = |count: usize, mark: char| {
        let run = match count {
            0 => return,
            1 => mark.to_string(),
            _ => format!("{count}{mark}"),
        };
        if text.len() - line_start + run.len() > LINE_LENGTH {
            text.push('\n');
            line_start = text.len();
        }
        text += &run;
    };
    let mut pen = (0, 0);
    for run in pattern.cells.chunk_by(|a, b| (a.0 + 1, a.1) == *b) {
        let (x, y) = run[0];
        put(y - pen.1, '$');
        put(if y == pen.1 { x - pen.0 } else { x }, 'b');
        put(run.len(), 'o');
        pen = (x + run.len(), y);
    }
    put(1, '!');
    text + "\n"
}
