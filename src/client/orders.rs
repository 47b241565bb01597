//! Gives each action of the console its one handler. The match is exhaustive, so a new action needs one to compile.

use super::editor::map_editor::opening;
use super::editor::zone_editor::{self, ZoneEditor};
use super::editor::{findings, flights};
use super::maps::{choose, progress, watch};
use super::online::connection::Connection;
use super::online::hosting::{self, Wish};
use super::online::{chat, club, race, sharing, spectate};
use super::play::session::Session;
use super::play::{controls, fair_play, positions, practice};
use super::replay::viewer::{self, Viewer};
use super::replay::{bot, ghost, review, school};
use super::schedule::{BetweenTicks, FrameSet};
use super::screen::{self, Page};
use super::shell::commands::Order;
use super::shell::notices;
use super::ui::screenshot;
use crate::map::Track;
use crate::settings::{Action, Control, ViewerAction};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunFixedMainLoop, run_orders.in_set(FrameSet::Orders));
    // What follows a `wait` must reach the very next tick, however many the frame has.
    app.add_systems(FixedUpdate, run_orders.after(BetweenTicks).run_if(has_orders));
}

fn has_orders(orders: Res<Messages<Order>>) -> bool {
    !orders.is_empty()
}

/// Runs the orders in the order given. States change after each, so that the next handler and the ticks see the change.
fn run_orders(world: &mut World) {
    world.run_schedule(StateTransition);
    // A handler may give further orders.
    while !world.resource::<Messages<Order>>().is_empty() {
        let orders: Vec<Order> = world.resource_mut::<Messages<Order>>().drain().collect();
        for Order(mut action) in orders {
            if world.contains_resource::<Viewer>() {
                action = redirect_to_viewer(action);
            }
            if would_lose_zones(world, &action) {
                run(world, zone_editor::ask_before, action);
            } else {
                handle(world, action);
            }
            world.run_schedule(StateTransition);
        }
    }
}

/// While a replay is watched, the commands for time and for saving a position act on that run.
fn redirect_to_viewer(action: Action) -> Action {
    match action {
        Action::Pause => Action::Viewer(ViewerAction::TogglePause),
        Action::Tick(ticks) => Action::Viewer(ViewerAction::StepTicks(ticks.try_into().unwrap_or(i32::MAX))),
        Action::SavePosition => Action::Viewer(ViewerAction::SavePosition),
        action => action,
    }
}

fn would_lose_zones(world: &World, action: &Action) -> bool {
    let may_leave_the_map = matches!(
        action,
        Action::Map(_)
            | Action::NewMap(_)
            | Action::EditCopy
            | Action::NextMap
            | Action::TodaysCourse
            | Action::AnotherCourse(_)
            | Action::Watch(Some(_))
            | Action::Quit
    );
    may_leave_the_map && world.resource::<ZoneEditor>().draft.is_some()
}

fn handle(world: &mut World, action: Action) {
    let is_online = world.contains_resource::<Connection>();
    match action {
        Action::Press(Control::Scores, _) | Action::OpenTop if !is_online => {
            run(world, screen::open_page, Page::Records)
        }
        Action::Press(control, key) => run(world, controls::press, (control, key)),
        Action::Release(control, key) => run(world, controls::release, (control, key)),
        Action::Restart => run_in_map(world, practice::restart, ()),
        Action::StageBack => run_in_map(world, practice::back_to_stage_start, ()),
        Action::GoToStage(stage) => run_in_map(world, practice::go_to_stage, stage),
        Action::GoToTrack(track) => run_in_map(world, practice::go_to_track, Track(track)),
        Action::GoToEnd => run_in_map(world, practice::go_to_end, ()),
        Action::Repeat(repeats) => run_in_map(world, practice::set_repeat, repeats),
        Action::SetStart => run_in_map(world, positions::set_own_start, ()),
        Action::ClearStart => run_in_map(world, positions::clear_own_start, ()),
        Action::Noclip => run_in_map(world, practice::toggle_noclip, ()),
        Action::SavePosition => run_in_map(world, positions::save_position, ()),
        Action::LoadPosition(number) => run_in_map(world, positions::load_position, number),
        Action::StepPosition(steps) => run_in_map(world, positions::step_through_positions, steps),
        Action::DeletePosition(number) => run_in_map(world, positions::delete_position, number),
        Action::UndoRestart => run_in_map(world, practice::undo_restart, ()),
        Action::ClearPositions => run_in_map(world, positions::clear_positions, ()),
        Action::Rewind { seconds } => run_in_map(world, practice::rewind, seconds),
        Action::GetPos => run_in_map(world, practice::print_position, ()),
        Action::SetPos(origin) => run_in_map(world, practice::set_position, origin),
        Action::SetAngles(view) => run_in_map(world, practice::set_angles, view),
        Action::TimedInput => run_in_map(world, fair_play::note_timed_input, ()),
        Action::Pause => run_in_map(world, practice::toggle_pause, ()),
        Action::Tick(ticks) => run_in_map(world, practice::run_single_ticks, ticks),
        Action::Map(map) => run(world, choose::open_map, map),
        Action::Watch(Some(file)) => run(world, watch::watch_file, file),
        Action::Watch(None) => run(world, watch::watch_ghost, ()),
        Action::Race(file) => run(world, ghost::race, file),
        Action::RaceBot => run_in_map(world, bot::race_bot, ()),
        Action::PractisePlace { seconds } => run_in_map(world, review::practise_place, seconds),
        Action::Viewer(action) if world.contains_resource::<Viewer>() => run(world, viewer::control, action),
        Action::Viewer(_) => {}
        Action::Screenshot => run_in_map(world, screenshot::take_screenshot, ()),
        Action::MarkZoneCorner => run_in_map(world, zone_editor::mark_corner, ()),
        Action::Check => run_in_map(world, findings::check_map, ()),
        Action::StepFinding(steps) => run_in_map(world, findings::step_through_findings, steps),
        Action::Flights => run_in_map(world, flights::toggle, ()),
        Action::Edit => run_in_map(world, opening::edit_or_ride, ()),
        Action::EditCopy => run_in_map(world, opening::edit_a_copy, ()),
        Action::NewMap(name) => run(world, opening::new_map, name),
        Action::CloseEditor => run(world, opening::close, ()),
        Action::NextMap => run(world, progress::open_next_map, ()),
        Action::TodaysCourse => run(world, progress::open_todays_course, ()),
        Action::AnotherCourse(tier) => run(world, progress::open_another_course, tier),
        Action::DescribeMap => run_in_map(world, progress::describe_map, ()),
        Action::Demonstrate => run_in_map(world, school::demonstrate, ()),
        Action::HalfSpeed => run_in_map(world, school::toggle_half_speed, ()),
        Action::OpenProfile => run(world, screen::open_page, Page::Profile),
        Action::Graduate => run_in_map(world, screen::open_page, Page::Graduation),
        Action::OpenMaps => run(world, screen::open_page, Page::Maps),
        Action::OpenRecords => run(world, screen::open_page, Page::Records),
        Action::OpenReview => run_in_map(world, screen::open_page, Page::Review),
        Action::OpenOnline | Action::OpenTop => run(world, screen::open_page, Page::Online),
        Action::TellRank(name) => run(world, club::tell_rank, name),
        Action::Host(reach) => run(world, hosting::wish, Wish::Host(reach)),
        Action::StopHosting => run(world, hosting::wish, Wish::Stop),
        Action::LookForServers => run(world, hosting::look, ()),
        Action::JoinMap(name) => run(world, club::join_map, name),
        Action::CallRace => run(world, race::call_a_race, ()),
        Action::SharePosition => run_in_map(world, sharing::share, ()),
        Action::TakePosition => run_in_map(world, sharing::take, ()),
        Action::OpenChat => run(world, screen::open_chat, ()),
        Action::Say(text) => run(world, chat::say, text),
        Action::Spectate(name) => run_in_map(world, spectate::spectate, name),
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
