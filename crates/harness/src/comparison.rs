//! The program that calls two functions on one input, and fails if they differ.

use everypath_ir::{Program, Shape};
use everypath_llvm::{Declared, Signature};

use crate::layout::{self, Scalar};
use crate::plan::is_pointer;
use crate::text::{self, Source};
use crate::{Error, Plan, Role, Size, Subject, call, inputs, state};

/// The message of the bug that a difference is. Before it, both sides' outputs go to standard error as raw bytes.
pub const DIFFERENCE: &str = "the two functions differ";

/// Both calls are made in one process.
pub const NO_SHARED_STATE: &str =
    "the first call leaves no state in the C library or in further files that the second depends on";

/// What the names that each side exports start with in the linked program.
pub const SIDE_PREFIXES: [&str; 2] = ["everypath_first_", "everypath_second_"];

const WRAPPERS: [&str; 2] = ["everypath_call_first", "everypath_call_second"];
const OUTPUTS: [&str; 2] = ["everypath_first", "everypath_second"];
const REQUIREMENT: &str = "everypath_call_requirement";

pub struct Comparison {
    /// They list the same objects in the same order.
    pub plans: [Plan; 2],
    pub sources: [Source; 2],
}

impl Comparison {
    /// The subjects were read with `requirement` as their companion.
    pub fn new(
        subjects: [&Subject; 2],
        sizes: &[Size],
        requirement: Option<&str>,
        ignored_globals: &[String],
    ) -> Result<Self, Error> {
        let sides = subjects.map(|subject| (subject, subject.signature()));
        let plan = |(subject, signature)| Plan::shared(subject, signature, &subjects, sizes);
        let mismatch = |difference| {
            let [first, second] = sides.map(heading);
            Error::Mismatch { difference, first, second }
        };
        different_kinds(sides).map(mismatch).map_or(Ok(()), Err)?;
        let mut plans = [plan(sides[0])?, plan(sides[1])?];
        different_layouts(subjects, [&plans[0], &plans[1]], |_| true).map(mismatch).map_or(Ok(()), Err)?;
        state::add_globals(subjects, &mut plans, ignored_globals)?;
        let requirement =
            requirement.map(|name| requirement_plan(name, subjects, &plans, sizes)).transpose()?;
        plans[0].assumes.extend(
            requirement.iter().map(|(_, plan)| format!("`{}` admits the input (--requires)", plan.function)),
        );
        plans[0]
            .assumes
            .extend(["printed output and files are not compared", NO_SHARED_STATE].map(String::from));

        let mut sources = [0, 1].map(|side| {
            let mut source = Source::including(subjects[side], Some(SIDE_PREFIXES[side]));
            call::define(&mut source, WRAPPERS[side], subjects[side].types(), &plans[side]);
            source
        });
        if let Some((side, plan)) = &requirement {
            call::define(&mut sources[*side], REQUIREMENT, subjects[*side].types(), plan);
        }
        let admitted_bytes = requirement.map(|(_, plan)| plan.objects[0].bytes);
        write_entry(&mut sources[0], subjects[0].types(), &plans[0], admitted_bytes);
        Ok(Self { plans, sources })
    }
}

type Side<'a> = (&'a Subject, &'a Signature);

fn heading((subject, signature): Side) -> String {
    format!("{}: {}", subject.file, signature.prototype)
}

fn different_parameters(sides: [Side; 2]) -> Option<String> {
    let [first, second] = sides.map(|(subject, signature)| {
        signature.parameters.iter().map(|parameter| is_pointer(subject, parameter)).collect::<Vec<_>>()
    });
    if first.len() != second.len() {
        return Some(format!(
            "the number of parameters is {} in one and {} in the other",
            first.len(),
            second.len()
        ));
    }
    let position = first.iter().zip(&second).position(|(first, second)| first != second)?;
    Some(format!("parameter {} is a pointer in only one", position + 1))
}

fn different_kinds(sides: [Side; 2]) -> Option<String> {
    let [first, second] = sides.map(|(_, signature)| signature.result.is_some());
    different_parameters(sides).or_else(|| (first != second).then(|| "only one has a result".into()))
}

fn different_layouts(
    subjects: [&Subject; 2],
    plans: [&Plan; 2],
    is_counted: fn(Role) -> bool,
) -> Option<String> {
    let [first, second] = plans.map(|plan| plan.objects.iter().filter(move |object| is_counted(object.role)));
    first.zip(second).find_map(|(first, second)| {
        let sides = [(subjects[0].types(), first.type_id), (subjects[1].types(), second.type_id)];
        // Buffers of `char`, `unsigned char` and `void` are all just bytes.
        let is_byte = |&(types, of): &(&Program, everypath_ir::TypeId)| {
            matches!(types.types[of.0 as usize].shape, Shape::SignedChar | Shape::UnsignedChar)
        };
        let are_bytes = matches!(first.role, Role::Buffer(_)) && sides.iter().all(is_byte);
        let what = if first.role == Role::Result { "the result".into() } else { format!("`{}`", first.name) };
        (!are_bytes && !layout::are_alike(sides)).then(|| match first.spelling == second.spelling {
            true => {
                format!("{what} is a `{}` in both, but the files define that differently", first.spelling)
            }
            false => {
                format!("{what} is of `{}` in one and of `{}` in the other", first.spelling, second.spelling)
            }
        })
    })
}

/// With the side whose file defines it.
fn requirement_plan(
    name: &str,
    subjects: [&Subject; 2],
    plans: &[Plan; 2],
    sizes: &[Size],
) -> Result<(usize, Plan), Error> {
    let defined =
        |side: usize| Some((side, subjects[side].interface.signatures.iter().find(|one| one.name == name)?));
    let (side, signature) = (0..2).find_map(defined).ok_or_else(|| Error::UnknownRequirement(name.into()))?;
    let subject = subjects[side];
    let sides = [(subject, subject.signature()), (subject, signature)];
    let refusal = |difference| {
        let [first, second] = sides.map(heading);
        Error::BadRequirement { name: name.into(), difference, first, second }
    };
    let is_integer = |result: &Declared| {
        use Shape::{Boolean, Enumeration, Signed, SignedChar, Unsigned, UnsignedChar};
        matches!(
            subject.type_of(result.type_id).shape,
            Signed | Unsigned | SignedChar | UnsignedChar | Boolean | Enumeration { .. }
        )
    };
    let bad_result =
        (!signature.result.as_ref().is_some_and(is_integer)).then(|| "its result is no integer".into());
    different_parameters(sides).or(bad_result).map(refusal).map_or(Ok(()), Err)?;
    let mut plan = Plan::shared(subject, signature, &subjects, sizes)?;
    different_layouts([subject; 2], [&plans[side], &plan], |role| role != Role::Result)
        .map(refusal)
        .map_or(Ok(()), Err)?;
    plan.objects.extend(plans[side].objects.iter().filter(|object| object.role == Role::Global).cloned());
    Ok((side, plan))
}

fn write_entry(source: &mut Source, types: &Program, plan: &Plan, admitted_bytes: Option<u64>) {
    source.line(&format!("{};\n{};\n", call::prototype(WRAPPERS[1]), call::prototype(REQUIREMENT)));
    inputs::open_entry(source, types, plan);
    source.line(&format!("void *{0}[{2}], *{1}[{2}];", OUTPUTS[0], OUTPUTS[1], plan.objects.len() + 1));
    if let Some(bytes) = admitted_bytes {
        source.line(&format!("{REQUIREMENT}(everypath_inputs, {});", OUTPUTS[0]));
        source.line(&format!("klee_assume({} != 0);", bits(&format!("{}[0]", OUTPUTS[0]), 8 * bytes as u32)));
    }
    let each_output = |side: usize| {
        plan.outputs().enumerate().map(move |(index, output)| (output, format!("{}[{index}]", OUTPUTS[side])))
    };
    for side in 0..2 {
        source.line(&format!("{}(everypath_inputs, {});", WRAPPERS[side], OUTPUTS[side]));
        each_output(side).for_each(|(output, address)| source.must_be_set(side, types, output, &address));
    }
    source.line("_Bool everypath_differs = 0;");
    for (index, output) in plan.outputs().enumerate() {
        let target = if let Role::Buffer(_) = output.role { "" } else { "*" };
        let typed = OUTPUTS.map(|outputs| format!("({target}({} *){outputs}[{index}])", output.spelling));
        source.each_scalar(types, output, &|scalar| {
            let places = typed.each_ref().map(|whole| format!("{whole}{}", scalar.path));
            vec![format!("everypath_differs |= {};", inequality(types, scalar, places))]
        });
    }
    source.open("if (everypath_differs)");
    (0..2)
        .flat_map(each_output)
        .for_each(|(output, address)| source.masked_call("everypath_show", types, output, &address));
    source.line(&format!(
        "klee_report_error(__FILE__, __LINE__, {}, \"assert.err\");",
        text::literal(DIFFERENCE)
    ));
    source.close();
    inputs::close_entry(source);
}

fn inequality(types: &Program, scalar: &Scalar, [first, second]: [String; 2]) -> String {
    let by_bits = || {
        format!(
            "{} != {}",
            bits(&format!("&{first}"), scalar.width),
            bits(&format!("&{second}"), scalar.width)
        )
    };
    match scalar.described(types).shape {
        _ if scalar.is_bit_field => format!("{first} != {second}"),
        // Zeros of different sign differ, and all NaNs are alike.
        Shape::Float => format!("({}) & (({first} == {first}) | ({second} == {second}))", by_bits()),
        Shape::Pointer { .. } | Shape::Boolean => by_bits(),
        _ => format!("{first} != {second}"),
    }
}

/// The unsigned number at an address.
fn bits(address: &str, width: u32) -> String {
    match width {
        8 | 16 | 32 | 64 => format!("*(const __UINT{width}_TYPE__ *){address}"),
        _ => format!("*(const unsigned _BitInt({width}) *){address}"),
    }
}
