//! `style=fireflies` keeps the true graph in view, and plays over it in dots.

use std::time::Duration;

use jiff::civil::date;
use quadlife::{Format, Options};

use super::{CORNER, DOTS, Film, board_in, draw, served, weeks};
use crate::support::{
    gzip,
    picture::{Gif, LIGHT, Picture},
    server::start,
    shared,
    year::Year,
};

/// [`Film`] looks at the middle of each cell. Moved by this, it looks into the top left corner.
const INTO_THE_CORNER: [usize; 2] = [CORNER[0] - 4, CORNER[1] - 4];

#[rustfmt::skip]
const ADA: [&str; 7] = [
    "................",
    ".##...###....##.",
    "#..#..#..#..#..#",
    "####..#..#..####",
    "#..#..#..#..#..#",
    "#..#..###...#..#",
    "................",
];

fn assert_fireflies(name: &str, year: &Year) {
    let gif = draw(year, "style=fireflies", Format::Gif);
    let film = Film::decode(&gif, CORNER, 2, [year.weeks(), 7]);
    let dots: Vec<Vec<u8>> = film.dots().iter().map(|board| board.concat()).collect();
    let count = |frame: &Vec<u8>| frame.iter().filter(|&&size| size > 0).count();

    assert_eq!(film.boards()[0], weeks(year, 0), "{name}");
    let round: Duration = film.delays.iter().sum();
    assert!(film.delays[0].as_secs() >= 2 && (20..45).contains(&round.as_secs()), "{name}");
    assert!(count(dots.last().unwrap()) <= 21, "{name}");

    let corners = Film::decode(&gif, INTO_THE_CORNER, 2, [year.weeks(), 7]).boards();
    assert!(corners.iter().all(|board| *board == weeks(year, 0)), "{name}");

    let is_new = |at: usize, cell: usize| dots[at][cell] > 1 && dots[at - 1][cell] <= 1;
    let has_news = |&at: &usize| (0..dots[at].len()).any(|cell| is_new(at, cell));
    let with_news = (1..dots.len()).filter(has_news).count() as f64 / dots.len() as f64;
    assert!(with_news >= 0.85, "{name}: {with_news}");

    let centred = ADA.map(|row| format!("{}{row}{}", ".".repeat(18), ".".repeat(19)));
    assert_eq!(film.pages(), [centred], "{name}");

    let svg = gzip(&draw(year, "style=fireflies", Format::Svg));
    assert!(gif.len() <= 1_000_000 && svg.len() <= 30_000, "{name}: {} {}", gif.len(), svg.len());
    println!("{name}: news {with_news:.2}, GIF {}, SVG {}", gif.len(), svg.len());
}

#[test]
#[ignore = "needs the reference data in ../shared"]
fn every_real_graph_stays_in_view_and_spells_its_name() {
    let graphs = shared::graphs();
    assert_eq!(graphs.len(), 26);
    graphs.iter().for_each(|(id, year)| assert_fireflies(id, year));
}

#[test]
fn so_do_odd_graphs() {
    for (name, levels) in [("empty", "0".repeat(365)), ("darkest", "4".repeat(371))] {
        assert_fireflies(name, &Year { first: date(2023, 1, 1), levels });
    }
    assert_fireflies("made up", &Year::of("ada"));
}

#[test]
fn the_style_is_lively_with_dots_and_a_message_and_a_value_beside_it_wins() {
    let year = Year::of("ada");
    let pairs = [
        ("style=fireflies", "style=lively&dots&message"),
        ("dots=no&style=fireflies&message=OFF", "style=lively"),
        ("style=fireflies&message={name}", "style=fireflies"),
    ];
    for (a, b) in pairs {
        assert!(draw(&year, a, Format::Svg) == draw(&year, b, Format::Svg), "{a}");
    }
}

#[test]
fn dots_alone_show_the_very_game_that_squares_do() {
    let year = Year::of("ada");
    for game in ["game=quad", "game=classic&decay=no", "game=immunity", "game=two&shade=density"] {
        let film = |more: &str| {
            let gif = draw(&year, &format!("{game}&frames=9&padding=8{more}"), Format::Gif);
            Film::decode(&gif, CORNER, 2, [year.weeks(), 7])
        };
        let (squares, dotted) = (film("").boards(), film("&dots"));
        assert_eq!(dotted.boards()[0], weeks(&year, 0), "{game}");
        for (squares, dots) in squares.iter().zip(dotted.dots()).skip(1) {
            let level = |square: &u8| square.saturating_sub(b'0');
            assert_eq!(squares.concat().iter().map(level).collect::<Vec<_>>(), dots.concat());
        }
    }
}

#[test]
fn a_dot_is_round_centred_in_its_cell_and_grows_with_its_shade() {
    // Each of the first four days has two neighbours or more, so it lives on at its own level.
    let year = Year::with_weeks("01200000340000");
    for scale in 1..=4_usize {
        let query = format!("dots&labels=no&generation=1&scale={scale}");
        let picture = Picture::from_png(&draw(&year, &query, Format::Png));
        let mut areas = Vec::new();
        for (level, (column, row)) in (1..).zip([(1, 1), (1, 2), (2, 1), (2, 2)]) {
            let last = 10 * scale - 1;
            let pixel =
                |x, y| picture.pixel(13 * scale * column + x, 13 * scale * row + y).unwrap();
            let cell = || (0..=last).flat_map(|y| (0..=last).map(move |x| (x, y)));
            let is_symmetric =
                |(x, y)| [pixel(y, x), pixel(last - x, y), pixel(x, last - y)] == [pixel(x, y); 3];
            assert!(cell().all(is_symmetric), "{scale} {level}");
            assert_eq!(pixel(2 * scale - 1, 0), LIGHT[level], "{scale}");
            areas.push(cell().filter(|&(x, y)| pixel(x, y) == DOTS[level - 1]).count());
        }
        assert!(areas[0] > 0 && areas.is_sorted_by(|a, b| a < b), "{areas:?}");
        // A disc takes 79% of its square.
        assert!((65..=80).contains(&(areas[3] / scale.pow(2))), "{areas:?}");
    }
}

#[test]
fn dots_take_their_own_colours_over_any_graph() {
    let year = Year::with_weeks("01200000340000");
    let query = "dots&labels=no&frames=3&scale=1&dot_palette=f00,0f0,00f,rgb(1,2,3)\
        &palette=transparent-111-222-333-444";
    let gif = Gif::decode(&draw(&year, query, Format::Gif));
    let middles =
        [(18, 18), (18, 31), (31, 18), (31, 31)].map(|(x, y)| gif.pictures[1].pixel(x, y));
    assert_eq!(middles, [0xff0000, 0x00ff00, 0x0000ff, 0x010203].map(Some));
    assert_eq!(
        [(14, 13), (5, 5)].map(|(x, y)| gif.pictures[1].pixel(x, y)),
        [Some(0x111111), None]
    );
    let svg = String::from_utf8(draw(&year, query, Format::Svg)).unwrap();
    assert!(svg.contains(".d3{fill:#010203}") && svg.contains(r#"<circle class="d3""#));

    for wrong in ["red-green-blue", "transparent-red-green-blue", ""] {
        let error = Options::from_query(&format!("dot_palette={wrong}")).unwrap_err().to_string();
        assert!(error.starts_with("dot_palette takes") && error.contains("colours"), "{error}");
    }
}

#[tokio::test]
async fn every_board_shows_the_same_frame_as_a_gif_a_png_and_a_stream() {
    let (_forge, server) = start(&[]).await;
    for board in ["layout=split", "layout=square", "months=3", "year=2018-2019", "vs=grace"] {
        let query = format!("style=fireflies&scale=1&generation=47&{board}");
        let get =
            async |format: &str| served(&server, &format!("/ada.{format}?{query}&camo")).await;
        let still = Picture::from_png(&get("png").await.body);
        assert!(get("gif").await.gif().pictures[47] == still, "{board}");
        let resume = [("x-quadlife-resume", "0 47")];
        let mut stream = server.open(&format!("/ada.gif?{query}"), &resume).await;
        assert!(stream.frames(1).await.pictures[0] == still, "{board}");
        assert!(get("svg").await.text().contains(r#"<path class="o4""#), "{board}");
    }
}

#[tokio::test]
async fn the_automatic_layout_is_the_one_with_the_largest_cells() {
    let (_forge, server) = start(&[]).await;
    for (query, layout) in [
        ("canvas=none", "calendar"),
        ("canvas=1500x300", "calendar"),
        ("canvas=1200x630", "split"),
        ("canvas=1200x630&months=4", "calendar"),
        ("canvas=1080x1080", "square"),
        ("canvas=1080x1920&caption", "square"),
        ("canvas=600x600&vs=grace", "calendar"),
        ("canvas=600x600&year=2018-2019", "calendar"),
    ] {
        let get = async |format: &str, layout: &str| {
            let reply = served(&server, &format!("/ada.{format}?{query}&layout={layout}")).await;
            assert_eq!(reply.outcome(), (200, ""), "{query}");
            reply
        };
        assert!(get("png", "auto").await.body == get("png", layout).await.body, "{query}");
        let boards = [get("json", "auto").await, get("json", layout).await];
        assert_eq!(board_in(&boards[0].json()), board_in(&boards[1].json()), "{query}");
    }
}
