//! Reads and writes whose offset or length depends on the input.
//!
//! A write that can touch few bytes updates each of them with a choice. Any other is buried as a layer: the
//! old contents and the change go beneath fresh pages, and each later read looks down through the layers.

mod scattered;

use everypath_term::Term;
use triomphe::Arc;

use self::scattered::Scattered;
use super::choose::{choose, is_between};
use super::contents::{Contents, Found};
use super::page::Filling;
use super::span::{Span, is_multiple};
use crate::value::{Value, word};

/// The most words that a write, and a fill or a copy, update one by one.
const MAX_EAGER_WRITE: u64 = 64;
const MAX_EAGER_WORDS: u64 = 512;
/// A read with at most this many offsets lists them all, with or without a page.
const MAX_LISTED_OFFSETS: u64 = 512;
/// The most words and layers that one read looks at. It keeps each instruction short.
const MAX_READ_WORK: u64 = 1 << 21;
/// Looking into a copy builds several terms, where a stored word needs none.
const WORK_PER_COPY: u64 = 32;
const MAX_COPY_NESTING: u32 = 200;

/// An access would have to look at more memory than one instruction may.
#[derive(Debug)]
pub struct TooComplex;

pub struct Layer {
    pub under: Contents,
    pub(super) offset: Term,
    pub change: Change,
    /// If set, it stands for every byte, in place of the change and of what is under it.
    inputs: Option<Scattered>,
}

/// Offsets and lengths have 64 bits.
#[derive(Clone)]
pub enum Change {
    Write {
        bytes: u32,
        value: Value,
        guard: Term,
    },
    Fill {
        length: Term,
        byte: Value,
    },
    /// No byte from `limit` on is read from `source`.
    Copy {
        length: Term,
        source: Contents,
        from: Term,
        limit: u64,
    },
}

struct Reader {
    work_left: u64,
    nesting: u32,
}

/// The read met a write that covers only some of its bytes, or ran out of work.
enum Retry {
    ByteByByte,
    Never,
}

impl Contents {
    /// The result is arbitrary when `offset` is outside `span`.
    pub fn read_at(&self, offset: &Term, span: Span, bytes: u32) -> Result<Value, TooComplex> {
        Reader { work_left: MAX_READ_WORK, nesting: 0 }.read(self, offset, span, bytes)
    }

    /// Writes when `guard` holds, which implies that `offset` is in `span`.
    pub fn write_at(
        &mut self,
        offset: &Term,
        span: Span,
        bytes: u32,
        value: &Value,
        guard: &Term,
    ) -> Result<(), TooComplex> {
        if span.count() > MAX_EAGER_WRITE {
            self.bury(offset.clone(), Change::Write { bytes, value: value.clone(), guard: guard.clone() });
            return Ok(());
        }
        for at in span.offsets() {
            let is_here = if span.count() == 1 { guard.clone() } else { offset.equals(&word(at)).and(guard) };
            if !is_here.is_zero() {
                let old = self.read(at, bytes)?;
                self.write(at, bytes, &Value::select(8 * bytes, &is_here, value, &old));
            }
        }
        Ok(())
    }

    /// Carries out a fill or a copy that touches only bytes from `first` up to `end`.
    pub fn apply(&mut self, offset: &Term, change: Change, first: u64, end: u64) -> Result<(), TooComplex> {
        let fits = |unit| {
            is_multiple(offset, unit)
                && match &change {
                    Change::Write { .. } => false,
                    Change::Fill { length, .. } => is_multiple(length, unit),
                    Change::Copy { length, from, .. } => is_multiple(length, unit) && is_multiple(from, unit),
                }
        };
        let unit = [8, 4, 2].into_iter().find(|&unit| fits(unit)).unwrap_or(1);
        let words = first.div_ceil(unit.into())..end / u64::from(unit);
        if words.end.saturating_sub(words.start) > MAX_EAGER_WORDS {
            self.bury(offset.clone(), change);
            return Ok(());
        }
        let mut changed = self.clone();
        changed.bury(offset.clone(), change);
        let mut reader = Reader { work_left: MAX_READ_WORK, nesting: 0 };
        for at in words.map(|index| index * u64::from(unit)) {
            self.write(at, unit, &reader.read(&changed, &word(at), Span::single(at), unit)?);
        }
        Ok(())
    }

    pub fn bury(&mut self, offset: Term, change: Change) {
        let under = std::mem::replace(self, Self::filled(Filling::Below));
        self.below = Some(Arc::new(Layer { under, offset, change, inputs: None }));
    }

    /// Contents of any size whose bytes are inputs, of which this many words can be read.
    pub fn scattered(first_input: u32, words: u32) -> Self {
        let (change, inputs) =
            (Change::Fill { length: word(0), byte: Value::Unset }, Scattered::new(first_input, words));
        let layer = Layer { under: Self::UNSET, offset: word(0), change, inputs: Some(inputs) };
        let (mut source, mut contents) = (Self::filled(Filling::Below), Self::UNSET);
        source.below = Some(Arc::new(layer));
        // Merging carries only a layer's change over to other contents.
        contents.bury(word(0), Change::Copy { length: word(1 << 62), source, from: word(0), limit: 1 << 62 });
        contents
    }

    pub fn layer(&self) -> Option<&Layer> {
        self.below.as_deref()
    }
}

impl Reader {
    fn read(
        &mut self,
        contents: &Contents,
        offset: &Term,
        span: Span,
        bytes: u32,
    ) -> Result<Value, TooComplex> {
        match self.read_whole(contents, offset, span, bytes) {
            Ok(value) => return Ok(value),
            Err(Retry::Never) => return Err(TooComplex),
            Err(Retry::ByteByByte) => {}
        }
        let mut whole = Value::Unset;
        for index in 0..bytes {
            let step = u64::from(index);
            let span = Span { first: span.first + step, last: span.last + step, ..span };
            let byte =
                self.read_whole(contents, &offset.plus(&word(step)), span, 1).map_err(|_| TooComplex)?;
            whole = if index == 0 { byte } else { Value::concat(&byte, 8, &whole, 8 * index) };
        }
        Ok(whole)
    }

    fn read_whole(&mut self, top: &Contents, offset: &Term, span: Span, bytes: u32) -> Result<Value, Retry> {
        // The newest write comes first, and the first one whose condition holds is the one that is read.
        let mut choices: Vec<(Term, Value)> = Vec::new();
        let mut contents = top;
        loop {
            self.look_at_pages(contents, offset, span, bytes, &mut choices)?;
            if let Some(blank) = contents.blank_value(bytes) {
                choices.push((Term::boolean(true), blank));
            }
            let is_settled =
                |choices: &[(Term, Value)]| choices.last().is_some_and(|last| last.0.is_constant());
            let Some(layer) = contents.layer().filter(|_| !is_settled(&choices)) else { break };
            choices.extend(self.look_at_change(layer, offset, span, bytes)?);
            if is_settled(&choices) {
                break;
            }
            contents = &layer.under;
        }
        let choose = |older, (when, value): &(Term, Value)| Value::select(8 * bytes, when, value, &older);
        Ok(choices.iter().rev().fold(Value::Unset, choose))
    }

    fn look_at_pages(
        &mut self,
        contents: &Contents,
        offset: &Term,
        span: Span,
        bytes: u32,
        choices: &mut Vec<(Term, Value)>,
    ) -> Result<(), Retry> {
        // Each holds the values at a stretch of the span's offsets, and the first of those offsets.
        let mut stretches: Vec<(u64, Vec<Value>)> = Vec::new();
        let mut next = span.first;
        let mut list = |low: u64, end: u64| {
            for at in span.within(low.max(next), end - 1).into_iter().flat_map(Span::offsets) {
                self.spend()?;
                match (contents.find(at, bytes), stretches.last_mut()) {
                    (Found::PartlyBelow, _) => return Err(Retry::ByteByByte),
                    (Found::Below, _) => {}
                    (Found::Value(value), Some((first, values)))
                        if *first + values.len() as u64 * span.stride == at =>
                    {
                        values.push(value);
                    }
                    (Found::Value(value), _) => stretches.push((at, vec![value])),
                }
            }
            next = end;
            Ok(())
        };
        let reach = u64::from(bytes) - 1;
        if span.count() <= MAX_LISTED_OFFSETS && contents.layer().is_none() {
            list(span.first, span.last + 1)?;
        } else {
            let mut list_page = |start: u64, end| list(start.saturating_sub(reach), end);
            contents.visit_pages(span.first, span.last + reach, &mut list_page)?;
        }
        for (first, values) in stretches {
            let stretch = Span { first, last: first + (values.len() as u64 - 1) * span.stride, ..span };
            let when =
                if stretch == span { Term::boolean(true) } else { is_between(offset, first, stretch.last) };
            if !when.is_zero() {
                choices.push((when, choose(offset, stretch, &values, 8 * bytes)));
            }
        }
        Ok(())
    }

    fn look_at_change(
        &mut self,
        layer: &Layer,
        offset: &Term,
        span: Span,
        bytes: u32,
    ) -> Result<Option<(Term, Value)>, Retry> {
        self.spend()?;
        let offset = &if span.count() == 1 { word(span.first) } else { offset.clone() };
        if let Some(inputs) = &layer.inputs {
            if !8u32.is_multiple_of(bytes) || !is_multiple(offset, bytes) {
                return Err(Retry::ByteByByte);
            }
            let value = inputs.read(offset, bytes).ok_or(Retry::Never)?;
            return Ok(Some((Term::boolean(true), Value::from_term(value))));
        }
        let distance = offset.minus(&layer.offset);
        let length = match &layer.change {
            Change::Write { bytes, .. } => &word((*bytes).into()),
            Change::Fill { length, .. } | Change::Copy { length, .. } => length,
        };
        let is_aligned =
            is_multiple(&distance, bytes) || is_multiple(offset, bytes) && is_multiple(&layer.offset, bytes);
        if !is_aligned || !is_multiple(length, bytes) {
            return Err(Retry::ByteByByte);
        }
        let mut when = distance.below(length);
        if when.is_zero() {
            return Ok(None);
        }
        let value = match &layer.change {
            Change::Write { bytes: written, value, guard } if *written == bytes => {
                when = offset.equals(&layer.offset).and(guard);
                value.clone()
            }
            Change::Write { bytes: written, value, guard } => {
                when = when.and(guard);
                let places = Span { first: 0, last: (written - bytes).into(), stride: bytes.into() };
                let piece = |at| value.extract(8 * written, 8 * at as u32, 8 * bytes);
                choose(&distance, places, &places.offsets().map(piece).collect::<Vec<_>>(), 8 * bytes)
            }
            Change::Fill { byte, .. } => byte.repeated(bytes),
            Change::Copy { source, from, limit, .. } => {
                let from = from.plus(&distance);
                let last = limit.checked_sub(bytes.into());
                let Some(span) = last.and_then(|last| Span::of(&from, 0, last)) else { return Ok(None) };
                if self.nesting == MAX_COPY_NESTING {
                    return Err(Retry::Never);
                }
                self.work_left = self.work_left.checked_sub(WORK_PER_COPY).ok_or(Retry::Never)?;
                self.nesting += 1;
                let value = self.read(source, &from, span, bytes);
                self.nesting -= 1;
                value.map_err(|TooComplex| Retry::Never)?
            }
        };
        Ok((!when.is_zero()).then_some((when, value)))
    }

    fn spend(&mut self) -> Result<(), Retry> {
        self.work_left = self.work_left.checked_sub(1).ok_or(Retry::Never)?;
        Ok(())
    }
}

impl Drop for Layer {
    /// A pile of layers can be deeper than the stack.
    fn drop(&mut self) {
        let mut waiting: Vec<Arc<Self>> = self.take_beneath().collect();
        while let Some(mut layer) = waiting.pop() {
            waiting.extend(Arc::get_mut(&mut layer).into_iter().flat_map(Self::take_beneath));
        }
    }
}

impl Layer {
    fn take_beneath(&mut self) -> impl Iterator<Item = Arc<Self>> + use<> {
        let source = match &mut self.change {
            Change::Copy { source, .. } => source.below.take(),
            _ => None,
        };
        self.under.below.take().into_iter().chain(source)
    }
}
