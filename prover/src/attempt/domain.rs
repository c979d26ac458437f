//! The evaluator's questions, answered in symbols.

use super::control::Mode;
use super::{Attempt, Datum, NO_CASE};
use crate::graph::{Flagged, Form, Instruction, Origin, Value};
use crate::number::Bounded;
use crate::term::{FALSE, Term};
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{EachUse, Expr, OperationPattern};
use patc_dsl::scalar::Format;
use patc_dsl::{Number, limits};
use patc_engine::evaluate::{
    Blueprint, Domain, Exact, FlagSet, Handle, Incoming, Next, OrAbandon, Order, Plan, State, Tried, View,
};
use patc_engine::ir::{Type, Types};
use patc_engine::semantics::Bits;
use smallvec::SmallVec;

impl Handle for Value {
    type Truth = Term;
    type Number = Bounded;
    type Flags = Flagged;
    type Loop = ();
    /// The alloca, and the variable that stands for its contents.
    type Uses<'r> = [Value; 2];
}

impl<'r> Domain<'r, Value> for Attempt<'r, '_> {
    fn state(&self) -> &State<'r, Value> {
        &self.state
    }

    fn state_mut(&mut self) -> &mut State<'r, Value> {
        &mut self.state
    }

    fn types(&self) -> &Types {
        &self.universe.types
    }

    fn types_mut(&mut self) -> &mut Types {
        &mut self.universe.types
    }

    fn require(&mut self, condition: Term, _: &'static str) -> Tried<()> {
        self.assume(condition)
    }

    fn given(&mut self, condition: Term, next: Next<'_, Self, Value>) -> Tried<Term> {
        if self.is_assuming() {
            self.assume(condition)?;
            return next(self);
        }
        Ok(condition & self.under(condition, next)?)
    }

    fn either(&mut self, order: Order<Term>, mut way: impl FnMut(&mut Self, usize) -> Tried<Term>) -> Tried<Term> {
        self.one_of_two(order, &mut way)
    }

    fn branch(&mut self, condition: &'r Expr) -> Tried<bool> {
        self.take_branch(condition)
    }

    fn asking(&mut self, body: impl FnOnce(&mut Self) -> Tried<Term>) -> Tried<Term> {
        self.in_mode(Mode::Ask, body)
    }

    fn calling(&mut self, def: u32, body: impl FnOnce(&mut Self) -> Tried<Datum<'r>>) -> Tried<Datum<'r>> {
        if self.setting.hidden.contains(&def) {
            return Ok(Datum::Truth(Term::fresh(1)));
        } else if self.state.depth > limits::DEF_DEPTH / 2 {
            return self.lacks(format!("recursion as deep as that of `{}`", self.setting.defs[def as usize].name));
        }
        let recurses = usize::from(self.setting.words.recursive.contains(&def));
        self.recursion += recurses;
        let result = body(self);
        self.recursion -= recurses;
        result
    }

    fn count(&mut self, number: &Bounded) -> Tried<Option<u32>> {
        self.settle(number)
    }

    /// The result is as wide as the amount can be large, and guards seldom let it be large.
    fn shift_left(&mut self, number: &Bounded, amount: &Bounded) -> Tried<Bounded> {
        let amount = amount.within(0, amount.high.clone().max(Number::ZERO));
        let (mut most, usual) = (usize::try_from(&amount.high).unwrap_or(usize::MAX), limits::INT_BITS as usize);
        if most > usual && self.decide(!Bounded::exactly(usual).less(&amount))? {
            most = usual;
        } else if most > usual {
            most = most.min(limits::NUMBER_BITS);
            self.assume(number.is_zero() | !Bounded::exactly(most).less(&amount))?;
            self.require_possible()?;
        }
        Ok(number.shift_left(&amount.within(0, most), most))
    }

    fn root(&self) -> Value {
        self.graph.resolve(self.root)
    }

    fn ty(&self, value: Value) -> Type {
        self.graph.ty(value)
    }

    fn operands(&self, value: Value) -> &[Value] {
        self.graph.operands(value)
    }

    fn view(&mut self, value: Value, wanted: &'r OperationPattern) -> Tried<Option<View<Value>>> {
        if matches!(self.graph.form(value), Form::Address(_)) && self.mode != Mode::Peek {
            return self.lacks("a pointer seen both as an address and as an instruction");
        }
        let suits_first = self.is_input(value) && self.reveal_instruction(value, wanted)? && self.is_assuming();
        let Some(found) = self.graph.instruction(value).filter(|it| it.op != Op::PHI || !it.is_new()) else {
            return Ok(None);
        };
        if !wanted.suits(found.op, found.flags.those(|_| true), found.operands.len()) {
            return Ok(None);
        }
        let mut fits = found.flags.has(wanted.flags);
        // On the arena it would be no instruction if its operands were constants.
        if !self.is_assuming() && self.may_fold(value) {
            fits = if self.mode == Mode::Peek { FALSE } else { fits & Term::fresh(1) };
        }
        let is_reversed = if let Origin::Source { mirrored } = found.origin { mirrored } else { FALSE };
        let order = Order { is_reversed, suits_first };
        Ok(Some(View { op: found.op, predicate: found.predicate, held: found.held, fits, order }))
    }

    fn blueprint(&self, value: Value) -> Option<Blueprint<Value>> {
        let &Instruction { op, ref flags, predicate, held, alignment, .. } = self.graph.instruction(value)?;
        Some(Blueprint { op, flags: flags.clone(), written: Flags::empty(), predicate, held, alignment })
    }

    fn flags(&mut self, value: Value) -> Tried<Flagged> {
        match self.graph.form(value) {
            Form::Input(_) | Form::Address(_) => {
                self.lacks("flags copied from a value that the pattern does not spell out")
            }
            Form::Instruction(instruction) => Ok(instruction.flags.clone()),
            _ => Ok(Flagged::default()),
        }
    }

    fn effects(&self, value: Value) -> Option<Effects> {
        match self.graph.form(value) {
            Form::Input(_) | Form::Address(_) => None,
            Form::Instruction(instruction) => Some(instruction.effects()),
            _ => Some(Effects::empty()),
        }
    }

    fn is_new(&self, value: Value) -> bool {
        self.graph.is_new(value)
    }

    fn is_splat(&mut self, value: Value) -> Tried<Term> {
        Ok(self.as_splat(value)?.map_or(FALSE, |splat| splat.holds))
    }

    fn has_bits(&mut self, value: Value, bits: u128) -> Tried<Term> {
        let width = self.types().width(self.ty(value)).or_abandon(NO_CASE)?;
        let wanted = self.graph.add(self.ty(value), Form::Constant(Term::literal(width, bits)));
        self.are_one(wanted, value)
    }

    fn is_special(&mut self, value: Value, op: Op) -> Tried<bool> {
        if self.reveal(value, &[op])?.is_some() {
            *self.graph.form_mut(value) = Form::Special(op);
        }
        Ok(*self.graph.form(value) == Form::Special(op))
    }

    fn require_constant(&mut self, value: Value, _: &'static str) -> Tried<()> {
        self.require_constant_lanes(value)
    }

    fn number_in(&mut self, value: Value, signed: bool, _: &'static str) -> Tried<Bounded> {
        Ok(Bounded::of(self.required_splat(value)?, signed))
    }

    /// An unknown constant counts as zero.
    fn index_bits(&self, value: Value) -> Option<u128> {
        Some(self.graph.bits(value)?.concrete().map_or(0, |bits| bits.value))
    }

    fn constant_lanes(&mut self, vector: Value) -> Tried<Option<Vec<Value>>> {
        self.lanes_of(vector)
    }

    fn address(&mut self, pointer: Value) -> Tried<Option<[Value; 2]>> {
        self.object_and_offset(pointer)
    }

    fn all_objects(&mut self, _: Value, _: impl FnMut(&mut Self, Value) -> Tried<Term>) -> Tried<Term> {
        Ok(Term::fresh(1))
    }

    fn same(&mut self, a: Value, b: Value) -> Tried<Term> {
        self.are_one(a, b)
    }

    fn same_loop(&mut self, (): (), (): ()) -> Term {
        Term::fresh(1)
    }

    fn keeps_subnormals(&mut self, format: Format) -> Tried<Term> {
        Ok(self.world.keeps_subnormals(format))
    }

    fn guard(&mut self, builtin: Builtin, arguments: &[Datum<'r>]) -> Tried<Datum<'r>> {
        self.answer(builtin, arguments)
    }

    fn constant(&mut self, ty: Type, bits: u128) -> Value {
        self.new_constant(ty, Term::literal(self.types().width(ty).unwrap_or(1), bits))
    }

    fn special(&mut self, op: Op, ty: Type) -> Value {
        self.intern(ty, Form::Special(op))
    }

    fn number_as(&mut self, number: &Bounded, ty: Type, signed: Term) -> Tried<Option<(Value, Term)>> {
        Ok(self.bits_of_number(number, ty, signed)?.map(|(bits, fits)| (self.new_constant(ty, bits), fits)))
    }

    fn truth_as(&mut self, truth: Term, ty: Type) -> Value {
        self.new_constant(ty, truth)
    }

    fn splat(&mut self, scalar: Value, ty: Type, _: &'static str) -> Tried<Value> {
        let bits = self.required_splat(scalar)?;
        Ok(self.new_constant(ty, bits))
    }

    fn vector(&mut self, ty: Type, lanes: Vec<Value>) -> Tried<Value> {
        Ok(self.intern(ty, Form::Lanes(lanes)))
    }

    fn instruction(&mut self, blueprint: Blueprint<Value>, operands: &[Value], ty: Type) -> Tried<Value> {
        let Blueprint { op, flags, predicate, held, alignment, .. } = blueprint;
        let (operands, origin) = (operands.to_vec(), Origin::Built);
        self.new_instruction(Instruction { op, flags, predicate, held, alignment, operands, origin }, ty)
    }

    fn incoming(&mut self, phi: Value, _: &[Value]) -> Tried<Incoming<Value>> {
        self.arriving(phi)
    }

    fn on_edge<T>(&mut self, phi: Value, _: usize, body: impl FnOnce(&mut Self) -> Tried<T>) -> Tried<T> {
        let outer = self.phis.edge.replace(self.graph.resolve(phi));
        let result = body(self);
        self.phis.edge = outer;
        result
    }

    fn holds_on_edges_not_shown(&mut self) -> Term {
        Term::fresh(1)
    }

    fn phi(&mut self, _: Value, values: &[Value], _: Type) -> Tried<Value> {
        Ok(self.merging(values[0]))
    }

    fn load_part(&mut self, load: Value, offset: u32, ty: Type) -> Tried<Value> {
        self.bytes_of(load, offset, ty)
    }

    fn copy_of_root(&mut self, operands: &[Value]) -> Tried<Value> {
        let original = self.graph.instruction(self.root).or_abandon(NO_CASE)?.clone();
        let copy = Instruction { operands: operands.to_vec(), origin: Origin::Copied, ..original };
        Ok(self.graph.add(self.ty(self.root), Form::Instruction(copy)))
    }

    fn reached(&self, plan: &Plan<'r, Value>) -> SmallVec<[Value; 8]> {
        self.graph.reached(plan.values()).into()
    }

    fn review(&mut self, plan: &mut Plan<'r, Value>, _: &[Value]) -> Tried<()> {
        if plan.erases && self.is_input(plan.root) { self.lacks("erasing an instruction of any kind") } else { Ok(()) }
    }

    fn each_use(&mut self, each: &'r EachUse) -> Tried<Plan<'r, Value>> {
        self.one_use_of(each)
    }
}
