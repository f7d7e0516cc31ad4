//! Splits types into scalars, and places them in memory.

use everypath_arith::FloatFormat;
use everypath_ir::Width;
use smallvec::SmallVec;

use super::{Lowered, unsupported};
use crate::binding::{DataLayout, Type, TypeKind};
use crate::target::Family;

/// Compilers move large aggregates with `memcpy`, so a value with more scalars than this is not from one.
const MOST_SCALARS: u64 = 1 << 14;

#[derive(Clone, Copy)]
pub struct Layout {
    pub data: DataLayout,
    pub pointer_width: Width,
    pub family: Family,
}

/// One scalar of a type.
#[derive(Clone, Copy)]
pub struct Piece {
    pub bit_offset: u64,
    pub width: Width,
}

pub type Pieces = SmallVec<[Piece; 4]>;
pub type Widths = SmallVec<[Width; 4]>;

impl Layout {
    /// `None` unless the type is a scalar.
    pub fn scalar_width(self, of: Type) -> Option<Width> {
        match of.kind() {
            TypeKind::Integer => of.integer_width().try_into().ok(),
            TypeKind::Float(format) => Some(format.width() as Width),
            TypeKind::OtherFloat(width) => Some(width as Width),
            TypeKind::Pointer => Some(self.pointer_width),
            _ => None,
        }
    }

    /// The width of a scalar, or of each lane of a vector.
    pub fn lane_width(self, of: Type) -> Lowered<Width> {
        self.scalar_width(of.lane()).map_or_else(|| unsupported_type(of), Ok)
    }

    pub fn widths(self, of: Type) -> Lowered<Widths> {
        Ok(self.pieces(of)?.iter().map(|piece| piece.width).collect())
    }

    pub fn pieces(self, of: Type) -> Lowered<Pieces> {
        let mut pieces = Pieces::new();
        self.add_pieces(of, 0, &mut pieces)?;
        Ok(pieces)
    }

    fn add_pieces(self, of: Type, bit_offset: u64, pieces: &mut Pieces) -> Lowered {
        if let Some(width) = self.scalar_width(of) {
            if pieces.len() as u64 == MOST_SCALARS {
                return unsupported("a very large aggregate held as a value");
            }
            pieces.push(Piece { bit_offset, width });
            return Ok(());
        }
        match of.kind() {
            TypeKind::Void => Ok(()),
            TypeKind::Structure | TypeKind::Array | TypeKind::Vector if self.size_of(of)? == 0 => Ok(()),
            TypeKind::Structure | TypeKind::Array | TypeKind::Vector => {
                (0..member_count(of)).try_for_each(|index| {
                    let (member, offset) = self.member(of, index)?;
                    self.add_pieces(member, bit_offset.wrapping_add(offset), pieces)
                })
            }
            _ => unsupported_type(of),
        }
    }

    /// The type of a member of an aggregate, and its offset in bits.
    pub fn member(self, of: Type, index: u64) -> Lowered<(Type, u64)> {
        Ok(match of.kind() {
            TypeKind::Structure => {
                (of.field(index as u32), self.data.field_offset(of, index as u32).wrapping_mul(8))
            }
            TypeKind::Vector => (of.element(), index * u64::from(self.lane_width(of)?)),
            _ => (of.element(), index.wrapping_mul(self.size_of(of.element())?).wrapping_mul(8)),
        })
    }

    pub fn size_of(self, of: Type) -> Lowered<u64> {
        if of.kind() == TypeKind::Other || !of.is_sized() {
            return unsupported_type(of);
        }
        Ok(self.data.size_of(of))
    }

    pub fn pointer_bytes(self) -> u32 {
        u32::from(self.pointer_width / 8)
    }
}

pub fn member_count(of: Type) -> u64 {
    match of.kind() {
        TypeKind::Structure => of.field_count().into(),
        TypeKind::Array => of.array_length(),
        TypeKind::Vector => of.lanes().into(),
        _ => 0,
    }
}

/// The format of a float, or of each lane of a vector.
pub fn float_format(of: Type) -> Lowered<FloatFormat> {
    match of.lane().kind() {
        TypeKind::Float(format) => Ok(format),
        _ => unsupported(format!("arithmetic on the type `{}`", of.print())),
    }
}

fn unsupported_type<T>(of: Type) -> Lowered<T> {
    unsupported(format!("a value of the type `{}`", of.print()))
}
