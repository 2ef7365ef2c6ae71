//! The action's own scripts, on a runner that has a loopback forge and no Rust.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::PathBuf,
    process::Command,
};

use axum::http::StatusCode;

use super::{Folder, Outcome};
use crate::support::{forge::Forge, isolated, project, server::start};

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
/// All that the scripts may find on the runner.
const TOOLS: &str = "awk bash cat cp curl cut dirname env find gzip head mkdir mktemp sed \
    sha256sum shasum sort tar tr uname xargs";
/// Stands for the binary, which is slow to pack.
const BINARY: &str = concat!("#!/bin/sh\nexec '", env!("CARGO_BIN_EXE_quadlife"), "' \"$@\"\n");

struct Runner {
    /// Serves the releases too.
    github: Forge,
    action: PathBuf,
    temporary: Folder,
    workspace: Folder,
}

impl Runner {
    fn new(github: Forge) -> Self {
        let temporary = Folder::with(&[("tools/.keep", ""), ("output", "")]);
        let path = std::env::var_os("PATH").unwrap();
        for tool in TOOLS.split(' ') {
            let mut places = std::env::split_paths(&path).map(|folder| folder.join(tool));
            if let Some(found) = places.find(|place| place.exists()) {
                symlink(found, temporary.path("tools").join(tool)).unwrap();
            }
        }
        Self { github, action: project(""), temporary, workspace: Folder::with(&[]) }
    }

    fn with_cached_binary(github: Forge) -> Self {
        let runner = Self::new(github);
        runner.add_program("quadlife/bin/quadlife", BINARY);
        runner
    }

    /// With a release of this source, sealed by the release's own script.
    async fn with_release() -> Self {
        let runner = Self::new(Forge::start().await);
        runner.add_program("built/quadlife", BINARY);
        let release = r#"source "$0/action/common.sh" && mkdir dist &&
            tar -czf "dist/$(archive_name)" -C built quadlife && "$0/release/seal.sh" "$1""#;
        let mut bash = Command::new("bash");
        runner.temporary.execute(bash.args(["-c", release]).arg(project("")).arg(TAG)).success();
        for name in runner.temporary.list("dist") {
            let path = format!("/some/fork/releases/download/{TAG}/{name}");
            runner.github.answer(&path, runner.temporary.read(&format!("dist/{name}")));
        }
        runner
    }

    fn add_program(&self, name: &str, text: &str) {
        let path = self.temporary.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn step(&self, script: &str, variables: &[(&str, &str)]) -> Outcome {
        let mut script = isolated(Command::new(self.action.join("action").join(script)));
        script.envs(variables.iter().copied()).env("GITHUB_SERVER_URL", &self.github.url);
        for (name, path) in [("PATH", "tools"), ("RUNNER_TEMP", ""), ("GITHUB_OUTPUT", "output")] {
            script.env(name, self.temporary.path(path));
        }
        self.workspace.execute(&mut script)
    }

    fn download(&self) -> Outcome {
        self.step("download.sh", &[("ACTION_REPOSITORY", "some/fork")])
    }

    fn render(&self, user: &str, outputs: &str) -> Outcome {
        self.step("render.sh", &[("INPUT_USER", user), ("INPUT_OUTPUTS", outputs)])
    }

    fn step_output(&self) -> String {
        String::from_utf8(self.temporary.read("output")).unwrap()
    }
}

impl Outcome {
    #[track_caller]
    fn annotated(self, status: i32, kind: &str, text: &str) {
        let start = format!("::{kind} title=quadlife::");
        let found = self.output.lines().any(|line| line.starts_with(&start) && line.contains(text));
        assert!(
            self.status == status && found,
            "{}: {}{}",
            self.status,
            self.output,
            self.messages
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn it_writes_each_output_with_its_own_query() {
    let (forge, server) = start(&[]).await;
    let runner = Runner::with_cached_binary(forge);
    runner.render("Ada", "  dist/my life.svg\r\n\ndist/dark.gif?dark&frames=5 ").success();
    let written = |name| runner.workspace.read(name);
    assert_eq!(written("dist/my life.svg"), server.get("/ada.svg").await.body);
    assert_eq!(written("dist/dark.gif"), server.get("/ada.gif?dark&frames=5").await.body);
    runner.render("nobody", "a.svg").annotated(
        1,
        "error",
        "a.svg: GitHub has no user named nobody",
    );
    runner.render("ada", "\n").annotated(2, "error", "names no file");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_parameter_is_a_warning_in_the_annotations() {
    let (forge, server) = start(&[]).await;
    let runner = Runner::with_cached_binary(forge);
    let warning =
        r#"a.svg: "color_dots" is not a parameter, and is left out. The nearest is palette."#;
    runner
        .render("ada", "a.svg?vs=bea&color_dots=#fff,#000&vs=cat")
        .annotated(0, "warning", warning);
    assert_eq!(runner.workspace.read("a.svg"), server.get("/ada.svg?vs=bea&vs=cat").await.body);
}

#[tokio::test(flavor = "multi_thread")]
async fn inputs_are_data_and_never_shell_text_or_flags() {
    let runner = Runner::with_cached_binary(Forge::start().await);
    runner.render("$(touch ran); `touch ran`", "a.svg").annotated(2, "error", "not a GitHub login");
    runner.render("ada", "a.svg?theme=$(touch ran)").annotated(2, "error", "takes auto");
    runner.render("nobody", "100%0A.svg").annotated(1, "error", "100%250A.svg: ");
    runner.render("--help", "-$(touch ran) *.svg?output=b.svg").success();
    assert_eq!(runner.workspace.list("."), ["-$(touch ran) *.svg"]);
    assert_eq!(runner.github.hits("/--help/"), 1);
    let definition = fs::read_to_string(project("action.yml")).unwrap();
    let scripts: Vec<_> = definition.lines().filter(|line| line.contains("run:")).collect();
    assert_eq!(scripts.len(), 2);
    assert!(scripts.iter().all(|line| line.ends_with('\'') && !line.contains("${{")));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs curl"]
async fn it_renders_with_the_release_and_no_rust() {
    let runner = Runner::with_release().await;
    runner.download().success();
    assert_eq!(runner.step_output(), "");
    runner.render("ada", "a.svg").success();
    assert!(runner.workspace.read("a.svg").starts_with(b"<svg"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs curl"]
async fn a_release_that_cannot_be_verified_fails_the_step() {
    let faults = [
        (".tar.gz", StatusCode::OK, "but release"),
        ("SHA256SUMS", StatusCode::OK, "lists none"),
        ("SHA256SUMS", StatusCode::NOT_FOUND, "has no SHA256SUMS"),
        ("FINGERPRINT", StatusCode::FORBIDDEN, "status 403"),
    ];
    for (file, status, cause) in faults {
        let runner = Runner::with_release().await;
        runner.github.answer(file, (status, "something else"));
        runner.download().annotated(1, "error", cause);
        assert!(!runner.temporary.path("quadlife").exists());
        assert_eq!(runner.step_output(), "");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs curl"]
async fn without_a_release_it_says_so_and_builds() {
    for (missing, reason) in
        [("/releases/", "There is no release"), (".tar.gz", "has no quadlife-")]
    {
        let runner = Runner::with_release().await;
        runner.github.answer(missing, StatusCode::NOT_FOUND);
        runner.download().annotated(0, "notice", reason);
        assert!(runner.step_output().starts_with("cache-key=quadlife-"));
        runner.render("ada", "a.svg").annotated(1, "error", "no Rust");

        let cargo = r#"#!/bin/sh
            [ "$1 $2 $3 $5" = "install --locked --root --path" ] && [ -f "$6/Cargo.lock" ] &&
            mkdir -p "$4/bin" && cp "$RUNNER_TEMP/built/quadlife" "$4/bin""#;
        runner.add_program("tools/cargo", cargo);
        runner.render("ada", "a.svg").success();
        assert_eq!(runner.workspace.list("."), ["a.svg"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs curl"]
async fn a_copy_in_a_subfolder_matches_the_release_until_its_source_changes() {
    let mut runner = Runner::with_release().await;
    let repository = Folder::with(&[("vendor/quadlife/.keep", "")]);
    repository.execute(Command::new("git").args(["init", "-q"])).success();
    runner.action = repository.path("vendor/quadlife");
    let source = ["action", "assets", "src", "templates", "Cargo.toml", "Cargo.lock"].map(project);
    repository.execute(Command::new("cp").arg("-R").args(source).arg(&runner.action)).success();

    assert!(runner.download().success().starts_with("Installed"));
    fs::write(runner.action.join("src/main.rs"), "fn main() {}").unwrap();
    runner.download().annotated(0, "notice", "source differs from release");
}
