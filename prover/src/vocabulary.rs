//! What a rule's text, with its defs, says about the types that matter to it.

use patc_dsl::builtins::Builtin;
use patc_dsl::limits;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{ArmResult, Expr, ExprKind, Literal, Part, Pattern, PatternKind, Program, Rule, Slot};
use patc_dsl::scalar::Scalar;
use patc_dsl::signature::{Element, Lanes, Shape};
use patc_dsl::syntax::Operator;
use patc_engine::semantics::may_flush;

/// The widths at which every rule is proved.
pub const WIDTHS: [u32; 11] = [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64];
/// Of those that a rule names. Memory is modelled byte by byte.
const LONGEST_ARRAY: u64 = 16;

#[derive(Clone, Default)]
pub struct Vocabulary {
    pub scalars: Vec<Scalar>,
    /// Those that a pattern names.
    pub matched: Vec<Scalar>,
    /// Those that a GEP is matched as stepping over, or an alloca as holding.
    pub held: Vec<Scalar>,
    pub lanes: Vec<u32>,
    /// The arrays of scalars that a pattern spells out.
    pub arrays: Vec<(u64, Scalar)>,
    /// Its integer literals, where they could be a width or a count of lanes.
    pub numbers: Vec<u32>,
    pub ops: Vec<Op>,
    builtins: Vec<Builtin>,
    /// Each name that stands for a width or a count of lanes, with the constructor that takes it.
    sizes: Vec<(Slot, Builtin)>,
    /// Each set of operations that a pattern matches.
    pub sets: Vec<Vec<Op>>,
    /// Whether one lane of a vector can differ from another in what happens to it.
    pub mixes_lanes: bool,
    pub has_variables: bool,
    /// The intrinsics whose meaning a def gives, each with that def.
    pub meanings: Vec<(Op, u32)>,
    /// The conditions that it negates, and that look any way into the input. Such a one seldom makes a rule right.
    pub exclusions: Vec<u32>,
    /// The defs that can call themselves.
    pub recursive: Vec<u32>,
}

pub fn can_mix_lanes(op: Op) -> bool {
    let moves = matches!(op, Op::EXTRACTELEMENT | Op::INSERTELEMENT | Op::SHUFFLEVECTOR | Op::BITCAST);
    let is_vector =
        |shape: &Shape| matches!(shape, Shape::Of(Lanes::Exactly(_) | Lanes::Variable { vector_only: true, .. }, _));
    moves || op.signature().operands.iter().any(|operand| is_vector(&operand.shape)) || accesses_memory(op)
}

/// `llvm.assume` counts as a write only so that it stays where it is.
pub fn accesses_memory(op: Op) -> bool {
    op.effects().intersects(Effects::MEMORY) && op.name() != "llvm.assume"
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}

fn number_in(expr: &Expr) -> Option<u32> {
    if let ExprKind::Literal(Literal::Integer(number)) = &expr.kind { number.try_into().ok() } else { None }
}

/// Whether a def is a recursive condition, or only calls one.
fn is_deep_condition(program: &Program, def: u32) -> bool {
    let body = |def: u32| program.defs[def as usize].body.as_ref().map(|body| &body.kind);
    let def = if let Some(&ExprKind::Def(called, _)) = body(def) { called } else { def };
    matches!(body(def), Some(ExprKind::And(_) | ExprKind::Or(_))) && program.calls_itself(def)
}

impl Vocabulary {
    pub fn of(program: &Program, rule: &Rule) -> Vocabulary {
        let mut words =
            Vocabulary { has_variables: matches!(rule.arm.result, ArmResult::EachUse(_)), ..Self::default() };
        program.walk(rule, &mut |part| match part {
            Part::Pattern(pattern) => {
                let known = words.scalars.len();
                words.pattern(pattern);
                words.matched.extend_from_slice(&words.scalars[known..]);
            }
            Part::Expr(expr) => words.expr(expr),
        });
        words.recursive = distinct(words.recursive).into_iter().filter(|&def| program.calls_itself(def)).collect();
        let meaning =
            |def: u32| Some((Op::from_name(&program.defs[def as usize].name).filter(|op| op.is_intrinsic())?, def));
        words.meanings = program.defs_of(rule).into_iter().filter_map(meaning).collect();
        words.exclusions.retain(|&def| is_deep_condition(program, def));
        (words.ops, words.numbers) = (distinct(words.ops), distinct(words.numbers));
        for op in words.ops.clone() {
            words.operation(op);
        }
        words
    }

    pub fn uses(&self, ops: &[Op]) -> bool {
        self.ops.iter().any(|op| ops.contains(op))
    }

    pub fn accesses_memory(&self) -> bool {
        self.has_variables || self.ops.iter().copied().any(accesses_memory)
    }

    /// Whether the rule, outside `each use`, can tell what number a pointer is.
    pub fn reads_addresses(&self) -> bool {
        !self.has_variables && self.uses(&[Op::PTRTOINT, Op::PTRTOADDR, Op::ICMP])
    }

    /// Whether it can ask how wide a type is, or how many lanes it has; `constructor` says which.
    pub fn measures(&self, constructor: Builtin) -> bool {
        let own = if constructor == Builtin::Int { Builtin::Width } else { Builtin::Lanes };
        self.builtins.iter().any(|builtin| [own, Builtin::SizeOf, Builtin::StoreSize].contains(builtin))
            || self.sizes.iter().any(|size| size.1 == constructor)
    }

    pub fn can_tell_flushing(&self) -> bool {
        self.builtins.contains(&Builtin::KeepsSubnormals)
            || self.ops.iter().any(|&op| may_flush(op) && !op.flags().is_empty())
    }

    pub fn takes_aggregates_apart(&self) -> bool {
        self.builtins.contains(&Builtin::Members) || self.uses(&[Op::INSERTVALUE])
    }

    fn named(&mut self, constructor: Builtin, number: u32) {
        match constructor {
            Builtin::Int if (1..=limits::INT_BITS).contains(&number) => self.scalars.push(Scalar::Int(number)),
            Builtin::Pointer => self.scalars.push(Scalar::Pointer(number)),
            Builtin::Vector if (1..=limits::LANES).contains(&number) => {
                self.lanes.push(number);
                self.mixes_lanes = true;
            }
            _ => {}
        }
    }

    fn operation(&mut self, op: Op) {
        self.mixes_lanes |= can_mix_lanes(op);
        match op.signature().result {
            Shape::Of(Lanes::Exactly(count), _) => self.named(Builtin::Vector, count),
            Shape::Of(_, Element::Exactly(scalar)) if !WIDTHS.map(Scalar::Int).contains(&scalar) => {
                self.scalars.push(scalar)
            }
            _ => {}
        }
    }

    fn literal(&mut self, literal: &Literal) {
        match literal {
            Literal::Type(scalar) => self.scalars.push(*scalar),
            Literal::Integer(number) => {
                self.numbers.extend(u32::try_from(number).ok().filter(|&it| it <= limits::LANES))
            }
            _ => {}
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match &pattern.kind {
            PatternKind::LanesOf(scalar) => self.scalars.push(*scalar),
            PatternKind::Literal(literal) => self.literal(literal),
            PatternKind::List(lanes) => self.named(Builtin::Vector, lanes.len() as u32),
            PatternKind::Constructor(constructor, parts) => self.constructor(*constructor, parts),
            PatternKind::Operation(operation) => {
                if let Some(held) = &operation.held {
                    let known = self.scalars.len();
                    Part::Pattern(held).walk(&mut |part| {
                        if let Part::Pattern(part) = part {
                            self.pattern(part)
                        }
                    });
                    self.held.extend(self.scalars.drain(known..));
                }
                self.ops.extend(&operation.ops);
                self.sets.push(operation.ops.clone());
            }
            _ => {}
        }
    }

    fn constructor(&mut self, constructor: Builtin, parts: &[Pattern]) {
        let PatternKind::Literal(Literal::Integer(number)) = &parts[0].kind else {
            if let PatternKind::Bind(slot) | PatternKind::Same(slot) = parts[0].kind {
                self.sizes.push((slot, constructor));
            }
            return;
        };
        self.named(constructor, number.try_into().unwrap_or(0));
        if let (Builtin::Array, Ok(length @ 1..=LONGEST_ARRAY)) = (constructor, number.try_into())
            && let PatternKind::Literal(Literal::Type(element)) = parts[1].kind
        {
            self.arrays.push((length, element));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::List(lanes) => self.named(Builtin::Vector, lanes.len() as u32),
            ExprKind::Def(def, _) => self.recursive.push(*def),
            ExprKind::Not(inner) if let ExprKind::Def(def, _) = inner.kind => self.exclusions.push(def),
            ExprKind::Build(build) => self.ops.extend(&build.ops),
            ExprKind::Builtin(builtin, arguments) => {
                self.builtins.push(*builtin);
                if let Some(number) = arguments.first().and_then(number_in) {
                    self.named(*builtin, number);
                }
            }
            ExprKind::Operator(Operator::Equal, pair) => {
                self.singled_out(&pair[0], &pair[1]);
                self.singled_out(&pair[1], &pair[0]);
            }
            _ => {}
        }
    }

    /// A guard may want a width or a count that is not on the list.
    fn singled_out(&mut self, size: &Expr, wanted: &Expr) {
        let constructor = match size.kind {
            ExprKind::Builtin(Builtin::Width, _) => Some(Builtin::Int),
            ExprKind::Builtin(Builtin::Lanes, _) => Some(Builtin::Vector),
            ExprKind::Slot(slot) => self.sizes.iter().find(|it| it.0 == slot).map(|it| it.1),
            _ => None,
        };
        if let (Some(constructor), Some(wanted @ 2..)) = (constructor, number_in(wanted)) {
            self.named(constructor, wanted);
        }
    }
}
