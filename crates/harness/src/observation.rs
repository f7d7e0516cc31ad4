//! The program that shows the engine what one function computes.

use crate::{Plan, Source, Subject, call, inputs};

/// Each output is observed under its position among the plan's outputs. The next number marks the return.
pub fn observation(subject: &Subject, plan: &Plan) -> Source {
    let (mut source, types) = (Source::including(subject, None), subject.types());
    call::define(&mut source, "everypath_call", types, plan);
    inputs::open_entry(&mut source, types, plan);
    source.line(&format!("void *everypath_outputs[{}];", plan.objects.len() + 1));
    source.line("everypath_call(everypath_inputs, everypath_outputs);");
    for (index, output) in plan.outputs().enumerate() {
        let address = format!("everypath_outputs[{index}]");
        source.line(&format!("__everypath_observe(\"{index}\", {address}, {});", output.bytes));
    }
    source.line(&format!("__everypath_observe(\"{}\", 0, 0);", plan.outputs().count()));
    for (index, output) in plan.outputs().enumerate() {
        source.must_be_set(0, types, output, &format!("everypath_outputs[{index}]"));
    }
    inputs::close_entry(&mut source);
    source
}
