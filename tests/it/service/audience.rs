//! Who gets the endless image, and who the finite one.

use reqwest::Method;

use crate::support::{
    CAMO, SAFARI,
    daemon::Nginx,
    server::{Pairs, start},
};

const CHROME: (&str, &str) =
    ("user-agent", "Mozilla/5.0 (X11) AppleWebKit/537.36 Chrome/140.0 Safari/537.36");
const HTTPS: (&str, &str) = ("x-forwarded-proto", "https");
const VARY: &str = "User-Agent, Via, Sec-Fetch-Dest";

#[tokio::test]
async fn the_first_row_that_fits_decides() {
    let (_forge, server) = start(&[]).await;
    let phone = ("user-agent", "Mozilla/5.0 (Android; TECNO CAMON 20) AppleWebKit Chrome/140");
    let cases: [(&str, Pairs, bool); 16] = [
        ("", &[("user-agent", "Mozilla/5.0 (Android; CUBOT X30) AppleWebKit Chrome/140")], true),
        ("", &[("user-agent", "Mozilla/5.0 Chrome/140.0 Electron/38.0 Mattermost/6.0")], true),
        ("", &[], true),
        ("", &[("user-agent", "curl/8.5.0"), HTTPS], true),
        ("", &[CHROME], true),
        ("", &[phone], true),
        ("", &[CHROME, HTTPS, ("sec-fetch-dest", "image"), ("via", "2 fly.io")], true),
        ("", &[CHROME, HTTPS], false),
        ("", &[CAMO], false),
        ("", &[CHROME, ("via", "HTTP/1.1 github-camo (876de43e)")], false),
        ("camo=false", &[CAMO], true),
        ("camo=true", &[SAFARI], false),
        ("CAMO", &[], false),
        ("seed=yes&camo=false", &[], false),
        ("frames=2&camo=false", &[], false),
        ("seed=false", &[], true),
    ];
    for (query, headers, endless) in cases {
        let reply = server.open(&format!("/ada.gif?{query}"), headers).await;
        assert_eq!((reply.status, reply.header("content-type")), (200, "image/gif"));
        assert_eq!(reply.is_stream(), endless, "{query} {headers:?}");
    }
}

#[tokio::test]
async fn every_known_proxy_and_previewer_gets_an_end() {
    let (_forge, server) = start(&[]).await;
    let agents = "go-camo,Camo Asset Proxy 2.3,Slackbot-LinkExpanding 1.0,Slack-ImgProxy,Discordbot/2.0,\
        Twitterbot/1.0,facebookexternalhit/1.1,TelegramBot,WhatsApp/2.23,LinkedInBot/1.0,\
        Mozilla/5.0 (via ggpht.com GoogleImageProxy),http.rb/5.1 (Mastodon/4.2),Googlebot-Image/1.0,\
        Mozilla/5.0 (Macintosh; rv:38.0) Gecko/20100101 Firefox/38.0,imgproxy/3.27.0,\
        Synapse (bot; +https://github.com/matrix-org/synapse),Mattermost-Bot/1.0,Iframely/1.3.1,\
        Mozilla/5.0 (compatible; Bluesky Cardyb/1.1; +mailto:support@bsky.app),\
        Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5,Mozilla/5.0 (compatible; Embedly/0.2),\
        Mozilla/5.0 (compatible; ZulipURLPreview/9.0),Mozilla/5.0 (compatible; redditbot/1.0),\
        Lemmy/0.19; +https://lemmy.example,Pleroma 2.7; https://social.example,YahooMailProxy";
    for agent in agents.split(',') {
        let reply = server.open("/ada.gif", &[("user-agent", agent)]).await;
        assert_eq!((reply.is_stream(), reply.header("vary")), (false, VARY), "{agent}");
    }
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn a_shared_cache_does_not_give_a_browser_the_gif_that_was_made_for_a_fetcher() {
    let (_forge, mut server) = start(&[]).await;
    let location = format!("location / {{ proxy_pass {}; proxy_cache images; }}", server.url);
    let nginx = Nginx::start_with("proxy_cache_path cache keys_zone=images:1m;", &location).await;
    server.url = nginx.url.clone();
    let browser = [CHROME, HTTPS, ("sec-fetch-dest", "image")];
    for fetcher in [&browser[..2], &[&browser[..], &[("via", "HTTP/1.1 github-camo")]].concat()] {
        for _ in 0..2 {
            assert!(server.get_with("/ada.gif", fetcher).await.gif().ended);
        }
        assert!(server.open("/ada.gif", &browser).await.is_stream());
    }
    let from_our_cache = server.metric(r#"cache_lookups_total{cache="image",result="hit"}"#).await;
    assert_eq!(from_our_cache, 1, "nginx answered each fetcher's second request");
}

#[tokio::test]
async fn head_starts_no_stream_and_does_not_wait_for_the_forge() {
    let (forge, server) = start(&[]).await;
    let length = server.get("/ada.gif?camo").await.body.len().to_string();
    let head = async |path| server.send(Method::HEAD, path, &[]).await.finish().await;
    assert_eq!(head("/ada.gif?camo").await.header("content-length"), length);
    forge.hold("/grace/");
    for path in ["/ada.gif", "/grace.gif", "/grace.gif?camo"] {
        let reply = head(path).await;
        assert_eq!((reply.outcome(), reply.header("content-type")), ((200, ""), "image/gif"));
    }
    assert_eq!([server.metric("viewers").await, server.metric("frames_total").await], [0, 0]);
}
