//! What the editor's buttons and keys ask for, and carrying that out.

use crate::client::editor::findings::Findings;
use crate::client::editor::flights::ShownFlights;
use crate::client::editor::map_editor::saving;
use crate::client::editor::map_editor::state::Editor;
use crate::client::editor::map_editor::tools::Tool;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::platform::tasks::Tasks;
use crate::client::play::session::Session;
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Order;
use crate::client::shell::config::Config;
use crate::collision::{Hull, Neighbourhood};
use crate::game::Placement;
use crate::settings::Action;
use crate::workbench::editing::{Document, Edit, NewPart};
use bevy::ecs::system::SystemParam;
use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::{Context, Key, Modifiers};

/// A new item goes where the camera looks, but no farther away than this.
const FARTHEST_SPOT: f32 = 2048.0;

#[derive(Clone, PartialEq)]
pub(super) enum Request {
    Undo,
    Redo,
    Save,
    Add(NewPart),
    Copy,
    Mirror,
    Delete,
    LookAtSelection,
    Check,
    ShowFindings,
    Run(Tool),
    Order(Action),
}

/// With the keys 1 to 6.
pub(super) const PARTS: [(&str, NewPart); 6] = [
    ("Ramp", NewPart::Ramp),
    ("Curve", NewPart::Curve),
    ("Box", NewPart::Box),
    ("Booster", NewPart::Booster),
    ("Checkpoint", NewPart::Checkpoint),
    ("Stage", NewPart::Stage),
];

pub(super) fn of_keys(context: &Context) -> Vec<Request> {
    const CTRL: Modifiers = Modifiers::COMMAND;
    let digits = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];
    let adding = digits.into_iter().zip(PARTS).map(|(key, (_, part))| (Modifiers::NONE, key, Request::Add(part)));
    let others = [
        // egui ignores a Shift that is not asked for, so this comes before the same key without it.
        (CTRL | Modifiers::SHIFT, Key::Z, Request::Redo),
        (CTRL, Key::Z, Request::Undo),
        (CTRL, Key::Y, Request::Redo),
        (CTRL, Key::S, Request::Save),
        (CTRL, Key::D, Request::Copy),
        (CTRL, Key::M, Request::Mirror),
        (CTRL, Key::E, Request::Run(Tool::Export)),
        (CTRL, Key::F, Request::LookAtSelection),
        (Modifiers::NONE, Key::Delete, Request::Delete),
    ];
    let mut asked = Vec::new();
    for (modifiers, key, request) in adding.chain(others) {
        let presses = context.input_mut(|input| input.count_and_consume_key(modifiers, key));
        asked.extend(std::iter::repeat_n(request, presses));
    }
    asked
}

/// All that the editor's screen needs of the rest of the game.
#[derive(SystemParam)]
pub(crate) struct Desk<'w> {
    pub(super) config: Res<'w, Config>,
    pub(super) findings: ResMut<'w, Findings>,
    pub(super) flights: Res<'w, ShownFlights>,
    session: Res<'w, Session>,
    folder: Res<'w, DataFolder>,
    saver: Res<'w, Saver>,
    tasks: Res<'w, Tasks>,
    orders: MessageWriter<'w, Order>,
}

impl Desk<'_> {
    pub(super) fn carry_out(&mut self, request: Request, editor: &mut Editor, screen: &mut Screen) {
        match (request, editor.document.selected) {
            (Request::Undo, _) => editor.change(Document::undo),
            (Request::Redo, _) => editor.change(Document::redo),
            (Request::Save, _) => saving::save(editor, &self.saver),
            (Request::Add(part), _) => self.add(part, editor),
            (Request::Copy, Some(item)) => editor.apply(&Edit::Copy(item)),
            (Request::Mirror, Some(item)) => editor.apply(&Edit::Mirror(item)),
            (Request::Delete, Some(item)) => editor.apply(&Edit::Delete(item)),
            (Request::Copy | Request::Mirror | Request::Delete, None) => {}
            (Request::LookAtSelection, _) => editor.look_at_selection(),
            (Request::Check, _) => self.findings.begin(&self.session, &self.config, &self.tasks),
            (Request::ShowFindings, _) => screen.open(Page::Findings),
            (Request::Run(tool), _) => {
                tool.start(editor, self.session.level(), self.config.rules, &self.folder, &self.tasks)
            }
            (Request::Order(action), _) => _ = self.orders.write(Order(action)),
        }
    }

    fn add(&self, part: NewPart, editor: &mut Editor) {
        let is_for_a_whole_map = !matches!(part, NewPart::Ramp | NewPart::Curve | NewPart::LoneRamp);
        if is_for_a_whole_map && editor.adds_to_another_map() {
            editor.refusal = Some("only ramps can be added to a Hammer map".to_owned());
            return;
        }
        let farthest = editor.camera + editor.view.forward() * FARTHEST_SPOT;
        let near = &mut Neighbourhood::default();
        let trace = self.session.simulation().scene(near).trace(Hull::POINT, editor.camera, farthest);
        let spot = Placement { origin: if trace.start_solid { farthest } else { trace.end }, view: editor.view };
        editor.apply(&Edit::Add(part, spot));
        // These follow a ramp, and so may have come to lie out of view.
        let follows_a_ramp = !matches!(part, NewPart::Box | NewPart::Zone(_) | NewPart::LoneRamp);
        if follows_a_ramp && editor.refusal.is_none() && !editor.adds_to_another_map() {
            editor.look_at_selection();
        }
    }
}
