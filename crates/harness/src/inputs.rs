//! The start of the entry function, which makes the inputs.

use everypath_ir::{Program, Shape};

use crate::layout::{self, Scalar};
use crate::text::{self, Source};
use crate::{ENTRY, Plan, Role};

/// Opens the entry function. After this, `everypath_inputs` points to each input.
pub(crate) fn open_entry(source: &mut Source, types: &Program, plan: &Plan) {
    source.line(include_str!("driver.c"));
    source.open(&format!("EVERYPATH_OWN int {ENTRY}(void)"));
    let is_enumeration = |scalar: &Scalar| matches!(scalar.described(types).shape, Shape::Enumeration { .. });
    let has_enumeration = plan
        .inputs()
        .filter(|input| input.role != Role::Built)
        .any(|input| layout::scalars(types, input.type_id).iter().any(is_enumeration));
    let of_enumerations =
        has_enumeration.then_some("each enum among the inputs holds one of its named values");
    for sentence in plan.assumes.iter().map(String::as_str).chain(of_enumerations) {
        source.line(&format!("__everypath_assumes({});", text::literal(sentence)));
    }
    let mut addresses = String::new();
    for (index, input) in plan.inputs().enumerate() {
        if input.role == Role::Built {
            addresses += "0, ";
            continue;
        }
        let variable = format!("everypath_input{index}");
        source.line(&text::definition(input, &variable));
        source.line(&format!(
            "klee_make_symbolic((void *)&{variable}, sizeof {variable}, {});",
            text::literal(&input.name)
        ));
        source.each_scalar(types, input, &|scalar| {
            let condition = validity(types, scalar, &format!("{variable}{}", scalar.path));
            condition.iter().map(|condition| format!("klee_assume({condition});")).collect()
        });
        addresses += &format!("(void *)&{variable}, ");
    }
    source.line(&format!("void *everypath_inputs[] = {{{addresses}0}};"));
}

pub(crate) fn close_entry(source: &mut Source) {
    source.line("return 0;");
    source.close();
}

/// The condition that some bits are a value of their type, unless all are.
pub(crate) fn validity(types: &Program, scalar: &Scalar, place: &str) -> Option<String> {
    match &scalar.described(types).shape {
        _ if scalar.is_in_union => None,
        Shape::Boolean if !scalar.is_bit_field => Some(format!("*(const unsigned char *)&{place} <= 1")),
        Shape::Enumeration { values } => {
            let values = layout::distinct(values);
            let range = |run: &[i64]| {
                format!("((unsigned long long){place} - {}ull <= {})", run[0] as u64, run.len() - 1)
            };
            let ranges: Vec<_> = values.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(range).collect();
            Some(ranges.join(" | ")).filter(|condition| !condition.is_empty())
        }
        _ => None,
    }
}
