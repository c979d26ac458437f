//! A phi is its value on the edge that was taken. That edge is any one, so what holds of it holds of all.
//!
//! Nothing is known of the phi's own value on that edge, which belongs to the round before. So no proof is by induction.

use super::{Attempt, Claim, NO_CASE};
use crate::graph::{Flagged, Form, Instruction, Origin, Value};
use crate::term::{FALSE, Term};
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_engine::evaluate::{Blueprint, Domain, Incoming, OrAbandon, Tried};
use patc_engine::ir::Type;
use patc_engine::semantics::Bits;

/// What has been made up about phis, each with its phi.
#[derive(Default)]
pub struct Phis {
    /// The phi on whose edge the rule is being evaluated.
    pub edge: Option<Value>,
    before: Vec<(Value, Value)>,
    keys: Vec<(Value, Value)>,
    /// A value, and its twin that the facts of the edge are about.
    twins: Vec<(Value, [Value; 2])>,
}

fn of<T: Copy>(list: &[(Value, T)], phi: Value) -> impl Iterator<Item = T> {
    list.iter().filter(move |entry| entry.0 == phi).map(|entry| entry.1)
}

fn phi_of(value: Value, origin: Origin) -> Form {
    let (flags, operands) = (Flagged::default(), vec![value]);
    Form::Instruction(Instruction {
        op: Op::PHI,
        flags,
        predicate: None,
        held: None,
        alignment: None,
        operands,
        origin,
    })
}

impl Attempt<'_, '_> {
    /// A new value that is `value` in the thread that is compared, and that no pattern can look into.
    pub(super) fn merging(&mut self, value: Value) -> Value {
        self.graph.add(self.ty(value), phi_of(value, Origin::Copied))
    }

    /// The phi that `value` must be, and what arrives at it.
    fn required_phi(&mut self, value: Value) -> Tried<[Value; 2]> {
        if self.is_input(value) {
            self.insisting(|it| it.reveal(value, &[Op::PHI]))?;
            let arriving = self.graph.input(self.ty(value));
            *self.graph.form_mut(value) = phi_of(arriving, Origin::Source { mirrored: FALSE });
        } else if let Form::Address(_) = self.graph.form(value) {
            return self.lacks("a pointer seen both as an address and as a phi");
        }
        let phi = self.graph.instruction(value).filter(|it| it.op == Op::PHI && !it.is_new()).or_abandon(NO_CASE)?;
        Ok([self.graph.resolve(value), phi.operands[0]])
    }

    pub(super) fn arriving(&mut self, phi: Value) -> Tried<Incoming<Value>> {
        let [phi, value] = self.required_phi(phi)?;
        let known = of(&self.phis.before, phi).next();
        let before = known.unwrap_or_else(|| self.graph.input(self.ty(phi)));
        self.phis.before.push((phi, before));
        Ok(Incoming { values: vec![value], before })
    }

    pub(super) fn branch_key(&mut self, phi: Value) -> Tried<Value> {
        let [phi, _] = self.required_phi(phi)?;
        if let Some(key) = of(&self.phis.keys, phi).next() {
            return Ok(key);
        }
        let (mut integers, types) = (self.universe.values.clone(), self.types());
        integers.retain(|&ty| types.int_width(ty).is_some() && types.split(ty).0.is_none());
        let ty = self.pick(&integers)?;
        let key = self.graph.input(ty);
        // To branch on poison is undefined.
        let is_defined = self.claim(key, Claim::Of(Builtin::NotPoison), 1);
        self.assume(is_defined)?;
        self.phis.keys.push((phi, key));
        Ok(key)
    }

    /// What a fact asked here is about. On an edge that is a twin, since an analysis may answer otherwise there.
    pub(super) fn as_seen_here(&mut self, value: Value) -> Value {
        let (Some(phi), value) = (self.phis.edge, self.graph.resolve(value)) else { return value };
        let known = of(&self.phis.twins, phi).find(|pair| pair[0] == value);
        let twin = known.map_or_else(|| self.merging(value), |pair| pair[1]);
        self.phis.twins.push((phi, [value, twin]));
        twin
    }

    /// Some of the bytes that a load has read, which is what a load of them in its place would read.
    pub(super) fn bytes_of(&mut self, load: Value, offset: u32, ty: Type) -> Tried<Value> {
        let sizes = [self.ty(load), ty].map(|ty| self.types().store_size(ty).unwrap_or(0) as u32);
        let types = self.types_mut();
        let (byte, word) = (types.int(8), types.int(32));
        let [whole, part, mask] = [(byte, sizes[0]), (byte, sizes[1]), (word, sizes[1])]
            .map(|(lane, count)| types.with_lanes(lane, Some(count)));
        let lanes =
            (offset..offset + sizes[1]).map(|at| self.new_constant(word, Term::literal(32, at.into()))).collect();
        let (plain, mask) = (|op: Op| Blueprint::new(op, Flags::empty()), self.vector(mask, lanes)?);
        let bytes = self.instruction(plain(Op::BITCAST), &[load], whole)?;
        let chosen = self.instruction(plain(Op::SHUFFLEVECTOR), &[bytes, bytes, mask], part)?;
        let value = self.instruction(plain(Op::BITCAST), &[chosen], ty)?;
        Ok(self.merging(value))
    }
}
