//! Syntax errors in a rule author's words, and where to go on reading after one.

use super::{Pair, Reader, Rule};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::modifiers::Flags;
use crate::scalar::Scalar;
use pest::error::{Error, ErrorVariant, InputLocation};

const ITEM_WORDS: [&str; 5] = ["rule", "def", "pattern", "param", "use"];

/// The spelling of a rule that only marks structure.
pub fn punctuation(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::arrow => "`=>`",
        Rule::equals => "`=`",
        Rule::colon => "`:`",
        Rule::comma => "`,`",
        Rule::open_paren => "`(`",
        Rule::close_paren => "`)`",
        Rule::close_bracket => "`]`",
        Rule::open_brace => "`{`",
        Rule::close_brace => "`}`",
        Rule::then_word => "`then`",
        Rule::else_word => "`else`",
        Rule::in_word => "`in`",
        Rule::from_word => "`from`",
        Rule::each_use_of => "`each use of`",
        _ => return None,
    })
}

/// Where an item's text ends. pest's own span takes in the comments that follow an optional part.
pub fn last_token_end(mut pair: Pair) -> usize {
    while let Some(last) = pair.clone().into_inner().next_back() {
        pair = last;
    }
    pair.as_span().end()
}

pub fn too_deep(at: Span) -> Diagnostic {
    Diagnostic::error(Span { end: at.start, ..at }, format!("this is nested more than {} deep", limits::NESTING))
        .help("name a part of it with `let`, `def` or `pattern`")
}

pub struct Fault {
    pub diagnostic: Diagnostic,
    pub item_name: Option<String>,
    /// The start of the next line that begins an item, or the end of the text.
    pub resume_at: usize,
}

/// Explains why the first item of `text` did not parse.
pub fn recover(error: &Error<Rule>, text: &str, reader: Reader) -> Fault {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let mut lines = text.split_inclusive(['\n', '\r']).scan(0, |offset, line| {
        *offset += line.len();
        Some((*offset - line.len(), line.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n'])))
    });
    let first = lines.find(|(_, line)| !line.is_empty() && !line.starts_with("//")).unwrap_or_default();
    let resume_at = lines.find(|(_, line)| ITEM_WORDS.contains(&word(line))).map_or(text.len(), |(start, _)| start);
    let after_keyword = first.1[word(first.1).len()..].trim_start();
    let item_name = ITEM_WORDS.contains(&word(first.1)).then(|| word(after_keyword).to_owned());
    let diagnostic = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => unexpected(text, at, positives, item_name.is_some(), reader),
        ErrorVariant::CustomError { .. } => too_deep(reader.between(first.0, first.0)),
    };
    Fault { diagnostic, item_name, resume_at }
}

fn word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

fn unexpected(text: &str, at: usize, wanted: &[Rule], in_item: bool, reader: Reader) -> Diagnostic {
    let (before, rest) = text.split_at(at);
    let token = match word(rest) {
        "" if rest.starts_with("=>") => "=>",
        "" => &rest[..rest.chars().next().map_or(0, char::len_utf8)],
        word => word,
    };
    let found = if token.is_empty() { "the end of the file".to_owned() } else { format!("`{}`", token.escape_debug()) };
    let span = match token {
        "" => reader.between(before.trim_end().len(), before.trim_end().len()),
        _ => reader.between(at, at + token.len()),
    };
    if !in_item {
        return Diagnostic::error(span, format!("expected `rule`, `def`, `pattern`, `param` or `use`, found {found}"))
            .suggest(token, ITEM_WORDS, "a rule is `rule NAME { PATTERN => RESULT }`, and a comment begins with `//`");
    }
    let mut expected: Vec<&str> = wanted.iter().filter_map(|&rule| describe(rule)).collect();
    expected.sort_unstable();
    expected.dedup();
    if expected.is_empty() {
        expected.push(likeliest(wanted));
    }
    if expected.contains(&"a pattern or expression") {
        expected.retain(|&words| words != "a name");
    }
    let expected = expected.join(" or ");
    Diagnostic::error(span, format!("expected {expected}, found {found}")).help(advice(before, token, &expected))
}

/// What to ask for where the parser wanted only parts that are optional, or that have no words of their own.
fn likeliest(wanted: &[Rule]) -> &'static str {
    match wanted.first() {
        Some(Rule::text) => "a string in quotes",
        Some(Rule::each_use_of) => "`each use of`",
        Some(Rule::from_word) => "`,` or `]`",
        Some(Rule::target | Rule::phase | Rule::phase_word | Rule::trusted) => "`{`",
        Some(Rule::infix | Rule::with | Rule::keyword | Rule::param_word) => "an operator or the next item",
        Some(Rule::modifiers) => "`(`",
        Some(Rule::label | Rule::word | Rule::set) => "the name of an operation",
        _ => "a pattern or expression",
    }
}

fn describe(rule: Rule) -> Option<&'static str> {
    match rule {
        Rule::term | Rule::items | Rule::arm | Rule::modifier | Rule::number => Some("a pattern or expression"),
        Rule::name | Rule::binder | Rule::field | Rule::callee | Rule::segment => Some("a name"),
        Rule::path => Some("a bundled name or a quoted path"),
        Rule::arguments | Rule::parameters => Some("`(`"),
        Rule::guard | Rule::binding | Rule::shared => Some("a clause"),
        Rule::EOI => Some("the next item"),
        Rule::from_word | Rule::each_use_of => None,
        rule => punctuation(rule),
    }
}

/// The likeliest slip, given the token that stopped the parser.
fn advice(before: &str, token: &str, expected: &str) -> String {
    let last_word = before.trim_end().rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let advice = match token {
        "," if before.contains("call(") => "an intrinsic is called by its name, as in `llvm.umin(x, y)`",
        "(" | "[" if before.ends_with(char::is_whitespace) => "a call's `(` or `[` touches its name",
        "&" | "^" | "~" => {
            "bitwise operations are calls, as in `and(a, b)` and `xor(a, -1)`; conditions join with `&&`"
        }
        "@" => "an intrinsic is written without `@`, as in `llvm.umin(x, y)`",
        "<" if before.trim_end().ends_with(':') => "a vector type is written `vector(4, i32)`",
        "}" if before.trim_end().ends_with(';') => "a result ends without `;`",
        "if" | "let" if before.contains("=>") && expected.contains("`}`") => "clauses go before the `=>`",
        "-" if expected.contains("`{`") => "a name may have `_`, and no `-`",
        _ if Flags::from_word(token).is_some() => "flags go in brackets, as in `add[nsw](x, y)`",
        _ if Scalar::from_name(last_word).is_some() && !word(token).is_empty() => {
            "a type follows its value, as in `x: i32`"
        }
        _ if expected.contains("`in`") && !before.contains("variable") => {
            "inside an expression, a `let` is `let NAME = VALUE in EXPRESSION`"
        }
        "%" => "names have no `%`",
        ">" if before.ends_with('-') => "the result follows `=>`",
        "\"" => "a string ends on the line where it begins",
        "#" | "*" => "a comment begins with `//`",
        _ if !token.is_ascii() => "outside comments and strings, a rule file is ASCII",
        _ if expected.contains("`=>`") => "a rule is `rule NAME { PATTERN if GUARD let NAME = VALUE => RESULT }`",
        _ if expected == "a name" && !word(token).is_empty() => "a name begins with a letter and is no keyword",
        _ => return format!("add {expected} before this"),
    };
    advice.to_owned()
}
