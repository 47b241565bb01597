//! One player's WebSocket, from the challenge until they leave their room.

use super::refusal::{Answer, Refusal};
use super::rooms::as_text;
use super::site::Site;
use super::throttle::Allowance;
use crate::board::protocol::{Claim, ToPlayer, ToServer, checked_chat};
use crate::files::limits;
use axum::extract::ws::{Message, WebSocket};
use std::time::{Duration, Instant};
use tokio::time::timeout;

const SILENCE: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS);
const PING_INTERVAL: Duration = Duration::from_secs(limits::ROOM_SILENCE_SECONDS / 3);
/// The time over which messages and chat are counted, long enough for a burst after a stall on the line.
const PERIOD_SECONDS: u32 = 10;

/// The line has dropped, or the player has left it.
struct Gone;

pub async fn visit(site: &Site, map: &str, mut socket: WebSocket) {
    let Ok(Err(refusal)) = stay(site, map, &mut socket).await else { return };
    // After a notice, the player tries again.
    let is_passing =
        matches!(refusal, Refusal::Busy(_) | Refusal::Fault(_) | Refusal::Database(_) | Refusal::TooOften(_));
    _ = tell(&mut socket, &(if is_passing { ToPlayer::Notice } else { ToPlayer::Refused })(refusal.told())).await;
    // Closing with their messages unread would reset the line, and lose the reason.
    _ = send(&mut socket, Message::Close(None)).await;
    _ = timeout(PING_INTERVAL, async { while let Some(Ok(_)) = socket.recv().await {} }).await;
}

async fn stay(site: &Site, map: &str, socket: &mut WebSocket) -> Result<Answer<()>, Gone> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|_| Gone)?;
    let challenge = hex::encode(random);
    tell(socket, &ToPlayer::Challenge(challenge.clone())).await?;
    let first = timeout(PING_INTERVAL, socket.recv()).await.ok().flatten().and_then(Result::ok).ok_or(Gone)?;
    let entry = async {
        let ToServer::Join(signed) = read(&first)? else {
            return Err(Refusal::BadRequest("the first message must be a join".to_owned()));
        };
        let map = &site.maps.find(map)?.name;
        let (player, name) = Site::recognise(&signed, Claim::Join(&challenge))?;
        site.database.greet(&player, name).await?;
        Ok((player, site.rooms.enter(map, name)?))
    };
    let (player, (mut seat, welcome)) = match entry.await {
        Ok(entry) => entry,
        Err(refusal) => return Ok(Err(refusal)),
    };
    tell(socket, &welcome).await?;

    let period = Duration::from_secs(PERIOD_SECONDS.into());
    let mut messages = Allowance::new(limits::ROOM_MESSAGES_A_SECOND * PERIOD_SECONDS, period);
    let mut chat = Allowance::new(limits::CHAT_LINES_A_SECOND * PERIOD_SECONDS, period);
    let (mut pings, mut last_heard) = (tokio::time::interval(PING_INTERVAL), Instant::now());
    loop {
        let message = tokio::select! {
            text = seat.heard.recv() => {
                send(socket, Message::Text(text.map_err(|_| Gone)?)).await?;
                continue;
            }
            _ = pings.tick() => {
                if site.database.is_removed(&player).await.unwrap_or(false) {
                    return Ok(Err(Refusal::Removed("this player")));
                }
                send(socket, Message::Ping(Default::default())).await?;
                if last_heard.elapsed() < SILENCE { continue } else { return Err(Gone) }
            }
            message = socket.recv() => message.and_then(Result::ok).ok_or(Gone)?,
        };
        last_heard = Instant::now();
        if !messages.take() {
            return Ok(Err(Refusal::TooOften(format!("{} messages a second", limits::ROOM_MESSAGES_A_SECOND))));
        }
        if !matches!(message, Message::Text(_)) {
            continue;
        }
        match read(&message) {
            Ok(ToServer::Pose(pose)) => seat.show(pose),
            Ok(ToServer::Chat(text)) => match checked_chat(&text) {
                Ok(text) if chat.take() => seat.say(text),
                Ok(_) => {
                    tell(socket, &ToPlayer::Notice("you are past the limit on chat: wait a moment".into())).await?
                }
                Err(fault) => tell(socket, &ToPlayer::Notice(fault.to_string())).await?,
            },
            Ok(ToServer::Join(_)) => {}
            Err(refusal) => return Ok(Err(refusal)),
        }
    }
}

fn read(message: &Message) -> Answer<ToServer> {
    serde_json::from_str(message.to_text().unwrap_or_default())
        .map_err(|cause| Refusal::BadRequest(format!("a message cannot be read: {cause}")))
}

async fn tell(socket: &mut WebSocket, message: &ToPlayer) -> Result<(), Gone> {
    send(socket, Message::Text(as_text(message))).await
}

async fn send(socket: &mut WebSocket, message: Message) -> Result<(), Gone> {
    timeout(SILENCE, socket.send(message)).await.ok().and_then(Result::ok).ok_or(Gone)
}
