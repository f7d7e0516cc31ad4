//! Reads a target's tables of nodes, memory ranges and interrupts.

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use everypath_artifacts::wording::printable;

use super::document::{Entry, advice};
use super::target::values;
use crate::function::rust::is_rust;
use crate::world::{Contents, Handler, Layout, MOST_NODES, Node, Range};

pub const KEYS: [&str; 3] = ["node", "memory", "interrupt"];
const NODE_KEYS: [&str; 6] = ["name", "address", "sources", "define", "include", "clang-flag"];
const RANGE_KEYS: [&str; 9] =
    ["name", "start", "size", "kind", "read", "write", "fill", "persistent", "nodes"];
const HANDLER_KEYS: [&str; 3] = ["handler", "priority", "nodes"];
const KINDS: [&str; 2] = ["registers", "plain"];
/// Of ranges, and of interrupts.
const MOST_ENTRIES: usize = 256;

/// Gives the files that the items of `sources` stand for.
type Finder<'f> = &'f dyn Fn(&[Entry]) -> Result<Vec<PathBuf>>;

pub fn read(entries: &[&Entry], shared_files: Vec<PathBuf>, find: Finder) -> Result<Layout> {
    let tables = |key: &str, known: &[&str], most: usize| {
        let items: Vec<_> =
            entries.iter().filter(|entry| entry.key == key).flat_map(|entry| entry.items()).collect();
        match items.get(most) {
            Some(extra) => Err(extra.fault(&format!("a target can have at most {most} of these"))),
            None => items.into_iter().map(|item| Table::new(item, known)).collect::<Result<Vec<_>>>(),
        }
    };
    let nodes = tables("node", &NODE_KEYS, MOST_NODES.into())?;
    let layout = Layout {
        nodes: nodes.iter().map(|table| node(table, find)).collect::<Result<_>>()?,
        shared_files,
        ranges: tables("memory", &RANGE_KEYS, MOST_ENTRIES)?.iter().map(range).collect::<Result<_>>()?,
        handlers: tables("interrupt", &HANDLER_KEYS, MOST_ENTRIES)?
            .iter()
            .map(handler)
            .collect::<Result<_>>()?,
    };
    for (table, node) in nodes.iter().zip(&layout.nodes) {
        let files: Vec<_> = node.files.iter().chain(&layout.shared_files).collect();
        if files.is_empty() {
            return Err(table.whole.fault(&format!("neither `{}` nor its target has `sources`", node.name)));
        }
        if layout.has_programs() && files.iter().any(|file| is_rust(file)) {
            return Err(table.whole.fault(
                "with Rust, all nodes run the target's one program; let it choose by `everypath_node_id`",
            ));
        }
    }
    Ok(layout)
}

fn node(table: &Table, find: Finder) -> Result<Node> {
    let entry = table.required("name")?;
    let name = entry.string()?;
    let is_plain = |character: char| character.is_alphanumeric() || character == '_';
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_plain) {
        return Err(entry
            .fault("links are written with these names, so use a letter, and then letters, digits or `_`"));
    }
    Ok(Node {
        name: name.into(),
        place: entry.place(),
        address: table.get("address").map(address).transpose()?,
        files: find(&table.get("sources").map(Entry::items).unwrap_or_default())?,
        defines: table.list("define")?,
        include_dirs: table.list("include")?.into_iter().map(Into::into).collect(),
        clang_flags: table.list("clang-flag")?,
    })
}

fn address(entry: &Entry) -> Result<Ipv4Addr> {
    let is_of_one_node = |address: &Ipv4Addr| {
        !(address.is_unspecified() || address.is_broadcast() || address.is_multicast())
            && *address != Ipv4Addr::LOCALHOST
    };
    let address = entry.string()?.parse().ok().filter(is_of_one_node);
    address
        .ok_or_else(|| entry.fault("expected an IPv4 address that one node alone can have, such as 10.0.0.1"))
}

fn range(table: &Table) -> Result<Range> {
    let (name, kind) = (table.required("name")?, table.required("kind")?);
    let function = |key| table.get(key).map(|entry| entry.string().map(String::from)).transpose();
    let (contents, foreign) = match kind.string()? {
        "registers" => (
            Contents::Registers { read: function("read")?, write: function("write")? },
            ["fill", "persistent"],
        ),
        "plain" => {
            let fill = table.get("fill").map(|fill| number(fill, 0..=0xff)).transpose()?.unwrap_or(0) as u8;
            let switch =
                |entry: &Entry| entry.value.as_bool().ok_or_else(|| entry.fault("expected true or false"));
            let is_persistent = table.get("persistent").map(switch).transpose()?.unwrap_or(false);
            (Contents::Memory { fill, is_persistent }, ["read", "write"])
        }
        other => {
            return Err(kind.fault(&format!(
                "memory cannot be `{}`; {}",
                printable(other),
                advice(other, &KINDS)
            )));
        }
    };
    if let Some(entry) = foreign.into_iter().find_map(|key| table.get(key)) {
        return Err(entry.fault(&format!("a range of the kind `{}` has no such key", kind.string()?)));
    }
    Ok(Range {
        name: name.string()?.into(),
        place: name.place(),
        nodes: table.nodes()?,
        start: number(table.required("start")?, 0..=u32::MAX.into())? as u64,
        size: size(table.required("size")?)?,
        contents,
    })
}

/// A number of bytes, or text with a unit.
fn size(entry: &Entry) -> Result<u64> {
    let Some(text) = entry.value.as_str() else { return Ok(number(entry, 1..=u32::MAX.into())? as u64) };
    let size = crate::flags::bytes(text).ok().filter(|_| text.ends_with(char::is_alphabetic));
    size.ok_or_else(|| entry.fault("expected a number of bytes with no quotes, or a size such as \"64K\""))
}

fn handler(table: &Table) -> Result<Handler> {
    let function = table.required("handler")?;
    let priority = table.get("priority").map(|entry| number(entry, i16::MIN.into()..=i16::MAX.into()));
    Ok(Handler {
        function: function.string()?.into(),
        place: function.place(),
        nodes: table.nodes()?,
        priority: priority.transpose()?.unwrap_or(0) as i32,
    })
}

fn number(entry: &Entry, range: RangeInclusive<i128>) -> Result<i128> {
    let number = Some(entry.integer()?).filter(|number| range.contains(number));
    number.ok_or_else(|| entry.fault(&format!("expected a number from {} to {}", range.start(), range.end())))
}

struct Table<'a> {
    whole: Entry<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Table<'a> {
    fn new(whole: Entry<'a>, known: &[&str]) -> Result<Self> {
        let entries = whole.table()?;
        match entries.iter().find(|entry| !known.contains(&entry.key)) {
            Some(entry) => Err(entry.unknown(known)),
            None => Ok(Self { whole, entries }),
        }
    }

    fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    fn required(&self, key: &str) -> Result<&Entry<'a>> {
        self.get(key).ok_or_else(|| self.whole.fault(&format!("this table needs the key `{key}`")))
    }

    fn list(&self, key: &str) -> Result<Vec<String>> {
        self.get(key).map_or(Ok(Vec::new()), values)
    }

    fn nodes(&self) -> Result<Vec<String>> {
        match self.get("nodes") {
            Some(entry) if entry.items().is_empty() => {
                Err(entry.fault("name a node, or remove the key to mean all"))
            }
            _ => self.list("nodes"),
        }
    }
}
