//! Running the server, from its start to a graceful stop.

use super::callers::Callers;
use super::carry_over::carry_boards_over;
use super::connections::{Connection, ConnectionLimits, accept_connections};
use super::database::{Database, IfMissing};
use super::judge::Judge;
use super::maps::Maps;
use super::refusal::{Answer, Refusal};
use super::rooms::Rooms;
use super::shutdown::{Shutdown, StopSignals};
use super::site::Site;
use super::transfers::Transfers;
use super::{api, pages};
use crate::board::protocol::API;
use crate::files::{Error, Result, limits};
use crate::map::LoadOptions;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::{Extension, Router};
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

/// The pages have no scripts, so none may run, whatever a name holds.
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; img-src data:; frame-ancestors 'none'";
const REQUEST_TIMEOUT: Duration = Duration::from_secs(limits::REQUEST_SECONDS);
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(limits::SHUTDOWN_SECONDS);

pub struct ServeOptions {
    pub listen: String,
    /// Served beside the shipped and installed maps, and in place of any with the same name.
    pub maps: Option<PathBuf>,
    pub load: LoadOptions,
    /// A URL, or the path of an SQLite file.
    pub database: String,
    pub runs_a_minute: NonZeroU32,
    /// How long a connection may keep the server waiting.
    pub timeout: Duration,
    /// Whether the last address in `X-Forwarded-For` is the caller's.
    pub behind_proxy: bool,
}

pub(super) fn runtime() -> Result<Runtime> {
    Runtime::new().map_err(|cause| Error::new(format!("cannot start the server's threads: {cause}")))
}

/// Serves until Ctrl-C or SIGTERM. `ready` is told the address and the number of maps.
pub fn serve(options: ServeOptions, ready: impl FnOnce(SocketAddr, usize)) -> Result<()> {
    let runtime = runtime()?;
    let result = runtime.block_on(serve_until_stopped(options, ready));
    // A map that is still loading, or a run being carried over, has nobody left to wait for it.
    runtime.shutdown_background();
    result
}

async fn serve_until_stopped(options: ServeOptions, ready: impl FnOnce(SocketAddr, usize)) -> Result<()> {
    let cannot_listen = |cause| Error::new(format!("cannot listen on {}: {cause}", options.listen));
    let maps = Maps::list(options.maps.as_deref(), options.load)?;
    let limits = ConnectionLimits::fitted_to_open_files(options.timeout)?;
    let listener = TcpListener::bind(&options.listen).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    let site = Arc::new(Site {
        maps,
        database: Database::open(&options.database, IfMissing::Create).await?,
        judge: Judge::new(),
        rooms: Rooms::default(),
        callers: Callers::new(options.runs_a_minute, limits.of_an_address),
        transfers: Transfers::new(),
        shutdown: Shutdown::default(),
        behind_proxy: options.behind_proxy,
    });
    let mut signals =
        StopSignals::listen().map_err(|cause| Error::new(format!("cannot listen for Ctrl-C: {cause}")))?;
    ready(address, site.maps.names().count());
    tracing::info!("taking up to {} connections", limits.in_all);

    let work = async {
        tokio::join!(
            accept_connections(listener, routes(&site), &site, &limits),
            site.rooms.relay_poses(),
            site.callers.forget_idle(),
            site.database.keep_known_players_fresh(),
            carry_boards_over(&site),
        )
    };
    // A signal drops all of that work, and the listener with it. Open connections have tasks of their own.
    tokio::select! {
        _ = work => {}
        () = signals.next() => {}
    }
    stop(&site, &mut signals).await
}

async fn stop(site: &Site, signals: &mut StopSignals) -> Result<()> {
    tracing::info!("stopping once the requests in flight are answered");
    tokio::select! {
        () = site.shutdown.finish_work() => {}
        () = tokio::time::sleep(SHUTDOWN_TIMEOUT) => tracing::warn!("gave up on the requests still in flight"),
        () = signals.next() => tracing::warn!("stopping at once"),
    }
    site.database.close().await
}

fn routes(site: &Arc<Site>) -> Router {
    let routes = pages::routes().nest(API, api::routes());
    routes.layer(middleware::from_fn_with_state(site.clone(), guard_request)).with_state(site.clone())
}

/// Wraps every route: applies the caller's rate limit and the timeout, gives the route its `Caller`, and adds the
/// security headers to the response.
async fn guard_request(
    State(site): State<Arc<Site>>,
    Extension(connection): Extension<Arc<Connection>>,
    mut request: Request,
    next: Next,
) -> Answer<Response> {
    let forwarded = if site.behind_proxy { forwarded_address(request.headers()) } else { None };
    let caller = site.callers.at(forwarded.unwrap_or(connection.peer));
    caller.count_request()?;
    request.extensions_mut().insert(caller);
    let response = tokio::time::timeout(REQUEST_TIMEOUT, next.run(request)).await;
    let mut response = response.map_err(|_| Refusal::Busy("the answer took too long"))?;
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

/// Only the last entry is trusted: the proxy wrote it, and the caller could have forged the others.
fn forwarded_address(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    let last_entry = list.rsplit(',').next()?;
    last_entry.trim().parse().ok()
}
