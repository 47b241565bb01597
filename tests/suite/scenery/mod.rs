//! How a map is drawn and heard. Each picture is of a small map, and its pixels are checked against arithmetic.

mod decoration;
mod effects;
mod entities;
mod light;
mod materials;
mod props;
mod rig;
mod settings;
mod sound;
mod stand_ins;
mod visibility;
mod water;
