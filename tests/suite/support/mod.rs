//! What the tests share: the corpus, and the binary run in a folder of its own.

mod allocator;
mod ride;
mod tls;

pub use allocator::usage_of;
pub use ride::{FAR_BOX, FLOOR, Ride, Row, assert_near, level_of, map_text, rows, rules_with, v};
pub use tls::TlsProxy;

use std::path::{Path, PathBuf};
use std::process::Command;
use wishdir::store::DataFolder;

/// A file of the corpus. Tests that call this are marked `#[ignore = "needs WISHDIR_CORPUS"]`.
pub fn corpus(file: &str) -> String {
    let folder = std::env::var_os("WISHDIR_CORPUS").expect("WISHDIR_CORPUS names the corpus");
    std::path::absolute(Path::new(&folder).join(file)).unwrap().to_str().unwrap().to_owned()
}

/// A file of tests/fixtures/v1.
pub fn fixture(file: &str) -> String {
    format!("{}/tests/fixtures/v1/{file}", env!("CARGO_MANIFEST_DIR"))
}

/// A file of tests/fixtures/v2, which the release with physics revision 2 wrote.
pub fn fixture_v2(file: &str) -> String {
    format!("{}/tests/fixtures/v2/{file}", env!("CARGO_MANIFEST_DIR"))
}

/// An empty working folder with an empty data folder in it.
pub struct Sandbox(tempfile::TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The data folder that the binary is given.
    pub fn data(&self) -> DataFolder {
        DataFolder::at(self.path("data"))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wishdir"));
        command.args(arguments).current_dir(self.0.path()).env("WISHDIR_DATA_DIR", self.path("data"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts a clean refusal: status 1, and a message that holds each of `words`.
    #[track_caller]
    pub fn refused(self, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no `{word}` in: {}", self.stderr);
        }
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Waits for work in another thread or process. Only a test that has failed waits as long as the limit.
#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 120, "gave up waiting");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
