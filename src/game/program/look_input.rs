//! The inputs that change only how the map looks or sounds.

use crate::source::keyvalues::{leading_number, leading_vector};

/// Where it has no value of its own, it takes the one that its output carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LookInput {
    On,
    Off,
    Toggle,
    Colour([u8; 3]),
    Alpha(Option<f32>),
    RenderMode(f32),
    Variant(Option<f32>),
    NextVariant,
    Volume,
    /// The parameter names the controller.
    FogController,
    LeastExposure,
    MostExposure,
}

impl LookInput {
    pub fn read(name: &str, parameter: &str) -> Option<Self> {
        let colour = |text| Self::Colour(leading_vector(text).to_array().map(|part| part as u8));
        Some(match name.to_ascii_lowercase().as_str() {
            "turnon" | "lighton" | "showsprite" | "start" | "startfire" | "startspark" | "playsound" | "fadein"
            | "activate" => Self::On,
            "turnoff" | "lightoff" | "hidesprite" | "stop" | "extinguish" | "stopspark" | "stopsound" | "fadeout"
            | "destroyimmediately" => Self::Off,
            "toggle" | "togglesprite" | "togglespark" | "togglesound" => Self::Toggle,
            "color" | "setcolor" => colour(parameter),
            "alpha" => Self::Alpha(None),
            "skin" | "settextureindex" => Self::Variant(None),
            "incrementtextureindex" => Self::NextVariant,
            "volume" => Self::Volume,
            "setfogcontroller" => Self::FogController,
            "setautoexposuremin" => Self::LeastExposure,
            "setautoexposuremax" => Self::MostExposure,
            "addoutput" => {
                let (key, value) = parameter.split_once(char::is_whitespace)?;
                match key.to_ascii_lowercase().as_str() {
                    "rendercolor" => colour(value),
                    "renderamt" => Self::Alpha(Some(leading_number(value))),
                    "rendermode" => Self::RenderMode(leading_number(value)),
                    "skin" => Self::Variant(Some(leading_number(value))),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}
