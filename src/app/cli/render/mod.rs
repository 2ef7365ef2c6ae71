//! `quadlife render`: the route's bytes, or a video, without a server.

mod mp4;
mod output;
mod saved;

use std::path::PathBuf;

use super::{WrongCall, fetch, flags::Flags};
use crate::app::{
    forge::{Forge, Subject, Subjects},
    settings::ForgeSettings,
};

#[derive(clap::Args)]
pub(super) struct Render {
    /// A login, gitlab/LOGIN, codeberg/LOGIN, a profile's URL, or -/demo
    #[arg(allow_hyphen_values = true)]
    user: String,
    #[command(flatten)]
    output: output::Output,
    /// Read a saved contribution page, or the JSON route's answer, instead of fetching.
    /// Repeat it for each year or account: the user's, then those of --with, then of --vs
    #[arg(long, value_name = "FILE")]
    calendar: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Parameters")]
    flags: Flags<true>,
    #[command(flatten, next_help_heading = "Forges")]
    forges: ForgeSettings,
}

impl Render {
    pub fn execute(self) -> anyhow::Result<()> {
        let (options, sites) = (&self.flags.options, self.forges.sites());
        let file_type = self.output.file_type()?;
        let subject = Subject::parse(&self.user, Forge::GITHUB, &sites)
            .map_err(|error| WrongCall(error.to_string()))?;
        let subjects = Subjects::new(&subject, options, &sites)
            .map_err(|error| WrongCall(format!("--{error}")))?;
        let graphs = if self.calendar.is_empty() {
            fetch::graphs(&self.forges, &subjects, options)?
        } else {
            saved::graphs(&self.calendar, &subjects, options)?
        };
        self.output.write(&graphs, options, file_type)
    }
}
