//! Joins the files of assets/shaders into three shaders, and names the bits that the map's tests.

use bevy::asset::uuid_handle;
use bevy::prelude::*;

pub const MAP_SHADER: Handle<Shader> = uuid_handle!("6f1d3c52-9a47-4be0-8c35-2d7e51a0b9c4");
pub const SKETCH_SHADER: Handle<Shader> = uuid_handle!("0b7a9e14-63c8-4d52-a1f0-95c2e8d4736b");
pub const SCREEN_SHADER: Handle<Shader> = uuid_handle!("c4e25d80-1f6b-47a9-b3d7-58a0f9127e3c");

const VIEW_FILE: &str = include_str!("../../../assets/shaders/view.wgsl");
const SKETCH_FILE: &str = include_str!("../../../assets/shaders/sketch.wgsl");
const SCREEN_FILE: &str = include_str!("../../../assets/shaders/screen.wgsl");
const MAP_FILES: [&str; 11] = [
    VIEW_FILE,
    include_str!("../../../assets/shaders/bindings.wgsl"),
    include_str!("../../../assets/shaders/sky.wgsl"),
    include_str!("../../../assets/shaders/light.wgsl"),
    include_str!("../../../assets/shaders/grid.wgsl"),
    include_str!("../../../assets/shaders/stand_in.wgsl"),
    include_str!("../../../assets/shaders/textured.wgsl"),
    include_str!("../../../assets/shaders/water.wgsl"),
    include_str!("../../../assets/shaders/effects.wgsl"),
    include_str!("../../../assets/shaders/portal.wgsl"),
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
        /// Its bright parts give off light, and bloom.
        Glows,
        /// Its light may be brighter than white, and then blooms.
        Overbright,
    }
}

impl Feature {
    pub fn is_in(self, bits: u32) -> bool {
        bits & Self::bits([(self, true)]) != 0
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

pub fn add_shaders(app: &mut App) {
    let natural = format!("const FIRST_NATURAL_PATTERN = {}u;\n", super::patterns::Pattern::FIRST_NATURAL as u32);
    let texts = [
        (MAP_SHADER, "map", [MAP_FILES.concat(), Feature::constants(), Switch::constants(), natural].concat()),
        (SKETCH_SHADER, "sketch", [VIEW_FILE, SKETCH_FILE].concat()),
        (SCREEN_SHADER, "screen", SCREEN_FILE.to_owned()),
    ];
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, name, text) in texts {
        let shader = Shader::from_wgsl(text, format!("assets/shaders/{name}"));
        shaders.insert(&handle, shader).expect("a UUID is always a valid id");
    }
}
