//! Running the server, from its start to a graceful stop.

use super::beacon::answer_probes;
use super::callers::Callers;
use super::carry_over::follow_the_maps;
use super::connections::{Connection, ConnectionLimits, accept_connections};
use super::database::{Database, IfMissing, postgres_url};
use super::fetcher::{FetchOptions, Fetcher};
use super::judge::Judge;
use super::lobby::Lobby;
use super::maps::Maps;
use super::peers::share_the_lobby;
use super::refusal::{Answer, Refusal};
use super::rooms::Rooms;
use super::shutdown::{Shutdown, Stop, StopSignals};
use super::site::Site;
use super::transfers::Transfers;
use super::webhook::Webhook;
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
use tokio::net::{TcpListener, UdpSocket};
use tokio::runtime::Runtime;

/// The pages have no scripts, so none may run, whatever a name holds.
const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'";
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
    /// With one, players who look on the local network find the server under this name.
    pub findable_as: Option<String>,
    /// With these, a player's choice of a map installs it from the library.
    pub fetch: Option<FetchOptions>,
    pub webhook: Option<Webhook>,
}

pub(super) fn runtime() -> Result<Runtime> {
    Runtime::new().map_err(|cause| Error::new(format!("cannot start the server's threads: {cause}")))
}

/// Serves until Ctrl-C or SIGTERM. `ready` is told the address and the number of maps.
pub fn serve(options: ServeOptions, ready: impl FnOnce(SocketAddr, usize)) -> Result<()> {
    let signals = || StopSignals::listen().map_err(|cause| Error::new(format!("cannot listen for Ctrl-C: {cause}")));
    serve_until(options, || signals().map(Stop::Signals), ready)
}

/// `stop` is called once the server's threads run, since signals can be listened for only there.
pub(super) fn serve_until(
    options: ServeOptions,
    stop: impl FnOnce() -> Result<Stop>,
    ready: impl FnOnce(SocketAddr, usize),
) -> Result<()> {
    let runtime = runtime()?;
    let result = runtime.block_on(serve_until_stopped(options, stop, ready));
    // A map that is still loading, or a run being carried over, has nobody left to wait for it.
    runtime.shutdown_background();
    result
}

async fn serve_until_stopped(
    options: ServeOptions,
    stop: impl FnOnce() -> Result<Stop>,
    ready: impl FnOnce(SocketAddr, usize),
) -> Result<()> {
    let cannot_listen = |cause| Error::new(format!("cannot listen on {}: {cause}", options.listen));
    let maps = Maps::list(options.maps.as_deref(), options.load)?;
    let limits = ConnectionLimits::fitted_to_open_files(options.timeout)?;
    let listener = TcpListener::bind(&options.listen).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    let beacon = match options.findable_as {
        // A socket on one address hears no broadcast.
        Some(_) if !address.ip().is_unspecified() && !address.ip().is_loopback() => {
            return Err(Error::new("a server can be found on a network only if it listens on 0.0.0.0"));
        }
        Some(name) => Some((UdpSocket::bind(address).await.map_err(cannot_listen)?, name)),
        None => None,
    };
    let site = Arc::new(Site {
        maps,
        database: Database::open(&options.database, IfMissing::Create).await?,
        judge: Judge::new(),
        lobby: Lobby::new(),
        rooms: Rooms::default(),
        online_list: Default::default(),
        fetcher: options.fetch.map(Fetcher::new),
        callers: Callers::new(options.runs_a_minute, limits.of_an_address),
        transfers: Transfers::new(),
        shutdown: Shutdown::default(),
        behind_proxy: options.behind_proxy,
    });
    let mut signals = stop()?;
    ready(address, site.maps.names().len());
    tracing::info!("taking up to {} connections", limits.in_all);

    let work = async {
        tokio::join!(
            accept_connections(listener, routes(&site), &site, &limits),
            site.rooms.relay_poses(),
            site.callers.forget_idle(),
            site.database.keep_known_players_fresh(),
            follow_the_maps(&site),
            if_wanted(beacon.as_ref().map(|(socket, name)| answer_probes(socket, name, &site.lobby))),
            if_wanted(postgres_url(&options.database).map(|url| share_the_lobby(&site.lobby, url))),
            if_wanted(options.webhook.as_ref().map(|webhook| webhook.post_records(&site.lobby))),
        )
    };
    // A signal drops all of that work, and the listener with it. Open connections have tasks of their own.
    tokio::select! {
        _ = work => {}
        () = signals.next() => {}
    }
    wind_down(&site, &mut signals).await
}

async fn if_wanted(work: Option<impl Future<Output = ()>>) {
    if let Some(work) = work {
        work.await;
    }
}

async fn wind_down(site: &Site, signals: &mut Stop) -> Result<()> {
    if let Some(fetcher) = &site.fetcher {
        fetcher.job.stop();
    }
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
