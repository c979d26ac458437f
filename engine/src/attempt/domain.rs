//! The evaluator's questions, answered from the arena.

use super::kinds::shift_amount;
use super::{Attempt, Blueprint, Datum, Plan};
use crate::analysis::Loop;
use crate::evaluate::{
    Domain, Expressions, Finding, ILL_TYPED, Incoming, Next, OrAbandon, Order, State, Trace, Tried, View,
};
use crate::ir::{Node, Place, Type, Types, Value};
use crate::semantics::sign_extend;
use crate::typing::{self, literals};
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{EachUse, Expr, OperationPattern};
use patc_dsl::scalar::Format;
use smallvec::SmallVec;

impl<'r> Domain<'r, Value> for Attempt<'r, '_, '_> {
    fn state(&self) -> &State<'r, Value> {
        &self.scratch.state
    }

    fn state_mut(&mut self) -> &mut State<'r, Value> {
        &mut self.scratch.state
    }

    fn types(&self) -> &Types {
        self.ir.types
    }

    fn types_mut(&mut self) -> &mut Types {
        self.ir.types
    }

    fn require(&mut self, condition: bool, why: &'static str) -> Tried<()> {
        condition.or_abandon(why)
    }

    #[inline(always)]
    fn given(&mut self, condition: bool, next: Next<'_, Self, Value>) -> Tried<bool> {
        if condition { next(self) } else { Ok(false) }
    }

    #[inline(always)]
    fn either(&mut self, _: Order<bool>, mut way: impl FnMut(&mut Self, usize) -> Tried<bool>) -> Tried<bool> {
        Ok(way(self, 0)? || way(self, 1)?)
    }

    fn branch(&mut self, condition: &'r Expr) -> Tried<bool> {
        self.holds(condition)
    }

    fn count(&mut self, number: &Number) -> Tried<Option<u32>> {
        Ok(number.try_into().ok())
    }

    fn shift_left(&mut self, number: &Number, amount: &Number) -> Tried<Number> {
        Ok(number << shift_amount(amount))
    }

    fn root(&self) -> Value {
        self.root
    }

    fn ty(&self, value: Value) -> Type {
        self.ir.function[value].ty
    }

    fn operands(&self, value: Value) -> &[Value] {
        self.ir.function.operands(value)
    }

    #[inline]
    fn view(&mut self, value: Value, wanted: &'r OperationPattern) -> Tried<Option<View<Value>>> {
        let (node, function) = (self.node(value), &self.ir.function);
        let operands = function.operands(value);
        let is_constant_expression = function.place(value) == Place::Outside && !operands.is_empty();
        if !wanted.suits(node.op, node.flags, operands.len())
            || !node.flags.contains(wanted.flags)
            || is_constant_expression
        {
            return Ok(None);
        }
        if node.op == Op::PHI && !self.is_plain_phi(value) {
            return Ok(None);
        }
        if typing::converts_pointers(node.op)
            && typing::has_hidden_bits(self.ir.types, [node.ty, function[operands[0]].ty])
        {
            return Ok(None);
        }
        if !node.effects.is_empty() && value != self.root && !function.is_draft(value) {
            // In another block, other lanes may have taken part.
            if node.effects.contains(Effects::CONVERGENT) && function.block(value) != function.block(self.root) {
                return Ok(None);
            }
            self.scratch.inner_effects.push(value);
        }
        self.note_arithmetic(node.op, node.ty);
        Ok(Some(View {
            op: node.op,
            predicate: node.predicate,
            held: node.held,
            fits: true,
            order: Order::as_written(),
        }))
    }

    fn blueprint(&self, value: Value) -> Option<Blueprint> {
        let Node { op, flags, predicate, held, .. } = self.node(value);
        Some(Blueprint { predicate, held, ..Blueprint::new(op, flags) })
    }

    fn flags(&mut self, value: Value) -> Tried<Flags> {
        Ok(self.node(value).flags)
    }

    fn effects(&self, value: Value) -> Option<Effects> {
        // What is built in the place of another access does nothing at the root.
        let effects = self.node(value).effects;
        Some(if !effects.is_empty() && self.ir.has_own_place(value) { Effects::empty() } else { effects })
    }

    fn is_new(&self, value: Value) -> bool {
        self.ir.function.is_draft(value)
    }

    fn is_splat(&mut self, value: Value) -> Tried<bool> {
        Ok(self.node(value).op == Op::CONSTANT)
    }

    fn has_bits(&mut self, value: Value, bits: u128) -> Tried<bool> {
        Ok(self.ir.function.bits(value) == Some(bits))
    }

    fn is_special(&mut self, value: Value, op: Op) -> Tried<bool> {
        Ok(self.node(value).op == op)
    }

    fn require_constant(&mut self, value: Value, why: &'static str) -> Tried<()> {
        self.is_constant(value).or_abandon(why)
    }

    fn number_in(&mut self, value: Value, signed: bool, why: &'static str) -> Tried<Number> {
        let (bits, width) = self.ir.function.bits(value).zip(self.ir.types.width(self.ty(value))).or_abandon(why)?;
        Ok(if signed { sign_extend(bits, width).into() } else { bits.into() })
    }

    fn index_bits(&self, value: Value) -> Option<u128> {
        self.ir.function.bits(value)
    }

    fn constant_lanes(&mut self, vector: Value) -> Tried<Option<Vec<Value>>> {
        Ok(self.lanes_of(vector))
    }

    fn address(&mut self, pointer: Value) -> Tried<Option<[Value; 2]>> {
        Ok(self.ir.address(pointer).map(Into::into))
    }

    fn all_objects(&mut self, pointer: Value, mut test: impl FnMut(&mut Self, Value) -> Tried<bool>) -> Tried<bool> {
        let objects = self.ir.objects(pointer);
        let Some(objects) = objects.as_ref().and_then(|objects| objects.all()) else { return Ok(false) };
        for &object in objects {
            if !test(self, object)? {
                return Ok(false);
            }
        }
        Ok(!objects.is_empty())
    }

    fn same(&mut self, a: Value, b: Value) -> Tried<bool> {
        Ok(a == b || self.is_same_as_splat(a, b) || self.has_same_value(a, b))
    }

    fn same_loop(&mut self, a: Loop, b: Loop) -> bool {
        a == b
    }

    fn keeps_subnormals(&mut self, format: Format) -> Tried<bool> {
        Ok(self.scratch.ignores_denormal_mode || self.ir.annotations.keeps_subnormals(format))
    }

    fn guard(&mut self, builtin: Builtin, arguments: &[Datum<'r>]) -> Tried<Datum<'r>> {
        self.answer(builtin, arguments)
    }

    fn constant(&mut self, ty: Type, bits: u128) -> Value {
        self.ir.function.constant(ty, bits)
    }

    fn special(&mut self, op: Op, ty: Type) -> Value {
        self.ir.function.special(op, ty)
    }

    fn number_as(&mut self, number: &Number, ty: Type, signed: bool) -> Tried<Option<(Value, bool)>> {
        let lane = self.ir.types.lane(ty).filter(|lane| lane.is_supported());
        let bits = lane.and_then(|lane| literals::bits_of_number(number, lane, signed));
        Ok(bits.map(|bits| (self.constant(ty, bits), true)))
    }

    fn truth_as(&mut self, truth: bool, ty: Type) -> Value {
        self.constant(ty, truth.into())
    }

    fn splat(&mut self, scalar: Value, ty: Type, why: &'static str) -> Tried<Value> {
        Ok(self.constant(ty, self.ir.function.bits(scalar).or_abandon(why)?))
    }

    fn vector(&mut self, ty: Type, lanes: Vec<Value>) -> Tried<Value> {
        let is_lane = |&lane: &Value| matches!(self.node(lane).op, Op::CONSTANT | Op::POISON | Op::NULL);
        lanes.iter().all(is_lane).or_abandon("a lane of a constant vector is not a constant")?;
        Ok(self.ir.function.vector(ty, &lanes))
    }

    fn instruction(&mut self, blueprint: Blueprint, operands: &[Value], ty: Type) -> Tried<Value> {
        let Blueprint { op, flags, predicate, held, alignment, .. } = blueprint;
        self.has_valid_mask(op, operands).or_abandon(ILL_TYPED)?;
        let effects = if flags.contains(Flags::VOLATILE) { Effects::MEMORY } else { op.effects() };
        self.note_arithmetic(op, ty);
        let alignment_log2 = alignment.unwrap_or(1).ilog2() as u8;
        let node = Node { flags, predicate, held, alignment_log2, effects, ..Node::new(op, ty) };
        if let Some(folded) = self.fold(&node, operands)? {
            return Ok(folded);
        }
        let function = &mut self.ir.function;
        if effects.contains(Effects::WRITES) {
            return Ok(function.draft(node, operands));
        }
        Ok(*self.scratch.drafts.entry((node, operands.into())).or_insert_with(|| function.draft(node, operands)))
    }

    fn incoming(&mut self, phi: Value, outer: &[Value]) -> Tried<Incoming<Value>> {
        self.arriving(phi, outer)
    }

    fn on_edge<T>(&mut self, phi: Value, edge: usize, body: impl FnOnce(&mut Self) -> Tried<T>) -> Tried<T> {
        let edge = self.edge(phi, edge);
        let outer = std::mem::replace(&mut self.ir.spot, edge);
        let result = body(self);
        self.ir.spot = outer;
        result
    }

    fn phi(&mut self, old: Value, values: &[Value], ty: Type) -> Tried<Value> {
        self.new_phi(old, values, ty)
    }

    fn load_part(&mut self, load: Value, offset: u32, ty: Type) -> Tried<Value> {
        self.narrowed_load(load, offset, ty)
    }

    fn copy_of_root(&mut self, operands: &[Value]) -> Tried<Value> {
        let node = self.node(self.root);
        self.has_valid_mask(node.op, operands).or_abandon(ILL_TYPED)?;
        let copy = self.ir.function.draft(node, operands);
        self.ir.function.copy_template(copy, self.root);
        Ok(copy)
    }

    fn reached(&self, plan: &Plan<'r>) -> SmallVec<[Value; 8]> {
        self.placed_and_used(plan)
    }

    fn review(&mut self, plan: &mut Plan<'r>, reached: &[Value]) -> Tried<()> {
        self.review_plan(plan, reached)
    }

    fn each_use(&mut self, each: &'r EachUse) -> Tried<Plan<'r>> {
        self.plan_every_use(each)
    }

    #[inline]
    fn listener(&mut self) -> Option<&mut Trace> {
        self.scratch.trace.as_mut()
    }

    #[cold]
    fn describe(&mut self, finding: Finding<'_, 'r, Value>) -> Option<String> {
        match finding {
            Finding::Mismatch(pattern, subject) => Some(self.mismatch(pattern, subject)),
            Finding::Comparison(a, b) => Some(format!("this compares {} with {}", self.words(a), self.words(b))),
            Finding::Clash(op, operands) => {
                let types: Vec<String> = operands.iter().map(|operand| self.typed_words(operand)).collect();
                Some(format!("{ILL_TYPED}: `{}` cannot take {}", op.name(), types.join(" and ")))
            }
            Finding::Unfit(datum, ty) => {
                Some(format!("{ILL_TYPED}: {} cannot be `{}`", self.typed_words(datum), self.ir.types.describe(ty)))
            }
            Finding::Answer(builtin, arguments, answer) => self.finding(builtin, arguments, answer),
        }
    }
}
