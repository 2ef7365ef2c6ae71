//! `/-/openapi.json` tells the truth about the running service.

use std::process::Command;

use quadlife::Options;
use serde_json::Value;

use crate::support::{isolated, project, server::start};

/// Reads `name=value` as the service would.
fn read(name: &str, value: &Value) -> Option<Options> {
    let text = value.as_str().map_or(value.to_string(), Into::into);
    let query = form_urlencoded::Serializer::new(String::new()).append_pair(name, &text).finish();
    Options::from_query(&query).ok()
}

#[tokio::test]
async fn its_ranges_words_examples_and_defaults_are_the_real_ones() {
    let (_forge, server) = start(&[]).await;
    let document = server.get("/-/openapi.json").await.json();
    let parameters = document["components"]["parameters"].as_object().unwrap();
    assert_eq!(parameters["delay"]["schema"]["minimum"], 100);
    assert_eq!(parameters["labels"]["schema"]["default"], true);
    for (name, parameter) in parameters {
        let schema = &parameter["schema"];
        let listed = ["enum", "examples"].map(|key| schema[key].as_array()).into_iter().flatten();
        let bounds = ["minimum", "maximum"].map(|key| schema.get(key)).into_iter().flatten();
        for value in listed.flatten().chain(bounds) {
            assert!(read(name, value).is_some(), "{name}={value}");
        }
        for (bound, step) in [("minimum", -1), ("maximum", 1)] {
            if let Some(bound) = schema[bound].as_u64() {
                let beyond = (i128::from(bound) + step).to_string();
                assert_eq!(read(name, &beyond.into()), None, "{name}");
            }
        }
        if let Some(default) = schema.get("default") {
            assert_eq!(read(name, default), Some(Options::default()), "{name}");
        }
    }
}

#[tokio::test]
async fn its_server_is_the_public_url() {
    let (_forge, server) = start(&[("QUADLIFE_PUBLIC_URL", "https://example.org/life/")]).await;
    let document = server.get("/-/openapi.json").await.json();
    assert_eq!(document["servers"][0]["url"], "https://example.org/life");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Schemathesis"]
async fn schemathesis_finds_no_answer_that_the_document_does_not_describe() {
    // While the only seat is taken, every other GIF has an end.
    let (forge, server) = start(&[("QUADLIFE_MAX_VIEWERS", "1")]).await;
    let mut viewer = server.raw("GET /-/demo.gif?delay=10000 HTTP/1.1\r\nHost: a\r\n\r\n").await;
    tokio::spawn(async move { tokio::io::copy(&mut viewer, &mut tokio::io::sink()).await });
    server.await_metric("viewers", 1).await;
    forge.answer("/calendar.json", "{}");
    forge.answer("/heatmap", "[]");

    let folder = tempfile::tempdir().unwrap();
    let run = isolated(Command::new("schemathesis"))
        .arg("--config-file")
        .arg(project(".ci/schemathesis.toml"))
        .args(["run", &format!("{}/-/openapi.json", server.url), "--url", &server.url])
        .current_dir(&folder)
        .output()
        .unwrap();
    let report = [run.stdout, run.stderr].concat();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&report));
    assert!(server.metric("renders_total").await > 20, "it hardly got past the parameters");
}

#[tokio::test]
async fn a_client_that_sends_every_default_gets_the_style_that_it_asks_for() {
    let (_forge, server) = start(&[]).await;
    let document = server.get("/-/openapi.json").await.json();
    let parameters = document["components"]["parameters"].as_object().unwrap();
    let mut defaults = form_urlencoded::Serializer::new(String::new());
    for (name, parameter) in parameters {
        if let Some(value) = parameter["schema"].get("default") {
            defaults.append_pair(name, &value.as_str().map_or(value.to_string(), Into::into));
        }
    }
    let defaults = defaults.finish();
    for style in parameters["style"]["schema"]["enum"].as_array().unwrap() {
        let style = format!("style={}", style.as_str().unwrap());
        assert_eq!(
            Options::from_query(&format!("{defaults}&{style}")),
            Options::from_query(&style)
        );
    }
}

#[tokio::test]
async fn it_has_every_field_of_the_json_and_offers_years_only_where_there_are_any() {
    let (_forge, server) = start(&[]).await;
    let document = server.get("/-/openapi.json").await.json();
    let answer = server.get("/ada.json?vs=bea&months=3").await.json();
    for field in answer.as_object().unwrap().keys() {
        assert!(
            document["components"]["schemas"]["Game"]["properties"][field].is_object(),
            "{field}"
        );
    }
    let has_year = |path: &str| document["paths"][path].to_string().contains("parameters/year");
    assert_eq!(["/{user}.svg", "/gitlab/{user}.svg"].map(has_year), [true, false]);
}
