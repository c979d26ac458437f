//! `all`, `fold` and `phi`: a body, evaluated for each number of a range or on each edge of a phi.

use super::{At, Building, Datum, Domain, Exact, Expressions, FAILED, Handle, Open, OrAbandon, Patterns, Stop, Tried};
use patc_dsl::Number;
use patc_dsl::rules::{Expr, Gather, Items, Over, Pattern, Slot};
use std::rc::Rc;

/// What arrives at a phi.
pub struct Incoming<V> {
    /// One for each edge.
    pub values: Vec<V>,
    /// What the phi itself is on those edges: in a loop, its value of the round before.
    pub before: V,
}

/// The IR values in some data.
fn values_in<'a, 'r, V: Handle>(data: impl Iterator<Item = &'a Datum<'r, V>>) -> Vec<V>
where
    'r: 'a,
{
    let (mut pending, mut values, mut seen) = (Vec::from_iter(data), Vec::new(), rustc_hash::FxHashSet::default());
    while let Some(datum) = pending.pop() {
        let parts: &[Datum<V>] = match datum {
            Datum::Tuple(parts) => parts,
            Datum::Open(open) => open.parts(),
            _ => &[],
        };
        values.extend(datum.as_value());
        if seen.insert(parts.as_ptr()) {
            pending.extend(parts);
        }
    }
    values
}

impl<'r, V: Handle, D: Domain<'r, V>> Repeating<'r, V> for D {}

pub trait Repeating<'r, V: Handle>: Domain<'r, V> {
    fn over(&mut self, over: &'r Over) -> Tried<Datum<'r, V>> {
        match &over.items {
            Items::Numbers(bounds) => self.over_numbers(over, bounds),
            Items::Incoming { phi, outer } => {
                let value = self.state().slot(*phi).value()?;
                let result = self.over_edges(over, *phi, outer);
                self.state_mut().bind(*phi, Datum::Value(value));
                result
            }
        }
    }

    fn over_numbers(&mut self, over: &'r Over, [first, end]: &'r [Expr; 2]) -> Tried<Datum<'r, V>> {
        let (first, end) = (self.eval(first)?.number()?.clone(), self.eval(end)?.number()?.clone());
        let length = end.minus(&first);
        let count = match self.count(&length)? {
            Some(count) => count,
            None => self.require(length.is_negative(), "a range is too long").map(|()| 0)?,
        };
        let items = (0..count).map(|index| Datum::Number(first.plus(&Number::from(index).into())));
        let Gather::Fold(names, start) = &over.gather else {
            return self.all_hold(items, |it, item| {
                it.state_mut().bind(over.item, item);
                it.holds(&over.body)
            });
        };
        let mut total = self.eval(start)?;
        for item in items {
            self.state_mut().bind(over.item, item);
            self.take_apart(names, &total)?;
            total = self.eval(&over.body)?;
        }
        Ok(total)
    }

    /// Binds the names of a pattern that has only names and tuples.
    fn take_apart(&mut self, names: &'r Pattern, datum: &Datum<'r, V>) -> Tried<()> {
        let matched = self.matches(names, datum, At::ELSEWHERE, &mut |_| Ok(true.into()))?;
        (matched == true.into()).or_abandon("a `fold` does not give as many results as it names")
    }

    /// Tests each item while those before it have passed.
    fn all_hold<T: Clone>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Tried<V::Truth>,
    ) -> Tried<Datum<'r, V>> {
        let mut all = V::Truth::from(true);
        for item in items {
            all = self.asking(|it| it.given(all, &mut |it| test(it, item.clone())))?;
            if all == false.into() {
                break;
            }
        }
        Ok(Datum::Truth(all))
    }

    fn over_edges(&mut self, over: &'r Over, slot: Slot, outer: &[Slot]) -> Tried<Datum<'r, V>> {
        let phi = self.state().slot(slot).value()?;
        let outer = values_in(outer.iter().map(|&slot| self.state().slot(slot)));
        let Incoming { values, before } = self.incoming(phi, &outer)?;
        self.state_mut().bind(slot, Datum::Value(before));
        if let Gather::All = over.gather {
            let edges = values.into_iter().enumerate();
            let these = self.all_hold(edges, |it, (edge, value)| {
                it.state_mut().bind(over.item, Datum::Value(value));
                it.on_edge(phi, edge, |it| it.holds(&over.body))
            })?;
            return Ok(Datum::Truth(self.as_truth(&these)? & self.holds_on_edges_not_shown()));
        }
        let mut parts = vec![Datum::Value(phi)];
        for (edge, value) in values.into_iter().enumerate() {
            self.state_mut().bind(over.item, Datum::Value(value));
            parts.push(match self.on_edge(phi, edge, |it| it.eval(&over.body)) {
                // A domain need not show every edge, so no condition may learn that one of them failed.
                Err(Stop::Abandon(FAILED)) => return Err(Stop::Abandon("there is no value for an edge of the phi")),
                built => built?,
            });
        }
        // Only a type that every edge has is the same whichever edges are shown.
        let ty = parts.get(1).and_then(Datum::as_value).map(|value| self.ty(value));
        let is_typed = parts[1..].iter().all(|part| part.as_value().map(|value| self.ty(value)) == ty);
        match ty.filter(|_| is_typed) {
            Some(ty) => self.close(&Open::Phi(parts), ty).map(Datum::Value),
            None => Ok(Datum::Open(Rc::new(Open::Phi(parts)))),
        }
    }
}
