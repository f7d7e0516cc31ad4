//! Where the bytes of two related objects differ.

use triomphe::Arc;

use super::page::PAGE_BYTES;
use super::{CHUNK, Contents, Kind, Memory, Object, TooComplex};
use crate::value::{ObjectId, Value};

/// It keeps one comparison short.
const MOST_PAGES: usize = 1 << 14;
const MOST_CHANGES: usize = 1 << 16;

/// Some bytes of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub object: ObjectId,
    pub offset: u64,
    pub bytes: u32,
}

impl Memory {
    /// The pieces that may hold other values than in an earlier memory of the path. There is no list if a block has
    /// come or gone, or too much has changed.
    pub fn changes_since(&self, earlier: &Self) -> Option<Vec<Piece>> {
        if !self.live_objects().map(|(id, _)| id).eq(earlier.live_objects().map(|(id, _)| id)) {
            return None;
        }
        let mut pieces = Vec::new();
        for (id, now) in self.live_objects() {
            let (before, end) = (&earlier.object(id).contents, now.capacity);
            (self.lifetime(id) == earlier.lifetime(id)).then_some(())?;
            let runs = match now.contents.has_same_layer(before) {
                true => now.contents.differences(before, end).ok()?,
                // A layer may have changed any byte.
                false if end <= MOST_CHANGES as u64 => (0..end).map(|at| (at, 1)).collect(),
                false => return None,
            };
            pieces.extend(runs.into_iter().map(|(offset, bytes)| Piece { object: id, offset, bytes }));
        }
        Some(pieces).filter(|pieces| pieces.len() <= MOST_CHANGES)
    }

    /// Whether a live object surely holds what it did.
    pub fn still_holds(&self, id: ObjectId, before: &Contents) -> bool {
        self.get(id).is_some_and(|now| now.holds(before))
    }

    /// Whether all but the locals surely are as they were.
    pub fn has_same_lasting_objects(&self, earlier: &Self) -> bool {
        let lasting = |object: &&Object| {
            object.live && !matches!(object.kind, Kind::Local(_) | Kind::VariadicArguments)
        };
        let vacant = Arc::new([Object::VACANT; CHUNK]);
        let chunks = self.chunks.iter().zip(earlier.chunks.iter().chain(std::iter::repeat(&vacant)));
        let mut pairs = chunks
            .filter(|(now, before)| !Arc::ptr_eq(now, before))
            .flat_map(|(now, before)| now.iter().zip(before.iter()));
        pairs.all(|(now, before)| match (Some(now).filter(lasting), Some(before).filter(lasting)) {
            (Some(now), Some(before)) => now.generation == before.generation && now.holds(&before.contents),
            (now, before) => now.is_none() && before.is_none(),
        })
    }

    /// The objects that may have been stored into.
    pub fn touched_since(&self, earlier: &Self) -> Vec<ObjectId> {
        let is_touched = |now: &Object, before: &Object| {
            !now.contents.has_same_layer(&before.contents)
                || now.contents.unshared_pages(&before.contents, now.capacity, 0).is_none()
        };
        let objects = self
            .live_objects()
            .filter(|(id, now)| earlier.get(*id).is_some_and(|before| is_touched(now, before)));
        objects.map(|(id, _)| id).collect()
    }

    pub fn read_piece(&self, piece: Piece) -> Result<Value, TooComplex> {
        self.object(piece.object).contents.read(piece.offset, piece.bytes)
    }

    pub fn write_piece(&mut self, piece: Piece, value: &Value) {
        self.object_mut(piece.object).contents.write(piece.offset, piece.bytes, value);
    }

    /// All of an object, split so that stored pointers and terms stay whole.
    pub fn pieces_of(&self, id: ObjectId) -> impl Iterator<Item = Piece> {
        let object = self.object(id);
        let piece_at = move |offset: u64| {
            let left = object.capacity.checked_sub(offset).filter(|&left| left > 0)?;
            let (value, bytes) = object.contents.piece(offset, left.min(16) as u32);
            let bytes = if is_whole(&value) { bytes } else { bytes.min(8 - offset as u32 % 8) };
            Some(Piece { object: id, offset, bytes })
        };
        std::iter::successors(piece_at(0), move |last| piece_at(last.offset + u64::from(last.bytes)))
    }
}

impl Object {
    fn holds(&self, other: &Contents) -> bool {
        self.contents.has_same_layer(other)
            && self.contents.differences(other, self.capacity).is_ok_and(|runs| runs.is_empty())
    }
}

impl Contents {
    pub(super) fn has_same_layer(&self, other: &Self) -> bool {
        self.below.as_ref().map(Arc::heap_ptr) == other.below.as_ref().map(Arc::heap_ptr)
    }

    /// The offset and length of each run below `end` in which the pages differ.
    pub(super) fn differences(&self, other: &Self, end: u64) -> Result<Vec<(u64, u32)>, TooComplex> {
        let (mut runs, mut at) = (Vec::new(), 0);
        for start in self.unshared_pages(other, end, MOST_PAGES).ok_or(TooComplex)? {
            at = start.max(at);
            while at < end.min(start + PAGE_BYTES as u64) {
                let most = (end - at).min(16) as u32;
                let ((left, left_bytes), (right, right_bytes)) =
                    (self.piece(at, most), other.piece(at, most));
                let mut bytes = match (is_whole(&left), is_whole(&right)) {
                    _ if left.as_ref().is_some_and(Value::is_pointer) => left_bytes,
                    _ if right.as_ref().is_some_and(Value::is_pointer) => right_bytes,
                    (true, true) => left_bytes.min(right_bytes),
                    (true, false) => left_bytes,
                    (false, true) => right_bytes,
                    (false, false) => left_bytes.min(right_bytes).min(8 - at as u32 % 8),
                };
                let mut differs = left != right;
                if let (Some(Value::Int(left)), Some(Value::Int(right))) = (&left, &right) {
                    let changes = (left ^ right).to_le_bytes();
                    differs = changes[0] != 0;
                    bytes =
                        changes[..bytes as usize].iter().take_while(|&&byte| (byte != 0) == differs).count()
                            as u32;
                } else if differs && left.is_some() && right.is_some() {
                    differs = self.read(at, bytes)? != other.read(at, bytes)?;
                }
                runs.extend(differs.then_some((at, bytes)));
                at += u64::from(bytes);
            }
        }
        Ok(runs)
    }
}

/// Whether the value would lose by being split.
fn is_whole(value: &Option<Value>) -> bool {
    matches!(value, Some(Value::Pointer { .. } | Value::Term(_) | Value::Rich(_)))
}
