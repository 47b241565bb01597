//! A mirror of the community's hosts on loopback, which can be told to misbehave.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub enum Reply {
    File(Vec<u8>),
    /// The file, but 500 to any request for a part of it.
    NoRanges(Vec<u8>),
    /// The file after these lines, each of which ends in CR and LF.
    WithHeaders(String, Vec<u8>),
    Status(u16),
    Redirect(String),
    /// The file's head and this many of its bytes, and then the connection is closed.
    CutOff(Vec<u8>, usize),
    /// The same, but the connection stays open until the client gives up.
    Stall(Vec<u8>, usize),
    /// Zeros, with no length stated, for as long as the client reads.
    Endless,
}

#[derive(Default)]
struct State {
    replies: HashMap<String, Reply>,
    /// Each path that was asked for, and from which byte.
    requests: Vec<(String, usize)>,
    posted: Vec<Vec<u8>>,
}

pub struct Mirror {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mirror {
    /// What has no reply set comes from `folder`, or else is not found.
    pub fn start(folder: Option<PathBuf>) -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let mirror = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: state.clone() };
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (state, folder) = (state.clone(), folder.clone());
                std::thread::spawn(move || answer(stream, &state, folder));
            }
        });
        mirror
    }

    /// `path` starts with the host's name.
    pub fn set(&self, path: &str, reply: Reply) {
        self.state.lock().unwrap().replies.insert(path.to_owned(), reply);
    }

    pub fn serve(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.set(path, Reply::File(contents.as_ref().to_vec()));
    }

    /// The body of each request that had one.
    pub fn posted(&self) -> Vec<Vec<u8>> {
        self.state.lock().unwrap().posted.clone()
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<(String, usize)> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>, folder: Option<PathBuf>) -> std::io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    if let Some(length) =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok())
    {
        let mut body = vec![0; length];
        reader.read_exact(&mut body)?;
        state.lock().unwrap().posted.push(body);
    }
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/")[1..].to_owned();
    let range = |line: &String| line.to_lowercase().strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok();
    let from: usize = head.iter().find_map(range).unwrap_or(0);
    let reply = {
        let mut state = state.lock().unwrap();
        state.requests.push((path.clone(), from));
        state.replies.get(&path).cloned()
    };
    let reply = reply.or_else(|| std::fs::read(folder?.join(path)).ok().map(Reply::File)).unwrap_or(Reply::Status(404));
    let mut send_head =
        |status: u16, lines: String| write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\n{lines}\r\n");
    let (file, sent) = match &reply {
        Reply::Status(status) => return send_head(*status, "Content-Length: 0\r\n".into()),
        Reply::Redirect(to) => return send_head(302, format!("Location: {to}\r\nContent-Length: 0\r\n")),
        Reply::WithHeaders(lines, file) => return send_head(200, lines.clone()).and(stream.write_all(file)),
        Reply::Endless => {
            return send_head(200, String::new()).and(std::io::copy(&mut std::io::repeat(0), &mut stream).map(drop));
        }
        Reply::NoRanges(_) if from > 0 => return send_head(500, "Content-Length: 0\r\n".into()),
        Reply::File(file) | Reply::NoRanges(file) => (file, file.len()),
        Reply::CutOff(file, sent) | Reply::Stall(file, sent) => (file, *sent),
    };
    let size = file.len();
    match from {
        0 => send_head(200, format!("Content-Length: {size}\r\n"))?,
        _ if from >= size => return send_head(416, "Content-Length: 0\r\n".into()),
        _ => send_head(
            206,
            format!("Content-Length: {}\r\nContent-Range: bytes {from}-{}/{size}\r\n", size - from, size - 1),
        )?,
    }
    stream.write_all(&file[from..sent.max(from)])?;
    if matches!(reply, Reply::Stall(..)) {
        stream.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}
