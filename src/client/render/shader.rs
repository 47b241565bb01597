//! Joins the files of assets/shaders into the one shader of a map, and names the bits that it tests.

use bevy::asset::uuid_handle;
use bevy::prelude::*;

pub const SHADER: Handle<Shader> = uuid_handle!("6f1d3c52-9a47-4be0-8c35-2d7e51a0b9c4");

const FILES: [&str; 9] = [
    include_str!("../../../assets/shaders/bindings.wgsl"),
    include_str!("../../../assets/shaders/sky.wgsl"),
    include_str!("../../../assets/shaders/light.wgsl"),
    include_str!("../../../assets/shaders/grid.wgsl"),
    include_str!("../../../assets/shaders/stand_in.wgsl"),
    include_str!("../../../assets/shaders/textured.wgsl"),
    include_str!("../../../assets/shaders/water.wgsl"),
    include_str!("../../../assets/shaders/effects.wgsl"),
    include_str!("../../../assets/shaders/main.wgsl"),
];

/// Declares an enum whose variants are bits, and the shader's constant for each, such as `Feature_Bump`.
macro_rules! shader_bits {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            /// A word with a bit set for each flag that is paired with true.
            pub fn bits(flags: impl IntoIterator<Item = (Self, bool)>) -> u32 {
                let mut bits = 0;
                for (flag, is_set) in flags {
                    bits |= u32::from(is_set) << flag as u32;
                }
                bits
            }

            /// The WGSL that declares a constant for each flag.
            fn constants() -> String {
                let line = |flag: Self| format!("const {}_{flag:?} = {}u;\n", stringify!($name), 1u32 << flag as u32);
                [$(Self::$variant),*].map(line).concat()
            }
        }
    };
}

shader_bits! {
    /// What a material uses. The shader tests these at run time, so that each does not need a pipeline of its own.
    Feature {
        Base,
        TextureAlpha,
        /// The grid or a stand-in, in place of something that can be seen through.
        SeeThrough,
        BlendsSecond,
        MultipliesSecond,
        BlendModulate,
        Seamless,
        Detail,
        Bump,
        SelfShadowedBump,
        SelfIllum,
        SelfIllumMask,
        Cubemap,
        EnvmapMask,
        BaseAlphaMasksEnvmap,
        BumpAlphaMasksEnvmap,
        AlphaMasksTint,
        Doubled,
        PulsesColour,
        PulsesAlpha,
        NoFog,
        InSky,
        Upright,
        Oriented,
        Burns,
    }
}

shader_bits! {
    /// What the player has chosen.
    Switch {
        Fog,
        Fullbright,
        LowDetail,
        StandIns,
        SlopeTint,
    }
}

pub fn add_shader(app: &mut App) {
    let natural = format!("const FIRST_NATURAL_PATTERN = {}u;\n", super::patterns::Pattern::FIRST_NATURAL as u32);
    let text = [FILES.concat(), Feature::constants(), Switch::constants(), natural].concat();
    let shader = Shader::from_wgsl(text, "assets/shaders");
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a UUID is always a valid id");
}
