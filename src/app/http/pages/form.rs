//! The configurator's form. Its fields take their names, labels and ranges from the table of parameters.

use super::{
    choices::{Choices, FORMAT, Reading, default_value, depends_on_the_style},
    embed::{Embed, Reader},
    remarks::{Remark, RemarkKind},
    site::Site,
    unused::{is_shown_on_demand, why_unused},
};
use crate::{
    app::forge::{Forge, Sites, Subject},
    art::{
        calendar::{Graph, today},
        format::Format,
        options::{IMMUNITY_PARAMETERS, Kind, Options, PARAMETERS, Parameter, Style},
        picture::{Colours, Look, Rgb, Theme},
    },
};

/// Chosen by picture, before all else.
const TILES: [&str; 2] = ["style", "theme"];
/// They say how one request is answered, and are no part of a picture.
const WITHOUT_A_FIELD: [&str; 3] = ["camo", "seed", "cachebust"];
/// Each group's title, a hint of what it holds, and its fields. The last also gets any that are not listed.
#[rustfmt::skip]
const GROUPS: [(&str, &str, &[&str]); 6] = [
    ("Words", "your name, a message, a caption", &["message", "title", "caption", "labels"]),
    ("Years and people", "a career, a team, a contest", &["year", "months", "layout", "with", "vs", "week_start", "tz"]),
    ("Colours", "light or dark, dots, or your own", &["dark", "background", "shade", "dots", "palette", "dot_palette"]),
    ("Motion", "speed, sweep and sparks", &["delay", "hold", "frames", "sweep", "sparks", "replay"]),
    ("Game", "other rules of life", &["game", "rule", "edges", "decay"]),
    ("Image", "format and size", &["format", "canvas", "padding", "scale", "generation"]),
];
const KNOWN_MESSAGES: [(&str, &str); 4] = [
    ("true", "Your name, or a contest’s result"),
    ("false", "No message"),
    ("Hi, I am {name}", ""),
    ("{total} this year", ""),
];
const KNOWN_RULES: [(&str, &str); 7] = [
    ("B3/S23", "Conway’s Life"),
    ("B36/S23", "HighLife"),
    ("B3678/S34678", "Day and Night"),
    ("B34/S34", "34 Life"),
    ("B368/S245", "Morley"),
    ("B3/S12345", "Maze"),
    ("B2/S", "Seeds"),
];

pub(super) struct Form<'a> {
    pub site: &'a Site,
    pub sites: &'a Sites,
    pub subject: &'a Subject,
    pub people: &'a [Graph],
    pub choices: &'a Choices,
    pub reading: &'a Reading,
    pub remarks: &'a [Remark],
}

pub(super) struct Group {
    pub title: &'static str,
    pub hint: &'static str,
    pub fields: Vec<Field>,
    /// Whether a field is set.
    pub changed: bool,
}

pub(super) struct Field {
    pub name: &'static str,
    pub label: &'static str,
    pub help: String,
    pub control: Control,
    /// What was set. Text that was not is empty, and has its default as the placeholder.
    pub value: String,
    pub placeholder: String,
    /// Why the value is left out as wrong.
    pub problem: String,
    /// What else there is to know of the value, such as that it is not used.
    pub note: String,
    pub is_hidden: bool,
}

/// Values, each with its text.
type Entries = Vec<(String, String)>;

pub(super) enum Control {
    /// With its default.
    Switch(bool),
    Choice(Entries),
    Number,
    Text {
        /// It names what to fetch, so it counts only once it is finished.
        whole: bool,
        suggestions: Entries,
    },
}

pub(super) struct StyleTile {
    pub name: &'static str,
    pub text: &'static str,
    pub sample: Embed,
    pub chosen: bool,
}

pub(super) struct ThemeTile {
    pub name: &'static str,
    /// The live colours and any dots over them, for a light reader and for a dark one.
    pub forms: [([Rgb; 4], Option<[Rgb; 4]>); 2],
    pub chosen: bool,
}

fn entries<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Entries {
    pairs.into_iter().map(|(value, text)| (value.into(), text.into())).collect()
}

fn capitalised(word: &str) -> String {
    let (first, rest) = word.split_at(1);
    first.to_uppercase() + rest
}

impl Field {
    fn new(name: &'static str, label: &'static str, control: Control, value: &str) -> Self {
        let (help, placeholder, problem, note) = Default::default();
        let value = value.replace(char::is_control, "\u{fffd}");
        Self { name, label, help, control, value, placeholder, problem, note, is_hidden: false }
    }

    fn of(parameter: &Parameter, options: &Options, value: &str) -> Self {
        let Parameter { name, label, help, kind, .. } = parameter;
        let default = default_value(name, options);
        let control = control(parameter, &default);
        let lacks_an_empty_entry =
            matches!(&control, Control::Choice(choices) if !choices[0].0.is_empty());
        let value =
            if value.is_empty() && lacks_an_empty_entry { default.clone() } else { value.into() };
        let help = match kind {
            _ if *name == "dark" => "For every reader, or each one’s own".into(),
            _ if *name == "message" => "The cells spell it once a round. {name} and {total} are \
                filled in. Type false for none"
                .into(),
            Kind::Number(least, most, _) if *most < u64::MAX => {
                format!("{help} ({least} to {most})")
            }
            Kind::Text(example, _) => format!("{help}. Try {example}"),
            _ => help.to_string(),
        };
        let placeholder = match *name {
            "year" => "Last 12 months".into(),
            "message" if default == "false" => "None".into(),
            "message" if options.source.vs.is_empty() => "Your name".into(),
            "message" => "The winner’s name".into(),
            "title" => "Your login".into(),
            "palette" | "dot_palette" | "background" => "The theme’s".into(),
            "with" | "vs" => "login, gitlab/login".into(),
            "frames" => options.usual_frames().to_string(),
            "canvas" => "The picture’s".into(),
            _ => default,
        };
        Self { help, placeholder, ..Self::new(name, label, control, &value) }
    }

    pub fn is_on(&self) -> bool {
        self.value == "true"
            || (self.value != "false" && matches!(self.control, Control::Switch(true)))
    }

    pub fn class(&self) -> &'static str {
        let is_long =
            matches!(self.name, "palette" | "dot_palette" | "with" | "vs" | "message" | "title");
        if is_long { "whole-row" } else { "" }
    }
}

/// A choice whose default depends on the style. It has an entry for that default, so that what a
/// person has chosen can be told from what the style has.
fn or_the_styles(choices: Entries, default: &str) -> Control {
    let text = choices.iter().find(|(value, _)| value == default).map_or("", |(_, text)| text);
    let name = text.split(',').next().unwrap_or_default();
    Control::Choice([vec![(String::new(), format!("Default: {name}"))], choices].concat())
}

fn control(parameter: &Parameter, default: &str) -> Control {
    let text = |whole, suggestions| Control::Text { whole, suggestions };
    match (parameter.name, &parameter.kind) {
        ("dark", _) => {
            Control::Choice(entries([("", "The reader’s"), ("false", "Light"), ("true", "Dark")]))
        }
        ("year", _) => text(true, known_years()),
        ("message", _) => text(false, entries(KNOWN_MESSAGES)),
        ("rule", _) => text(false, entries(KNOWN_RULES)),
        ("background", _) => text(false, entries([("transparent", "")])),
        (name, Kind::Switch(_)) if depends_on_the_style(name) => {
            or_the_styles(entries([("true", "On"), ("false", "Off")]), default)
        }
        (_, Kind::Switch(_)) => Control::Switch(default == "true"),
        (_, Kind::Number(..)) => Control::Number,
        (name, Kind::Word(words, _)) => {
            let choices = words().into_iter().map(|word| (word.into(), capitalised(word)));
            if depends_on_the_style(name) {
                or_the_styles(choices.collect(), default)
            } else {
                Control::Choice(choices.collect())
            }
        }
        (_, Kind::Accounts(_)) => text(true, Vec::new()),
        (_, Kind::Text(..) | Kind::Probability(_)) => text(false, Vec::new()),
    }
}

fn known_years() -> Entries {
    let now = today().year();
    let five_years = format!("{}-{now}", now - 4);
    let careers = entries([("all", "Your whole career"), (&five_years, "Five years")]);
    let single = (now - 9..=now).rev().map(|year| (year.to_string(), String::new()));
    careers.into_iter().chain(single).collect()
}

impl Form<'_> {
    fn embed(&self) -> Embed {
        let Reading { options, format, .. } = self.reading;
        Embed::new(self.site, &self.subject.path(), options.clone(), *format)
    }

    /// Each is shown by some months of the demo, in the chosen colours.
    pub fn styles(&self) -> [StyleTile; 3] {
        let tile = |name, style, text| {
            let mut options = Options::in_style(style);
            let Look { theme, dark, palette, dot_palette, background, .. } =
                self.reading.options.look;
            options.look =
                Look { theme, dark, palette, dot_palette, background, padding: 3, ..options.look };
            (options.span.months, options.scene.labels) = (5, false);
            options.play.hold = options.play.delay;
            let sample = Embed::new(self.site, &Subject::Demo(0).path(), options, Format::Svg);
            StyleTile { name, text, sample, chosen: style == self.reading.options.style }
        };
        [
            tile("fireflies", Style::Fireflies, "Dots over your graph spell your name"),
            tile("lively", Style::Lively, "Quick and bright, in a seamless loop"),
            tile("original", Style::Original, "The plain game, a step a second"),
        ]
    }

    /// `light` and `dark` are left out, being `auto` with a scheme.
    pub fn themes(&self) -> Vec<ThemeTile> {
        let tile = |theme: Theme| {
            let forms = [false, true].map(|dark| {
                let dark = theme.is_dark().unwrap_or(dark);
                let [_, live @ ..] = theme.colours(dark).levels;
                (live, self.reading.options.scene.dots.then(|| theme.dots(dark)))
            });
            let chosen = theme == self.reading.options.look.theme;
            ThemeTile { name: theme.name(), forms, chosen }
        };
        Theme::all().filter(|theme| !matches!(theme.name(), "light" | "dark")).map(tile).collect()
    }

    /// The login and its forge. The demo has neither.
    pub fn account(&self) -> [Field; 2] {
        let path = self.subject.path();
        let (login, forge) = match self.subject {
            Subject::User(account) => (account.login(), account.forge.slug()),
            Subject::Demo(0) => ("", ""),
            Subject::Demo(_) => (path.trim_start_matches('/'), ""),
        };
        let text = Control::Text { whole: true, suggestions: Vec::new() };
        let forges = Forge::ALL.map(|forge| (forge.slug().into(), forge.to_string()));
        [
            Field { placeholder: "Try yours".into(), ..Field::new("user", "Login", text, login) },
            Field::new("forge", "Forge", Control::Choice(forges.into()), forge),
        ]
    }

    pub fn groups(&self) -> Vec<Group> {
        let mut groups = GROUPS.map(|(title, hint, names)| (title, hint, names.to_vec()));
        let [.., (_, _, game), _] = &mut groups;
        game.extend(IMMUNITY_PARAMETERS);
        let is_placed = |name: &&str| {
            let grouped = groups.iter().any(|(.., names)| names.contains(name));
            grouped || TILES.contains(name) || WITHOUT_A_FIELD.contains(name)
        };
        let others: Vec<_> = PARAMETERS.iter().map(|p| p.name).filter(|n| !is_placed(n)).collect();
        let [.., (_, _, last)] = &mut groups;
        last.extend(others);
        groups.into_iter().map(|(title, hint, names)| self.group(title, hint, &names)).collect()
    }

    fn group(&self, title: &'static str, hint: &'static str, names: &[&str]) -> Group {
        let changed = names.iter().any(|name| self.choices.get(name).is_some());
        Group { title, hint, changed, fields: names.iter().map(|name| self.field(name)).collect() }
    }

    fn field(&self, name: &str) -> Field {
        let (options, value) = (&self.reading.options, self.choices.get(name).unwrap_or_default());
        let field = match Parameter::named(name) {
            Some(parameter) => Field::of(parameter, options, value),
            None => {
                let formats = [("svg", "SVG, smallest"), ("gif", "GIF"), ("png", "PNG, still")];
                let control = or_the_styles(entries(formats), &default_value(name, options));
                Field::new(FORMAT, "Format", control, value)
            }
        };
        let remarks = |are_notes: bool| {
            let own = self.remarks.iter().filter(|remark| remark.field == name);
            let wanted = own.filter(|remark| (remark.kind == RemarkKind::Note) == are_notes);
            wanted.map(|remark| remark.text.clone()).collect::<Vec<_>>()
        };
        let unused = why_unused(name, self.subject, self.reading, self.sites);
        Field {
            problem: remarks(false).join(" "),
            note: [remarks(true), Vec::from_iter(self.merged_span(name))].concat().join(" "),
            is_hidden: unused.is_some() && value.is_empty() && is_shown_on_demand(name),
            help: unused.map_or(field.help, |reason| format!("Not used, because {reason}")),
            ..field
        }
    }

    fn merged_span(&self, name: &str) -> Option<String> {
        let is_merged = name == "with" && !self.reading.options.source.with.is_empty();
        is_merged.then(|| {
            let span = self.people[0].span_in_words();
            format!("The sum covers {span}. An account’s days outside that are left out.")
        })
    }

    /// What a field's pickers show this reader, with spaces between. A palette's first colour may
    /// be `transparent`, and in a contest four colours are the people's.
    pub fn picked(&self, name: &str, reader: Reader) -> String {
        let Options { look, source, scene, .. } = self.embed().options_for(reader);
        let Colours { levels: [empty, live @ ..], hides_empty, .. } = look.colours();
        let (is_of_dots, dark) = (name == "dot_palette", look.is_dark() == Some(true));
        let four = match is_of_dots {
            _ if !source.vs.is_empty() && is_of_dots == scene.dots => {
                look.contestants(scene.dots, dark)
            }
            true => look.dots(dark),
            false => live,
        };
        let empty = if hides_empty { "transparent".into() } else { empty.to_string() };
        let first = Some(empty).filter(|_| !is_of_dots);
        first.into_iter().chain(four.map(|colour| colour.to_string())).collect::<Vec<_>>().join(" ")
    }

    /// Own colours have one form only, and people choose them while looking at one scheme.
    pub fn palette_warning(&self) -> String {
        let look = &self.reading.options.look;
        let empty = look.palette.and_then(|palette| palette.empty.solid());
        let Some(empty) = empty.filter(|_| look.is_dark().is_none()) else { return String::new() };
        let [on_light, on_dark] =
            [Reader::Light, Reader::Dark].map(|reader| empty.contrast(reader.page_colour()));
        let (readers, cells) =
            if on_light > on_dark { ("Light", "dark") } else { ("Dark", "light") };
        format!(
            "{readers} readers get these colours too, so their empty days are {cells}. \
             Choose a Scheme, or make the first colour transparent."
        )
    }
}
