//! Carries out a call by the summary of a spec.
//!
//! The call's arguments and memory are matched with the spec's, which gives the spec's inputs their values. Each match is
//! also checked to be an equality, so a poor guess at a value can fail a proof, but never make one.

use everypath_ir::CallSite;
use everypath_outcome::{Gap, Input};
use everypath_term::{Node, Term, substitute};
use rustc_hash::FxHashMap;

use super::all_of;
use super::spec::{Region, Summary};
use crate::access::Targets;
use crate::describe::{Access, bytes};
use crate::machine::{End, Runner, Step};
use crate::value::{ObjectId, Origin, Parts, Value, word};

#[derive(Default)]
struct Matching {
    /// For each of the spec's objects, a pointer to the start of what takes its part.
    places: FxHashMap<ObjectId, Value>,
    /// The value of each byte of the spec's inputs.
    bytes: FxHashMap<u32, Term>,
    /// Values of the spec, and the real ones that they must equal.
    pairs: Vec<(Term, Term)>,
    are_set: Vec<Term>,
    are_placed: Vec<Term>,
}

impl Runner<'_, '_> {
    pub(super) fn stand_in(&mut self, summary: &Summary, site: &CallSite) -> Step {
        let mut matching = Matching::default();
        let arguments = self.arguments_for(summary.function, site);
        if !arguments.iter().map(|given| given.1).eq(summary.arguments.iter().map(|wanted| wanted.1)) {
            return Err(self.unmet(summary, "it has other arguments than the spec's call"));
        }
        for region in summary.regions.iter().filter(|region| region.is_named) {
            matching.places.insert(region.object, Value::pointer(region.object, region.base));
        }
        for ((wanted, width), (given, _)) in summary.arguments.iter().zip(&arguments) {
            self.match_value(summary, &mut matching, wanted, given, *width);
        }
        let mut targets = FxHashMap::default();
        for region in &summary.regions {
            let found = self.find_region(summary, region, &matching.places[&region.object])?;
            for (piece, wanted) in &region.pieces {
                let given = self.read_targets(&found, piece.offset, piece.bytes)?;
                self.match_value(summary, &mut matching, wanted, &given, 8 * piece.bytes);
            }
            targets.insert(region.object, found);
        }
        self.check_precondition(summary, &mut matching)?;

        let effects = &summary.effects;
        for (piece, value) in &effects.writes {
            let value = self.translated(summary, &mut matching, value, 8 * piece.bytes)?;
            self.write_targets(&targets[&piece.object], piece.offset, piece.bytes, &value)?;
        }
        let mut results = Vec::new();
        for (value, width) in &effects.results {
            results.push((self.translated(summary, &mut matching, value, *width)?, *width as u16));
        }
        let postcondition = self.instantiated(&mut matching, std::slice::from_ref(&summary.postcondition))?;
        self.assume_proved(all_of(postcondition))?;
        self.finish_call(results.into_iter());
        Ok(())
    }

    fn find_region(&mut self, summary: &Summary, region: &Region, place: &Value) -> Step<Targets> {
        if region.size == 0
            || region.is_named && region.pieces.is_empty() && !self.is_written(summary, region)
        {
            return Ok(Targets::new());
        }
        let access = if self.is_written(summary, region) { Access::Write } else { Access::Read };
        let is_fixed = match *place {
            Value::Pointer { object, .. } => {
                self.state.memory.get(object).is_none_or(|live| live.symbolic_size.is_none())
            }
            _ => matches!(place, Value::Int(_)),
        };
        if is_fixed && self.surely_within(place, region.size, access).is_none() {
            return Err(self
                .unmet(summary, &format!("a pointer does not lead to {} to {access}", bytes(region.size))));
        }
        self.resolve(place, &word(region.size), access, &Term::boolean(true))
    }

    fn is_written(&self, summary: &Summary, region: &Region) -> bool {
        summary.effects.touched.contains(&region.object)
            || summary.effects.writes.iter().any(|(piece, _)| piece.object == region.object)
    }

    fn match_value(
        &self,
        summary: &Summary,
        matching: &mut Matching,
        wanted: &Value,
        given: &Value,
        width: u32,
    ) {
        if *wanted == Value::Unset {
            return;
        }
        let Parts { bits, unset, poison, .. } = given.parts(width);
        matching
            .are_set
            .extend([unset, poison].into_iter().flatten().map(|mask| mask.is_nonzero().inverted()));
        let &Value::Pointer { object, address, .. } = wanted else {
            matching.bind(&wanted.bits(width), &bits, &summary.inputs);
            return matching.pairs.push((wanted.bits(width), bits));
        };
        let region = summary.regions.iter().find(|region| region.object == object);
        let back =
            region.map_or(0, |region| region.base.wrapping_sub(address)) & everypath_arith::mask(width);
        let start = self.advanced(given.clone(), back);
        let first = matching.places.entry(object).or_insert_with(|| start.clone());
        matching.are_placed.push(first.bits(width).equals(&start.bits(width)));
    }

    fn check_precondition(&mut self, summary: &Summary, matching: &mut Matching) -> Step {
        let width = self.pointer_width();
        for (index, region) in summary.regions.iter().enumerate().filter(|(_, region)| !region.is_named) {
            for earlier in &summary.regions[..index] {
                let [own, other] =
                    [region, earlier].map(|one| matching.places[&one.object].bits(width).resize(64));
                let meets = own
                    .minus(&other)
                    .below(&word(earlier.size))
                    .or(&other.minus(&own).below(&word(region.size)));
                matching.are_placed.push(meets.inverted());
            }
        }
        let (wanted, given): (Vec<_>, Vec<_>) = std::mem::take(&mut matching.pairs).into_iter().unzip();
        let wanted = self.instantiated(matching, &wanted)?;
        let assumed = self.instantiated(matching, std::slice::from_ref(&summary.precondition))?;
        for (conditions, why) in [
            (
                std::mem::take(&mut matching.are_placed),
                "its pointers overlap, or are not related as in the spec",
            ),
            (
                std::mem::take(&mut matching.are_set),
                "it passes a value that is not set, where the spec has an input",
            ),
            (
                wanted.iter().zip(&given).map(|(wanted, given)| wanted.equals(given)).collect(),
                "an argument or a variable can differ from the value that the spec gives it",
            ),
            (assumed, "it can break the spec's assumptions"),
        ] {
            if self.find_input(&all_of(conditions).inverted())?.is_some() {
                return Err(self.unmet(summary, why));
            }
        }
        Ok(())
    }

    /// One of the spec's values, in the terms and the objects of this path.
    fn translated(
        &mut self,
        summary: &Summary,
        matching: &mut Matching,
        value: &Value,
        width: u32,
    ) -> Step<Value> {
        let Parts { bits, unset, poison, origin } = value.parts(width);
        let mut own = |term: Term| Ok(self.instantiated(matching, &[term])?.remove(0));
        let (bits, origin) = (own(bits)?, own(origin.term())?);
        let (unset, poison) = (unset.map(&mut own).transpose()?, poison.map(&mut own).transpose()?);
        let mut result = Value::from_term(bits.clone());
        for (code, (object, _)) in value
            .parts(width)
            .origin
            .term()
            .possible_values(usize::from(u8::MAX))
            .into_iter()
            .flatten()
            .filter_map(|code| Some((code, Origin::decode(code)?)))
        {
            let Some(region) = summary.regions.iter().find(|region| region.object == object) else {
                continue;
            };
            let offset = Value::from_term(bits.minus(&Term::constant(width, region.base)));
            let moved = crate::arithmetic::offset(width, &matching.places[&object], &offset, width, 1);
            result = Value::select(width, &origin.equals(&word(code)), &moved, &result);
        }
        Ok(Value::from_parts(Parts { unset, poison, ..result.parts(width) }))
    }

    /// An input of the spec that nothing has matched may have any value.
    fn instantiated(&mut self, matching: &mut Matching, terms: &[Term]) -> Step<Vec<Term>> {
        let mut failure = Ok(());
        let instances = substitute(terms, |term| {
            let Node::Input { offset, bytes } = term.node() else { return None };
            if !(offset..offset + bytes).all(|at| matching.bytes.contains_key(&at)) {
                matching.set(offset, &self.unknown(8 * bytes).map_err(|end| failure = Err(end)).ok()?);
            }
            (offset..offset + bytes)
                .map(|at| matching.bytes[&at].clone())
                .reduce(|low, high| Term::concat(&high, &low))
        });
        failure.map(|()| instances)
    }

    fn unmet(&self, summary: &Summary, why: &str) -> End {
        let (name, spec) = (&self.image.program.function(summary.function).name, &summary.spec);
        self.unproved(
            Gap::Precondition,
            format!(
                "`{spec}` does not cover this call of `{name}`: {why}; widen the spec, or assume more here"
            ),
        )
    }
}

impl Matching {
    /// Bytes that have a value keep it.
    fn set(&mut self, offset: u32, value: &Term) {
        for at in 0..value.width() / 8 {
            self.bytes.entry(offset + at).or_insert_with(|| value.extract(8 * at, 8));
        }
    }

    /// Gives the inputs in `wanted` the values that would make it equal to `given`, where that is plain to see.
    fn bind(&mut self, wanted: &Term, given: &Term, inputs: &[Input]) {
        match wanted.node() {
            Node::Input { offset, bytes } => {
                let next = inputs.partition_point(|input| input.offset + input.size <= offset);
                if inputs.get(next).is_some_and(|input| input.offset <= offset) {
                    self.set(offset, &given.resize(8 * bytes));
                }
            }
            Node::Extract { value, low } if low % 8 == 0 => {
                if let Node::Input { offset, .. } = value.node() {
                    let bytes = wanted.width().div_ceil(8);
                    self.bind(&Term::input(offset + low / 8, bytes), &given.resize(8 * bytes), inputs);
                }
            }
            Node::Concat(high, low) => {
                self.bind(low, &given.extract(0, low.width()), inputs);
                self.bind(high, &given.extract(low.width(), high.width()), inputs);
            }
            Node::ZeroExtend(inner) | Node::SignExtend(inner) => {
                self.bind(inner, &given.resize(inner.width()), inputs)
            }
            _ => {}
        }
    }
}
