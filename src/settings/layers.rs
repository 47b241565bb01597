//! The value of every cvar, from layers in which the later wins.

use super::cvar::{Cvar, Slot, Value, all_cvars, find_cvar};
use super::{Preferences, RuleChange, Rules};
use crate::files::Result;
use std::collections::BTreeMap;

/// Where a value came from, lowest first. The built-in defaults lie under them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    UserConfig,
    Map,
    UserMapConfig,
    ConfigFlag,
    SetFlag,
    Console,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    values: BTreeMap<&'static str, BTreeMap<Layer, Value>>,
}

impl Settings {
    pub fn set(&mut self, layer: Layer, name: &str, text: &str) -> Result<()> {
        let cvar = find_cvar(name)?;
        let value = cvar.parse(text)?;
        self.values.entry(cvar.name).or_default().insert(layer, value);
        Ok(())
    }

    /// A cvar's value, and the layer that gave it unless it is the default.
    pub fn get(&self, cvar: &Cvar) -> (Value, Option<Layer>) {
        match self.values.get(cvar.name).and_then(BTreeMap::last_key_value) {
            Some((layer, value)) => (value.clone(), Some(*layer)),
            None => (cvar.default_value(), None),
        }
    }

    /// The rules to start a simulation with. It lays the map's own cvars over those that are not pinned.
    pub fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        for cvar in all_cvars().filter(|cvar| cvar.is_rule()) {
            let (value, layer) = self.get(cvar);
            let applied = if layer > Some(Layer::Map) {
                rules.set(cvar.name, &value.to_string())
            } else {
                RuleChange::parse(cvar.name, &value.to_string()).map(|change| rules.suggest(change))
            };
            applied.expect("values are checked when they are set");
        }
        rules
    }

    pub fn preferences(&self) -> Preferences {
        let mut preferences = Preferences::default();
        for cvar in all_cvars() {
            if let Slot::Preference { set } = cvar.slot {
                set(&mut preferences, &self.get(cvar).0);
            }
        }
        preferences
    }
}
