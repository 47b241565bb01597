//! Adds a ramp to the map, where it says or after another, and finds the ramp that an item follows.

use super::axes::Axes;
use super::build::{Builder, Inherited};
use super::flight::{Energy, Launch, RUN_UP_HEIGHT};
use super::layout::LaidRamp;
use super::ramp::{self, Sweep};
use super::schema::{Anchor, Number, Ramp};
use crate::collision::Vec3;
use crate::files::{Error, Result, suggestion};
use crate::map::RampShape;

impl Builder<'_> {
    pub fn add_ramp(&mut self, ramp: &Ramp, inherited: Inherited) -> Result<()> {
        let axes = inherited.axes;
        self.count_text(&ramp.name)?;
        let before = self.ramp_before(ramp)?;
        let follows = before.or(self.last_ramp_of_stage);
        let came_from = follows.map(|index| &self.layout.ramps[index]);
        let rider = came_from.map(|ramp| ramp.end.ride_point()).or(self.stage_floor);
        let launch = before.map(|index| launch_from(&self.layout.ramps[index], axes));
        let Sweep { sections, start, end } = ramp::sweep(ramp, launch, rider.map(|place| axes.pose.undo(place)))?;
        let start = start.in_map(axes);
        let end = end.in_map(axes);

        let mut energy = match came_from {
            Some(came_from) => energy_after(came_from),
            None => self.energy_from(self.stage_floor.unwrap_or(start.ridge)),
        };
        if ramp.at.is_some() && energy.rest_height < start.ride_point().z {
            // Riders cannot have come here by themselves, so something has put them on it.
            energy = self.energy_from(start.ridge);
        }
        if let Some(Number(speed)) = ramp.speed {
            energy = energy.with_speed_at(end.ride_point().z, speed);
        }

        let parts = self.add_pieces(&sections, inherited)?;
        let sections: Vec<[Vec3; 3]> = sections.into_iter().map(|section| section_in_map(section, axes)).collect();
        self.map.ramps.push(RampShape {
            line: inherited.line,
            name: ramp.name.clone(),
            sections: sections.clone(),
            parts,
            end: end.ridge,
            end_yaw: end.yaw,
            end_pitch: end.pitch,
        });
        let index = self.layout.ramps.len();
        self.layout.ramps.push(LaidRamp {
            item: inherited.item,
            sections,
            start,
            end,
            follows,
            is_joined: ramp.is_joined(),
            stage: self.stage,
            energy,
            has_own_speed: ramp.speed.is_some(),
            boost: Vec3::ZERO,
        });
        self.last_ramp_of_stage = Some(index);
        if let Some(name) = &ramp.name {
            self.named_ramps.insert(name.clone(), index);
        }
        Ok(())
    }

    /// Gives each piece that could be built, with its index among the map's parts.
    fn add_pieces(&mut self, sections: &[[Vec3; 3]], inherited: Inherited) -> Result<Vec<(usize, usize)>> {
        let mut parts = Vec::new();
        for (piece, pair) in sections.windows(2).enumerate() {
            let part = self.map.parts.len();
            self.add_hull(pair.as_flattened(), inherited)?;
            let was_built = self.map.parts.len() > part;
            if was_built {
                parts.push((piece, part));
            }
        }
        Ok(parts)
    }

    fn energy_from(&self, start: Vec3) -> Energy {
        Energy { rest_height: start.z + RUN_UP_HEIGHT, gravity: self.gravity }
    }

    /// The index of the earlier ramp from which `ramp` takes its place, if it does.
    fn ramp_before(&self, ramp: &Ramp) -> Result<Option<usize>> {
        match (&ramp.at, &ramp.after) {
            (Some(_), Some(_)) => Err(Error::new("a ramp takes either `at` or `after`")),
            (Some(_), None) => Ok(None),
            (None, None) => Ok(self.layout.ramps.len().checked_sub(1)),
            (None, Some(name)) => self.ramp_named(name).map(Some),
        }
    }

    fn ramp_named(&self, name: &str) -> Result<usize> {
        self.named_ramps.get(name).copied().ok_or_else(|| {
            let hint = suggestion(name, self.named_ramps.keys().map(String::as_str));
            Error::new(format!("no ramp above this one has the `name` \"{name}\"")).hint(hint)
        })
    }

    /// The index of the ramp that an item follows.
    fn anchored_ramp(&self, anchor: &Anchor) -> Result<usize> {
        match anchor.after {
            Some(name) => self.ramp_named(name),
            None => self.layout.ramps.len().checked_sub(1).ok_or_else(|| {
                Error::new("`offset` is from the end of the ramp before, and there is no ramp above this item")
            }),
        }
    }

    /// An anchored item's axes turn with its ramp. Of the groups around it, only their mirroring counts.
    pub fn anchored(&self, anchor: &Anchor, outer: Inherited) -> Result<Inherited> {
        let ramp = self.anchored_ramp(anchor)?;
        let end = self.layout.ramps[ramp].end;
        let axes = Axes::MAP.moved(end.ridge, end.yaw).mirrored_if(outer.axes.is_mirrored).moved(anchor.offset, 0.0);
        Ok(Inherited { axes, ramp: Some(ramp), ..outer })
    }

    /// A booster counts towards the flight from the ramp that it follows, unless another ramp or stage lies between.
    pub fn add_boost(&mut self, ramp: usize, boost: Vec3) {
        if self.last_ramp_of_stage == Some(ramp) {
            self.layout.ramps[ramp].boost += boost;
        }
    }
}

fn leaving_velocity(ramp: &LaidRamp) -> Vec3 {
    ramp.end.direction() * ramp.speed_at_end() + ramp.boost
}

fn launch_from(ramp: &LaidRamp, axes: Axes) -> Launch {
    let velocity = axes.pose.rotation.transpose() * leaving_velocity(ramp);
    Launch { end: ramp.end.within(axes), velocity, gravity: ramp.energy.gravity }
}

fn energy_after(ramp: &LaidRamp) -> Energy {
    if ramp.boost == Vec3::ZERO {
        return ramp.energy;
    }
    ramp.energy.with_speed_at(ramp.end.ride_point().z, leaving_velocity(ramp).length())
}

fn section_in_map(section: [Vec3; 3], axes: Axes) -> [Vec3; 3] {
    let [ridge, own_left, own_right] = section.map(|corner| axes.pose.apply(corner));
    if axes.is_mirrored { [ridge, own_right, own_left] } else { [ridge, own_left, own_right] }
}
