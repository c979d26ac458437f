//! Instructions of the arena as terms. In a pattern each constant operand becomes a parameter of its own.

use crate::function::Function;
use crate::sketch::{Class, Freedom, Param, Role, Sketch};
use crate::term::{ClassId, Operation, Term, Test};
use crate::write::float_digits;
use anyhow::{Context, bail, ensure};
use patc_dsl::ops::{Effects, Op, Traits};
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;
use patc_engine::analysis::{Analysed, Fact};
use patc_engine::ir::{Type, TypeData, Types, Value};
use patc_engine::semantics::{mask, sign_extend};
use rustc_hash::FxHashMap;

/// The most terms in an expression, with each shared instruction counted wherever it is used.
const MOST_TERMS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Pattern,
    /// An instruction that is spelt like one of the pattern is that one.
    Result,
}

#[derive(Clone)]
struct Read {
    term: Term,
    /// Equal for values that are spelt alike.
    number: usize,
    size: usize,
}

pub struct Reader {
    /// Each lane type is one class, and the pattern and the result are yet to be filled in.
    pub sketch: Sketch,
    /// Of the function at hand.
    seen: FxHashMap<Value, Read>,
    spelt: FxHashMap<String, Read>,
    /// What each parameter that is no constant stands for, in the function that first had it.
    pub variables: Vec<(Value, Term)>,
}

/// A type as a rule spells it.
fn type_text(types: &Types, ty: Type) -> Option<String> {
    match *types.data(ty) {
        TypeData::Scalar(scalar) => Some(scalar.to_string()),
        TypeData::Vector(lanes, lane) => Some(format!("vector({lanes}, {})", type_text(types, lane)?)),
        TypeData::Array(length, element) => Some(format!("array({length}, {})", type_text(types, element)?)),
        _ => None,
    }
}

/// The guards that say what a fact does of a value, leaving out those that others imply.
pub fn fact_guards(value: &Term, class: ClassId, fact: Fact) -> Vec<Term> {
    let Fact { width, zero, one, umin, umax, smin, smax, single_bit } = fact;
    let literal = |bits: u128| Term::literal(class, Scalar::Int(width), bits);
    let bound = |function: Function, operator: Operator, limit: i128| {
        Term::infix(Term::call(function, [value.clone()]), operator, Term::Number(limit))
    };
    let (above, signed_max) = (!mask(128 - umax.leading_zeros()), (mask(width) >> 1) as i128);
    let keeps_sign = umax <= signed_max as u128 || umin > signed_max as u128;
    let candidates = [
        (zero & !above != 0, Term::call(Function::MaskedZero, [value.clone(), literal(zero & !above)])),
        (one != 0, Term::call(Function::MaskedOne, [value.clone(), literal(one)])),
        (umax < mask(width.min(127)), bound(Function::MaxUnsigned, Operator::AtMost, umax as i128)),
        (umin > one && umin <= mask(127), bound(Function::MinUnsigned, Operator::AtLeast, umin as i128)),
        (!keeps_sign && smax < signed_max, bound(Function::MaxSigned, Operator::AtMost, smax)),
        (!keeps_sign && smin > !signed_max, bound(Function::MinSigned, Operator::AtLeast, smin)),
        (single_bit && umin > 0, Term::call(Function::IsPowerOfTwo, [value.clone()])),
    ];
    candidates.into_iter().filter(|candidate| candidate.0).map(|candidate| candidate.1).collect()
}

impl Reader {
    pub fn new() -> Reader {
        let sketch = Sketch::new(Vec::new(), Vec::new(), Term::Truth(false), Term::Truth(false));
        Reader { sketch, seen: FxHashMap::default(), spelt: FxHashMap::default(), variables: Vec::new() }
    }

    /// Goes on to another function, whose arguments are the last one's.
    pub fn next_function(&mut self) {
        self.seen.clear();
    }

    pub fn term_of(&self, value: Value) -> Option<&Term> {
        self.seen.get(&value).map(|read| &read.term)
    }

    fn class(&mut self, types: &Types, ty: Type) -> ClassId {
        let wanted = match types.lane(ty) {
            Some(scalar) => Class { scalar, freedom: Freedom::Pinned },
            None => Class { scalar: Scalar::Int(1), freedom: Freedom::Aggregate },
        };
        let classes = &mut self.sketch.classes;
        classes.iter().position(|&class| class == wanted).unwrap_or_else(|| {
            classes.push(wanted);
            classes.len() - 1
        })
    }

    /// `inside` is the instructions to look into; with none, all of them. Any other value is a variable.
    pub fn read(&mut self, ir: &Analysed, value: Value, side: Side, inside: Option<&[Value]>) -> anyhow::Result<Term> {
        Ok(self.value(ir, value, side, inside, 0)?.term)
    }

    /// Numbers a value by its spelling. `make` gives the term of one that is new, or that must be kept apart.
    fn numbered(
        &mut self,
        spelling: String,
        size: usize,
        is_apart: bool,
        make: impl FnOnce(&mut Self) -> Term,
    ) -> Read {
        match self.spelt.get(&spelling).cloned() {
            Some(known) if is_apart => Read { term: make(self), ..known },
            Some(known) => known,
            None => {
                let read = Read { number: self.spelt.len(), term: make(self), size };
                self.spelt.insert(spelling, read.clone());
                read
            }
        }
    }

    fn value(
        &mut self,
        ir: &Analysed,
        value: Value,
        side: Side,
        inside: Option<&[Value]>,
        depth: usize,
    ) -> anyhow::Result<Read> {
        if let Some(known) = self.seen.get(&value) {
            return Ok(known.clone());
        }
        let node = ir.function[value];
        let (class, lanes, ty) = (self.class(ir.types, node.ty), ir.types.split(node.ty).0, ir.types.describe(node.ty));
        if let Some(bits) = ir.function.bits(value) {
            let literal = Term::literal(class, self.sketch.classes[class].scalar, bits);
            let param = Param { example: Some(bits), lanes, ..Param::new(class, Role::Constant) };
            let make = |reader: &mut Self| if side == Side::Pattern { reader.sketch.add_param(param) } else { literal };
            return Ok(self.numbered(format!("{ty} {bits}"), 1, true, make));
        }
        let read = if inside.map_or(node.op == Op::ARGUMENT, |inside| !inside.contains(&value)) {
            let position = if inside.is_some() { self.variables.len() } else { node.index as usize };
            self.numbered(format!("{ty} %{position}"), 1, false, |reader| {
                let variable = reader.sketch.add_param(Param { lanes, ..Param::new(class, Role::Variable) });
                reader.variables.push((value, variable.clone()));
                variable
            })
        } else if matches!(node.op, Op::POISON | Op::NULL | Op::LANES) {
            let text = constant_text(ir, value)
                .with_context(|| format!("a rule cannot spell `{}`", ir.printer().operand(value)))?;
            let term = if node.op == Op::POISON { Term::Poison(class) } else { Term::Verbatim(class, text.clone()) };
            self.numbered(format!("{ty} {text}"), 1, false, |_| term)
        } else {
            self.instruction(ir, value, side, inside, depth)?
        };
        self.seen.insert(value, read.clone());
        Ok(read)
    }

    fn instruction(
        &mut self,
        ir: &Analysed,
        value: Value,
        side: Side,
        inside: Option<&[Value]>,
        depth: usize,
    ) -> anyhow::Result<Read> {
        let (node, spelt) = (ir.function[value], || ir.printer().instruction(value));
        if node.op == Op::UNDEF {
            bail!("rules do not match or make `undef`; use `poison`");
        }
        ensure!(
            !node.effects.intersects(Effects::MEMORY),
            "`{}` accesses memory or is a call; make its value an argument",
            spelt()
        );
        ensure!(
            !node.op.is(Traits::INTERNAL | Traits::MATCH_ONLY),
            "no rule is inferred over `{}`; make its value an argument",
            spelt()
        );
        let too_large =
            || format!("the expression has more than {MOST_TERMS} terms, with shared ones counted at each use");
        ensure!(depth < MOST_TERMS, too_large());
        let operands =
            ir.function.operands(value).iter().map(|&operand| self.value(ir, operand, side, inside, depth + 1));
        let operands = operands.collect::<anyhow::Result<Vec<Read>>>()?;
        let size = 1 + operands.iter().map(|operand| operand.size).sum::<usize>();
        ensure!(size <= MOST_TERMS, too_large());
        let held = node.held.map(|ty| {
            type_text(ir.types, ty).with_context(|| format!("a rule cannot spell the type of `{}`", spelt()))
        });
        let is_outside = |user: Value| inside.is_some_and(|inside| !inside.contains(&user));
        let mut operation = Operation {
            test: node.predicate.map(Test::Fixed),
            flags: node.flags,
            lanes: ir.types.split(node.ty).0,
            held: held.transpose()?,
            is_shared: depth > 0 && ir.function.users(value).any(is_outside),
            ..Operation::new(
                node.op,
                self.class(ir.types, node.ty),
                operands.iter().map(|it| it.term.clone()).collect(),
            )
        };
        let numbers: Vec<usize> = operands.iter().map(|operand| operand.number).collect();
        let spelling = format!(
            "{:?}",
            (node.op, node.flags, node.predicate, &operation.held, ir.types.describe(node.ty), numbers)
        );
        if side == Side::Pattern && self.spelt.contains_key(&spelling) {
            operation.copy = self.seen.len();
        }
        Ok(self.numbered(spelling, size, side == Side::Pattern, |_| operation.into()))
    }
}

fn constant_text(ir: &Analysed, value: Value) -> Option<String> {
    let node = ir.function[value];
    match (node.op, ir.function.bits(value), ir.types.lane(node.ty)) {
        (Op::POISON | Op::NULL, ..) => Some(node.op.name().to_owned()),
        (Op::LANES, ..) => {
            let lanes: Option<Vec<String>> =
                ir.function.operands(value).iter().map(|&lane| constant_text(ir, lane)).collect();
            Some(format!("[{}]", lanes?.join(", ")))
        }
        (_, Some(bits), Some(Scalar::Int(width))) => Some(sign_extend(bits, width).to_string()),
        (_, Some(bits), Some(scalar @ Scalar::Float(format))) => match Term::literal(0, scalar, bits) {
            Term::Float(_, double) => float_digits(f64::from_bits(double), Some(format)),
            _ => None,
        },
        _ => None,
    }
}
