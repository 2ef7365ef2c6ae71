//! The text route through the real `curl`, which buffers what it writes to a terminal.

use std::process::Command;

use super::pty::Pty;
use crate::support::{isolated, server::start, terminal::assert_usable};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs curl"]
async fn curl_shows_each_whole_frame_before_the_next_is_sent() {
    let (_forge, server) = start(&[]).await;
    // Nothing moves, so a buffer would take minutes to fill.
    let url = format!("{}/ada.txt?rule=B/S012345678&replay=false&delay=10000", server.url);
    let mut curl = isolated(Command::new("setsid"));
    let mut pty = Pty::start(curl.args(["--ctty", "curl", "-q", &url]), 80, 24);
    let screen = pty.until_it_says("Jan");
    assert_usable(&screen);
    assert_eq!(screen.cursor_position().0, 5);
}
