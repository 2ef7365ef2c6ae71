//! The real binary, serving on a free port, and a client for it.

use std::{net::SocketAddr, process::Command};

use bytes::Bytes;
use reqwest::{Client, Method, Response, header::HeaderMap, redirect::Policy};
use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::{
    io::AsyncWriteExt,
    net::{TcpSocket, TcpStream},
};

use super::{PATIENCE, daemon::Daemon, eventually, forge::Forge, picture::Gif, quadlife};

pub type Pairs<'a> = &'a [(&'a str, &'a str)];

pub struct Server {
    pub url: String,
    pub address: SocketAddr,
    pub process: Daemon,
    log: NamedTempFile,
    client: Client,
}

/// A new forge, and a server with these settings that fetches from it.
pub async fn start(settings: Pairs<'_>) -> (Forge, Server) {
    let forge = Forge::start().await;
    let server = Server::start(&forge.url, settings);
    (forge, server)
}

impl Server {
    pub fn start(forge: &str, settings: Pairs<'_>) -> Self {
        Self::start_by(quadlife(), forge, settings)
    }

    pub fn start_by(mut command: Command, forge: &str, settings: Pairs<'_>) -> Self {
        let log = NamedTempFile::new().unwrap();
        command
            .envs([("PORT", "0"), ("QUADLIFE_BIND", "127.0.0.1"), ("QUADLIFE_UPSTREAM_RATE", "0")])
            .envs(
                ["GITHUB", "GITLAB", "CODEBERG"]
                    .map(|name| (format!("QUADLIFE_{name}_URL"), forge)),
            )
            .envs(settings.iter().copied())
            .stderr(log.reopen().unwrap());
        let (process, address) = Daemon::announcing(&mut command, |line| {
            line.split_once("Open http://")?.1.split('/').next()?.parse().ok()
        });
        let client = super::http_client().no_gzip().redirect(Policy::none());
        let client = client.timeout(PATIENCE).pool_max_idle_per_host(0).build().unwrap();
        Self { url: format!("http://{address}"), address, process, log, client }
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.get_with(path, &[]).await
    }

    pub async fn get_with(&self, path: &str, headers: Pairs<'_>) -> Reply {
        self.open(path, headers).await.finish().await
    }

    /// Waits for the head only.
    pub async fn open(&self, path: &str, headers: Pairs<'_>) -> Reply {
        self.send(Method::GET, path, headers).await
    }

    pub async fn send(&self, method: Method, path: &str, headers: Pairs<'_>) -> Reply {
        let request = self.client.request(method, format!("{}{path}", self.url));
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Reply { status, headers, body: Vec::new(), response }
    }

    /// A connection on which these bytes have been sent.
    pub async fn raw(&self, request: &str) -> TcpStream {
        let mut socket = TcpStream::connect(self.address).await.unwrap();
        socket.write_all(request.as_bytes()).await.unwrap();
        socket
    }

    /// A connection on which a GET has been sent, and whose client takes next to nothing unless
    /// it is read.
    pub async fn stalled(&self, path: &str, headers: Pairs<'_>) -> TcpStream {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(4096).unwrap();
        let mut socket = socket.connect(self.address).await.unwrap();
        let headers: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let request = format!("GET {path} HTTP/1.1\r\nHost: x\r\n{headers}\r\n");
        socket.write_all(request.as_bytes()).await.unwrap();
        socket
    }

    /// A series by its name after `quadlife_`, labels included, if it exists by now.
    pub async fn series(&self, series: &str) -> Option<f64> {
        let (text, start) = (self.get("/-/metrics").await.text(), format!("quadlife_{series} "));
        text.lines().find_map(|line| line.strip_prefix(&start)).map(|value| value.parse().unwrap())
    }

    /// The same for one that must exist, so that a misspelt name fails the test.
    pub async fn metric(&self, series: &str) -> u64 {
        self.series(series).await.unwrap_or_else(|| panic!("there is no series {series}")) as u64
    }

    pub async fn refusals(&self, limit: &str) -> u64 {
        self.metric(&format!("refusals_total{{limit=\"{limit}\"}}")).await
    }

    pub async fn await_metric(&self, series: &str, value: u64) {
        eventually(&format!("{series} is {value}"), async || {
            self.series(series).await == Some(value as f64)
        })
        .await;
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// A thread of its own writes the log, so a line may come after the answer.
    pub async fn await_log(&self, part: &str) -> String {
        eventually(&format!("the log says {part}"), async || self.log().contains(part)).await;
        self.log()
    }

    /// Whether it exits with success on this signal.
    pub async fn stop(&mut self, signal: &str) -> bool {
        self.process.signal(signal);
        eventually("the server exits", async || self.process.0.try_wait().unwrap().is_some()).await;
        self.process.0.wait().unwrap().success()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let log = self.log();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{log}");
        } else {
            assert!(!log.contains("panicked"), "{log}");
        }
    }
}

pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    /// What has been read so far.
    pub body: Vec<u8>,
    response: Response,
}

impl Reply {
    /// Reads what comes next. A body that is cut, rather than ended, fails the test.
    pub async fn more(&mut self) -> Option<Bytes> {
        self.response.chunk().await.unwrap().inspect(|chunk| self.body.extend(chunk))
    }

    pub async fn finish(mut self) -> Self {
        while self.more().await.is_some() {}
        self
    }

    /// Reads on until the GIF has this many frames, and gives just those.
    pub async fn frames(&mut self, count: usize) -> Gif {
        // Each of our frames starts with a graphic control extension.
        let started =
            |body: &[u8]| body.windows(3).filter(|bytes| bytes == b"\x21\xf9\x04").count();
        loop {
            if started(&self.body) >= count {
                let mut gif = self.gif();
                if gif.pictures.len() >= count {
                    gif.pictures.truncate(count);
                    return gif;
                }
            }
            self.more().await.expect("the stream goes on");
        }
    }

    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The status, and the code of the error.
    pub fn outcome(&self) -> (u16, &str) {
        (self.status, self.header("x-quadlife-error"))
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.body.clone()).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn gif(&self) -> Gif {
        Gif::decode(&self.body)
    }

    pub fn is_stream(&self) -> bool {
        self.status == 200 && self.header("transfer-encoding") == "chunked"
    }
}
