//! Answers questions about a value, and makes up more of the input where the answer is still open.

use super::control::Mode;
use super::{Attempt, Claim, NO_CASE, Setting};
use crate::graph::{Form, Instruction, Origin, Value, is_instruction};
use crate::term::{self, FALSE, TRUE, Term};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::rules::Target;
use patc_dsl::scalar::Scalar;
use patc_engine::evaluate::{OrAbandon, Tried};
use patc_engine::ir::Type;
use patc_engine::semantics::Bits;

const FOLDING_LANES: &str = "folding on a vector whose lanes differ";

/// That a value has the same constant bits in every lane.
pub struct Splat {
    pub holds: Term,
    pub bits: Term,
}

impl Attempt<'_, '_> {
    pub(super) fn is_input(&self, value: Value) -> bool {
        matches!(self.graph.form(value), Form::Input(_))
    }

    /// Which of `ops`, if any, an input is taken to be made by.
    pub(super) fn reveal(&mut self, value: Value, ops: &[Op]) -> Tried<Option<Op>> {
        let options: Vec<Op> =
            ops.iter().copied().filter(|&op| self.is_input(value) && self.graph.may_be(value, op)).collect();
        if self.mode == Mode::Peek && !options.is_empty() {
            self.unseen.push(value);
        }
        if self.mode == Mode::Peek || options.is_empty() {
            return Ok(None);
        }
        let taken = self.choose(options.len() + usize::from(!self.is_assuming()))?;
        if let (None, Form::Input(excluded)) = (options.get(taken), self.graph.form_mut(value)) {
            // It may still be such an operation with other operands, or volatile.
            excluded.extend(
                ops.iter()
                    .filter(|op| !op.flags().intersects(Flags::ORDERED))
                    .filter(|op| op.signature().rest.is_none() || !is_instruction(**op)),
            );
        }
        Ok(options.get(taken).copied())
    }

    /// `None` if it cannot be one.
    pub(super) fn as_splat(&mut self, value: Value) -> Tried<Option<Splat>> {
        let Some(width) = self.universe.types.lane(self.graph.ty(value)).and_then(|lane| lane.width()) else {
            return Ok(None);
        };
        Ok(match self.graph.form(value).clone() {
            Form::Constant(bits) => Some(Splat { holds: TRUE, bits }),
            Form::Input(_) => self.reveal(value, &[Op::CONSTANT])?.map(|_| {
                let bits = Term::fresh(width);
                *self.graph.form_mut(value) = Form::Constant(bits);
                Splat { holds: TRUE, bits }
            }),
            Form::Lanes(lanes) => self.splats(&lanes)?.map(|(all, bits)| Splat {
                holds: all & term::all(bits.iter().map(|lane| lane.equals(&bits[0]))),
                bits: bits[0],
            }),
            Form::Instruction(built) if built.origin == Origin::Built && built.effects().is_empty() => {
                self.folded_splat(value, &built)?
            }
            _ => None,
        })
    }

    /// What a new instruction has folded to, if its operands turn out to be constants.
    fn folded_splat(&mut self, value: Value, built: &Instruction) -> Tried<Option<Splat>> {
        let is_vector = |it: Value| self.universe.types.split(self.graph.ty(it)).0.is_some();
        if self.may_fold(value) && built.operands.iter().any(|&it| is_vector(it) && self.graph.may_be(it, Op::LANES)) {
            return self.lacks(FOLDING_LANES);
        }
        let Some((all, bits)) = self.splats(&built.operands)?.filter(|it| !it.1.is_empty()) else { return Ok(None) };
        match self.fold(built, self.graph.ty(value), &bits) {
            Some(folded) => Ok(Some(Splat { holds: all & folded.is_defined & !folded.is_left, bits: folded.bits })),
            None if built.op.is_intrinsic() => Ok(None),
            None => self.lacks(format!("folding `{}`", built.op.name())),
        }
    }

    /// Whether all are splats, and the bits of each.
    fn splats(&mut self, values: &[Value]) -> Tried<Option<(Term, Vec<Term>)>> {
        let (mut all, mut each) = (TRUE, Vec::new());
        for &value in values {
            let Some(Splat { holds, bits }) = self.as_splat(value)? else { return Ok(None) };
            all = all & holds;
            each.push(bits);
        }
        Ok(Some((all, each)))
    }

    /// Looks at the input for something without which the attempt is abandoned.
    pub(super) fn insisting<T>(&mut self, look: impl FnOnce(&mut Self) -> Tried<Option<T>>) -> Tried<T> {
        self.in_mode(if self.guard == TRUE { Mode::Assume } else { Mode::Ask }, look)?.or_abandon(NO_CASE)
    }

    pub(super) fn required_splat(&mut self, value: Value) -> Tried<Term> {
        let Splat { holds, bits } = self.insisting(|it| it.as_splat(value))?;
        self.assume(holds).map(|()| bits)
    }

    /// A constant whose lanes may differ.
    pub(super) fn require_constant_lanes(&mut self, value: Value) -> Tried<()> {
        let is_vector = self.universe.types.split(self.graph.ty(value)).0.is_some();
        let may_differ = is_vector && self.graph.may_be(value, Op::LANES);
        let lanes = match may_differ && (!self.is_input(value) || self.choose(2)? == 1) {
            true => self.insisting(|it| it.lanes_of(value))?,
            false => vec![value],
        };
        lanes.into_iter().try_for_each(|lane| self.required_splat(lane).map(drop))
    }

    pub(super) fn lanes_of(&mut self, vector: Value) -> Tried<Option<Vec<Value>>> {
        let (Some(count), lane) = self.universe.types.split(self.graph.ty(vector)) else { return Ok(None) };
        if self.reveal(vector, &[Op::LANES])?.is_some() {
            let lanes = (0..count).map(|_| self.graph.add(lane, Form::Input(vec![Op::OPAQUE]))).collect();
            *self.graph.form_mut(vector) = Form::Lanes(lanes);
        }
        Ok(match self.graph.form(vector).clone() {
            Form::Lanes(lanes) => Some(lanes),
            splat @ (Form::Constant(_) | Form::Special(_)) => Some(vec![self.graph.add(lane, splat); count as usize]),
            _ if self.may_fold(vector) => return self.lacks(FOLDING_LANES),
            _ => None,
        })
    }

    /// The object and the offset of a pointer.
    pub(super) fn object_and_offset(&mut self, pointer: Value) -> Tried<Option<[Value; 2]>> {
        let ty = self.graph.ty(pointer);
        match self.graph.form(pointer).clone() {
            _ if self.universe.types.address_space(ty).is_none() => Ok(None),
            Form::Address(parts) => Ok(Some(parts)),
            Form::Instruction(step) if let Some(parts) = self.offset_from_null(&step) => Ok(Some(parts)),
            _ if self.mode == Mode::Peek || self.mode == Mode::Ask && self.choose(2)? == 1 => Ok(None),
            _ => {
                let object = self.object_type(ty)?;
                let index = self.universe.types.int(self.universe.types.index_width(object));
                let parts = [object, index].map(|ty| self.graph.input(ty));
                let address = self.graph.add(ty, Form::Address(parts));
                self.identify(pointer, address);
                Ok(Some(parts))
            }
        }
    }

    /// A rule finds where a member begins by a step to it from null.
    fn offset_from_null(&mut self, step: &Instruction) -> Option<[Value; 2]> {
        let (&[null, first, member], Some(outer)) = (step.operands.as_slice(), step.held) else { return None };
        let [first, member] = [first, member].map(|index| Some(self.graph.bits(index)?.concrete()?.value as u64));
        (step.is_new() && *self.graph.form(null) == Form::Special(Op::NULL) && first == Some(0)).then_some(())?;
        let types = &mut self.universe.types;
        let offset = match types.layout(outer).offsets.get(member? as usize) {
            Some(&offset) => offset,
            None => types.size(types.member(outer, None)?)?.checked_mul(member?)?,
        };
        let width = types.index_width(self.graph.ty(null));
        let ty = types.int(width);
        Some([null, self.new_constant(ty, Term::literal(width, offset.into()))])
    }

    /// The type of a pointer's object. That it was cast from a narrower one shows only in its address.
    fn object_type(&mut self, pointer: Type) -> Tried<Type> {
        let Setting { rule, words, .. } = self.setting;
        let stack = self.universe.types.scalar(Scalar::Pointer(self.universe.stack_space));
        let is_wider = self.universe.types.index_width(pointer) > self.universe.types.index_width(stack);
        let may_show = is_wider && words.reads_addresses() && rule.target != Some(Target::Spirv);
        self.pick(&[pointer, stack][..1 + usize::from(may_show)])
    }

    /// Whether two values are one.
    pub(super) fn are_one(&mut self, a: Value, b: Value) -> Tried<Term> {
        let (a, b) = (self.graph.resolve(a), self.graph.resolve(b));
        let [left, right] = [a, b].map(|value| self.universe.types.split(self.graph.ty(value)));
        if a == b || left.1 != right.1 || left.0 != right.0 && left.0.and(right.0).is_some() {
            return Ok(Term::truth(a == b));
        }
        let is_constant = |value: Value| matches!(self.graph.form(value), Form::Constant(_));
        if left.0 != right.0 || is_constant(a) || is_constant(b) {
            if let (Form::Constant(_), true) = (self.graph.form(a), left == right && self.is_assuming())
                && *self.graph.form(b) == Form::Input(Vec::new())
            {
                self.identify(a, b);
                return Ok(TRUE);
            }
            return Ok(self.splats(&[a, b])?.map_or(FALSE, |(both, bits)| both & bits[0].equals(&bits[1])));
        }
        let ops = [a, b].map(|value| self.graph.instruction(value).map(|instruction| instruction.op));
        let nested = self.graph.reached([a]).contains(&b) || self.graph.reached([b]).contains(&a);
        let may_fold = self.graph.is_new(a) || self.graph.is_new(b);
        if !may_fold && (nested || ops[0].zip(ops[1]).is_some_and(|(a, b)| a != b)) {
            return Ok(FALSE);
        } else if self.is_assuming() && self.guard == TRUE {
            self.identify(a, b);
            return Ok(TRUE);
        }
        Ok(self.claim(a.min(b), Claim::Is(a.max(b)), 1))
    }

    fn identify(&mut self, a: Value, b: Value) {
        let can_become = |from: Value, to: Value| {
            self.is_input(from)
                && !self.graph.is_new(to)
                && !self.graph.reached([to]).contains(&self.graph.resolve(from))
        };
        match [(b, a), (a, b)].into_iter().find(|&(from, to)| can_become(from, to)) {
            Some((from, to)) => *self.graph.form_mut(from) = Form::Same(to),
            None => self.claims.push((a, Claim::Is(b), self.guard)),
        }
    }
}
