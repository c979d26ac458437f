//! How the original text said what our LLVM says otherwise.

use super::changes::CARRIER;
use super::floats::{Float, Literals, Spelling};
use super::items::Edit;
use super::tokens::{Kind, Token, Tokens};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Spellings {
    pub floats: FxHashMap<Float, String>,
    /// Whether the text's LLVM is known to read the new literals.
    pub has_new_floats: bool,
    /// By our name.
    pub globals: FxHashMap<String, String>,
    /// Each group's `#N`, by its [`group_key`].
    pub groups: FxHashMap<Vec<String>, String>,
}

impl Spellings {
    /// The edits that restore the floats, globals and attributes among tokens that our LLVM printed.
    pub fn restore(&self, tokens: &[Token]) -> Vec<Edit> {
        let mut literals = Literals::default();
        let mut original = |token: &Token| match (literals.read(token), token.kind) {
            (Some((float, spelling)), _) => {
                let is_outdated = spelling == Spelling::Old && self.has_new_floats;
                self.floats.get(&float).cloned().or_else(|| is_outdated.then(|| float.new_spelling()))
            }
            (_, Kind::Global) => self.globals.get(token.name()).cloned(),
            (_, Kind::String) => Some(token.text.strip_prefix(CARRIER)?.strip_suffix('"')?.to_owned()),
            _ => None,
        };
        tokens.iter().filter_map(|token| Some((token.span(), original(token)?))).collect()
    }
}

/// The attributes of `attributes #N = { … }`, in an order that does not depend on who printed them.
pub fn group_key(group: &str) -> Vec<String> {
    let (mut attributes, mut depth, mut previous) = (Vec::<String>::new(), 0, "");
    for token in Tokens::new(group).skip(4).filter(|token| token.text != "}") {
        let starts = depth == 0 && token.kind != Kind::Mark && previous != "=";
        match attributes.last_mut().filter(|_| !starts) {
            Some(attribute) => *attribute += &format!(" {}", token.text),
            None => attributes.push(token.text.to_owned()),
        }
        depth += isize::from(token.opens()) - isize::from(token.closes());
        previous = token.text;
    }
    attributes.sort_unstable();
    attributes
}
