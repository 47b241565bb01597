//! Fetching the lists and installing maps in the background. No host is contacted before the player has allowed it.

use super::catalogue::Catalogue;
use super::choices::PlayerChoices;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Shell;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::{Job, Result};
use crate::library::{self, Hosts};
use crate::settings::Action;
use crate::store;
use bevy::prelude::*;
use std::collections::VecDeque;

/// Each takes one of the tasks' threads. More would only share the same line.
const TRANSFERS_AT_ONCE: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Downloads>().add_systems(Update, (take_permission, start_requests).chain());
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Lists,
    Map(String),
}

pub(crate) struct Transfer {
    request: Request,
    pub task: Task,
}

/// A request that waits for the player to allow these hosts.
pub(crate) struct Question {
    pub request: Request,
    pub hosts: Vec<String>,
    pub is_allowed: bool,
}

struct WaitingRequest {
    request: Request,
    /// Whether to ask the player even if they have allowed its hosts.
    always_asks: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Downloads {
    pub question: Option<Question>,
    waiting: VecDeque<WaitingRequest>,
    transfers: Vec<Transfer>,
    /// The map to open when it has come, if the player is still waiting at the list.
    awaited_map: Option<String>,
    removals: Vec<Task>,
}

impl Downloads {
    pub fn request(&mut self, request: Request) {
        if let Request::Map(name) = &request {
            self.awaited_map = Some(name.clone());
        }
        self.waiting.push_back(WaitingRequest { request, always_asks: false });
    }

    /// For a request that the player may not have meant, such as one for a mistyped name.
    pub fn offer(&mut self, request: Request) {
        self.waiting.push_back(WaitingRequest { request, always_asks: true });
    }

    pub fn transfer(&self, request: &Request) -> Option<&Transfer> {
        self.transfers.iter().find(|transfer| transfer.request == *request && transfer.task.is_running())
    }

    /// The transfer stays until it has let go of its files, so that a new one cannot begin on them meanwhile.
    pub fn cancel(&self, request: &Request) {
        if let Some(transfer) = self.transfer(request) {
            transfer.task.stop();
        }
    }

    pub fn remove(&mut self, name: String, tasks: &Tasks, folder: &DataFolder) {
        let data = folder.0.clone();
        self.removals.retain(Task::is_running);
        self.removals.push(tasks.start(move |_| library::remove(&data, &name).map(|()| name), announce_removal));
    }
}

fn take_permission(mut downloads: ResMut<Downloads>, mut choices: PlayerChoices) {
    if let Some(Question { request, hosts, .. }) = downloads.question.take_if(|question| question.is_allowed) {
        choices.change(move |choices| choices.allowed_hosts.extend(hosts.clone()));
        downloads.request(request);
    }
}

fn start_requests(
    mut downloads: ResMut<Downloads>,
    mut shell: Shell,
    choices: PlayerChoices,
    tasks: Res<Tasks>,
    folder: Res<DataFolder>,
) {
    downloads.transfers.retain(|transfer| transfer.task.is_running());
    while downloads.transfers.len() < TRANSFERS_AT_ONCE
        && let Some(WaitingRequest { request, always_asks }) = downloads.waiting.pop_front()
    {
        if downloads.transfer(&request).is_some() {
            continue;
        }
        let hosts = match Hosts::new(&shell.config) {
            Ok(hosts) => hosts,
            Err(error) => {
                shell.notices.error(&error);
                continue;
            }
        };
        let are_allowed = hosts.names().iter().all(|host| choices.get().allowed_hosts.contains(host));
        if always_asks || !are_allowed {
            shell.notices.print(LineKind::Plain, &format!("Asking to contact {}", hosts.names().join(", ")));
            downloads.question = Some(Question { request, hosts: hosts.names(), is_allowed: false });
            continue;
        }
        let data = folder.0.clone();
        let wanted = request.clone();
        let work = move |job: &Job| {
            let result = fetch(&wanted, &data, &hosts, job);
            Ok(Fetched { request: wanted, result, was_cancelled: job.is_stopped() })
        };
        downloads.transfers.push(Transfer { request, task: tasks.start(work, finish_transfer) });
    }
}

struct Fetched {
    request: Request,
    /// Lines for the console.
    result: Result<Vec<String>>,
    was_cancelled: bool,
}

fn fetch(request: &Request, data: &store::DataFolder, hosts: &Hosts, job: &Job) -> Result<Vec<String>> {
    match request {
        Request::Lists => library::refresh(data, hosts, job).map(|(_, warnings)| warnings),
        Request::Map(name) => {
            let (index, mut lines) = library::index_for_installing(data, hosts, job, || {})?;
            let installed = library::install(data, hosts, &index, name, job)?;
            lines.push(installed.installation.describe());
            lines.extend(installed.warnings);
            Ok(lines)
        }
    }
}

fn finish_transfer(
    In(fetched): In<Fetched>,
    downloads: Res<Downloads>,
    mut catalogue: ResMut<Catalogue>,
    mut shell: Shell,
    screen: Screen,
) {
    catalogue.refresh();
    let lines = match fetched.result {
        Ok(lines) => lines,
        Err(_) if fetched.was_cancelled => return shell.notices.show("The download is cancelled"),
        Err(error) => return shell.notices.error(&error),
    };
    for line in &lines {
        shell.notices.print(LineKind::Plain, line);
    }
    match fetched.request {
        Request::Lists => shell.notices.show("The community's lists are up to date"),
        Request::Map(name) if downloads.awaited_map.as_ref() == Some(&name) && screen.page() == Some(Page::Maps) => {
            shell.order(Action::Map(name));
        }
        Request::Map(name) => shell.notices.show(format!("{name} is installed")),
    }
}

fn announce_removal(In(name): In<String>, mut catalogue: ResMut<Catalogue>, mut notices: ResMut<Notices>) {
    notices.show(format!("{name} is removed. Your times on it are kept"));
    catalogue.refresh();
}
