//! People's calendars laid out on one grid. This is the last stage that knows of weeks and dates.

mod layout;
mod wording;

use std::{borrow::Cow, ops::Range};

pub(crate) use layout::{Layout, WeekStart};
pub(crate) use wording::{Message, Wording};

use super::calendar::Graph;
use crate::life::Level;

/// What decides a scene, given its people.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SceneOptions {
    pub layout: Layout,
    pub week_start: WeekStart,
    pub labels: bool,
    pub caption: bool,
    pub dots: bool,
    pub title: Option<String>,
    pub message: Message,
}

impl SceneOptions {
    pub fn wording<'a>(&'a self, people: &'a [Graph]) -> Wording<'a> {
        Wording::new(people, self.title.as_deref())
    }
}

/// A grid of any size, whose slots hold days.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Scene {
    pub width: usize,
    /// Each slot's level, row by row. A slot without a day is never drawn and never alive.
    pub days: Vec<Option<Level>>,
    /// From the top. Together they cover every row.
    pub bands: Vec<Band>,
    pub labels: Vec<Label>,
    /// The owners' names in a contest, whose top and bottom edges meet. Otherwise empty.
    pub contestants: Vec<String>,
    /// Short phrases to set under the grid.
    pub caption: Vec<String>,
    /// What the cells spell: nothing, one text, or one for each winner and then one for a tie.
    pub messages: Vec<String>,
    /// Whether the graph stays in view, with the game as dots over it.
    pub dots: bool,
}

/// Rows that belong together: a year, half of one, or a contestant's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Band {
    pub rows: Range<usize>,
    pub owner: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub place: Place,
    pub text: Cow<'static, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    AboveColumn(usize),
    BelowColumn(usize),
    BesideRow(usize),
    /// With a bracket along the band's rows.
    BesideBand(usize),
}

impl Scene {
    /// `people` is one person, or those of a contest.
    pub fn new(people: &[Graph], options: &SceneOptions) -> Self {
        let mut scene = options.layout.arrange(people, options.week_start);
        if !options.labels {
            scene.labels = Vec::new();
        }
        let wording = options.wording(people);
        if options.caption {
            scene.caption = wording.caption();
        }
        Self { messages: wording.messages(&options.message), dots: options.dots, ..scene }
    }

    pub fn height(&self) -> usize {
        self.days.len() / self.width
    }

    pub fn owners(&self) -> usize {
        self.contestants.len().max(1)
    }

    pub fn is_contest(&self) -> bool {
        self.owners() > 1
    }

    pub fn band_of(&self, row: usize) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.rows.end <= row)]
    }

    /// A string for each row: a level's digit for a day, and `.` where there is none.
    pub fn rows_as_text(&self) -> Vec<String> {
        let mark = |day: &Option<Level>| day.map_or('.', |level| char::from(b'0' + level.get()));
        self.days.chunks(self.width).map(|row| row.iter().map(mark).collect()).collect()
    }
}
