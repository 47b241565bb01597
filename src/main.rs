//! The `wishdir` binary.

fn main() -> std::process::ExitCode {
    wishdir::cli::run()
}
