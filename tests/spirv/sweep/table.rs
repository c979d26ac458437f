//! Reads `operations.txt`, which describes its own format.

use crate::trial::{Number, Tolerance};
use std::fmt;

pub const TEXT: &str = include_str!("operations.txt");

const SEPARATORS: [char; 9] = [' ', ',', '(', ')', '{', '}', '<', '>', ';'];
const INTEGERS: [&str; 8] = ["i1", "i8", "i16", "i32", "i64", "i3", "i24", "i48"];
const FLOATS: [&str; 3] = ["half", "float", "double"];

/// A scalar, or a vector of so many lanes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type {
    pub lanes: Option<u32>,
    pub element: &'static str,
}

impl Type {
    pub fn elements() -> impl Iterator<Item = &'static str> {
        INTEGERS.into_iter().chain(FLOATS)
    }

    pub fn count(self) -> usize {
        self.lanes.unwrap_or(1) as usize
    }

    pub fn is_float(self) -> bool {
        FLOATS.contains(&self.element)
    }

    pub fn width(self) -> u32 {
        FLOATS
            .iter()
            .position(|&it| it == self.element)
            .map_or_else(|| self.element[1..].parse().unwrap(), |at| 16 << at)
    }

    pub fn of(self, element: &str) -> Type {
        Type { element: Type::elements().find(|&it| it == element).expect(element), ..self }
    }

    pub fn number(self, tolerance: Option<Tolerance>) -> Number {
        tolerance.filter(|_| self.is_float()).map_or(Number::Long, |tolerance| Number::Float(self.width(), tolerance))
    }

    /// The type that a word of the table stands for, in an operation on this one.
    fn named(self, word: &str) -> Option<Type> {
        let scalar = Type { lanes: None, ..self };
        match word {
            "T" => Some(self),
            "E" => Some(scalar),
            "I" => Some(self.of(&format!("i{}", self.width()))),
            _ if Type::elements().any(|it| it == word) => Some(scalar.of(word)),
            _ => word.strip_prefix('*').map(|element| self.of(element)),
        }
    }

    pub fn splat(self, constant: &str) -> String {
        self.lanes.map_or(constant.into(), |_| format!("splat ({} {constant})", self.element))
    }

    /// The code with each placeholder filled in.
    fn fill(self, code: &str) -> String {
        let (mut filled, mut last) = (String::new(), self);
        for piece in code.split_inclusive(SEPARATORS) {
            let word = piece.trim_end_matches(SEPARATORS);
            filled += &match (self.named(word), word.strip_prefix('#')) {
                (Some(ty), _) => {
                    last = ty;
                    ty.to_string()
                }
                (_, Some(constant)) => last.splat(constant),
                _ if word == "N" => self.count().to_string(),
                _ if word == "WIDTH" => last.splat(&self.width().to_string()),
                _ if word == "FAST" => "reassoc nnan ninf nsz arcp afn".into(),
                _ => word.into(),
            };
            filled += &piece[word.len()..];
        }
        filled
    }

    fn is_among(self, names: &str) -> bool {
        let (elements, shape) = names.split_once(':').unwrap_or((names, ""));
        let is_named = |name: &str| match name {
            "all" => true,
            "int" => !self.is_float(),
            "fp" => self.is_float(),
            "short" => self.is_float() && self.width() < 64,
            "plain" => !self.is_float() && matches!(self.width(), 8 | 16 | 32 | 64),
            _ => self.of(name) == self,
        };
        let has_shape = match shape {
            "" => true,
            "scalar" => self.lanes.is_none(),
            "vector" => self.lanes.is_some(),
            "native" => matches!(self.lanes, Some(2..=4)),
            "small" => matches!(self.lanes, None | Some(2..=4)),
            lanes => self.lanes == Some(lanes.parse().unwrap()),
        };
        has_shape && elements.split(',').any(is_named)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "<{lanes} x {}>", self.element),
            None => f.write_str(self.element),
        }
    }
}

/// A line of the table, at one type.
#[derive(Clone)]
pub struct Operation {
    pub domain: String,
    /// None: bit for bit.
    pub tolerance: Option<Tolerance>,
    pub is_refused: bool,
    pub result: Type,
    /// Instructions with `; ` between them, of which the last has no name and gives the result.
    pub code: String,
    pub definition: String,
}

/// One line for each alternative of its `[a|b]` groups, which are stepped through together.
fn alternatives(line: &str) -> Vec<String> {
    let pieces = Vec::from_iter(line.split(['[', ']']));
    let count = pieces.get(1).map_or(1, |group| group.split('|').count());
    let pick = |choice: usize| {
        let piece = |(at, &piece): (usize, &'_ &str)| match at % 2 {
            0 => piece.to_owned(),
            _ => piece.split('|').nth(choice).expect(line).to_owned(),
        };
        pieces.iter().enumerate().map(piece).collect()
    };
    (0..count).map(pick).collect()
}

/// Whether a conversion goes the way that its name says.
fn is_well_typed(code: &str, from: Type, to: Type) -> bool {
    match code.split(' ').next() {
        Some("trunc" | "fptrunc") => to.width() < from.width(),
        Some("zext" | "sext" | "fpext") => to.width() > from.width(),
        _ => true,
    }
}

fn instance(line: &str, ty: Type) -> Option<Operation> {
    let words = Vec::from_iter(line.split_whitespace());
    let [types, domain, check, result, code @ ..] = words.as_slice() else { panic!("too few columns in `{line}`") };
    if !ty.is_among(types) {
        return None;
    }
    let (result, code) = (ty.named(result).expect(line), ty.fill(&code.join(" ")));
    let (code, definition) = code.split_once(" == ").unwrap_or((&code, &code));
    let tolerance = match *check {
        "bits" | "refused" => None,
        "exact" => Some(Tolerance::Exact),
        "anyzero" => Some(Tolerance::AnyZero),
        "close" => Some(Tolerance::Close),
        "rough" => Some(Tolerance::Rough),
        _ => panic!("an unknown check in `{line}`"),
    };
    is_well_typed(code, ty, result).then(|| Operation {
        domain: domain.to_string(),
        tolerance,
        is_refused: *check == "refused",
        result,
        code: code.into(),
        definition: definition.into(),
    })
}

pub fn operations(ty: Type) -> Vec<Operation> {
    let joined = TEXT.replace("\n  ", " ");
    let lines = joined.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.flat_map(alternatives).filter_map(|line| instance(&line, ty)).collect()
}
