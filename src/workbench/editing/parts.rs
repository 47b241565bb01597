//! Pieces of RON that the editor and the generator put into maps. Most follow the ramp before them.

use super::splice::{quoted, triple_text};
use super::themes::{THEMES, Theme};
use crate::collision::Vec3;

pub const FIRST_RAMP: &str = "Ramp(at: (16, -232, 112), length: 2560, height: 832, angle: 53, pitch: 16, bend: 14)";
/// It catches the falls of the stage whose last ramp it follows.
pub const NET: &str = "Zone(kind: Respawn, offset: (0, 0, -2400), from: (-32000, -32000, -512), to: (32000, 32000, 0))";
/// A file for the ramps that are added to a Hammer map.
pub const NO_ADDITIONS: &str = "(\n    version: 1,\n    items: [\n    ],\n)\n";

const GOLD: &str = "(1, 0.85, 0.3)";
const GREEN: &str = "(0.4, 1, 0.65)";
const VIOLET: &str = "(0.75, 0.5, 1)";
/// The space in a gate, above the ridge and beside the feet of its ramp.
const GATE_HEADROOM: f32 = 448.0;
const GATE_MARGIN: f32 = 192.0;

/// What a map says of itself.
pub struct Heading<'a> {
    pub comment: &'a str,
    pub description: &'a str,
    pub tier: Option<u8>,
    pub theme: &'a Theme,
}

pub fn map(heading: &Heading, items: &[String]) -> String {
    let mut fields = vec!["version: 1".to_owned(), format!("description: {}", quoted(heading.description))];
    fields.extend(heading.tier.map(|tier| format!("tier: {tier}")));
    fields.push(format!("theme: {}", heading.theme.text));
    fields.push(format!("items: [\n{}]", lines(items)));
    format!("// {}\n(\n{})\n", heading.comment, lines(&fields))
}

/// Each on lines of its own, moved in and followed by a comma.
fn lines(entries: &[String]) -> String {
    entries.iter().map(|entry| format!("    {},\n", entry.replace('\n', "\n    "))).collect()
}

pub fn group(fields: &str, items: &[String]) -> String {
    format!("Group({fields}, items: [\n{}])", lines(items))
}

/// A platform, one ramp and an end.
pub fn new_map() -> String {
    let comment = "docs/mapping.md explains every item.";
    let heading = Heading { comment, description: "A new map", tier: None, theme: &THEMES[0] };
    let mut items = start_platform("kind: Start");
    items.extend([FIRST_RAMP.to_owned(), finish(), NET.to_owned()]);
    map(&heading, &items)
}

/// Its edge is at the origin. `zone` has the fields that say which zone is on it.
pub fn start_platform(zone: &str) -> Vec<String> {
    vec![
        "Box(from: (-576, -224, -48), to: (0, 224, 0))".to_owned(),
        "Box(from: (-608, -224, -48), to: (-576, 224, 192))".to_owned(),
        format!("Zone({zone}, from: (-576, -224, 0), to: (0, 224, 160))"),
    ]
}

/// Where a stage's start lies, from the end of the ramp before: so far to the left, and turned by so many degrees.
#[derive(Clone, Copy)]
pub struct StagePlace {
    pub left: f32,
    pub yaw: f32,
}

impl StagePlace {
    pub const HEADING_BACK: Self = Self { left: 4096.0, yaw: 180.0 };
}

/// A stage's start. It lies under the net of the stage before.
pub fn stage(number: u32, first_ramp: &str, StagePlace { left, yaw }: StagePlace) -> String {
    let mut items = start_platform(&format!("kind: Stage, number: {number}"));
    items.push(first_ramp.to_owned());
    group(&format!("offset: (0, {left}, -3584), yaw: {yaw}, square: true"), &items)
}

pub fn finish() -> String {
    let items = [
        "Box(from: (0, -1280, -64), to: (3072, 1280, 0))".to_owned(),
        "Box(from: (3072, -1280, -64), to: (3136, 1280, 2048))".to_owned(),
        format!("Box(from: (-32, -1280, -64), to: (0, 1280, 8), colour: {GREEN}, glow: true, made_of: Air)"),
        "Zone(kind: End, from: (0, -1280, 0), to: (3072, 1280, 2560))".to_owned(),
    ];
    group("offset: (512, 0, -1536), square: true", &items)
}

/// The opening of a gate behind a ramp of some height, from that ramp's ridge.
#[derive(Clone, Copy)]
struct Opening {
    half_width: f32,
    bottom: f32,
}

impl Opening {
    fn behind(ramp_height: f32) -> Self {
        // A usual face is under four fifths as wide as it is high.
        Self { half_width: (ramp_height * 0.8).round() + GATE_MARGIN, bottom: -ramp_height.round() - GATE_MARGIN }
    }

    fn corners(self, depth: f32) -> String {
        let from = Vec3::new(0.0, -self.half_width, self.bottom);
        format!("from: {}, to: {}", triple_text(from), triple_text(Vec3::new(depth, self.half_width, GATE_HEADROOM)))
    }

    /// A glowing frame with something in it, a little past the end of the ramp before.
    fn gate(self, distance: f32, colour: &str, contents: String) -> String {
        const BAR: f32 = 32.0;
        let Self { half_width, bottom } = self;
        let bar = |left: f32, low: f32, width: f32, height: f32| {
            let from = Vec3::new(0.0, left, low);
            format!("Box(from: {}, to: {})", triple_text(from), triple_text(from + Vec3::new(BAR, width, height)))
        };
        let height = GATE_HEADROOM - bottom;
        let width = 2.0 * (half_width + BAR);
        let items = [
            bar(-half_width - BAR, bottom, BAR, height),
            bar(half_width, bottom, BAR, height),
            bar(-half_width - BAR, GATE_HEADROOM, width, BAR),
            bar(-half_width - BAR, bottom - BAR, width, BAR),
            contents,
        ];
        group(&format!("offset: ({distance}, 0, 0), colour: {colour}, glow: true, made_of: Air"), &items)
    }
}

pub fn booster(ramp_height: f32, speed: f32) -> String {
    let opening = Opening::behind(ramp_height);
    let booster = format!("Booster({}, velocity: ({speed}, 0, 0))", opening.corners(96.0));
    opening.gate(32.0, GOLD, booster)
}

pub fn checkpoint(ramp_height: f32, number: u32) -> String {
    let corners = Opening::behind(ramp_height).corners(64.0);
    format!("Zone(kind: Checkpoint, number: {number}, offset: (32, 0, 0), {corners})")
}

/// A gate that leads to the start of a stage.
pub fn stage_exit(ramp_height: f32, number: u32) -> String {
    let opening = Opening::behind(ramp_height + GATE_MARGIN);
    let teleport = format!("Teleport({}, target: \"stage{number}\", stop: true)", opening.corners(256.0));
    opening.gate(384.0, VIOLET, teleport)
}

pub fn lone_ramp(place: Vec3, yaw: f32) -> String {
    let ridge = triple_text(place + Vec3::Z * 512.0);
    format!("Ramp(at: {ridge}, yaw: {}, length: 1024, height: 512, speed: 1000)", yaw + 0.0)
}
