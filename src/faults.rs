//! Puts what went wrong while rewriting into words that point at the rules.

use crate::rules::{Drawn, Loaded};
use patc_dsl::builtins::Builtin;
use patc_dsl::diagnostic::{self, Diagnostic, Severity, nearest};
use patc_dsl::limits;
use patc_dsl::rules::{Expr, ExprKind, Literal, Part};
use patc_engine::rewrite::{Fault, Limit};
use patc_targets::Site;
use patc_targets::rewrite::Report;
use std::collections::BTreeSet;

impl Loaded {
    fn draw(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        diagnostic::render([diagnostic], &self.sources, colour)
    }

    fn describe(&self, fault: &Fault, site: &Site, colour: bool) -> String {
        let rule = |index: &usize| &self.rules.program.rules[*index];
        let diagnostic = match fault {
            Fault::Reported(index, message) => {
                return format!("error: {message}\n  {site}\n  (reported by the rule `{}`)\n", rule(index).name);
            }
            Fault::OutOfFuel(cycle) => {
                let names: Vec<&str> =
                    cycle.iter().chain(cycle.first()).map(|index| rule(index).name.as_str()).collect();
                let message = format!("the rules do not stop in function `{}`: {}", site.function, names.join(" -> "));
                let mut spans = cycle.iter().map(|index| rule(index).span);
                let first = Diagnostic::error(spans.next().unwrap_or_default(), message);
                spans.fold(first, |diagnostic, span| diagnostic.related(span, "and this")).help(format!(
                    "they kept rewriting what was `{}`; add a guard so that a result does not match again",
                    site.instruction
                ))
            }
            Fault::PastLimit(index, Limit::Depth(def)) => {
                Diagnostic::error(*def, format!("this def recursed more than {} deep", limits::DEF_DEPTH))
                    .related(rule(index).span, "for this rule")
                    .help(format!("give it a case that stops, or a depth to count down; it happened {site}"))
            }
            Fault::PastLimit(index, _) => {
                Diagnostic::error(rule(index).span, format!("this rule took more than {} steps to try", limits::STEPS))
                    .help(format!("test cheap things first, or split it; it happened {site}"))
            }
        };
        self.draw(&diagnostic, colour)
    }

    /// The warnings of a report, or its faults.
    pub fn judge(&self, report: &Report, colour: bool) -> Result<String, Drawn> {
        if !report.faults.is_empty() {
            return Err(Drawn::from(
                report.faults.iter().map(|(fault, site)| self.describe(fault, site, colour)).collect::<String>(),
            ));
        }
        let message = format!("this number needed more than {} bits, so the rule did not fire", limits::NUMBER_BITS);
        let warning = |&span| Diagnostic::new(Severity::Warning, span, &message).help("bound it in an earlier clause");
        let oversized: String = report.oversized.iter().map(|span| self.draw(&warning(span), colour)).collect();
        Ok(oversized + &report.warnings)
    }

    /// A warning for each promise that no rule asks about, since it is probably misspelt.
    pub fn unasked<'a>(&'a self, promises: &[String]) -> String {
        let (program, mut asked) = (&self.rules.program, BTreeSet::new());
        // A parameter stands for its value.
        let written = |argument: &'a Expr| match argument.kind {
            ExprKind::Def(def, _) if let Some(body) = &program.defs[def as usize].body => &body.kind,
            _ => &argument.kind,
        };
        let mut note = |part: Part<'a>| {
            if let Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Assumed, arguments), .. }) = part
                && let Some(ExprKind::Literal(Literal::Text(name))) = arguments.first().map(written)
            {
                asked.insert(name.as_str());
            }
        };
        program.rules.iter().filter(|_| !promises.is_empty()).for_each(|rule| program.walk(rule, &mut note));
        let warning = |promise: &String| {
            let help = nearest(promise, asked.iter().copied())
                .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            format!("warning: no rule that is loaded asks whether `{promise}` is assumed{help}\n")
        };
        promises.iter().filter(|promise| !asked.contains(promise.as_str())).map(warning).collect()
    }
}
