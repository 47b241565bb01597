//! The JSON interface, which docs/board-api.md describes.

use super::callers::Caller;
use super::connections::Connection;
use super::refusal::{Answer, Refusal};
use super::site::Site;
use super::visit::visit;
use crate::board::protocol::{Accepted, BoardPage, BoardQuery, Claim, Signed, escaped, printable};
use crate::files::{Versioned, limits};
use crate::map::ServedCourse;
use crate::runs::format_time;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State, WebSocketUpgrade};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use percent_encoding::percent_decode;
use std::sync::Arc;

pub type Shared = State<Arc<Site>>;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/maps", get(async |site: Shared| site.map_summaries().await.map(Json)))
        .route("/maps/{map}", get(board))
        .route("/maps/{map}/boards", get(boards))
        .route("/maps/{map}/course", get(course))
        .route("/players/{player}", get(player))
        .route("/records", get(async |site: Shared| Answer::Ok(Json(site.database.latest_records().await?))))
        .route("/runs", post(submit))
        .route("/runs/{run}/replay", get(replay))
        .route("/rooms/{map}", get(room))
        .fallback(async || Refusal::NotFound("such path".to_owned()))
}

pub fn board_query(query: Result<Query<BoardQuery>, QueryRejection>) -> Answer<BoardQuery> {
    query.map(|query| query.0).map_err(|cause| Refusal::BadRequest(cause.body_text()))
}

async fn board(
    site: Shared,
    Path(map): Path<String>,
    query: Result<Query<BoardQuery>, QueryRejection>,
) -> Answer<Json<BoardPage>> {
    site.board_page(&map, &board_query(query)?).await.map(Json)
}

async fn boards(site: Shared, Path(map): Path<String>) -> Answer<impl IntoResponse> {
    Ok(Json(site.database.boards_of(&site.maps.find(&map)?.name).await?))
}

/// It can be megabytes, so it counts as a run does.
async fn course(site: Shared, caller: Extension<Arc<Caller>>, Path(map): Path<String>) -> Answer<impl IntoResponse> {
    caller.count_run()?;
    let level = site.maps.level(site.maps.find(&map)?).await?;
    let json = tokio::task::spawn_blocking(move || ServedCourse::new(level.map(), level.course_id()).to_json()).await?;
    let json = json.map_err(|error| Refusal::Fault(error.in_one_line()))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], site.transfers.hold_download(&caller, json)?))
}

async fn player(site: Shared, Path(player): Path<String>) -> Answer<impl IntoResponse> {
    site.player_page(&player).await.map(Json)
}

async fn replay(site: Shared, caller: Extension<Arc<Caller>>, Path(run): Path<String>) -> Answer<impl IntoResponse> {
    let found = site.database.replay(&printable(&run)).await?;
    let (map, bytes) = found.ok_or_else(|| Refusal::NotFound(format!("run {run:?}")))?;
    let file = format!("attachment; filename=\"{}-{}.replay\"", escaped(&map), escaped(&run));
    Ok(([(header::CONTENT_DISPOSITION, file)], site.transfers.hold_download(&caller, bytes)?))
}

async fn submit(
    site: Shared,
    caller: Extension<Arc<Caller>>,
    headers: HeaderMap,
    body: Body,
) -> Answer<Json<Accepted>> {
    let bytes = site.transfers.read_upload(&caller, body).await?;
    let signed = signed_in(&headers)?;
    let (player, name) = Site::recognise(&signed, Claim::Run(&bytes))?;
    // A simulation costs far more than this question.
    site.database.check_name(&player, name).await?;
    // `bytes` is kept to the end, so that the run counts against the memory for transfers until it is stored.
    let run = site.judge.prove(&site.maps, bytes.clone()).await?;
    let accepted = site.database.add_run(&player, name, run).await?;
    let Accepted { run, time, board, .. } = &accepted;
    tracing::info!("run {run}: {name:?} took {} on {}, {}", format_time(*time), board.map, board.course.in_words());
    Ok(Json(accepted))
}

fn signed_in(headers: &HeaderMap) -> Answer<Signed> {
    let [name, key, signature] = Signed::HEADERS.map(|name| {
        let text = headers.get(name).and_then(|value| percent_decode(value.as_bytes()).decode_utf8().ok());
        text.map(String::from).ok_or_else(|| Refusal::BadRequest(format!("the header {name} is missing or not UTF-8")))
    });
    Ok(Signed { name: name?, key: key?, signature: signature? })
}

async fn room(
    State(site): Shared,
    caller: Extension<Arc<Caller>>,
    connection: Extension<Arc<Connection>>,
    Path(map): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Answer<Response> {
    caller.count_run()?;
    let seat = caller.take_room_seat()?;
    let guard = site.shutdown.guard();
    let bytes = limits::ROOM_MESSAGE_BYTES;
    let upgrade = upgrade.read_buffer_size(bytes).max_frame_size(bytes).max_message_size(bytes);
    Ok(upgrade.on_upgrade(async move |socket| {
        visit(&site, &map, socket, guard).await;
        // Both count against their caps until the player has left.
        drop(seat);
        drop(connection);
    }))
}
