//! From the home page to a snippet.

use axum::response::Html;
use fantoccini::key::Key;
use serde_json::json;

use super::Browser;
use crate::support::{
    picture::{DEFAULT, Picture},
    server::start,
    year::Year,
};

async fn copied(browser: &Browser, snippet: &str) -> String {
    let clipboard = json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
    browser.devtools("Browser.grantPermissions", clipboard).await;
    browser.click(&format!("[data-copy={snippet}]")).await;
    browser
        .until(&format!("document.querySelector('[data-copy={snippet}]').textContent == 'Copied'"))
        .await;
    browser.value("navigator.clipboard.readText()").await
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn the_copied_snippet_loads_the_image_that_was_previewed() {
    let ((forge, server), browser) = (start(&[]).await, Browser::start().await);
    browser.open(&server.url).await;
    browser.type_into("#user", &format!("https://github.com/Ada{}", Key::Enter)).await;
    browser.until("location.pathname == '/ada' && document.readyState == 'complete'").await;

    browser.click("label:has([value=sunset])").await;
    for (name, value) in [("game", "two"), ("edges", "wrap"), ("format", "svg")] {
        browser.click(&format!("[name={name}] [value={value}]")).await;
    }
    browser.find("[name=year]").await.select_by_label("2019").await.unwrap();
    browser.type_into("[name=rule]", "b36s23").await;
    browser.type_into("[name=background]", "#ABC").await;
    browser.type_into("[name=delay]", &format!("{}0", Key::End)).await;
    let query =
        "theme=sunset&background=aabbcc&year=2019&game=two&rule=B36%2FS23&edges=wrap&delay=10000";
    browser.until(&format!("location.search == '?{query}&format=svg'")).await;
    browser
        .until(&format!(
            "game.src.endsWith('/ada.svg?{query}') && game.complete && game.naturalWidth > 0"
        ))
        .await;
    server.await_metric("viewers", 0).await;

    let previewed = browser.value("game.src").await;
    assert_eq!(
        [copied(&browser, "url").await, browser.value("download.href").await],
        [&*previewed; 2]
    );
    assert!(copied(&browser, "markdown").await.contains(&format!("]({previewed})]")));
    forge.answer("/readme", Html(copied(&browser, "picture").await));

    // The address alone brings the same state back.
    browser.client.refresh().await.unwrap();
    browser
        .until(&format!("game.src == '{previewed}' && configurator.theme.value == 'sunset'"))
        .await;

    for (scheme, dark) in [("light", false), ("dark", true)] {
        browser.prefer("color-scheme", scheme).await;
        browser.open(&format!("{}/readme", forge.url)).await;
        assert_eq!(browser.value("document.images[0].naturalWidth").await, "710");
        let embedded = browser.value("document.images[0].currentSrc").await;
        assert_eq!(embedded, previewed.replace("sunset", &format!("sunset&dark={dark}")));
    }
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn a_mistake_is_explained_and_another_forge_can_be_chosen() {
    let ((forge, server), browser) = (start(&[]).await, Browser::start().await);
    forge.answer("/ada/calendar.json", "{}");
    browser.open(&format!("{}/ada?year=2019", server.url)).await;
    browser.type_into("[name=palette]", "red").await;
    browser.until("problem.textContent.startsWith('palette takes five colours')").await;
    browser.click("[data-copy=url]").await;
    browser.until("announcement.textContent == 'Fix the error first' && configurator.palette.ariaInvalid == 'true'").await;
    browser.type_into("[name=palette]", ", tan, blue, #ABC, 000").await;
    browser.click("[name=forge] [value=gitlab]").await;
    browser.until("game.src.endsWith('/gitlab/ada.gif?palette=ff0000-d2b48c-0000ff-aabbcc-000000&camo=true')").await;
    assert_eq!(browser.value("location.pathname + problem.textContent").await, "/gitlab/ada");
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn the_keyboard_pauses_steps_and_scrubs_through_the_servers_generations() {
    let ((_forge, server), browser) = (start(&[]).await, Browser::start().await);
    browser.open(&format!("{}/ada", server.url)).await;
    browser.until("scrubber.max > 10 && curve.getAttribute('d').length > 100").await;
    let (year, right) = (Year::of("ada"), Key::Right.to_string());
    let presses = [
        ("#toggle", " ".into()),
        ("#scrubber", format!("{}{}", Key::Home, right.repeat(5))),
        ("#forward", Key::Enter.to_string().repeat(3)),
        ("#back", " ".into()),
    ];
    for (control, keys) in presses {
        browser.type_into(control, &keys).await;
    }
    let seventh = year.generations(8).remove(7);
    let readout = format!("Generation 7, {} alive", seventh.replace('0', "").len());
    browser.until(&format!("readout.textContent == '{readout}' && game.src.endsWith('=7')")).await;
    let still = server.get(&browser.value("game.getAttribute('src')").await).await;
    assert_eq!(Picture::from_png(&still.body).levels(&year, DEFAULT), seventh);
    server.await_metric("viewers", 0).await;
    browser.type_into("#live", " ").await;
    server.await_metric("viewers", 1).await;
    assert_eq!(browser.errors().await, json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver"]
async fn copying_straight_after_typing_a_login_into_the_demo_gives_that_users_snippet() {
    let ((_forge, server), browser) = (start(&[]).await, Browser::start().await);
    browser.open(&format!("{}/-/demo?theme=nord", server.url)).await;
    browser.type_into("[name=user]", "@Grace").await;
    assert_eq!(
        copied(&browser, "url").await,
        format!("{}/grace.gif?theme=nord&camo=true", server.url)
    );
}
