//! A circuit as a C function without branches. No input makes it overflow, divide by zero or shift too far.

mod code;
mod floats;
mod integers;

use anyhow::{Result, bail};
use everypath_arith::FloatFormat;
use everypath_harness::{Plan, Role, Subject};
use everypath_ir::Shape;
use everypath_term::{Node, Table, Term, TermId, post_order};
use rustc_hash::FxHashMap;

use self::code::{Code, Form};
use super::circuit::{Circuit, Port};

/// Longer text gets a name even if it is used once, which bounds nesting and keeps copying linear.
const LONGEST_INLINE: usize = 80;
const WIDEST_INTEGER: u32 = 128;

pub fn function(subject: &Subject, plan: &Plan, circuit: &Circuit, remarks: &[String]) -> Result<String> {
    let outputs: Vec<_> = circuit.outputs.iter().filter(|port| !port.is_unchanged).collect();
    let order = post_order(outputs.iter().map(|port| &port.term), |_| false);
    if order.iter().any(|term| term.width() > WIDEST_INTEGER) {
        bail!("the term has integers of over {WIDEST_INTEGER} bits, which C lacks; use --format smt2");
    }
    let mut uses = FxHashMap::<TermId, usize>::default();
    for term in order.iter().flat_map(|term| term.operands()).chain(outputs.iter().map(|port| &port.term)) {
        *uses.entry(term.id()).or_default() += 1;
    }
    let mut printer = Printer::new(subject, plan, circuit);
    for term in order.into_iter().filter(|term| !term.is_constant()) {
        let code = printer.operation(term);
        let is_shared = uses[&term.id()] > 1 && !matches!(term.node(), Node::Input { .. });
        let is_named = is_shared || code.text.len() > LONGEST_INLINE;
        printer.codes.insert(term.id(), code);
        if is_named {
            printer.name(term);
        }
    }
    printer.deliver(&outputs);

    let signature = subject.signature();
    let mut lines: Vec<_> = remarks.iter().map(|remark| format!("/* {} */", commented(remark))).collect();
    lines.push("#include <stddef.h>\n#include <stdint.h>\n".into());
    lines.extend(signature.definitions.iter().map(|definition| format!("{definition}\n")));
    lines.push(format!("{} {{", signature.prototype));
    lines.extend(printer.statements.iter().map(|statement| format!("    {statement}")));
    Ok(lines.join("\n") + "\n}\n")
}

fn commented(text: &str) -> String {
    text.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?")
}

struct Printer<'a> {
    subject: &'a Subject,
    plan: &'a Plan,
    circuit: &'a Circuit,
    codes: FxHashMap<TermId, Code>,
    tables: FxHashMap<Table, String>,
    statements: Vec<String>,
    /// What the function's own variables start with.
    prefix: String,
    names_given: usize,
}

impl<'a> Printer<'a> {
    fn new(subject: &'a Subject, plan: &'a Plan, circuit: &'a Circuit) -> Self {
        let (signature, mut prefix) = (subject.signature(), String::from("t"));
        let words = || {
            signature
                .definitions
                .iter()
                .chain([&signature.prototype])
                .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'))
        };
        while words().any(|word| word.strip_prefix(&prefix).is_some_and(|rest| rest.parse::<u64>().is_ok())) {
            prefix.push('_');
        }
        let (codes, tables) = Default::default();
        Self { subject, plan, circuit, codes, tables, statements: Vec::new(), prefix, names_given: 0 }
    }

    fn fresh_name(&mut self) -> String {
        self.names_given += 1;
        format!("{}{}", self.prefix, self.names_given)
    }

    /// Puts a term into a variable, unless it is a constant or has one.
    fn name(&mut self, term: &Term) {
        if let Some(code) = self.codes.get(&term.id()).filter(|code| !code.is_name()).cloned() {
            let named = self.define(code);
            self.codes.insert(term.id(), named);
        }
    }

    fn define(&mut self, code: Code) -> Code {
        let name = self.fresh_name();
        self.statements.push(format!("const {} {name} = {};", code.type_name(), code.text));
        Code::atom(name, code.form, code.width)
    }

    fn code(&self, term: &Term, form: Form) -> Code {
        match term.as_u128() {
            Some(bits) => Code::constant(bits, form, term.width()),
            None => self.codes[&term.id()].clone().into_form(form),
        }
    }

    /// The form that these terms need no conversion for, or else unsigned.
    fn common_form(&self, terms: &[&Term]) -> Form {
        let mut forms = terms.iter().filter_map(|term| self.codes.get(&term.id())).map(|code| code.form);
        forms.next().filter(|&first| forms.all(|form| form == first)).unwrap_or(Form::Unsigned)
    }

    fn shape(&self, port: &Port) -> &'a Shape {
        port.type_id.map_or(&Shape::UnsignedChar, |id| &self.subject.type_of(id).shape)
    }

    fn form_of(&self, port: &Port) -> Form {
        match (self.shape(port), port.term.width()) {
            (Shape::Signed | Shape::SignedChar, _) => Form::Signed,
            (Shape::Enumeration { values }, _) if values.iter().any(|(_, value)| *value < 0) => Form::Signed,
            (Shape::Float, 16) => Form::Float(FloatFormat::Half),
            (Shape::Float, 32) => Form::Float(FloatFormat::Single),
            (Shape::Float, 64) => Form::Float(FloatFormat::Double),
            (Shape::Float, 80) => Form::Float(FloatFormat::Extended),
            (Shape::Float, _) => Form::Float(FloatFormat::Quad),
            _ => Form::Unsigned,
        }
    }

    /// C for a port of the object that is called `whole`.
    fn place(&self, port: &Port, whole: &str) -> String {
        let object = &self.plan.objects[port.object];
        let is_buffer = matches!(object.role, Role::Buffer(_));
        let parameters = &self.subject.signature().parameters;
        let is_untyped =
            is_buffer && parameters.iter().any(|one| one.name == object.name && one.pointee_type.is_none());
        match port.type_id.filter(|_| !is_untyped) {
            Some(_) => format!("{whole}{}", &port.name[object.name.len()..]),
            None => format!(
                "((unsigned char *){}{whole})[{}]",
                if is_buffer { "" } else { "&" },
                port.bit_offset / 8
            ),
        }
    }

    fn input(&self, offset: u32, width: u32) -> Code {
        let (port, byte) = self.circuit.input_at(offset);
        let place = self.place(port, &self.plan.objects[port.object].name);
        let mut whole = Code::atom(place, self.form_of(port), port.term.width());
        // These have types of their own, which promote in other ways.
        if port.is_bit_field || matches!(self.shape(port), Shape::Enumeration { .. }) {
            whole = Code::cast(&whole.type_name(), &whole, whole.form, whole.width);
        }
        if width == whole.width { whole } else { whole.into_form(Form::Unsigned).slice(8 * byte, width) }
    }

    fn deliver(&mut self, outputs: &[&Port]) {
        let objects = &self.plan.objects;
        // All is read before anything is written.
        let writes = outputs.iter().any(|port| objects[port.object].role != Role::Result);
        let mut values = Vec::new();
        for port in outputs {
            let is_pointer = matches!(self.shape(port), Shape::Pointer { .. });
            if writes || is_pointer {
                self.name(&port.term);
            }
            let code = self.code(&port.term, self.form_of(port));
            values.push(if is_pointer { self.pointer(&port.term, &code) } else { code.text });
        }
        let mut returned = None;
        for (port, value) in outputs.iter().zip(values) {
            let object = &objects[port.object];
            if object.role != Role::Result {
                self.statements.push(format!("{} = {value};", self.place(port, &object.name)));
            } else if port.name == object.name {
                returned = Some(value);
            } else {
                let whole = returned.get_or_insert_with(|| {
                    let name = self.fresh_name();
                    self.statements.push(format!("{} {name} = {{0}};", object.spelling));
                    name
                });
                self.statements.push(format!("{} = {value};", self.place(port, whole)));
            }
        }
        self.statements.extend(returned.map(|value| format!("return {value};")));
    }

    /// The pointer that a number of the plan stands for.
    fn pointer(&self, term: &Term, place: &Code) -> String {
        let mut text = String::new();
        for (buffer, start) in self.plan.buffers() {
            let at = |offset: &str| format!("(void *)((char *){} + {offset})", buffer.name);
            match term.as_u64() {
                Some(known) if (start..=start + buffer.bytes).contains(&known) => {
                    return at(&(known - start).to_string());
                }
                Some(_) => {}
                None => {
                    let offset = format!("({} - {start})", place.operand());
                    text += &format!("{offset} <= {} ? {} : ", buffer.bytes, at(&offset));
                }
            }
        }
        text + "NULL"
    }
}
