//! Functions of which a proof knows only that equal arguments give equal results.

use everypath_ir::{CallSite, FunctionId};
use everypath_outcome::Gap;
use everypath_term::Term;

use super::all_of;
use crate::machine::{Machine, Mode, Runner, Step};
use crate::value::{ObjectId, Origin, Value, word};

const MOST_ARGUMENT_BYTES: u64 = 1 << 16;
/// How long a function is run once, to see that it writes nothing.
const TRIAL_INSTRUCTIONS: u64 = 10_000_000;

/// No two paths of a proof share an unknown, so one list of these serves all.
pub struct Application {
    function: FunctionId,
    arguments: Vec<Term>,
    results: Vec<Term>,
}

impl Runner<'_, '_> {
    pub(super) fn call_opaque(&mut self, function: FunctionId, site: &CallSite) -> Step {
        let arguments = self.all_that_is_read(function, site)?;
        let widths = &self.image.program.function(function).results;
        let applications = self.machine.prover.as_ref().map_or(&[][..], |prover| &prover.applications);
        let is_alike = |earlier: &&Application| {
            earlier.function == function
                && earlier.arguments.iter().map(Term::width).eq(arguments.iter().map(Term::width))
        };
        let results = match applications
            .iter()
            .filter(is_alike)
            .find(|earlier| earlier.arguments == arguments)
        {
            Some(same) => same.results.clone(),
            None => {
                let choices = applications.iter().filter(is_alike).map(|earlier| {
                    let pairs = earlier.arguments.iter().zip(&arguments);
                    (all_of(pairs.map(|(old, new)| old.equals(new))), earlier.results.clone())
                });
                let choices: Vec<_> = choices.collect();
                if choices.is_empty() && self.is_seen_to_write(site) {
                    return Err(self.not_opaque(function, "it writes memory"));
                }
                let mut results =
                    widths.iter().map(|&width| self.unknown(width.into())).collect::<Step<Vec<_>>>()?;
                for (is_same, earlier) in choices.iter().rev() {
                    results
                        .iter_mut()
                        .zip(earlier)
                        .for_each(|(new, old)| *new = Term::ite(is_same, old, new));
                }
                if let Some(prover) = &mut self.machine.prover {
                    prover.applications.push(Application { function, arguments, results: results.clone() });
                }
                results
            }
        };
        self.finish_call(results.into_iter().map(Value::from_term).zip(widths.iter().copied()));
        Ok(())
    }

    /// The arguments, with the objects that they point into and the variables that the function names.
    fn all_that_is_read(&mut self, function: FunctionId, site: &CallSite) -> Step<Vec<Term>> {
        let (program, mut read) = (self.image.program, Vec::new());
        let mut objects = Vec::new();
        self.add_variables(&[function], &mut objects);
        // The result may then be a pointer into what it was given.
        let needs_addresses = program.function(function).results.contains(&program.target.pointer_width);
        let mut values = self.arguments_for(function, site);
        for (value, width) in &values {
            self.used(value, *width, "an argument")?;
        }
        let (mut listed, mut bytes, memory) = (0, 0, &self.state.memory);
        loop {
            for (value, width) in values.drain(..) {
                let parts = value.parts(width);
                self.add_variables(&self.image.callbacks_in(&value), &mut objects);
                match parts.origin {
                    Origin::None => read.push(parts.bits),
                    Origin::One(id, _) if memory.get(id).is_some() => {
                        let number = objects.iter().position(|&known| known == id).unwrap_or(objects.len());
                        objects.extend((number == objects.len()).then_some(id));
                        let offset = parts.bits.minus(&Term::constant(width, memory.object(id).base));
                        read.extend(needs_addresses.then_some(parts.bits));
                        read.push(Term::concat(&word(number as u64), &offset));
                    }
                    _ => {
                        return Err(
                            self.not_opaque(function, "it is given a pointer that names no one live object")
                        );
                    }
                }
            }
            let Some(&id) = objects.get(listed) else { return Ok(read) };
            (listed, bytes) = (listed + 1, bytes + memory.object(id).capacity);
            if bytes > MOST_ARGUMENT_BYTES {
                return Err(self.not_opaque(function, "it can read over 64 KiB"));
            }
            read.push(memory.object(id).size_term());
            for piece in memory.pieces_of(id) {
                let value = memory.read_piece(piece).map_err(|error| self.too_complex(error))?;
                self.add_variables(&self.image.callbacks_in(&value), &mut objects);
                // Byte by byte, so that it does not matter how they were stored.
                match value.parts(8 * piece.bytes).origin {
                    Origin::None => values
                        .extend((0..piece.bytes).map(|at| (value.extract(8 * piece.bytes, 8 * at, 8), 8))),
                    _ => values.push((value, 8 * piece.bytes)),
                }
            }
        }
    }

    fn add_variables(&self, functions: &[FunctionId], objects: &mut Vec<ObjectId>) {
        let program = self.image.program;
        for index in program.reach(functions, |_| false).globals.into_iter().map(|id| id.0 as usize) {
            let (global, id) = (&program.globals[index], self.image.globals[index]);
            objects.extend((!global.read_only && global.defined && !objects.contains(&id)).then_some(id));
        }
    }

    /// Runs the call on the path's own input.
    fn is_seen_to_write(&self, site: &CallSite) -> bool {
        let (mut machine, mut state) = (Machine::new(self.image, Mode::Resuming), self.state.set_apart());
        let (depth, limit) = (state.frames.len(), state.instructions + TRIAL_INSTRUCTIONS);
        let mut trial = Runner {
            image: self.image,
            machine: &mut machine,
            state: &mut state,
            faults_before: 0,
            tainted: false,
        };
        let mut goes_on = trial.call(site).is_ok();
        while goes_on && state.frames.len() > depth {
            let until = state.instructions + u64::from(state.is_before_a_block(self.image.program));
            goes_on = machine.run(&mut state, until).is_none() && until < limit;
        }
        goes_on && state.memory.changes_since(&self.state.memory).is_none_or(|changes| !changes.is_empty())
    }

    fn not_opaque(&self, function: FunctionId, why: &str) -> crate::End {
        let name = &self.image.program.function(function).name;
        self.unproved(
            Gap::StandIn,
            format!("`{name}` cannot be opaque, since {why}; give it a spec in place of --uninterpreted"),
        )
    }
}
