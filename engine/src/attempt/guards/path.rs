//! Walks a variable's declared type down to a byte offset.
//!
//! All that is assumed of an offset is that it lies in its variable. The GEPs that it came from say no more, since
//! an index may run past its own array into the next member.

use super::linear::{Linear, plain};
use crate::attempt::{Attempt, Blueprint, Datum};
use crate::evaluate::{Building, Open, OrAbandon, Stop, Tried, WRONG_KIND};
use crate::ir::{Type, TypeData, Types, Value};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;

/// Where an array of length 0, whose length is the buffer's, is taken to end.
const UNBOUNDED: i128 = 1 << 32;
const NO_TYPE: &str = "a pointer declares no type";

/// Where a walk stopped.
enum End {
    /// At the type that was wanted.
    Wanted,
    /// This far into a scalar.
    Scalar(Type, Linear),
    /// Outside the variable.
    Outside,
    /// This far into a struct, with the first and last value that the offset may take in each of several parts,
    /// or in padding.
    Several(Linear, Vec<(i128, i128)>),
}

/// A member, or padding.
struct Stretch {
    start: i128,
    end: i128,
    member: Option<(usize, Type)>,
}

/// The bytes from the start of a type to the end of its data.
fn extent(types: &Types, ty: Type) -> i128 {
    match types.data(ty) {
        TypeData::Array(0, _) => UNBOUNDED,
        TypeData::Struct { fields, .. } if fields.last().is_some_and(|&last| extent(types, last) == UNBOUNDED) => {
            UNBOUNDED
        }
        TypeData::Handle { .. } => 0,
        _ => types.store_size(ty).unwrap_or(0).into(),
    }
}

/// What fills the bytes of a struct or of a vector, which is its own one member.
fn parts(types: &Types, ty: Type) -> Vec<Stretch> {
    let members: Vec<(Type, u64)> = match types.data(ty) {
        TypeData::Struct { fields, .. } => fields.iter().copied().zip(types.layout(ty).offsets.clone()).collect(),
        _ => vec![(ty, 0)],
    };
    let (mut parts, mut reached) = (Vec::new(), 0);
    for (index, &(member, start)) in members.iter().enumerate() {
        let next = members.get(index + 1).map_or(UNBOUNDED, |next| next.1.into());
        let (start, end) = (i128::from(start), next.min(i128::from(start) + extent(types, member)));
        parts.extend([
            Stretch { start: reached, end: start, member: None },
            Stretch { start, end, member: Some((index, member)) },
        ]);
        reached = end;
    }
    parts.push(Stretch { start: reached, end: types.size(ty).unwrap_or(0).into(), member: None });
    parts
}

impl<'r> Attempt<'r, '_, '_> {
    /// For a pointer to an element of a buffer: the buffer's handle, its contents and the element's index.
    /// Offsets from it may reach the other elements.
    fn buffer_element(&self, base: Value) -> Option<(Value, Type, Value)> {
        let (function, types) = (&self.ir.function, &self.ir.types);
        if self.node(base).op.name() == "llvm.spv.resource.getpointer"
            && let &[handle, index] = function.operands(base)
            && let TypeData::Handle { parameters, .. } = types.data(function[handle].ty)
            && let &[contents] = parameters.as_slice()
        {
            return Some((handle, contents, index));
        }
        None
    }

    pub(super) fn declared_type(&self, base: Value) -> Tried<Type> {
        let declared = match self.buffer_element(base) {
            Some((_, contents, index)) => self.ir.types.member(contents, self.ir.function.bits(index)),
            None => self.node(base).held.filter(|_| self.node(base).op != Op::GETELEMENTPTR),
        };
        declared.or_abandon(NO_TYPE)
    }

    /// The indices that lead from `base` towards `offset`, as far as they are certain, or up to a `wanted` type.
    fn walk(&mut self, base: Value, offset: Value, wanted: Option<Type>) -> Tried<(Vec<Value>, End)> {
        let (mut ty, mut offset) = (self.declared_type(base)?, self.linear(offset, true)?);
        if let Some((_, contents, index)) = self.buffer_element(base) {
            let field =
                self.ir.function.bits(index).and_then(|at| self.ir.types.layout(contents).offsets.get(at as usize));
            let start = match field {
                Some(&start) => Some((1, Linear::constant(start.into()))),
                None => self.ir.types.size(ty).zip(self.term(index, false)),
            };
            offset = start.and_then(|(size, count)| offset.plus(size.into(), &count)).or_abandon(NO_TYPE)?;
            ty = contents;
        }
        let (mut path, mut in_array) = (Vec::new(), false);
        let end = loop {
            self.scratch.state.step()?;
            let types = &self.ir.types;
            let size = extent(types, ty).max(types.size(ty).unwrap_or(0).into());
            let Some(span) = offset.within(0, size) else { break End::Outside };
            if Some(ty) == wanted && span == (0, 0) {
                break End::Wanted;
            }
            if !matches!(types.data(ty), TypeData::Array(..)) {
                let possible = |part: Stretch| Some((offset.within(part.start, part.end)?, part));
                let possible: Vec<_> = parts(types, ty).into_iter().filter_map(possible).collect();
                match possible.as_slice() {
                    [(_, Stretch { member: Some((_, whole)), .. })] if *whole == ty => {}
                    &[(_, Stretch { start, member: Some((index, member)), .. })] => {
                        path.push(self.word(index as i128));
                        (ty, offset) = (member, offset.minus(start));
                        continue;
                    }
                    _ => break End::Several(offset, possible.into_iter().map(|part| part.0).collect()),
                }
            }
            let Some(element) = types.member(ty, None) else { break End::Scalar(ty, offset) };
            let stride = types.size(element).filter(|&stride| stride > 0).or_abandon("an element has no size")?;
            let is_packed = types.split(ty).0.is_some() && types.width(element) != Some(8 * stride as u32);
            (!is_packed).or_abandon("a vector's lanes are not whole bytes")?;
            let (index, rest) = self.divide(&offset, stride.into())?;
            let mut index = self.index(&index)?;
            // The clamp changes nothing, but lets `is_access_chain` see that the index is in range.
            if in_array && !self.is_in_range(index, ty) {
                let low = self.term(index, false).or_abandon(WRONG_KIND).and_then(|index| self.low_word(&index))?;
                index = self.by_number(Op::UMIN, low, self.length(ty) - 1)?;
            }
            path.push(index);
            (ty, offset, in_array) = (element, rest, true);
        };
        Ok((path, end))
    }

    fn length(&self, sequence: Type) -> i128 {
        match *self.ir.types.data(sequence) {
            TypeData::Vector(lanes, _) => lanes.into(),
            TypeData::Array(length @ 1.., _) => length.into(),
            _ => UNBOUNDED / 2,
        }
    }

    fn is_in_range(&mut self, index: Value, sequence: Type) -> bool {
        let length = self.length(sequence);
        self.ir.fact(index).is_some_and(|fact| fact.smin >= 0 && fact.smax < length)
    }

    /// The path to the start of a `wanted` type, or else to any scalar.
    pub(super) fn type_path(&mut self, base: Value, offset: Value, wanted: Option<Type>) -> Tried<Datum<'r>> {
        let (path, end) = self.walk(base, offset, wanted)?;
        matches!((end, wanted), (End::Wanted, _) | (End::Scalar(..), None))
            .or_abandon("the offset is not proven to reach such a member")?;
        Ok(Datum::open(Open::List(path.into_iter().map(Datum::Value).collect())))
    }

    pub(super) fn access_chain(&mut self, base: Value, path: &Datum<'r>) -> Tried<Value> {
        let Some(Open::List(indices)) = path.as_open() else { return Err(Stop::Abandon(WRONG_KIND)) };
        let word = self.ir.types.int(32);
        let indices = indices.iter().map(|index| index.value().or_else(|_| self.coerce(index, word, false)));
        let indices = indices.collect::<Tried<Vec<Value>>>()?;
        self.chain(base, &indices)
    }

    fn chain(&mut self, mut base: Value, mut path: &[Value]) -> Tried<Value> {
        let zero = [self.word(0)];
        if let Some((handle, _, old)) = self.buffer_element(base) {
            let (first, rest) = if path.is_empty() { (&zero[..], path) } else { path.split_at(1) };
            let new = self.term(first[0], false).or_abandon(WRONG_KIND).and_then(|new| self.low_word(&new))?;
            if new != old {
                base = self.make(plain(self.node(base).op), &[handle, new], Some(self.node(base).ty))?;
            }
            path = rest;
        }
        let (declared, [zero]) = (self.declared_type(base)?, zero);
        if path.is_empty() { Ok(base) } else { self.gep(declared, &[&[base, zero], path].concat()) }
    }

    fn gep(&mut self, held: Type, operands: &[Value]) -> Tried<Value> {
        self.make(Blueprint { held: Some(held), ..Blueprint::new(Op::GETELEMENTPTR, Flags::INBOUNDS) }, operands, None)
    }

    pub(super) fn is_access_chain(&mut self, pointer: Value, wanted: Type) -> Tried<bool> {
        let (node, operands) = (self.node(pointer), self.ir.function.operands(pointer).to_vec());
        let (Op::GETELEMENTPTR, &[base, zero, ref path @ ..]) = (node.op, operands.as_slice()) else {
            return Ok(self.declared_type(pointer).is_ok_and(|declared| declared == wanted));
        };
        let Some(mut ty) = self.declared_type(base).ok().filter(|&declared| node.held == Some(declared)) else {
            return Ok(false);
        };
        if self.ir.function.block(pointer).is_none() || self.ir.function.bits(zero) != Some(0) || path.is_empty() {
            return Ok(false);
        }
        let mut in_array = self.buffer_element(base).is_some();
        for (depth, &index) in path.iter().enumerate() {
            let is_field = matches!(self.ir.types.data(ty), TypeData::Struct { .. });
            let mut fits = matches!(self.ir.types.int_width(self.node(index).ty), Some(32 | 64));
            // The outermost index is in range if the offset can lie nowhere but in its array.
            if !is_field && !self.is_in_range(index, ty) {
                fits &= !in_array && self.is_only_way(pointer, &path[..depth], index, wanted)?;
            }
            in_array |= !is_field;
            match self.ir.types.member(ty, self.ir.function.bits(index)) {
                Some(member) if fits => ty = member,
                _ => return Ok(false),
            }
        }
        Ok(ty == wanted)
    }

    /// Whether `pointer` can lead only through these fields, and then to the element that `index` numbers.
    fn is_only_way(&mut self, pointer: Value, fields: &[Value], index: Value, wanted: Type) -> Tried<bool> {
        // Without `inbounds`, an index that is far out of range can wrap round into it.
        let is_exact = self.node(pointer).flags.contains(Flags::INBOUNDS) && self.ir.function.bits(index).is_none();
        let Some((base, offset)) = self.ir.address(pointer).filter(|_| is_exact) else { return Ok(false) };
        let (path, end) = self.walk(base, offset, Some(wanted))?;
        Ok(matches!(end, End::Wanted) && path.starts_with(fields))
    }

    /// The scalar that holds the byte, and how far into it that lies.
    pub(super) fn scalar_at(&mut self, base: Value, offset: Value) -> Tried<(Type, Value)> {
        let (_, End::Scalar(ty, rest)) = self.walk(base, offset, None)? else {
            return Err(Stop::Abandon("the offset is not proven to lie in one scalar"));
        };
        let size = self.ir.types.size(ty).or_abandon(NO_TYPE)?.into();
        let rest = match rest.within(0, size) {
            Some((first, last)) if first == last => self.word(first),
            _ => self.low_word(&rest).and_then(|rest| self.by_number(Op::UREM, rest, size))?,
        };
        Ok((ty, rest))
    }

    /// How many members, or runs of padding between them, the offset may lie in at the first point of doubt.
    pub(super) fn members_at(&mut self, base: Value, offset: Value) -> Tried<usize> {
        Ok(match self.walk(base, offset, None)?.1 {
            End::Outside => 0,
            End::Several(_, parts) => parts.len(),
            _ => 1,
        })
    }

    pub(super) fn member_choice(&mut self, base: Value, offset: Value) -> Tried<Value> {
        let (path, End::Several(offset, parts)) = self.walk(base, offset, None)? else {
            return Err(Stop::Abandon("the offset leaves no choice of member"));
        };
        let (outer, step, byte) = (self.chain(base, &path)?, offset.step(), self.ir.types.int(8));
        let stride = self.ir.types.intern(TypeData::Array(step as u64, byte));
        let steps = self.divide(&offset, step)?.0;
        let (steps, mut choice) = (self.low_word(&steps)?, None);
        for &(first, last) in parts.iter().rev() {
            let start = self.word(first);
            let mut pointer = self.gep(byte, &[outer, start])?;
            if first < last {
                let further = self.by_number(Op::ADD, steps, -(first / step))?;
                let further = self.by_number(Op::UMIN, further, (last - first) / step)?;
                pointer = self.gep(stride, &[pointer, further])?;
            }
            if let Some(later) = choice {
                let is_here = self.by_number(Op::ICMP, steps, last / step + 1)?;
                pointer = self.make(plain(Op::SELECT), &[is_here, pointer, later], None)?;
            }
            choice = Some(pointer);
        }
        choice.or_abandon(WRONG_KIND)
    }
}
