//! Turns CBMC's additions to C's syntax into C, or refuses them by name.

use rustc_hash::FxHashSet;

use super::tokens::{Token, tokens};
use crate::Error;

const PREFIX: &str = "__CPROVER_";
const FUNCTION_CONTRACTS: [&str; 14] = [
    "requires",
    "ensures",
    "assigns",
    "frees",
    "old",
    "return_value",
    "is_fresh",
    "is_freeable",
    "was_freed",
    "obeys_contract",
    "object_whole",
    "object_from",
    "object_upto",
    "typed_target",
];
const LOOP_CONTRACTS: [&str; 3] = ["loop_invariant", "loop_entry", "decreases"];
/// What binds less tightly than `==>`, or ends an expression.
const WEAKER_THAN_IMPLICATION: [&str; 7] = ["==>", ",", ";", "=", "?", ":", "return"];
const WEAKER_THAN_ORDER: [&str; 10] = ["<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "="];

/// What to write in place of each token that changes.
type Edits = std::collections::BTreeMap<usize, Vec<u8>>;

/// Takes preprocessed source, and gives nothing if it is plain C. Every token stays on its line.
pub fn translate(source: &[u8]) -> Result<Option<Vec<u8>>, Error> {
    let (tokens, mut edits, mut declared) = (tokens(source), Edits::new(), FxHashSet::default());
    for (index, token) in tokens.iter().enumerate() {
        if token.is("==>") {
            implication(&tokens, index, &mut edits);
        }
        let Some(word) = token.text.strip_prefix(PREFIX.as_bytes()) else { continue };
        let word = String::from_utf8_lossy(word);
        let refuse = |advice: &'static str| Error::CbmcSyntax {
            place: format!("{}:{}", String::from_utf8_lossy(token.file), token.line),
            word: format!("{PREFIX}{word}"),
            advice,
        };
        if FUNCTION_CONTRACTS.contains(&&*word) {
            return Err(refuse(
                "state the contract as a function NAME_spec that assumes, calls and asserts, and apply it with \
                 `everypath_use_spec` from everypath.h (docs/proofs.md)",
            ));
        } else if LOOP_CONTRACTS.contains(&&*word) {
            return Err(refuse(
                "put `everypath_invariant` or `everypath_invariant_decreasing` from everypath.h in the loop's \
                 condition (docs/proofs.md)",
            ));
        } else if word == "forall" || word == "exists" {
            quantifier(&tokens, index, &mut edits).ok_or_else(|| {
                refuse(
                    "without a range such as `0 <= i && i < n` it cannot be run; give it one, or write a loop \
                     (docs/cbmc.md)",
                )
            })?;
        } else if word.starts_with("file_local_") {
            // The linked program gives it its meaning.
        } else if word.starts_with("uninterpreted_") && !declared.contains(token.text) {
            declared.extend((token.depth == 0).then_some(token.text));
        } else if token.depth == 0 && token.file.ends_with(super::CBMC_HEADER.as_bytes()) {
            declared.insert(token.text);
        } else if !declared.contains(token.text) {
            return Err(refuse("docs/cbmc.md lists the names that are"));
        } else if token.depth == 0 && tokens.get(index + 1).is_some_and(|next| next.is("(")) {
            // Harnesses declare these again, with types that only CBMC takes to be the same.
            edits.insert(index, format!("__everypath_unused_{index}").into());
        }
    }
    let (mut translated, mut done) = (Vec::new(), 0);
    for (&index, text) in &edits {
        translated.extend([&source[done..tokens[index].start], text].concat());
        done = tokens[index].start + tokens[index].text.len();
    }
    Ok((!edits.is_empty()).then(|| [&translated, &source[done..]].concat()))
}

/// `a ==> b` becomes `!(a) || b`.
fn implication(tokens: &[Token], index: usize, edits: &mut Edits) {
    let depth = tokens[index].depth;
    let is_outside =
        |token: &Token| token.depth < depth || token.depth == depth && token.is_any(&WEAKER_THAN_IMPLICATION);
    if let Some(before) = tokens[..index].iter().rposition(is_outside) {
        edits.entry(before).or_insert_with(|| tokens[before].text.into()).extend(b" !(");
        edits.insert(index, b") ||".into());
    }
}

/// `{ TYPE NAME; CLAIM }` becomes a loop over the range that the claim starts with.
fn quantifier(tokens: &[Token], index: usize, edits: &mut Edits) -> Option<()> {
    let (is_universal, depth) = (tokens[index].text.ends_with(b"forall"), tokens[index].depth);
    tokens.get(index + 1).filter(|token| token.is("{"))?;
    let end = index + 2 + tokens[index + 2..].iter().position(|token| token.depth <= depth)?;
    let semicolon = index + 2 + tokens[index + 2..end].iter().position(|token| token.is(";"))?;
    let (name, of) = tokens[index + 2..semicolon].split_last()?;
    let claim = &tokens[semicolon + 1..end];
    let claim = bare(claim.split_last().filter(|(last, _)| last.is(";")).map_or(claim, |(_, rest)| rest));
    let range = match (is_universal, &split(claim, &["==>"])[..]) {
        (true, &[range, _, ..]) | (false, &[range]) if split(claim, &["?", ","]).len() == 1 => range,
        _ => return None,
    };
    let conditions = conjuncts(range);
    let first = conditions.iter().find_map(|condition| least_value(condition, name));
    let limit = text_of(conditions.iter().find(|condition| is_upper_bound(condition, name))?);
    let (of, name, start) = (text_of(of), text_of(&[*name]), first.unwrap_or(0));
    let is_whole_range = first.map_or(format!("({of})-1 > 0"), |first| format!("({of}){first} == {first}"));
    let head = format!(
        "({{ _Static_assert({is_whole_range} && ({of})1 / 2 == 0, \"a quantifier needs an integer with a lower bound\"); \
         _Bool __holds = {}; for ({of} {name} = {start}; {limit}; {name}++) __holds {}= !!(",
        u8::from(is_universal),
        if is_universal { '&' } else { '|' },
    );
    edits.extend((index..semicolon).map(|at| (at, Vec::new())));
    edits.insert(semicolon, head.into());
    edits.extend(tokens[end - 1].is(";").then_some((end - 1, Vec::new())));
    edits.insert(end, b"); __holds; })".into());
    Some(())
}

/// Each of these holds wherever the condition does.
fn conjuncts<'t, 'a>(condition: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let (mut found, mut waiting) = (Vec::new(), vec![condition]);
    while let Some(condition) = waiting.pop().map(bare) {
        match split(condition, &["&&"])[..] {
            _ if split(condition, &["||", "?", ",", "==>"]).len() > 1 => {}
            [only] => found.push(only),
            ref parts => waiting.extend(parts.iter().rev()),
        }
    }
    found
}

/// Only a plain number will do, since the types of other bounds are not known here.
fn least_value(condition: &[Token], name: &Token) -> Option<u32> {
    let [left, order, right] = condition else { return None };
    let bound = match order.text {
        b">" | b">=" if left.text == name.text => right,
        b"<" | b"<=" if right.text == name.text => left,
        _ => return None,
    };
    let number: i32 = str::from_utf8(bound.text).ok()?.parse().ok()?;
    (number.to_string().as_bytes() == bound.text).then_some(number as u32 + u32::from(order.text.len() == 1))
}

fn is_upper_bound(condition: &[Token], name: &Token) -> bool {
    let bound = match condition {
        [first, order, bound @ ..] if first.text == name.text && order.is_any(&["<", "<="]) => bound,
        [bound @ .., order, last] if last.text == name.text && order.is_any(&[">", ">="]) => bound,
        _ => return false,
    };
    let is_fixed = |token: &Token| token.text != name.text && token.text.is_ascii();
    split(bound, &WEAKER_THAN_ORDER).len() == 1 && bound.iter().all(is_fixed)
}

/// Splits at the operators that no bracket encloses.
fn split<'t, 'a>(tokens: &'t [Token<'a>], operators: &[&str]) -> Vec<&'t [Token<'a>]> {
    tokens.split(|token| token.depth == tokens[0].depth && token.is_any(operators)).collect()
}

/// Without the parentheses around all of it.
fn bare<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    while let [first, inner @ .., _] = tokens
        && first.is("(")
        && inner.iter().all(|token| token.depth > first.depth)
    {
        tokens = inner;
    }
    tokens
}

fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| String::from_utf8_lossy(token.text)).collect::<Vec<_>>().join(" ")
}
