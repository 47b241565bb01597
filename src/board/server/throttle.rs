//! How much one address may ask of the server.

use super::refusal::{Answer, Refusal};
use crate::files::limits;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MINUTE: Duration = Duration::from_secs(60);
/// Further uploads from an address wait their turn, which bounds the memory that it can hold.
const UPLOADS_AT_ONCE: usize = 8;
/// Reading is far cheaper than judging a run.
const REQUESTS_A_RUN: u32 = 25;

/// Allows a number of things at once, and that number again over each period.
#[derive(Clone, Copy)]
pub struct Allowance {
    most: f64,
    period: Duration,
    left: f64,
    counted_at: Instant,
}

impl Allowance {
    pub fn new(most: u32, period: Duration) -> Self {
        Self { most: most.into(), period, left: most.into(), counted_at: Instant::now() }
    }

    pub fn take(&mut self) -> bool {
        let elapsed = std::mem::replace(&mut self.counted_at, Instant::now()).elapsed();
        self.left = (self.left + self.most * elapsed.div_duration_f64(self.period)).min(self.most);
        let has_one = self.left >= 1.0;
        self.left -= f64::from(has_one);
        has_one
    }
}

/// What is left to one address.
pub struct Caller {
    requests: Mutex<Allowance>,
    runs: Mutex<Allowance>,
    pub uploads: Semaphore,
    room_seats: Arc<Semaphore>,
}

impl Caller {
    pub fn count_request(&self) -> Answer<()> {
        count(&self.requests, "requests")
    }

    /// Joining a room counts too, because it also writes to the database.
    pub fn count_run(&self) -> Answer<()> {
        count(&self.runs, "runs and joins")
    }

    pub fn take_room_seat(&self) -> Answer<OwnedSemaphorePermit> {
        let too_many = |_| Refusal::TooOften(format!("{} connections to rooms", limits::ROOM_CONNECTIONS));
        self.room_seats.clone().try_acquire_owned().map_err(too_many)
    }
}

fn count(allowance: &Mutex<Allowance>, what: &str) -> Answer<()> {
    let mut allowance = allowance.lock().unwrap_or_else(PoisonError::into_inner);
    if allowance.take() { Ok(()) } else { Err(Refusal::TooOften(format!("{} {what} a minute", allowance.most))) }
}

pub struct Throttle {
    runs_a_minute: u32,
    callers: Mutex<HashMap<IpAddr, (Arc<Caller>, Instant)>>,
}

impl Throttle {
    pub fn new(runs_a_minute: u32) -> Self {
        Self { runs_a_minute, callers: Mutex::default() }
    }

    pub fn caller(&self, address: IpAddr) -> Arc<Caller> {
        // One household has a whole /64 of IPv6 addresses.
        let address = match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let fresh = || Caller {
            requests: Allowance::new(self.runs_a_minute.saturating_mul(REQUESTS_A_RUN), MINUTE).into(),
            runs: Allowance::new(self.runs_a_minute, MINUTE).into(),
            uploads: Semaphore::new(UPLOADS_AT_ONCE),
            room_seats: Semaphore::new(limits::ROOM_CONNECTIONS).into(),
        };
        let mut callers = self.callers.lock().unwrap_or_else(PoisonError::into_inner);
        let (caller, last_seen) = callers.entry(address).or_insert_with(|| (fresh().into(), Instant::now()));
        *last_seen = Instant::now();
        caller.clone()
    }

    /// Forgets, once a minute and for ever, the addresses that have all of their allowance back.
    pub async fn keep_tidy(&self) {
        loop {
            tokio::time::sleep(MINUTE).await;
            let mut callers = self.callers.lock().unwrap_or_else(PoisonError::into_inner);
            callers.retain(|_, (caller, last_seen)| last_seen.elapsed() < MINUTE || Arc::strong_count(caller) > 1);
        }
    }
}
