//! The younger a cell, the stronger its colour, so that whatever moves stands out.

use super::LiveCell;

pub(super) fn strength(cell: &LiveCell<'_>) -> u8 {
    match cell.age {
        0 => 4,
        1 | 2 => 3,
        _ => 2,
    }
}
