//! The kinds of random draw that the search makes.

use crate::game::Random;

/// A number from `low` to `high` with an evenly spread logarithm: 1 to 2 is as likely as 10 to 20.
pub fn log_uniform(random: &mut Random, low: f32, high: f32) -> f32 {
    low * libm::powf(high / low, random.between(0.0, 1.0))
}

/// True once in `odds` draws, on average.
pub fn one_in(random: &mut Random, odds: usize) -> bool {
    random.below(odds) == 0
}

/// One of the items, each as likely as the others. There must be at least one.
pub fn pick<'a, Item>(random: &mut Random, items: &'a [Item]) -> &'a Item {
    &items[random.below(items.len())]
}
