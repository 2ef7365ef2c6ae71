//! The URLs of one configured animation, and the snippets that embed it.

use crate::art::{
    format::Format,
    options::Options,
    picture::{Background, Theme},
};

pub(super) struct Embed {
    /// Scheme and host, without a slash at the end.
    pub origin: String,
    pub path: String,
    pub options: Options,
    pub format: Format,
}

fn with_query(path: String, query: &str) -> String {
    if query.is_empty() { path } else { format!("{path}?{query}") }
}

impl Embed {
    const ALT: &str = "My contribution graph, playing the Game of Life";

    /// The address of the configurator in this state.
    pub fn page(&self) -> String {
        let format =
            (self.format != Format::Gif).then(|| format!("format={}", self.format.extension()));
        let parts: Vec<String> = [self.options.query()]
            .into_iter()
            .chain(format)
            .filter(|part| !part.is_empty())
            .collect();
        with_query(self.path.clone(), &parts.join("&"))
    }

    fn url(&self, format: Format, mut options: Options) -> String {
        // Outside GitHub a README has no proxy, and an endless image would keep its page loading.
        options.delivery.camo = None;
        options.delivery.camo =
            (format == Format::Gif && options.finite().is_none()).then_some(true);
        with_query(format!("{}.{}", self.path, format.extension()), &options.query())
    }

    /// The finite image, as configured.
    pub fn image(&self) -> String {
        self.url(self.format, self.options.clone())
    }

    /// The theme's light or dark form, whichever was configured.
    fn form(&self, dark: bool) -> String {
        let mut options = self.options.clone();
        if options.look.theme.is_dark() == Some(!dark) {
            options.look.theme = Theme::default();
        }
        options.look.dark = (dark || self.format == Format::Svg).then_some(dark);
        self.url(self.format, options)
    }

    /// What a page shows a light or a dark reader, unless a scheme was chosen.
    fn shown(&self, format: Format, dark_reader: bool) -> String {
        let mut options = self.options.clone();
        if dark_reader && format != Format::Svg && options.look.is_dark().is_none() {
            options.look.dark = Some(true);
        }
        self.url(format, options)
    }

    pub fn preview(&self, dark_reader: bool) -> String {
        self.shown(self.format, dark_reader)
    }

    pub fn still(&self, dark_reader: bool) -> String {
        self.shown(Format::Png, dark_reader)
    }

    /// The CSS colour to put around the preview.
    pub fn backdrop(&self, dark_reader: bool) -> String {
        let look = &self.options.look;
        match look.colours_when(look.is_dark().unwrap_or(dark_reader)).background {
            Background::Solid(colour) => format!("#{colour}"),
            Background::Transparent => String::new(),
        }
    }

    /// Warns that a single URL stays light for a dark reader, though no scheme was chosen.
    pub fn single_url_hint(&self) -> &'static str {
        if self.format != Format::Svg && self.options.look.is_dark().is_none() {
            "always light"
        } else {
            ""
        }
    }

    pub fn picture_hint(&self) -> &'static str {
        match self.options.look.dark {
            Some(_) => "follows the reader, not your scheme",
            None => "follows the reader",
        }
    }

    pub fn bare_url(&self) -> String {
        format!("{}{}", self.origin, self.image())
    }

    /// The live game, which a README's image links to.
    fn link(&self) -> String {
        with_query(format!("{}{}", self.origin, self.path), &self.options.query())
    }

    pub fn markdown(&self) -> String {
        format!("[![{}]({})]({})", Self::ALT, self.bare_url(), self.link())
    }

    pub fn picture(&self) -> String {
        // Our URLs hold no other character that HTML minds.
        let [light, dark] = [false, true]
            .map(|dark| format!("{}{}", self.origin, self.form(dark)).replace('&', "&amp;"));
        let (link, alt) = (self.link().replace('&', "&amp;"), Self::ALT);
        format!(
            "<a href=\"{link}\">\n  <picture>\n    <source media=\"(prefers-color-scheme: dark)\" srcset=\"{dark}\">\n    \
             <img alt=\"{alt}\" src=\"{light}\">\n  </picture>\n</a>"
        )
    }
}
