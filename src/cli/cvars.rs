//! `wishdir cvars`: lists the cvar table with the values in force.

use super::Context;
use super::output::{self, json_number};
use crate::settings::{Settings, Value, all_cvars};
use serde_json::json;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the table of docs/cvars.md
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub fn run(arguments: Arguments, Context { mut settings, .. }: Context) -> output::Result {
    if arguments.markdown {
        return output::print(|out| write_markdown(out));
    }
    let (notices, faults) = settings.load_user_layers();
    output::tell_all(&notices);
    output::warn_all(&faults);
    if arguments.json {
        output::print_json(&as_json(&settings))
    } else {
        output::print(|out| write_table(out, &settings))
    }
}

fn as_json(settings: &Settings) -> serde_json::Value {
    let rows = all_cvars().map(|cvar| {
        json!({
            "name": cvar.name,
            "value": value_as_json(settings.value_of(cvar)),
            "default": value_as_json(cvar.default_value()),
            "range": cvar.kind.to_string(),
            "help": cvar.help,
        })
    });
    rows.collect()
}

fn value_as_json(value: Value) -> serde_json::Value {
    match value {
        Value::Number(number) => json_number(number),
        Value::Text(text) => text.into(),
    }
}

fn write_table(out: &mut impl Write, settings: &Settings) -> io::Result<()> {
    writeln!(out, "{:<26} {:<11} {:<11} help", "name", "value", "default")?;
    for cvar in all_cvars() {
        let value = settings.value_of(cvar).to_string();
        let default = cvar.default_value().to_string();
        writeln!(out, "{:<26} {value:<11} {default:<11} {}", cvar.name, cvar.help)?;
    }
    Ok(())
}

fn write_markdown(out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "# Cvars\n\nThis page is the output of `wishdir cvars --markdown`. [Tuning](tuning.md) says how to set them."
    )?;
    for (title, lists_rules) in [("Rules: these decide how a run goes", true), ("View, input, HUD and sound", false)] {
        writeln!(out, "\n## {title}\n\n| cvar | default | takes | meaning |\n|---|---|---|---|")?;
        for cvar in all_cvars().filter(|cvar| cvar.is_rule() == lists_rules) {
            writeln!(out, "| `{}` | {} | {} | {} |", cvar.name, cvar.default, cvar.kind, cvar.help)?;
        }
    }
    Ok(())
}
