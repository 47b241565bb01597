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
    let mut arguments = vec!["sim".into(), file("world.vmf"), "--input".into(), file("run.csv")];
    arguments.extend(["--origin".into(), vector("origin"), "--velocity".into(), vector("velocity")]);
    arguments
        .extend(settings["cvars"].as_object().unwrap().iter().map(|(name, value)| format!("--set={name}={value}")));
    let output = Sandbox::new()
        .run(&arguments.iter().map(String::as_str).chain(extra.iter().copied()).collect::<Vec<_>>())
        .succeeded()
        .stdout;
    (output, settings)
}

fn replay(case: &str, extra: &[&str]) -> String {
    let (output, settings) = simulate(&format!("recordings/{case}"), extra);
    let (ours, real) =
        (rows(&output), rows(&std::fs::read_to_string(corpus(&format!("recordings/{case}/run.csv"))).unwrap()));
    assert_eq!(ours.len(), real.len());
    let mut worst = 0.0_f32;
    for (ours, real) in ours.iter().zip(&real) {
        worst = worst.max((ours.origin() - real.origin()).abs().max_element());
        assert!(
            f64::from(worst) <= settings["tolerance"].as_f64().unwrap(),
            "{case} is {worst} off at tick {}",
            ours.text("tick")
        );
        assert_eq!((ours.text("on_ground"), ours.text("ducked")), (real.text("on_ground"), real.text("ducked")));
    }
    println!("{case}: {} ticks, largest error {worst}", ours.len());
    output
}

const CASES: [&str; 4] = ["surf-whole-stage", "surf-curved-ramps", "surf-duck-jump", "bhop-100-tick"];

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_runs_are_matched_at_every_tick_and_the_ramp_fix_changes_no_bit_of_them() {
    for case in CASES {
        assert!(replay(case, &[]) == replay(case, &["--set=sv_ramp_fix=0"]), "{case}");
    }
}
