//! A run's stages and checkpoints as one list.

use crate::game::Split;

pub(super) struct ListedSplit {
    /// "Stage" or "Checkpoint".
    kind: &'static str,
    pub split: Split,
}

impl ListedSplit {
    pub fn name(&self) -> String {
        format!("{} {}", self.kind, self.split.number)
    }

    pub fn is_at_same_place(&self, other: &Self) -> bool {
        self.kind == other.kind && self.split.number == other.split.number
    }
}

pub(super) fn in_order_reached(stages: &[Split], checkpoints: &[Split]) -> Vec<ListedSplit> {
    let mut list = Vec::new();
    for &split in stages {
        list.push(ListedSplit { kind: "Stage", split });
    }
    for &split in checkpoints {
        list.push(ListedSplit { kind: "Checkpoint", split });
    }
    list.sort_by(|a, b| a.split.seconds.total_cmp(&b.split.seconds));
    list
}
