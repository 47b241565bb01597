//! Themes to choose from, as they are written in a map.

pub struct Theme {
    pub name: &'static str,
    pub text: &'static str,
    /// Colours that go with it: for a ramp that is to stand out, and for scenery, plain and glowing.
    pub second_ramp: &'static str,
    pub stone: &'static str,
    pub glow: &'static str,
}

pub const THEMES: [Theme; 9] = [
    Theme {
        name: "Noon",
        text: "(
    zenith: (0.13, 0.36, 0.78), horizon: (0.74, 0.86, 0.96), nadir: (0.25, 0.42, 0.62),
    sun: (1, 0.96, 0.86), sun_direction: (-0.35, 0.4, 0.8), clouds: 0.5, haze_distance: 18000,
    ramp: (0.16, 0.56, 0.44), floor: (0.88, 0.86, 0.8), wall: (0.46, 0.5, 0.58),
)",
        second_ramp: "(0.92, 0.72, 0.2)",
        stone: "(0.46, 0.5, 0.58)",
        glow: "(1, 0.95, 0.8)",
    },
    Theme {
        name: "Dawn",
        text: "(
    zenith: (0.22, 0.3, 0.62), horizon: (1, 0.72, 0.62), nadir: (0.55, 0.44, 0.62),
    sun: (1, 0.86, 0.72), sun_direction: (0.3, -0.6, 0.5), clouds: 0.7, haze_distance: 15000,
    ramp: (0.1, 0.62, 0.62), floor: (0.95, 0.88, 0.82), wall: (0.5, 0.4, 0.54),
)",
        second_ramp: "(0.16, 0.46, 0.78)",
        stone: "(0.5, 0.4, 0.54)",
        glow: "(1, 0.8, 0.5)",
    },
    Theme {
        name: "Desert",
        text: "(
    zenith: (0.2, 0.45, 0.8), horizon: (0.98, 0.88, 0.68), nadir: (0.78, 0.6, 0.38),
    sun: (1, 0.95, 0.8), sun_direction: (-0.4, -0.3, 0.85), clouds: 0.1, haze_distance: 17000,
    ramp: (0.72, 0.26, 0.18), floor: (0.92, 0.8, 0.58), wall: (0.7, 0.52, 0.34),
)",
        second_ramp: "(0.12, 0.5, 0.56)",
        stone: "(0.7, 0.52, 0.34)",
        glow: "(0.4, 0.95, 0.9)",
    },
    Theme {
        name: "Glacier",
        text: "(
    zenith: (0.36, 0.52, 0.72), horizon: (0.9, 0.95, 0.99), nadir: (0.72, 0.82, 0.9),
    sun: (0.96, 0.98, 1), sun_direction: (0.2, 0.6, 0.6), clouds: 0.85, haze_distance: 13000,
    ramp: (0.08, 0.32, 0.7), floor: (0.95, 0.97, 1), wall: (0.62, 0.76, 0.86),
)",
        second_ramp: "(0.06, 0.54, 0.68)",
        stone: "(0.62, 0.76, 0.86)",
        glow: "(0.6, 0.95, 1)",
    },
    Theme {
        name: "Jungle",
        text: "(
    zenith: (0.2, 0.5, 0.6), horizon: (0.78, 0.92, 0.74), nadir: (0.1, 0.3, 0.2),
    sun: (1, 0.98, 0.78), sun_direction: (-0.5, 0.2, 0.75), clouds: 0.45, haze_distance: 12000,
    ramp: (0.86, 0.7, 0.26), floor: (0.6, 0.7, 0.46), wall: (0.24, 0.38, 0.28),
)",
        second_ramp: "(0.86, 0.42, 0.3)",
        stone: "(0.24, 0.38, 0.28)",
        glow: "(0.8, 1, 0.4)",
    },
    Theme {
        name: "Dusk",
        text: "(
    zenith: (0.1, 0.08, 0.3), horizon: (0.95, 0.42, 0.3), nadir: (0.2, 0.1, 0.26),
    sun: (1, 0.74, 0.6), sun_direction: (-0.5, -0.5, 0.45), clouds: 0.4, stars: 0.3, haze_distance: 19000,
    ramp: (0.72, 0.66, 0.9), floor: (0.56, 0.44, 0.54), wall: (0.24, 0.16, 0.32),
)",
        second_ramp: "(0.4, 0.72, 0.86)",
        stone: "(0.24, 0.16, 0.32)",
        glow: "(1, 0.6, 0.3)",
    },
    Theme {
        name: "Neon",
        text: "(
    zenith: (0.01, 0.02, 0.06), horizon: (0.06, 0.2, 0.3), nadir: (0.01, 0.03, 0.07),
    sun: (0.7, 0.8, 1), sun_direction: (0.4, 0.4, 0.7), clouds: 0, stars: 1, haze_distance: 24000,
    ramp: (0.4, 0.12, 0.5), floor: (0.2, 0.22, 0.32), wall: (0.07, 0.09, 0.16), grid: (1, 0.4, 0.85), grid_glow: 0.8,
)",
        second_ramp: "(0.12, 0.22, 0.56)",
        stone: "(0.07, 0.09, 0.16)",
        glow: "(0.3, 1, 0.85)",
    },
    Theme {
        name: "Volcano",
        text: "(
    zenith: (0.08, 0.04, 0.05), horizon: (0.5, 0.14, 0.06), nadir: (0.62, 0.2, 0.03),
    sun: (1, 0.8, 0.66), sun_direction: (0.3, -0.3, 0.8), clouds: 0.7, haze_distance: 16000,
    ramp: (0.5, 0.52, 0.58), floor: (0.34, 0.3, 0.3), wall: (0.14, 0.11, 0.11), grid: (1, 0.6, 0.2), grid_glow: 0.6,
)",
        second_ramp: "(0.3, 0.44, 0.56)",
        stone: "(0.14, 0.11, 0.11)",
        glow: "(1, 0.45, 0.1)",
    },
    Theme {
        name: "Aurora",
        text: "(
    zenith: (0.02, 0.04, 0.14), horizon: (0.1, 0.5, 0.4), nadir: (0.03, 0.08, 0.14),
    sun: (0.78, 0.92, 1), sun_direction: (-0.3, 0.5, 0.7), clouds: 0.2, stars: 0.9, haze_distance: 21000,
    ramp: (0.76, 0.84, 0.94), floor: (0.4, 0.5, 0.6), wall: (0.12, 0.2, 0.3), grid: (0.2, 0.5, 0.8), grid_glow: 0.2,
)",
        second_ramp: "(0.62, 0.56, 0.92)",
        stone: "(0.12, 0.2, 0.3)",
        glow: "(0.5, 1, 0.7)",
    },
];
