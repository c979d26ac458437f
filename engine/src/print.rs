//! Values and instructions in words, near enough to LLVM's own for a message.

use crate::ir::{Function, Place, Types, Value};
use crate::semantics::{Bits, Concrete, as_double, sign_extend};
use crate::target::Annotations;
use patc_dsl::ops::Op;

/// The most operands, and the most levels of unnamed instructions, that are spelt out.
const OPERANDS: usize = 8;
const LEVELS: usize = 3;

pub struct Printer<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
    pub annotations: &'a dyn Annotations,
}

impl Printer<'_> {
    /// A value as an operand: its name, or for one that a rule made, what it is.
    pub fn operand(&self, value: Value) -> String {
        self.nested(value, LEVELS)
    }

    /// An instruction with its name and operands.
    pub fn instruction(&self, value: Value) -> String {
        let spelt = self.spell(value, LEVELS);
        self.name(value).map_or_else(|| spelt.clone(), |name| format!("{name} = {spelt}"))
    }

    /// A value as a pattern that would match it, down to the function's arguments.
    pub fn pattern(&self, value: Value) -> String {
        let spelt = match self.function[value].op {
            Op::PHI => return "phi(..)".to_owned(),
            _ if self.function.block(value).is_none() => return self.operand(value).replace('%', ""),
            _ => self.head(value),
        };
        let operands: Vec<String> =
            self.function.operands(value).iter().map(|&operand| self.pattern(operand)).collect();
        format!("{spelt}({})", operands.join(", "))
    }

    fn name(&self, value: Value) -> Option<String> {
        self.annotations.name(self.function.provenance(value).namesake.expand().unwrap_or(value))
    }

    fn nested(&self, value: Value, levels: usize) -> String {
        let node = &self.function[value];
        match (self.function.bits(value), self.types.format(node.ty), self.types.width(node.ty)) {
            (Some(bits), Some(format), _) => {
                format!("{:?}", as_double(format, Concrete::literal(format.width(), bits)))
            }
            (Some(bits), _, Some(1)) => (bits == 1).to_string(),
            (Some(bits), _, width) => sign_extend(bits, width.unwrap_or(128)).to_string(),
            _ if matches!(node.op, Op::POISON | Op::UNDEF | Op::NULL) => node.op.name().to_owned(),
            _ if node.op == Op::LANES => format!("[{}]", self.operands(value, levels)),
            _ if let Some(name) = self.name(value) => name,
            _ if let Place::Replaced(by) = self.function.place(value) => self.nested(by, levels),
            _ if levels == 0 || node.op == Op::PHI => "...".to_owned(),
            _ if node.op == Op::OPAQUE && self.function.is_draft(value) => "the variable".to_owned(),
            _ => self.spell(value, levels - 1),
        }
    }

    fn operands(&self, value: Value, levels: usize) -> String {
        let all = self.function.operands(value);
        let shown = all.iter().take(OPERANDS).map(|&operand| self.nested(operand, levels));
        shown.chain((all.len() > OPERANDS).then(|| "...".to_owned())).collect::<Vec<String>>().join(", ")
    }

    fn spell(&self, value: Value, levels: usize) -> String {
        format!("{}({})", self.head(value), self.operands(value, levels))
    }

    /// The operation and its modifiers.
    fn head(&self, value: Value) -> String {
        let node = &self.function[value];
        let mut words = node.flags.spelling();
        words.extend(node.predicate.map(|predicate| predicate.word().to_owned()));
        words.extend(node.held.map(|ty| self.types.describe(ty)));
        let modifiers = if words.is_empty() { String::new() } else { format!("[{}]", words.join(", ")) };
        let name = self.annotations.opaque_name(value).filter(|_| node.op == Op::OPAQUE);
        format!("{}{modifiers}", name.as_deref().unwrap_or(node.op.name()))
    }
}
