//! A private X server with the real game on it, driven by xdotool and heard through its standard error.

mod editor;
mod play;
mod wayland;

use super::headless::TIMEOUT;
use crate::support::Sandbox;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Software drawing is slow, so the window is small and plain. F8 and F9 make the game answer.
const PROBE: &str = "mat_width 480; mat_height 270; mat_antialias 0; mat_sun_shadows 0; fps_max 30; developer 1
    bind f8 \"echo pong\"; bind f9 getpos; bind f10 quit";

/// Killed when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    display: String,
    _server: Process,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn new() -> Self {
        Self::with_screen("480x270x24")
    }

    fn with_screen(size_and_depth: &str) -> Self {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let arguments = ["-displayfd", "1", "-screen", "0", size_and_depth, "-nolisten", "tcp", "-noreset"];
        let mut server =
            Process(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), _server: server, _turn: turn }
    }

    /// The game's command on this display, with no sound device.
    pub fn command(&self, sandbox: &Sandbox, arguments: &[&str]) -> Command {
        sandbox.write("probe.cfg", PROBE);
        let mut command = sandbox.command(arguments);
        command.args(["--config", "probe.cfg"]).env("DISPLAY", &self.display).env("ALSA_CONFIG_PATH", "/dev/null");
        command
    }

    /// Starts the game, and waits until its map is open and its window has the focus.
    pub fn start(&self, sandbox: &Sandbox, arguments: &[&str]) -> Window<'_> {
        let window = self.run(self.command(sandbox, arguments));
        window.xdotool("search --sync --onlyvisible --name Wishdir windowfocus --sync");
        window
    }

    fn run(&self, mut game: Command) -> Window<'_> {
        let mut game = Process(game.stderr(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = channel();
        let output = BufReader::new(game.0.stderr.take().unwrap());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut window = Window { desktop: self, game, lines, heard: String::new() };
        window.wait_for("Opened");
        window
    }
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    game: Process,
    lines: Receiver<String>,
    heard: String,
}

impl Window<'_> {
    pub fn xdotool(&self, words: &str) {
        let status = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.desktop.display).status();
        assert!(status.unwrap().success(), "xdotool {words}");
    }

    /// The next line that holds `words`.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> String {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let line = line.unwrap_or_else(|cause| panic!("no `{words}` ({cause}) after:\n{}", self.heard));
            self.heard += &format!("{line}\n");
            if line.contains(words) {
                return line;
            }
        }
    }

    /// Waits until the game has taken in all that was sent, and has run a frame since.
    pub fn settle(&mut self) {
        for _ in 0..2 {
            self.xdotool("key F8");
            self.wait_for("pong");
        }
    }

    /// Keys are lost until a compositor has seen the game's first frame.
    pub fn press_until_heard(&mut self) {
        self.repeat_until("key F9 sleep 0.2", "setpos");
        self.settle();
    }

    /// Does something again and again, until a line holds `words`.
    #[track_caller]
    pub fn repeat_until(&mut self, step: &str, words: &str) {
        let start = Instant::now();
        while !self.lines.try_iter().any(|line| line.contains(words)) {
            assert!(start.elapsed() < TIMEOUT, "no `{words}` after:\n{}", self.heard);
            self.xdotool(step);
        }
    }

    /// X, Y, Z, pitch and yaw, as `getpos` gives them.
    pub fn place(&mut self) -> Vec<f32> {
        self.xdotool("key F9");
        self.wait_for("setpos").split([' ', ';']).filter_map(|word| word.parse().ok()).collect()
    }

    #[track_caller]
    pub fn wait_until_place(&mut self, is_there: impl Fn(&[f32]) -> bool) {
        let start = Instant::now();
        while !is_there(&self.place()) {
            assert!(start.elapsed() < TIMEOUT, "never got there:\n{}", self.heard);
        }
    }

    #[track_caller]
    pub fn quit(mut self) {
        self.xdotool("key F10");
        let start = Instant::now();
        while self.game.0.try_wait().unwrap().is_none() && start.elapsed() < TIMEOUT {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.game.0.try_wait().unwrap().and_then(|status| status.code()), Some(0), "{}", self.heard);
    }
}
