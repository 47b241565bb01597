//! The commands that move the player outside a tick: restarts, stages, saved positions, noclip and rewinding.

use super::Stage;
use super::config::{Config, Order};
use super::input::Controls;
use super::notices::{Notices, Tone};
use super::session::{Relocated, Session};
use super::viewer::Viewer;
use crate::files::Result;
use crate::game::Placement;
use crate::movement::{Buttons, View};
use crate::runs::Practice;
use crate::settings::Action;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunFixedMainLoop, follow_orders.in_set(Stage::Orders).run_if(resource_exists::<Session>));
}

#[derive(SystemParam)]
pub(super) struct Coach<'w, 's> {
    session: ResMut<'w, Session>,
    controls: ResMut<'w, Controls>,
    notices: ResMut<'w, Notices>,
    config: Res<'w, Config>,
    commands: Commands<'w, 's>,
}

fn follow_orders(mut orders: MessageReader<Order>, mut coach: Coach) {
    for order in orders.read() {
        if let Err(error) = coach.follow(order) {
            coach.notices.show(error.to_string());
        }
    }
}

impl Coach<'_, '_> {
    fn follow(&mut self, action: &Action) -> Result<()> {
        let view = self.controls.view(0.0, &self.config);
        // A cvar set on the same line as a restart belongs to the new run.
        self.session.attempt.set_rules(self.config.rules);
        let attempt = &mut self.session.attempt;
        match *action {
            Action::Restart => attempt.restart(),
            Action::GoToTrack(track) => attempt.go_to(track, 1)?,
            Action::GoToStage(stage) => attempt.go_to(attempt.simulation().timer().track, stage)?,
            Action::LoadPosition(number) => attempt.load_position(number.map(|number| number as usize))?,
            Action::StepPosition(steps) => {
                attempt.step_through_positions(steps)?;
                let (selected, count) = attempt.saved_positions();
                self.notices.flash(format!("Position {selected} of {count}"));
            }
            Action::Rewind { seconds } => attempt.rewind(seconds),
            Action::SetPos(origin) => attempt.set_position(Placement { origin, view }),
            _ => return self.follow_in_place(action, view),
        }
        self.arrive();
        Ok(())
    }

    fn follow_in_place(&mut self, action: &Action, view: View) -> Result<()> {
        let Session { attempt, paused, ticks_owed, .. } = &mut *self.session;
        match *action {
            Action::StageBack => self.controls.tap(Buttons::STAGE_BACK),
            Action::Noclip => self.notices.flash(if attempt.toggle_noclip() { "Noclip on" } else { "Noclip off" }),
            Action::SavePosition => self.notices.flash(format!("Position {} saved", attempt.save_position())),
            Action::SetStart => attempt.set_own_start().map(|()| self.notices.show("Restarts now begin here"))?,
            Action::ClearStart => attempt.clear_own_start(),
            Action::SetAngles(view) => self.controls.snap(view),
            Action::GetPos => {
                let ([x, y, z], View { pitch, yaw }) = (attempt.simulation().origin(), view);
                self.notices.print(Tone::Plain, &format!("setpos {x} {y} {z};setang {pitch} {yaw} 0"));
            }
            Action::Pause => {
                (*paused, *ticks_owed) = (!*paused, 0);
                // Unlike the menu, a pause lets the player aim at leisure.
                if attempt.simulation().timer().is_running() {
                    attempt.mark_practice(Practice::SlowedTime);
                }
            }
            Action::Tick(ticks) => (*paused, *ticks_owed) = (true, ticks_owed.saturating_add(ticks)),
            _ => {}
        }
        Ok(())
    }

    /// Takes the view and the camera to wherever the player now is.
    fn arrive(&mut self) {
        self.session.before = *self.session.simulation().player();
        self.controls.snap(self.session.before.view);
        self.commands.remove_resource::<Viewer>();
        self.commands.trigger(Relocated);
    }
}
