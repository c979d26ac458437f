//! What each kernel costs without and with the rules, read from the comments that LLVM puts in AMDGPU assembly.

mod symbols;

use std::collections::HashMap;
use symbols::Symbols;

const HEADINGS: [&str; 7] = ["function", "scratch", "LDS", "VGPRs", "SGPRs", "occupancy", "vector instructions"];

/// A figure for each heading after the first. A function that is no kernel has no LDS or occupancy of its own.
type Costs = [Option<u64>; HEADINGS.len() - 1];

#[derive(Default)]
struct Function<'a> {
    name: &'a str,
    /// Its `; KEY: VALUE` comments.
    notes: HashMap<&'a str, &'a str>,
    vector_instructions: u64,
}

impl Function<'_> {
    fn costs(&self, symbols: &Symbols) -> Costs {
        let figure = |key: &str| symbols.evaluate(self.notes.get(key)?);
        let occupancy = || {
            let registers = [figure("NumSGPRsForWavesPerEU")?, figure("NumVGPRsForWavesPerEU")?];
            symbols::occupancy(self.notes.get("Occupancy")?, registers)
        };
        [
            figure("ScratchSize"),
            figure("LDSByteSize"),
            figure("TotalNumVgprs").or_else(|| figure("NumVgprs")),
            figure("TotalNumSgprs"),
            figure("Occupancy").or_else(occupancy),
            Some(self.vector_instructions),
        ]
    }
}

/// Each function's name and costs, in the assembly's order.
fn read(assembly: &str) -> Vec<(&str, Costs)> {
    let mut functions: Vec<Function> = Vec::new();
    for line in assembly.lines() {
        if let Some(name) = line.strip_prefix("\t.type\t").and_then(|rest| rest.strip_suffix(",@function")) {
            functions.push(Function { name, ..Function::default() });
        } else if let Some(function) = functions.last_mut() {
            function.vector_instructions += u64::from(line.starts_with("\tv_"));
            function.notes.extend(line.strip_prefix("; ").and_then(|note| note.split_once(": ")));
        }
    }
    // An alias is typed as a function too, but has no figures.
    functions.retain(|function| function.notes.contains_key("ScratchSize"));
    let symbols = Symbols::new(assembly);
    functions.iter().map(|function| (function.name, function.costs(&symbols))).collect()
}

fn change(before: Option<u64>, after: Option<u64>) -> String {
    let show = |figure: Option<u64>| figure.map_or("-".to_owned(), |figure| figure.to_string());
    if before.or(after).is_none() { show(None) } else { format!("{} -> {}", show(before), show(after)) }
}

/// A table with a row for each function, from two assemblies of one module.
pub fn compare(before_assembly: &str, after_assembly: &str) -> String {
    let (before, after) = (read(before_assembly), read(after_assembly));
    let mut unpaired: HashMap<&str, Costs> = after.iter().copied().collect();
    let mut pairs: Vec<_> = before.iter().map(|&(name, old)| (name, old, unpaired.remove(name))).collect();
    // LLVM's own passes can keep a function on one side only.
    pairs.extend(after.iter().filter_map(|&(name, _)| Some((name, Costs::default(), Some(unpaired.remove(name)?)))));

    let mut rows = vec![HEADINGS.map(str::to_owned).to_vec()];
    for (name, old, new) in pairs {
        let changes = old.into_iter().zip(new.unwrap_or_default()).map(|(old, new)| change(old, new));
        rows.push([name.to_owned()].into_iter().chain(changes).collect());
    }
    let widths: [usize; HEADINGS.len()] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    // `format!` cannot pad past 65,535, and a name can be longer.
    let padding = |row: &[String], column: usize| " ".repeat(widths[column] - row[column].chars().count());
    let line = |row: &Vec<String>| {
        let figures: String =
            (1..row.len()).map(|column| format!("  {}{}", padding(row, column), row[column])).collect();
        format!("{}{}{figures}\n", row[0], padding(row, 0))
    };
    rows.iter().map(line).collect()
}
