//! Where a player can get to in a stage, and how far its end is, through open space, teleports, portals and boosters.
//!
//! [`Links`] says what the map's triggers do. A [`StageMap`] fills the open space of one stage with a grid of cells.
//! A [`Field`] holds a distance for each cell, and a [`Stage`] is a map together with its fields.

mod cube;
mod edges;
mod field;
mod flood;
mod grid;
mod links;
mod stage;
mod stage_map;

pub use field::{Field, Reading};
pub use links::{Button, Links, Volume};
pub use stage::{Relevance, Stage};
pub use stage_map::{StageMap, Strictness, goal_zones};
