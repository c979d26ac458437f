//! A sketch as the text of a rule.
//!
//! This draft names every instruction and brackets every operator. Compiling and printing it leaves only what is needed.

mod annotations;
mod expression;
mod heading;
mod names;

pub use expression::{Speller, float_digits};
pub use heading::Heading;
pub use names::Names;

use crate::evaluate::is_amdgpu;
use crate::function::Function;
use crate::holes::constants_of;
use crate::sketch::{Role, Sketch};
use crate::term::{Operation, Pick, Term, Test};
use annotations::Annotations;
use patc_dsl::ops::Op;

struct PatternWriter<'a> {
    speller: &'a Speller<'a>,
    annotations: &'a Annotations,
    written: Vec<&'a Term>,
    bound_choices: Vec<usize>,
}

fn word(pick: &Pick) -> &'static str {
    match pick {
        Pick::Op(op) => op.name(),
        Pick::Predicate(predicate) => predicate.word(),
    }
}

fn words(picks: &[Pick], separator: &str) -> String {
    picks.iter().map(word).collect::<Vec<&str>>().join(separator)
}

impl<'a> PatternWriter<'a> {
    fn pattern(&mut self, term: &'a Term, user: Option<Op>) -> Option<String> {
        let (sketch, name) = (self.speller.sketch, self.speller.names.of(term));
        if self.written.contains(&term) {
            return name.map(str::to_owned);
        }
        let text = match term {
            Term::Param(param) if sketch.params[*param].role == Role::Constant => format!("const {}", name?),
            Term::Param(_) => name?.to_owned(),
            Term::Op(operation) => format!("{} @ {}", name?, self.operation(operation)?),
            literal => return self.speller.literal(literal, user),
        };
        self.written.push(term);
        Some(self.annotations.of(term).map_or_else(|| text.clone(), |ty| format!("{text}: {ty}")))
    }

    /// Whether this is the first place where the pattern names a choice.
    fn binds(&mut self, choice: usize) -> bool {
        let is_first = !self.bound_choices.contains(&choice);
        self.bound_choices.push(choice);
        is_first
    }

    fn operation(&mut self, operation: &'a Operation) -> Option<String> {
        let Speller { sketch, names, .. } = self.speller;
        let callee = match operation.label {
            Some(choice) if self.binds(choice) => {
                format!("{{{}: {}}}", names.choices[choice], words(&sketch.choices[choice], ", "))
            }
            Some(choice) => names.choices[choice].clone(),
            None => operation.op.name().to_owned(),
        };
        let predicate = operation.test.map(|test| match test {
            Test::Fixed(predicate) => predicate.word().to_owned(),
            Test::Chosen { choice, swapped: false, inverse: false } if self.binds(choice) => {
                self.first_predicate(choice)
            }
            Test::Chosen { choice, .. } => follower_name(names, test).unwrap_or_else(|| names.choices[choice].clone()),
        });
        let modifiers: Vec<String> =
            predicate.into_iter().chain(operation.flags.spelling()).chain(operation.held.clone()).collect();
        let operands: Option<Vec<String>> =
            operation.operands.iter().map(|it| self.pattern(it, Some(operation.op))).collect();
        Some(expression::call(&callee, &modifiers, &operands?))
    }

    fn first_predicate(&self, choice: usize) -> String {
        let Speller { sketch, names, .. } = self.speller;
        let options = &sketch.choices[choice];
        let is_any = matches!(options[0], Pick::Predicate(one) if one.family().words().len() == options.len());
        let follows = |part: &&Term| match (part, part.operation().and_then(|operation| operation.test)) {
            (Term::Among(own, _), _) => *own == choice,
            (_, Some(Test::Chosen { choice: own, .. })) => own == choice,
            _ => false,
        };
        let all = Term::call(Function::And, [sketch.source.clone(), sketch.target.clone()]);
        match (all.parts().into_iter().filter(follows).count() > 1, is_any) {
            (true, true) => names.choices[choice].clone(),
            (true, false) => format!("{} @ ({})", names.choices[choice], words(options, " | ")),
            (false, true) => "_".to_owned(),
            (false, false) => words(options, " | "),
        }
    }
}

/// A pattern cannot compute a predicate, so one that is another's mirror image or inverse gets a name and a guard.
fn follower_name(names: &Names, test: Test) -> Option<String> {
    let Test::Chosen { choice, swapped, inverse } = test else { return None };
    let ending = match (swapped, inverse) {
        (false, false) => return None,
        (true, false) => "swapped",
        (false, true) => "inverse",
        (true, true) => "opposite",
    };
    Some(format!("{}_{ending}", names.choices[choice]))
}

/// The conditions that the pattern itself cannot state.
fn pattern_conditions(speller: &Speller) -> Option<Vec<String>> {
    let mut conditions = Vec::new();
    for instruction in speller.sketch.matched() {
        let operation = instruction.operation()?;
        if let Some((test, name)) = operation.test.and_then(|test| Some((test, follower_name(&speller.names, test)?))) {
            conditions.push(format!("{name} == {}", speller.predicate(test)));
        }
        if annotations::may_change_lanes(speller.sketch, operation) {
            let [from, to] = [&operation.operands[0], &instruction].map(|term| speller.names.of(term));
            conditions.push(format!("width({}) == width({})", from?, to?));
        }
    }
    conditions.dedup();
    Some(conditions)
}

/// Names each computed constant that is needed twice.
fn bindings(speller: &mut Speller) -> Option<String> {
    fn count(term: &Term, wanted: &Term) -> usize {
        if term == wanted { 1 } else { term.children().iter().map(|child| count(child, wanted)).sum() }
    }
    let (sketch, mut text) = (speller.sketch, String::new());
    for constant in constants_of(sketch) {
        let (value, stem) =
            if let Term::Fit(_, number) = &constant { (&**number, "amount") } else { (&constant, "folded") };
        let uses: usize = sketch.guards.iter().chain([&sketch.target]).map(|term| count(term, value)).sum();
        if uses > 1 && value.size() > 1 && speller.names.of(value).is_none() {
            let spelt = speller.expression(value, false)?;
            text += &format!(" let {} = {spelt}", speller.names.add(value, stem));
        }
    }
    Some(text)
}

/// `None` if the sketch has a constant or a type that no rule can spell.
pub fn draft(sketch: &Sketch, heading: &Heading) -> Option<String> {
    let annotations = Annotations::new(sketch);
    let mut speller = Speller { sketch, names: Names::new(sketch) };
    let mut writer =
        PatternWriter { speller: &speller, annotations: &annotations, written: Vec::new(), bound_choices: Vec::new() };
    let pattern = writer.pattern(&sketch.source, None)?;
    let mut clauses = String::new();
    let add_clause = |conditions: Vec<String>, clauses: &mut String| {
        if !conditions.is_empty() {
            *clauses += &format!(" if {}", conditions.join(" && "));
        }
    };
    add_clause(pattern_conditions(&speller)?, &mut clauses);
    clauses += &bindings(&mut speller)?;
    let (on_code, on_values): (Vec<&Term>, Vec<&Term>) = sketch.guards.iter().partition(|it| it.is_about_code());
    for guards in [on_values, on_code] {
        add_clause(
            guards.into_iter().map(|guard| speller.expression(guard, false)).collect::<Option<_>>()?,
            &mut clauses,
        );
    }
    let result = speller.expression(&sketch.target, true)?;
    let needs_amdgpu = |part: &Term| {
        matches!(part, Term::Call(Function::Scalar, _)) || part.operation().is_some_and(|it| is_amdgpu(it.op))
    };
    let is_for_amdgpu = heading.is_for_amdgpu
        || sketch.guards.iter().chain([&sketch.source, &sketch.target]).any(|it| it.any(&needs_amdgpu));
    let target = if is_for_amdgpu { " for amdgpu" } else { "" };
    Some(format!(
        "{}rule {}{target} {{ {pattern}{clauses} => {result} }}\n",
        heading.doc(&sketch.with_first_result()),
        heading.name(&sketch.with_first_result())
    ))
}
