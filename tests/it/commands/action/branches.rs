//! Publishing to a branch.

use std::{
    fs,
    sync::{Arc, atomic::Ordering::SeqCst},
};

use super::{
    Outcome, Runner,
    host::{Host, SIGN_INS, TOKEN},
};
use crate::support::{forge::Forge, server::Server};

pub async fn profile() -> (Runner, Arc<Host>) {
    let (mut runner, host) =
        (Runner::with_cached_binary(Forge::start().await), Host::start().await);
    runner.server_url = host.url.clone();
    (runner, host)
}

impl Runner {
    fn publish(&self, branch: &str, outputs: &str) -> Outcome {
        self.run(&[("branch", branch), ("outputs", outputs)])
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn the_branch_is_one_commit_with_only_the_latest_files() {
    let (runner, host) = profile().await;
    let main = host.git("rev-parse main");
    fs::write(runner.workspace.path("private.txt"), "not for the branch").unwrap();
    runner.publish("art", "old.svg\nkept.svg").success();
    assert_eq!(host.files("art"), ["kept.svg", "old.svg"]);

    runner.publish("art", "./kept.svg?dark\nnew/life.png").success();
    assert_eq!(host.files("art"), ["kept.svg", "new/life.png"]);
    assert_eq!(host.git("rev-list --count art"), "1");
    let served = Server::start(&runner.github.url, &[]).get("/ada.svg?dark").await.text();
    assert!(host.git("show art:kept.svg") == served.trim_end());
    assert_eq!(host.git("rev-parse main"), main);
    assert_eq!(runner.workspace.list("."), ["private.txt"]);

    runner.publish("art", "./kept.svg?dark\nnew/life.png").success();
    assert_eq!(host.pushes(), 2, "nothing has changed, so there is no third push");
    assert!(runner.summary().contains(&host.git("rev-parse art")));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn a_branch_with_anyone_elses_work_is_refused() {
    let (runner, host) = profile().await;
    runner.publish("art", "a.svg").success();
    fs::write(runner.temporary.path("message"), host.git("log --format=%B art")).unwrap();
    let message = runner.temporary.path("message");
    let commit = |of: &str| host.git(&format!("commit-tree -F {} {of}", message.display()));
    // A site's only commit, one on top of ours with our message and files, and ours with other files.
    host.git("branch gh-pages main");
    host.git(&format!("branch added-to {}", commit("art^{tree} -p art")));
    host.git(&format!("branch amended {}", commit("main^{tree}")));
    let before = host.branches();

    runner.publish("main", "b.svg").annotated(1, "error", "main is the default branch");
    for branch in ["gh-pages", "added-to", "amended"] {
        let cause = format!("{branch} holds work that quadlife did not put there");
        runner.publish(branch, "b.svg").annotated(1, "error", &cause);
    }
    for name in ["refs/heads/main", "HEAD", "--mirror", "a:main", "*", "$(touch ran)", "a\n::b"] {
        runner.publish(name, "b.svg").annotated(2, "error", "cannot name a branch");
    }
    host.git("symbolic-ref HEAD refs/heads/art");
    runner.publish("art", "b.svg").annotated(1, "error", "art is the default branch");
    assert_eq!((host.branches(), host.pushes(), runner.summary()), (before, 1, String::new()));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn a_branch_that_moves_during_the_run_is_checked_again() {
    let (runner, host) = profile().await;
    runner.publish("art", "a.svg").success();
    *host.before_push.lock() = Some("branch overlapping art");
    runner.publish("overlapping", "b.svg").success();
    assert_eq!(host.files("overlapping"), ["b.svg"]);

    *host.before_push.lock() = Some("branch --force art main");
    runner.publish("art", "b.svg").annotated(1, "error", "did not put there");
    assert_eq!(host.files("art"), ["README.md"]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn a_failed_run_leaves_yesterdays_branch() {
    let (runner, host) = profile().await;
    runner.publish("art", "a.svg").success();
    let yesterday = host.branches();
    runner.publish("art", "b.svg\nc.svg?vs=nobody").annotated(1, "error", "no user named nobody");
    runner.publish("art", "b.svg\nc.svg?theme=none").annotated(2, "error", "takes auto");
    for file in ["../b.svg", "/b.svg", "a/../../b.svg", ".git/b.svg"] {
        runner.publish("art", file).annotated(2, "error", "cannot be on a branch");
    }
    assert_eq!(host.branches(), yesterday);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn a_refused_push_is_told_with_the_line_to_add() {
    let (runner, host) = profile().await;
    let protections = [
        "GH006: Protected branch update failed for refs/heads/quadlife.",
        "GH013: Repository rule violations found for refs/heads/quadlife.",
        "GitLab: You are not allowed to force push code to a protected branch on this project.",
        "Gitea: branch quadlife is protected from force push",
    ];
    for protection in protections {
        host.check_pushes(&format!("echo '{protection}'; exit 1"));
        runner.publish("quadlife", "a.svg").annotated(1, "error", "branch: quadlife-pictures");
    }
    host.check_pushes("echo 'The disk is full'; exit 1");
    runner.publish("quadlife", "a.svg").annotated(1, "error", "The disk is full");
    host.read_only.store(true, SeqCst);
    runner.publish("quadlife", "a.svg").annotated(1, "error", "permissions: { contents: write }");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn the_token_is_in_no_file_and_no_log_however_git_is_set_up() {
    let (runner, host) = profile().await;
    let settings =
        "[credential]\nhelper = store\n[core]\nexcludesFile = ~/ignored\n[commit]\ngpgSign";
    fs::write(runner.temporary.path(".gitconfig"), settings).unwrap();
    fs::write(runner.temporary.path("ignored"), "*.svg").unwrap();
    let home = runner.temporary.path("");
    let token_is_in_no_file = format!("! grep -r -e {TOKEN} -e {} {home:?}", SIGN_INS[0]);
    host.check_pushes(&token_is_in_no_file);

    // The second run would find what the first has left. A personal token is not the one that pushes.
    for file in ["a.svg", "b.svg"] {
        let job = runner.run(&[("branch", "art"), ("outputs", file), ("token", "personal")]);
        let log = job.messages.clone() + &job.success();
        assert!(!log.contains(TOKEN) && !log.contains(SIGN_INS[0]), "{log}");
        assert_eq!(host.files("art"), [file]);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs git"]
async fn the_summary_shows_the_pictures_and_the_lines_to_paste() {
    let (runner, host) = profile().await;
    let outputs = "./é \"<b>,.gif?frames=2&layout=square
        night.svg?theme=nord&Dark
        day.svg?dark=no
        a.png
        a-dark.png?dark=1 # as snk names them
        a.json";
    runner.publish("my/art", outputs).success();
    let lines = |revision: &str| {
        let raw = format!("{}/ada/ada/raw/{revision}", host.url);
        let alt = "My contribution graph, playing the Game of Life";
        format!(
            r#"<img alt="{alt}" src="{raw}/%C3%A9%20%22%3Cb%3E%2C.gif">
<picture>
  <source media="(prefers-color-scheme: dark)" srcset="{raw}/night.svg">
  <img alt="{alt}" src="{raw}/day.svg" width="100%">
</picture>
<picture>
  <source media="(prefers-color-scheme: dark)" srcset="{raw}/a-dark.png">
  <img alt="{alt}" src="{raw}/a.png" width="100%">
</picture>
<a href="{raw}/a.json">a.json</a>"#
        )
    };
    let summary = runner.summary();
    assert!(summary.starts_with(&lines(&host.git("rev-parse my/art"))), "{summary}");
    assert!(summary.ends_with(&format!("```html\n{}\n```\n", lines("my/art"))), "{summary}");
}
