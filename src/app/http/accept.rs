//! The accept loop, a connection's life, and shutdown.

use std::{
    convert::Infallible,
    future::poll_fn,
    io,
    net::SocketAddr,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use axum::{
    Router,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    time::{Instant, sleep, timeout},
};
use tokio_util::task::TaskTracker;
use tower_service::Service;
use tracing::Instrument;

use super::{
    app::App,
    connections::{Connection, Connections, Phase},
    routes,
    socket::Socket,
};
use crate::app::metrics::Limit;

/// For a request's head to arrive. It also ends a connection that idles between requests.
const HEAD_TIME: Duration = Duration::from_secs(15);
/// hyper's buffer: the most that a request's head may take, and that a stream may queue.
const BUFFER_BYTES: usize = 16 * 1024;
const MAX_URL_BYTES: usize = 2048;
/// Fly kills the process 5 seconds after its signal.
const DRAIN_TIME: Duration = Duration::from_secs(2);
/// After the signal, for requests that have been sent but not read yet.
const LAST_REQUESTS_TIME: Duration = Duration::from_millis(100);
/// Between two looks for a free descriptor.
const ACCEPT_PAUSE: Duration = Duration::from_millis(10);

/// Listens with room for a crowd that arrives at once.
pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Serves until `stop`. Then it ends every stream properly, and answers those who are waiting.
pub(crate) async fn run(listener: TcpListener, app: App, stop: impl Future<Output = ()>) {
    let (app, tasks) = (Arc::new(app), TaskTracker::new());
    tokio::select! {
        () = accept(listener, &app, &tasks) => {}
        () = stop => {}
    }
    tracing::info!(viewers = app.metrics.viewers.get(), "shutting down");
    app.shutdown.begin();
    tasks.close();
    if timeout(DRAIN_TIME, tasks.wait()).await.is_err() {
        tracing::warn!(connections = tasks.len(), "left connections unfinished");
    }
}

async fn accept(listener: TcpListener, app: &Arc<App>, tasks: &TaskTracker) {
    let router = routes::router(Arc::clone(app));
    let connections = Connections::new(app.max_connections, Arc::clone(&app.metrics));
    let mut has_warned = false;
    loop {
        let accepted = if connections.are_full() {
            Err(io::Error::other("the open-file limit is reached"))
        } else {
            listener.accept().await
        };
        match accepted {
            Ok((stream, address)) => {
                has_warned = false;
                let connection = connections.add(address.ip());
                let peer = Arc::clone(&connection.peer);
                let task = tasks.spawn(serve(stream, connection, Arc::clone(app), router.clone()));
                peer.is_served_by(task.abort_handle());
            }
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            // Mostly a lack of descriptors.
            Err(error) => {
                if !connections.close_idlest() && !has_warned {
                    has_warned = true;
                    app.metrics.refused(Limit::OpenFiles);
                    tracing::warn!(%error, "cannot accept connections");
                }
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, connection: Connection, app: Arc<App>, router: Router) {
    let (peer, metrics) = (&connection.peer, &app.metrics);
    peer.await_client();
    let socket = Socket::new(stream, Arc::clone(peer), Arc::clone(metrics));
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(Arc::clone(peer));
        let (app, router) = (&app, router.clone());
        // Boxed, since hyper keeps room for this future for as long as a stream runs.
        Box::pin(async move {
            peer.begin(Phase::Answering);
            let response = answer(request, app, router).await;
            peer.await_client();
            Ok::<_, Infallible>(response)
        })
    });
    let mut http = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIME)
            .max_buf_size(BUFFER_BYTES)
            .serve_connection(TokioIo::new(socket), service)
    );
    let serving = poll_fn(|context| peer.charge(|| http.as_mut().poll(context)));
    let ended = match app.shutdown.token().run_until_cancelled(serving).await {
        Some(ended) => ended,
        None => match timeout(LAST_REQUESTS_TIME, http.as_mut()).await {
            Ok(ended) => ended,
            Err(_) => {
                http.as_mut().graceful_shutdown();
                http.await
            }
        },
    };
    match ended {
        Err(error) if error.is_timeout() => metrics.refused(Limit::SlowRequest),
        Err(error) if error.is_parse_too_large() => metrics.refused(Limit::HeaderSize),
        _ => {}
    }
}

async fn answer(mut request: Request<Incoming>, app: &App, mut router: Router) -> Response {
    let started = Instant::now();
    let target = request.uri().path_and_query();
    if target.is_some_and(|target| target.as_str().len() > MAX_URL_BYTES) {
        app.metrics.refused(Limit::UrlSize);
        let headers = [("x-quadlife-error", "url-too-long"), ("connection", "close")];
        let message = format!("A URL may have {MAX_URL_BYTES} bytes at most.\n");
        return (StatusCode::URI_TOO_LONG, headers, message).into_response();
    }
    routes::mend_query(request.uri_mut());
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let (id, path) = (REQUESTS.fetch_add(1, Ordering::Relaxed), request.uri().path());
    let (span, route) = (tracing::info_span!("request", id, path), routes::label(path));
    let Ok(response) = router.call(request).instrument(span.clone()).await;
    let (status, took) = (response.status().as_u16(), started.elapsed());
    app.metrics.answered(route, took);
    // An image proxy gets its errors with status 200, so only the code tells of them.
    let error = response.headers().get("x-quadlife-error").and_then(|code| code.to_str().ok());
    tracing::debug!(parent: &span, status, error, ms = took.as_millis() as u64, "answered");
    response
}
