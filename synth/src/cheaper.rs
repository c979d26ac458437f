//! Searches for cheaper expressions that equal a pattern, on test values alone.
//!
//! It enumerates up to two new instructions, and puts a third on top of those where the values say what that must be.

use crate::draw::carried;
use crate::evaluate::{Sample, Value, is_amdgpu, width_of};
use crate::pool::{Column, Entry, Maker, Pool, Sort};
use crate::sketch::{Role, Sketch};
use crate::space::Space;
use crate::term::{ClassId, Term};
use crate::trial::counterexample;
use crate::vocabulary::{casts, comparison_makers, operation_maker};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::semantics::mask;
use rustc_hash::FxHashMap;

/// The inputs that tell expressions apart. At most 32, so that a set of them is a word.
const INPUTS: usize = 24;
const MOST_INPUTS: usize = 32;
const MOST_USES: usize = 12_000;
/// The matches that are tested further, cheapest first, and the results that are given.
const MOST_TESTED: usize = 24;
const MOST_RESULTS: usize = 3;
/// The price of a plain instruction.
const PLAIN: u32 = 4;

const INTEGER: [Op; 15] = [
    Op::ADD,
    Op::SUB,
    Op::AND,
    Op::OR,
    Op::XOR,
    Op::SHL,
    Op::LSHR,
    Op::ASHR,
    Op::MUL,
    Op::UMIN,
    Op::UMAX,
    Op::SMIN,
    Op::SMAX,
    Op::USUB_SAT,
    Op::UADD_SAT,
];
/// With one of these at the root, each operand is absorbed by the result.
const LATTICE: [Op; 6] = [Op::AND, Op::OR, Op::UMIN, Op::UMAX, Op::SMIN, Op::SMAX];

/// A guess at an instruction's cost on a GPU's vector unit. The code generator has the last word.
fn price(sketch: &Sketch, instruction: &Term) -> u32 {
    let Some(operation) = instruction.operation() else { return 0 };
    let is_uniform = |&param: &usize| sketch.params[param].is_uniform || sketch.params[param].role == Role::Constant;
    let widest =
        operation.operands.iter().chain([instruction]).filter_map(|it| sketch.scalar_of(it)).map(width_of).max();
    let base = match operation.op {
        _ if instruction.params().iter().all(is_uniform) => return 1,
        Op::TRUNC | Op::BITCAST | Op::FREEZE | Op::FNEG | Op::FABS => return 1,
        Op::ZEXT | Op::SEXT => return PLAIN - 1,
        Op::MUL => 2 * PLAIN,
        Op::UDIV | Op::SDIV | Op::UREM | Op::SREM | Op::FDIV | Op::FREM => 10 * PLAIN,
        op if op.is_intrinsic() => PLAIN + 1,
        _ => PLAIN,
    };
    base * widest.unwrap_or(32).div_ceil(32)
}

/// What a sketch's result is guessed to save.
pub fn saving(sketch: &Sketch) -> i64 {
    let total = |instructions: Vec<Term>| instructions.iter().map(|it| i64::from(price(sketch, it))).sum::<i64>();
    total(sketch.dying()) - total(sketch.built())
}

/// Inputs on which the pattern is defined, and its conditions fall in as many ways as they can.
fn inputs(sketch: &Sketch) -> Vec<Sample> {
    let (mut space, all) = (Space::new(sketch), sketch.source.params());
    let open: Vec<usize> = all.into_iter().filter(|&param| sketch.params[param].example.is_none()).collect();
    let conditions: Vec<&Term> =
        sketch.source.parts().into_iter().filter(|it| sketch.scalar_of(it) == Some(Scalar::Int(1))).collect();
    let mut kinds: Vec<Vec<Sample>> = Vec::new();
    let mut numbers: FxHashMap<Vec<Option<bool>>, usize> = FxHashMap::default();
    let drawn = (0..8 * INPUTS).filter_map(|_| space.example_with(&open));
    for sample in drawn.filter(|sample| sample.evaluate(&sketch.source).is_some()) {
        let number = *numbers.entry(conditions.iter().map(|it| sample.truth(it)).collect()).or_insert(kinds.len());
        kinds.resize_with(kinds.len().max(number + 1), Vec::new);
        kinds[number].push(sample);
    }
    let turns = (0..INPUTS).flat_map(|turn| kinds.iter().filter_map(move |kind| kind.get(turn)));
    let mut inputs: Vec<Sample> = turns.take(INPUTS).cloned().collect();
    // Most candidates are rejected on the first input, so it should be the one with the least common result.
    let changes = |sample: &Sample| {
        sample.evaluate(&sketch.source).and_then(Value::unsigned).map(|bits| (bits ^ bits >> 1).count_ones())
    };
    inputs.sort_by_key(|sample| std::cmp::Reverse(changes(sample)));
    inputs
}

struct Search<'a> {
    sketch: &'a Sketch,
    pool: Pool,
    class: ClassId,
    bit: ClassId,
    goal: Column,
    matches: Vec<Term>,
}

impl<'a> Search<'a> {
    fn new(sketch: &'a Sketch, bit: ClassId, inputs: Vec<Sample>) -> Search<'a> {
        let pool = Pool::new(inputs);
        let (class, goal) = (sketch.class_of(&sketch.source).unwrap_or_default(), pool.column(&sketch.source));
        Search { sketch, pool, class, bit, goal, matches: Vec::new() }
    }

    /// One class for each lane type, since types do not vary here.
    fn classes(&self) -> Vec<ClassId> {
        let mut classes = self.sketch.classes_in(&self.sketch.source);
        if !classes.contains(&self.bit) {
            classes.push(self.bit);
        }
        classes
    }

    fn add_literal(&mut self, class: ClassId, bits: u128, cost: usize) {
        let scalar = self.sketch.classes[class].scalar;
        self.pool.add(Term::literal(class, scalar, bits & mask(width_of(scalar))), Sort::Bits(class), cost, false);
    }

    /// The pattern's own values and constants cost nothing. Constants that are made of those count as an instruction.
    fn add_leaves(&mut self) {
        let (sketch, mut constants) = (self.sketch, Vec::new());
        for part in sketch.source.parts().into_iter().filter(|&part| *part != sketch.source) {
            match (part, sketch.class_of(part)) {
                (Term::Param(param), _) if sketch.params[*param].example.is_some() => {
                    constants.push(self.pool.samples[0].values[*param])
                }
                (_, Some(class)) => self.pool.add(part.clone(), Sort::Bits(class), 0, true),
                _ => {}
            }
        }
        for class in self.classes() {
            let scalar = sketch.classes[class].scalar;
            let own: Vec<u128> =
                constants.iter().chain(&[0, 1, -1].map(Value::Number)).map(|&it| carried(it, scalar, true)).collect();
            own.iter().for_each(|&bits| self.add_literal(class, bits, 0));
            let Scalar::Int(width @ 2..) = scalar else { continue };
            self.add_literal(class, (width - 1).into(), 0);
            for &a in &own {
                let (count, amount) = (u128::from(width), (a % u128::from(width)) as u32);
                let alone = [
                    !a,
                    a.wrapping_neg(),
                    a.wrapping_add(1),
                    a.wrapping_sub(1),
                    a.trailing_zeros().into(),
                    a.count_ones().into(),
                ];
                let of_amount =
                    [1 << amount, mask(amount), u128::MAX << amount, mask(width) >> amount, count.wrapping_sub(a)];
                let joined = own.iter().flat_map(|&b| {
                    [
                        a.wrapping_add(b),
                        a.wrapping_sub(b),
                        a.wrapping_mul(b),
                        a & b,
                        a | b,
                        a ^ b,
                        b << amount,
                        b >> amount,
                    ]
                });
                alone.into_iter().chain(of_amount).chain(joined).for_each(|bits| self.add_literal(class, bits, 1));
            }
        }
    }

    /// The makers whose terms are kept, and those that are only tried at the root.
    fn makers(&self, for_amdgpu: bool) -> [Vec<Maker>; 2] {
        let (mut kept, mut on_top, classes) = (Vec::new(), Vec::new(), self.classes());
        for &class in &classes {
            let scalar = self.sketch.classes[class].scalar;
            let of = |op: Op, arity: usize| operation_maker(op, &vec![class; arity], class, 1);
            match scalar {
                Scalar::Int(1) => kept.extend([Op::AND, Op::OR, Op::XOR].map(|op| of(op, 2))),
                Scalar::Int(width) => {
                    kept.extend(
                        INTEGER
                            .map(|op| of(op, 2))
                            .into_iter()
                            .chain([Op::CTPOP, Op::BSWAP, Op::BITREVERSE].map(|op| of(op, 1))),
                    );
                    on_top.extend([
                        of(Op::FSHL, 3),
                        of(Op::UDIV, 2),
                        of(Op::UREM, 2),
                        operation_maker(Op::ABS, &[class, self.bit], class, 1),
                    ]);
                    let intrinsics =
                        [("ubfe", 3), ("sbfe", 3), ("mul.u24", 2), ("mul.i24", 2), ("mulhi.u24", 2), ("alignbyte", 3)];
                    let own = intrinsics.into_iter().filter(|_| for_amdgpu && width == 32);
                    on_top.extend(
                        own.filter_map(|(name, arity)| Some(of(Op::from_name(&format!("llvm.amdgcn.{name}"))?, arity))),
                    );
                }
                _ => kept.extend(
                    [(Op::FADD, 2), (Op::FSUB, 2), (Op::FMUL, 2), (Op::COPYSIGN, 2), (Op::FNEG, 1), (Op::FABS, 1)]
                        .map(|it| of(it.0, it.1)),
                ),
            }
            if class != self.bit {
                kept.extend(comparison_makers(scalar, class, self.bit));
            }
            kept.push(operation_maker(Op::SELECT, &[self.bit, class, class], class, 1));
            for &other in classes.iter().filter(|&&other| other != class) {
                kept.extend(
                    casts(scalar, self.sketch.classes[other].scalar).map(|op| operation_maker(op, &[class], other, 1)),
                );
            }
        }
        [kept, on_top]
    }

    fn try_makers(&mut self, makers: &[Maker], cost: usize) {
        for maker in makers.iter().filter(|maker| maker.result == Sort::Bits(self.class)) {
            self.pool.each_use(maker, cost, MOST_USES, &mut |operands| {
                if self.goal.iter().enumerate().all(|(input, goal)| self.pool.value(maker, operands, input) == *goal) {
                    self.matches.push(self.pool.made_term(maker, operands));
                }
            });
        }
    }

    fn combined(&self, op: Op, a: &Column, b: &Column) -> Column {
        let shape = Term::op(op, self.class, []);
        (0..a.len()).map(|input| self.pool.samples[input].combine(&shape, &[a[input]?, b[input]?])).collect()
    }

    /// An entry with these values, or the literal that they all are.
    fn with_values(&self, column: Column) -> Option<Term> {
        match column[0]? {
            Value::Bits(scalar, bits) if column.iter().all(|value| *value == column[0]) => {
                Some(Term::literal(self.class, scalar, bits))
            }
            _ => self.pool.find(Sort::Bits(self.class), column).map(|entry| entry.term.clone()),
        }
    }

    fn entries(&self, class: ClassId) -> impl Iterator<Item = &Entry> {
        self.pool.entries.iter().filter(move |entry| entry.sort == Sort::Bits(class))
    }

    /// Roots whose other operand follows from one: `add`, `sub` and `xor`.
    fn invertible_roots(&self) -> Vec<Term> {
        let mut found = Vec::new();
        for entry in self.entries(self.class).filter(|entry| entry.is_anchor) {
            let (own, goal) = (&entry.column, &self.goal);
            for (root, other) in [
                (Op::ADD, self.combined(Op::SUB, goal, own)),
                (Op::SUB, self.combined(Op::SUB, own, goal)),
                (Op::XOR, self.combined(Op::XOR, goal, own)),
            ] {
                found.extend(
                    self.with_values(other).map(|other| Term::op(root, self.class, [entry.term.clone(), other])),
                );
            }
            let minuend = self.with_values(self.combined(Op::ADD, goal, own)).filter(Term::is_literal);
            found.extend(minuend.map(|minuend| Term::op(Op::SUB, self.class, [minuend, entry.term.clone()])));
        }
        found
    }

    fn lattice_roots(&self, op: Op) -> Vec<Term> {
        const MOST_OPERANDS: usize = 48;
        let shape = Term::op(op, self.class, []);
        let gives_goal = |a: &Column, b: &Column| {
            (0..a.len()).all(|input| {
                a[input].zip(b[input]).and_then(|(a, b)| self.pool.samples[input].combine(&shape, &[a, b]))
                    == self.goal[input]
            })
        };
        let absorbed: Vec<&Entry> = self
            .entries(self.class)
            .filter(|it| it.is_anchor && gives_goal(&it.column, &self.goal))
            .take(MOST_OPERANDS)
            .collect();
        // The tightest constant that every result is within.
        let dual = Term::op(LATTICE[LATTICE.iter().position(|&other| other == op).unwrap_or(0) ^ 1], self.class, []);
        let bound = self.goal.iter().copied().reduce(|a, b| self.pool.samples[0].combine(&dual, &[a?, b?])).flatten();
        let bound: Column = vec![bound; self.goal.len()].into();
        let mut found = Vec::new();
        for (index, a) in absorbed.iter().enumerate() {
            let partners =
                absorbed[..index].iter().filter(|b| gives_goal(&a.column, &b.column)).map(|b| b.term.clone());
            let constants = self
                .entries(self.class)
                .filter(|b| !b.is_anchor && gives_goal(&a.column, &b.column))
                .map(|b| b.term.clone());
            let tightest = self.with_values(bound.clone()).filter(|_| gives_goal(&a.column, &bound));
            found.extend(
                partners
                    .chain(constants.take(2))
                    .chain(tightest)
                    .map(|b| Term::op(op, self.class, [a.term.clone(), b])),
            );
        }
        found
    }

    fn select_roots(&self) -> Vec<Term> {
        let set = |holds: &dyn Fn(usize) -> bool| {
            (0..self.goal.len()).fold(0_u32, |set, input| set << 1 | u32::from(holds(input)))
        };
        let agreeing = self.entries(self.class).map(|it| (set(&|input| it.column[input] == self.goal[input]), it));
        let (arms, all): (Vec<(u32, &Entry)>, u32) = (agreeing.filter(|arm| arm.0 != 0).collect(), set(&|_| true));
        let arm =
            |inputs: u32| arms.iter().find(|arm| inputs != 0 && arm.0 & inputs == inputs).map(|arm| arm.1.term.clone());
        let select = |condition: &Entry| {
            let taken = set(&|input| condition.column[input].and_then(Value::truth) == Some(true));
            Some(Term::op(Op::SELECT, self.class, [condition.term.clone(), arm(taken)?, arm(all & !taken)?]))
        };
        self.entries(self.bit).filter(|entry| entry.is_anchor).filter_map(select).collect()
    }

    /// `llvm.amdgcn.perm` of two of the pattern's values, with the selector of each byte found by itself.
    fn permutations(&self) -> Vec<Term> {
        let Some(perm) = Op::from_name("llvm.amdgcn.perm") else { return Vec::new() };
        let (shape, word) = (Term::op(perm, self.class, []), Scalar::Int(32));
        let byte = |value: Option<Value>, at: u32| value.and_then(Value::unsigned).map(|bits| bits >> (8 * at) & 0xff);
        let selector = |a: &Entry, b: &Entry, at: u32| {
            (0..=13).find(|&selector| {
                self.goal.iter().enumerate().all(|(input, &goal)| {
                    let operands =
                        a.column[input].zip(b.column[input]).map(|(a, b)| [a, b, Value::Bits(word, selector)]);
                    byte(operands.and_then(|it| self.pool.samples[input].combine(&shape, &it)), 0) == byte(goal, at)
                })
            })
        };
        let leaves: Vec<&Entry> = self.entries(self.class).filter(|entry| entry.is_anchor && entry.cost == 0).collect();
        let pairs = leaves.iter().enumerate().flat_map(|(index, &a)| leaves[..=index].iter().map(move |&b| (a, b)));
        let permutation = |(a, b): (&Entry, &Entry)| {
            let selectors = (0..4).map(|at| Some(selector(a, b, at)? << (8 * at))).sum::<Option<u128>>()?;
            Some(Term::op(
                perm,
                self.class,
                [a.term.clone(), b.term.clone(), Term::literal(self.class, word, selectors)],
            ))
        };
        pairs.filter_map(permutation).collect()
    }

    /// The matches so far that are guessed to save something, the best first.
    fn savers(&mut self) -> Vec<Term> {
        let priced = self
            .matches
            .drain(..)
            .map(|target| (saving(&Sketch { target: target.clone(), ..self.sketch.clone() }), target));
        let mut priced: Vec<(i64, Term)> = priced.take(4000).filter(|it| it.0 > 0).collect();
        priced.sort_by_key(|(saving, target)| {
            (-saving, target.any(&|it| it.operation().is_some_and(|it| is_amdgpu(it.op))), target.size())
        });
        priced.dedup();
        priced.into_iter().map(|it| it.1).take(MOST_TESTED).collect()
    }

    fn run(&mut self, for_amdgpu: bool) -> Vec<Term> {
        self.add_leaves();
        let [kept, on_top] = self.makers(for_amdgpu);
        let (scalar, budget) = (
            self.sketch.classes[self.class].scalar,
            saving(&Sketch { target: Term::Truth(true), ..self.sketch.clone() }),
        );
        self.matches.extend(self.with_values(self.goal.clone()));
        [&kept, &on_top].into_iter().for_each(|makers| self.try_makers(makers, 1));
        if for_amdgpu && scalar == Scalar::Int(32) {
            self.matches.extend(self.permutations());
        }
        let has_uniform = self.sketch.source.params().iter().any(|&param| self.sketch.params[param].is_uniform);
        if budget > i64::from(PLAIN) + i64::from(!has_uniform) {
            self.pool.grow(&kept, 1, MOST_USES);
            self.try_makers(&kept, 2);
            let of_conditions = |maker: &&Maker| maker.operands == [Sort::Bits(self.bit)];
            self.pool.grow(&kept.iter().filter(of_conditions).cloned().collect::<Vec<Maker>>(), 2, MOST_USES);
            self.matches.extend(self.select_roots());
            if let Scalar::Int(_) = scalar {
                self.matches.extend(self.invertible_roots());
                LATTICE.into_iter().for_each(|op| self.matches.extend(self.lattice_roots(op)));
            }
        }
        self.savers()
    }
}

/// The example in one class for each lane type, so that any two values of a type can meet.
fn merged(example: &Sketch) -> (Sketch, ClassId) {
    let mut sketch = example.clone();
    let bit = sketch.fixed_class(Scalar::Int(1));
    let first = |class: ClassId| {
        sketch.classes.iter().position(|other| other.scalar == sketch.classes[class].scalar).unwrap_or(class)
    };
    (crate::typing::renumbered(&sketch, first), first(bit))
}

/// Whether the result differs from the pattern in one operand only, which a smaller example shows just as well.
fn is_local(sketch: &Sketch) -> bool {
    let (old, new) = (sketch.source.children(), sketch.target.children());
    let changed: Vec<(&Term, &Term)> =
        old.iter().zip(new).filter(|(old, new)| old != new && !sketch.is_constant(old)).collect();
    let is_same_root = sketch.source.operation().zip(sketch.target.operation()).is_some_and(|(a, b)| a.op == b.op);
    let [(source, target)] = changed[..] else { return false };
    let inner = Sketch { source: source.clone(), target: target.clone(), ..sketch.clone() };
    let inner = Sketch { guards: inner.guards.iter().filter(|it| inner.binds(it)).cloned().collect(), ..inner };
    is_same_root
        && source.operation().is_some()
        && inner.binds(target)
        && sketch.class_of(source) == sketch.class_of(target)
        && crate::generalise::passes_tests(&inner)
}

/// Examples with this one's pattern and a cheaper result that passes all tests, the most promising first.
/// With `whole`, a result that only improves one operand of the root is left out.
pub fn find(example: &Sketch, for_amdgpu: bool, whole: bool) -> Vec<Sketch> {
    let (sketch, bit) = merged(example);
    let (mut inputs, seeds) = (inputs(&sketch), Space::new(&sketch).seeds());
    let mut results: Vec<Sketch> = Vec::new();
    for _ in 0..3 {
        let known = inputs.len();
        if known == 0 {
            break;
        }
        for target in Search::new(&sketch, bit, inputs.clone()).run(for_amdgpu) {
            let candidate = Sketch { target, ..sketch.clone() };
            if inputs[known..].iter().any(|input| input.evaluate(&candidate.target) != input.evaluate(&sketch.source)) {
                continue;
            }
            match seeds.iter().find_map(|seed| counterexample(&candidate, seed)) {
                Some(wrong) if inputs.len() < MOST_INPUTS && wrong.evaluate(&sketch.source).is_some() => {
                    inputs.push(wrong)
                }
                None if whole && is_local(&candidate) => return Vec::new(),
                None => results.push(crate::typing::retyped(&candidate)),
                Some(_) => {}
            }
            if results.len() == MOST_RESULTS {
                break;
            }
        }
        if !results.is_empty() || inputs.len() == known {
            break;
        }
    }
    results
}
