//! `wishdir rate`: estimates how hard a map is for a person.

use super::Context;
use super::ends::EndOptions;
use super::options::{MapOptions, RideOptions, check_writable};
use super::output::{self, json_number, json_numbers};
use super::progress::with_progress;
use super::solve::positive;
use crate::runs::format_time;
use crate::workbench::{Rating, check_plot_path, format_place, plot_rating, rate};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    ends: EndOptions,
    /// Do the work that takes two cores about this long, or up to twice that on a hard map; more gives a steadier figure
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = positive, allow_hyphen_values = true)]
    seconds: f32,
    #[command(flatten)]
    ride: RideOptions,
    /// Also draw where riders fall and what each gap needs, as PNG or SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let level = arguments.ends.load(&arguments.map, context)?;
    let rules = context.settings.rules();
    if let Some(path) = &arguments.plot {
        check_plot_path(path)?;
        check_writable(path, &level.map().sources)?;
    }
    let course = arguments.ride.course();
    let (rating, _) =
        with_progress("riding", |job| rate(&level, rules, course, arguments.seconds, arguments.ride.seed, job));
    let rating = rating.map_err(|error| error.in_file(&arguments.map.map))?;
    let printed = if arguments.json {
        output::print_json(&as_json(&rating))
    } else {
        output::print(|out| describe(out, &level.map().name, &rating))
    };
    if let Some(path) = &arguments.plot {
        plot_rating(&level, &rules.movement, &rating, path)?;
    }
    output::conclude(printed, rating.difficulty.is_some())
}

fn as_json(rating: &Rating) -> Value {
    let skills = rating.skills.iter().map(|result| {
        let skill = result.skill;
        json!({
            "skill": skill.name,
            "aim_noise": json_number(skill.aim_noise),
            "delay": json_number(skill.delay),
            "turn_rate": json_number(skill.turn_rate),
            "finished": json_number(result.finished),
            "time": result.run.as_ref().map(|run| run.seconds),
        })
    });
    let hard_spots = rating.hard_spots.iter().map(|spot| {
        json!({
            "position": json_numbers(spot.position.into()),
            "stage": spot.stage,
            "seconds": json_number(spot.seconds),
            "share": json_number(spot.share),
        })
    });
    let gaps = rating.gaps.iter().map(|gap| {
        json!({
            "from": json_numbers(gap.from.into()),
            "to": json_numbers(gap.to.into()),
            "stage": gap.stage,
            "speed": json_number(gap.speed),
            "least_speed": json_number(gap.least_speed),
            "landing_speed": gap.landing.map(|landing| json_number(landing.speed)),
            "face_width": gap.landing.map(|landing| json_number(landing.face_width)),
        })
    });
    json!({
        "method": "an estimate by simulated riders",
        "difficulty": rating.difficulty.map(json_number),
        "tiers_for_narrowness": json_number(rating.tiers_for_narrowness),
        "riders": rating.riders,
        "skills": skills.collect::<Value>(),
        "hard_spots": hard_spots.collect::<Value>(),
        "gaps": gaps.collect::<Value>(),
    })
}

fn describe(out: &mut impl Write, name: &str, rating: &Rating) -> io::Result<()> {
    match rating.difficulty {
        Some(tier) => {
            writeln!(out, "{name}: difficulty {tier:.1} on the tiers 1 to 8, an estimate by simulated riders")?
        }
        None => writeln!(
            out,
            "{name}: cannot tell. The bot finishes and no simulated rider does, so it is very hard or needs a trick that they lack"
        )?,
    }
    if rating.difficulty.is_some() && rating.tiers_for_narrowness > 0.0 {
        writeln!(out, "{:.1} of that is for landing fast on narrow ramps", rating.tiers_for_narrowness)?;
    }
    writeln!(out, "\nfinish without a fall, of {} riders each, and their usual time:", rating.riders)?;
    for result in &rating.skills {
        let time = result.run.as_ref().map_or(String::new(), |run| format!(", {}", format_time(run.seconds)));
        writeln!(out, "  {:>5.1}% {}{time}", result.finished * 100.0, result.skill.name)?;
    }
    if !rating.hard_spots.is_empty() {
        writeln!(out, "\nhard spots, by the last foothold before a fall:")?;
    }
    for spot in &rating.hard_spots {
        writeln!(
            out,
            "  {:>5.1}% fall at {} in stage {}",
            spot.share * 100.0,
            format_place(spot.position),
            spot.stage
        )?;
    }
    if !rating.gaps.is_empty() {
        writeln!(out, "\ngaps:")?;
    }
    for gap in &rating.gaps {
        let from = format_place(gap.from);
        let to = format_place(gap.to);
        write!(out, "  {from} to {to} needs {:.0} u/s, and the line has {:.0}", gap.least_speed, gap.speed)?;
        match gap.landing {
            Some(landing) => {
                writeln!(out, "; it lands at {:.0} on a face {:.0} wide", landing.speed, landing.face_width)?
            }
            None => writeln!(out)?,
        }
    }
    Ok(())
}
