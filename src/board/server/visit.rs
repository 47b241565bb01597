//! One player's WebSocket, from the challenge until they leave their room.

use super::database::Admission;
use super::refusal::{Answer, Refusal};
use super::rooms::{Seat, as_text};
use super::shutdown::ShutdownGuard;
use super::site::Site;
use crate::board::protocol::{Claim, Signed, ToPlayer, ToServer, checked_chat};
use crate::files::limits;
use axum::extract::ws::{Message, WebSocket};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use std::convert::Infallible;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};
use tokio::time::timeout;

const SILENCE_TIMEOUT: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS);
const JOIN_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
const PING_INTERVAL: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS / 3);
/// How often the database is asked whether a player may stay.
const RECHECK_INTERVAL: Duration = Duration::from_secs(10);
/// This many seconds' worth of messages may come at once, as they do after the network stalls.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// Enough that no challenge is ever given twice.
const CHALLENGE_BYTES: usize = 16;

/// Why a visit is over.
enum End {
    /// The connection has dropped, or the player has closed it.
    Gone,
    Refused(Refusal),
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub async fn visit(site: &Site, map: &str, mut socket: WebSocket, mut guard: ShutdownGuard) {
    let end = tokio::select! {
        Err(end) = join_and_relay(site, map, &mut socket) => end,
        () = guard.stopping() => End::Refused(Refusal::Stopping),
    };
    if let End::Refused(refusal) = end {
        _ = timeout(CLOSE_TIMEOUT, close_with_reason(&mut socket, refusal)).await;
    }
}

async fn close_with_reason(socket: &mut WebSocket, refusal: Refusal) -> Result<(), End> {
    let reason = refusal.log_and_explain();
    // The game connects again after a notice, but not after a refusal.
    let message = if refusal.is_temporary() { ToPlayer::Notice(reason) } else { ToPlayer::Refused(reason) };
    tell(socket, &message).await?;
    send(socket, Message::Close(None)).await?;
    // Closing with their messages unread would reset the connection, and lose the reason.
    while let Some(Ok(_)) = socket.recv().await {}
    Ok(())
}

async fn join_and_relay(site: &Site, map: &str, socket: &mut WebSocket) -> Result<Infallible, End> {
    let challenge = new_challenge()?;
    tell(socket, &ToPlayer::Challenge(challenge.clone())).await?;
    let signed = read_join(socket).await?;
    let map = &site.maps.find(map)?.name;
    let (player, name) = Site::authenticate(&signed, Claim::Join(&challenge))?;
    let admission = site.database.admit(&player, name).await?;
    let (seat, welcome) = site.rooms.enter(map, name)?;
    tell(socket, &welcome).await?;
    // Side by side, so that a slow database holds up no pose.
    tokio::select! {
        end = relay(socket, seat) => end,
        refusal = wait_for_refusal(site, &player, name, admission) => Err(refusal.into()),
    }
}

fn new_challenge() -> Answer<String> {
    let mut random = [0; CHALLENGE_BYTES];
    getrandom::fill(&mut random).map_err(|cause| Refusal::Fault(format!("there are no random numbers: {cause}")))?;
    Ok(hex::encode(random))
}

async fn read_join(socket: &mut WebSocket) -> Result<Signed, End> {
    let Ok(Some(Ok(first))) = timeout(JOIN_TIMEOUT, socket.recv()).await else { return Err(End::Gone) };
    match parse(&first)? {
        ToServer::Join(signed) => Ok(signed),
        _ => Err(Refusal::BadRequest("the first message must be a join".to_owned()).into()),
    }
}

/// Returns if the host removes the player, or if a name that was taken on trust turns out to be another's.
async fn wait_for_refusal(site: &Site, player: &str, name: &str, mut admission: Admission) -> Refusal {
    loop {
        tokio::time::sleep(RECHECK_INTERVAL).await;
        if admission == Admission::FromMemory {
            match site.database.admit(player, name).await {
                Ok(renewed) => admission = renewed,
                Err(refusal) => return refusal,
            }
        } else if let Ok(true) = site.database.is_removed(player).await {
            return Refusal::Removed("this player");
        }
    }
}

/// Passes messages both ways between the player and the room.
async fn relay(socket: &mut WebSocket, mut seat: Seat<'_>) -> Result<Infallible, End> {
    let message_limiter = rate_limiter(limits::ROOM_MESSAGES_A_SECOND);
    let chat_limiter = rate_limiter(limits::CHAT_LINES_A_SECOND);
    let mut pings = tokio::time::interval(PING_INTERVAL);
    let mut last_heard = Instant::now();
    loop {
        tokio::select! {
            text = seat.messages.recv() => {
                let text = text.map_err(|_| End::Gone)?;
                send(socket, Message::Text(text)).await?;
            }
            _ = pings.tick() => {
                if last_heard.elapsed() >= SILENCE_TIMEOUT {
                    return Err(End::Gone);
                }
                send(socket, Message::Ping(Default::default())).await?;
            }
            message = socket.recv() => {
                let Some(Ok(message)) = message else { return Err(End::Gone) };
                last_heard = Instant::now();
                if message_limiter.check().is_err() {
                    let limit = format!("{} messages a second", limits::ROOM_MESSAGES_A_SECOND);
                    return Err(Refusal::TooOften(limit).into());
                }
                if let Some(notice) = pass_on(&message, &seat, &chat_limiter)? {
                    tell(socket, &ToPlayer::Notice(notice)).await?;
                }
            }
        }
    }
}

/// Returns a notice for the player if the message is not passed on.
fn pass_on(message: &Message, seat: &Seat, chat_limiter: &DefaultDirectRateLimiter) -> Answer<Option<String>> {
    if !matches!(message, Message::Text(_)) {
        return Ok(None);
    }
    match parse(message)? {
        ToServer::Pose(pose) => seat.show(pose),
        ToServer::Chat(text) => match checked_chat(&text) {
            Ok(text) if chat_limiter.check().is_ok() => seat.say(text),
            Ok(_) => return Ok(Some("you are past the limit on chat: wait a moment".to_owned())),
            Err(fault) => return Ok(Some(fault.to_string())),
        },
        ToServer::Join(_) => {}
    }
    Ok(None)
}

fn rate_limiter(per_second: u32) -> DefaultDirectRateLimiter {
    let per_second = NonZeroU32::new(per_second).expect("no limit is zero");
    RateLimiter::direct(Quota::per_second(per_second).allow_burst(per_second.saturating_mul(BURST_SECONDS)))
}

fn parse(message: &Message) -> Answer<ToServer> {
    serde_json::from_str(message.to_text().unwrap_or_default())
        .map_err(|cause| Refusal::BadRequest(format!("a message cannot be read: {cause}")))
}

async fn tell(socket: &mut WebSocket, message: &ToPlayer) -> Result<(), End> {
    send(socket, Message::Text(as_text(message))).await
}

/// The connection's own timeout ends a send to a player who has stopped reading.
async fn send(socket: &mut WebSocket, message: Message) -> Result<(), End> {
    socket.send(message).await.map_err(|_| End::Gone)
}
