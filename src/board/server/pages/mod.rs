//! The web pages. They have no scripts, and maud escapes all that is put into them.

mod home;
mod layout;
mod map;
mod player;
mod style;

use super::refusal::Refusal;
use super::site::Site;
use axum::Router;
use axum::http::header;
use axum::routing::get;
use layout::ErrorPage;
use std::sync::Arc;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/", get(home::page))
        .route("/maps/{map}", get(map::page))
        .route("/players/{player}", get(player::page))
        .route("/style.css", get(async || ([(header::CONTENT_TYPE, "text/css")], style::SHEET)))
        .fallback(async || ErrorPage::from(Refusal::NotFound("such page".to_owned())))
}
