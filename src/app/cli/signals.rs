//! Being asked to stop: SIGINT or SIGTERM, and on Windows Ctrl-C.

use std::{io, thread::JoinHandle};

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};

/// Registers at once, so that no signal from now on is missed.
#[cfg(unix)]
fn first_of(kinds: &[SignalKind]) -> io::Result<impl Future<Output = ()> + use<>> {
    let mut signals = kinds.iter().map(|&kind| signal(kind)).collect::<io::Result<Vec<_>>>()?;
    Ok(async move {
        let arrivals = signals.iter_mut().map(|signal| Box::pin(signal.recv()));
        futures_util::future::select_all(arrivals).await;
    })
}

#[cfg(unix)]
pub(super) fn stop() -> io::Result<impl Future<Output = ()>> {
    first_of(&[SignalKind::interrupt(), SignalKind::terminate()])
}

#[cfg(unix)]
fn any_end() -> io::Result<impl Future<Output = ()>> {
    use SignalKind as Kind;
    first_of(&[Kind::interrupt(), Kind::terminate(), Kind::hangup(), Kind::quit()])
}

#[cfg(windows)]
pub(super) fn stop() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

#[cfg(windows)]
use stop as any_end;

/// For code without a runtime: a thread that finishes at the signal.
pub(super) fn watch() -> io::Result<JoinHandle<()>> {
    in_thread(stop, || {})
}

/// Calls `then` on SIGHUP and SIGQUIT too, for code that has a terminal to restore.
pub(super) fn on_any_end(then: impl FnOnce() + Send + 'static) -> io::Result<()> {
    in_thread(any_end, then).map(drop)
}

fn in_thread<Arrival: Future<Output = ()> + Send + 'static>(
    register: fn() -> io::Result<Arrival>,
    then: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let arrival = runtime.block_on(async { register() })?;
    Ok(std::thread::spawn(move || {
        runtime.block_on(arrival);
        then();
    }))
}
