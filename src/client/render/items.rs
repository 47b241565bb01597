//! The things that a frame can draw, in the order in which it draws them.

use super::draw_list::{Draw, Skin};
use super::entities::DrawnEntities;
use super::eye::moved_bounds;
use super::material::{Blending, Family, Phase, PipelineKey};
use super::slabs::MeshPlace;
use super::surfaces::Layer;
use crate::map::scenery::BeamEnd;
use crate::map::{Appearance, RenderMode};
use bevy::camera::primitives::Aabb;
use bevy::math::Affine3A;

/// One mesh, in one material, in one place.
pub struct Item {
    pub layer: Layer,
    pub family: Family,
    /// Of what is laid on a surface, a higher one lies on top.
    pub order: u8,
    pub own_style: Style,
    /// For part of an entity whose render mode can change.
    pub faded_styles: Option<FadedStyles>,
    /// An index into the map's GPU materials.
    pub material: usize,
    /// Whether any of it can be bright enough to bloom.
    pub may_glow: bool,
    pub mesh: MeshPlace,
    /// An index into the map's instances.
    pub instance: u32,
    /// Where the map starts it.
    pub transform: Affine3A,
    /// Before `transform`.
    pub own_bounds: Aabb,
    /// After `transform`.
    pub bounds: Aabb,
    /// An index into the `DrawnEntities`.
    pub entity: Option<usize>,
    /// The clusters that it starts in. Nothing if it is drawn from everywhere.
    pub clusters: Option<Vec<u32>>,
    pub skin: Option<Skin>,
    pub beam_ends: Option<[BeamEnd; 2]>,
}

/// How something is blended.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub phase: Phase,
    /// An index into the map's pipelines.
    pub pipeline: usize,
}

#[derive(Clone, Copy)]
pub struct FadedStyles {
    translucent: Style,
    additive: Style,
}

impl Item {
    /// Its style on an entity that looks like this.
    pub fn style(&self, appearance: Appearance) -> Style {
        match self.faded_styles {
            Some(faded) if appearance.mode == RenderMode::Additive => faded.additive,
            Some(faded) if appearance.opacity() < u8::MAX => faded.translucent,
            _ => self.own_style,
        }
    }

    /// Items that follow each other in this order need the fewest changes between draws.
    pub fn drawing_order(&self) -> impl Ord + use<> {
        let Style { phase, pipeline } = self.own_style;
        (phase, self.order, pipeline, self.material, self.mesh.slab, self.mesh.indices.start)
    }
}

/// Makes items, and lists the pipelines and entities that they need.
pub struct ItemMaker {
    pub pipelines: Vec<PipelineKey>,
    pub entities: DrawnEntities,
}

/// What a draw's mesh and material have become.
pub struct ItemParts {
    pub mesh: MeshPlace,
    pub mesh_bounds: Aabb,
    pub material: usize,
    pub may_glow: bool,
}

impl ItemMaker {
    pub fn item(&mut self, draw: Draw, parts: ItemParts) -> Item {
        let layer = draw.material.layer;
        let key = draw.material.pipeline;
        let own_style = self.style(key, layer);
        let can_fade = draw.entity.is_some() && own_style.phase != Phase::Refracting;
        let transform = draw.transform.compute_affine();
        let own_bounds = draw.bounds.unwrap_or(parts.mesh_bounds);
        Item {
            layer,
            family: key.family,
            order: draw.material.order,
            own_style,
            faded_styles: if can_fade { Some(self.faded_styles(key, layer)) } else { None },
            material: parts.material,
            may_glow: parts.may_glow,
            mesh: parts.mesh,
            instance: draw.instance,
            transform,
            own_bounds,
            bounds: moved_bounds(&own_bounds, &transform),
            entity: draw.entity.map(|entity| self.entities.index_of(entity)),
            clusters: draw.clusters,
            skin: draw.skin,
            beam_ends: draw.beam_ends,
        }
    }

    fn faded_styles(&mut self, key: PipelineKey, layer: Layer) -> FadedStyles {
        let see_through = if key.blending.is_see_through() { key.blending } else { Blending::Translucent };
        FadedStyles {
            translucent: self.style(PipelineKey { blending: see_through, ..key }, layer),
            additive: self.style(PipelineKey { blending: Blending::Additive, ..key }, layer),
        }
    }

    pub fn style(&mut self, key: PipelineKey, layer: Layer) -> Style {
        let pipeline = self.pipelines.iter().position(|known| *known == key).unwrap_or_else(|| {
            self.pipelines.push(key);
            self.pipelines.len() - 1
        });
        Style { phase: key.phase(layer == Layer::World), pipeline }
    }
}
