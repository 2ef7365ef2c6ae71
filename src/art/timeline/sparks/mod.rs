//! While little moves in a band, one of its contribution days launches a glider or a spaceship.
//!
//! Nothing here depends on where a band lies in the scene, so sparks favour no contestant.

mod ship;

use std::ops::Range;

use oorandom::Rand32;

use self::ship::{Launch, SHIPS, Ship, View, count};
use super::universe::Universe;
use crate::{art::scene::Scene, life::Level};

/// How many days are picked by chance, to find the one with the clearest way ahead.
const CANDIDATES: usize = 8;

struct Launcher {
    rows: Range<usize>,
    random: Rand32,
    /// For each kind of ship, the generations until it may be launched.
    reloading: [usize; SHIPS.len()],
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
            let area = slots(scene, &rows);
            let movers = count(&moving[area.clone()]);
            for (kind, ship) in SHIPS.iter().enumerate() {
                let is_due =
                    team[0].reloading[kind] == 0 && movers * ship.slots_per_mover < area.len();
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
