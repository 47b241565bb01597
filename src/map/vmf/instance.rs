//! What a `func_instance` does to the file that it stands for: it moves and turns it, and changes its names.

use crate::collision::{Pose, Vec3, rotation_from_angles};
use crate::map::Entity;
use crate::map::draft::pose_of;
use crate::source::folder::{self, Folder};
use bevy::math::{DVec3, Mat3};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// Keys that hold an entity's name, without the number that some end in.
const NAME_KEYS: [&str; 11] = [
    "targetname",
    "target",
    "parentname",
    "filtername",
    "damagefilter",
    "landmark",
    "launchtarget",
    "filter",
    "template",
    "altpath",
    "entitytemplate",
];
/// Keys that hold a direction as angles, other than `angles` itself.
const DIRECTION_KEYS: [&str; 3] = ["pushdir", "movedir", "launchdirection"];
/// Replacements that feed on each other stop at this length.
const LONGEST_VALUE: usize = 1024;
/// Hammer offers ten.
const MOST_REPLACEMENTS: usize = 100;

pub(super) struct Placement {
    pose: Pose,
    prefix: String,
    suffix: String,
    /// Each `$variable` in lower case with its value, the longest first.
    replacements: Vec<(String, String)>,
}

impl Placement {
    /// The map's own file.
    pub const TOP: Self =
        Self { pose: Pose::HOME, prefix: String::new(), suffix: String::new(), replacements: Vec::new() };

    /// `instance` has already been adopted by this placement. `serial` names an instance that has no name.
    pub fn inside(&self, instance: &Entity, serial: usize) -> Self {
        let own = instance.name();
        let own = own.strip_prefix(&self.prefix).and_then(|own| own.strip_suffix(&self.suffix)).unwrap_or(own);
        let name = if own.is_empty() { format!("InstanceAuto{serial}") } else { own.to_owned() };
        let (prefix, suffix) = match instance.number("fixup_style") as i32 {
            0 => (format!("{}{name}-", self.prefix), self.suffix.clone()),
            1 => (self.prefix.clone(), format!("-{name}{}", self.suffix)),
            _ => (self.prefix.clone(), self.suffix.clone()),
        };
        let mut replacements: Vec<_> = (instance.keys.iter())
            .filter(|(key, _)| key.to_ascii_lowercase().starts_with("replace"))
            .map(|(_, value)| value.trim().split_once(' ').unwrap_or((value.trim(), "")))
            .filter(|(variable, value)| variable.starts_with('$') && value.len() < LONGEST_VALUE)
            .map(|(variable, value)| (variable.to_ascii_lowercase(), value.to_owned()))
            .take(MOST_REPLACEMENTS)
            .collect();
        replacements.sort_by_key(|(variable, _)| std::cmp::Reverse(variable.len()));
        Self { pose: pose_of(instance), prefix, suffix, replacements }
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.direction(point) + self.pose.shift.as_dvec3()
    }

    pub fn direction(&self, direction: DVec3) -> DVec3 {
        self.pose.rotation.as_dmat3() * direction
    }

    pub fn substitute<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for (variable, value) in &self.replacements {
            let mut from = 0;
            while text.len() < LONGEST_VALUE
                && text.contains('$')
                && let Some(found) = text[from..].to_ascii_lowercase().find(variable)
            {
                text.to_mut().replace_range(from + found..from + found + variable.len(), value);
                from += found + value.len();
            }
        }
        text
    }

    /// Makes an entity of the instance's file one of the map.
    pub fn adopt(&self, entity: &mut Entity, has_brushes: bool) {
        for (key, value) in &mut entity.keys {
            let key = key.to_ascii_lowercase();
            *value = self.substitute(value).into_owned();
            let is_output = key.starts_with("on") || key.starts_with("out");
            // An output starts with the name of its target.
            if is_output && let Some(end) = value.find([',', '\x1b']) {
                *value = self.rename(&value[..end]) + &value[end..];
            } else if NAME_KEYS.contains(&key.trim_end_matches(|letter: char| letter.is_ascii_digit())) {
                *value = self.rename(value);
            }
        }
        if self.pose != Pose::HOME {
            self.move_into_place(entity, has_brushes);
        }
    }

    fn rename(&self, name: &str) -> String {
        match name.trim() {
            global if global.is_empty() || global.starts_with(['@', '!']) => name.to_owned(),
            local => format!("{}{local}{}", self.prefix, self.suffix),
        }
    }

    fn move_into_place(&self, entity: &mut Entity, has_brushes: bool) {
        let is_turned = entity.angles() != Vec3::ZERO;
        if !has_brushes || is_turned || entity.get("origin").is_some() {
            set_vector(entity, "origin", self.pose.apply(entity.origin()));
        }
        for key in DIRECTION_KEYS {
            if entity.get(key).is_some() {
                set_vector(entity, key, angles_of(self.pose.rotation * rotation_from_angles(entity.vector(key))));
            }
        }
        let rotation = self.pose.rotation * rotation_from_angles(entity.angles());
        if !has_brushes {
            set_vector(entity, "angles", angles_of(rotation));
        } else if is_turned {
            // Its brushes already have the instance's turn, so its angles must not give them that again.
            set_vector(entity, "angles", angles_of(rotation * self.pose.rotation.transpose()));
        }
    }
}

fn set_vector(entity: &mut Entity, key: &str, vector: Vec3) {
    // Adding zero turns -0 into 0.
    let Vec3 { x, y, z } = vector + 0.0;
    entity.keys.retain(|(name, _)| !name.eq_ignore_ascii_case(key));
    entity.keys.push((key.into(), format!("{x} {y} {z}")));
}

/// The inverse of `rotation_from_angles`.
fn angles_of(rotation: Mat3) -> Vec3 {
    let [forward, left, up] = [rotation.x_axis, rotation.y_axis, rotation.z_axis].map(|axis| axis.as_dvec3());
    let level = forward.truncate().length();
    let (yaw, roll) = if level > 1e-4 {
        (libm::atan2(forward.y, forward.x), libm::atan2(left.z, up.z))
    } else {
        (libm::atan2(-left.x, left.y), 0.0)
    };
    DVec3::new(libm::atan2(-forward.z, level), yaw, roll).map(f64::to_degrees).as_vec3()
}

/// The folder that a map's instances must lie in: the `maps` or `mapsrc` folder above it, or else its own.
pub(super) fn root_folder(map: &Path) -> Folder {
    Folder::new(folder::maps_folder_above(map).or(map.parent()).unwrap_or(map))
}

/// Looks beside the file that names the instance, then in each folder above that, up to `root`.
pub(super) fn find_file(name: &str, parent: &Path, root: &Folder) -> Option<PathBuf> {
    let name = if name.to_ascii_lowercase().ends_with(".vmf") { name.to_owned() } else { format!("{name}.vmf") };
    let mut folders = parent.strip_prefix(&root.root).ok()?.ancestors().skip(1);
    folders.find_map(|from| root.find(&format!("{}/{name}", from.to_string_lossy())))
}
