//! The cvars that decide how a run goes. Records and replays store those that differ from the defaults here,
//! so a released default never changes.

use super::cvar::Kind::{Choice, Flag, Real, Whole};
use super::cvar::{Cvar, Field, Slot, Value, find_cvar};
use crate::files::{Error, Result};
use crate::movement::{Parameters, Style};
use std::collections::BTreeMap;

/// The values of the `sv_` cvars that a simulation runs under.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    #[doc(hidden)]
    pub movement: Parameters,
    pub(crate) start_speed_limit: f32,
    pub(crate) start_hops: bool,
    pub(crate) round_timers: bool,
    pub(crate) trigger_hurt: bool,
    pub(crate) csgo_teleports: bool,
    pub(crate) style: Style,
    /// A bit for each cvar that a layer above the map has set, and that the map so cannot change.
    pinned: u64,
}

const _: () = assert!(RULE_CVARS.len() <= u64::BITS as usize, "`Rules::pinned` needs a bit for each rule");

macro_rules! rule_cvars {
    ($($name:ident => $($field:ident).+, $kind:expr, $default:literal, $help:literal;)*) => {
        pub(super) static RULE_CVARS: &[Cvar] = &[$(Cvar {
            name: stringify!($name),
            kind: $kind,
            default: $default,
            help: $help,
            slot: Slot::Rule {
                get: |rules| rules.$($field).+.to_value(),
                set: |rules, value| rules.$($field).+ = Field::from_value(value),
            },
        }),*];
    };
}

rule_cvars! {
    sv_tick_interval => movement.tick_interval, Real(0.001, 0.1), "0.015", "Seconds a tick: 0.015 in CS:S, 0.01 on 100-tick servers";
    sv_gravity => movement.gravity, Real(-10_000.0, 10_000.0), "800", "Downward acceleration, in units a second squared";
    sv_airaccelerate => movement.air_accelerate, Real(0.0, 1e6), "150", "Air acceleration: 10 in the stock game, 100 to 1000 on servers";
    sv_air_max_wishspeed => movement.air_max_wishspeed, Real(0.0, 10_000.0), "30", "The most speed that air acceleration gives along the wish direction";
    sv_accelerate => movement.accelerate, Real(0.0, 1e6), "5", "Acceleration on the ground and in water";
    sv_friction => movement.friction, Real(0.0, 1000.0), "4", "Friction on the ground and in water";
    sv_stopspeed => movement.stop_speed, Real(0.0, 10_000.0), "75", "Below this speed, friction acts as if at this speed";
    sv_maxspeed => movement.max_speed, Real(0.0, 100_000.0), "320", "The server's limit on running speed";
    sv_runspeed => movement.run_speed, Real(0.0, 100_000.0), "260", "The running speed that the held weapon allows: 250 with a knife";
    sv_maxvelocity => movement.max_velocity, Real(1.0, 100_000.0), "3500", "The limit on velocity, on each axis";
    sv_stepsize => movement.step_size, Real(0.0, 256.0), "18", "The highest step that can be walked up";
    sv_bounce => movement.bounce, Real(0.0, 2.0), "0", "How much steep surfaces throw back a player with little grip";
    sv_standable_normal => movement.standable_normal, Real(0.01, 1.0), "0.7", "A surface whose normal has a lower Z is surfed, not stood on";
    sv_jump_impulse => movement.jump_impulse, Real(0.0, 10_000.0), "301.993377", "The upward speed that a jump adds";
    sv_autobunnyhopping => movement.auto_hop, Flag, "1", "Holding jump jumps on every landing; at 0, only in autobhop zones";
    sv_coyote_ticks => movement.coyote_ticks, Whole(0, 1000), "0", "Ticks after walking off an edge in which a jump still works";
    sv_jump_buffer_ticks => movement.jump_buffer_ticks, Whole(0, 1000), "0", "Ticks by which a jump may be pressed before landing";
    sv_ramp_fix => movement.ramp_fix, Flag, "1", "Ride over seams and rounding faults that stop a surfer in CS:S";
    sv_rng_fix => movement.rng_fix, Flag, "0", "Make slopes, edges, steps and thin triggers come out one way, as RNGFix does";
    sv_start_speed_limit => start_speed_limit, Real(0.0, 100_000.0), "350", "Speed is cut to this when the clock starts; 0 for no limit";
    sv_start_hops => start_hops, Flag, "0", "Allow hopping up speed in a start zone; at 0, each hop after the first is cut to running speed";
    sv_round_timers => round_timers, Flag, "0", "Run a map's timed chains that teleport or kill a player who touched nothing, or long after a touch";
    sv_trigger_hurt => trigger_hurt, Flag, "1", "The map can hurt and kill the player; at 0 they are immortal, as on surf servers";
    sv_style => style, Choice(&Style::NAMES), "normal", "Limits the keys that work in the air, or lowers gravity; each style has its own records";
    sv_clip_push => movement.clip_push, Real(0.0, 10.0), "0", "Speed added away from each surface that the player slides along: 0.03125 in today's CS:S";
    sv_stamina => movement.stamina, Flag, "0", "A jump weakens the next one and slows running for over a second, as in the stock game";
    sv_enablebunnyhopping => movement.enable_bunny_hopping, Flag, "1", "At 0, as in the stock game, a jump first cuts the speed to 286";
    sv_csgo_teleports => csgo_teleports, Flag, "0", "A teleport's landmark turns the velocity, and the view is set only with UseLandmarkAngles, as in CS:GO";
    sv_hull_width => movement.size.width, Real(1.0, 128.0), "32", "The width of the player's box";
    sv_hull_height => movement.size.standing_height, Real(1.0, 128.0), "62", "The height of the player's box: 72 in CS:GO";
    sv_duck_hull_height => movement.size.ducked_height, Real(1.0, 128.0), "45", "The same when ducked: 54 in CS:GO";
    sv_eye_height => movement.size.standing_eyes, Real(1.0, 128.0), "64", "The height of the eyes above the feet";
    sv_duck_eye_height => movement.size.ducked_eyes, Real(1.0, 128.0), "47", "The same when ducked: 46 in CS:GO";
    sv_duck_speed_scale => movement.duck_speed_share, Real(0.0, 1.0), "0.34", "The share of the running and climbing speed that ducking leaves";
    sv_duck_time => movement.seconds_to_duck, Real(0.001, 10.0), "0.4", "Seconds that ducking takes on the ground";
    sv_unduck_time => movement.seconds_to_stand, Real(0.001, 10.0), "0.2", "Seconds that standing up takes on the ground";
    sv_swim_speed_scale => movement.swim_speed_share, Real(0.0, 10.0), "0.8", "The swimming speed, as a share of the running speed";
    sv_water_rise_speed => movement.water_rise, Real(0.0, 10_000.0), "100", "The upward speed that the jump key gives in water";
    sv_slime_rise_speed => movement.slime_rise, Real(0.0, 10_000.0), "80", "The same in slime";
    sv_water_sink_speed => movement.sink_speed, Real(0.0, 10_000.0), "60", "The downward wish speed of a swimmer who holds no key";
    sv_water_jump_impulse => movement.water_jump_rise, Real(0.0, 10_000.0), "256", "The upward speed of a jump out of water onto a ledge";
    sv_ladder_speed => movement.ladder_speed, Real(0.0, 10_000.0), "200", "The climbing speed that each held key gives";
    sv_ladder_jump_speed => movement.ladder_jump_speed, Real(0.0, 10_000.0), "270", "The speed of a jump off a ladder";
    sv_ladder_dampen => movement.ladder_dampen, Real(0.0, 1.0), "0.2", "The share of sideways motion that is kept while heading into a ladder";
}

pub(super) static TICK_RATE: Cvar = Cvar {
    name: "sv_tickrate",
    kind: Real(10.0, 1000.0),
    default: "66.66667",
    help: "Ticks a second, such as 64, 85 or 102.4: another way to give sv_tick_interval",
    slot: Slot::Reciprocal("sv_tick_interval"),
};

impl Default for Rules {
    fn default() -> Self {
        let mut rules = Self {
            movement: Parameters::default(),
            start_speed_limit: 0.0,
            start_hops: false,
            round_timers: false,
            trigger_hurt: false,
            csgo_teleports: false,
            style: Style::Normal,
            pinned: 0,
        };
        for (index, cvar) in RULE_CVARS.iter().enumerate() {
            rules.put(index, &cvar.default_value());
        }
        rules
    }
}

/// A checked value for one rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleChange {
    index: usize,
    /// For a choice, the place of its word.
    number: f32,
}

impl RuleChange {
    pub fn parse(name: &str, value: &str) -> Result<Self> {
        let cvar = find_cvar(name)?;
        Self::of(cvar, cvar.parse(value)?)
    }

    /// As the engine takes a value from a server or a map: a number out of range is the nearest one in range.
    pub(crate) fn parse_clamped(name: &str, value: &str) -> Result<Self> {
        let cvar = find_cvar(name)?;
        Self::of(cvar, cvar.parse(value).or_else(|error| cvar.clamped(value).ok_or(error))?)
    }

    fn of(cvar: &'static Cvar, value: Value) -> Result<Self> {
        let index = RULE_CVARS.iter().position(|rule| rule.name == cvar.holder().name);
        let index = index.ok_or_else(|| Error::new(format!("`{}` is not a movement or timer cvar", cvar.name)))?;
        let number = match (cvar.to_held(value), cvar.kind) {
            (Value::Text(chosen), Choice(words)) => words.iter().take_while(|word| **word != chosen).count() as f32,
            (value, _) => f32::from_value(&value),
        };
        Ok(Self { index, number })
    }

    pub(crate) fn name(&self) -> &'static str {
        RULE_CVARS[self.index].name
    }

    pub(crate) fn number(&self) -> f32 {
        self.number
    }

    pub(crate) fn value(&self) -> Value {
        match RULE_CVARS[self.index].kind {
            Choice(words) => Value::Text(words[self.number as usize].to_owned()),
            _ => Value::Number(self.number),
        }
    }

    /// A map's logic may change movement, but not the clock, the style or the timer's rules.
    pub(crate) fn is_open_to_maps(&self) -> bool {
        const CLOSED: [&str; 6] = [
            "sv_tick_interval",
            "sv_start_speed_limit",
            "sv_start_hops",
            "sv_round_timers",
            "sv_trigger_hurt",
            "sv_style",
        ];
        !CLOSED.contains(&self.name())
    }
}

impl Rules {
    /// Sets a cvar by name, as `--set` does: the map cannot change it afterwards.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let change = RuleChange::parse(name, value)?;
        self.put(change.index, &change.value());
        self.pinned |= 1 << change.index;
        Ok(())
    }

    /// Sets a cvar unless a layer above the map has set it.
    pub(crate) fn suggest(&mut self, change: RuleChange) {
        if !self.is_pinned(change.index) {
            self.put(change.index, &change.value());
        }
    }

    /// These rules, with every pinned value of `other` laid over them.
    pub(crate) fn under(mut self, other: &Self) -> Self {
        for (index, (_, value, is_pinned)) in other.values().enumerate() {
            if is_pinned {
                self.put(index, &value);
            }
        }
        Self { pinned: self.pinned | other.pinned, ..self }
    }

    pub(crate) fn with_style_of(self, other: &Self) -> Self {
        Self { style: other.style, ..self }
    }

    /// Takes over each value that differs between `old` and `new`.
    pub(crate) fn follow(&mut self, old: &Self, new: &Self) {
        for (index, ((_, before, was_pinned), (_, after, is_pinned))) in old.values().zip(new.values()).enumerate() {
            if before != after || was_pinned != is_pinned {
                self.put(index, &after);
            }
        }
        self.pinned = new.pinned;
    }

    /// The values that the player chose, by name: those that are pinned or differ from their defaults.
    pub(crate) fn chosen_values(&self) -> BTreeMap<String, String> {
        let mut chosen = BTreeMap::new();
        for (cvar, value, is_pinned) in self.values() {
            if is_pinned || value != cvar.default_value() {
                chosen.insert(cvar.name.to_owned(), value.to_string());
            }
        }
        chosen
    }

    fn is_pinned(&self, index: usize) -> bool {
        (self.pinned >> index) & 1 == 1
    }

    fn put(&mut self, index: usize, value: &Value) {
        if let Slot::Rule { set, .. } = RULE_CVARS[index].slot {
            set(self, value);
        }
    }

    /// Each rule's cvar, its value, and whether it is pinned against the map.
    pub(crate) fn values(&self) -> impl Iterator<Item = (&'static Cvar, Value, bool)> + '_ {
        RULE_CVARS.iter().enumerate().filter_map(|(index, cvar)| match cvar.slot {
            Slot::Rule { get, .. } => Some((cvar, get(self), self.is_pinned(index))),
            Slot::Reciprocal(_) | Slot::Preference { .. } => None,
        })
    }
}
