//! A message: a front clears the board and leaves letters behind it. They are held still for a
//! moment, and then they are ordinary live cells.

mod script;

use std::ops::Range;

use self::script::{Cue, Script};
use super::{Play, Shading, front::Front, playfield::Playfield};
use crate::{
    art::{frame::leaders, scene::Scene},
    life::Level,
};

/// Generations of the graph's own game between the opening front and one person's message.
const LEAD: usize = 2;
/// Generations in which the letters come alive undisturbed, by sparks or by the closing front.
const AFTERLIFE: usize = 8;
/// In a short round a message leaves the game a third of the time, up to this many generations.
const MIN_GAME: usize = 30;

/// Puts the message on the board when its time comes.
pub(super) struct Speller {
    /// As the scene's messages: one, or one for each outcome of a contest.
    scripts: Vec<Script>,
    front: Front,
    letter_level: Level,
    showing: Option<Showing>,
}

/// What is decided in the generation in which the message begins.
struct Showing {
    generations: Range<usize>,
    script: usize,
    /// Whose cells the letters are. Those who tie take a row each in turn.
    owners: Vec<u8>,
}

impl Speller {
    /// `None` if the scene has nothing to spell, or no room for it.
    pub fn new(scene: &Scene, play: &Play) -> Option<Self> {
        let script = |text: &String| Script::new(text, scene, play.delay);
        let scripts: Vec<Script> = scene.messages.iter().map(script).collect();
        if scripts.iter().all(|script| script.cues.is_empty()) {
            return None;
        }
        // Letters come alive in the colour that they were spelt in. Where that is not their
        // level's, the lowest level plays the plainest Life.
        let letter_level =
            if play.shading == Shading::Level { Level::ALL[4] } else { Level::ALIVE };
        Some(Self { scripts, front: Front::new(scene, false), letter_level, showing: None })
    }

    /// The generations that the longest script takes, since a contest's winner is not yet known.
    fn steps(&self) -> usize {
        self.scripts.iter().map(|script| script.cues.len()).fold(0, usize::max)
    }

    /// The generations from its start until its letters have come alive.
    pub fn steps_with_afterlife(&self) -> usize {
        self.steps() + AFTERLIFE
    }

    /// The generations that a round needs between its fronts, for the message not to be hurried.
    pub fn room_needed(&self) -> usize {
        MIN_GAME + self.steps_with_afterlife()
    }

    pub fn has_begun(&self) -> bool {
        self.showing.is_some()
    }

    /// Whether it is on the board, or its letters are just coming alive.
    pub fn is_on(&self, generation: usize) -> bool {
        self.showing
            .as_ref()
            .is_some_and(|showing| generation < showing.generations.end + AFTERLIFE)
    }

    /// Begins in this generation if it is due. `open` is the generations between the round's
    /// fronts: a name comes early in them, and a contest's message last, to end the contest.
    pub fn begin_if_due(&mut self, generation: usize, open: Range<usize>, scores: &[usize]) {
        let earliest = (open.end / 3).clamp(1, MIN_GAME);
        let latest = open.end.saturating_sub(self.steps_with_afterlife()).max(earliest);
        let start = if scores.len() > 1 { latest } else { latest.min(open.start + LEAD) };
        if self.has_begun() || generation < start {
            return;
        }
        let owners = leaders(scores);
        let tie = self.scripts.len() - 1;
        let script = if let [winner] = owners[..] { tie.min(winner.into()) } else { tie };
        let end = open.end.min(generation + self.scripts[script].cues.len());
        self.showing = Some(Showing { generations: generation..end, script, owners });
    }

    /// The script and the cue of a generation, while the message is on the board.
    fn cue(&self, generation: usize) -> Option<(&Showing, &Script, Cue)> {
        let showing = self.showing.as_ref().filter(|s| s.generations.contains(&generation))?;
        let (script, steps) = (&self.scripts[showing.script], &showing.generations);
        // In a round that is too short for all the cues, some are skipped, but never the last.
        let cues_so_far = (generation + 1 - steps.start) * script.cues.len() / steps.len();
        Some((showing, script, script.cues[cues_so_far - 1]))
    }

    /// Whether a page is whole, and the trail of the front that brought it has gone.
    pub fn stands_still(&self, generation: usize) -> bool {
        let cue = |generation| self.cue(generation).map(|(.., cue)| cue);
        cue(generation).is_some() && cue(generation) == cue(generation - 1)
    }

    /// Sets the slots in play that the message holds in this generation, and tells which they are.
    /// That is empty before and after the message.
    pub fn apply(
        &self,
        scene: &Scene,
        playfield: &mut Playfield,
        playing: &[bool],
        generation: usize,
    ) -> Vec<bool> {
        let Some((showing, script, cue)) = self.cue(generation) else { return Vec::new() };
        let tip = (cue.wiped * self.front.end as f32).ceil() as usize;

        let mut held = vec![false; playing.len()];
        for slot in (0..held.len()).filter(|&slot| playing[slot] && scene.days[slot].is_some()) {
            let (x, y) = (slot % scene.width, slot / scene.width);
            if let Some(is_letter) = script.cell(cue, x, y, self.front.distance(x, y) < tip) {
                let level = if is_letter { self.letter_level } else { Level::DEAD };
                playfield.set(x, y, level);
                playfield.give(x, y, showing.owners[y % showing.owners.len()]);
                held[slot] = true;
            }
        }
        held
    }
}
