//! The school: on its map a coach watches each try, and the HUD shows only what has been taught.

use super::ghost_run::GhostRun;
use super::viewer::Viewer;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::session::{LevelChanged, Relocated, Session};
use crate::client::schedule::AfterTick;
use crate::client::screen::Screen;
use crate::client::shell::commands::Shell;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::game::Event;
use crate::map::SCHOOL;
use crate::runs::school_demonstration;
use crate::settings::{Edit, Value};
use crate::workbench::coach::{Coach, Mistake};
use bevy::prelude::*;
use std::sync::Arc;

const FALLS_BEFORE_AN_OFFER: u32 = 3;
/// The lessons that bring in the speed, the strafe meters and a landing's cost.
const SPEED_LESSON: u32 = 3;
const STRAFING_LESSON: u32 = 5;
const LANDING_LESSON: u32 = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<School>()
        .add_observer(open_or_close)
        .add_observer(forget_the_ride)
        .add_systems(FixedUpdate, watch.in_set(AfterTick));
}

#[derive(Resource, Default)]
pub struct School {
    /// Nothing on any other map.
    pub class: Option<Class>,
    preparing: Task,
}

pub struct Class {
    pub coach: Coach,
    model: Arc<GhostRun>,
    /// That of the last fall, until the player is on a ramp again.
    pub mistake: Option<Mistake>,
    lesson: u32,
    falls_in_this_lesson: u32,
    /// Whether the school has slowed the time, and so is to put it right again.
    has_slowed_time: bool,
}

/// The parts of the HUD that a player knows of.
#[derive(Clone, Copy)]
pub(crate) struct Taught {
    pub speed: bool,
    pub strafing: bool,
    pub landings: bool,
    /// The ghost, the gap to it, and splits.
    pub racing: bool,
}

impl Taught {
    pub const ALL: Self = Self { speed: true, strafing: true, landings: true, racing: true };

    pub fn of(session: &Session) -> Self {
        let lesson = if is_school(session) { session.simulation().timer().stage } else { u32::MAX };
        Self {
            speed: lesson >= SPEED_LESSON,
            strafing: lesson >= STRAFING_LESSON,
            landings: lesson >= LANDING_LESSON,
            racing: !is_school(session),
        }
    }
}

pub(crate) fn is_school(session: &Session) -> bool {
    session.level().map().name == SCHOOL
}

impl Class {
    pub(crate) fn offers_help(&self) -> bool {
        self.falls_in_this_lesson >= FALLS_BEFORE_AN_OFFER
    }
}

fn open_or_close(
    _: On<LevelChanged>,
    mut school: ResMut<School>,
    session: Res<Session>,
    tasks: Res<Tasks>,
    mut config: ResMut<Config>,
) {
    if let Some(class) = &mut school.class {
        class.restore_time(&mut config);
    }
    *school = default();
    if !is_school(&session) {
        return;
    }
    let level = session.level().clone();
    let prepare = move |_: &_| {
        let Some(replay) = school_demonstration(&level) else { return Ok(None) };
        Ok(Coach::new(&level, &replay).map(|coach| (coach, GhostRun::of(replay, "The demonstration"))))
    };
    school.preparing = tasks.start(prepare, begin);
}

fn begin(In(prepared): In<Option<(Coach, Arc<GhostRun>)>>, mut school: ResMut<School>) {
    school.class = prepared.map(|(coach, model)| Class {
        coach,
        model,
        mistake: None,
        lesson: 1,
        falls_in_this_lesson: 0,
        has_slowed_time: false,
    });
}

fn forget_the_ride(_: On<Relocated>, mut school: ResMut<School>) {
    if let Some(class) = &mut school.class {
        class.coach.forget_the_ride();
    }
}

fn watch(mut school: ResMut<School>, session: Res<Session>, mut config: ResMut<Config>, mut notices: ResMut<Notices>) {
    let Some(class) = &mut school.class else { return };
    let simulation = session.simulation();
    let lesson = simulation.timer().stage;
    let has_finished = simulation.events().iter().any(|event| matches!(event, Event::Finish { .. }));
    if lesson != class.lesson || has_finished {
        class.lesson = lesson;
        class.falls_in_this_lesson = 0;
        class.restore_time(&mut config);
    }
    if simulation.report().ramp_normal().is_some() {
        class.mistake = None;
    }
    if let Some(mistake) = class.coach.observe(simulation) {
        class.mistake = Some(mistake);
        class.falls_in_this_lesson += 1;
        let name_of = |button| config.key_name(button);
        notices.print(LineKind::Plain, &format!("{}. {}", mistake.cause(name_of), mistake.remedy(name_of)));
    }
}

impl Class {
    fn restore_time(&mut self, config: &mut ResMut<Config>) {
        if std::mem::take(&mut self.has_slowed_time) {
            set_timescale(config, 1.0);
        }
    }
}

fn set_timescale(config: &mut Config, scale: f32) {
    config.set_until_quitting(&Edit::Cvar("host_timescale", Value::Number(scale)));
}

/// Half speed until the lesson is passed, or full speed again.
pub(crate) fn toggle_half_speed(mut school: ResMut<School>, mut shell: Shell) {
    let Some(class) = &mut school.class else { return };
    class.has_slowed_time = !class.has_slowed_time;
    set_timescale(&mut shell.config, if class.has_slowed_time { 0.5 } else { 1.0 });
}

/// Shows the model's ride of this lesson.
pub(crate) fn demonstrate(school: Res<School>, mut screen: Screen, mut commands: Commands) {
    let Some(class) = &school.class else { return };
    let stages = class.model.outcome().map_or(&[][..], |outcome| &outcome.stages);
    let start_of = |lesson: u32| stages.iter().find(|split| split.number == lesson).map(|split| split.seconds);
    let (first, last) = class.model.ghost.span();
    let lesson = start_of(class.lesson).filter(|_| class.lesson > 1).unwrap_or(first)
        ..start_of(class.lesson + 1).unwrap_or(last);
    screen.resume();
    Viewer::of_a_part(class.model.clone(), lesson).open(&mut screen, &mut commands);
}
