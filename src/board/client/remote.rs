//! A server, as its players call it.

use super::Player;
use crate::board::protocol::{
    API, Accepted, BoardPage, BoardQuery, Claim, Refused, Signed, escaped, printable, short_id,
};
use crate::files::{Error, Result, limits, write_atomic};
use crate::library::web_client;
use crate::runs::Replay;
use crate::store::DataFolder;
use serde::de::DeserializeOwned;
use std::path::PathBuf;
use std::time::Duration;
use ureq::http::{Response, StatusCode, Uri};

/// Long enough for a server to load a large map and simulate the longest run.
const PATIENCE: Duration = Duration::from_secs(120);
pub(super) const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

/// Why a call came to nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Setback {
    /// The server said no.
    Refused(Refused),
    /// It could not be reached, or was busy. The same call may work later.
    Away(String),
}

impl std::fmt::Display for Setback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Refused(refused) => write!(f, "the server refused: {}", refused.reason),
            Self::Away(cause) => f.write_str(cause),
        }
    }
}

impl Setback {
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
        let is_web = |uri: Uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && uri.host() > Some("") && uri.query().is_none()
        };
        if !url.parse().is_ok_and(is_web) {
            let hint = "it looks like https://surf.example.org or 192.168.1.5:27080".to_owned();
            return Err(Error::new(format!("{address:?} is not a server's address")).hint(hint));
        }
        let config = web_client().timeout_connect(Some(CONNECT_PATIENCE)).timeout_global(Some(PATIENCE));
        Ok(Self { url, agent: config.build().into() })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sends a run without the path of its map, which would tell of the player's folders.
    pub fn submit(&self, replay: &Replay, player: &Player) -> std::result::Result<Accepted, Setback> {
        let mut replay = replay.clone();
        replay.header.map_path = None;
        let bytes = replay.to_bytes();
        self.submit_signed(&bytes, &player.sign(Claim::Run(&bytes)))
    }

    pub fn submit_signed(&self, replay: &[u8], signed: &Signed) -> std::result::Result<Accepted, Setback> {
        // A server hangs up on such an upload, which would look as if it were away.
        if replay.len() > limits::SUBMITTED_BYTES {
            let reason = format!("the replay is larger than the limit of {} MiB", limits::SUBMITTED_BYTES >> 20);
            return Err(Setback::Refused(Refused { refused: "too_large".to_owned(), reason }));
        }
        let [name, key, signature] = Signed::HEADERS;
        let request = self.agent.post(format!("{}{API}/runs", self.url)).header(name, escaped(&signed.name));
        self.json(request.header(key, &signed.key).header(signature, &signed.signature).send(replay))
    }

    pub fn board(&self, map: &str, query: &BoardQuery) -> std::result::Result<BoardPage, Setback> {
        let fields = serde_json::to_value(query).unwrap_or_default();
        let pairs = fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let pairs = pairs.map(|(name, value)| (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
        let request = self.agent.get(format!("{}{API}/maps/{}", self.url, escaped(map)));
        let mut page: BoardPage = self.json(request.query_pairs(pairs).call())?;
        page.runs.iter_mut().chain(&mut page.around).for_each(|entry| entry.player = printable(&entry.player));
        Ok(page)
    }

    /// The file of a run's replay, which is fetched unless it has been before.
    pub fn download(&self, run: &str, data: &DataFolder) -> Result<PathBuf> {
        let path = data.downloaded_runs().join(short_id(&(&self.url, run))).with_extension("replay");
        if !path.is_file() {
            let bytes = self
                .body(self.agent.get(format!("{}{API}/runs/{}/replay", self.url, escaped(run))).call())
                .map_err(Setback::into_error)?;
            let mut replay = Replay::from_bytes(&bytes)?;
            // No server may say which of the player's files to open.
            replay.header.map_path = None;
            write_atomic(&path, &replay.to_bytes())?;
        }
        Ok(path)
    }

    fn json<T: DeserializeOwned>(&self, answer: Answer) -> std::result::Result<T, Setback> {
        serde_json::from_slice(&self.body(answer)?).map_err(|_| self.is_no_board("an answer that cannot be read"))
    }

    fn body(&self, answer: Answer) -> std::result::Result<Vec<u8>, Setback> {
        let away = |cause: ureq::Error| Setback::Away(format!("cannot reach {}: {cause}", self.url));
        let mut response = answer.map_err(away)?;
        let body = response.body_mut().with_config().limit(2 * limits::SUBMITTED_BYTES as u64).read_to_vec();
        let (status, body) = (response.status(), body.map_err(away)?);
        if status.is_success() {
            return Ok(body);
        }
        let Ok(Refused { refused, reason }) = serde_json::from_slice(&body) else {
            return Err(self.is_no_board(&format!("status {status}")));
        };
        let reason = printable(&reason);
        if status.is_server_error() || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT) {
            Err(Setback::Away(format!("{} cannot do that now: {reason}", self.url)))
        } else {
            Err(Setback::Refused(Refused { refused, reason }))
        }
    }

    fn is_no_board(&self, what: &str) -> Setback {
        Setback::Away(format!("{} does not answer as a Wishdir server: it gave {what}", self.url))
    }
}

type Answer = std::result::Result<Response<ureq::Body>, ureq::Error>;
