//! The variables of one item, and which are in scope. Each use of a named pattern has names of its own.

use crate::diagnostic::Span;
use crate::modifiers::{Family, Flags, Predicate};
use crate::ops::Op;
use crate::rules::{Literal, Slot};
use crate::scalar::Scalar;
use crate::syntax::{Definition, Term};

/// The constant, type or predicate that a reserved word stands for.
pub fn literal(word: &str) -> Option<Literal> {
    match word {
        "true" | "false" => Some(Literal::Bool(word == "true")),
        "nan" => Some(Literal::Float(word.to_owned())),
        "null" => Some(Literal::Null),
        "poison" => Some(Literal::Poison),
        _ if word.len() < 2 => None,
        _ => Scalar::from_name(word).map(Literal::Type).or_else(|| Predicate::from_word(word).map(Literal::Predicate)),
    }
}

/// For a constant of LLVM's that the language lacks, what to do instead. As a name it would match anything.
pub fn foreign_constant(word: &str) -> Option<&'static str> {
    match word {
        "undef" => Some("rules do not match or make `undef`; use `poison`"),
        "zeroinitializer" => Some("`0`, `0.0` and `null` are vectors of zeros too"),
        _ => None,
    }
}

/// What a word already means, if it cannot be a name.
pub fn reserved(word: &str) -> Option<&'static str> {
    match literal(word) {
        Some(Literal::Type(_)) => Some("a type"),
        Some(Literal::Predicate(_)) => Some("a predicate"),
        Some(_) => Some("a constant"),
        None if word == "_" => Some("the wildcard"),
        None if word.len() < 2 => None,
        None if word == "erase" || foreign_constant(word).is_some() => Some("a reserved word"),
        None if Flags::from_word(word).is_some() => Some("a flag"),
        None => Op::from_name(word).map(|_| "an operation"),
    }
}

#[derive(Clone, PartialEq)]
pub enum Role {
    Plain,
    Predicate(Family),
    /// The label of a set, which can be called.
    Label(Vec<Op>),
    /// A `variable`, which can be assigned.
    Variable,
}

struct Variable<'a> {
    context: usize,
    name: &'a str,
    span: Span,
    role: Role,
    read: bool,
}

/// One use of a named pattern.
struct Expansion<'a> {
    pattern: &'a Definition,
    arguments: &'a [Term],
    caller: usize,
}

#[derive(Default)]
pub struct Names<'a> {
    /// By slot. A name keeps one slot throughout, so both sides of `|` agree on it.
    variables: Vec<Variable<'a>>,
    in_scope: Vec<Slot>,
    expansions: Vec<Expansion<'a>>,
    /// Whose names are being read: 0 for the item's own, or 1 plus an index into `expansions`.
    pub context: usize,
}

impl<'a> Names<'a> {
    fn find(&self, context: usize, name: &str) -> Option<Slot> {
        let named = |variable: &Variable| variable.context == context && variable.name == name;
        self.variables.iter().position(named).map(|slot| slot as Slot)
    }

    /// The slot of a name in scope, which now counts as used.
    pub fn read(&mut self, name: &str) -> Option<Slot> {
        let slot = self.find(self.context, name).filter(|slot| self.in_scope.contains(slot))?;
        self.variables[usize::from(slot)].read = true;
        Some(slot)
    }

    pub fn bind(&mut self, name: &'a str, span: Span, role: Role) -> Slot {
        let slot = self.find(self.context, name).unwrap_or_else(|| {
            self.variables.push(Variable { context: self.context, name, span, role: Role::Plain, read: false });
            (self.variables.len() - 1) as Slot
        });
        match (&mut self.variables[usize::from(slot)].role, role) {
            (Role::Label(ops), Role::Label(more)) => ops.extend(more),
            (old, new) => *old = new,
        }
        self.in_scope.push(slot);
        slot
    }

    pub fn mark(&self) -> usize {
        self.in_scope.len()
    }

    /// Ends the scope of the names bound since `mark`, and returns them.
    pub fn forget(&mut self, mark: usize) -> Vec<Slot> {
        self.in_scope.split_off(mark)
    }

    pub fn since(&self, mark: usize) -> Vec<Slot> {
        self.in_scope[mark..].to_vec()
    }

    pub fn restore(&mut self, forgotten: Vec<Slot>) {
        self.in_scope.extend(forgotten);
    }

    pub fn contexts(&self) -> usize {
        self.expansions.len() + 1
    }

    pub fn context_of(&self, slot: Slot) -> usize {
        self.variables[usize::from(slot)].context
    }

    pub fn name(&self, slot: Slot) -> &'a str {
        self.variables[usize::from(slot)].name
    }

    pub fn span(&self, slot: Slot) -> Span {
        self.variables[usize::from(slot)].span
    }

    pub fn role(&self, slot: Slot) -> &Role {
        &self.variables[usize::from(slot)].role
    }

    pub fn spans(&self) -> Vec<Span> {
        self.variables.iter().map(|variable| variable.span).collect()
    }

    pub fn visible(&self) -> impl Iterator<Item = &'a str> {
        self.in_scope.iter().filter(|&&slot| self.context_of(slot) == self.context).map(|&slot| self.name(slot))
    }

    pub fn unused_predicates(&self) -> Vec<(&'a str, Span, Family)> {
        let unused = self.variables.iter().filter(|variable| variable.context == 0 && !variable.read);
        let predicate = |variable: &Variable<'a>| match variable.role {
            Role::Predicate(family) => Some((variable.name, variable.span, family)),
            _ => None,
        };
        unused.filter_map(predicate).collect()
    }

    /// The named patterns that are being written out, innermost first.
    pub fn open_patterns(&self) -> impl Iterator<Item = &'a Definition> {
        std::iter::successors(self.expansion(self.context), |open| self.expansion(open.caller)).map(|open| open.pattern)
    }

    /// A context for one use of `pattern`.
    pub fn expand(&mut self, pattern: &'a Definition, arguments: &'a [Term]) -> usize {
        self.expansions.push(Expansion { pattern, arguments, caller: self.context });
        self.expansions.len()
    }

    fn expansion(&self, context: usize) -> Option<&Expansion<'a>> {
        self.expansions.get(context.checked_sub(1)?)
    }

    /// For a parameter of the named pattern being written out: its argument, and that argument's context.
    pub fn argument(&self, name: &str) -> Option<(&'a Term, usize)> {
        let expansion = self.expansion(self.context)?;
        let index = expansion.pattern.parameters.iter().position(|parameter| parameter.text == name)?;
        Some((expansion.arguments.get(index)?, expansion.caller))
    }

    /// The slot and operations of the set that `name` labels.
    pub fn label(&mut self, name: &str) -> Option<(Slot, Vec<Op>)> {
        if let Some(slot) = self.read(name) {
            let Role::Label(ops) = self.role(slot) else { return None };
            return Some((slot, ops.clone()));
        }
        let (argument, caller) = self.argument(name)?;
        let inner = std::mem::replace(&mut self.context, caller);
        let label = argument.name().and_then(|outer| self.label(outer));
        self.context = inner;
        label
    }
}
