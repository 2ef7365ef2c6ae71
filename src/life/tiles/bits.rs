//! Life on whole words: each bit of a word is a cell, and one operation serves them all.
//!
//! A number for each cell is kept as several words, one for each binary digit. Adding such
//! numbers takes the same few logic gates as in hardware.

use crate::life::Rule;

/// A row of cells. Bit 0 is the leftmost.
pub(super) type Row = u32;

/// For each cell, how many are alive of itself and the two beside it.
#[derive(Clone, Copy)]
pub(super) struct RowCount {
    pub ones: Row,
    pub twos: Row,
}

/// For each cell, how many are alive of itself and its eight neighbours.
#[derive(Clone, Copy)]
pub(super) struct BlockCount {
    ones: Row,
    twos: Row,
    fours: Row,
    eights: Row,
}

/// The sum of three bits, and what it carries.
fn add(a: Row, b: Row, c: Row) -> (Row, Row) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

impl RowCount {
    pub fn of(left: Row, middle: Row, right: Row) -> Self {
        let (ones, twos) = add(left, middle, right);
        Self { ones, twos }
    }
}

impl BlockCount {
    pub fn of(above: RowCount, middle: RowCount, below: RowCount) -> Self {
        let (ones, carried_twos) = add(above.ones, middle.ones, below.ones);
        let (twos, fours) = add(above.twos, middle.twos, below.twos);
        let (twos, carried_fours) = add(twos, carried_twos, 0);
        let (fours, eights) = add(fours, carried_fours, 0);
        Self { ones, twos, fours, eights }
    }
}

/// A rule, applied to a row at once.
pub(super) trait RowRule {
    fn next(&self, alive: Row, count: BlockCount) -> Row;
}

/// B3/S23, which most patterns use, in a tenth of [`AnyRule`]'s operations.
pub(super) struct Conway;

impl RowRule for Conway {
    fn next(&self, alive: Row, BlockCount { ones, twos, fours, .. }: BlockCount) -> Row {
        let three = ones & twos & !fours;
        let four = !ones & !twos & fours;
        three | (four & alive)
    }
}

/// For each count from 0 to 9, a row of what a dead cell becomes, and one of what a live cell does.
#[derive(Clone, Debug)]
pub(super) struct AnyRule([(Row, Row); 10]);

impl AnyRule {
    pub fn new(rule: Rule) -> Self {
        let row = |alive: bool| if alive { Row::MAX } else { 0 };
        Self(std::array::from_fn(|count| {
            // A live cell has counted itself.
            let survives = count > 0 && rule.survives(count as u8 - 1);
            (row(rule.is_born(count as u8)), row(survives))
        }))
    }
}

impl RowRule for AnyRule {
    /// Looks the count up in the table, one binary digit at a time.
    #[inline(always)]
    fn next(&self, alive: Row, BlockCount { ones, twos, fours, eights }: BlockCount) -> Row {
        let one_count = |count: usize| choose(alive, self.0[count].0, self.0[count].1);
        let two_counts = |first| choose(ones, one_count(first), one_count(first + 1));
        let four_counts = |first| choose(twos, two_counts(first), two_counts(first + 2));
        let below_eight = choose(fours, four_counts(0), four_counts(4));
        choose(eights, below_eight, two_counts(8))
    }
}

/// Each bit from `if_clear` or `if_set`, as that bit of `switch` says.
fn choose(switch: Row, if_clear: Row, if_set: Row) -> Row {
    if_clear ^ (switch & (if_clear ^ if_set))
}
