//! Types, and the constants of each.

use super::Value;
use inkwell::llvm_sys::LLVMTypeKind::*;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMTypeRef;
use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(super) LLVMTypeRef);

#[derive(Clone, PartialEq)]
pub enum Shape {
    Void,
    Int(u32),
    /// `half`, `float` or `double`.
    Float,
    Pointer(u32),
    Vector(u32, Type),
    Array(u64, Type),
    Struct(Vec<Type>),
    /// A target's own type: its name, and its type and number parameters.
    Target(String, Vec<Type>, Vec<u32>),
    /// A label, a token, metadata or a function.
    NoData,
    Other,
}

impl Type {
    /// The fields of a struct, or the one type of the elements of an array or a vector.
    pub fn parts(self) -> Vec<Type> {
        match self.shape() {
            Shape::Vector(_, element) | Shape::Array(_, element) => vec![element],
            Shape::Struct(fields) => fields,
            _ => Vec::new(),
        }
    }

    /// Whether `test` holds of this type or of any inside it.
    pub fn contains(self, test: &impl Fn(Shape) -> bool) -> bool {
        test(self.shape()) || self.parts().into_iter().any(|part| part.contains(test))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.shape(), Shape::Array(..) | Shape::Struct(_))
    }

    pub fn width(self) -> Option<u32> {
        if let Shape::Int(width) = self.shape() { Some(width) } else { None }
    }

    pub fn space(self) -> Option<u32> {
        if let Shape::Pointer(space) = self.shape() { Some(space) } else { None }
    }
}

methods!(Type {
    fn shape(self) -> Shape = match LLVMGetTypeKind(self.0) {
        LLVMVoidTypeKind => Shape::Void,
        LLVMIntegerTypeKind => Shape::Int(LLVMGetIntTypeWidth(self.0)),
        LLVMHalfTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind => Shape::Float,
        LLVMPointerTypeKind => Shape::Pointer(LLVMGetPointerAddressSpace(self.0)),
        LLVMVectorTypeKind => Shape::Vector(LLVMGetVectorSize(self.0), Type(LLVMGetElementType(self.0))),
        LLVMArrayTypeKind => Shape::Array(LLVMGetArrayLength2(self.0), Type(LLVMGetElementType(self.0))),
        LLVMStructTypeKind => Shape::Struct(
            (0..LLVMCountStructElementTypes(self.0)).map(|at| Type(LLVMStructGetTypeAtIndex(self.0, at))).collect(),
        ),
        LLVMTargetExtTypeKind => Shape::Target(
            CStr::from_ptr(LLVMGetTargetExtTypeName(self.0)).to_string_lossy().into_owned(),
            (0..LLVMGetTargetExtTypeNumTypeParams(self.0)).map(|at| Type(LLVMGetTargetExtTypeTypeParam(self.0, at))).collect(),
            (0..LLVMGetTargetExtTypeNumIntParams(self.0)).map(|at| LLVMGetTargetExtTypeIntParam(self.0, at)).collect(),
        ),
        LLVMLabelTypeKind | LLVMTokenTypeKind | LLVMMetadataTypeKind | LLVMFunctionTypeKind => Shape::NoData,
        _ => Shape::Other,
    };
    /// Empty, but for a named struct.
    fn name(self) -> String = {
        let is_named = LLVMGetTypeKind(self.0) == LLVMStructTypeKind && LLVMIsLiteralStruct(self.0) == 0;
        let name = is_named.then(|| LLVMGetStructName(self.0)).filter(|name| !name.is_null());
        name.map(|name| CStr::from_ptr(name).to_string_lossy().into_owned()).unwrap_or_default()
    };
    fn array(self, length: u64) -> Type = Type(LLVMArrayType2(self.0, length));
    fn vector(self, lanes: u32) -> Type = Type(LLVMVectorType(self.0, lanes));
    /// The target's type whose one type parameter is this.
    fn within_target(self, name: &CStr, numbers: &[u32]) -> Type = Type(LLVMTargetExtTypeInContext(
        LLVMGetTypeContext(self.0), name.as_ptr(), &mut { self.0 }, 1, numbers.as_ptr().cast_mut(), numbers.len() as u32,
    ));

    /// The number must fit.
    fn number(self, number: u64) -> Value = Value(LLVMConstInt(self.0, number, 0));
    fn zero(self) -> Value = Value(LLVMConstNull(self.0));
    fn undef(self) -> Value = Value(LLVMGetUndef(self.0));
    fn poison(self) -> Value = Value(LLVMGetPoison(self.0));
    /// The constant struct, array or vector with these members.
    fn constant(self, members: &[Value]) -> Value = {
        let (first, count) = (members.as_ptr().cast_mut().cast(), members.len());
        Value(match self.shape() {
            Shape::Array(_, element) => LLVMConstArray2(element.0, first, count as u64),
            Shape::Vector(..) => LLVMConstVector(first, count as u32),
            _ => LLVMConstNamedStruct(self.0, first, count as u32),
        })
    };
});
