//! The manual's examples are run, and its generated table and links are held to the code.

use crate::support::Sandbox;
use std::path::{Path, PathBuf};

fn page(name: &str) -> (PathBuf, String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let text = std::fs::read_to_string(&path).unwrap();
    (path, text)
}

/// Saves each block that has a file's name, and runs each `$` line. The lines after it must be in its output, with `…` for anything.
fn run_examples(name: &str) -> usize {
    let (sandbox, mut commands) = (Sandbox::new(), 0);
    for block in page(name).1.split("```").skip(1).step_by(2) {
        let (label, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = label.split_once(' ') {
            sandbox.write(file, body);
        }
        for session in body.split("$ wishdir ").skip(1).filter(|_| label == "console") {
            let (command, expected) = session.split_once('\n').unwrap();
            let output = sandbox.run(&command.split(' ').collect::<Vec<_>>()).succeeded().stdout;
            for line in expected.lines() {
                let pattern = regex::Regex::new(&format!("(?m)^{}$", regex::escape(line).replace('…', ".*"))).unwrap();
                assert!(pattern.is_match(&output), "`wishdir {command}` does not print `{line}`:\n{output}");
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_mappers_page_goes_from_an_empty_file_to_a_checked_and_solved_ramp() {
    assert_eq!(run_examples("docs/mapping.md"), 11);
}

#[test]
fn the_tuners_examples_run() {
    assert_eq!(run_examples("docs/tuning.md"), 6);
}

#[test]
fn the_cvar_table_is_the_codes() {
    assert!(
        page("docs/cvars.md").1 == Sandbox::new().run(&["cvars", "--markdown"]).stdout,
        "run `wishdir cvars --markdown > docs/cvars.md`"
    );
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let link = regex::Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let slug = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "")
            .replace(' ', "-")
    };
    for (path, text) in pages
        .filter(|name| name.ends_with(".md"))
        .chain(["README.md".into(), "CHANGELOG.md".into()])
        .map(|name| page(&name))
    {
        for found in link.captures_iter(&text) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            let has_heading = |anchor: regex::Match| {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor.as_str())
            };
            assert!(target.exists() && found.get(2).is_none_or(has_heading), "{} in {}", &found[0], path.display());
        }
    }
}
