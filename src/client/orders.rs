//! Gives each action of the console its one handler. The match is exhaustive, so a new action needs one to compile.

use super::editor::{findings, zone_editor};
use super::maps::{choose, open};
use super::play::session::Session;
use super::play::{controls, practice};
use super::replay::ghost;
use super::schedule::FrameSet;
use super::screen::{self, Page};
use super::shell::commands::Order;
use super::shell::notices;
use crate::settings::Action;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunFixedMainLoop, run_orders.in_set(FrameSet::Orders));
}

/// Runs the orders in the order given. Each handler, and then the frame's ticks, see the states as they were left.
fn run_orders(world: &mut World) {
    world.run_schedule(StateTransition);
    // A handler may give further orders.
    while !world.resource::<Messages<Order>>().is_empty() {
        for Order(action) in world.resource_mut::<Messages<Order>>().drain().collect::<Vec<_>>() {
            handle(world, action);
            world.run_schedule(StateTransition);
        }
    }
}

fn handle(world: &mut World, action: Action) {
    match action {
        Action::Press(control, key) => run(world, controls::press, (control, key)),
        Action::Release(control, key) => run(world, controls::release, (control, key)),
        Action::Restart => run_in_map(world, practice::restart, ()),
        Action::StageBack => run_in_map(world, practice::back_to_stage_start, ()),
        Action::GoToStage(stage) => run_in_map(world, practice::go_to_stage, stage),
        Action::GoToTrack(track) => run_in_map(world, practice::go_to_track, track),
        Action::SetStart => run_in_map(world, practice::set_own_start, ()),
        Action::ClearStart => run_in_map(world, practice::clear_own_start, ()),
        Action::Noclip => run_in_map(world, practice::toggle_noclip, ()),
        Action::SavePosition => run_in_map(world, practice::save_position, ()),
        Action::LoadPosition(number) => run_in_map(world, practice::load_position, number),
        Action::StepPosition(steps) => run_in_map(world, practice::step_through_positions, steps),
        Action::Rewind { seconds } => run_in_map(world, practice::rewind, seconds),
        Action::GetPos => run_in_map(world, practice::print_position, ()),
        Action::SetPos(origin) => run_in_map(world, practice::set_position, origin),
        Action::SetAngles(view) => run_in_map(world, practice::set_angles, view),
        Action::Pause => run_in_map(world, practice::toggle_pause, ()),
        Action::Tick(ticks) => run_in_map(world, practice::run_single_ticks, ticks),
        Action::Map(map) => run(world, choose::open_map, map),
        Action::Watch(Some(file)) => run(world, open::watch_file, file),
        Action::Watch(None) => run(world, open::watch_ghost, ()),
        Action::Race(file) => run(world, ghost::race, file),
        Action::MarkZoneCorner => run_in_map(world, zone_editor::mark_corner, ()),
        Action::Check => run_in_map(world, findings::check_map, ()),
        Action::StepFinding(steps) => run_in_map(world, findings::step_through_findings, steps),
        Action::OpenMaps => run(world, screen::open_page, Page::Maps),
        Action::OpenRecords => run(world, screen::open_page, Page::Records),
        Action::OpenSettings => run(world, screen::open_page, Page::Settings),
        Action::OpenZones => run(world, screen::open_page, Page::Zones),
        Action::ToggleConsole => run(world, screen::toggle_console, ()),
        Action::ClearConsole => run(world, notices::clear_log, ()),
        Action::Quit => _ = world.write_message(AppExit::Success),
    }
}

fn run<I: SystemInput + 'static, M>(
    world: &mut World,
    handler: impl IntoSystem<I, (), M> + 'static,
    input: I::Inner<'_>,
) {
    world.run_system_cached_with(handler, input).expect("the plugins add every resource that a handler needs");
}

/// Does nothing until a map is open.
fn run_in_map<I: SystemInput + 'static, M>(
    world: &mut World,
    handler: impl IntoSystem<I, (), M> + 'static,
    input: I::Inner<'_>,
) {
    if world.contains_resource::<Session>() {
        run(world, handler, input);
    }
}
