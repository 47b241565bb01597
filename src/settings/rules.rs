//! The cvars that decide how a run goes. Records and replays store those that differ from the defaults here,
//! so a released default never changes.

use super::cvar::Kind::{Flag, Real, Whole};
use super::cvar::{Cvar, Field, Slot, Value, find_cvar};
use crate::files::{Error, Result};
use crate::movement::Parameters;

/// The values of the `sv_` cvars that a simulation runs under.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    #[doc(hidden)]
    pub movement: Parameters,
    pub(crate) start_speed_limit: f32,
    pub(crate) start_hops: bool,
    pub(crate) round_timers: bool,
    /// A bit for each cvar that a layer above the map has set, and that the map so cannot change.
    pinned: u64,
}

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
    sv_round_timers => round_timers, Flag, "0", "Run a map's timed chains that teleport or kill a player who touched nothing";
}

impl Default for Rules {
    fn default() -> Self {
        let movement = Parameters::default();
        let mut rules = Self { movement, start_speed_limit: 0.0, start_hops: false, round_timers: false, pinned: 0 };
        for (index, cvar) in RULE_CVARS.iter().enumerate() {
            rules.apply(RuleChange { index, value: f32::from_value(&cvar.default_value()) });
        }
        rules
    }
}

/// A checked value for one rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleChange {
    index: usize,
    value: f32,
}

impl RuleChange {
    pub fn parse(name: &str, value: &str) -> Result<Self> {
        let cvar = find_cvar(name)?;
        let index = RULE_CVARS.iter().position(|rule| rule.name == cvar.name);
        let index = index.ok_or_else(|| Error::new(format!("`{name}` is not a movement or timer cvar")))?;
        Ok(Self { index, value: f32::from_value(&cvar.parse(value)?) })
    }

    pub(crate) fn name(&self) -> &'static str {
        RULE_CVARS[self.index].name
    }

    pub(crate) fn number(&self) -> f32 {
        self.value
    }

    /// A map's logic may change movement, but not the clock or the timer's rules.
    pub(crate) fn is_open_to_maps(&self) -> bool {
        !matches!(self.name(), "sv_tick_interval" | "sv_start_speed_limit" | "sv_start_hops" | "sv_round_timers")
    }
}

impl Rules {
    /// Sets a cvar by name, as `--set` does: the map cannot change it afterwards.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let change = RuleChange::parse(name, value)?;
        self.apply(change);
        self.pinned |= 1 << change.index;
        Ok(())
    }

    /// Sets a cvar unless a layer above the map has set it.
    pub(crate) fn suggest(&mut self, change: RuleChange) {
        if self.pinned >> change.index & 1 == 0 {
            self.apply(change);
        }
    }

    /// These rules, with every pinned value of `other` laid over them.
    pub(crate) fn under(mut self, other: &Self) -> Self {
        for (index, (_, value, _)) in other.values().enumerate().filter(|(_, (.., pinned))| *pinned) {
            self.apply(RuleChange { index, value: f32::from_value(&value) });
        }
        Self { pinned: self.pinned | other.pinned, ..self }
    }

    /// Takes over each value that differs between `old` and `new`.
    pub(crate) fn follow(&mut self, old: &Self, new: &Self) {
        for (index, ((_, before, was_pinned), (_, after, is_pinned))) in old.values().zip(new.values()).enumerate() {
            if before != after || was_pinned != is_pinned {
                self.apply(RuleChange { index, value: f32::from_value(&after) });
            }
        }
        self.pinned = new.pinned;
    }

    fn apply(&mut self, change: RuleChange) {
        if let Slot::Rule { set, .. } = RULE_CVARS[change.index].slot {
            set(self, &Value::Number(change.value));
        }
    }

    /// Each rule's cvar, its value, and whether it is pinned against the map.
    pub(crate) fn values(&self) -> impl Iterator<Item = (&'static Cvar, Value, bool)> + '_ {
        RULE_CVARS.iter().enumerate().filter_map(|(index, cvar)| match cvar.slot {
            Slot::Rule { get, .. } => Some((cvar, get(self), self.pinned >> index & 1 == 1)),
            Slot::Preference { .. } => None,
        })
    }
}
