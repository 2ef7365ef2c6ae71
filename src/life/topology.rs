//! The shape of a universe: along each axis it is endless, ends, or comes round.

use super::Edges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    /// Every `i64`, with the last beside the first.
    Endless,
    /// This many cells, from 0.
    Finite(usize, Edges),
}

impl Axis {
    pub fn length(self) -> Option<usize> {
        match self {
            Self::Endless => None,
            Self::Finite(length, _) => Some(length),
        }
    }

    pub fn contains(self, at: i64) -> bool {
        self.length().is_none_or(|length| (0..length as i64).contains(&at))
    }

    /// The coordinate `offset` cells on from `at`, unless that is past a dead edge.
    pub fn moved(self, at: i64, offset: i64) -> Option<i64> {
        let to = at.wrapping_add(offset);
        match self {
            Self::Finite(length, Edges::Wrap) => to.checked_rem_euclid(length as i64),
            Self::Finite(_, Edges::Dead) => self.contains(to).then_some(to),
            Self::Endless => Some(to),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Topology {
    pub x: Axis,
    pub y: Axis,
}

impl Topology {
    pub const ENDLESS: Self = Self { x: Axis::Endless, y: Axis::Endless };

    /// A torus, or a rectangle with dead edges.
    pub fn finite(width: usize, height: usize, edges: Edges) -> Self {
        Self { x: Axis::Finite(width, edges), y: Axis::Finite(height, edges) }
    }

    pub fn contains(self, x: i64, y: i64) -> bool {
        self.x.contains(x) && self.y.contains(y)
    }
}
