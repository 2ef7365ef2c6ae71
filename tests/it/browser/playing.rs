//! What a reader sees.

use axum::response::Html;
use serde_json::json;

use super::Browser;
use crate::support::{
    eventually,
    picture::{DARK, DEFAULT, LIGHT, Look},
    server::{Server, start},
    year::Year,
};

const STREAMING: &str = "game.src.includes('camo=false')";

/// The generation that `#game` shows at its natural size, if it is one of these.
async fn shown(browser: &Browser, generations: &[String], colours: [u32; 5]) -> Option<usize> {
    let look = Look { scale: 1, colours, ..DEFAULT };
    let levels = browser.screenshot("#game").await.levels(&Year::of("ada"), look);
    generations.iter().position(|generation| *generation == levels)
}

/// Watches until the page has shown three different generations of the game.
async fn watch(browser: &Browser, colours: [u32; 5]) {
    browser.value("game.style.width = '710px'").await;
    let (generations, mut seen) =
        (Year::of("ada").generations(200), std::collections::BTreeSet::new());
    eventually("the picture changes", async || {
        seen.extend(shown(browser, &generations, colours).await);
        seen.len() >= 3
    })
    .await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn the_page_finishes_loading_plays_the_stream_and_reconnects() {
    let ((forge, mut server), browser) = (start(&[]).await, Browser::start().await);
    browser.open(&format!("{}/ada?delay=300", server.url)).await;
    assert_eq!(browser.value("document.readyState").await, "complete");
    server.await_metric("viewers", 1).await;
    watch(&browser, LIGHT).await;
    for scheme in ["dark", "light"].repeat(4).into_iter().chain(["dark"]) {
        browser.prefer("color-scheme", scheme).await;
        browser
            .until(&format!(
                "{STREAMING} && game.src.includes('dark=true') == {}",
                scheme == "dark"
            ))
            .await;
    }
    watch(&browser, DARK).await;
    server.await_metric("viewers", 1).await;
    assert_eq!(browser.errors().await, json!([]));

    for signal in ["TERM", "KILL"] {
        server.stop(signal).await;
        server = Server::start(&forge.url, &[("PORT", &server.address.port().to_string())]);
        server.await_metric("viewers", 1).await;
        browser.until(STREAMING).await;
        watch(&browser, DARK).await;
    }
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_hidden_tab_gives_up_its_stream() {
    let ((_forge, server), browser) = (start(&[]).await, Browser::start().await);
    browser.open(&server.url).await;
    server.await_metric("viewers", 1).await;
    browser.client.minimize_window().await.unwrap();
    server.await_metric("viewers", 0).await;
    browser.client.maximize_window().await.unwrap();
    server.await_metric("viewers", 1).await;
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn without_script_the_finite_gif_plays_and_the_form_works() {
    let ((_forge, server), browser) = (start(&[]).await, Browser::start().await);
    browser.devtools("Emulation.setScriptExecutionDisabled", json!({ "value": true })).await;
    browser.open(&format!("{}/ada?delay=300", server.url)).await;
    let first = browser.screenshot("#game").await;
    eventually("the picture changes", async || browser.screenshot("#game").await != first).await;
    browser.click("label:has([value=nord])").await;
    browser.click("#apply").await;
    let address = async || browser.client.current_url().await.unwrap();
    eventually("the form is sent", async || {
        address().await.query() == Some("theme=nord&delay=300")
    })
    .await;
    assert_eq!(server.metric("frames_total").await, 0);
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn the_svg_in_an_img_shows_each_generation_light_and_dark() {
    let (forge, server) = start(&[]).await;
    forge.answer(
        "/readme",
        Html(format!("<img id=game src='{}/ada.svg?frames=6&delay=500'>", server.url)),
    );
    let generations = Year::of("ada").generations(6);
    for (scheme, colours) in [("light", LIGHT), ("dark", DARK)] {
        let browser = Browser::start().await;
        browser.prefer("color-scheme", scheme).await;
        browser.open(&format!("{}/readme", forge.url)).await;
        let mut seen = [false; 6];
        eventually("every generation has shown", async || {
            seen[shown(&browser, &generations, colours).await.expect("a whole generation")] = true;
            seen == [true; 6]
        })
        .await;
    }
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn with_reduced_motion_the_svg_and_the_page_show_the_still_graph() {
    let ((_forge, server), browser) = (start(&[]).await, Browser::start().await);
    let (svg, year) = (format!("{}/ada.svg", server.url), Year::of("ada"));
    let animations = "document.getAnimations().length";
    browser.open(&svg).await;
    assert_eq!(browser.value(animations).await, "1");
    browser.prefer("reduced-motion", "reduce").await;
    assert_eq!(browser.value(animations).await, "0");
    assert_eq!(
        browser.screenshot("svg").await.levels(&year, Look { scale: 1, ..DEFAULT }),
        year.levels
    );

    browser.open(&format!("{}/ada", server.url)).await;
    browser
        .until("toggle.textContent == 'Play' && game.currentSrc.endsWith('.png?generation=0')")
        .await;
    assert_eq!(server.metric("frames_total").await, 0);
}
