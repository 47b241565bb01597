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
    let folder = file.strip_prefix("materials/").and_then(|path| Some(path.split_once('/')?.0));
    STOCK_FOLDERS.split(' ').any(|stock| Some(stock) == folder)
}

/// `wishdir info` and the console have the rest, which is for a map's author.
pub fn gaps_for_players(level: &Level) -> Vec<String> {
    let (map, name) = (level.map(), level.name());
    let unsupported = level.support().unsupported.iter().filter(|(_, listed)| listed.affects_run);
    let unsupported: Vec<&str> = unsupported.map(|(class, _)| class.as_str()).collect();
    let (props, brushes) = (map.missing_solid_props.values().sum::<usize>(), map.broken_brushes.len());
    let lacks_textures = map.missing_files.iter().any(|file| is_stock_surface(file));
    [
        (!unsupported.is_empty()).then(|| {
            format!("Part of {name} does not work here ({}), so a run may differ from a server's.", unsupported.join(", "))
        }),
        (props > 0).then(|| {
            if map.served_course.is_some() {
                format!("The server lacks the models of {props} of {name}'s solid props, so they stop nobody there. Those that you have are drawn see-through.")
            } else {
                format!("{name} lacks the models of {props} of its solid props, so you pass through them. Installing CS:S may bring them.")
            }
        }),
        (brushes > 0).then(|| format!("{name} has holes: {brushes} of its brushes are damaged. The console says which.")),
        lacks_textures.then(|| STOCK_TEXTURES.to_owned()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn tell(_: On<LevelChanged>, session: Res<Session>, mut choices: PlayerChoices, mut notices: ResMut<Notices>) {
    // These the player can mend, so they are said each time.
    for fault in &session.level().map().for_the_player {
        notices.explain(fault.clone());
    }
    for gap in gaps_for_players(session.level()) {
        if !choices.get().told.contains(&gap) {
            notices.explain(gap.clone());
            choices.change(move |choices| _ = choices.told.insert(gap.clone()));
        }
    }
}
