//! Whatever a forge or a file holds gives an error, or a calendar that can be drawn and stored.

#![no_main]

use quadlife::{Calendar, Format, Options, render};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let answers = quadlife::fuzz_answers(&String::from_utf8_lossy(bytes));
    for calendar in answers.into_iter().chain(Calendar::parse(bytes)) {
        let options = Options::from_query("frames=2&scale=1").unwrap();
        render("user", &calendar, &options, Format::Gif);
        let json = render("user", &calendar, &options, Format::Json);
        assert_eq!(Calendar::parse(&json), Ok(calendar));
    }
});
