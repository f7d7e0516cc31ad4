//! Waiting paths as bytes. `docs/formats.md` gives the layout.

mod operators;
mod terms;

use everypath_outcome::{Bookmark, WithinBlock};
use everypath_term::{Model, Term};

use crate::record_log::{put_changes, put_number, put_string, take_changes, take_number};

const MAGIC: &[u8] = b"everypath bookmarks\n";
const VERSION: u8 = 1;
/// Models repeat parts of the one before. This bounds the memory that a few bytes can ask for.
const MOST_MODEL_BYTES_PER_BYTE: usize = 256;
const MOST_INSTRUCTIONS: u64 = 1 << 60;
const MOST_CONSTRAINTS: u32 = 1 << 31;

const IS_WITHIN: u64 = 1;
const IS_BRANCH_COUNTED: u64 = 2;
const HAS_QUESTION: u64 = 4;
const HAS_LAST_FAULT: u64 = 8;
const ALL_FLAGS: u64 = 15;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BookmarksError {
    #[error("its waiting paths have version {0}, and this everypath reads version {VERSION}")]
    UnknownVersion(u8),
    #[error("its waiting paths are damaged")]
    Damaged,
}

pub fn encode(bookmarks: &[Bookmark]) -> Vec<u8> {
    let mut bytes = [MAGIC, &[VERSION]].concat();
    let withins = bookmarks.iter().filter_map(|bookmark| bookmark.within.as_deref());
    let numbers =
        terms::put(&mut bytes, withins.flat_map(|within| within.conditions.iter().chain(&within.question)));
    put_number(&mut bytes, bookmarks.len() as u64);
    let (mut previous, mut changes, mut model_bytes) = (&[][..], Vec::new(), 0);
    for bookmark in bookmarks {
        let model = bookmark.model.bytes();
        model_bytes += model.len();
        let may_repeat = model_bytes <= MOST_MODEL_BYTES_PER_BYTE * bytes.len();
        changes.clear();
        put_changes(&mut changes, if may_repeat { previous } else { &[] }, model);
        previous = model;
        put_string(&mut bytes, &changes);
        put_number(&mut bytes, bookmark.instructions);
        put_number(&mut bytes, bookmark.constraints.into());
        put_list(&mut bytes, bookmark.detours.iter().map(|&detour| detour.into()));
        match &bookmark.within {
            None => put_number(&mut bytes, 0),
            Some(within) => put_within(&mut bytes, within, |term| numbers[&term.id()]),
        }
    }
    bytes
}

fn put_within(bytes: &mut Vec<u8>, within: &WithinBlock, number_of: impl Fn(&Term) -> u64) {
    let flag = |flag, is_set| if is_set { flag } else { 0 };
    let flags = IS_WITHIN
        | flag(IS_BRANCH_COUNTED, within.is_branch_counted)
        | flag(HAS_QUESTION, within.question.is_some())
        | flag(HAS_LAST_FAULT, within.last_fault.is_some());
    put_number(bytes, flags);
    put_number(bytes, within.detours_made.into());
    put_list(bytes, within.conditions.iter().map(&number_of));
    for number in within.question.iter().map(number_of).chain(within.last_fault) {
        put_number(bytes, number);
    }
}

fn put_list(bytes: &mut Vec<u8>, numbers: impl ExactSizeIterator<Item = u64>) {
    put_number(bytes, numbers.len() as u64);
    numbers.for_each(|number| put_number(bytes, number));
}

pub fn decode(bytes: &[u8]) -> Result<Vec<Bookmark>, BookmarksError> {
    let mut reader = match bytes.strip_prefix(MAGIC) {
        Some([VERSION, rest @ ..]) => Reader(rest),
        Some([version, ..]) => return Err(BookmarksError::UnknownVersion(*version)),
        _ => return Err(BookmarksError::Damaged),
    };
    let bookmarks = take_all(&mut reader, MOST_MODEL_BYTES_PER_BYTE * bytes.len());
    bookmarks.filter(|_| reader.0.is_empty()).ok_or(BookmarksError::Damaged)
}

fn take_all(reader: &mut Reader, mut room_for_models: usize) -> Option<Vec<Bookmark>> {
    let (terms, mut previous) = (terms::take(reader)?, Model::default());
    reader.list(|reader| {
        let model = take_changes(reader.string()?, previous.bytes()).ok()?;
        room_for_models = room_for_models.checked_sub(model.len())?;
        previous = Model::from_bytes(model);
        Some(Bookmark {
            model: previous.clone(),
            instructions: reader.number().filter(|&count| count < MOST_INSTRUCTIONS)?,
            constraints: reader.number().filter(|&count| count < MOST_CONSTRAINTS)?,
            detours: reader.list(Reader::number)?,
            within: match reader.number()? {
                0 => None,
                flags => Some(Box::new(take_within(reader, flags, &terms)?)),
            },
        })
    })
}

fn take_within(reader: &mut Reader, flags: u64, terms: &[Term]) -> Option<WithinBlock> {
    if flags > ALL_FLAGS || flags & IS_WITHIN == 0 {
        return None;
    }
    let condition =
        |reader: &mut Reader| terms.get(reader.number::<usize>()?).filter(|term| term.width() == 1).cloned();
    Some(WithinBlock {
        is_branch_counted: flags & IS_BRANCH_COUNTED != 0,
        detours_made: reader.number()?,
        conditions: reader.list(condition)?,
        question: if flags & HAS_QUESTION == 0 { None } else { Some(condition(reader)?) },
        last_fault: if flags & HAS_LAST_FAULT == 0 { None } else { Some(reader.number()?) },
    })
}

/// Gives `None` for damaged bytes.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        take_number(&mut self.0).ok()?.try_into().ok()
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        let (string, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(string)
    }

    /// Nothing is reserved ahead, since the count may be false.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number::<u64>()?).map(|_| item(self)).collect()
    }
}
