//! What the page's player asks for with `x-excerpt`, which is no parameter of a picture.

/// The name in a query.
pub(super) const NAME: &str = "x-excerpt";
/// An excerpt reaches as far as a PNG does.
const MAX_END: usize = 1001;

/// Some generations of one round, as a finite GIF. Unlike a finite image, the round is never
/// shortened to fit a size: the player asks for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Excerpt {
    /// The number of a stream's round, or `None` for the round of the finite image.
    pub round: Option<u16>,
    pub first: usize,
    /// The generation after the last.
    pub end: usize,
}

impl Excerpt {
    /// Reads `ROUND-FIRST-END`, such as `2-0-400` or `loop-85-151`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (round, generations) = text.split_once('-')?;
        let (first, end) = generations.split_once('-')?;
        let round = if round == "loop" { None } else { Some(round.parse().ok()?) };
        let (first, end) = (first.parse().ok()?, end.parse().ok()?);
        (first < end && end <= MAX_END).then_some(Self { round, first, end })
    }
}
