//! The events of a path. Their values stay symbolic until the path has its last input.

use std::fmt::Write;
use std::sync::Arc;

use everypath_ir::{CallSite, Position};
use everypath_outcome::Event;
use everypath_term::{Model, Term};

use crate::describe::{signed, unsigned};
use crate::machine::Runner;
use crate::state::State;
use crate::value::Value;

/// Past this many, only faults are kept, up to as many again.
const MOST_EVENTS: u32 = 10_000;
const MOST_STRING_BYTES: u64 = 200;
const MOST_SHOWN_BYTES: u64 = 24;

#[derive(Clone, Default)]
pub struct EventList {
    latest: Option<Arc<Link>>,
    count: u32,
    has_left_some_out: bool,
}

struct Link {
    earlier: Option<Arc<Link>>,
    /// Its text is empty.
    event: Event,
    text: Formatted,
}

#[derive(Clone, Default)]
pub struct Formatted(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Text(String),
    Signed(Term),
    Unsigned(Term),
    Hexadecimal { number: Term, digits: usize },
    String(Vec<Term>),
    Bytes { first: Vec<Term>, count: Term },
}

impl State {
    pub(crate) fn events_under(&self, model: &Model) -> Vec<Event> {
        let links = std::iter::successors(self.events.latest.as_ref(), |link| link.earlier.as_ref());
        let mut events: Vec<_> =
            links.map(|link| Event { text: link.text.under(model), ..link.event.clone() }).collect();
        events.reverse();
        if self.events.has_left_some_out {
            let text = format!("after the first {MOST_EVENTS} events, only faults are listed");
            events.push(Event { from: -1, to: -1, is_fault: false, text, position: Position::default() });
        }
        events
    }
}

impl Runner<'_, '_> {
    pub(super) fn add_event(&mut self, site: &CallSite, is_fault: bool) {
        if self.state.events.count >= MOST_EVENTS << u32::from(is_fault) {
            return self.state.events.has_left_some_out = true;
        }
        let [from, to] =
            [0, 1].map(|index| self.argument(site, index, 32).concrete().map_or(-1, |node| node as i32));
        let (position, text) = (self.state.position(self.image.program), self.formatted(site, 2));
        let (list, event) =
            (&mut self.state.events, Event { from, to, is_fault, text: String::new(), position });
        list.latest = Some(Arc::new(Link { earlier: list.latest.take(), event, text }));
        list.count += 1;
    }

    /// The argument at `first` is the format. Nothing is checked, since an event has no effect on the path.
    pub(super) fn formatted(&self, site: &CallSite, first: usize) -> Formatted {
        let format = self.text(&self.argument(site, first, self.pointer_width()));
        let given = site.arguments.iter().skip(first + 1);
        let mut arguments = given.map(|argument| (self.get(argument.value), u32::from(argument.width)));
        let (mut pieces, mut rest) = (Vec::new(), &format[..]);
        while let Some((text, directive)) = rest.split_once('%') {
            pieces.push(Piece::Text(text.into()));
            let after_digits = directive.trim_start_matches(|character: char| character.is_ascii_digit());
            let digits = directive[..directive.len() - after_digits.len()].parse().unwrap_or(0).min(16);
            let mut characters = after_digits.trim_start_matches(['l', 'h', 'z']).chars();
            let mut next = || arguments.next().unwrap_or((Value::Int(0), 32));
            let bits = |(value, width): (Value, u32)| value.bits(width);
            pieces.push(match characters.next() {
                Some('d' | 'i') => Piece::Signed(bits(next())),
                Some('u') => Piece::Unsigned(bits(next())),
                Some('x') => Piece::Hexadecimal { number: bits(next()).resize(64), digits },
                Some('s') => Piece::String(
                    self.bytes_at(&next().0, MOST_STRING_BYTES).take_while(|byte| !byte.is_zero()).collect(),
                ),
                Some('b') => Piece::Bytes {
                    first: self.bytes_at(&next().0, MOST_SHOWN_BYTES).collect(),
                    count: bits(next()).resize(64),
                },
                other => Piece::Text(other.into_iter().collect()),
            });
            rest = characters.as_str();
        }
        pieces.push(Piece::Text(rest.into()));
        Formatted(pieces)
    }

    fn bytes_at(&self, pointer: &Value, most: u64) -> impl Iterator<Item = Term> + use<'_> {
        let place = match *pointer {
            Value::Pointer { object, address, .. } => {
                self.state.memory.get(object).map(|object| (object, address.wrapping_sub(object.base)))
            }
            _ => None,
        };
        place.into_iter().flat_map(move |(object, start)| {
            let offsets = start..start.saturating_add(most).min(object.capacity);
            offsets.map_while(|offset| Some(object.contents.read(offset, 1).ok()?.bits(8)))
        })
    }
}

impl Formatted {
    pub fn under(&self, model: &Model) -> String {
        let values = |bytes: &[Term]| bytes.iter().map(|byte| model.value(byte) as u8).collect::<Vec<_>>();
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Signed(number) => signed(model, number),
            Piece::Unsigned(number) => unsigned(model, number),
            Piece::Hexadecimal { number, digits } => format!("{:0digits$x}", model.value(number)),
            Piece::String(bytes) => {
                let bytes = values(bytes);
                String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
                    .into_owned()
            }
            Piece::Bytes { first, count } => {
                let count = model.value(count) as usize;
                shown_bytes(&values(&first[..count.min(first.len())]), count)
            }
        };
        self.0.iter().map(piece).collect()
    }
}

fn shown_bytes(first: &[u8], count: usize) -> String {
    let is_text = first.iter().all(|byte| byte.is_ascii_graphic() || b" \r\n\t".contains(byte));
    let mut shown = match is_text {
        true => format!("\"{}\"", first.escape_ascii()),
        false => first.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "),
    };
    if count > first.len() {
        write!(shown, "… ({count} bytes)").ok();
    }
    shown
}
