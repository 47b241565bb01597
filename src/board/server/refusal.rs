//! Each way in which the server says no, with its status, its word for programs and its reason for people.

use crate::board::protocol::{Refused, printable};
use crate::files::limits;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub type Answer<T> = Result<T, Refusal>;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    BadRequest(String),
    #[error("{0}")]
    BadName(String),
    #[error("the signature is not this key's for this name and what was sent")]
    Signature,
    #[error("the host has removed {0}")]
    Removed(&'static str),
    #[error("this server has no {0}")]
    NotFound(String),
    #[error("the name {0:?} belongs to another player here, or looks like theirs: set the cvar `name` to another")]
    NameTaken(String),
    #[error("the replay is a copy of a run that another player, {0:?}, has already sent")]
    Stolen(String),
    #[error("the replay is larger than the limit of {} MiB", limits::SUBMITTED_BYTES >> 20)]
    TooLarge,
    #[error("the replay is longer than the limit of {} ticks", limits::SUBMITTED_TICKS)]
    TooLong,
    #[error("the replay took longer than the limit of {} s to arrive", limits::UPLOAD_SECONDS)]
    TooSlow,
    #[error("the replay does not hold: {0}")]
    Invalid(String),
    #[error("the run is not ranked: {0}")]
    Unranked(String),
    #[error("this address is past the limit of {0}")]
    TooOften(String),
    #[error("the server is busy: {0}")]
    Busy(&'static str),
    #[error("the server is stopping")]
    Stopping,
    #[error("the server cannot reach its database")]
    DatabaseAway,
    /// Its cause is for the host alone.
    #[error("the server has a fault, which its log tells")]
    Fault(String),
    #[error("the server's database has a fault, which its log tells")]
    Database(#[from] sqlx::Error),
}

impl Refusal {
    pub fn status_and_word(&self) -> (StatusCode, &'static str) {
        match self {
            Self::BadRequest(_) => (StatusCode::BAD_REQUEST, "bad_request"),
            Self::BadName(_) => (StatusCode::BAD_REQUEST, "bad_name"),
            Self::Signature => (StatusCode::FORBIDDEN, "signature"),
            Self::Removed(_) => (StatusCode::FORBIDDEN, "removed"),
            Self::NotFound(_) => (StatusCode::NOT_FOUND, "not_found"),
            Self::NameTaken(_) => (StatusCode::CONFLICT, "name_taken"),
            Self::Stolen(_) => (StatusCode::CONFLICT, "stolen"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::TooLong => (StatusCode::PAYLOAD_TOO_LARGE, "too_long"),
            Self::TooSlow => (StatusCode::REQUEST_TIMEOUT, "too_slow"),
            Self::Invalid(_) => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            Self::Unranked(_) => (StatusCode::UNPROCESSABLE_ENTITY, "unranked"),
            Self::TooOften(_) => (StatusCode::TOO_MANY_REQUESTS, "too_often"),
            Self::Busy(_) | Self::Stopping | Self::DatabaseAway => (StatusCode::SERVICE_UNAVAILABLE, "busy"),
            Self::Fault(_) | Self::Database(_) => (StatusCode::INTERNAL_SERVER_ERROR, "fault"),
        }
    }

    /// Whether the same request may work later.
    pub fn is_temporary(&self) -> bool {
        let (status, _) = self.status_and_word();
        status.is_server_error() || matches!(self, Self::TooOften(_) | Self::TooSlow)
    }

    /// Logs the cause if this is a fault, and returns the reason that the player is given.
    pub fn log_and_explain(&self) -> String {
        self.log_fault();
        printable(&self.to_string())
    }

    pub fn log_fault(&self) {
        match self {
            Self::Fault(cause) => tracing::error!("{cause}"),
            Self::Database(cause) => tracing::error!("the database failed: {cause}"),
            _ => {}
        }
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::Fault(cause.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, word) = self.status_and_word();
        (status, Json(Refused { refused: word.to_owned(), reason: self.log_and_explain() })).into_response()
    }
}
