//! The times to aim for on a shipped map. They follow from the bot's run, so a changed map brings its own.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    Gold,
    Silver,
    Bronze,
}

impl Medal {
    /// The hardest first.
    pub const ALL: [Self; 3] = [Self::Gold, Self::Silver, Self::Bronze];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gold => "Gold",
            Self::Silver => "Silver",
            Self::Bronze => "Bronze",
        }
    }

    /// The slowest time that wins it, in whole half seconds. docs/runs.md gives the grounds for the factors.
    pub fn seconds(self, bot_seconds: f64) -> f64 {
        let factor = match self {
            Self::Gold => 1.2,
            Self::Silver => 1.45,
            Self::Bronze => 2.0,
        };
        (bot_seconds * factor * 2.0).ceil() / 2.0
    }

    pub fn won_by(seconds: f64, bot_seconds: f64) -> Option<Self> {
        Self::ALL.into_iter().find(|medal| seconds <= medal.seconds(bot_seconds))
    }
}
