//! The operations that do not work lane by lane, and the way to [`patc_engine::semantics`] for those that do.

use super::pointers::{address, tag};
use super::{Execution, Lanes, TAG_BITS, choose, with_promises};
use crate::graph::{Flagged, Instruction, Value, defined};
use crate::number::Bounded;
use crate::term::{self, FALSE, TRUE, Term};
use crate::vocabulary::accesses_memory;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::scalar::Scalar;
use patc_engine::evaluate::{Exact, FlagSet};
use patc_engine::ir::Type;
use patc_engine::semantics::{Binary, Bits, Lane, Operation, is_of_class};

/// Whether an unsigned `index` is `number`, which may not fit it.
fn is_at(index: Term, number: usize) -> Term {
    Bounded::of(index, false).equals(&Bounded::exactly(number))
}

/// The lane at an index; poison if there is none.
fn select_lane(lanes: &[Lane<Term>], index: Lane<Term>) -> Lane<Term> {
    let missing = Lane { poison: TRUE, ..lanes[0] };
    let found = lanes.iter().enumerate().fold(missing, |rest, (at, &lane)| choose(is_at(index.bits, at), lane, rest));
    Lane { poison: found.poison | index.poison, ..found }
}

/// The same bits in lanes of other widths, lowest first. A lane is poison if any of its bits is.
fn regroup(lanes: &[Lane<Term>], widths: &[u32]) -> Lanes {
    let mut start = 0;
    let group = |&width: &u32| {
        let (mut whole, mut low): (Option<Lane<Term>>, u32) = (None, 0);
        for lane in lanes {
            let (from, to) = (low.max(start), (low + lane.bits.width()).min(start + width));
            if from < to {
                let bits = lane.bits.extract(from - low, to - from);
                whole = Some(whole.map_or(Lane { bits, ..*lane }, |rest| Lane {
                    bits: bits.concat(rest.bits),
                    poison: rest.poison | lane.poison,
                }));
            }
            low += lane.bits.width();
        }
        start += width;
        whole.map_or(defined(Term::literal(width, 0)), |lane| Lane { bits: lane.bits.resize(width, false), ..lane })
    };
    widths.iter().map(group).collect()
}

impl Execution<'_> {
    /// The same bits in lanes of other widths, where lane 0 of each has the lowest address. `padding` lies above them.
    pub(super) fn relaid(&self, lanes: &[Lane<Term>], padding: Option<Term>, widths: &[u32]) -> Lanes {
        let little = regroup(&Vec::from_iter(lanes.iter().copied().chain(padding.map(defined))), widths);
        if self.world.is_little_endian == TRUE {
            return little;
        }
        let big = regroup(&Vec::from_iter(lanes.iter().rev().copied().chain(padding.map(defined))), widths);
        little.into_iter().zip(big.into_iter().rev()).map(|(a, b)| choose(self.world.is_little_endian, a, b)).collect()
    }

    /// Where the lanes of a member begin among those of its aggregate.
    fn first_lane(&self, mut outer: Type, path: &[Lanes]) -> usize {
        let mut start = 0;
        for index in path.iter().filter_map(|index| index[0].bits.concrete()) {
            let before = (0..index.value).filter_map(|at| self.types.member(outer, Some(at)));
            start += before.map(|member| self.leaves(member).len()).sum::<usize>();
            outer = self.types.member(outer, Some(index.value)).unwrap_or(outer);
        }
        start
    }

    /// The result, and whether computing it is undefined behaviour.
    pub(super) fn operation(&mut self, value: Value, instruction: &Instruction, thread: Term) -> (Lanes, Term) {
        let (op, ty) = (instruction.op, self.graph.ty(value));
        if let Some(&(_, meaning)) = self.meanings.iter().find(|it| it.0 == value) {
            return (self.spelt_out(instruction, meaning, thread), FALSE);
        } else if accesses_memory(op) {
            return self.access(value, instruction, thread);
        }
        let all: Vec<Lanes> = instruction.operands.iter().map(|&operand| self.lanes(operand, thread)).collect();
        let lanes = match (op, all.as_slice()) {
            (Op::ALLOCA | Op::GLOBAL, _) => vec![defined(self.object(value, instruction))],
            // Another thread may have come by another edge.
            (Op::PHI, _) if thread == self.thread => return self.outcome(instruction.operands[0], thread),
            (Op::ARGUMENT | Op::PHI, _) => self.input(value, thread),
            (Op::FREEZE, [source]) => source.iter().map(|&lane| self.freeze(value, lane)).collect(),
            (Op::BITCAST, [source]) => self.relaid(source, None, &self.widths(ty)),
            (Op::EXTRACTELEMENT, [vector, index]) => vec![select_lane(vector, index[0])],
            (Op::INSERTELEMENT, [vector, new, index]) => {
                let lost = index[0].poison | !term::any((0..vector.len()).map(|at| is_at(index[0].bits, at)));
                let lanes = vector.iter().enumerate().map(|(at, &old)| choose(is_at(index[0].bits, at), new[0], old));
                lanes.map(|lane| Lane { poison: lane.poison | lost, ..lane }).collect()
            }
            (Op::SHUFFLEVECTOR, [first, second, mask]) => {
                let both = [first.as_slice(), second].concat();
                // Any other mask is ill typed, in the source as in the result.
                self.suppose(term::all(
                    mask.iter().map(|at| at.poison | at.bits.below(at.bits.like(both.len() as u128))),
                ));
                mask.iter().map(|&index| select_lane(&both, index)).collect()
            }
            (Op::EXTRACTVALUE, [aggregate, path @ ..]) => {
                let start = self.first_lane(self.graph.ty(instruction.operands[0]), path);
                aggregate[start..start + self.leaves(ty).len()].to_vec()
            }
            (Op::INSERTVALUE, [aggregate, member, path @ ..]) => {
                let start = self.first_lane(ty, path);
                [&aggregate[..start], member, &aggregate[start + member.len()..]].concat()
            }
            (_, [holds]) if op.name() == "llvm.assume" => return (Vec::new(), holds[0].poison | !holds[0].bits),
            (_, [a, b]) if op.name().ends_with(".with.overflow") => with_overflow(op, a, b),
            (_, [vector]) if let Some(reduced) = self.reduce(value, op, vector) => vec![reduced],
            _ => return self.lane_by_lane(value, instruction, thread, &all),
        };
        (lanes, FALSE)
    }

    /// A call whose meaning a def gives. Its own `nnan` and `ninf` hold as well.
    fn spelt_out(&mut self, call: &Instruction, meaning: Value, thread: Term) -> Lanes {
        let lanes = self.lanes(meaning, thread);
        let Some(format) = self.types.format(self.graph.ty(meaning)) else { return lanes };
        let floats = call.operands.iter().filter(|&&it| self.graph.ty(it) == self.graph.ty(meaning));
        let operands: Vec<Lanes> = floats.map(|&operand| self.lanes(operand, thread)).collect();
        let promised = |(index, lane): (usize, Lane<Term>)| {
            let own: Lanes = operands.iter().map(|lanes| defined(lanes[index].bits)).collect();
            Lane { poison: lane.poison | with_promises(call, format, &own, lane.bits).poison, ..lane }
        };
        lanes.into_iter().enumerate().map(promised).collect()
    }

    /// Other users of a source `freeze` have seen its value, so the rule may not pick another.
    fn freeze(&mut self, value: Value, lane: Lane<Term>) -> Lane<Term> {
        if lane.poison == FALSE {
            return lane;
        }
        let (width, private) = (lane.bits.width(), self.is_private(value));
        let picked = if private == FALSE {
            Term::fresh(width)
        } else {
            private.choose(&self.choice(width), &Term::fresh(width))
        };
        defined(lane.poison.choose(&picked, &lane.bits))
    }

    fn reduce(&self, value: Value, op: Op, vector: &Lanes) -> Option<Lane<Term>> {
        let name = op.name().strip_prefix("llvm.vector.reduce.")?;
        let op = Op::from_name(name).or_else(|| Op::from_name(&format!("llvm.{name}")))?;
        let scalar = self.scalar(value).filter(|scalar| matches!(scalar, Scalar::Int(_)))?;
        let operation = Operation { op, flags: Flags::empty(), predicate: None, from: scalar, to: scalar };
        vector[1..]
            .iter()
            .try_fold(vector[0], |sum, &lane| Some(Flagged::default().apply(operation, &[sum, lane])?.lane))
    }

    fn lane_by_lane(&mut self, value: Value, instruction: &Instruction, thread: Term, all: &[Lanes]) -> (Lanes, Term) {
        let (mut lanes, mut undefined) = (Vec::new(), FALSE);
        let is_flat = self.scalar(value).is_some() && all.iter().all(|lanes| !lanes.is_empty());
        for index in 0..self.leaves(self.graph.ty(value)).len() {
            let operands: Lanes = all.iter().filter_map(|lanes| lanes.get(index).or(lanes.first()).copied()).collect();
            let outcome = match instruction.op {
                Op::SELECT if !is_flat => Some((select(&operands), FALSE)),
                _ if !is_flat => None,
                _ => self.one_lane(value, instruction, &operands).or_else(|| {
                    let machine = self.machine;
                    machine.intrinsic(self, value, thread, index).map(|lane| (lane, FALSE))
                }),
            };
            let Some((lane, traps)) = outcome else { return self.unknown_operation(value, instruction, thread, all) };
            lanes.push(lane);
            undefined = undefined | traps;
        }
        (lanes, undefined)
    }

    fn one_lane(&mut self, value: Value, instruction: &Instruction, operands: &Lanes) -> Option<(Lane<Term>, Term)> {
        let (from, to) = (self.scalar(*instruction.operands.last()?)?, self.scalar(value)?);
        let (op, first, width) = (instruction.op, operands[0], self.types.width(self.graph.ty(value))?);
        let operation = Operation { op, flags: Flags::empty(), predicate: instruction.predicate, from, to };
        let bits = match (op, from) {
            (Op::GETELEMENTPTR, _) => return Some((self.element_pointer(instruction, operands)?, FALSE)),
            (Op::PTRTOINT | Op::PTRTOADDR, _) => address(first.bits).resize(width, false),
            (Op::INTTOPTR, _) => first.bits.resize(width, false).resize(width + TAG_BITS, false),
            (Op::ICMP, Scalar::Pointer(_)) => {
                let addresses: Lanes = operands.iter().map(|lane| Lane { bits: address(lane.bits), ..*lane }).collect();
                return instruction.flags.apply(operation, &addresses).map(|it| (it.lane, FALSE));
            }
            _ if op.name() == "llvm.is.fpclass" => {
                is_of_class(self.types.format(self.graph.ty(instruction.operands[0]))?, &first.bits, &operands[1].bits)
            }
            _ if op.name() == "llvm.ptrmask" => {
                let bits = tag(first.bits).concat(address(first.bits) & operands[1].bits);
                return Some((Lane { bits, poison: first.poison | operands[1].poison }, FALSE));
            }
            _ if matches!(from, Scalar::Float(_)) || matches!(to, Scalar::Float(_)) => {
                return Some((self.float(instruction, operation, operands)?, FALSE));
            }
            _ => return instruction.flags.apply(operation, operands).map(|it| (it.lane, it.undefined)),
        };
        Some((Lane { bits, ..first }, FALSE))
    }

    /// All that is known of it is that equal operands give equal results, and even that not if it is convergent.
    fn unknown_operation(
        &mut self,
        value: Value,
        instruction: &Instruction,
        thread: Term,
        all: &[Lanes],
    ) -> (Lanes, Term) {
        let (op, ty) = (instruction.op, self.graph.ty(value));
        self.approximate(TRUE, format!("`{}`", op.name()));
        let widths = [self.widths(ty), vec![1]].concat();
        let parts =
            all.iter().flatten().flat_map(|lane| [lane.poison, lane.poison.choose(&lane.bits.like(0), &lane.bits)]);
        let flags = (0..u32::BITS).map(|bit| instruction.flags.has(Flags::from_bits_retain(1 << bit)));
        let argument = parts.chain(flags).fold(thread, Term::concat);
        let mut lanes = match instruction.effects().contains(Effects::CONVERGENT) {
            true => Self::arbitrary(&widths),
            false => self
                .unknown_operations
                .entry((op, instruction.operands.iter().map(|&it| self.graph.ty(it)).chain([ty]).collect()))
                .or_default()
                .at(argument, || Self::arbitrary(&widths)),
        };
        let undefined = lanes.pop().map_or(FALSE, |last| last.bits);
        (lanes, undefined)
    }
}

fn select(operands: &Lanes) -> Lane<Term> {
    let chosen = choose(operands[0].bits, operands[1], operands[2]);
    Lane { poison: chosen.poison | operands[0].poison, ..chosen }
}

fn with_overflow(op: Op, left: &Lanes, right: &Lanes) -> Lanes {
    let (signed, name) = (op.name().starts_with("llvm.s"), &op.name()["llvm.s".len()..]);
    let binary = [("add", Binary::Add), ("sub", Binary::Sub)].into_iter().find(|row| name.starts_with(row.0));
    let binary = binary.map_or(Binary::Mul, |row| row.1);
    let each = |result: &dyn Fn(Term, Term) -> Term| -> Lanes {
        left.iter()
            .zip(right)
            .map(|(a, b)| Lane { bits: result(a.bits, b.bits), poison: a.poison | b.poison })
            .collect()
    };
    [each(&|a, b| a.binary(binary, &b)), each(&|a, b| a.overflows(binary, signed, &b))].concat()
}
