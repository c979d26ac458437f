//! The figures of a function, and the tables of them that the text and the page share.

use super::study::{Effect, Row, distinct};
use patc_targets::cost::{Change, Cost};

pub struct Figure {
    pub heading: &'static str,
    /// Its name in JSON.
    pub key: &'static str,
    pub of: fn(&Cost) -> Option<u64>,
}

pub const VECTOR: Figure = Figure { heading: "vector", key: "vector", of: |cost| Some(cost.instructions.vector) };
const SCALAR: Figure = Figure { heading: "scalar", key: "scalar", of: |cost| Some(cost.instructions.scalar) };
const WEIGHTED: Figure =
    Figure { heading: "weighted vector", key: "weighted_vector", of: |cost| Some(cost.weighted.vector) };
pub const VGPRS: Figure = Figure { heading: "VGPRs", key: "vgprs", of: |cost| cost.vgprs };
pub const SGPRS: Figure = Figure { heading: "SGPRs", key: "sgprs", of: |cost| cost.sgprs };
pub const SCRATCH: Figure = Figure { heading: "scratch", key: "scratch", of: |cost| cost.scratch };
pub const LDS: Figure = Figure { heading: "LDS", key: "lds", of: |cost| cost.lds };
pub const OCCUPANCY: Figure = Figure { heading: "occupancy", key: "occupancy", of: |cost| cost.occupancy };

pub const FIGURES: [Figure; 12] = [
    VECTOR,
    SCALAR,
    Figure { heading: "memory", key: "memory", of: |cost| Some(cost.instructions.memory) },
    WEIGHTED,
    Figure { heading: "weighted scalar", key: "weighted_scalar", of: |cost| Some(cost.weighted.scalar) },
    Figure { heading: "weighted memory", key: "weighted_memory", of: |cost| Some(cost.weighted.memory) },
    Figure { heading: "code bytes", key: "code_bytes", of: |cost| cost.code_bytes },
    VGPRS,
    SGPRS,
    SCRATCH,
    LDS,
    OCCUPANCY,
];

/// A heading for each column, and then the rows.
pub type Table = Vec<Vec<String>>;

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).to_vec()
}

impl Figure {
    /// Before and after.
    pub fn sides(&self, change: &Change) -> [Option<u64>; 2] {
        [change.before, change.after].map(|side| (self.of)(&side?.cost))
    }

    pub fn total(&self, rows: &[Row]) -> [u64; 2] {
        [0, 1].map(|side| rows.iter().filter_map(|row| self.sides(&row.change)[side]).fold(0, u64::saturating_add))
    }

    pub fn differs(&self, change: &Change) -> bool {
        let [before, after] = self.sides(change);
        before != after
    }

    /// `BEFORE -> AFTER`, with `-` for a figure that is not there.
    pub fn both(&self, change: &Change) -> String {
        match self.sides(change) {
            [None, None] => show(None),
            [before, after] => format!("{} -> {}", show(before), show(after)),
        }
    }

    /// The same, but one figure if it stays as it is.
    pub fn brief(&self, change: &Change) -> String {
        if self.differs(change) { self.both(change) } else { show(self.sides(change)[0]) }
    }
}

fn show(figure: Option<u64>) -> String {
    figure.map_or("-".to_owned(), |figure| figure.to_string())
}

fn percent([before, after]: [u64; 2]) -> String {
    if before == after || before == 0 {
        return String::new();
    }
    format!("{:+.1}%", 100.0 * (after as f64 / before as f64 - 1.0))
}

fn difference([before, after]: [u64; 2]) -> String {
    if before == after { "0".to_owned() } else { format!("{:+}", i128::from(after) - i128::from(before)) }
}

pub fn count_worse(rows: &[Row]) -> usize {
    rows.iter().filter(|row| row.change.is_worse()).count()
}

pub fn totals(rows: &[Row]) -> Table {
    let line = |figure: &Figure| {
        let [before, after] = figure.total(rows);
        vec![figure.heading.to_owned(), before.to_string(), after.to_string(), percent([before, after])]
    };
    [words(["total", "before", "after", "change"])].into_iter().chain(FIGURES.iter().map(line)).collect()
}

/// A row for each path that the user named, if there are several and one of them is a folder.
pub fn by_path(rows: &[Row]) -> Option<Table> {
    let paths = distinct(rows.iter().map(|row| row.place.module.path.as_str()));
    if paths.len() < 2 || rows.iter().all(|row| row.place.module.path == row.place.module.file) {
        return None;
    }
    let mut table = vec![words(["path", "functions", "worse", "vector", "change", "scalar", "change"])];
    for path in paths {
        let rows: Vec<Row> = rows.iter().filter(|row| row.place.module.path == path).copied().collect();
        let mut line = vec![path.to_owned(), rows.len().to_string(), count_worse(&rows).to_string()];
        for [before, after] in [VECTOR.total(&rows), SCALAR.total(&rows)] {
            line.extend([format!("{before} -> {after}"), percent([before, after])]);
        }
        table.push(line);
    }
    Some(table)
}

/// What each rule changes, when it is added to all the others.
pub fn by_rule(effects: &[Effect]) -> Table {
    let figures = [VECTOR, WEIGHTED, SCALAR, SCRATCH];
    let mut table = vec![words(["rule", "fires"])];
    table[0]
        .extend(figures.iter().map(|figure| figure.heading).chain(["shorter", "longer", "worse"]).map(str::to_owned));
    for Effect { rule, fires, rows } in effects {
        let with_saving = |sign: i64| rows.iter().filter(|row| row.change.vector_saving().signum() == sign).count();
        let mut line = vec![(*rule).to_owned(), fires.to_string()];
        line.extend(figures.iter().map(|figure| difference(figure.total(rows))));
        line.extend([with_saving(1), with_saving(-1), count_worse(rows)].map(|count| count.to_string()));
        table.push(line);
    }
    table
}

/// The figures by which a function can be worse, where they differ: `vector 10 -> 14, scratch 0 -> 16`.
pub fn summary(change: &Change) -> String {
    let changed = [VECTOR, SCRATCH, LDS, OCCUPANCY].into_iter().filter(|figure| figure.differs(change));
    Vec::from_iter(changed.map(|figure| format!("{} {}", figure.heading, figure.both(change)))).join(", ")
}
