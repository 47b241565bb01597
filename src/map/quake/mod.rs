//! The `.map` files of TrenchBroom and J.A.C.K.
//!
//! A VMF holds the same brushes and entities in another syntax, so a `.map` is rewritten as one, line for line, and read
//! by that loader. Only the names of tools, classes and a few keys differ.

mod keys;
mod layers;
mod outline;

use super::draft::Draft;
use super::{Format, LoadOptions, vmf};
use crate::collision::Bounds;
use crate::files::{Error, Result};
use bevy::math::{DVec2, DVec3};
use keys::{Keys, renamed};
use outline::{INNER_QUOTE, Outline};
use quake_map::{Brush, Surface, TextParseError};
use sha2::{Digest, Sha256};
use std::ffi::CString;
use std::path::Path;

/// Tool textures, by their name without its folder, and Source's for each.
const TOOLS: [(&[&str], &str); 6] = [
    (&["clip", "playerclip", "player_clip"], "tools/toolsplayerclip"),
    (&["trigger", "aaatrigger", "tool_trigger"], "tools/toolstrigger"),
    (&["nodraw", "null", "caulk", "skip"], "tools/toolsnodraw"),
    (&["hint", "hintskip"], "tools/toolshint"),
    (&["ladder"], "tools/toolsinvisibleladder"),
    (&["sky", "skybox", "sky1", "sky4"], "tools/toolsskybox"),
];

pub(super) fn parse(text: &str, path: &Path, options: &LoadOptions) -> Result<Draft> {
    let mut draft = vmf::parse(&as_vmf(text)?, path, options)?;
    for (_, value) in draft.map.entities.iter_mut().flat_map(|entity| &mut entity.keys) {
        if value.contains(INNER_QUOTE) {
            *value = value.replace(INNER_QUOTE, "\"");
        }
    }
    draft.map.format = Format::Map;
    draft.map.digest = Sha256::digest(text).into();
    Ok(draft)
}

fn as_vmf(text: &str) -> Result<String> {
    let outline = Outline::of(text)?;
    let map = quake_map::parse(&mut outline.text.as_bytes()).map_err(|fault| error_of(fault, text))?;
    let keys: Vec<Keys> = map.entities.iter().map(keys_of).collect();
    let omitted = layers::omitted_entities(&keys);
    let mut out = Rewriter { vmf: String::new(), line: 1, openings: outline.opening_lines.into_iter() };
    for (index, entity) in map.entities.iter().enumerate() {
        let line = out.openings.next().unwrap_or(out.line);
        let brushes: Vec<_> = entity.brushes.iter().map(|brush| (out.openings.next().unwrap_or(line), brush)).collect();
        if !omitted[index] {
            out.add_entity(line, &keys[index], &brushes);
        } else if keys[index].is_world() {
            out.add_entity(line, &keys[index], &[]);
        }
    }
    Ok(out.vmf)
}

fn keys_of(entity: &quake_map::Entity) -> Keys {
    Keys(entity.edict.iter().map(|(key, value)| (plain(key), plain(value))).collect())
}

fn error_of(fault: TextParseError, text: &str) -> Error {
    let (TextParseError::Lexer(fault) | TextParseError::Parser(fault)) = &fault else {
        return Error::new(fault.to_string());
    };
    let Some(line) = fault.line_number else {
        return Error::new("the map ends inside an entity")
            .at_line(text.lines().count())
            .hint("is the file cut off?".to_owned());
    };
    let is_quake_3 = fault.message.contains("patchDef") || fault.message.contains("brushDef");
    let error = Error::new(format!("the map cannot be read: {}", fault.message)).at_line(line.get() as usize);
    if is_quake_3 {
        return error
            .hint("Quake III's patches and brush primitives are not read: save it in the Valve format".to_owned());
    }
    error
}

struct Rewriter {
    vmf: String,
    line: usize,
    openings: std::vec::IntoIter<usize>,
}

impl Rewriter {
    /// Writes on a line of the original, so that the loader's messages name the right place.
    fn write_at(&mut self, line: usize, text: &str) {
        self.vmf.extend(std::iter::repeat_n('\n', line.saturating_sub(self.line)));
        self.vmf.push_str(text);
        self.line = self.line.max(line);
    }

    /// Each brush comes with its line.
    fn add_entity(&mut self, line: usize, keys: &Keys, brushes: &[(usize, &Brush)]) {
        let block = if keys.is_world() { "world" } else { "entity" };
        let mut keys = keys.for_source();
        // A brush with the `origin` texture only marks the point that its entity turns about.
        let is_origin =
            |brush: &Brush| !brush.is_empty() && brush.iter().all(|side| base_name(&side.texture) == "origin");
        if let Some((_, brush)) = brushes.iter().find(|(_, brush)| is_origin(brush)) {
            let points = brush.iter().flat_map(|side| side.half_space).map(|point| DVec3::from(point).as_vec3());
            let centre = Bounds::around(points).centre();
            keys.push(("origin".into(), format!("{} {} {}", centre.x, centre.y, centre.z)));
        }
        let pairs: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\" ")).collect();
        self.write_at(line, &format!("{block} {{ \"id\" \"{line}\" {pairs}"));
        for &(line, brush) in brushes.iter().filter(|(_, brush)| !is_origin(brush)) {
            self.write_at(line, &format!("solid {{ \"id\" \"{line}\" "));
            for (side, side_line) in brush.iter().zip(line + 1..) {
                self.write_at(side_line, &side_block(side));
            }
            self.vmf.push_str("} ");
        }
        self.vmf.push_str("} ");
    }
}

fn plain(text: &CString) -> String {
    text.to_string_lossy().replace(['"', '\n'], " ")
}

fn base_name(texture: &CString) -> String {
    plain(texture).rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase()
}

fn side_block(side: &Surface) -> String {
    let name = base_name(&side.texture);
    let material = match renamed(&TOOLS, &name) {
        Some(tool) => tool.to_owned(),
        None if name.starts_with(['*', '!']) => "dev/dev_water2".to_owned(),
        None => plain(&side.texture),
    };
    let plane = side.half_space.map(|[x, y, z]| format!("({x} {y} {z})")).join(" ");
    let axes = side.alignment.axes.unwrap_or_else(|| standard_axes(side));
    let [u, v] = [0, 1].map(|axis| {
        let [x, y, z] = axes[axis];
        let alignment = &side.alignment;
        format!("[{x} {y} {z} {}] {}", alignment.offset[axis], alignment.scale[axis])
    });
    format!("side {{ \"plane\" \"{plane}\" \"material\" \"{material}\" \"uaxis\" \"{u}\" \"vaxis\" \"{v}\" }} ")
}

/// The older format lays a texture on the axis plane that the face is nearest to, and turns it there.
fn standard_axes(side: &Surface) -> [[f64; 3]; 2] {
    let [a, b, c] = side.half_space.map(DVec3::from);
    let (across, up) = match (a - b).cross(c - b).abs() {
        normal if normal.z >= normal.x.max(normal.y) => (DVec3::X, DVec3::Y),
        normal if normal.x >= normal.y => (DVec3::Y, DVec3::Z),
        _ => (DVec3::X, DVec3::Z),
    };
    let turn = DVec2::from_angle(side.alignment.rotation.to_radians());
    [DVec2::X, DVec2::NEG_Y].map(|axis| turn.rotate(axis)).map(|axis| (across * axis.x + up * axis.y).into())
}
