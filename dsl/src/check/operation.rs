//! Applies an operation's signature to the types of its operands and result.

use super::kind::Kind;
use super::types::{Count, Lane, Obligation, Ty, Types};
use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ops::{Op, Traits};
use crate::signature::{Class, Element, Lanes, Shape, VARIABLES};

/// The type variables made for one use of a signature.
#[derive(Clone, Default)]
struct Instance {
    lanes: [Option<usize>; VARIABLES],
    elements: [Option<usize>; VARIABLES],
}

impl Instance {
    fn ty(&mut self, shape: &Shape, types: &mut Types) -> Ty {
        let (lanes, element) = match shape {
            Shape::Of(lanes, element) => (*lanes, *element),
            Shape::Unmodelled => return types.matched(),
            Shape::Struct(_) | Shape::Void => {
                let ty = types.new_type(Count::Scalar, Lane::of(Class::OTHER));
                types.determine(ty);
                return ty;
            }
        };
        let lanes = match lanes {
            Lanes::Scalar => types.count(Count::Scalar),
            Lanes::Exactly(count) => types.count(Count::Exactly(count)),
            Lanes::Variable { index, vector_only } => *self.lanes[index]
                .get_or_insert_with(|| types.count(if vector_only { Count::AnyVector } else { Count::Any })),
        };
        let element = match element {
            Element::Exactly(scalar) => types.lane(Lane::exactly(scalar)),
            Element::Variable { index, class } => {
                *self.elements[index].get_or_insert_with(|| types.lane(Lane::of(class)))
            }
        };
        Ty { lanes, element }
    }
}

impl Checker<'_> {
    /// The types of `count` operands of any of `ops`, and last, of the result.
    pub(super) fn signature(&mut self, ops: &[Op], count: usize, span: Span) -> Checked<Vec<Ty>> {
        let mut distinct = ops.to_vec();
        let sort = |op: &Op| (op.info().types, op.is(Traits::WIDENS), op.is(Traits::NARROWS));
        distinct.sort_by_key(sort);
        distinct.dedup_by_key(|op| sort(op));
        if let [op] = distinct[..] {
            return Ok(self.instantiate(op, count, span));
        }
        let common: Vec<Ty> = (0..=count).map(|_| self.state.types.open(Class::all())).collect();
        self.any_way(distinct.len(), |checker, way| {
            for (own, &common) in checker.instantiate(distinct[way], count, span).into_iter().zip(&common) {
                checker.state.types.unify(own, common, span, "the set's")?;
            }
            Ok(Kind::Unknown)
        })?;
        Ok(common)
    }

    fn instantiate(&mut self, op: Op, count: usize, span: Span) -> Vec<Ty> {
        let (signature, types, mut instance) = (op.signature(), &mut self.state.types, Instance::default());
        let mut all = Vec::with_capacity(count + 1);
        for index in 0..count {
            all.push(match (signature.operands.get(index), &signature.rest) {
                (Some(operand), _) => instance.ty(&operand.shape, types),
                (None, Some(rest)) => instance.clone().ty(&rest.shape, types),
                (None, None) => types.matched(),
            });
        }
        let result = instance.ty(&signature.result, types);
        match all.first() {
            Some(&source) if op.is(Traits::WIDENS) => types.oblige(span, Obligation::Narrower(source, result)),
            Some(&source) if op.is(Traits::NARROWS) => types.oblige(span, Obligation::Narrower(result, source)),
            Some(&source) if op == Op::BITCAST => types.oblige(span, Obligation::SameSize(source, result)),
            _ => {}
        }
        // The aggregate gives the type of its member.
        match op {
            Op::EXTRACTVALUE => types.determine(result),
            Op::INSERTVALUE => all.iter().skip(1).for_each(|&member| types.determine(member)),
            _ => {}
        }
        all.push(result);
        all
    }
}
