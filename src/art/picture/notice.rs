//! A message in the graph's place, for errors.

use super::{Ink, Raster, text};
use crate::life::Level;

const MOST_LINES: usize = 4;

/// A heading and a few lines of text, laid out in CSS pixels on a canvas of the graph's size.
pub(crate) struct Notice {
    /// Each line's text, size and baseline.
    pub lines: Vec<(String, usize, usize)>,
}

impl Notice {
    pub const WIDTH: usize = 710;
    pub const HEIGHT: usize = 103;
    pub const TEXT_LEFT: usize = 76;
    /// A glider stands beside the text: each cell's left edge, top edge and level.
    pub const GLIDER: [(usize, usize, u8); 9] = [
        (20, 33, 0),
        (33, 33, 2),
        (46, 33, 0),
        (20, 46, 0),
        (33, 46, 0),
        (46, 46, 3),
        (20, 59, 1),
        (33, 59, 3),
        (46, 59, 4),
    ];
    const HEADING: (usize, usize) = (16, 22);
    const BODY: (usize, usize) = (12, 16);

    pub fn new(heading: &str, message: &str) -> Self {
        // An SVG is set in the reader's font, which may run wider than ours.
        let room = (Self::WIDTH - Self::TEXT_LEFT) * 9 / 10;
        let mut body: Vec<String> = Vec::new();
        for word in message.split_whitespace() {
            match body.last_mut() {
                Some(line) if text::width(&format!("{line} {word}"), Self::BODY.0) <= room => {
                    line.extend([" ", word]);
                }
                _ => body.push(word.into()),
            }
        }
        body.truncate(MOST_LINES);
        let mut top = (Self::HEIGHT - Self::HEADING.1 - body.len() * Self::BODY.1) / 2;
        let styled = [(heading.into(), Self::HEADING)]
            .into_iter()
            .chain(body.into_iter().map(|line| (line, Self::BODY)));
        let lines = styled.map(|(text, (size, leading))| {
            top += leading;
            (text, size, top - leading + size)
        });
        Self { lines: lines.collect() }
    }

    pub fn paint(&self, scale: usize) -> Raster {
        let mut raster = Raster::new(Self::WIDTH * scale, Self::HEIGHT * scale);
        let room = (Self::WIDTH - Self::TEXT_LEFT) * scale;
        let mut lettered = vec![None; raster.height];
        for (text, size, baseline) in &self.lines {
            let rows = text::line(text, size * scale, size * scale, (room, size * 4 / 3 * scale));
            lettered[(baseline - size) * scale..]
                .iter_mut()
                .zip(rows)
                .for_each(|(line, row)| *line = Some(row));
        }
        for (y, row) in lettered.iter().enumerate() {
            let mut pen = 0;
            for (left, top, level) in Self::GLIDER {
                if let Some(line) =
                    y.checked_sub(top * scale).filter(|&line| line < super::CELL * scale)
                {
                    let inset = super::paint::inset(line, scale);
                    raster.push(Ink::BACKGROUND, left * scale + inset - pen);
                    raster.push(
                        Ink::level(Level::ALL[usize::from(level)]),
                        super::CELL * scale - 2 * inset,
                    );
                    pen = (left + super::CELL) * scale - inset;
                }
            }
            raster.push(Ink::BACKGROUND, Self::TEXT_LEFT * scale - pen);
            match row {
                Some(row) => raster.append(row),
                None => raster.push(Ink::BACKGROUND, room),
            }
        }
        raster
    }
}
