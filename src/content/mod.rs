//! The materials, textures and models that a map names. Only drawing needs them.

mod library;
mod material;
mod pixels;
mod texture;

pub use library::{Library, Surface};
pub use material::{Blend, MaterialFile};
pub use texture::{Encoding, Texture};
