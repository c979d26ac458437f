//! Edits the guards of a rule in its file: adds the one that a wrong rule lacks, and drops those that a right one can spare.

use crate::clock::Deadline;
use crate::function::Function;
use crate::guard::{Guard, Lesson};
use crate::prove::{PRELUDE, Proof, Workshop};
use crate::read::rule::{self, Reading};
use crate::sketch::{Role, Sketch};
use crate::space::{Space, survey};
use crate::term::Term;
use crate::trial::{Finding, QUICK, judge};
use crate::write::Speller;
use patc_dsl::diagnostic::Span;
use patc_dsl::load::{Library, Source};
use patc_dsl::rules::{Clause, Expr, ExprKind, Part, Program, Rule};
use patc_dsl::syntax::{self, Infix, ItemKind, TermKind};
use patc_dsl::{Analysis, print};

/// The most guards that are added to one rule, which is one for each alternative that is wrong.
const MOST_ADDED: usize = 3;

/// A file in which a rule that was wrong is proved.
pub struct Mended {
    /// The conditions that were added, as `&&` joins them.
    pub guard: String,
    pub text: String,
}

/// What became of one rule of a file.
pub enum Change {
    Mended(String),
    /// With the conditions that were dropped, which may be none.
    Proved(Vec<String>),
    /// With the lines of a counterexample.
    Refuted(Vec<String>),
    Unknown(Vec<String>),
    Trusted,
}

/// One rule of a compiled file.
struct Found {
    analysis: Analysis,
    index: usize,
}

impl Found {
    fn new(workshop: &Workshop, file: &Source, name: &str) -> Option<Found> {
        let analysis = workshop.compile(vec![file.clone()]).ok()?;
        let index = analysis.program.rules.iter().position(|rule| rule.name == name)?;
        Some(Found { analysis, index })
    }

    fn rule(&self) -> &Rule {
        &self.analysis.program.rules[self.index]
    }

    fn written(&self) -> Option<&syntax::Arm> {
        let items = &self.analysis.syntax[self.rule().span.file as usize].items;
        items.iter().find_map(|item| match &item.kind {
            ItemKind::Rule(rule) if rule.name.span == self.rule().span => Some(&rule.arm),
            _ => None,
        })
    }
}

/// The first alternative of a rule that is wrong on some test value.
fn wrong_alternative(analysis: &Analysis, rule: &Rule) -> Option<Reading> {
    rule::read(analysis.into(), rule).into_iter().flatten().find(|reading| survey(&reading.sketch, &[]).is_none())
}

fn fails_tests(analysis: &Analysis, rule: &Rule) -> bool {
    wrong_alternative(analysis, rule).is_some()
}

/// Guards that make an alternative right on all tests, the most natural first.
/// One on constants alone comes first, unless it leaves only degenerate cases.
fn guards_for(Reading { sketch, names }: &Reading, deadline: Deadline) -> Vec<String> {
    let speller = Speller { sketch, names: names.clone() };
    let learn = |sketch: &Sketch| {
        let samples = Space::new(sketch).spread(900, &[]);
        let can_say = |condition: &Term| speller.expression(condition, false).is_some();
        Lesson { sketch, needed: &[], samples: &samples, given: &[], can_say: &can_say }.learn()
    };
    let spell = |guard: Guard| speller.expression(&Term::joined(Function::And, guard.conditions)?, false);
    let on_constants = learn(sketch);
    let is_telling = |guard: &Guard| guard.admitted.iter().any(|sample| judge(sketch, sample, QUICK) == Finding::Holds);
    if on_constants.as_ref().is_some_and(is_telling) {
        return on_constants.and_then(spell).into_iter().collect();
    }
    let mut variables = sketch.params_with(&[Role::Variable]);
    variables.retain(|&param| names.of(&Term::Param(param)).is_some());
    let together = Some(variables.clone()).filter(|all| all.len() > 1);
    let mut found: Vec<Guard> = Vec::new();
    for asked in variables.iter().map(|&one| vec![one]).chain(together).take_while(|_| !deadline.has_passed()) {
        let mut guarded = sketch.clone();
        asked.iter().for_each(|&param| guarded.params[param].role = Role::Guarded);
        // A guard that pins a variable to one value is of no use.
        let has_range = |guard: &Guard| {
            asked.iter().all(|&param| guard.admitted.iter().any(|it| it.values[param].unsigned() > Some(1)))
        };
        found.extend(learn(&guarded).filter(has_range));
        if found.last().is_some_and(|guard| guard.coverage > 0.9) {
            break;
        }
    }
    found.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    found.into_iter().take(1).chain(on_constants).filter_map(spell).collect()
}

/// The text with one more clause before a rule's `=>`, on a line of its own if that has one.
fn with_clause(text: &str, arm: &syntax::Arm, condition: &str) -> Option<String> {
    let syntax::ArmResult::Term(result) = &arm.result else { return None };
    let arrow = text[..result.span.range().start].rfind("=>")?;
    let indent = text[..arrow].rsplit('\n').next().filter(|start| start.trim().is_empty());
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = indent.map_or(" ".to_owned(), |indent| format!("{line_end}{indent}"));
    Some(format!("{}if {condition}{gap}{}", &text[..arrow], &text[arrow..]))
}

/// The file with a guard added to a rule, and with the prelude if the guard needs it; and the guard as it is written there.
fn with_guard(workshop: &Workshop, file: &Source, found: &Found, draft: &str) -> Option<(Source, String)> {
    let edited = |prefix: &str, condition: &str| {
        Some(Source {
            text: format!("{prefix}{}", with_clause(&file.text, found.written()?, condition)?),
            ..file.clone()
        })
    };
    ["".to_owned(), format!("{PRELUDE}\n")].iter().find_map(|prefix| {
        let drafted = Found::new(workshop, &edited(prefix, draft)?, &found.rule().name)?;
        let Clause::If(condition) = drafted.rule().arm.clauses.last()? else { return None };
        let names = print::slot_names(&drafted.rule().slots, &drafted.analysis.sources);
        let guard = print::expr(condition, &names, &drafted.analysis.program.defs);
        Some((edited(prefix, &guard)?, guard))
    })
}

fn mend(workshop: &Workshop, file: &Source, name: &str, added: &[String], deadline: Deadline) -> Option<Mended> {
    let found = Found::new(workshop, file, name)?;
    let Some(wrong) = wrong_alternative(&found.analysis, found.rule()) else {
        let is_proved =
            !added.is_empty() && matches!(workshop.prove(file.clone(), found.index, deadline.left()), Proof::Proved(_));
        let bracketed =
            |guard: &String| if added.len() > 1 && guard.contains("||") { format!("({guard})") } else { guard.clone() };
        return is_proved.then(|| Mended {
            guard: added.iter().map(bracketed).collect::<Vec<String>>().join(" && "),
            text: file.text.clone(),
        });
    };
    if added.len() == MOST_ADDED || deadline.has_passed() {
        return None;
    }
    guards_for(&wrong, deadline).iter().find_map(|draft| {
        let (guarded, guard) = with_guard(workshop, file, &found, draft)?;
        mend(workshop, &guarded, name, &[added, &[guard]].concat(), deadline)
    })
}

/// Adds to the rule of this name the guard that it lacks, if one is found and proved in time.
/// For a rule that passes its tests it is quick, and starts no solver.
pub fn suggest(library: &(dyn Library + Sync), file: &Source, name: &str, deadline: Deadline) -> Option<Mended> {
    let analysis = patc_dsl::analyse(vec![file.clone()], library);
    analysis.program.rules.iter().find(|rule| rule.name == name).filter(|rule| fails_tests(&analysis, rule))?;
    mend(&Workshop::new(library).ok()?, file, name, &[], deadline)
}

fn conjuncts(term: &syntax::Term) -> Vec<Span> {
    match &term.kind {
        TermKind::Infix(Infix::And, pair) => pair.iter().flat_map(conjuncts).collect(),
        _ => vec![term.span],
    }
}

/// Whether a call asks, perhaps through defs, what makes a rule pay. The prover cannot say that such a guard is needless.
fn asks_about_cost(program: &Program, call: &Expr, calls: &mut Vec<u32>) -> bool {
    match call.kind {
        ExprKind::Builtin(builtin, _) => {
            let name = builtin.info().name;
            Function::named(name)
                .map_or(["generation", "feature", "size", "depth"].contains(&name), Function::is_about_cost)
        }
        ExprKind::Def(def, _) if !calls.contains(&def) => {
            calls.push(def);
            let (def, mut asks) = (&program.defs[def as usize], false);
            def.body.iter().for_each(|body| {
                Part::Expr(body).walk(&mut |part| {
                    asks |= matches!(part, Part::Expr(inner) if asks_about_cost(program, inner, calls))
                });
            });
            asks || def.is_param
        }
        _ => false,
    }
}

/// Each condition of a rule that is there for its rightness, with the text that lacks it.
fn without_each_condition(text: &str, found: &Found) -> Vec<(String, String)> {
    let is_about_cost = |span: Span| {
        let mut asks = false;
        found.rule().arm.walk(&mut |part| {
            let Part::Expr(expr) = part else { return };
            asks |= span.range().contains(&expr.span.range().start)
                && asks_about_cost(&found.analysis.program, expr, &mut Vec::new());
        });
        asks
    };
    let mut edits = Vec::new();
    for clause in found.written().into_iter().flat_map(|arm| &arm.clauses) {
        let syntax::Clause::If(term) = clause else { continue };
        let (all, whole) = (conjuncts(term), term.span.range());
        for &dropped in all.iter().filter(|&&span| !is_about_cost(span)) {
            let rest: Vec<&str> = all.iter().filter(|&&span| span != dropped).map(|span| &text[span.range()]).collect();
            let start =
                if rest.is_empty() { text[..whole.start].rfind("if").unwrap_or(whole.start) } else { whole.start };
            let after = if rest.is_empty() { text[whole.end..].trim_start() } else { &text[whole.end..] };
            edits.push((text[dropped.range()].to_owned(), format!("{}{}{after}", &text[..start], rest.join(" && "))));
        }
    }
    edits
}

/// Drops from a proved rule each condition without which it is still proved, and gives those.
fn widen(workshop: &Workshop, file: &mut Source, name: &str, deadline: Deadline) -> Vec<String> {
    let (mut dropped, mut needed) = (Vec::new(), 0);
    while !deadline.has_passed()
        && let Some(found) = Found::new(workshop, file, name)
        && let Some((condition, text)) = without_each_condition(&file.text, &found).into_iter().nth(needed)
    {
        let wider = Source { text, ..file.clone() };
        let passes =
            Found::new(workshop, &wider, name).is_some_and(|wider| !fails_tests(&wider.analysis, wider.rule()));
        if passes && matches!(workshop.prove(wider.clone(), found.index, deadline.share(0.5).left()), Proof::Proved(_))
        {
            dropped.push(condition);
            *file = wider;
        } else {
            needed += 1;
        }
    }
    dropped
}

/// Mends or widens the rule of this name, in `file`.
pub fn improve(workshop: &Workshop, file: &mut Source, name: &str, deadline: Deadline) -> Change {
    let Some(found) = Found::new(workshop, file, name) else { return Change::Unknown(Vec::new()) };
    match workshop.prove(file.clone(), found.index, deadline.left()) {
        Proof::Proved(_) => Change::Proved(widen(workshop, file, name, deadline)),
        Proof::Unknown(_) if found.rule().trusted.is_some() => Change::Trusted,
        Proof::Unknown(lines) => Change::Unknown(lines),
        Proof::Refuted(lines) => mend(workshop, file, name, &[], deadline).map_or(Change::Refuted(lines), |mended| {
            file.text = mended.text;
            Change::Mended(mended.guard)
        }),
    }
}
