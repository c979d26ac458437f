//! Printing a rule and compiling the text gives the rule back.

use patc_dsl::load::{Library, NoLibrary, Source};
use patc_dsl::rules::{ExprKind, Part, PatternKind, Program, Rule};
use patc_dsl::syntax::Import;
use patc_dsl::{Analysis, analyse, print};
use std::path::{Path, PathBuf};

fn patterns() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../patterns")
}

fn source(path: &Path) -> Source {
    let name = path.display().to_string();
    Source { identity: name.clone(), name, text: std::fs::read_to_string(path).unwrap() }
}

struct Bundled;

impl Library for Bundled {
    fn import(&self, _: &Source, import: &Import) -> Result<Source, String> {
        let Import::Bundled(name) = import else { panic!("{import:?}") };
        Ok(source(&patterns().join(name["std.".len()..].replace('.', "/")).with_extension("pat")))
    }
}

fn files_under(folder: &Path) -> Vec<Source> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![source(&path)] }).collect()
}

fn compile(text: &str) -> Analysis {
    let analysis = analyse(vec![Source { identity: "a".into(), name: "a".into(), text: text.into() }], &NoLibrary);
    assert!(!analysis.diagnostics.has_errors(), "{}", analysis.diagnostics.render(&analysis.sources, false));
    analysis
}

/// What a rule and its defs say, part by part, without the names.
fn skeleton(program: &Program, rule: &Rule) -> Vec<String> {
    let variant = |debug: String| debug.split(['(', ' ']).next().unwrap().to_owned();
    let mut parts = vec![format!("{:?}", (&rule.doc, rule.target, rule.phase, &rule.trusted, rule.arm.clauses.len()))];
    program.walk(rule, &mut |part| {
        parts.push(match part {
            Part::Pattern(pattern) => match &pattern.kind {
                PatternKind::Any | PatternKind::Bind(_) | PatternKind::Both(_) => return,
                PatternKind::Operation(it) => format!("{:?} {:?} {} {}", it.ops, it.flags, it.operands.len(), it.rest),
                kind @ (PatternKind::Literal(_) | PatternKind::LanesOf(_)) => format!("{kind:?}"),
                kind => variant(format!("{kind:?}")),
            },
            Part::Expr(expr) => match &expr.kind {
                ExprKind::Build(it) => {
                    let copied: Vec<_> = it.copied.iter().map(|(flags, from)| (flags, from.len())).collect();
                    format!("{:?} {:?} {copied:?} {}", it.ops, it.flags, it.operands.len())
                }
                ExprKind::Literal(literal) => format!("{literal:?}"),
                ExprKind::Builtin(builtin, _) => format!("{builtin:?}"),
                ExprKind::Operator(operator, _) => format!("{operator:?}"),
                kind => variant(format!("{kind:?}")),
            },
        });
    });
    parts
}

fn assert_round_trips(original: &Analysis) {
    for rule in &original.program.rules {
        let text = print::standalone(rule, &original.program, &original.sources);
        let again = compile(&text);
        let same = &again.program.rules[0];
        assert_eq!(skeleton(&again.program, same), skeleton(&original.program, rule), "{text}");
        assert_eq!(print::standalone(same, &again.program, &again.sources), text);
    }
}

#[test]
fn every_bundled_rule_comes_back() {
    let bundled = analyse(files_under(&patterns()), &Bundled);
    assert!(!bundled.diagnostics.has_errors() && bundled.program.rules.len() > 200);
    assert_round_trips(&bundled);
}

#[test]
fn private_names_and_precedence_come_back() {
    assert_round_trips(&compile(
        "pattern twice(x) = add(mul(x, own), own)
         def width(x) = lanes(x) - (1 - 2) * -lanes(x)
         rule r { sub(twice(x) | shl(x, 1), twice(own)) if !(width(x) < 2 || (own is 0 | 1)) => sub(own, x) }
         rule s { add(x, const c) if (if c == 1 then true else false) => (if c == 0 then x else c): i8 }",
    ));
}

#[test]
fn a_rule_is_printed_as_a_person_writes_it() {
    let text = "/// Two shifts are one.
rule shl_shl for amdgpu {
    outer @ {op: shl, lshr}(inner @ op(x: i32, const a), const b)
    let total = unsigned(a) + unsigned(b)
    if total < width(x) && and(b, 0xff00) == 0
    => op[all from outer & inner](x, total)
}
";
    let Analysis { program, sources, .. } = compile(text);
    let rule = &program.rules[0];
    assert_eq!(print::rule(rule, &print::slot_names(&rule.slots, &sources), &program.defs), text);
}
