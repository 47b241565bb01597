//! The Bevy states that say what has the player's attention: the game, a menu page, the console or another window.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::state::state::FreelyMutableState;
use bevy::state::state::StateTransitionSystems::{
    DependentTransitions, EnterSchedules, ExitSchedules, TransitionSchedules,
};

pub(super) fn plugin(app: &mut App) {
    let pending_checks = [
        add_state::<Menu>(app),
        add_state::<Console>(app),
        add_state::<Focus>(app),
        add_state::<Awaiting>(app),
        add_state::<MapLoad>(app),
        add_state::<Activity>(app),
        add_state::<EditorInput>(app),
        add_sub_state::<ViewerCamera>(app),
    ];
    // Bevy has a dozen systems for each state, which have work only at the start and after a change.
    let has_work = move |world: &World, mut has_run: Local<bool>| {
        let is_first_run = !*has_run;
        *has_run = true;
        is_first_run || pending_checks.iter().any(|is_pending| is_pending(world))
    };
    let steps = (DependentTransitions, ExitSchedules, TransitionSchedules, EnterSchedules);
    app.configure_sets(StateTransition, steps.run_if(has_work));
}

/// Whether a state has been set and waits for its transition.
type IsPending = fn(&World) -> bool;

fn add_state<S: FreelyMutableState + Default>(app: &mut App) -> IsPending {
    app.init_state::<S>();
    is_pending::<S>
}

fn add_sub_state<S: SubStates>(app: &mut App) -> IsPending {
    app.add_sub_state::<S>();
    is_pending::<S>
}

fn is_pending<S: FreelyMutableState>(world: &World) -> bool {
    !matches!(world.resource::<NextState<S>>(), NextState::Unchanged)
}

/// A page of the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    /// The first launch's question.
    Welcome,
    /// The end of school.
    Graduation,
    /// Dragging the HUD's parts, with no menu over them.
    HudLayout,
    Profile,
    Maps,
    Practice,
    Review,
    Records,
    Online,
    Settings,
    Keys,
    Editor,
    Zones,
    Findings,
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Menu {
    #[default]
    Closed,
    Open(Page),
}

/// The console lies over the game or the menu.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Console {
    #[default]
    Closed,
    Open,
    /// Only a line of chat is being typed.
    Chat,
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Focus {
    #[default]
    ThisWindow,
    AnotherWindow,
}

/// What the next key or click is for, in place of its bind.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Awaiting {
    #[default]
    Nothing,
    /// The key that these commands will be bound to.
    KeyFor(&'static str),
    /// A click that marks a corner of a new zone.
    ZoneCorner,
    /// The answer to whether unsaved zones are to be saved.
    ZonesAnswer,
}

/// Whether the loading screen is up. A reload happens without it.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum MapLoad {
    #[default]
    Idle,
    Loading,
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Activity {
    #[default]
    Surfing,
    /// The replay viewer is open, and the player's own run waits.
    Watching,
    /// The camera follows another player of the room, and the player's own run waits.
    Spectating,
    /// The map editor has the screen, and the player's own run waits.
    Editing,
}

/// What the mouse and keys do in the map editor.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum EditorInput {
    #[default]
    Pointing,
    /// The right button is held, and the mouse turns the camera.
    Looking,
    /// A field has the keys.
    Typing,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(Activity = Activity::Watching)]
pub(crate) enum ViewerCamera {
    #[default]
    FirstPerson,
    Chase,
    Free,
}

/// A state that can be read back as soon as it is set, because one frame can hold several keys that each depend on
/// what the last one opened or closed.
#[derive(SystemParam)]
pub(crate) struct StateSwitch<'w, S: FreelyMutableState> {
    now: Res<'w, State<S>>,
    next: ResMut<'w, NextState<S>>,
}

impl<S: FreelyMutableState + Copy> StateSwitch<'_, S> {
    pub fn get(&self) -> S {
        match *self.next {
            NextState::Pending(state) | NextState::PendingIfNeq(state) => state,
            NextState::Unchanged => **self.now,
        }
    }

    pub fn set(&mut self, state: S) {
        *self.next = NextState::PendingIfNeq(state);
    }
}

/// Reads and changes the screen's states.
#[derive(SystemParam)]
pub(crate) struct Screen<'w> {
    menu: StateSwitch<'w, Menu>,
    console: StateSwitch<'w, Console>,
    pub focus: StateSwitch<'w, Focus>,
    pub awaiting: StateSwitch<'w, Awaiting>,
    pub activity: StateSwitch<'w, Activity>,
    pub editor_input: StateSwitch<'w, EditorInput>,
}

impl Screen<'_> {
    pub fn page(&self) -> Option<Page> {
        match self.menu.get() {
            Menu::Open(page) => Some(page),
            Menu::Closed => None,
        }
    }

    pub fn has_console(&self) -> bool {
        self.console.get() == Console::Open
    }

    pub fn has_chat(&self) -> bool {
        self.console.get() == Console::Chat
    }

    pub fn is_away(&self) -> bool {
        self.focus.get() == Focus::AnotherWindow
    }

    pub fn is_watching(&self) -> bool {
        self.activity.get() == Activity::Watching
    }

    pub fn is_editing(&self) -> bool {
        self.activity.get() == Activity::Editing
    }

    /// Whether the mouse turns the view, and so has no pointer.
    pub fn is_steering(&self) -> bool {
        self.is_playing() && (!self.is_editing() || self.editor_input.get() == EditorInput::Looking)
    }

    /// Whether keys and mouse drive the player.
    pub fn is_playing(&self) -> bool {
        self.page().is_none() && self.console.get() == Console::Closed && !self.is_away()
    }

    /// A line of chat takes the keys, but time runs on, as it does on a server.
    pub fn stops_time(&self) -> bool {
        self.page().is_some() || self.has_console() || self.is_away()
    }

    /// Opens a page, and closes the console that would cover it.
    pub fn open(&mut self, page: Page) {
        self.menu.set(Menu::Open(page));
        self.console.set(Console::Closed);
    }

    /// Closes the menu and the console.
    pub fn resume(&mut self) {
        self.menu.set(Menu::Closed);
        self.console.set(Console::Closed);
    }

    pub fn toggle_console(&mut self) {
        self.console.set(if self.has_console() { Console::Closed } else { Console::Open });
    }

    /// Closes whatever is on top, or else opens the menu.
    pub fn escape(&mut self) {
        match self.awaiting.get() {
            Awaiting::KeyFor(_) | Awaiting::ZonesAnswer => self.awaiting.set(Awaiting::Nothing),
            _ if self.console.get() != Console::Closed => self.console.set(Console::Closed),
            Awaiting::ZoneCorner => {
                self.awaiting.set(Awaiting::Nothing);
                self.open(Page::Zones);
            }
            Awaiting::Nothing if self.page().is_some() => self.resume(),
            Awaiting::Nothing => self.open(Page::Practice),
        }
    }
}

pub(crate) fn open_page(In(page): In<Page>, mut screen: Screen) {
    screen.open(page);
}

pub(crate) fn open_chat(mut screen: Screen) {
    screen.resume();
    screen.console.set(Console::Chat);
}

pub(crate) fn toggle_console(mut screen: Screen) {
    screen.toggle_console();
}
