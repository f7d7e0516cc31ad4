//! A circuit in SMT-LIB2: a constant for each input and output, and assertions that define the outputs.

use everypath_term::{SmtQuery, Term, smt2_query};
use rustc_hash::FxHashMap;

use super::circuit::{Circuit, variable, variable_at};

/// It has no `check-sat`, so that the user can add questions.
pub fn script(circuit: &Circuit, remarks: &[String]) -> String {
    let (inputs, mut outputs) = (circuit.named_inputs(), circuit.named_outputs());
    outputs.push(("returns".into(), circuit.returns.clone()));
    let definition = |(index, (_, term)): (usize, &(String, Term))| {
        variable(inputs.len() + index, term.width()).equals(term)
    };
    let query = smt2_query(&outputs.iter().enumerate().map(definition).collect::<Vec<_>>());
    let ports: Vec<_> =
        inputs.iter().chain(&outputs).map(|(name, term)| (symbol(name), term.width())).collect();

    let mut lines: Vec<_> = remarks.iter().map(|remark| format!("; {remark}")).collect();
    lines.push(format!("(set-logic {})", query.logic));
    lines.extend(ports.iter().map(|(name, width)| format!("(declare-fun {name} () (_ BitVec {width}))")));
    let slice = |&offset: &u32| {
        let (index, byte) = variable_at(offset);
        let (name, width) = &ports[index];
        let (low, taken) = (8 * byte, (width - 8 * byte).min(8));
        let bits = format!("((_ extract {} {low}) {name})", low + taken - 1);
        (
            SmtQuery::byte_name(offset),
            if taken == 8 { bits } else { format!("((_ zero_extend {}) {bits})", 8 - taken) },
        )
    };
    // The query declares each byte that it reads, and here those are parts of the constants.
    let slices: FxHashMap<_, _> = query.bytes.iter().map(slice).collect();
    lines.extend(query.commands.lines().map(|command| {
        let declared = command
            .strip_prefix("(declare-fun ")
            .and_then(|rest| slices.get_key_value(rest.split(' ').next()?));
        declared.map_or_else(
            || command.into(),
            |(name, bits)| format!("(define-fun {name} () (_ BitVec 8) {bits})"),
        )
    }));
    lines.join("\n") + "\n"
}

fn symbol(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._->$".contains(c));
    if is_plain { name.into() } else { format!("|{name}|") }
}
