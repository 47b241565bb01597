//! Accepting connections, with a cap on their number and a timeout on those that do nothing.

use super::site::Site;
use crate::files::{Error, Result, limits};
use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_io_timeout::TimeoutStream;

/// Open files that are kept for the database and for loading maps.
const RESERVED_FILES: u64 = 64;
/// With fewer connections than this, a server is of no use.
const MIN_CONNECTIONS: u64 = 8;
/// What one connection may buffer, and so the largest head of a request.
const BUFFER_BYTES: usize = 64 << 10;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub struct ConnectionLimits {
    pub in_all: usize,
    pub of_an_address: usize,
    /// For a request's headers to arrive, for the next request, and for a reader to take more of an answer.
    pub timeout: Duration,
}

impl ConnectionLimits {
    /// Raises the process's limit on open files as far as is needed and allowed, and stays within it.
    pub fn fitted_to_open_files(timeout: Duration) -> Result<Self> {
        let wanted = limits::CONNECTIONS + RESERVED_FILES;
        let open_files = rlimit::increase_nofile_limit(wanted)
            .map_err(|cause| Error::new(format!("cannot read the limit on open files: {cause}")))?;
        if open_files < RESERVED_FILES + MIN_CONNECTIONS {
            let error = Error::new(format!("the limit of {open_files} open files is too low for a server"));
            return Err(error.hint(format!("raise it with `ulimit -n {wanted}`")));
        }
        let in_all = (open_files.min(wanted) - RESERVED_FILES) as usize;
        Ok(Self { in_all, of_an_address: limits::CONNECTIONS_OF_AN_ADDRESS.min(in_all / 2), timeout })
    }
}

/// Comes with each request. A connection counts against the caps until the last reference to this is dropped.
pub struct Connection {
    pub peer: IpAddr,
    _in_all: OwnedSemaphorePermit,
    _of_the_address: Option<OwnedSemaphorePermit>,
}

/// Runs until the future is dropped. A connection past a cap is closed at once.
pub async fn accept_connections(listener: TcpListener, routes: Router, site: &Site, limits: &ConnectionLimits) {
    let free_connections = Arc::new(Semaphore::new(limits.in_all));
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(cause) => {
                tracing::warn!("cannot accept a connection: {cause}");
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                continue;
            }
        };
        match count_connection(site, &free_connections, peer.ip()) {
            Some(connection) => spawn_http(stream, Arc::new(connection), routes.clone(), site, limits.timeout),
            None => tracing::debug!("closed a connection from {peer}, which is past a cap"),
        }
    }
}

fn count_connection(site: &Site, free_connections: &Arc<Semaphore>, peer: IpAddr) -> Option<Connection> {
    let in_all = free_connections.clone().try_acquire_owned().ok()?;
    // Behind a proxy, every connection has the proxy's address.
    let of_the_address = if site.behind_proxy { None } else { Some(site.callers.at(peer).take_connection()?) };
    Some(Connection { peer, _in_all: in_all, _of_the_address: of_the_address })
}

fn spawn_http(stream: TcpStream, connection: Arc<Connection>, routes: Router, site: &Site, timeout: Duration) {
    // Poses are small and must not wait for more to join them.
    _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(timeout));

    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(connection.clone());
        routes.call(request)
    });
    let mut builder = http1::Builder::new();
    // This timeout also runs while a connection is idle between requests.
    builder.timer(TokioTimer::new()).header_read_timeout(timeout).max_buf_size(BUFFER_BYTES);
    let http = builder.serve_connection(TokioIo::new(Box::pin(stream)), service).with_upgrades();

    let mut guard = site.shutdown.guard();
    tokio::spawn(async move {
        let mut http = pin!(http);
        tokio::select! {
            _ = http.as_mut() => return,
            () = guard.stopping() => {}
        }
        http.as_mut().graceful_shutdown();
        _ = http.await;
    });
}
