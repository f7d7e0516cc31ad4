//! Types and their sizes.

use std::ffi::{CString, c_char};

use everypath_arith::FloatFormat;

use super::module::RawContext;
use super::take_message;

handles! {
    pub struct Type;
    pub struct DataLayout;
}

#[derive(Clone, Copy, PartialEq)]
pub enum TypeKind {
    Void,
    Integer,
    Float(FloatFormat),
    /// A float of this width that can be moved, but not computed with.
    OtherFloat(u32),
    Pointer,
    Structure,
    Array,
    Vector,
    Other,
}

methods! { Type:
    pub fn integer_width() -> u32 = LLVMGetIntTypeWidth;
    /// Of an array or a vector.
    pub fn element() -> Type = LLVMGetElementType;
    pub fn array_length() -> u64 = LLVMGetArrayLength2;
    pub fn lanes() -> u32 = LLVMGetVectorSize;
    pub fn field_count() -> u32 = LLVMCountStructElementTypes;
    pub fn field(index: u32) -> Type = LLVMStructGetTypeAtIndex;
    pub fn result() -> Type = LLVMGetReturnType;
    pub fn parameter_count() -> u32 = LLVMCountParamTypes;
    pub(super) fn context() -> RawContext = LLVMGetTypeContext;
    fn raw_kind() -> u32 = LLVMGetTypeKind;
}

predicates! { Type:
    pub fn is_variadic = LLVMIsFunctionVarArg;
    pub fn is_sized = LLVMTypeIsSized;
}

impl Type {
    pub fn kind(self) -> TypeKind {
        match self.raw_kind() {
            0 => TypeKind::Void,
            1 => TypeKind::Float(FloatFormat::Half),
            2 => TypeKind::Float(FloatFormat::Single),
            3 => TypeKind::Float(FloatFormat::Double),
            4 => TypeKind::Float(FloatFormat::Extended),
            5 => TypeKind::Float(FloatFormat::Quad),
            6 => TypeKind::OtherFloat(128),
            8 => TypeKind::Integer,
            10 => TypeKind::Structure,
            11 => TypeKind::Array,
            12 => TypeKind::Pointer,
            13 => TypeKind::Vector,
            18 => TypeKind::OtherFloat(16),
            _ => TypeKind::Other,
        }
    }

    pub fn is_function(self) -> bool {
        self.raw_kind() == 9
    }

    /// The element of a vector, and any other type itself.
    pub fn lane(self) -> Type {
        if self.kind() == TypeKind::Vector { self.element() } else { self }
    }

    pub fn parameters(self) -> Vec<Type> {
        let mut types: Vec<Option<Type>> = vec![None; self.parameter_count() as usize];
        llvm!(LLVMGetParamTypes(self => Type, types.as_mut_ptr() => *mut Option<Type>));
        types.into_iter().flatten().collect()
    }

    pub fn print(self) -> String {
        take_message(llvm!(LLVMPrintTypeToString(self => Type) -> *mut c_char))
    }
}

methods! { DataLayout:
    pub fn pointer_bytes() -> u32 = LLVMPointerSize;
    /// The distance between elements in an array of a sized type.
    pub fn size_of(of: Type) -> u64 = LLVMABISizeOfType;
    pub fn alignment_of(of: Type) -> u32 = LLVMABIAlignmentOfType;
    pub fn field_offset(structure: Type, index: u32) -> u64 = LLVMOffsetOfElement;
    fn byte_order() -> u32 = LLVMByteOrder;
}

impl DataLayout {
    pub fn new(description: &str) -> Self {
        let description = CString::new(description).unwrap_or_default();
        llvm!(LLVMCreateTargetData(description.as_ptr() => *const c_char) -> DataLayout)
    }

    pub fn is_big_endian(self) -> bool {
        self.byte_order() == 0
    }
}
