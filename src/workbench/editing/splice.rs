//! Changes to a RON text that leave its comments, its layout and its line endings as they are.

use crate::collision::Vec3;
use crate::map::native::{Node, Outline};
use std::ops::Range;

const INDENT: &str = "    ";
const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// With at most three decimals.
pub fn number_text(number: f32) -> String {
    let rounded = (f64::from(number) * 1e3).round() / 1e3;
    // Adding zero turns -0 into 0.
    (rounded as f32 + 0.0).to_string()
}

pub fn triple_text(triple: Vec3) -> String {
    format!("({})", triple.to_array().map(number_text).join(", "))
}

pub fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any text can be written")
}

/// A text that is being changed. An `item` of `None` stands for the map itself.
pub(super) struct Splicer {
    pub outline: Outline,
}

/// Text to put in place of some.
type Replacement = (Range<usize>, String);

impl Splicer {
    pub fn set(&mut self, item: Option<usize>, name: &str, value: &str) {
        let holder = self.outline.holder(item);
        if let Some(field) = self.outline.field(holder, name) {
            let value = self.indented(value, self.indent_of(field));
            return self.replace(vec![(field.value.clone(), value)]);
        }
        // A list of items is long, so it stays last.
        let items = self.outline.field(holder, "items").map_or(usize::MAX, |items| items.label.start);
        let replacements = match holder.children.iter().rfind(|field| field.label.start < items) {
            Some(last) => self.insertion_after(last, &self.indented(&format!("{name}: {value}"), self.indent_of(last))),
            None => vec![(holder.inside.start..holder.inside.start, format!("{name}: {value}, "))],
        };
        self.replace(replacements);
    }

    pub fn set_number(&mut self, item: usize, name: &str, number: f32) {
        self.set(Some(item), name, &number_text(number));
    }

    /// For a field that all of these items have.
    pub fn replace_in_each(&mut self, items: impl Iterator<Item = usize>, name: &str, value: &str) {
        let fields = items.filter_map(|item| self.outline.field(self.outline.item(item), name));
        self.replace(fields.map(|field| (field.value.clone(), value.to_owned())).collect());
    }

    pub fn unset(&mut self, item: Option<usize>, name: &str) {
        let holder = self.outline.holder(item);
        if let Some(field) = self.outline.field(holder, name) {
            self.replace(vec![(self.extent_of(holder, field), String::new())]);
        }
    }

    /// Changes one number of each triple in a field. A field that is missing counts as zeros.
    pub fn change_triples(&mut self, item: usize, name: &str, axis: usize, change: impl Fn(f32) -> f32) {
        let Some(field) = self.outline.field(self.outline.item(item), name) else {
            return self.set(Some(item), name, &triple_text(Vec3::AXES[axis] * change(0.0)));
        };
        let mut replacements = Vec::new();
        let mut waiting = vec![field];
        while let Some(node) = waiting.pop() {
            let Some(number) = node.children.get(axis).filter(|_| is_a_triple(node)) else {
                waiting.extend(&node.children);
                continue;
            };
            let old = self.outline.parsed::<f32>(number).unwrap_or_default();
            if change(old) != old {
                replacements.push((number.value.clone(), number_text(change(old))));
            }
        }
        self.replace(replacements);
    }

    /// Puts an item, which may have several lines, after another. Gives its number.
    pub fn insert_after(&mut self, sibling: usize, text: &str) -> usize {
        let text = self.indented(text, self.indent_of(self.outline.item(sibling)));
        self.insert_as_it_is(sibling, &text)
    }

    pub fn duplicate(&mut self, item: usize) -> usize {
        let text = self.outline.text[self.outline.item(item).value.clone()].to_owned();
        self.insert_as_it_is(item, &text)
    }

    fn insert_as_it_is(&mut self, sibling: usize, text: &str) -> usize {
        let number = self.outline.item_after(sibling);
        self.replace(self.insertion_after(self.outline.item(sibling), text));
        number
    }

    /// Puts an item at the end of the map. Gives its number.
    pub fn append(&mut self, text: &str) -> usize {
        let last = (0..self.outline.item_count()).rfind(|&item| self.outline.parent(item).is_none());
        if let Some(last) = last {
            return self.insert_after(last, text);
        }
        let list = self.outline.list_in(None);
        let outer = self.indent_of(list);
        let line = self.indented(&format!("\n{text},"), &format!("{outer}{INDENT}"));
        let is_on_one_line = !self.outline.text[list.inside.clone()].contains(LINE_ENDS);
        let closing = if is_on_one_line { self.indented("\n", outer) } else { String::new() };
        self.replace(vec![(list.inside.start..list.inside.start, line + &closing)]);
        0
    }

    pub fn remove(&mut self, item: usize) {
        let list = self.outline.list_in(self.outline.parent(item));
        self.replace(vec![(self.extent_of(list, self.outline.item(item)), String::new())]);
    }

    pub fn wrap(&mut self, item: usize, opening: &str, closing: &str) {
        let Range { start, end } = self.outline.item(item).value;
        self.replace(vec![(start..start, opening.to_owned()), (end..end, closing.to_owned())]);
    }

    /// On a line of its own if `node` has one, and after the comment that ends that line.
    fn insertion_after(&self, node: &Node, text: &str) -> Vec<Replacement> {
        let end = node.value.end;
        let past_comma = node.comma.map_or(end, |comma| comma + 1);
        let rest = self.rest_of_line(past_comma);
        let remark = rest.trim_start_matches(BLANKS);
        if !self.begins_its_line(node) || !(remark.is_empty() || remark.starts_with("//")) {
            return vec![(end..end, format!(", {text}"))];
        }
        let line_end = past_comma + rest.len();
        let line = format!("{}{text},", self.indented("\n", self.indent_of(node)));
        let missing_comma = if node.comma.is_none() { "," } else { "" };
        vec![(end..end, missing_comma.to_owned()), (line_end..line_end, line)]
    }

    /// What goes when a child is removed: its comma too, and its lines if it has them to itself.
    fn extent_of(&self, holder: &Node, child: &Node) -> Range<usize> {
        let text = &self.outline.text;
        let start = child.label.start;
        let end = child.comma.map_or(child.value.end, |comma| comma + 1);
        let rest = self.rest_of_line(end);
        if self.begins_its_line(child) && rest.trim_matches(BLANKS).is_empty() {
            let line_end = end + rest.len();
            let line_break = if text[line_end..].starts_with("\r\n") { 2 } else { 1 };
            return start - self.indent_of(child).len()..(line_end + line_break).min(text.len());
        }
        let comma_before = holder.children.iter().filter_map(|other| other.comma).rfind(|&comma| comma < start);
        match comma_before {
            Some(comma) if child.comma.is_none() && text[comma + 1..start].trim_matches(BLANKS).is_empty() => {
                comma..end
            }
            _ => start..end + rest.len() - rest.trim_start_matches(BLANKS).len(),
        }
    }

    fn rest_of_line(&self, from: usize) -> &str {
        self.outline.text[from..].split(LINE_ENDS).next().unwrap_or_default()
    }

    fn line_before(&self, node: &Node) -> &str {
        self.outline.text[..node.label.start].rsplit(LINE_ENDS).next().unwrap_or_default()
    }

    fn indent_of(&self, node: &Node) -> &str {
        let line = self.line_before(node);
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    fn begins_its_line(&self, node: &Node) -> bool {
        self.line_before(node) == self.indent_of(node)
    }

    /// With the file's own line ending, and each line but the first moved in.
    fn indented(&self, text: &str, indent: &str) -> String {
        let line_end = if self.outline.text.contains("\r\n") { "\r\n" } else { "\n" };
        text.replace('\n', &format!("{line_end}{indent}"))
    }

    /// They may not overlap. Those at one place keep their order.
    fn replace(&mut self, mut replacements: Vec<Replacement>) {
        replacements.sort_by_key(|(range, _)| range.start);
        let mut text = std::mem::take(&mut self.outline.text);
        for (range, new) in replacements.into_iter().rev() {
            text.replace_range(range, &new);
        }
        self.outline = Outline::of(text);
    }
}

fn is_a_triple(node: &Node) -> bool {
    node.children.len() == 3 && node.children.iter().all(|child| child.children.is_empty())
}
