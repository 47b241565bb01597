//! The workbench's commands as the editor's buttons. Each runs in the background, and an edit cancels it.

use super::state::Editor;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Tasks, on_spare_cores};
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::{Job, Result, decode_text, write_atomic};
use crate::game::Level;
use crate::map::native;
use crate::runs::{Course, format_time};
use crate::settings::Rules;
use crate::store;
use crate::workbench::editing::{Standing, Version};
use crate::workbench::{SolveOptions, export, rate, solve};
use bevy::prelude::*;
use std::sync::Arc;

const RATINGS_SECONDS_OF_WORK: f32 = 20.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tool {
    Solve,
    Rate,
    Export,
}

/// The map that a tool works on.
struct Subject {
    version: Arc<Version>,
    standing: Standing,
    /// As it was last loaded.
    level: Arc<Level>,
}

impl Tool {
    pub fn start(self, editor: &mut Editor, level: &Arc<Level>, rules: Rules, folder: &DataFolder, tasks: &Tasks) {
        let version = editor.document.committed().clone();
        let subject = Subject { version, standing: editor.document.standing(), level: level.clone() };
        let folder = folder.0.clone();
        let work = move |job: &Job| {
            let result = on_spare_cores(|| match self {
                Self::Solve => subject.solve(rules, job),
                Self::Rate => subject.rate(rules, job),
                Self::Export => subject.export(&folder),
            });
            Ok(result.unwrap_or_else(|error| vec![error.in_one_line()]))
        };
        let name = match self {
            Self::Solve => "The bot is searching",
            Self::Rate => "Riders are trying it",
            Self::Export => "Exporting",
        };
        editor.report = None;
        editor.tool = Some((name, tasks.start(work, take_report)));
    }
}

/// Its first line is the one for the screen.
fn take_report(In(lines): In<Vec<String>>, mut editor: ResMut<Editor>, mut notices: ResMut<Notices>) {
    for line in &lines {
        notices.print(LineKind::Plain, line);
    }
    editor.tool = None;
    editor.report = lines.into_iter().next();
}

impl Subject {
    /// The file alone, with every edit, whether or not it has been loaded yet.
    fn own_level(&self) -> Result<Arc<Level>> {
        let (mut map, _) = native::parse(&decode_text(self.version.text().as_bytes()))?;
        map.name.clone_from(&self.level.map().name);
        Ok(Level::new(map))
    }

    fn level_to_ride(&self) -> Result<Arc<Level>> {
        if self.standing == Standing::WholeMap { self.own_level() } else { Ok(self.level.clone()) }
    }

    fn solve(&self, rules: Rules, job: &Job) -> Result<Vec<String>> {
        let solution = solve(&self.level_to_ride()?, rules, &SolveOptions::default(), job)?;
        Ok(vec![match &solution.replay.header.outcome {
            Some(outcome) => format!("The bot finished in {}", format_time(outcome.seconds)),
            None => solution.how_far_it_got(),
        }])
    }

    fn rate(&self, rules: Rules, job: &Job) -> Result<Vec<String>> {
        let rating = rate(&self.level_to_ride()?, rules, Course::default(), RATINGS_SECONDS_OF_WORK, 0, job)?;
        let Some(tier) = rating.difficulty else {
            return Ok(vec!["No rating: the bot finishes, and no simulated rider does".to_owned()]);
        };
        let shares =
            rating.skills.iter().map(|result| format!("{} {:.0}%", result.skill.name, result.finished * 100.0));
        let shares = shares.collect::<Vec<_>>().join(", ");
        let mut report = format!("About tier {tier:.1}");
        if rating.tiers_for_narrowness > 0.0 {
            report += &format!(", of which {:.1} is for narrow ramps", rating.tiers_for_narrowness);
        }
        Ok(vec![format!("{report}. Finish without a fall: {shares}")])
    }

    fn export(&self, folder: &store::DataFolder) -> Result<Vec<String>> {
        let exported = export(&*self.own_level()?, self.standing == Standing::Additions)?;
        let path = folder.next_export(&self.level.map().name);
        write_atomic(&path, exported.text.as_bytes())?;
        let mut report = format!("Exported {} brushes to {}", exported.brushes, path.display());
        if !exported.warnings.is_empty() {
            report += ". The console has its warnings";
        }
        Ok([report].into_iter().chain(exported.warnings.iter().map(|warning| format!("warning: {warning}"))).collect())
    }
}
