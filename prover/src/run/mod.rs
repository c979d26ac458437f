//! Gives each value of a case its meaning: for each lane of a vector, in any thread of a wave, its bits and poison.
//!
//! A thread is a term, and an input has a value only in the threads that are asked about. So a rule with no
//! cross-lane operation costs one thread, and the others are proved on a whole wave.

mod float;
mod memory;
mod operation;
mod pointers;

pub use float::{precedes, with_promises};
pub(super) use pointers::{address, tag};

use super::attempt::{Attempt, Claim, Plan};
use super::graph::{Form, Graph, Instruction, Value, defined, refines};
use super::term::{self, FALSE, TRUE, Term};
use super::vocabulary::can_mix_lanes;
use super::world::World;
use super::{Cpu, Machine};
use patc_dsl::builtins::Builtin;
use patc_dsl::ops::Op;
use patc_dsl::rules::Target;
use patc_dsl::scalar::Scalar;
use patc_engine::ir::{Type, TypeData, Types};
use patc_engine::semantics::{Binary, Bits, Lane};
use patc_engine::typing::Instance;
use rustc_hash::FxHashMap;

/// A pointer's lane has this many bits above its address, which say what object it belongs to.
pub const TAG_BITS: u32 = 2;
/// The bits of a thread's number in its wave.
pub const THREAD_BITS: u32 = 6;

pub type Lanes = Vec<Lane<Term>>;

/// A function of which nothing is known, with its value at each argument so far.
#[derive(Default)]
struct Table(Vec<(Term, Lanes)>);

impl Table {
    fn at(&mut self, argument: Term, fresh: impl FnOnce() -> Lanes) -> Lanes {
        if let Some(known) = self.0.iter().find(|entry| entry.0 == argument) {
            return known.1.clone();
        }
        let mut lanes = fresh();
        for (earlier, values) in &self.0 {
            let same = argument.equals(earlier);
            lanes.iter_mut().zip(values).for_each(|(lane, &value)| *lane = choose(same, value, *lane));
        }
        self.0.push((argument, lanes.clone()));
        lanes
    }
}

pub fn choose(test: Term, then: Lane<Term>, otherwise: Lane<Term>) -> Lane<Term> {
    Lane { bits: test.choose(&then.bits, &otherwise.bits), poison: test.choose(&then.poison, &otherwise.poison) }
}

/// The values that a claim is about.
fn about(&(value, claim, _): &(Value, Claim, Term)) -> [Value; 2] {
    if let Claim::Is(other) = claim { [value, other] } else { [value; 2] }
}

/// Whether one lane of a vector can fare differently from another in making this value.
fn mixes_lanes(graph: &Graph, types: &Types, value: Value) -> bool {
    let lanes = |value: Value| types.split(graph.ty(value)).0;
    match graph.form(value) {
        Form::Lanes(_) => true,
        Form::Instruction(cast) if cast.op == Op::BITCAST => lanes(cast.operands[0]) != lanes(value),
        Form::Instruction(instruction) => can_mix_lanes(instruction.op),
        _ => false,
    }
}

fn are_equal(a: &Lanes, b: &Lanes) -> Term {
    term::all(a.iter().zip(b).map(|(a, b)| a.poison.equals(&b.poison) & (a.poison | a.bits.equals(&b.bits))))
}

pub struct Execution<'a> {
    pub(super) graph: &'a Graph,
    pub(super) types: &'a Types,
    pub(super) plan: &'a Plan,
    machine: &'static dyn Machine,
    claims: &'a [(Value, Claim, Term)],
    /// Otherwise all lanes of a vector fare alike, and one stands for them.
    mixes_lanes: bool,
    pub cpu: Cpu,
    pub(super) world: World,
    has_logical_pointers: bool,
    meanings: &'a [(Value, Value)],
    /// The thread whose result is compared.
    pub thread: Term,
    /// A bit for each thread that runs the root.
    pub active: Term,
    pub(super) threads: Vec<Term>,
    /// What the model itself needs to hold.
    pub(super) hypotheses: Vec<Term>,
    /// The variables by which the source picks among results that it may give.
    pub(super) choices: Vec<Term>,
    /// Where the model gives an operation more results than it has, with the reason.
    pub(super) inexact: Vec<(Term, String)>,
    /// Facts of the machine to show with a counterexample.
    pub(super) shown: Vec<(&'static str, Term)>,
    pub(super) memory: memory::Memory,
    objects: pointers::Objects,
    /// The source values that the result also depends on. Their choices are made already.
    shared: Vec<Value>,
    /// The values that the result uses, or that a guard has a fact of.
    relied_on: Vec<Value>,
    /// For each source call among those, whether an attribute makes it poison.
    pub(super) annotated: Vec<(Value, Term)>,
    per_thread: FxHashMap<Op, Table>,
    /// The terms that the rule's guards and result are made of.
    used: Vec<Term>,
    evaluating: Option<Value>,
    values: FxHashMap<(Value, Term), (Lanes, Term)>,
    inputs: FxHashMap<Value, Table>,
    /// By operation, and the types of its result and operands.
    unknown_operations: FxHashMap<(Op, Vec<Type>), Table>,
    stale: FxHashMap<Value, Table>,
    per_lane: FxHashMap<Value, Term>,
}

impl<'a> Execution<'a> {
    pub(super) fn new(attempt: &'a Attempt, plan: &'a Plan) -> Execution<'a> {
        let (graph, thread) = (&attempt.graph, Term::fresh(THREAD_BITS));
        let twice =
            attempt.claims.iter().filter_map(|it| if let Claim::Is(other) = it.1 { Some([it.0, other]) } else { None });
        let facts =
            attempt.claims.iter().filter(|it| !matches!(it.1, Claim::Of(Builtin::OneUse | Builtin::AllLanesActive)));
        let constants = graph
            .reached(plan.values().chain(attempt.claims.iter().flat_map(about)))
            .into_iter()
            .filter_map(|it| graph.bits(it));
        Execution {
            graph,
            types: &attempt.universe.types,
            plan,
            machine: attempt.setting.machine,
            claims: &attempt.claims,
            mixes_lanes: graph.values().any(|value| mixes_lanes(graph, &attempt.universe.types, value)),
            cpu: attempt.cpu,
            world: attempt.world,
            meanings: &attempt.meanings,
            has_logical_pointers: attempt.setting.rule.target == Some(Target::Spirv),
            relied_on: graph.reached(plan.values().chain(facts.flat_map(about))),
            annotated: Vec::new(),
            per_thread: FxHashMap::default(),
            thread,
            active: Term::fresh(1 << THREAD_BITS),
            threads: vec![thread],
            hypotheses: Vec::new(),
            choices: Vec::new(),
            inexact: Vec::new(),
            shown: Vec::new(),
            memory: memory::Memory::default(),
            objects: pointers::Objects::default(),
            shared: graph.reached(plan.values().chain(twice.flatten())),
            used: term::in_order(&constants.chain([attempt.assumptions.all()]).collect::<Vec<Term>>()),
            evaluating: None,
            values: FxHashMap::default(),
            inputs: FxHashMap::default(),
            unknown_operations: FxHashMap::default(),
            stale: FxHashMap::default(),
            per_lane: FxHashMap::default(),
        }
    }

    pub fn instruction(&self, value: Value) -> Option<&'a Instruction> {
        self.graph.instruction(value)
    }

    pub fn constant(&self, value: Value) -> Option<Term> {
        self.graph.bits(value)
    }

    /// Whether `op` made a value, or may have for all that the rule has looked.
    pub fn may_be(&self, value: Value, op: Op) -> bool {
        self.graph.may_be(value, op)
            && Instance::default().bind(&op.signature().result, self.graph.ty(value), self.types)
    }

    pub fn scalar(&self, value: Value) -> Option<Scalar> {
        self.types.lane(self.graph.ty(value))
    }

    pub fn store_size(&self, value: Value) -> Option<u64> {
        self.types.store_size(self.graph.ty(value))
    }

    pub fn is_active(&self, thread: Term) -> Term {
        (self.active >> thread.resize(self.active.width(), false)).bit(0)
    }

    /// A fact of the machine that may have any value. It is one variable however often it is asked for.
    pub fn unknown(&mut self, name: &'static str, width: u32) -> Term {
        self.shown.iter().find(|it| it.0 == name).map(|it| it.1).unwrap_or_else(|| {
            self.shown.push((name, Term::fresh(width)));
            self.shown[self.shown.len() - 1].1
        })
    }

    pub fn suppose(&mut self, hypothesis: Term) {
        self.hypotheses.push(hypothesis);
    }

    /// Notes that where `condition` holds, a counterexample may be none.
    pub fn approximate(&mut self, condition: Term, what: String) {
        self.inexact.push((condition, what));
    }

    /// Bits that the instruction being evaluated is free to pick.
    fn choice(&mut self, width: u32) -> Term {
        let choice = Term::fresh(width);
        self.choices.extend(self.evaluating.is_some_and(|value| !self.shared.contains(&value)).then_some(choice));
        choice
    }

    /// Whether only the root can tell what a source value is.
    fn is_private(&self, value: Value) -> Term {
        if value == self.graph.resolve(self.plan.root) {
            return TRUE;
        }
        let is_about =
            |it: &&(Value, Claim, Term)| it.1 == Claim::Of(Builtin::OneUse) && self.graph.resolve(it.0) == value;
        let uses =
            |user: &Value| self.graph.operands(*user).iter().any(|&operand| self.graph.resolve(operand) == value);
        let users = self.graph.reached([self.plan.root]).into_iter().filter(uses);
        term::any(self.claims.iter().filter(is_about).map(|it| it.2))
            & term::all(users.map(|user| self.is_private(user)))
    }

    /// The type of each lane of a value, members of an aggregate in order.
    pub(super) fn leaves(&self, ty: Type) -> Vec<Type> {
        match self.types.data(ty) {
            TypeData::Scalar(_) => vec![ty],
            TypeData::Vector(count, lane) => vec![*lane; if self.mixes_lanes { *count as usize } else { 1 }],
            TypeData::Array(length, element) => self.leaves(*element).repeat(*length as usize),
            TypeData::Struct { fields, .. } => fields.iter().flat_map(|&field| self.leaves(field)).collect(),
            _ => Vec::new(),
        }
    }

    fn widths(&self, ty: Type) -> Vec<u32> {
        let tag = |leaf: Type| if self.types.address_space(leaf).is_some() { TAG_BITS } else { 0 };
        self.leaves(ty).into_iter().map(|leaf| self.types.width(leaf).unwrap_or(1) + tag(leaf)).collect()
    }

    fn arbitrary(widths: &[u32]) -> Lanes {
        widths.iter().map(|&width| Lane { bits: Term::fresh(width), poison: Term::fresh(1) }).collect()
    }

    /// One lane of a value in a thread. A scalar stands for a splat, and an empty aggregate has a dummy.
    pub fn lane(&mut self, value: Value, thread: Term, index: usize) -> Lane<Term> {
        let lanes = self.lanes(value, thread);
        lanes.get(index).or(lanes.last()).copied().unwrap_or(defined(FALSE))
    }

    pub fn lanes(&mut self, value: Value, thread: Term) -> Lanes {
        self.outcome(value, thread).0
    }

    /// Whether computing this one value, in the thread that is compared, is undefined behaviour.
    pub(super) fn is_undefined(&mut self, value: Value) -> Term {
        self.outcome(value, self.thread).1
    }

    fn outcome(&mut self, value: Value, thread: Term) -> (Lanes, Term) {
        let value = self.graph.resolve(value);
        if let Some(known) = self.values.get(&(value, thread)) {
            return known.clone();
        }
        if !self.threads.contains(&thread) {
            self.threads.push(thread);
        }
        let (outer, widths) = (self.evaluating.replace(value), self.widths(self.graph.ty(value)));
        let splat = |lane: &dyn Fn(u32) -> Lane<Term>| (widths.iter().map(|&width| lane(width)).collect(), FALSE);
        let outcome = match self.graph.form(value) {
            Form::Input(_) | Form::Same(_) => (self.input(value, thread), FALSE),
            Form::Constant(bits) => splat(&|_| defined(*bits)),
            Form::Special(op) => {
                splat(&|width| Lane { bits: Term::literal(width, 0), poison: Term::truth(*op == Op::POISON) })
            }
            Form::Lanes(lanes) => (lanes.iter().map(|&lane| self.lane(lane, thread, 0)).collect(), FALSE),
            Form::Address(parts) => (vec![self.offset_pointer(value, *parts, thread)], FALSE),
            Form::Instruction(instruction) => {
                let (lanes, undefined) = self.operation(value, instruction, thread);
                (self.with_annotations(value, instruction, lanes, thread), undefined)
            }
        };
        self.evaluating = outer;
        self.values.insert((value, thread), outcome.clone());
        outcome
    }

    /// A call in the source may have `range`, `nonnull` or `nofpclass`, which no pattern sees and which add poison.
    /// That can only make the source vaguer, unless the rule relies on the call.
    fn with_annotations(&mut self, value: Value, call: &Instruction, lanes: Lanes, thread: Term) -> Lanes {
        let is_root = value == self.graph.resolve(self.plan.root);
        let is_plain_value = self.scalar(value).is_some();
        if call.is_new() || !call.op.is_intrinsic() || is_root || !is_plain_value || !self.relied_on.contains(&value) {
            return lanes;
        }
        let is_excluded = Term::fresh(1);
        if thread == self.thread {
            self.annotated.push((value, is_excluded));
        }
        lanes.into_iter().map(|lane| Lane { poison: lane.poison | is_excluded, ..lane }).collect()
    }

    /// What a call with no operands gives in a thread, of which nothing is known.
    pub fn in_thread(&mut self, op: Op, thread: Term, width: u32) -> Term {
        self.per_thread.entry(op).or_default().at(thread, || Self::arbitrary(&[width]))[0].bits
    }

    fn input(&mut self, value: Value, thread: Term) -> Lanes {
        let ty = self.graph.ty(value);
        let (widths, leaves) = (self.widths(ty), self.leaves(ty));
        let lane = |(&width, &leaf): (&u32, &Type)| match self.types.address_space(leaf) {
            Some(_) => {
                Lane { bits: pointers::outside_tag().concat(Term::fresh(width - TAG_BITS)), poison: Term::fresh(1) }
            }
            None => Self::arbitrary(&[width])[0],
        };
        self.inputs.entry(value).or_default().at(thread, || widths.iter().zip(&leaves).map(lane).collect())
    }

    /// Whether the code generator is sure to compute a value in each lane.
    pub fn is_per_lane(&mut self, value: Value) -> Term {
        let (graph, value) = (self.graph, self.graph.resolve(value));
        match graph.form(value) {
            Form::Constant(_) | Form::Special(_) | Form::Lanes(_) => FALSE,
            Form::Instruction(made) if made.effects().is_empty() && !made.operands.is_empty() => {
                term::any(made.operands.iter().map(|&operand| self.is_per_lane(operand)))
            }
            _ => *self.per_lane.entry(value).or_insert_with(|| Term::fresh(1)),
        }
    }

    /// What `value` holds in a thread that did not compute it.
    pub fn stale(&mut self, value: Value, thread: Term, index: usize) -> Lane<Term> {
        let (value, ty) = (self.graph.resolve(value), self.graph.ty(value));
        let widths = self.widths(ty);
        let table = self.stale.entry(value).or_default();
        defined(table.at(thread, || Self::arbitrary(&widths))[index].bits)
    }

    /// What the analyses' answers promise, in every thread that has been looked at.
    pub(super) fn promised(&mut self) -> Term {
        let (threads, mut all) = (self.threads.clone(), TRUE);
        for &(value, claim, answer) in self.claims {
            // An analysis says the same of one value under two names.
            if let Claim::Is(other) = claim {
                let (claims, graph) = (self.claims, self.graph);
                let about = |value: Value| claims.iter().filter(move |it| graph.resolve(it.0) == graph.resolve(value));
                let pairs = about(value).flat_map(|left| {
                    about(other).filter(|right| right.1 == left.1).map(|right| left.2.equals(&right.2))
                });
                all = all & answer.implies(term::all(pairs));
            }
            for &thread in &threads {
                let kept = self.is_kept(value, claim, answer, thread);
                all = all & if thread == self.thread { kept } else { self.is_active(thread).implies(kept) };
            }
        }
        all
    }

    fn is_kept(&mut self, value: Value, claim: Claim, answer: Term, thread: Term) -> Term {
        match claim {
            Claim::Of(Builtin::OneUse) => return TRUE,
            Claim::Of(Builtin::PerLane) => return answer.implies(self.is_per_lane(value)),
            Claim::Of(Builtin::Uniform) if thread == self.thread => {
                return answer | Term::truth(self.constant(value).is_none());
            }
            Claim::Of(Builtin::AllLanesActive) if self.threads.len() == 1 => return TRUE,
            Claim::Of(Builtin::AllLanesActive) => {
                let absent = self.active.like(u128::MAX) << self.cpu.wave_size.resize(self.active.width(), false);
                return answer.implies(self.active.equals(&!absent));
            }
            _ => {}
        }
        let (lanes, undefined) = self.outcome(value, thread);
        match claim {
            Claim::Of(Builtin::Uniform) => answer.implies(are_equal(&lanes, &self.lanes(value, self.thread))),
            Claim::Is(other) => answer.implies(self.are_spelt_alike([value, other], thread)),
            Claim::Within(object) => {
                let object = self.lane(object, thread, 0);
                answer.implies(lanes[0].poison | !object.poison & tag(object.bits).equals(&tag(lanes[0].bits)))
            }
            Claim::Of(Builtin::NotPoison) => {
                answer.implies(undefined | term::all(lanes.iter().map(|lane| !lane.poison)))
            }
            Claim::Of(Builtin::StaysInbounds) => answer.implies(self.stays_inbounds(value, thread)),
            _ => term::all(lanes.iter().filter_map(|lane| {
                let exact = claim.exact(lane.bits)?;
                let is_constant = self.constant(value).is_some();
                Some(if is_constant {
                    answer.equals(&exact)
                } else {
                    lane.poison | undefined | self.is_kept_where_read(claim, answer, exact)
                })
            })),
        }
    }

    /// A new call equals an old one that is spelt the same, but where an attribute makes the old one poison.
    fn are_spelt_alike(&mut self, pair: [Value; 2], thread: Term) -> Term {
        let graph = self.graph;
        let is_new_call = |it: Value| graph.instruction(it).is_some_and(|it| it.is_new() && it.op.is_intrinsic());
        let [a, b] = pair.map(|value| self.lanes(value, thread));
        let refine = |old: &Lanes, new: &Lanes| term::all(old.iter().zip(new).map(|(&old, &new)| refines(old, new)));
        match pair.map(|value| graph.reached([value]).into_iter().any(is_new_call)) {
            [true, false] => refine(&b, &a),
            [false, true] => refine(&a, &b),
            _ => are_equal(&a, &b),
        }
    }

    /// A mask that is read only through constants is claimed bit by bit, which a solver of integers needs.
    fn is_kept_where_read(&self, claim: Claim, answer: Term, exact: Term) -> Term {
        let mask = |user: &Term| match user.kind() {
            term::Kind::Binary(Binary::And, _, mask) => Some(mask.concrete()?.value),
            _ => None,
        };
        let mut users = self.used.iter().filter(|user| user.operands().contains(&answer));
        match (claim, users.try_fold(0, |read, user| Some(read | mask(user)?))) {
            (Claim::Of(Builtin::KnownZero | Builtin::KnownOne), Some(read @ 1..)) => term::all(
                (0..answer.width()).filter(|at| read >> at & 1 == 1).map(|at| answer.bit(at).implies(exact.bit(at))),
            ),
            _ => claim.is_kept(answer, exact),
        }
    }

    /// What is true of any wave: only its threads are active, and the one that is compared is.
    pub(super) fn is_wave(&self) -> Term {
        let absent = self.active.binary(Binary::LShr, &self.cpu.wave_size.resize(self.active.width(), false));
        absent.is(0) & self.is_active(self.thread)
    }
}
