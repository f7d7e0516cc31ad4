//! A function's control-flow graph and data-flow graph, from the code that the engine runs.

use std::collections::{BTreeSet, HashMap};

use everypath_arith::{CompareOp, FloatFormat, FloatOp, FloatRelation};
use everypath_ir::{
    Body, CodeIndex, Constant, Function, FunctionId, Op, Operand, Origin, Program, Symbol, VariableId,
};

const DEEPEST_EXPRESSION: u32 = 8;
const INPUT: &str = "input";
const UNKNOWN: &str = "_";

pub struct Flow<'a> {
    program: &'a Program,
    function: FunctionId,
    body: &'a Body,
    /// The slots that each op writes.
    results: Vec<Vec<usize>>,
    /// The ops that write each slot, in order.
    writers: HashMap<usize, Vec<CodeIndex>>,
}

impl<'a> Flow<'a> {
    pub fn of(program: &'a Program, name: &str) -> Option<Self> {
        let is_it = |function: &Function| function.origin == Origin::User && function.name == name;
        let function = FunctionId(program.functions.iter().position(is_it)? as u32);
        let body = program.function(function).body.as_ref()?;
        let slots_of = |&op: &Op| {
            if let Op::Call { site } = op {
                return body.calls[site as usize].results.iter().map(|(slot, _)| slot.0 as usize).collect();
            }
            let mut slots = Vec::new();
            Body { code: vec![op], ..Body::default() }.visit_results(0, |slot| slots.push(slot.0 as usize));
            slots
        };
        let results: Vec<Vec<usize>> = body.code.iter().map(slots_of).collect();
        let mut writers = HashMap::<_, Vec<_>>::new();
        for (index, slots) in (0..).zip(&results) {
            slots.iter().for_each(|&slot| writers.entry(slot).or_default().push(index));
        }
        Some(Self { program, function, body, results, writers })
    }

    /// Numbered blocks, each with what it sets and calls, and where it goes: `0 i<n?1:2; 1 i= f() 0; 2 return`.
    pub fn control(&self) -> String {
        let (mut arrivals, mut waiting) = (vec![0; self.body.code.len()], vec![0]);
        while let Some(index) = waiting.pop() {
            arrivals[index as usize] += 1;
            if arrivals[index as usize] == 1 {
                waiting.extend(self.successors(index));
            }
        }
        let (mut blocks, mut texts) = (vec![self.next_event(0)], Vec::new());
        while let Some(mut index) = blocks.get(texts.len()).copied() {
            let mut number = |target: CodeIndex| {
                let block = self.next_event(target);
                blocks.iter().position(|&known| known == block).unwrap_or_else(|| {
                    blocks.push(block);
                    blocks.len() - 1
                })
            };
            let mut words = vec![texts.len().to_string()];
            let end = loop {
                words.extend(self.effect(index).filter(|effect| !words.contains(effect)));
                match self.successors(index)[..] {
                    [next] if arrivals[next as usize] == 1 => index = next,
                    [next] => break number(next).to_string(),
                    _ => break self.ending(index, number),
                }
            };
            texts.push(format!("{} {end}", words.join(" ")));
        }
        texts.join("; ")
    }

    fn ending(&self, index: CodeIndex, mut number: impl FnMut(CodeIndex) -> usize) -> String {
        let test = match self.body.code[index as usize] {
            Op::Branch { condition, .. } => self.text(index, condition, 0),
            Op::BranchIf { op, left, right, .. } => self.infix(index, left, comparison(op), right, 0),
            Op::Switch { value, .. } => format!("switch {}", self.text(index, value, 0)),
            Op::Return { .. } => return "return".into(),
            _ => return "stop".into(),
        };
        let mut targets: Vec<_> =
            self.successors(index).into_iter().map(|to| number(to).to_string()).collect();
        if targets.len() > 2 {
            targets.dedup();
        }
        format!("{test}?{}", targets.join(":"))
    }

    /// The loops in the macros of `collect` are passed over.
    fn successors(&self, index: CodeIndex) -> Vec<CodeIndex> {
        match self.body.successors(index)[..] {
            [_, past] if self.read_names(index).iter().any(|name| is_added(name)) => vec![past],
            ref all => all.into(),
        }
    }

    /// `&&` and `||` leave a constant in a temporary, and then branch on it.
    fn next_event(&self, mut index: CodeIndex) -> CodeIndex {
        let mut known = None;
        for _ in 0..self.body.code.len() {
            if let Op::Copy { to, from } = self.body.code[index as usize] {
                known =
                    from.is_constant().then(|| (Operand::from(to), &self.program.constants[from.index()]));
            }
            index = match (self.body.code[index as usize], known, &self.successors(index)[..]) {
                (Op::Branch { condition, .. }, Some((slot, Constant::Integer(bit))), &[then, otherwise])
                    if condition == slot =>
                {
                    if *bit == 0 {
                        otherwise
                    } else {
                        then
                    }
                }
                (.., &[next]) if self.effect(index).is_none() => next,
                _ => break,
            };
        }
        index
    }

    fn effect(&self, index: CodeIndex) -> Option<String> {
        let variable = match self.body.code[index as usize] {
            Op::Call { .. } => {
                let callee = self.callee(index).map_or(UNKNOWN, |callee| &callee.name);
                return (!callee.starts_with("klee_")).then(|| format!("{callee}()"));
            }
            Op::Store { address, .. } => self.object(index, address),
            _ => self.results[index as usize].iter().find_map(|&slot| self.variable(slot))?.into(),
        };
        (!is_added(&variable) && variable != INPUT).then(|| format!("{variable}="))
    }

    fn read_names(&self, index: CodeIndex) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        self.program.visit_reads(self.function, index, |read, _| self.sources(index, read, 0, &mut names));
        names
    }

    fn callee(&self, index: CodeIndex) -> Option<&'a Function> {
        let Op::Call { site } = self.body.code[index as usize] else { return None };
        Some(self.program.function(self.program.function_in(self.body.calls[site as usize].callee)?))
    }

    fn user_callee(&self, index: CodeIndex) -> Option<&'a str> {
        let callee = self.callee(index)?;
        (callee.origin == Origin::User && callee.body.is_some()).then_some(&callee.name)
    }

    /// For each variable, call and result, the variables that flow into it: `key<-a,i; if<-j,key`.
    pub fn data(&self) -> String {
        let mut edges: Vec<(String, BTreeSet<String>)> = Vec::new();
        for (index, op) in (0..).zip(&self.body.code) {
            let mut sources = BTreeSet::new();
            let assigned = self.results[index as usize].iter().find_map(|&slot| self.variable(slot));
            let target = match *op {
                Op::Store { address: to, value: from, .. }
                | Op::CopyBytes { destination: to, source: from, .. }
                | Op::MoveBytes { destination: to, source: from, .. } => {
                    self.sources(index, from, 0, &mut sources);
                    Some(self.object(index, to))
                }
                Op::Branch { .. } | Op::BranchIf { .. } | Op::Switch { .. } => Some("if".into()),
                Op::Return { .. } => Some("return".into()),
                _ => assigned
                    .map(Into::into)
                    .or_else(|| self.user_callee(index).map(|name| format!("{name}()"))),
            };
            let Some(target) = target else { continue };
            if !matches!(op, Op::Store { .. } | Op::CopyBytes { .. } | Op::MoveBytes { .. }) {
                sources = self.read_names(index);
                sources.retain(|source| *source != target || !source.ends_with(')'));
            }
            if is_added(&target) || sources.iter().any(|source| is_added(source)) {
                continue;
            }
            match edges.iter_mut().find(|(known, _)| *known == target) {
                Some((_, known)) => known.extend(sources),
                None => edges.push((target, sources)),
            }
        }
        let edges = edges.into_iter().filter(|(_, sources)| !sources.is_empty());
        let edges = edges.map(|(target, sources)| format!("{target}<-{}", Vec::from_iter(sources).join(",")));
        edges.collect::<Vec<_>>().join("; ")
    }

    fn sources(&self, index: CodeIndex, operand: Operand, depth: u32, found: &mut BTreeSet<String>) {
        match self.meaning(index, operand) {
            Meaning::Named(name) => drop(found.insert(name)),
            Meaning::Computed(writer) if depth < DEEPEST_EXPRESSION => {
                self.program.visit_reads(self.function, writer, |read, _| {
                    self.sources(writer, read, depth + 1, found)
                })
            }
            _ => {}
        }
    }

    /// The variable through which an address is reached.
    fn object(&self, mut index: CodeIndex, mut address: Operand) -> String {
        loop {
            match self.meaning(index, address) {
                Meaning::Named(name) => return name,
                Meaning::Computed(writer) => match self.body.code[writer as usize] {
                    Op::Offset { base: inner, .. }
                    | Op::Load { address: inner, .. }
                    | Op::Copy { from: inner, .. } => (index, address) = (writer, inner),
                    _ => return UNKNOWN.into(),
                },
                Meaning::Literal(_) => return UNKNOWN.into(),
            }
        }
    }

    fn text(&self, index: CodeIndex, operand: Operand, depth: u32) -> String {
        let at = match self.meaning(index, operand) {
            Meaning::Named(text) | Meaning::Literal(text) => return text,
            Meaning::Computed(_) if depth >= DEEPEST_EXPRESSION => return UNKNOWN.into(),
            Meaning::Computed(writer) => writer,
        };
        let inner = |operand| self.text(at, operand, depth + 1);
        let nested = |left, operator, right| {
            let text = self.infix(at, left, operator, right, depth);
            if depth > 1 { format!("({text})") } else { text }
        };
        match self.body.code[at as usize] {
            Op::Copy { from, .. } | Op::Resize { from, .. } | Op::SignExtend { from, .. } => {
                self.text(at, from, depth)
            }
            Op::Binary { op, left, right, .. } => nested(left, everypath_artifacts::c_operator(op), right),
            Op::Exact { op, left, right, .. } => {
                nested(left, everypath_artifacts::c_operator(op.operation()), right)
            }
            Op::Compare { op, left, right, .. } => nested(left, comparison(op), right),
            Op::Float { op, format, operands: [left, right, _], .. } => match float_operator(op) {
                Some(operator) => {
                    let side = |side| self.float_constant(side, format).unwrap_or_else(|| inner(side));
                    let text = format!("{}{operator}{}", side(left), side(right));
                    if depth > 1 { format!("({text})") } else { text }
                }
                None if op.arity() == 1 && op != FloatOp::SquareRoot => inner(left),
                None => UNKNOWN.into(),
            },
            Op::Offset { base, index, .. } => {
                format!("{}[{}]", inner(base), self.text(at, index, depth.max(1)))
            }
            Op::Load { address, offset: 0, .. } => self.text(at, address, depth),
            Op::Load { address, offset, .. } => format!("{}@{offset}", inner(address)),
            Op::Call { site } => inner(self.body.calls[site as usize].callee),
            _ => UNKNOWN.into(),
        }
    }

    fn float_constant(&self, operand: Operand, format: FloatFormat) -> Option<String> {
        Some(match (operand.is_constant().then(|| &self.program.constants[operand.index()])?, format) {
            (&Constant::Integer(bits), FloatFormat::Single) => format!("{:?}", f32::from_bits(bits as u32)),
            (&Constant::Integer(bits), FloatFormat::Double) => format!("{:?}", f64::from_bits(bits)),
            _ => UNKNOWN.into(),
        })
    }

    fn infix(&self, index: CodeIndex, left: Operand, operator: &str, right: Operand, depth: u32) -> String {
        format!("{}{operator}{}", self.text(index, left, depth + 1), self.text(index, right, depth + 1))
    }

    /// A temporary holds what the nearest earlier op wrote to it.
    fn meaning(&self, index: CodeIndex, operand: Operand) -> Meaning {
        let unknown = || Meaning::Literal(UNKNOWN.into());
        if operand.is_constant() {
            return match self.program.constants[operand.index()] {
                Constant::Integer(bits) => Meaning::Literal(match u32::try_from(bits) {
                    Ok(narrow) => (narrow as i32).to_string(),
                    Err(_) => (bits as i64).to_string(),
                }),
                Constant::Address(Symbol::Function(id), _) => {
                    Meaning::Named(format!("{}()", self.program.function(id).name))
                }
                Constant::Address(Symbol::Global(id), _) => {
                    let name = self.program.globals[id.0 as usize].variable.map(|id| self.name(id));
                    name.filter(|name| !name.is_empty())
                        .map_or_else(unknown, |name| Meaning::Named(name.into()))
                }
                _ => unknown(),
            };
        }
        if let Some(name) = self.variable(operand.index()) {
            return Meaning::Named(name.into());
        }
        let writers = self.writers.get(&operand.index()).map_or(&[][..], Vec::as_slice);
        match writers[..writers.partition_point(|&writer| writer < index)].last() {
            Some(&writer) => match self.body.code[writer as usize] {
                Op::Allocate { variable: Some(id), .. } => Meaning::Named(self.name(id).into()),
                _ => Meaning::Computed(writer),
            },
            None => unknown(),
        }
    }

    fn variable(&self, slot: usize) -> Option<&'a str> {
        Some(self.name((*self.body.slot_variables.get(slot)?)?))
    }

    fn name(&self, id: VariableId) -> &'a str {
        match self.program.variables[id.0 as usize].name.as_str() {
            "number_" | "kept_" | "text_" => INPUT,
            name => name,
        }
    }
}

/// The counters in the macros of `collect`, and the compiler's own variables.
fn is_added(variable: &str) -> bool {
    matches!(variable, "at_" | "made_") || variable.starts_with("__vla")
}

enum Meaning {
    Named(String),
    Literal(String),
    Computed(CodeIndex),
}

fn comparison(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Equal => "==",
        CompareOp::NotEqual => "!=",
        CompareOp::UnsignedLess | CompareOp::SignedLess => "<",
        CompareOp::UnsignedLessOrEqual | CompareOp::SignedLessOrEqual => "<=",
    }
}

fn float_operator(op: FloatOp) -> Option<&'static str> {
    Some(match op {
        FloatOp::Add => "+",
        FloatOp::Subtract => "-",
        FloatOp::Multiply => "*",
        FloatOp::Divide => "/",
        FloatOp::Compare(FloatRelation(outcomes)) => {
            *["", "==", ">", ">=", "<", "<=", "!="].get(usize::from(outcomes & !FloatRelation::UNORDERED))?
        }
        _ => return None,
    })
}
