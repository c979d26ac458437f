//! Types one instance of an operation, from its row in the table.

pub mod functions;
pub mod literals;

use crate::ir::{Type, TypeData, Types};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::scalar::Scalar;
use patc_dsl::signature::{Class, Element, Lanes, Shape, VARIABLES};

/// What a signature's variables stand for, so far. Lanes of `Some(None)` are a scalar's.
#[derive(Clone, Copy, Default)]
pub struct Instance {
    lanes: [Option<Option<u32>>; VARIABLES],
    elements: [Option<Type>; VARIABLES],
}

impl Instance {
    /// Makes `shape` be `ty`, and says whether it can be. If not, nothing changes.
    pub fn bind(&mut self, shape: &Shape, ty: Type, types: &Types) -> bool {
        let mut trial = *self;
        let fits = trial.try_bind(shape, ty, types);
        if fits {
            *self = trial;
        }
        fits
    }

    /// Gives `shape` this many lanes, if that is still open.
    pub fn suggest_lanes(&mut self, shape: &Shape, count: u32) {
        if let Shape::Of(Lanes::Variable { index, .. }, _) = *shape {
            self.lanes[index].get_or_insert(Some(count));
        }
    }

    fn try_bind(&mut self, shape: &Shape, ty: Type, types: &Types) -> bool {
        match (shape, types.data(ty)) {
            (Shape::Unmodelled, _) | (Shape::Void, TypeData::Void) => true,
            (Shape::Struct(shapes), TypeData::Struct { fields, identity: None }) => {
                shapes.len() == fields.len()
                    && shapes.iter().zip(fields).all(|(shape, &ty)| self.try_bind(shape, ty, types))
            }
            (Shape::Of(lanes, element), data) if *data != TypeData::Void && types.is_supported(ty) => {
                let (count, lane) = types.split(ty);
                let lanes_fit = match *lanes {
                    Lanes::Scalar => count.is_none(),
                    Lanes::Exactly(wanted) => count == Some(wanted),
                    Lanes::Variable { index, vector_only } => {
                        (count.is_some() || !vector_only) && *self.lanes[index].get_or_insert(count) == count
                    }
                };
                lanes_fit
                    && match *element {
                        Element::Exactly(scalar) => types.lane(lane) == Some(scalar),
                        Element::Variable { index, class } => {
                            class.contains(types.lane(lane).map_or(Class::OTHER, Class::of))
                                && *self.elements[index].get_or_insert(lane) == lane
                        }
                    }
            }
            _ => false,
        }
    }

    /// The type of `shape`. The two defaults stand in for lanes and an element that are still open.
    pub fn ty(
        &self,
        shape: &Shape,
        lanes: Option<Option<u32>>,
        element: Option<Type>,
        types: &mut Types,
    ) -> Option<Type> {
        match shape {
            Shape::Of(count, lane) => {
                let count = match *count {
                    Lanes::Scalar => None,
                    Lanes::Exactly(count) => Some(count),
                    Lanes::Variable { index, .. } => self.lanes[index].or(lanes)?,
                };
                let lane = match *lane {
                    Element::Exactly(scalar) => types.scalar(scalar),
                    Element::Variable { index, .. } => self.elements[index].or(element)?,
                };
                (count.is_none() || types.lane(lane).is_some()).then(|| types.with_lanes(lane, count))
            }
            Shape::Struct(shapes) => {
                let fields =
                    shapes.iter().map(|shape| self.ty(shape, lanes, element, types)).collect::<Option<Vec<Type>>>()?;
                Some(types.intern(TypeData::Struct { fields, identity: None }))
            }
            Shape::Void => Some(types.intern(TypeData::Void)),
            Shape::Unmodelled => None,
        }
    }
}

/// As much of an operand as can decide a type.
#[derive(Clone, Copy)]
pub struct Operand {
    pub ty: Type,
    /// Of a constant.
    pub bits: Option<u128>,
}

/// The member of an aggregate at constant indices, as `extractvalue` takes them.
fn member_at(types: &Types, aggregate: Type, indices: &[Operand]) -> Option<Type> {
    indices.iter().try_fold(aggregate, |outer, index| match *types.data(outer) {
        TypeData::Array(length, _) if index.bits? >= length.into() => None,
        TypeData::Vector(..) => None,
        _ => types.member(outer, Some(index.bits?)),
    })
}

/// The result type of a GEP or an `extractvalue`, which no signature can state.
pub fn result_from(types: &mut Types, op: Op, operands: &[Operand]) -> Option<Type> {
    if op == Op::EXTRACTVALUE {
        return member_at(types, operands[0].ty, &operands[1..]);
    }
    let lanes = operands.iter().find_map(|operand| types.split(operand.ty).0);
    Some(types.with_lanes(types.split(operands[0].ty).1, lanes))
}

/// If the operand after those `before` it is an index, the width that a plain number gets there.
pub fn index_width(types: &Types, op: Op, held: Option<Type>, before: &[Operand]) -> Option<u32> {
    match (op, before) {
        (Op::GETELEMENTPTR, [base, indices @ ..]) => {
            let member = |outer: Type, index: &Operand| types.member(outer, index.bits);
            let outer = indices.iter().skip(1).try_fold(held?, member).filter(|_| !indices.is_empty());
            let in_struct = outer.is_some_and(|outer| matches!(types.data(outer), TypeData::Struct { .. }));
            Some(if in_struct { 32 } else { types.index_width(base.ty) })
        }
        _ => op.is_index(before.len()).then_some(32),
    }
}

pub fn converts_pointers(op: Op) -> bool {
    matches!(op, Op::PTRTOINT | Op::INTTOPTR)
}

/// Whether one of these types is a pointer that is more than an address. No rule can see its bits, since a proof's
/// pointers have no others.
pub fn has_hidden_bits(types: &Types, among: [Type; 2]) -> bool {
    let is_pointer = |ty: &Type| matches!(types.lane(*ty), Some(Scalar::Pointer(_)));
    among.into_iter().filter(is_pointer).any(|pointer| types.width(pointer) != Some(types.index_width(pointer)))
}

/// The flags that an instance with this result can have.
pub fn possible_flags(types: &Types, op: Op, result: Type) -> Flags {
    let gives_floats = op == Op::FCMP || types.format(result).is_some();
    if gives_floats { op.flags() } else { op.flags() - Flags::FAST }
}

/// Whether an instruction whose operands fit its signature also keeps the rules that a signature cannot state.
pub fn is_valid(types: &Types, op: Op, held: Option<Type>, operands: &[Operand], result: Type) -> bool {
    let ty = |index: usize| operands[index].ty;
    let lanes = |ty: Type| types.split(ty).0;
    let bits = |ty: Type| types.width(ty).map(|width| u64::from(width) * u64::from(lanes(ty).unwrap_or(1)));
    let space = |ty: Type| if let Some(Scalar::Pointer(space)) = types.lane(ty) { Some(space) } else { None };
    match op {
        _ if op.is(Traits::WIDENS) => types.width(ty(0)) < types.width(result),
        _ if op.is(Traits::NARROWS) => types.width(ty(0)) > types.width(result),
        Op::BITCAST => bits(result).is_some() && bits(result) == bits(ty(0)) && space(result) == space(ty(0)),
        Op::ADDRSPACECAST => space(result) != space(ty(0)),
        Op::PTRTOADDR => types.width(result) == Some(types.index_width(ty(0))),
        Op::SELECT => lanes(ty(0)).is_none() || lanes(ty(0)) == lanes(result),
        _ if converts_pointers(op) => !has_hidden_bits(types, [ty(0), result]),
        Op::EXTRACTVALUE => member_at(types, ty(0), &operands[1..]) == Some(result),
        Op::INSERTVALUE => member_at(types, ty(0), &operands[2..]) == Some(ty(1)),
        Op::GETELEMENTPTR => {
            let member = |outer: Type, index: &Operand| {
                let in_struct = matches!(types.data(outer), TypeData::Struct { .. });
                types.member(outer, index.bits).filter(|_| !in_struct || types.width(index.ty) == Some(32))
            };
            let agree =
                (0..operands.len()).all(|index| lanes(ty(index)).is_none_or(|count| Some(count) == lanes(result)));
            let sized = held.filter(|&held| types.size(held).is_some());
            agree && sized.and_then(|held| operands.iter().skip(2).try_fold(held, member)).is_some()
        }
        Op::LOAD => types.size(result).is_some(),
        Op::STORE => types.size(ty(0)).is_some(),
        Op::BSWAP => types.width(result).is_some_and(|width| width % 16 == 0),
        Op::UCMP | Op::SCMP => types.width(result) >= Some(2),
        _ if op.is_intrinsic() && op.name() == "llvm.ptrmask" => {
            space(result).is_some()
                && lanes(ty(1)) == lanes(result)
                && types.width(ty(1)) == Some(types.index_width(result))
        }
        _ => true,
    }
}
