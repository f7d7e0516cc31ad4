//! The network and the board around a program: their flags, and the C that tells the runtime of them.

mod layout;
mod quantities;
mod source;
mod topology;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::value_parser;
use everypath_llvm::{Models, Target};

pub use self::layout::{Contents, Handler, Layout, Node, Range};
use self::quantities::Bounds;
use crate::flags;

const NETWORK: &str = "Network";
const FIRMWARE: &str = "Firmware";
/// Those of the flags in the help.
pub const HEADINGS: [&str; 2] = [NETWORK, FIRMWARE];
pub const LAYOUT_FLAG: &str = "layout";
pub const MOST_NODES: u8 = 64;
const MOST_OUTSIDE_PACKETS: u32 = 64;
/// That of UDP.
const LARGEST_PACKET: u32 = 65_507;

#[derive(clap::Args, Clone)]
#[group(id = "world-flags")]
pub struct Flags {
    /// Run this many copies of the program, as the nodes of a network
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MOST_NODES)))]
    #[arg(help_heading = NETWORK)]
    nodes: Option<u8>,
    /// Which nodes reach each other: full, line, ring, star, or links such as 0-1,1-2 [default: full]
    #[arg(long, value_name = "LINKS", help_heading = NETWORK)]
    topology: Option<String>,
    /// Lose up to this many packets on a path
    #[arg(long, value_name = "N", help_heading = NETWORK)]
    drop: Option<u8>,
    /// Deliver up to this many packets twice
    #[arg(long, value_name = "N", help_heading = NETWORK)]
    duplicate: Option<u8>,
    /// Deliver up to this many packets out of order
    #[arg(long, value_name = "N", help_heading = NETWORK)]
    reorder: Option<u8>,
    /// Reboot nodes up to this many times. They keep only persistent storage
    #[arg(long, value_name = "N", help_heading = NETWORK)]
    reboot: Option<u8>,
    /// Send node 0 symbolic packets of up to SIZE bytes from outside. Without --nodes it is the only node
    #[arg(long, num_args = 2, value_names = ["COUNT", "SIZE"], action = clap::ArgAction::Set)]
    #[arg(help_heading = NETWORK)]
    sym_packets: Option<Vec<u32>>,
    /// Wait for no time-out that is later than this on the network's clock [default: 1h]
    #[arg(long, value_name = "TIME", value_parser = flags::duration, help_heading = NETWORK)]
    max_virtual_time: Option<Duration>,
    /// Try deliveries in every order, also those that commute
    #[arg(long, hide = true)]
    every_order: bool,

    /// Compile for this machine, such as thumbv7m-none-eabi or riscv32 [default: this one]
    #[arg(long = "target", value_name = "TRIPLE", value_parser = Target::parse, help_heading = FIRMWARE)]
    triple: Option<Target>,
    /// Let up to this many interrupts fire on a path [default: 2]
    #[arg(long, value_name = "N", help_heading = FIRMWARE)]
    interrupts: Option<u8>,
    /// Cut the power up to this many times, each during a write to persistent memory
    #[arg(long, value_name = "N", help_heading = FIRMWARE)]
    power_loss: Option<u8>,
    /// The clock rate, or its range, such as 8MHz..48MHz [default: 16MHz]
    #[arg(long, value_name = "RANGE", value_parser = quantities::hertz, help_heading = FIRMWARE)]
    clock: Option<Bounds>,
    /// The supply voltage, or its range, such as 1.8V..3.6V [default: 3.3V]
    #[arg(long, value_name = "RANGE", value_parser = quantities::millivolts, help_heading = FIRMWARE)]
    voltage: Option<Bounds>,
    /// The file in which `check` passes on the nodes, memory and interrupts of a target
    #[arg(long = LAYOUT_FLAG, value_name = "FILE", hide = true)]
    layout: Option<PathBuf>,
}

/// What the flags mean for loading the program.
#[derive(Clone, Default)]
pub struct World {
    pub target: Option<Target>,
    pub models: Option<Models>,
}

pub struct Network {
    /// 0 without a network.
    pub nodes: usize,
    /// A row for each node. `None` if all reach all.
    links: Option<Vec<bool>>,
}

impl Flags {
    pub fn world(&self, run: &crate::run::Arguments) -> Result<World> {
        let layout = self.layout.as_deref().map(Layout::receive).transpose()?.unwrap_or_default();
        let network = self.network(&layout, run.merge)?;
        layout.check(network.nodes)?;
        let models = self.cause_of_models(&layout).map(|_| source::models(self, &network, &layout));
        Ok(World { target: self.triple.clone(), models })
    }

    /// Also refuses flags that do not fit together.
    pub fn network(&self, layout: &Layout, is_merging: bool) -> Result<Network> {
        if let Some(cause) = self.cause_of_models(layout).filter(|_| is_merging) {
            bail!("paths cannot be merged in a run with {cause}; leave out --merge");
        }
        if let Some(&[count, size]) = self.sym_packets.as_deref()
            && !((1..=MOST_OUTSIDE_PACKETS).contains(&count) && (1..=LARGEST_PACKET).contains(&size))
        {
            bail!(
                "--sym-packets takes a COUNT from 1 to {MOST_OUTSIDE_PACKETS}, and a SIZE from 1 to {LARGEST_PACKET}"
            );
        }
        let nodes = match (self.nodes.map(usize::from), layout.nodes.len()) {
            (None, 0) => self.sym_packets.is_some().into(),
            (Some(count), 0) | (None, count) => count,
            (Some(count), listed) if count == listed => count,
            (Some(count), listed) => {
                bail!("`nodes` is {count}, and the list of nodes has {listed}; remove `nodes`")
            }
        };
        if let Some(flag) = self.first_for_networks().filter(|_| nodes == 0) {
            bail!("{flag} needs a network; add --nodes N");
        }
        let links = self.topology.as_deref().map(|text| topology::links(text, nodes, layout)).transpose()?;
        Ok(Network { nodes, links: links.flatten() })
    }

    fn first_for_networks(&self) -> Option<&'static str> {
        first_given([
            ("--nodes", self.nodes.is_some()),
            ("--topology", self.topology.is_some()),
            ("--drop", self.drop.is_some()),
            ("--duplicate", self.duplicate.is_some()),
            ("--reorder", self.reorder.is_some()),
            ("--reboot", self.reboot.is_some()),
            ("--sym-packets", self.sym_packets.is_some()),
            ("--max-virtual-time", self.max_virtual_time.is_some()),
            ("--every-order", self.every_order),
        ])
    }

    /// The first reason for which the program starts within the models.
    fn cause_of_models(&self, layout: &Layout) -> Option<&'static str> {
        self.first_for_networks().or(first_given([
            ("a bare-metal --target", self.triple.as_ref().is_some_and(Target::is_bare_metal)),
            ("--interrupts", self.interrupts.is_some()),
            ("--power-loss", self.power_loss.is_some()),
            ("--clock", self.clock.is_some()),
            ("--voltage", self.voltage.is_some()),
            ("nodes, memory or interrupts", !layout.is_empty()),
        ]))
    }
}

fn first_given<const N: usize>(flags: [(&'static str, bool); N]) -> Option<&'static str> {
    flags.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
}
