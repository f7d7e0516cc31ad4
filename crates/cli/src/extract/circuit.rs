//! A function as one term for each scalar that it gives, over one variable for each scalar that it takes.

use everypath_harness::{Object, Plan, Role, Scalar, Subject, scalars};
use everypath_ir::{Shape, TypeId};
use everypath_machine::Observation;
use everypath_term::{Node, Term, substitute};

use super::merged::Merged;

/// Variables lie this many bytes apart, so that no term reads two of them at once.
const SPACING: u32 = 32;

pub struct Circuit {
    pub inputs: Vec<Port>,
    /// Those of the result, and of each buffer that the function can change.
    pub outputs: Vec<Port>,
    /// Holds for the inputs on which the function returns.
    pub returns: Term,
}

#[derive(Clone)]
pub struct Port {
    /// Its place among the plan's objects.
    pub object: usize,
    /// As C names it, such as `points[2].x`.
    pub name: String,
    /// `None` for a byte of a union.
    pub type_id: Option<TypeId>,
    pub is_bit_field: bool,
    /// Within its object.
    pub bit_offset: u64,
    pub term: Term,
    /// Whether an output is just what the input was.
    pub is_unchanged: bool,
}

impl Circuit {
    pub fn new(subject: &Subject, plan: &Plan, merged: &Merged) -> Self {
        let (mut inputs, mut outputs) = (Vec::<Port>::new(), Vec::new());
        let (mut given, mut observed) = (merged.inputs.iter(), merged.outputs.iter());
        // Each variable, with the bit of the path's input at which it starts.
        let mut starts = Vec::new();
        for (index, object) in
            plan.objects.iter().enumerate().filter(|(_, object)| object.role != Role::Result)
        {
            let start = (object.bytes > 0)
                .then(|| given.next())
                .flatten()
                .map_or(0, |input| 8 * u64::from(input.offset));
            for (port, width) in ports(subject, index, object) {
                let term = variable(inputs.len(), width);
                starts.push((start + port.bit_offset, term.clone()));
                inputs.push(Port { term, ..port });
            }
        }
        for (index, object) in
            plan.objects.iter().enumerate().filter(|(_, object)| object.role != Role::Value)
        {
            let states: Vec<_> = observed.next().into_iter().flatten().map(State::new).collect();
            for (port, width) in ports(subject, index, object) {
                let values =
                    states.iter().map(|state| (state.condition, bits(&state.pieces, port.bit_offset, width)));
                let joined = values
                    .rev()
                    .reduce(|(_, rest), (condition, value)| (condition, Term::ite(condition, &value, &rest)));
                outputs.extend(joined.map(|(_, term)| Port { term, ..port }));
            }
        }

        let roots: Vec<_> =
            outputs.iter().map(|port| port.term.clone()).chain([merged.returns.clone()]).collect();
        let mut terms = substitute(&roots, |term| match term.node() {
            Node::Input { offset, bytes } => Some(bits(&starts, 8 * u64::from(offset), 8 * bytes)),
            _ => None,
        });
        let returns = terms.pop().unwrap_or_else(|| Term::boolean(true));
        let mut is_changed = vec![false; plan.objects.len()];
        for (port, term) in outputs.iter_mut().zip(terms) {
            let place = |port: &Port| (port.object, port.bit_offset);
            let before = inputs.binary_search_by_key(&place(port), place).ok();
            port.is_unchanged = before.is_some_and(|index| inputs[index].term == term);
            port.term = term;
            is_changed[port.object] |= !port.is_unchanged;
        }
        outputs.retain(|port| is_changed[port.object]);
        Self { inputs, outputs, returns }
    }

    /// The input that a byte of the terms belongs to, and the byte's place in it.
    pub fn input_at(&self, offset: u32) -> (&Port, u32) {
        (&self.inputs[variable_at(offset).0], variable_at(offset).1)
    }

    pub fn named_inputs(&self) -> Vec<(String, Term)> {
        self.inputs.iter().map(|port| (format!("in.{}", port.name), port.term.clone())).collect()
    }

    pub fn named_outputs(&self) -> Vec<(String, Term)> {
        self.outputs.iter().map(|port| (format!("out.{}", port.name), port.term.clone())).collect()
    }
}

pub fn variable(index: usize, width: u32) -> Term {
    Term::input(index as u32 * SPACING, width.div_ceil(8)).resize(width)
}

/// The variable that a byte belongs to, and the byte's place in it.
pub fn variable_at(offset: u32) -> (usize, u32) {
    ((offset / SPACING) as usize, offset % SPACING)
}

struct State<'a> {
    condition: &'a Term,
    pieces: Vec<(u64, Term)>,
}

impl<'a> State<'a> {
    fn new(observation: &'a Observation) -> Self {
        let placed = |next: &mut u64, piece: &Term| {
            Some((std::mem::replace(next, *next + u64::from(piece.width())), piece.clone()))
        };
        Self {
            condition: &observation.condition,
            pieces: observation.pieces.iter().scan(0, placed).collect(),
        }
    }
}

/// Reads from pieces that are sorted by their first bit. Between them are zeros.
fn bits(pieces: &[(u64, Term)], start: u64, width: u32) -> Term {
    let end = start + u64::from(width);
    let first = pieces.partition_point(|(at, piece)| at + u64::from(piece.width()) <= start);
    let mut value: Option<Term> = None;
    for (at, piece) in pieces[first..].iter().take_while(|(at, _)| *at < end) {
        let (from, to) = (start.max(*at), end.min(at + u64::from(piece.width())));
        let part = piece.extract((from - at) as u32, (to - from) as u32);
        value = Some(match ((from - start) as u32, value) {
            (0, _) => part,
            (below, Some(low)) => Term::concat(&part, &low.resize(below)),
            (below, None) => Term::concat(&part, &Term::constant(1, 0).resize(below)),
        });
    }
    value.unwrap_or_else(|| Term::constant(1, 0)).resize(width)
}

/// The scalars of an object by rising offset, with their widths. A union counts as its bytes.
fn ports(subject: &Subject, index: usize, object: &Object) -> Vec<(Port, u32)> {
    let (types, name) = (subject.types(), &object.name);
    let (of_element, stride) = (scalars(types, object.type_id), 8 * subject.type_of(object.type_id).size);
    let port = |name, scalar: Option<&Scalar>, bit_offset| Port {
        object: index,
        name,
        type_id: scalar.map(|scalar| scalar.type_id),
        is_bit_field: scalar.is_some_and(|scalar| scalar.is_bit_field),
        bit_offset,
        term: Term::boolean(false),
        is_unchanged: false,
    };
    let mut ports = Vec::new();
    for (element, scalar) in
        (0..object.count()).flat_map(|element| of_element.iter().map(move |scalar| (element, scalar)))
    {
        let start = element * stride + scalar.bit_offset;
        if scalar.is_in_union {
            let bytes = start / 8..(start + u64::from(scalar.width)).div_ceil(8);
            ports.extend(bytes.map(|byte| (port(format!("{name}.byte[{byte}]"), None, 8 * byte), 8)));
            continue;
        }
        let name = match (object.role, scalar.path.strip_prefix('.')) {
            (Role::Buffer(1), Some(member)) => format!("{name}->{member}"),
            (Role::Buffer(_), _) => format!("{name}[{element}]{}", scalar.path),
            _ => format!("{name}{}", scalar.path),
        };
        let width = if let Shape::Boolean = scalar.described(types).shape { 1 } else { scalar.width };
        ports.push((port(name, Some(scalar), start), width));
    }
    ports.sort_by_key(|(port, _)| port.bit_offset);
    ports.dedup_by_key(|(port, _)| port.bit_offset);
    ports
}
