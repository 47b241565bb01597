//! TrenchBroom's layers and groups. Each is an entity with an id, which the things in it name.

use super::keys::Keys;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Container<'a> {
    /// `worldspawn` stands for it, and it holds whatever names no other.
    DefaultLayer,
    Layer(&'a str),
    Group(&'a str),
}

impl<'a> Container<'a> {
    /// The layer or group that an entity stands for.
    fn made_by(entity: &'a Keys) -> Option<Self> {
        match entity.get("_tb_type") {
            Some("_tb_layer") => entity.get("_tb_id").map(Self::Layer),
            Some("_tb_group") => entity.get("_tb_id").map(Self::Group),
            _ if entity.is_world() => Some(Self::DefaultLayer),
            _ => None,
        }
    }

    /// The layer or group that an entity is in. A layer is in none.
    fn around(entity: &'a Keys) -> Option<Self> {
        if entity.is_world() || entity.get("_tb_type") == Some("_tb_layer") {
            return None;
        }
        let named = entity.get("_tb_group").map(Self::Group).or(entity.get("_tb_layer").map(Self::Layer));
        Some(named.unwrap_or(Self::DefaultLayer))
    }
}

/// By entity, whether an export leaves it out: a layer that is marked so, and all that is in it at any depth.
pub fn omitted_entities(entities: &[Keys]) -> Vec<bool> {
    let mut members = HashMap::<Container, Vec<usize>>::new();
    let mut to_omit = Vec::new();
    for (index, entity) in entities.iter().enumerate() {
        if let Some(container) = Container::around(entity) {
            members.entry(container).or_default().push(index);
        }
        if entity.get("_tb_layer_omit_from_export") == Some("1") {
            to_omit.push(index);
        }
    }
    let mut is_omitted = vec![false; entities.len()];
    while let Some(index) = to_omit.pop() {
        is_omitted[index] = true;
        // Each container's members are taken once, so groups that hold each other cannot loop.
        let inside = Container::made_by(&entities[index]).and_then(|container| members.remove(&container));
        to_omit.extend(inside.unwrap_or_default());
    }
    is_omitted
}
