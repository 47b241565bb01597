//! How well people of each skill steer. docs/workbench.md says how the figures were fitted to recorded players.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    pub name: &'static str,
    /// The standard deviation of their aim, in degrees.
    pub aim_noise: f32,
    /// The seconds that their view takes to mend most of an error.
    pub delay: f32,
    /// The fastest that they turn, in degrees a second.
    pub turn_rate: f32,
    /// The shortest time for which they hold a key, or keep turning one way.
    pub hold_seconds: f32,
    /// How hard they strafe for speed in the air, as a share of the best rate.
    pub strafe_effort: f32,
    /// They weigh where their way leads once in so many points of the line.
    pub points_a_glance: usize,
    /// How much they care for speed, where 0 is not at all, as long as they do not fall.
    pub haste: f32,
    /// They have drilled each section until they ride it as well as this best share of their tries.
    pub drilled_share: f32,
}

impl Skill {
    pub const BEGINNER: Self = Self {
        name: "beginner",
        aim_noise: 7.0,
        delay: 0.28,
        turn_rate: 180.0,
        hold_seconds: 0.3,
        strafe_effort: 0.2,
        points_a_glance: 9,
        haste: 0.2,
        drilled_share: 1.0,
    };
    pub const CASUAL: Self = Self {
        name: "casual",
        aim_noise: 2.6,
        delay: 0.16,
        turn_rate: 400.0,
        hold_seconds: 0.25,
        strafe_effort: 0.45,
        points_a_glance: 4,
        haste: 0.4,
        drilled_share: 1.0,
    };
    pub const PRACTISED: Self = Self {
        name: "practised",
        aim_noise: 1.5,
        delay: 0.13,
        turn_rate: 480.0,
        hold_seconds: 0.2,
        strafe_effort: 0.7,
        points_a_glance: 3,
        haste: 0.5,
        drilled_share: 0.8,
    };
    pub const EXPERT: Self = Self {
        name: "expert",
        aim_noise: 0.7,
        delay: 0.11,
        turn_rate: 560.0,
        hold_seconds: 0.18,
        strafe_effort: 0.7,
        points_a_glance: 3,
        haste: 1.2,
        drilled_share: 0.2,
    };
    /// The worst first.
    pub const ALL: [Self; 4] = [Self::BEGINNER, Self::CASUAL, Self::PRACTISED, Self::EXPERT];

    /// The same hands, in no more hurry than a casual rider. Haste can overshoot a small ramp in every try.
    pub fn with_care(self) -> Self {
        Self { haste: self.haste.min(Self::CASUAL.haste), drilled_share: 1.0, ..self }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|skill| skill.name.eq_ignore_ascii_case(name))
    }
}
