//! The player's profile while the game runs, and the commands that lead from it to a map.

use super::loading::OpenMap;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::records::NewBest;
use crate::client::play::session::{MapOpened, Session};
use crate::client::screen::{Menu, Page, Screen};
use crate::client::shell::notices::Notices;
use crate::client::words::track_name;
use crate::files::Error;
use crate::map::Track;
use crate::runs::counted;
use crate::store::Profile;
use crate::workbench::generate::CourseName;
use bevy::prelude::*;
use std::time::SystemTime;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Progress>()
        .add_observer(|_: On<MapOpened>, mut commands: Commands| commands.run_system_cached(read))
        .add_systems(OnEnter(Menu::Open(Page::Profile)), read)
        .add_systems(Update, read.run_if(on_message::<NewBest>));
}

#[derive(Resource, Default)]
pub struct Progress {
    pub profile: Profile,
}

impl Progress {
    /// After the open map: the next of the ladder, or once that is all gold, today's course.
    pub(crate) fn next_map(&self, session: Option<&Session>) -> String {
        let open_map = session.map(|session| session.level().map().name.as_str());
        self.profile
            .next_map(open_map)
            .map_or_else(|| CourseName::of_the_day(SystemTime::now()).to_string(), str::to_owned)
    }
}

/// The saver reads it, so that it has every finish so far.
fn read(folder: Res<DataFolder>, saver: Res<Saver>) {
    let data = folder.0.clone();
    saver.save_then("your profile cannot be read", move || Ok(Profile::open(&data)), take_profile);
}

/// What is wrong with a record is told when its map is opened or listed.
fn take_profile(In((profile, _)): In<(Profile, Vec<Error>)>, mut progress: ResMut<Progress>) {
    progress.profile = profile;
}

/// A slip of the finger must not end a run.
pub(crate) fn open_next_map(
    progress: Res<Progress>,
    session: Option<Res<Session>>,
    screen: Screen,
    mut commands: Commands,
) {
    if screen.is_playing() && session.as_ref().is_some_and(|session| session.simulation().timer().is_running()) {
        return;
    }
    commands.trigger(OpenMap { map: progress.next_map(session.as_deref()).into(), ..default() });
}

pub(crate) fn open_todays_course(mut commands: Commands) {
    commands.trigger(OpenMap { map: CourseName::of_the_day(SystemTime::now()).to_string().into(), ..default() });
}

/// Without a tier, that of the open map.
pub(crate) fn open_another_course(In(tier): In<Option<u8>>, session: Option<Res<Session>>, mut commands: Commands) {
    let tier = tier.or_else(|| session?.level().map().tier).unwrap_or(1);
    commands.trigger(OpenMap { map: CourseName::at_random(tier).to_string().into(), ..default() });
}

/// The answer to `!tier` and `!mi`.
pub(crate) fn describe_map(session: Res<Session>, mut notices: ResMut<Notices>) {
    let level = session.level();
    let map = level.map();
    let mut facts = vec![map.tier.map_or("no tier".to_owned(), |tier| format!("tier {tier}"))];
    facts.push(match level.stages(Track::MAIN).count() {
        1 => "linear".to_owned(),
        stages => counted(stages, "stage"),
    });
    facts.extend(level.tracks().filter(|track| track.is_bonus()).map(|track| track_name(track).to_lowercase()));
    facts.extend(map.author.as_ref().map(|author| format!("by {author}")));
    notices.show(format!("{}: {}", map.name, facts.join(", ")));
}
