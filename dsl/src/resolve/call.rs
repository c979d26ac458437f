//! What calls in patterns and in expressions have in common: the callee, its arity and its modifiers.

use super::Resolver;
use super::items::Namespace;
use crate::builtins::Builtin;
use crate::diagnostic::{Diagnostic, Span};
use crate::modifiers::{Family, Flags};
use crate::ops::{Op, Traits};
use crate::rules::Slot;
use crate::syntax::{Call, Definition, Modifier, Name, Term, TermKind};

pub enum Callee<'a> {
    /// Operations; with a slot, the one of them that its label matched.
    Operations(Vec<Op>, Option<Slot>),
    Item(u32, &'a Definition),
    /// A name that is neither.
    Other(&'a Name),
    /// Already reported.
    Faulty,
}

/// A call's modifiers, sorted by what they are.
#[derive(Default)]
pub struct Modifiers<'a> {
    pub flags: Flags,
    pub copied: Vec<(Flags, &'a [Name])>,
    pub predicate: Option<(&'a Term, Family)>,
    pub held: Option<&'a Term>,
    pub alignment: Option<&'a Term>,
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn callee(&mut self, call: &'a Call, namespace: Namespace) -> Callee<'a> {
        if let ([name], None) = (call.callee.names.as_slice(), &call.callee.label) {
            if let Some(op) = Op::from_name(&name.text) {
                return Callee::Operations(vec![op], None);
            }
            if let Some((slot, ops)) = self.names.label(&name.text) {
                return if ops.is_empty() { Callee::Faulty } else { Callee::Operations(ops, Some(slot)) };
            }
            return match self.items.find(namespace, name) {
                Ok(Some((index, definition))) => Callee::Item(index, definition),
                Ok(None) => Callee::Other(name),
                Err(error) => {
                    self.report(error);
                    Callee::Faulty
                }
            };
        }
        let mut ops = Vec::new();
        for name in &call.callee.names {
            match Op::from_name(&name.text) {
                Some(op) => ops.push(op),
                None => self.report(unknown_operation(name, Op::all().map(Op::name))),
            }
        }
        if ops.len() < call.callee.names.len() { Callee::Faulty } else { Callee::Operations(ops, None) }
    }

    pub(super) fn unknown_callee(&mut self, name: &Name, namespace: Namespace) {
        if self.items.may_be_broken(name) {
            self.failed = true;
            return;
        }
        let (text, span) = (name.text.as_str(), name.span);
        let defined_as = |other: Namespace| matches!(self.items.find(other, name), Ok(Some(_)));
        if namespace == Namespace::Pattern && (defined_as(Namespace::Def) || Builtin::from_name(text).is_some()) {
            let help = "bind a name here, and test it in an `if` clause";
            return self.error(span, format!("`{text}` is a function, not a pattern"), help);
        }
        if namespace == Namespace::Def && (defined_as(Namespace::Pattern) || VIEWS.contains(&text)) {
            let help = format!("test for it with `x is {text}(...)`, or write a `def` of the same name");
            return self.error(span, format!("`{text}` is a pattern, not a function"), help);
        }
        let special: Vec<&str> = match namespace {
            Namespace::Pattern => VIEWS.to_vec(),
            Namespace::Def => Builtin::ALL.iter().map(|builtin| builtin.info().name).collect(),
        };
        let known =
            Op::all().map(|op| -> &str { op.name() }).chain(special).chain(self.items.names(namespace, span.file));
        let error = unknown_operation(name, known);
        self.report(error);
    }

    /// Checks a call of something that takes no modifiers and exactly these parameters.
    pub(super) fn takes<'n>(&mut self, call: &Call, parameters: impl ExactSizeIterator<Item = &'n str>) -> bool {
        let (name, wanted) = (&call.callee.names[0].text, parameters.len());
        if let Some(modifier) = call.modifiers.first() {
            self.error(modifier.term.span, format!("`{name}` takes no flags"), "only operations do");
        }
        if wanted != call.arguments.len() {
            let message = format!("`{name}` takes {}, not {}", count(wanted, "argument"), call.arguments.len());
            self.error(call.callee.span, message, format!("it is `{name}({})`", Vec::from_iter(parameters).join(", ")));
        }
        wanted == call.arguments.len()
    }

    pub(super) fn check_arity(&mut self, ops: &[Op], span: Span, given: usize, rest: bool) {
        let fits = |op: &Op| op.signature().takes(given) || rest && given < op.signature().operands.len();
        if let Some(op) = ops.iter().find(|op| !fits(op)) {
            let signature = op.signature();
            let least = if signature.rest.is_some() { "at least " } else { "" };
            let wanted = count(signature.operands.len(), "operand");
            let help = "operands are in LLVM's order; in a pattern `_` stands for one and `..` for the rest";
            self.error(span, format!("`{}` takes {least}{wanted}, not {given}", op.name()), help);
        }
    }

    pub(super) fn modifiers(&mut self, call: &'a Call, ops: &[Op]) -> Modifiers<'a> {
        let mut sorted = Modifiers::default();
        let family = ops[0].family();
        if ops.iter().any(|op| op.family() != family) {
            self.error(call.callee.span, "these operations have different predicates", "write them apart, with `|`");
        }
        for Modifier { term, from } in &call.modifiers {
            let all = (term.name() == Some("all") && !from.is_empty()).then_some(Flags::all());
            if let Some(flags) = all.or_else(|| term.name().and_then(Flags::from_word)) {
                if let Some(op) = ops.iter().find(|op| all.is_none() && !op.flags().contains(flags)) {
                    self.no_such_modifier(*op, term);
                }
                match from.as_slice() {
                    [] => sorted.flags |= flags,
                    sources => sorted.copied.push((flags, sources)),
                }
                continue;
            }
            let repeated = match (alignment(term), family) {
                _ if !from.is_empty() => true,
                (Some(bytes), _) if ops.iter().all(|op| op.is(Traits::ALIGNED)) => {
                    sorted.alignment.replace(bytes).is_some()
                }
                (None, Some(family)) => sorted.predicate.replace((term, family)).is_some(),
                (None, None) if ops == [Op::GETELEMENTPTR] => sorted.held.replace(term).is_some(),
                _ => true,
            };
            if repeated {
                self.no_such_modifier(ops[0], term);
            }
        }
        if sorted.predicate.is_none() && family.is_some() {
            let name = ops[0].name();
            let help = format!(
                "write one, as in `{name}[{}]`; a pattern can have `{name}[_]`",
                family.map_or("", |f| f.words()[1])
            );
            self.error(call.callee.span, format!("`{name}` needs a predicate"), help);
        }
        sorted
    }

    fn no_such_modifier(&mut self, op: Op, term: &Term) {
        let (words, written) = (op.flags().words(), term.name().map_or("this".to_owned(), |word| format!("`{word}`")));
        let help = match words.is_empty() {
            true => format!("`{}` has no flags", op.name()),
            false => format!("the flags of `{}` are {}", op.name(), words.join(", ")),
        };
        let error = Diagnostic::error(term.span, format!("{written} is no flag of `{}`", op.name()));
        let misspelt = term.name().filter(|word| Flags::from_word(word).is_none()).unwrap_or_default();
        self.report(error.suggest(misspelt, words.iter().map(String::as_str), &help));
    }
}

/// The built-in patterns that see a pointer in another way.
pub const VIEWS: [&str; 2] = ["address", "based_on"];

/// The argument of `align(n)`.
fn alignment(term: &Term) -> Option<&Term> {
    let TermKind::Call(call) = &term.kind else { return None };
    let [bytes] = call.arguments.as_slice() else { return None };
    (call.callee.names[0].text == "align").then_some(bytes)
}

fn unknown_operation<'n>(name: &Name, known: impl Iterator<Item = &'n str>) -> Diagnostic {
    let text = name.text.as_str();
    let error = Diagnostic::error(name.span, format!("there is no operation, pattern or function `{text}`"));
    if let Some(op) = ["llvm.", "llvm.amdgcn."].iter().find_map(|prefix| Op::from_name(&format!("{prefix}{text}"))) {
        return error.help(format!("did you mean `{}`?", op.name()));
    }
    let is_type =
        |suffix: &str| suffix.starts_with(['i', 'f', 'v', 'p']) && suffix.ends_with(|c: char| c.is_ascii_digit());
    let mut stems = text.rmatch_indices('.').take_while(|(dot, _)| is_type(&text[dot + 1..]));
    if let Some(op) = stems.find_map(|(dot, _)| Op::from_name(&text[..dot])) {
        return error.help(format!("an intrinsic is named without its type suffix: `{}`", op.name()));
    }
    let help = match text {
        "not" | "neg" => "it comes with `use std.prelude`",
        "gep" => "did you mean `getelementptr`?",
        "phi" => "a new phi is `phi(v in p, VALUE)`, on the edges of a phi `p` that the pattern names",
        "all" | "any" => "it takes a range or a phi, as in `all(i in 0..4, CONDITION)`",
        "fold" => "it is `fold(i in FIRST..END, total = START, NEXT)`",
        "call" | "br" | "ret" => "a terminator or a call of a function matches only a name or `_`",
        _ if text.contains(char::is_uppercase) => {
            return error.suggest(text, known, "built-in names are in lower case, as in `is_power_of_two`");
        }
        _ => {
            return error.suggest(
                text,
                known,
                "operations have LLVM's names; a helper from another file needs a `use` line",
            );
        }
    };
    error.help(help)
}
