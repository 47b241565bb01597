//! A running `wishdir serve` with one small map, and players and runs for it.

use crate::support::{FLOOR, Outcome, Sandbox, map_text};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::{Arc, LazyLock};
use wishdir::board::protocol::{Accepted, BoardPage, BoardQuery, Claim, Refused};
use wishdir::board::{Identity, Player, Remote, RemoteError};
use wishdir::runs::{Attempt, Replay};
use wishdir::{Buttons, Command, Level, Rules, View};

/// The clock runs from x = 216 to x = 984, so a straight run takes 768 ÷ 260 seconds.
pub const ZONES: &str = "Zone(kind: Start, from: (-200, -200, 0), to: (200, 200, 100)),
    Zone(kind: End, from: (1000, -9000, 0), to: (1100, 9000, 100)),";

pub static LINE: LazyLock<Arc<Level>> =
    LazyLock::new(|| wishdir::load_level(Sandbox::new().write("line.ron", line_text())).unwrap());

pub fn line_text() -> String {
    map_text(&format!("{FLOOR}{ZONES}"))
}

/// A run of the map `line` at up to 44° off the straight way, which is that much slower.
pub fn run_at(yaw: f32) -> Replay {
    run_of(|_| Command::new(View { pitch: 0.0, yaw }, Buttons::FORWARD))
}

pub fn run_of(command: impl Fn(usize) -> Command) -> Replay {
    let mut attempt = Attempt::new(LINE.clone(), Rules::default());
    (0..1_000_000).find_map(|tick| attempt.step(command(tick)).pop()).expect("the run finishes").replay
}

pub fn seconds_at(yaw: f32) -> f64 {
    768.0 / 260.0 / f64::from(yaw).to_radians().cos()
}

/// Each number is another key.
pub fn player(number: u8, name: &str) -> Player {
    Player { identity: Identity::from_secret([number; 32]), name: name.to_owned() }
}

/// An empty database of its own, and a folder with the map.
pub struct Storage {
    pub sandbox: Sandbox,
    pub flags: Vec<String>,
}

impl Storage {
    /// The default, a file in the data folder.
    pub fn sqlite() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("served/line.ron", line_text());
        Self { sandbox, flags: Vec::new() }
    }

    /// A new schema in the database that `WISHDIR_POSTGRES` names.
    pub fn postgres() -> Self {
        Self::postgres_at(&std::env::var("WISHDIR_POSTGRES").expect("WISHDIR_POSTGRES is a database's URL"))
    }

    pub fn postgres_at(url: &str) -> Self {
        let schema = format!("test_{}", fastrand::u64(..));
        execute(url, format!("CREATE SCHEMA {schema}"));
        let url = format!("{url}{}options=-c%20search_path%3D{schema}", if url.contains('?') { '&' } else { '?' });
        Self { flags: vec!["--database".into(), url], ..Self::sqlite() }
    }

    pub fn serve(&self, flags: &[&str]) -> Server {
        self.serve_at("127.0.0.1:0", flags)
    }

    pub fn serve_at(&self, address: &str, flags: &[&str]) -> Server {
        Server::start(self.serve_command(address, flags))
    }

    pub fn serve_command(&self, address: &str, flags: &[&str]) -> std::process::Command {
        let mut command = self.sandbox.command(&["serve", "--listen", address, "--maps", "served"]);
        command.args(&self.flags).args(flags).stderr(Stdio::null());
        command
    }

    /// The database's URL, for [`execute`].
    pub fn url(&self) -> String {
        let default = || format!("sqlite:{}", self.sandbox.path("data/board/board.sqlite").display());
        self.flags.last().cloned().unwrap_or_else(default)
    }

    pub fn moderate(&self, arguments: &[&str]) -> Outcome {
        let flags = self.flags.iter().map(String::as_str);
        self.sandbox.run(&["moderate"].into_iter().chain(arguments.iter().copied()).chain(flags).collect::<Vec<_>>())
    }
}

pub fn execute(url: &str, statement: String) {
    sqlx::any::install_default_drivers();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let pool = sqlx::AnyPool::connect(url).await.unwrap();
        sqlx::raw_sql(sqlx::AssertSqlSafe(statement)).execute(&pool).await.unwrap();
        pool.close().await;
    });
}

/// Dropping it kills the process with no warning.
pub struct Server {
    pub remote: Remote,
    pub process: Child,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Server {
    pub fn start(mut command: std::process::Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().expect("the server starts").unwrap();
        Self { remote: Remote::new(line.rsplit(' ').next().unwrap()).unwrap(), process }
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.process.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn url(&self) -> &str {
        self.remote.url()
    }

    /// Sends the replay just as it is.
    pub fn send(&self, replay: &Replay, player: &Player) -> Result<Accepted, RemoteError> {
        let bytes = replay.to_bytes();
        self.remote.submit_signed(&bytes, &player.sign(Claim::Run(&bytes)))
    }

    #[track_caller]
    pub fn refusal(&self, replay: &Replay, player: &Player) -> Refused {
        refusal(self.send(replay, player))
    }

    pub fn board(&self) -> BoardPage {
        self.remote.board("line", &BoardQuery { limit: Some(1000), ..BoardQuery::default() }).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        self.board().runs.into_iter().map(|entry| entry.player).collect()
    }

    /// The status and the body.
    pub fn get(&self, path: &str) -> (u16, String) {
        let request =
            ureq::get(format!("{}{path}", self.url())).config().http_status_as_error(false).proxy(None).build();
        let mut response = request.call().unwrap();
        (response.status().as_u16(), String::from_utf8_lossy(&response.body_mut().read_to_vec().unwrap()).into())
    }

    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.get(&format!("/api/v1{path}")).1).unwrap()
    }
}

#[track_caller]
pub fn refusal<T: std::fmt::Debug>(answer: Result<T, RemoteError>) -> Refused {
    match answer {
        Err(RemoteError::Refused(refused)) => refused,
        other => panic!("not refused: {other:?}"),
    }
}
