//! A server, as its players call it.

use super::Player;
use crate::board::protocol::{
    API, Accepted, BoardPage, BoardQuery, Claim, Refused, Signed, escaped, printable, short_id,
};
use crate::files::{Error, Result, Versioned, limits, write_atomic};
use crate::library::web_client;
use crate::map::ServedCourse;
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
    /// It has a fault with this call, such as a map that it cannot load. Other calls may work meanwhile.
    Fault(String),
}

impl std::fmt::Display for Setback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Refused(refused) => write!(f, "the server refused: {}", refused.reason),
            Self::Away(cause) | Self::Fault(cause) => f.write_str(cause),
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

    /// Sends the run alone, and the stay on the map before it too only if the run does not hold without.
    pub fn submit(&self, replay: &Replay, player: &Player) -> std::result::Result<Accepted, Setback> {
        if let Some(run_alone) = replay.without_the_stay() {
            match self.submit_as_it_is(run_alone, player) {
                Err(Setback::Refused(refusal)) if ["invalid", "unranked"].contains(&refusal.refused.as_str()) => {}
                answer => return answer,
            }
        }
        self.submit_as_it_is(replay.clone(), player)
    }

    fn submit_as_it_is(&self, mut replay: Replay, player: &Player) -> std::result::Result<Accepted, Setback> {
        // It would tell of the player's folders.
        replay.header.map_path = None;
        let mut bytes = replay.to_bytes();
        if bytes.len() > limits::SUBMITTED_BYTES {
            // Positions are most of a replay, and the server works them out again.
            replay.frames.clear();
            replay.header.frames = 0;
            bytes = replay.to_bytes();
        }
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

    /// Where this server's courses are kept.
    pub fn course_folder(&self, data: &DataFolder) -> PathBuf {
        data.served_courses().join(short_id(&self.url))
    }

    /// Fetches the server's course of a map, and keeps it. Nothing if the server lacks the map.
    pub fn fetch_course(&self, map: &str, data: &DataFolder) -> std::result::Result<Option<ServedCourse>, Setback> {
        let folder = self.course_folder(data);
        let json = match self.body(self.agent.get(format!("{}{API}/maps/{}/course", self.url, escaped(map))).call()) {
            Err(Setback::Refused(refusal)) if refusal.refused == "not_found" => {
                ServedCourse::forget(&folder, map);
                return Ok(None);
            }
            answer => answer?,
        };
        let fault = |error: Error| Setback::Fault(printable(&error.in_one_line()));
        let course = ServedCourse::from_json(&String::from_utf8_lossy(&json)).map_err(fault)?;
        course.keep(&folder, map).map_err(fault)?;
        Ok(Some(course))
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
        let body = response.body_mut().with_config().limit(limits::SERVER_ANSWER_BYTES).read_to_vec();
        let (status, body) = (response.status(), body.map_err(away)?);
        if status.is_success() {
            return Ok(body);
        }
        let Ok(Refused { refused, reason }) = serde_json::from_slice(&body) else {
            // A proxy in front of the server has a limit of its own.
            if status == StatusCode::PAYLOAD_TOO_LARGE {
                return Err(Setback::Fault(format!("{} takes no replay of this size", self.url)));
            }
            return Err(self.is_no_board(&format!("status {status}")));
        };
        let reason = printable(&reason);
        if status == StatusCode::INTERNAL_SERVER_ERROR {
            Err(Setback::Fault(format!("{} cannot do that now: {reason}", self.url)))
        } else if status.is_server_error()
            || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT)
        {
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
