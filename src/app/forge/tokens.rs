//! The tokens with which the forges are asked. They have no `Debug`, so that no log can hold one.

use clap::{Arg, ArgMatches, Command};

use super::table::Forge;

/// In the order of [`Forge::ALL`].
#[derive(Clone)]
pub(crate) struct Tokens([Option<String>; Forge::ALL.len()]);

impl Tokens {
    pub(super) fn of(&self, forge: Forge) -> Option<&str> {
        self.0[forge as usize].as_deref()
    }
}

fn flag(forge: Forge) -> String {
    format!("{}-token", forge.slug())
}

/// Each forge has a flag such as `--gitlab-token`, and a variable.
impl clap::Args for Tokens {
    fn augment_args(command: Command) -> Command {
        command.args(Forge::ALL.map(|forge| {
            Arg::new(flag(forge))
                .long(flag(forge))
                .env(forge.description().token_variable)
                .hide_env_values(true)
                .value_name("TOKEN")
                .help(forge.description().token_help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Tokens {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let token = |forge| Some(matches.get_one::<String>(&flag(forge))?.trim().to_owned());
        Ok(Self(Forge::ALL.map(token)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|tokens| *self = tokens)
    }
}
