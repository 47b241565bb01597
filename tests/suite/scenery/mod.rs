//! How a map is drawn and heard. Each picture is of a small map, and its pixels are checked against arithmetic.

mod bloom;
mod decoration;
mod effects;
mod entities;
mod light;
mod materials;
mod portals;
mod props;
mod rig;
mod settings;
mod sketches;
mod skies;
mod sound;
mod stand_ins;
mod timedemo;
mod visibility;
mod water;
