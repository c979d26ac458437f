//! What the checker knows of each name, in words for an editor.

use super::Checker;
use super::kind::Kind;
use crate::rules::{ArmResult, Def, Program, Rule};

/// By slot, for the arm of `rule` that holds the byte at `offset`.
pub fn rule(program: &Program, rule: &Rule, offset: usize) -> Vec<Option<String>> {
    let mut checker = Checker::new(&program.defs, rule.slots.len());
    checker.arm(&rule.arm, &mut Vec::new());
    if let ArmResult::EachUse(each) = &rule.arm.result
        && let Some(arm) = each.arms.iter().find(|arm| arm.span.range().contains(&offset))
    {
        checker.arm(arm, &mut Vec::new());
    }
    checker.slots()
}

/// By slot.
pub fn def(program: &Program, def: &Def) -> Vec<Option<String>> {
    let mut checker = Checker::new(&program.defs, def.slots.len());
    let is_sound = def.body.as_ref().is_some_and(|body| checker.whole_def(body).is_ok());
    if is_sound { checker.slots() } else { Vec::new() }
}

impl Checker<'_> {
    fn slots(&self) -> Vec<Option<String>> {
        let words = |kind: &Kind| match (kind, kind.ty()) {
            (Kind::Unknown, _) => None,
            (_, Some(ty)) => Some(format!("{}: {}", kind.noun(), self.state.types.describe(ty))),
            (_, None) => Some(kind.noun().to_owned()),
        };
        self.state.frame.iter().map(words).collect()
    }
}
