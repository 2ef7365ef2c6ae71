//! What plays in a terminal, read back through an emulator.

mod curl;
mod pattern;
mod pty;
mod watch;
