//! Replays on their way in and replays and courses on their way out, within a limit on the memory that they hold.

use super::callers::Caller;
use super::refusal::{Answer, Refusal};
use crate::files::limits;
use axum::body::{Body, Bytes, HttpBody};
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const TIMEOUT: Duration = Duration::from_secs(limits::UPLOAD_SECONDS);

pub struct Transfers {
    /// One permit a byte.
    memory: Arc<Semaphore>,
}

/// The bytes, with the permits that count them for as long as they are in memory.
struct Transfer {
    bytes: Vec<u8>,
    in_all: OwnedSemaphorePermit,
    _of_the_address: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Transfer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Transfers {
    pub fn new() -> Self {
        Self { memory: Semaphore::new(limits::TRANSFER_BYTES).into() }
    }

    pub async fn read_upload(&self, caller: &Caller, body: Body) -> Answer<Bytes> {
        if body.size_hint().lower() > limits::SUBMITTED_BYTES as u64 {
            return Err(Refusal::TooLarge);
        }
        caller.count_run()?;
        tokio::time::timeout(TIMEOUT, self.read_all(caller, body)).await.map_err(|_| Refusal::TooSlow)?
    }

    /// An address waits until it has memory for all that it has declared. The server's memory is taken only as bytes
    /// arrive, so that merely declaring large uploads shuts nobody else out.
    async fn read_all(&self, caller: &Caller, mut body: Body) -> Answer<Bytes> {
        let declared = body.size_hint().exact().map_or(limits::SUBMITTED_BYTES, |bytes| bytes as usize);
        let of_the_address = caller.transfer_memory.clone().acquire_many_owned(declared as u32).await;
        let mut upload = Transfer {
            _of_the_address: of_the_address.expect("the semaphore is never closed"),
            // An empty permit, to which each chunk adds its own.
            in_all: self.take_memory(0)?,
            bytes: Vec::new(),
        };
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            let frame = frame.map_err(|cause| Refusal::BadRequest(format!("the replay was cut short: {cause}")))?;
            let Some(chunk) = frame.data_ref() else { continue };
            if upload.bytes.len() + chunk.len() > limits::SUBMITTED_BYTES {
                return Err(Refusal::TooLarge);
            }
            upload.in_all.merge(self.take_memory(chunk.len())?);
            upload.bytes.extend_from_slice(chunk);
        }
        Ok(Bytes::from_owner(upload))
    }

    /// Counts an answer until its caller has read it, so that slow readers cannot fill the memory.
    pub fn hold_download(&self, caller: &Caller, bytes: Vec<u8>) -> Answer<Bytes> {
        // One that is larger than an address's share takes all of it.
        let share = bytes.len().min(limits::TRANSFER_BYTES_OF_AN_ADDRESS);
        let of_the_address = caller.transfer_memory.clone().try_acquire_many_owned(share as u32);
        let too_much = |_| Refusal::TooOften(format!("{} MiB in transfer", limits::TRANSFER_BYTES_OF_AN_ADDRESS >> 20));
        let of_the_address = of_the_address.map_err(too_much)?;
        let in_all = self.take_memory(bytes.len())?;
        Ok(Bytes::from_owner(Transfer { bytes, in_all, _of_the_address: of_the_address }))
    }

    fn take_memory(&self, bytes: usize) -> Answer<OwnedSemaphorePermit> {
        let permit = self.memory.clone().try_acquire_many_owned(bytes as u32);
        permit.map_err(|_| Refusal::Busy("too many replays are in transfer"))
    }
}
