//! While little moves in a band, one of its contribution days launches a spaceship.
//!
//! Nothing here depends on where a band lies in the scene, so sparks favour no contestant.

use std::ops::Range;

use oorandom::Rand32;

use super::universe::Universe;
use crate::{art::scene::Scene, life::Level};

/// How many days are picked by chance, to find the one with the clearest way ahead.
const CANDIDATES: usize = 8;

/// As they head right, and down if they move diagonally.
const GLIDER: &[&str] = &[".o.", "..o", "ooo"];
/// The lightweight spaceship flies along a band, and so takes life to months that have none.
/// Its other phase needs the empty row.
const SPACESHIP: &[&str] = &["o..o.", "....o", "o...o", ".oooo", "....."];

/// A ship, and when it may be launched.
struct Ship {
    rows: &'static [&'static str],
    /// Fewer than one of this many slots of the band may be moving,
    quiet: usize,
    /// and none this near, so that the launch wrecks no earlier one.
    berth: Option<usize>,
    /// The columns ahead that it would like to have to itself, and the most live cells it takes there.
    runway: usize,
    most_obstacles: usize,
    /// Generations until a band launches the next of its kind.
    reload: usize,
}

/// The first that can be launched is. A spaceship with a clear way ahead outruns whatever is behind.
#[rustfmt::skip]
const SHIPS: [Ship; 3] = [
    Ship { rows: SPACESHIP, quiet: 6, berth: None, runway: 9, most_obstacles: 0, reload: 16 },
    Ship { rows: GLIDER, quiet: 16, berth: Some(4), runway: 2, most_obstacles: usize::MAX, reload: 2 },
    Ship { rows: SPACESHIP, quiet: 16, berth: Some(2), runway: 9, most_obstacles: usize::MAX, reload: 4 },
];

struct Launch {
    /// The ship's whole rectangle: each column and row, and whether it is alive.
    cells: Vec<(usize, usize, bool)>,
    level: Level,
    /// The live cells in its way.
    obstacles: usize,
}

struct Launcher {
    rows: Range<usize>,
    random: Rand32,
    /// For each kind of ship, the generations until it may be launched.
    reloading: [usize; SHIPS.len()],
}

/// The board, as a launcher sees it.
struct View<'a> {
    scene: &'a Scene,
    alive: &'a [bool],
    /// Unlike what it was in both of the last two generations, as no blinker is.
    moving: &'a [bool],
    playing: &'a [bool],
}

pub(super) struct Sparks {
    launchers: Vec<Launcher>,
    /// Whether each slot was alive a generation ago, and two.
    earlier: [Vec<bool>; 2],
    decays: bool,
}

impl Sparks {
    pub fn new(scene: &Scene, decays: bool, round: usize) -> Self {
        let launcher = |rows: &Range<usize>| {
            let days = scene.days[slots(scene, rows)].iter().flatten();
            let graph: Vec<u8> = days.map(|day| day.get()).collect();
            let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&graph, round as u64);
            Launcher { rows: rows.clone(), random: Rand32::new(seed), reloading: [0; _] }
        };
        let graph: Vec<bool> =
            scene.days.iter().map(|day| day.is_some_and(Level::is_alive)).collect();
        let launchers = scene.bands.iter().map(|band| launcher(&band.rows)).collect();
        Self { launchers, earlier: [graph.clone(), graph], decays }
    }

    pub fn launch(&mut self, scene: &Scene, universe: &mut Universe, playing: &[bool]) {
        let mut alive: Vec<bool> = universe.levels().into_iter().map(Level::is_alive).collect();
        let is_moving = |slot: usize| self.earlier.iter().all(|then| then[slot] != alive[slot]);
        let moving: Vec<bool> = (0..alive.len()).map(is_moving).collect();
        let view = View { scene, alive: &alive, moving: &moving, playing };
        // Contestants launch together or not at all, and the same kind of ship.
        let team_size = if scene.is_contest() { self.launchers.len() } else { 1 };
        let mut launches = Vec::new();
        for team in self.launchers.chunks_mut(team_size) {
            let rows = team[0].rows.start..team[team_size - 1].rows.end;
            let slots = slots(scene, &rows);
            let moving = count(&moving[slots.clone()]);
            for (kind, ship) in SHIPS.iter().enumerate() {
                let is_due = team[0].reloading[kind] == 0 && moving * ship.quiet < slots.len();
                if let Some(aimed) = is_due.then(|| aim(team, ship, &view)).flatten() {
                    team.iter_mut().for_each(|launcher| launcher.reloading[kind] = ship.reload);
                    launches.extend(aimed);
                    break;
                }
            }
        }
        for wait in self.launchers.iter_mut().flat_map(|launcher| &mut launcher.reloading) {
            *wait = wait.saturating_sub(1);
        }
        for Launch { cells, level, .. } in launches {
            // Under decay a brighter cell outlives its turn, and the ship would not fly.
            let level = if self.decays { Level::ALIVE } else { level };
            for (x, y, is_alive) in cells {
                universe.set(x, y, if is_alive { level } else { Level::DEAD });
                alive[y * scene.width + x] = is_alive;
            }
        }
        self.earlier.swap(0, 1);
        self.earlier[0] = alive;
    }
}

/// A launch for each of the team, or none.
fn aim(team: &mut [Launcher], ship: &Ship, view: &View<'_>) -> Option<Vec<Launch>> {
    // All take their turn, so that nobody's chances depend on who comes before them.
    let aimed: Vec<_> = team.iter_mut().map(|launcher| launcher.aim(ship, view)).collect();
    aimed.into_iter().collect()
}

fn count(cells: &[bool]) -> usize {
    cells.iter().filter(|&&cell| cell).count()
}

fn slots(scene: &Scene, rows: &Range<usize>) -> Range<usize> {
    rows.start * scene.width..rows.end * scene.width
}

impl Launcher {
    /// The clearest launch from a few days.
    fn aim(&mut self, ship: &Ship, view: &View<'_>) -> Option<Launch> {
        let scene = view.scene;
        let in_play = || slots(scene, &self.rows).filter(|&slot| view.playing[slot]);
        let is_active = |&slot: &usize| scene.days[slot].is_some_and(Level::is_alive);
        let active: Vec<usize> = in_play().filter(is_active).collect();
        // With no contribution in play, any day will do.
        let days = if active.is_empty() { in_play().collect() } else { active };
        // The outermost days look out on the longest empty stretches.
        let first = *days.iter().min_by_key(|&day| day % scene.width)?;
        let last = *days.iter().max_by_key(|&day| day % scene.width)?;
        let by_chance = [(); CANDIDATES].map(|()| {
            let day = days[self.random.rand_range(0..days.len() as u32) as usize];
            (day, self.random.rand_range(0..2) == 0)
        });
        let candidates = by_chance.into_iter().chain([(first, true), (last, false)]);
        let launches =
            candidates.filter_map(|(day, leftwards)| view.place(ship, day, leftwards, &self.rows));
        launches.min_by_key(|launch| launch.obstacles)
    }
}

impl View<'_> {
    /// The ship with its tail at a day, if it fits there and its way is clear enough.
    fn place(
        &self,
        ship: &Ship,
        day: usize,
        leftwards: bool,
        band: &Range<usize>,
    ) -> Option<Launch> {
        let (width, length) = (self.scene.width, ship.rows[0].len());
        let (x, y) = (day % width, day / width);
        let middle = if leftwards { x.saturating_sub(length / 2) } else { x + length / 2 };
        let columns = around(middle, length, &(0..width))?;
        let rows = around(y, ship.rows.len(), band)?;

        let count_in = |cells: &[bool], columns: Range<usize>, margin: usize| {
            let rows = widened(&rows, margin, band);
            rows.map(|y| count(&cells[y * width..][columns.clone()])).sum::<usize>()
        };
        let moves_within =
            |berth| count_in(self.moving, widened(&columns, berth, &(0..width)), berth) > 0;
        if ship.berth.is_some_and(moves_within) {
            return None;
        }
        let runway = if leftwards {
            columns.start.saturating_sub(ship.runway)..columns.start
        } else {
            columns.end..(columns.end + ship.runway).min(width)
        };
        // The side of the scene ends a flight too.
        let beyond_the_side = ship.runway - runway.len();
        let obstacles = count_in(self.alive, runway, 1) + rows.len() * beyond_the_side;
        if obstacles > ship.most_obstacles {
            return None;
        }

        // It heads for the farther edge of its band.
        let upwards = 2 * y >= band.start + band.end;
        let mut cells = Vec::new();
        for (down, line) in ship.rows.iter().enumerate() {
            for (across, mark) in line.char_indices() {
                cells.push((
                    nth(&columns, across, leftwards),
                    nth(&rows, down, upwards),
                    mark == 'o',
                ));
            }
        }
        let is_in_play = |slot: usize| self.playing[slot] && self.scene.days[slot].is_some();
        let level = self.scene.days[day].unwrap_or_default().max(Level::ALIVE);
        let fits = cells.iter().all(|&(x, y, _)| is_in_play(y * width + x));
        fits.then_some(Launch { cells, level, obstacles })
    }
}

/// `length` places around `middle`, moved to lie within `bounds`.
fn around(middle: usize, length: usize, bounds: &Range<usize>) -> Option<Range<usize>> {
    let latest = bounds.end.checked_sub(length).filter(|&latest| latest >= bounds.start)?;
    let start = middle.saturating_sub(length / 2).clamp(bounds.start, latest);
    Some(start..start + length)
}

fn widened(places: &Range<usize>, margin: usize, bounds: &Range<usize>) -> Range<usize> {
    places.start.saturating_sub(margin).max(bounds.start)..(places.end + margin).min(bounds.end)
}

fn nth(places: &Range<usize>, index: usize, from_the_end: bool) -> usize {
    if from_the_end { places.end - 1 - index } else { places.start + index }
}
