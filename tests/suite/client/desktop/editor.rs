//! The map editor in the real window, with mouse and keys alone. Places are in pixels of the tests' small window.

use super::{Desktop, Window};
use crate::support::Sandbox;

const NEW_MAP_BUTTON: &str = "238 70";
const ON_THE_FIRST_RAMP: &str = "262 142";
const ITS_LENGTH_HANDLE: &str = "172 112";

impl Window<'_> {
    /// The game sees each step in a frame of its own, as it does a person's.
    fn slowly(&mut self, steps: &[&str]) {
        for step in steps {
            self.xdotool(step);
            self.settle();
        }
    }

    fn click(&mut self, place: &str) {
        self.slowly(&[&format!("mousemove {place}"), "click 1"]);
    }

    /// Does the last step of an edit.
    fn save_by(&mut self, step: &str) {
        self.xdotool(step);
        self.wait_for("Saved");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_author_builds_three_stages_rides_them_and_exports_them() {
    let (desktop, sandbox) = (Desktop::new(), Sandbox::new());
    let mut window = desktop.start(&sandbox, &["--set", "cl_medals=0"]);
    window.settle();
    // A shipped map cannot be edited, so the key opens the editor's page. No bind answers there, so this tries until it is heard.
    window.xdotool("key F6");
    window.repeat_until(&format!("mousemove {NEW_MAP_BUTTON} sleep 0.3 click 1 sleep 1.5"), "Opened my_map");
    let file = window.wait_for("Editing").replace("Editing ", "");
    let text = || std::fs::read_to_string(&file).unwrap();
    let first_text = text();

    window.click(ON_THE_FIRST_RAMP);
    window.slowly(&[&format!("mousemove {ITS_LENGTH_HANDLE}"), "mousedown 1", "mousemove_relative -- -12 -2"]);
    window.save_by("mouseup 1");
    let length = regex::Regex::new(r"length: (\d+)").unwrap().captures(&text()).unwrap()[1].to_owned();
    assert!(length.parse::<u32>().is_ok_and(|length| length > 2560 && length % 16 == 0), "{length}");
    assert_eq!(text(), first_text.replace("length: 2560", &format!("length: {length}")));

    for key in ["1", "6", "2", "6", "1"] {
        window.save_by(&format!("key {key}"));
    }
    window.xdotool("key F6");
    window.wait_for("Riding");
    window.xdotool("keydown d");
    window.wait_for("ramp");
    window.xdotool("keyup d key F6");
    window.wait_for("Editing");
    window.xdotool("keydown ctrl key e");
    let report = window.wait_for("Exported");
    window.xdotool("keyup ctrl");
    window.quit();

    for map in [&file, report.split_once(" to ").unwrap().1] {
        assert_eq!(sandbox.run(&["check", map]).succeeded().stdout, "no faults found\n");
        assert!(
            sandbox.run(&["solve", map, "--work", "40", "--out", "run.replay"]).succeeded().stdout.contains("stage 3")
        );
    }
}
