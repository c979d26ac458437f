//! Lines up text in columns.

/// Users' text, with no character that a terminal would act on.
pub fn inert(text: &str) -> String {
    let show = |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() };
    text.chars().map(show).collect()
}

/// A line for each row. The first `left` columns are flush left, and the rest flush right.
pub fn table(rows: &[Vec<String>], left: usize) -> String {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| inert(cell)).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let cell = |(column, text): (usize, &String)| {
        // `format!` cannot pad past 65,535, and a name can be longer.
        let padding = " ".repeat(widths[column] - text.chars().count());
        if column < left { format!("{text}{padding}") } else { format!("{padding}{text}") }
    };
    let line =
        |row: &Vec<String>| Vec::from_iter(row.iter().enumerate().map(cell)).join("  ").trim_end().to_owned() + "\n";
    rows.iter().map(line).collect()
}
