//! Float facts, and freedom from poison, by a bounded walk up from the value. Nothing is kept, so no edit makes it stale.

use super::conditions::Spot;
use super::float_fact::{FloatFact, infinity};
use super::float_transfer::FloatOperation;
use super::{Analysed, Fact};
use crate::ir::{Node, Value};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Format;
use smallvec::SmallVec;

/// The most values that one question looks at, and the longest chain of them.
const MOST_VISITED: u32 = 128;
const DEPTH: u32 = 16;

struct Walk<'w, 'a> {
    ir: &'w mut Analysed<'a>,
    budget: u32,
}

impl Analysed<'_> {
    /// What holds of each lane of a float at [`Analysed::spot`], unless it is poison.
    pub fn float_fact(&mut self, value: Value) -> Option<FloatFact> {
        let (format, spot) = (self.types.format(self.function[value].ty)?, self.spot);
        Some(Walk { ir: self, budget: MOST_VISITED }.float(value, format, spot, DEPTH))
    }

    /// Whether no lane of `value` can be poison or `undef`.
    pub fn is_never_poison(&mut self, value: Value) -> bool {
        Walk { ir: self, budget: MOST_VISITED }.is_defined(value, &mut Vec::new())
    }
}

impl Walk<'_, '_> {
    /// The operands of `value`, if there is room left to look at them.
    fn operands(&mut self, value: Value) -> Option<SmallVec<[Value; 3]>> {
        let operands = self.ir.function.operands(value);
        self.budget = self.budget.checked_sub(operands.len().try_into().ok()?)?;
        Some(operands.into())
    }

    fn float(&mut self, value: Value, format: Format, spot: Option<Spot>, depth: u32) -> FloatFact {
        if let Some(bits) = self.ir.function.bits(value) {
            return FloatFact::constant(format, bits);
        }
        let operation = self.operation(value, format);
        let computed = depth.checked_sub(1).and_then(|depth| self.computed(value, operation, spot, depth));
        let computed = computed.unwrap_or_else(|| operation.with_flags(FloatFact::unknown(format)));
        let fact = computed.excluding(self.ir.annotations.excluded_classes(value));
        spot.map_or(fact, |spot| self.under_conditions(value, fact, spot))
    }

    fn operation(&self, value: Value, format: Format) -> FloatOperation {
        let (function, annotations) = (&*self.ir.function, self.ir.annotations);
        let Node { op, flags, .. } = function[value];
        let source = function.operands(value).first().and_then(|&first| self.ir.types.format(function[first].ty));
        let keeps_subnormals = source.into_iter().chain([format]).all(|format| annotations.keeps_subnormals(format));
        let original = function.provenance(value).template.expand().unwrap_or(value);
        FloatOperation { op, flags, format, keeps_subnormals, is_approximate: annotations.has_accuracy(original) }
    }

    fn computed(&mut self, value: Value, it: FloatOperation, spot: Option<Spot>, depth: u32) -> Option<FloatFact> {
        let (format, operands) = (it.format, self.operands(value)?);
        let mut any_of = |choices: &[Value]| {
            let facts = choices.iter().map(|&choice| self.float(choice, format, spot, depth));
            facts.reduce(|a, b| a.join(&b)).map(|fact| it.with_flags(fact))
        };
        match (it.op, operands.as_slice()) {
            (Op::POISON, _) => Some(FloatFact::nothing(format)),
            (Op::SELECT, [_, choices @ ..]) | (Op::LANES, choices) => any_of(choices),
            (Op::EXTRACTELEMENT | Op::INSERTELEMENT | Op::SHUFFLEVECTOR, [choices @ .., _]) => any_of(choices),
            (Op::PHI, _) => self.merged(value, format, depth).map(|fact| it.with_flags(fact)),
            (Op::SITOFP | Op::UITOFP, &[integer]) => Some(it.converted(&self.ir.fact_at(integer, spot)?)),
            (Op::BITCAST, &[integer]) => self.reinterpreted(integer, format, spot),
            (Op::FREEZE, &[frozen]) if self.is_defined(frozen, &mut Vec::new()) => {
                Some(self.float(frozen, format, spot, depth))
            }
            _ if it.is_modelled(operands.len()) => {
                let mut facts: SmallVec<[FloatFact; 3]> = SmallVec::new();
                for &operand in &operands {
                    facts.push(self.float(operand, self.ir.types.format(self.ir.function[operand].ty)?, spot, depth));
                }
                Some(it.transfer(&facts))
            }
            _ => None,
        }
    }

    fn merged(&mut self, phi: Value, format: Format, depth: u32) -> Option<FloatFact> {
        let (to, mut fact) = (self.ir.function.block(phi)?, FloatFact::nothing(format));
        for (value, from) in Vec::from_iter(self.ir.function.incoming(phi)) {
            if self.ir.flow.is_reachable(from) && value != phi {
                fact = fact.join(&self.float(value, format, Some(Spot::Edge(from, to)), depth));
            }
        }
        Some(fact)
    }

    /// The float with the bits of an integer of its width.
    fn reinterpreted(&mut self, integer: Value, format: Format, spot: Option<Spot>) -> Option<FloatFact> {
        let bits = self.ir.fact_at(integer, spot).filter(|bits| bits.width == format.width())?;
        let (sign, top) = (1 << (bits.width - 1), infinity(format));
        let mut fact = FloatFact::nothing(format);
        for (is_negative, zero, one) in [(false, sign, 0), (true, 0, sign)] {
            let Some(side) = bits.meet(&Fact { zero, one, ..Fact::unknown(bits.width) }) else { continue };
            let [least, greatest] = [side.umin, side.umax].map(|bits| (bits & !sign) as u64);
            fact.nan |= greatest > top;
            if least <= top {
                fact = fact.with(is_negative, (least, greatest.min(top)));
            }
        }
        Some(fact)
    }

    fn under_conditions(&mut self, value: Value, fact: FloatFact, spot: Spot) -> FloatFact {
        let (known, format) = (self.ir.known(value, spot), fact.format);
        let mut fact = fact.excluding(known.excluded);
        for relation in Vec::from_iter(known.relations(self.ir.function)) {
            let mut bound = self.float(relation.bound, format, None, 1);
            // Only a NaN is unordered with itself.
            bound.nan &= relation.bound != value;
            let passing = FloatFact::passing(relation.predicate, &bound, self.ir.annotations.keeps_subnormals(format));
            let sides = if relation.of_magnitude { [passing.sides[0]; 2] } else { passing.sides };
            fact = fact.meet(&FloatFact { sides, ..passing });
        }
        fact
    }

    /// `open` has the phis that are being looked through, which are defined if all that enters their cycle is.
    fn is_defined(&mut self, value: Value, open: &mut Vec<Value>) -> bool {
        let (node, annotations) = (self.ir.function[value], self.ir.annotations);
        if matches!(node.op, Op::CONSTANT | Op::NULL | Op::GLOBAL | Op::ALLOCA | Op::FREEZE)
            || annotations.is_defined(value)
            || open.contains(&value)
        {
            return true;
        }
        let Some(operands) = self.operands(value) else { return false };
        if node.op == Op::PHI {
            open.push(value);
        }
        self.makes_no_poison(value, &operands) && operands.iter().all(|&operand| self.is_defined(operand, open))
    }

    fn makes_no_poison(&mut self, value: Value, operands: &[Value]) -> bool {
        let (node, annotations) = (self.ir.function[value], self.ir.annotations);
        let original = self.ir.function.provenance(value).template.expand().unwrap_or(value);
        if !node.flags.is_empty()
            || annotations.range(original).is_some()
            || annotations.excluded_classes(original) != 0
        {
            return false;
        }
        match (node.op, operands) {
            (Op::SHL | Op::LSHR | Op::ASHR, &[_, by]) => {
                self.ir.fact_at(by, None).is_some_and(|by| by.umax < by.width.into())
            }
            (Op::PHI, _) => self.ir.function.block(value).is_some(),
            (Op::ADD | Op::SUB | Op::MUL | Op::UDIV | Op::SDIV | Op::UREM | Op::SREM, _)
            | (Op::AND | Op::OR | Op::XOR | Op::ICMP | Op::SELECT | Op::LANES, _)
            | (Op::TRUNC | Op::ZEXT | Op::SEXT | Op::BITCAST | Op::UITOFP | Op::SITOFP | Op::FPEXT | Op::FPTRUNC, _)
            | (
                Op::FNEG | Op::FADD | Op::FSUB | Op::FMUL | Op::FDIV | Op::FCMP | Op::FABS | Op::COPYSIGN | Op::FMA,
                _,
            )
            | (Op::UMIN | Op::UMAX | Op::SMIN | Op::SMAX | Op::CTPOP | Op::BSWAP | Op::BITREVERSE, _)
            | (Op::FSHL | Op::FSHR | Op::UADD_SAT | Op::SADD_SAT | Op::USUB_SAT | Op::SSUB_SAT, _) => true,
            _ => false,
        }
    }
}
