//! What a RON map may say. Numbers are checked as they are read, so that an error points at the one at fault.

use crate::collision::Vec3;
use crate::files::{Error, Result, limits};
use crate::map::cvars::Cvars;
use crate::map::{Theme, Track, ZoneKind};
use serde::Deserialize;
use std::collections::BTreeMap;

/// A finite number no larger than a map.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f32")]
pub struct Number(pub f32);

impl TryFrom<f32> for Number {
    type Error = String;

    fn try_from(number: f32) -> std::result::Result<Self, String> {
        let limit = limits::COORDINATE;
        if number.abs() <= limit {
            Ok(Self(number))
        } else {
            Err(format!("`{number}` is not a number from -{limit} to {limit}"))
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(from = "[Number; 3]")]
pub struct Triple(pub Vec3);

impl From<[Number; 3]> for Triple {
    fn from(numbers: [Number; 3]) -> Self {
        Self(Vec3::from_array(numbers.map(|number| number.0)))
    }
}

#[derive(Deserialize)]
#[serde(rename = "Map")]
pub struct VersionOnly {
    pub version: u32,
}

#[derive(Deserialize)]
#[serde(rename = "Map", deny_unknown_fields)]
pub struct MapFile {
    pub version: u32,
    #[serde(default)]
    pub description: String,
    pub author: Option<String>,
    pub tier: Option<u8>,
    #[serde(default)]
    pub cvars: Cvars,
    #[serde(default)]
    pub theme: Theme,
    pub items: Vec<Item>,
}

impl MapFile {
    pub fn check_theme(&self) -> Result<()> {
        let theme = &self.theme;
        let shares = [
            ("zenith", theme.zenith),
            ("horizon", theme.horizon),
            ("nadir", theme.nadir),
            ("sun", theme.sun),
            ("ramp", theme.ramp),
            ("floor", theme.floor),
            ("wall", theme.wall),
            ("grid", theme.grid),
            ("clouds", [theme.clouds; 3]),
            ("stars", [theme.stars; 3]),
            ("grid_glow", [theme.grid_glow; 3]),
        ];
        let fault = match shares.iter().find(|(_, shares)| !shares.iter().all(|share| (0.0..=1.0).contains(share))) {
            Some((name, _)) => format!("`{name}` takes numbers from 0 to 1"),
            None if Vec3::from(theme.sun_direction).try_normalize().is_none() => {
                "`sun_direction` is no direction".into()
            }
            None if !(theme.haze_distance.is_finite() && theme.haze_distance > 0.0) => {
                "`haze_distance` must be above 0".into()
            }
            None => return Ok(()),
        };
        Err(Error::new(format!("the theme's {fault}")))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum Substance {
    #[default]
    Solid,
    /// Solid, and not drawn.
    Clip,
    /// Drawn, and not solid.
    Air,
    Water,
    Slime,
    Ladder,
}

/// How a shape looks and what it is made of. What is left out comes from the group around it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Appearance {
    pub colour: Option<Triple>,
    pub glow: Option<bool>,
    pub made_of: Option<Substance>,
}

/// Declares an item that also has the fields of an [`Appearance`]. RON cannot flatten one struct into another.
macro_rules! with_appearance {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
            #[serde(alias = "color")]
            colour: Option<Triple>,
            glow: Option<bool>,
            made_of: Option<Substance>,
        }

        impl $name {
            pub fn appearance(&self, outer: Appearance) -> Appearance {
                Appearance { colour: self.colour.or(outer.colour), glow: self.glow.or(outer.glow), made_of: self.made_of.or(outer.made_of) }
            }
        }
    )*};
}

with_appearance! {
    Block {
        after: Option<String>,
        offset: Option<Triple>,
        from: Triple,
        to: Triple,
    }
    Ramp {
        name: Option<String>,
        at: Option<Triple>,
        after: Option<String>,
        offset: Option<Triple>,
        flight: Option<Number>,
        speed: Option<Number>,
        length: Number,
        height: Option<Number>,
        angle: Option<Number>,
        yaw: Option<Number>,
        pitch: Option<Number>,
        #[serde(default)] turn: Number,
        bend: Option<Number>,
        sides: Option<Sides>,
        pieces: Option<u32>,
    }
    Brush {
        #[serde(default)] points: Vec<Triple>,
        #[serde(default)] planes: Vec<[Triple; 3]>,
    }
    Group {
        after: Option<String>,
        offset: Option<Triple>,
        #[serde(default)] mirror: bool,
        #[serde(default)] square: bool,
        #[serde(default)] at: Triple,
        #[serde(default)] yaw: Number,
        copies: Option<u32>,
        #[serde(default)] step: Triple,
        #[serde(default)] step_yaw: Number,
        items: Vec<Item>,
    }
}

/// Which sides of a ramp's ridge slope, looking along it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum Sides {
    #[default]
    Both,
    Left,
    Right,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Item {
    Box(Block),
    Ramp(Ramp),
    Brush(Brush),
    Group(Group),
    Spawn {
        at: Triple,
        #[serde(default)]
        yaw: Number,
    },
    Zone(Zone),
    Teleport {
        after: Option<String>,
        offset: Option<Triple>,
        from: Triple,
        to: Triple,
        target: String,
        #[serde(default)]
        stop: bool,
    },
    Booster {
        after: Option<String>,
        offset: Option<Triple>,
        from: Triple,
        to: Triple,
        velocity: Triple,
    },
    Hint {
        after: Option<String>,
        offset: Option<Triple>,
        from: Triple,
        to: Triple,
        text: String,
    },
    Entity(Entity),
}

/// The end of a ramp, from which an item's numbers are measured.
pub struct Anchor<'a> {
    /// Without a name, it is the ramp before.
    pub after: Option<&'a str>,
    pub offset: Vec3,
}

impl Item {
    /// A ramp has none: it takes over more from the one that it follows than its place.
    pub fn anchor(&self) -> Option<Anchor<'_>> {
        let (after, offset) = match self {
            Self::Box(Block { after, offset, .. })
            | Self::Group(Group { after, offset, .. })
            | Self::Zone(Zone { after, offset, .. })
            | Self::Teleport { after, offset, .. }
            | Self::Booster { after, offset, .. }
            | Self::Hint { after, offset, .. } => (after.as_deref(), *offset),
            Self::Ramp(_) | Self::Brush(_) | Self::Spawn { .. } | Self::Entity(_) => return None,
        };
        let is_anchored = after.is_some() || offset.is_some();
        is_anchored.then(|| Anchor { after, offset: offset.unwrap_or_default().0 })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub after: Option<String>,
    pub offset: Option<Triple>,
    pub kind: ZoneKind,
    pub from: Triple,
    pub to: Triple,
    #[serde(default)]
    pub track: Track,
    #[serde(default)]
    pub number: u32,
    /// The speed limit, air acceleration, gravity or speed modifier, for a kind that has one.
    pub value: Option<Number>,
    pub destination: Option<Triple>,
    #[serde(default)]
    pub yaw: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entity {
    pub class: String,
    pub name: Option<String>,
    pub at: Option<Triple>,
    #[serde(default)]
    pub angles: Triple,
    #[serde(default)]
    pub keys: BTreeMap<String, String>,
    #[serde(default)]
    pub outputs: Vec<(String, String)>,
    #[serde(default)]
    pub items: Vec<Item>,
}
