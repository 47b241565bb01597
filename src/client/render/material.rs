//! What decides the pipeline that a material needs, and when in a frame it is drawn.

/// The part of the shader that draws a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    /// The grid, or a stand-in.
    #[default]
    Grid,
    Textured,
    Water,
    Refract,
    Sprite,
    Beam,
    Particles,
    Portal,
    /// A face on which the sky is painted.
    SkyFace,
    /// A face that paints nothing, and only hides the map behind it. The 3D sky is drawn first, so it shows through.
    SkyOpening,
    /// The sky wherever nothing else was drawn.
    SkyDome,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Blending {
    #[default]
    Opaque,
    Cutout,
    Translucent,
    Additive,
    /// It multiplies what lies behind it.
    Modulate,
}

impl Blending {
    pub fn is_see_through(self) -> bool {
        !matches!(self, Self::Opaque | Self::Cutout)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Light {
    #[default]
    Unlit,
    Sun,
    SunAndShadows,
    Lightmap,
    /// Baked for each vertex, or else an ambient cube.
    Prop,
}

/// Materials that differ in any of these need different pipelines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PipelineKey {
    pub family: Family,
    pub blending: Blending,
    pub light: Light,
    pub is_two_sided: bool,
    /// Whether it lies on another surface, as an overlay does, and must be drawn over it.
    pub is_laid_on: bool,
    /// Whether it has more textures than its base. Most have not, and get a shorter shader.
    pub is_rich: bool,
}

/// The parts of a picture, in the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    SkyOpening,
    Opaque,
    /// After the opaque, so that fewer of its pixels have to be tested.
    Cutout,
    SkyDome,
    LaidOn,
    /// See-through, on the far side of a surface of water.
    BeyondWater,
    /// It reads the picture behind it.
    Refracting,
    SeeThrough,
}

impl Phase {
    /// Whether what is drawn in it mixes with what was there, so that its order matters.
    pub fn is_blended(self) -> bool {
        self >= Self::LaidOn
    }
}

impl PipelineKey {
    /// Nothing in the 3D sky refracts.
    pub fn phase(self, is_in_world: bool) -> Phase {
        match self.family {
            Family::Water | Family::Refract if is_in_world => Phase::Refracting,
            Family::SkyOpening => Phase::SkyOpening,
            Family::SkyDome => Phase::SkyDome,
            _ if self.is_laid_on => Phase::LaidOn,
            _ if self.blending.is_see_through() => Phase::SeeThrough,
            _ if self.blending == Blending::Cutout => Phase::Cutout,
            _ => Phase::Opaque,
        }
    }
}
