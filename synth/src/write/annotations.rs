//! The types that a pattern has to state, each at one place.

use crate::evaluate::takes_words;
use crate::sketch::{Class, Freedom, Role, Sketch, Strictness};
use crate::term::{Operation, Term};
use crate::typing::{are_tied, element};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_dsl::signature::{self, Element};

pub struct Annotations(Vec<(Term, String)>);

/// Values of the pattern whose lane types its operations make agree.
#[derive(Default)]
struct Group {
    members: Vec<Term>,
    /// What those operations say of that type.
    said: Vec<(Op, Element)>,
}

fn groups(sketch: &Sketch) -> Vec<Group> {
    let named = sketch.source.parts().into_iter().filter(|part| matches!(part, Term::Param(_) | Term::Op(_)));
    let mut groups: Vec<Group> = named.map(|part| Group { members: vec![part.clone()], said: Vec::new() }).collect();
    let find = |groups: &[Group], term: &Term| groups.iter().position(|group| group.members.contains(term));
    for instruction in sketch.matched() {
        let op = instruction.operation().map_or(Op::OPAQUE, |operation| operation.op);
        let operands = instruction.children().iter().enumerate().map(|(index, operand)| (Some(index), operand));
        let places: Vec<(Option<usize>, &Term)> = operands.chain([(None, &instruction)]).collect();
        for &(place, term) in &places {
            for &(_, other) in places.iter().filter(|other| are_tied(op, place, other.0)) {
                if let Some((a, b)) = find(&groups, term).zip(find(&groups, other)).filter(|(a, b)| a != b) {
                    let gone = groups.remove(a.max(b));
                    groups[a.min(b)].members.extend(gone.members);
                    groups[a.min(b)].said.extend(gone.said);
                }
            }
            if let Some(group) = find(&groups, term) {
                groups[group].said.extend(element(op, place).map(|element| (op, element)));
            }
        }
    }
    groups
}

/// A type with exactly these lanes.
pub fn exact_type(scalar: Option<Scalar>, lanes: Option<u32>) -> Option<String> {
    match (scalar, lanes) {
        (_, Some(lanes)) => Some(format!("vector({lanes}, {})", scalar.map_or("_".to_owned(), |it| it.to_string()))),
        (Some(Scalar::Int(width)), None) => Some(format!("int({width})")),
        (scalar, None) => scalar.map(|it| it.to_string()),
    }
}

/// Whether a `bitcast` that keeps the lanes in the example would also match one that does not.
pub fn may_change_lanes(sketch: &Sketch, operation: &Operation) -> bool {
    let classes = || {
        [sketch.class_of(&operation.operands[0]), Some(operation.class)]
            .into_iter()
            .flatten()
            .map(|it| sketch.classes[it])
    };
    operation.op == Op::BITCAST
        && classes().any(|class| class.freedom == Freedom::Free)
        && classes().all(|class| class.scalar.width() == sketch.classes[operation.class].scalar.width())
}

impl Group {
    /// Where its type is best written: at a variable, else at a constant, else at the outermost instruction.
    fn spokesman(&self, sketch: &Sketch) -> &Term {
        let rank = |term: &&Term| match term {
            Term::Param(param) => (usize::from(sketch.params[*param].role == Role::Constant), *param),
            _ => (2, usize::MAX - term.size()),
        };
        self.members.iter().min_by_key(rank).unwrap_or(&self.members[0])
    }

    fn lanes(&self, sketch: &Sketch) -> Option<u32> {
        match self.spokesman(sketch) {
            Term::Param(param) => sketch.params[*param].lanes,
            term => term.operation().and_then(|operation| operation.lanes),
        }
    }

    /// What has to be said of the group's type, beside that it equals another's.
    fn constraint(&self, sketch: &Sketch, Class { scalar, freedom }: Class) -> Option<String> {
        let is_word =
            self.said.iter().any(|&(op, element)| takes_words(op) && matches!(element, Element::Variable { .. }));
        let is_kind_said = self
            .said
            .iter()
            .any(|said| matches!(said.1, Element::Variable { class, .. } if class == signature::Class::of(scalar)));
        let is_exact = self.said.iter().any(|said| matches!(said.1, Element::Exactly(_)));
        let is_reinterpreted = self.said.iter().any(|said| said.0 == Op::BITCAST);
        match (freedom, sketch.strictness) {
            (Freedom::Aggregate, _) => None,
            _ if is_exact => None,
            (Freedom::Free, _) if is_word => Some("(int(32) | int(64))".to_owned()),
            (Freedom::Free, Strictness::Lanes) => exact_type(None, self.lanes(sketch)),
            (Freedom::Free, strictness) if !is_kind_said && (strictness == Strictness::Kinds || is_reinterpreted) => {
                match scalar {
                    Scalar::Int(_) => Some("(int(_) | vector(_, int(_)))".to_owned()),
                    Scalar::Float(_) => Some("(half | bfloat | float | double)".to_owned()),
                    Scalar::Pointer(_) => Some("ptr(_)".to_owned()),
                }
            }
            (Freedom::Free, _) => None,
            (_, Strictness::Lanes) => exact_type(Some(scalar), self.lanes(sketch)),
            _ if is_word => exact_type(Some(scalar), None),
            _ => Some(scalar.to_string()),
        }
    }
}

impl Annotations {
    pub fn new(sketch: &Sketch) -> Annotations {
        let groups = groups(sketch);
        let class_of = |group: &Group| sketch.class_of(&group.members[0]).unwrap_or_default();
        let (mut annotations, mut shared) = (Vec::new(), Vec::new());
        for group in &groups {
            let class = class_of(group);
            let mut parts = Vec::from_iter(group.constraint(sketch, sketch.classes[class]));
            let peers = groups.iter().filter(|other| class_of(other) == class);
            // A type variable binds the lanes too.
            let is_shared =
                peers.clone().count() > 1 && { peers }.all(|other| other.lanes(sketch) == group.lanes(sketch));
            if is_shared && sketch.classes[class].freedom == Freedom::Free {
                if !shared.contains(&class) {
                    shared.push(class);
                }
                let number = shared.iter().position(|&other| other == class).unwrap_or(0);
                parts.insert(
                    0,
                    ["T", "U", "V"].get(number).map_or_else(|| format!("T{number}"), |&name| name.to_owned()),
                );
            }
            if !parts.is_empty() {
                annotations.push((group.spokesman(sketch).clone(), format!("({})", parts.join(" @ "))));
            }
        }
        Annotations(annotations)
    }

    pub fn of(&self, term: &Term) -> Option<&str> {
        self.0.iter().find(|annotated| annotated.0 == *term).map(|annotated| &*annotated.1)
    }
}
