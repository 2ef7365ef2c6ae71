//! Colours as a terminal takes them.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Paint {
    /// The terminal's own colour for text, or for the background.
    #[default]
    Default,
}

impl Paint {
    /// The parameters of the escape sequence that makes it the colour of text.
    pub(super) fn foreground(self) -> impl fmt::Display {
        self.parameters('3')
    }

    pub(super) fn background(self) -> impl fmt::Display {
        self.parameters('4')
    }

    fn parameters(self, layer: char) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Default => write!(f, "{layer}9"),
        })
    }
}
