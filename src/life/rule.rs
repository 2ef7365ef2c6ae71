//! Life-like rules: which neighbour counts give birth, and which let a cell survive.

use std::{fmt, str::FromStr};

/// A Life-like rule without B0.
///
/// ```
/// use quadlife::life::Rule;
///
/// let highlife: Rule = "B36/S23".parse()?;
/// assert_eq!(highlife, "b36s23".parse()?);
/// assert_eq!(highlife, "23/36".parse()?); // survival first, as in older files
/// assert!(highlife.is_born(6) && !highlife.survives(6));
/// # Ok::<(), quadlife::life::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    birth: u16,
    survival: u16,
}

/// Why a text is not a [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// It is in none of the notations, or counts more than eight neighbours.
    #[error("a rule looks like B3/S23, b36s23 or 23/36, with digits from 0 to 8")]
    Notation,
    /// It gives birth with no neighbours, which would fill an endless plane in one step.
    #[error("a rule cannot have B0: every empty cell would be born at once")]
    BirthFromNothing,
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const CONWAY: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a dead cell with this many live neighbours is born.
    pub fn is_born(self, neighbours: u8) -> bool {
        has(self.birth, neighbours)
    }

    /// Whether a live cell with this many live neighbours stays as it is.
    pub fn survives(self, neighbours: u8) -> bool {
        has(self.survival, neighbours)
    }
}

fn has(counts: u16, count: u8) -> bool {
    count <= 8 && counts >> count & 1 == 1
}

fn counts(digits: &str) -> Result<u16, RuleError> {
    digits.trim().chars().try_fold(0, |counts, digit| {
        Ok(counts | 1 << digit.to_digit(9).ok_or(RuleError::Notation)?)
    })
}

impl Default for Rule {
    fn default() -> Self {
        Self::CONWAY
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim().to_ascii_lowercase();
        let halves = |rest: &str, letter| {
            let (first, second) = rest.split_once(letter).ok_or(RuleError::Notation)?;
            let first = first.trim_end();
            Ok((counts(first.strip_suffix('/').unwrap_or(first))?, counts(second)?))
        };
        let (birth, survival) = if let Some(rest) = text.strip_prefix('b') {
            halves(rest, 's')?
        } else {
            let (survival, birth) = match text.strip_prefix('s') {
                Some(rest) => halves(rest, 'b')?,
                None => halves(&text, '/')?,
            };
            (birth, survival)
        };
        if has(birth, 0) {
            return Err(RuleError::BirthFromNothing);
        }
        Ok(Self { birth, survival })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (prefix, counts) in [("B", self.birth), ("/S", self.survival)] {
            f.write_str(prefix)?;
            (0..=8).filter(|&n| has(counts, n)).try_for_each(|n| write!(f, "{n}"))?;
        }
        Ok(())
    }
}
