//! Where Direct3D puts each byte of a type that clang wrote.
//!
//! clang packs HLSL's structs, gives a vector of three lanes the room of four, and pads constant buffers by sizes that
//! count that room. Its own accesses agree with those types, and no host program does.

use crate::llvm::edit::{Module, Shape, Type};
use crate::spirv::layout::scalar_sizes;

pub const ROW_BYTES: u64 = 16;
const MATRIX: &str =
    "is a matrix, or follows one, and the IR does not say how many rows that has; use an array of vectors";
const PADDED_STRUCT: &str = "holds a struct with padding, after which clang 22 reads the wrong members; \
                             declare the padding as members, or put the members in the constant buffer itself";
const PACKOFFSET: &str = "is, or follows, a vector that Direct3D packs tighter than clang, and the IR does not say whether \
                          it has a `packoffset`; declare the padding before that vector, or give its tighter `packoffset`";

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// As in C, with each vector aligned as its lanes are.
    Natural,
    /// That of a constant buffer: an aggregate starts a row, and a vector crosses none.
    Rows,
}

/// Where the parts of a type lie, from its start. It has the shape of [`Packed::written`].
#[derive(Clone)]
pub enum Place {
    Scalar,
    /// Bytes that only clang's type has.
    Gap,
    /// Why the IR does not say.
    Unknown(&'static str),
    /// With the stride.
    Elements(u64, Box<Place>),
    Members(Vec<(u64, Place)>),
}

#[derive(Clone)]
pub struct Packed {
    /// A type with clang's offsets, in which each byte has a member.
    pub written: Type,
    pub place: Place,
    /// A type with Direct3D's offsets, for [`Packing::Natural`].
    pub moved: Type,
    /// `None` if the IR does not say.
    pub size: Option<u64>,
    alignment: u64,
    starts_row: bool,
}

pub fn is_padding(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Target(name, ..) if name == "spirv.Padding")
}

/// The length and the element of a constant buffer's array, which clang writes as `<{ [N x <{ E, padding }>], E }>`.
fn padded_array(ty: Type) -> Option<(u64, Type)> {
    let &[leading, last] = ty.parts().as_slice() else { return None };
    let Shape::Array(length, padded) = leading.shape() else { return None };
    let is_padded = matches!(*padded.parts(), [element, padding] if element == last && is_padding(padding));
    (is_padded && ty.name().is_empty()).then_some((length + 1, padded))
}

impl Packing {
    /// The first offset from `end` on at which a member may begin.
    fn offset(self, end: u64, member: &Packed) -> u64 {
        let aligned = end.next_multiple_of(member.alignment);
        let crosses_row = member.size.is_none_or(|size| aligned % ROW_BYTES + size > ROW_BYTES);
        let starts_row = self == Packing::Rows && (member.starts_row || crosses_row);
        if starts_row { end.next_multiple_of(ROW_BYTES) } else { aligned }
    }

    pub fn pack(self, module: Module, ty: Type) -> Packed {
        let is_scalar = |ty: Type| ty.parts().is_empty();
        match ty.shape() {
            Shape::Vector(lanes, lane) => self.vector(module, ty, lanes.into(), lane),
            Shape::Array(length @ 2.., lane) if self == Packing::Rows && is_scalar(lane) => {
                self.matrix(module, ty, length, lane)
            }
            Shape::Array(length, element) => self.array(self.pack(module, element), length),
            Shape::Struct(_) if let Some((length, padded)) = padded_array(ty) => self.padded(module, length, padded),
            Shape::Struct(_) => self.record(module, ty),
            _ => {
                let size = module.size(ty);
                let alignment = size.max(1);
                Packed { written: ty, place: Place::Scalar, moved: ty, size: Some(size), alignment, starts_row: false }
            }
        }
    }

    fn vector(self, module: Module, ty: Type, lanes: u64, lane: Type) -> Packed {
        let packed = Packed { starts_row: false, ..Packing::Natural.array(self.pack(module, lane), lanes) };
        match lanes {
            2 | 4 => Packed { written: ty, moved: ty, ..packed },
            _ => with_gap(module, packed, module.size(ty)),
        }
    }

    /// A matrix has at most four rows and columns, so 9 or 16 elements make a square. Each column starts a row.
    fn matrix(self, module: Module, ty: Type, length: u64, lane: Type) -> Packed {
        let lane = self.pack(module, lane);
        match length {
            9 | 16 => self.array(Packing::Natural.array(lane, length.isqrt()), length.isqrt()),
            _ => Packed { written: ty, place: Place::Unknown(MATRIX), size: None, starts_row: true, ..lane },
        }
    }

    fn array(self, element: Packed, length: u64) -> Packed {
        let unit = if self == Packing::Rows { ROW_BYTES } else { element.alignment };
        let stride = element.size.unwrap_or(0).next_multiple_of(unit);
        Packed {
            written: element.written.array(length),
            place: match element.size {
                Some(_) => Place::Elements(stride, Box::new(element.place)),
                None => Place::Unknown(MATRIX),
            },
            moved: element.moved.array(length),
            size: element.size.map(|last| if length == 0 { 0 } else { stride * (length - 1) + last }),
            alignment: element.alignment,
            starts_row: true,
        }
    }

    /// All but the last element, which have padding, and then the last.
    fn padded(self, module: Module, length: u64, padded: Type) -> Packed {
        let last = self.pack(module, padded.parts()[0]);
        let leading = self.array(with_gap(module, last.clone(), module.size(padded)), length - 1);
        let start = leading.size.unwrap_or(0).next_multiple_of(ROW_BYTES);
        Packed {
            written: module.packed_struct(&[leading.written, last.written]),
            size: last.size.map(|size| start + size),
            place: match last.size {
                Some(_) => Place::Members(vec![(0, leading.place), (start, last.place)]),
                None => leading.place,
            },
            ..leading
        }
    }

    fn record(self, module: Module, ty: Type) -> Packed {
        let (mut written, mut moved, mut places) = (Vec::new(), Vec::new(), Vec::new());
        let (mut end, mut alignment, mut is_after_padding) = (Some(0), 1, false);
        for field in ty.parts() {
            if is_padding(field) {
                is_after_padding = true;
                written.push(filler(module, module.size(field)));
                places.push((0, Place::Unknown(PADDED_STRUCT)));
                continue;
            }
            let member = self.pack(module, field);
            let offset = end.map(|end| self.offset(end, &member));
            if let Some((offset, end)) = offset.zip(end).filter(|(offset, end)| offset > end) {
                moved.push(filler(module, offset - end));
            }
            written.push(member.written);
            moved.push(member.moved);
            places.push(match offset {
                _ if is_after_padding => (0, Place::Unknown(PADDED_STRUCT)),
                Some(offset) => (offset, member.place),
                None => (0, Place::Unknown(MATRIX)),
            });
            end = offset.zip(member.size).map(|(offset, size)| offset + size);
            alignment = alignment.max(member.alignment);
        }
        let size = end.map(|end| if self == Packing::Rows { end } else { end.next_multiple_of(alignment) });
        if let Some((size, end)) = size.zip(end).filter(|(size, end)| size > end) {
            moved.push(filler(module, size - end));
        }
        let [written, moved] = [written, moved].map(|fields| module.packed_struct(&fields));
        Packed { written, place: Place::Members(places), moved, size, alignment, starts_row: true }
    }
}

/// A type of so many bytes, in the widest integers that fit.
fn filler(module: Module, bytes: u64) -> Type {
    let unit = 1 << bytes.trailing_zeros().min(2);
    module.int(8 * unit).array(bytes / u64::from(unit))
}

/// The same, where clang's type takes `bytes`.
fn with_gap(module: Module, packed: Packed, bytes: u64) -> Packed {
    match bytes.saturating_sub(module.size(packed.written)) {
        0 => packed,
        gap => Packed {
            written: module.packed_struct(&[packed.written, filler(module, gap)]),
            place: Place::Members(vec![(0, packed.place), (0, Place::Gap)]),
            ..packed
        },
    }
}

/// A written type and its place, with no scalar of more than `grain` bytes.
pub fn in_pieces(module: Module, written: Type, place: &Place, grain: u64) -> (Type, Place) {
    let (parts, size) = (written.parts(), module.size(written));
    match place {
        Place::Members(members) => {
            let member = |(field, (offset, place)): (Type, &(u64, Place))| {
                let (field, place) = in_pieces(module, field, place, grain);
                (field, (*offset, place))
            };
            let (fields, members): (Vec<Type>, _) = parts.into_iter().zip(members).map(member).unzip();
            (module.packed_struct(&fields), Place::Members(members))
        }
        Place::Elements(stride, element) => {
            let (piece, element) = in_pieces(module, parts[0], element, grain);
            (piece.array(size / module.size(piece).max(1)), Place::Elements(*stride, Box::new(element)))
        }
        _ if scalar_sizes(module, written).into_iter().all(|scalar| scalar <= grain) => (written, place.clone()),
        _ => (module.int(8 * grain as u32).array(size / grain), Place::Elements(grain, Box::new(place.clone()))),
    }
}

/// A member of a constant buffer.
pub struct Constant {
    pub field: usize,
    pub offset: u64,
    pub packed: Packed,
}

/// The offset that clang gives each member of a constant buffer, and whether any is not the one that it would choose
/// by itself. Then the source has a `packoffset`.
fn chosen_offsets(module: Module, layout: Type) -> (Vec<u64>, bool) {
    let (mut offsets, mut is_chosen) = (Vec::new(), false);
    let (mut end, mut padding) = (0_u64, 0);
    for field in layout.parts() {
        if is_padding(field) {
            padding += module.size(field);
            continue;
        }
        let size = module.store_size(field);
        let starts_row = field.is_aggregate() || end % ROW_BYTES + size > ROW_BYTES;
        let alignment = module.alignment(field).max(if starts_row { ROW_BYTES } else { 1 });
        is_chosen |= end + padding != end.next_multiple_of(alignment);
        offsets.push(end + padding);
        (end, padding) = (end + padding + size, 0);
    }
    (offsets, is_chosen)
}

/// The members of a constant buffer's type, each by itself.
pub fn constants(module: Module, layout: Type) -> Vec<Constant> {
    let (clangs, is_chosen) = chosen_offsets(module, layout);
    let fields = layout.parts().into_iter().enumerate().filter(|&(_, ty)| !is_padding(ty));
    let (mut end, mut agreed, mut is_doubtful) = (Some(0), true, false);
    let place = |((field, ty), clangs): ((usize, Type), u64)| {
        // Alone in its variable, the last element of an array may as well have padding, which spares a branch.
        let mut packed = match padded_array(ty) {
            Some((length, padded)) => {
                let element = Packing::Rows.pack(module, padded.parts()[0]);
                Packing::Rows.array(with_gap(module, element, module.size(padded)), length)
            }
            None => Packing::Rows.pack(module, ty),
        };
        let offset = if is_chosen { Some(clangs) } else { end.map(|end| Packing::Rows.offset(end, &packed)) };
        let agrees = offset == Some(clangs);
        is_doubtful = !agrees && (is_doubtful || agreed && !packed.starts_row);
        agreed = agrees && packed.size == Some(module.store_size(ty));
        end = offset.zip(packed.size).map(|(offset, size)| offset + size);
        if offset.is_none() || is_doubtful {
            packed.place = Place::Unknown(if offset.is_none() { MATRIX } else { PACKOFFSET });
        }
        Constant { field, offset: offset.unwrap_or(0), packed }
    };
    fields.zip(clangs).map(place).collect()
}
