//! The Bevy app, a folder for each concern and a plugin for each file.
//!
//! The modules are listed lowest first, and each uses only those before it. Data flows one way: `play::input` makes a
//! command, `play::tick` steps the simulation with it in `FixedUpdate`, and the camera, HUD and sound read the result.

pub mod schedule;
pub mod screen;
mod words;

pub mod shell;

pub mod platform;

pub mod play;

pub mod replay;

pub mod render;

pub mod sound;

pub mod maps;

pub mod online;

pub mod editor;

mod ui;

mod orders;

pub mod app;

pub mod timedemo;
