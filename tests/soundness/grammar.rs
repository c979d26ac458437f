//! Random rules: a shape with a result that is right in part of the world, under conditions from the whole grammar.

use crate::shapes::{SHAPES, Shape};
use fastrand::Rng;

const BINARY: [&str; 13] =
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"];
const PREDICATES: [&str; 6] = ["eq", "ne", "ult", "uge", "slt", "sgt"];
const NUMBERS: [i64; 16] = [0, 1, 1, -1, 2, 3, 4, 7, 8, 9, 15, 16, 24, 31, 32, 255];

/// In `body`, `$T` and its like stand for types, as in a [`Shape`].
pub struct Rule {
    pub text: String,
    pub body: String,
}

fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

fn flag(rng: &mut Rng, op: &str) -> &'static str {
    match op {
        "add" | "sub" | "mul" | "shl" => pick(rng, &["", "", "nuw", "nsw"]),
        "udiv" | "sdiv" | "lshr" | "ashr" => pick(rng, &["", "", "exact"]),
        "or" => pick(rng, &["", "disjoint"]),
        _ => "",
    }
}

fn call(op: &str, flag: &str, a: &str, b: &str) -> String {
    if flag.is_empty() { format!("{op}({a}, {b})") } else { format!("{op}[{flag}]({a}, {b})") }
}

/// Writes expressions over the names that a pattern binds.
struct Writer<'a> {
    rng: &'a mut Rng,
    /// Integers of one type. `c` is a constant, and `n` a number.
    names: Vec<&'static str>,
    /// What `width` and `lanes` are asked of.
    subject: &'static str,
}

impl Writer<'_> {
    fn name(&mut self) -> &'static str {
        pick(self.rng, &self.names)
    }

    fn literal(&mut self) -> String {
        NUMBERS[self.rng.usize(..NUMBERS.len())].to_string()
    }

    fn value(&mut self, depth: u32) -> String {
        let (op, inner) = (pick(self.rng, &BINARY), depth.saturating_sub(1));
        match self.rng.u8(..if depth == 0 { 1 } else { 12 }) {
            0 => self.name().to_owned(),
            1..=4 => call(op, flag(self.rng, op), &self.value(inner), &self.value(inner)),
            5 | 6 => call(op, flag(self.rng, op), &self.value(inner), &self.number(inner)),
            7 => format!(
                "select(icmp[{}]({}, {}), {}, {})",
                pick(self.rng, &PREDICATES),
                self.name(),
                self.literal(),
                self.value(inner),
                self.name()
            ),
            8 => format!(
                "{}({})",
                pick(self.rng, &["freeze", "llvm.ctpop", "llvm.bitreverse", "known_zero", "known_one"]),
                self.value(inner)
            ),
            9 => {
                call(pick(self.rng, &["llvm.umin", "llvm.smax", "llvm.uadd.sat"]), "", &self.value(inner), self.name())
            }
            10 => format!("(if {} then {} else {})", self.condition(inner), self.value(inner), self.name()),
            _ => format!("twice({}, {})", self.value(inner), self.rng.u8(..3)),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let has_constant = self.names.contains(&"c");
        match self.rng.u8(..if depth == 0 { 6 } else { 8 }) {
            0 if has_constant => format!("{}(c)", pick(self.rng, &["unsigned", "signed", "log2"])),
            1 if has_constant => "n".to_owned(),
            2 => format!("{}({})", pick(self.rng, &["width", "width", "lanes", "store_size", "size_of"]), self.subject),
            3 if !self.names.is_empty() => {
                format!("{}({})", pick(self.rng, &["max_unsigned", "min_signed", "sign_bits"]), self.name())
            }
            6 | 7 => {
                format!("({} {} {})", self.number(0), pick(self.rng, &["+", "-", "*", "/", "%", ">>"]), self.number(0))
            }
            _ => self.literal(),
        }
    }

    fn pattern(&mut self) -> String {
        match self.rng.u8(..6) {
            0 => "const _".to_owned(),
            1 => self.literal(),
            2 if self.names.contains(&"c") => "n".to_owned(),
            2 | 3 => self.name().to_owned(),
            4 => format!("({} | {})", self.literal(), self.name()),
            _ => format!("{}(_, _)", pick(self.rng, &BINARY)),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let (inner, order) = (depth.saturating_sub(1), pick(self.rng, &["<", "<=", ">", "==", "!="]));
        let first = if self.names.is_empty() { 7 } else { 0 };
        match self.rng.u8(first..if depth == 0 { 9 } else { 12 }) {
            0 => format!("{} is {}", self.name(), self.pattern()),
            1 => format!("{} is {}", self.value(1), self.pattern()),
            2 => {
                let op = pick(self.rng, &BINARY);
                format!("{op}({}, {}) is {op}(_, _)", self.name(), self.name())
            }
            3 => format!("{} {} {}", self.value(inner), pick(self.rng, &["==", "!="]), self.literal()),
            4 => format!("{} == {}", self.value(1), self.name()),
            5 => format!(
                "{}({})",
                pick(self.rng, &["non_zero", "non_negative", "is_power_of_two", "one_use"]),
                self.name()
            ),
            6 => format!("multiple_of({}, {})", self.name(), self.rng.u8(..5)),
            7 | 8 => format!("{} {order} {}", self.number(inner), self.number(0)),
            9 => format!("!({})", self.condition(inner)),
            _ => format!("({} {} {})", self.condition(inner), pick(self.rng, &["&&", "||"]), self.condition(inner)),
        }
    }
}

/// A random tree of integer operations on `x`, `y` and `c`, as a pattern, as a result and as instructions.
#[derive(Default)]
struct Tree {
    body: String,
    count: usize,
    names: Vec<&'static str>,
}

impl Tree {
    fn grow(&mut self, rng: &mut Rng, depth: u32) -> [String; 3] {
        if depth == 0 {
            let name = pick(rng, &["x", "y", "c"]);
            let is_new = !self.names.contains(&name);
            self.names.extend(is_new.then_some(name));
            let pattern = if is_new && name == "c" { "const c" } else { name };
            return [
                pattern.to_owned(),
                name.to_owned(),
                if name == "c" { "$c".to_owned() } else { format!("%{name}") },
            ];
        }
        let depths = [depth - 1, rng.u32(..depth)];
        let ([a, b], op) = (depths.map(|depth| self.grow(rng, depth)), pick(rng, &BINARY));
        let (written, hidden) = (flag(rng, op), flag(rng, op));
        self.count += 1;
        let present = if written.is_empty() { hidden } else { written };
        self.body += &format!("%t{} = {op} {present} $T {}, {}\n", self.count, a[2], b[2]);
        [call(op, written, &a[0], &b[0]), call(op, "", &a[1], &b[1]), format!("%t{}", self.count)]
    }
}

/// What every generated file begins with.
pub const DEFS: &str = "def twice(v, k) = if k == 0 then v else twice(add(v, v), k - 1)\n";

pub fn rule(rng: &mut Rng, name: &str) -> Rule {
    let (pattern, nearly_right, body, names, subject) = if rng.bool() {
        let (mut tree, depth) = (Tree::default(), rng.u32(1..3));
        let [pattern, spelt, root] = tree.grow(rng, depth);
        let subject = tree.names[0];
        (pattern, format!("xor(xor({spelt}, 1), 1)"), format!("{}ret $T {root}", tree.body), tree.names, subject)
    } else {
        let Shape { pattern, results, body, names, subject } = SHAPES[rng.usize(..SHAPES.len())];
        let number = [1, 3, 3, 4, 7, 8, 15, 24, 32, 64][rng.usize(..10)].to_string();
        let [pattern, result, body] = [pattern, pick(rng, results), body].map(|text| text.replace("$K", &number));
        (pattern, result, body, names.to_vec(), subject)
    };
    let (has_constant, gives_integer) = (names.contains(&"c"), body.contains("ret $T"));
    let mut writer = Writer { rng, names, subject };
    let mut clauses = String::new();
    if has_constant {
        clauses += &format!(" let n = unsigned(c) + {}", writer.rng.u8(..2));
    }
    for _ in 0..[0, 0, 1, 1, 2][writer.rng.usize(..5)] {
        clauses += &format!(" if {}", writer.condition(2));
    }
    // A condition that the prover misjudges sends the engine to a result that nobody has checked.
    let result = match writer.rng.u8(..if gives_integer && !writer.names.is_empty() { 6 } else { 1 }) {
        0 | 1 => nearly_right,
        2 => writer.value(2),
        3 => format!("if {} then {} else {nearly_right}", writer.condition(1), writer.value(1)),
        _ => format!("if {} then {nearly_right} else {}", writer.condition(1), writer.value(1)),
    };
    Rule { text: format!("rule {name} {{ {pattern}{clauses} => {result} }}\n"), body }
}
