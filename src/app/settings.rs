//! The service's settings, each a flag and an environment variable.

use std::net::IpAddr;

use axum::http::HeaderName;
use url::Url;

use crate::app::forge::{Forges, Sites};

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "PORT", default_value_t = 8080)]
    pub port: u16,
    /// The address to listen on
    #[arg(long, env = "QUADLIFE_BIND", default_value = "0.0.0.0", value_name = "ADDRESS")]
    pub bind: IpAddr,
    #[command(flatten)]
    pub forges: ForgeSettings,
    /// The service's address in embed snippets; taken from the request without it
    #[arg(long, env = "QUADLIFE_PUBLIC_URL", value_parser = site, value_name = "URL")]
    pub public_url: Option<Url>,
    /// How long a calendar is fresh
    #[arg(long, env = "QUADLIFE_CALENDAR_TTL", default_value_t = 3600, value_name = "SECONDS")]
    pub calendar_ttl: u32,
    /// The size of all caches together
    #[arg(long, env = "QUADLIFE_CACHE_MB", default_value_t = 128, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    pub cache_mb: u32,
    /// A Redis or Valkey server through which replicas share calendars
    #[arg(long, env = "QUADLIFE_REDIS_URL", hide_env_values = true, value_name = "URL")]
    pub redis_url: Option<String>,
    /// Past this many live viewers, people get the finite GIF; 0 is no limit
    #[arg(long, env = "QUADLIFE_MAX_VIEWERS", default_value_t = 15000, value_name = "N")]
    pub max_viewers: usize,
    /// The same, for one client address
    #[arg(long, env = "QUADLIFE_MAX_VIEWERS_PER_IP", default_value_t = 64, value_name = "N")]
    pub max_viewers_per_ip: usize,
    /// Fetches a second per forge; 0 is no limit
    #[arg(long, env = "QUADLIFE_UPSTREAM_RATE", default_value_t = 10, value_name = "N")]
    pub upstream_rate: u32,
    /// The one header trusted for the client's address, such as Fly-Client-IP
    #[arg(long, env = "QUADLIFE_CLIENT_IP_HEADER", value_name = "NAME")]
    pub client_ip_header: Option<HeaderName>,
    /// Serve only these logins, separated by commas or spaces
    #[arg(long, env = "QUADLIFE_ALLOW_USERS", value_name = "LOGINS")]
    pub allow_users: Option<String>,
    /// How log lines are written; RUST_LOG chooses which
    #[arg(
        long,
        env = "QUADLIFE_LOG_FORMAT",
        default_value = "text",
        ignore_case = true,
        value_name = "FORMAT"
    )]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

#[derive(clap::Args)]
pub(crate) struct ForgeSettings {
    /// GitHub, or an Enterprise server
    #[arg(long, env = "QUADLIFE_GITHUB_URL", default_value = "https://github.com", value_parser = site, value_name = "URL")]
    github_url: Url,
    /// Any GitLab
    #[arg(long, env = "QUADLIFE_GITLAB_URL", default_value = "https://gitlab.com", value_parser = site, value_name = "URL")]
    gitlab_url: Url,
    /// Any Forgejo or Gitea
    #[arg(long, env = "QUADLIFE_CODEBERG_URL", default_value = "https://codeberg.org", value_parser = site, value_name = "URL")]
    codeberg_url: Url,
    /// Lets GraphQL step in when GitHub's page fails
    #[arg(long, env = "GITHUB_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    github_token: Option<String>,
}

impl ForgeSettings {
    pub fn sites(&self) -> Sites {
        Sites([&self.github_url, &self.gitlab_url, &self.codeberg_url].map(Url::clone))
    }

    pub fn client(&self, fetches_per_second: u32) -> anyhow::Result<Forges> {
        Forges::new(self.sites(), self.github_token.clone(), fetches_per_second)
    }
}

fn site(text: &str) -> Result<Url, &'static str> {
    let plain = |url: &Url| {
        url.query().is_none() && url.fragment().is_none() && !url.authority().contains('@')
    };
    let url =
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && plain(url));
    url.ok_or("it takes a URL such as https://example.com, with no password or query")
}
