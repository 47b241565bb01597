//! The text of a VMF.

use super::brush::{Brush, Side, TEXTURE_SCALE, TextureAxis};
use crate::map::Entity;
use bevy::math::DVec3;

/// Units per sample of light. Surf maps are large, and Hammer's 16 would pass the compiler's limits.
const LIGHTMAP_SCALE: u32 = 64;
/// One of Half-Life 2's skies, which CS:S has too.
const SKY: &str = "sky_day01_01";

/// What a brush is painted with.
#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    /// The developer textures: orange for slopes, and grey for floors and walls.
    Developer,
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
            Self::Developer if SLOPES.contains(&side.normal.z) => "DEV/DEV_MEASUREGENERIC01",
            Self::Developer => "DEV/DEV_MEASUREGENERIC01B",
            Self::Water if side.normal.z > 0.0 => "DEV/DEV_WATER2",
            Self::Water => "TOOLS/TOOLSNODRAW",
            Self::Clip => "TOOLS/TOOLSPLAYERCLIP",
            Self::Trigger => "TOOLS/TOOLSTRIGGER",
            Self::Sky => "TOOLS/TOOLSSKYBOX",
        }
    }
}

/// A painted brush.
pub struct Solid {
    pub brush: Brush,
    pub paint: Paint,
}

#[derive(Default)]
pub struct Document {
    /// The solids that belong to no entity.
    pub world: Vec<Solid>,
    /// Each with its solids. A point entity has none.
    pub entities: Vec<(Entity, Vec<Solid>)>,
}

/// Whether a key is an output, such as `OnStartTouch`, whose value is a list of fields split by commas.
pub fn is_output(key: &str, value: &str) -> bool {
    let key = key.to_ascii_lowercase();
    (key.starts_with("on") || key.starts_with("out")) && value.contains(',')
}

impl Document {
    pub fn add_entity(&mut self, entity: Entity, solids: Vec<Solid>) {
        self.entities.push((entity, solids));
    }

    pub fn add_point_entity(&mut self, entity: Entity) {
        self.add_entity(entity, Vec::new());
    }

    pub fn has_entity_named(&self, name: &str) -> bool {
        self.entities.iter().any(|(entity, _)| entity.name().eq_ignore_ascii_case(name))
    }

    pub fn brushes(&self) -> impl Iterator<Item = &Brush> {
        let solids_of_entities = self.entities.iter().flat_map(|(_, solids)| solids);
        self.world.iter().chain(solids_of_entities).map(|solid| &solid.brush)
    }

    /// A `func_detail` does not count, because the compiler makes it part of the world.
    pub fn brush_entity_count(&self) -> usize {
        self.entities.iter().filter(|(entity, solids)| !solids.is_empty() && entity.class != "func_detail").count()
    }

    pub fn text(&self) -> String {
        let mut writer = Writer::default();
        writer.open_block("versioninfo");
        writer.pair("editorversion", "400");
        writer.pair("mapversion", "1");
        writer.pair("formatversion", "100");
        writer.pair("prefab", "0");
        writer.close_block();

        writer.open_block("world");
        writer.next_id();
        writer.pair("mapversion", "1");
        writer.pair("classname", "worldspawn");
        writer.pair("skyname", SKY);
        for solid in &self.world {
            writer.solid(solid);
        }
        writer.close_block();

        for (entity, solids) in &self.entities {
            writer.entity(entity, solids);
        }
        writer.text
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    /// How many blocks are open.
    depth: usize,
    last_id: usize,
}

impl Writer {
    fn line(&mut self, text: &str) {
        self.text.extend(std::iter::repeat_n('\t', self.depth));
        self.text.push_str(text);
        self.text.push_str("\r\n");
    }

    fn open_block(&mut self, name: &str) {
        self.line(name);
        self.line("{");
        self.depth += 1;
    }

    fn close_block(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn pair(&mut self, key: &str, value: &str) {
        self.line(&format!("{} {}", quoted(key), quoted(value)));
    }

    fn next_id(&mut self) {
        self.last_id += 1;
        self.pair("id", &self.last_id.to_string());
    }

    fn entity(&mut self, entity: &Entity, solids: &[Solid]) {
        self.open_block("entity");
        self.next_id();
        self.pair("classname", &entity.class);
        let mut outputs = Vec::new();
        for (key, value) in &entity.keys {
            if is_output(key, value) {
                outputs.push((key, value));
            } else {
                self.pair(key, value);
            }
        }
        if !outputs.is_empty() {
            self.open_block("connections");
            for (event, output) in outputs {
                self.pair(event, &with_all_fields(output));
            }
            self.close_block();
        }
        for solid in solids {
            self.solid(solid);
        }
        self.close_block();
    }

    fn solid(&mut self, solid: &Solid) {
        self.open_block("solid");
        self.next_id();
        for side in &solid.brush.sides {
            self.side(solid, side);
        }
        self.close_block();
    }

    fn side(&mut self, solid: &Solid, side: &Side) {
        let points = side.points.map(|point| format!("({} {} {})", point.x, point.y, point.z));
        let [u_axis, v_axis] = solid.brush.texture_axes(side).map(texture_axis_text);
        self.open_block("side");
        self.next_id();
        self.pair("plane", &points.join(" "));
        self.pair("material", solid.paint.material(side));
        self.pair("uaxis", &u_axis);
        self.pair("vaxis", &v_axis);
        self.pair("rotation", "0");
        self.pair("lightmapscale", &LIGHTMAP_SCALE.to_string());
        self.pair("smoothing_groups", "0");
        self.close_block();
    }
}

/// The format has no escapes, so quotes and line ends within the text are replaced.
fn quoted(text: &str) -> String {
    let writable = text.replace('"', "'").replace(['\r', '\n'], " ");
    format!("\"{writable}\"")
}

/// Hammer wants all five fields of an output: target, input, parameter, delay and times.
fn with_all_fields(output: &str) -> String {
    let mut fields = ["", "", "", "0", "-1"];
    for (field, given) in fields.iter_mut().zip(output.split(',')) {
        if !given.is_empty() {
            *field = given;
        }
    }
    fields.join(",")
}

fn texture_axis_text(axis: TextureAxis) -> String {
    // Rounded to six decimals. Adding zero turns -0 into 0.
    let DVec3 { x, y, z } = (axis.direction * 1e6).round() / 1e6 + 0.0;
    format!("[{x} {y} {z} {:.2}] {TEXTURE_SCALE}", axis.shift)
}
