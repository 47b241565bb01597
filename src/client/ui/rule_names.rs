//! What the HUD and menus call a set of rules: its preset and its style.

use crate::client::shell::config::Config;
use crate::movement::Style;
use crate::settings::{Cvar, Layer, PRESETS, Rules, all_cvars};
use std::collections::BTreeMap;

/// The presets that are a choice of rules, each with its title. The first is none.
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

/// Whether a preset decides it. The style is chosen apart.
pub(super) fn is_movement_rule(cvar: &Cvar) -> bool {
    cvar.is_rule() && cvar.name != "sv_style"
}

/// Whether the player has set a rule other than the style to something that their preset does not give.
fn has_own_rules(config: &Config) -> bool {
    all_cvars().filter(|cvar| is_movement_rule(cvar)).any(|cvar| {
        config.settings.get_among(cvar, |layer| layer != Layer::Map)
            != config.settings.get_among(cvar, |layer| layer == Layer::Preset)
    })
}

/// The name of the preset whose rules are in force, however they were set: `--config` and `exec` count too.
pub(super) fn preset_in_force(config: &Config) -> Option<&str> {
    if !has_own_rules(config) {
        return Some(config.cl_preset.trim());
    }
    let values =
        |rules: Rules| Vec::from_iter(rules.values().filter(|rule| is_movement_rule(rule.0)).map(|rule| rule.1));
    let preset = PRESETS.iter().find(|preset| values(preset.rules(Layer::Preset)) == values(config.rules))?;
    Some(if preset.name == "default" { "" } else { preset.name })
}

/// The preset and the style, or nothing under the default rules.
pub(super) fn rules_in_words(config: &Config) -> Option<String> {
    let preset = match (preset_in_force(config), config.cl_preset.trim()) {
        (Some(""), _) => None,
        (Some(name), _) => Some(preset_title(name).to_owned()),
        (None, "") => Some("Own rules".to_owned()),
        (None, name) => Some(format!("{}, changed", preset_title(name))),
    };
    let style = (config.rules.style != Style::Normal).then(|| config.rules.style.title().to_owned());
    preset.into_iter().chain(style).reduce(|preset, style| format!("{preset}  ·  {style}"))
}

/// How the cvars of a record's key differ from `ours`.
pub(super) fn cvars_in_words(cvars: &BTreeMap<String, String>, ours: &BTreeMap<String, String>) -> String {
    let mut parts = Vec::new();
    for (name, value) in cvars {
        if ours.get(name) != Some(value) {
            parts.push(format!("{name} {value}"));
        }
    }
    for name in ours.keys() {
        if !cvars.contains_key(name) {
            parts.push(format!("the default {name}"));
        }
    }
    parts.join(", ")
}
