//! Reads and runs straight-line integer functions, keeping track of poison and undefined behaviour.

use patc_dsl::modifiers::{Family, Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::semantics::{self, Bits, Concrete, Lane, Operation, mask};
use std::collections::HashMap;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub struct Ty {
    pub width: u32,
    pub lanes: Option<u32>,
}

impl Ty {
    pub fn count(self) -> usize {
        self.lanes.unwrap_or(1) as usize
    }

    /// As it is written in an intrinsic's name.
    pub fn suffix(self) -> String {
        format!("{}i{}", self.lanes.map_or(String::new(), |lanes| format!("v{lanes}")), self.width)
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "<{lanes} x i{}>", self.width),
            None => write!(f, "i{}", self.width),
        }
    }
}

/// The bits of each lane, or `None` for poison.
pub type Value = Vec<Option<u128>>;

enum Operand {
    Name(String),
    Constant(Value),
}

struct Instruction {
    name: String,
    op: Op,
    flags: Flags,
    predicate: Option<Predicate>,
    operands: Vec<(Ty, Operand)>,
    /// The width that a cast gives.
    to: Option<u32>,
}

pub struct Function {
    pub text: String,
    pub name: String,
    result: (Ty, Operand),
    parameters: Vec<(Ty, String)>,
    body: Vec<Instruction>,
}

/// The words of a line, last first. Of the punctuation, only `<` is kept.
struct Words(Vec<String>);

impl Words {
    fn of(line: &str) -> Words {
        let line = line.replace('<', " < ").replace([',', '(', ')', '>', '{', '='], " ");
        Words(line.split_whitespace().rev().map(str::to_owned).collect())
    }

    fn next(&mut self) -> String {
        self.0.pop().unwrap()
    }

    fn next_if<T>(&mut self, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        read(self.0.last()?).inspect(|_| self.0.truncate(self.0.len() - 1))
    }

    fn skip(&mut self, word: &str) -> bool {
        self.0.pop_if(|next| next == word).is_some()
    }

    fn ty(&mut self) -> Option<Ty> {
        let lanes = match &self.0[..] {
            [.., x, lanes, _] if x == "x" => lanes.parse().ok(),
            _ => None,
        };
        self.0.truncate(self.0.len() - lanes.map_or(0, |_| 3));
        self.next_if(|word| word.strip_prefix('i')?.parse().ok()).map(|width| Ty { width, lanes })
    }

    /// A lane of a constant vector, with its type.
    fn lane(&mut self) -> Option<u128> {
        let ty = self.ty().unwrap();
        self.constant(ty)[0]
    }

    fn constant(&mut self, ty: Ty) -> Value {
        let lane = match self.next().as_str() {
            "<" => return (0..ty.count()).map(|_| self.lane()).collect(),
            "splat" => self.lane(),
            "poison" => None,
            "true" => Some(1),
            "false" | "zeroinitializer" => Some(0),
            digits => Some(digits.parse().unwrap_or_else(|_| digits.parse::<i128>().unwrap() as u128)),
        };
        vec![lane.map(|bits| bits & mask(ty.width)); ty.count()]
    }

    /// An operand, which has the type `before` unless it says otherwise.
    fn operand(&mut self, before: Option<Ty>) -> (Ty, Operand) {
        let ty = self.ty().or(before).unwrap();
        let name = self.next_if(|word| word.starts_with('%').then(|| word.to_owned()));
        (ty, name.map_or_else(|| Operand::Constant(self.constant(ty)), Operand::Name))
    }

    fn instruction(mut self) -> Instruction {
        let (name, mut op) = (self.next(), self.next());
        if op == "call" {
            self.ty();
            op = self.next()[1..].rsplit_once('.').unwrap().0.to_owned();
        }
        let flags = std::iter::from_fn(|| self.next_if(Flags::from_word)).collect();
        let predicate = self.next_if(|word| Family::Integer.predicate(word));
        let mut operands: Vec<(Ty, Operand)> = Vec::new();
        while !self.0.is_empty() && !self.skip("to") {
            operands.push(self.operand(operands.last().map(|before| before.0)));
        }
        let to = self.ty().map(|ty| ty.width);
        Instruction { name, op: Op::from_name(&op).unwrap(), flags, predicate, operands, to }
    }
}

impl Function {
    pub fn all_in(module: &str) -> Vec<Function> {
        module.split("define ").skip(1).map(|rest| Function::read(rest.split_once('}').unwrap().0)).collect()
    }

    fn read(text: &str) -> Function {
        let mut lines: Vec<Words> = text.lines().map(Words::of).collect();
        let (mut last, mut head) = (lines.pop().unwrap(), lines.remove(0));
        assert!(last.skip("ret") && head.ty().is_some(), "{text}");
        let name = head.next();
        let parameters = std::iter::from_fn(|| Some((head.ty()?, head.next()))).collect();
        let body = lines.into_iter().map(Words::instruction).collect();
        Function { text: text.to_owned(), name, result: last.operand(None), parameters, body }
    }

    pub fn parameters(&self) -> impl Iterator<Item = Ty> {
        self.parameters.iter().map(|parameter| parameter.0)
    }

    pub fn result_type(&self) -> Ty {
        self.result.0
    }

    /// `None` for undefined behaviour. `frozen` is what `freeze` makes of poison; without it, that gives `None` too.
    pub fn run(&self, inputs: &[Value], frozen: Option<u128>) -> Option<Value> {
        let names = self.parameters.iter().map(|parameter| parameter.1.as_str());
        let mut values: HashMap<&str, Value> = names.zip(inputs.iter().cloned()).collect();
        let read = |operand: &Operand, values: &HashMap<&str, Value>| match operand {
            Operand::Name(name) => values[name.as_str()].clone(),
            Operand::Constant(value) => value.clone(),
        };
        for instruction in &self.body {
            let operands: Vec<Value> = instruction.operands.iter().map(|it| read(&it.1, &values)).collect();
            values.insert(&instruction.name, instruction.run(&operands, frozen)?);
        }
        Some(read(&self.result.1, &values))
    }
}

impl Instruction {
    fn run(&self, operands: &[Value], frozen: Option<u128>) -> Option<Value> {
        let at = |lanes: &Value, index: Option<u128>| *lanes.get(index? as usize)?;
        match (self.op, operands) {
            (Op::FREEZE, [value]) => value.iter().map(|lane| lane.or(frozen).map(Some)).collect(),
            (Op::EXTRACTELEMENT, [vector, index]) => Some(vec![at(vector, index[0])]),
            (Op::SHUFFLEVECTOR, [left, right, mask]) => {
                Some(mask.iter().map(|&index| at(&[&left[..], right].concat(), index)).collect())
            }
            (Op::INSERTELEMENT, [vector, lane, index]) => {
                let mut vector = vector.clone();
                match index[0].and_then(|index| vector.get_mut(index as usize)) {
                    Some(written) => *written = lane[0],
                    None => vector.fill(None),
                }
                Some(vector)
            }
            _ => (0..operands.iter().map(Vec::len).max()?).map(|lane| self.run_lane(operands, lane)).collect(),
        }
    }

    fn run_lane(&self, operands: &[Value], index: usize) -> Option<Option<u128>> {
        let lane = |((ty, _), value): (&(Ty, Operand), &Value)| {
            let bits = value[index % value.len()];
            Lane { bits: Concrete::literal(ty.width, bits.unwrap_or(0)), poison: Concrete::truth(bits.is_none()) }
        };
        let lanes: Vec<Lane<Concrete>> = self.operands.iter().zip(operands).map(lane).collect();
        let from = self.operands[usize::from(self.op == Op::SELECT)].0.width;
        let [from, to] = [from, self.to.unwrap_or(if self.op == Op::ICMP { 1 } else { from })].map(Scalar::Int);
        let operation = Operation { op: self.op, flags: self.flags, predicate: self.predicate, from, to };
        let outcome = semantics::apply(operation, &lanes).unwrap();
        (!outcome.undefined.holds()).then(|| (!outcome.lane.poison.holds()).then_some(outcome.lane.bits.value))
    }
}
