//! `wishdir cvars`: lists the cvar table with the values in force.

use super::Context;
use super::output::{self, json_numbers};
use crate::settings::{Value, all_cvars};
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
    notices.iter().for_each(output::tell);
    faults.iter().for_each(output::warn);
    if arguments.json {
        let as_json = |value| match value {
            Value::Number(number) => json_numbers([number])[0].take(),
            Value::Text(text) => text.into(),
        };
        let rows = all_cvars().map(|cvar| {
            let (value, default) = (as_json(settings.get(cvar).0), as_json(cvar.default_value()));
            json!({ "name": cvar.name, "value": value, "default": default, "range": cvar.kind.to_string(), "help": cvar.help })
        });
        return output::print_json(&rows.collect());
    }
    output::print(|out| {
        writeln!(out, "{:<26} {:<11} {:<11} help", "name", "value", "default")?;
        all_cvars().try_for_each(|cvar| {
            let (value, default) = (settings.get(cvar).0.to_string(), cvar.default_value().to_string());
            writeln!(out, "{:<26} {value:<11} {default:<11} {}", cvar.name, cvar.help)
        })
    })
}

fn write_markdown(out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "# Cvars\n\nThis page is the output of `wishdir cvars --markdown`. [Tuning](tuning.md) says how to set them."
    )?;
    for (title, rules) in [("Rules: these decide how a run goes", true), ("View, input, HUD and sound", false)] {
        writeln!(out, "\n## {title}\n\n| cvar | default | takes | meaning |\n|---|---|---|---|")?;
        for cvar in all_cvars().filter(|cvar| cvar.is_rule() == rules) {
            writeln!(out, "| `{}` | {} | {} | {} |", cvar.name, cvar.default, cvar.kind, cvar.help)?;
        }
    }
    Ok(())
}
