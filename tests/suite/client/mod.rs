//! The Bevy app: without a screen where that will do, and else in a real window.

mod browser;
mod club;
mod desktop;
mod editor;
mod fair_play;
mod faults;
mod habits;
mod headless;
mod input;
mod live;
mod menus;
mod online;
mod practice;
mod racing;
mod real_configs;
mod runs;
mod school;
mod sound;
mod viewer;

/// A pad with the start zone. Ahead is a ramp over a pit that sends the player back; behind are stage 2 and the end.
const YARD: &str = "(version: 1, items: [
    Box(from: (-2048, -256, -16), to: (0, 256, 0)),
    Zone(kind: Start, from: (-128, -256, 0), to: (0, 256, 128)),
    Zone(kind: Stage, number: 2, from: (-320, -256, 0), to: (-256, 256, 128)),
    Zone(kind: End, from: (-2048, -256, 0), to: (-448, 256, 128)),
    Ramp(at: (32, -96, 0), length: 4000, height: 600, angle: 55),
    Zone(kind: Respawn, from: (-8000, -8000, -1200), to: (8000, 8000, -700)),
])";
