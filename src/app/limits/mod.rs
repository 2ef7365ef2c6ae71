//! Who may have how much. Four rules cover it:
//!
//! - Every finite answer has a [`Deadline`].
//! - Work is admitted by what it will cost, before it starts: a [`Queue`] for fetches and renders,
//!   a [`Seat`] for a stream.
//! - Finite answers come before streams.
//! - Trouble counts against the [`Client`] who causes it.

mod client;
mod cost;
mod deadline;
mod memory;
mod misses;
mod queue;
mod renderers;
mod viewers;

pub(crate) use client::Client;
pub(crate) use cost::{StreamCost, playing_time, render_time};
pub(crate) use deadline::{Deadline, Shutdown};
pub(crate) use memory::{Budget, Share};
pub(crate) use misses::MissLimit;
pub(crate) use queue::{Job, Queue};
pub(crate) use renderers::{Priority, Renderers};
pub(crate) use viewers::{Seat, Viewers};

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
