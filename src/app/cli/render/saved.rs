//! Saved calendars in place of fetched ones: which file is whose, and whether they fit.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, ensure};

use crate::{
    app::{
        cli::{WrongCall, read_file},
        forge::{Subject, Subjects},
    },
    art::{
        calendar::{Activity, Graph, Graphs, MOST_CALENDARS},
        options::{Options, Years},
    },
};

/// A saved profile page, in UTF-16 too, is well under this.
const MOST_BYTES: usize = 8 << 20;

/// The files are in the order of the accounts, and each account's in the order of its years.
pub(super) fn graphs(
    files: &[PathBuf],
    subjects: &Subjects,
    options: &Options,
) -> anyhow::Result<Graphs> {
    let years = &options.source.years;
    let mut shares = files.chunks(files_for_each(files.len(), subjects, years)?);
    let mut read = |subject: &Subject, is_merged: bool| -> anyhow::Result<Graph> {
        let files = shares.next().expect("the files were counted");
        let calendars = files.iter().map(|file| calendar(file, is_merged).map(Arc::new));
        let calendars: Vec<_> = calendars.collect::<Result<_, _>>()?;
        if years.is_career() {
            check_years(files, &calendars, years)?;
        } else if calendars[0].calendar.is_over_a_year() {
            // It is drawn as `year=all` is, so the same parameters go with it.
            Options::from_query(&format!("{}&year=all", options.query()))
                .with_context(|| format!("{} holds several years", files[0].display()))?;
        }
        Ok(subject.graph(calendars))
    };
    Ok(Graphs {
        own: read(&subjects.own, !subjects.with.is_empty())?,
        with: subjects.with.iter().map(|subject| read(subject, true)).collect::<Result<_, _>>()?,
        vs: subjects.vs.iter().map(|subject| read(subject, false)).collect::<Result<_, _>>()?,
    })
}

/// How many files each account has. One can always hold all its years.
fn files_for_each(files: usize, subjects: &Subjects, years: &Years) -> Result<usize, WrongCall> {
    let names: Vec<&str> = subjects.all().map(Subject::name).collect();
    let each = files / names.len();
    let (fits, wanted) = match years {
        Years::All => (
            files <= MOST_CALENDARS,
            format!("a file for each year, up to {MOST_CALENDARS} in all,"),
        ),
        Years::Range(range) if years.is_career() => {
            (each == 1 || each == range.len(), format!("{} files, one a year,", range.len()))
        }
        _ => (each == 1, "one file".into()),
    };
    if fits && files.is_multiple_of(names.len()) {
        return Ok(each);
    }
    let (whose, advice) = match &names[..] {
        [name] if !years.is_career() => (name.to_string(), ": more need --year, --with or --vs"),
        [name] => (name.to_string(), ""),
        _ => (format!("each of {} in that order", names.join(", ")), ""),
    };
    Err(WrongCall(format!("--calendar takes {wanted} for {whose}, but got {files}{advice}")))
}

fn calendar(file: &Path, is_merged: bool) -> anyhow::Result<Activity> {
    let name = file.display();
    let activity = Activity::parse(&read_file(file, MOST_BYTES)?)
        .with_context(|| format!("{name} is not a calendar"))?;
    ensure!(
        activity.has_counts() || !is_merged,
        "{name} has levels but no daily counts, which --with adds up: save it again"
    );
    Ok(activity)
}

/// The bands are calendar years that follow each other, so the files must be too.
fn check_years(
    files: &[PathBuf],
    calendars: &[Arc<Activity>],
    years: &Years,
) -> anyhow::Result<()> {
    let held = |index: usize| {
        let calendar = &calendars[index].calendar;
        (calendar.first(), calendar.last())
    };
    let (first_year, last_year) = match years {
        Years::Range(range) => (*range.start(), *range.end()),
        _ => (held(0).0.year(), held(files.len() - 1).1.year()),
    };
    for (index, file) in files.iter().enumerate() {
        let year = first_year + index as i16;
        let wanted = if files.len() == 1 { first_year..=last_year } else { year..=year };
        let (first, last) = held(index);
        ensure!(
            first.day_of_year() == 1 && (first.year()..=last.year()) == wanted,
            "{} holds {first} to {last}, where --year {years} needs the whole of {}",
            file.display(),
            Years::Range(wanted)
        );
    }
    Ok(())
}
