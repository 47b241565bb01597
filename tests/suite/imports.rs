//! Reads the sources, and holds them to the layers that docs/architecture.md describes.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

/// A path from the crate's root, such as `["client", "play", "tick"]`.
type ModulePath = Vec<String>;
/// The text of each module that has a file, and the modules that each one uses.
type Sources = BTreeMap<ModulePath, String>;
type Imports = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

static COMMENT_OR_STRING: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?s)//[^\n]*|'\\?"'|"(?:[^"\\]|\\.)*""#));
static USE: LazyLock<Regex> = LazyLock::new(|| regex(r"\buse ([^;]+);"));
static INLINE_PATH: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[a-z_]\w*(?:::\w+)+"));
static INNERMOST_GROUP: LazyLock<Regex> = LazyLock::new(|| regex(r"([\w:]*)\{([^{}]*)\}"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

fn module_path(text: &str) -> ModulePath {
    text.split("::").map(str::to_owned).collect()
}

fn read_sources(folder: &Path, module: &[String], sources: &mut Sources) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let child = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_sources(&path, &child, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(path).unwrap();
            // In unit tests, `super` is the file itself.
            let (code, _unit_tests) = text.split_once("#[cfg(test)]").unwrap_or((&text, ""));
            sources.insert(child, COMMENT_OR_STRING.replace_all(code, "").into());
        }
    }
}

/// The paths of a file's `use` lines, with their braces multiplied out.
fn used_paths(text: &str) -> Vec<ModulePath> {
    let mut paths = Vec::new();
    for found in USE.captures_iter(text) {
        let mut tree = found[1].to_owned();
        while let Some(group) = INNERMOST_GROUP.captures(&tree) {
            let members = group[2].split(',').map(str::trim).filter(|member| !member.is_empty());
            let flat: Vec<_> = members.map(|member| format!("{}{member}", &group[1])).collect();
            tree = tree.replacen(&group[0], &flat.join(","), 1);
        }
        paths.extend(tree.split(',').filter_map(|path| path.split_whitespace().next()).map(module_path));
    }
    paths
}

/// The module that defines what `path` names when written in `from`, through any re-exports. `None` for other crates.
fn resolve(sources: &Sources, from: &[String], path: &[String]) -> Option<ModulePath> {
    let mut module = from.to_vec();
    for (index, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if sources.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let exported = used_paths(sources.get(&module)?).into_iter().find(|used| used.last() == Some(name));
                return exported.and_then(|used| resolve(sources, &module, &used)).or(Some(module));
            }
        }
    }
    Some(module)
}

fn imports_of(sources: &Sources) -> Imports {
    let uses = |(module, text): (&ModulePath, &String)| {
        let mut paths = used_paths(text);
        // After `use a::b`, `b::c` is `a::b::c`.
        let inline = INLINE_PATH
            .find_iter(&USE.replace_all(text, ""))
            .map(|path| module_path(path.as_str()))
            .collect::<Vec<_>>();
        for path in inline {
            let named = |used: &&ModulePath| used.iter().rfind(|name| *name != "self") == path.first();
            paths.push(paths.iter().find(named).map_or(path.clone(), |used| [used, &path[1..]].concat()));
        }
        let used = paths.iter().filter_map(|path| resolve(sources, module, path));
        (module.clone(), used.filter(|used| used != module).collect())
    };
    sources.iter().map(uses).collect()
}

static IMPORTS: LazyLock<Imports> = LazyLock::new(|| {
    let mut sources = Sources::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    imports_of(&sources)
});

/// The imports within `client`, with every module cut to its first `depth` names.
fn client_imports(imports: &Imports, depth: usize) -> Imports {
    let cut = |module: &ModulePath| module.iter().take(depth).cloned().collect::<ModulePath>();
    let in_client = |module: &&ModulePath| module.first().is_some_and(|room| room == "client");
    let mut merged = Imports::new();
    for (module, used) in imports.iter().filter(|(module, _)| in_client(module)) {
        let others = used.iter().filter(in_client).map(cut).filter(|used| *used != cut(module));
        merged.entry(cut(module)).or_default().extend(others);
    }
    merged
}

/// Takes away the modules that use nothing left, or that nothing left uses. What remains lies on or between circles.
fn circles(mut imports: Imports) -> Vec<String> {
    loop {
        let left = imports.clone();
        imports.retain(|module, used| {
            used.retain(|used| left.contains_key(used));
            !used.is_empty() && left.values().any(|used| used.contains(module))
        });
        if imports == left {
            let pairs = imports.iter().flat_map(|(module, used)| used.iter().map(move |used| (module, used)));
            return pairs.map(|(module, used)| format!("{} uses {}", module.join("::"), used.join("::"))).collect();
        }
    }
}

#[test]
fn no_files_or_folders_of_the_client_import_each_other() {
    assert!(IMPORTS[&module_path("client::orders")].contains(&module_path("client::play::practice")));
    for depth in [2, 3, usize::MAX] {
        let circles = circles(client_imports(&IMPORTS, depth));
        assert!(circles.is_empty(), "a circle of imports:\n{}", circles.join("\n"));
    }
}

#[test]
fn the_maps_entities_and_the_timer_use_neither_each_other_nor_the_tick_that_runs_them() {
    for (part, other) in [("entities", "timer"), ("timer", "entities")] {
        let files = IMPORTS.iter().filter(|(module, _)| module.starts_with(&module_path(&format!("game::{part}"))));
        let used: BTreeSet<&ModulePath> = files.flat_map(|(_, used)| used).collect();
        assert!(used.contains(&module_path("game::avatar")));
        for forbidden in [other, "state", "tick", "simulation"] {
            let forbidden = module_path(&format!("game::{forbidden}"));
            assert!(!used.iter().any(|module| module.starts_with(&forbidden)), "{part} uses {forbidden:?}");
        }
    }
}

#[test]
fn each_room_uses_only_those_above_it_in_the_architecture_page() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/architecture.md")).unwrap();
    let rooms: Vec<_> = regex(r"(?m)^\| `(\w+)` \|").captures_iter(&page).map(|row| row[1].to_owned()).collect();
    let place = |module: &ModulePath| {
        let place = rooms.iter().position(|room| *room == module[0]);
        place.unwrap_or_else(|| panic!("docs/architecture.md has no row for `{}`", module[0]))
    };
    let is_in_a_room = |module: &&ModulePath| module.first().is_some_and(|room| room != "lib" && room != "main");
    let mut upward = Vec::new();
    for (module, used) in IMPORTS.iter().filter(|(module, _)| is_in_a_room(module)) {
        let below = used.iter().filter(is_in_a_room).filter(|used| place(used) > place(module));
        upward.extend(below.map(|used| format!("{} uses {}", module.join("::"), used.join("::"))));
    }
    assert!(upward.is_empty(), "{}", upward.join("\n"));
}

#[test]
fn a_circle_is_found_through_braces_re_exports_and_inline_paths() {
    let files = [
        ("client", ""),
        ("client::a", "pub use one::One;"),
        ("client::a::one", "use crate::{client::{b::{self}}, files::Error}; fn f() { b::two::g() }"),
        ("client::b", ""),
        ("client::b::two", "fn g() { super::super::a::One::new(); }"),
        ("client::c", "use super::a::One;"),
    ];
    let imports = imports_of(&files.map(|(module, text)| (module_path(module), text.to_owned())).into());
    assert_eq!(circles(client_imports(&imports, 2)), ["client::a uses client::b", "client::b uses client::a"]);
    assert_eq!(
        circles(client_imports(&imports, usize::MAX)),
        ["client::a::one uses client::b::two", "client::b::two uses client::a::one"]
    );
}
