//! A scene, played: one round as an iterator of frames. Every format and the stream draw on it.

mod front;
mod generations;
mod message;
mod neighbourhood;
mod playfield;
mod repeat;
mod shading;
mod sparks;
mod sweep;

use std::{sync::Arc, time::Duration};

pub(crate) use playfield::{GameName, ImmunityOptions, Rules};
pub(crate) use shading::Shading;

use self::{generations::Generations, message::Speller, shading::Shader, sweep::BOTH_CROSSINGS};
use super::{frame::Frame, scene::Scene};

/// The generations in a round that sparks keep from ever settling.
pub(crate) const SPARKED_ROUND: usize = 150;

/// What decides the generations, their shades and their timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Play {
    pub rules: Rules,
    pub shading: Shading,
    pub sweep: bool,
    pub sparks: bool,
    pub replay: bool,
    pub delay: Duration,
    pub hold: Duration,
}

impl Default for Play {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            shading: Shading::default(),
            sweep: false,
            sparks: false,
            replay: true,
            delay: Duration::from_secs(1),
            hold: Duration::from_secs(1),
        }
    }
}

impl Play {
    /// A round's `usual` length in generations, or more if the scene's message needs them.
    pub fn with_room_for_message(&self, scene: &Scene, usual: usize) -> usize {
        let fronts = if self.sweep { BOTH_CROSSINGS } else { 0 };
        Speller::new(scene, self).map_or(usual, |message| usual.max(fronts + message.room_needed()))
    }

    /// The generations in each round of a stream. `None` if it goes on until the game settles,
    /// or without `replay` for ever.
    pub fn streamed_length(&self, scene: &Scene) -> Option<usize> {
        (self.replay && self.sparks).then(|| self.with_room_for_message(scene, SPARKED_ROUND))
    }
}

/// The frames of one round, from the graph on.
pub(crate) struct Timeline {
    generations: Generations,
    shader: Shader,
    delay: Duration,
    hold: Duration,
}

impl Timeline {
    /// The round of a finite image. It has at most `length` frames, and a sweep closes within them.
    pub fn finite(scene: &Arc<Scene>, play: &Play, length: usize) -> Self {
        Self::new(scene, play, length, 0)
    }

    /// A stream's round of this number. Without `replay`, it never ends.
    pub fn streamed(scene: &Arc<Scene>, play: &Play, round: usize) -> Self {
        Self::new(scene, play, play.streamed_length(scene).unwrap_or(usize::MAX), round)
    }

    fn new(scene: &Arc<Scene>, play: &Play, length: usize, round: usize) -> Self {
        Self {
            generations: Generations::new(scene, play, length, round),
            shader: Shader::new(scene, play),
            delay: play.delay,
            hold: play.hold.max(play.delay),
        }
    }

    /// Whether the last frame is near, so that it is time to look for a fresh graph.
    pub fn is_ending(&self) -> bool {
        self.generations.is_ending()
    }
}

impl Iterator for Timeline {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let generation = self.generations.next()?;
        Some(Frame {
            generation: generation.number,
            population: generation.population,
            scores: self.generations.scores.clone(),
            is_contested: self.generations.is_contested(),
            shows_message: self.generations.shows_message(),
            has_settled: self.generations.has_settled(),
            shades: self.shader.shade(&generation),
            duration: if generation.number == 0 { self.hold } else { self.delay },
        })
    }
}
