//! Stopping gracefully: the signals that ask for it, and waiting for the work in flight.

use std::io;
use tokio::sync::{oneshot, watch};

/// Holds whether the server is stopping.
#[derive(Default)]
pub struct Shutdown(watch::Sender<bool>);

/// Held by work that a stopping server waits for.
pub struct ShutdownGuard(watch::Receiver<bool>);

impl Shutdown {
    pub fn guard(&self) -> ShutdownGuard {
        ShutdownGuard(self.0.subscribe())
    }

    /// Tells every guard, and returns once the last has been dropped.
    pub async fn finish_work(&self) {
        self.0.send_replace(true);
        self.0.closed().await;
    }
}

impl ShutdownGuard {
    /// Returns once the server is stopping.
    pub async fn stopping(&mut self) {
        _ = self.0.wait_for(|is_stopping| *is_stopping).await;
    }
}

/// What stops a server.
pub enum Stop {
    Signals(StopSignals),
    /// Its owner drops the sender, which can happen only once.
    #[cfg_attr(not(feature = "client"), expect(dead_code, reason = "only the game owns a server"))]
    Dropped(Option<oneshot::Receiver<()>>),
}

impl Stop {
    pub async fn next(&mut self) {
        match self {
            Self::Signals(signals) => signals.next().await,
            Self::Dropped(receiver) => match receiver.take() {
                Some(receiver) => _ = receiver.await,
                None => std::future::pending().await,
            },
        }
    }
}

/// Ctrl-C, and the system's request to end.
#[cfg(unix)]
pub struct StopSignals {
    interrupt: tokio::signal::unix::Signal,
    terminate: tokio::signal::unix::Signal,
}

/// Ctrl-C, and closing the console.
#[cfg(windows)]
pub struct StopSignals {
    interrupt: tokio::signal::windows::CtrlC,
    terminate: tokio::signal::windows::CtrlClose,
}

impl StopSignals {
    #[cfg(unix)]
    pub fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self { interrupt: signal(SignalKind::interrupt())?, terminate: signal(SignalKind::terminate())? })
    }

    #[cfg(windows)]
    pub fn listen() -> io::Result<Self> {
        use tokio::signal::windows::{ctrl_c, ctrl_close};
        Ok(Self { interrupt: ctrl_c()?, terminate: ctrl_close()? })
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.terminate.recv() => {}
        }
    }
}
