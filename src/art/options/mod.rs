//! One checked, hashable description of an animation, made from a query or from flags.

mod parameters;
mod values;

use std::time::Duration;

pub(crate) use parameters::{PARAMETERS, Parameter};
pub(crate) use values::boolean;

use crate::{
    app::forge::{Account, Forge, Subject},
    art::picture::{Background, Colours, Rgb, Scheme, Theme},
    life::{Edges, Rule, immunity::World},
    text::quoted,
};

/// What to play and how to draw it: the parameters of the HTTP routes.
///
/// ```
/// use quadlife::Options;
///
/// assert_eq!(Options::from_query("Dark=yes&v=2")?, Options::from_query("dark")?);
/// let error = Options::from_query("scale=9").unwrap_err();
/// assert_eq!(error.to_string(), r#"scale takes a whole number from 1 to 4, not "9""#);
/// # Ok::<(), quadlife::OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) camo: Option<bool>,
    pub(crate) seed: bool,
    pub(crate) frames: Option<usize>,
    pub(crate) cachebust: bool,
    pub(crate) year: Option<i16>,
    pub(crate) generation: usize,
    pub(crate) play: Play,
    pub(crate) look: Look,
}

/// What decides the generations and their timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Play {
    pub game: GameName,
    pub decay: bool,
    pub rule: Rule,
    pub edges: Edges,
    pub immunity: ImmunityOptions,
    pub replay: bool,
    pub delay: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GameName {
    Quad,
    Two,
    Classic,
    Immunity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImmunityOptions {
    pub max_age: u64,
    pub max_immunity: u8,
    pub recovery: bool,
    /// The bits of a probability, since an `f64` cannot be hashed.
    procreate: u64,
    pub random_seed: u64,
}

/// What decides the picture of a generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub theme: Theme,
    pub dark: Option<bool>,
    pub palette: Option<[Rgb; 5]>,
    pub background: Option<Background>,
    pub scale: usize,
    pub labels: bool,
}

/// A parameter with a value that it does not take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} takes {takes}, not {value}")]
pub struct OptionError {
    pub(crate) name: &'static str,
    pub(crate) takes: String,
    pub(crate) value: String,
}

impl OptionError {
    pub(crate) fn new(name: &'static str, takes: impl Into<String>, value: &str) -> Self {
        Self { name, takes: takes.into(), value: quoted(value) }
    }
}

impl Default for Options {
    fn default() -> Self {
        let immunity = ImmunityOptions {
            max_age: 120,
            max_immunity: 10,
            recovery: false,
            procreate: 0,
            random_seed: 0,
        };
        Self {
            camo: None,
            seed: false,
            frames: None,
            cachebust: false,
            year: None,
            generation: 0,
            play: Play {
                game: GameName::Quad,
                decay: true,
                rule: Rule::CONWAY,
                edges: Edges::Dead,
                immunity,
                replay: true,
                delay: Duration::from_secs(1),
            },
            look: Look {
                theme: Theme::default(),
                dark: None,
                palette: None,
                background: None,
                scale: 2,
                labels: true,
            },
        }
    }
}

impl Options {
    /// Reads a URL's query string, without its `?`. Unknown parameters are ignored.
    ///
    /// # Errors
    /// Names the first parameter with a bad value, and what it takes.
    pub fn from_query(query: &str) -> Result<Self, OptionError> {
        Self::from_pairs(form_urlencoded::parse(query.as_bytes()))
    }

    /// Reads names and values. Of a name given twice, the last value counts.
    pub(crate) fn from_pairs(
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, OptionError> {
        let mut options = Self::default();
        for (name, value) in pairs {
            if let Some(parameter) = Parameter::named(name.as_ref()) {
                parameter.read(&mut options, value.as_ref())?;
            }
        }
        let Play { game, rule, .. } = options.play;
        if game == GameName::Immunity && rule != Rule::CONWAY {
            return Err(OptionError::new(
                "rule",
                "only B3/S23 in the immunity game",
                &rule.to_string(),
            ));
        }
        if game == GameName::Immunity && !options.play.decay {
            return Err(OptionError::new(
                "decay",
                "no part in the immunity game: use max_immunity=0",
                "false",
            ));
        }
        Ok(options)
    }

    /// What a query's good values say, so that its error can be drawn in its theme.
    pub(crate) fn from_valid_part(query: &str) -> Self {
        let mut options = Self::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            let _ = Parameter::named(&name).map(|parameter| parameter.read(&mut options, &value));
        }
        options
    }

    /// Only GitHub can give a past year.
    pub(crate) fn check_for(&self, subject: &Subject) -> Result<(), OptionError> {
        match (subject, self.year) {
            (Subject::User(Account { forge: Forge::GitHub, .. }), _) | (_, None) => Ok(()),
            (_, Some(year)) => {
                let takes = "a value for GitHub users only (leave it out for the last 12 months)";
                Err(OptionError::new("year", takes, &year.to_string()))
            }
        }
    }

    /// The shortest query that gives these options. It holds no raw comma, which would break `srcset`.
    pub(crate) fn query(&self) -> String {
        let defaults = Self::default();
        let changed = PARAMETERS.iter().map(|parameter| (parameter, parameter.value(self)));
        let changed = changed.filter(|(parameter, value)| *value != parameter.value(&defaults));
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(changed.map(|(parameter, value)| (parameter.name, value))).finish()
    }

    /// Whether the parameters ask for a finite GIF, an endless one, or neither.
    pub(crate) fn finite(&self) -> Option<bool> {
        if self.seed || self.frames.is_some() { Some(true) } else { self.camo }
    }

    /// The most generations that a finite image shows.
    pub(crate) fn most_frames(&self) -> usize {
        self.frames.unwrap_or(if self.seed { 250 } else { 50 })
    }

    /// These options without what only says how to fetch or deliver, so that equal images share a key.
    pub(crate) fn essence(&self) -> Self {
        let dark = self.look.is_dark();
        let look = Look { dark, ..self.look };
        Self {
            frames: Some(self.most_frames()),
            generation: self.generation,
            play: self.play,
            look,
            ..Self::default()
        }
    }
}

impl Look {
    /// `None` leaves it to the format: an SVG follows its reader, and the others are light.
    pub fn is_dark(&self) -> Option<bool> {
        self.theme.is_dark().max(self.dark)
    }

    pub fn colours_when(&self, dark: bool) -> Colours {
        let mut colours = self.theme.colours(dark);
        colours.levels = self.palette.unwrap_or(colours.levels);
        self.background.map_or(colours, |background| colours.on(background))
    }

    pub fn colours(&self) -> Colours {
        self.colours_when(self.is_dark() == Some(true))
    }

    pub fn scheme(&self) -> Scheme {
        Scheme {
            colours: self.colours(),
            when_dark: self.is_dark().is_none().then(|| self.colours_when(true)),
        }
    }
}

impl ImmunityOptions {
    fn procreation(&self) -> f64 {
        f64::from_bits(self.procreate)
    }

    pub fn can_procreate(&self) -> bool {
        self.max_age > 0 && self.procreation() > 0.0
    }

    /// An empty world with these settings.
    pub fn world(&self, width: usize, height: usize) -> World {
        let mut world = World::new("", width, height)
            .with_max_age(self.max_age)
            .with_max_immunity(self.max_immunity)
            .with_seed(self.random_seed);
        world.set_recovery(self.recovery);
        if self.can_procreate() {
            // A stream of its own, so that the chance does not shift the immunities drawn before it.
            let (mut random, chance) =
                (oorandom::Rand32::new_inc(self.random_seed, 1), self.procreation());
            world.set_procreation(move |_| f64::from(random.rand_float()) < chance);
        }
        world
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_query_reads_back_as_the_same_options() {
        let query = "camo=false&seed&frames=7&delay=250&replay=no&cachebust&dark=0&theme=NORD&scale=3&labels=off\
            &palette=red,%23ABC,123456,navy,000&background=transparent&year=2019&generation=9&game=two&decay=0\
            &rule=23/36&edges=wrap&max_age=5&max_immunity=7&recovery&procreate=.25&random_seed=11";
        let options = Options::from_query(query).unwrap();
        let written = options.query();
        assert_eq!(written.split('&').count(), PARAMETERS.len());
        assert!(!written.contains(','));
        assert_eq!(Options::from_query(&written), Ok(options));
        assert_eq!(Options::default().query(), "");
    }
}
