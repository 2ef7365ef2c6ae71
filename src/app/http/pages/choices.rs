//! What a page's address or a submitted form asks for.

use axum::http::request::Parts;

use crate::{
    app::forge::{Forge, NameError, Sites, Subject},
    art::{
        format::Format,
        options::{OptionError, Options, Parameter, Style},
        picture::Theme,
        timeline::GameName,
    },
};

/// The configurator's field for the style whose defaults its other fields were filled with.
pub(super) const FILLED_FOR: &str = "filled_for";

/// The options and the format, as far as they are valid.
pub(super) struct Choices {
    pub options: Options,
    pub format: Format,
    pub errors: Vec<OptionError>,
}

/// A query's names and values.
pub(super) struct Query(Vec<(String, String)>);

impl Query {
    pub fn of(request: &Parts) -> Self {
        let query = request.uri.query().unwrap_or_default();
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    /// The last value of this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        let last = self.0.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name));
        last.map(|(_, value)| value.as_str())
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(key, _)| !key.eq_ignore_ascii_case(name));
    }

    /// Whom a form names. With an empty login it is the demo.
    pub fn subject(&self, sites: &Sites) -> Result<Subject, NameError> {
        let forge = self.get("forge").and_then(Forge::named).unwrap_or(Forge::GITHUB);
        match self.get("user").unwrap_or_default().trim() {
            "" => Ok(Subject::Demo(0)),
            user => Subject::parse(user, forge, sites),
        }
    }

    /// Leaves what a form's reader has chosen. A form also sends fields that are empty,
    /// that still hold the last style's default, or that do not apply.
    pub fn keep_chosen(&mut self, subject: &Subject) {
        self.0.retain(|(_, value)| !value.trim().is_empty());
        if let Some(style) = self.get(FILLED_FOR) {
            let filled = Options::read([("style", style)]).0;
            self.remove_if(|name, value| name != "style" && value == default_value(name, &filled));
        }
        let Choices { options, format, .. } = self.choices();
        self.remove_if(|name, _| !applies(name, subject, &options, format));
    }

    /// Removes each name whose last value is unwanted, with its earlier values.
    fn remove_if(&mut self, unwanted: impl Fn(&str, &str) -> bool) {
        let names = self.0.iter().map(|(name, _)| name);
        let is_unwanted = |name: &&String| self.get(name).is_some_and(|last| unwanted(name, last));
        for name in names.filter(is_unwanted).cloned().collect::<Vec<_>>() {
            self.remove(&name);
        }
    }

    pub fn choices(&self) -> Choices {
        let (mut options, mut errors) = Options::read(self.0.iter().map(|(name, v)| (name, v)));
        let mut format = usual_format(options.style);
        if let Some(extension) = self.get("format") {
            match Format::from_extension(extension).filter(|&format| format != Format::Json) {
                Some(chosen) => format = chosen,
                None => errors.push(OptionError::new("format", "gif, svg or png", extension)),
            }
        }
        // The form has these two as GitHub's theme with a scheme.
        let look = &mut options.look;
        if matches!(look.theme.name(), "light" | "dark") {
            (look.dark, look.theme) = (look.is_dark(), Theme::default());
        }
        Choices { options, format, errors }
    }
}

impl Choices {
    pub fn checked(self) -> Result<(Options, Format), OptionError> {
        self.errors.into_iter().next().map_or(Ok((self.options, self.format)), Err)
    }
}

/// The query of a page's address.
pub(super) fn page_query(options: &Options, format: Format) -> String {
    let mut query = form_urlencoded::Serializer::for_suffix(options.query(), 0);
    if format != usual_format(options.style) {
        query.append_pair("format", format.extension());
    }
    query.finish()
}

/// A lively round is some twenty times smaller as an SVG.
pub(super) fn usual_format(style: Style) -> Format {
    match style {
        Style::Original => Format::Gif,
        Style::Lively => Format::Svg,
    }
}

/// What a field is in these options' style when it is not given.
pub(super) fn default_value(name: &str, options: &Options) -> String {
    match Parameter::named(name) {
        Some(parameter) => parameter.value(&Options::in_style(options.style)),
        None if name == "format" => usual_format(options.style).extension().into(),
        None => String::new(),
    }
}

/// A field that does not apply is hidden and left out, so it cannot cause an error.
pub(super) fn applies(name: &str, subject: &Subject, options: &Options, format: Format) -> bool {
    let immunity = options.play.rules.game == GameName::Immunity;
    match name {
        "year" => subject.has_past_years(),
        "rule" | "decay" | "edges" => !immunity,
        "max_age" | "max_immunity" | "recovery" | "procreate" | "random_seed" => immunity,
        "scale" => format != Format::Svg,
        "generation" => format == Format::Png,
        _ => true,
    }
}
