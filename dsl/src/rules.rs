//! Typed rules: what the engine runs and the prover proves.
//!
//! Names have become slots of a frame, and named patterns are written out. Patterns bind left to right
//! whichever way operands are commuted, so a name's first use is always [`PatternKind::Bind`].

use crate::Number;
use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::modifiers::{Flags, Predicate};
use crate::nesting::nested;
use crate::ops::{Op, Traits};
use crate::scalar::Scalar;
use crate::syntax::Operator;
use serde::{Deserialize, Serialize};

/// The place of a name in the frame of its rule or def.
pub type Slot = u16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// In load order.
    pub rules: Vec<Rule>,
    pub defs: Vec<Def>,
}

/// A family of machines that a rule is limited to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Amdgpu,
    Spirv,
}

impl Target {
    pub const ALL: [Target; 2] = [Target::Amdgpu, Target::Spirv];

    pub fn name(self) -> &'static str {
        match self {
            Target::Amdgpu => "amdgpu",
            Target::Spirv => "spirv",
        }
    }
}

/// When a rule runs, in a compiler that has more than one place for rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// After inlining, while each `llvm.assume` is still there and before loops are unrolled.
    Early,
    /// Each time that InstCombine has run.
    Peephole,
    /// Last, before code generation.
    Late,
    /// In the SPIR-V back end, once it has legalised the module. Nothing else runs such a rule.
    Legalised,
}

impl Phase {
    pub const ALL: [Phase; 4] = [Phase::Early, Phase::Peephole, Phase::Late, Phase::Legalised];

    pub fn name(self) -> &'static str {
        match self {
            Phase::Early => "early",
            Phase::Peephole => "peephole",
            Phase::Late => "late",
            Phase::Legalised => "legalised",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    pub doc: String,
    pub target: Option<Target>,
    /// As written; [`Program::phase`] gives the default too.
    pub phase: Option<Phase>,
    pub trusted: Option<String>,
    /// Whether it, or a def that it can call, matches or builds a convergent operation.
    pub crosses_lanes: bool,
    /// Where each slot's name is first written.
    pub slots: Vec<Span>,
    pub arm: Arm,
}

impl Rule {
    pub fn is_for(&self, family: Option<Target>) -> bool {
        self.target.is_none() || self.target == family
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Def {
    pub name: String,
    pub span: Span,
    pub doc: String,
    /// The parameters are the first slots.
    pub parameters: usize,
    pub slots: Vec<Span>,
    /// Missing only in a program with errors.
    pub body: Option<Expr>,
    /// Whether it is a `param`.
    pub is_param: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arm {
    pub span: Span,
    pub pattern: Pattern,
    pub clauses: Vec<Clause>,
    pub result: ArmResult,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Clause {
    If(Expr),
    Let(Slot, Expr),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ArmResult {
    Expr(Expr),
    EachUse(EachUse),
}

/// Rewrites every use of the root and of pointers derived from it, or none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EachUse {
    pub span: Span,
    /// Each variable with its type.
    pub variables: Vec<(Slot, Expr)>,
    pub subject: Slot,
    #[serde(deserialize_with = "nested")]
    pub arms: Vec<Arm>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    Integer(Number),
    Float(String),
    Bool(bool),
    Null,
    Poison,
    Text(String),
    Predicate(Predicate),
    Type(Scalar),
}

/// Matches an IR value, or a type, number or predicate that belongs to one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    pub span: Span,
    #[serde(deserialize_with = "nested")]
    pub kind: PatternKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PatternKind {
    Any,
    Bind(Slot),
    /// Equal to what the slot already holds.
    Same(Slot),
    /// An integer or float constant, or a splat of one.
    Constant,
    Literal(Literal),
    /// A constant vector, lane by lane.
    List(Vec<Pattern>),
    Tuple(Vec<Pattern>),
    Both(Box<[Pattern; 2]>),
    Either(Box<[Pattern; 2]>),
    /// A value whose type matches.
    Typed(Box<Pattern>),
    /// The type is this scalar or a vector of it.
    LanesOf(Scalar),
    /// The type that `int`, `ptr`, `vector` or `array` makes of arguments that match.
    Constructor(Builtin, Vec<Pattern>),
    Operation(Box<OperationPattern>),
    /// A pointer, seen as an object and a byte offset.
    Address(Box<[Pattern; 2]>),
    /// Every object that the pointer may come from matches.
    BasedOn(Box<Pattern>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OperationPattern {
    pub ops: Vec<Op>,
    /// Matches the operation itself: the label of `{op: and, or}`, or an `op` that is called again.
    pub label: Option<Pattern>,
    pub flags: Flags,
    pub predicate: Option<Pattern>,
    /// Matches the source element type of a GEP, or the type that an alloca holds.
    pub held: Option<Pattern>,
    pub operands: Vec<Pattern>,
    /// Whether more operands may follow.
    pub rest: bool,
}

impl OperationPattern {
    /// Whether an instruction is one of these operations, with enough operands, and as volatile and atomic as written.
    #[inline]
    pub fn suits(&self, op: Op, flags: Flags, operands: usize) -> bool {
        self.ops.contains(&op)
            && flags & Flags::ORDERED == self.flags & Flags::ORDERED
            && (operands == self.operands.len() || self.rest && operands > self.operands.len())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expr {
    pub span: Span,
    #[serde(deserialize_with = "nested")]
    pub kind: ExprKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ExprKind {
    Slot(Slot),
    Literal(Literal),
    /// A constant vector.
    List(Vec<Expr>),
    /// Several results together.
    Tuple(Vec<Expr>),
    /// Gives nothing, and so does all around it, up to a condition, which is then false. A `let … in` is an `if` whose
    /// condition binds the name, and whose `else` is this.
    Fail,
    Over(Box<Over>),
    Build(Box<Build>),
    Builtin(Builtin, Vec<Expr>),
    /// A call of the def at this index.
    Def(u32, Vec<Expr>),
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Operator(Operator, Box<[Expr; 2]>),
    Is(Box<Expr>, Box<Pattern>),
    If(Box<[Expr; 3]>),
    /// A value and the type that it must have.
    Typed(Box<[Expr; 2]>),
    /// The root, with the operands that these slots were bound to changed.
    With(Vec<(Slot, Expr)>),
    Erase,
    /// Gives a `variable` a new value.
    Assign(Slot, Box<Expr>),
    /// Does the first, then the second.
    Then(Box<[Expr; 2]>),
}

/// A body that is evaluated for each of some items. `any` is written with `All` and `!`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Over {
    pub item: Slot,
    pub items: Items,
    pub gather: Gather,
    pub body: Expr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Items {
    /// From the first, up to but not including the second.
    Numbers([Expr; 2]),
    /// The incoming values of a phi. The body is evaluated on the edge of each.
    Incoming {
        /// On an edge, this holds the value that the phi had before.
        phi: Slot,
        /// The other slots from outside that the body reads. Each must have one value on the edge and after it.
        outer: Vec<Slot>,
    },
}

/// What is made of the values of the body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Gather {
    All,
    /// The last. The pattern binds the one before, or at first this value.
    Fold(Pattern, Expr),
    /// A new phi, with each on its edge.
    Phi,
}

/// A new instruction, or the constant that it folds to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Build {
    /// The operations that it may be: one, unless `label` holds the one that was matched.
    pub ops: Vec<Op>,
    pub label: Option<Slot>,
    pub flags: Flags,
    /// Flags that it has only where all these instructions have them.
    pub copied: Vec<(Flags, Vec<Slot>)>,
    pub predicate: Option<Expr>,
    /// The source element type of a GEP.
    pub held: Option<Expr>,
    pub alignment: Option<Expr>,
    pub operands: Vec<Expr>,
}

/// A pattern or an expression, for walks that visit both.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Pattern(&'a Pattern),
    Expr(&'a Expr),
}

impl<'a> Part<'a> {
    /// Visits this part and then all those in it, in source order. It does not enter defs.
    pub fn walk(self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(self);
        let mut patterns = |parts: &'a [Pattern]| parts.iter().for_each(|part| Part::Pattern(part).walk(visit));
        match self {
            Part::Pattern(pattern) => match &pattern.kind {
                PatternKind::List(parts) | PatternKind::Tuple(parts) | PatternKind::Constructor(_, parts) => {
                    patterns(parts)
                }
                PatternKind::Both(pair) | PatternKind::Either(pair) | PatternKind::Address(pair) => patterns(&**pair),
                PatternKind::Typed(inner) | PatternKind::BasedOn(inner) => patterns(std::slice::from_ref(inner)),
                PatternKind::Operation(op) => {
                    let parts = [op.label.as_slice(), op.predicate.as_slice(), op.held.as_slice(), &op.operands];
                    parts.into_iter().for_each(patterns);
                }
                _ => {}
            },
            Part::Expr(expr) => {
                expr.children().for_each(|child| Part::Expr(child).walk(visit));
                match &expr.kind {
                    ExprKind::Is(_, pattern) => Part::Pattern(pattern).walk(visit),
                    ExprKind::Over(over) if let Gather::Fold(names, _) = &over.gather => {
                        Part::Pattern(names).walk(visit)
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Pattern {
    /// Whether it asks, in some alternative, that its subject be a phi. Only such a rule has a phi as its root.
    pub fn names_phi(&self) -> bool {
        match &self.kind {
            PatternKind::Operation(operation) => operation.ops == [Op::PHI],
            PatternKind::Both(pair) | PatternKind::Either(pair) => pair.iter().any(Pattern::names_phi),
            _ => false,
        }
    }
}

impl Expr {
    /// The expressions directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let (mut modifiers, mut changes): ([Option<&Expr>; 3], &[(Slot, Expr)]) = ([None; 3], &[]);
        let plain: &[Expr] = match &self.kind {
            ExprKind::List(parts) | ExprKind::Tuple(parts) | ExprKind::Builtin(_, parts) | ExprKind::Def(_, parts) => {
                parts
            }
            ExprKind::Not(inner) | ExprKind::Is(inner, _) | ExprKind::Assign(_, inner) => std::slice::from_ref(inner),
            ExprKind::And(pair) | ExprKind::Or(pair) | ExprKind::Operator(_, pair) => &**pair,
            ExprKind::Typed(pair) | ExprKind::Then(pair) => &**pair,
            ExprKind::If(parts) => &**parts,
            ExprKind::Build(build) => {
                modifiers = [&build.predicate, &build.held, &build.alignment].map(Option::as_ref);
                &build.operands
            }
            ExprKind::Over(over) => {
                if let Items::Numbers([from, to]) = &over.items {
                    (modifiers[0], modifiers[1]) = (Some(from), Some(to));
                }
                if let Gather::Fold(_, start) = &over.gather {
                    modifiers[2] = Some(start);
                }
                std::slice::from_ref(&over.body)
            }
            ExprKind::With(list) => {
                changes = list;
                &[]
            }
            ExprKind::Slot(_) | ExprKind::Literal(_) | ExprKind::Erase | ExprKind::Fail => &[],
        };
        modifiers.into_iter().flatten().chain(plain).chain(changes.iter().map(|(_, value)| value))
    }
}

impl Arm {
    /// Visits every pattern and expression of the arm and of the arms in it, in source order.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        Part::Pattern(&self.pattern).walk(visit);
        for Clause::If(expr) | Clause::Let(_, expr) in &self.clauses {
            Part::Expr(expr).walk(visit);
        }
        match &self.result {
            ArmResult::Expr(expr) => Part::Expr(expr).walk(visit),
            ArmResult::EachUse(each) => {
                each.variables.iter().for_each(|(_, ty)| Part::Expr(ty).walk(visit));
                each.arms.iter().for_each(|arm| arm.walk(visit));
            }
        }
    }
}

impl Program {
    /// Unless it says otherwise, a rule runs late; or early if it gives a loop a hint, which is useless after that.
    pub fn phase(&self, rule: &Rule) -> Phase {
        rule.phase.unwrap_or_else(|| if self.calls(rule, Builtin::Hint) { Phase::Early } else { Phase::Late })
    }

    /// Whether `rule`, or a def that it can call, matches or builds an operation with one of these traits.
    pub fn mentions(&self, rule: &Rule, traits: Traits) -> bool {
        let mut found = false;
        self.walk(rule, &mut |part| {
            let ops: &[Op] = match part {
                Part::Pattern(Pattern { kind: PatternKind::Operation(operation), .. }) => &operation.ops,
                Part::Expr(Expr { kind: ExprKind::Build(build), .. }) => &build.ops,
                _ => &[],
            };
            found |= ops.iter().any(|op| op.is(traits));
        });
        found
    }

    /// Whether `rule`, or a def that it can call, calls `builtin`.
    pub fn calls(&self, rule: &Rule, builtin: Builtin) -> bool {
        let mut found = false;
        self.walk(rule, &mut |part| {
            found |= matches!(part, Part::Expr(Expr { kind: ExprKind::Builtin(called, _), .. }) if *called == builtin);
        });
        found
    }

    /// Visits every part of `rule`, and once every part of each def that it can call.
    pub fn walk<'a>(&'a self, rule: &'a Rule, visit: &mut dyn FnMut(Part<'a>)) {
        self.walk_with_defs(|visit| rule.arm.walk(visit), visit);
    }

    /// The defs that `rule` can call, and those that give the meaning of an intrinsic in it.
    pub fn defs_of(&self, rule: &Rule) -> Vec<u32> {
        self.walk_with_defs(|visit| rule.arm.walk(visit), &mut |_| ())
    }

    /// The def that has an intrinsic's name. Only proofs read it.
    fn meaning_of(&self, op: Op) -> Option<u32> {
        let index = op.is_intrinsic().then(|| self.defs.iter().position(|def| def.name == op.name()))??;
        Some(index as u32)
    }

    pub fn calls_itself(&self, def: u32) -> bool {
        self.walk_with_defs(|visit| self.walk_def(def, visit), &mut |_| ()).contains(&def)
    }

    fn walk_def<'a>(&'a self, def: u32, visit: &mut dyn FnMut(Part<'a>)) {
        self.defs[def as usize].body.iter().for_each(|body| Part::Expr(body).walk(visit));
    }

    /// Visits what `start` does, and then each def that this can call. Gives those defs.
    fn walk_with_defs<'a>(
        &'a self,
        start: impl FnOnce(&mut dyn FnMut(Part<'a>)),
        visit: &mut dyn FnMut(Part<'a>),
    ) -> Vec<u32> {
        let mut called: Vec<u32> = Vec::new();
        let mut note = |part: Part<'a>, called: &mut Vec<u32>| {
            let (def, ops): (_, &[Op]) = match part {
                Part::Expr(Expr { kind: ExprKind::Def(def, _), .. }) => (Some(*def), &[]),
                Part::Expr(Expr { kind: ExprKind::Build(build), .. }) => (None, &build.ops),
                Part::Pattern(Pattern { kind: PatternKind::Operation(operation), .. }) => (None, &operation.ops),
                _ => (None, &[]),
            };
            for def in def.into_iter().chain(ops.iter().filter_map(|&op| self.meaning_of(op))) {
                if !called.contains(&def) {
                    called.push(def);
                }
            }
            visit(part);
        };
        start(&mut |part| note(part, &mut called));
        let mut next = 0;
        while let Some(&def) = called.get(next) {
            self.walk_def(def, &mut |part| note(part, &mut called));
            next += 1;
        }
        called
    }
}
