//! The real window under Weston, which runs as a window of the private X server and passes xdotool's input on.

use super::{Desktop, Process};
use crate::client::headless::{TIMEOUT, yard};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const SOCKET: &str = "wishdir-test";

#[test]
#[ignore = "needs Xvfb, xdotool and Weston"]
fn a_thousand_counts_turn_the_view_by_22_degrees_times_the_sensitivity() {
    // Weston's counts are the pointer's way across its own window, so that is wider than the whole move.
    let (desktop, sandbox, runtime) = (Desktop::with_screen("1100x150x24"), yard(), tempfile::tempdir().unwrap());
    let mut weston = Command::new("weston");
    weston.args(["--backend=x11-backend.so", "--shell=kiosk-shell.so", "--use-pixman", "--no-config", "--idle-time=0"]);
    weston.args(["--width=1100", "--height=150", &format!("--socket={SOCKET}")]).stderr(Stdio::null());
    let _weston =
        Process(weston.env("DISPLAY", &desktop.display).env("XDG_RUNTIME_DIR", runtime.path()).spawn().unwrap());
    let start = Instant::now();
    while !runtime.path().join(SOCKET).exists() {
        assert!(start.elapsed() < TIMEOUT, "Weston never started");
        std::thread::sleep(Duration::from_millis(20));
    }

    let mut game = desktop.command(&sandbox, &["play", "yard.ron", "--set", "sensitivity=2.5"]);
    game.env_remove("DISPLAY").env("WAYLAND_DISPLAY", SOCKET).env("XDG_RUNTIME_DIR", runtime.path());
    let mut window = desktop.run(game);
    window.press_until_heard();
    window.xdotool("mousemove 20 100 click 1");
    window.settle();
    let before = window.place()[4];
    (0..20).for_each(|_| window.xdotool("mousemove_relative 50 0"));
    let turned = before - window.place()[4];
    assert!((turned - 22.0 * 2.5).abs() < 1e-3, "{turned}");
    window.quit();
}
