//! The syntax tree: what was written, before any name means anything.

pub use crate::source::Import;

use crate::Number;
use crate::diagnostic::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct File {
    pub items: Vec<Item>,
    /// The names of items that did not parse. A call of one is no further error.
    pub broken: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub span: Span,
    /// The `///` lines before the item, without their slashes.
    pub doc: String,
    pub kind: ItemKind,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Use(Import),
    Def(Definition),
    Pattern(Definition),
    Rule(Box<Rule>),
}

#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Term,
    /// Written `param NAME = VALUE`: a def with no parameters, whose body a user may set.
    pub is_param: bool,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: Name,
    pub target: Option<Name>,
    pub phase: Option<Name>,
    /// The author's reason why the rule is right, for a rule that the prover cannot model.
    pub trusted: Option<String>,
    pub arm: Arm,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub span: Span,
    pub pattern: Term,
    pub clauses: Vec<Clause>,
    pub result: ArmResult,
}

#[derive(Clone, Debug)]
pub enum Clause {
    If(Term),
    /// A name or a tuple of them, and its value.
    Let(Term, Term),
}

#[derive(Clone, Debug)]
pub enum ArmResult {
    Term(Term),
    EachUse { span: Span, variables: Vec<(Name, Term)>, subject: Name, arms: Vec<Arms> },
}

/// One entry of an `each use`.
#[derive(Clone, Debug)]
pub enum Arms {
    One(Box<Arm>),
    /// Clauses that each of these arms has before its own.
    Sharing(Vec<Clause>, Vec<Arms>),
}

/// A pattern, an expression or a type.
#[derive(Clone, Debug)]
pub struct Term {
    pub span: Span,
    pub kind: TermKind,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    Name(String),
    Integer(Number),
    /// The digits as written: they are rounded once, when the format is known.
    Float(String),
    Text(String),
    /// `..`
    Rest,
    /// `const c`
    Const(Name),
    Group(Box<Term>),
    Tuple(Vec<Term>),
    List(Vec<Term>),
    Call(Box<Call>),
    Not(Box<Term>),
    Negate(Box<Term>),
    Infix(Infix, Box<[Term; 2]>),
    If(Box<[Term; 3]>),
    /// `let NAMES = VALUE in BODY`
    Let(Box<[Term; 3]>),
    Over(Box<Over>),
    With(Box<Term>, Vec<(Name, Term)>),
}

/// `all`, `any`, `fold` or `phi`, as in `all(i in 0..n, CONDITION)`.
#[derive(Clone, Debug)]
pub struct Over {
    pub word: Name,
    pub item: Name,
    /// A phi, or the first number.
    pub from: Term,
    /// The number after the last.
    pub to: Option<Term>,
    pub arguments: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    pub modifiers: Vec<Modifier>,
    pub arguments: Vec<Term>,
}

/// `add`, `llvm.{umin, umax}` or `{op: and, or}`.
#[derive(Clone, Debug)]
pub struct Callee {
    pub span: Span,
    pub label: Option<Name>,
    /// Every dotted name that the sets spell, with the span of its last written choice.
    pub names: Vec<Name>,
}

/// One entry between a call's square brackets.
#[derive(Clone, Debug)]
pub struct Modifier {
    pub term: Term,
    /// The instructions of `nuw from a & b`.
    pub from: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Then,
    Assign,
    Or,
    And,
    Is,
    Operator(Operator),
    Either,
    At,
    Typed,
}

/// An operator on plain numbers; `==` and `!=` take other things too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        Infix::Operator(self).precedence() == Infix::Is.precedence()
    }
}

/// Each infix form with its spelling and precedence; a higher number binds tighter.
const INFIX: [(Infix, &str, u8); 21] = [
    (Infix::Then, ";", 1),
    (Infix::Assign, "=", 2),
    (Infix::Or, "||", 3),
    (Infix::And, "&&", 4),
    (Infix::Is, "is", 5),
    (Infix::Operator(Operator::Equal), "==", 5),
    (Infix::Operator(Operator::NotEqual), "!=", 5),
    (Infix::Operator(Operator::Less), "<", 5),
    (Infix::Operator(Operator::AtMost), "<=", 5),
    (Infix::Operator(Operator::Greater), ">", 5),
    (Infix::Operator(Operator::AtLeast), ">=", 5),
    (Infix::Operator(Operator::ShiftLeft), "<<", 6),
    (Infix::Operator(Operator::ShiftRight), ">>", 6),
    (Infix::Operator(Operator::Add), "+", 7),
    (Infix::Operator(Operator::Subtract), "-", 7),
    (Infix::Operator(Operator::Multiply), "*", 8),
    (Infix::Operator(Operator::Divide), "/", 8),
    (Infix::Operator(Operator::Remainder), "%", 8),
    (Infix::Either, "|", 10),
    (Infix::At, "@", 11),
    (Infix::Typed, ":", 12),
];

/// The precedence of prefix `!` and `-`.
pub const PREFIX_PRECEDENCE: u8 = 9;

impl Infix {
    pub fn from_symbol(symbol: &str) -> Option<Infix> {
        INFIX.iter().find(|row| row.1 == symbol).map(|row| row.0)
    }

    pub fn symbol(self) -> &'static str {
        INFIX.iter().find(|row| row.0 == self).map_or("", |row| row.1)
    }

    pub fn precedence(self) -> u8 {
        INFIX.iter().find(|row| row.0 == self).map_or(0, |row| row.2)
    }
}

impl Term {
    /// The term, if it is a bare name.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            TermKind::Name(name) => Some(name),
            _ => None,
        }
    }
}
