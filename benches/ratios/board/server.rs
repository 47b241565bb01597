//! `wishdir serve` as a process of its own, on SQLite in a folder that also holds its map.

use crate::{load, long_ramp, timed};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use wishdir::Level;
use wishdir::board::{Identity, Player, Remote};

/// It takes about 45 seconds, as surf_beginner does.
const RAMP_LENGTH: u32 = 45_000;

pub struct Server {
    pub remote: Remote,
    pub level: Arc<Level>,
    process: Child,
}

impl Server {
    pub fn start(folder: &Path) -> Self {
        std::fs::create_dir_all(folder).expect("a folder can be made");
        let level = load(&long_ramp::write(folder, RAMP_LENGTH));
        let mut command = Command::new(env!("CARGO_BIN_EXE_wishdir"));
        command.args([
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--maps",
            ".",
            "--database",
            "board.sqlite",
            "--rate",
            "1000000",
        ]);
        command.current_dir(folder).env("WISHDIR_DATA_DIR", folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().expect("the server starts");
        let line = process.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let remote = line.and_then(|line| Remote::new(line.rsplit(' ').next()?).ok()).expect("it tells its address");
        Self { remote, level, process }
    }

    pub fn time_page(&self, agent: &ureq::Agent, path: &str) -> Duration {
        let url = format!("{}{path}", self.remote.url());
        timed(|| agent.get(&url).call().and_then(|mut page| page.body_mut().read_to_vec()).expect("it is served"))
    }

    pub fn processor_seconds(&self) -> f64 {
        processor_seconds(self.process.id())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// What a process has used so far, on Linux. Elsewhere it is not a number.
pub fn processor_seconds(process: u32) -> f64 {
    const TIMES_FROM_FIELD: usize = 13;
    const TICKS_A_SECOND: f64 = 100.0;
    let Ok(stat) = std::fs::read_to_string(format!("/proc/{process}/stat")) else { return f64::NAN };
    stat.split(' ').skip(TIMES_FROM_FIELD).take(2).flat_map(str::parse::<f64>).sum::<f64>() / TICKS_A_SECOND
}

pub fn player(number: u64) -> Player {
    let identity = Identity::from_secret(std::array::from_fn(|byte| number.to_le_bytes()[byte % 8]));
    Player { identity, name: format!("player {number}") }
}

/// Runs statements on the database of the server in a folder.
pub fn execute(folder: &Path, statements: String) {
    let run = async {
        let pool = sqlx::SqlitePool::connect(&format!("sqlite:{}", folder.join("board.sqlite").display())).await?;
        sqlx::raw_sql(sqlx::AssertSqlSafe(statements)).execute(&pool).await
    };
    tokio::runtime::Runtime::new().expect("threads can be started").block_on(run).expect("the statements hold");
}
