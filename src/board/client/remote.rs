//! The HTTP calls that a player makes to a board server.

use super::Player;
use crate::board::protocol::{
    API, Accepted, BoardPage, BoardQuery, Claim, MapSummary, OnlinePlayer, PlayerPage, Ranked, Refused, Signed,
    escaped, printable, short_id,
};
use crate::files::{Error, Result, Versioned, limits, write_atomic};
use crate::map::ServedCourse;
use crate::runs::Replay;
use crate::store::DataFolder;
use crate::web::web_client;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;
use ureq::http::{Response, StatusCode, Uri};

/// Long enough for a server to load a large map and simulate the longest run.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The refusals that a run may get only because the play before it was left out.
const REFUSALS_OF_A_TRIMMED_RUN: [&str; 2] = ["invalid", "unranked"];

type CallResult<T> = std::result::Result<T, RemoteError>;
type HttpResult = std::result::Result<Response<ureq::Body>, ureq::Error>;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq)]
pub enum RemoteError {
    /// The server said no.
    Refused(Refused),
    /// It could not be reached, or was busy. The same call may work later.
    Unavailable(String),
    /// It has a fault with this call, such as a map that it cannot load. Other calls may work meanwhile.
    ServerFault(String),
}

impl std::fmt::Display for RemoteError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Refused(refused) => write!(f, "the server refused: {}", refused.reason),
            Self::Unavailable(cause) | Self::ServerFault(cause) => f.write_str(cause),
        }
    }
}

impl RemoteError {
    pub(crate) fn into_error(self) -> Error {
        Error::new(self.to_string())
    }
}

#[derive(Clone)]
pub struct Remote {
    url: String,
    agent: ureq::Agent,
}

impl Remote {
    /// `address` is a URL, or a host and port, which mean plain HTTP.
    pub fn new(address: &str) -> Result<Self> {
        let address = address.trim().trim_end_matches('/');
        let url = match address.split_once("://") {
            Some((scheme, rest)) => format!("{}://{rest}", scheme.to_lowercase()),
            None => format!("http://{address}"),
        };
        if !is_server_url(&url) {
            let hint = "it looks like https://surf.example.org or 192.168.1.5:27080".to_owned();
            return Err(Error::new(format!("{address:?} is not a server's address")).hint(hint));
        }
        let config = web_client().timeout_connect(Some(CONNECT_TIMEOUT)).timeout_global(Some(REQUEST_TIMEOUT));
        Ok(Self { url, agent: config.build().into() })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sends the run without the play that came before it, which can be long. If the server cannot verify that, sends
    /// the whole replay.
    pub fn submit(&self, replay: &Replay, player: &Player) -> CallResult<Accepted> {
        if let Some(trimmed) = replay.trimmed_to_the_run() {
            match self.sign_and_submit(trimmed, player) {
                Err(RemoteError::Refused(refusal)) if REFUSALS_OF_A_TRIMMED_RUN.contains(&refusal.refused.as_str()) => {
                }
                answer => return answer,
            }
        }
        self.sign_and_submit(replay.clone(), player)
    }

    fn sign_and_submit(&self, mut replay: Replay, player: &Player) -> CallResult<Accepted> {
        // The path would reveal the names of the player's folders.
        replay.header.map_path = None;
        let mut bytes = replay.to_bytes();
        if bytes.len() > limits::SUBMITTED_BYTES {
            // Positions are most of a replay, and the server works them out again.
            replay.frames.clear();
            replay.header.frames = 0;
            bytes = replay.to_bytes();
        }
        let signed = player.sign(Claim::Run(&bytes));
        self.submit_signed(&bytes, &signed)
    }

    pub fn submit_signed(&self, replay: &[u8], signed: &Signed) -> CallResult<Accepted> {
        // A server hangs up on such an upload, which would look as if it were away.
        if replay.len() > limits::SUBMITTED_BYTES {
            let reason = format!("the replay is larger than the limit of {} MiB", limits::SUBMITTED_BYTES >> 20);
            return Err(RemoteError::Refused(Refused { refused: "too_large".to_owned(), reason }));
        }
        let [name_header, key_header, signature_header] = Signed::HEADERS;
        let request = self
            .agent
            .post(format!("{}{API}/runs", self.url))
            .header(name_header, escaped(&signed.name))
            .header(key_header, &signed.key)
            .header(signature_header, &signed.signature);
        self.read_json(request.send(replay))
    }

    pub fn board(&self, map: &str, query: &BoardQuery) -> CallResult<BoardPage> {
        let url = format!("{}{API}/maps/{}", self.url, escaped(map));
        let request = self.agent.get(url).query_pairs(query_pairs(query));
        let mut page: BoardPage = self.read_json(request.call())?;
        for entry in page.runs.iter_mut().chain(&mut page.around) {
            entry.player = printable(&entry.player);
        }
        Ok(page)
    }

    pub fn maps(&self) -> CallResult<Vec<MapSummary>> {
        self.get("/maps")
    }

    pub fn online_players(&self) -> CallResult<Vec<OnlinePlayer>> {
        self.get("/online")
    }

    /// The first of the ranking.
    pub fn top_players(&self, limit: u32) -> CallResult<Vec<Ranked>> {
        self.get(&format!("/players?limit={limit}"))
    }

    pub fn player(&self, id_or_name: &str) -> CallResult<PlayerPage> {
        self.get(&format!("/players/{}", escaped(id_or_name)))
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> CallResult<T> {
        self.read_json(self.agent.get(format!("{}{API}{path}", self.url)).call())
    }

    /// Where this server's courses are kept.
    pub fn course_folder(&self, data: &DataFolder) -> PathBuf {
        data.served_courses().join(short_id(&self.url))
    }

    /// Fetches the server's course of a map, and keeps it. Returns `None` if the server lacks the map.
    pub fn fetch_course(&self, map: &str, data: &DataFolder) -> CallResult<Option<ServedCourse>> {
        let folder = self.course_folder(data);
        let url = format!("{}{API}/maps/{}/course", self.url, escaped(map));
        let json = match self.read_body(self.agent.get(url).call()) {
            Err(RemoteError::Refused(refusal)) if refusal.refused == "not_found" => {
                ServedCourse::forget(&folder, map);
                return Ok(None);
            }
            answer => answer?,
        };
        let fault = |error: Error| RemoteError::ServerFault(printable(&error.in_one_line()));
        let course = ServedCourse::from_json(&String::from_utf8_lossy(&json)).map_err(fault)?;
        course.keep(&folder, map).map_err(fault)?;
        Ok(Some(course))
    }

    /// The file of a run's replay, which is fetched unless it has been before.
    pub fn download(&self, run: &str, data: &DataFolder) -> Result<PathBuf> {
        let path = data.downloaded_runs().join(short_id(&(&self.url, run))).with_extension("replay");
        if !path.is_file() {
            let url = format!("{}{API}/runs/{}/replay", self.url, escaped(run));
            let bytes = self.read_body(self.agent.get(url).call()).map_err(RemoteError::into_error)?;
            let mut replay = Replay::from_bytes(&bytes)?;
            // No server may say which of the player's files to open.
            replay.header.map_path = None;
            write_atomic(&path, &replay.to_bytes())?;
        }
        Ok(path)
    }

    fn read_json<T: DeserializeOwned>(&self, answer: HttpResult) -> CallResult<T> {
        let body = self.read_body(answer)?;
        serde_json::from_slice(&body).map_err(|_| self.not_a_board_server("an answer that cannot be read"))
    }

    fn read_body(&self, answer: HttpResult) -> CallResult<Vec<u8>> {
        let away = |cause: ureq::Error| RemoteError::Unavailable(format!("cannot reach {}: {cause}", self.url));
        let mut response = answer.map_err(away)?;
        let status = response.status();
        let body = response.body_mut().with_config().limit(limits::SERVER_ANSWER_BYTES).read_to_vec().map_err(away)?;
        if status.is_success() { Ok(body) } else { Err(self.error_of(status, &body)) }
    }

    /// What an answer that is not a success means for the caller.
    fn error_of(&self, status: StatusCode, body: &[u8]) -> RemoteError {
        let Ok(Refused { refused, reason }) = serde_json::from_slice(body) else {
            // A proxy in front of the server has a limit of its own.
            if status == StatusCode::PAYLOAD_TOO_LARGE {
                return RemoteError::ServerFault(format!("{} takes no replay of this size", self.url));
            }
            return self.not_a_board_server(&format!("status {status}"));
        };
        let reason = printable(&reason);
        let is_temporary =
            status.is_server_error() || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT);
        if !is_temporary {
            return RemoteError::Refused(Refused { refused, reason });
        }
        let message = format!("{} cannot do that now: {reason}", self.url);
        if status == StatusCode::INTERNAL_SERVER_ERROR {
            RemoteError::ServerFault(message)
        } else {
            RemoteError::Unavailable(message)
        }
    }

    fn not_a_board_server(&self, what: &str) -> RemoteError {
        RemoteError::Unavailable(format!("{} does not answer as a Wishdir server: it gave {what}", self.url))
    }
}

fn is_server_url(url: &str) -> bool {
    let Ok(uri) = url.parse::<Uri>() else { return false };
    let is_http = matches!(uri.scheme_str(), Some("http" | "https"));
    let has_host = uri.host().is_some_and(|host| !host.is_empty());
    is_http && has_host && uri.query().is_none()
}

/// The name and value of each field that is set.
fn query_pairs(query: &BoardQuery) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    let Ok(Value::Object(fields)) = serde_json::to_value(query) else { return pairs };
    for (name, value) in fields {
        match value {
            Value::Null => {}
            Value::String(text) => pairs.push((name, text)),
            number => pairs.push((name, number.to_string())),
        }
    }
    pairs
}
