//! One cell of the immunity world, and how it wears.

use std::{fmt, sync::Arc};

use super::Change;

/// How many steps of each stress a cell can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Immunity {
    /// Against having fewer than two neighbours.
    pub under: u8,
    /// Against having more than three.
    pub over: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Life {
    born_with: Immunity,
    left: Immunity,
    degrading: bool,
}

/// A place in a [`World`](super::World), alive or dead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    x: usize,
    y: usize,
    pub(super) name: Option<Arc<str>>,
    pub(super) age: u64,
    life: Option<Life>,
}

impl Cell {
    pub(super) fn dead(x: usize, y: usize) -> Self {
        Self { x, y, name: None, age: 0, life: None }
    }

    /// Its column.
    pub fn x(&self) -> usize {
        self.x
    }

    /// Its row.
    pub fn y(&self) -> usize {
        self.y
    }

    /// Its name, which plays no part in the game and outlasts deaths.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Steps since it was last born or last died.
    pub fn age(&self) -> u64 {
        self.age
    }

    /// Whether it is alive, degrading or not.
    pub fn is_alive(&self) -> bool {
        self.life.is_some()
    }

    /// Whether it lived through the last step under stress.
    pub fn is_degrading(&self) -> bool {
        self.life.is_some_and(|life| life.degrading)
    }

    /// The immunity it has left, or `None` while it is dead.
    pub fn immunity(&self) -> Option<Immunity> {
        self.life.map(|life| life.left)
    }

    pub(super) fn be_born(&mut self, immunity: Immunity) {
        self.age = 0;
        self.life = Some(Life { born_with: immunity, left: immunity, degrading: false });
    }

    pub(super) fn die(&mut self) {
        self.age = 0;
        self.life = None;
    }

    /// Wears or mends a live cell for one step. Gives the cause if that is fatal.
    pub(super) fn endure(&mut self, neighbours: u8, recovery: bool) -> Option<Change> {
        let Life { born_with, left, degrading } = self.life.as_mut()?;
        *degrading = !matches!(neighbours, 2 | 3);
        let (immunity, cause) = match neighbours {
            0 | 1 => (&mut left.under, Change::DiedOfUnderpopulation),
            2 | 3 => {
                if recovery {
                    left.under = left.under.saturating_add(1).min(born_with.under);
                    left.over = left.over.saturating_add(1).min(born_with.over);
                }
                return None;
            }
            _ => (&mut left.over, Change::DiedOfOverpopulation),
        };
        *immunity = immunity.saturating_sub(1);
        (*immunity == 0).then_some(cause)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{name} ")?;
        }
        write!(f, "({}, {}): ", self.x, self.y)?;
        let Some(Life { born_with, left, degrading }) = self.life else {
            return write!(f, "dead, age {}", self.age);
        };
        let state = if degrading { "degrading" } else { "alive" };
        write!(
            f,
            "{state}, age {}, immunity {}/{} under, ",
            self.age, left.under, born_with.under
        )?;
        write!(f, "{}/{} over", left.over, born_with.over)
    }
}
