//! Syntax to rules: finds what each name means, and writes out named patterns.
//!
//! After a fault it goes on with a stand-in, so that one run reports every fault; the item is then left out.

mod call;
mod expr;
mod items;
mod local;
mod names;
mod pattern;

use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::limits;
use crate::load::Sources;
use crate::ops::Op;
use crate::ops::Traits;
use crate::rules::{Arm, ArmResult, Clause, Def, EachUse, Expr, Phase, Program, Rule, Slot, Target};
use crate::syntax::{self, Arms, Definition, File, ItemKind, Name, Term};
use items::{Items, Namespace};
use names::{Names, Role};
use pattern::Position;
pub use pattern::RootNames;
use rustc_hash::FxHashMap;

pub fn resolve(sources: &Sources, files: &[File], diagnostics: &mut Diagnostics) -> Program {
    let items = Items::collect(sources, files, diagnostics);
    let mut program = Program::default();
    for pattern in items.patterns() {
        Resolver::new(&items, pattern.name.span, diagnostics).named_pattern(pattern);
    }
    for item in files.iter().flat_map(|file| &file.items) {
        if let ItemKind::Def(def) = &item.kind {
            program.defs.push(Resolver::new(&items, def.name.span, diagnostics).def(def, &item.doc));
        }
    }
    for &file in &sources.roots {
        let mut seen: FxHashMap<&str, Span> = FxHashMap::default();
        for item in &files[file as usize].items {
            let ItemKind::Rule(rule) = &item.kind else { continue };
            if diagnostics.is_full() {
                break;
            }
            if let Some(first) = seen.insert(&rule.name.text, rule.name.span) {
                diagnostics.push(items::defined_twice("rule", &rule.name, first));
            }
            if let Some(rule) = Resolver::new(&items, rule.name.span, diagnostics).rule(rule, &item.doc) {
                program.rules.push(Rule { crosses_lanes: program.mentions(&rule, Traits::CONVERGENT), ..rule });
            }
        }
    }
    program
}

/// Resolves one rule, def or named pattern.
struct Resolver<'a, 'd> {
    items: &'a Items<'a>,
    diagnostics: &'d mut Diagnostics,
    /// The item's name.
    item: Span,
    failed: bool,
    names: Names<'a>,
    terms: usize,
    /// What `with` may name in the arm at hand.
    root: pattern::RootNames,
}

impl<'a, 'd> Resolver<'a, 'd> {
    fn new(items: &'a Items<'a>, item: Span, diagnostics: &'d mut Diagnostics) -> Self {
        Resolver {
            items,
            diagnostics,
            item,
            failed: false,
            names: Names::default(),
            terms: 0,
            root: Default::default(),
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.terms <= limits::TERMS && !self.diagnostics.is_full() {
            self.diagnostics.push(diagnostic);
        }
        self.failed = true;
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(span, message).help(help));
    }

    /// Counts one more term, and says whether to go on: the item is within its limit, and faults are still reported.
    fn has_room(&mut self) -> bool {
        if self.terms == limits::TERMS {
            let message = format!("this has more than {} terms once its named patterns are written out", limits::TERMS);
            self.error(self.item, message, "split it into several rules or defs");
        }
        self.terms += 1;
        let has_room = self.terms <= limits::TERMS && !self.diagnostics.is_full();
        self.failed |= !has_room;
        has_room
    }

    fn rule(mut self, rule: &'a syntax::Rule, doc: &str) -> Option<Rule> {
        let target = rule.target.as_ref().and_then(|name| self.one_of("target", name, &Target::ALL, Target::name));
        let phase = rule.phase.as_ref().and_then(|name| self.one_of("phase", name, &Phase::ALL, Phase::name));
        if rule.trusted.as_ref().is_some_and(|reason| reason.trim().is_empty()) {
            self.error(rule.name.span, "`trusted` needs a reason", "say between the quotes why the rule is right");
        }
        let arm = self.arm(&rule.arm, None);
        self.reject_unused_predicates();
        let (name, span, trusted) = (rule.name.text.clone(), rule.name.span, rule.trusted.clone());
        let slots = self.names.spans();
        (!self.failed).then(|| Rule {
            name,
            span,
            doc: doc.to_owned(),
            target,
            phase,
            trusted,
            crosses_lanes: false,
            slots,
            arm,
        })
    }

    /// The one of `all` that a word in a rule's heading names.
    fn one_of<T: Copy>(&mut self, what: &str, name: &Name, all: &[T], word: fn(T) -> &'static str) -> Option<T> {
        let found = all.iter().copied().find(|&one| word(one) == name.text);
        if found.is_none() {
            let mut known: Vec<&str> = all.iter().copied().map(word).collect();
            let (words, last) = (known.clone(), known.pop().unwrap_or_default());
            let error = Diagnostic::error(name.span, format!("there is no {what} `{}`", name.text));
            self.report(error.suggest(&name.text, words, &format!("the {what}s are {} and {last}", known.join(", "))));
        }
        found
    }

    /// A def with a dotted name gives the meaning of that intrinsic.
    fn check_meaning(&mut self, def: &Definition) {
        let Name { text, span } = &def.name;
        let Some(op) = Op::from_name(text) else {
            let error = Diagnostic::error(*span, format!("there is no intrinsic `{text}`"));
            return self.report(error.suggest(
                text,
                Op::all().map(|op| -> &str { op.name() }),
                "leave out any suffix for its types",
            ));
        };
        if !op.effects().is_empty() {
            let help = "a def can say only what one thread computes from the operands";
            self.error(*span, format!("`{text}` accesses memory or other lanes"), help);
        } else if !op.signature().takes(def.parameters.len()) {
            let count = op.signature().operands.len();
            self.error(*span, format!("`{text}` has {count} operands"), "give the def a parameter for each");
        }
    }

    fn def(mut self, def: &'a Definition, doc: &str) -> Def {
        if def.name.text.contains('.') {
            self.check_meaning(def);
        }
        for parameter in &def.parameters {
            self.declare(parameter, Role::Plain);
        }
        let body = self.expr(&def.body);
        self.reject_unused_predicates();
        let (name, span, parameters) = (def.name.text.clone(), def.name.span, def.parameters.len());
        let body = (!self.failed).then_some(body);
        Def { name, span, doc: doc.to_owned(), parameters, slots: self.names.spans(), body, is_param: def.is_param }
    }

    /// Looks for faults in a named pattern, whether or not a rule uses it.
    fn named_pattern(mut self, pattern: &'a Definition) {
        self.pattern(&pattern.body, Position::Any);
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            if !self.has_room() {
                break;
            } else if let Some(first) = pattern.parameters[..index].iter().find(|other| other.text == parameter.text) {
                self.report(items::defined_twice("parameter", parameter, first.span));
            } else if self.names.read(&parameter.text).is_none() && !self.failed {
                let message = format!("the pattern does not bind its parameter `{}`", parameter.text);
                self.error(parameter.span, message, "use it in the pattern, or remove it");
            }
        }
        self.reject_unused_predicates();
    }

    /// An arm of an `each use` has the clauses that it shares with others, which come before its own.
    fn arm(&mut self, arm: &'a syntax::Arm, shared: Option<&[&'a syntax::Clause]>) -> Arm {
        let scope = self.names.mark();
        let pattern = self.pattern(&arm.pattern, Position::Value);
        self.root = pattern::RootNames::of(&pattern);
        let clauses = shared.unwrap_or_default().iter().copied().chain(&arm.clauses);
        let clauses = clauses.map(|clause| self.clause(clause)).collect();
        let result = match &arm.result {
            syntax::ArmResult::Term(term) => ArmResult::Expr(self.expr(term)),
            syntax::ArmResult::EachUse { span, variables, subject, arms } => {
                if shared.is_some() {
                    self.error(subject.span, "`each use` does not nest", "give the inner one a rule of its own");
                }
                let subject = self.root_name(&subject.text, subject.span, "`each use of`");
                let variables = variables.iter().map(|(name, ty)| self.binding(name, ty, Role::Variable)).collect();
                let arms = self.arms(arms, &[]);
                ArmResult::EachUse(EachUse { span: *span, variables, subject, arms })
            }
        };
        self.names.forget(scope);
        Arm { span: arm.span, pattern, clauses, result }
    }

    fn arms(&mut self, entries: &'a [Arms], shared: &[&'a syntax::Clause]) -> Vec<Arm> {
        let mut arms = Vec::new();
        for entry in entries {
            match entry {
                Arms::One(arm) => arms.push(self.arm(arm, Some(shared))),
                Arms::Sharing(more, inner) => {
                    arms.extend(self.arms(inner, &Vec::from_iter(shared.iter().copied().chain(more))));
                }
            }
        }
        arms
    }

    fn clause(&mut self, clause: &'a syntax::Clause) -> Clause {
        match clause {
            syntax::Clause::If(term) => Clause::If(self.condition(term)),
            syntax::Clause::Let(names, value) => match names.name() {
                Some(name) => {
                    let value = self.expr(value);
                    Clause::Let(self.declare_named(name, names.span, Role::Plain), value)
                }
                None => Clause::If(self.destructuring(names, value)),
            },
        }
    }

    fn binding(&mut self, name: &'a Name, value: &'a Term, role: Role) -> (Slot, Expr) {
        let value = self.expr(value);
        (self.declare(name, role), value)
    }

    /// Introduces a name that is not bound by matching.
    fn declare(&mut self, name: &'a Name, role: Role) -> Slot {
        self.declare_named(&name.text, name.span, role)
    }

    fn declare_named(&mut self, name: &'a str, span: Span, role: Role) -> Slot {
        if !self.has_room() {
            return 0;
        }
        self.reject_reserved(name, span);
        if let Some(slot) = self.names.read(name) {
            let error = Diagnostic::error(span, format!("`{name}` is already bound"));
            self.report(error.related(self.names.span(slot), "here").help("choose another name"));
        }
        self.names.bind(name, span, role)
    }

    fn reject_reserved(&mut self, name: &str, span: Span) {
        if let Some(what) = names::reserved(name) {
            let help = names::foreign_constant(name).unwrap_or("choose another name");
            self.error(span, format!("`{name}` is {what}, so it cannot name a value"), help);
        }
    }

    /// The slot of a name that must stand for the whole of the arm's pattern.
    fn root_name(&mut self, name: &'a str, span: Span, form: &str) -> Slot {
        let slot = self.slot(name, span);
        if slot.is_some_and(|slot| !self.root.whole.contains(&slot)) {
            let message = format!("{form} applies to the root of the pattern, and `{name}` is not the root");
            self.error(span, message, "name the root in the rule's pattern, as in `access @ load(p)`");
        }
        slot.unwrap_or_default()
    }

    /// The `param` that a bare name stands for, unless a variable has that name.
    fn param(&mut self, name: &str, span: Span) -> Option<(u32, &'a Definition)> {
        if self.names.read(name).is_some() || self.names.argument(name).is_some() {
            return None;
        }
        match self.items.find_named(Namespace::Def, name, span) {
            Ok(found) => found.filter(|(_, def)| def.is_param),
            Err(ambiguous) if self.items.params(span.file).any(|param| param == name) => {
                self.report(ambiguous);
                None
            }
            Err(_) => None,
        }
    }

    /// The slot of a name that must be bound already.
    fn slot(&mut self, name: &'a str, span: Span) -> Option<Slot> {
        let slot = self.names.read(name);
        if slot.is_none() {
            let error = Diagnostic::error(span, format!("`{name}` is not bound"));
            let known = self.names.visible().chain(self.items.params(span.file));
            let error = error.suggest(name, known, "bind it in the pattern, or with `let`");
            self.report(error);
        }
        slot
    }

    /// A predicate variable that nothing reads is most likely a misspelt predicate.
    fn reject_unused_predicates(&mut self) {
        for (name, span, family) in self.names.unused_predicates() {
            let error = Diagnostic::error(span, format!("`{name}` is no predicate, and is not used as a variable"));
            self.report(error.suggest(name, family.words().iter().copied(), "write `_` to match any predicate"));
        }
    }
}
