//! Into the editor and out of it: on the open map, on a new one, and for a test ride.

use super::state::Editor;
use crate::client::maps::loading::{OpenMap, ReloadMap};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::camera::Viewpoint;
use crate::client::play::practice::Teleporter;
use crate::client::play::session::{MapClosing, MapOpened, Session};
use crate::client::screen::{Activity, Page, Screen};
use crate::client::shell::commands::Order;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::{Result, decode_text, write_atomic};
use crate::map::{Format, shipped_text};
use crate::settings::Action;
use crate::workbench::editing::{Document, DropIn, MapFile, Standing, parts};
use bevy::prelude::*;
use std::path::PathBuf;

const NEW_MAPS_NAME: &str = "my_map";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapToEdit>().add_observer(edit_once_open).add_observer(close_with_the_map);
}

/// A file that has just been made, and is being opened.
#[derive(Resource, Default)]
pub(crate) struct MapToEdit(Option<PathBuf>);

/// The handler of `sm_edit`, which goes from riding to editing and back.
pub(crate) fn edit_or_ride(editor: Option<Res<Editor>>, mut player: Teleporter, mut commands: Commands) {
    match editor {
        Some(editor) if player.screen.is_editing() && player.screen.page().is_none() => ride(&editor, &mut player),
        Some(_) => {
            player.screen.resume();
            player.screen.activity.set(Activity::Editing);
            player.notices.print(LineKind::Plain, "Editing");
        }
        // The page offers a copy.
        None if player.session.level().map().is_built_in => player.screen.open(Page::Editor),
        None if player.may_end_run() => commands.run_system_cached(open),
        None => {}
    }
}

fn ride(editor: &Editor, player: &mut Teleporter) {
    let hull = player.session.simulation().rules().movement.size.standing_hull();
    let drop_in = editor.document.selected.and_then(|item| editor.document.committed().drop_in_before(item, hull));
    player.teleport(|attempt| {
        let Some(DropIn { stage, on_ramp }) = drop_in else { return attempt.restart() };
        // In a Hammer map the stage is not the editor's to know.
        if editor.adds_to_another_map() || attempt.go_to(stage.track, stage.number).is_err() {
            attempt.restart();
        }
        if let Some((placement, velocity)) = on_ramp {
            attempt.drop_in(placement, velocity);
        }
    });
    player.session.awaits_key = player.session.simulation().player().velocity != Vec3::ZERO;
    player.notices.print(LineKind::Plain, "Riding");
}

/// The saver reads the file, so that no save of an earlier visit is still on its way.
fn open(session: Res<Session>, folder: Res<DataFolder>, saver: Res<Saver>) {
    let map = session.level().map();
    let (path, standing) = match map.sources.first() {
        Some(own_file) if map.format == Format::Ron => (own_file.clone(), Standing::WholeMap),
        _ => (folder.added_ramps(&map.name), Standing::Additions),
    };
    let folder = folder.0.clone();
    let name = map.name.clone();
    let source = session.source.clone();
    let read = move || -> Result<(Editor, PathBuf)> {
        let file = MapFile::open(&path, Some(folder.next_backup(&name)))?;
        let text = file.text().unwrap_or_else(|| parts::NO_ADDITIONS.to_owned());
        let document = Document::open(text, standing).map_err(|error| error.in_file(&path))?;
        Ok((Editor::new(document, path, file), source))
    };
    saver.save_then("the editor cannot open", read, begin);
}

fn begin(
    In((mut editor, source)): In<(Editor, PathBuf)>,
    session: Res<Session>,
    viewpoint: Res<Viewpoint>,
    mut to_edit: ResMut<MapToEdit>,
    mut screen: Screen,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    if session.source != source {
        return;
    }
    editor.camera = viewpoint.position;
    editor.view = viewpoint.view;
    if to_edit.0.take().is_some() {
        editor.look_at_selection();
    }
    if editor.adds_to_another_map() && editor.document.committed().outline.item_count() > 0 {
        commands.trigger(ReloadMap::Edited { additions: Some(editor.path.clone()) });
    }
    notices.print(LineKind::Plain, &format!("Editing {}", editor.path.display()));
    commands.insert_resource(editor);
    screen.resume();
    screen.activity.set(Activity::Editing);
}

pub(crate) fn new_map(In(name): In<Option<String>>, folder: Res<DataFolder>, saver: Res<Saver>) {
    create(name.unwrap_or_else(|| NEW_MAPS_NAME.to_owned()), parts::new_map(), &folder, &saver);
}

/// For a map that is built in, and so has no file.
pub(crate) fn edit_a_copy(session: Res<Session>, folder: Res<DataFolder>, saver: Res<Saver>) {
    let name = &session.level().map().name;
    if let Some(text) = shipped_text(name) {
        create(format!("{name}_copy"), decode_text(text.as_bytes()), &folder, &saver);
    }
}

fn create(name: String, text: String, folder: &DataFolder, saver: &Saver) {
    let folder = folder.0.clone();
    let write = move || {
        let path = folder.next_own_map(&name);
        write_atomic(&path, text.as_bytes()).map(|()| path)
    };
    saver.save_then("the map was not made", write, open_new_file);
}

fn open_new_file(In(path): In<PathBuf>, mut to_edit: ResMut<MapToEdit>, mut commands: Commands) {
    to_edit.0 = Some(path.clone());
    commands.trigger(OpenMap { map: path, ..default() });
}

fn edit_once_open(_: On<MapOpened>, session: Res<Session>, mut to_edit: ResMut<MapToEdit>, mut commands: Commands) {
    if to_edit.0.as_ref() == Some(&session.source) {
        commands.write_message(Order(Action::Edit));
    } else {
        to_edit.0 = None;
    }
}

/// A Hammer map is then played without the added ramps again.
pub(crate) fn close(editor: Option<Res<Editor>>, mut screen: Screen, mut commands: Commands) {
    let Some(editor) = editor else { return };
    if editor.adds_to_another_map() {
        commands.trigger(ReloadMap::Edited { additions: None });
    }
    commands.remove_resource::<Editor>();
    screen.activity.set(Activity::Surfing);
}

fn close_with_the_map(_: On<MapClosing>, mut commands: Commands) {
    commands.remove_resource::<Editor>();
}
