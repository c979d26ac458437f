//! The simple conditions that a guard is put together from.

use crate::evaluate::{Sample, Value};
use crate::function::Function;
use crate::pool::{Entry, Sort};
use crate::sketch::{Freedom, Role, Sketch};
use crate::term::{ClassId, Operation, Pick, Term};
use crate::vocabulary::Vocabulary;
use patc_dsl::modifiers::{Family, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;

/// The most atoms of one depth, which are the cheapest.
const MOST_ATOMS: usize = 12_000;

pub struct Atom {
    pub term: Term,
    pub cost: usize,
}

/// What the two sides of a comparison may cost together.
#[derive(Clone, Copy)]
pub struct Depth {
    equality: usize,
    order: usize,
}

pub const DEPTHS: [Depth; 2] = [Depth { equality: 4, order: 3 }, Depth { equality: 6, order: 4 }];

/// Collects the atoms that are true of enough right samples to be worth a full evaluation.
struct Collector<'a> {
    sketch: &'a Sketch,
    /// The right samples, which come first in every column.
    right: &'a [Sample],
    bit: ClassId,
    atoms: Vec<Atom>,
}

impl Collector<'_> {
    fn is_often(&self, holds: impl Fn(usize) -> bool) -> bool {
        let wanted = self.right.len().div_ceil(4);
        (0..self.right.len()).filter(|&sample| holds(sample)).take(wanted).count() == wanted
    }

    fn offer(&mut self, term: Term, cost: usize) {
        if self.is_often(|sample| self.right[sample].truth(&term) == Some(true)) {
            self.atoms.push(Atom { term, cost });
        }
    }

    /// Offers `shape` of two entries, without building it unless it is kept.
    fn offer_pair(&mut self, shape: &Term, a: &Entry, b: &Entry, extra: usize) {
        let holds = |sample: usize| {
            let operands = a.column[sample].zip(b.column[sample]);
            operands.and_then(|(a, b)| self.right[sample].combine(shape, &[a, b])?.truth()) == Some(true)
        };
        if self.is_often(holds) {
            let term = readable(shape.with_children(vec![a.term.clone(), b.term.clone()]));
            self.atoms.push(Atom { term, cost: a.cost + b.cost + extra });
        }
    }

    fn comparison(&self, op: Op, predicate: Predicate) -> Term {
        Operation::comparison(op, predicate, self.bit, Vec::new()).into()
    }

    /// The orders between two entries of a sort.
    fn orders(&self, sort: Sort) -> Vec<Term> {
        let Sort::Bits(class) = sort else {
            return [Operator::Less, Operator::AtMost].map(|it| Term::call(Function::Operator(it), [])).into();
        };
        if let Scalar::Float(_) = self.sketch.classes[class].scalar {
            let predicates = ["oeq", "olt", "ole", "one", "ord"].map(|word| Family::Float.predicate(word));
            return predicates.into_iter().flatten().map(|it| self.comparison(Op::FCMP, it)).collect();
        }
        [Predicate::ULT, Predicate::ULE, Predicate::SLT, Predicate::SLE].map(|it| self.comparison(Op::ICMP, it)).into()
    }

    /// `entries` are of one sort, the cheapest first.
    fn compare(&mut self, entries: &[&Entry], depth: Depth) {
        let Some(sort) = entries.first().map(|entry| entry.sort) else { return };
        let [equal, unequal] = [Operator::Equal, Operator::NotEqual].map(|it| Term::call(Function::Operator(it), []));
        let (orders, is_number) = (self.orders(sort), sort == Sort::Number);
        for (index, &a) in entries.iter().enumerate() {
            for &b in entries[..index].iter().take_while(|b| a.cost + b.cost <= depth.equality) {
                if !is_number && !a.is_anchor && !b.is_anchor {
                    continue;
                }
                if a.column.iter().zip(&*b.column).take(3).any(|(a, b)| a == b) {
                    self.offer_pair(&equal, a, b, usize::from(is_number && a.cost == 1));
                }
                if a.cost + b.cost <= depth.order {
                    if a.term.size() == 1 || b.term.is_literal() {
                        self.offer_pair(&unequal, a, b, 1 + usize::from(is_number));
                    }
                    for order in &orders {
                        self.offer_pair(order, a, b, 2 - usize::from(is_number));
                        self.offer_pair(order, b, a, 2 - usize::from(is_number));
                    }
                }
            }
        }
    }

    fn ask_of_constants(&mut self, entries: &[&Entry], classes: &[ClassId]) {
        let integers: Vec<ClassId> =
            classes.iter().copied().filter(|&it| matches!(self.sketch.classes[it].scalar, Scalar::Int(_))).collect();
        for entry in entries.iter().filter(|entry| !entry.term.params().is_empty()) {
            let term = || entry.term.clone();
            match entry.sort {
                Sort::Number => {
                    self.offer(Term::call(Function::IsPowerOfTwo, [term()]), entry.cost + 1);
                    for &class in &integers {
                        self.offer(Term::call(Function::FitsSigned, [term(), Term::Type(class)]), entry.cost + 1);
                        let most = Term::call(Function::LowBits, [Term::call(Function::Width, [Term::Type(class)])]);
                        self.offer(Term::infix(term(), Operator::AtMost, most), entry.cost + 3);
                    }
                }
                Sort::Bits(class) if entry.is_anchor && integers.contains(&class) => {
                    self.offer(
                        Term::call(Function::IsPowerOfTwo, [term()]),
                        entry.cost + usize::from(entry.cost > 1) * 2,
                    );
                    self.offer(
                        Term::call(Function::NonNegative, [term()]),
                        entry.cost + 1 + usize::from(entry.cost > 1),
                    );
                }
                Sort::Bits(_) => {}
            }
        }
    }

    /// Conditions that can only gain from knowing more of a variable.
    fn ask_of_variable(&mut self, variable: &Term, class: ClassId, entries: &[&Entry]) {
        let of = |function: Function| Term::call(function, [variable.clone()]);
        if let Scalar::Float(_) = self.sketch.classes[class].scalar {
            return [Function::NeverNan, Function::NeverInfinite].into_iter().for_each(|it| self.offer(of(it), 1));
        }
        for function in [Function::NonNegative, Function::NonZero, Function::IsPowerOfTwo] {
            self.offer(of(function), 1);
        }
        for entry in entries.iter().filter(|entry| entry.sort == Sort::Number || entry.sort == Sort::Bits(class)) {
            let with = |function: Function| Term::call(function, [variable.clone(), entry.term.clone()]);
            let bound = match entry.sort {
                Sort::Number => {
                    self.offer(with(Function::MultipleOf), entry.cost + 2);
                    [entry.term.clone(), entry.term.clone()]
                }
                Sort::Bits(_) if entry.is_anchor => {
                    self.offer(with(Function::MaskedZero), entry.cost + 1);
                    self.offer(with(Function::MaskedOne), entry.cost + 1);
                    self.offer(with(Function::NeverWraps), entry.cost + 1);
                    [Function::Unsigned, Function::Signed].map(|it| Term::call(it, [entry.term.clone()]))
                }
                Sort::Bits(_) => continue,
            };
            for (function, operators, limit) in [
                (Function::MaxUnsigned, [Operator::Less, Operator::AtMost], &bound[0]),
                (Function::MinUnsigned, [Operator::Greater, Operator::AtLeast], &bound[0]),
                (Function::SignBits, [Operator::Greater, Operator::AtLeast], &bound[0]),
                (Function::MaxSigned, [Operator::Less, Operator::AtMost], &bound[1]),
                (Function::MinSigned, [Operator::Greater, Operator::AtLeast], &bound[1]),
            ] {
                operators
                    .into_iter()
                    .for_each(|it| self.offer(Term::infix(of(function), it, limit.clone()), entry.cost + 2));
            }
        }
    }

    fn ask_of_two_variables(&mut self, a: &Term, b: &Term, class: ClassId) {
        let of = |function: Function, subject: &Term| Term::call(function, [subject.clone()]);
        self.offer(Term::call(Function::NeverWraps, [a.clone(), b.clone()]), 2);
        let either = |left: Term, right: Term| {
            Term::infix(Term::op(Op::OR, class, [left, right]), Operator::Equal, Term::integer(class, -1))
        };
        self.offer(either(of(Function::KnownZero, a), of(Function::KnownZero, b)), 4);
        self.offer(either(of(Function::KnownZero, a), of(Function::KnownOne, b)), 4);
        for (most, least) in
            [(Function::MaxUnsigned, Function::MinUnsigned), (Function::MaxSigned, Function::MinSigned)]
        {
            for operator in [Operator::Less, Operator::AtMost] {
                self.offer(Term::infix(of(most, a), operator, of(least, b)), 3);
            }
        }
        let sum = |bound: Function| Term::infix(of(bound, a), Operator::Add, of(bound, b));
        let fits = |bound: Function| Term::call(Function::FitsSigned, [sum(bound), Term::Type(class)]);
        self.offer(Term::call(Function::And, [fits(Function::MaxSigned), fits(Function::MinSigned)]), 6);
    }

    /// That a constant or a width is the first right sample's, and that a choice is among those of right samples.
    fn pin(&mut self, classes: &[ClassId]) {
        let anchor = &self.right[0];
        for param in self.sketch.params_with(&[Role::Constant]) {
            if let Value::Bits(scalar, bits) = anchor.values[param] {
                let literal = Term::literal(self.sketch.params[param].class, scalar, bits);
                self.atoms.push(Atom { term: Term::infix(Term::Param(param), Operator::Equal, literal), cost: 5 });
            }
        }
        for &class in classes.iter().filter(|&&class| self.sketch.classes[class].freedom == Freedom::Free) {
            let (width, own) =
                (Term::call(Function::Width, [Term::Type(class)]), anchor.types[class].width().unwrap_or(0));
            for (operator, number, cost) in [
                (Operator::Equal, own, 6),
                (Operator::AtMost, own, 7),
                (Operator::AtLeast, own, 7),
                (Operator::AtLeast, 8, 6),
            ] {
                self.atoms.push(Atom { term: Term::infix(width.clone(), operator, Term::Number(number.into())), cost });
            }
        }
    }

    fn ask_of_choices(&mut self, all_right: &[Sample], wrong: &[Sample]) {
        for (choice, options) in self.sketch.choices.iter().enumerate() {
            let share = |samples: &[Sample], option| samples.iter().filter(|it| it.picks[choice] == option).count();
            let never_wrong = options.iter().copied().filter(|&option| share(wrong, option) == 0);
            let often_right =
                options.iter().copied().filter(|&it| 4 * options.len() * share(all_right, it) > all_right.len());
            for among in [never_wrong.collect::<Vec<_>>(), often_right.collect()] {
                if !among.is_empty() && options.iter().all(|option| matches!(option, Pick::Predicate(_))) {
                    self.atoms.push(Atom { term: Term::Among(choice, among), cost: 2 });
                }
            }
        }
    }
}

/// What a condition costs a reader beyond its length. A product or a remainder can hide two plain conditions in one.
pub fn oddness(condition: &Term) -> usize {
    use Operator::{Divide, Multiply, Remainder, ShiftRight};
    let of_part = |part: &Term| match part {
        _ if part.params().is_empty() => 0,
        Term::Call(
            Function::Operator(Divide | Multiply | Remainder | ShiftRight) | Function::Min | Function::Max,
            _,
        ) => 4,
        Term::Call(Function::LowBits | Function::Log2 | Function::Operator(Operator::ShiftLeft), _) => 2,
        Term::Op(operation) => match operation.op {
            Op::MUL | Op::UDIV | Op::SDIV | Op::UREM | Op::SREM | Op::UMIN | Op::UMAX | Op::SMIN | Op::SMAX => 3,
            Op::SHL | Op::LSHR | Op::ASHR | Op::FABS | Op::FMUL | Op::FDIV => 1,
            _ => 0,
        },
        _ => 0,
    };
    condition.parts().into_iter().map(of_part).sum()
}

/// A comparison of numbers or constants, with what is asked about on the left and what it is held to on the right.
fn readable(comparison: Term) -> Term {
    let Term::Call(Function::Operator(operator), sides) = &comparison else { return comparison };
    let weight = |side: &Term| (!side.is_literal(), side.params().len(), side.size());
    let mirrored = match operator {
        Operator::Less => Operator::Greater,
        Operator::AtMost => Operator::AtLeast,
        other => *other,
    };
    if weight(&sides[0]) < weight(&sides[1]) {
        Term::infix(sides[1].clone(), mirrored, sides[0].clone())
    } else {
        comparison
    }
}

/// Conditions that may tell the `right` samples from the `wrong` ones. There is at least one of each.
pub fn atoms(sketch: &Sketch, right: &[Sample], wrong: &[Sample], depth: Depth) -> Vec<Atom> {
    let probes = &right[..right.len().min(14)];
    let folded: Vec<Term> = crate::holes::constants_of(sketch).into_iter().filter(|it| it.size() > 1).collect();
    let wanted: Vec<ClassId> = folded.iter().filter_map(|constant| sketch.class_of(constant)).collect();
    let mut vocabulary =
        Vocabulary::new(sketch, &wanted, probes.iter().chain(wrong.iter().take(12)).cloned().collect());
    for (constant, &class) in folded.iter().zip(&wanted) {
        vocabulary.add_constant(constant.clone(), class, 2);
    }
    vocabulary.grow_to(3);
    let mut entries: Vec<&Entry> = vocabulary.pool.entries.iter().collect();
    entries.sort_by_key(|entry| entry.cost);

    let bit = sketch.clone().fixed_class(Scalar::Int(1));
    let mut collector = Collector { sketch, right: probes, bit, atoms: Vec::new() };
    collector.ask_of_constants(&entries, &vocabulary.classes);
    for sort in vocabulary.classes.iter().map(|&class| Sort::Bits(class)).chain([Sort::Number]) {
        collector.compare(&entries.iter().copied().filter(|entry| entry.sort == sort).collect::<Vec<&Entry>>(), depth);
    }
    let guarded = sketch.params_with(&[Role::Guarded]);
    for &param in &guarded {
        let (variable, class) = (Term::Param(param), sketch.params[param].class);
        collector.ask_of_variable(&variable, class, &entries);
        let is_peer = |other: &&usize| **other != param && sketch.params[**other].class == class;
        for &other in guarded.iter().filter(is_peer).filter(|_| matches!(sketch.classes[class].scalar, Scalar::Int(_)))
        {
            collector.ask_of_two_variables(&variable, &Term::Param(other), class);
        }
    }
    let stand_in = |part: &Term| folded.contains(part).then_some(Term::Param(0));
    for atom in &mut collector.atoms {
        atom.cost +=
            oddness(&if folded.is_empty() { atom.term.clone() } else { atom.term.rewritten(&mut |it| stand_in(it)) });
    }
    collector.atoms.sort_by_key(|atom| atom.cost);
    collector.atoms.truncate(MOST_ATOMS);
    collector.pin(&vocabulary.classes);
    collector.ask_of_choices(right, wrong);
    collector.atoms
}
