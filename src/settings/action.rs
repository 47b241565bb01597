//! What a console command asks of the game.

use super::Key;
use crate::collision::Vec3;
use crate::movement::View;

/// Something that acts for as long as it is held: `+name` presses it and `-name` lets go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Forward,
    Back,
    MoveLeft,
    MoveRight,
    Jump,
    Duck,
    Speed,
    Use,
    TurnLeft,
    TurnRight,
    /// The mouse and the turn keys move the player, and leave the view alone.
    Strafe,
    /// Shows who is on the server. Off a server it opens the records.
    Scores,
}

/// Who can reach a server that the game hosts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    ThisMachine,
    Network,
}

impl Control {
    pub(super) const NAMES: [(&str, Self); 12] = [
        ("forward", Self::Forward),
        ("back", Self::Back),
        ("moveleft", Self::MoveLeft),
        ("moveright", Self::MoveRight),
        ("jump", Self::Jump),
        ("duck", Self::Duck),
        ("speed", Self::Speed),
        ("use", Self::Use),
        ("left", Self::TurnLeft),
        ("right", Self::TurnRight),
        ("strafe", Self::Strafe),
        ("showscores", Self::Scores),
    ];
}

/// What a key of the replay viewer does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewerAction {
    TogglePause,
    Seek {
        seconds: f64,
    },
    StepTicks(i32),
    StepStage(isize),
    ChangeSpeed(isize),
    NextCamera,
    SavePosition,
    /// Saves the position on screen, and loads it.
    Practise,
    Leave,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The key is known where it is bound to the control itself, so that two keys can hold one control.
    Press(Control, Option<Key>),
    /// Without a key, lets go whatever holds the control.
    Release(Control, Option<Key>),
    Restart,
    /// Back to the stage's start with the clock running.
    StageBack,
    GoToStage(u32),
    /// 0 for the main track, N for bonus N.
    GoToTrack(u32),
    GoToEnd,
    /// Whether finishing a stage goes back to its start. Without a value, the other way.
    Repeat(Option<bool>),
    SetStart,
    ClearStart,
    Noclip,
    SavePosition,
    /// Counted from 1. Without a number, the one last saved or loaded.
    LoadPosition(Option<u32>),
    StepPosition(isize),
    /// Counted from 1. Without a number, the one last saved or loaded.
    DeletePosition(Option<u32>),
    ClearPositions,
    /// Goes back to where the last restart was made from.
    UndoRestart,
    Rewind {
        seconds: f32,
    },
    GetPos,
    SetPos(Vec3),
    SetAngles(View),
    /// No command gives this. It follows the actions of a script that has moved or turned the player after a `wait`.
    TimedInput,
    Pause,
    Tick(u32),
    Map(String),
    /// Without a file, the ghost being raced.
    Watch(Option<String>),
    /// Without a file, back to the player's best.
    Race(Option<String>),
    /// Races the bot, which first searches for a run if it has none.
    RaceBot,
    /// Practises from just before this time of the run under review.
    PractisePlace {
        seconds: f64,
    },
    Viewer(ViewerAction),
    Screenshot,
    MarkZoneCorner,
    Check,
    StepFinding(isize),
    /// Shows or hides simulated riders' flights.
    Flights,
    /// Opens the map editor, or goes from it to a test ride and back.
    Edit,
    /// Edits a copy of a built-in map.
    EditCopy,
    NewMap(Option<String>),
    CloseEditor,
    /// The next of the ladder.
    NextMap,
    TodaysCourse,
    /// A generated one. Without a tier, it has the open map's.
    AnotherCourse(Option<u8>),
    DescribeMap,
    /// In school: shows the lesson being ridden.
    Demonstrate,
    HalfSpeed,
    OpenProfile,
    /// The page that ends school.
    Graduate,
    OpenMaps,
    OpenRecords,
    OpenReview,
    OpenOnline,
    /// On a server its ranking, and else the records.
    OpenTop,
    /// Without a name, the player's own.
    TellRank(Option<String>),
    Host(Reach),
    StopHosting,
    LookForServers,
    /// One of the server's, by a name that it gave.
    JoinMap(String),
    CallRace,
    SharePosition,
    TakePosition,
    OpenChat,
    /// Sends a line to the room.
    Say(String),
    /// Without a name, the next player of the room.
    Spectate(Option<String>),
    OpenSettings,
    OpenZones,
    ToggleConsole,
    ClearConsole,
    Quit,
}
