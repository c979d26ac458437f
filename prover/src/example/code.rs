//! An example as plain data, which can be put on the arena any number of times.

use super::stage::Stage;
use crate::attempt::{Attempt, Claim};
use crate::graph::{Form, Instruction, Value};
use crate::run::Execution;
use crate::search::evaluate;
use crate::term::{Assignment, TRUE, Term};
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::Target;
use patc_engine::analysis::Analysed;
use patc_engine::ir::{self, Function, Node, Types};
use patc_engine::typing::possible_flags;

/// One value of an example.
struct Line {
    node: Node,
    /// Earlier lines.
    operands: Vec<usize>,
    /// Of a constant; or of an argument, where a guard must know them.
    bits: Option<u128>,
    is_uniform: bool,
    /// Whether something outside the example uses it.
    is_kept: bool,
}

/// The last line is the root.
pub struct Example {
    lines: Vec<Line>,
    stage: Stage,
}

/// A change to an example that its pattern does not mind.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Plain,
    /// Each instruction has every flag that it can.
    Flagged,
    /// The argument on this line is a constant.
    Constant(usize),
}

impl Line {
    fn new(attempt: &Attempt, value: Value, model: &Assignment) -> Line {
        let (ty, holds) = (attempt.graph.ty(value), |condition: Term| evaluate(condition, model) == TRUE);
        let node = match attempt.graph.form(value) {
            Form::Input(excluded) if excluded.contains(&Op::OPAQUE) => Node::new(Op::CONSTANT, ty),
            Form::Input(_) | Form::Same(_) => Node::new(Op::ARGUMENT, ty),
            Form::Constant(_) => Node::new(Op::CONSTANT, ty),
            Form::Special(op) => Node::new(*op, ty),
            Form::Lanes(_) => Node::new(Op::LANES, ty),
            Form::Address(_) => Node {
                flags: Flags::INBOUNDS,
                held: Some(attempt.universe.elements[0]),
                ..Node::new(Op::GETELEMENTPTR, ty)
            },
            Form::Instruction(made @ Instruction { op, predicate, held, .. }) => Node {
                flags: made.flags.those(holds),
                predicate: *predicate,
                held: *held,
                effects: made.effects(),
                alignment_log2: made.alignment.unwrap_or(1).ilog2() as u8,
                ..Node::new(*op, ty)
            },
        };
        let bits = attempt.graph.bits(value).and_then(|bits| evaluate(bits, model).concrete()).map(|bits| bits.value);
        Line { node, operands: Vec::new(), bits, is_uniform: false, is_kept: false }
    }
}

impl Example {
    pub(super) fn new(attempt: &Attempt, run: &mut Execution, model: &Assignment) -> Example {
        let (graph, values) = (&attempt.graph, attempt.graph.reached([run.plan.root]));
        let line_of = |value: Value| values.iter().position(|&it| it == graph.resolve(value));
        let line = |&value: &Value| Line {
            operands: graph.operands(value).iter().filter_map(|&operand| line_of(operand)).collect(),
            ..Line::new(attempt, value, model)
        };
        let mut lines: Vec<Line> = values.iter().map(line).collect();
        for &(value, claim, answer) in &attempt.claims {
            let holds = evaluate(answer, model) == TRUE;
            let arguments = graph.reached([value]).into_iter().filter(|&it| matches!(graph.form(it), Form::Input(_)));
            match claim {
                Claim::Of(Builtin::OneUse) => line_of(value).into_iter().for_each(|line| lines[line].is_kept |= !holds),
                Claim::Of(Builtin::Uniform) => {
                    arguments.filter_map(line_of).for_each(|line| lines[line].is_uniform |= holds)
                }
                _ if claim.is_about_bits() => {
                    for (argument, line) in arguments.filter_map(|it| Some((it, line_of(it)?))) {
                        let is_integer = attempt.universe.types.int_width(graph.ty(argument)).is_some();
                        let bits = is_integer.then(|| evaluate(run.lane(argument, run.thread, 0).bits, model));
                        lines[line].bits = bits.and_then(Term::concrete).map(|bits| bits.value);
                    }
                }
                _ => {}
            }
        }
        Example { lines, stage: Stage::new(attempt, model) }
    }

    /// Makes it an example on a machine of this family.
    pub fn set_family(&mut self, family: Option<Target>) {
        self.stage.family = family;
    }

    pub fn variants(&self, types: &Types) -> Vec<Variant> {
        let is_number = |line: &Line| line.node.op == Op::ARGUMENT && types.int_width(line.node.ty).is_some();
        let constants = (0..self.lines.len()).filter(|&line| is_number(&self.lines[line])).map(Variant::Constant);
        [Variant::Plain, Variant::Flagged].into_iter().chain(constants).collect()
    }

    /// Lends a function that holds the example, and its root.
    pub fn on_arena<T>(
        &self,
        variant: Variant,
        types: &mut Types,
        body: impl FnOnce(&mut Analysed, ir::Value) -> T,
    ) -> T {
        let (mut function, mut stage, mut values) = (Function::default(), self.stage.clone(), Vec::new());
        let block = function.add_block();
        for (index, line) in self.lines.iter().enumerate() {
            let Node { op, ty, .. } = line.node;
            let operands: Vec<ir::Value> = line.operands.iter().map(|&operand| values[operand]).collect();
            let value = match op {
                Op::CONSTANT => function.constant(ty, line.bits.unwrap_or(0)),
                _ if variant == Variant::Constant(index) => function
                    .constant(ty, line.bits.unwrap_or(5 & patc_engine::semantics::mask(types.width(ty).unwrap_or(1)))),
                Op::POISON | Op::NULL => function.special(op, ty),
                Op::LANES => function.vector(ty, &operands),
                Op::ARGUMENT | Op::GLOBAL => {
                    let value = function.outside(Node { index: index as u32, ..line.node });
                    stage.uniform.extend(line.is_uniform.then_some(value));
                    stage.known.extend(line.bits.map(|bits| (value, bits)));
                    value
                }
                _ => {
                    let more = if variant == Variant::Flagged {
                        possible_flags(types, op, ty) - Flags::ORDERED
                    } else {
                        Flags::empty()
                    };
                    let value = function.append(block, Node { flags: line.node.flags | more, ..line.node });
                    function.set_operands(value, &operands);
                    value
                }
            };
            values.push(value);
        }
        let root = values[values.len() - 1];
        let kept = self.lines.iter().zip(&values).filter(|it| it.0.is_kept).map(|it| *it.1);
        let used: Vec<ir::Value> =
            kept.chain([root]).filter(|&value| types.size(function[value].ty).is_some()).collect();
        let user =
            function.append(block, Node { effects: Effects::MEMORY, ..Node::new(Op::OPAQUE, function[root].ty) });
        function.set_operands(user, &used);
        body(&mut Analysed::new(&mut function, types, &stage, &stage), root)
    }
}
