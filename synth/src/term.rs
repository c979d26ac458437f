//! One kind of term for a rule's pattern, its guards and its result.
//!
//! Equal terms are one value: a part of the result that equals a part of the pattern is that instruction.

use crate::function::Function;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;
use patc_engine::semantics::{Bits, Concrete, as_double, sign_extend};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An index into a sketch's classes. The values of one class have one lane type.
pub type ClassId = usize;
/// An index into a sketch's parameters.
pub type ParamId = usize;
/// An index into a sketch's choices.
pub type ChoiceId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    Param(ParamId),
    Number(i128),
    Truth(bool),
    Type(ClassId),
    /// A number or a condition as an IR constant, if it fits.
    Fit(ClassId, Arc<Term>),
    /// The float nearest to the `f64` with these bits.
    Float(ClassId, u64),
    Poison(ClassId),
    /// A constant that only the prover understands, such as `[1, 0]`, as a rule spells it.
    Verbatim(ClassId, String),
    Op(Arc<Operation>),
    Call(Function, Arc<[Term]>),
    /// Whether a choice fell on one of these.
    Among(ChoiceId, Vec<Pick>),
}

/// One option of a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pick {
    Op(Op),
    Predicate(Predicate),
}

/// The predicate of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Test {
    Fixed(Predicate),
    Chosen { choice: ChoiceId, swapped: bool, inverse: bool },
}

impl Test {
    pub fn predicate(self, picks: &[Pick]) -> Option<Predicate> {
        match self {
            Test::Fixed(predicate) => Some(predicate),
            Test::Chosen { choice, swapped, inverse } => {
                let Pick::Predicate(picked) = *picks.get(choice)? else { return None };
                let picked = if swapped { picked.swapped() } else { picked };
                Some(if inverse { picked.inverse() } else { picked })
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Operation {
    pub op: Op,
    /// The choice that stands in for `op`.
    pub label: Option<ChoiceId>,
    pub test: Option<Test>,
    pub flags: Flags,
    /// Flags that the example has here and that the rule, so far, does not.
    pub dropped: Flags,
    /// Flags that it has where all these instructions of the pattern do.
    pub copied: Vec<(Flags, Vec<Term>)>,
    pub class: ClassId,
    /// The lanes that it has in the example.
    pub lanes: Option<u32>,
    /// The source element type of a GEP, as a rule spells it.
    pub held: Option<String>,
    /// Tells apart instructions that are spelt alike.
    pub copy: usize,
    /// Something else uses it, so it stays whatever becomes of the root.
    pub is_shared: bool,
    pub operands: Vec<Term>,
}

impl Operation {
    pub fn new(op: Op, class: ClassId, operands: Vec<Term>) -> Operation {
        let (label, test, flags, dropped, copied, lanes, held, copy, is_shared) = Default::default();
        Operation { op, label, test, flags, dropped, copied, class, lanes, held, copy, is_shared, operands }
    }

    pub fn comparison(op: Op, predicate: Predicate, bit: ClassId, operands: Vec<Term>) -> Operation {
        Operation { test: Some(Test::Fixed(predicate)), ..Operation::new(op, bit, operands) }
    }

    pub fn picked(&self, picks: &[Pick]) -> Op {
        match self.label.and_then(|label| picks.get(label)) {
            Some(Pick::Op(op)) => *op,
            _ => self.op,
        }
    }
}

impl From<Operation> for Term {
    fn from(operation: Operation) -> Term {
        Term::Op(Arc::new(operation))
    }
}

impl Term {
    pub fn op(op: Op, class: ClassId, operands: impl Into<Vec<Term>>) -> Term {
        Operation::new(op, class, operands.into()).into()
    }

    pub fn call<const N: usize>(function: Function, arguments: [Term; N]) -> Term {
        Term::Call(function, arguments.into())
    }

    pub fn infix(left: Term, operator: Operator, right: Term) -> Term {
        Term::call(Function::Operator(operator), [left, right])
    }

    pub fn fit(class: ClassId, number: Term) -> Term {
        Term::Fit(class, Arc::new(number))
    }

    pub fn integer(class: ClassId, number: i128) -> Term {
        Term::fit(class, Term::Number(number))
    }

    /// The constant with these bits. An integer is read as signed, which fits wherever it stands.
    pub fn literal(class: ClassId, scalar: Scalar, bits: u128) -> Term {
        match scalar {
            Scalar::Float(format) => {
                Term::Float(class, as_double(format, Concrete::literal(format.width(), bits)).to_bits())
            }
            _ => Term::integer(class, sign_extend(bits, scalar.width().unwrap_or(64))),
        }
    }

    /// `And` or `Or` of some conditions; `None` of none.
    pub fn joined(function: Function, conditions: impl IntoIterator<Item = Term>) -> Option<Term> {
        conditions.into_iter().reduce(|left, right| Term::call(function, [left, right]))
    }

    pub fn operation(&self) -> Option<&Operation> {
        if let Term::Op(operation) = self { Some(operation) } else { None }
    }

    /// The operands, if it is this operation.
    pub fn operands_of(&self, op: Op) -> Option<&[Term]> {
        self.operation().filter(|operation| operation.op == op).map(|operation| &*operation.operands)
    }

    /// The number of an integer literal.
    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Term::Fit(_, inner) if let Term::Number(number) = **inner => Some(number),
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self, Term::Number(_) | Term::Truth(_) | Term::Float(..)) || self.as_integer().is_some()
    }

    pub fn is_about_code(&self) -> bool {
        self.any(&|part| matches!(part, Term::Call(function, _) if function.is_about_code()))
    }

    pub fn children(&self) -> &[Term] {
        match self {
            Term::Fit(_, inner) => std::slice::from_ref(inner),
            Term::Op(operation) => &operation.operands,
            Term::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn with_children(&self, mut children: Vec<Term>) -> Term {
        match self {
            Term::Fit(class, _) => Term::fit(*class, children.remove(0)),
            Term::Op(operation) => Operation { operands: children, ..Operation::clone(operation) }.into(),
            Term::Call(function, _) => Term::Call(*function, children.into()),
            leaf => leaf.clone(),
        }
    }

    pub fn any(&self, wanted: &impl Fn(&Term) -> bool) -> bool {
        wanted(self) || self.children().iter().any(|child| child.any(wanted))
    }

    pub fn contains(&self, part: &Term) -> bool {
        self.any(&|term| term == part)
    }

    /// Its distinct parts, each after those in it, and itself last.
    pub fn parts(&self) -> Vec<&Term> {
        fn collect<'a>(term: &'a Term, found: &mut Vec<&'a Term>) {
            if !found.contains(&term) {
                term.children().iter().for_each(|child| collect(child, found));
                found.push(term);
            }
        }
        let mut found = Vec::new();
        collect(self, &mut found);
        found
    }

    pub fn params(&self) -> Vec<ParamId> {
        let param = |part: &Term| if let Term::Param(param) = part { Some(*param) } else { None };
        self.parts().into_iter().filter_map(param).collect()
    }

    /// How many operands of its distinct parts are `part`.
    pub fn uses_of(&self, part: &Term) -> usize {
        self.parts().iter().flat_map(|user| user.children()).filter(|&operand| operand == part).count()
    }

    /// Roughly, the words that it takes to write.
    pub fn size(&self) -> usize {
        let is_silent =
            matches!(self, Term::Fit(..) | Term::Type(_) | Term::Call(Function::Unsigned | Function::Signed, _));
        usize::from(!is_silent) + self.children().iter().map(Term::size).sum::<usize>()
    }

    /// Replaces each outermost part for which `change` has another.
    pub fn rewritten(&self, change: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
        if let Some(changed) = change(self) {
            return changed;
        }
        let children = self.children().iter().map(|child| child.rewritten(change)).collect();
        let Term::Op(operation) = self else { return self.with_children(children) };
        let mut operation = Operation { operands: children, ..Operation::clone(operation) };
        for source in operation.copied.iter_mut().flat_map(|copied| &mut copied.1) {
            *source = source.rewritten(change);
        }
        operation.into()
    }

    /// Changes every part, from the leaves up.
    pub fn mapped(&self, change: &mut impl FnMut(Term) -> Term) -> Term {
        let children = self.children().iter().map(|child| child.mapped(change)).collect();
        change(self.with_children(children))
    }

    pub fn replaced(&self, from: &Term, to: &Term) -> Term {
        self.rewritten(&mut |term| (term == from).then(|| to.clone()))
    }

    /// The conditions that `&&` joins.
    pub fn conjuncts(&self) -> Vec<Term> {
        match self {
            Term::Call(Function::And, pair) => pair.iter().flat_map(Term::conjuncts).collect(),
            _ => vec![self.clone()],
        }
    }
}
