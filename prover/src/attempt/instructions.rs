//! Makes up an instruction of the input, with its flags and the types of its operands, where a pattern looks for one.

use super::control::Mode;
use super::{Attempt, Datum, NO_CASE};
use crate::graph::{Flagged, Form, Instruction, Origin, Value};
use crate::term::{TRUE, Term};
use crate::vocabulary::distinct;
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::rules::{Literal, OperationPattern, Pattern, PatternKind};
use patc_dsl::signature::Shape;
use patc_engine::evaluate::{Domain, Exact, OrAbandon, Tried};
use patc_engine::ir::{Type, TypeData};
use patc_engine::semantics::Bits;
use patc_engine::typing::{self, Instance, Operand, functions};

/// One operand of an instruction that is being made up.
#[derive(Clone, Copy)]
struct Site<'r> {
    op: Op,
    result: Type,
    index: usize,
    shape: &'static Shape,
    pattern: Option<&'r Pattern>,
}

impl Site<'_> {
    fn is_length(self) -> bool {
        self.index == 2 && self.op.name().starts_with("llvm.mem")
    }
}

impl<'r> Attempt<'r, '_> {
    /// False only if a pattern cannot match a predicate, a type, or any value of that type.
    /// It spares the runs that would make such a choice only to fail.
    pub(super) fn admits(&self, pattern: &Pattern, subject: &Datum) -> bool {
        let types = self.types();
        match (&pattern.kind, subject) {
            (PatternKind::Both(pair), _) => pair.iter().all(|part| self.admits(part, subject)),
            (PatternKind::Either(pair), _) => pair.iter().any(|part| self.admits(part, subject)),
            (PatternKind::Typed(ty), _) => self.admits(ty, subject),
            (PatternKind::Same(slot), _) => match (self.state.slot(*slot), subject) {
                (Datum::Value(value), Datum::Type(ty)) => types.split(self.ty(*value)).1 == types.split(*ty).1,
                (Datum::Type(bound), Datum::Type(ty)) => bound == ty,
                (Datum::Predicate(bound), Datum::Predicate(predicate)) => bound.word() == predicate.word(),
                _ => true,
            },
            (PatternKind::Literal(Literal::Predicate(written)), Datum::Predicate(it)) => written.word() == it.word(),
            (PatternKind::Literal(Literal::Integer(written)), Datum::Number(it)) => it.known() == Some(written),
            (PatternKind::LanesOf(scalar), Datum::Type(ty)) => types.lane(*ty) == Some(*scalar),
            (PatternKind::Constructor(builtin, patterns), Datum::Type(ty)) => {
                self.admits_parts(*builtin, patterns, *ty)
            }
            (PatternKind::Operation(operation), Datum::Type(ty)) => {
                operation.ops.iter().any(|&op| self.can_give(op, *ty))
            }
            _ => true,
        }
    }

    fn admits_parts(&self, constructor: Builtin, patterns: &[Pattern], ty: Type) -> bool {
        let Some((number, element)) = functions::parts_of(self.types(), constructor, ty) else { return false };
        patterns.iter().zip([Datum::exactly(number), Datum::Type(element)]).all(|(part, it)| self.admits(part, &it))
    }

    fn can_give(&self, op: Op, ty: Type) -> bool {
        Instance::default().bind(&op.signature().result, ty, self.types())
            && self.types().lane(ty).is_none_or(|lane| self.setting.machine.has_intrinsic(op, lane))
    }

    /// Makes an input one of a pattern's operations, and says whether it did.
    pub(super) fn reveal_instruction(&mut self, value: Value, pattern: &'r OperationPattern) -> Tried<bool> {
        let ty = self.ty(value);
        let ops = self.distinct_operations(pattern, ty);
        if self.recursion > 0 && self.mode != Mode::Peek && self.unrolled >= self.trail.most_unrolled {
            self.trail.was_cut_short |= !ops.is_empty();
            return self.in_mode(Mode::Peek, |it| it.reveal(value, &ops)).map(|_| false);
        }
        let Some(op) = self.reveal(value, &ops)? else { return Ok(false) };
        self.unrolled += usize::from(self.recursion > 0);
        if !self.is_assuming() {
            self.incidental.push(value);
        } else if op == Op::ALLOCA {
            (self.types().address_space(ty) == Some(self.universe.stack_space)).or_abandon(NO_CASE)?;
        }
        let known = if self.is_assuming() { pattern.flags } else { pattern.flags & Flags::ORDERED };
        let flags = any_flags(typing::possible_flags(self.types(), op, ty), known);
        let predicate = self.any_predicate(op, pattern)?;
        let held = match op {
            Op::GETELEMENTPTR => Some(self.pick(&self.universe.elements.clone())?),
            Op::ALLOCA | Op::GLOBAL => Some(self.pick(&self.universe.objects.clone())?),
            _ => None,
        };
        let operands = self.new_operands(op, held, ty, pattern)?;
        let origin = Origin::Source { mirrored: Term::fresh(1) };
        let instruction = Instruction { op, flags, predicate, held, alignment: None, operands, origin };
        self.is_well_formed(&instruction, ty).or_abandon(NO_CASE)?;
        *self.graph.form_mut(value) = Form::Instruction(instruction);
        Ok(true)
    }

    /// One operation stands for those that neither the rule nor the machine can tell from it.
    fn distinct_operations(&self, pattern: &OperationPattern, ty: Type) -> Vec<Op> {
        let mut ops: Vec<Op> = pattern.ops.iter().copied().filter(|&op| self.can_give(op, ty)).collect();
        let (machine, sets) = (self.setting.machine, &self.setting.words.sets);
        let are_twins = |a: Op, b: Op| {
            (machine.are_alike(a, b) || a.name().strip_suffix(".inline") == Some(b.name()))
                && a.signature() == b.signature()
                && sets.iter().all(|set| set.contains(&a) == set.contains(&b))
        };
        ops.dedup_by(|a, b| pattern.label.is_none() && are_twins(*a, *b));
        ops
    }

    fn any_predicate(&mut self, op: Op, pattern: &OperationPattern) -> Tried<Option<Predicate>> {
        let Some(family) = op.family() else { return Ok(None) };
        let wanted = pattern.predicate.as_ref().filter(|_| self.is_assuming());
        let admitted = |&predicate: &Predicate| wanted.is_none_or(|it| self.admits(it, &Datum::Predicate(predicate)));
        let predicates: Vec<Predicate> = family.predicates().filter(admitted).collect();
        self.pick(&predicates).map(Some)
    }

    fn is_well_formed(&self, instruction: &Instruction, ty: Type) -> bool {
        let (op, types) = (instruction.op, self.types());
        let operands = instruction.operands.iter().map(|&it| Operand { ty: self.ty(it), bits: self.index_bits(it) });
        let operands: Vec<Operand> = operands.collect();
        let lanes = operands.iter().find_map(|operand| types.split(operand.ty).0);
        let is_atomic = instruction.flags.those(|_| true).contains(Flags::ATOMIC);
        let keeps_own_rules = match op {
            Op::GETELEMENTPTR => lanes == types.split(ty).0,
            Op::LOAD if is_atomic => types.width(ty) >= Some(8),
            Op::STORE if is_atomic => types.width(operands[0].ty) >= Some(8),
            _ => true,
        };
        keeps_own_rules && typing::is_valid(types, op, instruction.held, &operands, ty)
    }

    fn new_operands(
        &mut self,
        op: Op,
        held: Option<Type>,
        result: Type,
        pattern: &'r OperationPattern,
    ) -> Tried<Vec<Value>> {
        let (signature, mut instance) = (op.signature(), Instance::default());
        instance.bind(&signature.result, result, self.types());
        let mut count = signature.operands.len().max(pattern.operands.len());
        if pattern.rest && signature.rest.is_some() {
            count += self.choose(self.universe.further_operands + 1)?;
        }
        let (mut operands, mut inside) = (Vec::new(), None);
        for index in 0..count {
            let wanted = signature.operand(index).or_abandon(NO_CASE)?;
            let site = Site { op, result, index, shape: &wanted.shape, pattern: pattern.operands.get(index) };
            let field = self.any_field(inside, op)?;
            let ty = if field.is_some() { self.types_mut().int(32) } else { self.operand_type(site, &instance)? };
            (index >= signature.operands.len() || instance.bind(site.shape, ty, self.types())).or_abandon(NO_CASE)?;
            inside = match (op, index) {
                (Op::GETELEMENTPTR, 1) => held,
                (Op::EXTRACTVALUE, 0) => Some(ty),
                (Op::INSERTVALUE, 1) => Some(result),
                _ => inside.and_then(|outer| self.types().member(outer, field)),
            };
            let form = match (field, self.types().width(ty)) {
                (Some(field), _) => Form::Constant(Term::literal(32, field)),
                (_, Some(width)) if site.is_length() && !self.universe.lengths.is_empty() => self.any_length(width)?,
                _ if op == Op::SHUFFLEVECTOR && wanted.immediate => Form::Input(vec![Op::OPAQUE]),
                (_, Some(width)) if wanted.immediate => Form::Constant(Term::fresh(width)),
                _ => Form::Input(Vec::new()),
            };
            operands.push(self.graph.add(ty, form));
        }
        Ok(operands)
    }

    /// The index into `outer`, if that must be a constant.
    fn any_field(&mut self, outer: Option<Type>, op: Op) -> Tried<Option<u128>> {
        let count = match outer.map(|outer| self.types().data(outer)) {
            Some(TypeData::Struct { fields, .. }) => fields.len(),
            Some(&TypeData::Array(length, _)) if op != Op::GETELEMENTPTR => length as usize,
            _ => return Ok(None),
        };
        Ok(Some(self.choose(count)? as u128))
    }

    fn any_length(&mut self, width: u32) -> Tried<Form> {
        let taken = self.choose(self.universe.lengths.len() + 1)?;
        let length = self.universe.lengths.get(taken);
        Ok(length.map_or(Form::Input(vec![Op::CONSTANT]), |&length| Form::Constant(Term::literal(width, length))))
    }

    fn operand_type(&mut self, site: Site<'r>, instance: &Instance) -> Tried<Type> {
        if *site.shape == Shape::Unmodelled {
            return self.lacks(format!("an operand of `{}`", site.op.name()));
        } else if let Some(ty) = instance.ty(site.shape, None, None, self.types_mut()) {
            return Ok(ty);
        }
        let (options, types) = (self.types_for(site), self.types_mut());
        let mut fitting: Vec<Type> =
            options.iter().copied().filter(|&ty| { *instance }.bind(site.shape, ty, types)).collect();
        if fitting.is_empty() {
            // The signature fixes a part that is not on the list, and the list gives the other part.
            let parts: Vec<_> = options.iter().map(|&ty| types.split(ty)).collect();
            fitting = distinct(
                parts.into_iter().filter_map(|(lanes, lane)| instance.ty(site.shape, Some(lanes), Some(lane), types)),
            );
            fitting.retain(|&ty| { *instance }.bind(site.shape, ty, types));
        }
        if let Some(pattern) = site.pattern.filter(|_| self.is_assuming()) {
            fitting.retain(|&ty| self.admits(pattern, &Datum::Type(ty)));
        }
        self.pick(&fitting)
    }

    /// The list that an operand's type is taken from.
    fn types_for(&mut self, site: Site<'r>) -> Vec<Type> {
        let universe = &mut *self.universe;
        let options = match site.op {
            _ if !site.op.is_index(site.index) && !site.is_length() => return universe.values.clone(),
            Op::EXTRACTELEMENT | Op::INSERTELEMENT => return universe.indices.clone(),
            _ if site.is_length() && !universe.lengths.is_empty() => return vec![universe.types.int(64)],
            _ => universe.steps.iter().copied(),
        };
        let lanes = universe.types.split(site.result).0;
        distinct(options.flat_map(|ty| [ty, universe.types.with_lanes(ty, lanes)]))
    }
}

/// Any of the `allowed` flags that include the `known` ones. Only those say whether it is volatile or atomic.
fn any_flags(allowed: Flags, known: Flags) -> Flagged {
    let inbounds = if known.contains(Flags::INBOUNDS) { TRUE } else { Term::fresh(1) };
    Flagged::new(allowed, |flag| match flag {
        _ if known.contains(flag) || Flags::ORDERED.contains(flag) => Term::truth(known.contains(flag)),
        Flags::NUSW => inbounds | Term::fresh(1),
        _ if Flags::INBOUNDS.contains(flag) => inbounds,
        _ => Term::fresh(1),
    })
}
