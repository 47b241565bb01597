//! Draws where simulated riders fly, on any map.

use crate::client::platform::tasks::{Task, Tasks, on_spare_cores};
use crate::client::play::session::{LevelChanged, MapOpened, Session};
use crate::client::render::sketch::{Pen, ShownSketch, Sketch, Sketches};
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::files::{Job, Result};
use crate::runs::Course;
use crate::workbench::flights::{Ending, Flight, Pace, RiddenFlights, USUAL_SECONDS_OF_WORK, ride_flights};
use bevy::prelude::*;

/// Half of the cross at a landing.
const CROSS: f32 = 24.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShownFlights>()
        .add_observer(|_: On<MapOpened>, mut shown: ResMut<ShownFlights>| *shown = default())
        .add_observer(ride_again);
}

pub(super) fn drawing(app: &mut App) {
    app.add_systems(Update, draw.run_if(resource_changed::<ShownFlights>));
}

#[derive(Resource, Default)]
pub struct ShownFlights {
    pub flights: Vec<Flight>,
    riding: Task,
}

impl ShownFlights {
    pub(crate) fn is_on(&self) -> bool {
        self.riding.has_started()
    }

    pub(crate) fn progress(&self) -> Option<f32> {
        self.riding.progress()
    }

    fn begin(&mut self, session: &Session, config: &Config, tasks: &Tasks) {
        let level = session.level().clone();
        let rules = config.rules;
        let course = Course { stage: None, ..session.course() };
        let ride =
            move |job: &Job| Ok(on_spare_cores(|| ride_flights(&level, rules, course, USUAL_SECONDS_OF_WORK, 0, job)));
        *self = Self { flights: Vec::new(), riding: tasks.start(ride, take_flights) };
    }
}

pub(crate) fn toggle(
    mut shown: ResMut<ShownFlights>,
    session: Res<Session>,
    config: Res<Config>,
    tasks: Res<Tasks>,
    mut notices: ResMut<Notices>,
) {
    if shown.is_on() {
        *shown = default();
        notices.flash("Flights off");
    } else {
        shown.begin(&session, &config, &tasks);
        notices.flash("Flights: riders are on their way");
    }
}

fn ride_again(
    _: On<LevelChanged>,
    mut shown: ResMut<ShownFlights>,
    session: Res<Session>,
    config: Res<Config>,
    tasks: Res<Tasks>,
) {
    if shown.is_on() {
        shown.begin(&session, &config, &tasks);
    }
}

fn take_flights(In(ridden): In<Result<RiddenFlights>>, mut shown: ResMut<ShownFlights>, mut notices: ResMut<Notices>) {
    match ridden {
        Ok(ridden) => {
            notices.show(format!("{} flights: a slow rider's in orange, a fast one's in blue", ridden.flights.len()));
            shown.flights = ridden.flights;
        }
        Err(error) => {
            notices.error(&error);
            *shown = default();
        }
    }
}

fn draw(shown: Res<ShownFlights>, mut sketches: ResMut<Sketches>, mut drawn: Local<Option<ShownSketch>>) {
    let mut sketch = Sketch::with_pen(Pen::default());
    for flight in &shown.flights {
        sketch_flight(&mut sketch, flight);
    }
    *drawn = (!shown.flights.is_empty()).then(|| sketches.show(sketch));
}

pub(crate) fn pace_colour(pace: Pace) -> Color {
    match pace {
        Pace::Slow => Color::srgb(1.0, 0.72, 0.3),
        Pace::Fast => Color::srgb(0.4, 0.85, 1.0),
    }
}

/// An arc, with a cross where it lands. One that ends on nothing fades out.
pub(super) fn sketch_flight(sketch: &mut Sketch, flight: &Flight) {
    let colour = pace_colour(flight.pace);
    let fade = if flight.ending == Ending::Fall { 1.0 / flight.path.len() as f32 } else { 0.0 };
    sketch.path(
        flight.path.iter().enumerate().map(|(index, &point)| (point, colour.with_alpha(1.0 - fade * index as f32))),
    );
    if flight.ending != Ending::Fall {
        for axis in Vec3::AXES {
            sketch.line(flight.to() - axis * CROSS, flight.to() + axis * CROSS, colour);
        }
    }
}
