//! The values that Rust's SDK makes: what they are called, and which inputs went into each.

use std::sync::Arc;

use everypath_ir::{CallSite, Language, Op, Origin, Receiver, Shape, TypeId};
use everypath_outcome::{Input, InputSource, Reading};

use super::rust_text::{Leaf, Reader};
use crate::machine::Runner;
use crate::state::Frame;

/// It takes each finished value, as `value: &T`.
const MADE: &str = "everypath_sdk::made";

impl Runner<'_, '_> {
    /// After the variable that takes the value of which the next input is a part.
    pub(super) fn rust_input_name(&self) -> Option<String> {
        let program = Some(self.image.program).filter(|program| program.language == Language::Rust)?;
        let function = |frame: &Frame| program.function(frame.function);
        let outermost = self.state.frames.iter().position(|frame| makes_values(&function(frame).name));
        let callers = self.state.frames[..outermost.unwrap_or(self.state.frames.len())].iter().rev();
        let mut line = None;
        for frame in callers.skip_while(|frame| function(frame).origin != Origin::User) {
            let body = self.image.body(frame.function);
            let position = body.positions[frame.next as usize];
            line.get_or_insert(position.line);
            match body.receivers.iter().find(|(call, _)| *call == position) {
                Some((_, Receiver::Caller)) => {}
                Some((_, Receiver::Variables(variables))) => {
                    let names: Vec<_> =
                        variables.iter().map(|id| &program.variables[id.0 as usize].name[..]).collect();
                    return Some(if let [only] = names[..] {
                        only.into()
                    } else {
                        format!("({})", names.join(", "))
                    });
                }
                None => break,
            }
        }
        line.filter(|&line| line != 0).map(|line| format!("any_at_line_{line}"))
    }

    /// A value that cannot be read leaves its inputs as they are.
    pub(super) fn read_made_value(&mut self, site: &CallSite) -> Option<()> {
        self.recording()?;
        let (width, type_id) = (self.pointer_width(), self.made_type()?);
        let model = self.state.path.model().clone();
        let [address, first] =
            [0, 1].map(|index| model.value(&self.argument(site, index, width).bits(width)));
        let name = self.state.inputs.get(first as usize)?.name.clone();
        let mut reader = Reader::new(self.image.program, &mut self.state.memory, &model);
        let (text, leaves) = (reader.value(type_id, address, &name), reader.leaves);
        let inputs = &mut Arc::make_mut(&mut self.state.inputs)[first as usize..];
        let Some(text) = text else {
            let type_name = self.image.program.types[type_id.0 as usize].name.split('<').next()?;
            let elements = inputs[0].reading.as_mut()?.value.as_mut()?;
            if matches!(type_name, "BTreeMap" | "BTreeSet" | "HashMap" | "HashSet") {
                *elements = format!("{type_name}::from_iter({})", elements.trim_start_matches("vec!"));
            }
            return None;
        };
        let mut value = Some(text);
        for input in inputs.iter_mut().filter(|input| matches!(input.source, InputSource::Memory { .. })) {
            let place = match leaves.iter().find(|leaf| leaf.input == input.offset) {
                Some(leaf) => place_of(input, leaf),
                None => {
                    let stem = name.replace(", ", "_").replace(['(', ')'], "");
                    format!("{stem}_{}", if input.size == width / 8 { "length" } else { "variant" })
                }
            };
            input.reading = Some(Box::new(Reading { place, value: value.take() }));
        }
        Some(())
    }

    fn made_type(&self) -> Option<TypeId> {
        let program = self.image.program;
        let mut frames = self.state.frames.iter().rev();
        let body = self
            .image
            .body(frames.find(|frame| program.function(frame.function).name.starts_with(MADE))?.function);
        let allocated = body.code.iter().filter_map(|op| match op {
            Op::Allocate { variable, .. } => *variable,
            _ => None,
        });
        let ids = body.slot_variables.iter().flatten().copied().chain(allocated);
        let value =
            ids.map(|id| &program.variables[id.0 as usize]).find(|variable| variable.name == "value")?;
        match program.types[value.type_id?.0 as usize].shape {
            Shape::Pointer { pointee } => pointee,
            _ => None,
        }
    }
}

fn makes_values(function: &str) -> bool {
    ["everypath_sdk::any", "everypath_sdk::__private::whole"].iter().any(|start| function.starts_with(start))
        || function.contains("Arbitrary>::")
}

/// Also gives the input its type, which a block on the heap lacks. An input that is larger than its first number is
/// a whole array of them.
fn place_of(input: &mut Input, leaf: &Leaf) -> String {
    let is_array = u64::from(input.size) > leaf.size;
    input.source = InputSource::Memory { type_id: Some(leaf.type_id), start: 0, is_array };
    leaf.place.strip_suffix("[0]").filter(|_| is_array).unwrap_or(&leaf.place).into()
}
