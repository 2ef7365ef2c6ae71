//! `quadlife render`: the route's bytes, without a server.

use std::{io::Write, path::PathBuf};

use anyhow::Context;

use super::{WrongCall, flags::Flags, read_file, replace::Replacement};
use crate::{
    app::{
        forge::{Forge, Subject, Subjects},
        settings::ForgeSettings,
    },
    art::{
        calendar::{Activity, Graphs},
        drawing::Drawing,
        format::Format,
    },
    text::quoted,
};

/// A saved profile page, in UTF-16 too, is well under this.
const MOST_CALENDAR_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub(super) struct Render {
    /// A login, gitlab/LOGIN, codeberg/LOGIN, a profile's URL, or -/demo
    #[arg(allow_hyphen_values = true)]
    user: String,
    /// The file to write: .gif, .svg, .png or .json
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Read a saved contribution page, or the JSON route's answer, instead of fetching
    #[arg(long, value_name = "FILE")]
    calendar: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags<true>,
    #[command(flatten, next_help_heading = "Forges")]
    forges: ForgeSettings,
}

impl Render {
    pub fn execute(self) -> anyhow::Result<()> {
        // A login may start with a hyphen, so clap takes an unknown flag for one.
        if self.user.starts_with("--") && !std::env::args_os().any(|argument| argument == "--") {
            Err(WrongCall(format!(
                "{} is not a flag: see quadlife render --help",
                quoted(&self.user)
            )))?;
        }
        let (options, output) = (&self.flags.options, self.output.display());
        let format = self
            .output
            .extension()
            .and_then(|extension| Format::from_extension(extension.to_str()?));
        let format = format.ok_or_else(|| {
            WrongCall(format!("{output} should end in .gif, .svg, .png or .json"))
        })?;
        let subject = Subject::parse(&self.user, Forge::GITHUB, &self.forges.sites())
            .map_err(|error| WrongCall(error.to_string()))?;
        let subjects = Subjects::new(&subject, options, &self.forges.sites())
            .map_err(|error| WrongCall(format!("--{error}")))?;
        let bytes = Drawing::new(&self.graphs(&subjects)?, options, format).render();
        let mut replacement = Replacement::new(&self.output)?;
        replacement.file.write_all(&bytes).with_context(|| format!("cannot write {output}"))?;
        replacement.commit()?;
        eprintln!("Wrote {output} ({})", indicatif::DecimalBytes(bytes.len() as u64));
        Ok(())
    }

    fn graphs(&self, subjects: &Subjects) -> anyhow::Result<Graphs> {
        let Some(path) = &self.calendar else {
            return super::fetch::graphs(&self.forges, subjects, &self.flags.options);
        };
        let saved = Activity::parse(&read_file(path, MOST_CALENDAR_BYTES)?)
            .with_context(|| format!("{} is not a calendar", path.display()))?;
        Ok(subjects.own.graph(vec![saved.into()]).into())
    }
}
