//! Breaking a message into lines, and the lines into pages that fit a board.

use unicode_normalization::UnicodeNormalization;

use super::letter::{ACCENT_ROW, BELOW_ROW, Column, GAP_ROW, LETTER_ROWS, Letter, letters};

/// A way to set a text.
#[derive(Clone, Copy)]
struct Face {
    /// Cells across for each cell of a glyph.
    zoom: usize,
    narrow: bool,
    /// A glyph's columns between letters.
    letter_gap: usize,
}

/// From the easiest to read over a busy graph.
const FACES: [Face; 5] = [
    Face { zoom: 3, narrow: false, letter_gap: 1 },
    Face { zoom: 2, narrow: false, letter_gap: 1 },
    Face { zoom: 1, narrow: false, letter_gap: 2 },
    Face { zoom: 1, narrow: false, letter_gap: 1 },
    Face { zoom: 1, narrow: true, letter_gap: 1 },
];
/// The columns that a space adds between two letters.
const SPACE: usize = 2;
/// Rows between lines where there is room. Otherwise there is one.
const LINE_GAP: usize = 2;
/// A word that is too long for a line may be broken after one of these.
const JOINTS: [char; 4] = ['-', '_', '.', '/'];
/// No letter can be read through fewer columns.
const MIN_COLUMNS: usize = 3;

/// As high as the board that it was set for, and as wide or wider. A wider one has to scroll.
pub(crate) struct Page {
    pub width: usize,
    cells: Vec<bool>,
}

impl Page {
    pub fn has_cell(&self, x: usize, y: usize) -> bool {
        self.cells[y * self.width + x]
    }
}

/// The text, centred on as few pages as it can be. Characters without a glyph are left out.
/// A board that is too small for a letter gets no page.
pub(crate) fn typeset(text: &str, columns: usize, rows: usize) -> Vec<Page> {
    let settings = FACES.into_iter().filter_map(|face| Setting::new(text, face, columns, rows));
    let best =
        settings.min_by_key(|setting| (setting.overflow(), setting.cuts, setting.pages().count()));
    best.iter().flat_map(|best| best.pages().map(|lines| best.draw(lines, columns, rows))).collect()
}

type Line = Vec<Column>;

/// A text in lines, in one face. Its lengths count a glyph's cells.
struct Setting {
    face: Face,
    columns: usize,
    /// The bits of a [`Column`] that each line shows, from the top.
    line_rows: Vec<usize>,
    lines_a_page: usize,
    lines: Vec<Line>,
    /// How often a word has been broken.
    cuts: usize,
}

impl Setting {
    fn new(text: &str, face: Face, columns: usize, rows: usize) -> Option<Self> {
        let (columns, rows) = (columns / face.zoom, rows / face.zoom);
        if columns < MIN_COLUMNS || rows < LETTER_ROWS.len() {
            return None;
        }
        let spelt =
            |word: &str| word.nfc().filter_map(|c| letters(c, face.narrow)).flatten().collect();
        let words: Vec<Vec<Letter>> = text.split_whitespace().map(spelt).collect();
        let line_rows = line_rows(&words.concat(), rows);
        let lines_a_page = (rows + 1) / (line_rows.len() + 1);
        let mut setting =
            Self { face, columns, line_rows, lines_a_page, lines: Vec::new(), cuts: 0 };
        words.iter().filter(|word| !word.is_empty()).for_each(|word| setting.add_word(word));
        Some(setting)
    }

    fn add_word(&mut self, word: &[Letter]) {
        let (whole, gap) = (self.joined(word), self.face.letter_gap);
        if whole.len() <= self.columns {
            return self.add(whole, gap + SPACE);
        }
        let parts = word.split_inclusive(|letter| JOINTS.contains(&letter.character));
        let pieces: Vec<Line> = parts.flat_map(|part| self.over_lines(part)).collect();
        self.cuts += pieces.len() - 1;
        for (place, piece) in pieces.into_iter().enumerate() {
            self.add(piece, if place == 0 { gap + SPACE } else { gap });
        }
    }

    /// The letters in even pieces that fit the lines of one page, or else whole.
    fn over_lines(&self, letters: &[Letter]) -> Vec<Line> {
        let in_pieces = |count: usize| {
            letters.chunks(letters.len().div_ceil(count)).map(|piece| self.joined(piece))
        };
        let fits = |&count: &usize| in_pieces(count).all(|piece| piece.len() <= self.columns);
        in_pieces((1..=self.lines_a_page).find(fits).unwrap_or(1)).collect()
    }

    fn joined(&self, letters: &[Letter]) -> Line {
        let columns: Vec<&[Column]> = letters.iter().map(|letter| &letter.columns[..]).collect();
        columns.join(&vec![0; self.face.letter_gap][..])
    }

    /// Puts a piece on the last line, this far from what is there, or else on a new line.
    fn add(&mut self, piece: Line, gap: usize) {
        match self.lines.last_mut() {
            Some(line) if line.len() + gap + piece.len() <= self.columns => {
                line.resize(line.len() + gap, 0);
                line.extend(piece);
            }
            _ => self.lines.push(piece),
        }
    }

    /// The columns that have to scroll into view.
    fn overflow(&self) -> usize {
        self.lines.iter().map(|line| line.len().saturating_sub(self.columns) * self.face.zoom).sum()
    }

    /// A line that scrolls has a page to itself.
    fn pages(&self) -> impl Iterator<Item = &[Line]> {
        let both_fit = |a: &Line, b: &Line| a.len().max(b.len()) <= self.columns;
        self.lines.chunk_by(both_fit).flat_map(|lines| lines.chunks(self.lines_a_page))
    }

    fn draw(&self, lines: &[Line], columns: usize, rows: usize) -> Page {
        let zoom = self.face.zoom;
        let line_height = self.line_rows.len() * zoom;
        let height_with = |gap: usize| lines.len() * (line_height + gap) - gap;
        let gap = if height_with(LINE_GAP * zoom) <= rows { LINE_GAP * zoom } else { zoom };
        let width = lines.iter().map(|line| line.len() * zoom).fold(columns, usize::max);
        let mut cells = vec![false; width * rows];
        for (place, line) in lines.iter().enumerate() {
            let left = (width - line.len() * zoom) / 2;
            let top = (rows - height_with(gap)) / 2 + place * (line_height + gap);
            for y in 0..line_height {
                let row = &mut cells[(top + y) * width + left..][..line.len() * zoom];
                for (x, cell) in row.iter_mut().enumerate() {
                    *cell = line[x / zoom] >> self.line_rows[y / zoom] & 1 == 1;
                }
            }
        }
        Page { width, cells }
    }
}

/// The letters' own rows, and as many of their marks' as there is room for.
fn line_rows(letters: &[Letter], room: usize) -> Vec<usize> {
    let used =
        letters.iter().flat_map(|letter| &letter.columns).fold(0, |all, column| all | column);
    let has = |row: usize| used >> row & 1 == 1;
    let extras =
        [(ACCENT_ROW, has(ACCENT_ROW)), (BELOW_ROW, has(BELOW_ROW)), (GAP_ROW, has(ACCENT_ROW))];
    let wanted = extras.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(row, _)| row);
    let mut rows: Vec<usize> = LETTER_ROWS.chain(wanted).take(room).collect();
    rows.sort_unstable();
    rows
}
