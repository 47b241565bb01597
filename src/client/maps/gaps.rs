//! Telling the player, once and in plain words, of what a map lacks that changes their run or its look.

use super::choices::PlayerChoices;
use crate::client::play::session::{LevelChanged, Session};
use crate::client::shell::notices::Notices;
use crate::game::Level;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(tell);
}

/// Worded without the map's name, so that it is said once and not once a map.
const STOCK_TEXTURES: &str = "This map uses textures that come with Counter-Strike: Source, so stand-ins are drawn. \
    Installing CS:S would bring the real ones; the map plays the same without.";

/// The folders of `materials/` in which CS:S keeps what walls and floors are made of. Maps put their own files in its
/// other folders as often as not, such as `decals`, `sprites` and `skybox`, and those get no stand-ins.
const STOCK_FOLDERS: &str = "brick building_template carpet concrete dev glass halflife liquids metal nature plaster \
    props stone tile wood cs_assault cs_havana cs_italy de_aztec de_cbble de_chateau de_dust de_nuke de_piranesi \
    de_prodigy de_tides de_train";

fn is_stock_surface(file: &str) -> bool {
    let Some(material) = file.strip_prefix("materials/") else { return false };
    let Some((folder, _)) = material.split_once('/') else { return false };
    STOCK_FOLDERS.split(' ').any(|stock| stock == folder)
}

/// A sentence for each lack in the map that a player would notice. `wishdir info` and the console have the rest.
pub fn gaps_for_players(level: &Level) -> Vec<String> {
    let map = level.map();
    let name = level.name();
    let mut gaps = Vec::new();

    let unsupported = level.support().unsupported.iter().filter(|(_, listed)| listed.affects_run);
    let classes: Vec<&str> = unsupported.map(|(class, _)| class.as_str()).collect();
    if !classes.is_empty() {
        let classes = classes.join(", ");
        gaps.push(format!("Part of {name} does not work here ({classes}), so a run may differ from a server's."));
    }

    let props: usize = map.missing_solid_props.values().sum();
    if props > 0 && map.served_course.is_some() {
        gaps.push(format!(
            "The server lacks the models of {props} of {name}'s solid props, so they stop nobody there. \
             Those that you have are drawn see-through."
        ));
    } else if props > 0 {
        gaps.push(format!(
            "{name} lacks the models of {props} of its solid props, so you pass through them. \
             Installing CS:S may bring them."
        ));
    }

    let brushes = map.broken_brushes.len();
    if brushes > 0 {
        gaps.push(format!("{name} has holes: {brushes} of its brushes are damaged. The console says which."));
    }
    if map.missing_files.iter().any(|file| is_stock_surface(file)) {
        gaps.push(STOCK_TEXTURES.to_owned());
    }
    gaps
}

fn tell(
    _: On<LevelChanged>,
    session: Res<Session>,
    mut choices: PlayerChoices,
    mut notices: ResMut<Notices>,
    mut last_gaps: Local<Vec<String>>,
) {
    let gaps = gaps_for_players(session.level());
    // What was said of the level before may be untrue of this one, as when a server brings the missing props.
    notices.toasts.retain(|toast| gaps.contains(&toast.text) || !last_gaps.contains(&toast.text));
    last_gaps.clone_from(&gaps);

    // These the player can mend, so they are said each time.
    for fault in &session.level().map().for_the_player {
        notices.explain(fault.clone());
    }
    for gap in gaps {
        if !choices.get().told.contains(&gap) {
            notices.explain(gap.clone());
            choices.change(move |choices| _ = choices.told.insert(gap.clone()));
        }
    }
}
