//! Runs the map checker from the game, marks its findings in the world, and takes the player to each.

use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::{LevelChanged, MapOpened, Session};
use crate::client::render::sketch::{Pen, ShownSketch, Sketch, Sketches};
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Order;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::collision::{Hull, Neighbourhood};
use crate::game::Simulation;
use crate::movement::{Mode, View};
use crate::settings::Action;
use crate::workbench::{Finding, Severity, check, format_place};
use bevy::prelude::*;

const VIEWING_DISTANCES: [f32; 3] = [360.0, 200.0, 100.0];
/// A finding may be viewed from this many sides, evenly spaced around it.
const VIEWING_SIDES: u8 = 8;
/// Degrees by which the view looks down on a finding.
const VIEWING_PITCH: f32 = 25.0;
/// Standing this many units farther back makes up for one unit of the way to the finding that is hidden.
const DISTANCE_WORTH_A_HIDDEN_UNIT: f32 = 8.0;
const LINE_WIDTH: f32 = 3.0;
const ERROR_COLOUR: Color = Color::srgb(1.0, 0.15, 0.15);
const WARNING_COLOUR: Color = Color::srgb(1.0, 0.8, 0.1);
const MARK_SIZE: f32 = 20.0;
const BEAM_HEIGHT: f32 = 320.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Findings>()
        .add_observer(|_: On<MapOpened>, mut findings: ResMut<Findings>| findings.clear())
        .add_observer(check_again);
}

pub(super) fn drawing(app: &mut App) {
    app.add_systems(Update, draw);
}

#[derive(Resource, Default)]
pub(crate) struct Findings {
    /// Missing until the map has been checked.
    pub list: Option<Vec<Finding>>,
    pub visited: Option<usize>,
    checking: Task,
}

impl Findings {
    /// How far a check that is under way has come.
    pub fn progress(&self) -> Option<f32> {
        self.checking.progress()
    }

    pub fn clear(&mut self) {
        *self = default();
    }

    /// What the visited finding says, while the player is still flying there.
    pub fn caption(&self, session: &Session) -> Option<String> {
        let list = self.list.as_ref()?;
        let index = self.visited?;
        if session.simulation().player().mode != Mode::Noclip {
            return None;
        }
        Some(format!("{} of {}: {}", index + 1, list.len(), list[index].message))
    }

    /// Flies the player to where the finding can be seen.
    pub fn visit(&mut self, index: usize, simulation: &Simulation, commands: &mut Commands) {
        let Some(finding) = self.list.as_ref().and_then(|list| list.get(index)) else { return };
        self.visited = Some(index);
        let (eyes, view) = viewpoint(simulation, finding.position);
        let feet = eyes - Vec3::Z * simulation.player().eye_height();
        if simulation.player().mode != Mode::Noclip {
            commands.write_message(Order(Action::Noclip));
        }
        commands.write_message(Order(Action::SetPos(feet)));
        commands.write_message(Order(Action::SetAngles(view)));
    }

    pub fn begin(&mut self, session: &Session, config: &Config, tasks: &Tasks) {
        let level = session.level().clone();
        let rules = config.rules;
        self.clear();
        self.checking = tasks.start(move |job| Ok(check(&level, rules, None, job)), take_findings);
    }
}

/// Of several views from around and above, the farthest that sees nearly all the way to the target.
fn viewpoint(simulation: &Simulation, target: Vec3) -> (Vec3, View) {
    let mut neighbourhood = Neighbourhood::default();
    let mut best = None;
    let mut lowest_cost = f32::INFINITY;
    for side in 0..VIEWING_SIDES {
        let yaw = f32::from(side) * (360.0 / f32::from(VIEWING_SIDES)) - 180.0;
        let view = View { pitch: VIEWING_PITCH, yaw };
        for distance in VIEWING_DISTANCES {
            let eyes = target - view.forward() * distance;
            let trace = simulation.scene(&mut neighbourhood).trace(Hull::POINT, eyes, target);
            let hidden_length = if trace.start_solid { f32::INFINITY } else { trace.end.distance(target) };
            let cost = hidden_length - distance / DISTANCE_WORTH_A_HIDDEN_UNIT;
            if best.is_none() || cost < lowest_cost {
                best = Some((eyes, view));
                lowest_cost = cost;
            }
        }
    }
    best.unwrap_or_default()
}

pub(crate) fn check_map(
    mut findings: ResMut<Findings>,
    session: Res<Session>,
    config: Res<Config>,
    tasks: Res<Tasks>,
    mut screen: Screen,
) {
    findings.begin(&session, &config, &tasks);
    screen.open(Page::Findings);
}

pub(crate) fn step_through_findings(
    In(steps): In<isize>,
    mut findings: ResMut<Findings>,
    mut notices: ResMut<Notices>,
    session: Res<Session>,
    mut commands: Commands,
) {
    match findings.list.as_ref().map(Vec::len) {
        None => _ = commands.write_message(Order(Action::Check)),
        Some(0) => notices.flash("The check found nothing"),
        Some(count) => {
            let index = match findings.visited {
                Some(visited) => visited as isize + steps,
                // The first step forward leads to the first finding, and the first step back to the last.
                None => steps.min(0),
            };
            let wrapped_index = index.rem_euclid(count as isize) as usize;
            findings.visit(wrapped_index, session.simulation(), &mut commands);
        }
    }
}

/// A checked map is checked again each time it is saved.
fn check_again(
    _: On<LevelChanged>,
    mut findings: ResMut<Findings>,
    session: Res<Session>,
    config: Res<Config>,
    tasks: Res<Tasks>,
) {
    if findings.checking.has_started() {
        findings.begin(&session, &config, &tasks);
    }
}

fn take_findings(In(list): In<Vec<Finding>>, mut findings: ResMut<Findings>, mut notices: ResMut<Notices>) {
    for finding in &list {
        let place = format_place(finding.position);
        notices.print(LineKind::Plain, &format!("{} at {place}: {}", finding.severity.name(), finding.message));
    }
    notices.show(format!("Findings of the check: {}", list.len()));
    findings.list = Some(list);
}

fn draw(findings: Res<Findings>, mut sketches: ResMut<Sketches>, mut shown: Local<Option<ShownSketch>>) {
    let Some(list) = &findings.list else {
        *shown = None;
        return;
    };
    if shown.is_none() {
        let mut sketch = Sketch::with_pen(Pen { width: LINE_WIDTH, shows_through_walls: true, ..default() });
        for finding in list {
            let colour = if finding.severity == Severity::Error { ERROR_COLOUR } else { WARNING_COLOUR };
            mark(&mut sketch, finding.position, colour);
        }
        *shown = Some(sketches.show(sketch));
    }
}

/// A diamond round the place, and a beam above it that can be seen from afar.
pub(super) fn mark(sketch: &mut Sketch, place: Vec3, colour: Color) {
    for (axis, next_axis) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
        let corners = [axis, next_axis, -axis, -next_axis].map(|corner| place + corner * MARK_SIZE);
        sketch.outline(&corners, colour);
    }
    sketch.path([(place, colour), (place + Vec3::Z * BEAM_HEIGHT, colour.with_alpha(0.0))]);
}
