//! A rule in the making.

use crate::function::Function;
use crate::term::{ClassId, Operation, ParamId, Pick, Term};
use patc_dsl::scalar::Scalar;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Freedom {
    /// Any integer, or any float, like the example's.
    Free,
    /// The example's type, for now.
    Pinned,
    /// An operation takes no other type, or nothing in the pattern could say which.
    Fixed,
    /// Not a lane at all, but a struct or an array.
    Aggregate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Class {
    /// The lane type in the example.
    pub scalar: Scalar,
    pub freedom: Freedom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// Any value, or poison.
    Variable,
    /// A variable that guards may ask about, so that a sample gives its value as it does a constant's.
    Guarded,
    Constant,
    /// A constant of the result that has no expression yet.
    Hole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Param {
    pub class: ClassId,
    pub role: Role,
    /// A constant's bits in the example.
    pub example: Option<u128>,
    /// Its lanes in the example.
    pub lanes: Option<u32>,
    /// All lanes of a wave agree on it in the example.
    pub is_uniform: bool,
}

impl Param {
    pub fn new(class: ClassId, role: Role) -> Param {
        Param { class, role, example: None, lanes: None, is_uniform: false }
    }
}

/// How much a rule's types say beyond its classes, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Strictness {
    #[default]
    Loose,
    /// A free class is said to be an integer or a float, where a pointer would match too.
    Kinds,
    /// Each value has the example's lanes.
    Lanes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sketch {
    pub classes: Vec<Class>,
    /// Some may be in no term.
    pub params: Vec<Param>,
    /// The options of each predicate or operation that is left open.
    pub choices: Vec<Vec<Pick>>,
    pub source: Term,
    pub guards: Vec<Term>,
    pub target: Term,
    /// Conditions that the analyses prove of the example's instructions. They are no part of the rule.
    pub known: Vec<Term>,
    pub strictness: Strictness,
}

impl Sketch {
    pub fn new(classes: Vec<Class>, params: Vec<Param>, source: Term, target: Term) -> Sketch {
        let (choices, guards, known, strictness) = Default::default();
        Sketch { classes, params, choices, source, guards, target, known, strictness }
    }

    pub fn add_param(&mut self, param: Param) -> Term {
        self.params.push(param);
        Term::Param(self.params.len() - 1)
    }

    /// The class of what only ever has this type.
    pub fn fixed_class(&mut self, scalar: Scalar) -> ClassId {
        let wanted = Class { scalar, freedom: Freedom::Fixed };
        self.classes.iter().position(|&class| class == wanted).unwrap_or_else(|| {
            self.classes.push(wanted);
            self.classes.len() - 1
        })
    }

    /// `None` for a number, a condition or a type.
    pub fn class_of(&self, term: &Term) -> Option<ClassId> {
        class_of(term, &self.params)
    }

    pub fn scalar_of(&self, term: &Term) -> Option<Scalar> {
        Some(self.classes[self.class_of(term)?].scalar)
    }

    /// The classes of the parts of a term.
    pub fn classes_in(&self, term: &Term) -> Vec<ClassId> {
        let mut classes: Vec<ClassId> = term.parts().into_iter().filter_map(|part| self.class_of(part)).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }

    /// The pattern's parameters that have one of these roles.
    pub fn params_with(&self, roles: &[Role]) -> Vec<ParamId> {
        self.source.params().into_iter().filter(|&param| roles.contains(&self.params[param].role)).collect()
    }

    /// Whether a term is settled when the rule matches, and so becomes no instruction.
    pub fn is_constant(&self, term: &Term) -> bool {
        match term {
            Term::Param(param) => matches!(self.params[*param].role, Role::Constant | Role::Hole),
            Term::Op(operation) => operation.operands.iter().all(|operand| self.is_constant(operand)),
            Term::Call(Function::If, parts) => parts[1..].iter().all(|part| self.is_constant(part)),
            _ => true,
        }
    }

    /// The pattern's instructions, each after its operands.
    pub fn matched(&self) -> Vec<Term> {
        self.source.parts().into_iter().filter(|part| part.operation().is_some()).cloned().collect()
    }

    /// The instructions that the result adds.
    pub fn built(&self) -> Vec<Term> {
        let is_new =
            |part: &&Term| part.operation().is_some() && !self.is_constant(part) && !self.source.contains(part);
        self.target.parts().into_iter().filter(is_new).cloned().collect()
    }

    /// The pattern's instructions that nothing uses once the rule has fired, from the root down.
    pub fn dying(&self) -> Vec<Term> {
        let (matched, mut dying) = (self.matched(), Vec::new());
        for instruction in matched.iter().rev() {
            let mut users = matched.iter().filter(|user| user.children().contains(instruction));
            let is_shared = instruction.operation().is_some_and(|operation| operation.is_shared);
            if !is_shared && !self.target.contains(instruction) && users.all(|user| dying.contains(user)) {
                dying.push(instruction.clone());
            }
        }
        dying
    }

    /// The sketch with the first of its results, if it chooses between two that are alike in cost.
    pub fn with_first_result(&self) -> Sketch {
        match &self.target {
            Term::Call(Function::If, parts) => Sketch { target: parts[1].clone(), ..self.clone() },
            _ => self.clone(),
        }
    }

    /// Applies one change to the pattern, the guards and the result.
    pub fn changed(&self, mut change: impl FnMut(&Term) -> Term) -> Sketch {
        let (source, target) = (change(&self.source), change(&self.target));
        let [guards, known] = [&self.guards, &self.known].map(|terms| terms.iter().map(&mut change).collect());
        Sketch { source, target, guards, known, ..self.clone() }
    }

    pub fn replaced(&self, from: &Term, to: &Term) -> Sketch {
        self.changed(|term| term.replaced(from, to))
    }

    /// Changes one instruction wherever it is named.
    pub fn with_edited(&self, instruction: &Term, edit: impl FnOnce(&mut Operation)) -> Sketch {
        let Some(mut operation) = instruction.operation().cloned() else { return self.clone() };
        edit(&mut operation);
        self.replaced(instruction, &operation.into())
    }

    /// The literal that a constant is in the example.
    pub fn example_of(&self, param: ParamId) -> Option<Term> {
        let Param { class, example, .. } = self.params[param];
        Some(Term::literal(class, self.classes[class].scalar, example?))
    }

    /// The sketch with each constant as the example has it.
    pub fn with_literals(&self) -> Sketch {
        self.changed(|term| {
            term.rewritten(&mut |part| if let Term::Param(param) = part { self.example_of(*param) } else { None })
        })
    }

    /// The sketch with the classes that are `from` now `to`.
    pub fn with_freedom(&self, from: Freedom, to: Freedom) -> Sketch {
        let mut sketch = self.clone();
        sketch.classes.iter_mut().filter(|class| class.freedom == from).for_each(|class| class.freedom = to);
        sketch
    }

    /// Whether the pattern binds every parameter of a term.
    pub fn binds(&self, term: &Term) -> bool {
        let bound = self.source.params();
        term.params().iter().all(|param| bound.contains(param))
    }

    /// Makes the variables that guards ask about `Guarded`, and no others.
    pub fn with_guarded_marked(mut self) -> Sketch {
        let is_asked = |term: &Term| matches!(term, Term::Call(function, _) if !function.is_about_code() && *function != Function::If);
        let questions = self.guards.iter().chain([&self.target]).flat_map(Term::parts).filter(|part| is_asked(part));
        let subjects = questions.flat_map(Term::children).filter(|child| matches!(child, Term::Param(_) | Term::Op(_)));
        let asked: Vec<ParamId> = subjects.flat_map(Term::params).collect();
        for (id, param) in self.params.iter_mut().enumerate() {
            if matches!(param.role, Role::Variable | Role::Guarded) {
                param.role = if asked.contains(&id) { Role::Guarded } else { Role::Variable };
            }
        }
        self
    }
}

pub fn class_of(term: &Term, params: &[Param]) -> Option<ClassId> {
    match term {
        Term::Param(param) => Some(params[*param].class),
        Term::Fit(class, _) | Term::Float(class, _) | Term::Poison(class) | Term::Verbatim(class, _) => Some(*class),
        Term::Op(operation) => Some(operation.class),
        Term::Call(Function::KnownZero | Function::KnownOne, arguments) => class_of(&arguments[0], params),
        Term::Call(Function::If, parts) => class_of(&parts[1], params),
        _ => None,
    }
}
