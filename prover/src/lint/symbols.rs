//! Values, numbers and conditions that are known only by how they were made. Equal ones share a [`Symbol`].

use cranelift_entity::{PrimaryMap, entity_impl};
use patc_dsl::Number;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::Literal;
use rustc_hash::FxHashMap;
use std::fmt::Debug;
use std::ops::Index;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Anything at all. The number tells it from the others.
    Unknown(usize),
    /// Any constant.
    Constant(usize),
    /// A plain number, or the constant that it spells.
    Number(Number),
    Float(String),
    Truth(bool),
    Predicate(Predicate),
    Operation(Op),
    Instruction(Instruction),
    Not(Symbol),
    All(Symbol, Symbol),
    /// Whether the first number is below the second.
    Below(Symbol, Symbol),
    /// Any other function, by name. It is known only to give equal results for equal arguments.
    Opaque(String, Vec<Symbol>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub op: Op,
    pub flags: Flags,
    pub predicate: Option<Symbol>,
    pub held: Option<Symbol>,
    pub operands: Vec<Symbol>,
    /// Tells a matched instruction from others that look the same. One that a rule built has none.
    pub identity: Option<usize>,
}

#[derive(Default)]
pub struct Symbols {
    forms: PrimaryMap<Symbol, Form>,
    by_form: FxHashMap<Form, Symbol>,
}

impl Symbols {
    pub fn intern(&mut self, form: Form) -> Symbol {
        *self.by_form.entry(form).or_insert_with_key(|form| self.forms.push(form.clone()))
    }

    /// A number that no symbol has yet.
    pub fn serial(&self) -> usize {
        self.forms.len()
    }

    pub fn unknown(&mut self) -> Symbol {
        self.intern(Form::Unknown(self.serial()))
    }

    pub fn opaque(&mut self, function: impl Debug, arguments: Vec<Symbol>) -> Symbol {
        self.intern(Form::Opaque(format!("{function:?}"), arguments))
    }

    pub fn literal(&mut self, literal: &Literal) -> Symbol {
        match literal {
            Literal::Integer(number) => self.intern(Form::Number(number.clone())),
            Literal::Float(digits) => self.intern(Form::Float(digits.clone())),
            Literal::Bool(truth) => self.intern(Form::Truth(*truth)),
            Literal::Predicate(predicate) => self.intern(Form::Predicate(*predicate)),
            other => self.opaque(other, Vec::new()),
        }
    }

    pub fn not(&mut self, condition: Symbol) -> Symbol {
        match self[condition] {
            Form::Not(inner) => inner,
            Form::Truth(truth) => self.intern(Form::Truth(!truth)),
            _ => self.intern(Form::Not(condition)),
        }
    }

    pub fn swapped(&mut self, predicate: Symbol) -> Symbol {
        const SWAPPED: &str = "swapped";
        match &self[predicate] {
            &Form::Predicate(known) => self.intern(Form::Predicate(known.swapped())),
            Form::Opaque(name, inner) if name == SWAPPED => inner[0],
            _ => self.intern(Form::Opaque(SWAPPED.to_owned(), vec![predicate])),
        }
    }

    /// The instruction with its first two operands exchanged, if that means the same.
    pub fn commuted(&mut self, instruction: &Instruction) -> Option<Instruction> {
        (instruction.op.is(Traits::COMMUTATIVE) && instruction.operands.len() >= 2).then(|| {
            let mut other = instruction.clone();
            other.operands.swap(0, 1);
            other.predicate = other.predicate.map(|predicate| self.swapped(predicate));
            other
        })
    }

    /// A new instruction, with its operands in a fixed order so that commuted ones are one symbol.
    pub fn build(&mut self, instruction: Instruction) -> Symbol {
        let ordered = self.commuted(&instruction).filter(|other| other.operands < instruction.operands);
        self.intern(Form::Instruction(ordered.unwrap_or(instruction)))
    }

    pub fn instruction(&self, symbol: Symbol) -> Option<&Instruction> {
        if let Form::Instruction(instruction) = &self[symbol] { Some(instruction) } else { None }
    }

    pub fn number(&self, symbol: Symbol) -> Option<&Number> {
        if let Form::Number(number) = &self[symbol] { Some(number) } else { None }
    }

    pub fn predicate(&self, symbol: Symbol) -> Option<Predicate> {
        if let Form::Predicate(predicate) = self[symbol] { Some(predicate) } else { None }
    }

    /// Whether `const c` is sure to match it.
    pub fn is_constant(&self, symbol: Symbol) -> bool {
        matches!(self[symbol], Form::Constant(_) | Form::Number(_) | Form::Float(_) | Form::Truth(_))
    }
}

impl Index<Symbol> for Symbols {
    type Output = Form;

    fn index(&self, symbol: Symbol) -> &Form {
        &self.forms[symbol]
    }
}
