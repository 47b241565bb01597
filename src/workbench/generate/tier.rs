//! What makes a course harder: less ramp to land on, less time on it, and more to do in the air.

pub const TIERS: u8 = 6;

#[derive(Clone, Copy)]
pub struct Tier {
    /// Of a usual ramp.
    pub height: f32,
    pub angle: f32,
    /// The usual time on a ramp, and between two.
    pub ride_seconds: f32,
    pub flight_seconds: f32,
    /// The most degrees that a rider has to turn in a flight.
    pub widest_transfer: f32,
    /// How hard a curve pulls, in units a second squared.
    pub curve_pull: f32,
    pub most_stages: usize,
    /// The figures of all stages together.
    pub figures: usize,
}

impl Tier {
    pub fn numbered(number: u8) -> Self {
        let row = usize::from(number.clamp(1, TIERS)) - 1;
        Self {
            height: [1100.0, 520.0, 224.0, 176.0, 148.0, 128.0][row],
            angle: [52.0, 54.0, 55.0, 56.0, 57.0, 58.0][row],
            ride_seconds: [1.7, 1.2, 0.95, 0.7, 0.55, 0.42][row],
            flight_seconds: [0.45, 0.65, 0.8, 0.95, 1.05, 1.15][row],
            widest_transfer: [0.0, 15.0, 30.0, 45.0, 60.0, 75.0][row],
            curve_pull: [450.0, 600.0, 800.0, 1000.0, 1250.0, 1500.0][row],
            most_stages: [2, 2, 3, 3, 3, 3][row],
            figures: [6, 8, 9, 11, 14, 17][row],
        }
    }
}
