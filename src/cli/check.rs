//! `wishdir check`: finds faults in a map.

use super::Context;
use super::options::{MapOptions, numbers};
use super::output::{self, json_number, json_numbers};
use super::progress::with_progress;
use crate::collision::{Bounds, Vec3};
use crate::map::Map;
use crate::runs::{Ghost, counted};
use crate::workbench::{CheckOptions, CheckReport, Finding, Severity, accept_line, check_with, format_place};
use serde_json::json;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    /// Check only within the box between two corners
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = region, allow_hyphen_values = true)]
    region: Option<Bounds>,
    /// Check only the line of this run
    #[arg(long, value_name = "REPLAY")]
    along: Option<PathBuf>,
    /// Also list the seams that no run would meet, as warnings
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn region(text: &str) -> Result<Bounds, String> {
    let numbers: [f32; 6] = numbers(&text.replace(':', ","))?;
    Ok(Bounds::between(Vec3::from_slice(&numbers[..3]), Vec3::from_slice(&numbers[3..])))
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let level = arguments.map.load(context)?;
    let along = arguments.along.as_deref().map(Ghost::load).transpose()?;
    if let Some(ghost) = &along
        && !ghost.map.eq_ignore_ascii_case(&level.map().name)
    {
        output::warn(format_args!("the replay was recorded on another map: {}", ghost.map));
    }
    let options = CheckOptions {
        region: arguments.region,
        along: along.map(|ghost| ghost.frames),
        lists_every_seam: arguments.all,
    };
    let (report, stopped) =
        with_progress("checking", |job| check_with(&level, context.settings.rules(), &options, job));
    let report = report?;
    let printed = if arguments.json {
        let others = report.other_seams;
        output::print_json(&json!({
            "findings": report.findings.iter().map(as_json).collect::<Vec<_>>(),
            "other_seams":
                { "wrong_way": others.wrong_way, "off_the_route": others.off_the_route, "unreachable": others.unreachable },
            "accepted": report.accepted,
            "complete": !stopped,
        }))
    } else {
        output::print(|out| describe(out, &report, level.map(), arguments.all))
    };
    let has_errors = report.findings.iter().any(|finding| finding.severity == Severity::Error);
    output::conclude(printed, !stopped && !has_errors)
}

fn as_json(finding: &Finding) -> serde_json::Value {
    let vector = |vector: Vec3| json_numbers(vector.to_array());
    json!({
        "kind": finding.kind.name(),
        "severity": finding.severity.name(),
        "position": vector(finding.position),
        "message": finding.message,
        "brushes": finding.brushes,
        "harm": json_number(finding.harm),
        "rider": finding.rider.map(|rider| json!({ "origin": vector(rider.origin), "velocity": vector(rider.velocity) })),
    })
}

fn describe(out: &mut impl Write, report: &CheckReport, map: &Map, lists_all: bool) -> io::Result<()> {
    let findings = &report.findings;
    for finding in findings {
        writeln!(
            out,
            "{}: {} at {}\n  {}",
            finding.severity.name(),
            finding.kind.name(),
            format_place(finding.position),
            finding.message
        )?;
    }
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    match findings.len() {
        0 => writeln!(out, "no faults found")?,
        all => writeln!(out, "\n{}, {}", counted(errors, "error"), counted(all - errors, "warning"))?,
    }
    if !lists_all {
        write_unlisted_seams(out, report)?;
    }
    if report.accepted > 0 {
        writeln!(out, "{} accepted in {}.accepted", counted(report.accepted, "finding"), map.name)?;
    } else if errors > 0 && !map.sources.is_empty() {
        let line = accept_line(&findings[0]);
        writeln!(out, "to accept a finding, save this as {}.accepted beside the map: {line}", map.name)?;
    }
    Ok(())
}

/// Counts the seams that only `--all` lists, if there are any.
fn write_unlisted_seams(out: &mut impl Write, report: &CheckReport) -> io::Result<()> {
    let others = report.other_seams;
    let counts = [
        (others.wrong_way, "met only against the course"),
        (others.off_the_route, "off the route"),
        (others.unreachable, "where no player gets"),
    ];
    let mut total: usize = 0;
    let mut reasons = Vec::new();
    for (count, reason) in counts {
        if count > 0 {
            total += count;
            reasons.push(format!("{count} {reason}"));
        }
    }
    if total > 0 {
        writeln!(out, "{} that no run would meet, which --all lists: {}", counted(total, "seam"), reasons.join(", "))?;
    }
    Ok(())
}
