//! Folds operations on constants, by the one definition in [`crate::semantics`].

use super::Attempt;
use crate::evaluate::{OrAbandon, Tried};
use crate::ir::{Node, Type, Value};
use crate::semantics::{self, Bits, Concrete, Lane, Operation, is_left_to_the_machine, mask};
use dashu_int::UBig;
use patc_dsl::ops::Op;
use smallvec::SmallVec;

const TO_POISON: &str = "a constant folds to poison";

impl Attempt<'_, '_, '_> {
    /// Whether `value` is a number, or a vector with a number in every lane.
    pub(super) fn is_constant(&self, value: Value) -> bool {
        let function = &self.ir.function;
        let is_number = |&value: &Value| function.bits(value).is_some();
        is_number(&value) || function[value].op == Op::LANES && function.operands(value).iter().all(is_number)
    }

    /// Whether, if this is a shuffle, its mask is a constant that names only lanes that exist.
    pub(super) fn has_valid_mask(&self, op: Op, operands: &[Value]) -> bool {
        let (Op::SHUFFLEVECTOR, &[first, _, mask]) = (op, operands) else { return true };
        let function = &self.ir.function;
        let limit = 2 * u128::from(self.ir.types.split(function[first].ty).0.unwrap_or(0));
        let is_lane =
            |&lane: &Value| function[lane].op == Op::POISON || function.bits(lane).is_some_and(|at| at < limit);
        if function[mask].op == Op::LANES { function.operands(mask).iter().all(is_lane) } else { is_lane(&mask) }
    }

    /// The lanes of a constant vector.
    pub(super) fn lanes_of(&mut self, vector: Value) -> Option<Vec<Value>> {
        let (count, lane) = self.ir.types.split(self.node(vector).ty);
        (0..count? as usize).map(|index| self.ir.function.constant_lane(vector, index, lane)).collect()
    }

    /// The bits of each lane of a constant; of the one lane of a scalar.
    fn lane_bits(&mut self, value: Value) -> Option<Vec<u128>> {
        let lanes = self.lanes_of(value).unwrap_or_else(|| vec![value]);
        lanes.into_iter().map(|lane| self.ir.function.bits(lane)).collect()
    }

    fn constant_of_lanes(&mut self, ty: Type, bits: impl Iterator<Item = u128>) -> Value {
        let (count, lane) = self.ir.types.split(ty);
        let lanes: Vec<Value> = bits.map(|bits| self.ir.function.constant(lane, bits)).collect();
        if count.is_some() { self.ir.function.vector(ty, &lanes) } else { lanes[0] }
    }

    /// The value that an instruction is known to be without building it.
    pub(super) fn fold(&mut self, node: &Node, operands: &[Value]) -> Tried<Option<Value>> {
        match (node.op, operands) {
            (Op::BITCAST, &[source]) => Ok(self.reinterpret(source, node.ty)),
            (Op::FREEZE, &[source]) => Ok(self.is_constant(source).then_some(source)),
            (Op::EXTRACTELEMENT | Op::INSERTELEMENT | Op::SHUFFLEVECTOR, _) => {
                let moved = self.move_lanes(node, operands);
                moved.is_none_or(|moved| self.node(moved).op != Op::POISON).or_abandon(TO_POISON).map(|()| moved)
            }
            _ if operands.is_empty() || !operands.iter().all(|&operand| self.is_constant(operand)) => Ok(None),
            _ if operands.iter().all(|&operand| self.node(operand).op == Op::CONSTANT) => {
                let bits = operands.iter().filter_map(|&operand| self.ir.function.bits(operand));
                let folded = self.fold_lane(node, operands, bits)?;
                Ok(folded.map(|bits| self.ir.function.constant(node.ty, bits)))
            }
            _ => {
                let all: Vec<Vec<u128>> = operands.iter().filter_map(|&operand| self.lane_bits(operand)).collect();
                let lanes = 0..self.ir.types.split(node.ty).0.unwrap_or(1) as usize;
                let fold = |lane: usize| self.fold_lane(node, operands, all.iter().map(|bits| bits[lane % bits.len()]));
                let folded = lanes.map(fold).collect::<Tried<Option<Vec<u128>>>>()?;
                Ok(folded.map(|bits| self.constant_of_lanes(node.ty, bits.into_iter())))
            }
        }
    }

    fn fold_lane(&self, node: &Node, operands: &[Value], bits: impl Iterator<Item = u128>) -> Tried<Option<u128>> {
        let types = &self.ir.types;
        let ty = |operand: &Value| self.node(*operand).ty;
        let (Some(from), Some(to)) = (operands.last().and_then(|last| types.lane(ty(last))), types.lane(node.ty))
        else {
            return Ok(None);
        };
        let lane = |(operand, value): (&Value, u128)| Lane {
            bits: Concrete { width: types.width(ty(operand)).unwrap_or(1), value },
            poison: Concrete::truth(false),
        };
        let lanes: SmallVec<[Lane<Concrete>; 3]> = operands.iter().zip(bits).map(lane).collect();
        let operation = Operation { op: node.op, flags: node.flags, predicate: node.predicate, from, to };
        let Some(outcome) = semantics::apply(operation, &lanes) else { return Ok(None) };
        (!outcome.undefined.holds()).or_abandon("a constant division is undefined")?;
        (!outcome.lane.poison.holds()).or_abandon(TO_POISON)?;
        let result = outcome.lane.bits;
        Ok((!is_left_to_the_machine(operation, &lanes, &result).holds()).then_some(result.value))
    }

    fn move_lanes(&mut self, node: &Node, operands: &[Value]) -> Option<Value> {
        let mut lanes = self.lanes_of(operands[0])?;
        let poison = self.ir.function.special(Op::POISON, self.ir.types.split(node.ty).1);
        let index = |attempt: &Self, index: Value| {
            Some(usize::try_from(attempt.ir.function.bits(index)?).unwrap_or(usize::MAX))
        };
        match (node.op, operands) {
            (Op::EXTRACTELEMENT, &[_, at]) => return Some(*lanes.get(index(self, at)?).unwrap_or(&poison)),
            (Op::INSERTELEMENT, &[_, lane, at]) => {
                self.ir.function.bits(lane)?;
                match lanes.get_mut(index(self, at)?) {
                    Some(slot) => *slot = lane,
                    None => lanes.fill(poison),
                }
            }
            (_, &[_, second, mask]) => {
                lanes.extend(self.lanes_of(second)?);
                let mask = self.lanes_of(mask)?;
                lanes = mask.iter().map(|&at| index(self, at).map_or(poison, |at| lanes[at])).collect();
            }
            _ => return None,
        }
        Some(self.ir.function.vector(node.ty, &lanes))
    }

    /// A constant's bits as another type. Lane 0 has the lowest address, so byte order says which end it is at.
    fn reinterpret(&mut self, source: Value, ty: Type) -> Option<Value> {
        let (mut lanes, types) = (self.lane_bits(source)?, &self.ir.types);
        let (from, to) = (types.width(self.node(source).ty)? as usize, types.width(ty)?);
        let (count, big_endian) = (types.split(ty).0.unwrap_or(1), !types.is_little_endian());
        if !big_endian {
            lanes.reverse();
        }
        let whole = lanes.into_iter().fold(UBig::ZERO, |whole, lane| whole << from | UBig::from(lane));
        let lane = |index: u32| {
            let index = if big_endian { count - 1 - index } else { index };
            u128::try_from((&whole >> (index * to) as usize) & UBig::from(mask(to))).unwrap_or_default()
        };
        Some(self.constant_of_lanes(ty, (0..count).map(lane)))
    }
}
