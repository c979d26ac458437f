//! Types under unification. A type is two variables, its lanes and its element, so `x: i32` can leave the lanes open.

use super::{Checked, fail};
use crate::diagnostic::Span;
use crate::scalar::{self, Scalar};
use crate::signature::Class;
use crate::{Number, limits};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug)]
pub struct Ty {
    pub lanes: usize,
    pub element: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Any,
    Scalar,
    AnyVector,
    Exactly(u32),
}

#[derive(Clone, Copy)]
pub struct Lane {
    class: Class,
    exact: Option<Scalar>,
    /// Whether the input or an annotation will say what it is.
    determined: bool,
}

impl Lane {
    pub fn of(class: Class) -> Lane {
        Lane { class, exact: None, determined: false }
    }

    pub fn exactly(scalar: Scalar) -> Lane {
        Lane { class: Class::of(scalar), exact: Some(scalar), determined: true }
    }
}

/// What can be known of a variable.
trait Knowledge: Copy {
    /// Both at once, if they agree.
    fn meet(self, other: Self) -> Option<Self>;
    /// One or the other.
    fn join(self, other: Self) -> Self;
}

impl Knowledge for Count {
    fn meet(self, other: Count) -> Option<Count> {
        match (self, other) {
            (Count::Any, count) | (count, Count::Any) => Some(count),
            (Count::AnyVector, count) | (count, Count::AnyVector) if count != Count::Scalar => Some(count),
            _ => (self == other).then_some(self),
        }
    }

    fn join(self, other: Count) -> Count {
        if self == other { self } else { Count::Any }
    }
}

impl Knowledge for Lane {
    fn meet(self, other: Lane) -> Option<Lane> {
        let class = self.class & other.class;
        let agree = self.exact.zip(other.exact).is_none_or(|(a, b)| a == b) && !class.is_empty();
        agree.then_some(Lane {
            class,
            exact: self.exact.or(other.exact),
            determined: self.determined || other.determined,
        })
    }

    fn join(self, other: Lane) -> Lane {
        let exact = self.exact.filter(|_| self.exact == other.exact);
        Lane { class: self.class | other.class, exact, determined: self.determined || other.determined }
    }
}

/// A union-find of variables, each with its parent and what is known of it.
#[derive(Clone)]
struct Variables<K>(Vec<(usize, K)>);

impl<K: Knowledge> Variables<K> {
    fn add(&mut self, known: K) -> usize {
        self.0.push((self.0.len(), known));
        self.0.len() - 1
    }

    fn root(&self, mut variable: usize) -> usize {
        while self.0[variable].0 != variable {
            variable = self.0[variable].0;
        }
        variable
    }

    fn get(&self, variable: usize) -> K {
        self.0[self.root(variable)].1
    }

    fn narrow(&mut self, variable: usize, known: K) -> bool {
        let root = self.root(variable);
        self.0[root].1.meet(known).map(|both| self.0[root].1 = both).is_some()
    }

    fn unify(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        let (older, newer) = (a.min(b), a.max(b));
        let agree = self.narrow(older, self.0[newer].1);
        if agree {
            self.0[newer].0 = older;
        }
        agree
    }
}

/// Something that can be judged only when all else is known.
#[derive(Clone)]
pub enum Obligation {
    Narrower(Ty, Ty),
    SameSize(Ty, Ty),
    Fits { number: Number, signed: bool, ty: Ty },
    Determined(Ty),
}

#[derive(Clone)]
pub struct Types {
    counts: Variables<Count>,
    lanes: Variables<Lane>,
    obligations: Vec<(Span, Obligation)>,
}

impl Default for Types {
    fn default() -> Self {
        Types { counts: Variables(Vec::new()), lanes: Variables(Vec::new()), obligations: Vec::new() }
    }
}

impl Types {
    pub fn count(&mut self, count: Count) -> usize {
        self.counts.add(count)
    }

    pub fn lane(&mut self, lane: Lane) -> usize {
        self.lanes.add(lane)
    }

    pub fn new_type(&mut self, count: Count, lane: Lane) -> Ty {
        Ty { lanes: self.count(count), element: self.lane(lane) }
    }

    /// Any type of a class, which the context must give.
    pub fn open(&mut self, class: Class) -> Ty {
        self.new_type(Count::Any, Lane::of(class))
    }

    /// Any type, which the input will give.
    pub fn matched(&mut self) -> Ty {
        self.new_type(Count::Any, Lane { determined: true, ..Lane::of(Class::all()) })
    }

    /// This scalar, or a vector of it.
    pub fn lanes_of(&mut self, scalar: Scalar) -> Ty {
        self.new_type(Count::Any, Lane::exactly(scalar))
    }

    pub fn determine(&mut self, ty: Ty) {
        self.lanes.narrow(ty.element, Lane { determined: true, ..Lane::of(Class::all()) });
    }

    /// A type for each element variable.
    pub fn all(&self) -> impl Iterator<Item = Ty> {
        (0..self.lanes.0.len()).map(|element| Ty { lanes: 0, element })
    }

    pub fn is_scalar(&self, ty: Ty) -> bool {
        self.counts.get(ty.lanes) == Count::Scalar
    }

    pub fn is_float(&self, ty: Ty) -> bool {
        self.lanes.get(ty.element).class == Class::FLOAT
    }

    pub fn may_be(&self, ty: Ty, class: Class) -> bool {
        self.lanes.get(ty.element).class.intersects(class)
    }

    /// Makes what stands at `span` the type that `role` has.
    pub fn unify(&mut self, found: Ty, wanted: Ty, span: Span, role: &str) -> Checked<()> {
        if self.counts.get(found.lanes).meet(self.counts.get(wanted.lanes)).is_some()
            && self.lanes.unify(found.element, wanted.element)
            && self.counts.unify(found.lanes, wanted.lanes)
        {
            return Ok(());
        }
        let message = format!("this is {}, but {role} is {}", self.describe(found), self.describe(wanted));
        fail(span, message, "the types must agree; a cast such as `zext`, `trunc` or `bitcast` changes one")
    }

    pub fn describe(&self, ty: Ty) -> String {
        let lane = self.lanes.get(ty.element);
        let nouns = lane.class.nouns();
        let element = match lane.exact {
            Some(scalar) => format!("`{scalar}`"),
            None if lane.class.is_all() => "any type".to_owned(),
            None if nouns.is_empty() => "an aggregate or no value at all".to_owned(),
            None => nouns.clone(),
        };
        match self.counts.get(ty.lanes) {
            Count::Any => element,
            Count::Scalar if lane.exact.is_some() || nouns.is_empty() => element,
            Count::Scalar => format!("a scalar ({element})"),
            Count::AnyVector => format!("a vector ({element} in each lane)"),
            Count::Exactly(count) => format!("a vector of {count} ({element} in each lane)"),
        }
    }

    pub fn oblige(&mut self, span: Span, obligation: Obligation) {
        self.obligations.push((span, obligation));
    }

    pub fn obligations(&self) -> usize {
        self.obligations.len()
    }

    /// Moves the obligations from index `first` on to `span`.
    pub fn blame(&mut self, first: usize, span: Span) {
        self.obligations[first..].iter_mut().for_each(|obligation| obligation.0 = span);
    }

    fn width(&self, ty: Ty) -> Option<u32> {
        self.lanes.get(ty.element).exact?.width()
    }

    fn bits(&self, ty: Ty) -> Option<u32> {
        match self.counts.get(ty.lanes) {
            Count::Scalar => self.width(ty),
            Count::Exactly(count) => count.checked_mul(self.width(ty)?),
            _ => None,
        }
    }

    /// Whether it is an integer or a float that a `bitcast` of a typed value gives, so that its size tells which.
    fn is_sized(&self, ty: Ty) -> bool {
        let gives_it = |(_, obligation): &(Span, Obligation)| match *obligation {
            Obligation::SameSize(from, to) => {
                self.lanes.root(to.element) == self.lanes.root(ty.element) && self.lanes.get(from.element).determined
            }
            _ => false,
        };
        [Class::INT, Class::FLOAT].contains(&(self.lanes.get(ty.element).class - Class::POINTER))
            && self.obligations.iter().any(gives_it)
    }

    /// Judges the obligations from index `first` on.
    pub fn settle(&self, first: usize) -> Checked<()> {
        const FRACTION_END: u64 = 1 << f64::MANTISSA_DIGITS;
        for (span, obligation) in &self.obligations[first..] {
            match *obligation {
                Obligation::Determined(ty) if !self.lanes.get(ty.element).determined && !self.is_sized(ty) => {
                    return fail(*span, "nothing says what type this has", "give one, as in `zext(x): i64`");
                }
                Obligation::SameSize(a, b) if self.bits(a).zip(self.bits(b)).is_some_and(|(a, b)| a != b) => {
                    let message = format!("{} and {} differ in size", self.describe(a), self.describe(b));
                    return fail(*span, message, "`bitcast` keeps every bit; `zext` and `trunc` change the width");
                }
                // LLVM prints most floats as the bits of a double, which would pass for a huge whole number.
                Obligation::Fits { ref number, ty, .. }
                    if self.is_float(ty)
                        && let Ok(bits @ FRACTION_END..) = u64::try_from(number) =>
                {
                    let help = match f64::from_bits(bits) {
                        float if float.is_nan() => "test for a NaN with `fcmp[uno](x, x)`".to_owned(),
                        float => format!("write `{float:?}` for LLVM's {bits:#018X}, or `{number}.0` for the number"),
                    };
                    return fail(*span, "a float is written in decimal, and not by its bits", help);
                }
                Obligation::Fits { ref number, signed, ty } => {
                    if let Some(Scalar::Int(width)) = self.lanes.get(ty.element).exact
                        && scalar::fit(number, width, signed).is_none()
                    {
                        let (how, help) = match signed {
                            true => (" as a signed number", "a signed operation reads it so; write it as negative"),
                            false => ("", "a number must fit as signed or as unsigned"),
                        };
                        return fail(*span, format!("{number} does not fit in `i{width}`{how}"), help);
                    }
                }
                _ => {}
            }
        }
        self.settle_widths()
    }

    /// Raises each element's least width until every cast widens or narrows as it must, or one cannot.
    fn settle_widths(&self) -> Checked<()> {
        let mut least: FxHashMap<usize, u32> = FxHashMap::default();
        let mut raised = true;
        while std::mem::take(&mut raised) {
            for (span, obligation) in &self.obligations {
                let Obligation::Narrower(narrow, wide) = *obligation else { continue };
                let [low, high] = [narrow, wide].map(|ty| self.lanes.root(ty.element));
                let needed = self.width(narrow).or(least.get(&low).copied()).unwrap_or(1) + 1;
                if needed > self.width(wide).unwrap_or(limits::INT_BITS) {
                    let message = match self.width(narrow).and(self.width(wide)) {
                        Some(_) => format!("{} is not narrower than {}", self.describe(narrow), self.describe(wide)),
                        None => "there are no widths for which this cast is valid".to_owned(),
                    };
                    return fail(*span, message, "an extension must widen, and a truncation must narrow");
                }
                if least.get(&high).is_none_or(|&known| known < needed) {
                    least.insert(high, needed);
                    raised = true;
                }
            }
        }
        Ok(())
    }
}

/// The variables of one sort that two ways have in common.
struct Common<'a, K> {
    joined: Variables<K>,
    sides: [&'a Variables<K>; 2],
    by_roots: FxHashMap<[usize; 2], usize>,
}

impl<'a, K: Knowledge> Common<'a, K> {
    fn new(start: &Variables<K>, sides: [&'a Variables<K>; 2]) -> Self {
        let mut common = Common { joined: start.clone(), sides, by_roots: FxHashMap::default() };
        for variable in 0..start.0.len() {
            let first = *common.by_roots.entry(sides.map(|side| side.root(variable))).or_insert(variable);
            common.joined.narrow(variable, sides[0].get(variable).join(sides[1].get(variable)));
            common.joined.unify(first, variable);
        }
        common
    }

    fn of(&mut self, a: usize, b: usize) -> usize {
        let [left, right] = self.sides;
        let entry = self.by_roots.entry([left.root(a), right.root(b)]);
        *entry.or_insert_with(|| self.joined.add(left.get(a).join(right.get(b))))
    }
}

/// Builds the types that hold after either of two ways.
pub struct Join<'a> {
    counts: Common<'a, Count>,
    lanes: Common<'a, Lane>,
    start: &'a Types,
}

impl<'a> Join<'a> {
    pub fn new(start: &'a Types, left: &'a Types, right: &'a Types) -> Self {
        let counts = Common::new(&start.counts, [&left.counts, &right.counts]);
        Join { counts, lanes: Common::new(&start.lanes, [&left.lanes, &right.lanes]), start }
    }

    pub fn of(&mut self, left: Ty, right: Ty) -> Ty {
        Ty { lanes: self.counts.of(left.lanes, right.lanes), element: self.lanes.of(left.element, right.element) }
    }

    pub fn finish(self) -> Types {
        Types { counts: self.counts.joined, lanes: self.lanes.joined, obligations: self.start.obligations.clone() }
    }
}
