//! A client's socket, which gives up on a reader that stalls.

use std::{
    io::{
        IoSlice, {self},
    },
    net::IpAddr,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, ready},
    time::Duration,
};

use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::{Sleep, sleep},
};

use crate::app::metrics::Metrics;

const STALL_TIME: Duration = Duration::from_secs(15);
/// Left alone, the kernel queues megabytes for a stalled viewer: half an hour of frames.
const STREAM_BUFFER_BYTES: usize = 32 * 1024;

/// The other end of a connection, as handlers see it.
pub(super) struct Peer {
    pub address: IpAddr,
    starts_stream: AtomicBool,
}

impl Peer {
    pub fn new(address: IpAddr) -> Self {
        Self { address, starts_stream: AtomicBool::new(false) }
    }

    /// Shrinks the connection's send buffer. Finite images keep the large one, and leave in one write.
    pub fn start_stream(&self) {
        self.starts_stream.store(true, Ordering::Relaxed);
    }
}

pub(super) struct Socket {
    stream: TcpStream,
    peer: Arc<Peer>,
    stalled: Option<Pin<Box<Sleep>>>,
    metrics: Arc<Metrics>,
}

// A socket option fails only on a connection that is gone, which the next read or write reports.
impl Socket {
    pub fn new(stream: TcpStream, peer: Arc<Peer>, metrics: Arc<Metrics>) -> Self {
        let _ = stream.set_nodelay(true);
        metrics.connections.inc();
        Self { stream, peer, stalled: None, metrics }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.metrics.connections.dec();
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        data: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if self.peer.starts_stream.swap(false, Ordering::Relaxed) {
            let _ = SockRef::from(&self.stream).set_send_buffer_size(STREAM_BUFFER_BYTES);
        }
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write_vectored(cx, data)? {
            self.stalled = None;
            self.metrics.sent_bytes.inc_by(written as u64);
            return Poll::Ready(Ok(written));
        }
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(STALL_TIME))).as_mut().poll(cx));
        self.metrics.refused("stalled-reader");
        // A reset, so that the kernel drops the queue too.
        let _ = SockRef::from(&self.stream).set_linger(Some(Duration::ZERO));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(data)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
