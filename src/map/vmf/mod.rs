//! Hammer's source maps.

mod instance;
mod solid;
mod tools;

use super::budget::Budget;
use super::draft::{BrushModel, Draft};
use super::{BrokenBrush, Entity, Face, Format, LoadOptions, Material, friction};
use crate::collision::{Bounds, Contents, Part};
use crate::files::{Error, Job, Result, check_count, limits, read_text};
use crate::source::SearchPath;
use crate::source::folder::Folder;
use crate::source::keyvalues::{Document, Node, number_array};
use bevy::math::DVec3;
use instance::Placement;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use solid::Solid;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use tools::{Role, Roles};

pub(super) fn parse(text: &str, path: &Path, options: &LoadOptions) -> Result<Draft> {
    let progress = &options.progress;
    let document = Document::parse(text)?;
    if document.root().block("world").is_none() {
        return Err(Error::new("the map has no `world` block").hint("is the file cut off?".to_owned()));
    }
    progress.reach(0.3)?;
    let path = std::path::absolute(path).map_err(|cause| Error::io("find", path, &cause))?;
    let mut draft = Draft::default();
    draft.scenery.files = SearchPath::new(None, &path, options.games(), &mut draft.map.warnings);
    let mut reader = Reader {
        roles: Roles::new(&draft.scenery.files),
        draft,
        digest: Sha256::new_with_prefix(text),
        materials: HashMap::new(),
        cordons: cordons(document.root()),
        root_folder: instance::root_folder(&path),
        open_files: vec![path],
        instances: 0,
        text_bytes: text.len(),
        budget: Budget::default(),
        progress,
        lines: document.root().children().last().map_or(1, Node::line),
    };
    reader.read_file(document.root(), &Placement::TOP)?;
    reader.draft.map.format = Format::Vmf;
    reader.draft.map.digest = reader.digest.finalize().into();
    Ok(reader.draft)
}

struct Reader<'a> {
    draft: Draft,
    digest: Sha256,
    roles: Roles,
    /// Each one's index and friction, by name.
    materials: HashMap<String, (u32, f32)>,
    /// If there are any, what touches none of them is left out.
    cordons: Vec<Bounds>,
    root_folder: Folder,
    /// The map, then the instances down to the one being read.
    open_files: Vec<PathBuf>,
    instances: usize,
    text_bytes: usize,
    budget: Budget,
    progress: &'a Job,
    lines: usize,
}

impl Reader<'_> {
    /// Blocks that Hammer has hidden lie inside `hidden` blocks, and so are passed over.
    fn read_file(&mut self, root: Node, placement: &Placement) -> Result<()> {
        for world in root.blocks("world") {
            if self.draft.map.entities.is_empty() {
                self.draft.map.entities.push(Entity { class: "worldspawn".into(), ..entity(world)? });
            }
            let model = self.read_solids(world, placement)?;
            self.add_to_world(model);
        }
        for block in root.blocks("entity") {
            self.read_entity(block, placement).map_err(|error| error.at_line(block.line()))?;
        }
        Ok(())
    }

    fn read_entity(&mut self, block: Node, placement: &Placement) -> Result<()> {
        let mut entity = entity(block)?;
        let has_brushes = block.block("solid").is_some();
        placement.adopt(&mut entity, has_brushes);
        self.budget.add_entity(&entity)?;
        if entity.class == "func_instance" {
            return self.read_instance(&entity, placement);
        }
        let mut model = self.read_solids(block, placement)?;
        let point = Bounds::around([entity.origin()]);
        if !self.cordons.is_empty() && model.parts.is_empty() && (has_brushes || !self.is_in_cordon(&point)) {
            return Ok(());
        }
        match entity.class.as_str() {
            "func_detail" => self.add_to_world(model),
            "func_ladder" => {
                let ladder = Contents::SOLID.union(Contents::LADDER);
                for part in &mut model.parts {
                    part.contents = part.contents.union(ladder);
                }
                self.add_to_world(model);
            }
            _ if has_brushes => {
                self.draft.models.push(BrushModel { origin: entity.origin(), ..model });
                entity.keys.push(("model".into(), format!("*{}", self.draft.models.len())));
            }
            _ => {}
        }
        self.draft.map.entities.push(entity);
        check_count(self.draft.map.entities.len(), limits::ENTITIES + limits::BRUSHES, "entities")
    }

    fn read_instance(&mut self, instance: &Entity, outer: &Placement) -> Result<()> {
        self.instances += 1;
        check_count(self.instances, limits::INSTANCES, "instances")?;
        check_count(self.open_files.len(), limits::NESTING, "instances within instances")?;
        let name = instance.text("file");
        let parent = &self.open_files[self.open_files.len() - 1];
        let Some(path) = instance::find_file(name, parent, &self.root_folder) else {
            let id = instance.text("hammerid");
            let folder = self.root_folder.root.display();
            self.draft.map.warnings.push(format!("func_instance {id} was left out: `{name}` is not in {folder}"));
            self.draft.map.entities.push(instance.clone());
            return Ok(());
        };
        if self.open_files.contains(&path) {
            return Err(Error::new(format!("the instance `{name}` contains itself")));
        }
        let text = read_text(&path)?;
        self.text_bytes += text.len();
        check_count(self.text_bytes >> 20, (limits::TEXT_FILE_BYTES >> 20) as usize, "MiB of map and instances")?;
        self.digest.update(&text);
        if !self.draft.map.sources.contains(&path) {
            self.draft.map.sources.push(path.clone());
        }
        let placement = outer.inside(instance, self.instances);
        self.open_files.push(path.clone());
        let read = Document::parse(&text).and_then(|document| self.read_file(document.root(), &placement));
        self.open_files.pop();
        read.map_err(|error| error.in_file(path))
    }

    fn read_solids(&mut self, block: Node, placement: &Placement) -> Result<BrushModel> {
        // Batches bound the memory in flight, and move the progress bar.
        const BATCH: usize = 256;
        let solids: Vec<Node> = block.blocks("solid").collect();
        check_count(self.draft.map.brush_count + solids.len(), limits::BRUSHES, "brushes")?;
        let mut model = BrushModel::EMPTY;
        for batch in solids.chunks(BATCH) {
            let read: Vec<_> =
                batch.par_iter().with_min_len(16).map(|&block| solid::read(block, placement, &self.roles)).collect();
            for (block, solid) in batch.iter().zip(read) {
                match solid {
                    Ok(solid) if self.is_in_cordon(&solid.bounds) => self.add_solid(solid, &mut model)?,
                    Ok(_) => {}
                    Err(broken) => self.add_broken(broken, block.line()),
                }
            }
            check_count(self.materials.len(), limits::MATERIALS, "materials")?;
            if self.open_files.len() == 1 {
                self.progress.reach(0.3 + 0.6 * (batch[0].line() as f32 / self.lines as f32).min(1.0))?;
            }
        }
        Ok(model)
    }

    fn add_solid(&mut self, solid: Solid, model: &mut BrushModel) -> Result<()> {
        self.budget.add_parts(&solid.parts)?;
        let Draft { map, scenery, .. } = &mut self.draft;
        map.brush_count += 1;
        map.displacement_count += solid.displacements;
        // A brush has one friction: that of the face on which a player would stand.
        let mut top_normal_z = f32::MIN;
        let mut top_friction = Part::ORDINARY_FRICTION;
        for (name, face) in solid.faces {
            let (material, friction) = *self.materials.entry(name).or_insert_with_key(|name| {
                let is_water = self.roles.of(name) == Role::Water;
                scenery.materials.push(Material { name: name.clone(), is_water, ..Material::default() });
                (scenery.materials.len() as u32 - 1, friction::of(name, &scenery.files))
            });
            if face.vertices[0].normal.z > top_normal_z {
                top_normal_z = face.vertices[0].normal.z;
                top_friction = friction;
            }
            self.budget.add_face(&face)?;
            model.faces.push(Face { material, ..face });
        }
        if solid.is_clip {
            model.clips.push(model.parts.len());
        }
        model.parts.extend(solid.parts.into_iter().map(|part| Part { friction: top_friction, ..part }));
        Ok(())
    }

    fn add_broken(&mut self, broken: BrokenBrush, line: usize) {
        let map = &mut self.draft.map;
        let file = self.open_files[1..].last().map(|file| format!(" of {}", file.display())).unwrap_or_default();
        map.brush_count += 1;
        map.warnings.push(format!("brush {} (line {line}{file}) was left out: {}", broken.id, broken.cause));
        map.broken_brushes.push(broken);
    }

    fn add_to_world(&mut self, model: BrushModel) {
        self.draft.map.parts.extend(model.parts);
        self.draft.scenery.faces.extend(model.faces);
    }

    fn is_in_cordon(&self, bounds: &Bounds) -> bool {
        self.cordons.is_empty() || self.cordons.iter().any(|cordon| cordon.overlaps(bounds))
    }
}

fn entity(block: Node) -> Result<Entity> {
    let outputs = block.blocks("connections").flat_map(Node::pairs);
    let keys = block.pairs().map(|(key, value)| (if key.eq_ignore_ascii_case("id") { "hammerid" } else { key }, value));
    Entity::from_pairs(keys.chain(outputs))
}

/// The boxes of the active cordons. Older Hammers save one `cordon`, newer ones a list of `cordons`.
fn cordons(root: Node) -> Vec<Bounds> {
    let is_active = |block: &Node| block.get("active") == Some("1");
    let listed = root.blocks("cordons").filter(is_active).flat_map(|list| list.blocks("cordon")).filter(is_active);
    let boxes = root.blocks("cordon").filter(is_active).chain(listed.flat_map(|cordon| cordon.blocks("box")));
    let corner = |block: Node, key| Some(DVec3::from(number_array(block.get(key)?)?).as_vec3());
    boxes.filter_map(|block| Some(Bounds::between(corner(block, "mins")?, corner(block, "maxs")?))).collect()
}
