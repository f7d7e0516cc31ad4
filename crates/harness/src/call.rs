//! A function that calls the subject on its own copy of the inputs.

use everypath_ir::{Program, Shape};

use crate::text::{self, Source};
use crate::{Object, Plan, Role};

pub(crate) fn prototype(wrapper: &str) -> String {
    format!("void {wrapper}(void **everypath_inputs, void **everypath_outputs)")
}

/// The wrapper takes the address of each input, and gives that of each output.
pub(crate) fn define(source: &mut Source, wrapper: &str, types: &Program, plan: &Plan) {
    let function = &plan.function;
    source.line(&format!("#undef {function}\nextern __typeof__({function}) {function};"));
    for (buffer, _) in plan.buffers() {
        source.line(&format!("#undef {}", variable(plan, buffer)));
    }
    source.open(&format!("EVERYPATH_OWN {}", prototype(wrapper)));
    let mut arguments = Vec::new();
    for (index, input) in plan.inputs().enumerate() {
        let (name, given) = (variable(plan, input), format!("everypath_inputs[{index}]"));
        if matches!(input.role, Role::Value | Role::Built) {
            arguments.push(format!("*({} *){given}", input.spelling));
            continue;
        }
        if let Role::Buffer(_) = input.role {
            source.line(&text::definition(input, &name));
            arguments.push(format!("(void *){name}"));
        }
        source.line(&format!("__builtin_memcpy((void *)&{name}, {given}, sizeof {name});"));
    }
    // A call by name of `abs` or `memcpy` would become the compiler's own code.
    source.line(&format!("__typeof__({function}) *everypath_function = {function};"));
    let call = format!("everypath_function({})", arguments.join(", "));
    match plan.objects.iter().find(|object| matches!(object.role, Role::Result | Role::Root)) {
        Some(result) => keep_result(source, types, plan, result, &call),
        None => source.line(&format!("{call};")),
    }
    for (index, output) in plan.outputs().enumerate() {
        let mut name = variable(plan, output);
        // The other side may have the very same variable.
        if matches!(output.role, Role::Global | Role::InitialisedGlobal) {
            let copy = format!("everypath_copy{index}");
            source.line(&text::definition(output, &copy));
            source.line(&format!("__builtin_memcpy((void *)&{copy}, (void *)&{name}, sizeof {name});"));
            name = copy;
        }
        source.line(&format!("everypath_outputs[{index}] = (void *)&{name};"));
    }
    source.close();
}

fn keep_result(source: &mut Source, types: &Program, plan: &Plan, result: &Object, call: &str) {
    source.line(&text::definition(result, "everypath_result"));
    source.line(&format!("{} everypath_returned = {call};", result.spelling));
    source.line("__builtin_memcpy((void *)&everypath_result, &everypath_returned, sizeof everypath_result);");
    if result.role == Role::Root {
        return source
            .line(&format!("everypath_outputs[{}] = (void *)&everypath_result;", plan.objects.len()));
    }
    source.each_scalar(types, result, &|scalar| match scalar.described(types).shape {
        Shape::Pointer { .. } => {
            pointer_to_place(plan, &format!("*(everypath_address *)&everypath_result{}", scalar.path))
        }
        _ => Vec::new(),
    });
}

/// Replaces a pointer by the number that `Plan::buffers` gives its target.
fn pointer_to_place(plan: &Plan, pointer: &str) -> Vec<String> {
    let mut lines = vec![format!("everypath_address everypath_at = {pointer}, everypath_place = 0;")];
    // Natively one buffer may end where the next starts, so the insides are tried last.
    for relation in ["==", "<"] {
        for (buffer, start) in plan.buffers() {
            let offset = format!("everypath_at - (everypath_address){}", variable(plan, buffer));
            lines.push(format!(
                "if ({offset} {relation} {}) everypath_place = {start} + ({offset});",
                buffer.bytes
            ));
        }
    }
    let reason = "a result that points outside what the parameters point to";
    lines.push(format!(
        "if (everypath_at != 0 & everypath_place == 0) __everypath_unsupported(\"{reason}\");"
    ));
    lines.push(format!("{pointer} = everypath_place;"));
    ["{".into()]
        .into_iter()
        .chain(lines.iter().map(|line| format!("    {line}")))
        .chain(["}".into()])
        .collect()
}

/// A buffer has its parameter's name, which reports then show, unless that would hide something.
fn variable(plan: &Plan, object: &Object) -> String {
    let hides = |other: &Object| {
        let is_global = matches!(other.role, Role::Global | Role::InitialisedGlobal);
        let mut words = other.spelling.split(|c: char| !c.is_alphanumeric() && c != '_');
        is_global && other.name == object.name || words.any(|word| word == object.name)
    };
    match object.role {
        Role::Result => "everypath_result".into(),
        Role::Buffer(_) if object.name == plan.function || plan.objects.iter().any(hides) => {
            format!("everypath_{}_buffer", object.name)
        }
        _ => object.name.clone(),
    }
}
