//! The types at which one rule is proved: a fixed list, and those that the rule names.

use super::Machine;
use patc_dsl::builtins::Builtin;
use patc_dsl::limits;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{Expr, ExprKind, Literal, Outcome, Part, Pattern, PatternKind, Program, Rule, Slot};
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::signature::{Element, Lanes, Shape};
use patc_dsl::syntax::Operator;
use patc_engine::ir::{Layout, Measure, Natural, Type, TypeData, Types};

const WIDTHS: [u32; 11] = [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64];
/// Rules run at every width. Where proving would take too long, these are searched: past 64, and in each gap.
pub const FURTHER_WIDTHS: [&[u32]; 2] = [&[12, 24, 48], &[limits::INT_BITS]];
/// Of those that a rule names. Memory is modelled byte by byte.
const LONGEST_ARRAY: u64 = 16;
const FLOAT: Scalar = Scalar::Float(Format::Float);

/// What a rule's text says about the types that matter to it.
#[derive(Clone, Default)]
pub struct Vocabulary {
    scalars: Vec<Scalar>,
    /// Those that a pattern names.
    matched: Vec<Scalar>,
    /// Those that a GEP is matched as stepping over, or an alloca as holding.
    held: Vec<Scalar>,
    lanes: Vec<u32>,
    /// The arrays of scalars that a pattern spells out.
    arrays: Vec<(u64, Scalar)>,
    /// Each name that stands for a width or a count of lanes, with the constructor that takes it.
    sizes: Vec<(Slot, Builtin)>,
    /// If there are any, the widths to try in place of the usual types.
    further: &'static [u32],
    ops: Vec<Op>,
    /// Each set of operations that a pattern matches.
    pub sets: Vec<Vec<Op>>,
    /// Whether one lane of a vector can differ from another in what happens to it.
    mixes_lanes: bool,
    has_variables: bool,
    /// The defs that can call themselves.
    pub recursive: Vec<u32>,
}

pub fn can_mix_lanes(op: Op) -> bool {
    let moves = matches!(op, Op::EXTRACTELEMENT | Op::INSERTELEMENT | Op::SHUFFLEVECTOR | Op::BITCAST);
    let is_vector =
        |shape: &Shape| matches!(shape, Shape::Of(Lanes::Exactly(_) | Lanes::Variable { vector_only: true, .. }, _));
    moves
        || op.signature().operands.iter().any(|operand| is_vector(&operand.shape))
        || op.effects().intersects(Effects::MEMORY)
}

impl Vocabulary {
    pub fn of(program: &Program, rule: &Rule) -> Vocabulary {
        let mut words = Vocabulary { has_variables: matches!(rule.arm.result, Outcome::EachUse(_)), ..Self::default() };
        program.walk(rule, &mut |part| match part {
            Part::Pattern(pattern) => {
                let known = words.scalars.len();
                words.pattern(pattern);
                words.matched.extend_from_slice(&words.scalars[known..]);
            }
            Part::Expr(expr) => words.expr(expr),
        });
        words.recursive = distinct(std::mem::take(&mut words.recursive));
        words.recursive.retain(|&def| program.calls_itself(def));
        for op in distinct(words.ops.clone()) {
            words.mixes_lanes |= can_mix_lanes(op);
            match op.signature().result {
                Shape::Of(Lanes::Exactly(count), _) => words.named(Builtin::Vector, count),
                Shape::Of(_, Element::Exactly(scalar)) if !WIDTHS.map(Scalar::Int).contains(&scalar) => {
                    words.scalars.push(scalar)
                }
                _ => {}
            }
        }
        words
    }

    /// The same at other widths, unless the rule accesses memory, which has few types.
    pub fn with_further(&self, further: &'static [u32]) -> Option<Vocabulary> {
        let accesses = self.has_variables || self.ops.iter().any(|op| op.effects().intersects(Effects::MEMORY));
        (!accesses).then(|| Vocabulary { further, ..self.clone() })
    }

    /// Whether the rule, outside `each use`, can tell what number a pointer is.
    pub fn reads_addresses(&self) -> bool {
        !self.has_variables && self.ops.iter().any(|op| matches!(*op, Op::PTRTOINT | Op::PTRTOADDR | Op::ICMP))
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
                    if let (Builtin::Array, Ok(length @ 1..=LONGEST_ARRAY)) = (constructor, number.try_into())
                        && let PatternKind::Literal(Literal::Type(element)) = parts[1].kind
                    {
                        self.arrays.push((length, element));
                    }
                } else if let PatternKind::Bind(slot) = parts[0].kind {
                    self.sizes.push((slot, *constructor));
                }
            }
            PatternKind::Operation(operation) => {
                if let Some(held) = &operation.held {
                    let known = self.scalars.len();
                    Part::Pattern(held).walk(&mut |part| {
                        if let Part::Pattern(part) = part {
                            self.pattern(part)
                        }
                    });
                    self.held.extend(self.scalars.drain(known..));
                }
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
            ExprKind::Def(def, _) => self.recursive.push(*def),
            ExprKind::Build(build) => self.ops.extend(&build.ops),
            ExprKind::Builtin(builtin, arguments) => {
                arguments.first().and_then(number).into_iter().for_each(|number| self.named(*builtin, number));
            }
            // A guard may single out a width or a count that is not on the list.
            ExprKind::Operator(Operator::Equal, pair) => {
                for (size, wanted) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
                    let constructor = match size.kind {
                        ExprKind::Builtin(Builtin::Width, _) => Some(Builtin::Int),
                        ExprKind::Builtin(Builtin::Lanes, _) => Some(Builtin::Vector),
                        ExprKind::Slot(slot) => self.sizes.iter().find(|it| it.0 == slot).map(|it| it.1),
                        _ => None,
                    };
                    if let (Some(constructor), Some(wanted @ 2..)) = (constructor, number(wanted)) {
                        self.named(constructor, wanted);
                    }
                }
            }
            ExprKind::Operator(operator, pair) if matches!(pair[0].kind, ExprKind::Builtin(Builtin::Width, _)) => {
                if let (Operator::Greater, Some(64..)) | (Operator::AtLeast, Some(65..)) = (operator, number(&pair[1]))
                {
                    self.named(Builtin::Int, limits::INT_BITS);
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
        let bits = self.0.pointer_bits(space).unwrap_or(64);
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
    /// Of a lane index.
    pub indices: Vec<Type>,
    /// Of a GEP index.
    pub steps: Vec<Type>,
    /// That a GEP steps over.
    pub elements: Vec<Type>,
    /// That an alloca or a global holds.
    pub objects: Vec<Type>,
    /// The constant lengths of a `memset` or a copy. If there are none, it may be any.
    pub lengths: &'static [u128],
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut all, item| {
        all.extend((!all.contains(&item)).then_some(item));
        all
    })
}

impl Vocabulary {
    /// The types of values, as lanes and scalar. The more that a rule's other choices cost, the fewer there are.
    fn value_types(&self, stack: Scalar) -> Vec<(Option<u32>, Scalar)> {
        use Scalar::{Int, Pointer};
        const HALF: Scalar = Scalar::Float(Format::Half);
        let named = || self.scalars.iter().copied().filter(|scalar| scalar.is_supported());
        let scalars =
            |list: &[Scalar]| list.iter().copied().chain(named()).map(|scalar| (None, scalar)).collect::<Vec<_>>();
        let accesses: Vec<&Op> = self.ops.iter().filter(|op| op.effects().intersects(Effects::MEMORY)).collect();
        let has_pointers = self.ops.contains(&Op::GETELEMENTPTR);
        if self.has_variables || !accesses.is_empty() && !has_pointers && accesses.iter().any(|op| !op.is_intrinsic()) {
            let vectors =
                [(2, Int(8)), (2, Int(16)), (3, Int(16)), (2, FLOAT)].map(|(count, lane)| (Some(count), lane));
            return [scalars(&[Int(1), Int(8), Int(16), Int(32), Int(64), FLOAT, Pointer(0), stack]), vectors.into()]
                .concat();
        } else if !accesses.is_empty() {
            let stack = if has_pointers { stack } else { Pointer(0) };
            return [scalars(&[Int(32), Pointer(0), stack]), vec![(Some(4), FLOAT)]].concat();
        } else if !self.further.is_empty() {
            let widths = self.further.iter().chain(&[1, 8, 32, 64]).copied().map(Int);
            return scalars(&Vec::from_iter(widths.chain([FLOAT, Pointer(0)])));
        }
        let mut all = scalars(&[&WIDTHS.map(Int)[..], &Format::ALL.map(Scalar::Float), &[Pointer(0), stack]].concat());
        let (counts, lanes): (&[u32], &[Scalar]) = match self.mixes_lanes {
            true => (&[2, 3, 4], &[Int(1), Int(4), Int(8), Int(16), Int(32), HALF, FLOAT]),
            false => (&[2], &[Int(1), Int(4), Int(8), HALF, FLOAT]),
        };
        for &count in counts.iter().chain(&self.lanes) {
            let numbers = named().filter(|scalar| scalar.width().is_some());
            all.extend(lanes.iter().copied().chain(numbers).map(|scalar| (Some(count), scalar)));
        }
        all
    }
}

impl Universe {
    pub fn new(words: &Vocabulary, machine: &'static dyn Machine) -> Universe {
        use Scalar::Int;
        let (mut types, stack) = (Types::new(Box::new(Pointers(machine))), Scalar::Pointer(machine.stack_space()));
        let mut of = |(lanes, scalar): (Option<u32>, Scalar)| {
            let lane = types.scalar(scalar);
            types.with_lanes(lane, lanes)
        };
        let mut values: Vec<Type> = words.value_types(stack).into_iter().map(&mut of).collect();
        let mut scalars = |list: &[Scalar]| distinct(list.iter().map(|&scalar| of((None, scalar))));
        let named: Vec<Scalar> =
            words.matched.iter().copied().filter(|it| matches!(it, Int(2..=limits::INT_BITS))).collect();
        let indices = scalars(&[&[Int(4), Int(32), Int(64)], &named[..]].concat());
        let steps = scalars(&[&[Int(32), Int(64)], &named[..]].concat());
        let held = scalars(&words.held);
        let mut elements = scalars(&[&[Int(8)], &words.held[..]].concat());

        let mut array = |(length, element)| {
            let element = types.scalar(element);
            types.intern(TypeData::Array(length, element))
        };
        let usual = [(4, Int(8)), (3, Int(16)), (5, Int(16)), (3, FLOAT), (2, Int(64)), (2, stack)];
        let arrays = Vec::from_iter(usual.iter().chain(&words.arrays).copied().map(&mut array));
        let objects = distinct([arrays, held].concat());
        elements.push(array((3, Int(32))));
        let mut record = |fields: [Scalar; 2]| {
            let fields = fields.map(|field| types.scalar(field)).into();
            types.intern(TypeData::Struct { fields, identity: None })
        };
        elements.push(record([Int(32), FLOAT]));
        if words.ops.iter().any(|op| *op == Op::EXTRACTVALUE || matches!(op.signature().result, Shape::Struct(_))) {
            values.extend(WIDTHS.map(|width| record([Int(width), Int(1)])));
        }
        values.push(types.intern(TypeData::Void));
        let lengths: &[u128] = if words.has_variables { &[0, 1, 3, 4] } else { &[] };
        Universe { types, values: distinct(values), indices, steps, elements, objects, lengths }
    }
}
