//! `quadlife run`: plays a pattern file into images, a video or text.

mod film;
mod universe;

use std::{
    io::{
        BufWriter, Write, {self},
    },
    path::PathBuf,
    thread::JoinHandle,
    time::Duration,
};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use self::{
    film::{Film, View},
    universe::{Cell, Shape, Universe},
};
use super::{WrongCall, clean, flags::Flags, read_file, replace::is_same_file, signals};
use crate::{
    life::Rule,
    pattern::{MOST_FILE_BYTES, MOST_STEPS, Pattern},
};

const DEFAULT_STEPS: u64 = 100;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum GameName {
    Classic,
    Immunity,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Print {
    Grid,
    Rle,
    Population,
}

#[derive(clap::Args)]
pub(super) struct Run {
    /// A grid file, RLE, plaintext, or Life 1.05 or 1.06. Put it before --video, which would take it
    #[arg(value_name = "PATTERN")]
    file: PathBuf,
    /// Without it, torus for a grid file or the immunity game, and otherwise expanding
    #[arg(long, ignore_case = true)]
    universe: Option<Shape>,
    /// Without it, the grid file's number, or 100
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_STEPS))]
    steps: Option<u64>,
    /// A Life-like rule without B0; without it, the file's, or B3/S23
    #[arg(long)]
    rule: Option<Rule>,
    /// The folder for img-000.ppm onwards
    #[arg(long, default_value = clean::FOLDER, value_name = "DIR")]
    out: PathBuf,
    /// Pixels a cell, up to 1000
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    scale: u16,
    /// Write an MP4 too, through ffmpeg; alone, it writes video.mp4
    #[arg(long, num_args = 0..=1, default_missing_value = clean::VIDEO, value_name = "FILE")]
    video: Option<PathBuf>,
    /// Write a looping GIF too
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Milliseconds a generation in the GIF and the video, 20 to 10000
    #[arg(long, default_value_t = 100, value_name = "MS", value_parser = clap::value_parser!(u64).range(20..=10_000))]
    delay: u64,
    /// Write the last generation to standard output, instead of PPM images
    #[arg(long, ignore_case = true, value_name = "FORM")]
    print: Option<Print>,
    /// Write each birth and death to standard output, as a JSON line
    #[arg(long)]
    changes: bool,
    /// Classic Life, or the immunity world
    #[arg(long, default_value = "classic", ignore_case = true)]
    game: GameName,
    #[command(flatten)]
    immunity: Flags<false>,
}

impl Run {
    pub fn execute(self) -> anyhow::Result<()> {
        self.check_call()?;
        let in_file = || self.file.display().to_string();
        let pattern =
            Pattern::parse(&read_file(&self.file, MOST_FILE_BYTES)?).with_context(in_file)?;
        let steps = self.steps.or(pattern.steps()).unwrap_or(DEFAULT_STEPS);
        let mut universe = self.universe(&pattern).with_context(in_file)?;
        let folder = self.print.is_none().then_some(self.out.as_path());
        let (mut film, mut stop) = (None, None);
        if folder.is_some() || self.gif.is_some() || self.video.is_some() {
            let view = self.view(&pattern, &universe, steps, folder.is_some())?;
            // From here on there are unfinished files, which only an orderly end removes.
            stop = Some(signals::watch()?);
            let delay = Duration::from_millis(self.delay);
            film =
                Some(Film::start(view, folder, self.gif.as_deref(), self.video.as_deref(), delay)?);
        }
        let mut text = BufWriter::new(UntilClosed { open: true });
        let mut before = Vec::new();
        for generation in progress("Playing", steps + 1).wrap_iter(0..=steps) {
            ensure!(
                !stop.as_ref().is_some_and(JoinHandle::is_finished),
                "stopped at generation {generation}"
            );
            if generation > 0 {
                universe.step()?;
            }
            if film.is_none() && !text.get_ref().open {
                return Ok(());
            }
            let cells = if film.is_some() || self.changes { universe.cells() } else { continue };
            if let Some(film) = &mut film {
                film.add(generation, &cells)?;
            }
            if self.changes && generation > 0 {
                write_changes(&mut text, generation, &before, &cells)?;
            }
            before = cells;
        }
        match self.print {
            Some(Print::Grid) => {
                write!(text, "{}", universe.pattern()?.to_grid(steps).context("use --print rle")?)?
            }
            Some(Print::Rle) => {
                write!(text, "{}", universe.pattern()?.with_rule(self.rule(&pattern)).to_rle())?
            }
            Some(Print::Population) => writeln!(text, "{}", universe.cells().len())?,
            None => {}
        }
        text.flush()?;
        film.map_or(Ok(()), Film::finish)
    }

    fn check_call(&self) -> Result<(), WrongCall> {
        let immunity = self.game == GameName::Immunity;
        let files: Vec<_> = [Some(&self.file), self.gif.as_ref(), self.video.as_ref()]
            .into_iter()
            .flatten()
            .collect();
        // `--gif *.rle` would otherwise write over the first pattern.
        let misnamed = |file: &Option<PathBuf>, ending: &str| {
            file.as_ref().is_some_and(|file| {
                !file.extension().is_some_and(|e| e.eq_ignore_ascii_case(ending))
            })
        };
        let mistake = if self.immunity.any_given && !immunity {
            "--max-age, --max-immunity, --recovery, --procreate and --random-seed need --game immunity"
        } else if immunity && self.universe.is_some_and(|shape| shape != Shape::Torus) {
            "--game immunity is always played on a torus"
        } else if immunity && self.rule.is_some_and(|rule| rule != Rule::CONWAY) {
            "--game immunity has no --rule but B3/S23"
        } else if misnamed(&self.gif, "gif") || misnamed(&self.video, "mp4") {
            "the file after --gif should end in .gif, and the one after --video in .mp4"
        } else if (1..files.len())
            .any(|i| files[..i].iter().any(|other| is_same_file(other, files[i])))
        {
            "the pattern, --gif and --video must be different files"
        } else {
            return Ok(());
        };
        Err(WrongCall(mistake.into()))
    }

    fn rule(&self, pattern: &Pattern) -> Rule {
        self.rule.or(pattern.rule()).unwrap_or_default()
    }

    fn universe(&self, pattern: &Pattern) -> anyhow::Result<Universe> {
        let rule = self.rule(pattern);
        if self.game == GameName::Immunity {
            ensure!(
                rule == Rule::CONWAY,
                "its rule is {rule}, but the immunity game has only B3/S23; --rule B3/S23 overrides it"
            );
            return Universe::immunity(pattern, &self.immunity.options.play.immunity);
        }
        let is_grid_file = pattern.steps().is_some();
        Universe::new(
            pattern,
            self.universe.unwrap_or(if is_grid_file { Shape::Torus } else { Shape::Expanding }),
            rule,
        )
    }

    /// All images have one size, so an expanding universe is played once just to measure it.
    fn view(
        &self,
        pattern: &Pattern,
        universe: &Universe,
        steps: u64,
        as_files: bool,
    ) -> anyhow::Result<View> {
        let mut view = View::of(pattern, self.scale.into());
        view.check(steps + 1, as_files)?;
        if let Universe::Plane(plane) = universe {
            let mut rehearsal = Universe::Plane(plane.clone());
            for _ in progress("Measuring", steps).wrap_iter(0..steps) {
                rehearsal.step()?;
                view.include(&rehearsal.cells());
                view.check(steps + 1, as_files)?;
            }
        }
        Ok(view)
    }
}

/// indicatif draws only on a terminal, and clears the bar when it is done.
fn progress(what: &'static str, generations: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
    ProgressBar::new(generations)
        .with_message(what)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn write_changes(
    text: &mut impl Write,
    generation: u64,
    before: &[Cell],
    after: &[Cell],
) -> io::Result<()> {
    for (change, cells, others) in [("death", before, after), ("birth", after, before)] {
        for Cell { x, y } in cells.iter().filter(|cell| others.binary_search(cell).is_err()) {
            writeln!(text, r#"{{"generation":{generation},"change":"{change}","x":{x},"y":{y}}}"#)?;
        }
    }
    Ok(())
}

/// Standard output. A reader that has had enough, such as `head`, is no failure.
struct UntilClosed {
    open: bool,
}

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stdout().write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.open = false;
                Ok(bytes.len())
            }
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.open { io::stdout().flush() } else { Ok(()) }
    }
}
