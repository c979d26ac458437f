//! A pointer's byte offset in its object, as drafts that guards can ask about and that become code only on demand.
//!
//! Each draft has a home, the pointer instruction that it mirrors, and is placed there. So one chain of offsets
//! serves every access through a chain of GEPs, and a pointer phi gets an offset phi.

use super::Analysed;
use crate::ir::{Node, Place, Type, TypeData, Value};
use crate::semantics::{mask, sign_extend};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Offsets {
    /// Each pointer's offset, or that it has none, and the edit at which that was found.
    by_pointer: FxHashMap<Value, (Option<Value>, u64)>,
    homes: FxHashMap<Value, Value>,
}

impl Offsets {
    pub fn home(&self, draft: Value) -> Option<Value> {
        self.homes.get(&draft).copied()
    }

    /// Called when some pointer turns out to be in another object.
    pub fn forget_pointers(&mut self) {
        self.by_pointer = FxHashMap::default();
    }
}

impl Analysed<'_> {
    /// The one object that `pointer` points into, and its wrapping offset there, of the object's index type.
    pub fn address(&mut self, pointer: Value) -> Option<(Value, Value)> {
        let object = self.underlying_object(pointer)?;
        let width = self.types.index_width(self.function[object].ty);
        if self.types.address_space(self.function[object].ty).is_none() || !(1..=128).contains(&width) {
            return None;
        }
        let ty = self.types.int(width);
        let (mut pending, mut phis, mut visited) = (vec![pointer], Vec::new(), Vec::new());
        let mut complete = true;
        // A phi's sources wait until the chain at hand is done, since they may lead back into it.
        let mut waiting: Vec<Value> = Vec::new();
        while complete {
            if pending.is_empty() {
                pending.extend(waiting.pop());
            }
            let Some(&next) = pending.last() else { break };
            if let Some(offset) = self.known_offset(next, ty) {
                complete = offset.is_some();
                pending.pop();
                continue;
            }
            let sources = self.underlying_objects().sources(next);
            let offset = if self.function[next].op == Op::PHI && next != object {
                let phi = self.draft_at(next, Op::PHI, ty, &[]);
                phis.push((next, phi));
                waiting.extend(sources);
                Some(phi)
            } else if let Some(&source) = sources.iter().find(|&&source| self.known_offset(source, ty).is_none()) {
                pending.push(source);
                continue;
            } else if next == object {
                Some(self.function.constant(ty, 0))
            } else {
                self.derive_offset(next, ty)
            };
            self.cached.offsets.by_pointer.insert(next, (offset, self.edits));
            visited.push(next);
        }
        if !complete {
            // Some of these rest on phis that will never be filled in.
            let failed = visited.into_iter().chain([pointer]).map(|value| (value, (None, self.edits)));
            self.cached.offsets.by_pointer.extend(failed);
            return None;
        }
        for (original, phi) in phis {
            let (values, blocks): (Vec<Value>, Vec<_>) = self.function.incoming(original).unzip();
            let poison = self.function.special(Op::POISON, ty);
            let mut offsets = vec![poison; values.len()];
            for (index, &from) in blocks.iter().enumerate() {
                if self.flow.is_reachable(from) {
                    offsets[index] = self.known_offset(values[index], ty)??;
                }
            }
            self.function.set_operands(phi, &offsets);
            self.function.set_incoming(phi, blocks);
        }
        Some((object, self.known_offset(pointer, ty)??))
    }

    /// A draft is on no use list, so it is trusted only until the next edit.
    fn known_offset(&mut self, pointer: Value, ty: Type) -> Option<Option<Value>> {
        if matches!(self.function[pointer].op, Op::POISON | Op::UNDEF) {
            // An undefined pointer may be compared, which poison would not survive.
            let undefined = self.function[pointer].op == Op::UNDEF;
            return Some(Some(if undefined {
                self.function.constant(ty, 0)
            } else {
                self.function.special(Op::POISON, ty)
            }));
        }
        let &(offset, found_at) = self.cached.offsets.by_pointer.get(&pointer)?;
        let offset = offset.map(|offset| self.function.current(offset));
        let lasting = offset.is_some_and(|offset| matches!(self.function.place(offset), Place::In(_) | Place::Outside));
        (lasting || found_at == self.edits)
            .then_some(offset)
            .filter(|_| offset.is_none_or(|it| self.function[it].ty == ty))
    }

    fn draft_at(&mut self, home: Value, op: Op, ty: Type, operands: &[Value]) -> Value {
        let draft = self.function.draft(Node::new(op, ty), operands);
        self.cached.offsets.homes.insert(draft, home);
        draft
    }

    /// The offset of a pointer whose sources have theirs.
    fn derive_offset(&mut self, pointer: Value, ty: Type) -> Option<Value> {
        let operands = self.function.operands(pointer).to_vec();
        let offset = match (self.function[pointer].op, operands.as_slice()) {
            (Op::SELECT, &[condition, a, b]) => {
                let (a, b) = (self.known_offset(a, ty)??, self.known_offset(b, ty)??);
                if a == b { a } else { self.draft_at(pointer, Op::SELECT, ty, &[condition, a, b]) }
            }
            (Op::GETELEMENTPTR, [base, indices @ ..]) => {
                let start = self.known_offset(*base, ty)??;
                self.step(pointer, start, indices, ty)?
            }
            (_, &[source]) => self.known_offset(source, ty)??,
            _ => return None,
        };
        // A constant expression has no place for code.
        (self.function.place(pointer) != Place::Outside || !self.function.is_draft(offset)).then_some(offset)
    }

    /// `start` plus the bytes that a GEP's indices step over.
    fn step(&mut self, gep: Value, start: Value, indices: &[Value], ty: Type) -> Option<Value> {
        let (node, width) = (self.function[gep], self.types.int_width(ty)?);
        let own_width = self.types.index_width(node.ty);
        // Arithmetic that wraps at fewer bits than the object's offsets is not the same arithmetic.
        if own_width < width && !node.flags.contains(Flags::INBOUNDS) {
            return None;
        }
        let mut constant = self.function.bits(start).unwrap_or(0);
        let mut variable = self.function.bits(start).is_none().then_some(start);
        let mut inside = None;
        for &index in indices {
            let bits = self.function.bits(index);
            let member = inside.map_or(node.held, |outer| self.types.member(outer, bits))?;
            let index_width = self.types.int_width(self.function[index].ty)?;
            match inside.map(|outer| (self.types.data(outer), self.types.layout(outer))) {
                Some((TypeData::Struct { .. }, layout)) => {
                    constant = constant.wrapping_add((*layout.offsets.get(bits? as usize)?).into());
                }
                Some((TypeData::Vector(..), _)) if self.types.size(member)? * 8 != self.types.width(member)?.into() => {
                    return None;
                }
                _ if own_width < width && index_width > own_width => return None,
                _ => match (u128::from(self.types.size(member)?) & mask(width), bits) {
                    (0, _) => {}
                    (stride, Some(bits)) => {
                        constant = constant.wrapping_add((sign_extend(bits, index_width) as u128).wrapping_mul(stride));
                    }
                    (stride, None) => {
                        let term = self.scaled(gep, index, index_width, stride, ty)?;
                        variable = Some(variable.map_or(term, |sum| self.draft_at(gep, Op::ADD, ty, &[sum, term])));
                    }
                },
            }
            inside = Some(member);
        }
        let last = self.function.constant(ty, constant & mask(width));
        Some(match variable {
            Some(sum) if constant & mask(width) != 0 => self.draft_at(gep, Op::ADD, ty, &[sum, last]),
            sum => sum.unwrap_or(last),
        })
    }

    /// `index`, sign-extended or truncated to `ty`, times `stride`.
    fn scaled(&mut self, gep: Value, index: Value, index_width: u32, stride: u128, ty: Type) -> Option<Value> {
        let index = match index_width.cmp(&self.types.int_width(ty)?) {
            std::cmp::Ordering::Less => self.draft_at(gep, Op::SEXT, ty, &[index]),
            std::cmp::Ordering::Equal => index,
            std::cmp::Ordering::Greater => self.draft_at(gep, Op::TRUNC, ty, &[index]),
        };
        let (op, by) = if stride.is_power_of_two() { (Op::SHL, stride.ilog2().into()) } else { (Op::MUL, stride) };
        let by = self.function.constant(ty, by);
        Some(if stride == 1 { index } else { self.draft_at(gep, op, ty, &[index, by]) })
    }
}
