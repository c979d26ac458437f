//! Each function's vector instructions before against after, on logarithmic axes.

use super::{Row, figures, text, verdict};

/// The side of the square that holds the points, in pixels.
const SIDE: f64 = 420.0;

/// `anchor` gives the place on the page of the function with that index.
pub fn plot(rows: &[Row], anchor: impl Fn(usize) -> String) -> String {
    let counts = |row: &Row| row.change.costs().map(|cost| cost.instructions.vector.max(1));
    let least_power = rows.iter().flat_map(counts).min().unwrap_or(1).ilog10();
    let greatest_power = rows.iter().flat_map(counts).max().unwrap_or(1).ilog10() + 1;
    let along =
        |count: u64| SIDE * ((count as f64).log10() - f64::from(least_power)) / f64::from(greatest_power - least_power);

    let mut svg = format!("<svg viewBox='-70 -10 {0} {1}' width={0} height={1}>\n", SIDE + 100.0, SIDE + 60.0);
    for count in (least_power..=greatest_power).map(|power| 10_u64.saturating_pow(power)) {
        let (x, y) = (along(count), SIDE - along(count));
        svg += &format!("<path d='M{x:.1} 0V{SIDE}M0 {y:.1}H{SIDE}'/><text x={x:.1} y={}>{count}</text>", SIDE + 18.0);
        svg += &format!("<text x=-6 y={:.1} class=end>{count}</text>\n", y + 4.0);
    }
    let middle = SIDE / 2.0;
    svg += &format!("<path class=diagonal d='M0 {SIDE}L{SIDE} 0'/>\n");
    svg += &format!("<text x={middle} y={}>vector instructions before</text>\n", SIDE + 42.0);
    svg += &format!("<text transform='rotate(-90)' x=-{middle} y=-56>after</text>\n");
    for (line, class) in ["worse", "longer", "same", "shorter"].into_iter().enumerate() {
        svg += &format!("<text x=10 y={} class='start {class}'>● {class}</text>\n", 20 + 18 * line);
    }
    // The first rows matter most, so they are drawn last.
    for (index, row) in rows.iter().enumerate().rev() {
        let [x, y] = counts(row).map(along);
        let tip = format!("{} {}", row.change.name, figures::summary(&row.change));
        svg += &format!("<a href=#{}><circle class={} cx={x:.1} cy={:.1} r=3>", anchor(index), verdict(row), SIDE - y);
        svg += &format!("<title>{}</title></circle></a>\n", text(&tip));
    }
    svg + "</svg>\n"
}
