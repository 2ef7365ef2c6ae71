//! `quadlife render`. The tests have two threads, so that the forge answers while a command runs.

use super::Folder;
use crate::support::{server::start, year::Year};

#[tokio::test(flavor = "multi_thread")]
async fn it_writes_the_bytes_that_the_route_gives() {
    let (forge, server) = start(&[]).await;
    let folder = Folder::with(&[]);
    let cases = [
        ("", "camo"),
        (" --dark --frames 7 --labels false --theme=Nord", "dark&frames=7&labels=0&theme=nord"),
        (
            " --game immunity --max-age 5 --generation 3",
            "camo&game=immunity&max_age=5&generation=3",
        ),
        (
            " --query https://life.example/ada.gif?scale=3&background=%23ABC --scale 1",
            "camo&scale=1&background=abc",
        ),
    ];
    for (extension, (flags, query)) in
        ["gif", "svg", "png", "json"].into_iter().flat_map(|e| cases.map(|case| (e, case)))
    {
        folder
            .quadlife(&format!("render @Ada -o a/b.{extension} --github-url {}{flags}", forge.url))
            .success();
        let route = server.get(&format!("/ada.{extension}?{query}")).await;
        assert!(folder.read(&format!("a/b.{extension}")) == route.body, "{extension}{flags}");
    }
}

#[test]
fn a_saved_page_or_json_stands_in_for_the_forge() {
    let folder = Folder::with(&[("saved.html", &Year::of("ada").page())]);
    for arguments in [
        "page.svg --calendar saved.html",
        "a.json --calendar saved.html",
        "json.svg --calendar a.json",
    ] {
        folder.quadlife(&format!("render ada -o {arguments}")).success();
    }
    assert_eq!(folder.read("page.svg"), folder.read("json.svg"));
    assert_eq!(
        serde_json::from_slice::<Year>(&folder.read("a.json")).unwrap().levels,
        Year::of("ada").levels
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failure_leaves_the_old_file() {
    let forge = crate::support::forge::Forge::start().await;
    let folder =
        Folder::with(&[("a.gif", "yesterday's"), ("cut.html", &Year::of("ada").page()[..900])]);
    let cases = [
        ("nobody -o a.gif", 1, "GitHub has no user named nobody"),
        ("ada -o a.gif --calendar cut.html", 1, "cut.html is not a calendar: it is cut off"),
        ("ada -o a.gif --theme neon", 2, "--theme takes auto, light"),
        ("gitlab/ada -o a.gif --year 2020", 2, "--year takes a value for GitHub users only"),
        ("a<b -o a.gif", 2, "is not a GitHub login"),
        ("--drak -o a.gif", 2, "is not a flag"),
        ("ada -o a.jpg", 2, "should end in .gif, .svg, .png or .json"),
    ];
    for (arguments, status, cause) in cases {
        folder
            .quadlife(&format!("render {arguments} --github-url {}", forge.url))
            .failure(status, cause);
        assert_eq!((folder.list(".").len(), folder.read("a.gif")), (2, "yesterday's".into()));
    }
}
