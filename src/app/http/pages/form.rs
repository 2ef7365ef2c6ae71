//! The configurator's form. Its fields take their names, labels and ranges from the table of parameters.

use super::{
    choices::{FILLED_FOR, applies, default_value},
    embed::{Embed, Reader},
    site::Site,
};
use crate::{
    app::forge::{Forge, Subject},
    art::{
        calendar::today,
        format::Format,
        frame::MOST_OWNERS,
        options::{Kind, Options, PARAMETERS, Parameter, Style},
        picture::{Colours, Look, Rgb, Theme},
    },
};

/// Chosen by picture, before all else.
const TILES: [&str; 2] = ["style", "theme"];
/// They say how an image is delivered, so the form only passes them on.
const CARRIED: [&str; 3] = ["camo", "seed", "cachebust"];
/// Each group's title, a hint of what it holds, and its fields. The last also gets any that are not listed.
#[rustfmt::skip]
const GROUPS: [(&str, &str, &[&str]); 5] = [
    ("Years and people", "a career, a team, a contest", &["year", "months", "layout", "with", "vs", "week_start", "tz"]),
    ("Colours", "light or dark, or your own", &["dark", "background", "shade", "palette"]),
    ("Motion", "speed, sweep and sparks", &["delay", "hold", "frames", "sweep", "sparks", "replay"]),
    ("Game", "other rules of life", &["game", "rule", "edges", "decay", "max_age", "max_immunity", "procreate", "random_seed", "recovery"]),
    ("Image", "format, size and caption", &["format", "canvas", "padding", "scale", "generation", "labels", "caption"]),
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
    pub subject: &'a Subject,
    pub embed: &'a Embed,
}

pub(super) struct Group {
    pub title: &'static str,
    pub hint: &'static str,
    pub fields: Vec<Field>,
    /// Whether a field is not at its default.
    pub changed: bool,
}

pub(super) struct Field {
    pub name: &'static str,
    pub label: &'static str,
    pub help: String,
    pub control: Control,
    /// Text that is at its default is left empty, and shows as the placeholder.
    pub value: String,
    pub placeholder: String,
    pub applies: bool,
}

/// Values, each with its text.
type Entries = Vec<(String, String)>;

pub(super) enum Control {
    Switch,
    Choice(Entries),
    /// With the most that it takes.
    Number(u64),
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
    /// The live colours for a light reader, and for a dark one.
    pub forms: [[Rgb; 4]; 2],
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
        let (help, placeholder) = Default::default();
        Self { name, label, help, control, value: value.into(), placeholder, applies: true }
    }

    fn of(parameter: &Parameter, options: &Options) -> Self {
        let Parameter { name, label, help, kind, .. } = parameter;
        let (mut value, default) = (parameter.value(options), default_value(name, options));
        let control = control(parameter);
        if matches!(control, Control::Number(_) | Control::Text { .. }) && value == default {
            value.clear();
        }
        let help = match kind {
            _ if *name == "dark" => "For every reader, or each one’s own".into(),
            Kind::Number(least, most, _) if *most < u64::MAX => {
                format!("{help} ({least} to {most})")
            }
            Kind::Text(example, _) => format!("{help}. Try {example}"),
            _ => help.to_string(),
        };
        let placeholder = match *name {
            "year" => "Last 12 months".into(),
            "palette" | "background" => "The theme’s".into(),
            "with" | "vs" => "login, gitlab/login".into(),
            "frames" => options.most_frames().to_string(),
            "canvas" => "The picture’s".into(),
            _ => default,
        };
        Self { help, placeholder, ..Self::new(name, label, control, &value) }
    }

    pub fn class(&self) -> &'static str {
        if matches!(self.name, "palette" | "with" | "vs") { "whole-row" } else { "" }
    }
}

fn control(parameter: &Parameter) -> Control {
    let text = |whole, suggestions| Control::Text { whole, suggestions };
    match (parameter.name, &parameter.kind) {
        ("dark", _) => {
            Control::Choice(entries([("", "The reader’s"), ("false", "Light"), ("true", "Dark")]))
        }
        ("year", _) => text(true, known_years()),
        ("rule", _) => text(false, entries(KNOWN_RULES)),
        ("background", _) => text(false, entries([("transparent", "")])),
        (_, Kind::Switch(_)) => Control::Switch,
        (_, Kind::Number(_, most, _)) => Control::Number(*most),
        (_, Kind::Word(words, _)) => {
            Control::Choice(words().into_iter().map(|w| (w.into(), capitalised(w))).collect())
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
    fn value(&self, name: &str) -> String {
        Parameter::named(name).map(|p| p.value(&self.embed.options)).unwrap_or_default()
    }

    /// The hidden fields.
    pub fn carried(&self) -> Vec<(&'static str, String)> {
        let carried = CARRIED.into_iter().map(|name| (name, self.value(name)));
        carried.chain([(FILLED_FOR, self.value("style"))]).collect()
    }

    /// Each is shown by some months of the demo, in the chosen colours.
    pub fn styles(&self) -> [StyleTile; 2] {
        let tile = |name, style, text| {
            let mut options = Options::in_style(style);
            let Look { theme, dark, palette, background, .. } = self.embed.options.look;
            options.look = Look { theme, dark, palette, background, padding: 3, ..options.look };
            (options.span.months, options.scene.labels) = (5, false);
            let sample = Embed::new(self.site, &Subject::Demo(0).path(), options, Format::Svg);
            StyleTile { name, text, sample, chosen: style == self.embed.options.style }
        };
        [
            tile("lively", Style::Lively, "Quick and bright, in a seamless loop"),
            tile("original", Style::Original, "The plain game, a step a second"),
        ]
    }

    /// `light` and `dark` are left out, being `auto` with a scheme.
    pub fn themes(&self) -> Vec<ThemeTile> {
        let tile = |theme: Theme| {
            let forms = [false, true].map(|dark| {
                let [_, live @ ..] = theme.colours(theme.is_dark().unwrap_or(dark)).levels;
                live
            });
            let chosen = theme == self.embed.options.look.theme;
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
        let is_placed = |name: &&str| {
            let grouped = GROUPS.iter().any(|(.., names)| names.contains(name));
            grouped || TILES.contains(name) || CARRIED.contains(name)
        };
        let [.., (_, _, last)] = &mut groups;
        last.extend(PARAMETERS.iter().map(|p| p.name).filter(|name| !is_placed(name)));
        groups.into_iter().map(|(title, hint, names)| self.group(title, hint, &names)).collect()
    }

    fn group(&self, title: &'static str, hint: &'static str, names: &[&str]) -> Group {
        let fields: Vec<Field> = names.iter().map(|name| self.field(name)).collect();
        let is_changed = |field: &Field| {
            !field.value.is_empty() && field.value != default_value(field.name, &self.embed.options)
        };
        Group { title, hint, changed: fields.iter().any(is_changed), fields }
    }

    /// `format` is the one that is not in the table, since an image has it as its extension.
    fn field(&self, name: &str) -> Field {
        let Embed { options, format, .. } = self.embed;
        let Some(parameter) = Parameter::named(name) else {
            let formats = [("svg", "SVG, smallest"), ("gif", "GIF"), ("png", "PNG, still")];
            let control = Control::Choice(entries(formats));
            return Field::new("format", "Format", control, format.extension());
        };
        let applies = applies(name, self.subject, options, *format);
        Field { applies, ..Field::of(parameter, options) }
    }

    /// The five colours that this reader sees, for the pickers. In a contest, four are the people's.
    pub fn levels(&self, reader: Reader) -> String {
        let Options { look, source, .. } = self.embed.options_for(reader);
        let owners = if source.vs.is_empty() { 1 } else { MOST_OWNERS };
        let Colours { mut levels, contest, .. } = look.colours(owners);
        for (level, [.., strongest]) in levels[1..].iter_mut().zip(contest.unwrap_or_default()) {
            *level = strongest;
        }
        levels.map(|colour| format!("#{colour}")).join(" ")
    }

    /// Own colours have one form only, and people choose them while looking at one scheme.
    pub fn palette_warning(&self) -> String {
        let look = &self.embed.options.look;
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
