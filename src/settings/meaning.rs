//! Tells the commands that do something here from those that only CS:S knows, without running them.

use super::commands::{ConsoleCommand, Meaning, Word};
use super::script::statements;
use super::{Control, Settings, all_cvars};
use std::collections::BTreeSet;

/// Whether any of `commands`, or of the aliases that they call, does something in this game.
pub(super) fn does_something(settings: &Settings, commands: &str) -> bool {
    let mut unread = vec![commands];
    let mut called = BTreeSet::new();
    while let Some(text) = unread.pop() {
        for statement in statements(text) {
            let name = called_name(&statement.words);
            if let Some(alias_text) = settings.alias(&name) {
                let is_first_call = called.insert(name);
                if is_first_call {
                    unread.push(alias_text);
                }
            } else if is_known(&name, &statement.words[1..]) {
                return true;
            }
        }
    }
    false
}

/// The name of the command that a statement runs, which for `say !r` is `sm_r`.
fn called_name(words: &[&str]) -> String {
    let name = words[0].to_lowercase();
    let is_say = matches!(ConsoleCommand::find(&name).map(|command| command.meaning), Some(Meaning::Word(Word::Say)));
    if is_say
        && let Some(text) = words.get(1)
        && let Some(first_word) = text.split_whitespace().next()
        && let Some(timer_command) = first_word.strip_prefix(['!', '/'])
    {
        return format!("sm_{}", timer_command.to_lowercase());
    }
    name
}

fn is_known(name: &str, arguments: &[&str]) -> bool {
    let is_cvar = |name: &str| all_cvars().any(|cvar| cvar.name.eq_ignore_ascii_case(name));
    if let Some(control) = name.strip_prefix(['+', '-']) {
        return Control::NAMES.iter().any(|(known, _)| *known == control);
    }
    match ConsoleCommand::find(name).map(|command| command.meaning) {
        // A line of chat is not worth one of the game's own keys.
        Some(Meaning::Word(Word::Say | Word::Wait)) => false,
        Some(Meaning::Word(Word::Toggle | Word::Increment | Word::SetCvar)) => {
            arguments.first().is_some_and(|name| is_cvar(name))
        }
        Some(_) => true,
        None => is_cvar(name),
    }
}
