//! The functions `@src` and `@tgt` of a module, as a sketch.

use super::assumption;
use super::instructions::{Reader, Side, fact_guards};
use crate::function::Function;
use crate::sketch::{Role, Sketch};
use crate::term::Term;
use crate::typing::retyped;
use anyhow::{Context, bail, ensure};
use patc_dsl::ops::{Effects, Op};
use patc_engine::analysis::{Analysed, Fact};
use patc_engine::ir::{TypeData, Value};
use patc_targets::{LoadedModule, Request, inkwell, worker};
use serde::{Deserialize, Serialize};

/// The bits of `nofpclass` that rule out every NaN, and both infinities.
const EXCLUSIONS: [(u16, Function); 2] = [(0b11, Function::NeverNan), (0b10_0000_0100, Function::NeverInfinite)];

#[derive(Serialize, Deserialize)]
pub struct Pair {
    /// With no `@tgt`, its result is its pattern.
    pub sketch: Sketch,
    pub has_target: bool,
    /// The assumptions that no guard can stand for.
    pub ignored: Vec<String>,
}

/// The value that a function returns, and the conditions that it assumes.
fn body(ir: &Analysed) -> anyhow::Result<(Value, Vec<Value>)> {
    let blocks: Vec<_> = ir.function.blocks().collect();
    ensure!(
        blocks.len() == 1,
        "it has {} blocks, and a rule is about one; write its branches as selects",
        blocks.len()
    );
    let last = ir.function.terminator(blocks[0]).context("it is empty")?;
    let &[returned] = ir.function.operands(last) else { bail!("it returns no value") };
    let mut assumed = Vec::new();
    for instruction in ir.function.instructions(blocks[0]).filter(|&it| it != last) {
        let node = ir.function[instruction];
        // A call that gives nothing is how a test gives a value another use.
        let is_use = node.op == Op::OPAQUE && *ir.types.data(node.ty) == TypeData::Void;
        if node.op.name() == "llvm.assume" {
            assumed.push(ir.function.operands(instruction)[0]);
        } else if node.effects.contains(Effects::WRITES) && !is_use {
            bail!("`{}` has an effect, and rules are inferred only for values", ir.printer().instruction(instruction));
        }
    }
    Ok((returned, assumed))
}

/// Whether an argument is named as a symbolic constant is by custom: `%C`, `%C2` or `%C_mask`.
fn is_named_constant(name: &str) -> bool {
    name.strip_prefix("%C").is_some_and(|rest| rest.starts_with('_') || rest.bytes().all(|it| it.is_ascii_digit()))
}

/// Adds what attributes promise of the pattern's values as guards, and notes what the analyses know of them.
fn read_attributes(reader: &mut Reader, ir: &mut Analysed) {
    for value in ir.function.values() {
        let Some(term) = reader.term_of(value).cloned() else { continue };
        let (sketch, width) = (&mut reader.sketch, ir.types.int_width(ir.function[value].ty));
        let class = sketch.class_of(&term).unwrap_or_default();
        if let Some(((first, last), width)) = ir.annotations.range(value).zip(width) {
            sketch.guards.extend(fact_guards(&term, class, Fact::range(width, first, last)));
        }
        for (_, function) in EXCLUSIONS.into_iter().filter(|it| ir.annotations.excluded_classes(value) & it.0 == it.0) {
            sketch.guards.push(Term::call(function, [term.clone()]));
        }
        match term {
            Term::Param(param) if ir.annotations.name(value).is_some_and(|name| is_named_constant(&name)) => {
                sketch.params[param].role = Role::Constant;
            }
            Term::Param(_) if ir.annotations.is_defined(value) => {
                sketch.guards.push(Term::call(Function::NotPoison, [term]))
            }
            Term::Op(_) => {
                sketch.known.extend(ir.fact_at(value, None).into_iter().flat_map(|it| fact_guards(&term, class, it)))
            }
            _ => {}
        }
    }
}

/// Turns assumptions into guards, and gives those that it cannot.
fn read_assumptions(reader: &mut Reader, ir: &Analysed, assumed: &[Value]) -> anyhow::Result<Vec<String>> {
    let (mut conditions, mut ignored) = (Vec::new(), Vec::new());
    for &value in assumed {
        for condition in assumption::conjuncts(&reader.read(ir, value, Side::Result, None)?) {
            if reader.sketch.binds(&condition) {
                conditions.push(condition);
            } else {
                ignored.push(ir.printer().instruction(value));
            }
        }
    }
    let sketch = &mut reader.sketch;
    // What no analysis can be asked can still be asked of constants.
    for condition in &conditions {
        if assumption::guards(sketch, condition).is_none() {
            condition.params().into_iter().for_each(|param| sketch.params[param].role = Role::Constant);
        }
    }
    let guards: Vec<Term> = conditions.iter().filter_map(|it| assumption::guards(sketch, it)).flatten().collect();
    sketch.guards.extend(guards);
    Ok(ignored)
}

fn read_source(ir: &mut Analysed) -> anyhow::Result<(Reader, Vec<String>)> {
    let ((returned, assumed), mut reader) = (body(ir)?, Reader::new());
    reader.sketch.source = reader.read(ir, returned, Side::Pattern, None)?;
    ensure!(reader.sketch.source.operation().is_some(), "it returns no instruction, so there is nothing to rewrite");
    read_attributes(&mut reader, ir);
    let ignored = read_assumptions(&mut reader, ir, &assumed)?;
    Ok((reader, ignored))
}

fn read_target(reader: &mut Reader, ir: &Analysed) -> anyhow::Result<Term> {
    reader.next_function();
    let target = reader.read(ir, body(ir)?.0, Side::Result, None)?;
    ensure!(reader.sketch.binds(&target), "it uses an argument that the other does not, or has it at another type");
    Ok(target)
}

/// What `read` makes of the function of this name, and the type that it returns.
fn with_function<T>(
    unit: &LoadedModule,
    name: &str,
    mut read: impl FnMut(&mut Analysed) -> anyhow::Result<T>,
) -> anyhow::Result<Option<(T, String)>> {
    let mut found = None;
    unit.inspect(&mut |definition, ir| {
        if definition.name() == name {
            found = Some(read(ir).and_then(|made| Ok((made, ir.types.describe(ir.function[body(ir)?.0].ty)))));
        }
    });
    found.transpose().with_context(|| format!("in `@{name}`"))
}

fn read_unit(unit: &LoadedModule) -> anyhow::Result<Pair> {
    let mut suffixes = Vec::new();
    unit.inspect(&mut |definition, _| suffixes.extend(definition.name().strip_prefix("src").map(str::to_owned)));
    let suffix = suffixes.iter().find(|suffix| suffix.is_empty()).or(suffixes.first());
    let suffix = suffix.context("there is no function `@src`, or it is `optnone` or `strictfp`")?;
    let ((mut reader, ignored), returns) =
        with_function(unit, &format!("src{suffix}"), read_source)?.context("there is no `@src`")?;
    let target = with_function(unit, &format!("tgt{suffix}"), |ir| read_target(&mut reader, ir))?;
    if let Some((_, other)) = target.as_ref().filter(|target| target.1 != returns) {
        bail!("`@src{suffix}` returns {returns}, and `@tgt{suffix}` returns {other}");
    }
    let has_target = target.is_some();
    reader.sketch.target = target.map_or_else(|| reader.sketch.source.clone(), |target| target.0);
    Ok(Pair { sketch: retyped(&reader.sketch).with_guarded_marked(), has_target, ignored })
}

/// Reads text or bitcode, in a worker: the process must have no other thread that is at work.
pub fn read(bytes: Vec<u8>, name: &str) -> anyhow::Result<Pair> {
    let encoded = worker::isolate(|| {
        let context = inkwell::context::Context::create();
        let unit = LoadedModule::read(&context, bytes, name, Request::default())?;
        Ok(postcard::to_stdvec(&read_unit(&unit).with_context(|| format!("cannot infer from {name}"))?)?)
    })?;
    Ok(postcard::from_bytes(&encoded)?)
}
