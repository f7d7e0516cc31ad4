//! The order of blocks, and the jumps between them.

use everypath_arith::CompareOp;
use everypath_ir::{Op, Operand, Slot, Switch, Width};
use rustc_hash::FxHashMap;

use super::builder::{Builder, Label};
use super::function::Lowering;
use super::{Lowered, Scalars};
use crate::binding::{BasicBlock, Value, opcode};

pub struct Graph {
    /// The reachable blocks in reverse postorder, so that a value is lowered before its uses.
    pub order: Vec<BasicBlock>,
    nodes: FxHashMap<BasicBlock, Node>,
    current: BasicBlock,
    /// Set when the next block just goes on from the last op, as part of the same `Block`.
    runs_on: bool,
}

struct Node {
    label: Label,
    incoming_edges: u32,
}

impl Graph {
    pub fn new(entry: BasicBlock, code: &mut Builder) -> Self {
        let mut nodes = FxHashMap::default();
        let mut order = Vec::new();
        let mut path = vec![(entry, entry.terminator().successor_count())];
        while let Some((block, unvisited)) = path.last_mut() {
            // Visiting the last successor first puts the first right after its branch.
            let Some(index) = unvisited.checked_sub(1) else {
                order.push(*block);
                path.pop();
                continue;
            };
            *unvisited = index;
            let successor = block.terminator().successor(index);
            let node = nodes.entry(successor).or_insert_with(|| {
                path.push((successor, successor.terminator().successor_count()));
                Node { label: code.label(), incoming_edges: 0 }
            });
            node.incoming_edges += 1;
        }
        order.reverse();
        Self { order, nodes, current: entry, runs_on: true }
    }

    pub fn label(&self, block: BasicBlock) -> Label {
        self.nodes[&block].label
    }
}

/// The targets of one branch. An edge that sets phis gets a stub, which follows the branch.
#[derive(Default)]
struct Edges {
    labels: FxHashMap<BasicBlock, Label>,
    stubs: Vec<(Label, BasicBlock)>,
}

impl Lowering<'_> {
    pub fn begin(&mut self, block: BasicBlock) {
        self.graph.current = block;
        if std::mem::take(&mut self.graph.runs_on) {
            return;
        }
        let linker = &mut *self.code.linker;
        let first = block.instructions().find_map(|one| linker.debug.position(&mut linker.program, one));
        self.code.position = first.unwrap_or(self.code.position);
        self.code.place(self.graph.label(block));
        self.code.open_block();
    }

    pub fn branch(&mut self, branch: Value) -> Lowered {
        if branch.successor_count() == 1 {
            let target = branch.successor(0);
            self.graph.runs_on = self.graph.nodes[&target].incoming_edges == 1;
            if self.graph.runs_on {
                return self.set_phis(target);
            }
            self.jump(target);
            return Ok(());
        }
        let condition = self.scalar(branch.condition())?;
        let mut edges = Edges::default();
        let [then, otherwise] = [0, 1].map(|index| self.edge(&mut edges, branch.successor(index)));
        self.code.emit(Op::Branch { condition, then, otherwise });
        self.place_stubs(edges);
        Ok(())
    }

    pub fn switch(&mut self, switch: Value) -> Lowered {
        let mut width = self.layout.lane_width(switch.operand(0).value_type())?;
        let mut value = self.scalar(switch.operand(0))?;
        let successors = 1..switch.successor_count();
        let mut cases: Vec<u64> =
            successors.clone().filter_map(|index| switch.case_value(index).small_integer()).collect();
        if width > 64 {
            // Switching on the number of the matching case still forks once per target.
            let mut number = self.code.integer(32, 0);
            for index in successors.clone() {
                let case = self.scalar(switch.case_value(index))?;
                let matches = self.code.compare(CompareOp::Equal, width, value, case);
                let this = self.code.integer(32, index.into());
                number = self.code.select(32, matches, this, number);
            }
            (value, width, cases) = (number, 32, successors.clone().map(u64::from).collect());
        }
        let mut edges = Edges::default();
        let cases = cases.into_iter().zip(successors);
        let cases =
            cases.map(|(case, index)| (case, self.edge(&mut edges, switch.successor(index)))).collect();
        let default = self.edge(&mut edges, switch.successor(0));
        self.emit_switch(width, value, Switch { cases, default });
        self.place_stubs(edges);
        Ok(())
    }

    pub fn indirect_branch(&mut self, branch: Value) -> Lowered {
        let address = self.scalar(branch.operand(0))?;
        let mut edges = Edges::default();
        let targets = (0..branch.successor_count()).map(|index| branch.successor(index));
        let cases = targets
            .map(|block| (self.code.linker.block_address(block), self.edge(&mut edges, block)))
            .collect();
        let default = self.code.label();
        self.emit_switch(self.layout.pointer_width, address, Switch { cases, default });
        self.code.place(default);
        self.code.emit(Op::Unreachable);
        self.place_stubs(edges);
        Ok(())
    }

    fn emit_switch(&mut self, width: Width, value: Operand, mut switch: Switch) {
        switch.cases.sort_unstable();
        switch.cases.dedup();
        self.code.emit(Op::Switch { width, value, table: self.code.body.switches.len() as u32 });
        self.code.body.switches.push(switch);
    }

    fn edge(&mut self, edges: &mut Edges, target: BasicBlock) -> Label {
        *edges.labels.entry(target).or_insert_with(|| {
            if phis(target).next().is_none() {
                return self.graph.label(target);
            }
            let stub = self.code.label();
            edges.stubs.push((stub, target));
            stub
        })
    }

    fn place_stubs(&mut self, edges: Edges) {
        for (stub, target) in edges.stubs {
            self.code.place(stub);
            self.jump(target);
        }
    }

    pub fn jump(&mut self, target: BasicBlock) {
        match self.set_phis(target) {
            Ok(()) => self.code.emit(Op::Jump { target: self.graph.label(target) }),
            Err(construct) => self.code.cut(construct),
        }
    }

    /// The slots of a phi, which each edge into its block writes.
    pub fn phi(&mut self, phi: Value) -> Lowered<Scalars> {
        let count = self.layout.widths(phi.value_type())?.len();
        let fresh = || (0..count).map(|_| self.code.slot().into()).collect();
        Ok(self.values.entry(phi).or_insert_with(fresh).clone())
    }

    fn set_phis(&mut self, target: BasicBlock) -> Lowered {
        let mut copies: Vec<(Operand, Operand)> = Vec::new();
        for phi in phis(target) {
            let edge =
                (0..phi.incoming_count()).find(|&index| phi.incoming_block(index) == self.graph.current);
            let sources = edge.map(|index| self.scalars(phi.incoming_value(index))).transpose()?;
            copies.extend(self.phi(phi)?.into_iter().zip(sources.into_iter().flatten()));
        }
        copies.retain(|(to, from)| to != from);
        // The copies happen all at once, so a source that an earlier one overwrites is saved first.
        let order: FxHashMap<Operand, usize> =
            copies.iter().enumerate().map(|(index, copy)| (copy.0, index)).collect();
        for (index, (_, from)) in copies.iter_mut().enumerate() {
            if order.get(from).is_some_and(|&written| written < index) {
                *from = self.code.compute(|to| Op::Copy { to, from: *from });
            }
        }
        for (to, from) in copies {
            self.code.emit(Op::Copy { to: Slot(to.index() as u32), from });
        }
        Ok(())
    }
}

fn phis(block: BasicBlock) -> impl Iterator<Item = Value> {
    block.instructions().take_while(|instruction| instruction.opcode() == opcode::PHI)
}
