//! Terms as patterns.

use super::Resolver;
use super::call::Callee;
use super::items::Namespace;
use super::names::{self, Role};
use crate::builtins::Builtin;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::modifiers::{Family, Flags};
use crate::ops::Op;
use crate::rules::{Literal, OperationPattern, Pattern, PatternKind, Slot};
use crate::scalar::Scalar;
use crate::syntax::{Call, Definition, Infix, Name, Term, TermKind};

/// What a pattern is matched against, where that changes how a word is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Value,
    Type,
    /// The type after `:`, where `i32` matches vectors of it too.
    Annotation,
    Predicate(Family),
    Any,
}

/// The names that every alternative of a pattern gives to its root, and to exactly one direct operand of it.
#[derive(Default)]
pub struct RootNames {
    pub whole: Vec<Slot>,
    pub operands: Vec<Slot>,
}

impl RootNames {
    pub fn of(pattern: &Pattern) -> RootNames {
        let operands = |kind: &PatternKind| {
            let PatternKind::Operation(operation) = kind else { return Vec::new() };
            let all: Vec<Slot> = operation.operands.iter().flat_map(whole).collect();
            all.iter().copied().filter(|slot| all.iter().filter(|&other| other == slot).count() == 1).collect()
        };
        RootNames { whole: whole(pattern), operands: in_every_alternative(pattern, &operands) }
    }
}

fn whole(pattern: &Pattern) -> Vec<Slot> {
    in_every_alternative(pattern, &|kind| match kind {
        PatternKind::Bind(slot) | PatternKind::Same(slot) => vec![*slot],
        _ => Vec::new(),
    })
}

fn in_every_alternative(pattern: &Pattern, leaf: &dyn Fn(&PatternKind) -> Vec<Slot>) -> Vec<Slot> {
    let (PatternKind::Both(pair) | PatternKind::Either(pair)) = &pattern.kind else { return leaf(&pattern.kind) };
    let [mut left, right] = pair.each_ref().map(|side| in_every_alternative(side, leaf));
    match pattern.kind {
        PatternKind::Both(_) => left.extend(right),
        _ => left.retain(|slot| right.contains(slot)),
    }
    left
}

fn both(left: Pattern, right: Pattern) -> PatternKind {
    match (&left.kind, &right.kind) {
        (PatternKind::Any, _) => right.kind,
        (_, PatternKind::Any) => left.kind,
        _ => PatternKind::Both(Box::new([left, right])),
    }
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn pattern(&mut self, term: &'a Term, position: Position) -> Pattern {
        let span = term.span;
        if !self.has_room() {
            return Pattern { span, kind: PatternKind::Any };
        }
        let kind = match &term.kind {
            TermKind::Name(word) if let Some(value) = self.param_pattern(word, span, position) => return value,
            TermKind::Name(word) => self.word(word, span, position),
            TermKind::Integer(number) => PatternKind::Literal(Literal::Integer(number.clone())),
            TermKind::Float(digits) => PatternKind::Literal(Literal::Float(digits.clone())),
            TermKind::Const(name) => {
                let constant = Pattern { span, kind: PatternKind::Constant };
                both(constant, Pattern { span, kind: self.word(&name.text, name.span, Position::Any) })
            }
            TermKind::Group(inner) => return self.pattern(inner, position),
            TermKind::List(lanes) => PatternKind::List(self.patterns(lanes)),
            TermKind::Tuple(parts) => {
                PatternKind::Tuple(parts.iter().map(|part| self.pattern(part, Position::Any)).collect())
            }
            TermKind::Call(call) => self.pattern_call(call, span, position),
            TermKind::Infix(Infix::At, pair) => {
                both(self.pattern(&pair[0], position), self.pattern(&pair[1], position))
            }
            TermKind::Infix(Infix::Typed, pair) => {
                let value = self.pattern(&pair[0], Position::Value);
                let ty = self.pattern(&pair[1], Position::Annotation);
                both(value, Pattern { span: ty.span, kind: PatternKind::Typed(Box::new(ty)) })
            }
            TermKind::Infix(Infix::Either, pair) => self.either(pair, position),
            TermKind::Rest => self.not_a_pattern(term, "`..` stands only for the last operands of an operation"),
            _ => self.not_a_pattern(term, "name operations, as in `add(x, 1)`, and test the rest in an `if` clause"),
        };
        Pattern { span, kind }
    }

    /// The name of a `param` matches its value. A bundled one gives way, so that adding one changes no user's pattern.
    fn param_pattern(&mut self, name: &str, span: Span, position: Position) -> Option<Pattern> {
        let (_, param) = self.param(name, span)?;
        if self.items.is_bundled_for(span.file, param.name.span.file) {
            return None;
        }
        let is_literal = match &param.body.kind {
            TermKind::Name(word) => names::literal(word).is_some(),
            kind => matches!(kind, TermKind::Integer(_) | TermKind::Float(_)),
        };
        if is_literal {
            return Some(self.pattern(&param.body, position));
        }
        let message = format!("the parameter `{name}` is computed, and a pattern takes only a literal");
        self.error(span, message, format!("match `const c`, and add `if c == {name}`"));
        Some(Pattern { span, kind: PatternKind::Any })
    }

    fn patterns(&mut self, terms: &'a [Term]) -> Vec<Pattern> {
        terms.iter().map(|term| self.pattern(term, Position::Value)).collect()
    }

    fn not_a_pattern(&mut self, term: &'a Term, help: &str) -> PatternKind {
        self.error(term.span, "this is not a pattern", help);
        match &term.kind {
            TermKind::Infix(_, pair) => drop(self.patterns(&**pair)),
            TermKind::Not(inner) | TermKind::Negate(inner) => drop(self.pattern(inner, Position::Any)),
            _ => {}
        }
        PatternKind::Any
    }

    fn word(&mut self, word: &'a str, span: Span, position: Position) -> PatternKind {
        let family = if let Position::Predicate(family) = position { Some(family) } else { None };
        let predicate = family.and_then(|family| family.predicate(word)).map(Literal::Predicate);
        match predicate.or_else(|| self.literal(word, span)) {
            Some(Literal::Type(scalar @ (Scalar::Int(_) | Scalar::Float(_)))) if position == Position::Annotation => {
                PatternKind::LanesOf(scalar)
            }
            Some(literal) => PatternKind::Literal(literal),
            None if word == "_" => PatternKind::Any,
            None => self.variable(word, span, position, family.map_or(Role::Plain, Role::Predicate)),
        }
    }

    pub(super) fn literal(&mut self, word: &str, span: Span) -> Option<Literal> {
        let literal = names::literal(word)?;
        if matches!(literal, Literal::Type(scalar) if !scalar.is_supported()) {
            self.error(span, format!("`{word}` is too wide"), format!("rules reach up to `i{}`", limits::INT_BITS));
        }
        Some(literal)
    }

    fn variable(&mut self, name: &'a str, span: Span, position: Position, role: Role) -> PatternKind {
        if let Some(slot) = self.names.read(name) {
            return PatternKind::Same(slot);
        }
        let Some((argument, caller)) = self.names.argument(name) else {
            self.check_new_name(name, span, position);
            return PatternKind::Bind(self.names.bind(name, span, role));
        };
        // A plain name stands in for the parameter. Anything else needs the parameter too, to hold it to one value.
        let is_param = |word: &str| matches!(self.items.find_named(Namespace::Def, word, argument.span), Ok(Some((_, def))) if def.is_param);
        let outer = argument.name().filter(|word| names::reserved(word).is_none() && !is_param(word));
        let own = outer.is_none().then(|| PatternKind::Bind(self.names.bind(name, span, role.clone())));
        let inner = std::mem::replace(&mut self.names.context, caller);
        let given = match outer {
            Some(outer) => Pattern { span: argument.span, kind: self.variable(outer, argument.span, position, role) },
            None => self.pattern(argument, position),
        };
        self.names.context = inner;
        both(Pattern { span, kind: own.unwrap_or(PatternKind::Any) }, given)
    }

    fn check_new_name(&mut self, name: &str, span: Span, position: Position) {
        let capitalised = name.starts_with(|letter: char| letter.is_ascii_uppercase());
        match position {
            Position::Type | Position::Annotation if !capitalised => {
                let flags = (Flags::INBOUNDS | Flags::NUW).words();
                let words = ["half", "bfloat", "float", "double", "ptr"].into_iter().chain(flags.iter().map(|w| &**w));
                let help = "types look like `i32`, `float` and `ptr(3)`; a type variable is capitalised";
                self.report(Diagnostic::error(span, format!("`{name}` is not a type")).suggest(name, words, help));
            }
            Position::Value if capitalised => {
                let message = format!("`{name}` is capitalised, so it is a type variable, but a value stands here");
                self.error(span, message, format!("write `{}`, or `_: {name}`", name.to_lowercase()));
            }
            _ => self.reject_reserved(name, span),
        }
    }

    fn either(&mut self, pair: &'a [Term; 2], position: Position) -> PatternKind {
        let (scope, contexts) = (self.names.mark(), self.names.contexts());
        let left = self.pattern(&pair[0], position);
        let left_names = self.names.forget(scope);
        let right = self.pattern(&pair[1], position);
        let right_names = self.names.since(scope);
        for (names, others, lacking) in [(&left_names, &right_names, &right), (&right_names, &left_names, &left)] {
            let shared = |slot: &&Slot| self.names.context_of(**slot) < contexts;
            if let Some(&slot) = names.iter().filter(shared).find(|slot| !others.contains(slot)) {
                let name = self.names.name(slot);
                let error = Diagnostic::error(lacking.span, format!("this alternative does not bind `{name}`"));
                let error = error.related(self.names.span(slot), "the other binds it here");
                self.report(error.help("both sides of `|` bind the same names; write `_` for what is not needed"));
            }
        }
        self.names.restore(left_names);
        PatternKind::Either(Box::new([left, right]))
    }

    fn pattern_call(&mut self, call: &'a Call, span: Span, position: Position) -> PatternKind {
        let kind = match self.callee(call, Namespace::Pattern) {
            Callee::Operations(ops, label) => Some(self.operation(call, span, ops, label)),
            Callee::Item(_, pattern) => self.expand(call, pattern, position),
            Callee::Other(name) => self.built_in(call, name),
            Callee::Faulty => None,
        };
        // After a fault, the names in it are still bound, so that their uses are no further faults.
        kind.unwrap_or_else(|| {
            let modifiers = call.modifiers.iter().map(|modifier| &modifier.term);
            let modifiers = modifiers.filter(|term| term.name().is_none_or(|word| names::reserved(word).is_none()));
            for term in modifiers.chain(&call.arguments).filter(|term| !matches!(term.kind, TermKind::Rest)) {
                self.pattern(term, Position::Any);
            }
            if let Some(label) = &call.callee.label {
                self.names.bind(&label.text, label.span, Role::Label(Vec::new()));
            }
            PatternKind::Any
        })
    }

    fn expand(&mut self, call: &'a Call, pattern: &'a Definition, position: Position) -> Option<PatternKind> {
        if !self.takes(call, pattern.parameters.iter().map(|parameter| parameter.text.as_str())) {
            return None;
        }
        if self.names.open_patterns().any(|open| std::ptr::eq(open, pattern)) {
            let message = format!("the pattern `{}` contains itself", pattern.name.text);
            self.error(call.callee.span, message, "a pattern cannot recurse, but a `def` that uses `is` can");
            return None;
        } else if self.names.open_patterns().count() >= limits::NESTING {
            let message = format!("named patterns are nested more than {} deep in this", limits::NESTING);
            self.error(self.item, message, "write some of them out");
            return None;
        }
        let context = self.names.expand(pattern, &call.arguments);
        let caller = std::mem::replace(&mut self.names.context, context);
        let body = self.pattern(&pattern.body, position);
        self.names.context = caller;
        Some(body.kind)
    }

    fn built_in(&mut self, call: &'a Call, name: &Name) -> Option<PatternKind> {
        let arguments = call.arguments.as_slice();
        match (name.text.as_str(), Builtin::from_name(&name.text)) {
            ("address", _) => self.takes(call, ["base", "offset"].into_iter()).then(|| {
                PatternKind::Address(Box::new([0, 1].map(|index| self.pattern(&arguments[index], Position::Value))))
            }),
            ("based_on", _) => self.takes(call, ["object"].into_iter()).then(|| {
                let scope = self.names.mark();
                let object = self.pattern(&arguments[0], Position::Value);
                self.names.forget(scope);
                PatternKind::BasedOn(Box::new(object))
            }),
            ("phi", _) => self.phi(call),
            (_, Some(builtin @ (Builtin::Int | Builtin::Pointer | Builtin::Vector | Builtin::Array))) => {
                self.takes(call, builtin.info().parameters.iter().map(|parameter| parameter.0)).then(|| {
                    let parts = arguments.iter().zip([Position::Any, Position::Type]);
                    PatternKind::Constructor(builtin, parts.map(|(term, at)| self.pattern(term, at)).collect())
                })
            }
            _ => {
                self.unknown_callee(name, Namespace::Pattern);
                None
            }
        }
    }

    /// The order of a phi's operands means nothing, so a pattern does not name them.
    fn phi(&mut self, call: &Call) -> Option<PatternKind> {
        if !call.modifiers.is_empty() || !matches!(call.arguments[..], [Term { kind: TermKind::Rest, .. }]) {
            let help = "name it, as in `p @ phi(..)`, and look at its inputs with `all(v in p, CONDITION)`";
            self.error(call.callee.span, "a phi is matched as `phi(..)`", help);
            return None;
        }
        let (flags, label, predicate, held, operands) = Default::default();
        let phi = OperationPattern { ops: vec![Op::PHI], label, flags, predicate, held, operands, rest: true };
        Some(PatternKind::Operation(Box::new(phi)))
    }

    fn operation(&mut self, call: &'a Call, span: Span, ops: Vec<Op>, again: Option<Slot>) -> PatternKind {
        let modifiers = self.modifiers(call, &ops);
        if let Some((_, [source, ..])) = modifiers.copied.first() {
            self.error(source.span, "a pattern cannot copy flags", "`from` belongs in a result");
        }
        if let Some(bytes) = modifiers.alignment {
            self.error(bytes.span, "a pattern cannot have an alignment", "ask for it with `alignment(access)`");
        }
        let label = call.callee.label.as_ref();
        let label = label.map(|name| self.variable(&name.text, name.span, Position::Any, Role::Label(ops.clone())));
        let label = label.or(again.map(PatternKind::Same)).map(|kind| Pattern { span: call.callee.span, kind });
        let predicate = modifiers.predicate.map(|(term, family)| self.pattern(term, Position::Predicate(family)));

        let (mut arguments, mut held) = (call.arguments.as_slice(), modifiers.held);
        let rest = arguments.last().is_some_and(|last| matches!(last.kind, TermKind::Rest));
        arguments = &arguments[..arguments.len() - usize::from(rest)];
        if ops == [Op::ALLOCA] && arguments.len() == 1 {
            held = arguments.split_off_first();
        }
        self.check_arity(&ops, span, arguments.len(), rest);
        let held = held.map(|ty| self.pattern(ty, Position::Type));
        let (operands, flags) = (self.patterns(arguments), modifiers.flags);
        PatternKind::Operation(Box::new(OperationPattern { ops, label, flags, predicate, held, operands, rest }))
    }
}
