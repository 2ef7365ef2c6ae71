//! Colours, and the palette that gives each ink of a raster its colour.

use std::fmt;

use super::Ink;

/// An opaque colour. It prints as six hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Reads any opaque CSS colour. Hexadecimal digits need no `#`.
    pub fn parse(text: &str) -> Option<Self> {
        // The parser recurses into `calc(…)`, as deep as the text goes.
        let text = Some(text).filter(|text| text.len() <= 100)?;
        let [red, green, blue, alpha] = csscolorparser::parse(text).ok()?.to_rgba8();
        (alpha == u8::MAX).then_some(Self([red, green, blue]))
    }

    fn mixed_with(self, other: Self, share: u8) -> Self {
        let share = u16::from(share);
        Self([0, 1, 2].map(|i| {
            ((u16::from(self.0[i]) * (255 - share) + u16::from(other.0[i]) * share + 127) / 255)
                as u8
        }))
    }

    /// WCAG's contrast ratio, from 1 to 21.
    pub fn contrast(self, other: Self) -> f32 {
        let [a, b] = [self, other].map(|Self([red, green, blue])| {
            let [red, green, blue, _] =
                csscolorparser::Color::from_rgba8(red, green, blue, 255).to_linear_rgba();
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        });
        a.max(b) / a.min(b)
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|channel| write!(f, "{channel:02x}"))
    }
}

/// What lies behind the cells. It prints as the parameter takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Background {
    Solid(Rgb),
    Transparent,
}

impl fmt::Display for Background {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solid(colour) => colour.fmt(f),
            Self::Transparent => f.write_str("transparent"),
        }
    }
}

/// Every colour of one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Colours {
    pub levels: [Rgb; 5],
    pub background: Background,
    pub labels: Rgb,
}

/// The colours of a picture that can follow its reader.
pub(crate) struct Scheme {
    pub colours: Colours,
    /// What it changes to for a reader who prefers dark.
    pub when_dark: Option<Colours>,
}

impl Colours {
    /// These colours on another background, with labels that can still be read.
    pub fn on(self, background: Background) -> Self {
        /// About 4.4 to 1 against both white and GitHub's dark page.
        const ON_ANY_PAGE: Rgb = Rgb::hex(0x727b85);
        let labels = match background {
            Background::Transparent => ON_ANY_PAGE,
            Background::Solid(behind) => [self.labels, Rgb::hex(0x1f2328), Rgb::hex(0xf0f6fc)]
                .into_iter()
                .find(|labels| labels.contrast(behind) >= 3.5)
                .unwrap_or(self.labels),
        };
        Self { background, labels, ..self }
    }

    /// Each ink's colour and opacity, in the order of the inks' numbers.
    pub fn palette(&self) -> impl Iterator<Item = (Rgb, u8)> {
        let label = move |coverage| match self.background {
            Background::Solid(behind) => (behind.mixed_with(self.labels, coverage), u8::MAX),
            Background::Transparent => (self.labels, coverage),
        };
        let clear = (label(0).0, 0);
        let levels = self.levels.map(|level| (level, u8::MAX));
        [clear].into_iter().chain(levels).chain(Ink::COVERAGES.map(label))
    }
}
