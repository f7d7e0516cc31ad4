//! CBMC's questions about pointers, and memory whose unset bytes are inputs.

use everypath_ir::{CallSite, Shape, Type, TypeId};
use everypath_outcome::{BugKind, CutReason, InputSource};
use everypath_term::Term;

use super::Returned;
use crate::check::Facts;
use crate::describe::Access;
use crate::machine::{Runner, Step};
use crate::memory::{Change, Contents, Kind, Object};
use crate::value::{Grip, Origin, Value, word};

/// How many bytes are listed of memory whose size may vary. An input's length must not depend on what is known of the
/// size, since a merged path and the rerun of one of its inputs know different things. sdk/c/replay.c has this layout too.
const LISTED_BYTES: u64 = 256;
/// How many of the later words of 8 bytes a path can read.
const SCATTERED_WORDS: u32 = 16;
/// A native run can allocate a block of this size, and its reader can follow it.
const PREFERRED_SIZE: u64 = 64;
const MOST_OBJECTS: usize = 256;

#[derive(Clone, Copy)]
pub enum CbmcCall {
    Assert,
    Unset,
    MayAccess(Access),
    IsOnHeap,
    ObjectSize,
    ObjectStart,
}

impl CbmcCall {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "__CPROVER_assert" => Self::Assert,
            "__everypath_unset" => Self::Unset,
            "__CPROVER_r_ok" => Self::MayAccess(Access::Read),
            "__CPROVER_w_ok" => Self::MayAccess(Access::Write),
            "__CPROVER_DYNAMIC_OBJECT" | "__everypath_is_on_heap" => Self::IsOnHeap,
            "__CPROVER_OBJECT_SIZE" | "__everypath_block_size" => Self::ObjectSize,
            "__CPROVER_POINTER_OBJECT" => Self::ObjectStart,
            _ => return None,
        })
    }
}

impl Runner<'_, '_> {
    pub(super) fn cbmc_call(&mut self, call: CbmcCall, site: &CallSite) -> Step<Returned> {
        let width = self.pointer_width();
        let (pointer, no) = (self.argument(site, 0, width), Term::boolean(false));
        let answer = match call {
            CbmcCall::Assert => {
                let bad = self.condition(site, 0)?.inverted();
                self.check(&bad, BugKind::Assertion, |runner| {
                    Facts::text(match runner.text(&runner.argument(site, 1, width)) {
                        description if description.is_empty() => "this assertion fails".to_owned(),
                        description => description,
                    })
                })?;
                no
            }
            CbmcCall::Unset => self.make_unset_bytes_inputs(&pointer, site).map(|()| no)?,
            CbmcCall::MayAccess(access) => {
                let (length, address) = (self.number(site, 1, "the size")?, pointer.bits(width).resize(64));
                self.about_object(&pointer, no, |object, is_live| {
                    let (size, offset) = (object.size_term(), address.minus(&word(object.base)));
                    let is_inside = length.at_most(&size).and(&offset.at_most(&size.minus(&length)));
                    is_inside.and(is_live).and(&Term::boolean(object.writable || access == Access::Read))
                })?
            }
            CbmcCall::IsOnHeap => self.about_object(&pointer, no, |object, _| {
                Term::boolean(matches!(object.kind, Kind::Heap { .. }))
            })?,
            CbmcCall::ObjectSize => self.about_object(&pointer, word(0), |object, _| object.size_term())?,
            CbmcCall::ObjectStart => self.about_object(&pointer, word(0), |object, _| word(object.base))?,
        };
        let width = answer.width();
        Ok((Value::from_term(answer), width))
    }

    /// The answer for whichever object the pointer names, without a fork. `ask` also gets the condition that it is live.
    fn about_object(
        &mut self,
        pointer: &Value,
        nothing: Term,
        ask: impl Fn(&Object, &Term) -> Term,
    ) -> Step<Term> {
        let width = self.pointer_width();
        let address = self.used(pointer, width, "the pointer")?;
        let origin = self.bound(pointer.clone()).parts(width).origin.term();
        let codes =
            match origin.as_u64().map(|code| vec![code]).or_else(|| origin.possible_values(MOST_OBJECTS)) {
                Some(codes) => codes,
                None => vec![self.choose_origin(&origin)?.map_or(0, |(id, grip)| Origin::code(id, grip))],
            };
        let (mut answer, mut is_stray, memory) = (nothing, Term::boolean(false), &self.state.memory);
        for code in codes {
            let (mut is_named, known) = (origin.equals(&word(code)), Origin::decode(code));
            let object = known.and_then(|(id, _)| match memory.get(id) {
                Some(object) => Some((object, memory.lifetime(id).is_freed.inverted())),
                None => Some((memory.remains(id)?, Term::boolean(false))),
            });
            if !matches!(known, Some((_, Grip::Firm))) {
                let is_near =
                    object.as_ref().map_or(Term::boolean(false), |(object, _)| object.spans_term(&address));
                is_stray = is_stray.or(&is_named.and(&is_near.inverted()).and(&address.is_nonzero()));
                is_named = is_named.and(&is_near);
            }
            if let Some((object, is_live)) = object {
                answer = Term::ite(&is_named, &ask(object, &is_live), &answer);
            }
        }
        if !is_stray.is_zero() {
            // Letting it name the objects that happen to exist would turn an assumption into a far stronger one.
            let what =
                "asking for the object of a pointer that is an input or a number; point it at a real block";
            let is_wild = self.is_wild(&address);
            self.restrict(is_stray.inverted().or(&is_wild), CutReason::Unsupported(what.to_owned()))?;
        }
        Ok(answer)
    }

    /// `__everypath_unset`, which runtime/include/everypath/cprover.h describes.
    fn make_unset_bytes_inputs(&mut self, pointer: &Value, site: &CallSite) -> Step {
        let address = self.used(pointer, self.pointer_width(), "the pointer")?;
        if !self.decide(&address.is_nonzero())? {
            return Ok(());
        }
        let (first, end) = (self.number(site, 1, "the size")?, self.number(site, 2, "the size")?);
        let fixed_size = self.argument(site, 3, 64).concrete().filter(|&size| size > 0);
        let length = Term::ite(&first.below(&end), &end.minus(&first), &word(0));
        let start = crate::arithmetic::offset(address.width(), pointer, &Value::from_term(first), 64, 1);
        let targets = self.resolve(&start, &length, Access::Write, &length.is_nonzero())?;
        let target = self.only_target(&targets)?;

        let listed = fixed_size.unwrap_or(LISTED_BYTES);
        let scattered = if fixed_size.is_some() { 0 } else { 16 * SCATTERED_WORDS };
        let input = self.input_offset(listed + u64::from(scattered))?;
        let mut type_of = (None, false);
        if let Some(target) = target {
            let (first, end) = (target.span.first, self.end_of(&target, &length));
            let (most, mut source) = (end.saturating_sub(first), Contents::UNSET);
            if most > listed && fixed_size.is_none() {
                source = Contents::scattered(input + listed as u32, SCATTERED_WORDS);
            }
            for at in (0..listed.min(most)).step_by(8) {
                let bytes = (listed - at).min(8) as u32;
                source.write(at, bytes, &Value::from_term(Term::input(input + at as u32, bytes)));
            }
            let object = self.state.memory.object_mut(target.object);
            if target.offset.is_zero() && length == object.size_term() {
                object.contents = source;
                type_of = self.type_of(target.object);
            } else {
                let change = Change::Copy { length: length.clone(), source, from: word(0), limit: most };
                object.contents.bury(target.offset, change);
            }
        }
        let (name, (type_id, is_array)) = (self.text(&self.argument(site, 4, address.width())), type_of);
        let types = &self.image.program.types;
        let fits =
            |id: TypeId| fixed_size.is_some() || is_array && listed.is_multiple_of(types[id.0 as usize].size);
        let source = match type_id {
            Some(id) if fits(id) => InputSource::Memory { type_id, start: 0, is_array },
            None if fixed_size.is_some_and(|size| size <= 8) => {
                InputSource::Memory { type_id, start: 0, is_array }
            }
            _ => plain_bytes(types),
        };
        self.add_input(name.clone(), listed as u32, source);
        if scattered > 0 {
            self.add_input(format!("{name}+"), scattered, plain_bytes(types));
        }
        if !length.is_constant() {
            self.state.preferences.push(length.at_most(&word(PREFERRED_SIZE)));
        }
        Ok(())
    }
}

/// As an array of one of the program's types, an input is printed without the zeros at its end.
fn plain_bytes(types: &[Type]) -> InputSource {
    let byte = types.iter().position(|one| matches!(one.shape, Shape::SignedChar | Shape::UnsignedChar));
    let any =
        byte.or_else(|| types.iter().position(|one| matches!(one.shape, Shape::Signed | Shape::Unsigned)));
    InputSource::Memory { type_id: any.map(|index| TypeId(index as u32)), start: 0, is_array: any.is_some() }
}
