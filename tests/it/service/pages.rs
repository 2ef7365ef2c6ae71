//! The pages, as they are before any script runs.

use std::process::Command;

use axum::http::StatusCode;
use scraper::{Html, Selector};

use crate::support::{
    picture::Picture,
    server::{Reply, start},
    year::Year,
};

/// The text of each match, or with `attribute` that.
fn select(page: &Reply, css: &str, attribute: Option<&str>) -> Vec<String> {
    let (document, css) = (Html::parse_document(&page.text()), Selector::parse(css).unwrap());
    let found = document.select(&css);
    found
        .map(|e| attribute.map_or_else(|| e.text().collect(), |name| e.attr(name).unwrap().into()))
        .collect()
}

#[tokio::test]
async fn without_script_a_page_shows_the_finite_gif_with_its_query() {
    let (_forge, server) = start(&[]).await;
    let page = server.get("/Ada?theme=Nord&delay=200&v=2").await;
    let image = select(&page, "#game", Some("src")).remove(0);
    assert_eq!(image, "/ada.gif?theme=nord&delay=200&camo=true");
    assert!(server.get(&image).await.gif().loops);
    assert!(
        select(&page, "#who p", None)[0].starts_with("1,234 contributions, Jan 2019 to Dec 2019")
    );
}

#[tokio::test]
async fn all_that_a_page_loads_is_its_own_under_a_strict_policy() {
    let (_forge, server) = start(&[]).await;
    for path in ["/", "/ada", "/nobody"] {
        let page = server.get(path).await;
        let policy = page.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        let loads = [("link", "href"), ("[src]", "src"), ("source", "srcset")];
        for url in loads.into_iter().flat_map(|(css, name)| select(&page, css, Some(name))) {
            // One frame will do, and a busy machine draws that in time.
            let url = if url.contains('?') { format!("{url}&frames=1") } else { url };
            assert!(url.starts_with('/') && server.get(&url).await.status == 200, "{url}");
        }
    }
    for path in ["/favicon.ico", "/robots.txt"] {
        assert_eq!(server.get(path).await.outcome(), (200, ""));
    }
}

#[tokio::test]
async fn the_home_page_takes_a_login_or_a_profile_url() {
    let (_forge, server) = start(&[]).await;
    let cases = [
        ("+@Ada+", "/ada"),
        ("https://github.com/Ada?tab=repositories", "/ada"),
        ("www.github.com/ada/engine/", "/ada"),
        ("https://gitlab.com/users/a.b/activity", "/gitlab/a.b"),
        ("codeberg.org/ada", "/codeberg/ada"),
        ("ada&forge=gitlab&theme=nord&year=&format=svg", "/gitlab/ada?theme=nord&format=svg"),
        ("github/ada&style=lively", "/ada?style=lively"),
        ("gitlab/ada&year=2019&delay=5&labels=on", "/gitlab/ada?year=2019&delay=5"),
    ];
    for (typed, page) in cases {
        let reply = server.get(&format!("/?user={typed}")).await;
        assert_eq!((reply.status, reply.header("location")), (303, page));
    }
}

#[tokio::test]
async fn the_home_page_shows_a_career_and_a_contest_without_asking_a_forge() {
    let (forge, server) = start(&[]).await;
    let home = server.get("/").await;
    let [career, contest] = &select(&home, ".card img", Some("src"))[..] else { panic!() };
    let board = async |image: &str| {
        server.get(&format!("{}&frames=1", image.replace(".svg", ".json"))).await.json()
    };
    assert_eq!(board(career).await["board"].as_array().unwrap().len(), 5 * 7);
    assert_eq!(board(contest).await["scores"].as_object().unwrap().len(), 4);
    assert!(select(&home, "#picture", None)[0].contains("/YOUR-LOGIN.svg?style=fireflies"));
    assert_eq!((forge.hits(""), select(&home, ".people", None).len()), (0, 0));
}

#[tokio::test]
async fn an_instance_with_an_allow_list_shows_its_people() {
    let (_forge, server) = start(&[("QUADLIFE_ALLOW_USERS", "Ada, gitlab/grace")]).await;
    for path in ["/", "/linus"] {
        let links = select(&server.get(path).await, ".people a", Some("href"));
        assert_eq!(links, ["/ada?style=fireflies", "/gitlab/grace?style=fireflies"]);
    }
}

#[tokio::test]
async fn a_shared_link_has_an_opaque_card_of_1200_by_630() {
    let (_forge, server) = start(&[]).await;
    let paths =
        ["/", "/ada?background=none", "/ada?vs=grace", "/-/demo?year=2019-2020&canvas=300x300"];
    for path in paths {
        let url =
            select(&server.get(path).await, "[property='og:image']", Some("content")).remove(0);
        assert!(url.contains("caption=true"), "{url}");
        let card =
            Picture::from_png(&server.get(url.strip_prefix(&server.url).unwrap()).await.body);
        let background = if path == "/" { 0x0d1117 } else { 0xffffff };
        assert_eq!((card.width, card.height, card.pixel(0, 0)), (1200, 630, Some(background)));
    }
}

#[tokio::test]
async fn the_home_pages_card_shows_fireflies_while_they_spell() {
    let (_forge, server) = start(&[]).await;
    let url = select(&server.get("/").await, "[property='og:image']", Some("content")).remove(0);
    let path = url.strip_prefix(&server.url).unwrap();
    let generation: usize = path.split_once("generation=").unwrap().1.parse().unwrap();
    let png = async |path: &str| Picture::from_png(&server.get(path).await.body);
    let card = png(path).await;
    // Only a message stands still.
    let later = path
        .replace(&format!("generation={generation}"), &format!("generation={}", generation + 3));
    assert!(card == png(&later).await && card != png(&format!("{path}&generation=0")).await);
    assert!(path.contains("style=fireflies"));
}

#[tokio::test]
async fn a_title_and_a_message_stay_text_in_the_page_and_in_every_snippet() {
    let (_forge, server) = start(&[]).await;
    let (title, message) = (r#"</textarea>"><b>${{ x }}) [a](b), #'"#, "a: (b), c # d");
    let mut query = form_urlencoded::Serializer::new(String::new());
    let query = query.extend_pairs([("title", title), ("message", message)]).finish();
    let page = server.get(&format!("/ada?style=fireflies&{query}")).await;
    assert_eq!(select(&page, "[name=title], [name=message]", Some("value")), [message, title]);
    for snippet in ["#picture", "#markdown", "#url", "#workflow"] {
        let text = select(&page, snippet, None).remove(0).replace("&amp;", "&");
        // Each of these would end a URL in HTML, a srcset, Markdown or the workflow's outputs.
        let urls = text.split([' ', '"', '\n', '(', ')', ',', '#', '<', '$']);
        let queries: Vec<&str> = urls.filter_map(|url| Some(url.split_once('?')?.1)).collect();
        assert!(
            !queries.is_empty() && queries.iter().all(|whole| whole.contains(&query)),
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_title_that_the_cells_cannot_spell_gets_a_note_and_so_does_auto_without_a_canvas() {
    let (_forge, server) = start(&[]).await;
    let page = server.get("/ada?style=fireflies&title=Ada+%E6%84%9B&layout=auto").await;
    assert!(page.status == 200 && select(&page, "#note-title", None)[0].contains('愛'));
    assert!(select(&page, "#note-layout", None)[0].contains("Canvas"));
}

#[tokio::test]
async fn a_contest_shows_the_result_of_its_json() {
    let (_forge, server) = start(&[]).await;
    let query = "style=fireflies&vs=grace";
    let result = &server.get(&format!("/ada.json?{query}")).await.json()["result"];
    let winner = result["winner"].as_str().unwrap();
    let [best, second] =
        [winner, if winner == "ada" { "grace" } else { "ada" }].map(|name| &result["scores"][name]);
    let told = format!(
        "In a README, {winner} wins {best} to {second} at generation {}.",
        result["generation"]
    );
    assert_eq!(select(&server.get(&format!("/ada?{query}")).await, "#result", None), [told]);
}

#[tokio::test]
async fn the_rules_are_those_of_the_game_that_is_shown() {
    let (_forge, server) = start(&[]).await;
    let cases = [
        ("", "drops one level", "glider"),
        ("style=lively", "launches a glider", "dots"),
        ("style=fireflies", "The game is the dots", "drops one level"),
        ("rule=B36/S23", "B36/S23", "two or three"),
        ("game=immunity", "immunity", "drops one level"),
    ];
    for (query, told, untold) in cases {
        let rules =
            select(&server.get(&format!("/-/demo?{query}")).await, "[aria-labelledby=rules]", None)
                .remove(0);
        assert!(rules.contains(told) && !rules.contains(untold), "{query}: {rules}");
    }
}

#[tokio::test]
async fn long_names_with_the_same_start_differ_in_the_scoreboard() {
    let (_forge, server) = start(&[]).await;
    let [one, two] = ["one", "two"].map(|end| format!("a-very-long-name-of-the-platform-{end}"));
    let svg = server.get(&format!("/{one}.svg?vs={two}&frames=1&labels=false")).await;
    assert_eq!(select(&svg, "text", None), ["a-ve…orm-one", "a-ve…orm-two"]);
}

/// The query that a browser sends for the page's form, untouched.
fn form_query(page: &Reply) -> String {
    let document = Html::parse_document(&page.text());
    let [fields, selected] =
        ["#configurator [name]", "[selected]"].map(|css| Selector::parse(css).unwrap());
    let mut query = form_urlencoded::Serializer::new(String::new());
    for field in document.select(&fields) {
        let is_off = matches!(field.attr("type"), Some("radio" | "checkbox"))
            && field.attr("checked").is_none();
        if !is_off {
            let holder = field.select(&selected).next().unwrap_or(field);
            query
                .append_pair(field.attr("name").unwrap(), holder.attr("value").unwrap_or_default());
        }
    }
    query.finish()
}

#[tokio::test]
async fn every_parameter_comes_back_from_the_form_as_it_went_in() {
    let (_forge, server) = start(&[]).await;
    let queries = [
        "theme=nord&dark=false&palette=transparent-ff0000-008000-0000ff-000000&background=aabbcc&scale=3\
        &canvas=900x300&padding=4&labels=false&caption=true&layout=split&week_start=monday&year=2019&months=8\
        &tz=America%2FLima&with=-%2Fdemo-2&with=-%2Fdemo-3&game=two&decay=false&rule=B36%2FS23&edges=wrap\
        &shade=density&sweep=true&sparks=true&delay=250&hold=0&replay=false&frames=7&generation=3&format=png",
        "game=immunity&max_age=5&max_immunity=7&recovery=true&procreate=0.25&random_seed=11",
        "style=lively&vs=-%2Fdemo-2&sweep=false&delay=1000&format=gif",
        "style=fireflies&dots=false&dot_palette=ff0000-008000-0000ff-000000&title=A+%26+B&message=false&layout=auto&year=2020-",
        "dots=true&message=Hi%2C+%7Bname%7D",
        "sweep=false&delay=1000&format=gif&rule=zz&scale=9&max_age=5",
    ];
    let sorted =
        |query: &str| query.split('&').map(String::from).collect::<std::collections::BTreeSet<_>>();
    for query in queries {
        let page = server.get(&format!("/-/demo?{query}")).await;
        let sent = server.get(&format!("/?{}", form_query(&page))).await;
        assert_eq!(sorted(sent.header("location").trim_start_matches("/-/demo?")), sorted(query));
    }
}

#[tokio::test]
async fn a_change_of_style_brings_its_defaults_and_keeps_what_was_chosen() {
    let (_forge, server) = start(&[]).await;
    for (from, style, to) in [
        ("/ada?hold=700", "lively", "/ada?style=lively&hold=700"),
        ("/ada?style=lively&hold=700", "original", "/ada?hold=700"),
        ("/ada?style=lively&sweep=no&format=gif", "original", "/ada?sweep=false&format=gif"),
        ("/ada?delay=1000&format=gif", "lively", "/ada?style=lively&delay=1000&format=gif"),
    ] {
        let form = form_query(&server.get(from).await);
        assert_eq!(server.get(&format!("/?{form}&style={style}")).await.header("location"), to);
    }
}

#[tokio::test]
async fn snippets_use_the_public_url_and_hold_no_comma() {
    let (_forge, server) = start(&[("QUADLIFE_PUBLIC_URL", "https://example.org/life/")]).await;
    let page = server.get("/ada?theme=nord&palette=red,green,blue,white,black").await;
    let url = "https://example.org/life/ada.gif?theme=nord&palette=ff0000-008000-0000ff-ffffff-000000&camo=true";
    assert_eq!(select(&page, "#url", None), [url]);
    assert!(
        select(&page, "#markdown", None)[0]
            .contains(&format!("]({url})](https://example.org/life/ada?"))
    );
    let dark = url.replace("nord", "nord&dark=true").replace('&', "&amp;");
    assert!(select(&page, "#picture", None)[0].contains(&format!("dark)\" srcset=\"{dark}\"")));

    let (_forge, server) = start(&[]).await;
    let headers = [("host", "a.example"), ("x-forwarded-proto", "https")];
    let page = server.get_with("/ada?style=lively", &headers).await;
    assert!(
        select(&page, "#markdown", None)[0].contains("(https://a.example/ada.svg?style=lively)")
    );
}

#[tokio::test]
async fn a_readme_gets_no_slab_and_a_file_on_its_own_has_the_background_of_its_preview() {
    let (_forge, server) = start(&[]).await;
    let (white, dark) = (Some(0xffffff), Some(0x0d1117));
    // The corner of a light and a dark reader's image, in a README and on its own.
    let cases = [
        ("", [None, None], [white, dark]),
        ("dark=true", [dark, None], [dark, dark]),
        ("theme=dimmed", [Some(0x212830), None], [Some(0x212830), dark]),
        ("theme=nord", [Some(0xeceff4), Some(0x2e3440)], [Some(0xeceff4), Some(0x2e3440)]),
        ("background=123456", [Some(0x123456); 2], [Some(0x123456); 2]),
        ("background=none", [None; 2], [None; 2]),
    ];
    let corner = async |url: &str| {
        Picture::from_png(&server.get(url.trim_start_matches(&server.url)).await.body).pixel(0, 0)
    };
    for (query, in_a_readme, on_its_own) in cases {
        let page = server.get(&format!("/ada?format=png&{query}")).await;
        let snippet = select(&page, "#picture", None).remove(0).replace("&amp;", "&");
        let images: Vec<&str> = snippet.split('"').filter(|url| url.contains(".png")).collect();
        let files = select(&page, "[download]", Some("href"));
        let urls = select(&page, "#url, #url-dark", None);
        for (reader, image) in [images[images.len() - 1], images[0]].into_iter().enumerate() {
            assert_eq!(corner(image).await, in_a_readme[reader], "{image}");
            assert_eq!(corner(&files[reader]).await, on_its_own[reader], "{}", files[reader]);
            assert!(urls[reader].ends_with(&files[reader]));
        }
    }
}

#[tokio::test]
async fn what_concerns_one_request_reaches_no_snippet_and_a_long_image_gets_a_field() {
    let (_forge, server) = start(&[]).await;
    let page = server.get("/ada?cachebust&seed=true&camo=false").await;
    assert_eq!(select(&page, "#url", None), [format!("{}/ada.gif?frames=250", server.url)]);
    assert_eq!(select(&page, "[name=frames]", Some("value")), ["250"]);
    assert!(!page.text().contains("cachebust") && !page.text().contains("seed=true"));
}

#[tokio::test]
async fn the_workflow_draws_the_chosen_options_and_githubs_form_opens_filled_in_with_it() {
    let (_forge, server) = start(&[("QUADLIFE_ACTION_REPOSITORY", "acme/life")]).await;
    let page = server.get("/ada?style=lively&theme=ocean&cachebust").await;
    let step = "      - uses: acme/life@v0
        with:
          user: \"ada\"
          branch: quadlife
          outputs: |
            light.svg?style=lively&theme=ocean&dark=false
            dark.svg?style=lively&theme=ocean&dark=true";
    let workflow = select(&page, "#workflow", None).remove(0);
    assert!(workflow.ends_with(step) && workflow.lines().count() <= 16, "{workflow}");
    let readme = select(&page, "#workflow-readme", None).remove(0);
    for (attribute, file) in [("srcset", "dark"), ("src", "light")] {
        let url = format!("https://github.com/ada/ada/raw/quadlife/{file}.svg");
        assert!(readme.contains(&format!("{attribute}=\"{url}\"")), "{readme}");
    }
    let form: url::Url = select(&page, "#new-file", Some("href"))[0].parse().unwrap();
    assert_eq!((form.host_str(), form.path()), (Some("github.com"), "/ada/ada/new/main"));
    let fields: Vec<_> =
        form.query_pairs().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(fields, ["filename=.github/workflows/quadlife.yml", &format!("value={workflow}\n")]);
    assert!(!page.text().contains("OWNER"));

    let (_forge, server) = start(&[]).await;
    let page = server.get("/-/demo").await;
    let workflow = select(&page, "#workflow", None).remove(0);
    assert!(workflow.contains("uses: OWNER/quadlife@v0") && !workflow.contains("user:"));
    assert!(select(&page, "#workflow-label", None)[0].contains("OWNER is a placeholder"));
    assert!(select(&page, "#new-file", None).is_empty());
}

#[tokio::test]
#[ignore = "needs actionlint"]
async fn actionlint_passes_the_workflow_with_this_repositorys_action() {
    let (_forge, server) = start(&[]).await;
    let repository = tempfile::TempDir::new().unwrap();
    let workflows = repository.path().join(".github/workflows");
    for folder in [&workflows, &repository.path().join(".git")] {
        std::fs::create_dir_all(folder).unwrap();
    }
    std::fs::copy(crate::support::project("action.yml"), repository.path().join("action.yml"))
        .unwrap();
    let paths =
        ["/-/demo", "/123?style=lively&vs=true&rule=B36/S23&palette=red,tan,blue,%23abc,000"];
    for (index, path) in paths.into_iter().enumerate() {
        let workflow = select(&server.get(path).await, "#workflow", None).remove(0);
        // Pointed at a local action, it has its inputs checked too.
        let local = workflow.replace("OWNER/quadlife@v0", "./");
        std::fs::write(workflows.join(format!("pasted-{index}.yml")), workflow).unwrap();
        std::fs::write(workflows.join(format!("local-{index}.yml")), local).unwrap();
    }
    let lint = Command::new("actionlint").current_dir(repository.path()).output().unwrap();
    assert!(lint.status.success(), "{lint:?}");
}

#[tokio::test]
async fn an_error_page_keeps_the_name_and_every_choice_for_another_try() {
    let (_forge, server) = start(&[]).await;
    let query = "theme=nord&scale=9&delay=200&hold=x&format=png";
    for (path, name) in [("/gitlab/nobody?", "gitlab/nobody"), ("/?user=a+b&", "a b")] {
        let page = server.get(&format!("{path}{query}")).await;
        assert_eq!(select(&page, "[data-field]", Some("data-field")), ["user", "scale", "hold"]);
        let kept = select(&page, ".finder input", Some("value"));
        assert_eq!(kept, [name, "nord", "9", "200", "x", "png"]);
    }
}

#[tokio::test]
async fn a_mistake_is_explained_at_its_field_in_the_forms_words_and_the_rest_is_drawn() {
    let (_forge, server) = start(&[]).await;
    let cases = [
        ("delay=5", "delay", r#"Speed cannot be "5". It takes a whole number from 100 to 10000."#),
        (
            "vs=b&layout=split",
            "layout",
            r#"Layout cannot be "split". It takes only calendar or auto with “Play against”."#,
        ),
        (
            "palette=nord",
            "palette",
            r#"“Own colours” cannot be "nord". It takes five colours (for a theme's, use “Theme: nord” instead)."#,
        ),
        (
            "vs=nobody1,grace,nobody2",
            "vs",
            "GitHub has no user named nobody1. GitHub has no user named nobody2.",
        ),
    ];
    for (query, field, message) in cases {
        let page = server.get(&format!("/ada?theme=ocean&{query}")).await;
        assert!([400, 404].contains(&page.status) && !page.outcome().1.is_empty());
        let problem = select(&page, &format!("#problem-{field}"), None).remove(0);
        // Either of two missing rivals may be found first.
        assert!(
            message.split_inclusive(". ").all(|part| problem.contains(part.trim())),
            "{problem}"
        );
        let image = select(&page, "#game", Some("src")).remove(0);
        assert!(image.contains("theme=ocean"), "{image}");
        assert_eq!(server.get(&format!("{image}&frames=1")).await.status, 200);
    }
}

#[tokio::test]
async fn a_page_that_cannot_play_says_what_to_do_next() {
    let (forge, server) = start(&[]).await;
    forge.answer("/empty/", Year::with_weeks("").page());
    forge.answer("/maintenance/", "Back soon");
    forge.answer("/down/", StatusCode::SERVICE_UNAVAILABLE);
    let cases = [
        ("/nobody", "#advice", "Check the spelling"),
        ("/?user=github.com/orgs/rust-lang", "#cause", "An organisation has no contribution graph"),
        ("/empty", "#empty", "Nothing moves because this graph has no contributions"),
        ("/maintenance", "#advice", "try again in a minute"),
        ("/down", "#advice", "Press Play to try again"),
    ];
    for (path, css, words) in cases {
        assert!(select(&server.get(path).await, css, None)[0].contains(words), "{path}");
    }
}
