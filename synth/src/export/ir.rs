//! One instance of a sketch as an LLVM function.

use crate::evaluate::{Sample, Value, convert_float};
use crate::function::Function;
use crate::sketch::{Role, Sketch};
use crate::term::{Operation, ParamId, Term};
use crate::typing::element;
use crate::write::Names;
use fastrand::Rng;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::signature::Element;
use patc_engine::semantics::{mask, sign_extend};

/// How an instance is written out.
#[derive(Clone, Default)]
pub struct Style {
    pub lanes: Option<u32>,
    /// Constants are arguments, and what is computed of them is instructions.
    pub is_symbolic: bool,
    /// The operands of each commutative instruction are exchanged.
    pub is_commuted: bool,
    /// The instructions that get another use.
    pub used: Vec<Term>,
    pub uniform: Vec<ParamId>,
    /// The guarded variables of which nothing is to be known.
    pub unknown: Vec<ParamId>,
}

pub struct Writer<'a> {
    sketch: &'a Sketch,
    sample: &'a Sample,
    style: &'a Style,
    names: Names,
    lines: Vec<String>,
    written: Vec<Term>,
}

/// The bits of a guarded variable that can be anything while the guards hold, as far as tests tell.
fn free_bits(sketch: &Sketch, sample: &Sample, param: ParamId) -> u128 {
    let Value::Bits(scalar @ Scalar::Int(width), own) = sample.values[param] else { return 0 };
    let mut rng = Rng::with_seed(1);
    let fills: Vec<u128> = [0, u128::MAX].into_iter().chain((0..6).map(|_| rng.u128(..))).collect();
    let mut changed = sample.clone();
    (0..width).fold(0, |free, bit| {
        let wider = free | 1 << bit;
        let holds = fills.iter().flat_map(|&fill| [fill, 1 << bit, !(1 << bit)]).all(|fill| {
            changed.values[param] = Value::Bits(scalar, own & !wider | fill & wider);
            changed.satisfies(&sketch.guards)
        });
        if holds { wider } else { free }
    })
}

/// How much of the guarded variables a function of this sample would leave open.
pub fn openness(sketch: &Sketch, sample: &Sample) -> u32 {
    let of_param = |param: ParamId| {
        free_bits(sketch, sample, param).count_ones() * 100 / sample.values[param].width().unwrap_or(1)
    };
    sketch.params_with(&[Role::Guarded]).into_iter().map(of_param).sum()
}

impl<'a> Writer<'a> {
    /// `names` may leave any value out.
    pub fn new(sketch: &'a Sketch, sample: &'a Sample, style: &'a Style, names: &Names) -> Writer<'a> {
        let (mut names, usual) = (names.clone(), Names::new(sketch));
        for part in sketch.source.parts() {
            if let Some(name) = usual.of(part).filter(|_| names.of(part).is_none()) {
                names.add(part, name);
            }
        }
        Writer { sketch, sample, style, names, lines: Vec::new(), written: Vec::new() }
    }

    fn scalar(&self, term: &Term) -> Scalar {
        self.sketch.class_of(term).map_or(Scalar::Int(1), |class| self.sample.types[class])
    }

    fn ty(&self, scalar: Scalar) -> String {
        self.style.lanes.map_or(scalar.to_string(), |lanes| format!("<{lanes} x {scalar}>"))
    }

    fn constant(&self, scalar: Scalar, bits: u128) -> String {
        let text = scalar_constant(scalar, bits);
        if self.style.lanes.is_some() { format!("splat ({scalar} {text})") } else { text }
    }

    /// A constant's name begins with `C`, which is how a reader of the pair knows it for one.
    fn name(&self, term: &Term) -> String {
        let is_constant = matches!(term, Term::Param(param) if self.sketch.params[*param].role == Role::Constant);
        format!("%{}{}", if is_constant { "C_" } else { "" }, self.names.of(term).unwrap_or_default())
    }

    /// Declares an argument, and gives a guarded one the bits that the guards ask for.
    fn argument(&mut self, param: ParamId) -> String {
        let (term, style) = (Term::Param(param), self.style);
        let (scalar, name) = (self.scalar(&term), self.name(&term));
        let (ty, register) = (self.ty(scalar), if style.uniform.contains(&param) { " inreg" } else { "" });
        if self.sketch.guards.contains(&Term::call(Function::NotPoison, [term])) && !style.unknown.contains(&param) {
            return format!("{ty}{register} noundef {name}");
        } else if self.sketch.params[param].role != Role::Guarded || style.is_symbolic || style.unknown.contains(&param)
        {
            return format!("{ty}{register} {name}");
        }
        let Value::Bits(Scalar::Int(width), own) = self.sample.values[param] else {
            return format!("{ty}{register} nofpclass(nan inf) {name}");
        };
        let free = free_bits(self.sketch, self.sample, param);
        let steps = [("and", free | own, free | own != mask(width)), ("or", own & !free, own & !free != 0)];
        let steps: Vec<(&str, u128)> = steps.into_iter().filter(|step| step.2).map(|step| (step.0, step.1)).collect();
        let stages = [format!("{name}.any"), format!("{name}.masked")];
        let stage = |index: usize| if index == steps.len() { &name } else { &stages[index] };
        for (index, (op, bits)) in steps.iter().enumerate() {
            self.lines.push(format!(
                "{} = {op} {ty} {}, {}",
                stage(index + 1),
                stage(index),
                self.constant(scalar, *bits)
            ));
        }
        format!("{ty}{register} {}", stage(0))
    }

    /// Writes what a value needs, and gives it as an operand. `None` if the rule is abandoned on this sample.
    fn value(&mut self, term: &Term) -> Option<String> {
        let is_folded = self.sketch.is_constant(term) && (!self.style.is_symbolic || term.params().is_empty());
        match term {
            Term::Poison(_) => Some("poison".to_owned()),
            Term::Call(Function::If, parts) => self.value(&parts[if self.sample.truth(&parts[0])? { 1 } else { 2 }]),
            Term::Op(operation) if !is_folded || self.sketch.source.contains(term) => {
                if !self.written.contains(term) {
                    let text = self.instruction(operation)?;
                    if self.names.of(term).is_none() {
                        self.names.add(term, if *term == self.sketch.target { "result" } else { "t" });
                    }
                    self.lines.push(format!("{} = {text}", self.name(term)));
                    self.written.push(term.clone());
                }
                Some(self.name(term))
            }
            Term::Param(_) if !is_folded => Some(self.name(term)),
            _ => match self.sample.evaluate(term)? {
                Value::Bits(scalar, bits) => Some(self.constant(scalar, bits)),
                other => other.truth().map(|truth| truth.to_string()),
            },
        }
    }

    fn instruction(&mut self, operation: &Operation) -> Option<String> {
        let (op, mut operands) = (operation.picked(&self.sample.picks), Vec::new());
        for (index, operand) in operation.operands.iter().enumerate() {
            let (scalar, is_immediate) = (self.scalar(operand), op.signature().operand(index)?.immediate);
            operands.push(match is_immediate {
                true => (scalar.to_string(), scalar_constant(scalar, self.sample.evaluate(operand)?.unsigned()?)),
                false => (self.ty(scalar), self.value(operand)?),
            });
        }
        let mut predicate = operation.test.and_then(|test| test.predicate(&self.sample.picks));
        if self.style.is_commuted && op.is(Traits::COMMUTATIVE) {
            operands.swap(0, 1);
            predicate = predicate.map(|predicate| predicate.swapped());
        }
        let flags = crate::generalise::each_flag(operation.flags)
            .filter(|&flag| op.flags().contains(flag))
            .flat_map(|flag| flag.words());
        let modifiers: String =
            flags.chain(predicate.map(|it| it.word().to_owned())).map(|word| format!(" {word}")).collect();
        let typed: Vec<String> = operands.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        let (name, result) = (op.name(), self.ty(self.sample.types[operation.class]));
        Some(match &operands[..] {
            _ if op.is_intrinsic() => {
                format!("call{modifiers} {result} @{name}{}({})", self.suffix(op, operation), typed.join(", "))
            }
            [_, (_, second)] => format!("{name}{modifiers} {}, {second}", typed[0]),
            [_] if !matches!(op, Op::FNEG | Op::FREEZE) => format!("{name}{modifiers} {} to {result}", typed[0]),
            _ => format!("{name}{modifiers} {}", typed.join(", ")),
        })
    }

    /// The types in an intrinsic's name: one for each that its signature leaves open.
    fn suffix(&self, op: Op, operation: &Operation) -> String {
        let operands =
            operation.operands.iter().enumerate().map(|(index, operand)| (Some(index), self.scalar(operand)));
        let (mut suffix, mut seen) = (String::new(), Vec::new());
        for (place, scalar) in [(None, self.sample.types[operation.class])].into_iter().chain(operands) {
            if let Some(Element::Variable { index, .. }) = element(op, place)
                && !seen.contains(&index)
            {
                seen.push(index);
                let lane = match scalar {
                    Scalar::Float(Format::BFloat) => "bf16".to_owned(),
                    Scalar::Float(format) => format!("f{}", format.width()),
                    other => other.to_string(),
                };
                suffix += &format!(".{}{lane}", self.style.lanes.map_or(String::new(), |lanes| format!("v{lanes}")));
            }
        }
        suffix
    }

    /// A function that assumes some conditions and returns a term. `None` if the rule is abandoned on this sample.
    pub fn function(mut self, name: &str, assumed: &[Term], returned: &Term) -> Option<String> {
        let roles: &[Role] = if self.style.is_symbolic {
            &[Role::Variable, Role::Guarded, Role::Constant]
        } else {
            &[Role::Variable, Role::Guarded]
        };
        let mut arguments: Vec<String> =
            self.sketch.params_with(roles).into_iter().map(|param| self.argument(param)).collect();
        for condition in assumed {
            let condition = self.value(condition)?;
            self.lines.push(format!("call void @llvm.assume(i1 {condition})"));
        }
        for used in &self.style.used {
            let value = self.value(used)?;
            self.lines.push(format!("store volatile {} {value}, ptr %out", self.ty(self.scalar(used))));
        }
        if !self.style.used.is_empty() {
            arguments.push("ptr %out".to_owned());
        }
        let (value, ty) = (self.value(returned)?, self.ty(self.scalar(&self.sketch.source)));
        let body: String = self.lines.iter().map(|line| format!("  {line}\n")).collect();
        Some(format!("define {ty} @{name}({}) {{\n{body}  ret {ty} {value}\n}}\n", arguments.join(", ")))
    }
}

fn scalar_constant(scalar: Scalar, bits: u128) -> String {
    match scalar {
        Scalar::Int(1) => (bits == 1).to_string(),
        Scalar::Float(Format::Half) => format!("0xH{bits:04X}"),
        Scalar::Float(Format::BFloat) => format!("0xR{bits:04X}"),
        Scalar::Float(format) => format!("0x{:016X}", convert_float(format, bits, Format::Double)),
        _ => sign_extend(bits, scalar.width().unwrap_or(64)).to_string(),
    }
}
