//! Spells out each call of an intrinsic whose meaning a rule file gives.

use super::{Attempt, Datum};
use crate::graph::{Form, Value};
use crate::term::FALSE;
use patc_engine::evaluate::{Building, Domain, Expressions, OrAbandon, Stop, Tried};

/// A meaning may use other intrinsics, and so could go on for ever.
const MOST_SPELT_OUT: usize = 64;

impl Attempt<'_, '_> {
    pub(super) fn spell_out_meanings(&mut self) -> Tried<()> {
        let (words, mut next) = (self.setting.words, 0);
        while let Some(call) = self.graph.values().nth(next) {
            next += 1;
            let op = self.graph.instruction(call).filter(|_| self.graph.resolve(call) == call).map(|it| it.op);
            let Some(&(op, def)) = words.meanings.iter().find(|meaning| Some(meaning.0) == op) else { continue };
            let assumed = self.assumptions.all();
            match self.meaning(call, def) {
                // A def that holds the input to anything would hide the rest of it from the proof.
                Ok(value) if self.assumptions.all() == assumed && self.meanings.len() < MOST_SPELT_OUT => {
                    self.meanings.push((call, value))
                }
                Ok(_) | Err(Stop::Abandon(_)) => {
                    return self.lacks(format!(
                        "a meaning of `{}` that gives a `{}` from plain values",
                        op.name(),
                        self.types().describe(self.ty(call))
                    ));
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }

    /// The def sees only the values of the operands, and not how they were made.
    fn meaning(&mut self, call: Value, def: u32) -> Tried<Value> {
        let operands = self.graph.operands(call).to_vec();
        let stand_ins: Vec<Value> = operands.iter().map(|&operand| self.graph.input(self.ty(operand))).collect();
        let claims = self.claims.len();
        let result = self.apply_def(def, stand_ins.iter().copied().map(Datum::Value).collect())?;
        let value = self.coerce(&result, self.ty(call), FALSE)?;
        let is_unseen = |&stand_in: &Value| *self.graph.form(stand_in) == Form::Input(Vec::new());
        (stand_ins.iter().all(is_unseen) && self.claims.len() == claims).or_abandon("it looks into an operand")?;
        for (stand_in, operand) in stand_ins.into_iter().zip(operands) {
            *self.graph.form_mut(stand_in) = Form::Same(operand);
        }
        Ok(value)
    }
}
