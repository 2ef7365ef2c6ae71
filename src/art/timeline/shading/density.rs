//! The more crowded a cell, the stronger its colour.

use super::LiveCell;

pub(super) fn strength(cell: &LiveCell<'_>) -> u8 {
    let is_alive = |&slot: &usize| cell.generation.levels[slot].is_alive();
    match cell.topology.neighbours(cell.slot).filter(is_alive).count() {
        0..=2 => 2,
        3 => 3,
        _ => 4,
    }
}
