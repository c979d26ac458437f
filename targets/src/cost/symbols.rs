//! Evaluates the figures that LLVM leaves to the assembler.
//!
//! The registers of a function that calls an unknown one depend on the whole module. Its comments then hold expressions
//! such as `max(60, amdgpu.max_num_vgpr)`, over symbols that `.set` lines define.

use std::collections::HashMap;

/// The deepest nesting of calls in an expression. LLVM writes 3.
const NESTING: usize = 16;

pub struct Symbols<'a> {
    values: HashMap<&'a str, u64>,
    /// Accumulation registers come out of the vector registers on each CPU that has any, but for gfx908.
    one_register_file: bool,
}

impl<'a> Symbols<'a> {
    pub fn new(assembly: &'a str) -> Self {
        let is_gfx908 = |line: &str| line.starts_with("\t.amd") && line.contains("-gfx908");
        let mut symbols = Symbols { values: HashMap::new(), one_register_file: !assembly.lines().any(is_gfx908) };
        let definition = |line: &'a str| {
            let mut rest = line.strip_prefix("\t.set ")?;
            Some((word(&mut rest)?, rest.strip_prefix(", ")?))
        };
        let mut pending: Vec<(&str, &str)> = assembly.lines().filter_map(definition).collect();
        // A callee comes before its callers, and the module's maxima last, so this takes a few rounds.
        loop {
            let before = pending.len();
            pending.retain(|(name, text)| {
                symbols.evaluate(text).map(|value| symbols.values.insert(name, value)).is_none()
            });
            if pending.len() == before {
                return symbols;
            }
        }
    }

    /// The value of the expression that `text` begins with.
    pub fn evaluate(&self, mut text: &str) -> Option<u64> {
        let value = self.sum(&mut text, NESTING)?;
        (text.is_empty() || text.starts_with(' ')).then_some(value)
    }

    fn sum(&self, text: &mut &str, depth: usize) -> Option<u64> {
        let mut total = self.term(text, depth)?;
        while skip(text, "+") {
            total = total.checked_add(self.term(text, depth)?)?;
        }
        Some(total)
    }

    fn term(&self, text: &mut &str, depth: usize) -> Option<u64> {
        let name = word(text)?;
        if !skip(text, "(") {
            return name.parse().ok().or_else(|| self.values.get(name).copied());
        }
        let mut arguments = vec![self.sum(text, depth.checked_sub(1)?)?];
        while skip(text, ", ") {
            arguments.push(self.sum(text, depth - 1)?);
        }
        skip(text, ")").then_some(())?;
        match (name, &*arguments) {
            ("", &[inner]) => Some(inner),
            ("totalnumvgprs", &[accumulation @ 1..=u64::MAX, vector]) if self.one_register_file => {
                vector.checked_next_multiple_of(4)?.checked_add(accumulation)
            }
            ("max" | "totalnumvgprs", _) => arguments.into_iter().max(),
            _ => None,
        }
    }
}

fn skip(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

/// Takes a number, a name or a quoted name from the front of `text`.
fn word<'a>(text: &mut &'a str) -> Option<&'a str> {
    let end = match text.strip_prefix('"') {
        Some(quoted) => {
            let mut escaped = false;
            let closes = |letter: char| {
                let closes = letter == '"' && !escaped;
                escaped = letter == '\\' && !escaped;
                closes
            };
            quoted.find(closes)? + 2
        }
        None => text.find([' ', ',', '+', '(', ')']).unwrap_or(text.len()),
    };
    let (word, rest) = text.split_at(end);
    *text = rest;
    Some(word)
}

/// The waves that fit on one SIMD, given the text of LLVM's `occupancy(...)` and the values of its last two arguments.
pub fn occupancy(call: &str, [scalar, vector]: [u64; 2]) -> Option<u64> {
    let mut arguments = call.strip_prefix("occupancy(")?.split(", ").map(|argument| argument.parse::<u64>().ok());
    let mut next = || arguments.next().flatten();
    let (most_waves, granule, vector_registers, generation, otherwise) = (next()?, next()?, next()?, next()?, next()?);
    // Each of these counts of scalar registers that is exceeded costs one of ten waves. LLVM numbers gfx8 as 7.
    let steps: Option<&[u64]> = match generation {
        ..7 => Some(&[48, 56, 64, 72, 80]),
        7..9 => Some(&[80, 88, 100]),
        9.. => None,
    };
    let by_scalar = steps.map_or(most_waves, |steps| 10 - steps.iter().filter(|&&step| scalar > step).count() as u64);
    let by_vector = vector_registers / vector.max(1).checked_next_multiple_of(granule)?;
    Some(otherwise.min(most_waves).min(by_scalar).min(by_vector.max(1)))
}
