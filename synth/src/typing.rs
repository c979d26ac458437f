//! Sorts the values of a sketch into classes: two share a class only if an operation makes their types agree.

use crate::function::Function;
use crate::sketch::{Class, Freedom, Param, Role, Sketch, class_of};
use crate::term::{ClassId, Operation, Term};
use patc_dsl::ops::Op;
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::signature::{self, Element, Shape};
use patc_dsl::syntax::Operator;
use rustc_hash::FxHashMap;

/// What an operation's signature says of the lane type of an operand, or with `None` of the result.
pub fn element(op: Op, operand: Option<usize>) -> Option<Element> {
    let signature = op.signature();
    let shape = match operand {
        Some(index) => &signature.operands.get(index)?.shape,
        None => &signature.result,
    };
    if let Shape::Of(_, element) = shape { Some(*element) } else { None }
}

/// Whether the signature makes two places of an operation agree.
pub fn are_tied(op: Op, a: Option<usize>, b: Option<usize>) -> bool {
    matches!(element(op, a), Some(tie @ Element::Variable { .. }) if Some(tie) == element(op, b))
}

/// Makes terms whose classes merge as operations tie them.
#[derive(Default)]
pub struct Typer {
    /// `None` until something says what kind of lane it is.
    classes: Vec<Option<Class>>,
    merged_into: Vec<ClassId>,
    pub params: Vec<Param>,
}

impl Typer {
    pub fn class(&mut self, class: Option<Class>) -> ClassId {
        self.classes.push(class);
        self.merged_into.push(self.merged_into.len());
        self.merged_into.len() - 1
    }

    pub fn fixed(&mut self, scalar: Scalar) -> ClassId {
        self.class(Some(Class { scalar, freedom: Freedom::Fixed }))
    }

    pub fn param(&mut self, role: Role) -> Term {
        let class = self.class(None);
        self.params.push(Param::new(class, role));
        Term::Param(self.params.len() - 1)
    }

    fn find(&self, mut class: ClassId) -> ClassId {
        while self.merged_into[class] != class {
            class = self.merged_into[class];
        }
        class
    }

    pub fn unify(&mut self, a: ClassId, b: ClassId) {
        let (a, b) = (self.find(a), self.find(b));
        let firmness = |class: ClassId| self.classes[class].map(|class| class.freedom as u8);
        let (kept, gone) = if firmness(a) >= firmness(b) { (a, b) } else { (b, a) };
        self.merged_into[gone] = kept;
    }

    pub fn class_of(&self, term: &Term) -> Option<ClassId> {
        class_of(term, &self.params)
    }

    /// A term as an IR value, with its class: a number or a condition becomes a constant.
    pub fn value(&mut self, term: Term) -> (Term, ClassId) {
        match self.class_of(&term) {
            Some(class) => (term, class),
            None => {
                let class = self.class(None);
                (Term::fit(class, term), class)
            }
        }
    }

    /// Two terms as IR values of one class.
    pub fn alike(&mut self, a: Term, b: Term) -> [Term; 2] {
        let ((a, first), (b, second)) = (self.value(a), self.value(b));
        self.unify(first, second);
        [a, b]
    }

    pub fn operation(&mut self, mut operation: Operation) -> Term {
        let mut places = vec![(None, operation.class)];
        for (index, operand) in operation.operands.iter_mut().enumerate() {
            let (value, class) = self.value(operand.clone());
            *operand = value;
            places.push((Some(index), class));
        }
        for &(place, class) in &places {
            let example = |scalar: Scalar| Some(Class { scalar, freedom: Freedom::Free });
            let said = match element(operation.op, place) {
                Some(Element::Exactly(scalar)) => self.fixed(scalar),
                Some(Element::Variable { class: signature::Class::FLOAT, .. }) => {
                    self.class(example(Scalar::Float(Format::Float)))
                }
                Some(Element::Variable { class: signature::Class::POINTER, .. }) => {
                    self.class(example(Scalar::Pointer(0)))
                }
                _ => class,
            };
            self.unify(class, said);
            for &(_, other) in places.iter().filter(|other| are_tied(operation.op, place, other.0)) {
                self.unify(class, other);
            }
        }
        operation.into()
    }

    pub fn call(&mut self, function: Function, mut arguments: Vec<Term>) -> Term {
        let is_tied = matches!(
            function,
            Function::Operator(Operator::Equal | Operator::NotEqual)
                | Function::If
                | Function::MaskedZero
                | Function::MaskedOne
                | Function::NeverWraps
        );
        if is_tied
            && let [.., a, b] = &mut *arguments
            && self.class_of(a).or(self.class_of(b)).is_some()
        {
            [*a, *b] = self.alike(a.clone(), b.clone());
        }
        Term::Call(function, arguments.into())
    }

    /// Gives a sketch of this typer's terms its parameters and its final classes.
    pub fn finish(mut self, mut sketch: Sketch) -> Sketch {
        let (source, target) = (sketch.source.clone(), sketch.target.clone());
        [sketch.source, sketch.target] = self.alike(source, target);
        self.tie_loose_classes(&sketch.source);
        let mut classes: Vec<Class> = Vec::new();
        let mut numbers: FxHashMap<ClassId, ClassId> = FxHashMap::default();
        let finals: Vec<ClassId> = (0..self.classes.len())
            .map(|old| {
                let root = self.find(old);
                let class = self.classes[root].unwrap_or(Class { scalar: Scalar::Int(32), freedom: Freedom::Free });
                *numbers.entry(root).or_insert_with(|| {
                    let same = classes.iter().position(|&other| other == class && class.freedom == Freedom::Fixed);
                    same.unwrap_or_else(|| {
                        classes.push(class);
                        classes.len() - 1
                    })
                })
            })
            .collect();
        renumbered(&Sketch { classes, params: self.params, ..sketch }, |old| finals[old])
    }

    /// A class that the pattern lacks follows one that has its type in the example, or else keeps that type.
    fn tie_loose_classes(&mut self, source: &Term) {
        let parts = source.parts().into_iter();
        let in_source: Vec<ClassId> = parts.filter_map(|part| Some(self.find(self.class_of(part)?))).collect();
        for loose in 0..self.classes.len() {
            let Some(class) = self.classes[loose].filter(|class| class.freedom == Freedom::Pinned) else { continue };
            if self.find(loose) != loose || in_source.contains(&loose) {
                continue;
            }
            match in_source.iter().find(|&&other| self.classes[other] == Some(class)) {
                Some(&other) => self.merged_into[loose] = other,
                None => self.classes[loose] = Some(Class { freedom: Freedom::Fixed, ..class }),
            }
        }
    }

    /// A term of another sketch, with classes of its own but for the parameters and the instructions in `seen`.
    fn adopt(&mut self, term: &Term, old: &Sketch, seen: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(adopted) = seen.get(term) {
            return adopted.clone();
        }
        let children = term.children().iter().map(|child| self.adopt(child, old, seen)).collect();
        match in_class(term.with_children(children), |class| self.class(Some(pinned(old.classes[class])))) {
            Term::Op(operation) => {
                let adopted = self.operation(Operation::clone(&operation));
                seen.insert(term.clone(), adopted.clone());
                adopted
            }
            Term::Call(function, arguments) => self.call(function, arguments.to_vec()),
            leaf => leaf,
        }
    }
}

fn pinned(class: Class) -> Class {
    if class.freedom == Freedom::Aggregate { class } else { Class { freedom: Freedom::Pinned, ..class } }
}

/// The term with another class of its own. Those of its parts stay.
fn in_class(term: Term, new: impl FnOnce(ClassId) -> ClassId) -> Term {
    match term {
        Term::Type(class) => Term::Type(new(class)),
        Term::Fit(class, number) => Term::Fit(new(class), number),
        Term::Float(class, bits) => Term::Float(new(class), bits),
        Term::Poison(class) => Term::Poison(new(class)),
        Term::Verbatim(class, text) => Term::Verbatim(new(class), text),
        Term::Op(operation) => Operation { class: new(operation.class), ..Operation::clone(&operation) }.into(),
        other => other,
    }
}

/// The sketch with every value moved to another class.
pub fn renumbered(sketch: &Sketch, new: impl Fn(ClassId) -> ClassId) -> Sketch {
    let mut moved = sketch.changed(|term| term.mapped(&mut |part| in_class(part, &new)));
    moved.params.iter_mut().for_each(|param| param.class = new(param.class));
    moved
}

/// The same example, in as many classes as its operations allow, each pinned to the example's type.
pub fn retyped(sketch: &Sketch) -> Sketch {
    let (mut typer, mut seen) = (Typer::default(), FxHashMap::default());
    for param in &sketch.params {
        let class = typer.class(Some(pinned(sketch.classes[param.class])));
        typer.params.push(Param { class, ..*param });
    }
    let adopted = sketch.changed(|term| typer.adopt(term, sketch, &mut seen));
    typer.finish(adopted)
}
