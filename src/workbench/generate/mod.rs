//! The generator: a course of a tier from a seed, as an ordinary RON map.
//!
//! Each ramp is written with `flight`, so it lies where riders come down. A figure is kept only if the forecast's slow
//! and fast riders both get through it, and if it keeps clear of the rest of the course.

mod course;
mod figures;
mod name;
mod scenery;
mod tier;

pub use name::CourseName;
pub use tier::TIERS;

use super::editing::parts::{self, Heading};
use super::editing::themes::THEMES;
use crate::files::Result;
use crate::game::Random;
use course::Course;
use tier::Tier;

const COMMENT_START: &str = "Made by `wishdir generate --tier ";

pub struct Generated {
    pub text: String,
    pub description: String,
    pub stages: u32,
    pub ramps: usize,
}

/// `tier` is from 1 to [`TIERS`].
pub fn generate(tier: u8, seed: u64) -> Result<Generated> {
    // Otherwise one seed would give every tier the same look.
    let mut random = Random::new(Random::new(seed).bits() ^ u64::from(tier));
    let theme = &THEMES[random.below(THEMES.len())];
    let mut course = Course::new(Tier::numbered(tier), theme, random);
    course.build()?;
    scenery::add(&mut course)?;

    let stages = course.stage;
    let ramps = course.layout.ramps.len();
    let shape = if stages == 1 { String::new() } else { format!(" in {stages} stages") };
    let description = format!("{}: {ramps} ramps{shape}", theme.name);
    let comment = format!("{COMMENT_START}{tier} --seed {seed}`.");
    let text =
        parts::map(&Heading { comment: &comment, description: &description, tier: Some(tier), theme }, &course.items);
    Ok(Generated { text, description, stages, ramps })
}

/// Whether the generator would write this very text again.
pub fn is_untouched(text: &str) -> bool {
    let regenerated = || {
        let (call, _) = text.strip_prefix("// ")?.strip_prefix(COMMENT_START)?.split_once('`')?;
        let (tier, seed) = call.split_once(" --seed ")?;
        let tier = tier.parse().ok().filter(|tier| (1..=TIERS).contains(tier))?;
        generate(tier, seed.parse().ok()?).ok()
    };
    regenerated().is_some_and(|course| course.text == text)
}
