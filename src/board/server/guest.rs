//! A player who has been let in: where they are, and what comes of each message of theirs.

use super::lobby::Pass;
use super::refusal::Answer;
use super::rooms::Seat;
use super::site::Site;
use crate::board::protocol::{ToPlayer, ToServer, checked_chat, printable};
use crate::files::{Result, limits};
use crate::map::is_map_name;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use std::num::NonZeroU32;
use std::pin::Pin;

/// This many seconds' worth of messages may come at once, as they do after the network stalls.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();

type Download<'a> = Pin<Box<dyn Future<Output = Result<()>> + Send + 'a>>;

pub struct Guest<'a> {
    site: &'a Site,
    pass: Pass<'a>,
    /// Nothing while they are on a map that the server lacks.
    pub seat: Option<Seat<'a>>,
    /// The map whose room they have asked for and are not in yet.
    wanted_map: Option<String>,
    /// They asked for it too soon after other deeds, and have had no answer.
    is_answer_owed: bool,
    /// That of the wanted map, from the library.
    pub download: Option<Download<'a>>,
    chat_limiter: DefaultDirectRateLimiter,
    /// For all else that the others are told of, but poses and readouts.
    deed_limiter: DefaultDirectRateLimiter,
}

pub fn rate_limiter(per_second: u32) -> DefaultDirectRateLimiter {
    let per_second = NonZeroU32::new(per_second).expect("no limit is zero");
    RateLimiter::direct(Quota::per_second(per_second).allow_burst(per_second.saturating_mul(BURST_SECONDS)))
}

fn notice(text: impl AsRef<str>) -> Option<ToPlayer> {
    Some(ToPlayer::Notice(printable(text.as_ref())))
}

impl<'a> Guest<'a> {
    pub fn new(site: &'a Site, player_id: &str, name: &str) -> Self {
        Self {
            site,
            pass: site.lobby.enter(player_id, name),
            seat: None,
            wanted_map: None,
            is_answer_owed: false,
            download: None,
            chat_limiter: rate_limiter(limits::CHAT_LINES_A_SECOND),
            deed_limiter: rate_limiter(limits::CHAT_LINES_A_SECOND),
        }
    }

    /// Gives the welcome.
    pub fn enter_room(&mut self, map: &str) -> Answer<ToPlayer> {
        let map = &self.site.maps.find(map)?.name;
        let (seat, welcome) = self.site.rooms.enter(map, &self.pass.visitor.player)?;
        self.seat = Some(seat);
        self.wanted_map = None;
        self.pass.move_to(Some(map));
        Ok(welcome)
    }

    /// Gives the answer for the player alone, if there is one.
    pub fn take(&mut self, message: ToServer) -> Option<ToPlayer> {
        match (message, &self.seat) {
            (ToServer::Chat(text), _) => return self.say(&text),
            (ToServer::Play(map), _) => return self.play(map),
            (ToServer::Join(_), _) | (_, None) => {}
            (ToServer::Pose(pose), Some(seat)) => seat.show(pose),
            (ToServer::Readout(readout), Some(seat)) => seat.show_readout(readout),
            (ToServer::FinishRace, Some(seat)) => seat.finish_race(),
            (ToServer::Watch(None), Some(seat)) => seat.watch(None),
            _ if self.deed_limiter.check().is_err() => return notice("that was too soon: wait a moment"),
            (ToServer::Watch(watched), Some(seat)) => seat.watch(watched),
            (ToServer::StartRace, Some(seat)) => return seat.start_race().err().and_then(notice),
            (ToServer::Share(position), Some(seat)) if position.is_in_range() => seat.share(position),
            (ToServer::Share(_), _) => return notice("a number of that position is out of range"),
        }
        None
    }

    fn say(&self, text: &str) -> Option<ToPlayer> {
        match checked_chat(text) {
            Ok(text) if self.chat_limiter.check().is_ok() => {
                self.site
                    .lobby
                    .announce(&ToPlayer::Chat { name: self.pass.visitor.player.clone(), text: text.to_owned() });
                None
            }
            Ok(_) => notice("you are past the limit on chat: wait a moment"),
            Err(fault) => notice(fault.to_string()),
        }
    }

    /// One who changes maps too often waits for [`Self::try_the_wanted_map`].
    fn play(&mut self, map: String) -> Option<ToPlayer> {
        self.seat = None;
        self.download = None;
        self.wanted_map = Some(map.clone());
        self.is_answer_owed = self.deed_limiter.check().is_err();
        if self.is_answer_owed {
            return None;
        }
        let refusal = match self.enter_room(&map) {
            Ok(welcome) => return Some(welcome),
            Err(refusal) => refusal,
        };
        self.pass.move_to(None);
        match &self.site.fetcher {
            Some(fetcher) if !refusal.is_temporary() && is_map_name(&map.to_lowercase()) => {
                let text = format!("the server looks for {map} in the library");
                self.download = Some(Box::pin(async move { fetcher.fetch(&map).await }));
                notice(text)
            }
            _ => notice(format!("you are in no room, because {refusal}")),
        }
    }

    /// A map may turn up in the server's folders at any time, and a full room may get a free seat.
    pub fn try_the_wanted_map(&mut self) -> Option<ToPlayer> {
        let map = self.wanted_map.clone()?;
        if self.is_answer_owed { self.play(map) } else { self.enter_room(&map).ok() }
    }

    pub fn end_download(&mut self, result: Result<()>) -> Option<ToPlayer> {
        self.download = None;
        notice(format!("the server cannot fetch your map: {}", result.err()?.in_one_line()))
    }
}
