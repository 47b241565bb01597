//! The web pages. They have no scripts, and maud escapes all that is put into them.

mod home;
mod layout;
mod map;
mod map_list;
mod player;
mod ranking;
mod run;
mod search;
mod speed_chart;
mod style;

use super::refusal::Refusal;
use super::site::Site;
use axum::Router;
use axum::http::{Uri, header};
use axum::response::Redirect;
use axum::routing::get;
use layout::ErrorPage;
use std::sync::Arc;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/", get(home::page))
        .route("/maps", get(map_list::page))
        .route("/maps/{map}", get(map::page))
        .route("/players", get(ranking::page))
        .route("/players/{player}", get(player::page))
        .route("/runs/{run}", get(run::page))
        .route("/search", get(search::page))
        .route("/style.css", get(async || ([(header::CONTENT_TYPE, "text/css")], style::SHEET)))
        .fallback(without_the_last_slash)
}

async fn without_the_last_slash(uri: Uri) -> Result<Redirect, ErrorPage> {
    // A path such as `//example.org/` would lead to another host.
    let is_a_pages =
        |path: &&str| ["/maps", "/players", "/runs", "/search"].iter().any(|start| path.starts_with(start));
    let path =
        uri.path().strip_suffix('/').filter(is_a_pages).ok_or_else(|| Refusal::NotFound("such page".to_owned()))?;
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Ok(Redirect::permanent(&format!("{}{query}", path.trim_end_matches('/'))))
}
