//! Any bytes give an error that is one line of text, or a pattern that survives being written.

#![no_main]

use quadlife::pattern::Pattern;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Pattern::parse(bytes) {
        Ok(pattern) if pattern.cells().len() > 10_000 => {}
        Ok(pattern) => {
            let again = Pattern::parse(pattern.to_rle().as_bytes()).unwrap();
            assert_eq!((again.cells(), again.rule()), (pattern.cells(), pattern.rule()));
            assert_eq!((again.width(), again.height()), (pattern.width(), pattern.height()));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});
