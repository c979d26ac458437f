//! Finds the few rules worth trying on a case, with the automaton that the rewriter uses.

use super::symbols::{Form, Symbol, Symbols};
use patc_dsl::Number;
use patc_dsl::ops::Op;
use patc_dsl::rules::Rule;
use patc_engine::automaton::{Automaton, Code};
use patc_engine::ir::{Function, Natural, Node, Type, Types, Value};
use rustc_hash::FxHashMap;

/// The most rules tried on one case, so that thousands of rules of one shape take linear time.
const MOST_TRIED: usize = 64;

/// The first and the last of `rules`, up to [`MOST_TRIED`] in all.
fn ends(rules: &[u32]) -> impl Iterator<Item = u32> {
    let (first, rest) = rules.split_at(rules.len().min(MOST_TRIED / 2));
    first.iter().chain(&rest[rest.len().saturating_sub(MOST_TRIED / 2)..]).copied()
}

pub struct Candidates {
    automaton: Automaton,
    types: Types,
    function: Function,
}

impl Candidates {
    pub fn new(rules: &[Rule]) -> Candidates {
        let types = Types::new(Box::new(Natural));
        Candidates { automaton: Automaton::new(rules), types, function: Function::default() }
    }

    /// The rules before `end` whose shape fits at `root`, in load order. Of too many, the first and the last.
    pub fn at(&mut self, symbols: &Symbols, root: Symbol, end: usize) -> Vec<usize> {
        self.function.clear();
        let ty = self.types.int(32);
        let root = self.mirror(symbols, root, ty, &mut FxHashMap::default());
        let (code, mut found) = (Code { function: &self.function, types: &self.types, is_sketch: true }, Vec::new());
        self.automaton.search(code, root, |rules| {
            found.extend(ends(&rules[..rules.partition_point(|&rule| (rule as usize) < end)]));
        });
        found.sort_unstable();
        found.dedup();
        ends(&found).map(|rule| rule as usize).collect()
    }

    /// It makes a sketch, so one type serves for all.
    fn mirror(&mut self, symbols: &Symbols, symbol: Symbol, ty: Type, seen: &mut FxHashMap<Symbol, Value>) -> Value {
        if let Some(&value) = seen.get(&symbol) {
            return value;
        }
        let value = match &symbols[symbol] {
            Form::Instruction(instruction) => {
                let operands: Vec<Value> =
                    instruction.operands.iter().map(|&operand| self.mirror(symbols, operand, ty, seen)).collect();
                let predicate = instruction.predicate.and_then(|predicate| symbols.predicate(predicate));
                self.function.draft(Node { predicate, ..Node::new(instruction.op, ty) }, &operands)
            }
            Form::Number(number) => {
                self.function.constant(ty, (number & Number::from(u32::MAX)).try_into().unwrap_or_default())
            }
            Form::Truth(truth) => self.function.constant(ty, (*truth).into()),
            _ if symbols.is_constant(symbol) => self.function.constant(ty, 0),
            _ => self.function.outside(Node::new(Op::OPAQUE, ty)),
        };
        seen.insert(symbol, value);
        value
    }
}
