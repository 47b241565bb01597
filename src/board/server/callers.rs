//! How much one address may ask of the server.

use super::refusal::{Answer, Refusal};
use crate::files::limits;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MINUTE: Duration = Duration::from_secs(60);
/// How many requests an address may make for each run that it may send. Reading is far cheaper than judging a run.
const REQUESTS_PER_RUN: NonZeroU32 = NonZeroU32::new(25).unwrap();
/// One household has a whole /64 of IPv6 addresses, so only these bits tell callers apart.
const IPV6_NETWORK_MASK: u128 = u128::MAX << 64;

/// The rate limits and caps of one address.
pub struct Caller {
    requests: RateLimit,
    runs: RateLimit,
    connections: Arc<Semaphore>,
    room_connections: Arc<Semaphore>,
    /// One permit a byte.
    pub transfer_memory: Arc<Semaphore>,
}

impl Caller {
    pub fn count_request(&self) -> Answer<()> {
        self.requests.count("requests")
    }

    /// Joining a room counts too, because it may also write to the database.
    pub fn count_run(&self) -> Answer<()> {
        self.runs.count("runs and joins")
    }

    pub fn take_connection(&self) -> Option<OwnedSemaphorePermit> {
        self.connections.clone().try_acquire_owned().ok()
    }

    pub fn take_room_connection(&self) -> Answer<OwnedSemaphorePermit> {
        let too_many = |_| Refusal::TooOften(format!("{} connections to rooms", limits::ROOM_CONNECTIONS));
        self.room_connections.clone().try_acquire_owned().map_err(too_many)
    }

    fn holds_any_permit(&self) -> bool {
        // Each permit keeps a reference to its semaphore.
        let semaphores = [&self.connections, &self.room_connections, &self.transfer_memory];
        semaphores.into_iter().any(|semaphore| Arc::strong_count(semaphore) > 1)
    }
}

struct RateLimit {
    per_minute: NonZeroU32,
    limiter: DefaultDirectRateLimiter,
}

impl RateLimit {
    fn new(per_minute: NonZeroU32) -> Self {
        Self { per_minute, limiter: RateLimiter::direct(Quota::per_minute(per_minute)) }
    }

    fn count(&self, what: &str) -> Answer<()> {
        self.limiter.check().map_err(|_| Refusal::TooOften(format!("{} {what} a minute", self.per_minute)))
    }
}

pub struct Callers {
    runs_a_minute: NonZeroU32,
    connections_each: usize,
    by_address: Mutex<HashMap<IpAddr, RecentCaller>>,
}

struct RecentCaller {
    caller: Arc<Caller>,
    last_seen: Instant,
}

impl Callers {
    pub fn new(runs_a_minute: NonZeroU32, connections_each: usize) -> Self {
        Self { runs_a_minute, connections_each, by_address: Mutex::default() }
    }

    pub fn at(&self, address: IpAddr) -> Arc<Caller> {
        let address = match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & IPV6_NETWORK_MASK).into(),
            address => address,
        };
        let mut callers = self.by_address.lock().unwrap_or_else(PoisonError::into_inner);
        let recent = callers
            .entry(address)
            .or_insert_with(|| RecentCaller { caller: self.new_caller(), last_seen: Instant::now() });
        recent.last_seen = Instant::now();
        recent.caller.clone()
    }

    fn new_caller(&self) -> Arc<Caller> {
        Arc::new(Caller {
            requests: RateLimit::new(self.runs_a_minute.saturating_mul(REQUESTS_PER_RUN)),
            runs: RateLimit::new(self.runs_a_minute),
            connections: Semaphore::new(self.connections_each).into(),
            room_connections: Semaphore::new(limits::ROOM_CONNECTIONS).into(),
            transfer_memory: Semaphore::new(limits::TRANSFER_BYTES_OF_AN_ADDRESS).into(),
        })
    }

    /// Forgets, once a minute and for ever, the addresses against which nothing counts any more.
    pub async fn forget_idle(&self) {
        loop {
            tokio::time::sleep(MINUTE).await;
            let mut callers = self.by_address.lock().unwrap_or_else(PoisonError::into_inner);
            callers.retain(|_, recent| recent.last_seen.elapsed() < MINUTE || recent.caller.holds_any_permit());
        }
    }
}
