//! The type with which to declare memory: one that Vulkan allows, with every byte where the IR has it.

use super::vectors::is_legal_vector;
use super::widths::is_legal_width;
use crate::llvm::edit::{Module, Shape, Type};

/// What a declared type must keep to.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The most bytes in a scalar or a vector.
    widest: u64,
    /// The host sees the memory, so each scalar and vector must lie at a multiple of its size, and none is a boolean.
    is_explicit: bool,
}

impl Layout {
    pub const VARIABLE: Layout = Layout { widest: 32, is_explicit: false };
    pub const BUFFER: Layout = Layout { is_explicit: true, ..Layout::VARIABLE };

    pub fn no_wider_than(self, bytes: u64) -> Layout {
        Layout { widest: self.widest.min(bytes), ..self }
    }

    /// For what lies at, or repeats after, so many bytes.
    fn at(self, bytes: u64) -> Layout {
        if self.is_explicit && bytes > 0 { self.no_wider_than(1 << bytes.trailing_zeros()) } else { self }
    }

    /// Integers that cover the bytes `start..end`, each at a multiple of its size.
    fn fillers(self, module: Module, mut start: u64, end: u64) -> Vec<Type> {
        let (mut fillers, widest) = (Vec::new(), self.widest.min(4));
        while start < end {
            let size = widest.min(1 << (start | widest).trailing_zeros()).min(1 << (end - start).ilog2());
            let count = if size == widest { (end - start) / size } else { 1 };
            let filler = module.int(8 * size as u32);
            fillers.push(if count == 1 { filler } else { filler.array(count) });
            start += size * count;
        }
        fillers
    }

    /// A type of the same size in which every byte belongs to a member: LLVM lets a program keep data in padding.
    pub fn legal_type(self, module: Module, ty: Type) -> Type {
        let (size, inner) = (module.size(ty), self.at(module.size(ty)));
        let members = match ty.shape() {
            Shape::Array(length, element) => return self.legal_type(module, element).array(length),
            Shape::Struct(fields) => {
                let placed = fields.iter().enumerate().filter(|field| module.size(*field.1) > 0);
                let placed = placed.map(|(at, &field)| (module.field_offset(ty, at), field));
                placed.map(|(offset, field)| (offset, inner.at(offset).legal_type(module, field))).collect()
            }
            Shape::Vector(lanes, lane) if module.store_size(ty) != u64::from(lanes) * module.size(lane) => Vec::new(),
            Shape::Vector(lanes, lane) if !is_legal_vector(lanes, lane) || lanes == 3 || size > self.widest => {
                vec![(0, self.legal_type(module, lane).array(lanes.into()))]
            }
            Shape::Int(width) if !is_legal_width(width) || width == 1 && self.is_explicit => Vec::new(),
            Shape::Int(_) | Shape::Float if size > self.widest => Vec::new(),
            // A handle in memory is a number by now, or else is refused where it is loaded.
            Shape::Target(name, ..) if name != "spirv.Type" => Vec::new(),
            _ => return ty,
        };
        let (mut fields, mut reached) = (Vec::new(), 0);
        for (offset, member) in members {
            fields.extend(inner.fillers(module, reached, offset).into_iter().chain([member]));
            reached = offset + module.size(member);
        }
        fields.extend(inner.fillers(module, reached, size));
        match *fields.as_slice() {
            [only] if !ty.is_aggregate() => only,
            _ if ty.is_aggregate() && fields == ty.parts() => ty,
            _ => module.packed_struct(&fields),
        }
    }
}

/// The size of each scalar in a type, once for an array.
pub fn scalar_sizes(module: Module, ty: Type) -> Vec<u64> {
    match ty.parts().as_slice() {
        [] => Vec::from_iter(Some(module.size(ty)).filter(|&size| size > 0)),
        parts => parts.iter().flat_map(|&part| scalar_sizes(module, part)).collect(),
    }
}
