//! What sort of thing an expression gives, as far as that is known at load.

use super::State;
use super::types::{Join, Ty};
use crate::Number;
use crate::modifiers::Family;

#[derive(Clone, Debug)]
pub enum Kind {
    /// Depends on the input, or follows a fault. It is accepted anywhere.
    Unknown,
    /// A plain number, with its value if it is a literal.
    Number(Option<Number>),
    Condition,
    Text,
    Loop,
    Action,
    Operation,
    /// A predicate; a word that both families have belongs to neither yet.
    Predicate(Option<Family>),
    Type(Ty),
    Tuple(Vec<Kind>),
    Value {
        ty: Ty,
        /// Whether it may be a constant as far as the rule's text tells.
        constant: bool,
    },
}

impl Kind {
    pub fn value(ty: Ty) -> Kind {
        Kind::Value { ty, constant: false }
    }

    pub fn constant(ty: Ty) -> Kind {
        Kind::Value { ty, constant: true }
    }

    pub fn ty(&self) -> Option<Ty> {
        match self {
            Kind::Type(ty) | Kind::Value { ty, .. } => Some(*ty),
            _ => None,
        }
    }

    /// Its type, or those of its parts.
    pub fn types(&self) -> Vec<Ty> {
        match self {
            Kind::Tuple(parts) => parts.iter().flat_map(Kind::types).collect(),
            kind => Vec::from_iter(kind.ty()),
        }
    }

    pub fn may_be_constant(&self) -> bool {
        !matches!(self, Kind::Value { constant: false, .. })
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Kind::Unknown => "something",
            Kind::Number(_) => "a plain number",
            Kind::Condition => "a condition",
            Kind::Text => "a string",
            Kind::Loop => "a loop",
            Kind::Action => "an action",
            Kind::Operation => "an operation",
            Kind::Predicate(_) => "a predicate",
            Kind::Type(_) => "a type",
            Kind::Tuple(_) => "several results",
            Kind::Value { .. } => "an IR value",
        }
    }
}

fn either(a: &Kind, b: &Kind, types: &mut Join) -> Kind {
    match (a, b) {
        (Kind::Value { ty: x, constant: c }, Kind::Value { ty: y, constant: d }) => {
            Kind::Value { ty: types.of(*x, *y), constant: *c || *d }
        }
        (Kind::Type(x), Kind::Type(y)) => Kind::Type(types.of(*x, *y)),
        (Kind::Number(_), Kind::Number(_)) => Kind::Number(None),
        (Kind::Predicate(x), Kind::Predicate(y)) => Kind::Predicate(x.filter(|_| x == y)),
        (Kind::Tuple(x), Kind::Tuple(y)) if x.len() != y.len() => Kind::Unknown,
        (Kind::Tuple(x), Kind::Tuple(y)) => Kind::Tuple(x.iter().zip(y).map(|(x, y)| either(x, y, types)).collect()),
        _ if std::mem::discriminant(a) == std::mem::discriminant(b) => a.clone(),
        _ => Kind::Unknown,
    }
}

/// What holds at the end of both of two ways that began at `start`.
pub(super) fn join(start: &State, left: &(State, Kind), right: &(State, Kind)) -> (State, Kind) {
    let mut types = Join::new(&start.types, &left.0.types, &right.0.types);
    let frame = left.0.frame.iter().zip(&right.0.frame).map(|(a, b)| either(a, b, &mut types)).collect();
    let kind = either(&left.1, &right.1, &mut types);
    (State { types: types.finish(), frame }, kind)
}
