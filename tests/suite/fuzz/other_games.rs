//! Other games' replays. Whatever is accepted is also watched, raced and compared.

use super::fuzz;
use crate::runs::other_games::{bhoptimer, ksf, momentum, surftimer};
use wishdir::runs::{Ghost, Pace, compare};

#[test]
fn mutated_replays_of_other_games() {
    let samples = [("bhoptimer", bhoptimer(12)), ("momentum", momentum()), ("surftimer", surftimer()), ("ksf", ksf())];
    for (format, sample) in samples {
        let whole = Ghost::from_bytes(&sample).unwrap();
        fuzz(format, &sample, |bytes| {
            let Ok(ghost) = Ghost::from_bytes(bytes) else { return false };
            Pace::new(&ghost).gap(ghost.at(0.1).0.origin, 0.1);
            for comparison in [compare(&ghost, &whole, None), compare(&whole, &ghost, None)].into_iter().flatten() {
                assert!(comparison.sections.iter().all(|section| section.lost.is_finite()));
            }
            true
        });
    }
}
