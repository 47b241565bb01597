//! `wishdir check`: finds faults in a map.

use super::Context;
use super::options::{MapOptions, numbers};
use super::output::{self, json_numbers};
use super::progress::with_progress;
use crate::collision::{Bounds, Vec3};
use crate::workbench::{Finding, Severity, check, format_place};
use serde_json::json;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    /// Check only within the box between two corners
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = region, allow_hyphen_values = true)]
    region: Option<Bounds>,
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
    let (findings, stopped) =
        with_progress("checking", |job| check(&level, context.settings.rules(), arguments.region, job));
    let printed = if arguments.json {
        output::print_json(
            &json!({ "findings": findings.iter().map(as_json).collect::<Vec<_>>(), "complete": !stopped }),
        )
    } else {
        output::print(|out| describe(out, &findings))
    };
    output::conclude(printed, !stopped && findings.iter().all(|finding| finding.severity != Severity::Error))
}

fn as_json(finding: &Finding) -> serde_json::Value {
    let vector = |vector: Vec3| json_numbers(vector.to_array());
    json!({
        "kind": finding.kind.name(),
        "severity": finding.severity.name(),
        "position": vector(finding.position),
        "message": finding.message,
        "brushes": finding.brushes,
        "rider": finding.rider.map(|rider| json!({ "origin": vector(rider.origin), "velocity": vector(rider.velocity) })),
    })
}

fn describe(out: &mut impl Write, findings: &[Finding]) -> io::Result<()> {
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
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    match findings.len() {
        0 => writeln!(out, "no faults found"),
        all => writeln!(out, "\n{}, {}", counted(errors, "error"), counted(all - errors, "warning")),
    }
}
