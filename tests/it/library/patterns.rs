//! Pattern files, clean and as people save them.

use proptest::prelude::*;
use quadlife::{life::Rule, pattern::Pattern};

use crate::support::seeded;

const GLIDERS: [&str; 5] = [
    "3 3\n10\n.o.\n..o\nooo\n",
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "!Name: Glider\n.o\n..o\nooo\n",
    "#Life 1.05\n#D Glider\n#P -1 -1\n.o\n..o\n#P -1 1\nooo\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_format_gives_the_same_glider_however_it_was_saved() {
    for clean in GLIDERS {
        let texts = [
            clean.into(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \t\n"),
            clean.replace(' ', "\t"),
            clean.replace('o', "O"),
            clean.replace('o', "*"),
            clean.trim_end().into(),
            format!("\u{feff}{clean}"),
            format!("\n\n{clean}\n\n"),
            format!("My first pattern\n\n{clean}"),
            format!("# 2 5, saved today\n{clean}"),
        ];
        let marked = format!("\u{feff}{clean}");
        let wide = [&marked, clean]
            .map(|text| [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(text, order)));
        for saved in texts.map(String::into_bytes).iter().chain(wide.as_flattened()) {
            let (pattern, shown) = (Pattern::parse(saved), String::from_utf8_lossy(saved));
            let pattern = pattern.unwrap_or_else(|error| panic!("{shown:?}: {error}"));
            assert_eq!(pattern.cells(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], "{shown:?}");
            assert_eq!((pattern.width(), pattern.height()), (3, 3));
        }
    }
}

#[test]
fn a_blank_line_is_a_dead_row_in_plaintext_and_nothing_in_a_grid_file() {
    assert_eq!(Pattern::parse(b"O\n\nO\nO\n").unwrap().cells(), [(0, 0), (0, 2), (0, 3)]);
    let grid = Pattern::parse(b"2 1\n\n7\n\no\n\no\n").unwrap();
    assert_eq!((grid.cells(), grid.steps()), (&[(0, 0), (0, 1)][..], Some(7)));
}

#[test]
fn a_files_rule_is_read_wherever_it_stands() {
    let texts = [
        "x = 1, y = 1, rule = b36/s23\no!",
        "#r 23/36\nx=1,y=1\no!",
        "#R -5 -5\n#r 23/36\no!",
        "Rule = B36/S23\nx=1,y=1\no!",
        "rule: b36s23\n1 1\n5\no",
        "#Life 1.05\n#R 23/36\n*",
        "#Life 1.06\n#R 23/36\n0 0",
    ];
    for text in texts {
        assert_eq!(
            Pattern::parse(text.as_bytes()).unwrap().rule(),
            "B36/S23".parse::<Rule>().ok(),
            "{text}"
        );
    }
}

#[test]
fn pasted_pieces_need_no_header() {
    for text in ["Rule of thumb\no2bo!\nFound in 1970!", "#P 0 0\n*\n#P 3 0\n*\n"] {
        assert_eq!(Pattern::parse(text.as_bytes()).unwrap().cells(), [(0, 0), (3, 0)], "{text}");
    }
}

#[test]
fn what_is_ambiguous_or_too_large_is_refused_with_its_line_and_cause() {
    let cases = [
        ("2 3\n1\n...\n..\n", "line 4: this row has 2 cells, but the header says 2 rows of 3"),
        ("2 3\n1\n...\n", "line 3: the file ends after 1 of the 2 rows"),
        ("1 3\n1\n...\n...\n", "line 4: one row too many"),
        ("1 3\n1\n.x.\n", "line 3: 'x' in column 2 is not a cell"),
        ("1 3\n...\n", "line 2: the number of steps should be a whole number"),
        ("-1 3\n1\n...\n", "line 1: the height should be a whole number"),
        ("ooo\n1 3\n1\n...\n", "line 1: cells stand above the header"),
        ("x = 2, y = 1\n3o!", "line 2: row 1 is longer than the header's x = 2"),
        ("x = 1, y = 1\no$o!", "line 2: there are more rows than the header's y = 1"),
        ("x = 3, y = 3\nbo$2bo", "line 2: the pattern has no final !"),
        ("x = 3, y = 3\nbo$2bq!", "line 2: 'q' is not RLE"),
        ("x = 1, y = 1, rule = B0/S8\no!", "line 1: cannot play \"B0/S8\""),
        ("x=3,y=3,rule=B3/S23:T3,3\no!", "line 1: cannot play the universe \"T3,3\""),
        ("#r 23/3/4\no!", "line 1: cannot play \"23/3/4\""),
        ("bo$2b0$3o!", "line 1: a count cannot start with 0"),
        ("x=3,y=3\nbo!2bo$3o!", "line 2: more cells follow the final !"),
        ("x=1,y=1\no!\nx=1,y=1\no!", "line 3: more cells follow the final !"),
        (".O.\n#.O\nOOO", "line 2: # starts a comment"),
        ("#Life 1.05\n.*\n#.\n", "line 3: # starts a comment"),
        (".O\n O\n", "line 2: a space here might be a dead cell"),
        (".O\n\n..O\n\nOOO\n", "line 1: every second line from here is blank"),
        ("#Life 1.06\n1 2\n3\n", "line 3: expected x and y"),
        ("Dear reader\n", "line 1: this is no grid, RLE, plaintext or Life 1.0x pattern"),
        ("", "it holds no pattern"),
        ("9000000 9000000\n1\n", "line 1: 9000000 rows of 9000000 are more than the limit"),
        (
            "1 1\n99999999999999999999999\no\n",
            "line 2: the number of steps, \"99999999999999999999999\", is over",
        ),
        ("x = 99999999999, y = 1\no!", "line 1: x, \"99999999999\", is over the limit"),
        ("x = 3, y = 3\n99999999999999999999o!", "line 2: a count runs from 1 to the limit"),
        (
            "x = 9000000, y = 1\n9000000o!",
            "line 2: the pattern passes the limit of 4000000 live cells",
        ),
        ("#Life 1.06\n0 0\n2000000000 0\n", "its cells lie further apart than the limit"),
    ];
    for (text, message) in cases {
        let error = Pattern::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn writing_then_reading_gives_the_pattern_back(
        cells in prop::collection::vec((-20..20i64, -6..6i64), 0..200),
        rule in "B[1-8]{0,3}/S[0-8]{0,4}",
        steps in 0..1000u64,
    ) {
        let pattern = Pattern::from_cells(cells).unwrap().with_rule(rule.parse().unwrap());
        let rle = pattern.to_rle();
        prop_assert!(rle.lines().all(|line| line.len() <= 70));
        prop_assert_eq!(&Pattern::parse(rle.as_bytes()).unwrap(), &pattern);
        let grid = Pattern::parse(pattern.to_grid(steps).unwrap().as_bytes()).unwrap();
        prop_assert_eq!(grid.steps(), Some(steps));
        prop_assert_eq!(grid.with_rule(rule.parse().unwrap()).to_rle(), rle);
    }

    #[test]
    fn no_bytes_make_a_parser_panic_or_put_a_cell_outside_the_pattern(
        start in prop::sample::select(&GLIDERS[..]),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), prop_oneof![any::<u8>(), prop::sample::select(&b"0129 \n$!#-,=bo."[..])]),
            0..12,
        ),
        noise: Vec<u8>,
    ) {
        let mut bytes = start.as_bytes().to_vec();
        for (place, byte) in edits {
            bytes.insert(place.index(bytes.len()), byte);
        }
        for pattern in [bytes, noise].iter().filter_map(|bytes| Pattern::parse(bytes).ok()) {
            prop_assert!(pattern.cells().iter().all(|&(x, y)| x < pattern.width() && y < pattern.height()));
        }
    }
}
