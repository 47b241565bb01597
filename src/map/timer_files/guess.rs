//! Zones guessed from the names that mappers give their triggers, such as `map_start`, `s3_start` and `b1_endzone`.

use crate::collision::Bounds;
use crate::map::{Entity, Track, Zone, ZoneKind, ZoneTarget};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// A name must be made of these and nothing else. Longer words come before those that they start with.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let words =
        "checkpoint|trigger|finish|bonus|stage|start|timer|right|left|main|zone|area|trig|end|map|cp|tm|b|s|[0-9]{1,3}";
    Regex::new(&format!("^[_ -]*({words})[_ -]*")).expect("the pattern is valid")
});

#[derive(Default)]
struct Meaning {
    is_start: bool,
    is_end: bool,
    bonus: Option<u32>,
    stage: Option<u32>,
    checkpoint: Option<u32>,
}

impl Meaning {
    fn of(name: &str) -> Option<Self> {
        let mut words = Vec::new();
        let mut rest = name;
        while !rest.is_empty() {
            let found = WORD.captures(rest)?;
            words.push(found.get(1)?.as_str());
            rest = &rest[found[0].len()..];
        }
        let mut meaning = Self::default();
        for (index, word) in words.iter().enumerate() {
            // The number may come later, as in `bonus_start_2`.
            let number = words[index..].iter().find_map(|word| word.parse().ok());
            match *word {
                "start" => meaning.is_start = true,
                "end" | "finish" => meaning.is_end = true,
                "bonus" | "b" => meaning.bonus = Some(number.unwrap_or(1)),
                "stage" | "s" => meaning.stage = Some(number?),
                "checkpoint" | "cp" => meaning.checkpoint = Some(number?),
                _ => {}
            }
        }
        Some(meaning)
    }

    /// The kind and number of zone. The end of a stage is no zone.
    fn zone(&self) -> Option<(ZoneKind, u32)> {
        match (self.stage, self.checkpoint) {
            (_, Some(number)) => Some((ZoneKind::Checkpoint, number)),
            (Some(_), _) if self.is_end => None,
            (Some(0 | 1), _) => Some((ZoneKind::Start, 0)),
            (Some(number), _) => Some((ZoneKind::Stage, number)),
            _ if self.is_end => Some((ZoneKind::End, 0)),
            _ if self.is_start => Some((ZoneKind::Start, 0)),
            _ => None,
        }
    }
}

/// Each takes the shape of its trigger. There are none unless the main track gets a start or an end.
pub fn guess_zones(entities: &[Entity]) -> Vec<Zone> {
    let triggers = entities.iter().filter(|entity| matches!(&entity.class[..], "trigger_multiple" | "trigger_once"));
    let names: BTreeSet<String> = triggers.map(|trigger| trigger.name().to_lowercase()).collect();
    let named: Vec<(&String, Meaning)> = names.iter().filter_map(|name| Some((name, Meaning::of(name)?))).collect();
    let zone = |name: &str, meaning: &Meaning, kind, number| Zone {
        target: Some(ZoneTarget::Name(name.to_owned())),
        ..Zone::new(kind, Track(meaning.bonus.unwrap_or(0)), number, Bounds::EMPTY)
    };
    let mut zones = Vec::new();
    for (name, meaning) in &named {
        if let Some((kind, number)) = meaning.zone() {
            zones.push(zone(name, meaning, kind, number));
        }
    }
    let has = |zones: &[Zone], kind| zones.iter().any(|zone| zone.kind == kind && zone.track.is_main());
    if !has(&zones, ZoneKind::End) {
        let stages = named.iter().filter(|(_, meaning)| meaning.bonus.is_none() && meaning.stage.is_some());
        let last = stages.max_by_key(|(_, meaning)| (meaning.stage, meaning.is_end));
        // The end of the last stage serves as the end of the map.
        if let Some((name, meaning)) = last
            && meaning.is_end
        {
            zones.push(zone(name, meaning, ZoneKind::End, 0));
        }
    }
    zones.sort_by_key(|zone| (zone.track, zone.kind == ZoneKind::End, zone.kind != ZoneKind::Start, zone.number));
    if has(&zones, ZoneKind::Start) || has(&zones, ZoneKind::End) { zones } else { Vec::new() }
}
