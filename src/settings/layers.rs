//! Every cvar, bind and alias, from layers in which the later wins.

use super::cvar::{Cvar, Slot, Value, all_cvars, find_cvar};
use super::meaning::does_something;
use super::rules::RULE_CVARS;
use super::sources::ConfigFile;
use super::{Edit, Key, Preferences, RuleChange, Rules};
use crate::files::Result;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// Where a value came from, lowest first. The cvar table's defaults lie under them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Defaults,
    UserConfig,
    Autoexec,
    /// The preset that `cl_preset` names.
    Preset,
    /// Only a mirror for the player to see: the simulation applies the map's cvars itself.
    Map,
    UserMapConfig,
    ConfigFlag,
    SetFlag,
    Console,
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Defaults => "the default config",
            Self::UserConfig => "your saved settings",
            Self::Autoexec => "your autoexec.cfg",
            Self::Preset => "your preset",
            Self::Map => "the map",
            Self::UserMapConfig => "your config for this map",
            Self::ConfigFlag => "--config",
            Self::SetFlag => "--set",
            Self::Console => "the console",
        })
    }
}

/// What each layer says of each name.
#[derive(Clone, Debug, PartialEq)]
struct Layered<N, V>(BTreeMap<N, BTreeMap<Layer, V>>);

impl<N, V> Default for Layered<N, V> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<N: Ord + Clone + fmt::Display, V: Clone + PartialEq> Layered<N, V> {
    fn of(&mut self, name: N) -> &mut BTreeMap<Layer, V> {
        self.0.entry(name).or_default()
    }

    fn top<Q: Ord + ?Sized>(&self, name: &Q) -> Option<(Layer, &V)>
    where
        N: std::borrow::Borrow<Q>,
    {
        self.0.get(name)?.last_key_value().map(|(layer, value)| (*layer, value))
    }

    /// Takes a name out of the console's layer. Gives the layer then on top, if it holds something other than `value`.
    fn uncover(&mut self, name: N, value: &V) -> Option<Layer> {
        let layers = self.of(name);
        layers.remove(&Layer::Console);
        let (top, shown) = layers.last_key_value()?;
        if shown == value { None } else { Some(*top) }
    }

    /// Makes one layer the same as `other`'s. Says which changes a higher layer hides.
    fn adopt(&mut self, layer: Layer, other: &Self) -> Vec<String> {
        let mut hidden = Vec::new();
        for (name, layers) in &other.0 {
            if let (Some(new), Some((top, shown))) = (layers.get(&layer), self.top(name))
                && top > layer
                && shown != new
                && self.0[name].get(&layer) != Some(new)
            {
                hidden.push(format!("your change to `{name}` is overridden by {top}"));
            }
        }
        for layers in self.0.values_mut() {
            layers.remove(&layer);
        }
        for (name, other_layers) in &other.0 {
            let layers = self.of(name.clone());
            if let Some(value) = other_layers.get(&layer) {
                layers.insert(layer, value.clone());
            }
        }
        hidden
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    values: Layered<&'static str, Value>,
    binds: Layered<Key, String>,
    aliases: Layered<String, String>,
    /// The configs that filled each layer, in order, so that it can be read again.
    pub(super) sources: Vec<(Layer, ConfigFile)>,
    /// Those, and the files that they ran.
    pub(super) files: Vec<(Layer, PathBuf)>,
    /// Where the player's own configs are.
    pub(super) user_folder: Option<PathBuf>,
}

impl Settings {
    pub fn set(&mut self, layer: Layer, name: &str, text: &str) -> Result<()> {
        let cvar = find_cvar(name)?;
        self.apply(layer, &Edit::Cvar(cvar.name, cvar.parse(text)?));
        Ok(())
    }

    pub fn apply(&mut self, layer: Layer, edit: &Edit) {
        match edit {
            Edit::Cvar(name, value) => {
                let Ok(cvar) = find_cvar(name) else { return };
                self.values.of(cvar.holder().name).insert(layer, cvar.to_held(value.clone()));
            }
            Edit::Reset(name) => {
                let Ok(cvar) = find_cvar(name) else { return };
                self.values.of(cvar.holder().name).remove(&layer);
            }
            Edit::Bind(key, commands) => {
                self.binds.of(*key).insert(layer, commands.clone());
            }
            Edit::ResetBind(key) => {
                self.binds.of(*key).remove(&layer);
            }
            Edit::Alias(name, commands) => {
                self.aliases.of(name.clone()).insert(layer, commands.clone());
            }
        }
    }

    /// Makes an edit one of the player's saved settings, in force at once. Where a layer between would hide it, the
    /// console's layer holds it for now, and the notice says what will override it at the next start.
    pub fn keep(&mut self, edit: &Edit) -> Option<String> {
        self.apply(Layer::UserConfig, edit);
        let (name, overriding_layer) = match edit {
            Edit::Cvar(name, value) => {
                let cvar = find_cvar(name).ok()?;
                (*name, self.values.uncover(cvar.holder().name, &cvar.to_held(value.clone())))
            }
            Edit::Bind(key, commands) => (key.name(), self.binds.uncover(*key, commands)),
            Edit::Alias(name, commands) => (name.as_str(), self.aliases.uncover(name.clone(), commands)),
            Edit::Reset(name) => {
                self.values.of(find_cvar(name).ok()?.holder().name).remove(&Layer::Console);
                return None;
            }
            Edit::ResetBind(key) => {
                self.binds.of(*key).remove(&Layer::Console);
                return None;
            }
        };
        let overriding_layer = overriding_layer?;
        self.apply(Layer::Console, edit);
        Some(format!("`{name}` is changed for now, but overridden by {overriding_layer} at the next start"))
    }

    /// Takes one layer from `other`. Gives a notice for each change in it that a higher layer overrides.
    pub fn adopt(&mut self, layer: Layer, other: &Self) -> Vec<String> {
        self.sources.retain(|(source, _)| *source != layer);
        self.sources.extend(other.sources.iter().filter(|(source, _)| *source == layer).cloned());
        self.files.retain(|(source, _)| *source != layer);
        self.files.extend(other.files.iter().filter(|(source, _)| *source == layer).cloned());
        self.aliases.adopt(layer, &other.aliases);
        [self.values.adopt(layer, &other.values), self.binds.adopt(layer, &other.binds)].concat()
    }

    /// Whether every layer holds the same, whichever files it came from.
    pub fn has_same_values(&self, other: &Self) -> bool {
        self.values == other.values && self.binds == other.binds && self.aliases == other.aliases
    }

    pub fn clear(&mut self, layer: Layer) {
        self.adopt(layer, &Self::default());
    }

    /// A cvar's value, and the layer that gave it unless it is the default.
    pub fn get(&self, cvar: &'static Cvar) -> (Value, Option<Layer>) {
        match self.values.top(cvar.holder().name) {
            Some((layer, value)) => (cvar.of_held(value.clone()), Some(layer)),
            None => (cvar.default_value(), None),
        }
    }

    pub(crate) fn value_of(&self, cvar: &'static Cvar) -> Value {
        let (value, _) = self.get(cvar);
        value
    }

    /// A cvar's value if only some of the layers counted.
    pub fn get_among(&self, cvar: &Cvar, counts: impl Fn(Layer) -> bool) -> Value {
        let top = self.values.0.get(cvar.name).into_iter().flatten().rfind(|(layer, _)| counts(**layer));
        top.map_or_else(|| cvar.default_value(), |(_, value)| value.clone())
    }

    /// The commands that a key runs. A bind that means nothing here, such as CS:S's `+reload` on R, does not hide the
    /// one below it. So that the console cannot be locked, its key opens it unless bound.
    pub fn bind(&self, key: Key) -> Option<&str> {
        let layers = || self.binds.0.get(&key).into_iter().flat_map(|layers| layers.values().rev().map(String::as_str));
        let in_force = layers().find(|commands| commands.is_empty() || does_something(self, commands));
        let bound = in_force.or(layers().next()).filter(|commands| !commands.is_empty());
        if bound.is_none() && key == Key::BACKQUOTE { Some("toggleconsole") } else { bound }
    }

    /// The keys that run exactly `commands`.
    pub fn keys_for(&self, commands: &str) -> impl Iterator<Item = Key> {
        let is_candidate = move |key: &Key| {
            *key == Key::BACKQUOTE
                || self.binds.0.get(key).is_some_and(|layers| layers.values().any(|text| text == commands))
        };
        Key::all().filter(is_candidate).filter(move |&key| self.bind(key) == Some(commands))
    }

    /// The keys that `unbindall` forgets in a layer. The console's binds are kept with the player's saved settings.
    pub(super) fn keys_to_unbind(&self, layer: Layer) -> Vec<Key> {
        let is_own = |of: &Layer| *of == layer || (layer == Layer::Console && *of == Layer::UserConfig);
        self.binds.0.iter().filter(|(_, layers)| layers.keys().any(is_own)).map(|(key, _)| *key).collect()
    }

    pub(super) fn alias(&self, name: &str) -> Option<&str> {
        self.aliases.top(name).map(|(_, commands)| commands.as_str())
    }

    pub(super) fn aliases(&self) -> impl Iterator<Item = (&str, &str)> {
        self.aliases.0.keys().filter_map(|name| Some((name.as_str(), self.alias(name)?)))
    }

    /// The rules to start a simulation with. It lays the map's own cvars over those that are not pinned.
    pub fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        for cvar in RULE_CVARS {
            let mut layers = self.values.0.get(cvar.name).into_iter().flatten();
            let players_own = layers.rfind(|(layer, _)| **layer != Layer::Map);
            let value = players_own.map_or_else(|| cvar.default_value(), |(_, value)| value.clone());
            let is_pinned = players_own.is_some_and(|(layer, _)| *layer > Layer::Map);
            let applied = if is_pinned {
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
                set(&mut preferences, &self.value_of(cvar));
            }
        }
        preferences
    }
}
