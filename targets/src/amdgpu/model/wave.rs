//! The intrinsics that read other threads of the wave, any of which may be inactive.

use super::is_from;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_engine::semantics::{self, Binary, Bits, Lane, Operation};
use patc_prover::term::{self, FALSE, TRUE, Term};
use patc_prover::{Execution, THREAD_BITS, Value, choose, defined};

fn number(value: u128) -> Term {
    Term::literal(THREAD_BITS, value)
}

fn first_active(run: &mut Execution) -> Term {
    let first = run.unknown("the first active lane", THREAD_BITS);
    let before = !(run.active.like(u128::MAX) << first.resize(run.active.width(), false));
    run.suppose(run.is_active(first) & (run.active & before).is(0));
    first
}

/// An operand that goes in a scalar register, which the first active thread fills.
fn scalar_operand(run: &mut Execution, operand: Value) -> Lane<Term> {
    let thread = if run.constant(operand).is_some() { run.thread } else { first_active(run) };
    run.lane(operand, thread, 0)
}

pub fn apply(
    run: &mut Execution,
    call: Value,
    name: &str,
    own: &[Lane<Term>],
    thread: Term,
    index: usize,
) -> Option<Lane<Term>> {
    let (operands, cpu) = (&run.instruction(call)?.operands, run.cpu);
    let last = (cpu.wave_size - cpu.wave_size.like(1)).extract(0, THREAD_BITS);
    let zero = own.last().map(|lane| defined(lane.bits.like(0)));
    let read = |run: &mut Execution, value: Value, from: Term, absent: Lane<Term>| {
        choose(run.is_active(from), run.lane(value, from, index), absent)
    };
    let (lane, poison) = match (name, own) {
        ("mbcnt.lo" | "mbcnt.hi", &[mask, base]) => {
            let start = if name == "mbcnt.hi" { 32 } else { 0 };
            let count = match mask.bits.is(u128::MAX) {
                TRUE if start == 0 => thread.bit(5).choose(&number(32), &thread),
                TRUE => thread.bit(5).choose(&(thread & number(31)), &number(0)),
                _ => (0..32).fold(number(0), |sum, at: u32| {
                    sum + (mask.bits.bit(at) & number((start + at).into()).below(thread)).resize(THREAD_BITS, false)
                }),
            };
            (Lane { bits: base.bits + count.resize(32, false), ..base }, mask.poison)
        }
        ("workitem.id.x" | "workitem.id.y" | "workitem.id.z", []) => {
            // A group has at most 1,024 work-items.
            (defined(run.in_thread(run.instruction(call)?.op, thread, 10).resize(32, false)), FALSE)
        }
        ("workgroup.id.x" | "workgroup.id.y" | "workgroup.id.z", []) => {
            (defined(run.in_thread(run.instruction(call)?.op, number(0), 32)), FALSE)
        }
        _ if let Some(kind) = name.strip_prefix("wave.reduce.") => (reduced(run, call, kind, index)?, FALSE),
        ("readfirstlane", _) => {
            let first = first_active(run);
            (run.lane(operands[0], first, index), FALSE)
        }
        ("readlane", _) => {
            let at = scalar_operand(run, operands[1]);
            let from = at.bits.extract(0, THREAD_BITS) & last;
            let stale = run.stale(operands[0], from, index);
            (read(run, operands[0], from, stale), at.poison)
        }
        ("ballot", _) => {
            let width = run.scalar(call)?.width()?;
            let votes: Vec<Lane<Term>> =
                (0..1 << THREAD_BITS).map(|at| read(run, operands[0], number(at), defined(FALSE))).collect();
            let bits = votes.iter().map(|vote| vote.bits).reduce(|lower, bit| bit.concat(lower))?;
            (defined(bits.resize(width, false)), term::any(votes.iter().map(|vote| vote.poison)))
        }
        ("ds.bpermute", &[address, _]) => {
            // From gfx10 to gfx11, a wave of 64 permutes within each half.
            let halves = is_from(cpu, 10) & (!is_from(cpu, 12) | run.unknown("ds.bpermute keeps to half a wave", 1));
            let reach = last & halves.choose(&number(31), &last);
            (
                read(run, operands[1], address.bits.extract(2, THREAD_BITS) & reach | thread & !reach, zero?),
                address.poison,
            )
        }
        ("ds.swizzle", &[value, pattern]) => {
            let part = |at: u32| pattern.bits.extract(5 * at, 5).resize(THREAD_BITS, false);
            let by_masks = thread & number(32) | (thread & part(0) | part(1)) ^ part(2);
            let from = pattern.bits.bit(15).choose(&within_quad(pattern.bits, thread), &by_masks);
            let is_known = pattern.bits.below(pattern.bits.like(0xc000));
            run.approximate(!is_known, "the rotating and FFT modes of `ds.swizzle`".to_owned());
            let moved = read(run, operands[0], from, zero?);
            (choose(is_known, moved, Lane { bits: Term::fresh(32), poison: Term::fresh(1) | value.poison }), FALSE)
        }
        ("update.dpp", &[old, _, control, rows, banks, bound]) => {
            let (from, is_valid, is_known) = dpp_source(control.bits, thread);
            run.approximate(!is_known, "DPP controls that cross rows".to_owned());
            let is_on = |mask: Lane<Term>, at: Term| (mask.bits >> at.resize(32, false)).bit(0);
            let is_written = is_on(rows, thread.extract(4, 2)) & is_on(banks, thread.extract(2, 2));
            let absent = choose(bound.bits, defined(old.bits.like(0)), old);
            let moved = choose(is_written, choose(is_valid, read(run, operands[1], from, absent), absent), old);
            (choose(is_known, moved, Lane { bits: Term::fresh(old.bits.width()), poison: Term::fresh(1) }), FALSE)
        }
        ("permlane16" | "permlanex16", &[old, _, _, _, fetch_inactive, bound]) => {
            let [low, high] = [2, 3].map(|at| scalar_operand(run, operands[at]));
            let nibble =
                high.bits.concat(low.bits) >> thread.extract(0, 4).concat(Term::literal(2, 0)).resize(64, false);
            let row = thread.extract(4, 2) ^ Term::literal(2, (name == "permlanex16").into());
            let from = row.concat(nibble.extract(0, 4));
            let absent = choose(bound.bits, defined(old.bits.like(0)), old);
            let absent = choose(fetch_inactive.bits, run.stale(operands[1], from, index), absent);
            (read(run, operands[1], from, absent), low.poison | high.poison)
        }
        _ => return None,
    };
    Some(Lane { poison: lane.poison | poison, ..lane })
}

/// An integer operation over the active threads.
fn reduced(run: &mut Execution, call: Value, kind: &str, index: usize) -> Option<Lane<Term>> {
    let (operand, scalar) = (run.instruction(call)?.operands[0], run.scalar(call)?);
    let zero = Term::literal(scalar.width()?, 0);
    let (op, identity) = match kind {
        "add" => (Op::ADD, zero),
        "sub" => (Op::SUB, zero),
        "or" => (Op::OR, zero),
        "xor" => (Op::XOR, zero),
        "and" => (Op::AND, !zero),
        "umax" => (Op::UMAX, zero),
        "umin" => (Op::UMIN, !zero),
        "max" => (Op::SMAX, zero.sign_bit()),
        "min" => (Op::SMIN, !zero.sign_bit()),
        _ => return None,
    };
    let operation = Operation { op, flags: Flags::empty(), predicate: None, from: scalar, to: scalar };
    (0..1 << THREAD_BITS).map(number).try_fold(defined(identity), |so_far, thread| {
        let next = semantics::apply(operation, &[so_far, run.lane(operand, thread, index)])?.lane;
        Some(choose(run.is_active(thread), next, so_far))
    })
}

/// Each thread of four reads the one that its two bits of `selectors` name.
fn within_quad(selectors: Term, thread: Term) -> Term {
    let at = thread.extract(0, 2).concat(FALSE).resize(selectors.width(), false);
    thread.extract(2, THREAD_BITS - 2).concat((selectors >> at).extract(0, 2))
}

/// The thread that a DPP control reads, whether there is one, and whether the control is one that stays in a row of 16.
fn dpp_source(control: Term, thread: Term) -> (Term, Term, Term) {
    let (amount, place) = (control.extract(0, 4), thread.extract(0, 4));
    let in_row = |place: Term| thread.extract(4, 2).concat(place);
    let is = |family: u128| control.extract(4, 28).is(family);
    let rows = [
        (control.extract(8, 24).is(0), within_quad(control, thread), TRUE),
        (is(0x10) & !amount.is(0), in_row(place + amount), !place.overflows(Binary::Add, false, &amount)),
        (is(0x11) & !amount.is(0), in_row(place - amount), amount.at_most(place)),
        (is(0x12) & !amount.is(0), in_row(place - amount), TRUE),
        (control.is(0x140), thread ^ number(15), TRUE),
        (control.is(0x141), thread ^ number(7), TRUE),
        (is(0x15), in_row(amount), TRUE),
        (is(0x16), in_row(place ^ amount), TRUE),
    ];
    rows.into_iter().fold((thread, FALSE, FALSE), |(from, is_valid, is_known), row| {
        (row.0.choose(&row.1, &from), row.0.choose(&row.2, &is_valid), row.0 | is_known)
    })
}
