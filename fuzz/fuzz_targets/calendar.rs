//! Whatever a forge or a file holds gives an error, or a calendar that can be drawn and stored.

#![no_main]

use quadlife::{Calendar, Format, Options, render};

const BOARDS: [&str; 5] = ["", "layout=split", "layout=square", "months=1", "week_start=monday"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let answers = quadlife::fuzz_answers(&String::from_utf8_lossy(bytes));
    for calendar in answers.into_iter().chain(Calendar::parse(bytes)) {
        let board = BOARDS[bytes.len() % BOARDS.len()];
        let query = format!("style=lively&caption&frames=5&scale=1&{board}");
        render("user", &calendar, &Options::from_query(&query).unwrap(), Format::Gif);
        let json =
            render("user", &calendar, &Options::from_query("frames=1").unwrap(), Format::Json);
        let again = Calendar::parse(&json).unwrap();
        assert_eq!(again.levels(), calendar.levels());
        // A career's total is added up from its years' counts, which a `Calendar` lacks.
        assert!(again == calendar || calendar.levels().len() > 372);
    }
});
