//! Writes random functions by filling in patterns. Clauses are not read, so chance decides whether they hold.

use crate::interpret::{Ty, Value};
use fastrand::Rng;
use patc_dsl::modifiers::{Family, Flags};
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Literal, OperationPattern, Pattern, PatternKind, Rule, Slot};
use patc_dsl::scalar::{self, Scalar};
use patc_engine::semantics::mask;
use std::collections::HashMap;

pub const MOST_PARAMETERS: usize = 8;
const WIDTHS: [u32; 16] = [1, 2, 3, 4, 4, 5, 7, 8, 8, 16, 24, 32, 32, 33, 64, 128];
/// How often a pattern is tried with other types before it is given up.
const TRIES: usize = 200;

/// What a pattern's name stands for.
#[derive(Clone, PartialEq)]
enum Bound {
    Value(Ty, String),
    Type(Ty),
    /// An operation or a predicate.
    Word(&'static str),
}

type Frame = HashMap<Slot, Bound>;

/// The function being written.
#[derive(Clone, Default)]
struct Draft {
    /// The few widths that it has, so that types often agree.
    widths: [u32; 3],
    parameters: Vec<String>,
    lines: Vec<String>,
    values: Vec<(Ty, String)>,
    constants: Vec<u128>,
}

pub struct Generator<'r> {
    rng: Rng,
    library: &'r [Rule],
    noise: &'r [Rule],
    written: usize,
    depth: usize,
    draft: Draft,
}

impl<'r> Generator<'r> {
    pub fn new(seed: u64, library: &'r [Rule], noise: &'r [Rule]) -> Self {
        Generator { rng: Rng::with_seed(seed), library, noise, written: 0, depth: 0, draft: Draft::default() }
    }

    /// A function that returns an instance of the rule's pattern, with its constants; if the pattern is of integers.
    pub fn function(&mut self, rule: &Rule) -> Option<(String, Vec<u128>)> {
        let (ty, result) = (0..TRIES).find_map(|_| {
            let lanes = (self.rng.u8(..5) == 0).then(|| self.rng.u32(2..=4));
            let mut width = || self.pick(&WIDTHS[..WIDTHS.len() - usize::from(lanes.is_some())]);
            self.draft = Draft { widths: [1, width(), width()], ..Draft::default() };
            let ty = Ty { width: self.width(), lanes };
            Some((ty, self.instance(&rule.arm.pattern, ty, &mut Frame::new())?))
        })?;
        self.written += 1;
        let Draft { parameters, lines, constants, .. } = std::mem::take(&mut self.draft);
        let head = format!("define {ty} @f{}({})", self.written, parameters.join(", "));
        Some((format!("{head} {{\n{}  ret {ty} {result}\n}}\n", lines.concat()), constants))
    }

    /// An argument, at times poison, and often close to one of the function's constants.
    pub fn input(&mut self, ty: Ty, constants: &[u128]) -> Value {
        (0..ty.count()).map(|_| (self.rng.u8(..32) > 0).then(|| self.bits(ty.width, constants))).collect()
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// One bit is the rarest of the three, since nearly any pattern can have it.
    fn width(&mut self) -> u32 {
        self.draft.widths[self.rng.usize(..9).div_ceil(4)]
    }

    fn bits(&mut self, width: u32, known: &[u128]) -> u128 {
        let (bit, nudge) = (1 << self.rng.u32(..width), self.pick(&[0, 0, 1, u128::MAX]));
        let bits = match self.rng.u8(..12) {
            0 | 1 => self.rng.u128(..4),
            2 | 3 => self.rng.u128(..u128::from(width)),
            4 => u128::from(width - 1),
            5 => bit,
            6 => self.pick(&[bit - 1, !(bit - 1)]),
            7 => self.pick(&[0, 1_u128 << (width - 1)]).wrapping_add(nudge),
            8 | 9 if !known.is_empty() => self.pick(known).wrapping_add(nudge),
            _ => self.rng.u128(..),
        };
        bits & mask(width)
    }

    fn spell(&mut self, ty: Ty, bits: u128) -> String {
        self.draft.constants.push(bits);
        if ty.lanes.is_some() { format!("splat (i{} {bits})", ty.width) } else { bits.to_string() }
    }

    fn constant(&mut self, ty: Ty) -> String {
        let bits = self.bits(ty.width, &self.draft.constants.clone());
        self.spell(ty, bits)
    }

    /// Any value of the type: new code, a value that is already there, a constant or a new parameter.
    fn value(&mut self, ty: Ty) -> String {
        if self.depth < 2 && self.rng.u8(..4) == 0 {
            let rules = self.pick(&[self.library, self.noise, self.noise]);
            let (rule, saved) = (&rules[self.rng.usize(..rules.len())], self.draft.clone());
            self.depth += 1;
            let made = self.instance(&rule.arm.pattern, ty, &mut Frame::new());
            self.depth -= 1;
            match made {
                Some(made) => return made,
                None => self.draft = saved,
            }
        }
        let known: Vec<&String> = self.draft.values.iter().filter(|it| it.0 == ty).map(|it| &it.1).collect();
        if let Some(known) = self.rng.choice(known).filter(|_| self.rng.u8(..6) == 0) {
            return known.clone();
        } else if self.draft.parameters.len() == MOST_PARAMETERS || self.rng.u8(..20) == 0 {
            return self.constant(ty);
        }
        let name = format!("%a{}", self.draft.parameters.len());
        self.draft.parameters.push(format!("{ty} {name}"));
        self.draft.values.push((ty, name.clone()));
        name
    }

    fn instance(&mut self, pattern: &Pattern, ty: Ty, frame: &mut Frame) -> Option<String> {
        Some(match &pattern.kind {
            PatternKind::Either(pair) => {
                let side = self.pick(&pair.each_ref());
                self.instance(side, ty, frame)?
            }
            PatternKind::Both(pair) => {
                let first = usize::from(matches!(pair[0].kind, PatternKind::Bind(_)));
                let value = self.instance(&pair[first], ty, frame)?;
                accept(&pair[1 - first], Bound::Value(ty, value.clone()), frame).then_some(value)?
            }
            PatternKind::Same(slot) => match frame.get(slot)? {
                Bound::Value(known, value) if *known == ty => value.clone(),
                _ => return None,
            },
            PatternKind::Constant => self.constant(ty),
            PatternKind::Literal(Literal::Integer(number)) => self.spell(ty, scalar::fit(number, ty.width, false)?),
            PatternKind::Literal(Literal::Bool(truth)) if ty.width == 1 => self.spell(ty, (*truth).into()),
            PatternKind::Literal(Literal::Poison) => "poison".to_owned(),
            PatternKind::Operation(operation) => self.operation(operation, ty, frame)?,
            _ => {
                let value = self.value(ty);
                accept(pattern, Bound::Value(ty, value.clone()), frame).then_some(value)?
            }
        })
    }

    /// One of `words` that `pattern` accepts.
    fn word(&mut self, pattern: Option<&Pattern>, words: &[&'static str], frame: &mut Frame) -> Option<&'static str> {
        let mut words = words.to_vec();
        self.rng.shuffle(&mut words);
        words.into_iter().find(|word| pattern.is_none_or(|pattern| accept(pattern, Bound::Word(word), frame)))
    }

    fn operation(&mut self, pattern: &OperationPattern, ty: Ty, frame: &mut Frame) -> Option<String> {
        let names: Vec<&str> = pattern.ops.iter().map(|op| op.name()).collect();
        let op = Op::from_name(self.word(pattern.label.as_ref(), &names, frame)?)?;
        let mut words = pattern.flags.words();
        words.extend((op.flags() - Flags::FAST - pattern.flags).words().into_iter().filter(|_| self.rng.u8(..4) == 0));
        if op == Op::ICMP {
            words.push(self.word(pattern.predicate.as_ref(), Family::Integer.words(), frame)?.to_owned());
        }
        let mut operands = Vec::new();
        for (index, (operand, ty)) in pattern.operands.iter().zip(self.operand_types(op, ty)?).enumerate() {
            let is_immediate = op.signature().operands[index].immediate && matches!(operand.kind, PatternKind::Any);
            operands.push((ty, if is_immediate { self.constant(ty) } else { self.instance(operand, ty, frame)? }));
        }
        if op.is(Traits::COMMUTATIVE) && op != Op::ICMP && self.rng.bool() {
            operands.swap(0, 1);
        }
        let (name, words) = (op.name(), words.join(" "));
        let typed = Vec::from_iter(operands.iter().map(|(ty, value)| format!("{ty} {value}"))).join(", ");
        let text = match (op, &operands[..]) {
            _ if op.is_intrinsic() => format!("call {ty} @{name}.{}({typed})", ty.suffix()),
            _ if op.is(Traits::WIDENS | Traits::NARROWS) => format!("{name} {words} {typed} to {ty}"),
            (_, [(ty, left), (_, right)]) if op != Op::EXTRACTELEMENT => format!("{name} {words} {ty} {left}, {right}"),
            _ => format!("{name} {typed}"),
        };
        let value = format!("%v{}", self.draft.lines.len());
        self.draft.lines.push(format!("  {value} = {text}\n"));
        self.draft.values.push((ty, value.clone()));
        Some(value)
    }

    /// Types for the operands of `op`, if it can give `ty`.
    fn operand_types(&mut self, op: Op, ty: Ty) -> Option<Vec<Ty>> {
        let (other, scalar) = (Ty { width: self.width(), ..ty }, |width| Ty { width, lanes: None });
        let (is_possible, types) = match op {
            Op::ICMP => (ty.width == 1, vec![other; 2]),
            Op::SELECT => (true, vec![self.pick(&[scalar(1), Ty { width: 1, ..ty }]), ty, ty]),
            Op::ZEXT | Op::SEXT => (other.width < ty.width, vec![other]),
            Op::TRUNC => (other.width > ty.width, vec![other]),
            Op::ABS | Op::CTLZ | Op::CTTZ => (true, vec![ty, scalar(1)]),
            Op::BSWAP => (ty.width.is_multiple_of(16), vec![ty]),
            Op::EXTRACTELEMENT => {
                let fits = ty.lanes.is_none() && self.draft.widths.iter().all(|&width| width <= 64);
                (fits, vec![Ty { lanes: Some(4), ..ty }, scalar(32)])
            }
            Op::INSERTELEMENT => (ty.lanes.is_some(), vec![ty, scalar(ty.width), scalar(32)]),
            Op::SHUFFLEVECTOR => (ty.lanes.is_some(), vec![ty, ty, Ty { width: 32, ..ty }]),
            Op::BITCAST | Op::GETELEMENTPTR | Op::PTRTOINT => return None,
            _ => (true, vec![ty; op.signature().operands.len()]),
        };
        is_possible.then_some(types)
    }
}

/// Whether a pattern that only names or tests things accepts `subject`. If so, its names are bound.
fn accept(pattern: &Pattern, subject: Bound, frame: &mut Frame) -> bool {
    match (&pattern.kind, subject) {
        (PatternKind::Any, _) => true,
        (PatternKind::Bind(slot), subject) => {
            frame.insert(*slot, subject);
            true
        }
        (PatternKind::Same(slot), subject) => frame.get(slot) == Some(&subject),
        (PatternKind::Both(pair), subject) => pair.iter().all(|side| accept(side, subject.clone(), frame)),
        (PatternKind::Either(pair), subject) => pair.iter().any(|side| accept(side, subject.clone(), frame)),
        (PatternKind::Literal(Literal::Predicate(predicate)), Bound::Word(word)) => predicate.word() == word,
        (PatternKind::Typed(inner), Bound::Value(ty, _)) => accept(inner, Bound::Type(ty), frame),
        (PatternKind::LanesOf(scalar), Bound::Type(ty)) => *scalar == Scalar::Int(ty.width),
        _ => false,
    }
}
