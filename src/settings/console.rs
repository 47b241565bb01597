//! Runs Source's console language: lines become changed settings, text, and actions for the game.

use super::commands::{ConsoleCommand, Meaning, Word, help, known_names};
use super::script::{Statement, statements};
use super::sources::ConfigFile;
use super::wait::Waiting;
use super::{Action, Control, Cvar, Edit, Effects, Key, Layer, Settings, Value, config, find_cvar};
use crate::files::{Error, Result, limits, suggestion};
use std::path::{Path, PathBuf};

impl Settings {
    /// Runs a line typed into the console, where an unknown command is a mistake.
    pub fn run_line(&mut self, line: &str) -> Effects {
        let mut run = Run::new(self, Layer::Console);
        run.typed = true;
        run.script(line, None);
        run.effects
    }

    /// Runs what a key is bound to. Letting go runs the `-` form of each of its `+` commands.
    pub fn run_key(&mut self, key: Key, pressed: bool) -> Effects {
        let mut bound = self.bind(key).unwrap_or_default().to_owned();
        if !pressed {
            let held = statements(&bound).into_iter().filter_map(|statement| statement.words[0].strip_prefix('+'));
            bound = held.map(|name| format!("-{name};")).collect();
        }
        let mut run = Run::new(self, Layer::Console);
        run.key = Some(key);
        run.script(&bound, None);
        run.effects
    }

    /// Runs the commands that followed a `wait`.
    pub fn resume(&mut self, waiting: Waiting) -> Effects {
        let mut run = Run::new(self, Layer::Console);
        run.folder = waiting.folder;
        let statements = waiting
            .commands
            .iter()
            .map(|words| Statement { line: 0, words: words.iter().map(String::as_str).collect() });
        run.statements(statements.collect(), None);
        let mut effects = run.effects;
        // It comes last and on every later round, so that a script cannot clear it with a restart of its own.
        if waiting.has_steered || effects.steers() {
            effects.actions.push(Action::TimedInput);
            if let Some(rest) = &mut effects.waiting {
                rest.has_steered = true;
            }
        }
        effects
    }

    /// Runs a config as `exec` would, whatever its path holds.
    pub fn import(&mut self, path: &Path) -> Effects {
        self.run_file(Layer::Console, &ConfigFile::at(path))
    }

    pub(super) fn run_file(&mut self, layer: Layer, file: &ConfigFile) -> Effects {
        let mut run = Run::new(self, layer);
        if let Err(error) = run.file(file) {
            run.effects.errors.push(error);
        }
        run.effects
    }
}

/// One line, bind or file while it is being run.
struct Run<'a> {
    settings: &'a mut Settings,
    layer: Layer,
    effects: Effects,
    typed: bool,
    key: Option<Key>,
    /// How many aliases and files are being run within one another.
    depth: usize,
    /// Bytes of commands that may still be run. None are left once a loop has been found.
    budget: usize,
    /// The folder of the file being run, in which `exec` looks first.
    folder: Option<PathBuf>,
}

impl<'a> Run<'a> {
    fn new(settings: &'a mut Settings, layer: Layer) -> Self {
        Self {
            settings,
            layer,
            effects: Effects::default(),
            typed: false,
            key: None,
            depth: 0,
            budget: limits::SCRIPT_BYTES_RUN,
            folder: None,
        }
    }

    fn script(&mut self, text: &str, file: Option<&Path>) {
        self.statements(statements(text), file);
    }

    fn statements(&mut self, statements: Vec<Statement<'_>>, file: Option<&Path>) {
        for statement in statements {
            let known_errors = self.effects.errors.len();
            let result = self.run_or_put_off(&statement.words);
            if let Err(error) = result {
                self.effects.errors.push(error);
            }
            if let Some(file) = file {
                for error in &mut self.effects.errors[known_errors..] {
                    *error = error.clone().in_file(file).at_line(statement.line);
                }
            }
            if self.budget == 0 || self.effects.errors.len() >= limits::SCRIPT_ERRORS {
                self.effects.waiting = None;
                return;
            }
        }
    }

    /// After a `wait`, a command is kept for later. Too many of those end the script.
    fn run_or_put_off(&mut self, words: &[&str]) -> Result<()> {
        let Some(waiting) = &mut self.effects.waiting else { return self.command(words) };
        let kept = waiting.push(words);
        if kept.is_err() {
            self.budget = 0;
        }
        kept
    }

    /// Runs the text of an alias or file.
    fn nested(&mut self, name: &str, text: &str, file: Option<&Path>) -> Result<()> {
        /// What a call costs beside its text, so that calls to empty files run out too.
        const CALL_BYTES: usize = 256;
        self.budget = self.budget.saturating_sub(text.len() + CALL_BYTES);
        if self.depth >= limits::NESTING || self.budget == 0 {
            self.budget = 0;
            return Err(Error::new(format!("`{name}` calls itself, or runs too many commands")));
        }
        self.depth += 1;
        self.script(text, file);
        self.depth -= 1;
        Ok(())
    }

    fn file(&mut self, file: &ConfigFile) -> Result<()> {
        if !self.effects.files.contains(&file.path) {
            self.effects.files.push(file.path.clone());
        }
        let text = file.read()?;
        let name = file.path.display().to_string();
        if file.is_ron(&text) {
            self.nested(&name, "", None)?;
            self.budget = self.budget.saturating_sub(text.len()).max(1);
            let edits = config::parse(&text).map_err(|error| error.in_file(&file.path))?;
            for edit in edits {
                self.edit(edit);
            }
            return Ok(());
        }
        let outer = std::mem::replace(&mut self.folder, file.path.parent().map(Path::to_owned));
        let ran = self.nested(&name, &text, Some(&file.path));
        self.folder = outer;
        ran
    }

    fn edit(&mut self, edit: Edit) {
        self.settings.apply(self.layer, &edit);
        self.effects.edits.push(edit);
    }

    fn skip(&mut self, name: String) {
        const REMEMBERED: usize = 2_000;
        if self.effects.skipped.len() < REMEMBERED && !self.effects.skipped.contains(&name) {
            self.effects.skipped.push(name);
        }
    }

    fn is_typed(&self) -> bool {
        self.typed && self.depth == 0
    }

    fn command(&mut self, words: &[&str]) -> Result<()> {
        let name = words[0].to_lowercase();
        let arguments = &words[1..];
        if let Some(text) = self.settings.alias(&name).map(str::to_owned) {
            return self.nested(&name, &text, None);
        }
        if let Some(action) = self.control(&name) {
            self.effects.actions.push(action);
        } else if let Some(command) = ConsoleCommand::find(&name) {
            let misused = || Error::new(format!("usage: {}", command.usage())).hint(command.help.to_owned());
            match command.meaning {
                Meaning::Word(word) => self.word(word, arguments).ok_or_else(misused)??,
                Meaning::Game(action) => self.effects.actions.push(action(arguments).ok_or_else(misused)?),
                Meaning::Short(text) => self.nested(&name, text, None)?,
                Meaning::Cvar(cvar) => self.cvar(find_cvar(cvar)?, arguments)?,
            }
        } else if let Some(cvar) = super::all_cvars().find(|cvar| cvar.name == name) {
            self.cvar(cvar, arguments)?;
        } else if self.is_typed()
            && let Some(chat) = name.strip_prefix(['!', '/'])
        {
            let timer_command = format!("sm_{chat}");
            let mut timer_words = vec![timer_command.as_str()];
            timer_words.extend_from_slice(arguments);
            self.command(&timer_words)?;
        } else if self.is_typed() {
            let hint = suggestion(&name, known_names(self.settings).iter().map(String::as_str));
            return Err(Error::new(format!("unknown command `{name}`")).hint(hint));
        } else {
            self.effects.note_missing_aim_setting(&name, arguments);
            self.skip(name);
        }
        Ok(())
    }

    fn control(&self, name: &str) -> Option<Action> {
        let (sign, name) = name.split_at_checked(1)?;
        let &(_, control) = Control::NAMES.iter().find(|(known, _)| *known == name)?;
        let key = if self.depth == 0 { self.key } else { None };
        match sign {
            "+" => Some(Action::Press(control, key)),
            "-" => Some(Action::Release(control, key)),
            _ => None,
        }
    }

    fn cvar(&mut self, cvar: &'static Cvar, arguments: &[&str]) -> Result<()> {
        if !arguments.is_empty() {
            return self.set_cvar(cvar, &arguments.join(" "));
        }
        let (value, layer) = self.settings.get(cvar);
        let from = layer.map(|layer| format!(", set by {layer}")).unwrap_or_default();
        self.effects.output.push(format!("{} is \"{value}\" (default \"{}\"{from})", cvar.name, cvar.default));
        self.effects.output.push(format!("  {}; {}", cvar.help, cvar.kind));
        Ok(())
    }

    /// Real configs hold numbers past any range, which the engine clamps. One that is typed is more likely a slip.
    fn set_cvar(&mut self, cvar: &'static Cvar, text: &str) -> Result<()> {
        let value = match cvar.parse(text) {
            Ok(value) => value,
            Err(error) if self.is_typed() => return Err(error),
            Err(error) => {
                let nearest = cvar.clamped(text).ok_or(error)?;
                self.effects
                    .output
                    .push(format!("`{}` takes {}, so {text} is taken as {nearest}", cvar.name, cvar.kind));
                nearest
            }
        };
        self.edit(Edit::Cvar(cvar.name, value));
        Ok(())
    }

    /// Gives nothing if the arguments are wrong.
    fn word(&mut self, word: Word, arguments: &[&str]) -> Option<Result<()>> {
        match (word, arguments) {
            (Word::Bind, [key]) => return Some(self.show_bind(key)),
            (Word::Bind, [key, commands @ ..]) => return Some(self.bind(key, commands.join(" "))),
            (Word::BindToggle, [key, cvar]) => return Some(self.bind(key, format!("toggle {cvar}"))),
            (Word::Unbind, [key]) => return Some(self.bind(key, String::new())),
            (Word::Exec, [_, ..]) => return Some(self.exec(&arguments.join(" "))),
            (Word::Toggle, [name, values @ ..]) => return Some(self.on_cvar(name, |now| toggled(now, values))),
            (Word::Increment, [name, low, high, step]) => {
                let low = low.parse().ok()?;
                let high = high.parse().ok()?;
                let step = step.parse().ok()?;
                return Some(self.on_cvar(name, |now| incremented(now, low, high, step)));
            }
            (Word::SetCvar, [name, value @ ..]) => return Some(self.set_by_name(name, value)),
            (Word::Reset, [name]) => return Some(find_cvar(name).map(|cvar| self.edit(Edit::Reset(cvar.name)))),
            (Word::Say, _) => return Some(self.say(&arguments.join(" "))),
            (Word::Style, _) => return Some(self.style(arguments)),
            (Word::UnbindAll, _) => self.unbind_all(),
            (Word::Alias, []) => {
                self.effects.output.extend(self.settings.aliases().map(|(name, text)| format!("{name}: {text}")));
            }
            (Word::Alias, [name, commands @ ..]) => self.edit(Edit::Alias(name.to_lowercase(), commands.join(" "))),
            (Word::Wait, []) => self.wait(1),
            (Word::Wait, [ticks]) => self.wait(ticks.parse().ok()?),
            (Word::Echo, _) => self.effects.output.push(arguments.join(" ")),
            (Word::Help, _) => {
                let lines = help(self.settings, arguments.first().copied());
                self.budget = self.budget.saturating_sub(lines.iter().map(String::len).sum());
                self.effects.output.extend(if lines.is_empty() { vec!["nothing mentions that".into()] } else { lines });
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    /// As on servers, a new style begins with a restart.
    fn style(&mut self, name: &[&str]) -> Result<()> {
        self.cvar(find_cvar("sv_style")?, name)?;
        if !name.is_empty() {
            self.effects.actions.push(Action::Restart);
        }
        Ok(())
    }

    fn show_bind(&mut self, key: &str) -> Result<()> {
        let key = Key::parse(key)?;
        let bound = self.settings.bind(key).map_or("not bound".into(), |commands| format!("\"{commands}\""));
        self.effects.output.push(format!("{key} is {bound}"));
        Ok(())
    }

    fn bind(&mut self, key: &str, commands: String) -> Result<()> {
        if Key::names_a_gamepad_button(key) {
            self.skip("gamepad binds".into());
        } else {
            self.edit(Edit::Bind(Key::parse(key)?, commands));
        }
        Ok(())
    }

    fn unbind_all(&mut self) {
        for key in self.settings.keys_to_unbind(self.layer) {
            self.edit(Edit::ResetBind(key));
        }
    }

    /// A file that is loaded as a layer only sets things, and so has nothing to wait for.
    fn wait(&mut self, ticks: u32) {
        if self.layer == Layer::Console && ticks > 0 {
            self.effects.waiting = Some(Waiting::new(ticks, self.folder.clone()));
        }
    }

    /// Configs often name files that only some installs have, so only a typed `exec` must find its file.
    fn exec(&mut self, name: &str) -> Result<()> {
        match ConfigFile::find(Path::new(name), self.folder.as_deref(), self.settings.user_folder.as_deref()) {
            Ok(file) => self.file(&file),
            Err(error) if self.is_typed() => Err(error),
            Err(_) => {
                self.skip(format!("exec {name} (no such file)"));
                Ok(())
            }
        }
    }

    fn on_cvar(&mut self, name: &str, next: impl FnOnce(&Value) -> String) -> Result<()> {
        let Some(cvar) = self.known_cvar(name)? else { return Ok(()) };
        let value = next(&self.settings.value_of(cvar));
        self.set_cvar(cvar, &value)
    }

    /// The cvar that a command names. One that means nothing here is skipped, unless it was typed.
    fn known_cvar(&mut self, name: &str) -> Result<Option<&'static Cvar>> {
        match find_cvar(name) {
            Ok(cvar) => Ok(Some(cvar)),
            Err(error) if self.is_typed() => Err(error),
            Err(_) => {
                self.skip(name.to_lowercase());
                Ok(None)
            }
        }
    }

    fn set_by_name(&mut self, name: &str, value: &[&str]) -> Result<()> {
        let Some(cvar) = self.known_cvar(name)? else { return Ok(()) };
        self.cvar(cvar, value)
    }

    fn say(&mut self, text: &str) -> Result<()> {
        match text.trim().strip_prefix(['!', '/']) {
            Some(chat) => self.command(&format!("sm_{chat}").split_whitespace().collect::<Vec<_>>()),
            None => {
                self.effects.actions.push(Action::Say(text.to_owned()));
                Ok(())
            }
        }
    }
}

/// The value after the current one in the list, or the first. With no list, 0 becomes 1 and all else 0.
fn toggled(now: &Value, values: &[&str]) -> String {
    let values = if values.is_empty() { &["0", "1"] } else { values };
    let is_current = |text: &&str| match now {
        Value::Number(number) => text.parse() == Ok(*number),
        Value::Text(current) => current == text,
    };
    let next = values.iter().position(is_current).map_or(0, |index| (index + 1) % values.len());
    values[next].to_owned()
}

fn incremented(now: &Value, low: f64, high: f64, step: f64) -> String {
    // Adding in decimal digits, not to the stored float, keeps 0.1 + 0.1 + 0.1 at 0.3.
    let sum = (now.to_string().parse().unwrap_or(low) + step) as f32;
    let low = low as f32;
    let high = high as f32;
    let wrapped = if sum > high {
        low
    } else if sum < low {
        high
    } else {
        sum
    };
    wrapped.to_string()
}
