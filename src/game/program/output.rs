//! Outputs: on some event, send an input to a target after a delay.

use super::script::VelocityScript;
use super::{LookInput, Pattern, Symbol, Symbols};
use crate::collision::Vec3;
use crate::settings::RuleChange;
use crate::source::keyvalues::{leading_number, leading_vector};

/// Declares an enum whose variants are spelled as maps spell them, and its lookup in any letter case.
macro_rules! keyword_enum {
    ($(#[$doc:meta])* $name:ident { $($plain:ident)* ; $($(#[$extra_doc:meta])* $extra:ident $(($payload:ty))?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name { $($plain,)* $($(#[$extra_doc])* $extra $(($payload))?,)* }

        impl $name {
            fn plain(word: &str) -> Option<Self> {
                $(if word.eq_ignore_ascii_case(stringify!($plain)) { return Some(Self::$plain); })*
                None
            }
        }
    };
}

keyword_enum! {
    /// The events that outputs wait for, without their `On`.
    #[expect(clippy::enum_variant_names, reason = "`PlayerOn` is how maps spell it")]
    On {
        StartTouch StartTouchAll EndTouch EndTouchAll Trigger Hurt HurtPlayer Catapulted Pass Fail
        MapSpawn NewGame MultiNewMap MultiNewRound Spawn Timer TimerHigh TimerLow Default True False
        LessThan EqualTo NotEqualTo GreaterThan OutValue GetValue HitMax HitMin EntitySpawned Break
        Open Close FullyOpen FullyClosed LockedUse UseLocked Pressed In Out PlayerTeleportFromMe PlayerTeleportToMe
        PlayerOn PlayerOff XAxis YAxis PressedMoveLeft PressedMoveRight PressedForward PressedBack
        UnpressedMoveLeft UnpressedMoveRight UnpressedForward UnpressedBack
        Touching NotTouching Use ReachedPosition PlayerInZone PlayerOutZone PlayersInCount PlayersOutCount;
        User(u32),
        Case(u32),
        /// One that nothing here fires, such as `OnDamaged`.
        Never,
    }
}

keyword_enum! {
    Input {
        Enable Disable Toggle Kill KillHierarchy Trigger CancelPending TestActivator Open Close Lock Unlock
        Press Use Break Start Stop Resume Reverse StartForward StartBackward SetSpeed SetPosition ToggleDirection
        TurnOn TurnOff EnableCollision DisableCollision FireTimer ResetTimer RefireTime InValue PickRandom
        PickRandomShuffle SetValue SetValueNoFire SetValueCompare SetValueTest SetCompareValue Compare Test
        ToggleTest Add Subtract Multiply Divide SetHitMax SetHitMin GetValue Teleport Display ShowHudHint ForceSpawn
        ModifySpeed SetHealth SetDamage Activate Deactivate ForceSpawnAtEntityOrigin SetPositionImmediately
        SetSpeedReal TouchTest CountPlayersInZone;
        FireUser(u32),
        SetKey(Key),
        SetVelocity(VelocityScript),
        /// The index of the output to add.
        Connect(usize),
        Command(ServerCommand),
        Unknown,
    }
}

/// What `AddOutput` can set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    BaseVelocity(Vec3),
    Velocity(Vec3),
    Origin(Vec3),
    PushDirection(Vec3),
    Gravity(f32),
    Health(f32),
    /// A speed or a damage.
    Amount(f32),
    Wait(f32),
    Name(Symbol),
    Class(Symbol),
    Target(Symbol),
    Filter(Symbol),
    Message(Symbol),
}

/// All that `point_servercommand` may do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerCommand {
    pub changes: Vec<RuleChange>,
    pub say: Option<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Activator,
    Caller,
    Player,
    Named(Pattern),
}

#[derive(Clone, Debug)]
pub struct Output {
    pub on: On,
    pub target: Target,
    pub input: Input,
    pub look_input: Option<LookInput>,
    /// Without one, the input gets the value that the event carries.
    pub parameter: Option<(Symbol, f32)>,
    pub delay: f32,
    /// `None` for always.
    pub times: Option<u32>,
    /// Whether it ends a timed chain that would teleport or kill a player who touched nothing, or touched it long ago.
    pub ends_round: bool,
    /// As the map has it, for messages.
    pub source: String,
}

impl Target {
    pub fn read(text: &str, symbols: &mut Symbols) -> Self {
        match text.trim().to_lowercase().as_str() {
            "!activator" => Self::Activator,
            "!caller" | "!self" => Self::Caller,
            "!player" => Self::Player,
            name => Self::Named(symbols.pattern(name)),
        }
    }
}

impl Output {
    /// Reads a key as an output, if it is one. Outputs that it can add to others go on `added`.
    pub fn read(key: &str, value: &str, symbols: &mut Symbols, added: &mut Vec<Self>) -> Option<Self> {
        let on = read_event(key)?;
        // Newer maps separate the fields with an escape character, so that they can hold commas.
        let separator = if value.contains('\x1b') { '\x1b' } else { ',' };
        let fields: Vec<&str> = value.split(separator).map(str::trim).collect();
        let field = |index: usize| fields.get(index).copied().unwrap_or_default();
        if fields.len() < 2 || field(0).is_empty() {
            return None;
        }
        let parameter = field(2);
        let times = leading_number(field(4));
        Some(Self {
            on,
            target: Target::read(field(0), symbols),
            input: read_input(field(1), parameter, symbols, added),
            look_input: LookInput::read(field(1), parameter),
            parameter: if parameter.is_empty() {
                None
            } else {
                Some((symbols.intern(parameter), leading_number(parameter)))
            },
            delay: leading_number(field(3)).max(0.0),
            times: if times >= 1.0 { Some(times as u32) } else { None },
            ends_round: false,
            source: format!("{key} {}", fields.join(",")),
        })
    }
}

/// Whether a key of an entity is an output, and not a setting that happens to begin with "on".
pub fn is_output(key: &str, value: &str) -> bool {
    read_event(key).is_some() && value.contains([',', '\x1b'])
}

/// Puts the outputs that `AddOutput` adds after the actors' own, and points their inputs at their new places.
pub fn append_added(outputs: &mut Vec<Output>, added: Vec<Output>) {
    let offset = outputs.len();
    outputs.extend(added);
    for output in outputs {
        if let Input::Connect(index) = &mut output.input {
            *index += offset;
        }
    }
}

fn read_event(key: &str) -> Option<On> {
    let key = key.trim().to_ascii_lowercase();
    // The events of `game_ui`, and those that carry a count or a result, have no `On`.
    let is_bare =
        ["outvalue", "playeron", "playeroff", "playersin", "playersout", "xaxis", "yaxis", "pressed", "unpressed"]
            .iter()
            .any(|start| key.starts_with(start));
    let event = if is_bare { &key } else { key.strip_prefix("on")? };
    let numbered = || numbered(event, "user").map(On::User).or_else(|| numbered(event, "case").map(On::Case));
    Some(On::plain(event).or_else(numbered).unwrap_or(On::Never))
}

fn numbered(word: &str, stem: &str) -> Option<u32> {
    word.strip_prefix(stem)?.parse().ok()
}

fn read_input(name: &str, parameter: &str, symbols: &mut Symbols, added: &mut Vec<Output>) -> Input {
    match name.to_ascii_lowercase().as_str() {
        "addoutput" => read_add_output(parameter, symbols, added).unwrap_or(Input::Unknown),
        "runscriptcode" => VelocityScript::read(parameter).map_or(Input::Unknown, Input::SetVelocity),
        "setpushdirection" => Input::SetKey(Key::PushDirection(super::keys::direction(leading_vector(parameter)))),
        "enablepath" => Input::Enable,
        "disablepath" => Input::Disable,
        "togglepath" => Input::Toggle,
        "setremotedestination" | "setpartner" => Input::SetKey(Key::Target(symbols.intern(parameter))),
        "command" => Input::Command(read_server_command(parameter, symbols)),
        name => {
            Input::plain(name).or_else(|| numbered(name, "fireuser").map(Input::FireUser)).unwrap_or(Input::Unknown)
        }
    }
}

fn read_add_output(parameter: &str, symbols: &mut Symbols, added: &mut Vec<Output>) -> Option<Input> {
    let (key, value) = parameter.split_once(char::is_whitespace).unwrap_or((parameter, ""));
    let key = match key.to_ascii_lowercase().as_str() {
        "basevelocity" => Key::BaseVelocity(leading_vector(value)),
        "velocity" => Key::Velocity(leading_vector(value)),
        "origin" => Key::Origin(leading_vector(value)),
        "pushdir" => Key::PushDirection(super::keys::direction(leading_vector(value))),
        "gravity" => Key::Gravity(leading_number(value)),
        "health" => Key::Health(leading_number(value)),
        "speed" | "maxspeed" | "damage" | "playerspeed" => Key::Amount(leading_number(value)),
        "wait" => Key::Wait(leading_number(value)),
        "targetname" => Key::Name(symbols.intern(value)),
        "classname" => Key::Class(symbols.intern(value)),
        "target" => Key::Target(symbols.intern(value)),
        "filtername" => Key::Filter(symbols.intern(value)),
        "message" => Key::Message(symbols.intern_message(value)),
        _ => {
            let output = Output::read(key, &value.replace(':', ","), symbols, added)?;
            added.push(output);
            return Some(Input::Connect(added.len() - 1));
        }
    };
    Some(Input::SetKey(key))
}

fn read_server_command(line: &str, symbols: &mut Symbols) -> ServerCommand {
    let mut command = ServerCommand::default();
    for statement in line.split(';').map(str::trim) {
        let statement = statement.strip_prefix("sm_cvar ").unwrap_or(statement);
        let (name, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        if name.eq_ignore_ascii_case("say") {
            command.say = Some(symbols.intern_message(rest.trim()));
        } else if let Ok(change) = RuleChange::parse_clamped(name, rest.trim())
            && change.is_open_to_maps()
        {
            command.changes.push(change);
        }
    }
    command
}
