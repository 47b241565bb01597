//! The commands of a run in the making. Runs that branch from one run share its commands.

use crate::movement::Command;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Inputs(Option<Arc<Link>>);

struct Link {
    commands: Vec<Command>,
    earlier: Inputs,
}

impl Inputs {
    pub fn append(&mut self, commands: Vec<Command>) {
        let earlier = std::mem::take(self);
        self.0 = Some(Arc::new(Link { commands, earlier }));
    }

    /// Every command, the first tick's first.
    pub fn commands(&self) -> Vec<Command> {
        let newest_first: Vec<&Link> =
            std::iter::successors(self.0.as_deref(), |link| link.earlier.0.as_deref()).collect();
        newest_first.iter().rev().flat_map(|link| &link.commands).copied().collect()
    }
}

impl Drop for Link {
    /// Unlinks in a loop. The default would recurse once for each link, and could overflow the stack.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.0.take().and_then(Arc::into_inner) {
            self.earlier = std::mem::take(&mut earlier.earlier);
        }
    }
}
