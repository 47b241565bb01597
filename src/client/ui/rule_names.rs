//! What the HUD and menus call a set of rules: its preset and its style.

use super::phrases::SEPARATOR;
use crate::board::words::rule_in_words;
use crate::client::shell::config::Config;
use crate::movement::Style;
use crate::settings::{Cvar, Layer, PRESETS, Rules, Value, all_cvars};
use std::collections::BTreeMap;

const STYLE_CVAR: &str = "sv_style";

/// The presets that are a choice of rules, each with its title. The first has an empty name, and means no preset.
pub(super) fn preset_choices() -> impl Iterator<Item = (&'static str, &'static str)> {
    let names = PRESETS.iter().map(|preset| preset.name).filter(|name| !matches!(*name, "default" | "binds"));
    [""].into_iter().chain(names).map(|name| (name, preset_title(name)))
}

fn preset_title(name: &str) -> &str {
    match name {
        "" => "Default",
        "competitive" => "Competitive",
        "100tick" => "100 tick",
        "current" => "Today's CS:S",
        "csgo" => "CS:GO",
        "stock" => "Stock CS:S",
        name => name,
    }
}

pub(super) fn preset_explanation(name: &str) -> &'static str {
    match name {
        "competitive" => "The rules of a competitive surf server, for times that compare with theirs.",
        "100tick" => "A surf server with 100 ticks a second, where strafes gain a little more.",
        "current" => "A surf server on today's build of Counter-Strike: Source.",
        "csgo" => "A CS:GO surf server. No recording has tested it.",
        "stock" => "Counter-Strike: Source with no plugins: slow turns in the air, and its ramp bugs.",
        _ => "A usual surf server, with its ramp bugs mended. The shipped maps and their medals are made for it.",
    }
}

/// Whether a preset decides this cvar. That is so for every rule but the style, which is chosen separately.
pub(super) fn is_movement_rule(cvar: &Cvar) -> bool {
    cvar.is_rule() && cvar.name != STYLE_CVAR
}

/// Whether the player has set a rule other than the style to something that their preset does not give.
fn has_own_rules(config: &Config) -> bool {
    all_cvars().filter(|cvar| is_movement_rule(cvar)).any(|cvar| {
        let players_value = config.settings.get_among(cvar, |layer| layer != Layer::Map);
        let presets_value = config.settings.get_among(cvar, |layer| layer == Layer::Preset);
        players_value != presets_value
    })
}

/// The name of the preset whose rules are in force, however they were set: `--config` and `exec` count too.
pub(super) fn preset_in_force(config: &Config) -> Option<&str> {
    if !has_own_rules(config) {
        return Some(config.cl_preset.trim());
    }
    let in_force = movement_values(&config.rules);
    let preset = PRESETS.iter().find(|preset| movement_values(&preset.rules(Layer::Preset)) == in_force)?;
    Some(if preset.name == "default" { "" } else { preset.name })
}

fn movement_values(rules: &Rules) -> Vec<Value> {
    let mut values = Vec::new();
    for (cvar, value, _) in rules.values() {
        if is_movement_rule(cvar) {
            values.push(value);
        }
    }
    values
}

/// The preset and the style, or nothing under the default rules.
pub(super) fn rules_in_words(config: &Config) -> Option<String> {
    let chosen_preset = config.cl_preset.trim();
    let mut parts = Vec::new();
    match preset_in_force(config) {
        Some("") => {}
        Some(name) => parts.push(preset_title(name).to_owned()),
        None if chosen_preset.is_empty() => parts.push("Own rules".to_owned()),
        None => parts.push(format!("{}, changed", preset_title(chosen_preset))),
    }
    if config.rules.style != Style::Normal {
        parts.push(config.rules.style.title().to_owned());
    }
    if parts.is_empty() { None } else { Some(parts.join(SEPARATOR)) }
}

/// How the cvars of a record's key differ from `ours`.
pub(super) fn cvars_in_words(cvars: &BTreeMap<String, String>, ours: &BTreeMap<String, String>) -> String {
    let mut parts = Vec::new();
    for (name, value) in cvars {
        if ours.get(name) != Some(value) {
            parts.push(rule_in_words(name, value));
        }
    }
    for name in ours.keys() {
        if !cvars.contains_key(name) {
            parts.push(if name == STYLE_CVAR {
                Style::Normal.title().to_owned()
            } else {
                format!("the default {name}")
            });
        }
    }
    parts.join(", ")
}
