//! Runs recorded on real CS:S servers, replayed open loop through `wishdir sim`.

use crate::support::{Sandbox, corpus, rows};

/// Runs a folder of the corpus from its `case.json`. Gives the rows, and that file.
pub fn simulate(folder: &str, extra: &[&str]) -> (String, serde_json::Value) {
    let file = |name: &str| corpus(&format!("{folder}/{name}"));
    let settings: serde_json::Value =
        serde_json::from_str(&std::fs::read_to_string(file("case.json")).unwrap()).unwrap();
    let vector = |key: &str| {
        settings[key].as_array().unwrap().iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
    };
    let world = settings["world"].as_str().unwrap_or("world.vmf");
    let mut arguments = vec!["sim".into(), file(world), "--input".into(), file("run.csv")];
    arguments.extend(["--origin".into(), vector("origin"), "--velocity".into(), vector("velocity")]);
    arguments
        .extend(settings["cvars"].as_object().unwrap().iter().map(|(name, value)| format!("--set={name}={value}")));
    let output = Sandbox::new()
        .run(&arguments.iter().map(String::as_str).chain(extra.iter().copied()).collect::<Vec<_>>())
        .succeeded()
        .stdout;
    (output, settings)
}

/// The folders of the cases that a folder of the corpus holds.
pub fn cases_in(folder: &str) -> Vec<String> {
    let names = std::fs::read_dir(corpus(folder)).unwrap().map(|case| case.unwrap().file_name());
    let mut cases: Vec<String> = names.map(|name| format!("{folder}/{}", name.display())).collect();
    cases.sort();
    cases
}

fn replay(case: &str, extra: &[&str]) -> String {
    let (output, settings) = simulate(case, extra);
    let (ours, real) = (rows(&output), rows(&std::fs::read_to_string(corpus(&format!("{case}/run.csv"))).unwrap()));
    assert_eq!(ours.len(), real.len());
    let mut worst = 0.0_f32;
    for (ours, real) in ours.iter().zip(&real) {
        worst = worst.max((ours.origin() - real.origin()).abs().max_element());
        assert!(
            f64::from(worst) <= settings["tolerance"].as_f64().unwrap(),
            "{case} is {worst} off at tick {}",
            ours.text("tick")
        );
        for flag in ["on_ground", "ducked"] {
            // Momentum Mod's replays do not hold these.
            if !real.text(flag).is_empty() {
                assert_eq!(ours.text(flag), real.text(flag), "{flag} of {case} at tick {}", ours.text("tick"));
            }
        }
    }
    println!("{case}: {} ticks, largest error {worst}", ours.len());
    output
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_runs_are_matched_at_every_tick_and_the_ramp_fix_changes_no_bit_of_them() {
    let cases = cases_in("recordings");
    assert_eq!(cases.len(), 4);
    for case in cases {
        assert!(replay(&case, &[]) == replay(&case, &["--set=sv_ramp_fix=0"]), "{case}");
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_runs_over_brush_entities_slopes_ladders_pushes_water_and_terrain_are_matched_at_every_tick() {
    let cases = cases_in("runs");
    assert_eq!(cases.len(), 31);
    for case in cases {
        replay(&case, &[]);
    }
}
