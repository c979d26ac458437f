//! What the prover found, as data. [`Verdict::lines`] puts it into words.

pub use crate::region::Region;

use patc_dsl::scalar::Scalar;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Verdict {
    Proved(Coverage),
    Refuted(Counterexample),
    Unknown(Doubt),
    /// It would be unknown, and its author gives this reason.
    Trusted(String, Doubt),
}

/// Where a rule was shown to hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    /// All that it does is to hint or to report an error.
    pub changes_no_value: bool,
    /// `None` if it fires at no type.
    pub proved: Option<TypeList>,
    /// The intrinsics whose meaning was taken from a def.
    pub meanings: Vec<String>,
    /// Where every case was proved.
    pub also_proved: Vec<Region>,
    /// Where it fired on edge values, and was right on them.
    pub tested: Vec<Region>,
}

impl Coverage {
    pub(crate) fn add(&mut self, types: &TypeList) {
        self.proved = Some(TypeList::union(self.proved.iter().chain([types])));
    }
}

/// The types of some cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeList {
    /// Of values and of lanes: integers, then floats, then pointers, each from the narrowest.
    pub scalars: Vec<Scalar>,
    /// The lane counts of vectors.
    pub lanes: Vec<u32>,
}

impl TypeList {
    pub fn union<'a>(lists: impl IntoIterator<Item = &'a TypeList>) -> TypeList {
        let mut all = TypeList::default();
        for list in lists {
            all.scalars.extend(&list.scalars);
            all.lanes.extend(&list.lanes);
        }
        all.scalars.sort_by_key(|scalar| match *scalar {
            Scalar::Int(width) => (0, width, 0),
            Scalar::Float(format) => (1, format.width(), format.exponent_width()),
            Scalar::Pointer(space) => (2, space, 0),
        });
        all.scalars.dedup();
        all.lanes.sort_unstable();
        all.lanes.dedup();
        all
    }

    pub fn contains(&self, other: &TypeList) -> bool {
        other.scalars.iter().all(|scalar| self.scalars.contains(scalar))
            && other.lanes.iter().all(|count| self.lanes.contains(count))
    }
}

/// Why a rule is neither proved nor refuted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Doubt {
    pub gaps: Vec<Gap>,
    /// The types at which every case held.
    pub held: Option<TypeList>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gap {
    NeverFires,
    /// It fires only in further regions, and was proved in none.
    OnlyTested,
    /// The model lacks this.
    Unmodelled(String),
    /// The solvers ran out of time on one way of matching, written as a pattern.
    NoAnswer {
        alternative: String,
        types: TypeList,
    },
    OverBudget,
    /// It is trusted, and the short time for such a rule ran out.
    SearchedBriefly,
}

/// An input on which a rule is wrong, confirmed by concrete evaluation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub fault: Fault,
    /// The rule's names, then the answers of its guards and the facts of the machine.
    pub bindings: Vec<Binding>,
    /// Each side as an expression, with what it gives.
    pub source: String,
    pub result: String,
    /// Where the two sides leave memory different.
    pub memory: Option<String>,
    /// An LLVM module with the functions `@src` and `@tgt`.
    pub module: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub name: String,
    pub value: String,
    /// For an integer or a float that is the same in every lane and is not poison: its type and its bits.
    pub bits: Option<(Scalar, u128)>,
}

/// The ways of being wrong, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    UndefinedBehaviour,
    Poison,
    Value,
    Memory,
    FastMathFlag,
    /// The source has a choice of results, and each choice differs in some way.
    NoChoiceAgrees,
}
