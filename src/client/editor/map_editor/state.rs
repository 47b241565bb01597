//! What the editor holds while it is open, and the one way in which it is changed.

use crate::client::platform::tasks::Task;
use crate::collision::Bounds;
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::native::Side;
use crate::movement::{Parameters, View, wrapped};
use crate::workbench::editing::{Document, Edit, MapFile, Standing, Version};
use crate::workbench::flights::{Forecast, forecast};
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// The steps that a dragged distance can take.
pub const GRIDS: [f32; 4] = [1.0, 8.0, 16.0, 64.0];

/// Exists from opening the editor until closing it or the map, and so also during a test ride.
#[derive(Resource)]
pub struct Editor {
    pub document: Document,
    pub path: PathBuf,
    /// Only the saver's thread locks it.
    pub(super) file: Arc<Mutex<MapFile>>,
    /// The last that was given to the saver, and the one that the level was made from.
    pub(super) saved: Arc<Version>,
    pub(super) loaded: Arc<Version>,
    /// Whether the file has all that has been done.
    pub(crate) is_saved: bool,
    pub forecast: Forecast,
    /// What that is of.
    pub(super) forecast_version: Option<Arc<Version>>,
    /// Why the last edit was not made.
    pub refusal: Option<String>,
    pub(crate) camera: Vec3,
    pub(crate) view: View,
    pub(crate) grid: f32,
    /// What one of the toolbar's tools is doing, with its name, and what the last one found.
    pub(crate) tool: Option<(&'static str, Task)>,
    pub(crate) report: Option<String>,
}

impl Editor {
    pub(super) fn new(document: Document, path: PathBuf, file: MapFile) -> Self {
        Self {
            saved: document.committed().clone(),
            loaded: document.committed().clone(),
            document,
            path,
            file: Arc::new(Mutex::new(file)),
            is_saved: true,
            forecast: default(),
            forecast_version: None,
            refusal: None,
            camera: Vec3::ZERO,
            view: default(),
            grid: GRIDS[2],
            tool: None,
            report: None,
        }
    }

    pub fn adds_to_another_map(&self) -> bool {
        self.document.standing() == Standing::Additions
    }

    /// Shows an edit that may still change, as during a drag.
    pub fn propose(&mut self, edit: &Edit) {
        self.refusal = self.document.preview(edit).err().as_ref().map(Error::in_one_line);
    }

    /// Keeps what has been proposed.
    pub fn settle(&mut self) {
        if let Err(error) = self.document.commit() {
            self.refusal = Some(error.in_one_line());
        }
    }

    pub fn apply(&mut self, edit: &Edit) {
        self.change(|document| document.apply(edit));
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Document) -> Result<bool>) {
        self.refusal = change(&mut self.document).err().as_ref().map(Error::in_one_line);
    }

    pub(super) fn update_forecast(&mut self, parameters: &Parameters, level: &Level) {
        let shown = self.document.shown();
        if self.forecast_version.as_ref().is_some_and(|known| Arc::ptr_eq(known, shown)) {
            return;
        }
        self.forecast = forecast(&shown.layout, parameters, self.adds_to_another_map().then_some(level));
        self.forecast_version = Some(shown.clone());
    }

    /// Moves the camera to where it sees the selected item, or else every ramp. A ramp is seen from its ridden side.
    pub(crate) fn look_at_selection(&mut self) {
        const NEAREST: f32 = 1200.0;
        const FROM_THE_SIDE: View = View { pitch: 24.0, yaw: 62.0 };
        let version = self.document.committed();
        let (bounds, ramp) = match self.document.selected {
            Some(item) => (version.bounds_of(item), version.ramp_of(item)),
            None => {
                let ramps = &version.layout.ramps;
                (Bounds::around(ramps.iter().flat_map(|ramp| ramp.sections.concat())), ramps.first())
            }
        };
        if let Some(ramp) = ramp {
            let towards_the_face = if ramp.end.face == Side::Left { -FROM_THE_SIDE.yaw } else { FROM_THE_SIDE.yaw };
            self.view =
                View { yaw: wrapped(ramp.start.yaw.midpoint(ramp.end.yaw) + towards_the_face), ..FROM_THE_SIDE };
        }
        if !bounds.is_empty() {
            self.camera = bounds.centre() - self.view.forward() * (NEAREST + bounds.size().length() * 0.7);
        }
    }
}
