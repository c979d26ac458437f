//! Finds the kind of each expression, following calls into defs.

use super::kind::Kind;
use super::pattern::only_constants;
use super::types::{Count, Lane, Obligation, Ty};
use super::{Checked, Checker, fail};
use crate::builtins::{Builtin, Sort};
use crate::diagnostic::Span;
use crate::modifiers::Family;
use crate::rules::{Build, Expr, ExprKind, Gather, Items, Literal, Over, Slot};
use crate::scalar::Scalar;
use crate::signature::Class;
use crate::syntax::Operator;

fn expected<T>(wanted: &str, found: &Kind, span: Span) -> Checked<T> {
    let help = match (wanted, found) {
        ("a plain number", Kind::Value { constant: true, .. }) => "read it with `unsigned(c)` or `signed(c)`",
        ("a plain number", Kind::Value { .. }) => {
            "IR values take operations, as in `add(x, 1)`; for a bound, ask `max_unsigned(x)`"
        }
        (_, Kind::Tuple(_)) => "take them apart, as in `let (a, b) = …`",
        ("a condition", Kind::Number(_)) => "compare it, as in `n != 0`",
        (_, Kind::Action) => "an action can only be a rule's result",
        ("an IR value", Kind::Type(_)) => "a value of that type is written as in `0: T`",
        _ => return fail(span, format!("expected {wanted}, found {}", found.noun()), format!("write {wanted} here")),
    };
    fail(span, format!("expected {wanted}, found {}", found.noun()), help)
}

fn not_constant<T>(span: Span) -> Checked<T> {
    fail(span, "this is not known to be a constant", "match it as `const c`, or ask a guard such as `max_unsigned(x)`")
}

impl Checker<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Checked<Kind> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Slot(slot) => Ok(self.slot(*slot)),
            ExprKind::Literal(literal) => Ok(self.literal(literal)),
            ExprKind::List(lanes) => {
                let vector = self.state.types.new_type(Count::Exactly(lanes.len() as u32), Lane::of(Class::all()));
                let lane = Ty { lanes: self.state.types.count(Count::Scalar), ..vector };
                for part in lanes {
                    if !self.operand(part, lane, false, "each lane")?.may_be_constant() {
                        return not_constant(part.span);
                    }
                }
                Ok(Kind::constant(vector))
            }
            ExprKind::Tuple(parts) => parts.iter().map(|part| self.part(part)).collect::<Checked<_>>().map(Kind::Tuple),
            ExprKind::Fail => Ok(Kind::Unknown),
            ExprKind::Over(over) => self.over(over, span),
            ExprKind::Build(build) => self.build(build, span),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            ExprKind::Def(def, arguments) => self.call(*def, arguments, span),
            ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Is(..) => {
                self.aside(|checker| checker.condition(expr)).map(|()| Kind::Condition)
            }
            ExprKind::Operator(operator, pair) => self.operator(*operator, pair, span),
            ExprKind::If(parts) if matches!(parts[2].kind, ExprKind::Fail) => {
                self.condition(&parts[0]).and_then(|()| self.expr(&parts[1]))
            }
            ExprKind::If(parts) => self.any_way(2, |checker, way| match way {
                0 => checker.condition(&parts[0]).and_then(|()| checker.expr(&parts[1])),
                _ => checker.expr(&parts[2]),
            }),
            ExprKind::Typed(pair) => {
                let mut ty = self.type_expr(&pair[1])?;
                if self.state.types.is_scalar(ty) {
                    ty.lanes = self.state.types.count(Count::Any);
                }
                let constant = self.operand(&pair[0], ty, false, "its annotation")?.may_be_constant();
                Ok(Kind::Value { ty, constant })
            }
            ExprKind::With(changes) => {
                changes.iter().try_for_each(|(slot, value)| self.change(*slot, value, true)).map(|()| Kind::Action)
            }
            ExprKind::Assign(slot, value) => self.change(*slot, value, false).map(|()| Kind::Action),
            ExprKind::Erase => Ok(Kind::Action),
            ExprKind::Then(pair) => {
                for step in pair.iter() {
                    match self.expr(step)? {
                        kind @ (Kind::Value { .. } | Kind::Number(_) | Kind::Action | Kind::Unknown) => {
                            self.escape(&kind)
                        }
                        other => return expected("an action or an IR value", &other, step.span),
                    }
                }
                Ok(Kind::Action)
            }
        }
    }

    /// One of several results. They nest only so deep, since each level can double what there is to check.
    fn part(&mut self, part: &Expr) -> Checked<Kind> {
        let kind = self.expr(part)?;
        if matches!(&kind, Kind::Tuple(inner) if inner.iter().any(|it| matches!(it, Kind::Tuple(_)))) {
            self.escape(&kind);
            return Ok(Kind::Unknown);
        }
        Ok(kind)
    }

    fn over(&mut self, Over { item, items, gather, body }: &Over, span: Span) -> Checked<Kind> {
        self.state.frame[usize::from(*item)] = match items {
            Items::Numbers(bounds) => {
                bounds.iter().try_for_each(|bound| self.argument(bound, Sort::Number).map(drop))?;
                Kind::Number(None)
            }
            Items::Incoming { phi, .. } => match self.slot(*phi) {
                Kind::Value { ty, .. } => Kind::value(ty),
                Kind::Unknown => Kind::Unknown,
                Kind::Number(_) => {
                    return fail(span, "expected a phi, found a plain number", "a range is written `0..n`");
                }
                other => return expected("a phi", &other, span),
            },
        };
        match gather {
            Gather::All => self.aside(|checker| checker.condition(body)).map(|()| Kind::Condition),
            Gather::Fold(names, start) => {
                // The body may give another kind of thing than the start is, as a value does after a number.
                let start = self.expr(start)?;
                self.escape(&start);
                self.pattern(names, &Kind::Unknown, false)?;
                let next = self.expr(body)?;
                self.escape(&next);
                Ok(Kind::Unknown)
            }
            Gather::Phi => {
                let ty = self.state.types.open(Class::all());
                self.operand(body, ty, false, "the phi")?;
                self.state.types.oblige(span, Obligation::Determined(ty));
                Ok(Kind::value(ty))
            }
        }
    }

    fn slot(&self, slot: Slot) -> Kind {
        self.state.frame[usize::from(slot)].clone()
    }

    /// Checks the new value of a variable or of an operand. A pointer operand may move to another address space.
    fn change(&mut self, slot: Slot, value: &Expr, is_operand: bool) -> Checked<()> {
        let old = self.slot(slot).ty().filter(|&ty| !is_operand || !self.state.types.may_be(ty, Class::POINTER));
        let ty = old.unwrap_or_else(|| self.state.types.matched());
        self.operand(value, ty, false, "the value that it replaces").map(drop)
    }

    /// Checks a condition, and learns what follows from its being true.
    pub(super) fn condition(&mut self, expr: &Expr) -> Checked<()> {
        match &expr.kind {
            ExprKind::And(pair) => pair.iter().try_for_each(|part| self.condition(part)),
            ExprKind::Or(pair) => {
                self.any_way(2, |checker, way| checker.condition(&pair[way]).map(|()| Kind::Unknown)).map(drop)
            }
            ExprKind::Not(inner) => self.aside(|checker| checker.condition(inner)),
            ExprKind::Is(subject, pattern) => {
                let kind = self.expr(subject)?;
                if let (ExprKind::Slot(slot), Kind::Value { ty, .. }) = (&subject.kind, &kind)
                    && only_constants(pattern)
                {
                    self.state.frame[usize::from(*slot)] = Kind::constant(*ty);
                }
                self.pattern(pattern, &kind, false)
            }
            _ => match self.expr(expr)? {
                Kind::Condition | Kind::Unknown => Ok(()),
                Kind::Value { ty, constant: true } => {
                    let bit = self.state.types.lanes_of(Scalar::Int(1));
                    self.state.types.unify(ty, bit, expr.span, "a condition")
                }
                Kind::Value { .. } => not_constant(expr.span),
                other => expected("a condition", &other, expr.span),
            },
        }
    }

    pub(super) fn type_expr(&mut self, expr: &Expr) -> Checked<Ty> {
        match self.expr(expr)? {
            Kind::Type(ty) => Ok(ty),
            Kind::Unknown => Ok(self.state.types.matched()),
            other => expected("a type", &other, expr.span),
        }
    }

    pub(super) fn literal(&mut self, literal: &Literal) -> Kind {
        let types = &mut self.state.types;
        match literal {
            Literal::Integer(number) => Kind::Number(Some(number.clone())),
            Literal::Float(_) => Kind::constant(types.open(Class::FLOAT)),
            Literal::Bool(_) => Kind::constant(types.lanes_of(Scalar::Int(1))),
            Literal::Null => Kind::constant(types.open(Class::POINTER)),
            Literal::Poison => Kind::constant(types.open(Class::all())),
            Literal::Text(_) => Kind::Text,
            Literal::Type(scalar) => Kind::Type(types.new_type(Count::Scalar, Lane::exactly(*scalar))),
            Literal::Predicate(predicate) => {
                let shared = [Family::Integer, Family::Float].iter().all(|f| f.predicate(predicate.word()).is_some());
                Kind::Predicate((!shared).then(|| predicate.family()))
            }
        }
    }

    fn operand(&mut self, expr: &Expr, ty: Ty, signed: bool, role: &str) -> Checked<Kind> {
        let kind = self.expr(expr)?;
        self.coerce(&kind, ty, signed, expr.span, role).map(|()| kind)
    }

    /// Checks something that stands where `role`, an IR value of type `ty`, is wanted.
    pub(super) fn coerce(&mut self, kind: &Kind, ty: Ty, signed: bool, span: Span, role: &str) -> Checked<()> {
        let types = &mut self.state.types;
        let found = match kind {
            Kind::Unknown => types.matched(),
            Kind::Value { ty, .. } => *ty,
            Kind::Condition => types.lanes_of(Scalar::Int(1)),
            Kind::Number(number) => {
                if let Some(number) = number.clone() {
                    types.oblige(span, Obligation::Fits { number, signed, ty });
                }
                types.open(Class::INT | Class::FLOAT)
            }
            other => return expected("an IR value", other, span),
        };
        types.unify(found, ty, span, role)
    }

    /// Checks that `found`, at `span`, could equal `other`.
    pub(super) fn comparable(&mut self, found: &Kind, other: &Kind, span: Span) -> Checked<()> {
        const ROLE: &str = "what it must equal";
        match (found, other) {
            (Kind::Unknown, kind) | (kind, Kind::Unknown) => {
                self.escape(kind);
                Ok(())
            }
            (Kind::Tuple(_), _) | (_, Kind::Tuple(_)) => {
                fail(span, "several results cannot be compared", "take them apart, as in `let (a, b) = …`")
            }
            (Kind::Type(a), Kind::Type(b)) => self.state.types.unify(*a, *b, span, "the type that stands here"),
            (kind, Kind::Value { ty, .. }) | (Kind::Value { ty, .. }, kind) => {
                self.coerce(kind, *ty, false, span, ROLE)
            }
            (Kind::Predicate(Some(a)), Kind::Predicate(Some(b))) if a != b => fail(
                span,
                "this predicate belongs to another operation",
                format!("choose from {}", b.words().join(", ")),
            ),
            _ if std::mem::discriminant(found) == std::mem::discriminant(other) => Ok(()),
            _ => expected(other.noun(), found, span),
        }
    }

    fn operator(&mut self, operator: Operator, pair: &[Expr; 2], span: Span) -> Checked<Kind> {
        if !matches!(operator, Operator::Equal | Operator::NotEqual) {
            pair.iter().try_for_each(|operand| self.argument(operand, Sort::Number).map(drop))?;
            return Ok(if operator.is_comparison() { Kind::Condition } else { Kind::Number(None) });
        }
        let (left, right) = (self.expr(&pair[0])?, self.expr(&pair[1])?);
        if operator == Operator::NotEqual && !(left.may_be_constant() && right.may_be_constant()) {
            let help = "two SSA values can still be equal at run time; ask `non_zero(x)`, or write `!(a == b)`";
            return fail(span, "`!=` compares only numbers and constants", help);
        }
        // Types that can never be equal are a fair thing to ask about.
        if !matches!((&left, &right), (Kind::Type(_), Kind::Type(_))) {
            self.comparable(&right, &left, pair[1].span)?;
        }
        Ok(Kind::Condition)
    }

    fn build(&mut self, build: &Build, span: Span) -> Checked<Kind> {
        let Build { ops, flags, copied, predicate, held, alignment, operands, .. } = build;
        self.effects.builds(ops);
        let mut written = None;
        if let Some(predicate) = predicate {
            let kind = self.argument(predicate, Sort::Predicate)?;
            self.comparable(&kind, &Kind::Predicate(ops[0].family()), predicate.span)?;
            written = if let ExprKind::Literal(Literal::Predicate(word)) = predicate.kind { Some(word) } else { None };
        }
        held.iter().try_for_each(|ty| self.type_expr(ty).map(drop))?;
        alignment.iter().try_for_each(|bytes| self.argument(bytes, Sort::Number).map(drop))?;
        let mut sources = copied.iter().flat_map(|(_, sources)| sources).map(|&slot| self.slot(slot));
        if let Some(other) = sources.find(|kind| !matches!(kind, Kind::Value { .. } | Kind::Unknown)) {
            return expected("an instruction after `from`", &other, span);
        }
        let types = self.signature(ops, operands.len(), span)?;
        let signed = ops.iter().all(|op| op.reads_signed(*flags, written));
        let mut constant = ops.iter().all(|op| op.effects().is_empty());
        for (index, (operand, &ty)) in operands.iter().zip(&types).enumerate() {
            let kind = self.operand(operand, ty, signed, "the operand")?;
            constant &= kind.may_be_constant();
            if ops[0].is_index(index) {
                self.state.types.determine(ty);
            }
            self.state.types.oblige(operand.span, Obligation::Determined(ty));
        }
        let ty = types[operands.len()];
        self.state.types.oblige(span, Obligation::Determined(ty));
        Ok(Kind::Value { ty, constant })
    }

    fn argument(&mut self, expr: &Expr, sort: Sort) -> Checked<Kind> {
        let kind = self.expr(expr)?;
        let (class, wanted) = match (sort, &kind) {
            (_, Kind::Unknown)
            | (Sort::Number | Sort::IntegerOrNumber | Sort::ConstantOrNumber, Kind::Number(_))
            | (Sort::Type | Sort::ValueOrType, Kind::Type(_))
            | (Sort::Text, Kind::Text)
            | (Sort::Loop, Kind::Loop)
            | (Sort::Predicate, Kind::Predicate(_)) => return Ok(kind),
            (Sort::Constant | Sort::ConstantOrNumber, Kind::Value { constant: false, .. }) => {
                return not_constant(expr.span);
            }
            (Sort::Number, Kind::Value { ty, .. }) if self.state.types.is_float(*ty) => {
                let help =
                    "floats take operations, as in `fdiv(1.0, c)` and `fcmp[ogt](c, 0.0)`, which fold on constants";
                return fail(expr.span, "expected a plain number, found a float", help);
            }
            (Sort::Number, _) => (None, "a plain number"),
            (Sort::Type, _) => (None, "a type"),
            (Sort::Text, _) => (None, "a string"),
            (Sort::Loop, _) => (None, "a loop"),
            (Sort::Predicate, _) => (None, "a predicate"),
            (Sort::Float, _) => (Some(Class::FLOAT), "an IR value"),
            (Sort::Pointer, _) => (Some(Class::POINTER), "a pointer"),
            (Sort::Value | Sort::ValueOrType, _) => (Some(Class::all()), "an IR value"),
            _ => (Some(Class::INT), "an IR value"),
        };
        let (Some(class), Kind::Value { ty, .. }) = (class, &kind) else { return expected(wanted, &kind, expr.span) };
        let types = &mut self.state.types;
        let of_class = types.open(class);
        types.unify(*ty, of_class, expr.span, "the argument")?;
        types.oblige(expr.span, Obligation::Determined(*ty));
        Ok(kind)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Checked<Kind> {
        let sorts = builtin.info().parameters.iter().map(|parameter| parameter.1);
        let kinds = arguments.iter().zip(sorts).map(|(argument, sort)| self.argument(argument, sort));
        let kinds = kinds.collect::<Checked<Vec<Kind>>>()?;
        let mut type_at =
            |index: usize| kinds.get(index).and_then(Kind::ty).unwrap_or_else(|| self.state.types.matched());
        Ok(match (builtin, builtin.info().result) {
            (Builtin::TypeOf, _) => Kind::Type(type_at(0)),
            (Builtin::Int | Builtin::Pointer | Builtin::Vector | Builtin::Array, _) => {
                let number = if let Kind::Number(Some(number)) = &kinds[0] { u32::try_from(number).ok() } else { None };
                let element = type_at(1);
                Kind::Type(self.constructed(builtin, number, Some(element)))
            }
            (Builtin::WithLane, _) => Kind::Type(Ty { lanes: type_at(0).lanes, element: type_at(1).element }),
            (Builtin::LoadPart, _) => Kind::value(type_at(2)),
            (_, Sort::Integer) => Kind::value(self.scalar_from_input(Class::INT)),
            (_, Sort::Mask) => Kind::constant(type_at(0)),
            (_, Sort::Type) => Kind::Type(self.state.types.matched()),
            (_, Sort::Number) => Kind::Number(None),
            (_, Sort::Condition) => Kind::Condition,
            (_, Sort::Loop) => Kind::Loop,
            (_, Sort::Action) => Kind::Action,
            (_, Sort::Predicate) => kinds[0].clone(),
            _ => Kind::value(self.state.types.matched()),
        })
    }

    fn call(&mut self, index: u32, arguments: &[Expr], span: Span) -> Checked<Kind> {
        let def = &self.defs[index as usize];
        let mut frame = arguments.iter().map(|argument| self.expr(argument)).collect::<Checked<Vec<Kind>>>()?;
        let Some(body) = def.body.as_ref().filter(|_| self.call_budget > 0 && !self.calls.contains(&index)) else {
            frame.iter().for_each(|kind| self.escape(kind));
            return Ok(Kind::Unknown);
        };
        self.call_budget -= 1;
        frame.resize(def.slots.len(), Kind::Unknown);
        let (caller, obligations) = (std::mem::replace(&mut self.state.frame, frame), self.state.types.obligations());
        self.calls.push(index);
        let result = self.expr(body);
        self.calls.pop();
        self.state.frame = caller;
        self.state.types.blame(obligations, span);
        result.map_err(|mut error| {
            let inside = std::mem::replace(&mut error.span, span);
            if error.related.is_empty() {
                error.related.push((inside, format!("in `{}`", def.name)));
            }
            error
        })
    }
}
