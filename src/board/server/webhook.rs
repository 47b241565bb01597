//! Posts each new record to a Discord channel.

use super::lobby::Lobby;
use crate::board::protocol::{NewBest, Standing, ToPlayer};
use crate::board::words::board_in_words;
use crate::files::{Error, Result};
use crate::runs::format_time;
use crate::web::web_client;
use serde_json::{Value, json};
use std::time::Duration;
use tokio::sync::mpsc;
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(10);
/// Discord takes 30 messages a minute.
const PAUSE: Duration = Duration::from_secs(2);
const MOST_WAITING: usize = 64;
/// Discord's flag for a message whose links get no previews.
const SUPPRESS_EMBEDS: u32 = 1 << 2;

/// Whoever knows its address can post, so no message repeats that.
#[derive(Clone)]
pub struct Webhook(Url);

impl Webhook {
    pub fn at(address: &str) -> Result<Self> {
        let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| Error::new("the webhook must be an http or https URL"))
    }

    /// Runs for ever.
    pub async fn post_records(&self, lobby: &Lobby) {
        let (queue, mut waiting) = mpsc::channel(MOST_WAITING);
        let mut announcements = lobby.listen();
        let gather = async {
            loop {
                // Another server posts its own records.
                if let Ok(heard) = announcements.recv().await
                    && !heard.is_a_peers
                    && let Ok(ToPlayer::NewBest(best)) = serde_json::from_str(&heard.text)
                    && let Some(message) = message_for(&best)
                    && queue.try_send(message).is_err()
                {
                    tracing::warn!("a record was not posted, because {MOST_WAITING} are waiting");
                }
            }
        };
        let post = async {
            while let Some(message) = waiting.recv().await {
                let webhook = self.clone();
                _ = tokio::task::spawn_blocking(move || webhook.post(&message)).await;
                tokio::time::sleep(PAUSE).await;
            }
        };
        tokio::join!(gather, post);
    }

    fn post(&self, message: &Value) {
        let agent: ureq::Agent = web_client().timeout_global(Some(TIMEOUT)).build().into();
        match agent.post(self.0.as_str()).content_type("application/json").send(message.to_string()) {
            Ok(answer) if answer.status().is_success() => {}
            Ok(answer) => tracing::warn!("the webhook refused a record with status {}", answer.status()),
            Err(_) => tracing::warn!("the webhook cannot be reached"),
        }
    }
}

/// Only for the record of a whole track.
fn message_for(NewBest { standing: Standing { board, entry }, beaten }: &NewBest) -> Option<Value> {
    if entry.rank != 1 || board.course.stage.is_some() {
        return None;
    }
    let mut text = format!("{} set the record on {}: {}", entry.player, board_in_words(board), format_time(entry.time));
    if let Some(beaten) = beaten {
        text += &format!(", {} ahead of {}", format_time(beaten.time - entry.time), beaten.player);
    }
    Some(json!({ "content": as_plain_text(&text), "allowed_mentions": { "parse": [] }, "flags": SUPPRESS_EMBEDS }))
}

/// With a backslash before it, no sign begins markup, a link or a mention.
fn as_plain_text(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        if letter.is_ascii_punctuation() {
            plain.push('\\');
        }
        plain.push(letter);
    }
    plain
}
