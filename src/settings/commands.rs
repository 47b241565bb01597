//! The table of console commands, with their help and completion.

use super::Reach;
use super::{Action, Control, Key, PRESETS, Settings, all_cvars};
use crate::collision::Vec3;
use crate::files::limits;
use crate::movement::{Style, View};

pub struct ConsoleCommand {
    /// The usual name first.
    pub names: &'static [&'static str],
    pub arguments: &'static str,
    pub help: &'static str,
    pub(super) meaning: Meaning,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// Part of the language itself.
    Word(Word),
    /// Gives nothing if the arguments are wrong.
    Game(fn(&[&str]) -> Option<Action>),
    /// Stands for other commands.
    Short(&'static str),
    /// Another name for a cvar.
    Cvar(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Word {
    Bind,
    BindToggle,
    Unbind,
    UnbindAll,
    Alias,
    Exec,
    Toggle,
    Increment,
    Reset,
    SetCvar,
    Wait,
    Echo,
    Say,
    Help,
    Style,
}

macro_rules! commands {
    ($([$($name:literal),+] $arguments:literal, $help:literal => $meaning:expr;)*) => {
        pub static COMMANDS: &[ConsoleCommand] =
            &[$(ConsoleCommand { names: &[$($name),+], arguments: $arguments, help: $help, meaning: $meaning }),*];
    };
}

use Meaning::{Game, Short};

commands! {
    ["sm_restart", "sm_r", "sm_start", "kill"] "", "Go to the start and reset the clock" => Game(|_| Some(Action::Restart));
    ["sm_back", "sm_stuck", "sm_teleport", "sm_rs"] "", "Go back to the stage's start with the clock running" => Game(|_| Some(Action::StageBack));
    ["sm_stage", "sm_s"] "N", "Go to a stage; its clock waits until you leave" => Game(|words| whole(words.first()?).map(Action::GoToStage));
    ["sm_bonus", "sm_b"] "[N]", "Go to a bonus" => Game(|words| whole_or_one(words).map(Action::GoToTrack));
    ["sm_main", "sm_m"] "", "Go to the main track" => Game(|_| Some(Action::GoToTrack(0)));
    ["sm_end"] "", "Go to the end zone, with the clock stopped" => Game(|_| Some(Action::GoToEnd));
    ["sm_repeat"] "[0 or 1]", "Go back to a stage's start each time you finish it, or stop" => Game(repeat);
    ["sm_normal", "sm_n"] "", "Leave practice and any style, and restart" => Short("host_timescale 1; sm_repeat 0; sm_style normal");
    ["sm_setstart", "sm_ss", "sm_startpos"] "", "Restart from where you stand in the start zone" => Game(|_| Some(Action::SetStart));
    ["sm_clearstart", "sm_deletesetstart"] "", "Restart from the map's own start" => Game(|_| Some(Action::ClearStart));
    ["sm_saveloc", "sm_save", "sm_cp"] "", "Save your position, velocity, view and the map's state" => Game(|_| Some(Action::SavePosition));
    ["sm_tele", "sm_loadloc", "sm_tp"] "[N]", "Load a saved position" => Game(|words| position_number(words).map(Action::LoadPosition));
    ["sm_telenext"] "", "Load the next saved position" => Game(|_| Some(Action::StepPosition(1)));
    ["sm_teleprev"] "", "Load the previous saved position" => Game(|_| Some(Action::StepPosition(-1)));
    ["sm_deletesaveloc", "sm_deletecp"] "[N]", "Forget one saved position" => Game(|words| position_number(words).map(Action::DeletePosition));
    ["sm_undo"] "", "Go back to where you restarted from, as practice" => Game(|_| Some(Action::UndoRestart));
    ["sm_clearsavelocs"] "", "Forget this map's saved positions" => Game(|_| Some(Action::ClearPositions));
    ["sm_rewind"] "[SECONDS]", "Go back in time, by 2 seconds unless told" => Game(rewind);
    ["noclip", "sm_noclip", "sm_nc"] "", "Fly through walls, or stop" => Game(|_| Some(Action::Noclip));
    ["getpos", "getpos_exact"] "", "Print the commands that return here" => Game(|_| Some(Action::GetPos));
    ["setpos", "setpos_exact"] "X Y Z", "Move your feet to a point" => Game(set_position);
    ["setang", "setang_exact"] "PITCH YAW", "Turn the view" => Game(set_angles);
    ["map", "sm_map", "changelevel"] "MAP", "Open a map by name or path" => Game(|words| rest(words).map(Action::Map));
    ["watch", "sm_replay"] "[REPLAY]", "Watch a replay file, or the ghost" => Game(|words| Some(Action::Watch(rest(words))));
    ["race"] "[REPLAY]", "Race a replay file as the ghost, or your best again" => Game(|words| Some(Action::Race(rest(words))));
    ["sm_bot"] "", "Race the bot, which first searches for a run if it has none" => Game(|_| Some(Action::RaceBot));
    ["sm_review", "sm_compare"] "", "Show where your last run lost time" => Game(|_| Some(Action::OpenReview));
    ["sm_maps"] "", "Open the map list" => Game(|_| Some(Action::OpenMaps));
    ["sm_next"] "", "Open the ladder's next course" => Game(|_| Some(Action::NextMap));
    ["sm_daily"] "", "Open today's course" => Game(|_| Some(Action::TodaysCourse));
    ["sm_another"] "[TIER]", "Open a new generated course, of this map's tier unless told" => Game(another_course);
    ["sm_mapinfo", "sm_mi", "sm_tier"] "", "Say the map's tier, stages and author" => Game(|_| Some(Action::DescribeMap));
    ["sm_profile", "sm_stats"] "", "Open your points and medals" => Game(|_| Some(Action::OpenProfile));
    ["sm_showme"] "", "In school, watch the lesson being ridden" => Game(|_| Some(Action::Demonstrate));
    ["sm_slower"] "", "In school, play at half speed until the lesson is passed" => Game(|_| Some(Action::HalfSpeed));
    ["sm_records", "sm_pb", "sm_wr"] "", "Open the records" => Game(|_| Some(Action::OpenRecords));
    ["sm_online"] "", "Host or join a server, and see who is on it" => Game(|_| Some(Action::OpenOnline));
    ["sm_host"] "[network]", "Host a server for this machine, or for your network" => Game(host);
    ["sm_stophosting"] "", "Stop the server that you host" => Game(|_| Some(Action::StopHosting));
    ["sm_look"] "", "Look for servers on your network" => Game(|_| Some(Action::LookForServers));
    ["sm_top"] "", "Open the server's ranking, or off a server the records" => Game(|_| Some(Action::OpenTop));
    ["sm_rank"] "[NAME]", "Say your rank on the server, or another player's" => Game(|words| Some(Action::TellRank(rest(words))));
    ["sm_countdown"] "", "Call a race for everyone on the map" => Game(|_| Some(Action::CallRace));
    ["sm_share"] "", "Offer your saved position to the others on the map" => Game(|_| Some(Action::SharePosition));
    ["sm_take"] "", "Save and load the position that was last shared" => Game(|_| Some(Action::TakePosition));
    ["sm_spec", "sm_spectate"] "[NAME]", "Spectate a player, or the next one on the map" => Game(|words| Some(Action::Spectate(rest(words))));
    ["messagemode", "messagemode2"] "", "Type a line of chat" => Game(|_| Some(Action::OpenChat));
    ["sm_settings", "sm_hud"] "", "Open the settings" => Game(|_| Some(Action::OpenSettings));
    ["sm_zones"] "", "Open the zone editor" => Game(|_| Some(Action::OpenZones));
    ["zone_mark"] "", "Put a corner of the new zone where you aim" => Game(|_| Some(Action::MarkZoneCorner));
    ["sm_style", "sm_styles", "sm_mode"] "[STYLE]", "Restart in a style, or list the styles" => Meaning::Word(Word::Style);
    ["sm_sideways", "sm_sw"] "", "Restart sideways: only W and S in the air" => Short("sm_style sideways");
    ["sm_wonly", "sm_w"] "", "Restart with only W in the air" => Short("sm_style w_only");
    ["sm_adonly", "sm_ad", "sm_a", "sm_d"] "", "Restart with only A, or only D, in the air" => Short("sm_style a_or_d");
    ["sm_halfsideways", "sm_hsw", "sm_shsw"] "", "Restart half-sideways: W+A and S+D, or W+D and S+A" => Short("sm_style half_sideways");
    ["sm_backwards", "sm_bw"] "", "Restart backwards: keys work only while you face away from your motion" => Short("sm_style backwards");
    ["sm_lowgravity", "sm_lg", "sm_lowgrav"] "", "Restart in low gravity" => Short("sm_style low_gravity");
    ["sm_ghost"] "", "Show or hide the ghost" => Short("toggle cl_ghost");
    ["sm_hide"] "", "Show or hide the other players" => Short("toggle cl_others");
    ["sm_showzones"] "", "Show or hide the zones" => Short("toggle cl_showzones");
    ["sm_fov"] "[DEGREES]", "Set or show the field of view" => Meaning::Cvar("fov");
    ["sm_showtriggers", "sm_st"] "", "Show or hide the map's triggers" => Short("toggle cl_showtriggers");
    ["sm_showclips"] "", "Show or hide invisible walls" => Short("toggle cl_showclips");
    ["thirdperson"] "", "Look at the player from behind" => Short("debug_thirdperson 1");
    ["firstperson"] "", "Look through the player's eyes" => Short("debug_thirdperson 0");
    ["pause", "sm_pause"] "", "Stop or start time" => Game(|_| Some(Action::Pause));
    ["tick"] "[N]", "Pause, and run single ticks" => Game(|words| whole_or_one(words).map(Action::Tick));
    ["check"] "", "Search the map for faults, and show them" => Game(|_| Some(Action::Check));
    ["check_next"] "", "Visit the next fault" => Game(|_| Some(Action::StepFinding(1)));
    ["check_prev"] "", "Visit the previous fault" => Game(|_| Some(Action::StepFinding(-1)));
    ["sm_flights"] "", "Show or hide where a slow and a fast rider fly" => Game(|_| Some(Action::Flights));
    ["sm_edit"] "", "Edit the map; in the editor, ride it" => Game(|_| Some(Action::Edit));
    ["sm_newmap"] "[NAME]", "Make a map, and edit it" => Game(|words| Some(Action::NewMap(rest(words))));
    ["screenshot", "jpeg"] "", "Save a picture of the window in the data folder" => Game(|_| Some(Action::Screenshot));
    ["toggleconsole"] "", "Open or close the console" => Game(|_| Some(Action::ToggleConsole));
    ["clear"] "", "Empty the console" => Game(|_| Some(Action::ClearConsole));
    ["quit", "exit"] "", "Leave the game" => Game(|_| Some(Action::Quit));
    ["bind"] "KEY [COMMANDS]", "Set or show what a key does" => Meaning::Word(Word::Bind);
    ["bindtoggle"] "KEY CVAR", "Make a key flip a cvar" => Meaning::Word(Word::BindToggle);
    ["unbind"] "KEY", "Make a key do nothing" => Meaning::Word(Word::Unbind);
    ["unbindall"] "", "Forget your binds; the game's own keys stay" => Meaning::Word(Word::UnbindAll);
    ["alias"] "[NAME [COMMANDS]]", "Name some commands, or list the names" => Meaning::Word(Word::Alias);
    ["exec"] "FILE", "Run a .cfg or RON config, or a preset" => Meaning::Word(Word::Exec);
    ["toggle"] "CVAR [VALUES]", "Flip a cvar, or step it through values" => Meaning::Word(Word::Toggle);
    ["incrementvar"] "CVAR MIN MAX STEP", "Add to a cvar, wrapping at the ends" => Meaning::Word(Word::Increment);
    ["sm_cvar"] "CVAR [VALUE]", "Set or show a cvar, as a server's config does" => Meaning::Word(Word::SetCvar);
    ["reset"] "CVAR", "Take back what the console or the menu set" => Meaning::Word(Word::Reset);
    ["wait"] "[TICKS]", "Run the commands after it a tick later" => Meaning::Word(Word::Wait);
    ["echo"] "TEXT", "Print text" => Meaning::Word(Word::Echo);
    ["say", "say_team"] "TEXT", "Chat to the server, or run a timer command: `say !r` is `sm_r`" => Meaning::Word(Word::Say);
    ["help", "find", "sm_help"] "[WORD]", "List the commands, or the commands and cvars that mention a word" => Meaning::Word(Word::Help);
}

fn whole(word: &str) -> Option<u32> {
    word.trim_start_matches('#').parse().ok()
}

/// The first argument as a whole number, or 1 if there is none.
fn whole_or_one(words: &[&str]) -> Option<u32> {
    match words.first() {
        Some(word) => whole(word),
        None => Some(1),
    }
}

/// All the arguments as one text, if there are any.
fn rest(words: &[&str]) -> Option<String> {
    if words.is_empty() { None } else { Some(words.join(" ")) }
}

/// Nothing if it is wrong, and no number if none is given.
fn position_number(words: &[&str]) -> Option<Option<u32>> {
    match words.first() {
        Some(word) => whole(word).map(Some),
        None => Some(None),
    }
}

fn host(words: &[&str]) -> Option<Action> {
    match words {
        [] => Some(Action::Host(Reach::ThisMachine)),
        [word] if word.eq_ignore_ascii_case("network") => Some(Action::Host(Reach::Network)),
        _ => None,
    }
}

fn another_course(words: &[&str]) -> Option<Action> {
    match words.first() {
        Some(word) => Some(Action::AnotherCourse(Some(word.parse().ok()?))),
        None => Some(Action::AnotherCourse(None)),
    }
}

fn coordinate(word: &str) -> Option<f32> {
    word.parse::<f32>().ok().filter(|number| number.abs() <= limits::COORDINATE)
}

fn rewind(words: &[&str]) -> Option<Action> {
    const DEFAULT_SECONDS: f32 = 2.0;
    let seconds = match words.first() {
        Some(word) => coordinate(word)?,
        None => DEFAULT_SECONDS,
    };
    if seconds > 0.0 { Some(Action::Rewind { seconds }) } else { None }
}

fn repeat(words: &[&str]) -> Option<Action> {
    match words {
        [] => Some(Action::Repeat(None)),
        [flag @ ("0" | "1")] => Some(Action::Repeat(Some(*flag == "1"))),
        _ => None,
    }
}

fn set_position(words: &[&str]) -> Option<Action> {
    let [x, y, z] = words else { return None };
    Some(Action::SetPos(Vec3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?)))
}

fn set_angles(words: &[&str]) -> Option<Action> {
    let [pitch, yaw, ..] = words else { return None };
    let pitch = coordinate(pitch)?.clamp(-View::MAX_PITCH, View::MAX_PITCH);
    Some(Action::SetAngles(View { pitch, yaw: coordinate(yaw)? }))
}

impl ConsoleCommand {
    pub(super) fn find(name: &str) -> Option<&'static Self> {
        COMMANDS.iter().find(|command| command.names.contains(&name))
    }

    pub fn usage(&self) -> String {
        format!("{} {}", self.names[0], self.arguments).trim_end().to_owned()
    }
}

/// The name of every command, control, cvar and alias.
pub(super) fn known_names(settings: &Settings) -> Vec<String> {
    let commands = COMMANDS.iter().flat_map(|command| command.names.iter().copied());
    let names = commands.chain(all_cvars().map(|cvar| cvar.name)).chain(settings.aliases().map(|(name, _)| name));
    let controls = Control::NAMES.iter().flat_map(|(name, _)| [format!("+{name}"), format!("-{name}")]);
    names.map(str::to_owned).chain(controls).collect()
}

/// The whole lines that a half-typed one could become, in order. `maps` are the names that `map` can open.
pub fn completions(settings: &Settings, typed: &str, maps: &[String]) -> Vec<String> {
    let (before, partial) = typed.split_at(typed.rfind([' ', ';', '"']).map_or(0, |gap| gap + 1));
    let command = before.rsplit([';', '"']).next().unwrap_or_default().to_lowercase();
    let mut names: Vec<String> = match command.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["help"] | ["bind" | "alias", _] => known_names(settings),
        ["toggle" | "incrementvar" | "reset" | "sm_cvar"] => all_cvars().map(|cvar| cvar.name.into()).collect(),
        ["bind" | "unbind"] => Key::all().map(|key| key.name().to_lowercase()).collect(),
        ["exec"] => PRESETS.iter().map(|preset| preset.name.into()).collect(),
        ["sv_style" | "sm_style" | "!style"] => Style::NAMES.map(Into::into).to_vec(),
        ["map"] => maps.to_vec(),
        _ => Vec::new(),
    };
    names.retain(|name| name.to_lowercase().starts_with(&partial.to_lowercase()));
    names.sort();
    names.dedup();
    names.into_iter().map(|name| format!("{before}{name}")).collect()
}

/// A line for each command, or for each command and cvar that mentions `word`.
pub(super) fn help(settings: &Settings, word: Option<&str>) -> Vec<String> {
    let commands = COMMANDS.iter().map(|command| {
        let also =
            if command.names.len() > 1 { format!(" (also {})", command.names[1..].join(", ")) } else { "".into() };
        format!("{:<32}{}{also}", command.usage(), command.help)
    });
    let controls = format!("Held controls: {}", Control::NAMES.map(|(name, _)| format!("+{name}")).join(" "));
    let commands = commands.chain([controls]);
    let Some(word) = word.map(str::to_lowercase) else {
        return commands.chain(["For cvars, try `help sv_`, `help hud_` or `help mouse`.".into()]).collect();
    };
    let cvars = all_cvars().map(|cvar| {
        let setting = format!("{} {}", cvar.name, settings.value_of(cvar));
        format!("{setting:<32}{}", cvar.help)
    });
    commands.chain(cvars).filter(|line| line.to_lowercase().contains(&word)).collect()
}
