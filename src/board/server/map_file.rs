//! Hands a map's file to a player who lacks it. It is read a piece at a time, so a download holds little memory.

use super::refusal::{Answer, Refusal};
use super::served_map::{ServedMap, Source};
use crate::board::protocol::MAP_FILE_HEADERS;
use crate::map::{ENDINGS, ending_of};
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use std::io;
use std::path::Path;
use tokio::fs::File;
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;

const PIECE_BYTES: usize = 64 << 10;

pub async fn send(map: &ServedMap) -> Answer<Response> {
    let Source::File(path, _) = &map.source else {
        return Err(Refusal::NotFound(format!("file of {}, which comes with the game", map.name)));
    };
    let unreadable = |cause: io::Error| Refusal::Fault(format!("cannot read {}: {cause}", path.display()));
    let sha256 = map.sha256.get_or_try_init(|| sha256_of(path)).await.map_err(unreadable)?;
    let file = File::open(path).await.map_err(unreadable)?;
    let bytes = file.metadata().await.map_err(unreadable)?.len();
    let [ending_header, sha256_header] = MAP_FILE_HEADERS;
    let ending = ENDINGS[ending_of(path).expect("only files with a map's ending are listed")];
    let headers = [
        (header::CONTENT_TYPE.as_str(), "application/octet-stream"),
        (header::CONTENT_LENGTH.as_str(), &bytes.to_string()),
        (ending_header, ending),
        (sha256_header, sha256),
    ];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file.take(bytes), PIECE_BYTES))).into_response())
}

async fn sha256_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path).await?;
    let mut hasher = Sha256::new();
    let mut piece = vec![0; PIECE_BYTES];
    loop {
        match file.read(&mut piece).await? {
            0 => return Ok(hex::encode(hasher.finalize())),
            bytes => hasher.update(&piece[..bytes]),
        }
    }
}
