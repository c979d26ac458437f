//! The types at which one rule is proved: a fixed list, and those that the rule names.

use super::Machine;
use crate::ir::{Layout, Measure, Natural, Type, TypeData, Types};
use patc_dsl::builtins::Builtin;
use patc_dsl::limits;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{Expr, ExprKind, Literal, Outcome, Part, Pattern, PatternKind, Program, Rule};
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::signature::{Element, Lanes, Shape};
use patc_dsl::syntax::Operator;

const WIDTHS: [u32; 11] = [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64];
const FLOAT: Scalar = Scalar::Float(Format::Float);

/// What a rule's text says about the types that matter to it.
#[derive(Default)]
pub struct Vocabulary {
    scalars: Vec<Scalar>,
    lanes: Vec<u32>,
    ops: Vec<Op>,
    /// Each set of operations that a pattern matches.
    pub sets: Vec<Vec<Op>>,
    /// Whether one lane of a vector can differ from another in what happens to it.
    pub mixes_lanes: bool,
    has_variables: bool,
}

impl Vocabulary {
    pub fn of(program: &Program, rule: &Rule) -> Vocabulary {
        let mut words = Vocabulary { has_variables: matches!(rule.arm.result, Outcome::EachUse(_)), ..Self::default() };
        program.walk(rule, &mut |part| match part {
            Part::Pattern(pattern) => words.pattern(pattern),
            Part::Expr(expr) => words.expr(expr),
        });
        for op in words.ops.clone() {
            let moves = matches!(op, Op::EXTRACTELEMENT | Op::INSERTELEMENT | Op::SHUFFLEVECTOR | Op::BITCAST);
            words.mixes_lanes |= moves || op.name().contains(".vector.") || op.effects().intersects(Effects::MEMORY);
            match op.signature().result {
                Shape::Of(Lanes::Exactly(count), _) => words.named(Builtin::Vector, count),
                Shape::Of(_, Element::Exactly(scalar)) => words.scalars.push(scalar),
                _ => {}
            }
        }
        words
    }

    fn named(&mut self, constructor: Builtin, number: u32) {
        match constructor {
            Builtin::Int if (1..=limits::INT_BITS).contains(&number) => self.scalars.push(Scalar::Int(number)),
            Builtin::Pointer => self.scalars.push(Scalar::Pointer(number)),
            Builtin::Vector if (1..=limits::LANES).contains(&number) => {
                self.lanes.push(number);
                self.mixes_lanes = true;
            }
            _ => {}
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match &pattern.kind {
            PatternKind::LanesOf(scalar) | PatternKind::Literal(Literal::Type(scalar)) => self.scalars.push(*scalar),
            PatternKind::List(lanes) => self.named(Builtin::Vector, lanes.len() as u32),
            PatternKind::Constructor(constructor, parts) => {
                if let PatternKind::Literal(Literal::Integer(number)) = &parts[0].kind {
                    self.named(*constructor, number.try_into().unwrap_or(0));
                }
            }
            PatternKind::Operation(operation) => {
                self.ops.extend(&operation.ops);
                self.sets.push(operation.ops.clone());
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let number = |expr: &Expr| match &expr.kind {
            ExprKind::Literal(Literal::Integer(number)) => u32::try_from(number).ok(),
            _ => None,
        };
        match &expr.kind {
            ExprKind::Literal(Literal::Type(scalar)) => self.scalars.push(*scalar),
            ExprKind::List(lanes) => self.named(Builtin::Vector, lanes.len() as u32),
            ExprKind::Build(build) => self.ops.extend(&build.ops),
            ExprKind::Builtin(builtin, arguments) => {
                arguments.first().and_then(number).into_iter().for_each(|number| self.named(*builtin, number));
            }
            // A guard may single out a width or a count that is not on the list.
            ExprKind::Operator(operator, pair) => {
                let greater = matches!(operator, Operator::Greater | Operator::Less);
                match (&pair[0].kind, number(&pair[1]), operator) {
                    (ExprKind::Builtin(Builtin::Width, _), Some(n), Operator::Equal) => self.named(Builtin::Int, n),
                    (ExprKind::Builtin(Builtin::Width, _), Some(64..), Operator::AtLeast)
                    | (ExprKind::Builtin(Builtin::Width, _), Some(64..), Operator::Greater)
                        if greater || number(&pair[1]) > Some(64) =>
                    {
                        self.named(Builtin::Int, limits::INT_BITS);
                    }
                    (ExprKind::Builtin(Builtin::Lanes, _), Some(n @ 2..), Operator::Equal) => {
                        self.named(Builtin::Vector, n)
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

/// A little-endian layout with the machine's pointers.
struct Pointers(&'static dyn Machine);

impl Measure for Pointers {
    fn measure(&self, types: &Types, data: &TypeData) -> Layout {
        let TypeData::Scalar(Scalar::Pointer(space)) = *data else { return Natural.measure(types, data) };
        let bits = self.0.pointer_bits(space);
        Layout { pointer_bits: (bits, bits), ..Natural.measure(types, &TypeData::Scalar(Scalar::Int(bits))) }
    }

    fn is_little_endian(&self) -> bool {
        true
    }
}

pub struct Universe {
    pub types: Types,
    /// Of a value.
    pub values: Vec<Type>,
    /// Of a lane index, a GEP index or a length.
    pub indices: Vec<Type>,
    /// That a GEP steps over.
    pub elements: Vec<Type>,
    /// That an alloca or a global holds.
    pub objects: Vec<Type>,
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut all, item| {
        all.extend((!all.contains(&item)).then_some(item));
        all
    })
}

impl Universe {
    pub fn new(words: &Vocabulary, machine: &'static dyn Machine) -> Universe {
        use Scalar::{Int, Pointer};
        let mut types = Types::new(Box::new(Pointers(machine)));
        let named = || words.scalars.iter().copied().filter(|scalar| scalar.is_supported());
        let stack = Pointer(machine.stack_space());
        let mut of = |lanes: Option<u32>, scalar: Scalar| {
            let lane = types.scalar(scalar);
            types.with_lanes(lane, lanes)
        };
        let accesses = words.ops.iter().any(|op| op.effects().intersects(Effects::MEMORY));
        let mut values = Vec::new();
        if accesses || words.has_variables {
            let scalars = [Int(1), Int(8), Int(16), Int(32), Int(64), FLOAT, Pointer(0), stack];
            values.extend(scalars.into_iter().chain(named()).map(|scalar| of(None, scalar)));
            values.extend([(2, Int(8)), (2, Int(16)), (2, Int(32)), (4, FLOAT)].map(|(lanes, it)| of(Some(lanes), it)));
        } else {
            let others = Format::ALL.map(Scalar::Float).into_iter().chain([Pointer(0), stack]);
            values.extend(WIDTHS.map(Int).into_iter().chain(others).chain(named()).map(|scalar| of(None, scalar)));
            let (counts, lanes): (&[u32], &[Scalar]) = match words.mixes_lanes {
                true => (&[2, 3, 4], &[Int(1), Int(4), Int(8), Int(16), Int(32), Scalar::Float(Format::Half), FLOAT]),
                false => (&[2], &[Int(1), Int(4), Int(8), Scalar::Float(Format::Half), FLOAT, Pointer(0)]),
            };
            for &count in counts.iter().chain(&words.lanes) {
                values.extend(lanes.iter().copied().chain(named()).map(|scalar| of(Some(count), scalar)));
            }
        }
        let integers = named().filter(|scalar| matches!(scalar, Int(2..)));
        let narrow = if words.has_variables { 32 } else { 4 };
        let indices = distinct([narrow, 32, 64].map(Int).into_iter().chain(integers).map(|scalar| of(None, scalar)));

        let [bit, byte, half, word, long, float, pointer] =
            [Int(1), Int(8), Int(16), Int(32), Int(64), FLOAT, stack].map(|scalar| of(None, scalar));
        let mut elements: Vec<Type> =
            named().filter(|&scalar| scalar != Int(1)).map(|scalar| of(None, scalar)).collect();
        let record = |types: &mut Types, fields| types.intern(TypeData::Struct { fields, identity: None });
        let arrays = [(4, byte), (4, half), (3, word), (2, float), (2, long), (2, pointer)];
        let mut objects: Vec<Type> = arrays.map(|(length, it)| types.intern(TypeData::Array(length, it))).into();
        objects.push(record(&mut types, vec![word, float]));
        elements.extend([byte, word, objects[2], objects[6]]);
        if words.ops.iter().any(|op| *op == Op::EXTRACTVALUE || matches!(op.signature().result, Shape::Struct(_))) {
            values.extend(WIDTHS.map(|width| {
                let sum = types.int(width);
                record(&mut types, vec![sum, bit])
            }));
        }
        values.push(types.intern(TypeData::Void));
        Universe { types, values: distinct(values), indices, elements: distinct(elements), objects }
    }
}
