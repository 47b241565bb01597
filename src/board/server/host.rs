//! What a host does: run the server, and take runs and players off its boards.

use super::carry_over::carry_boards_over;
use super::database::Database;
use super::judge::Judge;
use super::maps::Maps;
use super::refusal::Refusal;
use super::site::Site;
use super::throttle::Throttle;
use super::{api, pages};
use crate::board::protocol::API;
use crate::files::{Error, Result};
use crate::map::LoadOptions;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

/// The pages have no scripts, so none may run, whatever a name holds.
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; img-src data:; frame-ancestors 'none'";

pub struct ServeOptions {
    pub listen: String,
    /// Served beside the shipped and installed maps, and in place of any with the same name.
    pub maps: Option<PathBuf>,
    pub load: LoadOptions,
    /// A URL, or the path of an SQLite file.
    pub database: String,
    pub runs_a_minute: u32,
    /// Whether the last address in `X-Forwarded-For` is the caller's.
    pub behind_proxy: bool,
}

pub enum Removal {
    Run(String),
    Player(String),
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Runtime::new().map_err(|cause| Error::new(format!("cannot start the server's threads: {cause}")))
}

/// Serves until the process ends. `ready` is told the address and the number of maps.
pub fn serve(options: ServeOptions, ready: impl FnOnce(SocketAddr, usize)) -> Result<()> {
    let cannot_listen = |cause| Error::new(format!("cannot listen on {}: {cause}", options.listen));
    let maps = Maps::list(options.maps.as_deref(), options.load)?;
    runtime()?.block_on(async {
        let listener = tokio::net::TcpListener::bind(&options.listen).await.map_err(cannot_listen)?;
        let site = Arc::new(Site {
            maps,
            database: Database::open(&options.database).await?,
            judge: Judge::new(),
            rooms: Default::default(),
            throttle: Throttle::new(options.runs_a_minute),
            behind_proxy: options.behind_proxy,
        });
        ready(listener.local_addr().map_err(cannot_listen)?, site.maps.names().count());

        let routes =
            pages::routes().nest(API, api::routes()).layer(middleware::from_fn_with_state(site.clone(), admit));
        let service = routes.with_state(site.clone()).into_make_service_with_connect_info::<SocketAddr>();
        // Poses are small and must not wait for more to join them.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let serving = axum::serve(listener, service).into_future();
        tokio::join!(serving, site.rooms.relay_poses(), site.throttle.keep_tidy(), carry_boards_over(&site))
            .0
            .map_err(cannot_listen)
    })
}

/// Counts each request against its caller, whom it hands on to the route.
async fn admit(
    State(site): State<Arc<Site>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let forwarded = request.headers().get_all("x-forwarded-for").iter().next_back().filter(|_| site.behind_proxy);
    let forwarded = forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    let caller = site.throttle.caller(forwarded.unwrap_or(peer.ip()));
    if let Err(refusal) = caller.count_request() {
        return refusal.into_response();
    }
    request.extensions_mut().insert(caller);
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Works while servers are running on the database. Returns what was removed, in words.
pub fn moderate(database: &str, removal: &Removal) -> Result<String> {
    runtime()?.block_on(async {
        let database = Database::open(database).await?;
        let (removed, sought) = match removal {
            Removal::Run(run) => {
                let sought = format!("run {run:?}");
                (database.remove_run(run).await.map(|found| found.then(|| sought.clone())), sought)
            }
            Removal::Player(player) => {
                let words = |name: &str| format!("player {name:?}");
                (database.remove_player(player).await.map(|name| name.as_deref().map(words)), words(player))
            }
        };
        let removed = removed.map_err(|cause| Error::new(format!("the database failed: {cause}")))?;
        removed.ok_or_else(|| Error::new(Refusal::NotFound(sought).to_string()))
    })
}
