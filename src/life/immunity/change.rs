//! The ways in which a cell is born or dies.

/// What happened to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// It had three neighbours.
    Born,
    /// The procreation function said so.
    Procreated,
    /// The caller set it alive.
    SetAlive,
    /// Its immunity against under-population ran out.
    DiedOfUnderpopulation,
    /// Its immunity against over-population ran out.
    DiedOfOverpopulation,
    /// It reached the maximum age.
    DiedOfAge,
    /// The caller set it dead.
    SetDead,
}

impl Change {
    /// Whether this is a birth rather than a death.
    pub fn is_birth(self) -> bool {
        matches!(self, Self::Born | Self::Procreated | Self::SetAlive)
    }
}
