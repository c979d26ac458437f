//! Every name that an item writes, with what its place makes of it. This needs only syntax, so it works in an item
//! that has errors.

use crate::diagnostic::Span;
use crate::syntax::{Arm, ArmResult, Arms, Callee, Clause, Infix, Item, ItemKind, Name, Term, TermKind};

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// A variable, or a reserved word.
    Word,
    Parameter,
    /// The name that a `let` binds.
    Let,
    /// One of the names that a callee spells.
    Called {
        callee: &'a Callee,
        in_pattern: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub text: &'a str,
    pub span: Span,
    pub role: Role<'a>,
    /// The arm of an `each use` that it is in. Names that one arm binds are not another's.
    pub arm: Option<Span>,
}

#[derive(Default)]
struct Collector<'a> {
    mentions: Vec<Mention<'a>>,
    arm: Option<Span>,
}

/// In source order.
pub fn mentions(item: &Item) -> Vec<Mention<'_>> {
    let mut collector = Collector::default();
    match &item.kind {
        ItemKind::Use(_) => {}
        ItemKind::Def(definition) | ItemKind::Pattern(definition) => {
            collector.names(&definition.parameters, Role::Parameter);
            collector.term(&definition.body, matches!(item.kind, ItemKind::Pattern(_)));
        }
        ItemKind::Rule(rule) => collector.arm(&rule.arm),
    }
    collector.mentions
}

impl<'a> Collector<'a> {
    fn names(&mut self, names: impl IntoIterator<Item = &'a Name>, role: Role<'a>) {
        let arm = self.arm;
        self.mentions.extend(names.into_iter().map(|Name { text, span }| Mention { text, span: *span, role, arm }));
    }

    fn field(&mut self, name: &'a Name, value: &'a Term) {
        self.names([name], Role::Word);
        self.term(value, false);
    }

    fn arm(&mut self, arm: &'a Arm) {
        self.term(&arm.pattern, true);
        self.clauses(&arm.clauses);
        match &arm.result {
            ArmResult::Term(term) => self.term(term, false),
            ArmResult::EachUse { variables, subject, arms, .. } => {
                variables.iter().for_each(|(name, ty)| self.field(name, ty));
                self.names([subject], Role::Word);
                arms.iter().for_each(|arms| self.arms(arms));
            }
        }
    }

    fn arms(&mut self, arms: &'a Arms) {
        match arms {
            Arms::One(arm) => {
                self.arm = Some(arm.span);
                self.arm(arm);
                self.arm = None;
            }
            Arms::Sharing(clauses, arms) => {
                self.clauses(clauses);
                arms.iter().for_each(|arms| self.arms(arms));
            }
        }
    }

    fn clauses(&mut self, clauses: &'a [Clause]) {
        for clause in clauses {
            if let Clause::Let(names, _) = clause {
                self.binder(names);
            }
            let (Clause::If(value) | Clause::Let(_, value)) = clause;
            self.term(value, false);
        }
    }

    fn binder(&mut self, names: &'a Term) {
        match &names.kind {
            TermKind::Name(text) => {
                self.mentions.push(Mention { text, span: names.span, role: Role::Let, arm: self.arm })
            }
            TermKind::Tuple(parts) => parts.iter().for_each(|part| self.term(part, true)),
            _ => {}
        }
    }

    fn terms(&mut self, terms: &'a [Term], in_pattern: bool) {
        terms.iter().for_each(|term| self.term(term, in_pattern));
    }

    fn term(&mut self, term: &'a Term, in_pattern: bool) {
        match &term.kind {
            TermKind::Integer(_) | TermKind::Float(_) | TermKind::Text(_) | TermKind::Rest => {}
            TermKind::Name(text) => {
                self.mentions.push(Mention { text, span: term.span, role: Role::Word, arm: self.arm })
            }
            TermKind::Const(name) => self.names([name], Role::Word),
            TermKind::Group(inner) | TermKind::Not(inner) | TermKind::Negate(inner) => self.term(inner, in_pattern),
            TermKind::List(terms) | TermKind::Tuple(terms) => self.terms(terms, in_pattern),
            TermKind::Let(parts) => {
                self.binder(&parts[0]);
                self.terms(&parts[1..], in_pattern);
            }
            TermKind::Over(over) => {
                self.names([&over.item], Role::Word);
                [&over.from]
                    .into_iter()
                    .chain(&over.to)
                    .chain(&over.arguments)
                    .for_each(|it| self.term(it, in_pattern));
            }
            TermKind::If(terms) => self.terms(&**terms, in_pattern),
            TermKind::Infix(infix, pair) => {
                self.term(&pair[0], in_pattern);
                self.term(&pair[1], in_pattern || *infix == Infix::Is);
            }
            TermKind::With(subject, changes) => {
                self.term(subject, in_pattern);
                changes.iter().for_each(|(name, value)| self.field(name, value));
            }
            TermKind::Call(call) => {
                self.names(&call.callee.label, Role::Word);
                self.names(&call.callee.names, Role::Called { callee: &call.callee, in_pattern });
                for modifier in &call.modifiers {
                    self.term(&modifier.term, in_pattern);
                    self.names(&modifier.from, Role::Word);
                }
                self.terms(&call.arguments, in_pattern);
            }
        }
    }
}

impl Mention<'_> {
    pub fn is_called(&self) -> bool {
        matches!(self.role, Role::Called { .. })
    }
}
