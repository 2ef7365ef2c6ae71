//! The file formats, one to a module.

pub(crate) mod gif;
mod lzw;
pub(crate) mod png;
pub(crate) mod ppm;
pub(crate) mod svg;

/// A finite image ends at the last generation that fits: camo relays about 5 MB.
pub(crate) const MOST_BYTES: usize = 4_500_000;
