//! The HTTP parameters as flags, with hyphens for underscores.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches, error::ErrorKind};

use crate::art::options::{Kind, Options, PARAMETERS, Parameter, boolean};

/// The parameters that `run` takes.
pub(super) const IMMUNITY: [&str; 5] =
    ["max_age", "max_immunity", "recovery", "procreate", "random_seed"];

const QUERY: &str = "query";

/// A flag for each parameter or, without `ALL`, for each of the immunity world's.
pub(super) struct Flags<const ALL: bool> {
    pub options: Options,
    pub any_given: bool,
}

impl<const ALL: bool> Flags<ALL> {
    fn parameters() -> impl Iterator<Item = &'static Parameter> {
        PARAMETERS.iter().filter(|parameter| ALL || IMMUNITY.contains(&parameter.name))
    }
}

fn flag(parameter: &Parameter) -> Arg {
    let default = Some(parameter.value(&Options::default())).filter(|default| !default.is_empty());
    let help = format!(
        "{}{}",
        parameter.help,
        default.map(|value| format!(" [default: {value}]")).unwrap_or_default()
    );
    let flag = Arg::new(parameter.name)
        .long(parameter.name.replace('_', "-"))
        .help(help)
        .overrides_with(parameter.name);
    match parameter.kind {
        Kind::Switch(_) => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        _ => flag.value_name("VALUE").allow_negative_numbers(true),
    }
}

impl<const ALL: bool> Args for Flags<ALL> {
    fn augment_args(command: Command) -> Command {
        let query = Arg::new(QUERY).long(QUERY).value_name("QUERY");
        let query =
            query.help("Parameters as in a URL, such as 'theme=nord&dark'; flags override them");
        command.args(ALL.then_some(query)).args(Self::parameters().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ALL: bool> FromArgMatches for Flags<ALL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let value = |name| matches.try_get_one::<String>(name).ok().flatten();
        let query =
            value(QUERY).map_or("", |query| query.split_once('?').map_or(query, |url| url.1));
        let flags = Self::parameters().filter_map(|p| Some((p.name.into(), value(p.name)?.into())));
        let given: Vec<_> = form_urlencoded::parse(query.as_bytes()).chain(flags).collect();
        let options = Options::from_pairs(given.iter().cloned()).map_err(|error| {
            let flag = error.name.replace('_', "-");
            Error::raw(
                ErrorKind::InvalidValue,
                format!("--{flag} takes {}, not {}\n", error.takes, error.value),
            )
        })?;
        Ok(Self { options, any_given: !given.is_empty() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Turns `--labels false` into `--labels=false`. Left to clap, `--dark LOGIN` would lose its login.
pub(super) fn join_booleans(arguments: Vec<OsString>) -> Vec<OsString> {
    let is_boolean_flag = |argument: &OsString| {
        let name = argument.to_str().and_then(|argument| argument.strip_prefix("--"));
        name.and_then(Parameter::named)
            .is_some_and(|parameter| matches!(parameter.kind, Kind::Switch(_)))
    };
    let mut joined: Vec<OsString> = Vec::new();
    for argument in arguments {
        match joined.last_mut() {
            Some(flag)
                if is_boolean_flag(flag)
                    && argument.to_str().is_some_and(|value| boolean(value).is_ok()) =>
            {
                flag.push("=");
                flag.push(argument);
            }
            _ => joined.push(argument),
        }
    }
    joined
}
