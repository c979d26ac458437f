//! Parameters: which ones a rule rests on, and giving them other values.
//!
//! A value is written into the text of its file, which is then compiled again. So a compiled file, a message and a
//! proof all see the rules that run.

use crate::diagnostic::{Diagnostics, Span, nearest};
use crate::load::Sources;
use crate::parse::parse;
use crate::rules::{Def, Expr, ExprKind, Literal, Part, Program, Rule};
use std::str::FromStr;

/// `NAME=VALUE`, as a user gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: String,
    pub value: String,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Setting, String> {
        match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            Some((name, value)) if !name.is_empty() && !value.is_empty() => {
                Ok(Setting { name: name.to_owned(), value: value.to_owned() })
            }
            _ => Err(format!("`{text}` is not of the form NAME=VALUE")),
        }
    }
}

impl Setting {
    /// The text to write in place of `old`. A string needs no quotes, which a shell would take off.
    fn text(&self, old: &Expr) -> Result<String, String> {
        let is_bare_string = matches!(old.kind, ExprKind::Literal(Literal::Text(_))) && !self.value.starts_with('"');
        let text = if is_bare_string { format!("\"{}\"", self.value) } else { self.value.clone() };
        let line = format!("param p = {text}");
        match parse(0, &line, &mut Diagnostics::default()).items.as_slice() {
            [item] if item.span.range() == (0..line.len()) => Ok(text),
            _ => Err(format!("cannot set `{}` to `{}`, which is not one value", self.name, self.value)),
        }
    }
}

impl Program {
    /// Each `param` with its value, in load order.
    pub fn params(&self) -> impl Iterator<Item = (&Def, &Expr)> {
        self.defs.iter().filter(|def| def.is_param).filter_map(|def| Some((def, def.body.as_ref()?)))
    }

    /// `NAME = VALUE` for each parameter that `rule` reads, in its patterns or through any def.
    pub fn params_of(&self, rule: &Rule, sources: &Sources) -> Vec<String> {
        let mut spans: Vec<Span> = Vec::new();
        self.walk(rule, &mut |part| match part {
            Part::Pattern(pattern) => spans.push(pattern.span),
            Part::Expr(expr) => spans.push(expr.span),
        });
        let read = self.params().filter(|(_, value)| spans.contains(&value.span));
        read.map(|(param, value)| format!("{} = {}", param.name, sources.text(value.span))).collect()
    }
}

/// The sources of `program`, with these values for its parameters. Of two for one name, the last counts.
pub fn set(program: &Program, sources: &Sources, settings: &[Setting]) -> Result<Sources, String> {
    let names = || program.params().map(|(param, _)| param.name.as_str());
    if let Some(unknown) = settings.iter().find(|setting| !names().any(|name| name == setting.name)) {
        let help = match nearest(&unknown.name, names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`patc list` shows them".to_owned(),
        };
        return Err(format!("no parameter that is loaded is named `{}`; {help}", unknown.name));
    }
    let mut changes: Vec<(Span, String)> = Vec::new();
    for (param, old) in program.params() {
        if let Some(setting) = settings.iter().rfind(|setting| setting.name == param.name) {
            changes.push((old.span, setting.text(old)?));
        }
    }
    changes.sort();
    let mut changed = sources.clone();
    for (span, text) in changes.iter().rev() {
        changed.files[span.file as usize].source.text.replace_range(span.range(), text);
    }
    Ok(changed)
}
