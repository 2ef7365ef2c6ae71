//! What `run` writes as text, and the standard output that it goes to.

use std::io::{self, Write};

use anyhow::ensure;

use crate::{
    life::{Axis, Plane, Topology},
    pattern::{LONGEST_SIDE, Pattern},
};

/// What is printed of a universe: all between its edges, and along an endless axis as far as
/// live cells reach. It gives an empty pattern of that size, and the live cells to put in it.
pub(super) fn cropped(
    plane: &Plane,
    topology: Topology,
) -> anyhow::Result<(Pattern, impl Iterator<Item = (usize, usize)>)> {
    let (left, width) = extent(topology.x, plane.live_cells().map(|(x, _, _)| x));
    let (top, height) = extent(topology.y, plane.live_cells().map(|(_, y, _)| y));
    ensure!(
        width.max(height) <= LONGEST_SIDE,
        "its cells lie further apart than the limit of {LONGEST_SIDE}"
    );
    let cells = plane.live_cells().map(move |(x, y, _)| ((x - left) as usize, (y - top) as usize));
    Ok((Pattern::new(width, height, Vec::new()), cells))
}

/// Where a pattern starts along an axis, and its length.
fn extent(axis: Axis, live_cells: impl Iterator<Item = i64>) -> (i64, usize) {
    if let Some(length) = axis.length() {
        return (0, length);
    }
    let ends = live_cells.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    ends.map_or((0, 0), |(first, last)| (first, (last - first) as usize + 1))
}

pub(super) fn write_changes(
    text: &mut impl Write,
    generation: u64,
    before: &Plane,
    after: &Plane,
) -> io::Result<()> {
    for (change, alive_in, dead_in) in [("death", before, after), ("birth", after, before)] {
        for (x, y, _) in alive_in.live_cells().filter(|&(x, y, _)| !dead_in.get(x, y).is_alive()) {
            writeln!(text, r#"{{"generation":{generation},"change":"{change}","x":{x},"y":{y}}}"#)?;
        }
    }
    Ok(())
}

/// Standard output. A reader that has had enough, such as `head`, is no failure.
pub(super) struct UntilClosed {
    pub open: bool,
}

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stdout().write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.open = false;
                Ok(bytes.len())
            }
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.open { io::stdout().flush() } else { Ok(()) }
    }
}
