//! A map that is being edited: the version on screen, and the way back.

use super::edit::Edit;
use super::version::Version;
use crate::files::{Error, Result, decode_text};
use crate::map::native::add_items;
use crate::map::{BrokenBrush, Map, Scenery};
use std::collections::VecDeque;
use std::sync::Arc;

/// The oldest steps are forgotten once the history is larger.
const HISTORY_BYTES: usize = 64 << 20;

/// Whether a file is a map, or holds what is added to another and so may be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    WholeMap,
    Additions,
}

pub struct Document {
    standing: Standing,
    /// It has passed every test of loading.
    committed: Arc<Version>,
    /// How many of its brushes cannot be built. An edit may not add to them.
    broken_brushes: usize,
    /// What an edit that is still under way, such as a drag, has made of it.
    preview: Option<Preview>,
    past: VecDeque<Step>,
    future: Vec<Step>,
    pub selected: Option<usize>,
}

struct Preview {
    version: Arc<Version>,
    selected: Option<usize>,
}

struct Step {
    text: String,
    selected: Option<usize>,
}

impl Document {
    pub fn open(text: String, standing: Standing) -> Result<Self> {
        let broken_brushes = build(&text, standing)?.len();
        let committed = Arc::new(Version::of(text)?);
        let past = VecDeque::new();
        Ok(Self { standing, committed, broken_brushes, preview: None, past, future: Vec::new(), selected: None })
    }

    pub fn standing(&self) -> Standing {
        self.standing
    }

    /// What is on screen.
    pub fn shown(&self) -> &Arc<Version> {
        self.preview.as_ref().map_or(&self.committed, |preview| &preview.version)
    }

    /// What is to be saved.
    pub fn committed(&self) -> &Arc<Version> {
        &self.committed
    }

    pub fn has_preview(&self) -> bool {
        self.preview.is_some()
    }

    /// Shows what an edit makes of the committed version. If it is refused, what was shown stays.
    pub fn preview(&mut self, edit: &Edit) -> Result<()> {
        let (text, selected) = edit.applied_to(&self.committed, self.selected)?;
        self.preview = Some(Preview { version: Arc::new(Version::of(text)?), selected });
        Ok(())
    }

    /// Makes the preview a step of the history. Gives whether the text has changed.
    pub fn commit(&mut self) -> Result<bool> {
        let Some(Preview { version, selected }) = self.preview.take() else { return Ok(false) };
        if version.text() == self.committed.text() {
            return Ok(false);
        }
        let broken = build(version.text(), self.standing)?;
        if let Some(brush) = broken.last().filter(|_| broken.len() > self.broken_brushes) {
            return Err(Error::new(format!("a shape could not be built: {}", brush.cause)).at_line(brush.id as usize));
        }
        self.begin_step();
        self.committed = version;
        self.broken_brushes = broken.len();
        self.selected = selected;
        Ok(true)
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<bool> {
        self.preview = None;
        self.preview(edit)?;
        self.commit()
    }

    /// Takes over a text that was changed elsewhere. That is a step like any other, and can be undone.
    pub fn replace(&mut self, text: String) -> Result<()> {
        let Self { committed, broken_brushes, .. } = Self::open(text, self.standing)?;
        self.begin_step();
        // With items added or gone, the number may mean another.
        if committed.outline.item_count() != self.committed.outline.item_count() {
            self.selected = None;
        }
        self.committed = committed;
        self.broken_brushes = broken_brushes;
        self.preview = None;
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Gives whether there was a step to undo.
    pub fn undo(&mut self) -> Result<bool> {
        let Some(step) = self.past.pop_back() else { return Ok(false) };
        let left = self.go_to(step)?;
        self.future.push(left);
        Ok(true)
    }

    pub fn redo(&mut self) -> Result<bool> {
        let Some(step) = self.future.pop() else { return Ok(false) };
        let left = self.go_to(step)?;
        self.past.push_back(left);
        Ok(true)
    }

    /// Gives the step that it leaves.
    fn go_to(&mut self, step: Step) -> Result<Step> {
        let left = self.present();
        let Self { committed, broken_brushes, .. } = Self::open(step.text, self.standing)?;
        self.committed = committed;
        self.broken_brushes = broken_brushes;
        self.selected = step.selected;
        self.preview = None;
        Ok(left)
    }

    fn present(&self) -> Step {
        Step { text: self.committed.text().to_owned(), selected: self.selected }
    }

    fn begin_step(&mut self) {
        self.future.clear();
        self.past.push_back(self.present());
        while self.past.iter().map(|step| step.text.len()).sum::<usize>() > HISTORY_BYTES {
            self.past.pop_front();
        }
    }
}

/// Builds a text as loading it does. Gives the brushes that are left out.
fn build(text: &str, standing: Standing) -> Result<Vec<BrokenBrush>> {
    let mut map = Map::default();
    add_items(&decode_text(text.as_bytes()), &mut map, &mut Scenery::default())?;
    if map.parts.is_empty() && standing == Standing::WholeMap {
        return Err(Error::new("a map needs at least one shape"));
    }
    Ok(map.broken_brushes)
}
