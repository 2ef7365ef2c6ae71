//! The three kinds of universe behind one face, for `run`.

use anyhow::{Context, ensure};

use crate::{
    art::options::ImmunityOptions,
    life::{Board, Edges, Game, Plane, Rule, immunity::World},
    pattern::{MOST_LIVE_CELLS, Pattern},
};

/// A cell of the immunity world takes about 50 bytes.
const MOST_IMMUNITY_CELLS: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Shape {
    Torus,
    Expanding,
    Bounded,
}

/// Sorts in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub y: i64,
    pub x: i64,
}

pub(super) enum Universe {
    Board(Board),
    Plane(Plane),
    World(World),
}

impl Universe {
    pub fn new(pattern: &Pattern, shape: Shape, rule: Rule) -> anyhow::Result<Self> {
        let game = Game::CLASSIC.with_rule(rule);
        let edges = match shape {
            Shape::Expanding => return Ok(Self::Plane(pattern.to_plane(game))),
            Shape::Torus => Edges::Wrap,
            Shape::Bounded => Edges::Dead,
        };
        Ok(Self::Board(
            pattern.to_board(game).context("use --universe expanding")?.with_edges(edges),
        ))
    }

    pub fn immunity(pattern: &Pattern, options: &ImmunityOptions) -> anyhow::Result<Self> {
        let area = pattern.width().saturating_mul(pattern.height());
        ensure!(
            area <= MOST_IMMUNITY_CELLS,
            "its {area} cells are over the immunity game's limit of {MOST_IMMUNITY_CELLS}"
        );
        let mut world = options.world(pattern.width(), pattern.height());
        pattern.cells().iter().for_each(|&(x, y)| world.set_alive(x, y, true));
        Ok(Self::World(world))
    }

    pub fn step(&mut self) -> anyhow::Result<()> {
        match self {
            Self::Board(board) => board.step(),
            Self::World(world) => world.step(),
            Self::Plane(plane) => {
                plane.step();
                let generation = plane.generation();
                ensure!(
                    plane.population() <= MOST_LIVE_CELLS,
                    "generation {generation} passes the limit of {MOST_LIVE_CELLS} live cells"
                );
            }
        }
        Ok(())
    }

    /// The live cells, in reading order.
    pub fn cells(&self) -> Vec<Cell> {
        let cell = |x: usize, y: usize| Cell { x: x as i64, y: y as i64 };
        match self {
            Self::Board(board) => {
                let alive = board.cells().iter().enumerate().filter(|(_, level)| level.is_alive());
                alive.map(|(index, _)| cell(index % board.width(), index / board.width())).collect()
            }
            Self::World(world) => {
                world.cells().iter().filter(|c| c.is_alive()).map(|c| cell(c.x(), c.y())).collect()
            }
            Self::Plane(plane) => {
                let mut cells: Vec<_> = plane.live_cells().map(|(x, y, _)| Cell { x, y }).collect();
                cells.sort_unstable();
                cells
            }
        }
    }

    /// The whole of a universe with edges, or the rectangle around a plane's live cells.
    pub fn pattern(&self) -> anyhow::Result<Pattern> {
        let cells = self.cells().into_iter();
        let (width, height) = match self {
            Self::Plane(_) => return Ok(Pattern::from_cells(cells.map(|cell| (cell.x, cell.y)))?),
            Self::Board(board) => (board.width(), board.height()),
            Self::World(world) => (world.width(), world.height()),
        };
        Ok(Pattern::new(
            width,
            height,
            cells.map(|cell| (cell.x as usize, cell.y as usize)).collect(),
        ))
    }
}
