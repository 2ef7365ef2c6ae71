//! The player: its painted cells are compared with the rule, and with its readout.

use std::{collections::BTreeSet, time::Duration};

use fantoccini::key::Key;
use serde_json::json;

use super::{Browser, Engine, driver::checks, link::Link};
use crate::support::{
    eventually,
    picture::{DARK, LIGHT},
    server::{Server, start},
    year::Year,
};

/// Without replay the readout only ever rises. This year's game never stands still.
const PAGE: &str = "/ada?replay=false&delay=200";
const HAS_NOTE: &str = "document.getElementById('note')?.textContent.length > 0";

/// The generation and the live cells that the readout gives, once it gives them.
pub async fn readout(browser: &Browser) -> (usize, usize) {
    browser.until("readout.textContent.includes('alive')").await;
    let text = browser.value("readout.textContent").await;
    let mut numbers = text.split([' ', ',']).filter_map(|word| word.parse().ok());
    (numbers.next().unwrap(), numbers.next().unwrap())
}

/// Checks that a screenshot shows a generation that the readout gave while it was taken, and returns it.
pub async fn agreed_generation(browser: &Browser, colours: [u32; 5]) -> usize {
    let year = Year::of("ada");
    loop {
        let (before, alive) = readout(browser).await;
        let painted = browser.painted("#game", &year, colours).await;
        let (after, _) = readout(browser).await;
        if after < before {
            continue;
        }
        let generations = year.generations(after + 1);
        assert_eq!(alive, generations[before].replace('0', "").len(), "alive at {before}");
        let found = (before..=after).find(|&generation| generations[generation] == painted);
        return found.unwrap_or_else(|| {
            let other = generations.iter().position(|generation| *generation == painted);
            panic!("the readout says {before} to {after}, and the picture is {other:?}: {painted}")
        });
    }
}

/// Watches three generations from `least` on.
pub async fn watch_from(browser: &Browser, least: usize, colours: [u32; 5]) {
    let mut seen = BTreeSet::new();
    eventually("the picture moves", async || {
        let generation = agreed_generation(browser, colours).await;
        assert!(generation >= least, "the game went back from {least} to {generation}");
        seen.insert(generation);
        seen.len() >= 3
    })
    .await;
}

pub async fn reach(browser: &Browser, generation: usize) -> usize {
    eventually("the game gets there", async || readout(browser).await.0 >= generation).await;
    readout(browser).await.0
}

async fn it_plays_the_stream_past_generation_50(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    browser.open(&format!("{}/ada?replay=false&delay=100", server.url)).await;
    let reached = reach(browser, 62).await;
    watch_from(browser, reached, LIGHT).await;
    server.await_metric("viewers", 1).await;
}

async fn it_pauses_steps_scrubs_and_goes_live_again(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    browser.open(&format!("{}{PAGE}", server.url)).await;
    let reached = reach(browser, 5).await;
    browser.click("#toggle").await;
    server.await_metric("viewers", 0).await;
    assert!(agreed_generation(browser, LIGHT).await >= reached);

    browser.until("scrubber.max > 100").await;
    let right = Key::Right.to_string();
    browser.type_into("#scrubber", &format!("{}{}", Key::Home, right.repeat(28))).await;
    browser.type_into("#forward", &Key::Enter.to_string().repeat(3)).await;
    browser.type_into("#back", " ").await;
    browser.until("readout.textContent.startsWith('Generation 30,') && scrubber.value == 30").await;
    assert_eq!(agreed_generation(browser, LIGHT).await, 30);

    browser.click("#live").await;
    server.await_metric("viewers", 1).await;
    watch_from(browser, 30, LIGHT).await;
}

async fn the_readme_view_loops_with_its_readout(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    browser.open(&format!("{}/ada?delay=300&frames=12", server.url)).await;
    reach(browser, 6).await;
    eventually("it loops", async || readout(browser).await.0 < 6).await;
    watch_from(browser, 0, LIGHT).await;
    assert_eq!(browser.value("scrubber.max").await, "11");
    assert_eq!(server.metric("frames_total").await, 0);
}

async fn a_hidden_tab_gives_up_its_stream_and_goes_on_later(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    browser.open(&format!("{}{PAGE}", server.url)).await;
    let reached = reach(browser, 20).await;
    let ours = browser.client.window().await.unwrap();
    let other = browser.client.new_window(true).await.unwrap().handle;
    browser.client.switch_to_window(other).await.unwrap();
    server.await_metric("viewers", 0).await;
    browser.client.close_window().await.unwrap();
    browser.client.switch_to_window(ours).await.unwrap();
    server.await_metric("viewers", 1).await;
    watch_from(browser, reached, LIGHT).await;
}

async fn the_picture_stays_through_a_restart_and_the_game_goes_on(browser: &Browser) {
    let (forge, mut server) = start(&[]).await;
    browser.open(&format!("{}{PAGE}", server.url)).await;
    for signal in ["TERM", "KILL"] {
        let reached = reach(browser, 10).await;
        server.stop(signal).await;
        watch_outage(browser, reached).await;
        server = Server::start(&forge.url, &[("PORT", &server.address.port().to_string())]);
        browser.until(&format!("!({HAS_NOTE})")).await;
        watch_from(browser, reached, LIGHT).await;
    }
}

async fn watch_outage(browser: &Browser, reached: usize) {
    agreed_generation(browser, LIGHT).await;
    browser.until(HAS_NOTE).await;
    assert!(agreed_generation(browser, LIGHT).await >= reached);
}

async fn a_slow_link_never_empties_the_picture_and_silence_is_noticed(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    let link = Link::to(server.address).await;
    browser.open(&format!("{}{PAGE}", link.url)).await;
    let reached = reach(browser, 5).await;
    link.set_latency(Duration::from_millis(1200));
    browser.click("#toggle").await;
    assert!(agreed_generation(browser, LIGHT).await >= reached);
    browser.click("#toggle").await;
    watch_from(browser, reached, LIGHT).await;

    link.set_silent(true);
    watch_outage(browser, reached).await;
    link.set_silent(false);
    watch_from(browser, reached, LIGHT).await;
}

async fn a_change_of_scheme_keeps_the_generation(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    browser.open(&format!("{}{PAGE}", server.url)).await;
    browser.errors().await;
    let reached = reach(browser, 20).await;
    browser.prefer("color-scheme", "dark").await;
    let is_dark = async || !browser.painted("#game", &Year::of("ada"), DARK).await.contains('?');
    eventually("the picture is dark", is_dark).await;
    watch_from(browser, reached, DARK).await;
    server.await_metric("viewers", 1).await;
    assert_eq!(browser.errors().await, json!([]));
}

async fn a_step_in_a_later_lively_round_stays_in_that_round(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    browser.open(&format!("{}/ada?style=lively&delay=100&hold=0", server.url)).await;
    browser.until("scrubber.max > 100").await;
    // From the end of the first round, the second comes at once.
    browser.type_into("#scrubber", &Key::End.to_string()).await;
    browser.until("readout.textContent.startsWith(`Generation ${scrubber.max},`)").await;
    browser.click("#toggle").await;
    eventually("the round ends", async || readout(browser).await.0 < 100).await;
    reach(browser, 60).await;
    browser.click("#toggle").await;

    let shown = async || (readout(browser).await, browser.value("game.toDataURL()").await);
    let paused = shown().await;
    for (button, generation) in [("#forward", paused.0.0 + 1), ("#back", paused.0.0)] {
        browser.click(button).await;
        eventually("it steps", async || readout(browser).await.0 == generation).await;
    }
    assert!(shown().await == paused, "a step there and back changed the picture");
}

async fn a_failed_request_stops_neither_the_steps_nor_the_scrubber(browser: &Browser) {
    let (_forge, server) = start(&[]).await;
    browser.devtools("Network.enable", json!({})).await;
    browser.devtools("Network.setBlockedURLs", json!({ "urls": ["*x-excerpt=*"] })).await;
    browser.open(&format!("{}{PAGE}", server.url)).await;
    reach(browser, 3).await;
    browser.click("#toggle").await;
    let paused = readout(browser).await.0;
    browser.click("#forward").await;
    reach(browser, paused + 1).await;
    assert_eq!(agreed_generation(browser, LIGHT).await, paused + 1);
    browser.devtools("Network.setBlockedURLs", json!({ "urls": [] })).await;
    browser.until(&format!("scrubber.max > 100 && scrubber.value == {}", paused + 1)).await;
}

async fn play_in(engine: Engine) {
    let browser = Browser::start(engine).await;
    let mut all = checks![
        &browser,
        it_plays_the_stream_past_generation_50,
        it_pauses_steps_scrubs_and_goes_live_again,
        the_readme_view_loops_with_its_readout,
        a_hidden_tab_gives_up_its_stream_and_goes_on_later,
        the_picture_stays_through_a_restart_and_the_game_goes_on,
        a_slow_link_never_empties_the_picture_and_silence_is_noticed,
    ];
    // Firefox cannot be told to change its scheme, and the others do not depend on the browser.
    if let Engine::Chromium = engine {
        all.extend(checks![
            &browser,
            a_step_in_a_later_lively_round_stays_in_that_round,
            a_failed_request_stops_neither_the_steps_nor_the_scrubber,
            a_change_of_scheme_keeps_the_generation,
        ]);
    }
    Browser::check_all(all).await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn picture_rule_and_readout_agree_in_chromium() {
    play_in(Engine::Chromium).await;
}

#[tokio::test]
#[ignore = "needs Firefox and geckodriver"]
async fn picture_rule_and_readout_agree_in_firefox() {
    play_in(Engine::Firefox).await;
}
