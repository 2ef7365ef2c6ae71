//! Any bytes give an error that is one line of text, or a pattern that survives being written,
//! and that tiles play as the games' definition does.

#![no_main]

use quadlife::{life::Game, pattern::Pattern};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Pattern::parse(bytes) {
        Ok(pattern) if pattern.cells().len() > 10_000 => {}
        Ok(pattern) => {
            check_writing(&pattern);
            if pattern.cells().len() <= 100 {
                check_playing(&pattern);
            }
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});

fn check_writing(pattern: &Pattern) {
    let rle = pattern.to_rle();
    let again = Pattern::parse(rle.as_bytes()).unwrap();
    assert_eq!((again.cells(), again.rule()), (pattern.cells(), pattern.rule()));
    // The header holds the size and the grid.
    assert_eq!(again.to_rle(), rle);
}

/// One colour is played in tiles, and two are played cell by cell.
fn check_playing(pattern: &Pattern) {
    let rule = pattern.rule().unwrap_or_default();
    let [mut tiled, mut plain] =
        [Game::CLASSIC, Game::TWO].map(|game| pattern.to_plane(game.with_rule(rule)));
    for _ in 0..4 {
        tiled.step();
        plain.step();
        assert!(tiled.live_cells().eq(plain.live_cells()));
    }
}
