//! A calendar and options become frames. Every format and the stream draw on this one iterator.

use std::{sync::Arc, time::Duration};

use super::repeat::History;
use crate::{
    art::{
        calendar::{Calendar, WEEKDAYS},
        options::{GameName, Play},
    },
    life::{
        Board, Game, Level,
        immunity::{Cell, World},
    },
};

/// Generations from the first repeated board to the start of the replay.
const LINGER: usize = 5;
/// The graph is what people came to see, however fast the game runs.
const GRAPH_SHOWS_FOR: Duration = Duration::from_secs(1);

/// One generation, ready to draw.
pub(crate) struct Frame {
    /// The level to draw in each slot, row by row.
    pub cells: Vec<Level>,
    pub hold: Duration,
}

enum Universe {
    /// With the level that each of the game's colours is drawn as.
    Board(Board, [u8; 5]),
    World(Box<World>),
}

/// The frames of one game. With `replay`, they end where the game should start over.
pub(crate) struct Animation {
    calendar: Arc<Calendar>,
    play: Play,
    universe: Universe,
    history: History,
    started: bool,
    frames_left: Option<usize>,
}

impl Animation {
    pub fn new(calendar: Arc<Calendar>, play: Play) -> Self {
        let board = |game: Game, seeded_as: [usize; 5], drawn_as| {
            let game = game.with_rule(play.rule).with_decay(play.decay);
            let board =
                calendar.board(game, |level| Level::ALL[seeded_as[usize::from(level.get())]]);
            Universe::Board(board.with_edges(play.edges), drawn_as)
        };
        let universe = match play.game {
            GameName::Quad => board(Game::QUAD, [0, 1, 2, 3, 4], [0, 1, 2, 3, 4]),
            GameName::Two => board(Game::TWO, [0, 1, 1, 2, 2], [0, 2, 4, 4, 4]),
            GameName::Classic => board(Game::CLASSIC, [0, 1, 1, 1, 1], [0, 3, 3, 3, 3]),
            GameName::Immunity => {
                let mut world = play.immunity.world(calendar.weeks(), WEEKDAYS);
                calendar.days().for_each(|(x, y, level)| world.set_alive(x, y, level.is_alive()));
                Universe::World(Box::new(world))
            }
        };
        Self {
            calendar,
            play,
            universe,
            history: History::default(),
            started: false,
            frames_left: None,
        }
    }

    /// Whether the game has settled, so that the last frame is near.
    pub fn is_ending(&self) -> bool {
        self.frames_left.is_some()
    }

    fn step(&mut self) {
        let blanks = self.calendar.blanks();
        match &mut self.universe {
            Universe::Board(board, _) => {
                board.step();
                blanks.for_each(|(x, y)| board.set(x, y, Level::DEAD));
            }
            Universe::World(world) => {
                world.step();
                blanks.for_each(|(x, y)| world.set_alive(x, y, false));
            }
        }
    }

    fn cells(&self) -> Vec<Level> {
        match &self.universe {
            Universe::Board(board, drawn_as) => {
                let drawn_as = drawn_as.map(|level| Level::ALL[usize::from(level)]);
                board.cells().iter().map(|cell| drawn_as[usize::from(cell.get())]).collect()
            }
            Universe::World(world) => world.cells().iter().map(immunity_level).collect(),
        }
    }

    fn has_settled(&mut self, cells: &[Level]) -> bool {
        // Ages and immunities move on unseen, so only an empty world is sure to repeat.
        let may_repeat = match &self.universe {
            Universe::Board(..) => true,
            Universe::World(world) => {
                world.population() == 0 && !self.play.immunity.can_procreate()
            }
        };
        may_repeat && self.history.repeats(cells)
    }
}

/// The level that a cell of the immunity world is drawn as.
fn immunity_level(cell: &Cell) -> Level {
    match (cell.is_alive(), cell.is_degrading()) {
        (false, _) => Level::DEAD,
        (true, true) => Level::ALL[1],
        (true, false) => Level::ALL[3],
    }
}

impl Iterator for Animation {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        if let Some(left) = &mut self.frames_left {
            *left = left.checked_sub(1)?;
        }
        let mut hold = self.play.delay;
        if std::mem::replace(&mut self.started, true) {
            self.step();
        } else {
            hold = hold.max(GRAPH_SHOWS_FOR);
        }
        let cells = self.cells();
        if self.play.replay && !self.is_ending() && self.has_settled(&cells) {
            self.frames_left = Some(LINGER - 1);
        }
        Some(Frame { cells, hold })
    }
}
