//! One player's WebSocket, from the challenge until they leave.

use super::database::Admission;
use super::guest::{Guest, rate_limiter};
use super::lobby::Announcement;
use super::refusal::{Answer, Refusal};
use super::rooms::as_text;
use super::shutdown::ShutdownGuard;
use super::site::Site;
use crate::board::protocol::{Claim, Signed, ToPlayer, ToServer};
use crate::files::limits;
use axum::extract::ws::{Message, WebSocket};
use std::convert::Infallible;
use std::future::pending;
use std::time::{Duration, Instant};
use tokio::sync::broadcast;
use tokio::time::timeout;

const SILENCE_TIMEOUT: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS);
const JOIN_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
const PING_INTERVAL: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS / 3);
/// How often the database is asked whether a player may stay.
const RECHECK_INTERVAL: Duration = Duration::from_secs(10);
/// How often a player who waits for a map's room is tried there again.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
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

/// With a map, the player is put in its room at once, and hears no more of the lobby than its chat.
pub async fn visit(site: &Site, map: Option<&str>, mut socket: WebSocket, mut guard: ShutdownGuard) {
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

async fn join_and_relay(site: &Site, map: Option<&str>, socket: &mut WebSocket) -> Result<Infallible, End> {
    let challenge = new_challenge()?;
    tell(socket, &ToPlayer::Challenge(challenge.clone())).await?;
    let signed = read_join(socket).await?;
    // Before the name is claimed, so that a join which is refused stores nothing.
    map.map(|map| site.maps.find(map)).transpose()?;
    let (player, name) = Site::authenticate(&signed, Claim::Join(&challenge))?;
    let admission = site.database.admit(&player, name).await?;
    let others = site.lobby.visitors();
    let announcements = site.lobby.listen();
    let mut guest = Guest::new(site, &player, name);
    let greeting = match map {
        Some(map) => guest.enter_room(map)?,
        None => ToPlayer::Admitted(others),
    };
    tell(socket, &greeting).await?;
    if map.is_none() && admission == Admission::FromDatabase {
        tell_of_lost_records(site, &player, socket).await?;
    }
    // Side by side, so that a slow database holds up no pose.
    tokio::select! {
        end = relay(socket, guest, announcements, map.is_none()) => end,
        refusal = wait_for_refusal(site, &player, name, admission) => Err(refusal.into()),
    }
}

async fn tell_of_lost_records(site: &Site, player: &str, socket: &mut WebSocket) -> Result<(), End> {
    let losses = site.database.take_lost_records(player).await.map_err(Refusal::Database);
    for loss in losses.inspect_err(Refusal::log_fault).unwrap_or_default() {
        tell(socket, &ToPlayer::NewBest(Box::new(loss))).await?;
    }
    Ok(())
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

/// Passes messages both ways between the player and the others.
async fn relay(
    socket: &mut WebSocket,
    mut guest: Guest<'_>,
    mut announcements: broadcast::Receiver<Announcement>,
    hears_the_lobby: bool,
) -> Result<Infallible, End> {
    let message_limiter = rate_limiter(limits::ROOM_MESSAGES_A_SECOND);
    let mut pings = tokio::time::interval(PING_INTERVAL);
    let mut retries = tokio::time::interval(RETRY_INTERVAL);
    retries.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let mut last_heard = Instant::now();
    loop {
        let is_waiting_for_a_room = guest.seat.is_none();
        let mut answer = None;
        tokio::select! {
            // So that what the room said first is heard first.
            biased;
            text = if_any(guest.seat.as_mut().map(|seat| seat.messages.recv())) => {
                send(socket, Message::Text(text.map_err(|_| End::Gone)?)).await?;
            }
            announcement = announcements.recv() => {
                let announcement = announcement.map_err(|_| End::Gone)?;
                if announcement.is_chat || hears_the_lobby {
                    send(socket, Message::Text(announcement.text)).await?;
                }
            }
            result = if_any(guest.download.as_mut()) => answer = guest.end_download(result),
            _ = retries.tick(), if is_waiting_for_a_room => answer = guest.try_the_wanted_map(),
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
                if matches!(message, Message::Text(_)) {
                    answer = guest.take(parse(&message)?);
                }
            }
        }
        if let Some(answer) = answer {
            tell(socket, &answer).await?;
        }
    }
}

/// Without a future, it never ends.
async fn if_any<F: Future>(future: Option<F>) -> F::Output {
    match future {
        Some(future) => future.await,
        None => pending().await,
    }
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
