//! What plays in a terminal, read back through an emulator.

mod pattern;
mod pty;
mod watch;
