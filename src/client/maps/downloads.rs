//! Fetching the lists and installing maps in the background. No host is contacted before the player has allowed it.

use super::catalogue::Catalogue;
use super::choices::PlayerChoices;
use crate::client::platform::background::Job;
use crate::client::platform::data_folder::DataFolder;
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Shell;
use crate::client::shell::notices::LineKind;
use crate::files::{self, Result};
use crate::library::{self, Hosts};
use crate::settings::Action;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Downloads>().add_systems(Update, (start_allowed, finish).chain());
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Lists,
    Map(String),
}

pub(crate) struct Transfer {
    pub request: Request,
    /// Shows the progress, and cancels.
    pub control: files::Job,
    /// Gives lines for the console.
    work: Job<Vec<String>>,
}

/// A request that waits for the player to allow these hosts.
pub(crate) struct Question {
    pub request: Request,
    pub hosts: Vec<String>,
    pub is_allowed: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Downloads {
    pub transfers: Vec<Transfer>,
    pub question: Option<Question>,
    /// Each with whether to ask even if its hosts are allowed.
    requests: Vec<(Request, bool)>,
    /// The map to open when it has come, if the player is still waiting at the list.
    awaited: Option<String>,
    removals: Vec<Job<String>>,
}

impl Downloads {
    pub fn request(&mut self, request: Request) {
        if let Request::Map(name) = &request {
            self.awaited = Some(name.clone());
        }
        self.requests.push((request, false));
    }

    /// For a request that the player may not have meant, such as one for a mistyped name.
    pub fn offer(&mut self, request: Request) {
        self.requests.push((request, true));
    }

    pub fn transfer(&self, request: &Request) -> Option<&Transfer> {
        self.transfers.iter().find(|transfer| transfer.request == *request)
    }

    pub fn remove(&mut self, name: String, folder: &DataFolder) {
        let data = folder.0.clone();
        self.removals.push(Job::start(move || library::remove(&data, &name).map(|()| name)));
    }
}

fn start_allowed(
    mut downloads: ResMut<Downloads>,
    mut shell: Shell,
    mut choices: PlayerChoices,
    folder: Res<DataFolder>,
) {
    if let Some(Question { request, hosts, .. }) = downloads.question.take_if(|question| question.is_allowed) {
        choices.change(move |choices| choices.allowed_hosts.extend(hosts.clone()));
        downloads.request(request);
    }
    for (request, asks) in std::mem::take(&mut downloads.requests) {
        let Ok(hosts) = Hosts::new(&shell.config).inspect_err(|error| shell.notices.error(error)) else { continue };
        if downloads.transfer(&request).is_some() {
            continue;
        }
        if asks || !hosts.names().iter().all(|host| choices.get().allowed_hosts.contains(host)) {
            shell.notices.print(LineKind::Plain, &format!("Asking to contact {}", hosts.names().join(", ")));
            downloads.question = Some(Question { request, hosts: hosts.names(), is_allowed: false });
            continue;
        }
        let control = files::Job::default();
        let data = folder.0.clone();
        let (job, wanted) = (control.clone(), request.clone());
        let work = Job::start(move || match wanted {
            Request::Lists => library::refresh(&data, &hosts, &job).map(|(_, warnings)| warnings),
            Request::Map(name) => {
                let (index, mut lines) = library::index_for_installing(&data, &hosts, &job, || {})?;
                let installed = library::install(&data, &hosts, &index, &name, &job)?;
                lines.push(installed.installation.describe());
                lines.extend(installed.warnings);
                Ok(lines)
            }
        });
        downloads.transfers.push(Transfer { request, control, work });
    }
}

fn finish(mut downloads: ResMut<Downloads>, mut catalogue: ResMut<Catalogue>, mut shell: Shell, screen: Screen) {
    let Downloads { transfers, awaited, removals, .. } = &mut *downloads;
    transfers.retain_mut(|transfer| {
        let Some(outcome) = transfer.work.take() else { return true };
        outcome.iter().flatten().for_each(|line| shell.notices.print(LineKind::Plain, line));
        match (outcome, &transfer.request) {
            (Err(_), _) if transfer.control.is_stopped() => shell.notices.show("The download is cancelled"),
            (Err(error), _) => shell.notices.error(&error),
            (Ok(_), Request::Lists) => shell.notices.show("The community's lists are up to date"),
            (Ok(_), Request::Map(name)) if awaited.as_ref() == Some(name) && screen.page() == Some(Page::Maps) => {
                shell.order(Action::Map(name.clone()));
            }
            (Ok(_), Request::Map(name)) => shell.notices.show(format!("{name} is installed")),
        }
        catalogue.refresh();
        false
    });
    removals.retain_mut(|removal| {
        let Some(outcome): Option<Result<String>> = removal.take() else { return true };
        match outcome {
            Ok(name) => shell.notices.show(format!("{name} is removed. Your times on it are kept")),
            Err(error) => shell.notices.error(&error),
        }
        catalogue.refresh();
        false
    });
}
