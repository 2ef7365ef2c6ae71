//! The pieces of a round that the player asks for.

use crate::support::server::start;

const GAME: &str = "/ada.gif?style=lively&scale=1&frames=12";

#[tokio::test]
async fn an_excerpt_has_the_frames_of_the_loop_or_of_a_streams_round() {
    let (_forge, server) = start(&[]).await;
    let excerpt = async |which: &str| server.get(&format!("{GAME}&x-excerpt={which}")).await.gif();
    let whole = server.get(GAME).await.gif().pictures;
    assert!(excerpt("loop-5-400").await.pictures == whole[5..]);

    let resume = [("x-quadlife-resume", "1 20")];
    let mut stream = server.open("/ada.gif?style=lively&scale=1", &resume).await;
    assert!(excerpt("1-20-23").await.pictures == stream.frames(3).await.pictures);
}

#[tokio::test]
async fn a_malformed_or_overlong_excerpt_is_ignored_as_an_unknown_parameter_is() {
    let (_forge, server) = start(&[]).await;
    let whole = server.get(GAME).await.body;
    for which in ["", "0", "0-5-5", "0-9-2", "0-0-1002", "99999-0-1", "x-0-1", "0--1-4"] {
        assert!(server.get(&format!("{GAME}&x-excerpt={which}")).await.body == whole, "{which}");
    }
}
