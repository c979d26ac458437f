//! Typed rules back to text, in the one style. Compiling that text gives the same rule.
//!
//! Named patterns come out written in full, and a name that nothing reads comes out as `_`.

mod expr;
mod pattern;

use crate::Number;
use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::load::Sources;
use crate::ops::Op;
use crate::resolve::RootNames;
use crate::rules::{
    Arm, ArmResult, Clause, Def, Expr, ExprKind, Items, Literal, Part, PatternKind, Program, Rule, Slot,
};
use crate::scalar::Scalar;
use crate::syntax::Infix;
use rustc_hash::{FxHashMap, FxHashSet};

/// The names that the slots of a rule or def were written with, made distinct.
pub fn slot_names(slots: &[Span], sources: &Sources) -> Vec<String> {
    distinct(slots.iter().map(|&span| sources.text(span)), |_| false)
}

/// A rule by itself, with a name for each slot. It calls defs by their own names.
pub fn rule(rule: &Rule, names: &[String], defs: &[Def]) -> String {
    formatted(Printer::new(names, defs, &own_names(defs)).rule(rule))
}

/// A rule and the defs that it can call, as a file that uses no other.
pub fn standalone(rule: &Rule, program: &Program, sources: &Sources) -> String {
    let called: Vec<usize> = program.defs_of(rule).into_iter().map(|def| def as usize).collect();
    let mut def_names = vec![String::new(); program.defs.len()];
    let wanted = called.iter().map(|&def| program.defs[def].name.as_str());
    for (&def, name) in called.iter().zip(distinct(wanted, |name| Builtin::from_name(name).is_some())) {
        def_names[def] = name;
    }
    let mut text = String::new();
    for &index in &called {
        let def = &program.defs[index];
        text += &Printer::new(&slot_names(&def.slots, sources), &program.defs, &def_names).def(def, &def_names[index]);
    }
    formatted(text + &Printer::new(&slot_names(&rule.slots, sources), &program.defs, &def_names).rule(rule))
}

/// One expression, on one line.
pub fn expr(expr: &Expr, names: &[String], defs: &[Def]) -> String {
    let def_names = own_names(defs);
    let mut printer = Printer::new(names, defs, &def_names);
    Part::Expr(expr).walk(&mut |part| printer.note_reads(part));
    printer.expr(expr).text
}

fn own_names(defs: &[Def]) -> Vec<String> {
    defs.iter().map(|def| def.name.clone()).collect()
}

/// Text that is nested past the parser's limit stays as it is.
fn formatted(text: String) -> String {
    crate::format::format(&text).unwrap_or(text)
}

/// Numbers each name that is reserved, or that came before.
fn distinct<'a>(wanted: impl Iterator<Item = &'a str>, is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    let mut taken: FxHashSet<String> = FxHashSet::default();
    let mut names = Vec::new();
    for stem in wanted {
        let (mut name, mut count) = (stem.to_owned(), 1);
        while is_reserved(&name) || !taken.insert(name.clone()) {
            count += 1;
            name = format!("{stem}_{count}");
        }
        names.push(name);
    }
    names
}

/// A term, and how tightly its outermost form binds.
struct Printed {
    text: String,
    precedence: u8,
}

impl Printed {
    fn atom(text: impl Into<String>) -> Printed {
        Printed { text: text.into(), precedence: u8::MAX }
    }

    fn call(callee: &str, modifiers: &[String], arguments: &[String]) -> Printed {
        let modifiers = if modifiers.is_empty() { String::new() } else { format!("[{}]", modifiers.join(", ")) };
        Printed::atom(format!("{callee}{modifiers}({})", arguments.join(", ")))
    }

    fn infix(left: Printed, infix: Infix, right: Printed) -> Printed {
        let precedence = infix.precedence();
        let (left_needs, right_needs) = match infix {
            Infix::At => (precedence + 1, precedence),
            Infix::Is => (precedence + 1, Infix::At.precedence()),
            Infix::Operator(operator) if operator.is_comparison() => (precedence + 1, precedence + 1),
            _ => (precedence, precedence + 1),
        };
        let text = format!("{} {} {}", left.at_least(left_needs), infix.symbol(), right.at_least(right_needs));
        Printed { text, precedence }
    }

    /// The text, in parentheses if it binds less tightly than `precedence`.
    fn at_least(self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text }
    }
}

/// A large number is in hexadecimal where that has fewer kinds of digit, as a mask does.
fn integer(number: &Number) -> String {
    let kinds = |digits: &str| digits.bytes().collect::<FxHashSet<u8>>().len();
    let (decimal, hexadecimal) = (number.to_string(), format!("{number:x}"));
    let is_mask = *number > Number::from(4096) && kinds(&hexadecimal) < kinds(&decimal);
    if is_mask { format!("0x{hexadecimal}") } else { decimal }
}

fn literal(literal: &Literal) -> Printed {
    Printed::atom(match literal {
        Literal::Integer(number) => integer(number),
        Literal::Float(digits) => digits.clone(),
        Literal::Bool(truth) => truth.to_string(),
        Literal::Null => "null".to_owned(),
        Literal::Poison => "poison".to_owned(),
        Literal::Text(text) => format!("\"{text}\""),
        Literal::Predicate(predicate) => predicate.word().to_owned(),
        Literal::Type(Scalar::Pointer(0)) => "ptr".to_owned(),
        Literal::Type(scalar) => scalar.to_string(),
    })
}

/// Prints one rule or def.
struct Printer<'a> {
    names: &'a [String],
    defs: &'a [Def],
    def_names: &'a [String],
    /// The name of the rule or def.
    item: String,
    read: FxHashSet<Slot>,
    /// The operations that each label has been bound to so far.
    labels: FxHashMap<Slot, Vec<Op>>,
    /// What `with` calls the root of the arm at hand.
    root: Option<Slot>,
    /// Named patterns, for alternatives that have names of their own.
    helpers: Vec<String>,
}

impl<'a> Printer<'a> {
    fn new(names: &'a [String], defs: &'a [Def], def_names: &'a [String]) -> Self {
        let (item, read, labels, root, helpers) = Default::default();
        Printer { names, defs, def_names, item, read, labels, root, helpers }
    }

    fn name(&self, slot: Slot) -> &'a str {
        &self.names[usize::from(slot)]
    }

    fn note_reads(&mut self, part: Part) {
        match part {
            Part::Pattern(pattern) => {
                if let PatternKind::Same(slot) = pattern.kind {
                    self.read.insert(slot);
                }
            }
            Part::Expr(expr) => match &expr.kind {
                ExprKind::Slot(slot) => self.read.extend([slot]),
                ExprKind::Over(over) if let Items::Incoming { phi, .. } = over.items => self.read.extend([phi]),
                ExprKind::With(changes) => self.read.extend(changes.iter().map(|change| change.0)),
                ExprKind::Build(build) => {
                    self.read.extend(build.label);
                    self.read.extend(build.copied.iter().flat_map(|copied| &copied.1));
                }
                _ => {}
            },
        }
    }

    fn rule(mut self, rule: &Rule) -> String {
        self.item.clone_from(&rule.name);
        rule.arm.walk(&mut |part| self.note_reads(part));
        let doc: String = rule.doc.lines().map(|line| format!("/// {line}\n")).collect();
        let target = rule.target.map_or(String::new(), |target| format!(" for {}", target.name()));
        let phase = rule.phase.map_or(String::new(), |phase| format!(" phase {}", phase.name()));
        let trusted = rule.trusted.as_ref().map_or(String::new(), |reason| format!(" trusted \"{reason}\""));
        let arm = self.arm(&rule.arm);
        format!("{}\n{doc}rule {}{target}{phase}{trusted} {{ {arm} }}\n", self.helpers.concat(), rule.name)
    }

    fn def(mut self, def: &Def, name: &str) -> String {
        let Some(body) = &def.body else { return String::new() };
        name.clone_into(&mut self.item);
        Part::Expr(body).walk(&mut |part| self.note_reads(part));
        let body = self.expr(body).text;
        if def.is_param {
            return format!("param {name} = {body}\n");
        }
        format!("{}def {name}({}) = {body}\n", self.helpers.concat(), self.names[..def.parameters].join(", "))
    }

    fn arm(&mut self, arm: &Arm) -> String {
        self.root = RootNames::of(&arm.pattern).whole.first().copied();
        match &arm.result {
            ArmResult::EachUse(each) => self.read.extend([each.subject]),
            ArmResult::Expr(_) => arm.walk(&mut |part| {
                if let Part::Expr(Expr { kind: ExprKind::With(_), .. }) = part {
                    self.read.extend(self.root);
                }
            }),
        }
        let mut text = self.pattern(&arm.pattern).text;
        for clause in &arm.clauses {
            text += &match clause {
                Clause::If(condition) => format!(" if {}", self.expr(condition).at_least(1)),
                Clause::Let(slot, value) => format!(" let {} = {}", self.name(*slot), self.expr(value).text),
            };
        }
        format!("{text} => {}", self.outcome(&arm.result))
    }

    fn outcome(&mut self, outcome: &ArmResult) -> String {
        let each = match outcome {
            ArmResult::Expr(result) => return self.expr(result).text,
            ArmResult::EachUse(each) => each,
        };
        let fields = self.fields(&each.variables);
        let variables = if fields.is_empty() { fields } else { format!("variable {fields} in ") };
        let arms: Vec<String> = each.arms.iter().map(|arm| self.arm(arm)).collect();
        format!("{variables}each use of {} {{ {} }}", self.name(each.subject), arms.join(", "))
    }

    fn fields(&mut self, fields: &[(Slot, Expr)]) -> String {
        let field = |(slot, value): &(Slot, Expr)| format!("{}: {}", self.name(*slot), self.expr(value).text);
        fields.iter().map(field).collect::<Vec<String>>().join(", ")
    }
}
