//! The type of an operand that only its size decides: that of a `bitcast`, or of what goes into one.

use super::{Datum, Domain, Handle, Open};
use crate::ir::{Type, Types};
use crate::typing::Instance;
use patc_dsl::ops::Op;
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::signature::{Class, Element, Lanes, Shape};

/// What the operations that make a value say of its type.
pub struct Clues {
    pub bits: Option<u32>,
    element: Option<Type>,
    class: Class,
}

pub fn bits_in(types: &Types, ty: Type) -> Option<u32> {
    types.lane(ty)?.width()?.checked_mul(types.split(ty).0.unwrap_or(1))
}

fn class_of(shape: &Shape) -> Class {
    if let Shape::Of(_, Element::Variable { class, .. }) = shape { *class } else { Class::all() }
}

impl Clues {
    /// Follows the operations that give the type of an operand, down to a `bitcast`.
    pub fn of<'r, V: Handle>(domain: &impl Domain<'r, V>, mut datum: &Datum<'r, V>) -> Clues {
        let mut clues = Clues { bits: None, element: None, class: Class::all() };
        let type_of = |datum: &Datum<'r, V>| datum.as_value().map(|value| domain.ty(value));
        while let Some(Open::Instruction(blueprint, operands, _)) = datum.as_open() {
            let signature = blueprint.op.signature();
            clues.class &= class_of(&signature.result);
            match blueprint.op {
                Op::BITCAST => clues.bits = type_of(&operands[0]).and_then(|ty| bits_in(domain.types(), ty)),
                Op::INSERTELEMENT => clues.element = clues.element.or(type_of(&operands[1])),
                _ => {}
            }
            let is_made = |operand: &Datum<'r, V>| matches!(operand.as_open(), Some(Open::Instruction(..)));
            let mut pairs = operands.iter().zip(&signature.operands);
            match pairs.find(|(operand, wanted)| wanted.shape == signature.result && is_made(operand)) {
                Some((next, _)) => datum = next,
                None => break,
            }
        }
        if let Some(Open::List(lanes)) = datum.as_open() {
            clues.element = clues.element.or(lanes.iter().find_map(type_of));
        }
        clues
    }

    /// The type of that size that has this shape. Where nothing else says how many lanes it has, it has `lanes`.
    pub fn fitting(&self, shape: &Shape, instance: &Instance, lanes: Option<u32>, types: &mut Types) -> Option<Type> {
        let bits = self.bits?;
        let known = instance.ty(shape, Some(Some(1)), None, types).map(|ty| types.split(ty).1);
        if let Some(element) = known.or(self.element) {
            let count = bits / types.lane(element)?.width()?;
            let is_vector = count > 1 || matches!(shape, Shape::Of(Lanes::Variable { vector_only: true, .. }, _));
            return instance.ty(shape, Some(is_vector.then_some(count.max(1))), Some(element), types);
        }
        let byte = types.int(8);
        let shaped = instance.ty(shape, Some(lanes), Some(byte), types)?;
        let width = bits / types.split(shaped).0.unwrap_or(1);
        let lane = match (self.class & class_of(shape) & !Class::POINTER, width) {
            (Class::INT, 1..) => Scalar::Int(width),
            (Class::FLOAT, 32) => Scalar::Float(Format::Float),
            (Class::FLOAT, 64) => Scalar::Float(Format::Double),
            _ => return None,
        };
        let element = types.scalar(lane);
        instance.ty(shape, Some(lanes), Some(element), types)
    }
}
