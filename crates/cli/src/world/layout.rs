//! The nodes, memory ranges and interrupts that a target of the project file lists.

use std::fs;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use everypath_artifacts::wording::printable;
use serde::{Deserialize, Serialize};

const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 0, 1, 1);
const LAST_ADDRESS: u64 = 0xffff_ffff;
const RESERVED: [(u64, u64, &str); 2] =
    [(0x2800_0000, 0x2900_0000, "variables and the heap"), (0xf000_0000, 0xff00_0001, "stacks")];

#[derive(Default, Serialize, Deserialize)]
pub struct Layout {
    pub nodes: Vec<Node>,
    /// The target's own sources, which are part of each node's program.
    pub shared_files: Vec<PathBuf>,
    pub ranges: Vec<Range>,
    pub handlers: Vec<Handler>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    /// `file:line`, as in the other entries.
    pub place: String,
    pub address: Option<Ipv4Addr>,
    pub files: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub include_dirs: Vec<PathBuf>,
    pub clang_flags: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Range {
    pub name: String,
    pub place: String,
    /// The names or numbers of the nodes that have it. None means all.
    pub nodes: Vec<String>,
    pub start: u64,
    pub size: u64,
    pub contents: Contents,
}

#[derive(Serialize, Deserialize)]
pub enum Contents {
    Registers { read: Option<String>, write: Option<String> },
    Memory { fill: u8, is_persistent: bool },
}

#[derive(Serialize, Deserialize)]
pub struct Handler {
    pub function: String,
    pub place: String,
    /// As in a range.
    pub nodes: Vec<String>,
    pub priority: i32,
}

impl Layout {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.ranges.is_empty() && self.handlers.is_empty()
    }

    /// Whether any node has files or flags of its own.
    pub fn has_programs(&self) -> bool {
        let has_flags =
            |node: &Node| node.defines.len() + node.include_dirs.len() + node.clang_flags.len() > 0;
        self.nodes.iter().any(|node| !node.files.is_empty() || has_flags(node))
    }

    /// Writes the file that the process of a target gets.
    pub fn send(&self, scratch: &Path) -> Result<PathBuf> {
        let file = scratch.join("layout.json");
        fs::write(&file, serde_json::to_vec(self)?)
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    }

    pub(super) fn receive(file: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(file)?)?);
        read().with_context(|| format!("cannot read {}", file.display()))
    }

    /// Whether the entries fit together, in a network of this many nodes.
    pub fn check(&self, nodes: usize) -> Result<()> {
        self.check_nodes()?;
        let users = (self.ranges.iter().map(|range| (&range.place, &range.nodes)))
            .chain(self.handlers.iter().map(|handler| (&handler.place, &handler.nodes)));
        for (place, names) in users {
            for name in names {
                self.node_number(name, nodes).map_err(|error| anyhow!("{place}: {error}"))?;
            }
        }
        let ranges: Vec<_> =
            self.ranges.iter().map(|range| (range, self.node_set(&range.nodes, nodes))).collect();
        for (index, (range, own)) in ranges.iter().enumerate() {
            range.check(
                ranges[..index].iter().filter(|(_, set)| set & own != 0).map(|(earlier, _)| *earlier),
            )?;
        }
        for (index, Handler { function, place, nodes: names, .. }) in self.handlers.iter().enumerate() {
            let meets =
                |other: &Handler| self.node_set(&other.nodes, nodes) & self.node_set(names, nodes) != 0;
            if self.handlers[..index].iter().any(|other| other.function == *function && meets(other)) {
                bail!("{place}: the handler `{}` is listed twice; keep one", printable(function));
            }
        }
        Ok(())
    }

    fn check_nodes(&self) -> Result<()> {
        for (number, Node { name, place, .. }) in self.nodes.iter().enumerate() {
            if self.nodes[..number].iter().any(|other| other.name == *name) {
                bail!("{place}: two nodes are named `{name}`; rename one");
            }
            let address = self.address(number);
            if let Some(other) = (0..number).find(|&other| self.address(other) == address) {
                let other = &self.nodes[other].name;
                bail!(
                    "{place}: the nodes `{other}` and `{name}` both have the address {address}; change one"
                );
            }
        }
        Ok(())
    }

    pub(super) fn address(&self, node: usize) -> Ipv4Addr {
        let usual = Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + node as u32);
        self.nodes.get(node).and_then(|node| node.address).unwrap_or(usual)
    }

    pub(super) fn node_number(&self, name: &str, nodes: usize) -> Result<usize> {
        let named = self.nodes.iter().position(|node| node.name == name);
        named.or(name.parse().ok().filter(|&number| number < nodes)).ok_or_else(|| {
            let names: Vec<_> = self.nodes.iter().map(|node| &node.name[..]).collect();
            let known = match nodes {
                0 => "the target has no network".into(),
                _ if names.is_empty() => format!("the nodes are 0 to {}", nodes - 1),
                _ => format!("the nodes are {}, or 0 to {}", names.join(", "), nodes - 1),
            };
            anyhow!("there is no node `{}`; {known}", printable(name))
        })
    }

    /// A bit for each of these nodes, or for all if none is named. A program that runs alone is node 0.
    pub(super) fn node_set(&self, names: &[String], nodes: usize) -> u64 {
        let numbers = names.iter().filter_map(|name| self.node_number(name, nodes).ok());
        if names.is_empty() { u64::MAX } else { numbers.fold(0, |set, number| set | 1 << number) }
    }
}

impl Range {
    /// `earlier` are the ranges that share a node with it.
    fn check<'a>(&self, earlier: impl Iterator<Item = &'a Range>) -> Result<()> {
        let (place, name, end) = (&self.place, printable(&self.name), self.start.saturating_add(self.size));
        if end > LAST_ADDRESS {
            bail!(
                "{place}: the range `{name}` must end before the byte at {LAST_ADDRESS:#x}; move or shorten it"
            );
        }
        if let Some((first, limit, purpose)) =
            RESERVED.into_iter().find(|own| own.0 < end && self.start < own.1)
        {
            bail!(
                "{place}: the range `{name}` overlaps {first:#x} to {:#x}, where everypath keeps {purpose}; move it",
                limit - 1
            );
        }
        for other in earlier {
            if other.name == self.name {
                bail!("{place}: two ranges are named `{name}`; rename one");
            }
            if other.start < end && self.start < other.start + other.size {
                let (other, first) = (printable(&other.name), other.start.max(self.start));
                bail!(
                    "{place}: the ranges `{other}` and `{name}` overlap at {first:#x}; move or shorten one"
                );
            }
        }
        Ok(())
    }
}
