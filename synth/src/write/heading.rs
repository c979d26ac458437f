//! A rule's name and its doc comment.

use crate::sketch::Sketch;
use crate::term::Term;

#[derive(Clone, Default)]
pub struct Heading {
    /// With none, the rule is named for its operations.
    pub name: Option<String>,
    pub is_for_amdgpu: bool,
}

/// The operation without the prefix of an intrinsic, or what it is known as.
fn short_name(term: &Term) -> Option<String> {
    let operation = term.operation()?;
    let literal = |index: usize| operation.operands.get(index).and_then(Term::as_integer);
    let name = match operation.op.name() {
        "xor" if literal(1) == Some(-1) => "not",
        "sub" if literal(0) == Some(0) => "neg",
        name => name.trim_start_matches("llvm.").trim_start_matches("amdgcn."),
    };
    Some(name.replace('.', "_"))
}

/// The root's operation and the distinct ones of its operands, among `instructions`.
fn outline(term: &Term, instructions: &[Term]) -> Vec<String> {
    let operands = term.children().iter().filter(|operand| instructions.contains(operand));
    let mut inner: Vec<String> = operands.filter_map(short_name).collect();
    inner.dedup();
    short_name(term).into_iter().chain(inner).collect()
}

fn phrase(outline: &[String]) -> String {
    let quoted: Vec<String> = outline.iter().map(|name| format!("`{name}`")).collect();
    if quoted.len() == 1 { quoted.concat() } else { format!("{} of {}", quoted[0], quoted[1..].join(" and ")) }
}

impl Heading {
    pub(super) fn name(&self, sketch: &Sketch) -> String {
        let source = outline(&sketch.source, &sketch.matched());
        let result = match short_name(&sketch.target).filter(|_| sketch.built().contains(&sketch.target)) {
            Some(name) => name,
            None if sketch.is_constant(&sketch.target) => "constant".to_owned(),
            None => "operand".to_owned(),
        };
        self.name.clone().unwrap_or_else(|| match &source[..] {
            [root, operands @ ..] if !operands.is_empty() => format!("{root}_of_{}", operands.join("_")),
            _ => format!("{}_to_{result}", source.concat()),
        })
    }

    pub(super) fn doc(&self, sketch: &Sketch) -> String {
        let (built, source) = (sketch.built(), phrase(&outline(&sketch.source, &sketch.matched())));
        let result = match &sketch.target {
            target if built.contains(target) => phrase(&outline(target, &built)),
            target if sketch.is_constant(target) => "a constant".to_owned(),
            _ => "a value that is there already".to_owned(),
        };
        let (before, after) = (sketch.dying().len(), built.len());
        let counts = match before.saturating_sub(after) {
            0 => String::new(),
            1 => ", which saves an instruction".to_owned(),
            saved => format!(", which saves up to {saved} instructions"),
        };
        format!("/// Turns {source} into {result}{counts}.\n")
    }
}
