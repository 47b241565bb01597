//! Runs the map checker from the game, marks its findings in the world, and takes the player to each.

use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::{LevelChanged, MapOpened, Session};
use crate::client::render::sketch::{Sketch, Sketches};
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

    pub fn caption(&self, session: &Session) -> Option<String> {
        let (list, index) = (self.list.as_ref()?, self.visited?);
        let is_there = session.simulation().player().mode == Mode::Noclip;
        is_there.then(|| format!("{} of {}: {}", index + 1, list.len(), list[index].message))
    }

    /// Flies the player to where the finding can be seen.
    pub fn visit(&mut self, index: usize, simulation: &Simulation, commands: &mut Commands) {
        let Some(finding) = self.list.as_ref().and_then(|list| list.get(index)) else { return };
        self.visited = Some(index);
        let (eyes, view) = viewpoint(simulation, finding.position);
        let noclip = (simulation.player().mode != Mode::Noclip).then_some(Action::Noclip);
        let feet = eyes - Vec3::Z * simulation.player().eye_height();
        for action in noclip.into_iter().chain([Action::SetPos(feet), Action::SetAngles(view)]) {
            commands.write_message(Order(action));
        }
    }

    fn begin(&mut self, session: &Session, config: &Config, tasks: &Tasks) {
        let level = session.level().clone();
        let rules = config.rules;
        self.clear();
        self.checking = tasks.start(move |job| Ok(check(&level, rules, None, job)), take_findings);
    }
}

/// Of several views from around and above, the farthest that sees nearly all the way to the target.
fn viewpoint(simulation: &Simulation, target: Vec3) -> (Vec3, View) {
    let near = &mut Neighbourhood::default();
    let views = (0..8u8).map(|side| View { pitch: 25.0, yaw: f32::from(side) * 45.0 - 180.0 });
    let rated = views.flat_map(|view| VIEWING_DISTANCES.map(|distance| (view, distance))).map(|(view, distance)| {
        let eyes = target - view.forward() * distance;
        let trace = simulation.scene(near).trace(Hull::POINT, eyes, target);
        let unseen = if trace.start_solid { f32::INFINITY } else { trace.end.distance(target) };
        (unseen - distance / 8.0, eyes, view)
    });
    let (_, eyes, view) = rated.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    (eyes, view)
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
    (mut findings, mut notices): (ResMut<Findings>, ResMut<Notices>),
    session: Res<Session>,
    mut commands: Commands,
) {
    match findings.list.as_ref().map(Vec::len) {
        None => _ = commands.write_message(Order(Action::Check)),
        Some(0) => notices.flash("The check found nothing"),
        Some(count) => {
            let index = findings.visited.map_or(steps.min(0), |visited| visited as isize + steps);
            findings.visit(index.rem_euclid(count as isize) as usize, session.simulation(), &mut commands);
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

fn draw(findings: Res<Findings>, mut sketches: Sketches, mut shown: Local<Option<Entity>>) {
    match (&findings.list, *shown) {
        (None, _) => sketches.hide(&mut shown),
        (Some(list), None) => {
            let mut sketch = Sketch::x_ray();
            list.iter().for_each(|finding| mark(&mut sketch, finding));
            sketches.show(&mut shown, sketch, 3.0);
        }
        _ => {}
    }
}

/// A diamond round the place, and a beam above it that can be seen from afar.
fn mark(sketch: &mut Sketch, finding: &Finding) {
    let colour =
        if finding.severity == Severity::Error { Color::srgb(1.0, 0.15, 0.15) } else { Color::srgb(1.0, 0.8, 0.1) };
    for (a, b) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
        sketch.outline(&[a, b, -a, -b].map(|corner| finding.position + corner * MARK_SIZE), colour);
    }
    sketch.path([(finding.position, colour), (finding.position + Vec3::Z * BEAM_HEIGHT, colour.with_alpha(0.0))]);
}
