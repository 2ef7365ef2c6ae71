//! Any query gives an error that is one line of text, or options that every format can draw.

#![no_main]

use quadlife::{Calendar, Format, Options, render};

libfuzzer_sys::fuzz_target!(|query: &str| {
    match Options::from_query(&format!("{query}&frames=6&generation=3&scale=1")) {
        Ok(options) => {
            let format = [Format::Gif, Format::Svg, Format::Png, Format::Json][query.len() % 4];
            assert!(!render("demo", &Calendar::demo(), &options, format).is_empty());
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});
