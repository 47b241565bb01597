//! Where each item and field lies in a RON map's text. The parser keeps no places, so the text is scanned again.

use crate::files::{limits, parse_ron};
use serde::de::DeserializeOwned;
use std::ops::Range;

/// A value, with the name before it if it is a field. All places are byte offsets.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Empty for an element of a list or a tuple.
    pub label: Range<usize>,
    pub value: Range<usize>,
    /// What its brackets enclose.
    pub inside: Range<usize>,
    /// The comma that follows it.
    pub comma: Option<usize>,
    pub children: Vec<Node>,
}

/// The tree of a text that the parser has accepted. Items are numbered in the order in which they begin.
#[derive(Clone, Debug)]
pub struct Outline {
    pub text: String,
    pub root: Node,
    items: Vec<ItemPath>,
}

#[derive(Clone, Debug)]
struct ItemPath {
    /// The group or entity around it.
    parent: Option<usize>,
    /// Its place in that one's `items`.
    position: usize,
}

impl Outline {
    pub fn of(text: String) -> Self {
        let root = Scanner { text: &text, at: 0 }.node(0);
        let mut outline = Self { text, root, items: Vec::new() };
        let mut items = Vec::new();
        outline.number_items(&outline.root, None, &mut items);
        outline.items = items;
        outline
    }

    fn number_items(&self, holder: &Node, parent: Option<usize>, items: &mut Vec<ItemPath>) {
        let Some(list) = self.field(holder, "items") else { return };
        for (position, item) in list.children.iter().enumerate() {
            items.push(ItemPath { parent, position });
            self.number_items(item, Some(items.len() - 1), items);
        }
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn item(&self, item: usize) -> &Node {
        let ItemPath { parent, position } = self.items[item];
        &self.list_in(parent).children[position]
    }

    pub fn parent(&self, item: usize) -> Option<usize> {
        self.items[item].parent
    }

    /// An item, or the map itself.
    pub fn holder(&self, item: Option<usize>) -> &Node {
        item.map_or(&self.root, |item| self.item(item))
    }

    /// The `items` of a group or entity that has some, or of the map.
    pub fn list_in(&self, holder: Option<usize>) -> &Node {
        self.field(self.holder(holder), "items").unwrap_or(&self.root)
    }

    /// The number of the first item that begins after this one has ended.
    pub fn item_after(&self, item: usize) -> usize {
        let is_inside = |later: usize| self.parent(later).is_some_and(|parent| parent >= item);
        (item + 1..self.item_count()).find(|&later| !is_inside(later)).unwrap_or(self.item_count())
    }

    /// `Ramp`, `Box` and so on.
    pub fn kind(&self, item: usize) -> &str {
        self.first_word(self.item(item))
    }

    fn first_word(&self, node: &Node) -> &str {
        let value = self.text[node.value.clone()].trim_start_matches("r#");
        value.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default()
    }

    pub fn field<'a>(&self, node: &'a Node, name: &str) -> Option<&'a Node> {
        node.children.iter().find(|child| self.text[child.label.clone()].trim_start_matches("r#") == name)
    }

    pub fn has(&self, item: usize, name: &str) -> bool {
        self.field(self.item(item), name).is_some_and(|field| self.first_word(field) != "None")
    }

    /// A field of an item or of the map, if it is there and of this type.
    pub fn value<T: DeserializeOwned>(&self, item: Option<usize>, name: &str) -> Option<T> {
        self.parsed(self.field(self.holder(item), name)?)
    }

    pub fn parsed<T: DeserializeOwned>(&self, node: &Node) -> Option<T> {
        parse_ron::<Option<T>>(&self.text[node.value.clone()]).ok()?
    }

    /// The line on which each item begins, from 1.
    pub fn item_lines(&self) -> Vec<u32> {
        let mut lines = Vec::new();
        let mut line = 1;
        let mut counted_to = 0;
        for item in 0..self.item_count() {
            let start = self.item(item).value.start;
            line += self.text[counted_to..start].matches('\n').count() as u32;
            counted_to = start;
            lines.push(line);
        }
        lines
    }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl Scanner<'_> {
    /// Reads up to the next comma or closing bracket.
    fn node(&mut self, depth: usize) -> Node {
        let mut node = self.empty_node();
        while let Some(letter) = self.next_letter() {
            match letter {
                ',' | ')' | ']' | '}' => break,
                ':' => {
                    self.at += 1;
                    node = Node { label: node.value, ..self.empty_node() };
                    continue;
                }
                '(' | '[' | '{' if depth <= limits::NESTING => self.read_brackets(&mut node, depth),
                _ => self.skip_word(),
            }
            node.value.end = self.at;
        }
        node
    }

    fn empty_node(&mut self) -> Node {
        self.skip_blanks();
        Node { label: self.at..self.at, value: self.at..self.at, ..Node::default() }
    }

    fn read_brackets(&mut self, node: &mut Node, depth: usize) {
        self.at += 1;
        node.inside = self.at..self.text.len();
        node.children.clear();
        while let Some(letter) = self.next_letter() {
            match letter {
                ')' | ']' | '}' => {
                    node.inside.end = self.at;
                    self.at += 1;
                    return;
                }
                ',' => {
                    if let Some(last) = node.children.last_mut() {
                        last.comma = Some(self.at);
                    }
                    self.at += 1;
                }
                _ => node.children.push(self.node(depth + 1)),
            }
        }
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// The next letter that is no blank and in no comment.
    fn next_letter(&mut self) -> Option<char> {
        self.skip_blanks();
        self.rest().chars().next()
    }

    fn skip_blanks(&mut self) {
        /// RON takes the two marks of direction for blanks, and a file may begin with a byte-order mark.
        const INVISIBLE: [char; 3] = ['\u{200e}', '\u{200f}', '\u{feff}'];
        loop {
            self.skip_while(|letter| letter.is_whitespace() || INVISIBLE.contains(&letter));
            if self.rest().starts_with("//") {
                self.skip_while(|letter| letter != '\n' && letter != '\r');
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment();
            } else {
                return;
            }
        }
    }

    /// These nest.
    fn skip_block_comment(&mut self) {
        let mut depth = 0;
        while !self.rest().is_empty() {
            if self.skip("/*") {
                depth += 1;
            } else if self.skip("*/") {
                depth -= 1;
            } else {
                self.skip_letter();
            }
            if depth == 0 {
                return;
            }
        }
    }

    /// A text in quotes, or else one letter.
    fn skip_word(&mut self) {
        if self.skip("\"") {
            return self.skip_rest_of_text();
        }
        let after_r = self.rest().strip_prefix('r').unwrap_or_default();
        let hashes = after_r.len() - after_r.trim_start_matches('#').len();
        if after_r[hashes..].starts_with('"') {
            let closer = format!("\"{}", "#".repeat(hashes));
            self.at += "r\"".len() + hashes;
            self.at += self.rest().find(&closer).map_or(self.rest().len(), |end| end + closer.len());
        } else {
            self.skip_letter();
        }
    }

    fn skip_rest_of_text(&mut self) {
        while !self.rest().is_empty() && !self.skip("\"") {
            self.skip("\\");
            self.skip_letter();
        }
    }

    fn skip(&mut self, expected: &str) -> bool {
        let is_there = self.rest().starts_with(expected);
        if is_there {
            self.at += expected.len();
        }
        is_there
    }

    fn skip_letter(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(is_skipped).len();
    }
}
