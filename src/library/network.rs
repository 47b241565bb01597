//! Fetching from the community's hosts, or from a mirror of them.

use super::publishers::below;
use crate::files::{Error, Job, Result};
use crate::web::{certificate_hint, web_client};
use std::io::{self, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};
use ureq::http::{HeaderMap, StatusCode, header};
use url::Url;

const MOST_REDIRECTS: usize = 5;
const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_IN_FLIGHT: usize = 16;
/// How soon a cancelled download lets go.
const POLL: Duration = Duration::from_millis(50);
/// Ends the thread of a connection that was given up on. No download that makes progress takes this long.
const LONGEST_REQUEST: Duration = Duration::from_secs(6 * 3600);

#[derive(Clone)]
pub struct Network {
    agent: ureq::Agent,
    mirror: Option<Url>,
    follows_redirects: bool,
    /// How long a host may send nothing.
    stall_timeout: Duration,
}

/// What the thread that owns a connection hands over: the head, then the body in pieces, then an empty piece.
enum Piece {
    Head(StatusCode, HeaderMap),
    Bytes(Vec<u8>),
}

/// An answer whose body has not been read yet.
pub struct Answer<'a> {
    pub url: Url,
    /// The place in the file at which the body starts.
    pub first_byte: u64,
    /// Of the whole file, if the host says.
    pub length: Option<u64>,
    pub headers: HeaderMap,
    connection: Connection<'a>,
}

struct Connection<'a> {
    pieces: Receiver<io::Result<Piece>>,
    stall_timeout: Duration,
    job: &'a Job,
}

/// An `http` or `https` address from a cvar.
pub(super) fn web_address(cvar: &str, text: &str) -> Result<Url> {
    Url::parse(text).ok().filter(is_web).ok_or_else(|| {
        let hint = "in the console or a .cfg file, put the address in quotes, because `//` starts a comment";
        Error::new(format!("`{cvar}` must be an http:// or https:// address, not `{text}`")).hint(hint.to_owned())
    })
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

impl Network {
    /// With a `mirror` that is not empty, `https://HOST/PATH` is fetched from `MIRROR/HOST/PATH`.
    pub fn new(mirror: &str, stall_timeout: Duration) -> Result<Self> {
        let mirror = match mirror.trim() {
            "" => None,
            address => Some(web_address("net_mirror", address)?),
        };
        // Redirects are followed here, so that they go through the mirror too.
        let config = web_client().timeout_global(Some(LONGEST_REQUEST));
        Ok(Self { agent: config.build().into(), mirror, follows_redirects: true, stall_timeout })
    }

    /// For a host that may not send the game anywhere else.
    pub fn without_redirects(stall_timeout: Duration) -> Result<Self> {
        Ok(Self { follows_redirects: false, ..Self::new("", stall_timeout)? })
    }

    /// Where a request for `url` really goes.
    pub(super) fn route(&self, url: &Url) -> Url {
        match (&self.mirror, url.host_str()) {
            (Some(mirror), Some(host)) if url.scheme() == "https" && url.origin() != mirror.origin() => {
                let mut routed = below(mirror, [host]);
                routed.set_path(&[routed.path(), url.path()].concat());
                routed.set_query(url.query());
                routed
            }
            _ => url.clone(),
        }
    }

    /// A whole file of at most `limit` bytes. Nothing if the host has no such file.
    pub(super) fn fetch(&self, url: &Url, limit: u64, job: &Job) -> Result<Option<Vec<u8>>> {
        let Some(answer) = self.open(url, 0, job)? else { return Ok(None) };
        let mut bytes = Vec::new();
        answer.save(&mut bytes, limit, |_| {})?;
        Ok(Some(bytes))
    }

    /// Asks for a file from `first_byte` on. The host may send all of it instead. Nothing if it has no such file.
    pub fn open<'a>(&self, url: &Url, mut first_byte: u64, job: &'a Job) -> Result<Option<Answer<'a>>> {
        let mut url = self.route(url);
        for _ in 0..=MOST_REDIRECTS {
            let fault = |message: String| Error::new(message).in_file(url.as_str());
            let connection = self.connect(&url, first_byte, job);
            let (status, headers) = match connection.next() {
                Ok(Piece::Head(status, headers)) => (status, headers),
                Ok(Piece::Bytes(_)) => unreachable!("the head is sent first"),
                Err(cause) => {
                    let error = fault(format!("cannot reach the host: {cause}"));
                    if cause.to_string().contains("certificate") {
                        return Err(error.hint(certificate_hint()));
                    }
                    return Err(error);
                }
            };
            let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
            let length = text(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
            let resumes =
                text(header::CONTENT_RANGE).is_some_and(|range| range.starts_with(&format!("bytes {first_byte}-")));
            match status {
                StatusCode::OK => return Ok(Some(Answer { url, first_byte: 0, length, headers, connection })),
                StatusCode::PARTIAL_CONTENT if resumes => {
                    let length = length.map(|rest| rest.saturating_add(first_byte));
                    return Ok(Some(Answer { url, first_byte, length, headers, connection }));
                }
                StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE if first_byte > 0 => first_byte = 0,
                StatusCode::NOT_FOUND | StatusCode::GONE => return Ok(None),
                _ if status.is_redirection() && self.follows_redirects => {
                    let target = text(header::LOCATION).and_then(|target| url.join(target).ok()).filter(is_web);
                    let nowhere = || fault(format!("the host answered with a redirect ({status}) to no web address"));
                    url = self.route(&target.ok_or_else(nowhere)?);
                }
                _ => return Err(fault(format!("the host answered {status}"))),
            }
        }
        Err(Error::new(format!("the host redirects more than {MOST_REDIRECTS} times")).in_file(url.as_str()))
    }

    /// A read cannot be interrupted, so it runs on a thread that is left behind if the host stalls or the job is stopped.
    fn connect<'a>(&self, url: &Url, first_byte: u64, job: &'a Job) -> Connection<'a> {
        let mut request = self.agent.get(url.as_str());
        if first_byte > 0 {
            request = request.header(header::RANGE, format!("bytes={first_byte}-"));
        }
        let (sender, pieces) = sync_channel(CHUNKS_IN_FLIGHT);
        std::thread::spawn(move || relay(request, &sender).or_else(|cause| sender.send(Err(cause))));
        Connection { pieces, stall_timeout: self.stall_timeout, job }
    }
}

fn relay(
    request: ureq::RequestBuilder<ureq::typestate::WithoutBody>,
    sender: &SyncSender<io::Result<Piece>>,
) -> io::Result<()> {
    let send = |piece| sender.send(Ok(piece)).map_err(|_| io::ErrorKind::BrokenPipe);
    let (head, body) = request.call().map_err(ureq::Error::into_io)?.into_parts();
    send(Piece::Head(head.status, head.headers))?;
    let mut body = body.into_reader();
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        let count = body.read(&mut chunk)?;
        send(Piece::Bytes(chunk[..count].to_vec()))?;
        if count == 0 {
            return Ok(());
        }
    }
}

impl Connection<'_> {
    fn next(&self) -> io::Result<Piece> {
        let since = Instant::now();
        while since.elapsed() < self.stall_timeout {
            if self.job.is_stopped() {
                return Err(io::Error::other("it was cancelled"));
            }
            match self.pieces.recv_timeout(POLL) {
                Ok(piece) => return piece,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(io::ErrorKind::UnexpectedEof.into()),
            }
        }
        Err(io::Error::other(format!("it stalled, and sent nothing for {} s", self.stall_timeout.as_secs_f32())))
    }
}

impl Answer<'_> {
    /// Writes the body to `out`, and tells `report` how much of the file has come. The file may have `limit` bytes.
    pub fn save(self, out: &mut impl Write, limit: u64, mut report: impl FnMut(u64)) -> Result<()> {
        let fault = |message: String| Error::new(message).in_file(self.url.as_str());
        let too_large = || fault(format!("the download was stopped: it is larger than the {limit} bytes expected"));
        if self.length.is_some_and(|length| length > limit) {
            return Err(too_large());
        }
        let mut done = self.first_byte;
        loop {
            match self.connection.next() {
                Ok(Piece::Bytes(bytes)) if !bytes.is_empty() => {
                    done += bytes.len() as u64;
                    report(done);
                    if done > limit {
                        return Err(too_large());
                    }
                    out.write_all(&bytes).map_err(|cause| fault(format!("cannot save the download: {cause}")))?;
                }
                Ok(_) => return Ok(()),
                Err(cause) => return Err(fault(format!("the download was cut off after {done} bytes: {cause}"))),
            }
        }
    }
}
