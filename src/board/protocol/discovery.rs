//! Finding a server on the local network: a probe by UDP to the number of its port, and its answer.

use serde::{Deserialize, Serialize};

/// An answer is never longer, so that nobody gains by sending probes in another's name.
pub const PROBE_BYTES: usize = 256;

pub fn probe() -> Vec<u8> {
    format!("{:<PROBE_BYTES$}", "wishdir look 1").into_bytes()
}

/// The server is at the address and port that this came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Beacon {
    pub name: String,
    pub online: usize,
}
