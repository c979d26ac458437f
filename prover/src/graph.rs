//! The values of one case: the source as far as the rule has looked at it, and what the rule builds.

use super::term::{self, FALSE, TRUE, Term};
use cranelift_entity::{PrimaryMap, entity_impl};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::{Effects, Op};
use patc_engine::evaluate::FlagSet;
use patc_engine::ir::Type;
use patc_engine::semantics::{self, Bits, Computed, Lane, Operation};
use std::ops::{BitAnd, BitOr};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

/// For each flag, whether an instruction has it.
#[derive(Clone, Default, PartialEq)]
pub struct Flagged(Vec<(Flags, Term)>);

fn each_bit(flags: Flags) -> impl Iterator<Item = Flags> {
    (0..u32::BITS - flags.bits().leading_zeros())
        .map(|bit| Flags::from_bits_retain(1 << bit))
        .filter(move |&bit| flags.contains(bit))
}

impl Flagged {
    pub fn new(flags: Flags, mut has: impl FnMut(Flags) -> Term) -> Flagged {
        Flagged(each_bit(flags).map(|bit| (bit, has(bit))).filter(|flag| flag.1 != FALSE).collect())
    }

    pub fn each(&self) -> impl Iterator<Item = (Flags, Term)> {
        self.0.iter().copied()
    }

    /// The flags for which `holds`.
    pub fn those(&self, holds: impl Fn(Term) -> bool) -> Flags {
        self.each().filter(|flag| holds(flag.1)).map(|flag| flag.0).collect()
    }

    /// What `operation` gives with these flags. Each flag only adds poison, whatever the others are.
    pub fn apply(&self, operation: Operation, operands: &[Lane<Term>]) -> Option<Computed<Term>> {
        let mut outcome = semantics::apply(operation, operands)?;
        let unpoisoned: Vec<Lane<Term>> = operands.iter().map(|lane| Lane { poison: FALSE, ..*lane }).collect();
        for (flags, present) in self.each() {
            let broken = semantics::apply(Operation { flags, ..operation }, &unpoisoned)?.lane.poison;
            outcome.lane.poison = outcome.lane.poison | present & broken;
        }
        Some(outcome)
    }
}

impl FlagSet for Flagged {
    type Truth = Term;

    fn has(&self, flags: Flags) -> Term {
        term::all(each_bit(flags).map(|bit| self.0.iter().find(|flag| flag.0 == bit).map_or(FALSE, |flag| flag.1)))
    }

    fn only_if(self, condition: Term) -> Flagged {
        Flagged::new(self.those(|_| true), |flag| self.has(flag) & condition)
    }
}

impl From<Flags> for Flagged {
    fn from(flags: Flags) -> Flagged {
        Flagged::new(flags, |_| TRUE)
    }
}

impl BitAnd for Flagged {
    type Output = Flagged;

    fn bitand(self, other: Flagged) -> Flagged {
        Flagged::new(self.those(|_| true), |flag| self.has(flag) & other.has(flag))
    }
}

impl BitOr for Flagged {
    type Output = Flagged;

    fn bitor(self, other: Flagged) -> Flagged {
        Flagged::new(self.those(|_| true) | other.those(|_| true), |flag| self.has(flag) | other.has(flag))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// With whether its first two operands really stand the other way round.
    Source {
        mirrored: Term,
    },
    Built,
    /// The root, with other operands.
    Copied,
}

#[derive(Clone, PartialEq)]
pub struct Instruction {
    pub op: Op,
    pub flags: Flagged,
    pub predicate: Option<Predicate>,
    pub held: Option<Type>,
    /// In bytes. In the source, it is chosen only if the rule asks.
    pub alignment: Option<u32>,
    pub operands: Vec<Value>,
    pub origin: Origin,
}

impl Instruction {
    pub fn is_new(&self) -> bool {
        !matches!(self.origin, Origin::Source { .. })
    }

    pub fn is_ordered(&self) -> bool {
        self.flags.those(|present| present == TRUE).intersects(Flags::ORDERED)
    }

    pub fn effects(&self) -> Effects {
        if self.is_ordered() { Effects::MEMORY } else { self.op.effects() }
    }
}

#[derive(Clone, PartialEq)]
pub enum Form {
    /// Any value, but for one made by these operations. With `Op::OPAQUE` among them, it is no instruction.
    Input(Vec<Op>),
    /// It turned out to be this other value.
    Same(Value),
    /// These bits in every lane.
    Constant(Term),
    /// `POISON` or `NULL`.
    Special(Op),
    Lanes(Vec<Value>),
    /// A pointer: an object and a byte offset.
    Address([Value; 2]),
    Instruction(Instruction),
}

#[derive(Default)]
pub struct Graph(PrimaryMap<Value, (Type, Form)>);

impl Graph {
    pub fn add(&mut self, ty: Type, form: Form) -> Value {
        self.0.push((ty, form))
    }

    pub fn input(&mut self, ty: Type) -> Value {
        self.add(ty, Form::Input(Vec::new()))
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Form::Same(other) = self.0[value].1 {
            value = other;
        }
        value
    }

    pub fn ty(&self, value: Value) -> Type {
        self.0[value].0
    }

    pub fn form(&self, value: Value) -> &Form {
        &self.0[self.resolve(value)].1
    }

    pub fn form_mut(&mut self, value: Value) -> &mut Form {
        let value = self.resolve(value);
        &mut self.0[value].1
    }

    pub fn instruction(&self, value: Value) -> Option<&Instruction> {
        if let Form::Instruction(instruction) = self.form(value) { Some(instruction) } else { None }
    }

    /// Those in every lane of a constant.
    pub fn bits(&self, value: Value) -> Option<Term> {
        if let Form::Constant(bits) = self.form(value) { Some(*bits) } else { None }
    }

    /// Whether `op` made a value, or may yet turn out to have.
    pub fn may_be(&self, value: Value, op: Op) -> bool {
        match self.form(value) {
            Form::Input(excluded) => !(excluded.contains(&op) || excluded.contains(&Op::OPAQUE) && is_instruction(op)),
            Form::Constant(_) => op == Op::CONSTANT,
            Form::Lanes(_) => op == Op::LANES,
            Form::Special(own) | Form::Instruction(Instruction { op: own, .. }) => *own == op,
            Form::Address(_) | Form::Same(_) => true,
        }
    }

    pub fn is_new(&self, value: Value) -> bool {
        self.instruction(value).is_some_and(Instruction::is_new)
    }

    pub fn operands(&self, value: Value) -> &[Value] {
        match self.form(value) {
            Form::Instruction(Instruction { operands, .. }) | Form::Lanes(operands) => operands,
            Form::Address(parts) => parts,
            _ => &[],
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        self.0.keys()
    }

    /// What is known of a value, written as a pattern.
    pub fn shape(&self, value: Value) -> String {
        let operands = || Vec::from_iter(self.operands(value).iter().map(|&operand| self.shape(operand))).join(", ");
        match self.form(value) {
            Form::Instruction(instruction) => {
                let predicate = instruction.predicate.map_or(String::new(), |it| format!("[{}]", it.word()));
                format!("{}{predicate}({})", instruction.op.name(), operands())
            }
            Form::Address(_) => format!("address({})", operands()),
            Form::Constant(_) | Form::Lanes(_) => "const _".to_owned(),
            Form::Special(op) => op.name().to_owned(),
            Form::Input(_) | Form::Same(_) => "_".to_owned(),
        }
    }

    /// `roots` and all that they use, each once and after its operands.
    pub fn reached(&self, roots: impl IntoIterator<Item = Value>) -> Vec<Value> {
        fn visit(graph: &Graph, value: Value, order: &mut Vec<Value>) {
            let value = graph.resolve(value);
            if !order.contains(&value) {
                graph.operands(value).iter().for_each(|&operand| visit(graph, operand, order));
                order.push(value);
            }
        }
        let mut order = Vec::new();
        roots.into_iter().for_each(|root| visit(self, root, &mut order));
        order
    }
}

pub fn is_instruction(op: Op) -> bool {
    !matches!(op, Op::CONSTANT | Op::POISON | Op::NULL | Op::LANES)
}

/// A lane that is not poison.
pub fn defined(bits: Term) -> Lane<Term> {
    Lane { bits, poison: FALSE }
}

/// Whether `new` may stand in for `old`.
pub fn refines(old: Lane<Term>, new: Lane<Term>) -> Term {
    old.poison | !new.poison & old.bits.equals(&new.bits)
}
