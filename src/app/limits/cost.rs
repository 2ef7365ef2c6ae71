//! About how long drawing takes on one core. The figures are from the `frame` benchmark's machine.
//! Renders are only weighed against each other, and a stream's cost is corrected once it runs.

use std::time::Duration;

use crate::art::{drawing::Work, picture::Picture};

const CELL_STEP_NANOS: usize = 30;
/// A line of pixels through a cell: in a frame of what has changed, and in a whole picture.
const CHANGED_LINE_NANOS: usize = 12;
const WHOLE_LINE_NANOS: usize = 45;
const PIXEL_NANOS: usize = 5;
/// What the timer, hyper and the kernel add to each frame of a busy server, and for each byte.
const SENDING_NANOS: usize = 18_000;
const BYTE_NANOS: usize = 2;

/// What a stream is expected to take.
pub(crate) struct StreamCost {
    /// The work for a frame that has to be drawn, and for one that another viewer has just had.
    pub drawn_frame: Duration,
    pub followed_frame: Duration,
    pub frame_bytes: usize,
    pub between_frames: Duration,
}

fn nanos(nanos: usize) -> Duration {
    Duration::from_nanos(nanos as u64)
}

/// For this many cells times generations.
pub(crate) fn playing_time(cell_steps: usize) -> Duration {
    nanos(cell_steps * CELL_STEP_NANOS)
}

pub(crate) fn render_time(work: &Work) -> Duration {
    playing_time(work.cell_steps)
        + nanos(work.cell_lines * CHANGED_LINE_NANOS + work.pixels * PIXEL_NANOS)
}

pub(super) fn sending_time(bytes: usize) -> Duration {
    nanos(SENDING_NANOS + bytes * BYTE_NANOS)
}

impl StreamCost {
    /// `whole_frames` is for a stream that cannot send just what has changed.
    pub fn new(picture: &Picture, whole_frames: bool, between_frames: Duration) -> Self {
        let line = if whole_frames { WHOLE_LINE_NANOS } else { CHANGED_LINE_NANOS };
        let playing = playing_time(picture.geometry.slots.len());
        let drawing = nanos(picture.cell_lines() * line);
        let frame_bytes =
            if whole_frames { picture.cell_lines() * 3 / 2 } else { picture.cell_lines() / 3 };
        // Whole frames crowd each other out of the cache, so sharing them has to be seen first.
        let followed_frame = if whole_frames { playing + drawing } else { playing };
        Self { drawn_frame: playing + drawing, followed_frame, frame_bytes, between_frames }
    }
}
