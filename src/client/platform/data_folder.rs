//! Where the player's settings and records are.

use crate::store;
use bevy::prelude::*;

#[derive(Resource, Deref)]
pub(crate) struct DataFolder(pub store::DataFolder);
