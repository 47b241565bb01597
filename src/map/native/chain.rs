//! Adds a ramp to the map, where it says or at the end of another.

use super::build::{Builder, Inherited};
use super::ramp::{self, RampEnd};
use super::schema::Ramp;
use crate::files::{Error, Result, suggestion};
use crate::map::RampShape;

impl Builder<'_> {
    pub fn add_ramp(&mut self, ramp: &Ramp, inherited: Inherited, line: u32) -> Result<()> {
        let Inherited { pose, yaw, .. } = inherited;
        self.count_text(&ramp.name)?;
        let mut before = self.ramp_before(ramp)?;
        if let Some(end) = &mut before {
            end.ridge = pose.undo(end.ridge);
            end.yaw -= yaw;
        }
        let (sections, mut end) = ramp::sections(ramp, before)?;
        let mut parts = Vec::new();
        for (piece, pair) in sections.windows(2).enumerate() {
            let part = self.map.parts.len();
            self.add_hull(pair.as_flattened(), inherited, line)?;
            let was_built = self.map.parts.len() > part;
            if was_built {
                parts.push((piece, part));
            }
        }
        end.ridge = pose.apply(end.ridge);
        end.yaw += yaw;
        self.last_ramp = Some(end);
        if let Some(name) = &ramp.name {
            self.named_ramps.insert(name.clone(), end);
        }
        self.map.ramps.push(RampShape {
            line,
            name: ramp.name.clone(),
            sections: sections.iter().map(|section| section.map(|corner| pose.apply(corner))).collect(),
            parts,
            end: end.ridge,
            end_yaw: end.yaw,
            end_pitch: end.pitch,
        });
        Ok(())
    }

    /// The end of the earlier ramp that `ramp` continues, if it continues one.
    fn ramp_before(&self, ramp: &Ramp) -> Result<Option<RampEnd>> {
        match (&ramp.at, &ramp.after) {
            (Some(_), Some(_)) => Err(Error::new("a ramp takes either `at` or `after`")),
            (Some(_), None) => Ok(None),
            (None, None) => Ok(self.last_ramp),
            (None, Some(name)) => self.named_ramps.get(name).copied().map(Some).ok_or_else(|| {
                let hint = suggestion(name, self.named_ramps.keys().map(String::as_str));
                Error::new(format!("no ramp above this one has the `name` \"{name}\"")).hint(hint)
            }),
        }
    }
}
