//! The settings in force, the one way to run console commands, and what the game prints in reply.

pub mod commands;
pub mod config;
pub mod notices;
