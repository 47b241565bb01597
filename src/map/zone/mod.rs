//! A timer zone as a map or zone file states it.

mod shavit;
mod stored;

pub(super) use shavit::ShavitZone;

use super::Entity;
use crate::collision::{Bounds, Vec3};
use crate::files::limits;
use crate::map::Track;
use crate::movement::View;
use serde::{Deserialize, Serialize};
use stored::StoredZone;

macro_rules! zone_kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum ZoneKind { $($(#[$doc])* $kind,)* }

        impl ZoneKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// As zone files and `info` spell it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }
        }
    };
}

zone_kinds! {
    Start "start",
    End "end",
    Stage "stage",
    Checkpoint "checkpoint",
    Teleport "teleport",
    /// Sends the player back to their stage's start, with the clock running.
    Respawn "respawn",
    Autobhop "autobhop",
    NoJump "nojump",
    /// Stops the clock.
    Stop "stop",
    /// Kills the player, who respawns at the track's start.
    Slay "slay",
    /// Lifts the style's key rules.
    Freestyle "freestyle",
    /// Horizontal speed is at most the zone's `value`.
    CustomSpeedLimit "customspeedlimit",
    /// Has no shape: its `destination` is the track's spawn.
    CustomSpawn "customspawn",
    /// The player cannot stand in it.
    Slide "slide",
    /// `sv_airaccelerate` is the zone's `value` while the player is in it.
    AirAccelerate "airaccel",
    /// Sets the gravity scale to the zone's `value`, which stays after leaving.
    Gravity "gravity",
    /// Sets the speed modifier to the zone's `value`, which stays after leaving.
    SpeedMod "speedmod",
    /// Does nothing but rename the player.
    Output "output",
    /// Sends the player back to the track's start, and stops the clock.
    BackToStart "backtostart",
    /// Lets the player through the stage's checkers.
    Validator "validator",
    /// Sends a player who has missed the stage's validator back to the stage's start.
    Checker "checker",
    NoDuck "noduck",
}

impl ZoneKind {
    /// The kinds that the zone editor draws: those that need no more than a box, a number and a destination.
    pub const DRAWN: [Self; 11] = [
        Self::Start,
        Self::End,
        Self::Stage,
        Self::Checkpoint,
        Self::Teleport,
        Self::Respawn,
        Self::Autobhop,
        Self::NoJump,
        Self::Stop,
        Self::Freestyle,
        Self::Slide,
    ];

    /// Whether it moves every player who enters it, or ends their run.
    pub fn sends_away(self) -> bool {
        matches!(self, Self::Teleport | Self::Respawn | Self::Slay | Self::Stop | Self::BackToStart)
    }

    /// Whether it acts by the zone's `value`.
    pub fn has_value(self) -> bool {
        matches!(self, Self::CustomSpeedLimit | Self::AirAccelerate | Self::Gravity | Self::SpeedMod)
    }
}

/// How a zone names the trigger whose shape it takes.
#[derive(Clone, Debug, PartialEq)]
pub enum ZoneTarget {
    Name(String),
    HammerId(String),
    Origin(Vec3),
}

impl ZoneTarget {
    pub fn names(&self, entity: &Entity) -> bool {
        match self {
            Self::Name(name) => !name.is_empty() && entity.name().eq_ignore_ascii_case(name),
            Self::HammerId(id) => entity.text("hammerid") == id,
            Self::Origin(origin) => entity.get("origin").is_some() && entity.origin().abs_diff_eq(*origin, 0.01),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredZone", into = "StoredZone")]
pub struct Zone {
    pub kind: ZoneKind,
    /// 0 for the main track, N for bonus N.
    pub track: Track,
    /// The stage or checkpoint number. The start zone is stage 1.
    pub number: u32,
    /// Its shape if it has no `target`, or the map lacks that.
    pub bounds: Bounds,
    pub target: Option<ZoneTarget>,
    /// Where a teleport zone sends the player, or where a start or stage begins.
    pub destination: Option<Vec3>,
    /// The way that the player faces there, if the map's own markers are not to decide.
    pub yaw: Option<f32>,
    /// How far down they look, if it has a `yaw`.
    pub pitch: f32,
    /// See [`ZoneKind::has_value`].
    pub value: f32,
    /// A zone from a server's timer has these. One of a RON map, the editor or a map's entities has none: there the
    /// start limit applies once, when the clock starts.
    pub server_rules: Option<ServerRules>,
}

impl Zone {
    pub fn new(kind: ZoneKind, track: Track, number: u32, bounds: Bounds) -> Self {
        Self {
            kind,
            track,
            number,
            bounds,
            target: None,
            destination: None,
            yaw: None,
            pitch: 0.0,
            value: 0.0,
            server_rules: None,
        }
    }

    /// The view at its `destination`, if the zone gives one.
    pub fn view(&self) -> Option<View> {
        self.yaw.map(|yaw| View { pitch: self.pitch, yaw })
    }

    /// Whether every number in it is within the limits. A file can hold any.
    pub(crate) fn is_in_range(&self) -> bool {
        let is_in_the_map = |point: Vec3| point.abs().cmple(Vec3::splat(limits::COORDINATE)).all();
        let corners_are_in_range =
            self.bounds.is_empty() || (is_in_the_map(self.bounds.min) && is_in_the_map(self.bounds.max));
        let own_limit = self.server_rules.as_ref().and_then(|rules| rules.start_speed_limit);
        corners_are_in_range
            && self.destination.is_none_or(is_in_the_map)
            && self.value.is_finite()
            && self.yaw.is_none_or(f32::is_finite)
            && own_limit.is_none_or(f32::is_finite)
            && self.pitch.abs() <= View::MAX_PITCH
    }

    /// Whether a run could go otherwise without it. A checkpoint only takes a split, unless it renames the player.
    pub(crate) fn decides_a_run(&self) -> bool {
        self.kind != ZoneKind::Checkpoint || self.server_rules.as_ref().is_some_and(|rules| rules.rename.is_some())
    }
}

/// What a server's timer says about a zone, beyond its type and shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerRules {
    pub speed: SpeedRules,
    /// In place of `sv_start_speed_limit`, for a start or stage. 0 is no limit.
    pub start_speed_limit: Option<f32>,
    /// Whether a zone that is a map's trigger acts even on a player whom that trigger's filter turns away.
    pub ignores_filter: bool,
    pub name_test: Option<NameTest>,
    pub rename: Option<Rename>,
}

/// What a start, stage or teleport zone does to speed: the bits of the shavit timer's `speedlimit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeedRules(pub u32);

impl SpeedRules {
    pub(super) const NONE: u32 = 0;
    pub(super) const LIMIT: u32 = 1;
    const STOP_HOPS: u32 = 2;
    const NO_JUMP: u32 = 4;
    const LIMIT_TO_A_THIRD: u32 = 8;
    const TIME_JUMPS: u32 = 16;
    const STOP_ON_TELEPORT: u32 = 32;

    /// If a horizontal speed over the limit is cut on every tick inside, the share of the limit that it is cut to.
    pub fn cuts_to(self) -> Option<f32> {
        if self.0 & Self::LIMIT_TO_A_THIRD != 0 {
            Some(1.0 / 3.0)
        } else if self.0 & Self::LIMIT != 0 {
            Some(1.0)
        } else {
            None
        }
    }

    /// Whether a jump on the tick after landing loses all horizontal speed.
    pub fn stops_hops(self) -> bool {
        self.0 & Self::STOP_HOPS != 0
    }

    pub fn forbids_jumps(self) -> bool {
        self.0 & Self::NO_JUMP != 0
    }

    /// Whether the zone holds the clock at zero only while the player has no vertical speed.
    pub fn times_jumps(self) -> bool {
        self.0 & Self::TIME_JUMPS != 0
    }

    pub fn stops_on_teleport(self) -> bool {
        self.0 & Self::STOP_ON_TELEPORT != 0
    }
}

impl Default for SpeedRules {
    fn default() -> Self {
        Self(Self::LIMIT | Self::STOP_HOPS)
    }
}

/// The zone acts only on a player who has this name, or only on one who does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NameTest {
    pub text: String,
    /// Whether it is the player's class that is tested.
    pub is_class: bool,
    pub must_match: bool,
}

/// The zone gives the player a name or a class, for other zones and the map's filters to test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rename {
    pub text: String,
    pub sets_name: bool,
    pub sets_class: bool,
    /// Otherwise on entering.
    pub on_leaving: bool,
}
