//! The text of a VMF.

use super::brush::{Brush, Side, TEXTURE_SCALE};
use crate::map::Entity;
use bevy::math::DVec3;

/// Units a sample of light. Surf maps are large, and Hammer's 16 would pass the compiler's limits.
const LIGHTMAP_SCALE: u32 = 64;
/// One of Half-Life 2's, which CS:S has.
const SKY: &str = "sky_day01_01";

/// What a brush is painted with.
#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    /// The developer textures: orange for slopes, and grey for floors and walls.
    Measured,
    Water,
    Clip,
    Trigger,
    Sky,
}

impl Paint {
    fn material(self, side: &Side) -> &'static str {
        /// A normal's Z between these is a slope's.
        const SLOPES: std::ops::Range<f64> = 0.01..0.99;
        match self {
            Self::Measured if SLOPES.contains(&side.normal.z) => "DEV/DEV_MEASUREGENERIC01",
            Self::Measured => "DEV/DEV_MEASUREGENERIC01B",
            Self::Water if side.normal.z > 0.0 => "DEV/DEV_WATER2",
            Self::Water => "TOOLS/TOOLSNODRAW",
            Self::Clip => "TOOLS/TOOLSPLAYERCLIP",
            Self::Trigger => "TOOLS/TOOLSTRIGGER",
            Self::Sky => "TOOLS/TOOLSSKYBOX",
        }
    }
}

pub type Solids = Vec<(Brush, Paint)>;

#[derive(Default)]
pub struct Document {
    pub world: Solids,
    pub entities: Vec<(Entity, Solids)>,
}

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
    last_id: usize,
}

pub fn is_output((key, value): &(String, String)) -> bool {
    let key = key.to_ascii_lowercase();
    (key.starts_with("on") || key.starts_with("out")) && value.contains(',')
}

impl Document {
    pub fn brushes(&self) -> impl Iterator<Item = &Brush> {
        self.world.iter().chain(self.entities.iter().flat_map(|(_, solids)| solids)).map(|(brush, _)| brush)
    }

    pub fn text(&self) -> String {
        let mut out = Writer::default();
        out.block("versioninfo", |out| {
            out.pairs(&[("editorversion", "400"), ("mapversion", "1"), ("formatversion", "100"), ("prefab", "0")]);
        });
        out.block("world", |out| {
            out.id();
            out.pairs(&[("mapversion", "1"), ("classname", "worldspawn"), ("skyname", SKY)]);
            out.solids(&self.world);
        });
        for (entity, solids) in &self.entities {
            out.block("entity", |out| out.entity(entity, solids));
        }
        out.text
    }
}

impl Writer {
    fn line(&mut self, text: &str) {
        self.text.extend(std::iter::repeat_n('\t', self.depth));
        self.text.extend([text, "\r\n"]);
    }

    fn block(&mut self, name: &str, fill: impl FnOnce(&mut Self)) {
        self.line(name);
        self.line("{");
        self.depth += 1;
        fill(self);
        self.depth -= 1;
        self.line("}");
    }

    fn pairs(&mut self, pairs: &[(&str, &str)]) {
        // The format has no escapes, so a quote or a line's end cannot be written.
        let plain = |text: &str| text.replace('"', "'").replace(['\r', '\n'], " ");
        pairs.iter().for_each(|(key, value)| self.line(&format!("\"{}\" \"{}\"", plain(key), plain(value))));
    }

    fn id(&mut self) {
        self.last_id += 1;
        self.pairs(&[("id", &self.last_id.to_string())]);
    }

    fn entity(&mut self, entity: &Entity, solids: &Solids) {
        /// Hammer wants all five fields of an output: target, input, parameter, delay and times.
        const DEFAULT_FIELDS: [&str; 5] = ["", "", "", "0", "-1"];
        self.id();
        self.pairs(&[("classname", &entity.class)]);
        let (outputs, keys): (Vec<_>, Vec<_>) = entity.keys.iter().partition(|pair| is_output(pair));
        keys.iter().for_each(|(key, value)| self.pairs(&[(key, value)]));
        if !outputs.is_empty() {
            self.block("connections", |out| {
                for (event, output) in outputs {
                    let mut given = output.split(',');
                    let fields =
                        DEFAULT_FIELDS.map(|default| given.next().filter(|it| !it.is_empty()).unwrap_or(default));
                    out.pairs(&[(event, &fields.join(","))]);
                }
            });
        }
        self.solids(solids);
    }

    fn solids(&mut self, solids: &Solids) {
        for (brush, paint) in solids {
            self.block("solid", |out| {
                out.id();
                brush.sides.iter().for_each(|side| out.block("side", |out| out.side(brush, side, *paint)));
            });
        }
    }

    fn side(&mut self, brush: &Brush, side: &Side, paint: Paint) {
        let plane = side.points.map(|point| format!("({} {} {})", point.x, point.y, point.z)).join(" ");
        let [u, v] = brush.texture_axes(side).map(|(axis, shift)| {
            let DVec3 { x, y, z } = (axis * 1e6).round() / 1e6 + 0.0;
            format!("[{x} {y} {z} {shift:.2}] {TEXTURE_SCALE}")
        });
        self.id();
        self.pairs(&[("plane", &plane), ("material", paint.material(side)), ("uaxis", &u), ("vaxis", &v)]);
        self.pairs(&[("rotation", "0"), ("lightmapscale", &LIGHTMAP_SCALE.to_string()), ("smoothing_groups", "0")]);
    }
}
