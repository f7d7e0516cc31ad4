//! For a comparison on strings, counted arrays or links: all that the parameters and the result lead to afterwards.
//!
//! Each call gets its own copy of the input. A walk then lists each value and each pointer that it can reach, a pointer
//! as a place in the input or as the n-th new block. The two lists must be equal.

use everypath_ir::{Program, Shape, TypeId};

use crate::layout::{self, Pointers, Scalar};
use crate::shape::{Inputs, Writer, unqualified};
use crate::text::{self, Source};
use crate::{Plan, Subject};

/// It comes before the first side's file.
pub(crate) const SUPPORT: &str = concat!(include_str!("tape.c"), include_str!("reached.c"));

/// It comes before each side's file, since the walk must know which blocks are gone.
pub(crate) const WATCH_FREES: &str =
    "#pragma redefine_extname free everypath_free\n#pragma redefine_extname realloc everypath_realloc";

const LIST_MARK: &[u8] = b"everypath-list\0";
const MOST_VALUE_BYTES: u64 = 16;

/// One item of a side's list.
#[derive(PartialEq)]
pub struct Reached {
    /// Such as `list->next->value`.
    pub name: String,
    /// Among the first side's types. `None` for a pointer, and for whether a block is freed.
    pub type_id: Option<TypeId>,
    /// Without a type, where it points, or whether it is freed.
    pub target: String,
    /// Without a type, the second half is the offset in the target.
    pub bytes: [u8; 16],
}

impl Reached {
    /// Reads both lists from what a path with a difference has written to standard error.
    pub fn lists(mut printed: &[u8]) -> Option<[Vec<Self>; 2]> {
        fn text(rest: &mut &[u8]) -> Option<String> {
            let text = rest.split_off(..=rest.iter().position(|&byte| byte == 0)?)?;
            Some(String::from_utf8_lossy(&text[..text.len() - 1]).replace("->.", "->").replace("->[", "[0]["))
        }
        let tidy =
            |name: String| name.strip_suffix("->").map_or(name.clone(), |pointer| format!("{pointer}[0]"));
        let mut list = || {
            let start = printed.windows(LIST_MARK.len()).position(|window| window == LIST_MARK)?;
            printed = &printed[start + LIST_MARK.len()..];
            let mut entries = Vec::new();
            while let Some(name) = text(&mut printed).filter(|name| !name.is_empty()) {
                let target = tidy(text(&mut printed)?);
                let type_id =
                    u32::try_from(i32::from_le_bytes(printed.split_off(..4)?.try_into().ok()?)).ok();
                let bytes = printed.split_off(..16)?.try_into().ok()?;
                entries.push(Self {
                    name: tidy(name).replace("->->", "[0]->"),
                    type_id: type_id.map(TypeId),
                    target,
                    bytes,
                });
            }
            Some(entries)
        };
        Some([list()?, list()?])
    }
}

/// Defines `everypath_run(wrapper, inputs, outputs, side)`, which builds the input and makes the call. For a side below
/// 2 it fills that list.
pub(crate) fn define_run(source: &mut Source, subject: &Subject, plan: &Plan, inputs: &Inputs) {
    let signature = subject.signature();
    let roots = signature.parameters.iter().chain(&signature.result).map(|declared| declared.type_id);
    define_viewers(source, subject, roots.collect());
    let mut writer = Writer { source, subject, inputs, prefix: "everypath_new".into() };
    writer.node_functions();
    writer.source.open(
        "EVERYPATH_HELPER static void everypath_run(void (*everypath_wrapper)(void **, void **), \
         void **everypath_inputs, void **everypath_outputs, int everypath_which)",
    );
    writer.source.line("everypath_start_building();");
    writer.parameters(signature);
    source.line("everypath_end_building();");
    let view = |of: TypeId, address: &str, name: &str| {
        format!("{}({address}, {});", viewer(of), text::literal(name))
    };
    let mut views = Vec::new();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        source.line(&format!("everypath_inputs[{index}] = (void *)&{};", parameter.name));
        if layout::obstacle(subject.types(), parameter.type_id, Pointers::Refused).is_some() {
            views.push(view(parameter.type_id, &format!("everypath_inputs[{index}]"), &parameter.name));
        }
    }
    source.open("if (everypath_which < 2)");
    source.line("everypath_side = everypath_which;");
    views.iter().for_each(|line| source.line(line));
    source.line("everypath_name_blocks();");
    source.close();
    source.line("everypath_wrapper(everypath_inputs, everypath_outputs);");
    source.open("if (everypath_which < 2)");
    source.line("everypath_see_frees();");
    views.iter().for_each(|line| source.line(line));
    if let Some(result) = &signature.result {
        source.line(&view(result.type_id, &format!("everypath_outputs[{}]", plan.objects.len()), "result"));
    }
    source.close();
    source.close();
}

fn viewer(of: TypeId) -> String {
    format!("everypath_view{}", of.0)
}

/// A function for each type that the roots lead to. They go by offsets, since not every type has a name.
fn define_viewers(source: &mut Source, subject: &Subject, mut types: Vec<TypeId>) {
    let (mut bodies, mut next) = (Vec::new(), 0);
    while let Some(&of) = types.get(next) {
        next += 1;
        if !bodies.iter().any(|(done, _)| *done == of) {
            bodies.push((of, view(subject, of, &mut types)));
        }
    }
    let head = |of| {
        format!(
            "EVERYPATH_HELPER static void {}(const void *everypath_at, const char *everypath_name)",
            viewer(of)
        )
    };
    bodies.iter().for_each(|(of, _)| source.line(&format!("{};", head(*of))));
    for (of, lines) in bodies {
        source.open(&head(of));
        lines.iter().for_each(|line| source.line(line));
        source.close();
    }
}

fn view(subject: &Subject, of: TypeId, needed: &mut Vec<TypeId>) -> Vec<String> {
    let (types, described) = (subject.types(), subject.type_of(of));
    let refusal = || {
        let what = format!("a comparison of values of type `{}`", described.name);
        vec![format!("__everypath_unsupported({});", text::literal(&what))]
    };
    let mut viewer = |inner: TypeId| {
        needed.push(inner);
        viewer(inner)
    };
    let see = |is_nan: &str| {
        let bytes = Scalar::whole(types, of).width / 8;
        vec![format!("everypath_see_value(everypath_at, {bytes}, {is_nan}, {}, everypath_name);", of.0)]
    };
    match &described.shape {
        Shape::Pointer { pointee } => {
            let element = pointee.unwrap_or(subject.byte_type());
            let target = subject.type_of(element);
            let view = if target.size == 0 { "0".into() } else { viewer(element) };
            let is_text = u8::from(unqualified(&target.name) == "char");
            let pointer = "*(const char *const *)everypath_at";
            vec![format!(
                "everypath_see_pointer({pointer}, {}, {is_text}, {view}, everypath_name);",
                target.size
            )]
        }
        &Shape::Array { element, length: Some(length @ 1..) } => vec![
            format!("for (everypath_size everypath_i = 0; everypath_i < {length}; everypath_i++)"),
            format!(
                "    {}((const char *)everypath_at + everypath_i * {}, everypath_index(everypath_name, everypath_i));",
                viewer(element),
                subject.type_of(element).size
            ),
        ],
        Shape::Union { .. } if layout::obstacle(types, of, Pointers::Refused).is_some() => refusal(),
        Shape::Structure { .. } | Shape::Union { .. } => {
            let member = |member: Scalar| {
                let name = format!("everypath_join(everypath_name, {})", text::literal(&member.path));
                match member.is_bit_field {
                    true => bit_field(&member, &name),
                    false => {
                        let offset = member.bit_offset / 8;
                        format!("{}((const char *)everypath_at + {offset}, {name});", viewer(member.type_id))
                    }
                }
            };
            Scalar::whole(types, of).members(types).into_iter().map(member).collect()
        }
        Shape::Array { .. } | Shape::Variants { .. } | Shape::Vector { .. } | Shape::Opaque => refusal(),
        _ if described.size > MOST_VALUE_BYTES => refusal(),
        Shape::Float => {
            see(&format!("__builtin_isnan(*(const {} *)everypath_at)", unqualified(&described.name)))
        }
        _ => see("0"),
    }
}

fn bit_field(member: &Scalar, name: &str) -> String {
    let (byte, skipped, width) = (member.bit_offset / 8, member.bit_offset % 8, u64::from(member.width));
    if skipped + width > 64 {
        return "__everypath_unsupported(\"a comparison of a bit-field that spans over 8 bytes\");".into();
    }
    format!(
        "{{ unsigned long long everypath_bits = 0; \
         __builtin_memcpy(&everypath_bits, (const char *)everypath_at + {byte}, {}); \
         everypath_bits = everypath_bits >> {skipped} & {}ull; \
         everypath_see_value(&everypath_bits, 8, 0, {}, {name}); }}",
        (skipped + width).div_ceil(8),
        u64::MAX >> (64 - width),
        member.type_id.0
    )
}

/// Whether the same memory means the same in both types, also behind their pointers.
pub(crate) fn are_alike(types: [&Program; 2], roots: [TypeId; 2]) -> bool {
    let (mut seen, mut waiting) = (Vec::new(), vec![roots]);
    while let Some(pair) = waiting.pop() {
        if seen.contains(&pair) {
            continue;
        }
        seen.push(pair);
        let sides = [0, 1].map(|side| (types[side], pair[side]));
        if sides.iter().any(|(types, of)| types.types[of.0 as usize].size > layout::MOST_BYTES)
            || !layout::are_alike(sides)
        {
            return false;
        }
        let [first, second] = sides.map(|(types, of)| layout::scalars(types, of));
        for (first, second) in first.iter().zip(&second) {
            let is_bytes = |side: usize, target: Option<TypeId>| {
                target.is_none_or(|of| {
                    matches!(types[side].types[of.0 as usize].shape, Shape::SignedChar | Shape::UnsignedChar)
                })
            };
            match (&first.described(types[0]).shape, &second.described(types[1]).shape) {
                (Shape::Pointer { pointee: first }, Shape::Pointer { pointee: second })
                    if is_bytes(0, *first) && is_bytes(1, *second) => {}
                (Shape::Pointer { pointee: Some(first) }, Shape::Pointer { pointee: Some(second) }) => {
                    waiting.push([*first, *second]);
                }
                (Shape::Pointer { .. }, _) | (_, Shape::Pointer { .. }) => return false,
                _ => {}
            }
        }
    }
    true
}
