//! What a cell can be.

use std::hash::{Hash, Hasher};

/// The state of a cell: 0 is dead, and 1 to 4 are the colours of a live one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub(super) u8);

impl Level {
    /// Level 0.
    pub const DEAD: Self = Self(0);
    /// Level 1, the only live level of classic Life.
    pub const ALIVE: Self = Self(1);
    /// Levels 0 to 4, in order.
    pub const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    /// The level with this number, or `None` above 4.
    pub const fn new(level: u8) -> Option<Self> {
        if level <= 4 { Some(Self(level)) } else { None }
    }

    /// The level's number.
    pub const fn get(self) -> u8 {
        self.0
    }

    /// Whether the level is above 0.
    pub const fn is_alive(self) -> bool {
        self.0 > 0
    }
}

impl From<bool> for Level {
    fn from(alive: bool) -> Self {
        Self(alive.into())
    }
}

impl Hash for Level {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u8(self.0);
    }

    /// One write for a whole year is far quicker than one for each day.
    fn hash_slice<H: Hasher>(levels: &[Self], state: &mut H) {
        state.write(&levels.iter().map(|level| level.0).collect::<Vec<u8>>());
    }
}
