//! The faults with which riders of each skill steer.

#[derive(Clone, Copy, Debug)]
pub struct Skill {
    pub name: &'static str,
    /// The standard deviation of their aim, in degrees.
    pub aim_noise: f32,
    /// From seeing to acting, in seconds. It is also the shortest time for which they hold a strafe key.
    pub delay: f32,
    /// In degrees a second.
    pub turn_rate: f32,
}

pub const SKILLS: [Skill; 4] = [
    Skill { name: "beginner", aim_noise: 9.0, delay: 0.30, turn_rate: 100.0 },
    Skill { name: "casual", aim_noise: 5.0, delay: 0.22, turn_rate: 160.0 },
    Skill { name: "practised", aim_noise: 2.5, delay: 0.16, turn_rate: 240.0 },
    Skill { name: "expert", aim_noise: 1.0, delay: 0.10, turn_rate: 400.0 },
];
/// The skill of the riders who try out each of the bot's lines.
pub const SCOUT: Skill = SKILLS[1];
/// The skill of the rider who measures the gaps.
pub const FAULTLESS: Skill = Skill { name: "faultless", aim_noise: 0.0, delay: 0.03, turn_rate: 480.0 };
