//! The settings of a picture, and the colours that they come to.

use std::fmt;

use super::{Background, Colours, Rgb, Scheme, Size, Theme, contest_colours};

/// What decides the picture of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub theme: Theme,
    pub dark: Option<bool>,
    pub palette: Option<Palette>,
    pub background: Option<Background>,
    pub scale: usize,
    pub canvas: Option<(usize, usize)>,
    pub padding: usize,
}

/// Somebody's own colours. It prints as the parameter takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Palette {
    pub empty: Background,
    pub live: [Rgb; 4],
}

impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.empty.fmt(f)?;
        self.live.iter().try_for_each(|colour| write!(f, "-{colour}"))
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            theme: Theme::default(),
            dark: None,
            palette: None,
            background: None,
            scale: 2,
            canvas: None,
            padding: 0,
        }
    }
}

impl Look {
    /// `None` leaves it to the format: an SVG follows its reader, and the others are light.
    pub fn is_dark(&self) -> Option<bool> {
        self.dark.or(self.theme.is_dark())
    }

    pub fn size(&self) -> Size {
        self.canvas.map_or(Size::Scale(self.scale), |(width, height)| Size::Canvas(width, height))
    }

    /// The colours of one person's graph.
    pub fn colours_when(&self, dark: bool) -> Colours {
        let mut colours = self.theme.colours(dark);
        let mut background = self.background;
        if let Some(Palette { empty, live }) = self.palette {
            colours.levels[1..].copy_from_slice(&live);
            match empty {
                Background::Solid(empty) => colours.levels[0] = empty,
                // An overlay would be none on the theme's own background.
                Background::Transparent => {
                    colours.hides_empty = true;
                    background = background.or(Some(Background::Transparent));
                }
            }
        }
        match background {
            Some(background) => colours.on(background),
            None => colours,
        }
    }

    /// The colours for this many people. In a contest, a palette has one colour for each.
    pub fn colours_for(&self, owners: usize, dark: bool) -> Colours {
        let colours = self.colours_when(dark);
        let own = self.palette.map(|palette| palette.live);
        let contest = (owners > 1).then(|| contest_colours::shades(own, colours.levels[0]));
        Colours { contest: contest.map(|shades| shades[..owners].into()), ..colours }
    }

    pub fn colours(&self, owners: usize) -> Colours {
        self.colours_for(owners, self.is_dark() == Some(true))
    }

    pub fn scheme(&self, owners: usize) -> Scheme {
        let when_dark = self.is_dark().is_none().then(|| self.colours_for(owners, true));
        Scheme { colours: self.colours(owners), when_dark }
    }
}
