//! Copies of a prop that share one model, so that a forest of them takes little more memory than one.

use super::{Bounds, Convex, Pose, ShapeError};
use bevy::math::Vec3;
use std::sync::Arc;

/// More than the rounding error that placing a piece adds to its corners.
const ROUNDING: Vec3 = Vec3::splat(0.25);

/// A model's convex pieces, and where one copy of them stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub model: Arc<[Convex]>,
    pub pose: Pose,
    /// Around all the pieces, with room to spare.
    pub bounds: Bounds,
}

impl Instance {
    /// `bounds` are the model's own.
    pub fn new(model: Arc<[Convex]>, bounds: Bounds, pose: Pose) -> Self {
        Self { model, pose, bounds: pose.apply_to_bounds(bounds).grown(ROUNDING) }
    }

    /// A box around a piece where it stands. It is far quicker to work out than the placed piece itself.
    pub(super) fn bounds_of(&self, piece: &Convex) -> Bounds {
        self.pose.apply_to_bounds(piece.bounds).grown(ROUNDING)
    }

    pub(super) fn piece(&self, index: usize) -> Result<Convex, ShapeError> {
        self.model[index].placed(&self.pose, 1.0)
    }

    /// Each piece where it stands. They are worked out afresh on each call.
    pub fn pieces(&self) -> impl Iterator<Item = Convex> + '_ {
        (0..self.model.len()).flat_map(|index| self.piece(index))
    }
}
