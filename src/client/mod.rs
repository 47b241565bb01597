//! The Bevy app: a plugin a file.
//!
//! Data flows one way: `input` makes a command, `tick` steps the simulation with it in `FixedUpdate`, and the camera,
//! HUD and sound read the result. Keys, the console and menus all ask for things with a `config::Order`.

pub mod app;
pub mod axes;
mod background;
pub mod camera;
mod catalogue;
pub mod config;
mod debug;
mod figures;
mod findings;
pub mod ghost;
pub mod gpu;
pub mod input;
mod loading;
mod map_cvars;
pub mod meters;
pub mod notices;
mod practice;
pub mod records;
pub mod render;
mod scene;
mod screen;
pub(crate) mod screenshot;
pub mod serial;
pub mod session;
mod sketch;
pub mod sound;
pub mod tick;
mod ui;
pub mod viewer;
mod window;
mod words;
mod zone_editor;
mod zones;

use app::Stage;
