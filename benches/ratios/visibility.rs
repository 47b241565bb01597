//! What a map's visibility data saves: the triangles and draws handed to the GPU, with it and with `r_novis 1`.
//!
//! Both are counted after what is outside the view has been left out. The two pictures must be the same.

use super::{Target, load_drawn, report};
use bevy::math::{UVec2, Vec3};
use std::path::Path;
use wishdir::client::render::screenshot::{Offscreen, Shot, Submitted};
use wishdir::client::render::{prepare, tour};
use wishdir::runs::Ghost;
use wishdir::settings::Settings;
use wishdir::{Error, Rules, Simulation};

const VIEWS: usize = 16;
const SIZE: UVec2 = UVec2::new(160, 90);
const EYE_HEIGHT: f32 = 64.0;

/// Each map of the corpus with its target, and a run on it if there is one. The others are seen along their ramps.
const MAPS: [(&str, Option<f64>, Option<&str>); 4] = [
    ("modern/surf_kitsune_mom.bsp", Some(0.333), None),
    ("mirror/main.fastdl.me/maps/surf_year3000.bsp.bz2", None, None),
    ("mirror/main.fastdl.me/maps/surf_japan_ptad.bsp.bz2", None, None),
    ("modern/bhop_eazy.bsp", None, Some("more-runs/bhop_eazy.mrf")),
];

pub fn compare(corpus: &Path) -> Result<(), Error> {
    let mut preferences = Settings::default().preferences();
    preferences.mat_antialias = 0;
    let mut offscreen = Offscreen::new(SIZE, &preferences)?;
    for (map, most, run) in MAPS {
        let (level, scenery) = load_drawn(&corpus.join(map));
        let shots = match run {
            Some(run) => along(&Ghost::load(&corpus.join(run))?),
            None => tour::views_along_ramps(&level, &scenery, level.spawn().origin, VIEWS),
        };
        offscreen.show(prepare(&scenery, &preferences, &Default::default())?)?;
        let simulation = Simulation::new(level.clone(), Rules::default());
        let (mut sums, mut changed_pixels) = ([Submitted::default(); 2], 0);
        for &shot in &shots {
            let [culled, whole] = [false, true].map(|novis| {
                preferences.r_novis = novis;
                let picture = offscreen.draw(&simulation, &preferences, shot);
                sums[usize::from(novis)].triangles += offscreen.submitted.triangles;
                sums[usize::from(novis)].draws += offscreen.submitted.draws;
                picture
            });
            changed_pixels += culled?.pixels().zip(whole?.pixels()).filter(|(culled, whole)| culled != whole).count();
        }
        for (what, [with, without]) in [("triangles", sums.map(|it| it.triangles)), ("draws", sums.map(|it| it.draws))]
        {
            let (name, count) = (&level.map().name, shots.len());
            let detail = format!("{} and {} a view, over {count} views", with / count, without / count);
            let target = most.map_or(Target::None, Target::AtMost);
            report(&format!("{what} with visibility, on {name}"), with as f64 / without as f64, "x", target, &detail);
        }
        let pixels = format!("of {}", shots.len() * SIZE.element_product() as usize);
        report("  pixels that it changes", changed_pixels as f64, "", Target::None, &pixels);
    }
    Ok(())
}

fn along(ghost: &Ghost) -> Vec<Shot> {
    let frames = ghost.frames.iter().step_by(ghost.frames.len().div_ceil(VIEWS));
    frames.map(|frame| Shot { eyes: frame.origin + Vec3::Z * EYE_HEIGHT, view: frame.view }).collect()
}
