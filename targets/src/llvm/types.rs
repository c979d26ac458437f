//! LLVM's types as the engine's, and back. Every size comes from the module's own data layout.

use super::shim;
use inkwell::llvm_sys::LLVMTypeKind::*;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMModuleRef, LLVMTypeRef};
use inkwell::llvm_sys::target::{LLVMByteOrder, LLVMByteOrdering, LLVMGetModuleDataLayout, LLVMOffsetOfElement};
use patc_dsl::scalar::{Format, Scalar};
use patc_engine::ir::{Layout, Measure, Type, TypeData, Types};
use rustc_hash::FxHashMap;

struct ModuleLayout(LLVMModuleRef);

// SAFETY: it touches the module only under the context's lock, or to read the byte order.
unsafe impl Send for ModuleLayout {}

/// The LLVM type behind one of the engine's.
pub fn raw(types: &Types, ty: Type) -> LLVMTypeRef {
    std::ptr::with_exposed_provenance_mut(types.layout(ty).handle)
}

impl Measure for ModuleLayout {
    fn measure(&self, types: &Types, data: &TypeData) -> Layout {
        let _context = super::lock();
        // SAFETY: the module is live and the lock is held. Each handle and identity is a type of its context.
        unsafe {
            let context = LLVMGetModuleContext(self.0);
            let ty = match *data {
                TypeData::Void => LLVMVoidTypeInContext(context),
                TypeData::Scalar(Scalar::Int(width)) => LLVMIntTypeInContext(context, width),
                TypeData::Scalar(Scalar::Float(Format::Half)) => LLVMHalfTypeInContext(context),
                TypeData::Scalar(Scalar::Float(Format::BFloat)) => LLVMBFloatTypeInContext(context),
                TypeData::Scalar(Scalar::Float(Format::Float)) => LLVMFloatTypeInContext(context),
                TypeData::Scalar(Scalar::Float(Format::Double)) => LLVMDoubleTypeInContext(context),
                TypeData::Scalar(Scalar::Pointer(space)) => LLVMPointerTypeInContext(context, space),
                TypeData::Vector(lanes, lane) => LLVMVectorType(raw(types, lane), lanes),
                TypeData::Array(length, element) => LLVMArrayType2(raw(types, element), length),
                TypeData::Struct { ref fields, identity: None } => {
                    let mut fields: Vec<LLVMTypeRef> = fields.iter().map(|&field| raw(types, field)).collect();
                    LLVMStructTypeInContext(context, fields.as_mut_ptr(), fields.len() as u32, 0)
                }
                TypeData::Struct { identity: Some(identity), .. }
                | TypeData::Handle { identity, .. }
                | TypeData::Foreign(identity) => std::ptr::with_exposed_provenance_mut(identity),
            };
            let (mut layout, mut sizes) = (Layout { handle: ty.expose_provenance(), ..Layout::default() }, [0; 4]);
            if shim::patc_sizes(self.0, ty, &mut sizes) {
                (layout.sizes, layout.pointer_bits) = (Some((sizes[0], sizes[1])), (sizes[2] as u32, sizes[3] as u32));
                if let TypeData::Struct { fields, .. } = data {
                    let offset = |field: usize| LLVMOffsetOfElement(LLVMGetModuleDataLayout(self.0), ty, field as u32);
                    layout.offsets = (0..fields.len()).map(offset).collect();
                }
            }
            layout
        }
    }

    fn is_little_endian(&self) -> bool {
        // SAFETY: the module is live.
        unsafe { LLVMByteOrder(LLVMGetModuleDataLayout(self.0)) == LLVMByteOrdering::LLVMLittleEndian }
    }
}

pub struct TypeMirror {
    pub types: Types,
    known: FxHashMap<LLVMTypeRef, Type>,
}

impl TypeMirror {
    pub fn new(module: LLVMModuleRef) -> TypeMirror {
        TypeMirror { types: Types::new(Box::new(ModuleLayout(module))), known: FxHashMap::default() }
    }

    /// # Safety
    /// `ty` is a type of the module's context.
    #[inline]
    pub unsafe fn get(&mut self, ty: LLVMTypeRef) -> Type {
        // SAFETY: by the caller's promise.
        self.known.get(&ty).copied().unwrap_or_else(|| unsafe { self.add(ty) })
    }

    unsafe fn add(&mut self, ty: LLVMTypeRef) -> Type {
        let (identity, float) = (ty.expose_provenance(), |format| TypeData::Scalar(Scalar::Float(format)));
        // SAFETY: a live type, and each getter is the one for its kind.
        let data = unsafe {
            match LLVMGetTypeKind(ty) {
                LLVMVoidTypeKind => TypeData::Void,
                LLVMIntegerTypeKind => TypeData::Scalar(Scalar::Int(LLVMGetIntTypeWidth(ty))),
                LLVMHalfTypeKind => float(Format::Half),
                LLVMBFloatTypeKind => float(Format::BFloat),
                LLVMFloatTypeKind => float(Format::Float),
                LLVMDoubleTypeKind => float(Format::Double),
                LLVMPointerTypeKind => TypeData::Scalar(Scalar::Pointer(LLVMGetPointerAddressSpace(ty))),
                LLVMVectorTypeKind => match self.get(LLVMGetElementType(ty)) {
                    lane if self.types.lane(lane).is_some() => TypeData::Vector(LLVMGetVectorSize(ty), lane),
                    _ => TypeData::Foreign(identity),
                },
                LLVMArrayTypeKind => TypeData::Array(LLVMGetArrayLength2(ty), self.get(LLVMGetElementType(ty))),
                LLVMStructTypeKind => {
                    let fields =
                        (0..LLVMCountStructElementTypes(ty)).map(|field| self.get(LLVMStructGetTypeAtIndex(ty, field)));
                    let is_plain = LLVMIsLiteralStruct(ty) != 0 && LLVMIsPackedStruct(ty) == 0;
                    TypeData::Struct { fields: fields.collect(), identity: (!is_plain).then_some(identity) }
                }
                LLVMTargetExtTypeKind => {
                    let parameters = 0..LLVMGetTargetExtTypeNumTypeParams(ty);
                    let parameters = parameters.map(|index| self.get(LLVMGetTargetExtTypeTypeParam(ty, index)));
                    TypeData::Handle { parameters: parameters.collect(), identity }
                }
                LLVMMetadataTypeKind | LLVMTokenTypeKind => TypeData::Handle { parameters: Vec::new(), identity },
                _ => TypeData::Foreign(identity),
            }
        };
        let mirrored = self.types.intern(data);
        self.known.insert(ty, mirrored);
        mirrored
    }
}
