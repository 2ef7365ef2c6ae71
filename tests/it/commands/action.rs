//! The action's own script, with the binary where the cache would have put it.

use std::process::Command;

use super::{Folder, Outcome};
use crate::support::{forge::Forge, isolated, project, server::start};

fn action(workspace: &Folder, forge: &Forge, user: &str, outputs: &str) -> Outcome {
    let runner = Folder::with(&[("quadlife/bin/.keep", "")]);
    std::os::unix::fs::symlink(
        env!("CARGO_BIN_EXE_quadlife"),
        runner.path("quadlife/bin/quadlife"),
    )
    .unwrap();
    let variables =
        [("INPUT_USER", user), ("INPUT_OUTPUTS", outputs), ("GITHUB_SERVER_URL", &forge.url)];
    let mut script = isolated(Command::new(project("action/render.sh")));
    workspace.execute(script.envs(variables).env("RUNNER_TEMP", runner.path("")))
}

#[tokio::test(flavor = "multi_thread")]
async fn it_writes_each_output_with_its_own_query() {
    let ((forge, server), workspace) = (start(&[]).await, Folder::with(&[]));
    action(&workspace, &forge, "Ada", "  dist/my life.svg\r\n\ndist/dark.gif?dark&frames=5 ")
        .success();
    assert_eq!(workspace.read("dist/my life.svg"), server.get("/ada.svg").await.body);
    assert_eq!(workspace.read("dist/dark.gif"), server.get("/ada.gif?dark&frames=5").await.body);
    action(&workspace, &forge, "nobody", "a.svg").failure(1, "no user named nobody");
    action(&workspace, &forge, "ada", "\n").failure(2, "names no file");
}

#[tokio::test(flavor = "multi_thread")]
async fn inputs_are_data_and_never_shell_text_or_flags() {
    let (forge, workspace) = (Forge::start().await, Folder::with(&[]));
    action(&workspace, &forge, "$(touch ran); `touch ran`", "a.svg")
        .failure(2, "is not a GitHub login");
    action(&workspace, &forge, "ada", "a.svg?theme=$(touch ran)").failure(2, "takes auto");
    action(&workspace, &forge, "--help", "-$(touch ran) *.svg?output=b.svg").success();
    assert_eq!(workspace.list("."), ["-$(touch ran) *.svg"]);
    assert_eq!(forge.hits("/--help/"), 1);
    let definition = std::fs::read_to_string(project("action.yml")).unwrap();
    let scripts: Vec<_> = definition.lines().filter(|line| line.contains("run:")).collect();
    assert!(
        scripts.len() == 2
            && scripts.iter().all(|line| line.ends_with('\'') && !line.contains("${{"))
    );
}
