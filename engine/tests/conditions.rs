//! Facts at a spot hold on every input of random functions with branches, switches and assumptions.

use fastrand::Rng;
use patc_dsl::modifiers::{Family, Flags};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::analysis::{Analysed, Dominators, Fact, Flow, Spot};
use patc_engine::ir::{Block, Function, Natural, Node, Types, Value};
use patc_engine::semantics::{Bits, Concrete, Lane, Operation, apply};
use patc_engine::target::Unknown;
use rustc_hash::FxHashMap;

const WIDTH: u32 = 4;
const ARITHMETIC: [Op; 13] = [
    Op::ADD,
    Op::ADD,
    Op::SUB,
    Op::MUL,
    Op::AND,
    Op::OR,
    Op::XOR,
    Op::LSHR,
    Op::SHL,
    Op::UMIN,
    Op::UMAX,
    Op::SMIN,
    Op::SMAX,
];

fn cases(default: usize) -> usize {
    std::env::var("PATC_CASES").map_or(default, |count| count.parse().unwrap())
}

/// Blocks with one to four successors each, mostly forward; loops and irreducible ones included.
fn random_graph(rng: &mut Rng, most: usize) -> Function {
    let mut function = Function::default();
    let blocks: Vec<Block> = (0..rng.usize(2..most)).map(|_| function.add_block()).collect();
    for (index, &block) in blocks[..blocks.len() - 1].iter().enumerate() {
        for _ in 0..[1, 2, 2, 2, 3, 4][rng.usize(..6)] {
            let first = if rng.u8(..5) == 0 { 1 } else { index + 1 };
            function.add_successor(block, blocks[rng.usize(first..blocks.len().min(index + 4))]);
        }
    }
    function
}

#[test]
fn a_block_dominates_those_that_cannot_be_reached_without_it() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..cases(1000) {
        let function = random_graph(&mut rng, 14);
        let flow = Flow::new(&function);
        let tree = Dominators::new(&flow);
        for &cut in &flow.order {
            let (mut reached, mut pending) = (Vec::new(), vec![flow.order[0]]);
            while let Some(block) = pending.pop() {
                if block != cut && !reached.contains(&block) {
                    reached.push(block);
                    pending.extend(function.successors(block));
                }
            }
            flow.order.iter().for_each(|block| assert_eq!(tree.dominates(cut, *block), !reached.contains(block)));
        }
    }
}

struct Maker<'a> {
    function: Function,
    types: &'a mut Types,
    rng: &'a mut Rng,
    block: Block,
    /// The integers of `WIDTH` bits that can be used here.
    values: Vec<Value>,
    /// The same, before each instruction.
    usable: FxHashMap<Value, Vec<Value>>,
}

impl Maker<'_> {
    fn add(&mut self, op: Op, width: u32, operands: &[Value]) -> Value {
        let flags = op.flags()
            & !Flags::FAST
            & Flags::from_bits_truncate(self.rng.u32(..) & self.rng.u32(..) & self.rng.u32(..));
        let predicate = op.family().and_then(|_| self.rng.choice(Vec::from_iter(Family::Integer.predicates())));
        let node = Node { flags, predicate, effects: op.effects(), ..Node::new(op, self.types.int(width)) };
        let value = self.function.append(self.block, node);
        self.function.set_operands(value, operands);
        self.usable.insert(value, self.values.clone());
        self.values.extend((width == WIDTH).then_some(value));
        value
    }

    fn variable(&mut self) -> Value {
        *self.rng.choice(&self.values).unwrap()
    }

    fn constant(&mut self, width: u32) -> Value {
        self.function.constant(self.types.int(width), self.rng.u128(..1 << width))
    }

    fn operand(&mut self) -> Value {
        if self.rng.u8(..3) == 0 { self.variable() } else { self.constant(WIDTH) }
    }

    fn arithmetic(&mut self) -> Value {
        let (op, a, b) = (self.rng.choice(ARITHMETIC).unwrap(), self.variable(), self.operand());
        match self.rng.u8(..10) {
            0 => self.add(Op::CTPOP, WIDTH, &[a]),
            1 => {
                let condition = self.condition(0);
                self.add(Op::SELECT, WIDTH, &[condition, a, b])
            }
            2 => self.add(op, WIDTH, &[b, a]),
            _ => self.add(op, WIDTH, &[a, b]),
        }
    }

    fn condition(&mut self, depth: u32) -> Value {
        let way = self.rng.u8(if depth == 0 { 4 } else { 0 }..12);
        if way < 4 {
            let (a, b, constant) = (self.condition(depth - 1), self.condition(depth - 1), self.constant(1));
            return match (way, self.rng.bool()) {
                (0, _) => self.add(Op::XOR, 1, &[a, constant]),
                (1, is_and) => self.add(if is_and { Op::AND } else { Op::OR }, 1, &[a, b]),
                (_, true) => self.add(Op::SELECT, 1, &[a, b, constant]),
                (_, false) => self.add(Op::SELECT, 1, &[a, constant, b]),
            };
        }
        let value = if way < 7 { self.arithmetic() } else { self.variable() };
        let (cast, width) = [(Op::ZEXT, 6), (Op::SEXT, 6), (Op::TRUNC, 2), (Op::TRUNC, 1)][self.rng.usize(..4)];
        let operands = match self.rng.u8(..6) {
            0 => [self.add(cast, width, &[value]), self.constant(width)],
            1 => [self.operand(), value],
            _ => [value, self.operand()],
        };
        self.add(Op::ICMP, 1, &operands)
    }

    fn body(&mut self) {
        for _ in 0..self.rng.usize(1..4) {
            self.arithmetic();
            if self.rng.u8(..8) == 0 {
                let condition = self.condition(1);
                self.add(Op::from_name("llvm.assume").unwrap(), 1, &[condition]);
            }
        }
        match self.function.successors(self.block).len() {
            0 | 1 => self.add(Op::BRANCH, 1, &[]),
            2 => {
                let condition = self.condition(2);
                self.add(Op::BRANCH, 1, &[condition])
            }
            count => {
                let (first, step, int) = (self.rng.u128(..16), self.rng.u128(1..4), self.types.int(WIDTH));
                let mut operands = vec![self.variable()];
                operands.extend((1..count as u128).map(|case| self.function.constant(int, (first + case * step) % 16)));
                self.add(Op::SWITCH, 1, &operands)
            }
        };
    }
}

/// A function of the first two values, and the values that each instruction could use.
fn random_function(rng: &mut Rng, types: &mut Types) -> (Function, FxHashMap<Value, Vec<Value>>) {
    let (mut function, int) = (random_graph(rng, 8), types.int(WIDTH));
    let arguments: Vec<Value> = (0..2).map(|_| function.outside(Node::new(Op::ARGUMENT, int))).collect();
    let flow = Flow::new(&function);
    let (tree, block) = (Dominators::new(&flow), flow.order[0]);
    let mut maker = Maker { function, types, rng, block, values: Vec::new(), usable: FxHashMap::default() };
    let (mut at_end, mut phis): (FxHashMap<Block, Vec<Value>>, _) = (FxHashMap::default(), Vec::new());
    for &block in &flow.order {
        maker.block = block;
        maker.values = tree.parent(block).map_or(&arguments, |parent| &at_end[&parent]).clone();
        if flow.predecessors(block).len() > 1 {
            phis.push((maker.function.append(block, Node::new(Op::PHI, int)), block));
            maker.values.push(phis[phis.len() - 1].0);
        }
        maker.body();
        at_end.insert(block, maker.values.clone());
    }
    for (phi, block) in phis {
        let mut chosen = FxHashMap::default();
        let mut choose = |from: &Block| {
            maker.values = at_end.get(from).unwrap_or(&arguments).clone();
            if maker.rng.u8(..3) == 0 { maker.constant(WIDTH) } else { maker.variable() }
        };
        let from = flow.predecessors(block);
        let operands: Vec<Value> =
            from.iter().map(|from| *chosen.entry(from).or_insert_with(|| choose(from))).collect();
        maker.function.set_operands(phi, &operands);
        maker.function.set_incoming(phi, from.iter().copied());
    }
    (maker.function, maker.usable)
}

type State = Vec<Lane<Concrete>>;

/// Runs a function for a while, and shows `see` each spot that it passes. `None` if it is undefined.
fn interpret(function: &Function, types: &Types, inputs: [u128; 2], see: &mut dyn FnMut(Spot, &State)) -> Option<()> {
    let width = |value: Value| types.int_width(function[value].ty).unwrap();
    let first = |value: Value| function.bits(value).or(inputs.get(value.as_u32() as usize).copied()).unwrap_or(0);
    let lane =
        |value: Value| Lane { bits: Concrete::literal(width(value), first(value)), poison: Concrete::truth(false) };
    let mut state: State = function.values().map(lane).collect();
    let (mut previous, mut block) = (None, function.blocks().next().unwrap());
    for _ in 0..24 {
        let mut taken = 0;
        for value in function.instructions(block) {
            let Node { op, flags, predicate, .. } = function[value];
            let lanes: State = function.operands(value).iter().map(|it| state[it.as_u32() as usize]).collect();
            if op == Op::PHI {
                let edge = function.incoming(value).position(|edge| Some(edge.1) == previous).unwrap();
                state[value.as_u32() as usize] = lanes[edge];
                continue;
            }
            see(Spot::Before(value), &state);
            let defined = || lanes.first().filter(|key| !key.poison.holds()).map(|key| key.bits);
            match op {
                Op::BRANCH if lanes.is_empty() => {}
                Op::BRANCH => taken = usize::from(!defined()?.holds()),
                Op::SWITCH => taken = defined().map(|key| lanes.iter().rposition(|case| case.bits == key))??,
                _ if op.name() == "llvm.assume" => defined()?.holds().then_some(())?,
                _ => {
                    let [from, to] = [*function.operands(value).last()?, value].map(|it| Scalar::Int(width(it)));
                    state[value.as_u32() as usize] =
                        apply(Operation { op, flags, predicate, from, to }, &lanes).unwrap().lane;
                }
            }
        }
        let Some(&next) = function.successors(block).get(taken) else { break };
        see(Spot::Edge(block, next), &state);
        (previous, block) = (Some(block), next);
    }
    Some(())
}

#[test]
fn facts_hold_at_every_spot_on_every_input() {
    let (mut rng, mut types, mut sharper) = (Rng::with_seed(4), Types::new(Box::new(Natural)), 0);
    for case in 0..cases(300) {
        let (mut function, usable) = random_function(&mut rng, &mut types);
        let mut spots: Vec<(Spot, Value)> = usable.keys().map(|&value| (Spot::Before(value), value)).collect();
        for (from, last) in function.blocks().filter_map(|from| Some((from, function.terminator(from)?))) {
            spots.extend(function.successors(from).iter().map(|&to| (Spot::Edge(from, to), last)));
        }
        rng.shuffle(&mut spots);
        let mut ir = Analysed::new(&mut function, &mut types, &Unknown, &Unknown);
        let mut claims: FxHashMap<Spot, Vec<(Value, Fact)>> = FxHashMap::default();
        for (spot, before) in spots {
            let is_test = |value: &Value| ir.function[*value].op == Op::ICMP;
            let tests: Vec<Value> = ir.function.operands(before).iter().copied().filter(is_test).collect();
            let facts =
                usable[&before].iter().chain(&tests).map(|&value| (value, ir.fact_at(value, Some(spot)).unwrap()));
            let facts: Vec<(Value, Fact)> = facts.filter(|(_, fact)| *fact != Fact::unknown(fact.width)).collect();
            sharper += facts.iter().filter(|(value, fact)| ir.fact_at(*value, None) != Some(*fact)).count();
            claims.insert(spot, facts);
        }
        for inputs in (0..1 << (2 * WIDTH)).map(|both: u128| [both >> WIDTH, both % (1 << WIDTH)]) {
            let mut wrong = None;
            let is_defined = interpret(&function, &types, inputs, &mut |spot, state| {
                for &(value, fact) in &claims[&spot] {
                    let Lane { bits, poison } = state[value.as_u32() as usize];
                    if !poison.holds() && !fact.contains(bits.value) {
                        wrong = Some((spot, value, bits.value, fact));
                    }
                }
            });
            assert!(is_defined.and(wrong).is_none(), "case {case} on {inputs:?}: {wrong:?}");
        }
    }
    assert!(sharper > 20 * cases(300), "conditions sharpened only {sharper} facts");
}
