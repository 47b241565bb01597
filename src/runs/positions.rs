//! A map's saved positions. The newest keep the whole game, and the rest only the state that is saved to the disk.

use crate::files::{Error, Result, limits};
use crate::game::{Level, SavedState, Simulation};
use crate::settings::Rules;
use std::collections::VecDeque;
use std::sync::Arc;

/// A moment that the player can go back to.
#[derive(Clone)]
pub struct Position {
    pub state: SavedState,
    /// With the map's entities as they were, which makes the same inputs repeat the same run.
    whole: Option<Box<Simulation>>,
}

impl From<SavedState> for Position {
    fn from(state: SavedState) -> Self {
        Self { state, whole: None }
    }
}

impl From<Simulation> for Position {
    fn from(simulation: Simulation) -> Self {
        Self { state: simulation.saved_state(), whole: Some(Box::new(simulation)) }
    }
}

#[derive(Default)]
pub(super) struct Positions {
    saved: VecDeque<Position>,
    /// Counted from 1, and 0 while there are none.
    selected: usize,
}

impl Positions {
    /// Adds a position and selects it. Returns its number.
    pub fn add(&mut self, position: Position) -> usize {
        if self.saved.len() == limits::SAVED_POSITIONS {
            self.saved.pop_front();
        }
        if let Some(whole) = &position.whole {
            let too_old =
                self.saved.iter_mut().rev().filter(|saved| saved.whole.is_some()).skip(whole.copies_allowed() - 1);
            for saved in too_old {
                saved.whole = None;
            }
        }
        self.saved.push_back(position);
        self.selected = self.saved.len();
        self.selected
    }

    /// By number, or else the selected one. Gives it.
    pub fn delete(&mut self, number: Option<usize>) -> Result<Position> {
        let number = number.unwrap_or(self.selected);
        let deleted = number.checked_sub(1).and_then(|index| self.saved.remove(index));
        let deleted = deleted.ok_or_else(|| Error::new(format!("there is no saved position {number}")))?;
        if self.selected > number || self.selected > self.saved.len() {
            self.selected -= 1;
        }
        Ok(deleted)
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &SavedState> {
        self.saved.iter().map(|saved| &saved.state)
    }

    pub fn selected_and_count(&self) -> (usize, usize) {
        (self.selected, self.saved.len())
    }

    /// Selects a position by number, or else keeps the selection, and returns the game as it was there.
    pub fn load(&mut self, number: Option<usize>, level: &Arc<Level>, rules: Rules) -> Result<Simulation> {
        let number = number.unwrap_or(self.selected);
        if self.saved.is_empty() {
            return Err(Error::new("no position is saved"));
        }
        let saved = number.checked_sub(1).and_then(|index| self.saved.get(index));
        let saved = saved.ok_or_else(|| Error::new(format!("there is no saved position {number}")))?;
        self.selected = number;
        Ok(match saved.whole.as_deref() {
            Some(whole) => whole.clone(),
            None => Simulation::resumed(level.clone(), rules, &saved.state),
        })
    }

    pub fn whole_games(&mut self) -> impl Iterator<Item = &mut Simulation> {
        self.saved.iter_mut().filter_map(|saved| saved.whole.as_deref_mut())
    }

    /// For a new version of the map, whose entities are not those of the old.
    pub fn forget_whole_games(&mut self) {
        for saved in &mut self.saved {
            saved.whole = None;
        }
    }
}
