//! What LLVM 23 and 24 changed, [floats](super::floats) apart, and how LLVM 22 says the same.

use super::tokens::{Kind, Token, parts};
use crate::llvm::VERSION;

/// Starts a string attribute that carries, through our LLVM, an attribute on which no rewrite depends.
pub const CARRIER: &str = "\"patc-newer ";

/// Intrinsics that only got a new name: the newer one, less any overloaded types, and the ending that it gained.
const RENAMED: [(&str, &str); 1] = [("llvm.amdgcn.make.buffer.rsrc.", ".i64")];

const FAST_MATH_FLAGS: [&str; 8] = ["fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];

pub enum Change {
    /// This many tokens, and the text that means the same.
    Reworded(usize, String),
    /// New syntax with no older equal.
    Unknown,
}

/// The new syntax that starts at the first of these tokens.
pub fn at(tokens: &[Token]) -> Option<Change> {
    let [first, rest @ ..] = tokens else { return None };
    let next = rest.first().map_or("", |next| next.text);
    let reworded = match first.text {
        "denormal_fpenv" => arguments(rest).and_then(|modes| Some((modes.len() + 3, denormal_attributes(modes)?))),
        "noipa" | "nooutline" | "flatten" | "nofreeobj" => Some((1, format!("{CARRIER}{}\"", first.text))),
        "dead_on_return" if next == "(" => match arguments(rest) {
            Some([size]) if size.kind == Kind::Word => Some((4, format!("{CARRIER}dead_on_return({})\"", size.text))),
            _ => None,
        },
        "target_mem:" if ["none", "read", "write", "readwrite"].contains(&next) => {
            Some((2, format!("target_mem0: {next}, target_mem1: {next}")))
        }
        "\"uniform-work-group-size\"" if next != "=" => Some((1, format!("{}=\"true\"", first.text))),
        "sitofp" | "uitofp" => Some(without_fast_math(first, rest)?),
        // The byte types, such as `b8`.
        _ if first.kind == Kind::Word && first.text.starts_with('b') && first.number().is_some() => None,
        _ => return None,
    };
    Some(reworded.map_or(Change::Unknown, |(count, text)| Change::Reworded(count, text)))
}

/// The tokens between parentheses that enclose no others.
fn arguments<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let (open, rest) = tokens.split_first().filter(|(open, _)| open.text == "(")?;
    let end = rest.iter().position(|token| token.text == open.text || token.text == ")")?;
    (rest[end].text == ")").then(|| &rest[..end])
}

/// Each part is `OUTPUT|INPUT` or one mode for both, and that for `float` has a label.
fn denormal_attributes(modes: &[Token]) -> Option<String> {
    let mode = |token: &Token| match token.text {
        "ieee" => Some("ieee"),
        "dynamic" => Some("dynamic"),
        "preservesign" => Some("preserve-sign"),
        "positivezero" => Some("positive-zero"),
        _ => None,
    };
    let attribute = |part: &[Token]| {
        let (suffix, part) = if part.first()?.text == "float:" { ("-f32", &part[1..]) } else { ("", part) };
        let (output, input) = match part {
            [both] => (both, both),
            [output, bar, input] if bar.text == "|" => (output, input),
            _ => return None,
        };
        Some(format!("\"denormal-fp-math{suffix}\"=\"{},{}\"", mode(output)?, mode(input)?))
    };
    Some(parts(modes).map(attribute).collect::<Option<Vec<String>>>()?.join(" "))
}

/// The older attribute, in a list that states its denormal mode both ways.
pub fn second_denormal_mode<'t, 'a>(list: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    let older = list.iter().find(|token| token.text.starts_with("\"denormal-fp-math"))?;
    list.iter().any(|token| token.text == "denormal_fpenv").then_some(older)
}

/// Such flags only give the compiler freedom, so a cast is right without them.
fn without_fast_math(cast: &Token, rest: &[Token]) -> Option<(usize, String)> {
    let is_fast = |token: &Token| FAST_MATH_FLAGS.contains(&token.text);
    let flags = &rest[..rest.iter().take_while(|token| is_fast(token) || token.text == "nneg").count()];
    let kept = if flags.iter().all(is_fast) { "" } else { " nneg" };
    flags.iter().any(is_fast).then(|| (flags.len() + 1, format!("{}{kept}", cast.text)))
}

/// Our name for an intrinsic that has a new one.
pub fn older_intrinsic(name: &str) -> Option<&str> {
    RENAMED.iter().find_map(|(start, ending)| name.strip_suffix(ending).filter(|_| name.starts_with(start)))
}

/// Our spelling of a triple such as `amdgpu9.42-amd-amdhsa`, and its CPU unless it names a family of them.
pub fn older_triple(triple: &str) -> Option<(String, Option<String>)> {
    let (architecture, rest) = triple.split_at(triple.find('-').unwrap_or(triple.len()));
    let version = architecture.strip_prefix("amdgpu")?.split_once('.').filter(|(_, minor)| minor.len() > 1);
    Some((format!("amdgcn{rest}"), version.map(|(major, minor)| format!("gfx{major}{minor}"))))
}

/// The major version after `prefix` in a producer's name, if that is newer than ours.
pub fn newer_version(producer: &str, prefix: &str) -> Option<u32> {
    producer.split_once(prefix)?.1.split('.').next()?.parse().ok().filter(|&major| major > VERSION)
}

/// The first version of which every build reads the new float literals.
pub const NEW_FLOATS_SINCE: u32 = 24;
