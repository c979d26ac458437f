//! The types that an operation takes and gives. The checker and the engine both read this one form.
//!
//! A type is a number of lanes and an element, and a signature may leave either open. It is written
//! `OPERAND... -> RESULT`, each as `[LANES*]ELEMENT`:
//!
//! | part | written |
//! |---|---|
//! | lanes | nothing: a scalar; `4`; `L0`: a scalar or any vector; `V0`: any vector |
//! | element | `i32`, `float`, `p3`; or `I0`, `F0`, `P0`, `C0`, `A0`: any integer, float, pointer, integer or pointer, type |
//!
//! The digit numbers the variable. `{a,b}` is a struct, `void` no value and `?` a type that rules cannot build.
//! An operand ending in `!` must be a constant. The last may end in `...`: it then stands for any number, each typed alone.

use crate::scalar::Scalar;

/// The most variables of either sort in one signature.
pub const VARIABLES: usize = 8;

bitflags::bitflags! {
    /// The kinds of element that a variable admits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Class: u8 {
        const INT = 1;
        const FLOAT = 2;
        const POINTER = 4;
        /// Aggregates, `void`, and whatever else is no lane.
        const OTHER = 8;
    }
}

impl Class {
    pub fn of(scalar: Scalar) -> Class {
        match scalar {
            Scalar::Int(_) => Class::INT,
            Scalar::Float(_) => Class::FLOAT,
            Scalar::Pointer(_) => Class::POINTER,
        }
    }

    /// Its kinds of lane, as in "an integer or a pointer".
    pub fn nouns(self) -> String {
        let nouns = [(Class::INT, "an integer"), (Class::FLOAT, "a float"), (Class::POINTER, "a pointer")];
        nouns.iter().filter(|noun| self.contains(noun.0)).map(|noun| noun.1).collect::<Vec<&str>>().join(" or ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    Scalar,
    Exactly(u32),
    Variable { index: usize, vector_only: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Exactly(Scalar),
    Variable { index: usize, class: Class },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Of(Lanes, Element),
    Struct(Vec<Shape>),
    Void,
    Unmodelled,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub shape: Shape,
    pub immediate: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub operands: Vec<Operand>,
    /// What may follow the fixed operands.
    pub rest: Option<Operand>,
    pub result: Shape,
}

impl Signature {
    pub fn parse(text: &str) -> Signature {
        let (operands, result) = text.split_once("->").unwrap_or((text, "?"));
        let mut signature = Signature { operands: Vec::new(), rest: None, result: shape(result.trim()) };
        for word in operands.split_whitespace() {
            let operand = Operand { shape: shape(word.trim_end_matches(['.', '!'])), immediate: word.contains('!') };
            if word.ends_with("...") {
                signature.rest = Some(operand);
            } else {
                signature.operands.push(operand);
            }
        }
        signature
    }

    pub fn operand(&self, index: usize) -> Option<&Operand> {
        self.operands.get(index).or(self.rest.as_ref())
    }

    pub fn takes(&self, count: usize) -> bool {
        count == self.operands.len() || count > self.operands.len() && self.rest.is_some()
    }
}

fn shape(word: &str) -> Shape {
    if let Some(fields) = word.strip_prefix('{') {
        return Shape::Struct(fields.trim_end_matches('}').split(',').map(shape).collect());
    }
    let (count, lane) = word.split_once('*').unwrap_or(("", word));
    match (lanes(count), element(lane)) {
        (Some(lanes), Some(element)) => Shape::Of(lanes, element),
        _ if word == "void" => Shape::Void,
        _ => Shape::Unmodelled,
    }
}

fn variable(digits: &str) -> Option<usize> {
    digits.parse().ok().filter(|&index| index < VARIABLES)
}

fn lanes(word: &str) -> Option<Lanes> {
    match word.split_at_checked(1) {
        None => Some(Lanes::Scalar),
        Some((sort @ ("L" | "V"), digits)) => {
            Some(Lanes::Variable { index: variable(digits)?, vector_only: sort == "V" })
        }
        Some(_) => word.parse().ok().map(Lanes::Exactly),
    }
}

fn element(word: &str) -> Option<Element> {
    let (sort, digits) = word.split_at_checked(1)?;
    let class = match sort {
        "I" => Class::INT,
        "F" => Class::FLOAT,
        "P" => Class::POINTER,
        "C" => Class::INT | Class::POINTER,
        "A" => Class::all(),
        "p" => return Some(Element::Exactly(Scalar::Pointer(digits.parse().ok()?))),
        _ => return Scalar::from_name(word).map(Element::Exactly),
    };
    Some(Element::Variable { index: variable(digits)?, class })
}
