//! What the evaluator asks of the values that it runs on.

use super::{Blueprint, Datum, Finding, Incoming, Next, Plan, State, Trace, Tried};
use crate::ir::{Type, Types};
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{EachUse, Expr, OperationPattern};
use patc_dsl::scalar::Format;
use smallvec::SmallVec;
use std::ops::{BitAnd, BitOr, Not};

/// An IR value of one domain, with that domain's other kinds of thing.
pub trait Handle: Copy + PartialEq + 'static {
    type Truth: Logic;
    type Number: Exact<Truth = Self::Truth>;
    type Flags: FlagSet<Truth = Self::Truth>;
    type Loop: Copy;
    /// What an `each use` does, beyond what it does at its root.
    type Uses<'r>;
}

/// A truth value, which may not be known.
pub trait Logic:
    Copy + PartialEq + From<bool> + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
}

impl<T: Copy + PartialEq + From<bool> + Not<Output = T> + BitAnd<Output = T> + BitOr<Output = T>> Logic for T {}

/// A whole number of any size.
pub trait Exact: Clone + From<Number> {
    type Truth: Logic;

    fn known(&self) -> Option<&Number>;
    fn is_too_large(&self) -> bool;
    fn less(&self, other: &Self) -> Self::Truth;
    fn equals(&self, other: &Self) -> Self::Truth;
    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// The quotient toward zero and the remainder. By zero, they are any numbers.
    fn divide(&self, divisor: &Self) -> [Self; 2];
    /// `amount` is not negative.
    fn shift_right(&self, amount: &Self) -> Self;
    /// Of a positive number.
    fn log2(&self) -> Self;
    fn is_power_of_two(&self) -> Self::Truth;

    fn is_zero(&self) -> Self::Truth {
        self.equals(&Number::ZERO.into())
    }

    fn is_negative(&self) -> Self::Truth {
        self.less(&Number::ZERO.into())
    }

    fn is_multiple(&self, factor: &Self) -> Self::Truth {
        self.is_zero() | !factor.is_zero() & self.divide(factor)[1].is_zero()
    }
}

/// The flags of an instruction.
pub trait FlagSet: Clone + From<Flags> + BitAnd<Output = Self> + BitOr<Output = Self> {
    type Truth;

    /// Whether it has all of these.
    fn has(&self, flags: Flags) -> Self::Truth;
    /// These flags where the condition holds, and none elsewhere.
    fn only_if(self, condition: Self::Truth) -> Self;
}

/// An instruction that has a pattern's operation and count of operands.
pub struct View<V: Handle> {
    pub op: Op,
    pub predicate: Option<Predicate>,
    pub held: Option<Type>,
    /// Whether it is there, with the pattern's flags.
    pub fits: V::Truth,
    /// Of its first two operands, if they commute.
    pub order: Order<V::Truth>,
}

/// How two ways of matching are tried.
#[derive(Clone, Copy)]
pub struct Order<T> {
    /// Way 1 comes before way 0.
    pub is_reversed: T,
    /// The input was made up to suit way 0, so way 1 would only show the same input again.
    pub suits_first: bool,
}

impl<T: Logic> Order<T> {
    pub fn as_written() -> Self {
        Order { is_reversed: false.into(), suits_first: false }
    }
}

/// The values that a rule runs on. A domain that does not know an answer may fire where the arena would not, and never
/// the other way round.
pub trait Domain<'r, V: Handle>: Sized {
    fn state(&self) -> &State<'r, V>;
    fn state_mut(&mut self) -> &mut State<'r, V>;
    fn types(&self) -> &Types;
    fn types_mut(&mut self) -> &mut Types;

    // Control.

    /// Abandons the attempt unless this holds.
    fn require(&mut self, condition: V::Truth, why: &'static str) -> Tried<()>;
    /// Whether `condition` holds and then `next` does.
    fn given(&mut self, condition: V::Truth, next: Next<'_, Self, V>) -> Tried<V::Truth>;
    /// Whether way 0 or way 1 holds.
    fn either(
        &mut self,
        order: Order<V::Truth>,
        way: impl FnMut(&mut Self, usize) -> Tried<V::Truth>,
    ) -> Tried<V::Truth>;
    /// Which way an `if` goes.
    fn branch(&mut self, condition: &'r Expr) -> Tried<bool>;
    /// Evaluates a condition whose answer is wanted either way, and not only where it holds.
    fn asking(&mut self, body: impl FnOnce(&mut Self) -> Tried<V::Truth>) -> Tried<V::Truth> {
        body(self)
    }
    /// Evaluates the body of the def at this index.
    fn calling(&mut self, _def: u32, body: impl FnOnce(&mut Self) -> Tried<Datum<'r, V>>) -> Tried<Datum<'r, V>> {
        body(self)
    }

    // Numbers.

    /// A number that a type or a count is made of.
    fn count(&mut self, number: &V::Number) -> Tried<Option<u32>>;
    /// `amount` is not negative.
    fn shift_left(&mut self, number: &V::Number, amount: &V::Number) -> Tried<V::Number>;

    // Looking at values.

    fn root(&self) -> V;
    fn ty(&self, value: V) -> Type;
    fn operands(&self, value: V) -> &[V];
    fn view(&mut self, value: V, wanted: &'r OperationPattern) -> Tried<Option<View<V>>>;
    /// What an instruction is, if it is known to be one.
    fn blueprint(&self, value: V) -> Option<Blueprint<V>>;
    /// Of an instruction; none, of any other value.
    fn flags(&mut self, value: V) -> Tried<V::Flags>;
    /// `None` if they are not known.
    fn effects(&self, value: V) -> Option<Effects>;
    /// Whether this attempt has built it.
    fn is_new(&self, value: V) -> bool;
    /// Whether it is one integer or float in every lane.
    fn is_splat(&mut self, value: V) -> Tried<V::Truth>;
    /// Whether it has these bits in every lane.
    fn has_bits(&mut self, value: V, bits: u128) -> Tried<V::Truth>;
    /// `op` is `POISON` or `NULL`.
    fn is_special(&mut self, value: V, op: Op) -> Tried<bool>;
    /// Abandons the attempt unless each lane is an integer or a float constant.
    fn require_constant(&mut self, value: V, why: &'static str) -> Tried<()>;
    /// What an integer is in every lane. If that is no constant, the attempt is abandoned.
    fn number_in(&mut self, value: V, signed: bool, why: &'static str) -> Tried<V::Number>;
    /// A constant's bits, as far as they decide a type: those of an index.
    fn index_bits(&self, value: V) -> Option<u128>;
    /// Those of a constant vector.
    fn constant_lanes(&mut self, vector: V) -> Tried<Option<Vec<V>>>;
    /// The object that a pointer points into, and its offset in bytes.
    fn address(&mut self, pointer: V) -> Tried<Option<[V; 2]>>;
    /// Whether every object that a pointer may come from passes a test.
    fn all_objects(&mut self, pointer: V, test: impl FnMut(&mut Self, V) -> Tried<V::Truth>) -> Tried<V::Truth>;
    /// Whether two values are one, or one is a constant and the other that in every lane.
    fn same(&mut self, a: V, b: V) -> Tried<V::Truth>;
    fn same_loop(&mut self, a: V::Loop, b: V::Loop) -> V::Truth;
    /// Whether float operations on this format read and give subnormals as they are.
    fn keeps_subnormals(&mut self, format: Format) -> Tried<V::Truth>;
    /// The answer of a guard that needs an analysis or a fact of the machine.
    fn guard(&mut self, builtin: Builtin, arguments: &[Datum<'r, V>]) -> Tried<Datum<'r, V>>;

    // Phis.

    /// Abandons the attempt unless `phi` is one, and each of `outer` has one value on its edges and after them.
    fn incoming(&mut self, phi: V, outer: &[V]) -> Tried<Incoming<V>>;
    /// Evaluates something with the facts of an edge, which is numbered as in [`Incoming::values`].
    fn on_edge<T>(&mut self, phi: V, edge: usize, body: impl FnOnce(&mut Self) -> Tried<T>) -> Tried<T>;
    /// Whether a test passes on the edges that [`Domain::incoming`] left out.
    fn holds_on_edges_not_shown(&mut self) -> V::Truth {
        true.into()
    }
    /// A phi beside `old`, with these values on its edges.
    fn phi(&mut self, old: V, values: &[V], ty: Type) -> Tried<V>;

    // Making values. Each is well typed already.

    fn constant(&mut self, ty: Type, bits: u128) -> V;
    fn special(&mut self, op: Op, ty: Type) -> V;
    /// A number as a constant, and whether it fits; `None` if it cannot.
    fn number_as(&mut self, number: &V::Number, ty: Type, signed: V::Truth) -> Tried<Option<(V, V::Truth)>>;
    fn truth_as(&mut self, truth: V::Truth, ty: Type) -> V;
    /// A scalar in every lane. If it is no constant, the attempt is abandoned.
    fn splat(&mut self, scalar: V, ty: Type, why: &'static str) -> Tried<V>;
    fn vector(&mut self, ty: Type, lanes: Vec<V>) -> Tried<V>;
    /// A new instruction, or what it folds to.
    fn instruction(&mut self, blueprint: Blueprint<V>, operands: &[V], ty: Type) -> Tried<V>;
    /// A load of `ty` in the place of `load`, from `offset` bytes into what that reads, and no further than that.
    fn load_part(&mut self, load: V, offset: u32, ty: Type) -> Tried<V>;
    /// The root, with other operands.
    fn copy_of_root(&mut self, operands: &[V]) -> Tried<V>;

    // Results.

    /// The values that a plan needs, and all that the new ones among them use.
    fn reached(&self, plan: &Plan<'r, V>) -> SmallVec<[V; 8]>;
    /// Abandons a plan that cannot be carried out here, and drops the parts that would do nothing.
    fn review(&mut self, plan: &mut Plan<'r, V>, reached: &[V]) -> Tried<()>;
    fn each_use(&mut self, each: &'r EachUse) -> Tried<Plan<'r, V>>;

    // Explaining a miss.

    fn listener(&mut self) -> Option<&mut Trace> {
        None
    }
    fn describe(&mut self, _finding: Finding<'_, 'r, V>) -> Option<String> {
        None
    }
}
