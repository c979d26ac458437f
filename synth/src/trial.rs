//! Runs a sketch's pattern and result side by side on test inputs: all of them, where they are few.

use crate::draw::draw;
use crate::evaluate::{Sample, Value, apply, defined, is_well_typed, width_of};
use crate::function::Function;
use crate::sketch::{Freedom, Role, Sketch};
use crate::term::{ParamId, Term};
use fastrand::Rng;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::semantics::{Bits, Concrete, Lane, Operation, is_nan, mask};
use smallvec::SmallVec;

/// The inputs that are tried while candidates are compared, and on one that is about to be kept.
pub const QUICK: usize = 128;
pub const THOROUGH: usize = 2048;
/// The most operands of an operation that can be tested.
const OPERANDS: usize = 4;

/// What a sample shows of a sketch, whatever its guards say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The rule would not fire, or the source is never defined.
    Idle,
    Wrong,
    /// It holds, but the source is only a constant or one of its own variables.
    Trivial,
    Holds,
}

impl Finding {
    pub fn is_right(self) -> bool {
        matches!(self, Finding::Trivial | Finding::Holds)
    }
}

/// Whether every operation of a sketch has a meaning here. If not, only the prover can judge it.
pub fn is_testable(sketch: &Sketch) -> bool {
    let types = sketch.classes.iter().map(|class| class.scalar).collect();
    let sample = Sample { types, picks: sketch.choices.iter().map(|options| options[0]).collect(), values: Vec::new() };
    let has_meaning = |term: &Term| match term {
        Term::Verbatim(..) => false,
        Term::Op(operation) => {
            let scalars: Vec<Scalar> = operation.operands.iter().filter_map(|it| sketch.scalar_of(it)).collect();
            let lanes: Vec<Lane<Concrete>> = scalars.iter().map(|&scalar| defined(scalar, 1)).collect();
            let Some(&from) = scalars.last().filter(|_| scalars.len() <= OPERANDS) else { return false };
            operation.op == Op::FREEZE || apply(sample.operation(operation, from), &lanes).is_some()
        }
        _ => true,
    };
    let is_lane = |term: &Term| {
        let class = sketch.class_of(term).map(|class| sketch.classes[class]);
        class.is_none_or(|class| class.freedom != Freedom::Aggregate && class.scalar.width().is_some())
    };
    let mut terms = [&sketch.source, &sketch.target].into_iter().chain(&sketch.guards);
    terms.all(|term| !term.any(&|part| !is_lane(part) || !has_meaning(part)))
}

type Register = usize;

struct Step {
    operation: Operation,
    operands: SmallVec<[Register; OPERANDS]>,
    result: Register,
}

enum Halt {
    Undefined,
    /// The machine may give any value.
    Unspecified,
}

/// Both sides of one sample, as steps over registers. The source's steps come first.
#[derive(Default)]
struct Trial<'a> {
    registers: Vec<Lane<Concrete>>,
    scalars: Vec<Scalar>,
    placed: Vec<(&'a Term, Register)>,
    variables: Vec<(ParamId, Register)>,
    poisonable: Vec<Register>,
    /// The constants, which inputs are drawn near.
    hints: Vec<Value>,
    steps: Vec<Step>,
    source_steps: usize,
    source: Register,
    target: Register,
}

impl<'a> Trial<'a> {
    /// `None` if the rule would not fire on the sample.
    fn new(sketch: &'a Sketch, sample: &Sample) -> Option<Trial<'a>> {
        let mut trial = Trial::default();
        trial.source = trial.lower(&sketch.source, sketch, sample, false, false)?;
        trial.source_steps = trial.steps.len();
        trial.target = trial.lower(&sketch.target, sketch, sample, false, true)?;
        Some(trial)
    }

    fn register(&mut self, scalar: Scalar, bits: u128) -> Register {
        self.registers.push(defined(scalar, bits));
        self.scalars.push(scalar);
        self.registers.len() - 1
    }

    fn lower(
        &mut self,
        term: &'a Term,
        sketch: &Sketch,
        sample: &Sample,
        signed: bool,
        folds: bool,
    ) -> Option<Register> {
        if let Some(&(_, register)) = self.placed.iter().find(|placed| placed.0 == term) {
            return Some(register);
        }
        let register = match term {
            Term::Param(param) if sketch.params[*param].role == Role::Variable => {
                let register = self.register(sample.types[sketch.params[*param].class], 0);
                self.variables.push((*param, register));
                if !sketch
                    .guards
                    .iter()
                    .any(|guard| matches!(guard, Term::Call(Function::NotPoison, of) if of[0] == *term))
                {
                    self.poisonable.push(register);
                }
                register
            }
            Term::Poison(class) => {
                let register = self.register(sample.types[*class], 0);
                self.registers[register].poison = Concrete::truth(true);
                register
            }
            Term::Call(Function::If, parts) => {
                let branch = &parts[if sample.truth(&parts[0])? { 1 } else { 2 }];
                return self.lower(branch, sketch, sample, signed, folds);
            }
            Term::Op(operation)
                if !folds || !sketch.is_constant(term) || sketch.scalar_of(term).is_some_and(is_float) =>
            {
                let (signed, mut operands) = (sample.reads_signed(operation), SmallVec::<[Register; OPERANDS]>::new());
                for operand in &operation.operands {
                    operands.push(self.lower(operand, sketch, sample, signed, folds)?);
                }
                let operation = Some(sample.operation(operation, self.scalars[*operands.last()?]))
                    .filter(|it| is_well_typed(*it))?;
                let result = self.register(operation.to, 0);
                self.steps.push(Step { operation, operands, result });
                result
            }
            _ => {
                let value @ Value::Bits(scalar, bits) = sample.operand(term, signed)? else { return None };
                self.hints.push(value);
                return Some(self.register(scalar, bits));
            }
        };
        self.placed.push((term, register));
        Some(register)
    }

    /// Runs some steps. Each bit of `flips` turns the sign of the zero that an `nsz` instruction gives.
    fn run(&mut self, steps: std::ops::Range<usize>, mut flips: u32) -> Result<(), Halt> {
        for step in &self.steps[steps] {
            let mut lanes = [self.registers[step.result]; OPERANDS];
            lanes.iter_mut().zip(&step.operands).for_each(|(lane, &operand)| *lane = self.registers[operand]);
            if step.operation.op == Op::FREEZE {
                let bits = if lanes[0].poison.holds() { lanes[0].bits.like(u128::MAX / 3) } else { lanes[0].bits };
                self.registers[step.result] = defined(step.operation.to, bits.value);
                continue;
            }
            let mut outcome = apply(step.operation, &lanes[..step.operands.len()]).ok_or(Halt::Unspecified)?;
            if outcome.undefined.holds() {
                return Err(Halt::Undefined);
            }
            if step.operation.flags.contains(Flags::NSZ) && is_float(step.operation.to) {
                let sign = outcome.lane.bits.sign_bit().value;
                if flips & 1 == 1 && outcome.lane.bits.value & !sign == 0 {
                    outcome.lane.bits.value ^= sign;
                }
                flips >>= 1;
            }
            self.registers[step.result] = outcome.lane;
        }
        Ok(())
    }

    fn agrees(&self, result: Lane<Concrete>) -> bool {
        let source = self.registers[self.source];
        let are_nans = match self.scalars[self.source] {
            Scalar::Float(format) => is_nan(format, &source.bits).holds() && is_nan(format, &result.bits).holds(),
            _ => false,
        };
        source.poison.holds() || !result.poison.holds() && (source.bits == result.bits || are_nans)
    }

    /// Whether the result refines the source on the present inputs; `None` if the source asks nothing there.
    fn check(&mut self) -> Option<bool> {
        match self.run(0..self.source_steps, 0) {
            Err(Halt::Undefined) => return None,
            Err(Halt::Unspecified) => return Some(false),
            Ok(()) => {}
        }
        if self.run(self.source_steps..self.steps.len(), 0).is_err() {
            return Some(false);
        } else if self.registers[self.source].poison.holds() {
            return None;
        }
        let result = self.registers[self.target];
        if self.agrees(result) {
            return Some(true);
        }
        let source = &self.steps[..self.source_steps];
        let freezes_poison =
            |step: &Step| step.operation.op == Op::FREEZE && self.registers[step.operands[0]].poison.holds();
        if source.iter().any(freezes_poison) && !result.poison.holds() {
            return None;
        }
        let zeros = source.iter().filter(|step| step.operation.flags.contains(Flags::NSZ)).count().min(4);
        Some((1..1 << zeros).any(|flips| self.run(0..self.source_steps, flips).is_ok() && self.agrees(result)))
    }

    /// Sets the variables to the digits of `number`.
    fn count_inputs(&mut self, mut number: u128) {
        for &(_, register) in &self.variables {
            let width = width_of(self.scalars[register]);
            self.registers[register] = defined(self.scalars[register], number & mask(width));
            number >>= width;
        }
    }

    fn draw_inputs(&mut self, rng: &mut Rng) {
        let constants = self.hints.len();
        for &(_, register) in &self.variables {
            let (scalar, bits) = (self.scalars[register], draw(rng, self.scalars[register], &self.hints));
            self.registers[register] = defined(scalar, bits);
            self.hints.push(Value::Bits(scalar, bits));
        }
        self.hints.truncate(constants);
    }

    /// Stops at the first input that is wrong, which stays in the registers.
    fn judge(&mut self, effort: usize) -> Finding {
        let bits: u32 = self.variables.iter().map(|variable| width_of(self.scalars[variable.1])).sum();
        let is_exhaustive = bits <= effort.ilog2() + 1;
        let (count, mut rng) = (if is_exhaustive { 1 << bits } else { effort }, Rng::with_seed(1));
        let (mut first, mut is_constant, mut copied) = (None, true, u64::MAX);
        for round in 0..count {
            if is_exhaustive {
                // An odd stride visits every number, and early on very different ones.
                self.count_inputs(round as u128 * 0x9e37_79b5);
            } else {
                self.draw_inputs(&mut rng);
            }
            match self.check() {
                Some(false) => return Finding::Wrong,
                Some(true) => {
                    let result = self.registers[self.source].bits;
                    is_constant &= *first.get_or_insert(result) == result;
                    let is_copy = |&(_, register): &(ParamId, Register)| self.registers[register].bits == result;
                    copied &= self.variables.iter().fold(0, |set, variable| set << 1 | u64::from(is_copy(variable)));
                }
                None => {}
            }
        }
        if self.is_wrong_on_poison(&mut rng) {
            return Finding::Wrong;
        }
        match first {
            None if !self.gives_poison() => Finding::Idle,
            _ if is_constant || copied != 0 => Finding::Trivial,
            _ => Finding::Holds,
        }
    }

    fn gives_poison(&self) -> bool {
        self.placed.iter().any(|&(term, register)| register == self.target && matches!(term, Term::Poison(_)))
    }

    fn is_wrong_on_poison(&mut self, rng: &mut Rng) -> bool {
        const TRIES: usize = 6;
        (0..TRIES * self.poisonable.len()).any(|round| {
            self.draw_inputs(rng);
            let register = self.poisonable[round / TRIES];
            self.registers[register].poison = Concrete::truth(true);
            self.check() == Some(false)
        })
    }
}

fn is_float(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Float(_))
}

/// Tries about `effort` inputs.
pub fn judge(sketch: &Sketch, sample: &Sample, effort: usize) -> Finding {
    Trial::new(sketch, sample).map_or(Finding::Idle, |mut trial| trial.judge(effort))
}

/// Whether the rule's literals fit and its constants fold on this sample.
pub fn can_fire(sketch: &Sketch, sample: &Sample) -> bool {
    Trial::new(sketch, sample).is_some()
}

/// The sample with its variables set to an input on which the sketch is wrong.
pub fn counterexample(sketch: &Sketch, sample: &Sample) -> Option<Sample> {
    let mut trial = Trial::new(sketch, sample)?;
    if trial.judge(THOROUGH) != Finding::Wrong {
        return None;
    }
    let mut wrong = sample.clone();
    for &(param, register) in &trial.variables {
        wrong.values[param] = Value::Bits(trial.scalars[register], trial.registers[register].bits.value);
    }
    Some(wrong)
}
