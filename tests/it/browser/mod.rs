//! The pages and the SVG in real Chromium, through chromedriver.

mod configurator;
mod playing;

use std::{os::unix::fs::MetadataExt, process::Command};

use fantoccini::{Client, ClientBuilder, Locator, elements::Element};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{
    daemon::{Daemon, free_port},
    eventually,
    picture::Picture,
};

struct Browser {
    client: Client,
    port: u16,
    session: String,
    _driver: Daemon,
    _profile: TempDir,
}

impl Browser {
    async fn start() -> Self {
        let (port, profile) = (free_port(), TempDir::new().unwrap());
        let driver =
            Daemon::listening(Command::new("chromedriver").arg(format!("--port={port}")), port)
                .await;
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1200,1400";
        let mut flags: Vec<String> = flags.split(' ').map(Into::into).collect();
        flags.push(format!("--user-data-dir={}", profile.path().display()));
        // Chromium refuses to start as root with its sandbox.
        flags
            .extend((profile.path().metadata().unwrap().uid() == 0).then(|| "--no-sandbox".into()));
        let capabilities = [
            ("goog:chromeOptions".into(), json!({ "args": flags })),
            ("goog:loggingPrefs".into(), json!({ "browser": "SEVERE" })),
            ("timeouts".into(), json!({ "pageLoad": 60_000 })),
        ];
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(capabilities.into_iter().collect())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap();
        let session = client.session_id().await.unwrap().unwrap();
        Self { client, port, session, _driver: driver, _profile: profile }
    }

    /// One of chromedriver's own commands, which WebDriver lacks.
    async fn extension(&self, command: &str, body: Value) -> Value {
        let url = format!("http://127.0.0.1:{}/session/{}/{command}", self.port, self.session);
        let client = crate::support::http_client().build().unwrap();
        let answer = client.post(url).json(&body).send().await.unwrap().error_for_status().unwrap();
        answer.json::<Value>().await.unwrap()["value"].take()
    }

    async fn devtools(&self, command: &str, parameters: Value) {
        self.extension("goog/cdp/execute", json!({ "cmd": command, "params": parameters })).await;
    }

    async fn prefer(&self, feature: &str, value: &str) {
        let features =
            json!({ "features": [{ "name": format!("prefers-{feature}"), "value": value }] });
        self.devtools("Emulation.setEmulatedMedia", features).await;
    }

    /// Script errors, and breaches of the content security policy.
    async fn errors(&self) -> Value {
        self.extension("se/log", json!({ "type": "browser" })).await
    }

    /// Returns once the page has finished loading.
    async fn open(&self, url: &str) {
        self.client.goto(url).await.unwrap();
    }

    async fn find(&self, css: &str) -> Element {
        self.client.find(Locator::Css(css)).await.unwrap()
    }

    async fn click(&self, css: &str) {
        self.find(css).await.click().await.unwrap();
    }

    async fn type_into(&self, css: &str, keys: &str) {
        self.find(css).await.send_keys(keys).await.unwrap();
    }

    /// The value of an expression, as text.
    async fn value(&self, expression: &str) -> String {
        let script = format!("return (async () => String(await ({expression})))()");
        self.client.execute(&script, Vec::new()).await.unwrap().as_str().unwrap().into()
    }

    async fn until(&self, condition: &str) {
        eventually(condition, async || self.value(condition).await == "true").await;
    }

    async fn screenshot(&self, css: &str) -> Picture {
        Picture::from_png(&self.find(css).await.screenshot().await.unwrap())
    }
}

/// Chromium outlives a driver that is killed, so the session is ended first, after a failure too.
impl Drop for Browser {
    fn drop(&mut self) {
        use std::io::{Read, Write};
        if let Ok(mut driver) = std::net::TcpStream::connect(("127.0.0.1", self.port)) {
            let request =
                format!("DELETE /session/{} HTTP/1.1\r\nHost: localhost\r\n\r\n", self.session);
            let _ = driver.write_all(request.as_bytes()).and_then(|()| driver.read(&mut [0; 64]));
        }
    }
}
