//! A link on loopback between the browser and the server, which can be slow or go silent.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::{mpsc, watch},
    time::{Instant, sleep_until},
};

#[derive(Clone, Copy, Default)]
struct State {
    latency: Duration,
    silent: bool,
}

pub struct Link {
    pub url: String,
    state: Arc<watch::Sender<State>>,
}

impl Link {
    pub async fn to(server: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<watch::Sender<State>>::default();
        let watching = state.subscribe();
        tokio::spawn(async move {
            while let Ok((browser, _)) = listener.accept().await {
                let Ok(server) = TcpStream::connect(server).await else { continue };
                let (mut requests, to_browser) = browser.into_split();
                let (answers, mut to_server) = server.into_split();
                tokio::spawn(async move { tokio::io::copy(&mut requests, &mut to_server).await });
                tokio::spawn(relay(answers, to_browser, watching.clone()));
            }
        });
        Self { url, state }
    }

    pub fn set_latency(&self, latency: Duration) {
        self.state.send_modify(|state| state.latency = latency);
    }

    /// A silent link keeps its connections open, and holds back every answer.
    pub fn set_silent(&self, silent: bool) {
        self.state.send_modify(|state| state.silent = silent);
    }
}

async fn relay(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, mut state: watch::Receiver<State>) {
    let (sender, mut under_way) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            if sender.send((Instant::now(), buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    });
    while let Some((sent, bytes)) = under_way.recv().await {
        let Ok(latency) = state.wait_for(|state| !state.silent).await.map(|state| state.latency)
        else {
            return;
        };
        sleep_until(sent + latency).await;
        if to.write_all(&bytes).await.is_err() {
            return;
        }
    }
}
