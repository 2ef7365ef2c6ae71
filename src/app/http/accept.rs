//! The accept loop, a connection's life, and shutdown.

use std::{convert::Infallible, io, net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use axum::{Router, http::StatusCode, response::IntoResponse};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    time::{Instant, sleep, timeout},
};
use tokio_util::task::TaskTracker;
use tower_service::Service;

use super::{
    App, routes,
    socket::{Peer, Socket},
};

/// For a request's head to arrive. It also ends a connection that idles between requests.
const HEAD_TIME: Duration = Duration::from_secs(15);
/// hyper's buffer: the most that a request's head may take, and that a stream may queue.
const BUFFER_BYTES: usize = 16 * 1024;
const MOST_URL_BYTES: usize = 2048;
/// Fly kills the process 5 seconds after its signal.
const DRAIN_TIME: Duration = Duration::from_secs(2);

/// Listens with room for a crowd that arrives at once.
pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Serves until `stop`, then ends every stream properly and waits a little for them to drain.
pub(crate) async fn run(listener: TcpListener, app: App, stop: impl Future<Output = ()>) {
    let app = Arc::new(app);
    let router = routes::router(Arc::clone(&app));
    let connections = TaskTracker::new();
    let accept = async {
        let mut failing = false;
        loop {
            match listener.accept().await {
                Ok((stream, address)) => {
                    failing = false;
                    connections.spawn(serve(stream, address, Arc::clone(&app), router.clone()));
                }
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                // Mostly a lack of descriptors, which closing connections will mend.
                Err(error) => {
                    app.metrics.refused("open-files");
                    if !std::mem::replace(&mut failing, true) {
                        tracing::warn!(%error, "cannot accept connections");
                    }
                    sleep(Duration::from_millis(50)).await;
                }
            }
        }
    };
    tokio::select! {
        () = accept => {}
        () = stop => {}
    }
    drop(listener);
    tracing::info!(viewers = app.metrics.viewers.get(), "shutting down");
    app.shutdown.cancel();
    connections.close();
    if timeout(DRAIN_TIME, connections.wait()).await.is_err() {
        tracing::warn!(connections = connections.len(), "left connections unfinished");
    }
}

async fn serve(stream: TcpStream, address: SocketAddr, app: Arc<App>, router: Router) {
    let peer = Arc::new(Peer::new(address.ip()));
    let socket = Socket::new(stream, Arc::clone(&peer), Arc::clone(&app.metrics));
    let metrics = &app.metrics;
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(Arc::clone(&peer));
        let mut router = router.clone();
        async move {
            let (started, uri) = (Instant::now(), request.uri().clone());
            if uri.path_and_query().is_some_and(|target| target.as_str().len() > MOST_URL_BYTES) {
                metrics.refused("url-size");
                let headers = [("x-quadlife-error", "url-too-long"), ("connection", "close")];
                let message = format!("A URL may have {MOST_URL_BYTES} bytes at most.\n");
                return Ok((StatusCode::URI_TOO_LONG, headers, message).into_response());
            }
            let Ok(response) = router.call(request).await;
            let (status, took) = (response.status().as_u16(), started.elapsed());
            metrics.answered(routes::label(uri.path()), took);
            tracing::debug!(path = ?uri.path(), status, ms = took.as_millis() as u64, "answered");
            Ok::<_, Infallible>(response)
        }
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIME)
            .max_buf_size(BUFFER_BYTES)
            .serve_connection(TokioIo::new(socket), service)
    );
    // A token of its own, so that connections do not contend for one lock on every poll.
    let ended = match app.shutdown.child_token().run_until_cancelled(connection.as_mut()).await {
        Some(ended) => ended,
        None => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    match ended {
        Err(error) if error.is_timeout() => metrics.refused("idle-or-slow-request"),
        Err(error) if error.is_parse_too_large() => metrics.refused("header-size"),
        _ => {}
    }
}
