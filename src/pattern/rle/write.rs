//! Writing a pattern as RLE.

use crate::pattern::{Pattern, rule::grid_suffix};

const LINE_LENGTH: usize = 70;

pub(in crate::pattern) fn write(pattern: &Pattern) -> String {
    let grid = grid_suffix(pattern.topology);
    let rule = pattern.rule.map(|rule| format!(", rule = {rule}{grid}")).unwrap_or_default();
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
