//! Answers questions about a value, and makes up more of the input where the answer is still open.

use super::{Attempt, Mode, OrAbandon, Setting, Stop, Thing, Tried};
use crate::graph::{Flagged, Form, Instruction, Origin, Value, is_instruction};
use crate::term::{self, FALSE, TRUE, Term};
use crate::universe::distinct;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::rules::{OperationPattern, Target};
use patc_dsl::scalar::Scalar;
use patc_dsl::signature::Shape;
use patc_engine::ir::{Function, Node, Type, TypeData};
use patc_engine::semantics::Bits;
use patc_engine::typing::{self, Instance};

/// How many operands are tried for a `..` that stands for any number.
const FURTHER_OPERANDS: usize = 2;

impl<'r> Attempt<'r, '_> {
    pub(super) fn is_input(&self, value: Value) -> bool {
        matches!(self.graph.form(value), Form::Input(_))
    }

    /// Which of `ops`, if any, an input is taken to be made by.
    fn reveal(&mut self, value: Value, ops: &[Op]) -> Tried<Option<Op>> {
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

    /// Whether a value is a number or a splat of one, and its bits if so.
    pub(super) fn constant(&mut self, value: Value) -> Tried<Option<(Term, Term)>> {
        let Some(width) = self.universe.types.lane(self.graph.ty(value)).and_then(|lane| lane.width()) else {
            return Ok(None);
        };
        Ok(match self.graph.form(value).clone() {
            Form::Constant(bits) => Some((TRUE, bits)),
            Form::Input(_) => self.reveal(value, &[Op::CONSTANT])?.map(|_| {
                let bits = Term::fresh(width);
                *self.graph.form_mut(value) = Form::Constant(bits);
                (TRUE, bits)
            }),
            Form::Lanes(lanes) => self
                .constants(&lanes)?
                .map(|(all, bits)| (all & term::all(bits.iter().map(|lane| lane.equals(&bits[0]))), bits[0])),
            Form::Instruction(built) if built.origin == Origin::Built && built.effects().is_empty() => {
                let is_vector = |it: Value| self.universe.types.split(self.graph.ty(it)).0.is_some();
                let may_fold = |&it: &Value| {
                    self.graph.is_new(it) || [Op::CONSTANT, Op::LANES].iter().any(|&op| self.graph.may_be(it, op))
                };
                if built.operands.iter().all(may_fold)
                    && built.operands.iter().any(|&it| is_vector(it) && self.graph.may_be(it, Op::LANES))
                {
                    return Err(Stop::Unmodelled("folding on a vector whose lanes differ".to_owned()));
                }
                let Some((all, bits)) = self.constants(&built.operands)?.filter(|it| !it.1.is_empty()) else {
                    return Ok(None);
                };
                match self.fold(&built, self.graph.ty(value), &bits) {
                    Some(folded) => Some((all & folded.is_defined & !folded.is_left, folded.bits)),
                    None if built.op.is_intrinsic() => None,
                    None => return Err(Stop::Unmodelled(format!("folding `{}`", built.op.name()))),
                }
            }
            _ => None,
        })
    }

    fn constants(&mut self, values: &[Value]) -> Tried<Option<(Term, Vec<Term>)>> {
        let (mut all, mut each) = (TRUE, Vec::new());
        for &value in values {
            let Some((holds, bits)) = self.constant(value)? else { return Ok(None) };
            all = all & holds;
            each.push(bits);
        }
        Ok(Some((all, each)))
    }

    /// The bits of a value that abandons the attempt unless it is a constant.
    pub(super) fn required_constant(&mut self, value: Value) -> Tried<Term> {
        let mode = if self.guard == TRUE { Mode::Assume } else { Mode::Ask };
        let (holds, bits) = self.in_mode(mode, |it| it.constant(value))?.or_abandon()?;
        self.require(holds).map(|()| bits)
    }

    /// `op` is `POISON` or `NULL`.
    pub(super) fn is_special(&mut self, value: Value, op: Op) -> Tried<bool> {
        if self.reveal(value, &[op])?.is_some() {
            *self.graph.form_mut(value) = Form::Special(op);
        }
        Ok(*self.graph.form(value) == Form::Special(op))
    }

    pub(super) fn constant_lanes(&mut self, vector: Value) -> Tried<Option<Vec<Value>>> {
        let (Some(count), lane) = self.universe.types.split(self.graph.ty(vector)) else { return Ok(None) };
        if self.reveal(vector, &[Op::LANES])?.is_some() {
            let lanes = (0..count).map(|_| self.graph.add(lane, Form::Input(vec![Op::OPAQUE]))).collect();
            *self.graph.form_mut(vector) = Form::Lanes(lanes);
        }
        Ok(match self.graph.form(vector).clone() {
            Form::Lanes(lanes) => Some(lanes),
            splat @ (Form::Constant(_) | Form::Special(_)) => Some(vec![self.graph.add(lane, splat); count as usize]),
            _ => None,
        })
    }

    /// The object and the offset of a pointer.
    pub(super) fn address(&mut self, pointer: Value) -> Tried<Option<[Value; 2]>> {
        let ty = self.graph.ty(pointer);
        match self.graph.form(pointer).clone() {
            _ if self.universe.types.address_space(ty).is_none() => Ok(None),
            Form::Address(parts) => Ok(Some(parts)),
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

    /// The type of a pointer's object. That it was cast from a narrower one shows only in its address.
    fn object_type(&mut self, pointer: Type) -> Tried<Type> {
        let Setting { rule, words, machine, .. } = self.setting;
        let stack = self.universe.types.scalar(Scalar::Pointer(machine.stack_space()));
        let is_wider = self.universe.types.index_width(pointer) > self.universe.types.index_width(stack);
        let may_show = is_wider && words.reads_addresses() && rule.target != Some(Target::Spirv);
        self.pick(&[pointer, stack][..1 + usize::from(may_show)])
    }

    /// Whether two values are one.
    pub(super) fn same(&mut self, a: Value, b: Value) -> Tried<Term> {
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
            return Ok(self.constants(&[a, b])?.map_or(FALSE, |(both, bits)| both & bits[0].equals(&bits[1])));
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
        Ok(self.claim(a.min(b), super::Claim::Is(a.max(b)), 1))
    }

    fn identify(&mut self, a: Value, b: Value) {
        let can_become = |from: Value, to: Value| {
            self.is_input(from)
                && !self.graph.is_new(to)
                && !self.graph.reached([to]).contains(&self.graph.resolve(from))
        };
        match [(b, a), (a, b)].into_iter().find(|&(from, to)| can_become(from, to)) {
            Some((from, to)) => *self.graph.form_mut(from) = Form::Same(to),
            None => self.claims.push((a, super::Claim::Is(b), self.guard)),
        }
    }

    /// Makes an input one of a pattern's operations, and says whether it did.
    pub(super) fn reveal_instruction(&mut self, value: Value, pattern: &'r OperationPattern) -> Tried<bool> {
        let ty = self.graph.ty(value);
        let gives = |op: &Op| Instance::default().bind(&op.signature().result, ty, &self.universe.types);
        let mut ops: Vec<Op> = pattern.ops.iter().copied().filter(gives).collect();
        // One operation stands for those that neither the rule nor the machine can tell from it.
        let (machine, sets) = (self.setting.machine, &self.setting.words.sets);
        let are_twins = |a: Op, b: Op| {
            (machine.are_alike(a, b) || a.name().strip_suffix(".inline") == Some(b.name()))
                && a.signature() == b.signature()
                && sets.iter().all(|set| set.contains(&a) == set.contains(&b))
        };
        ops.dedup_by(|a, b| pattern.label.is_none() && are_twins(*a, *b));
        if self.recursion > 0 && self.mode != Mode::Peek && self.unrolled >= self.trail.most_unrolled {
            self.trail.was_cut_short |= !ops.is_empty();
            return self.in_mode(Mode::Peek, |it| it.reveal(value, &ops)).map(|_| false);
        }
        let Some(op) = self.reveal(value, &ops)? else { return Ok(false) };
        self.unrolled += usize::from(self.recursion > 0);
        self.incidental.extend((!self.is_assuming()).then_some(value));
        let stack = self.setting.machine.stack_space();
        (op != Op::ALLOCA || self.universe.types.address_space(ty) == Some(stack) || !self.is_assuming())
            .or_abandon()?;

        let known = if self.is_assuming() { pattern.flags } else { pattern.flags & Flags::ORDERED };
        let allowed = typing::possible_flags(&self.universe.types, op, ty);
        let inbounds = if known.contains(Flags::INBOUNDS) { TRUE } else { Term::fresh(1) };
        let flags = Flagged::new(allowed, |flag| match flag {
            _ if known.contains(flag) || Flags::ORDERED.contains(flag) => Term::truth(known.contains(flag)),
            Flags::NUSW => inbounds | Term::fresh(1),
            _ if Flags::INBOUNDS.contains(flag) => inbounds,
            _ => Term::fresh(1),
        });
        let mut predicates: Vec<_> = op.family().into_iter().flat_map(|family| family.predicates()).collect();
        if let Some(wanted) = pattern.predicate.as_ref().filter(|_| self.is_assuming()) {
            predicates.retain(|&predicate| self.admits(wanted, &Thing::Predicate(predicate)));
        }
        let predicate = op.family().map(|_| self.pick(&predicates)).transpose()?;
        let held = match op {
            Op::GETELEMENTPTR => Some(self.pick(&self.universe.elements.clone())?),
            Op::ALLOCA | Op::GLOBAL => Some(self.pick(&self.universe.objects.clone())?),
            _ => None,
        };
        let operands = self.new_operands(op, held, ty, pattern)?;
        let (function, sketches) = self.sketch(&operands);
        typing::is_valid(&function, &self.universe.types, op, held, &sketches, ty).or_abandon()?;
        let accessed = if op == Op::STORE { self.graph.ty(operands[0]) } else { ty };
        let is_atomic = known.contains(Flags::ATOMIC) && matches!(op, Op::LOAD | Op::STORE);
        (!is_atomic || self.universe.types.width(accessed) >= Some(8)).or_abandon()?;
        let origin = Origin::Source { mirrored: Term::fresh(1) };
        *self.graph.form_mut(value) =
            Form::Instruction(Instruction { op, flags, predicate, held, alignment: None, operands, origin });
        Ok(true)
    }

    fn new_operands(
        &mut self,
        op: Op,
        held: Option<Type>,
        result: Type,
        pattern: &OperationPattern,
    ) -> Tried<Vec<Value>> {
        let (signature, mut instance) = (op.signature(), Instance::default());
        instance.bind(&signature.result, result, &self.universe.types);
        let mut count = signature.operands.len().max(pattern.operands.len());
        if pattern.rest && signature.rest.is_some() {
            count += self.choose(FURTHER_OPERANDS + 1)?;
        }
        let (mut operands, mut inside) = (Vec::new(), None);
        for index in 0..count {
            let wanted = signature.operand(index).or_abandon()?;
            if wanted.shape == Shape::Unmodelled {
                return Err(Stop::Unmodelled(format!("an operand of `{}`", op.name())));
            }
            let fields = inside.and_then(|outer| match self.universe.types.data(outer) {
                TypeData::Struct { fields, .. } => Some(fields.len()),
                _ => None,
            });
            let field = fields.map(|fields| self.choose(fields)).transpose()?.map(|field| field as u128);
            let is_length = index == 2 && op.name().starts_with("llvm.mem");
            let types = &mut self.universe.types;
            let ty = match instance.ty(&wanted.shape, None, None, types) {
                _ if field.is_some() => types.int(32),
                Some(ty) => ty,
                None => {
                    let lanes = types.split(result).0.filter(|_| op == Op::GETELEMENTPTR);
                    let mut options = match op {
                        _ if !op.is_index(index) && !is_length => self.universe.values.clone(),
                        Op::EXTRACTELEMENT | Op::INSERTELEMENT => self.universe.indices.clone(),
                        _ if is_length && !self.universe.lengths.is_empty() => vec![types.int(64)],
                        _ => self.universe.steps.clone(),
                    };
                    if lanes.is_some() && index > 0 {
                        options = options.into_iter().flat_map(|ty| [ty, types.with_lanes(ty, lanes)]).collect();
                    }
                    let mut fitting = options.clone();
                    fitting.retain(|&ty| { instance }.bind(&wanted.shape, ty, types));
                    if fitting.is_empty() {
                        // The signature fixes a part that is not on the list, and the list gives the other part.
                        let parts: Vec<_> = options.iter().map(|&ty| types.split(ty)).collect();
                        let made = parts
                            .into_iter()
                            .filter_map(|(lanes, lane)| instance.ty(&wanted.shape, Some(lanes), Some(lane), types));
                        fitting = distinct(made);
                        fitting.retain(|&ty| { instance }.bind(&wanted.shape, ty, types));
                    }
                    if let Some(operand) = pattern.operands.get(index).filter(|_| self.is_assuming()) {
                        fitting.retain(|&ty| self.admits(operand, &Thing::Type(ty)));
                    }
                    self.pick(&fitting)?
                }
            };
            let types = &self.universe.types;
            (index >= signature.operands.len() || instance.bind(&wanted.shape, ty, types)).or_abandon()?;
            inside = match (op, index) {
                (Op::GETELEMENTPTR, 1) => held,
                (Op::EXTRACTVALUE, 0) => Some(ty),
                _ => inside.and_then(|outer| types.member(outer, field)),
            };
            let form = match (field, types.width(ty)) {
                (Some(field), _) => Form::Constant(Term::literal(32, field)),
                (_, Some(width)) if is_length && !self.universe.lengths.is_empty() => {
                    let length = self.universe.lengths.get(self.choose(self.universe.lengths.len() + 1)?);
                    length
                        .map_or(Form::Input(vec![Op::CONSTANT]), |&length| Form::Constant(Term::literal(width, length)))
                }
                _ if op == Op::SHUFFLEVECTOR && wanted.immediate => Form::Input(vec![Op::OPAQUE]),
                (_, Some(width)) if wanted.immediate => Form::Constant(Term::fresh(width)),
                _ => Form::Input(Vec::new()),
            };
            operands.push(self.graph.add(ty, form));
        }
        let lanes = operands.iter().find_map(|&operand| self.universe.types.split(self.graph.ty(operand)).0);
        (op != Op::GETELEMENTPTR || lanes == self.universe.types.split(result).0).or_abandon()?;
        Ok(operands)
    }

    /// Stand-ins for `operands` that the engine's own typing can read. An unknown constant is zero there.
    pub(super) fn sketch(&self, operands: &[Value]) -> (Function, Vec<patc_engine::ir::Value>) {
        let mut function = Function::default();
        let mut stand_in = |&operand: &Value| match self.graph.form(operand) {
            Form::Constant(bits) => function.constant(self.graph.ty(operand), bits.concrete().map_or(0, |it| it.value)),
            _ => function.outside(Node::new(Op::POISON, self.graph.ty(operand))),
        };
        let values = operands.iter().map(&mut stand_in).collect();
        (function, values)
    }
}
