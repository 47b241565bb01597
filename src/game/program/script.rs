//! CS:GO's maps stop a player with one line of script. That line is recognised, and no script is run.

use crate::collision::Vec3;

/// A call of `SetVelocity` or `SetAbsVelocity`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VelocityScript {
    /// Whether it is called on `activator`, and not on `self`, the entity that is sent the script.
    pub is_for_activator: bool,
    axes: [Axis; 3],
}

/// What the script gives one axis of the velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Axis {
    Set(f32),
    Keep,
    /// What it was, but no more than 0.
    KeepFall,
}

impl VelocityScript {
    pub fn read(script: &str) -> Option<Self> {
        let script = script.split_whitespace().collect::<String>().replace("AbsVelocity", "Velocity");
        let (subject, call) = script.trim_end_matches(';').split_once('.')?;
        if subject != "self" && subject != "activator" {
            return None;
        }
        let arguments = call.strip_prefix("SetVelocity(Vector(")?.strip_suffix("))")?;
        // A `Vector` that is given too few numbers has 0 for the rest.
        let mut axes = [Axis::Set(0.0); 3];
        for (index, argument) in arguments.split_terminator(',').enumerate() {
            let letter = ['x', 'y', 'z'].get(index)?;
            axes[index] = Axis::read(argument, &format!("{subject}.GetVelocity().{letter}"))?;
        }
        Some(Self { is_for_activator: subject == "activator", axes })
    }

    pub fn applied_to(&self, velocity: Vec3) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|index| match self.axes[index] {
            Axis::Set(speed) => speed,
            Axis::Keep => velocity[index],
            Axis::KeepFall => velocity[index].min(0.0),
        }))
    }
}

impl Axis {
    /// `own` is how the script spells this axis of the velocity as it was.
    fn read(argument: &str, own: &str) -> Option<Self> {
        if argument == own {
            Some(Self::Keep)
        } else if argument == format!("{own}>0?0:{own}") {
            Some(Self::KeepFall)
        } else {
            let speed: f32 = argument.parse().ok()?;
            if speed.is_finite() { Some(Self::Set(speed)) } else { None }
        }
    }
}
