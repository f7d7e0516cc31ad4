//! Which parameters of a C signature stand for each parameter of a Rust function.

use everypath_llvm::Signature;

use super::Function;
use super::layout::{Kind, Layout};
use super::types::{Form, Type};
use crate::plan::is_pointer;
use crate::{Extent, Subject, shape};

pub struct Pair {
    /// Among the parameters of C.
    pub position: usize,
    /// `None` for a value, and for a raw pointer, whose extent is guessed as in C.
    pub count: Option<Count>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    /// With the parameter that must then hold this number.
    Fixed(u64, Option<usize>),
    Parameter(usize),
    Terminated,
    /// The user must say.
    Unknown,
}

/// Pointers pair in order, and so do values once the lengths are taken out. `sizes` may use the names of either
/// side. An error says how the signatures differ.
pub fn pair(function: &Function, subject: &Subject, sizes: &[(String, Extent)]) -> Result<Vec<Pair>, String> {
    let (signature, own) = (subject.signature(), &function.parameters);
    let (pointers, mut values): (Vec<_>, Vec<_>) =
        (0..signature.parameters.len()).partition(|&index| is_pointer(subject, &signature.parameters[index]));
    let pointed: Vec<_> = own.iter().filter(|(_, of)| of.is_pointed()).collect();
    let counts = |what: &str, theirs: usize, ours: usize| {
        format!("the number of {what} is {theirs} in one and {ours} in the other")
    };
    if pointers.len() != pointed.len() {
        return Err(counts("pointers, references and slices", pointers.len(), pointed.len()));
    }
    let (all_values, wanted_values) = (values.len(), own.len() - pointed.len());
    let given = |(position, (name, _)): (&usize, &&(String, Type))| {
        let named = |wanted: &String| sizes.iter().find(|(given, _)| given == wanted);
        named(&signature.parameters[*position].name).or(named(name)).map(|(_, extent)| extent)
    };
    let given: Vec<_> = pointers.iter().zip(&pointed).map(given).collect();
    let slices = (0..pointers.len()).filter(|&index| {
        let of = &pointed[index].1;
        matches!(of.target().form, Form::Sequence(_) | Form::Text)
            && !of.is_resizable()
            && given[index] != Some(&Extent::String)
    });

    let mut lengths = vec![None; pointers.len()];
    let mut candidates = Vec::new();
    for slice in slices.clone() {
        for &value in &values {
            let (length, array) =
                (&signature.parameters[value].name, &signature.parameters[pointers[slice]].name);
            let is_integer =
                matches!(Layout::of(subject, signature.parameters[value].type_id).kind, Kind::Integer(_));
            let is_given = given[slice] == Some(&Extent::Counted(length.clone()));
            let is_possible = is_integer && (is_given || !matches!(given[slice], Some(Extent::Counted(_))));
            let doubts = [
                !is_given,
                own.iter().any(|(name, _)| name == length),
                !shape::names_length_of(length, array),
                shape::measured(length).is_none(),
            ];
            let distance = (value.abs_diff(pointers[slice]), value < pointers[slice]);
            candidates.extend(is_possible.then_some((doubts, distance, slice, value)));
        }
    }
    candidates.sort_unstable();
    for &(_, _, slice, value) in &candidates {
        if values.len() > wanted_values && lengths[slice].is_none() && values.contains(&value) {
            lengths[slice] = Some(value);
            values.retain(|&other| other != value);
        }
    }
    if values.len() != wanted_values {
        return Err(counts(
            "parameters apart from pointers and lengths",
            values.len().min(all_values),
            wanted_values,
        ));
    }
    // As in `memcmp`, one length may serve several arrays.
    for &(doubts, _, slice, value) in &candidates {
        let may_share =
            !doubts[0] || given[slice].is_none() && !signature.parameters[pointers[slice]].usage.is_string;
        if lengths[slice].is_none() && may_share && !values.contains(&value) {
            lengths[slice] = Some(value);
        }
    }

    let slices: Vec<_> = slices.collect();
    let mut pairs = Vec::new();
    for (index, (&position, (name, of))) in pointers.iter().zip(&pointed).enumerate() {
        let count = match (&of.target().form, given[index], lengths[index]) {
            (Form::RawPointer(_), ..) => None,
            (Form::Sequence(_) | Form::Text, Some(Extent::String), _) if !of.is_resizable() => {
                Some(Count::Terminated)
            }
            (_, Some(_), _) if !slices.contains(&index) => {
                return Err(format!("--size is given for `{name}`, which is no slice"));
            }
            (Form::Array(_, length), ..) => Some(Count::Fixed(*length, None)),
            _ if !slices.contains(&index) => Some(Count::Fixed(1, None)),
            (_, Some(Extent::Elements(count)), length) => Some(Count::Fixed(*count, length)),
            (_, _, Some(length)) => Some(Count::Parameter(length)),
            (_, None, _) if is_text(subject, signature, position) => Some(Count::Terminated),
            _ => Some(Count::Unknown),
        };
        pairs.push(Pair { position, count });
    }
    let (mut pairs, mut values) =
        (pairs.into_iter(), values.into_iter().map(|position| Pair { position, count: None }));
    Ok(own.iter().filter_map(|(_, of)| if of.is_pointed() { pairs.next() } else { values.next() }).collect())
}

fn is_text(subject: &Subject, signature: &Signature, position: usize) -> bool {
    let target = Layout::of_target(subject, signature.parameters[position].type_id);
    target.is_some_and(|of| matches!(of.kind, Kind::Character) && of.name != "void")
}
