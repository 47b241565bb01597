//! A server that runs inside the game, on threads of its own.

use super::host::{ServeOptions, serve_until};
use super::shutdown::Stop;
use crate::files::{Error, Result};
use std::net::SocketAddr;
use std::sync::mpsc;
use std::thread::JoinHandle;
use tokio::sync::oneshot;

/// Dropping it stops the server, without waiting for that.
pub struct Hosted {
    pub address: SocketAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<Result<()>>,
}

impl Hosted {
    /// Returns once it listens.
    pub fn start(options: ServeOptions) -> Result<Self> {
        let (stop, stopped) = oneshot::channel();
        let (ready, listening) = mpsc::channel();
        let serve = move || {
            serve_until(options, || Ok(Stop::Dropped(Some(stopped))), move |address, _| _ = ready.send(address))
        };
        let thread = std::thread::spawn(serve);
        match listening.recv() {
            Ok(address) => Ok(Self { address, stop, thread }),
            Err(_) => Err(outcome_of(thread).err().unwrap_or_else(crashed)),
        }
    }

    /// Returns once its port is free and its database is closed.
    pub fn stop(self) -> Result<()> {
        drop(self.stop);
        outcome_of(self.thread)
    }
}

fn outcome_of(thread: JoinHandle<Result<()>>) -> Result<()> {
    thread.join().map_err(|_| crashed())?
}

fn crashed() -> Error {
    Error::new("the server crashed")
}
