//! What the docs hand out to be pasted.

use std::fs;

use jiff::Timestamp;
use scraper::{Html, Selector};
use serde_json::json;

use super::{
    Runner,
    branches::profile,
    host::{Host, TOKEN},
    runner::field,
};
use crate::support::{project, server::start};

/// The first block of code in this language that holds `mark`.
fn code_block(page: &str, language: &str, mark: &str) -> String {
    let (page, fence) = (fs::read_to_string(project(page)).unwrap(), format!("```{language}\n"));
    let mut blocks = page.split(&fence).skip(1).map(|rest| rest.split_once("```").unwrap().0);
    blocks.find(|block| block.contains(mark)).unwrap().into()
}

/// The lines of a recipe's last value, which follows a `|`.
fn last_value(yaml: &str) -> &str {
    yaml.split_once(" |\n").unwrap().1
}

#[tokio::test]
async fn the_readme_has_the_configurators_workflow() {
    let (_forge, server) = start(&[]).await;
    let page = Html::parse_document(&server.get("/-/demo?style=fireflies").await.text());
    let snippet = page.select(&Selector::parse("#workflow").unwrap()).next().unwrap();
    let workflow = code_block("README.md", "yaml", "quadlife@");
    assert_eq!(workflow.trim_end(), snippet.text().collect::<String>().trim_end());
    assert!(workflow.lines().count() <= 16);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn the_readmes_two_pastes_fit_together() {
    let (runner, host) = profile().await;
    let workflow = code_block("README.md", "yaml", "quadlife@");
    let branch = field(&workflow, "branch").unwrap();
    let log = runner.run(&[("branch", branch), ("outputs", last_value(&workflow))]).success();
    assert!(!log.contains("::warning"), "{log}");
    assert_eq!(host.files(branch), ["dark.svg", "light.svg"]);
    let lines = code_block("README.md", "html", "/raw/");
    let filled_in = lines.replace("https://github.com", &host.url).replace("LOGIN", "ada");
    assert!(runner.summary().contains(&filled_in), "{}", runner.summary());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs curl and git"]
async fn gitlabs_and_forgejos_jobs_publish_with_the_release() {
    for mark in ["CI_JOB_TOKEN", ".forgejo"] {
        let (runner, host) = (Runner::with_release().await, Host::start().await);
        let forge = &runner.github;
        let now = Timestamp::now();
        forge
            .answer("/ada/calendar.json", json!({ now.strftime("%F").to_string(): 3 }).to_string());
        let heatmap = json!([{ "timestamp": now.as_second(), "contributions": 3 }]);
        forge.answer("/ada/heatmap", heatmap.to_string());
        let archive = runner.temporary.list("dist").pop().unwrap();
        let archive = runner.temporary.read(&format!("dist/{archive}"));
        forge.answer("/OWNER/quadlife/releases/latest/download/quadlife-", archive);

        // Here the calendars and the repository are on two servers.
        let script = last_value(&code_block("docs/action.md", "yaml", mark))
            .replace("https://github.com", &forge.url)
            .replace("$GITHUB_SERVER_URL/", &format!("{}/", host.url));
        let mut job = runner.shell(&script);
        job.env("CI_PROJECT_URL", format!("{}/ada/ada", host.url)).envs([
            ("CI_SERVER_URL", forge.url.as_str()),
            ("CI_PROJECT_ROOT_NAMESPACE", "ada"),
            ("CI_JOB_TOKEN", TOKEN),
            ("PUBLISH_TOKEN", TOKEN),
        ]);
        runner.workspace.execute(&mut job).success();
        assert_eq!(host.files("quadlife"), ["life.svg"], "{mark}");
    }
}
