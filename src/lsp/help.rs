//! Signatures and documentation, drawn from the language's own tables and from doc comments.

use super::document::Helper;
use lsp_types::{MarkupContent, MarkupKind};
use patc_dsl::builtins::{Builtin, Sort};
use patc_dsl::load::Source;
use patc_dsl::modifiers::{Family, Flags, Predicate};
use patc_dsl::ops::{Op, Traits};
use patc_dsl::scalar::Scalar;
use patc_dsl::signature::{Element, Lanes, Operand, Shape};

pub struct Help {
    /// One line of code.
    pub signature: String,
    /// Markdown.
    pub doc: String,
}

/// The forms that are in no table: each one's name, parameters and meaning.
pub const FORMS: [(&str, &str, &str); 8] = [
    (
        "address",
        "(base, offset)",
        "Matches a pointer as an object and a byte offset, through GEPs, casts, phis and selects.",
    ),
    ("based_on", "(object)", "Matches a pointer if every object that it may come from matches."),
    ("erase", "", "Removes the instruction."),
    ("fail", "", "Gives no result. A condition that needs the result is false, and a clause goes no further."),
    (
        "all",
        "(i in FIRST..END, condition)",
        "Whether the condition holds of each number, or with `v in p` on each edge of a phi.",
    ),
    (
        "any",
        "(i in FIRST..END, condition)",
        "Whether the condition holds of some number, or with `v in p` on some edge of a phi.",
    ),
    ("fold", "(i in FIRST..END, total = start, next)", "The last `next`, with `total` as the one before."),
    (
        "phi",
        "(v in p, value)",
        "A new phi, with `value` built on each edge of `p`. The pattern `phi(..)` matches any phi.",
    ),
];

const TRAITS: [(Traits, &str); 5] = [
    (Traits::COMMUTATIVE, "It matches with its first two operands in either order."),
    (Traits::READS, "It reads memory."),
    (Traits::WRITES, "It writes memory, or has another effect."),
    (Traits::CONVERGENT, "It is convergent."),
    (Traits::MATCH_ONLY, "A rule can match it, but not build it."),
];

fn listed(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| format!("`{}`", word.as_ref())).collect::<Vec<String>>().join(", ")
}

/// `ValueOrType` is "value or type".
fn sort(sort: Sort) -> String {
    format!("{sort:?}").replace("Or", " or ").to_lowercase()
}

/// Gives each open type of a signature a letter, and says what it stands for.
#[derive(Default)]
struct Letters {
    types: Vec<(Lanes, Element)>,
    legend: Vec<String>,
}

impl Letters {
    fn shape(&mut self, shape: &Shape) -> String {
        match *shape {
            Shape::Void => "void".to_owned(),
            Shape::Unmodelled => "_".to_owned(),
            Shape::Struct(ref fields) => {
                format!("{{{}}}", fields.iter().map(|field| self.shape(field)).collect::<Vec<String>>().join(", "))
            }
            Shape::Of(Lanes::Scalar, Element::Exactly(scalar)) => scalar.to_string(),
            Shape::Of(Lanes::Exactly(count), element) => {
                format!("vector({count}, {})", self.shape(&Shape::Of(Lanes::Scalar, element)))
            }
            Shape::Of(lanes, element) => self.letter(lanes, element),
        }
    }

    fn letter(&mut self, lanes: Lanes, element: Element) -> String {
        let known = self.types.iter().position(|ty| *ty == (lanes, element));
        let index = known.unwrap_or(self.types.len());
        let letter = "TUVWXYZ".get(index..=index).map_or(format!("T{index}"), str::to_owned);
        if known.is_none() {
            self.types.push((lanes, element));
            self.legend.push(format!("- `{letter}`: {}", open_type(lanes, element)));
        }
        letter
    }

    fn operand(&mut self, operand: &Operand) -> String {
        format!("{}{}", if operand.immediate { "const " } else { "" }, self.shape(&operand.shape))
    }
}

fn open_type(lanes: Lanes, element: Element) -> String {
    let lane = match element {
        Element::Exactly(scalar) => format!("`{scalar}`"),
        Element::Variable { class, .. } if class.is_all() => "any type".to_owned(),
        Element::Variable { class, .. } => class.nouns(),
    };
    match lanes {
        Lanes::Variable { vector_only: true, .. } => format!("a vector, with {lane} in each lane"),
        Lanes::Variable { .. } if lane != "any type" => format!("{lane}, or a vector of them"),
        _ => lane,
    }
}

impl Help {
    pub fn new(signature: impl Into<String>, doc: impl Into<String>) -> Help {
        Help { signature: signature.into(), doc: doc.into() }
    }

    pub fn markdown(all: &[Help]) -> MarkupContent {
        let parts: Vec<String> =
            all.iter().map(|help| format!("```pat\n{}\n```\n{}", help.signature, help.doc)).collect();
        MarkupContent { kind: MarkupKind::Markdown, value: parts.join("\n\n---\n") }
    }

    pub fn operation(op: Op) -> Help {
        let (signature, mut letters) = (op.signature(), Letters::default());
        let mut operands: Vec<String> = signature.operands.iter().map(|operand| letters.operand(operand)).collect();
        operands.extend(signature.rest.iter().map(|rest| format!("{}..", letters.operand(rest))));
        let result = letters.shape(&signature.result);
        let traits: Vec<&str> = TRAITS.iter().filter(|row| op.is(row.0)).map(|row| row.1).collect();
        let mut paragraphs = vec![letters.legend.join("\n"), traits.join(" ")];
        paragraphs.extend(op.family().map(|family| format!("Predicates: {}.", listed(family.words()))));
        paragraphs.extend((!op.flags().is_empty()).then(|| format!("Flags: {}.", listed(op.flags().words()))));
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        Help::new(format!("{}({}) -> {result}", op.name(), operands.join(", ")), paragraphs.join("\n\n"))
    }

    pub fn builtin(builtin: Builtin) -> Help {
        let info = builtin.info();
        let parameters: Vec<String> =
            info.parameters.iter().map(|(name, takes)| format!("{name}: {}", sort(*takes))).collect();
        Help::new(format!("{}({}) -> {}", info.name, parameters.join(", "), sort(info.result)), info.doc)
    }

    pub fn form(name: &str) -> Option<Help> {
        FORMS
            .iter()
            .find(|form| form.0 == name)
            .map(|(name, parameters, doc)| Help::new(format!("{name}{parameters}"), *doc))
    }

    pub fn helper(helper: Helper) -> Help {
        if helper.definition.is_param {
            return Help::new(format!("param {}", helper.definition.name.text), &helper.item.doc);
        }
        let (keyword, name) = (if helper.is_pattern { "pattern" } else { "def" }, &helper.definition.name.text);
        let parameters: Vec<&str> = helper.definition.parameters.iter().map(|name| name.text.as_str()).collect();
        Help::new(format!("{keyword} {name}({})", parameters.join(", ")), &helper.item.doc)
    }

    /// A file is described by the comment that opens it.
    pub fn file(source: &Source) -> Help {
        let opening =
            source.text.lines().map_while(|line| line.strip_prefix("//").filter(|rest| !rest.starts_with('/')));
        Help::new(&source.name, opening.map(str::trim).collect::<Vec<&str>>().join("\n"))
    }

    /// For a word that cannot be a variable.
    pub fn reserved(word: &str) -> Option<Help> {
        let doc = match word {
            "_" => "Matches anything.".to_owned(),
            "true" | "false" | "nan" | "null" | "poison" => "A constant.".to_owned(),
            "erase" => return Help::form(word),
            _ if Scalar::from_name(word).is_some() => "A type.".to_owned(),
            _ if Predicate::from_word(word).is_some() || Op::from_name(word).is_some() => {
                let has_it = |op: &Op| op.family().and_then(|family: Family| family.predicate(word)).is_some();
                format!("A predicate of {}.", listed(Op::all().filter(has_it).map(Op::name)))
            }
            _ => {
                let flag = Flags::from_word(word)?;
                let carriers = Op::all().filter(|op| !op.is_intrinsic() && op.flags().contains(flag));
                format!("A flag of {}.", listed(carriers.map(Op::name)))
            }
        };
        Some(Help::new(word, doc))
    }
}
