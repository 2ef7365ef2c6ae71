//! `quadlife serve`.

use std::{
    io::{
        IsTerminal, Write, {self},
    },
    net::SocketAddr,
};

use anyhow::Context;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use crate::app::{
    http::{
        App, {self},
    },
    settings::{LogFormat, Settings},
};

pub(super) fn serve(settings: Settings) -> anyhow::Result<()> {
    let filter =
        EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_target(false);
    match settings.log_format {
        LogFormat::Text => logs.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(async {
        let address = SocketAddr::new(settings.bind, settings.port);
        let (log_format, app) = (settings.log_format, App::new(settings)?);
        let stop = super::signals::stop()?;
        let listener = http::listen(address).with_context(|| {
            format!("cannot listen on {address} (PORT and QUADLIFE_BIND set it)")
        })?;
        let address = listener.local_addr()?;
        let host = if address.ip().is_unspecified() {
            format!("localhost:{}", address.port())
        } else {
            address.to_string()
        };
        tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening");
        // A closed standard output is no reason not to serve.
        let _ = match log_format {
            LogFormat::Text => writeln!(io::stdout(), "Open http://{host}/"),
            // Containers put both outputs in one log.
            LogFormat::Json => writeln!(io::stdout(), r#"{{"message":"Open http://{host}/"}}"#),
        };
        http::run(listener, app, stop).await;
        Ok(())
    });
    // Nobody is waiting for a render or a DNS look-up that is still running.
    runtime.shutdown_background();
    served
}
