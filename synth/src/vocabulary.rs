//! The expressions over a sketch's constants and widths that results and guards are made of.

use crate::evaluate::Sample;
use crate::function::Function;
use crate::pool::{Maker, Pool, Sort};
use crate::sketch::{Freedom, Role, Sketch};
use crate::term::{ClassId, Operation, Term};
use patc_dsl::modifiers::Family;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;

/// The most terms that one maker tries at one cost.
const MOST_USES: usize = 1200;

/// Operations on two integers, with their costs.
const INTEGER: [(Op, usize); 17] = [
    (Op::ADD, 1),
    (Op::SUB, 1),
    (Op::AND, 1),
    (Op::OR, 1),
    (Op::XOR, 1),
    (Op::SHL, 1),
    (Op::LSHR, 1),
    (Op::ASHR, 1),
    (Op::MUL, 1),
    (Op::UDIV, 1),
    (Op::SDIV, 1),
    (Op::UMIN, 1),
    (Op::UMAX, 1),
    (Op::SMIN, 1),
    (Op::SMAX, 1),
    (Op::UREM, 2),
    (Op::SREM, 2),
];
const CASTS: [Op; 10] = [
    Op::ZEXT,
    Op::SEXT,
    Op::TRUNC,
    Op::FPEXT,
    Op::FPTRUNC,
    Op::SITOFP,
    Op::UITOFP,
    Op::FPTOSI,
    Op::FPTOUI,
    Op::BITCAST,
];

pub struct Vocabulary {
    pub pool: Pool,
    pub makers: Vec<Maker>,
    /// The classes that are in play.
    pub classes: Vec<ClassId>,
    grown: usize,
}

/// The casts that take one kind of lane to another.
pub fn casts(from: Scalar, to: Scalar) -> impl Iterator<Item = Op> {
    use patc_dsl::signature::{Class, Element};
    let takes = |op: Op, place: Option<usize>, scalar: Scalar| matches!(crate::typing::element(op, place), Some(Element::Variable { class, .. }) if class.contains(Class::of(scalar)));
    let changes_kind = Class::of(from) != Class::of(to);
    CASTS
        .into_iter()
        .filter(move |&op| takes(op, Some(0), from) && takes(op, None, to) && (op != Op::BITCAST || changes_kind))
}

pub fn operation_maker(op: Op, operands: &[ClassId], result: ClassId, cost: usize) -> Maker {
    let operands = operands.iter().map(|&class| Sort::Bits(class)).collect();
    Maker { shape: Term::op(op, result, []), operands, result: Sort::Bits(result), cost }
}

/// A maker for each comparison of `class` but the constant ones, and those that another gives with operands exchanged.
pub fn comparison_makers(scalar: Scalar, class: ClassId, bit: ClassId) -> impl Iterator<Item = Maker> {
    let (op, family) =
        if matches!(scalar, Scalar::Float(_)) { (Op::FCMP, Family::Float) } else { (Op::ICMP, Family::Integer) };
    let predicates = family.predicates().filter(|it| it.0 >= it.swapped().0 && !matches!(it.word(), "true" | "false"));
    predicates.map(move |predicate| Maker {
        shape: Operation::comparison(op, predicate, bit, Vec::new()).into(),
        ..operation_maker(op, &[class, class], bit, 1)
    })
}

fn call_maker(function: Function, operands: &[Sort], cost: usize) -> Maker {
    Maker { shape: Term::call(function, []), operands: operands.to_vec(), result: Sort::Number, cost }
}

impl Vocabulary {
    /// `wanted` are the classes of the terms that will be asked for. The sketch must have a fixed class of `i1`.
    pub fn new(sketch: &Sketch, wanted: &[ClassId], samples: Vec<Sample>) -> Vocabulary {
        let bit = sketch.clone().fixed_class(Scalar::Int(1));
        let mut classes = sketch.classes_in(&sketch.source);
        classes.extend(wanted.iter().filter(|class| !sketch.classes_in(&sketch.source).contains(class)));
        let has_constant =
            |class: ClassId| sketch.params_with(&[Role::Constant]).iter().any(|&it| sketch.params[it].class == class);
        classes.retain(|&class| class != bit || wanted.contains(&bit) || has_constant(bit));
        classes.dedup();
        let mut vocabulary = Vocabulary { pool: Pool::new(samples), makers: Vec::new(), classes, grown: 0 };
        vocabulary.add_leaves(sketch);
        vocabulary.add_number_makers();
        for class in vocabulary.classes.clone() {
            vocabulary.add_makers(sketch, class, bit);
        }
        vocabulary
    }

    fn add_leaves(&mut self, sketch: &Sketch) {
        for param in sketch.params_with(&[Role::Constant]) {
            self.add_constant(Term::Param(param), sketch.params[param].class, 1);
        }
        for number in [0, 1] {
            self.pool.add(Term::Number(number), Sort::Number, 1, false);
        }
        for &class in &self.classes {
            let is_float = matches!(sketch.classes[class].scalar, Scalar::Float(_));
            for number in [0, 1, -1] {
                let literal = if is_float {
                    Term::Float(class, f64::from(number).to_bits())
                } else {
                    Term::integer(class, number.into())
                };
                self.pool.add(literal, Sort::Bits(class), 1, false);
            }
            if sketch.classes[class].freedom != Freedom::Fixed || sketch.classes[class].scalar != Scalar::Int(1) {
                let limits = [(Function::SignedMin, 2), (Function::SignedMax, 2)].into_iter().filter(|_| !is_float);
                for (function, cost) in [(Function::Width, 1)].into_iter().chain(limits) {
                    self.pool.add(Term::call(function, [Term::Type(class)]), Sort::Number, cost, false);
                }
                let top =
                    Term::infix(Term::call(Function::Width, [Term::Type(class)]), Operator::Subtract, Term::Number(1));
                self.pool.add(top, Sort::Number, 2, false);
            }
        }
        self.pool.add(Term::Number(2), Sort::Number, 2, false);
        for literal in sketch.source.parts().into_iter().filter(|part| part.is_literal()) {
            self.pool.add(literal.clone(), sketch.class_of(literal).map_or(Sort::Number, Sort::Bits), 2, false);
        }
    }

    /// Adds a constant, and the two numbers that it can be read as, all at one cost.
    pub fn add_constant(&mut self, constant: Term, class: ClassId, cost: usize) {
        if let Term::Fit(_, number) = &constant {
            return self.pool.add(Term::clone(number), Sort::Number, cost, false);
        }
        self.pool.add(constant.clone(), Sort::Bits(class), cost, true);
        for reading in [Function::Unsigned, Function::Signed] {
            self.pool.add(Term::call(reading, [constant.clone()]), Sort::Number, cost, false);
        }
    }

    fn add_number_makers(&mut self) {
        use Operator::{Add, Divide, Multiply, Remainder, ShiftLeft, ShiftRight, Subtract};
        let operators =
            [(Add, 1), (Subtract, 1), (ShiftLeft, 1), (Multiply, 1), (Divide, 1), (ShiftRight, 2), (Remainder, 1)];
        let functions = operators.map(|(operator, cost)| (Function::Operator(operator), cost));
        for (function, cost) in functions.into_iter().chain([(Function::Min, 1), (Function::Max, 1)]) {
            self.makers.push(call_maker(function, &[Sort::Number; 2], cost));
        }
        self.makers.push(call_maker(Function::LowBits, &[Sort::Number], 1));
    }

    fn add_makers(&mut self, sketch: &Sketch, class: ClassId, bit: ClassId) {
        let scalar = sketch.classes[class].scalar;
        let mut ops: Vec<(Op, usize, usize)> = match scalar {
            Scalar::Float(_) => {
                let binary = [Op::FADD, Op::FSUB, Op::FMUL, Op::FDIV].map(|op| (op, 2, 1));
                [(Op::FNEG, 1, 1), (Op::FABS, 1, 1)].into_iter().chain(binary).collect()
            }
            _ => INTEGER.into_iter().map(|(op, cost)| (op, 2, cost)).chain([(Op::CTPOP, 1, 2)]).collect(),
        };
        // What the pattern does to a variable, the result may well do to a constant.
        for instruction in sketch.matched() {
            let Some(operation) = instruction.operation() else { continue };
            let is_uniform =
                operation.class == class && operation.operands.iter().all(|it| sketch.class_of(it) == Some(class));
            if is_uniform
                && operation.test.is_none()
                && operation.op != Op::FREEZE
                && ops.iter().all(|known| known.0 != operation.op)
            {
                ops.push((operation.op, operation.operands.len().min(3), 1));
            }
        }
        self.makers
            .extend(ops.into_iter().map(|(op, arity, cost)| operation_maker(op, &vec![class; arity], class, cost)));
        for &other in self.classes.iter().filter(|&&other| other != class) {
            self.makers
                .extend(casts(scalar, sketch.classes[other].scalar).map(|op| operation_maker(op, &[class], other, 1)));
        }
        if self.classes.contains(&bit) && class != bit {
            self.makers.extend(comparison_makers(scalar, class, bit));
        }
        if let Scalar::Int(_) = scalar {
            let bits = [Sort::Bits(class)];
            self.makers
                .extend([Function::Log2, Function::Unsigned, Function::Signed].map(|it| call_maker(it, &bits, 1)));
            let shape = Term::integer(class, 0);
            self.makers.push(Maker { shape, operands: vec![Sort::Number], result: bits[0], cost: 1 });
            for param in
                sketch.params_with(&[Role::Constant]).into_iter().filter(|&it| sketch.params[it].class == class)
            {
                self.add_shorthands(Term::Param(param), class, bit);
            }
        }
    }

    /// What a person thinks of as one step from a constant, though it is written with a literal.
    fn add_shorthands(&mut self, constant: Term, class: ClassId, bit: ClassId) {
        let with = |op: Op, operand: Term| Term::op(op, class, [constant.clone(), operand]);
        let negated = Term::op(Op::SUB, class, [Term::integer(class, 0), constant.clone()]);
        for (term, cost) in [
            (with(Op::XOR, Term::integer(class, -1)), 2),
            (negated, 2),
            (with(Op::CTTZ, Term::integer(bit, 0)), 3),
            (with(Op::CTLZ, Term::integer(bit, 0)), 3),
        ] {
            self.pool.add(term, Sort::Bits(class), cost, true);
        }
    }

    /// Sees that the pool has the terms of up to this cost.
    pub fn grow_to(&mut self, cost: usize) {
        while self.grown < cost {
            self.grown += 1;
            self.pool.grow(&self.makers, self.grown, MOST_USES);
        }
    }
}
