//! `wishdir flights`: says where riders leave each ramp, and where they come down.

use super::Context;
use super::ends::EndOptions;
use super::options::{MapOptions, RideOptions, check_writable};
use super::output::{self, json_number, json_numbers};
use super::progress::with_progress;
use super::solve::positive;
use crate::workbench::flights::{Ending, Flight, Pace, RiddenFlights, USUAL_SECONDS_OF_WORK, ride_flights};
use crate::workbench::{check_plot_path, format_place, plot_flights};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    ends: EndOptions,
    /// Search for a line with the work that takes two cores about this long
    #[arg(long, value_name = "S", default_value_t = USUAL_SECONDS_OF_WORK, value_parser = positive, allow_hyphen_values = true)]
    seconds: f32,
    #[command(flatten)]
    ride: RideOptions,
    /// Also draw the flights from the side and from above, as PNG or SVG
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
    let (ridden, _) =
        with_progress("riding", |job| ride_flights(&level, rules, course, arguments.seconds, arguments.ride.seed, job));
    let ridden = ridden.map_err(|error| error.in_file(&arguments.map.map))?;
    let printed = if arguments.json {
        output::print_json(&ridden.flights.iter().map(as_json).collect())
    } else {
        output::print(|out| describe(out, &ridden))
    };
    for pace in &ridden.fallen {
        output::warn(format_args!("the {} rider did not get to the end", pace.skill().name));
    }
    if let Some(path) = &arguments.plot {
        plot_flights(&level, &rules.movement, &ridden, path)?;
    }
    printed
}

fn as_json(flight: &Flight) -> Value {
    let speed_lost = if let Ending::Ramp(cost) = flight.ending { json_number(cost) } else { Value::Null };
    json!({
        "skill": flight.pace.skill().name,
        "from": json_numbers(flight.from().into()),
        "velocity": json_numbers(flight.velocity.into()),
        "to": json_numbers(flight.to().into()),
        "seconds": json_number(flight.seconds),
        "ending": flight.ending.name(),
        "speed_lost": speed_lost,
    })
}

fn describe(out: &mut impl Write, ridden: &RiddenFlights) -> io::Result<()> {
    for pace in Pace::BOTH {
        writeln!(out, "{}:", pace.skill().name)?;
        for flight in ridden.flights.iter().filter(|flight| flight.pace == pace) {
            let ending = match flight.ending {
                Ending::Ramp(cost) => format!("lands on a ramp, which costs {cost:.0} u/s"),
                Ending::Floor => "lands on a floor".to_owned(),
                Ending::Wall => "hits a wall".to_owned(),
                Ending::Exit => "meets a teleport or the end".to_owned(),
                Ending::Fall => "falls".to_owned(),
            };
            let from = format_place(flight.from());
            let to = format_place(flight.to());
            writeln!(
                out,
                "  leaves {from} at {:.0} u/s, flies {:.2} s to {to} and {ending}",
                flight.speed(),
                flight.seconds
            )?;
        }
    }
    Ok(())
}
