//! What has the player's attention: the game, a page of the menu, the console, or another window.

use super::Stage;
use super::config::Order;
use crate::settings::{Action, Page};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunFixedMainLoop, follow_orders.in_set(Stage::Orders));
}

#[derive(Resource, Default)]
pub(super) struct Screen {
    pub menu: Option<Page>,
    pub console: bool,
    /// Another window has the focus.
    pub away: bool,
    /// The game runs, but the mouse points at the replay viewer's controls.
    pub pointing: bool,
    /// A click marks a corner of a new zone.
    pub marking: bool,
    /// The commands that the next key pressed will be bound to.
    pub binding: Option<&'static str>,
}

impl Screen {
    /// Whether keys and mouse drive the player. Time stands still while they do not.
    pub fn is_playing(&self) -> bool {
        self.menu.is_none() && !self.console && !self.away
    }

    pub fn escape(&mut self) {
        if self.binding.is_some() {
            self.binding = None;
        } else if self.console {
            self.console = false;
        } else if self.marking {
            (self.marking, self.menu) = (false, Some(Page::Zones));
        } else {
            self.menu = if self.menu.is_some() { None } else { Some(Page::Practice) };
        }
    }
}

fn follow_orders(mut orders: MessageReader<Order>, mut screen: ResMut<Screen>, mut exit: MessageWriter<AppExit>) {
    for order in orders.read() {
        match **order {
            Action::Open(page) => (screen.menu, screen.console) = (Some(page), false),
            Action::ToggleConsole => screen.console ^= true,
            Action::Quit => drop(exit.write(AppExit::Success)),
            _ => {}
        }
    }
}
