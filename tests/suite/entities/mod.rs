//! Map entities, each on a small map of its own, and then on real maps.

mod classes;
mod far_movers;
mod logic;
mod movers;
mod outputs;
mod real_maps;
mod solids;
mod teleports;
mod triggers;

/// An entity in RON. `keys` are `name=value` pairs and `outputs` are `Event:output` pairs, each split by `|`.
fn entity(class: &str, keys: &str, outputs: &str, items: &str) -> String {
    let pairs = |text: &'_ str, between: char, format: fn(&str, &str) -> String| {
        text.split('|')
            .filter_map(|pair| pair.split_once(between))
            .map(|(key, value)| format(key.trim(), value.trim()))
            .collect::<String>()
    };
    let keys = pairs(keys, '=', |key, value| format!("{key:?}: {value:?},"));
    let outputs = pairs(outputs, ':', |key, value| format!("({key:?}, {value:?}),"));
    format!("Entity(class: {class:?}, keys: {{{keys}}}, outputs: [{outputs}], items: [{items}]),")
}

/// Sends inputs in order when the map starts: `target,input,parameter,delay`, split by `|`.
fn at_start(inputs: &str) -> String {
    // An entity's outputs fire last first.
    entity("logic_auto", "", &inputs.rsplit('|').map(|input| format!("OnMapSpawn:{input}|")).collect::<String>(), "")
}

/// A `game_text` for each word, named as it reads, so that `word,Display` shows what fired and when.
fn texts(words: &str) -> String {
    words.split(' ').map(|word| entity("game_text", &format!("targetname={word}|message={word}"), "", "")).collect()
}

/// A box around the origin, where [`Ride::standing`](crate::support::Ride::standing) puts the player.
const HERE: &str = "Box(from: (-50, -50, 0), to: (50, 50, 100))";
/// A box from x = 100 to 200, in the way of a player who runs forward.
const AHEAD: &str = "Box(from: (100, -50, 0), to: (200, 50, 100))";
const AWAY: &str =
    r#"Entity(class: "info_teleport_destination", name: "away", at: (0, 5000, 500), angles: (10, 90, 0)),"#;
