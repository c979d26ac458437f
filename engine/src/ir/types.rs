//! Interned types, with the sizes that the data layout gives them.

use cranelift_entity::{PrimaryMap, entity_impl};
use patc_dsl::limits;
use patc_dsl::scalar::{Format, Scalar};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);
entity_impl!(Type, "type");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    Scalar(Scalar),
    Vector(u32, Type),
    Array(u64, Type),
    /// `identity` tells apart named or packed structs that have the same fields.
    Struct {
        fields: Vec<Type>,
        identity: Option<usize>,
    },
    /// A target's own type, such as a buffer handle, with its type parameters.
    Handle {
        parameters: Vec<Type>,
        identity: usize,
    },
    /// Anything else: tokens, labels, scalable vectors, `fp128`. Instructions that touch one are opaque.
    Foreign(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Bytes allocated and bytes stored, if the type has a fixed size.
    pub sizes: Option<(u64, u64)>,
    /// For a pointer: its bits, and the bits of an offset from it.
    pub pointer_bits: (u32, u32),
    /// For a struct: where each field begins.
    pub offsets: Vec<u64>,
    /// Whatever the [`Measure`] needs to find its own form of the type again.
    pub handle: usize,
}

/// A data layout.
pub trait Measure: Send {
    /// The parts of `data` are in `types` already.
    fn measure(&self, types: &Types, data: &TypeData) -> Layout;
    fn is_little_endian(&self) -> bool;
}

/// A little-endian layout with 64-bit pointers and no padding in structs, for use without a module.
pub struct Natural;

impl Measure for Natural {
    fn measure(&self, types: &Types, data: &TypeData) -> Layout {
        let mut layout = Layout { pointer_bits: (64, 64), ..Layout::default() };
        let of_bits = |bits: u64| (bits.div_ceil(8).next_power_of_two(), bits.div_ceil(8));
        layout.sizes = match data {
            TypeData::Scalar(scalar) => Some(of_bits(scalar.width().unwrap_or(64).into())),
            TypeData::Vector(lanes, lane) => types.width(*lane).map(|width| of_bits(u64::from(width * lanes))),
            TypeData::Array(length, element) => {
                types.size(*element).and_then(|size| size.checked_mul(*length)).map(|size| (size, size))
            }
            TypeData::Struct { fields, .. } => fields.iter().try_fold((0, 0), |(end, _), &field| {
                layout.offsets.push(end);
                types.size(field).map(|size| (end + size, end + size))
            }),
            _ => None,
        };
        layout
    }

    fn is_little_endian(&self) -> bool {
        true
    }
}

struct Entry {
    data: TypeData,
    layout: Layout,
    lane: Option<Scalar>,
    supported: bool,
}

pub struct Types {
    entries: PrimaryMap<Type, Entry>,
    by_data: FxHashMap<TypeData, Type>,
    measure: Box<dyn Measure>,
}

impl Types {
    pub fn new(measure: Box<dyn Measure>) -> Types {
        Types { entries: PrimaryMap::new(), by_data: FxHashMap::default(), measure }
    }

    pub fn intern(&mut self, data: TypeData) -> Type {
        if let Some(&known) = self.by_data.get(&data) {
            return known;
        }
        let (lane, supported) = match data {
            TypeData::Scalar(scalar) => (Some(scalar), scalar.is_supported()),
            TypeData::Vector(lanes, lane) => (self.lane(lane), lanes <= limits::LANES && self.is_supported(lane)),
            _ => (None, !matches!(data, TypeData::Foreign(_))),
        };
        let layout = self.measure.measure(self, &data);
        let ty = self.entries.push(Entry { data: data.clone(), layout, lane, supported });
        self.by_data.insert(data, ty);
        ty
    }

    pub fn scalar(&mut self, scalar: Scalar) -> Type {
        self.intern(TypeData::Scalar(scalar))
    }

    pub fn int(&mut self, width: u32) -> Type {
        self.scalar(Scalar::Int(width))
    }

    /// `element` itself, or a vector of it.
    pub fn with_lanes(&mut self, element: Type, lanes: Option<u32>) -> Type {
        lanes.map_or(element, |lanes| self.intern(TypeData::Vector(lanes, element)))
    }

    #[inline]
    pub fn data(&self, ty: Type) -> &TypeData {
        &self.entries[ty].data
    }

    pub fn layout(&self, ty: Type) -> &Layout {
        &self.entries[ty].layout
    }

    pub fn is_little_endian(&self) -> bool {
        self.measure.is_little_endian()
    }

    /// Whether rules can match and build values of it.
    #[inline]
    pub fn is_supported(&self, ty: Type) -> bool {
        self.entries[ty].supported
    }

    /// A vector's lane count and lane type; for any other type, no count and the type itself.
    pub fn split(&self, ty: Type) -> (Option<u32>, Type) {
        match *self.data(ty) {
            TypeData::Vector(lanes, lane) => (Some(lanes), lane),
            _ => (None, ty),
        }
    }

    /// What each lane of a scalar or vector is.
    pub fn lane(&self, ty: Type) -> Option<Scalar> {
        self.entries[ty].lane
    }

    /// The bits in a lane of a scalar or vector.
    pub fn width(&self, ty: Type) -> Option<u32> {
        Some(self.lane(ty)?.width().unwrap_or_else(|| self.layout(self.split(ty).1).pointer_bits.0))
    }

    /// The lane width of an integer type that rules support.
    pub fn int_width(&self, ty: Type) -> Option<u32> {
        match self.lane(ty) {
            Some(Scalar::Int(width)) if self.is_supported(ty) => Some(width),
            _ => None,
        }
    }

    pub fn format(&self, ty: Type) -> Option<Format> {
        if let Some(Scalar::Float(format)) = self.lane(ty) { Some(format) } else { None }
    }

    /// The address space of a pointer; not of a vector of them.
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        if let TypeData::Scalar(Scalar::Pointer(space)) = *self.data(ty) { Some(space) } else { None }
    }

    /// The bits in an offset from a pointer, or from each lane of a vector of pointers.
    pub fn index_width(&self, pointer: Type) -> u32 {
        self.layout(self.split(pointer).1).pointer_bits.1
    }

    pub fn size(&self, ty: Type) -> Option<u64> {
        self.layout(ty).sizes.map(|sizes| sizes.0)
    }

    pub fn store_size(&self, ty: Type) -> Option<u64> {
        self.layout(ty).sizes.map(|sizes| sizes.1)
    }

    /// The type of a member. Any index will do for an array or a vector.
    pub fn member(&self, ty: Type, index: Option<u128>) -> Option<Type> {
        match self.data(ty) {
            TypeData::Vector(_, element) | TypeData::Array(_, element) => Some(*element),
            TypeData::Struct { fields, .. } => fields.get(usize::try_from(index?).ok()?).copied(),
            _ => None,
        }
    }

    /// The type as LLVM writes it, near enough for a message.
    pub fn describe(&self, ty: Type) -> String {
        match self.data(ty) {
            TypeData::Void => "void".to_owned(),
            TypeData::Scalar(scalar) => scalar.to_string(),
            TypeData::Vector(lanes, lane) => format!("<{lanes} x {}>", self.describe(*lane)),
            TypeData::Array(length, element) => format!("[{length} x {}]", self.describe(*element)),
            TypeData::Struct { fields, .. } => format!("a struct of {} fields", fields.len()),
            TypeData::Handle { .. } | TypeData::Foreign(_) => "an opaque type".to_owned(),
        }
    }
}
