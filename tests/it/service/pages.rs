//! The pages, as they are before any script runs.

use scraper::{Html, Selector};

use crate::support::server::{Reply, start};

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
    let preview = select(&page, "[property='og:image']", Some("content"));
    assert_eq!(preview, [format!("{}/ada.png?theme=nord&delay=200", server.url)]);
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
    ];
    for (typed, page) in cases {
        let reply = server.get(&format!("/?user={typed}")).await;
        assert_eq!((reply.status, reply.header("location")), (303, page));
    }
}

#[tokio::test]
async fn snippets_use_the_public_url_and_hold_no_comma() {
    let (_forge, server) = start(&[("QUADLIFE_PUBLIC_URL", "https://life.example/")]).await;
    let page = server.get("/ada?palette=red,green,blue,white,black").await;
    let url = "https://life.example/ada.gif?palette=ff0000-008000-0000ff-ffffff-000000&camo=true";
    assert_eq!(select(&page, "#url", None), [url]);
    assert!(
        select(&page, "#markdown", None)[0]
            .contains(&format!("]({url})](https://life.example/ada?"))
    );
    let dark = url.replace("?", "?dark=true&").replace('&', "&amp;");
    assert!(select(&page, "#picture", None)[0].contains(&format!("dark)\" srcset=\"{dark}\"")));

    let (_forge, server) = start(&[]).await;
    let page =
        server.get_with("/ada", &[("host", "a.example"), ("x-forwarded-proto", "https")]).await;
    assert_eq!(select(&page, "#url", None), ["https://a.example/ada.gif?camo=true"]);
}

#[tokio::test]
async fn an_error_page_keeps_the_name_and_the_look_for_another_try() {
    let (_forge, server) = start(&[]).await;
    for path in ["/gitlab/nobody?theme=nord&scale=9", "/?user=gitlab/nobody&theme=nord&scale=9"] {
        let page = server.get(path).await;
        assert_eq!(select(&page, ".finder input", Some("value")), ["gitlab/nobody", "nord"]);
    }
}
