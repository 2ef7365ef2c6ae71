//! The service's log. A thread of its own writes it, so a reader that stalls or leaves costs
//! lines, which are counted, and never a request.

use std::{
    io::{self, IsTerminal, Write},
    sync::{
        Arc,
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    time::Duration,
};

use prometheus_client::metrics::counter::Counter;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

const MAX_WAITING_LINES: usize = 4096;
const FLUSH_TIME: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

enum Message {
    Line(Vec<u8>),
    /// Is answered once the lines before it are written.
    Flush(SyncSender<()>),
}

pub(crate) struct Log {
    messages: SyncSender<Message>,
    lost_lines: Counter,
}

impl Log {
    /// From now on, events and panics go to standard error through this log.
    pub fn start(format: LogFormat, lost_lines: Counter) -> io::Result<Arc<Self>> {
        let (messages, received) = sync_channel(MAX_WAITING_LINES);
        let log = Arc::new(Self { messages, lost_lines: lost_lines.clone() });
        std::thread::Builder::new().spawn(move || write_out(received, &lost_lines))?;

        let filter =
            EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
        let subscriber = tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(Arc::clone(&log))
            .with_target(false);
        match format {
            LogFormat::Text => subscriber.with_ansi(io::stderr().is_terminal()).init(),
            LogFormat::Json => subscriber.json().flatten_event(true).init(),
        }
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        Ok(log)
    }

    /// Gives the last lines a moment to get out.
    pub fn finish(&self) {
        let (done, is_done) = sync_channel(1);
        if self.messages.try_send(Message::Flush(done)).is_ok() {
            let _ = is_done.recv_timeout(FLUSH_TIME);
        }
    }
}

/// The subscriber writes each line in one call.
impl Write for &Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.messages.try_send(Message::Line(line.to_vec())).is_err() {
            self.lost_lines.inc();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_out(messages: Receiver<Message>, lost_lines: &Counter) {
    for message in messages {
        match message {
            Message::Line(line) => {
                if io::stderr().write_all(&line).is_err() {
                    lost_lines.inc();
                }
            }
            Message::Flush(done) => drop(done),
        }
    }
}
