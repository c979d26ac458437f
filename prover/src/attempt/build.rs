//! Makes new instructions and constants, and folds them as the arena would.

use super::Attempt;
use crate::graph::{Form, Instruction, Origin, Value, defined};
use crate::number::Bounded;
use crate::term::{FALSE, TRUE, Term};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::scalar::Scalar;
use patc_engine::evaluate::{Domain, Exact, Tried};
use patc_engine::ir::Type;
use patc_engine::semantics::{Bits, Lane, Operation, is_left_to_the_machine};
use patc_engine::typing::literals;

pub struct Folded {
    pub bits: Term,
    /// It is neither poison nor undefined behaviour.
    pub is_defined: Term,
    /// The engine builds the instruction instead.
    pub is_left: Term,
}

impl Attempt<'_, '_> {
    pub(super) fn new_constant(&mut self, ty: Type, bits: Term) -> Value {
        self.intern(ty, Form::Constant(bits))
    }

    /// An expression written twice is built once.
    pub(super) fn intern(&mut self, ty: Type, form: Form) -> Value {
        let known = self.graph.values().find(|&it| self.ty(it) == ty && *self.graph.form(it) == form);
        known.unwrap_or_else(|| self.graph.add(ty, form))
    }

    /// A number's bits in a lane of `ty`, and whether it fits there.
    pub(super) fn bits_of_number(&mut self, number: &Bounded, ty: Type, signed: Term) -> Tried<Option<(Term, Term)>> {
        Ok(match (self.types().lane(ty), number.known()) {
            (Some(Scalar::Int(width)), _) => Some((number.at(width), number.fits(width, signed))),
            (Some(lane @ Scalar::Float(format)), Some(known)) => {
                literals::bits_of_number(known, lane, true).map(|bits| (Term::literal(format.width(), bits), TRUE))
            }
            (Some(Scalar::Float(_)), None) => return self.lacks("a computed number used as a float"),
            _ => None,
        })
    }

    pub(super) fn new_instruction(&mut self, built: Instruction, ty: Type) -> Tried<Value> {
        let bits: Option<Vec<Term>> = built.operands.iter().map(|&operand| self.graph.bits(operand)).collect();
        if let Some(folded) = bits.and_then(|bits| self.fold(&built, ty, &bits)) {
            self.assume(folded.is_defined)?;
            if !self.decide(folded.is_left)? {
                return Ok(self.new_constant(ty, folded.bits));
            }
        }
        let writes = built.effects().contains(Effects::WRITES);
        Ok(if writes {
            self.graph.add(ty, Form::Instruction(built))
        } else {
            self.intern(ty, Form::Instruction(built))
        })
    }

    /// Whether a new instruction would be a constant on the arena, if the inputs that it uses were.
    pub(super) fn may_fold(&self, value: Value) -> bool {
        let Some(built) = self.graph.instruction(value) else { return false };
        let may_be_constant = |&operand: &Value| {
            let is_special = matches!(self.graph.form(operand), Form::Special(_));
            is_special
                || self.may_fold(operand)
                || [Op::CONSTANT, Op::LANES].iter().any(|&op| self.graph.may_be(operand, op))
        };
        let is_pointer = |&operand: &Value| self.types().address_space(self.ty(operand)).is_some();
        built.origin == Origin::Built
            && built.effects().is_empty()
            && !built.operands.is_empty()
            && !built.operands.iter().any(is_pointer)
            && built.operands.iter().all(may_be_constant)
    }

    /// What an instruction on splats of these bits folds to.
    pub(super) fn fold(&self, built: &Instruction, ty: Type, bits: &[Term]) -> Option<Folded> {
        let types = self.types();
        let (from, to) = (types.lane(self.ty(*built.operands.last()?))?, types.lane(ty)?);
        match (built.op, bits) {
            (Op::FREEZE, &[bits]) => return Some(Folded { bits, is_defined: TRUE, is_left: FALSE }),
            (Op::EXTRACTELEMENT, &[bits, index]) => {
                let lanes = types.split(self.ty(built.operands[0])).0?;
                let is_defined = Bounded::of(index, false).less(&Bounded::exactly(lanes));
                return Some(Folded { bits, is_defined, is_left: FALSE });
            }
            _ => {}
        }
        let operation = Operation { op: built.op, flags: Flags::empty(), predicate: built.predicate, from, to };
        let lanes: Vec<Lane<Term>> = bits.iter().copied().map(defined).collect();
        let outcome = built.flags.apply(operation, &lanes)?;
        let (bits, is_defined) = (outcome.lane.bits, !(outcome.lane.poison | outcome.undefined));
        Some(Folded { bits, is_defined, is_left: is_left_to_the_machine(operation, &lanes, &bits) })
    }
}
