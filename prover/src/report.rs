//! A counterexample, for a person to read and for LLVM's tools to run.

use super::attempt::{Attempt, Claim, Datum};
use super::graph::{Form, Instruction, Value, refines};
use super::obligation::Obligation;
use super::run::{Execution, address, tag};
use super::search::evaluate;
use super::term::{self, Assignment, TRUE, Term};
use super::verdict::{Binding, Counterexample, Fault};
use super::vocabulary::distinct;
use patc_dsl::builtins::Builtin;
use patc_dsl::load::Sources;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::scalar::{Format, Scalar};
use patc_engine::evaluate::FlagSet;
use patc_engine::ir::{Type, TypeData, Types};
use patc_engine::semantics::{Bits, Concrete, Lane, as_double, is_nan};

pub struct Report<'a, 'b> {
    run: &'a mut Execution<'b>,
    model: &'a Assignment,
    names: Vec<(Value, String)>,
}

fn spell(types: &Types, ty: Type) -> String {
    match types.data(ty) {
        TypeData::Scalar(Scalar::Pointer(0)) => "ptr".to_owned(),
        TypeData::Scalar(Scalar::Pointer(space)) => format!("ptr addrspace({space})"),
        TypeData::Vector(lanes, lane) => format!("<{lanes} x {}>", spell(types, *lane)),
        TypeData::Array(length, element) => format!("[{length} x {}]", spell(types, *element)),
        TypeData::Struct { fields, .. } => format!("{{ {} }}", list(fields.iter().map(|&it| spell(types, it)))),
        _ => types.describe(ty),
    }
}

fn binding(name: impl ToString, value: impl ToString) -> Binding {
    Binding { name: name.to_string(), value: value.to_string(), bits: None }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<String>>().join(", ")
}

/// A constant as LLVM reads it.
fn literal(scalar: Option<Scalar>, bits: Concrete) -> String {
    match scalar {
        Some(Scalar::Int(1)) => bits.holds().to_string(),
        Some(Scalar::Float(Format::Half)) => format!("0xH{:04X}", bits.value),
        Some(Scalar::Float(Format::BFloat)) => format!("0xR{:04X}", bits.value),
        Some(Scalar::Float(Format::Float)) if is_nan(Format::Float, &bits).holds() => {
            format!("0x{:016X}", (bits.value >> 31) << 63 | 0x7ff << 52 | (bits.value & 0x7f_ffff) << 29)
        }
        Some(Scalar::Float(Format::Float)) => format!("0x{:016X}", as_double(Format::Float, bits).to_bits()),
        Some(Scalar::Float(Format::Double)) => format!("0x{:016X}", bits.value),
        _ => bits.signed().to_string(),
    }
}

impl<'a, 'b> Report<'a, 'b> {
    pub fn write(
        attempt: &Attempt,
        run: &'a mut Execution<'b>,
        obligation: &Obligation,
        model: &'a Assignment,
        sources: &Sources,
    ) -> Counterexample {
        let mut report = Report { run, model, names: Vec::new() };
        let fault = obligation.faults.iter().find(|fault| report.holds(fault.1));
        let fault = fault.map_or(Fault::NoChoiceAgrees, |fault| fault.0);
        let plan = report.run.plan;
        let mut bindings = report.names_of_the_rule(attempt, sources);
        for value in report.run.graph.reached([plan.root]) {
            if report.is_parameter(value) && report.name(value).starts_with('_') {
                bindings.push(binding(report.name(value), report.value(value)));
            }
        }
        bindings.extend(report.circumstances(attempt, &term::variables(&[obligation.fires])));
        bindings.extend(report.denormal_modes());
        if report.is_big_endian(obligation) {
            bindings.push(binding("little_endian()", false));
        }
        for (call, _) in report.run.annotated.clone() {
            let attribute = report.annotation(call);
            bindings.extend(attribute.map(|it| binding(format!("an attribute of {}", report.name(call)), it)));
        }
        let source = report.side(Some(plan.root), &[plan.root]);
        let result = report.side(plan.replacement.or(plan.assigned), &plan.values().collect::<Vec<_>>());
        let memory = report.differing_byte();
        let mut found = Counterexample { fault, bindings, source, result, memory, module: String::new() };
        let comments: String = found.lines().iter().map(|line| format!("; {line}\n")).collect();
        found.module = format!(
            "{comments}\n{}{}\n{}",
            report.layout(report.is_big_endian(obligation)),
            report.function("src"),
            report.function("tgt")
        );
        found
    }

    /// A module with the source alone.
    pub fn example(attempt: &Attempt, run: &'a mut Execution<'b>, model: &'a Assignment, sources: &Sources) -> String {
        let mut report = Report { run, model, names: Vec::new() };
        report.names_of_the_rule(attempt, sources);
        format!("{}{}", report.layout(false), report.function("src"))
    }

    /// Those that are written in the rule itself, and not in a pattern that it uses.
    fn names_of_the_rule(&mut self, attempt: &Attempt, sources: &Sources) -> Vec<Binding> {
        let (rule, mut bindings) = (attempt.setting.rule, Vec::new());
        for (span, datum) in rule.slots.iter().zip(attempt.state.frame()) {
            let name = sources.text(*span);
            let is_word =
                !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            let is_own = rule.arm.span.file == span.file && rule.arm.span.range().contains(&span.range().start);
            let is_root = matches!(datum, Datum::Value(value) if *value == self.run.plan.root);
            if is_word
                && is_own
                && let Some(shown) = self.datum(datum, name)
                && !is_root
            {
                let bits = datum.as_value().and_then(|value| self.bits(value));
                bindings.push(Binding { bits, ..binding(name, shown) });
            }
        }
        distinct(bindings)
    }

    fn bits(&mut self, value: Value) -> Option<(Scalar, u128)> {
        let lanes = self.run.lanes(value, self.run.thread).into_iter();
        let each = lanes.map(|lane| evaluate(lane.bits, self.model).concrete().filter(|_| !self.holds(lane.poison)));
        let [Some(bits)] = distinct(each)[..] else { return None };
        Some((self.run.scalar(value).filter(|scalar| scalar.width().is_some())?, bits.value))
    }

    /// The attribute by which a call of the source is poison, if it is.
    fn annotation(&mut self, call: Value) -> Option<String> {
        self.run.annotated.iter().find(|it| it.0 == call && self.holds(it.1))?;
        let (scalar, bits) =
            (self.run.scalar(call)?, evaluate(self.run.lane(call, self.run.thread, 0).bits, self.model));
        Some(match scalar {
            Scalar::Int(_) => format!("range({scalar} {}, {})", (bits + bits.like(1)).read(true)?, bits.read(true)?),
            Scalar::Float(_) => "nofpclass(all)".to_owned(),
            Scalar::Pointer(_) => "nonnull align 4096".to_owned(),
        })
    }

    /// The function's attribute for each kind of float, where it flushes.
    fn denormal_modes(&self) -> Vec<Binding> {
        let name = |flushes: Term| if self.holds(flushes) { "preserve-sign" } else { "ieee" };
        let modes = ["\"denormal-fp-math-f32\"", "\"denormal-fp-math\""]
            .into_iter()
            .zip(self.run.world.flushing.into_iter().flatten());
        modes
            .map(|(attribute, mode)| binding(attribute, format!("\"{},{}\"", name(mode.results), name(mode.operands))))
            .collect()
    }

    fn differing_byte(&self) -> Option<String> {
        let (pointer, bytes) =
            self.run.memory.compared.iter().find(|(_, [old, new])| !self.holds(refines(*old, *new)))?;
        let [old, new] = bytes.map(|byte| match self.holds(byte.poison) {
            true => "poison".to_owned(),
            false => self.number(byte.bits.extract(0, 8), false),
        });
        let at = evaluate(address(*pointer), self.model).known()?;
        Some(format!("the byte at {at:#x}: {old} after the source, {new} after the result"))
    }

    fn is_big_endian(&self, obligation: &Obligation) -> bool {
        let (order, terms) = (self.run.world.is_little_endian, obligation.faults.iter().map(|fault| fault.1));
        !self.holds(order) && term::variables(&Vec::from_iter(terms.chain([obligation.fires]))).contains(&order)
    }

    /// LLVM would take memory to be little-endian, and every pointer to have 64 bits.
    fn layout(&self, is_big_endian: bool) -> String {
        let (graph, types) = (self.run.graph, self.run.types);
        let spaces =
            graph.values().filter_map(|value| match (types.lane(graph.ty(value))?, types.width(graph.ty(value))?) {
                (Scalar::Pointer(space), bits) if bits != 64 => Some(format!("p{space}:{bits}:{bits}")),
                _ => None,
            });
        let spaces = distinct(is_big_endian.then(|| "E".to_owned()).into_iter().chain(spaces)).join("-");
        if spaces.is_empty() { spaces } else { format!("target datalayout = \"{spaces}\"\n\n") }
    }

    fn holds(&self, condition: Term) -> bool {
        evaluate(condition, self.model) == TRUE
    }

    fn number(&self, bits: Term, signed: bool) -> String {
        evaluate(bits, self.model).read(signed).unwrap_or_default().to_string()
    }

    fn name(&self, value: Value) -> String {
        let value = self.run.graph.resolve(value);
        self.names.iter().find(|it| it.0 == value).map_or(format!("_{}", value.as_u32()), |it| it.1.clone())
    }

    fn datum(&mut self, datum: &Datum, name: &str) -> Option<String> {
        Some(match datum {
            Datum::Value(value) => {
                if !name.starts_with('_') && !self.names.iter().any(|it| it.1 == name) {
                    self.names.push((self.run.graph.resolve(*value), name.to_owned()));
                }
                self.value(*value)
            }
            Datum::Number(number) => self.number(number.bits(), number.is_signed()),
            Datum::Truth(truth) => self.holds(*truth).to_string(),
            Datum::Type(ty) => spell(self.run.types, *ty),
            Datum::Predicate(predicate) => predicate.word().to_owned(),
            Datum::Operation(op) => op.name().to_owned(),
            _ => return None,
        })
    }

    fn lane(&self, lane: Lane<Term>, ty: Type) -> String {
        let bits = evaluate(lane.bits, self.model);
        match (self.run.types.lane(ty), bits.concrete()) {
            _ if self.holds(lane.poison) => "poison".to_owned(),
            (Some(Scalar::Pointer(_)), _) => {
                let at = address(bits).known().unwrap_or_default();
                if tag(bits).is(0) == TRUE {
                    format!("{at:#x}")
                } else {
                    format!("{at:#x} in object {}", self.number(tag(bits), false))
                }
            }
            (Some(Scalar::Float(format)), Some(bits)) => format!("{:?} ({:#x})", as_double(format, bits), bits.value),
            (_, Some(bits)) if bits.width > 1 && bits.signed() < 0 => format!("{} ({})", bits.signed(), bits.value),
            (scalar, bits) => bits.map_or(String::new(), |bits| literal(scalar, bits)),
        }
    }

    fn value_in(&mut self, value: Value, thread: Term) -> String {
        let (ty, lanes) = (self.run.graph.ty(value), self.run.lanes(value, thread));
        let lanes: Vec<String> =
            lanes.into_iter().zip(self.run.leaves(ty)).map(|(lane, ty)| self.lane(lane, ty)).collect();
        match (self.run.types.data(ty), lanes.as_slice()) {
            (TypeData::Void, _) => "void".to_owned(),
            (TypeData::Scalar(_), [lane]) => format!("{} {lane}", spell(self.run.types, ty)),
            (TypeData::Vector(..), [lane]) => format!("{} splat ({lane})", spell(self.run.types, ty)),
            _ => format!("{} <{}>", spell(self.run.types, ty), list(lanes)),
        }
    }

    /// In the thread that is compared, and in those others that matter and differ.
    fn value(&mut self, value: Value) -> String {
        const MOST_THREADS: usize = 4;
        let own = self.value_in(value, self.run.thread);
        let mut all = vec![own.clone()];
        for thread in self
            .run
            .threads
            .clone()
            .into_iter()
            .filter(|_| self.is_parameter(value))
            .take(MOST_THREADS)
            .collect::<Vec<_>>()
        {
            let there = self.value_in(value, thread);
            let line = format!("{there} in lane {}", self.number(thread, false));
            all.extend((there != own && !all.contains(&line)).then_some(line));
        }
        all.join("; ")
    }

    /// What the analyses said, and what the machine is.
    fn circumstances(&self, attempt: &Attempt, mentioned: &[Term]) -> Vec<Binding> {
        let (mut lines, run) = (Vec::new(), &self.run);
        for &(value, claim, answer) in &attempt.claims {
            let Claim::Of(builtin) = claim else { continue };
            let signed = matches!(builtin, Builtin::MaxSigned | Builtin::MinSigned);
            let shown = if answer.width() == 1 { self.holds(answer).to_string() } else { self.number(answer, signed) };
            let subject = if builtin == Builtin::AllLanesActive { String::new() } else { self.name(value) };
            if !subject.starts_with('_') {
                lines.push(binding(format!("{}({subject})", builtin.info().name), shown));
            }
        }
        for (function, named) in [("assumed", &attempt.promises), ("feature", &attempt.features)] {
            lines
                .extend(named.iter().map(|&(name, holds)| binding(format!("{function}({name:?})"), self.holds(holds))));
        }
        let facts =
            [("generation()", run.cpu.generation), ("wave_size()", run.cpu.wave_size), ("this lane", run.thread)];
        let matters = |fact: &&(&str, Term)| term::variables(&[fact.1]).iter().any(|it| mentioned.contains(it));
        lines.extend(
            facts.iter().filter(matters).chain(&run.shown).map(|&(name, bits)| binding(name, self.number(bits, false))),
        );
        if mentioned.contains(&run.active) {
            let lanes = evaluate(run.active, self.model).known().unwrap_or_default();
            lines.push(binding("active lanes", format!("{lanes:#x}")));
        }
        lines
    }

    /// One side as an expression, with what it gives.
    fn side(&mut self, result: Option<Value>, roots: &[Value]) -> String {
        let graph = self.run.graph;
        let undefined =
            term::any(graph.reached(roots.iter().copied()).into_iter().map(|value| self.run.is_undefined(value)));
        let expressions: Vec<String> = roots.iter().map(|&root| self.expression(root, 0)).collect();
        let text = if roots.is_empty() { "nothing".to_owned() } else { expressions.join("; ") };
        match result.filter(|&value| *self.run.types.data(graph.ty(value)) != TypeData::Void) {
            _ if self.holds(undefined) => format!("{text} is undefined behaviour"),
            Some(value) => format!("{text} = {}", self.value_in(value, self.run.thread)),
            None => text,
        }
    }

    fn modifiers(&self, instruction: &Instruction) -> Vec<String> {
        let flags = instruction.flags.those(|present| self.holds(present));
        let mut words = if flags.contains(Flags::FAST) { vec!["fast".to_owned()] } else { flags.words() };
        words.retain(|word| word != "nusw" || !flags.contains(Flags::INBOUNDS));
        words.sort_by_key(|word| word != "atomic");
        words.extend(instruction.predicate.map(|predicate| predicate.word().to_owned()));
        words
    }

    fn expression(&self, value: Value, depth: usize) -> String {
        const DEEPEST: usize = 8;
        let operands =
            || list(self.run.graph.operands(value).iter().map(|&operand| self.expression(operand, depth + 1)));
        match self.run.graph.form(value) {
            _ if depth > DEEPEST => "...".to_owned(),
            Form::Instruction(instruction) if instruction.op != Op::ALLOCA => {
                let held = instruction.held.map(|held| spell(self.run.types, held));
                let words = list(self.modifiers(instruction).into_iter().chain(held));
                format!(
                    "{}{}({})",
                    instruction.op.name(),
                    if words.is_empty() { words } else { format!("[{words}]") },
                    operands()
                )
            }
            Form::Address(_) => format!("address({})", operands()),
            Form::Lanes(_) => format!("[{}]", operands()),
            &Form::Constant(bits) => match (self.run.scalar(value), evaluate(bits, self.model).concrete()) {
                (Some(Scalar::Float(format)), Some(bits)) => format!("{:?}", as_double(format, bits)),
                (scalar, bits) => bits.map_or(String::new(), |bits| literal(scalar, bits)),
            },
            Form::Special(op) => op.name().to_owned(),
            _ => self.name(value),
        }
    }

    fn is_parameter(&self, value: Value) -> bool {
        match self.run.graph.form(value) {
            Form::Instruction(instruction) => matches!(instruction.op, Op::ARGUMENT | Op::GLOBAL),
            form => matches!(form, Form::Input(_)),
        }
    }

    /// A value as an LLVM operand. `is_constant` says that it must be one, as a shuffle's mask must.
    fn operand(&mut self, value: Value, is_constant: bool) -> String {
        let (ty, graph) = (self.run.graph.ty(value), self.run.graph);
        match graph.form(value) {
            Form::Special(op) => op.name().to_owned(),
            form if is_constant || matches!(form, Form::Constant(_) | Form::Lanes(_)) => {
                let (count, lane) = self.run.types.split(ty);
                let each = (0..count.unwrap_or(1) as usize).map(|index| {
                    let Lane { bits, poison } = self.run.lane(value, self.run.thread, index);
                    let bits = evaluate(bits, self.model).concrete().filter(|_| !self.holds(poison));
                    let text = bits.map_or("poison".to_owned(), |bits| literal(self.run.types.lane(lane), bits));
                    if count.is_some() { format!("{} {text}", spell(self.run.types, lane)) } else { text }
                });
                if count.is_some() { format!("<{}>", list(each)) } else { list(each) }
            }
            _ => format!("%{}", self.name(value)),
        }
    }

    fn typed(&mut self, value: Value, is_constant: bool) -> String {
        format!("{} {}", spell(self.run.types, self.run.graph.ty(value)), self.operand(value, is_constant))
    }

    /// What follows the `=` of an instruction.
    fn statement(&mut self, value: Value) -> Option<String> {
        let (graph, types) = (self.run.graph, self.run.types);
        let instruction = match graph.form(value) {
            Form::Address([object, offset]) => {
                return Some(format!(
                    "getelementptr i8, {}, {}",
                    self.typed(*object, false),
                    self.typed(*offset, false)
                ));
            }
            Form::Instruction(instruction) if !self.is_parameter(value) => instruction,
            _ => return None,
        };
        let (op, ty, operands) = (instruction.op, spell(types, graph.ty(value)), &instruction.operands);
        let words: String = self.modifiers(instruction).iter().map(|word| format!(" {word}")).collect();
        let all: Vec<String> =
            (0..operands.len()).map(|at| self.typed(operands[at], op == Op::SHUFFLEVECTOR && at == 2)).collect();
        let bare = list(operands.iter().skip(1).map(|&operand| self.operand(operand, false)));
        let held = instruction.held.map_or(String::new(), |held| spell(types, held));
        let ordering = if instruction.flags.has(Flags::ATOMIC) == TRUE { " seq_cst" } else { "" };
        let align = format!("{ordering}, align {}", instruction.alignment.unwrap_or(1));
        let rest = match op {
            _ if op.is_intrinsic() => {
                let attribute = self.annotation(value).map_or(String::new(), |it| format!(" {it}"));
                return Some(format!("call{words}{attribute} {ty} @{}({})", op.name(), list(all)));
            }
            // What arrives on the edge that was taken.
            Op::PHI => return Some(format!("select i1 true, {0}, {0}", all[0])),
            Op::ALLOCA => format!("{held}, addrspace({})", types.address_space(graph.ty(value)).unwrap_or(0)),
            Op::GETELEMENTPTR => format!("{held}, {}", list(all)),
            Op::LOAD => format!("{ty}, {}{align}", all[0]),
            Op::STORE => format!("{}{align}", list(all)),
            Op::ATOMICRMW | Op::CMPXCHG => format!("{}{}", list(all), " seq_cst".repeat(operands.len() - 1)),
            Op::FNEG | Op::FREEZE | Op::SELECT | Op::EXTRACTELEMENT | Op::INSERTELEMENT | Op::SHUFFLEVECTOR => {
                list(all)
            }
            Op::INSERTVALUE => format!("{}, {}, {}", all[0], all[1], bare.split_once(", ")?.1),
            _ if operands.len() == 1 && !op.is(Traits::ALIGNED) => format!("{} to {ty}", all[0]),
            _ => format!("{}, {bare}", all.first()?),
        };
        Some(format!("{}{words} {rest}", op.name()))
    }

    /// For an arm of `each use`, the alloca starts out holding the variable, and a write returns the contents.
    fn function(&mut self, name: &str) -> String {
        let (graph, plan, is_source) = (self.run.graph, self.run.plan, name == "src");
        let variable = plan.promoted.map(|it| it[1]);
        let everything = graph.reached([plan.root].into_iter().chain(variable).chain(plan.values()));
        let parameters: Vec<Value> = everything.into_iter().filter(|&value| self.is_parameter(value)).collect();
        let parameters = list(parameters.into_iter().map(|value| self.typed(value, false)));
        let is_void = |value: Value| *self.run.types.data(graph.ty(value)) == TypeData::Void;
        let (root_is_void, mut body) = (is_void(plan.root), String::new());
        let order = if is_source { graph.reached([plan.root]) } else { graph.reached(plan.values()) };
        for (value, is_void) in order.iter().map(|&value| (value, is_void(value))).collect::<Vec<_>>() {
            let Some(statement) = self.statement(value) else { continue };
            body +=
                &if is_void { format!("  {statement}\n") } else { format!("  %{} = {statement}\n", self.name(value)) };
            if let Some([slot, variable]) = plan.promoted.filter(|it| it[0] == value) {
                body += &format!("  store {}, {}\n", self.typed(variable, false), self.typed(slot, false));
            }
        }
        let returned = if root_is_void { variable } else { Some(plan.root) };
        let ty = returned.map_or("void".to_owned(), |value| spell(self.run.types, graph.ty(value)));
        let result = match (plan.promoted.filter(|_| root_is_void), is_source) {
            (Some([slot, _]), true) => {
                body += &format!("  %.contents = load {ty}, {}\n", self.typed(slot, false));
                " %.contents".to_owned()
            }
            (Some([_, variable]), false) => format!(" {}", self.operand(plan.assigned.unwrap_or(variable), false)),
            _ if root_is_void => String::new(),
            (_, true) => format!(" {}", self.operand(plan.root, false)),
            (_, false) => {
                format!(" {}", plan.replacement.map_or("poison".to_owned(), |value| self.operand(value, false)))
            }
        };
        let modes: String = self.denormal_modes().iter().map(|mode| format!(" {}={}", mode.name, mode.value)).collect();
        format!("define {ty} @{name}({parameters}){modes} {{\n{body}  ret {ty}{result}\n}}\n")
    }
}
