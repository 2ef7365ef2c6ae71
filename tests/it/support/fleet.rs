//! Replicas that share a mock forge and a real Redis.

use std::process::Command;

use redis::Commands;

use super::{
    daemon::{Daemon, free_port},
    eventually,
    forge::Forge,
    server::{Pairs, Server},
    year::Year,
};

pub struct Fleet {
    pub forge: Forge,
    pub port: u16,
}

impl Fleet {
    /// `flags` are for `redis-server`.
    pub async fn start(flags: &[&str]) -> (Self, Daemon) {
        let fleet = Self { forge: Forge::start().await, port: free_port() };
        let redis = fleet.redis(flags).await;
        (fleet, redis)
    }

    pub async fn redis(&self, flags: &[&str]) -> Daemon {
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--save", "", "--port", &self.port.to_string()]);
        Daemon::listening(command.args(flags), self.port).await
    }

    fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub fn replica(&self, settings: Pairs<'_>) -> Server {
        let url = self.url();
        Server::start(&self.forge.url, &[&[("QUADLIFE_REDIS_URL", &*url)], settings].concat())
    }

    pub fn connection(&self) -> redis::Connection {
        redis::Client::open(self.url()).unwrap().get_connection().unwrap()
    }

    pub fn key(&self, login: &str) -> String {
        format!("quadlife:calendar:github:rolling:{}/{login}", self.forge.url)
    }

    pub fn has(&self, login: &str) -> bool {
        self.connection().exists(self.key(login)).unwrap()
    }

    pub async fn await_entry(&self, login: &str) {
        eventually(&format!("{login} is stored"), async || self.has(login)).await;
    }
}

pub async fn assert_serves(server: &Server, login: &str) {
    let reply = server.get(&format!("/{login}.json")).await;
    assert_eq!(reply.json()["levels"], Year::of(login).levels, "{login}: {}", reply.text());
}
