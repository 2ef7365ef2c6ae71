//! What `run` writes as text: births and deaths, and the standard output that they go to.

use std::io::{self, Write};

use crate::life::Plane;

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
