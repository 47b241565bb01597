//! An entity's keys in a `.map`, and the keys that mean the same in Source.

use crate::source::keyvalues::{leading_number, leading_vector};

/// Classes of the Quake family and of its editors, and Source's for each.
const CLASSES: [(&[&str], &str); 3] = [
    (&["func_group", "func_detail_wall", "func_detail_fence"], "func_detail"),
    (&["func_detail_illusionary"], "func_illusionary"),
    (&["info_player_deathmatch", "info_player_coop", "spawn_player"], "info_player_start"),
];

/// Classes whose angle in these editors is the way that they move or push, and Source's key for that.
const DIRECTION_KEYS: [(&[&str], &str); 3] = [
    (&["func_door", "func_button", "func_movelinear", "func_conveyor", "func_water", "func_water_analog"], "movedir"),
    (&["trigger_push", "trigger_momentum_push"], "pushdir"),
    (&["trigger_catapult"], "launchdirection"),
];

/// The two values of `angle` that are no yaw.
const ANGLE_UP: f32 = -1.0;
const ANGLE_DOWN: f32 = -2.0;

/// In file order.
pub struct Keys(pub Vec<(String, String)>);

impl Keys {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
    }

    pub fn is_world(&self) -> bool {
        self.class() == "worldspawn"
    }

    /// Source's name for it.
    fn class(&self) -> String {
        let class = self.get("classname").unwrap_or_default().to_ascii_lowercase();
        renamed(&CLASSES, &class).map_or(class, str::to_owned)
    }

    pub fn for_source(&self) -> Vec<(String, String)> {
        let class = self.class();
        let mut keys = vec![("classname".to_owned(), class.clone())];
        for (key, value) in &self.0 {
            let name = key.to_ascii_lowercase();
            let is_rewritten = matches!(name.as_str(), "classname" | "angle" | "angles" | "mangle");
            let is_the_editors = name.starts_with("_tb_");
            if !is_rewritten && !is_the_editors {
                // These editors allow a key only once, so further outputs of an event are `OnTrigger#2` and so on.
                keys.push((key.split('#').next().unwrap_or_default().to_owned(), value.clone()));
            }
        }
        let angles_key = renamed(&DIRECTION_KEYS, &class).unwrap_or("angles");
        let states_its_direction = angles_key != "angles" && self.get(angles_key).is_some();
        if let Some(angles) = self.angles(&class)
            && !states_its_direction
        {
            keys.push((angles_key.into(), angles));
        }
        // Quake's triggers act on players without being told to.
        if class.starts_with("trigger_") && self.get("spawnflags").is_none_or(|flags| flags == "0") {
            keys.push(("spawnflags".into(), "1".into()));
        }
        keys
    }

    /// Pitch, yaw and roll, from the first of the three keys that TrenchBroom takes them from.
    fn angles(&self, class: &str) -> Option<String> {
        if let Some(angles) = self.get("angles") {
            return Some(angles.to_owned());
        }
        if let Some(mangle) = self.get("mangle") {
            // A light's has the yaw first.
            let [yaw, pitch, roll] = leading_vector(mangle).to_array();
            return Some(if class.starts_with("light") { format!("{pitch} {yaw} {roll}") } else { mangle.to_owned() });
        }
        let angle = self.get("angle")?;
        Some(match leading_number(angle) {
            ANGLE_UP => "-90 0 0".into(),
            ANGLE_DOWN => "90 0 0".into(),
            _ => format!("0 {angle} 0"),
        })
    }
}

pub fn renamed(table: &[(&[&str], &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|(_, source_name)| *source_name)
}
