//! A scene, played: one round as an iterator of frames. Every format and the stream draw on it.

mod generations;
mod repeat;
mod shading;
mod sparks;
mod sweep;
mod topology;
mod universe;

use std::{sync::Arc, time::Duration};

pub(crate) use shading::Shading;
pub(crate) use universe::{GameName, ImmunityOptions, Rules};

use self::{generations::Generations, shading::Shader};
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
        let length = if play.replay && play.sparks { SPARKED_ROUND } else { usize::MAX };
        Self::new(scene, play, length, round)
    }

    fn new(scene: &Arc<Scene>, play: &Play, length: usize, round: usize) -> Self {
        let mut generations = Generations::new(scene, &play.rules, length);
        if play.sweep {
            generations = generations.with_sweep(round);
        }
        if play.sparks {
            generations = generations.with_sparks(round);
        } else if play.replay {
            generations = generations.until_settled();
        }
        Self {
            generations,
            shader: Shader::new(scene, &play.rules, play.shading, play.sweep),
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
            alive: generation.alive_by_owner(),
            shades: self.shader.shade(&generation),
            duration: if generation.number == 0 { self.hold } else { self.delay },
        })
    }
}
