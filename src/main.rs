//! The `wishdir` binary.

// A double click opens no console window. `cli/terminal.rs` finds a terminal when there is one.
#![cfg_attr(feature = "client", windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    wishdir::cli::run()
}
