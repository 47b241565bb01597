//! Keeps the editor and its file alike, whichever of them changes.

use super::state::Editor;
use crate::client::maps::loading::ReloadMap;
use crate::client::platform::saver::Saver;
use crate::client::play::session::LevelChanged;
use crate::client::shell::notices::{LineKind, Notices};
use crate::workbench::editing::{MapFile, Saved, Version};
use bevy::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

type SharedFile = Arc<Mutex<MapFile>>;

pub(super) fn plugin(app: &mut App) {
    // After the panels, so that an edit is on its way to the disk in its own frame.
    app.add_systems(Last, save_edits.run_if(resource_exists::<Editor>)).add_observer(look_for_outside_changes);
}

fn save_edits(mut editor: ResMut<Editor>, saver: Res<Saver>) {
    if !Arc::ptr_eq(editor.document.committed(), &editor.saved) {
        save(&mut editor, &saver);
    }
}

pub(crate) fn save(editor: &mut Editor, saver: &Saver) {
    let version = editor.document.committed().clone();
    let file = editor.file.clone();
    editor.saved = version.clone();
    editor.is_saved = false;
    editor.report = None;
    editor.tool = None;
    let write = move || {
        let saved = file.lock().unwrap_or_else(PoisonError::into_inner).save(version.text())?;
        Ok((saved, version))
    };
    saver.save_then("the map was not saved", write, show_once_saved);
}

fn show_once_saved(
    In((saved, version)): In<(Saved, Arc<Version>)>,
    editor: Option<ResMut<Editor>>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    if let Saved::Beside(path) = saved {
        let place = path.display();
        return notices.explain(format!("The map's file was changed elsewhere, so your edit is in {place}"));
    }
    let Some(mut editor) = editor.filter(|editor| Arc::ptr_eq(&editor.saved, &version)) else { return };
    editor.is_saved = true;
    notices.print(LineKind::Plain, &format!("Saved {}", editor.path.display()));
    commands.trigger(ReloadMap::Edited { additions: editor.adds_to_another_map().then(|| editor.path.clone()) });
}

fn look_for_outside_changes(_: On<LevelChanged>, editor: Option<ResMut<Editor>>, saver: Res<Saver>) {
    let Some(mut editor) = editor else { return };
    if editor.is_saved {
        editor.loaded = editor.saved.clone();
    }
    // Flights may end on the level's own solids.
    editor.forecast_version = None;
    let file = editor.file.clone();
    let read = move || {
        let changed = file.lock().unwrap_or_else(PoisonError::into_inner).changed()?;
        Ok((file, changed))
    };
    saver.save_then("the map's file cannot be read", read, take_outside_change);
}

/// Saves that are still on their way keep the old record of the file, and so cannot overwrite the change.
fn take_outside_change(In((old, changed)): In<(SharedFile, Option<MapFile>)>, editor: Option<ResMut<Editor>>) {
    let Some(mut editor) = editor.filter(|editor| Arc::ptr_eq(&editor.file, &old)) else { return };
    let Some((text, file)) = changed.and_then(|file| Some((file.text()?, file))) else { return };
    // The load that comes of a broken text reports it.
    if editor.document.replace(text).is_ok() {
        editor.file = Arc::new(Mutex::new(file));
        editor.saved = editor.document.committed().clone();
        editor.loaded = editor.saved.clone();
        editor.is_saved = true;
    }
}
