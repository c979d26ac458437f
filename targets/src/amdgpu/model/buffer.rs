//! Raw buffer accesses, under each reading of the bounds check, and the promises that a user can make about them.

use super::{is_from, short_name};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::evaluate::FlagSet;
use patc_engine::semantics::{Binary, Bits, Lane};
use patc_prover::term::{self, FALSE, TRUE, Term};
use patc_prover::{Execution, Instruction, Summary, Value, defined};

pub const DESCRIPTOR_SPACE: u32 = 8;
/// The most bytes that a format can touch.
const FORMAT_BYTES: u64 = 16;
/// Wide enough that no sum of offsets wraps.
const EXACT_BITS: u32 = 34;

/// The 128 bits of a descriptor: base address, stride, number of records, flags.
pub fn descriptor(run: &Execution, call: Value, operands: &[Lane<Term>]) -> Option<Lane<Term>> {
    let (&[base, stride, records, flags], Scalar::Pointer(DESCRIPTOR_SPACE)) = (operands, run.scalar(call)?) else {
        return None;
    };
    let usual = flags.bits.concat(records.bits.extract(0, 32)).concat(stride.bits).concat(base.bits.resize(48, false));
    // LLVM does not mask the count, so its highest bits run into the stride.
    let count = records.bits.resize(64, false);
    let controls = flags.bits.extract(0, 4).concat(stride.bits | count.extract(51, 13).resize(16, false));
    let long = controls.concat(count.extract(0, 51)).concat(base.bits.resize(57, false));
    let bits = run.cpu.has_long_counts.choose(&long, &usual);
    Some(Lane { bits: bits.resize(130, false), poison: term::any(operands.iter().map(|lane| lane.poison)) })
}

/// Where an intrinsic of the raw family has its operands.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    /// Of the descriptor. `voffset` and `soffset` follow it, and the cache policy is last.
    descriptor: usize,
    has_format: bool,
    is_atomic: bool,
}

impl Layout {
    pub fn of(op: Op) -> Option<Layout> {
        let name = short_name(op)?.strip_prefix("raw.")?;
        let name = name.strip_prefix("ptr.").unwrap_or(name);
        let descriptor = match name.strip_suffix(".format").unwrap_or(name) {
            "buffer.load" | "atomic.buffer.load" | "tbuffer.load" => 0,
            "buffer.atomic.cmpswap" => 2,
            "buffer.store" | "tbuffer.store" => 1,
            name => name.starts_with("buffer.atomic.").then_some(1)?,
        };
        let has_format = name.ends_with(".format") || name.starts_with("tbuffer");
        Some(Layout { descriptor, has_format, is_atomic: name.contains("atomic") })
    }
}

pub struct Access {
    /// The operands other than the two offsets.
    others: Vec<Lane<Term>>,
    offsets: [Value; 2],
    voffset: Lane<Term>,
    soffset: Lane<Term>,
    records: Term,
    size: Term,
    /// Whether the descriptor may have been made in sight.
    is_visible: bool,
    /// Whether, by the descriptor, an address is the base plus the offsets.
    is_linear: Term,
    is_swizzled: Term,
    /// Whether it is an atomic with an unaligned offset, which goes wrong even where the sum of the offsets is aligned.
    is_torn: Term,
    /// Whether the descriptor is poison.
    is_lost: Term,
}

fn exact(bits: Term) -> Term {
    bits.resize(EXACT_BITS, false)
}

/// The sum of the addends in one order, and how many carries were lost. However the addends are spread over the offsets,
/// the first is one term, which spares a solver from finding that addition is associative.
fn sum_and_carries(run: &mut Execution, offsets: [Value; 2]) -> [Term; 2] {
    let (mut pending, mut addends, mut lost) = (offsets.to_vec(), Vec::new(), Term::literal(EXACT_BITS - 32, 0));
    while let Some(value) = pending.pop() {
        // An `or` whose operands share a bit is poison.
        let is_sum = |it: &&Instruction| it.op == Op::ADD || it.op == Op::OR && it.flags.has(Flags::DISJOINT) == TRUE;
        let Some(sum) = run.instruction(value).filter(is_sum) else {
            addends.push(run.lane(value, run.thread, 0).bits);
            continue;
        };
        if sum.op == Op::ADD {
            let [a, b] = [0, 1].map(|index| run.lane(sum.operands[index], run.thread, 0).bits);
            lost = lost + a.overflows(Binary::Add, false, &b).resize(lost.width(), false);
        }
        pending.extend(&sum.operands);
    }
    addends.sort_unstable();
    [addends.into_iter().fold(exact(FALSE), |whole, addend| whole + exact(addend)), lost]
}

/// 0: only `voffset` is checked. 1: the exact sum of the offsets is. Otherwise: their sum wraps at 32 bits.
fn reading(run: &mut Execution) -> Term {
    run.unknown("the bounds check (0: of voffset, 1: of the sum, 2 or 3: of the wrapped sum)", 2)
}

impl Access {
    pub fn of(run: &mut Execution, call: Value) -> Option<Access> {
        let (instruction, cpu) = (run.instruction(call)?, run.cpu);
        let (Layout { descriptor: at, has_format, is_atomic }, operands) =
            (Layout::of(instruction.op)?, &instruction.operands);
        let mut all: Vec<Vec<Lane<Term>>> = operands.iter().map(|&operand| run.lanes(operand, run.thread)).collect();
        let (soffset, voffset) = (all.remove(at + 2)[0], all.remove(at + 1)[0]);
        let (bits, policy) =
            (all[at].iter().map(|lane| lane.bits).reduce(|low, high| high.concat(low))?, all.last()?[0].bits);
        let (stride, flags) = (bits.extract(48, 16), bits.extract(96, 32));
        let is_linear = stride.is(0) & !flags.bit(23) & is_from(cpu, 10).implies(flags.extract(28, 2).is(3));
        // No sum of offsets reaches a count above this.
        let long_count = bits.extract(57, 45);
        let long_count = long_count.extract(33, 12).is(0).choose(&long_count.extract(0, EXACT_BITS), &!exact(FALSE));
        let size =
            run.store_size(if at == 0 { call } else { operands[0] })?.max(if has_format { FORMAT_BYTES } else { 0 });
        let low_bits = Term::literal(32, (size.next_power_of_two() - 1).into());
        Some(Access {
            is_torn: Term::truth(is_atomic) & !((voffset.bits | soffset.bits) & low_bits).is(0),
            is_lost: term::any(all[at].iter().map(|lane| lane.poison)),
            others: all.concat(),
            offsets: [operands[at + 1], operands[at + 2]],
            voffset,
            soffset,
            records: cpu.has_long_counts.choose(&long_count, &exact(bits.extract(64, 32))),
            size: Term::literal(EXACT_BITS, size.into()),
            is_visible: Op::from_name("llvm.amdgcn.make.buffer.rsrc").is_some_and(|op| run.may_be(operands[at], op)),
            is_linear: cpu.has_long_counts.choose(&bits.extract(102, 26).is(0), &is_linear),
            is_swizzled: !is_from(cpu, 9) | is_from(cpu, 12).choose(&policy.bit(6), &policy.bit(3)),
        })
    }

    fn sum(&self) -> Term {
        exact(self.voffset.bits) + exact(self.soffset.bits)
    }

    /// Whether any one byte of the access passes the check, and where it then is. Swizzling tells the offsets apart.
    pub fn observe(self, run: &mut Execution) -> Vec<Lane<Term>> {
        let (reading, byte) = (reading(run), exact(run.unknown("the byte of the access", 8)));
        run.suppose(byte.below(self.size));
        let start = reading.bit(1).choose(&exact(self.sum().extract(0, 32)), &self.sum());
        let passes = (reading.is(0).choose(&exact(self.voffset.bits), &start) + byte).below(self.records);
        let is_plain = self.is_linear & !self.is_swizzled;
        let unless = |hidden: Term, bits: Term| hidden.choose(&bits.like(0), &bits);
        let seen = [
            is_plain & passes,
            unless(!(is_plain & passes), start),
            unless(is_plain, self.voffset.bits),
            unless(is_plain, self.soffset.bits),
            self.is_torn,
        ];
        self.with_other_operands(seen)
    }

    /// What decides the sum of the offsets, and where nothing else about them can matter.
    pub fn summarise(self, run: &mut Execution) -> [Summary; 2] {
        let is_checked_by_sum = !reading(run).is(0) | (self.sum() + self.size).at_most(self.records);
        let poison = self.poison();
        let sums = sum_and_carries(run, self.offsets).map(|bits| Lane { poison, ..defined(bits) });
        let (is_plain, is_torn) = (self.is_linear & !self.is_swizzled, self.is_torn);
        [
            Summary { is_complete: poison | is_plain, lanes: self.with_other_operands([is_torn]) },
            Summary { is_complete: poison | is_checked_by_sum, lanes: sums.into() },
        ]
    }

    /// With an operand that is poison, the access may be anywhere.
    fn poison(&self) -> Term {
        self.voffset.poison | self.soffset.poison | self.is_lost
    }

    fn with_other_operands(self, seen: impl IntoIterator<Item = Term>) -> Vec<Lane<Term>> {
        let poison = self.poison();
        seen.into_iter().map(|bits| Lane { poison, ..defined(bits) }).chain(self.others).collect()
    }

    pub fn promise(self, run: &mut Execution, name: &str) -> Option<Term> {
        let unseen_is_linear = Term::truth(self.is_visible) | self.is_linear;
        let masked = unmasked(run, self.offsets[0]);
        // A mask that the rule has not ruled out may have turned this lane off.
        let (offset, is_idle) = masked.unwrap_or((self.offsets[0], TRUE));
        Some(match name {
            "buffer-in-bounds" => unseen_is_linear & (is_idle | (self.sum() + self.size).at_most(self.records)),
            "soffset-is-bounds-checked" => unseen_is_linear & !reading(run).is(0),
            "buffer-offsets-non-negative" if masked.is_none() => TRUE,
            "buffer-offsets-non-negative" => {
                let limit = Term::literal(EXACT_BITS, 1 << 31) - self.size;
                let whole = exact(run.lane(offset, run.thread, 0).bits) + exact(self.soffset.bits);
                whole.at_most(limit) & !self.soffset.poison & are_small(run, offset, Term::literal(32, 1), limit)
            }
            _ => return None,
        })
    }
}

/// The offset under any `select` that turns lanes off with a constant, and whether this lane is off.
/// `None` if the rule has not looked far enough to tell.
fn unmasked(run: &mut Execution, voffset: Value) -> Option<(Value, Term)> {
    if !run.may_be(voffset, Op::SELECT) {
        return Some((voffset, FALSE));
    }
    let &[mask, yes, no] = run.instruction(voffset)?.operands.as_slice() else { return None };
    let mask = run.lane(mask, run.thread, 0).bits;
    match [yes, no].map(|arm| run.constant(arm).is_some()) {
        [_, true] => Some((yes, !mask)),
        [true, _] => Some((no, mask)),
        _ => [yes, no].iter().all(|&arm| !run.may_be(arm, Op::CONSTANT)).then_some((voffset, FALSE)),
    }
}

/// Whether every partial sum and every variable addend of an offset, once scaled, is at most `limit`.
fn are_small(run: &mut Execution, value: Value, scale: Term, limit: Term) -> Term {
    if run.constant(value).is_some() {
        return TRUE;
    }
    let Lane { bits, poison } = run.lane(value, run.thread, 0);
    let own = !poison & exact(bits * scale).at_most(limit);
    let Some(made) = run.instruction(value) else { return own };
    let is_sum = match made.op {
        Op::ADD => TRUE,
        Op::OR => made.flags.has(Flags::DISJOINT),
        _ => FALSE,
    };
    own & match (made.op, made.operands.as_slice()) {
        (_, &[a, b]) if is_sum != FALSE => {
            is_sum.implies(are_small(run, a, scale, limit) & are_small(run, b, scale, limit))
        }
        (Op::SHL, &[a, b]) if let Some(amount) = run.constant(b) => are_small(run, a, scale << amount, limit),
        (Op::MUL, &[a, b] | &[b, a]) if let Some(factor) = run.constant(b) => are_small(run, a, scale * factor, limit),
        _ => TRUE,
    }
}
