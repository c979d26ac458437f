//! The language's functions that measure, make and take apart types.

use crate::ir::{Type, TypeData, Types};
use patc_dsl::builtins::Builtin;
use patc_dsl::limits;
use patc_dsl::scalar::Scalar;

/// LLVM's own bound on an address space.
const SPACES: u32 = 1 << 24;

/// What `width`, `lanes`, `size_of`, `store_size` or `members` gives.
pub fn measure(types: &Types, builtin: Builtin, ty: Type) -> Option<u64> {
    match builtin {
        Builtin::Width => types.width(ty).map(u64::from),
        Builtin::Lanes => Some(types.split(ty).0.unwrap_or(1).into()),
        Builtin::SizeOf => types.size(ty),
        Builtin::StoreSize => types.store_size(ty),
        Builtin::Members => Some(match types.data(ty) {
            TypeData::Struct { fields, .. } => fields.len() as u64,
            TypeData::Array(length, _) => *length,
            _ => 0,
        }),
        _ => None,
    }
}

/// The first scalar in a type.
pub fn element_type(types: &Types, ty: Type) -> Option<Type> {
    let members = std::iter::successors(Some(ty), |&ty| types.member(ty, Some(0)));
    members.last().filter(|&leaf| types.lane(leaf).is_some())
}

/// What `int`, `ptr`, `vector` or `array` gives.
pub fn construct(types: &mut Types, builtin: Builtin, number: u32, element: Option<Type>) -> Option<Type> {
    let data = match (builtin, element.map(|element| (element, types.data(element)))) {
        (Builtin::Int, _) if (1..=limits::INT_BITS).contains(&number) => TypeData::Scalar(Scalar::Int(number)),
        (Builtin::Pointer, _) if number < SPACES => TypeData::Scalar(Scalar::Pointer(number)),
        (Builtin::Vector, Some((lane, TypeData::Scalar(_)))) if (1..=limits::LANES).contains(&number) => {
            TypeData::Vector(number, lane)
        }
        (Builtin::Array, Some((element, _))) if types.size(element)? <= u32::MAX.into() => {
            TypeData::Array(number.into(), element)
        }
        _ => return None,
    };
    Some(types.intern(data))
}

/// The arguments from which [`construct`] would make `ty`. One that takes only a number ignores the second.
pub fn parts_of(types: &Types, builtin: Builtin, ty: Type) -> Option<(u64, Type)> {
    match (builtin, types.data(ty)) {
        (Builtin::Int, &TypeData::Scalar(Scalar::Int(number)))
        | (Builtin::Pointer, &TypeData::Scalar(Scalar::Pointer(number))) => Some((number.into(), ty)),
        (Builtin::Vector, &TypeData::Vector(lanes, element)) => Some((lanes.into(), element)),
        (Builtin::Array, &TypeData::Array(length, element)) => Some((length, element)),
        _ => None,
    }
}
