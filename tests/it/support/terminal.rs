//! Reading text for a terminal back through an emulator.

use vt100::{Color, Parser, Screen};

pub fn emulator(columns: u16, rows: u16) -> Parser {
    Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

/// The window after each frame. A frame ends with a line feed, and has no other.
pub fn frames(bytes: &[u8], columns: u16, rows: u16) -> Vec<Screen> {
    let mut emulator = emulator(columns, rows);
    let show = |frame: &[u8]| {
        emulator.process(frame);
        assert_usable(emulator.screen());
        emulator.screen().clone()
    };
    bytes.split_inclusive(|&byte| byte == b'\n').map(show).collect()
}

/// A shell could take over: the cursor shows, at the start of a row, and the colours are reset.
#[track_caller]
pub fn assert_usable(screen: &Screen) {
    assert!(!screen.hide_cursor());
    assert_eq!(screen.cursor_position().1, 0);
    assert_eq!([screen.fgcolor(), screen.bgcolor()], [Color::Default; 2]);
}
