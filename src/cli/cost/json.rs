//! Costs for a program to read.

use super::figures::{FIGURES, count_worse};
use super::study::{Effect, Failure, Row, Study};
use patc_targets::cost::Function;
use serde_json::{Value, json};

pub fn report(study: &Study) -> String {
    let (mut totals, mut rules) = (Vec::new(), Vec::new());
    for cpu in study.cpus() {
        let rows = study.rows_on(cpu);
        let [before, after] = sums(&rows);
        totals.push(json!({ "cpu": cpu, "functions": rows.len(), "worse": count_worse(&rows), "before": before, "after": after }));
        rules.extend(study.effects_on(cpu).iter().map(|effect| rule(cpu, effect)));
    }
    let functions: Vec<Value> = study.rows().map(function).collect();
    let failure = |Failure { file, cpu, reason }: &Failure| json!({ "file": file, "cpu": cpu, "reason": reason });
    let failures: Vec<Value> = study.failures.iter().map(failure).collect();
    format!("{:#}\n", json!({ "totals": totals, "functions": functions, "rules": rules, "failures": failures }))
}

fn sums(rows: &[Row]) -> [Value; 2] {
    [0, 1].map(|side| FIGURES.iter().map(|figure| (figure.key, figure.total(rows)[side])).collect())
}

fn function(Row { place, change }: Row) -> Value {
    let figures =
        |side: &Function| Value::from_iter(FIGURES.iter().map(|figure| (figure.key, (figure.of)(&side.cost))));
    json!({
        "name": change.name,
        "file": place.module.file,
        "cpu": place.cpu,
        "worse": change.is_worse(),
        "before": change.before.map(figures),
        "after": change.after.map(figures),
    })
}

fn rule(cpu: &str, effect: &Effect) -> Value {
    let [before, after] = sums(&effect.rows);
    let harms: Vec<Value> = effect.harms().into_iter().map(function).collect();
    json!({ "name": effect.rule, "cpu": cpu, "fires": effect.fires, "before": before, "after": after, "harms": harms })
}
