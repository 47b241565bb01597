//! Compiled Source maps: BSP versions 19 to 21, and 25.

mod brushes;
pub(super) mod download;
mod entities;
mod faces;
mod hulls;
mod layout;
mod lighting;
mod lumps;
mod overlays;
mod static_props;
mod textures;
mod tree;

use super::budget::Budget;
use super::catalogue::name_of;
use super::draft::{BrushModel, Draft, Wanted};
use super::scenery::Space;
use super::{Format, LoadOptions, Map, Scenery, friction};
use crate::collision::Part;
use crate::files::{Result, check_count, limits};
use crate::source::Pack;
use crate::source::SearchPath;
use brushes::Brushes;
use faces::{Faces, ReadFace};
use lumps::{Header, Lump, Lumps, Table, in_lump};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::path::Path;
use textures::Textures;
use tree::Tree;

/// Some tools write a last lump that is a few bytes longer than the file.
const FORGIVEN_SHORTFALL: usize = 32;

/// `on_disk` holds the same bytes as `file`.
pub(super) fn parse(
    mut file: Vec<u8>,
    mut on_disk: Option<File>,
    path: &Path,
    options: &LoadOptions,
    wanted: Wanted,
) -> Result<Draft> {
    let mut map = Map { format: Format::Bsp, ..Map::default() };
    let length = file.len();
    if let shortfall @ 1..=FORGIVEN_SHORTFALL = Header::parse(&file)?.end().saturating_sub(length) {
        map.warnings
            .push(format!("the map's last lump ends {shortfall} bytes past the file, which are taken as zeros"));
        file.resize(length + shortfall, 0);
        on_disk = None;
    }
    let mut lumps = Lumps::new(&file)?;
    let mut pack = None;
    if lumps.has(Lump::Pack) {
        match Pack::open(&file, lumps.header.range(Lump::Pack), on_disk, &mut map.warnings) {
            Ok(opened) => pack = Some(opened),
            Err(error) => map.warnings.push(format!("the map's packed files are left out: {}", error.in_one_line())),
        }
    }
    let files = SearchPath::new(pack, path, options.games(), &mut map.warnings);
    let (digest, draft) =
        rayon::join(|| Sha256::digest(&file[..length]), || read(&mut lumps, map, files, path, options, wanted));
    let mut draft = draft?;
    draft.map.digest = digest.into();
    Ok(draft)
}

fn read(
    lumps: &mut Lumps,
    mut map: Map,
    files: SearchPath,
    path: &Path,
    options: &LoadOptions,
    wanted: Wanted,
) -> Result<Draft> {
    map.entities = entities::read(&lumps.table(Lump::Entities, 1)?.bytes, &mut map.warnings)
        .map_err(|error| in_lump(Lump::Entities, &error))?;
    let static_props = static_props::read(lumps, &mut map.warnings).map_err(|error| in_lump(Lump::Game, &error))?;
    let planes = lumps.table(Lump::Planes, layout::plane::SIZE)?;
    let model_table = lumps.table(Lump::Models, layout::model::SIZE)?;
    let textures = Textures::read(lumps)?;
    let tree = Tree::read(lumps)?;
    let faces = Faces::read(lumps, wanted)?;
    check_count(model_table.len(), limits::ENTITIES, "brush models")?;
    // The world is model 0, so a map without it is damaged.
    model_table.get(0)?;
    options.progress.reach(0.3)?;

    let frictions: Vec<f32> = textures.materials.iter().map(|material| friction::of(&material.name, &files)).collect();
    let side_layout = &lumps.header.layout.brush_side;
    let table = lumps.table(Lump::Brushes, layout::brush::SIZE)?;
    let sides = lumps.table(Lump::BrushSides, side_layout.size)?;
    let brushes = Brushes { table, sides, side_layout, planes: &planes, textures: &textures, frictions: &frictions };
    let mut models = vec![BrushModel::EMPTY; model_table.len()];
    brushes.check_size()?;
    add_brushes(&brushes, &tree.owners(&model_table, brushes.table.len())?, &mut models, &mut map)?;
    options.progress.reach(0.6)?;
    add_faces(&faces, &brushes, &model_table, &mut models)?;
    if let Err(error) = hulls::add(lumps, &mut models) {
        let cause = in_lump(Lump::PhysicsHulls, &error).in_one_line();
        map.warnings.push(format!("some physics hulls are made again from their brushes: {cause}"));
    }

    let sky_camera = map.entities.iter().find(|entity| entity.class == "sky_camera");
    let sky_room = match sky_camera {
        Some(camera) => tree.area_around(camera.origin(), &planes)?,
        None => None,
    };
    let world = models.remove(0);
    map.parts = world.parts;
    map.brush_count = brushes.table.len();
    map.displacement_count = faces.displacements.len();
    let mut scenery = Scenery { faces: world.faces, files, ..Scenery::default() };
    scenery.lighting.samples = faces.lighting;
    scenery.lighting.is_hdr = faces.is_hdr;
    if wanted == Wanted::SceneryToo {
        let space = tree.space(model_table.get(0)?, &planes);
        add_extras(lumps, space, &textures, &name_of(path).to_lowercase(), &mut scenery, &mut map.warnings);
    }
    scenery.materials = textures.materials;
    Ok(Draft { served_collisions: None, map, scenery, models, static_props, sky_room })
}

/// Adds what only makes the map look better or draw faster. Each part that is damaged costs only itself.
fn add_extras(
    lumps: &mut Lumps,
    space: Result<Space>,
    textures: &Textures,
    map_name: &str,
    scenery: &mut Scenery,
    warnings: &mut Vec<String>,
) {
    let is_hdr = scenery.lighting.is_hdr;
    let mut overlays = Vec::new();
    let outcomes = [
        ("leaves", space.map(|space| scenery.space = space)),
        ("visibility data", tree::add_visibility(lumps, &mut scenery.space)),
        ("ambient light samples", lighting::add_ambient_light(lumps, is_hdr, &mut scenery.space.leaves)),
        ("lights", lighting::lamps(lumps, is_hdr).map(|lamps| scenery.lighting.lamps = lamps)),
        (
            "cubemaps",
            lighting::cubemaps(lumps, &textures.materials, map_name).map(|all| scenery.lighting.cubemaps = all),
        ),
        ("overlays", overlays::read(lumps, textures).map(|read| overlays = read)),
    ];
    for (part, outcome) in outcomes {
        if let Err(error) = outcome {
            warnings.push(format!("the map is drawn without its {part}: {}", error.in_one_line()));
        }
    }
    for (number, overlay) in overlays.into_iter().enumerate() {
        match overlay {
            Ok(overlay) => scenery.overlays.push(overlay),
            Err(error) => warnings.push(format!("overlay {number} is not drawn: {}", error.in_one_line())),
        }
    }
}

/// A brush that is in no model's leaves lies outside the map, and the engine never meets it.
fn add_brushes(brushes: &Brushes, owners: &[Option<usize>], models: &mut [BrushModel], map: &mut Map) -> Result<()> {
    let owned = owners.par_iter().enumerate().filter_map(|(index, owner)| Some((index, (*owner)?)));
    let built = owned.map(|(index, owner)| Ok((owner, brushes.part(index)?))).collect::<Result<Vec<_>>>()?;
    for (owner, part) in built {
        match part {
            Ok(part) => models[owner].parts.push(part),
            Err(broken) => {
                map.warnings.push(format!("brush {} was left out: {}", broken.id, broken.cause));
                map.broken_brushes.push(broken);
            }
        }
    }
    Ok(())
}

fn add_faces(faces: &Faces, brushes: &Brushes, table: &Table, models: &mut [BrushModel]) -> Result<()> {
    let mut budget = Budget::default();
    for (record, model) in table.iter().zip(models) {
        for index in (record.u32(layout::model::FIRST_FACE)?..).take(record.u32(layout::model::FACE_COUNT)?) {
            let ReadFace { face, is_drawn, part } = faces.face(index, brushes.planes, brushes.textures)?;
            budget.add_face(&face)?;
            if let Some(part) = part
                && let Some(&friction) = brushes.frictions.get(face.material as usize)
            {
                model.parts.push(Part { friction, ..part });
            }
            if is_drawn {
                model.faces.push(face);
            }
        }
    }
    Ok(())
}
