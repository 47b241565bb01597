//! The JSON interface, which docs/board-api.md describes.

use super::callers::Caller;
use super::connections::Connection;
use super::database::Added;
use super::map_file;
use super::refusal::{Answer, Refusal};
use super::site::Site;
use super::visit::visit;
use crate::board::protocol::{Accepted, BoardPage, BoardQuery, Claim, RankingQuery, Signed, escaped, printable};
use crate::files::{Versioned, limits};
use crate::map::ServedCourse;
use crate::runs::format_time;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, Query, State, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use percent_encoding::percent_decode;
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub type Shared = State<Arc<Site>>;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/maps", get(maps))
        .route("/maps/{map}", get(board))
        .route("/maps/{map}/boards", get(boards))
        .route("/maps/{map}/course", get(course))
        .route("/maps/{map}/file", get(file))
        .route("/online", get(online))
        .route("/players", get(ranking))
        .route("/players/{player}", get(player))
        .route("/records", get(records))
        .route("/runs", post(submit))
        .route("/runs/{run}/replay", get(replay))
        .route("/lobby", get(connect))
        .route("/rooms/{map}", get(connect))
        .fallback(async || Refusal::NotFound("such path".to_owned()))
}

/// A query, or a refusal that names the parameter at fault in plain words.
pub struct Parameters<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        Self::of(&parts.uri)
    }
}

impl<T: DeserializeOwned> Parameters<T> {
    pub fn of(uri: &Uri) -> Answer<Self> {
        let parse = |query: &str| Query::<T>::try_from_uri(&format!("/?{query}").parse().ok()?).ok();
        let query = uri.query().unwrap_or_default();
        if let Some(Query(parameters)) = parse(query) {
            return Ok(Self(parameters));
        }
        // Any text will do for the parameters that are no numbers.
        Err(Refusal::BadRequest(match query.split('&').find(|pair| parse(pair).is_none()) {
            Some(pair) => format!("the address has {pair}, where a whole number belongs"),
            None => "the address gives one parameter twice".to_owned(),
        }))
    }
}

async fn online(site: Shared) -> Answer<impl IntoResponse> {
    site.online_players().await.map(Json)
}

async fn ranking(site: Shared, Parameters(query): Parameters<RankingQuery>) -> Answer<impl IntoResponse> {
    site.ranking(&query).await.map(Json)
}

async fn file(site: Shared, caller: Extension<Arc<Caller>>, Path(map): Path<String>) -> Answer<Response> {
    caller.count_run()?;
    map_file::send(&*site.maps.find(&map)?).await
}

async fn maps(site: Shared) -> Answer<impl IntoResponse> {
    site.map_summaries().await.map(Json)
}

async fn records(site: Shared) -> Answer<impl IntoResponse> {
    let records = site.database.latest_records().await?;
    Ok(Json(records))
}

async fn board(
    site: Shared,
    caller: Extension<Arc<Caller>>,
    Path(map): Path<String>,
    Parameters(query): Parameters<BoardQuery>,
) -> Answer<Json<BoardPage>> {
    site.board_page(&caller, &map, &query).await.map(Json)
}

async fn boards(site: Shared, Path(map): Path<String>) -> Answer<impl IntoResponse> {
    let map = site.maps.find(&map)?;
    let boards = site.database.boards_of(&map.name).await?;
    Ok(Json(boards))
}

/// A course can be megabytes, so fetching one counts against the rate limit for runs.
async fn course(site: Shared, caller: Extension<Arc<Caller>>, Path(map): Path<String>) -> Answer<impl IntoResponse> {
    caller.count_run()?;
    let map = &site.maps.find(&map)?;
    let level = site.maps.level(map).await?;
    let json = tokio::task::spawn_blocking(move || ServedCourse::new(level.map(), level.course_id()).to_json()).await?;
    let json = json.map_err(|error| Refusal::Fault(error.in_one_line()))?;
    let body = site.transfers.hold_download(&caller, json)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body))
}

async fn player(site: Shared, Path(player): Path<String>) -> Answer<impl IntoResponse> {
    site.player_page(&player).await.map(Json)
}

async fn replay(site: Shared, caller: Extension<Arc<Caller>>, Path(run): Path<String>) -> Answer<impl IntoResponse> {
    let found = site.database.replay(&printable(&run)).await?;
    let (map, bytes) = found.ok_or_else(|| Refusal::NotFound(format!("run {run:?}")))?;
    let disposition = format!("attachment; filename=\"{}-{}.replay\"", escaped(&map), escaped(&run));
    let body = site.transfers.hold_download(&caller, bytes)?;
    Ok(([(header::CONTENT_DISPOSITION, disposition)], body))
}

async fn submit(
    site: Shared,
    caller: Extension<Arc<Caller>>,
    headers: HeaderMap,
    body: Body,
) -> Answer<Json<Accepted>> {
    let bytes = site.transfers.read_upload(&caller, body).await?;
    let signed = signature_from_headers(&headers)?;
    let (player, name) = Site::authenticate(&signed, Claim::Run(&bytes))?;
    // The name is checked first, because simulating the run costs far more.
    site.database.check_name(&player, name).await?;
    // `bytes` is kept to the end, so that the run counts against the memory for transfers until it is stored.
    let (run, map) = site.judge.prove(&site.maps, bytes.clone()).await?;
    let Added { accepted, news } = site.database.add_run(&player, name, run).await?;
    if let Some(best) = news {
        site.announce_best(best).await;
    }
    if let Err(fault) = site.maps.note_a_run(&map).await {
        fault.log_fault();
    }
    let Accepted { run, time, board, .. } = &accepted;
    tracing::info!("run {run}: {name:?} took {} on {}, {}", format_time(*time), board.map, board.course.in_words());
    Ok(Json(accepted))
}

fn signature_from_headers(headers: &HeaderMap) -> Answer<Signed> {
    let [name_header, key_header, signature_header] = Signed::HEADERS;
    Ok(Signed {
        name: decoded_header(headers, name_header)?,
        key: decoded_header(headers, key_header)?,
        signature: decoded_header(headers, signature_header)?,
    })
}

fn decoded_header(headers: &HeaderMap, name: &str) -> Answer<String> {
    let unreadable = || Refusal::BadRequest(format!("the header {name} is missing or not UTF-8"));
    let value = headers.get(name).ok_or_else(unreadable)?;
    let text = percent_decode(value.as_bytes()).decode_utf8().map_err(|_| unreadable())?;
    Ok(text.into_owned())
}

async fn connect(
    State(site): Shared,
    caller: Extension<Arc<Caller>>,
    connection: Extension<Arc<Connection>>,
    map: Option<Path<String>>,
    upgrade: WebSocketUpgrade,
) -> Answer<Response> {
    caller.count_run()?;
    let room_permit = caller.take_room_connection()?;
    let guard = site.shutdown.guard();
    let max_bytes = limits::ROOM_MESSAGE_BYTES;
    let upgrade = upgrade.read_buffer_size(max_bytes).max_frame_size(max_bytes).max_message_size(max_bytes);
    Ok(upgrade.on_upgrade(async move |socket| {
        visit(&site, map.as_deref().map(String::as_str), socket, guard).await;
        // Both count against their caps until the player has left.
        drop(room_permit);
        drop(connection);
    }))
}
