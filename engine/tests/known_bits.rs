//! Known bits and ranges hold on every input at small widths, judged by the one definition of each operation.

use fastrand::Rng;
use patc_dsl::modifiers::{Family, Flags};
use patc_dsl::ops::{Op, Traits};
use patc_dsl::scalar::Scalar;
use patc_engine::analysis::{Analysed, Fact, transfer};
use patc_engine::ir::{Block, Function, Natural, Node, Types, Value};
use patc_engine::semantics::{Bits, Concrete, Lane, Operation, apply, mask};
use patc_engine::target::Unknown;
use std::collections::HashMap;

const BINARY: [Op; 19] = [
    Op::ADD,
    Op::SUB,
    Op::MUL,
    Op::UDIV,
    Op::SDIV,
    Op::UREM,
    Op::SREM,
    Op::SHL,
    Op::LSHR,
    Op::ASHR,
    Op::AND,
    Op::OR,
    Op::XOR,
    Op::UMIN,
    Op::UMAX,
    Op::SMIN,
    Op::SMAX,
    Op::UADD_SAT,
    Op::USUB_SAT,
];
const OTHERS: [Op; 10] =
    [Op::ICMP, Op::TRUNC, Op::ZEXT, Op::SEXT, Op::ABS, Op::CTPOP, Op::CTLZ, Op::CTTZ, Op::BITREVERSE, Op::BSWAP];

fn lane(width: u32, value: u128) -> Lane<Concrete> {
    Lane { bits: Concrete::literal(width, value), poison: Concrete::truth(false) }
}

fn flags(op: Op, rng: &mut Rng) -> Flags {
    op.flags() & Flags::from_bits_truncate(rng.u32(..) & rng.u32(..))
}

/// Some values, and a fact that holds of them. Up to 5 bits, they are all the values that it holds of.
fn fact(width: u32, rng: &mut Rng) -> (Fact, Vec<u128>) {
    let base = [0, 1, mask(width), mask(width) >> 1, rng.u128(..)][rng.usize(..5)];
    let spread = mask(rng.u32(..=width)) << rng.u32(..width.min(3));
    let count = rng.usize(1..5);
    let mut value = || match rng.u8(..3) {
        0 => base.wrapping_add(rng.u128(..) & spread),
        1 => base ^ rng.u128(..) & spread,
        _ => 1 << rng.u32(..width),
    };
    let values: Vec<u128> = (0..count).map(|_| value() & mask(width)).collect();
    let fact = values.iter().map(|&value| Fact::constant(width, value)).reduce(|a, b| a.join(&b)).unwrap();
    let fact = fact.tighten().expect("a fact of real values is possible");
    assert!(values.iter().all(|&value| fact.contains(value)), "{fact:?} lost one of {values:?}");
    (fact, if width <= 5 { (0..=mask(width)).filter(|&value| fact.contains(value)).collect() } else { values })
}

#[test]
fn each_transfer_covers_every_result() {
    let (mut rng, mut informative) = (Rng::with_seed(1), 0);
    for op in BINARY.into_iter().chain(OTHERS) {
        for _ in 0..1500 {
            let width = if op == Op::BSWAP {
                16 << rng.u32(..4)
            } else {
                [1, 2, 3, 4, 4, 5, 32, 64, 127, 128][rng.usize(..10)]
            };
            let to = match op {
                Op::ICMP => 1,
                Op::TRUNC if width > 1 => rng.u32(1..width),
                Op::ZEXT | Op::SEXT if width < 128 => rng.u32(width + 1..=128),
                _ if op.is(Traits::WIDENS | Traits::NARROWS) => continue,
                _ => width,
            };
            let (flags, predicate) =
                (flags(op, &mut rng), op.family().and_then(|all| rng.choice(Vec::from_iter(all.predicates()))));
            let (a, xs) = fact(width, &mut rng);
            let (b, ys) = match op.signature().operands.get(1) {
                Some(operand) if operand.immediate => {
                    Some(rng.u128(..2)).map(|bit| (Fact::constant(1, bit), vec![bit])).unwrap()
                }
                _ => fact(width, &mut rng),
            };
            let count = op.signature().operands.len();
            let claimed = transfer(op, flags, predicate, to, &[a, b][..count]);
            informative += usize::from(claimed != Some(Fact::unknown(to)));
            let operation = Operation { op, flags, predicate, from: Scalar::Int(width), to: Scalar::Int(to) };
            for (x, y) in xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y))) {
                let outcome = apply(operation, &[lane(width, x), lane(b.width, y)][..count]).unwrap();
                let is_defined = !outcome.undefined.holds() && !outcome.lane.poison.holds();
                let holds = claimed.is_some_and(|claimed| claimed.contains(outcome.lane.bits.value));
                assert!(holds || !is_defined, "{operation:?} of {x} in {a:?} and {y} in {b:?} is not in {claimed:?}");
            }
        }
    }
    assert!(informative > 25_000, "only {informative} facts said anything");
}

const WIDTH: u32 = 5;

type State = HashMap<Value, Lane<Concrete>>;

/// Blocks in any arrangement, loops and irreducible ones included. Each has two phis, some arithmetic and a test.
fn random_function(rng: &mut Rng, types: &mut Types) -> (Function, Value) {
    let (mut function, int, bit) = (Function::default(), types.int(WIDTH), types.int(1));
    let blocks: Vec<Block> = (0..rng.usize(2..6)).map(|_| function.add_block()).collect();
    let argument = function.outside(Node::new(Op::ARGUMENT, int));
    let (mut phis, mut passed) = (Vec::new(), HashMap::new());
    for &block in &blocks {
        let mut values = vec![argument];
        if block != blocks[0] {
            values = (0..2).map(|_| function.append(block, Node::new(Op::PHI, int))).collect();
            phis.extend(values.iter().enumerate().map(|(index, &phi)| (phi, index, block)));
        }
        let mut add = |node: Node, values: &[Value], rng: &mut Rng| {
            let bound = if rng.bool() { 5 } else { 1 << WIDTH };
            let other = if rng.u8(..4) == 0 {
                rng.choice(values).copied().unwrap()
            } else {
                function.constant(int, rng.u128(..bound))
            };
            let value = function.append(block, node);
            function.set_operands(value, &[values[values.len() - 1 - rng.usize(..values.len().min(2))], other]);
            value
        };
        for _ in 0..rng.usize(1..4) {
            let op = if rng.bool() { BINARY[rng.usize(..2)] } else { rng.choice(BINARY).unwrap() };
            values.push(add(Node { flags: flags(op, rng), ..Node::new(op, int) }, &values, rng));
        }
        let predicate = rng.choice(Vec::from_iter(Family::Integer.predicates()));
        let test = add(Node { predicate, ..Node::new(Op::ICMP, bit) }, &values, rng);
        let branch = function.append(block, Node::new(Op::BRANCH, bit));
        function.set_operands(branch, &[test]);
        (0..2).for_each(|_| function.add_successor(block, rng.choice(&blocks[1..]).copied().unwrap()));
        let first = if block == blocks[0] { function.constant(int, rng.u128(..4)) } else { function.operands(test)[0] };
        passed.insert(block, [first, rng.choice(values).unwrap()]);
    }
    for (phi, index, block) in phis {
        let edges = blocks.iter().flat_map(|&from| function.successors(from).iter().map(move |&to| (from, to)));
        let from: Vec<Block> = edges.filter(|edge| edge.1 == block).map(|edge| edge.0).collect();
        function.set_operands(phi, &Vec::from_iter(from.iter().map(|from| passed[from][index])));
        function.set_incoming(phi, from);
    }
    (function, argument)
}

/// Runs a function for a while, or until it is undefined, and shows `see` each value that is not poison.
fn interpret(function: &Function, argument: Value, input: u128, see: &mut dyn FnMut(Value, u128)) {
    let mut state = HashMap::from([(argument, lane(WIDTH, input))]);
    let (mut previous, mut block) = (None, function.blocks().next().unwrap());
    for _ in 0..50 {
        let at_entry = state.clone();
        for value in function.instructions(block) {
            let Node { op, flags, predicate, .. } = function[value];
            let read = |state: &State, operand: Value| {
                function.bits(operand).map_or_else(|| state[&operand], |bits| lane(WIDTH, bits))
            };
            let result = if op == Op::PHI {
                read(&at_entry, function.incoming(value).find(|edge| Some(edge.1) == previous).unwrap().0)
            } else if op == Op::BRANCH {
                let test = read(&state, function.operands(value)[0]);
                if test.poison.holds() {
                    return;
                }
                (previous, block) = (Some(block), function.successors(block)[usize::from(!test.bits.holds())]);
                break;
            } else {
                let (from, operands) =
                    (Scalar::Int(WIDTH), Vec::from_iter(function.operands(value).iter().map(|&it| read(&state, it))));
                let outcome = apply(Operation { op, flags, predicate, from, to: from }, &operands).unwrap();
                if outcome.undefined.holds() {
                    return;
                }
                outcome.lane
            };
            if !result.poison.holds() {
                see(value, result.bits.value);
            }
            state.insert(value, result);
        }
    }
}

#[test]
fn facts_hold_through_phis_and_loops() {
    let (mut rng, mut types, mut bounded_phis) = (Rng::with_seed(2), Types::new(Box::new(Natural)), 0);
    let count = std::env::var("PATC_CASES").map_or(400, |count| count.parse().unwrap());
    for case in 0..count {
        let (mut function, argument) = random_function(&mut rng, &mut types);
        let mut order: Vec<Value> = function.values().collect();
        rng.shuffle(&mut order);
        let mut ir = Analysed::new(&mut function, &mut types, &Unknown, &Unknown);
        let facts: HashMap<Value, Fact> = order.into_iter().map(|value| (value, ir.fact(value).unwrap())).collect();
        bounded_phis += facts
            .iter()
            .filter(|(value, fact)| function[**value].op == Op::PHI && **fact != Fact::unknown(WIDTH))
            .count();
        for input in 0..1 << WIDTH {
            interpret(&function, argument, input, &mut |value, bits| {
                assert!(
                    facts[&value].contains(bits),
                    "case {case}: {value} is {bits} on {input}, not in {:?}",
                    facts[&value]
                );
            });
        }
    }
    assert!(bounded_phis > count, "only {bounded_phis} phis had a fact");
}
