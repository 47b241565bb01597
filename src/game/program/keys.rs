//! Reads an entity's behaviour from its class, keys and spawnflags.

use super::behaviour::*;
use super::movers::read_mover;
use super::spawnflags::{
    breakable, conveyor, dynamic_prop, entity_maker, game_ui, path_track, physbox, player_movement, relay, remap,
    speed_mod, template, timer, trigger, wall_toggle,
};
use super::{Symbols, Target};
use crate::collision::{Bounds, Vec3, rotation_from_angles};
use crate::map::Entity;
use crate::movement::Buttons;

/// What a `speed` of 0 stands for.
pub const DEFAULT_SPEED: f32 = 100.0;
/// The most keys in a numbered series, such as `Case01` to `Case16`.
const MOST_NUMBERED_KEYS: u32 = 16;

/// The unit vector that a key's angles stand for.
pub fn direction(angles: Vec3) -> Vec3 {
    rotation_from_angles(angles).x_axis
}

/// The engine reads a number that is 0 or missing as the key's default.
pub fn or_default(value: f32, default: f32) -> f32 {
    if value == 0.0 { default } else { value }
}

impl Behaviour {
    pub fn read(entity: &Entity, bounds: Bounds, symbols: &mut Symbols) -> Self {
        if let Some(trigger) = read_trigger(entity, symbols) {
            return Self::Trigger(trigger);
        }
        if let Some(mover) = read_mover(entity, bounds, symbols) {
            return Self::Mover(mover);
        }
        if let Some(filter) = read_filter(entity, symbols) {
            return filter;
        }
        if let Some(logic) = read_logic(entity, symbols) {
            return logic;
        }
        match entity.class.as_str() {
            "func_brush" | "func_monitor" | "func_reflective_glass" => Self::Switched(read_solidity(entity)),
            "func_wall_toggle" => Self::Switched(Solidity::WhileEnabled),
            "prop_dynamic" | "prop_dynamic_override" => Self::Switched(Solidity::Always),
            "func_breakable" | "func_breakable_surf" => Self::Breakable(read_breakable(entity)),
            "func_physbox" | "func_physbox_multiplayer" => Self::Breakable(Breakable {
                solid: entity.number("notsolid") == 0.0 && !entity.has_flag(physbox::DEBRIS),
                by_touch: false,
                pressure_delay: None,
            }),
            "func_conveyor" => read_conveyor(entity),
            "path_track" => Self::PathTrack {
                next: symbols.intern(entity.text("target")),
                speed: entity.number("speed"),
                teleports: entity.has_flag(path_track::TELEPORT_TO_THIS),
            },
            _ => Self::Inert,
        }
    }
}

fn read_solidity(entity: &Entity) -> Solidity {
    match entity.number("solidity") as i32 {
        1 => Solidity::Never,
        2 => Solidity::Always,
        _ => Solidity::WhileEnabled,
    }
}

fn read_conveyor(entity: &Entity) -> Behaviour {
    let speed =
        if entity.has_flag(conveyor::NO_PUSH) { 0.0 } else { or_default(entity.number("speed"), DEFAULT_SPEED) };
    Behaviour::Conveyor {
        velocity: direction(entity.vector("movedir")) * speed,
        solid: !entity.has_flag(conveyor::NOT_SOLID),
    }
}

pub fn starts_enabled(entity: &Entity) -> bool {
    match entity.class.as_str() {
        "linked_portal_door" => entity.number("startactive") != 0.0,
        "func_wall_toggle" if entity.has_flag(wall_toggle::STARTS_INVISIBLE) => false,
        "path_track" => !entity.has_flag(path_track::DISABLED),
        _ => entity.number("startdisabled") == 0.0,
    }
}

pub fn starts_colliding(entity: &Entity) -> bool {
    !(entity.class.starts_with("prop_dynamic") && entity.has_flag(dynamic_prop::STARTS_WITHOUT_COLLISION))
}

fn read_breakable(entity: &Entity) -> Breakable {
    let breaks_by = |flag| entity.has_flag(flag) && !entity.has_flag(breakable::ONLY_BY_INPUT);
    Breakable {
        solid: true,
        by_touch: breaks_by(breakable::ON_TOUCH),
        pressure_delay: if breaks_by(breakable::ON_PRESSURE) { Some(entity.number("pressuredelay")) } else { None },
    }
}

/// The buttons whose flags are set.
fn flagged_buttons<const COUNT: usize>(entity: &Entity, flags: [(u32, Buttons); COUNT]) -> Buttons {
    let mut buttons = Buttons::NONE;
    for (flag, button) in flags {
        if entity.has_flag(flag) {
            buttons |= button;
        }
    }
    buttons
}

/// Momentum Mod's numbers for what a teleport does to the velocity.
pub fn velocity_mode(entity: &Entity, key: &str) -> VelocityMode {
    match entity.number(key) as i32 {
        1 => VelocityMode::Stop,
        2 => VelocityMode::KeepFall,
        3 => VelocityMode::Redirect { speed: entity.number("setspeed") },
        _ => VelocityMode::Keep,
    }
}

fn read_trigger(entity: &Entity, symbols: &mut Symbols) -> Option<Trigger> {
    let number = |key| entity.number(key);
    let (effect, amount) = match entity.class.as_str() {
        "trigger_teleport" => {
            let teleport = Teleport {
                landmark: Target::read(entity.text("landmark"), symbols),
                turns_view: !entity.has_flag(trigger::PRESERVE_ANGLES),
                uses_landmark_angles: number("uselandmarkangles") != 0.0,
                needs_room: number("checkdestifclearforplayer") != 0.0,
                velocity: velocity_mode(entity, "velocitymode"),
            };
            (Effect::Teleport(teleport), 0.0)
        }
        "trigger_momentum_teleport" => {
            let turns_view = entity.get("resetang").is_none() || number("resetang") != 0.0;
            let teleport = Teleport {
                landmark: Target::read("", symbols),
                turns_view,
                uses_landmark_angles: turns_view,
                needs_room: false,
                velocity: if number("stop") != 0.0 {
                    VelocityMode::Stop
                } else {
                    velocity_mode(entity, "velocitymode")
                },
            };
            (Effect::Teleport(teleport), 0.0)
        }
        "trigger_teleport_relative" => (Effect::RelativeTeleport { offset: entity.vector("teleportoffset") }, 0.0),
        "linked_portal_door" => {
            (Effect::Portal { half_size: Vec3::new(0.0, number("width"), number("height")).abs() }, 0.0)
        }
        "trigger_look" => (Effect::Look { once: entity.has_flag(trigger::LOOK_ONCE) }, number("fieldofview")),
        "trigger_momentum_teleport_checkpoint" => (Effect::StageBack, 0.0),
        "trigger_push" | "trigger_momentum_push" => {
            (Effect::Push { once: entity.has_flag(trigger::PUSH_ONCE) }, or_default(number("speed"), DEFAULT_SPEED))
        }
        "trigger_gravity" => (Effect::Gravity, number("gravity")),
        "trigger_multiple" | "trigger_once" => (Effect::Multiple, 0.0),
        "trigger_hurt" => (Effect::Hurt, number("damage")),
        "trigger_catapult" => (Effect::Catapult, number("playerspeed")),
        "trigger_playermovement" => {
            let blocked = flagged_buttons(entity, [(player_movement::NO_JUMP, Buttons::JUMP)]);
            let held = [(player_movement::AUTO_DUCK, Buttons::DUCK), (player_movement::AUTO_WALK, Buttons::WALK)];
            (Effect::Keys { blocked, held: flagged_buttons(entity, held) }, 0.0)
        }
        "trigger_brush" => (Effect::Brush, 0.0),
        "game_zone_player" => (Effect::Count, 0.0),
        _ => return None,
    };
    let (target, angles, wait) = match effect {
        Effect::Catapult => ("launchtarget", "launchdirection", "wait"),
        Effect::Portal { .. } => ("partnername", "angles", "wait"),
        Effect::Look { .. } => ("target", "angles", "looktime"),
        _ => ("target", "pushdir", "wait"),
    };
    // These have no flag to say that they act on players.
    let is_for_players = matches!(effect, Effect::Portal { .. } | Effect::Look { .. } | Effect::Brush);
    Some(Trigger {
        effect,
        acts_on_players: is_for_players || entity.has_flag(trigger::CLIENTS | trigger::EVERYTHING),
        filter: symbols.intern(entity.text("filtername")),
        target: symbols.intern(entity.text(target)),
        amount,
        direction: direction(entity.vector(angles)),
        wait: if entity.class == "trigger_once" { -1.0 } else { number(wait) },
        damage_cap: if number("damagemodel") != 0.0 { Some(number("damagecap")) } else { None },
    })
}

fn read_filter(entity: &Entity, symbols: &mut Symbols) -> Option<Behaviour> {
    let test = match entity.class.as_str() {
        "filter_activator_name" => FilterTest::Name(symbols.pattern(entity.text("filtername"))),
        "filter_activator_class" => FilterTest::Class(symbols.pattern(entity.text("filterclass"))),
        "filter_activator_team" => FilterTest::Team(entity.number("filterteam") as u8),
        "filter_multi" => {
            let members = numbered_keys(entity, "filter").map(|(_, name)| symbols.intern(name)).collect();
            if entity.number("filtertype") == 0.0 { FilterTest::All(members) } else { FilterTest::Any(members) }
        }
        _ => return None,
    };
    Some(Behaviour::Filter { test, negated: entity.number("negated") != 0.0 })
}

/// The keys `stem01` to `stem16` that have a value.
fn numbered_keys<'a>(entity: &'a Entity, stem: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
    (1..=MOST_NUMBERED_KEYS)
        .map(move |number| (number, entity.text(&format!("{stem}{number:02}"))))
        .filter(|(_, text)| !text.is_empty())
}

fn read_logic(entity: &Entity, symbols: &mut Symbols) -> Option<Behaviour> {
    const HINT_SECONDS: f32 = 5.0;
    let number = |key| entity.number(key);
    Some(match entity.class.as_str() {
        "logic_auto" => Behaviour::Auto,
        "logic_relay" => {
            Behaviour::Relay { once: entity.has_flag(relay::ONLY_ONCE), locks: !entity.has_flag(relay::FAST_RETRIGGER) }
        }
        "logic_timer" => Behaviour::Timer(Timer {
            seconds: number("refiretime"),
            random: if number("userandomtime") != 0.0 {
                Some((number("lowerrandombound"), number("upperrandombound")))
            } else {
                None
            },
            oscillates: entity.has_flag(timer::OSCILLATOR),
        }),
        "logic_case" => {
            Behaviour::Case(numbered_keys(entity, "case").map(|(case, text)| (case, symbols.intern(text))).collect())
        }
        "logic_compare" => Behaviour::Compare { value: number("initialvalue"), against: number("comparevalue") },
        "logic_branch" => Behaviour::Branch { value: number("initialvalue") },
        "math_counter" => Behaviour::Counter { value: number("startvalue"), min: number("min"), max: number("max") },
        "math_remap" => Behaviour::Remap(Remap {
            from: [number("in1"), number("in2")],
            to: [number("out1"), number("out2")],
            ignores_outside: entity.has_flag(remap::IGNORE_OUT_OF_RANGE),
            clamps: entity.has_flag(remap::CLAMP),
        }),
        "point_teleport" => Behaviour::PointTeleport(Target::read(entity.text("target"), symbols)),
        "game_text" | "env_hudhint" => Behaviour::Text {
            message: symbols.intern_message(entity.text("message")),
            seconds: or_default(number("holdtime"), HINT_SECONDS),
        },
        "point_template" => Behaviour::Template {
            members: numbered_keys(entity, "template").map(|(_, name)| symbols.pattern(name)).collect(),
            keeps_originals: entity.has_flag(template::KEEP_ORIGINALS),
        },
        "player_speedmod" => {
            let flags = [
                (speed_mod::SUPPRESS_JUMP, Buttons::JUMP),
                (speed_mod::SUPPRESS_DUCK, Buttons::DUCK),
                (speed_mod::SUPPRESS_USE, Buttons::USE),
                (speed_mod::SUPPRESS_WALK, Buttons::WALK),
            ];
            Behaviour::SpeedMod { blocks: flagged_buttons(entity, flags) }
        }
        "game_ui" => Behaviour::GameUi {
            freezes: entity.has_flag(game_ui::FREEZE_PLAYER),
            field_of_view: if entity.get("fieldofview").is_some() && number("fieldofview") > -1.0 {
                Some(number("fieldofview"))
            } else {
                None
            },
            ended_by: flagged_buttons(
                entity,
                [(game_ui::USE_DEACTIVATES, Buttons::USE), (game_ui::JUMP_DEACTIVATES, Buttons::JUMP)],
            ),
        },
        "env_entity_maker" => Behaviour::EntityMaker {
            template: symbols.intern(entity.text("entitytemplate")),
            spawns_at_start: entity.has_flag(entity_maker::SPAWNS_AT_START),
        },
        "point_servercommand" => Behaviour::ServerCommand,
        _ => return None,
    })
}
