//! What a rule calls its values.

use crate::sketch::{Role, Sketch};
use crate::term::{ClassId, Pick, Term};
use patc_dsl::ops::Op;

#[derive(Clone, Default)]
pub struct Names {
    /// The best names to speak of a type by come first.
    terms: Vec<(Term, String)>,
    pub choices: Vec<String>,
}

/// What an instruction's value is.
fn noun(op: Op) -> &'static str {
    match op {
        Op::ADD | Op::FADD => "sum",
        Op::SUB | Op::FSUB => "difference",
        Op::MUL | Op::FMUL => "product",
        Op::UDIV | Op::SDIV | Op::FDIV => "quotient",
        Op::UREM | Op::SREM | Op::FREM => "rest",
        Op::AND => "masked",
        Op::OR => "joined",
        Op::XOR => "flipped",
        Op::SHL => "up",
        Op::LSHR | Op::ASHR => "down",
        Op::ICMP | Op::FCMP => "test",
        Op::SELECT => "choice",
        Op::ZEXT | Op::SEXT | Op::FPEXT => "wide",
        Op::TRUNC | Op::FPTRUNC => "narrow",
        Op::BITCAST | Op::SITOFP | Op::UITOFP | Op::FPTOSI | Op::FPTOUI => "cast",
        _ => "inner",
    }
}

impl Names {
    pub fn new(sketch: &Sketch) -> Names {
        let mut names = Names::default();
        let is_read = |&param: &usize| {
            let param = Term::Param(param);
            sketch.source.uses_of(&param) > 1
                || sketch.guards.iter().chain([&sketch.target]).any(|it| it.contains(&param))
        };
        let in_order = |roles: &[Role]| {
            let (read, unread): (Vec<usize>, Vec<usize>) = sketch.params_with(roles).into_iter().partition(is_read);
            [read, unread].concat().into_iter().map(Term::Param).collect::<Vec<Term>>()
        };
        let mut letters = ["x", "y", "z", "w", "u", "v"].into_iter().cycle();
        for variable in in_order(&[Role::Variable, Role::Guarded]) {
            let is_condition =
                sketch.source.any(&|part| part.operands_of(Op::SELECT).is_some_and(|it| it[0] == variable));
            names.add(&variable, if is_condition { "cond" } else { letters.next().unwrap_or("x") });
        }
        let constants = in_order(&[Role::Constant]);
        let letters: &[&str] = if constants.len() == 1 { &["c"] } else { &["a", "b", "c", "d", "e", "f"] };
        for (constant, letter) in constants.iter().zip(letters.iter().cycle()) {
            names.add(constant, letter);
        }
        for instruction in sketch.matched() {
            let op = instruction.operation().filter(|it| it.label.is_none()).map_or(Op::OPAQUE, |it| it.op);
            names.add(&instruction, if instruction == sketch.source { "whole" } else { noun(op) });
        }
        for options in &sketch.choices {
            let stems = if let Pick::Op(_) = options[0] { ["op", "step"] } else { ["p", "q"] };
            let stem = stems.into_iter().find(|stem| !names.is_taken(stem)).unwrap_or(stems[0]);
            names.choices.push(names.fresh(stem));
        }
        names
    }

    fn is_taken(&self, name: &str) -> bool {
        self.terms.iter().map(|named| &named.1).chain(&self.choices).any(|taken| taken == name)
    }

    fn fresh(&self, stem: &str) -> String {
        let numbered = (2..).map(|number: usize| format!("{stem}{number}"));
        [stem.to_owned()].into_iter().chain(numbered).find(|name| !self.is_taken(name)).unwrap_or_default()
    }

    /// Names a term `stem`, with a number if that is taken.
    pub fn add(&mut self, term: &Term, stem: &str) -> String {
        let name = self.fresh(stem);
        self.terms.push((term.clone(), name.clone()));
        name
    }

    pub fn of(&self, term: &Term) -> Option<&str> {
        self.terms.iter().find(|named| named.0 == *term).map(|named| &*named.1)
    }

    /// A value of the pattern that has this class.
    pub fn in_class(&self, sketch: &Sketch, class: ClassId) -> Option<&str> {
        let is_one = |term: &Term| sketch.class_of(term) == Some(class) && sketch.source.contains(term);
        self.terms.iter().find(|named| is_one(&named.0)).map(|named| &*named.1)
    }
}
