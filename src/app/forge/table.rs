//! The table of forges. A new one is a file with its [`Description`], and a line here.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use super::{description::Description, forgejo, github, gitlab};

#[derive(Clone, Copy)]
pub(crate) struct Forge(pub(super) &'static Description);

#[rustfmt::skip]
const FORGES: &[Forge] = &[
    Forge::GITHUB,
    Forge::GITLAB,
    Forge::CODEBERG,
];

impl Forge {
    /// The forge of a bare login.
    pub const GITHUB: Self = Self(&github::GITHUB);
    pub const GITLAB: Self = Self(&gitlab::GITLAB);
    pub const CODEBERG: Self = Self(&forgejo::CODEBERG);
    pub const ALL: [Self; FORGES.len()] = *FORGES.as_array().expect("it has its own length");

    pub fn named(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|forge| forge.slug().eq_ignore_ascii_case(slug))
    }

    /// Its place in [`Self::ALL`].
    pub(super) fn index(self) -> usize {
        Self::ALL.iter().position(|forge| *forge == self).expect("every forge is in the table")
    }

    pub fn slug(self) -> &'static str {
        self.0.slug
    }

    pub fn public_host(self) -> &'static str {
        self.0.public_host
    }

    pub fn other_sites(self) -> &'static str {
        self.0.other_sites
    }

    pub fn or_hidden(self) -> &'static str {
        self.0.or_hidden
    }

    pub fn has_years(self) -> bool {
        self.0.has_years
    }

    pub fn has_times(self) -> bool {
        self.0.has_times
    }
}

impl PartialEq for Forge {
    fn eq(&self, other: &Self) -> bool {
        self.slug() == other.slug()
    }
}

impl Eq for Forge {}

impl Hash for Forge {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.slug().hash(state);
    }
}

impl fmt::Display for Forge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name)
    }
}

impl fmt::Debug for Forge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.slug())
    }
}
