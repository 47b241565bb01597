//! The materials, textures and models that a map names. Only drawing needs them.

mod library;
mod material;
mod model;
mod pixels;
mod texture;

pub use library::{Library, Surface};
pub use material::{Blend, MaterialFile};
pub use model::Model;
pub use texture::{Encoding, Texture};
