//! The program that calls two functions on one input, and fails if they differ.

use everypath_ir::{Program, Shape};
use everypath_llvm::{Declared, Signature};

use crate::layout::{self, Scalar};
use crate::plan::is_pointer;
use crate::shape::{self, Inputs, Purpose};
use crate::text::{self, Source};
use crate::{Choices, Error, Extent, Plan, Role, Size, Subject, call, inputs, reached, state};

/// The message of the bug that a difference is. Before it, both sides' outputs go to standard error as raw bytes.
pub const DIFFERENCE: &str = "the two functions differ";

/// Both calls are made in one process.
pub const NO_SHARED_STATE: &str =
    "the first call leaves no state in the C library or in further files that the second depends on";

/// What the names that each side exports start with in the linked program.
pub const SIDE_PREFIXES: [&str; 2] = ["everypath_first_", "everypath_second_"];

const WRAPPERS: [&str; 2] = ["everypath_call_first", "everypath_call_second"];
const OUTPUTS: [&str; 2] = ["everypath_first", "everypath_second"];
const REQUIREMENTS: [&str; 2] = ["everypath_call_requirement", "everypath_call_admission"];

/// A generated subject's function that says whether both sides can take an input. It is asked first.
pub(crate) const ADMISSION: &str = "everypath_admits";

pub struct Comparison {
    /// They list the same objects in the same order.
    pub plans: [Plan; 2],
    pub sources: [Source; 2],
}

impl Comparison {
    /// The subjects were read with `requirement` as their companion.
    pub fn new(
        subjects: [&Subject; 2],
        choices: &Choices,
        requirement: Option<&str>,
        ignored_globals: &[String],
    ) -> Result<Self, Error> {
        let sides = subjects.map(|subject| (subject, subject.signature()));
        let mismatch = |difference| {
            let [first, second] = sides.map(heading);
            Error::Mismatch { difference, first, second }
        };
        different_kinds(sides).map(mismatch).map_or(Ok(()), Err)?;
        let sizes = &fixed_sizes(&choices.sizes);
        let (mut plans, built) =
            match flat_plans(subjects, sizes)?.filter(|_| sizes.len() == choices.sizes.len()) {
                Some(plans) => (plans, None),
                None => {
                    let plans = sides.map(|(subject, signature)| Plan::built(subject, signature, Role::Root));
                    (plans, Some(built_inputs(subjects, choices)?))
                }
            };
        different_layouts(subjects, [&plans[0], &plans[1]], |_| true).map(mismatch).map_or(Ok(()), Err)?;
        plans[0].assumes.extend(built.iter().flat_map(|inputs| inputs.assumes.clone()));
        state::add_globals(subjects, &mut plans, ignored_globals)?;
        let requirement =
            requirement.map(|name| requirement_plan(name, subjects, &plans, sizes)).transpose()?;
        let is_generated =
            subjects.iter().any(|subject| subject.signatures().iter().any(|one| one.name == ADMISSION));
        let admission =
            is_generated.then(|| requirement_plan(ADMISSION, subjects, &plans, sizes)).transpose()?;
        plans[0].assumes.extend(subjects.iter().flat_map(|subject| subject.assumes.clone()));
        plans[0].assumes.extend(
            requirement.iter().map(|(_, plan)| format!("`{}` admits the input (--requires)", plan.function)),
        );
        plans[0]
            .assumes
            .extend(["printed output and files are not compared", NO_SHARED_STATE].map(String::from));

        let mut sources = [0, 1].map(|side| {
            let support = match (&built, side) {
                (None, _) => String::new(),
                (Some(_), 0) => format!("{}\n{}", reached::SUPPORT, reached::WATCH_FREES),
                (Some(_), _) => reached::WATCH_FREES.into(),
            };
            let mut source = Source::including_after(&support, subjects[side], Some(SIDE_PREFIXES[side]));
            call::define(&mut source, WRAPPERS[side], subjects[side].types(), &plans[side]);
            source
        });
        let mut filters = Vec::new();
        for (wrapper, filter) in REQUIREMENTS.into_iter().zip([requirement, admission]).rev() {
            let Some((side, plan)) = filter else { continue };
            call::define(&mut sources[side], wrapper, subjects[side].types(), &plan);
            filters.push((wrapper, plan.objects[0].bytes));
        }
        built.iter().for_each(|inputs| reached::define_run(&mut sources[0], subjects[0], &plans[0], inputs));
        write_entry(&mut sources[0], subjects[0].types(), &plans[0], &filters, built.is_some());
        Ok(Self { plans, sources })
    }
}

pub fn fixed_sizes(sizes: &[(String, Extent)]) -> Vec<Size> {
    let fixed = |(name, extent): &(String, Extent)| match extent {
        Extent::Elements(count) => Some((name.clone(), *count)),
        _ => None,
    };
    sizes.iter().filter_map(fixed).collect()
}

/// `None` unless every input has a fixed size, and the result can point only into one of them.
fn flat_plans(subjects: [&Subject; 2], sizes: &[Size]) -> Result<Option<[Plan; 2]>, Error> {
    let mut plans = Vec::new();
    for subject in subjects {
        let result = subject.signature().result.as_ref();
        match Plan::shared(subject, subject.signature(), &subjects, sizes) {
            Ok(plan)
                if result.is_some_and(|result| is_pointer(subject, result))
                    && plan.buffers().next().is_none() => {}
            Ok(plan) => plans.push(plan),
            Err(Error::UnknownSize { .. } | Error::Unbuildable { .. } | Error::UnusedSize { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    // A structure that is subscripted is one of many, and one that is freed must be on the heap.
    let is_array =
        |parameter: &Declared| parameter.usage.is_freed || parameter.usage.is_indexed && sizes.is_empty();
    let has_array = subjects.iter().any(|subject| subject.signature().parameters.iter().any(is_array));
    Ok(plans.try_into().ok().filter(|_| !has_array))
}

/// The first side's names decide the shapes.
fn built_inputs(subjects: [&Subject; 2], choices: &Choices) -> Result<Inputs, Error> {
    let [first, second] = subjects.map(Subject::signature);
    if let Some(variadic) = [first, second].into_iter().find(|signature| signature.is_variadic) {
        return Err(Error::Variadic(variadic.name.clone()));
    }
    let translate = |name: &mut String| {
        let position = |signature: &Signature| signature.parameters.iter().position(|one| one.name == *name);
        if let (None, Some(position)) = (position(first), position(second)) {
            name.clone_from(&first.parameters[position].name);
        }
    };
    let mut choices = choices.clone();
    for (name, extent) in &mut choices.sizes {
        translate(name);
        if let Extent::Counted(length) = extent {
            translate(length);
        }
    }
    let unused = |name: &String| Error::UnusedSize { name: name.clone(), prototype: first.prototype.clone() };
    let is_known = |name: &String| {
        let has_it = |of: &everypath_ir::Type| matches!(&of.shape, Shape::Structure { fields } if fields.iter().any(|field| field.name == *name));
        first.parameters.iter().any(|one| one.name == *name) || subjects[0].types().types.iter().any(has_it)
    };
    choices.sizes.iter().try_for_each(|(name, _)| if is_known(name) { Ok(()) } else { Err(unused(name)) })?;
    let (mut inputs, chosen) = shape::infer(subjects[0], first, &choices, Purpose::Comparing)?;
    choices
        .sizes
        .iter()
        .try_for_each(|(name, _)| if chosen.contains(name) { Ok(()) } else { Err(unused(name)) })?;
    if let Some((name, problem)) = inputs.missing().next() {
        return Err(Error::Unbuildable {
            place: name.into(),
            problem: problem.into(),
            function: first.name.clone(),
        });
    }
    inputs.assumes.extend(
        [
            "no pointer in the input is null, apart from links",
            "nothing depends on where the blocks lie",
            "a block counts as freed only if the side's own file frees it",
            "memory that neither the parameters nor the result lead to afterwards is not compared",
        ]
        .map(String::from),
    );
    Ok(inputs)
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
        let is_result = matches!(first.role, Role::Result | Role::Root);
        let what = if is_result { "the result".into() } else { format!("`{}`", first.name) };
        if matches!(first.role, Role::Built | Role::Root) {
            let are_alike = reached::are_alike(subjects.map(Subject::types), [first.type_id, second.type_id]);
            return (!are_alike).then(|| format!("{what}, or what it leads to, is laid out differently"));
        }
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
    let mut plan =
        match plans[side].objects.iter().any(|object| matches!(object.role, Role::Built | Role::Root)) {
            true => Plan::built(subject, signature, Role::Result),
            false => Plan::shared(subject, signature, &subjects, sizes)?,
        };
    different_layouts([subject; 2], [&plans[side], &plan], |role| !matches!(role, Role::Result | Role::Root))
        .map(refusal)
        .map_or(Ok(()), Err)?;
    plan.objects.extend(plans[side].objects.iter().filter(|object| object.role == Role::Global).cloned());
    Ok((side, plan))
}

fn write_entry(source: &mut Source, types: &Program, plan: &Plan, filters: &[(&str, u64)], is_built: bool) {
    let call = |wrapper: &str, outputs: &str, list: usize| match is_built {
        true => format!("everypath_run({wrapper}, everypath_inputs, {outputs}, {list});"),
        false => format!("{wrapper}(everypath_inputs, {outputs});"),
    };
    for wrapper in filters.iter().map(|filter| filter.0).chain([WRAPPERS[1]]) {
        source.line(&format!("{};", call::prototype(wrapper)));
    }
    inputs::open_entry(source, types, plan);
    source.line(&format!("void *{0}[{2}], *{1}[{2}];", OUTPUTS[0], OUTPUTS[1], plan.objects.len() + 1));
    for &(wrapper, bytes) in filters {
        source.line(&call(wrapper, OUTPUTS[0], 2));
        source.line(&format!("klee_assume({} != 0);", bits(&format!("{}[0]", OUTPUTS[0]), 8 * bytes as u32)));
    }
    let each_output = |side: usize| {
        plan.outputs().enumerate().map(move |(index, output)| (output, format!("{}[{index}]", OUTPUTS[side])))
    };
    for side in 0..2 {
        source.line(&call(WRAPPERS[side], OUTPUTS[side], side));
        each_output(side).for_each(|(output, address)| source.must_be_set(side, types, output, &address));
    }
    source.line(&format!(
        "_Bool everypath_differs = {};",
        if is_built { "everypath_lists_differ()" } else { "0" }
    ));
    for (index, output) in plan.outputs().enumerate() {
        let target = if let Role::Buffer(_) = output.role { "" } else { "*" };
        let typed = OUTPUTS.map(|outputs| format!("({target}({} *){outputs}[{index}])", output.spelling));
        source.each_scalar(types, output, &|scalar| {
            let places = typed.each_ref().map(|whole| format!("{whole}{}", scalar.path));
            vec![format!("everypath_differs |= {};", inequality(types, scalar, places))]
        });
    }
    source.open("if (everypath_differs)");
    if is_built {
        source.line("everypath_show_lists();");
    }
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
