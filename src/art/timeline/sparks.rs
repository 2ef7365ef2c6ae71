//! While little moves in a band, one of its contribution days launches a spaceship.
//!
//! Nothing here depends on where a band lies in the scene, so sparks favour no contestant.

use std::ops::Range;

use oorandom::Rand32;

use super::universe::Universe;
use crate::{art::scene::Scene, life::Level};

/// A band is quiet while fewer than one of this many slots is moving.
const SLOTS_A_MOVING_CELL: usize = 16;
/// Generations from one launch in a band to the next, at least.
const RELOAD: usize = 2;
/// How many days are looked at for the one with the clearest way ahead.
const CANDIDATES: usize = 10;

/// As it heads right, and down if it moves diagonally.
struct Ship {
    rows: &'static [&'static str],
    /// The columns ahead that it should have to itself.
    runway: usize,
}

const GLIDER: Ship = Ship { rows: &[".o.", "..o", "ooo"], runway: 2 };
/// The lightweight spaceship flies along a band, where a glider soon meets its edge.
/// Its other phase needs the empty row.
const SPACESHIP: Ship = Ship { rows: &["o..o.", "....o", "o...o", ".oooo", "....."], runway: 8 };

struct Launch {
    cells: Vec<(usize, usize)>,
    level: Level,
    /// The live cells in its way.
    obstacles: usize,
}

struct Launcher {
    rows: Range<usize>,
    random: Rand32,
    reloading: usize,
}

/// The board, as a launcher sees it.
struct View<'a> {
    scene: &'a Scene,
    alive: &'a [bool],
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
            Launcher { rows: rows.clone(), random: Rand32::new(seed), reloading: 0 }
        };
        let graph: Vec<bool> =
            scene.days.iter().map(|day| day.is_some_and(Level::is_alive)).collect();
        let launchers = scene.bands.iter().map(|band| launcher(&band.rows)).collect();
        Self { launchers, earlier: [graph.clone(), graph], decays }
    }

    pub fn launch(&mut self, scene: &Scene, universe: &mut Universe, playing: &[bool]) {
        let mut alive: Vec<bool> = universe.levels().into_iter().map(Level::is_alive).collect();
        let view = View { scene, alive: &alive, playing };
        // Contestants launch together or not at all, and the same kind of ship.
        let team_size = if scene.is_contest() { self.launchers.len() } else { 1 };
        let mut launches = Vec::new();
        for team in self.launchers.chunks_mut(team_size) {
            let rows = team[0].rows.start..team[team_size - 1].rows.end;
            let is_loaded = team.iter().all(|launcher| launcher.reloading == 0);
            if is_loaded && view.is_quiet(&rows, &self.earlier) {
                launches.extend(aim(team, &view));
            }
        }
        for launcher in &mut self.launchers {
            launcher.reloading = launcher.reloading.saturating_sub(1);
        }
        for Launch { cells, level, .. } in launches {
            for (x, y) in cells {
                // Under decay a brighter cell outlives its turn, and the ship would not fly.
                universe.set(x, y, if self.decays { Level::ALIVE } else { level });
                alive[y * scene.width + x] = true;
            }
        }
        self.earlier.swap(0, 1);
        self.earlier[0] = alive;
    }
}

/// A launch for each of the team, or none: spaceships if all have a clear way, or else gliders.
fn aim(team: &mut [Launcher], view: &View<'_>) -> Vec<Launch> {
    let mut all = |ship, most_obstacles| {
        let aimed: Vec<_> = team.iter_mut().map(|launcher| launcher.aim(ship, view)).collect();
        let clear = |launch: Option<Launch>| launch.filter(|l| l.obstacles <= most_obstacles);
        aimed.into_iter().map(clear).collect::<Option<Vec<_>>>()
    };
    let launches = all(&SPACESHIP, 0).or_else(|| all(&GLIDER, usize::MAX)).unwrap_or_default();
    if !launches.is_empty() {
        team.iter_mut().for_each(|launcher| launcher.reloading = RELOAD);
    }
    launches
}

fn slots(scene: &Scene, rows: &Range<usize>) -> Range<usize> {
    rows.start * scene.width..rows.end * scene.width
}

impl Launcher {
    /// The clearest launch from a few days, picked by chance.
    fn aim(&mut self, ship: &Ship, view: &View<'_>) -> Option<Launch> {
        let scene = view.scene;
        let in_play = || slots(scene, &self.rows).filter(|&slot| view.playing[slot]);
        let is_active = |&slot: &usize| scene.days[slot].is_some_and(Level::is_alive);
        let active: Vec<usize> = in_play().filter(is_active).collect();
        // With no contribution in play, any day will do.
        let days = if active.is_empty() { in_play().collect() } else { active };
        let candidates = (0..CANDIDATES.min(2 * days.len())).filter_map(|_| {
            let day = days[self.random.rand_range(0..days.len() as u32) as usize];
            let leftwards = self.random.rand_range(0..2) == 0;
            view.place(ship, day, leftwards, &self.rows)
        });
        candidates.min_by_key(|launch| launch.obstacles)
    }
}

impl View<'_> {
    /// A moving cell is unlike what it was in both of the last two generations: no blinker is.
    fn is_quiet(&self, rows: &Range<usize>, earlier: &[Vec<bool>; 2]) -> bool {
        let slots = slots(self.scene, rows);
        let is_moving = |&slot: &usize| earlier.iter().all(|then| then[slot] != self.alive[slot]);
        slots.clone().filter(is_moving).count() * SLOTS_A_MOVING_CELL < slots.len()
    }

    /// The ship over a day, heading for the farther edge of its band. `None` if it does not fit.
    fn place(
        &self,
        ship: &Ship,
        day: usize,
        leftwards: bool,
        band: &Range<usize>,
    ) -> Option<Launch> {
        let width = self.scene.width;
        let (x, y) = (day % width, day / width);
        let columns = around(x, ship.rows[0].len(), &(0..width))?;
        let rows = around(y, ship.rows.len(), band)?;
        let upwards = 2 * y >= band.start + band.end;
        let mut cells = Vec::new();
        for (down, line) in ship.rows.iter().enumerate() {
            for (across, _) in line.match_indices('o') {
                cells.push((nth(&columns, across, leftwards), nth(&rows, down, upwards)));
            }
        }
        let is_free = |&(x, y): &(usize, usize)| {
            self.playing[y * width + x] && self.scene.days[y * width + x].is_some()
        };
        if !cells.iter().all(is_free) {
            return None;
        }
        let (left, right) = if leftwards { (ship.runway, 1) } else { (1, ship.runway) };
        let way = columns.start as isize - left as isize..(columns.end + right) as isize;
        let near = rows.start.saturating_sub(1).max(band.start)..(rows.end + 1).min(band.end);
        let is_obstacle = |x: isize, y: usize| match usize::try_from(x) {
            Ok(x) if x < width => self.alive[y * width + x],
            // The side of the scene ends a flight too.
            _ => y == rows.start,
        };
        let obstacles = near.map(|y| way.clone().filter(|&x| is_obstacle(x, y)).count()).sum();
        let level = self.scene.days[day].unwrap_or_default().max(Level::ALIVE);
        Some(Launch { cells, level, obstacles })
    }
}

/// `length` places around `middle`, moved to lie within `bounds`.
fn around(middle: usize, length: usize, bounds: &Range<usize>) -> Option<Range<usize>> {
    let latest = bounds.end.checked_sub(length).filter(|&latest| latest >= bounds.start)?;
    let start = middle.saturating_sub(length / 2).clamp(bounds.start, latest);
    Some(start..start + length)
}

fn nth(places: &Range<usize>, index: usize, from_the_end: bool) -> usize {
    if from_the_end { places.end - 1 - index } else { places.start + index }
}
