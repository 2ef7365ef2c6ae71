//! What the cells spell, a picture's title, and how a contest ends.

use std::{collections::BTreeSet, time::Duration};

use quadlife::{Format, Options, render};
use serde_json::{Value, json};

use super::{CORNER, Film, draw, next, play, served};
use crate::support::{quadlife, server::start, year::Year};

/// The contestants' colours on a light page.
const OWNERS: [u32; 4] = [0x1a45d1, 0xe49405, 0x8c1248, 0x00b0cc];

fn film(user: &str, query: &str, size: [usize; 2]) -> Film {
    let options = Options::from_query(&format!("style=fireflies&scale=1&{query}")).unwrap();
    let gif = render(user, &Year::of("ada").calendar(), &options, Format::Gif);
    Film::decode(&gif, CORNER, 1, size)
}

/// The pages that stand still on a year's board, each without its empty margins and columns.
fn spelt(query: &str) -> Vec<Vec<String>> {
    film("ada", query, [53, 7]).pages().iter().map(|page| trimmed(page)).collect()
}

fn trimmed(page: &[String]) -> Vec<String> {
    let is_used = |x: usize| page.iter().any(|row| row.as_bytes()[x] == b'#');
    let top = page.iter().position(|row| row.contains('#')).unwrap();
    let bottom = page.iter().rposition(|row| row.contains('#')).unwrap();
    let used =
        |row: &String| row.char_indices().filter(|(x, _)| is_used(*x)).map(|c| c.1).collect();
    page[top..=bottom].iter().map(used).collect()
}

#[test]
fn a_long_message_comes_in_pages_broken_at_its_spaces() {
    let pages = ["Welcome to", "my humble", "workshop"];
    let one_by_one: Vec<_> =
        pages.iter().flat_map(|page| spelt(&format!("message={page}"))).collect();
    assert_eq!(one_by_one.len(), 3);
    assert_eq!(spelt(&format!("message={}", pages.join(" "))), one_by_one);
}

#[test]
fn digits_hyphens_and_accents_are_spelt() {
    #[rustfmt::skip]
    let expected = [
        "..##......#..#....",
        "..................",
        "####...###.##..###",
        "#........##..##...",
        "###.#######..#.##.",
        "#......#..#..#...#",
        "####...###.##.###.",
    ];
    assert_eq!(spelt("message=é-2ös"), [expected]);
    assert_eq!(spelt("message=e%CC%81-2o%CC%88s"), [expected]);
}

#[test]
fn a_login_of_39_characters_scrolls_past_whole_within_45_seconds() {
    let login = format!("s{}az", "ab".repeat(18));
    let film = film(&login, "", [53, 7]);
    let round: Duration = film.delays.iter().sum();
    assert!((20..45).contains(&round.as_secs()), "{round:?}");
    // It rests on its start and on its end, and between them every step is the same short one.
    let [start, end] = &film.pages()[..] else { panic!("{:#?}", film.pages()) };
    assert_eq!([&start[1][1..8], &end[1][45..52]], [".##..#.", ".#..###"]);
    let frames = film.marks();
    let from = frames.iter().rposition(|frame| frame == start).unwrap();
    let to = frames.iter().position(|frame| frame == end).unwrap();
    assert_eq!(to - from, (39 * 4 - 1 - 51) / 2);
    for pair in frames[from..=to].windows(2) {
        assert!((0..7).all(|y| pair[0][y][3..52] == pair[1][y][1..50]));
    }
}

#[test]
fn the_longest_messages_still_end_on_the_graph_within_45_seconds() {
    for message in ["W".repeat(60), "WWWWW ".repeat(10), "WWWWWWWWW ".repeat(6)] {
        let film = film("ada", &format!("message={message}"), [53, 7]);
        let (round, boards) = (film.delays.iter().sum::<Duration>(), film.boards());
        assert!(round.as_secs() < 45 && boards.first() == boards.last(), "{message}: {round:?}");
    }
}

#[test]
fn a_tall_board_takes_a_message_in_lines() {
    let pages = film("ada", "layout=split&message=ada was", [27, 14]).pages();
    let lines = [spelt("message=ada").concat(), spelt("message=was").concat()];
    assert_eq!(pages.len(), 1);
    assert_eq!([trimmed(&pages[0][..7]), trimmed(&pages[0][7..])], lines);
}

#[test]
fn the_letters_come_alive_by_the_rules_in_squares_too() {
    let frames = play(&Year::of("ada"), "message=hi&frames=30");
    let is_all_letters = |at: &usize| frames[*at].concat().iter().all(|cell| b".04".contains(cell));
    let last =
        (1..frames.len() - 1).rfind(|at| is_all_letters(at) && frames[*at] == frames[at - 1]);
    let last = last.expect("the message stands still");
    assert_eq!(frames[last].concat().iter().filter(|&&cell| cell == b'4').count(), 12 + 9);
    for pair in frames[last..].windows(2) {
        assert_eq!(pair[1], next(&pair[0], false));
    }
}

#[test]
fn a_round_of_any_length_game_or_board_holds_a_message() {
    let year = Year::of("ada");
    for query in ["game=classic", "game=immunity", "rule=B2/S", "sparks=no", "sweep=no&delay=900"] {
        assert_eq!(spelt(query), spelt(""), "{query}");
    }
    for query in ["frames=1", "frames=2", "frames=5", "frames=20", "frames=40&delay=10000"] {
        let frames =
            play(&year, &format!("style=fireflies&message=one two three four five&{query}"));
        assert_eq!(frames.first(), frames.last(), "{query}");
    }
    for layout in ["calendar", "split", "square"] {
        let query = format!("style=fireflies&scale=1&months=1&layout={layout}");
        assert!(draw(&year, &query, Format::Gif).ends_with(b";"));
    }
}

#[test]
fn the_name_and_the_total_stand_in_a_message() {
    let days = Year::of("ada").levels.bytes().filter(|&level| level != b'0').count();
    assert_eq!(spelt("title=Bo&message={name}: {total}"), spelt(&format!("message=Bo: {days}")));
    assert_eq!(spelt("title={total}"), spelt("title=x&message={TOTAL}"));
}

#[test]
fn a_misspelt_placeholder_and_colours_for_no_dots_get_a_warning() {
    let warned = |query: &str| {
        let arguments = ["render", "-/demo", "-o", "-", "--format", "png", "--query", query];
        String::from_utf8(quadlife().args(arguments).output().unwrap().stderr).unwrap()
    };
    assert!(warned("message={name} is {Total}").contains("{Total}"));
    assert!(warned("dot_palette=red-tan-red-tan").contains("style=fireflies"));
    assert_eq!(warned("dots&dot_palette=red-tan-red-tan&message={name} {total} {}"), "");
}

#[test]
fn a_character_without_a_glyph_is_named_and_never_drawn() {
    let error = |query: &str| Options::from_query(query).unwrap_err().to_string();
    assert!(error("message=hi 日本").contains("U+65E5"), "{}", error("message=hi 日本"));
    assert!(error("title=a%1Bb").contains("U+001B"));
    for name in ["title", "message"] {
        assert!(error(&format!("{name}={}", "é".repeat(61))).contains("60 characters"));
    }
    // A name never fails a picture.
    assert_eq!(spelt("title=Bo 🚀"), spelt("title=Bo"));
    assert_eq!(spelt("title=日本"), spelt(""));
    assert!(film("日本", "", [53, 7]).pages().is_empty());
    let lettered = |title| draw(&Year::of("ada"), &format!("caption&title={title}"), Format::Png);
    assert!(lettered("Bo🚀") == lettered("Bo"));
    assert!(lettered("Bo 张伟") == lettered("Bo Zhang Wei"));

    let arguments = "render -/demo -o - --format gif --frames 2 --message --title Bo🚀";
    let ended = quadlife().args(arguments.split(' ')).output().unwrap();
    let warning = String::from_utf8(ended.stderr).unwrap();
    assert!(ended.status.success() && warning.contains("U+1F680"), "{warning}");
}

#[test]
fn a_title_names_the_picture_and_stays_text() {
    let query = "caption&frames=2&title=</title><script>%26\"x\"";
    let svg = String::from_utf8(draw(&Year::of("ada"), query, Format::Svg)).unwrap();
    let page = scraper::Html::parse_fragment(&svg);
    let texts = |name| -> Vec<String> {
        let selector = scraper::Selector::parse(name).unwrap();
        page.select(&selector).map(|element| element.text().collect()).collect()
    };
    let title = "</title><script>&\"x\"";
    assert_eq!(
        texts("title"),
        [format!("The contribution graph of {title}, playing the Game of Life")]
    );
    assert!(texts("text").iter().any(|text| text.starts_with(title)) && texts("script").is_empty());
}

/// The frame after a contest's result in which the letters stand: its marks, and their colours.
fn last_word(gif: &[u8], people: usize, result: &Value) -> (Vec<String>, BTreeSet<u32>) {
    let frames = Film::decode(gif, [8, 8], 1, [53, 7 * people]).frames;
    let after = result["generation"].as_u64().unwrap() as usize + 1;
    let still = (after..).find(|&at| frames[at] == frames[at + 6]).unwrap();
    let is_dot = |colour: &Option<u32>| colour.is_some_and(|colour| OWNERS.contains(&colour));
    let marks =
        |row: &Vec<_>| row.iter().map(|cell| if is_dot(cell) { '#' } else { '.' }).collect();
    let colours = frames[still].concat().into_iter().filter(is_dot).flatten().collect();
    (frames[still].iter().map(marks).collect(), colours)
}

#[tokio::test]
async fn a_contests_result_agrees_with_its_scores_and_with_the_name_that_is_spelt() {
    let (_forge, server) = start(&[]).await;
    let mut winners = BTreeSet::new();
    for people in [&["ada", "bea"][..], &["bea", "ada"], &["ada", "bea", "cy", "di"]] {
        let rivals = people[1..].join(",");
        let path = |format, more: &str| {
            let look = "style=fireflies&labels=no&scale=1&camo";
            format!("/{}.{format}?vs={rivals}&{look}&{more}", people[0])
        };
        let answer = served(&server, &path("json", "")).await.json();
        let (result, at) = (&answer["result"], answer["result"]["generation"].as_u64().unwrap());
        let score = |name: &&str| answer["scores"][name][at as usize].as_u64().unwrap();
        assert!(people.iter().all(|name| result["scores"][name] == score(name)) && at > 60);
        let winner = people.iter().copied().max_by_key(score).unwrap();
        assert_eq!(result["winner"], winner);

        // Up to the result, the message has changed nothing.
        let unspelt = served(&server, &path("json", "message=no")).await.json();
        assert_eq!(unspelt["scores"][winner][at as usize], score(&winner));

        let word = async |more: &str| {
            last_word(&served(&server, &path("gif", more)).await.body, people.len(), result)
        };
        let seat = people.iter().position(|&name| name == winner).unwrap();
        let (marks, colours) = word("").await;
        assert_eq!(colours, [OWNERS[seat]].into());
        assert_eq!(marks, word(&format!("message={winner}+wins")).await.0);
        winners.extend((people.len() == 2).then_some(winner));
    }
    assert_eq!(winners.len(), 1);
}

#[tokio::test]
async fn a_person_against_a_copy_of_themselves_is_a_tie() {
    let (forge, server) = start(&[]).await;
    forge.answer("", Year::of("ada").page());
    let query = "vs=copy&style=fireflies&labels=no&scale=1&camo";
    let result = served(&server, &format!("/ada.json?{query}")).await.json()["result"].take();
    assert_eq!(
        (&result["winner"], &result["scores"]["ada"]),
        (&json!(null), &result["scores"]["copy"])
    );
    let word = async |more| {
        last_word(&served(&server, &format!("/ada.gif?{query}&{more}")).await.body, 2, &result)
    };
    let (marks, colours) = word("").await;
    assert_eq!((marks, colours), (word("message=a+tie").await.0, [OWNERS[0], OWNERS[1]].into()));
}

#[tokio::test]
async fn without_a_message_the_result_is_taken_before_the_closing_front_or_at_the_end() {
    let (_forge, server) = start(&[]).await;
    let get = async |query: &str| served(&server, &format!("/ada.json?{query}")).await.json();
    assert_eq!(get("vs=bea&frames=20").await["result"]["generation"], 19);
    assert!(get("frames=20").await.get("result").is_none());

    // A longer round has the same game for as long as the shorter one's closing front is away.
    let (short, long) =
        (get("vs=bea&style=lively").await, get("vs=bea&style=lively&frames=200").await);
    let at = short["result"]["generation"].as_u64().unwrap() as usize;
    let populations = |answer: &Value| answer["populations"].as_array().unwrap().clone();
    assert_eq!(populations(&short)[..=at], populations(&long)[..=at]);
    assert_ne!(populations(&short)[..=at + 2], populations(&long)[..=at + 2]);
}
