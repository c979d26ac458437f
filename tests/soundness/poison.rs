//! LLVM's folder reads no flag and no `range`, so the poison that those give is spelt out for it.

const FLAGS: [&str; 4] = ["nuw", "nsw", "exact", "disjoint"];

/// `text` up to its first `separator` that is in no brackets, and the rest.
fn split_outside_brackets(text: &str, separator: char) -> (&str, &str) {
    let mut depth = 0;
    let is_end = |letter: char| {
        depth += i32::from("<(".contains(letter)) - i32::from(">)".contains(letter));
        depth == 0 && letter == separator
    };
    let (first, rest) = text.split_once(is_end).unwrap();
    (first, rest.trim_start())
}

fn with_lane(ty: &str, lane: &str) -> String {
    ty.split_once(" x ").map_or(lane.to_owned(), |(lanes, _)| format!("{lanes} x {lane}>"))
}

/// Instructions after which `{name}.bad` says whether `name` breaks the promise of a flag.
fn check(flag: &str, op: &str, name: &str, raw: &str, ty: &str, [a, b]: [&str; 2]) -> String {
    let (wide, extend) = (with_lane(ty, "i256"), if flag == "nuw" { "zext" } else { "sext" });
    let undo = if op.ends_with("div") { "mul" } else { "shl" };
    match flag {
        "exact" => format!("{name}.back = {undo} {ty} {raw}, {b}\n{name}.bad = icmp ne {ty} {name}.back, {a}\n"),
        "disjoint" => {
            format!("{name}.both = and {ty} {a}, {b}\n{name}.bad = icmp ne {ty} {name}.both, zeroinitializer\n")
        }
        _ => format!(
            "{name}.a = {extend} {ty} {a} to {wide}\n{name}.b = {extend} {ty} {b} to {wide}\n\
             {name}.r = {extend} {ty} {raw} to {wide}\n{name}.exact = {op} {wide} {name}.a, {name}.b\n\
             {name}.bad = icmp ne {wide} {name}.exact, {name}.r\n"
        ),
    }
}

/// An instance has at most one flag on an instruction, and no `range` but the one that leaves out 0.
pub fn spelt_out(line: &str) -> String {
    let Some((name, rest)) = line.trim().split_once(" = ") else { return format!("{line}\n") };
    // A numbered name can have no suffix.
    let (result, name) = (name, &name.replace('%', "%of"));
    let (raw, words) = (format!("{name}.raw"), rest.splitn(3, ' ').collect::<Vec<&str>>());
    let (plain, ty, test) = if let Some(rest) = rest.strip_prefix("call range(") {
        let call = rest.split_once(") ").unwrap().1;
        let ty = split_outside_brackets(call, ' ').0;
        (format!("call {call}"), ty, format!("{name}.bad = icmp eq {ty} {raw}, zeroinitializer\n"))
    } else if let [op, flag, rest] = words[..]
        && FLAGS.contains(&flag)
    {
        let (ty, operands) = split_outside_brackets(rest, ' ');
        (format!("{op} {rest}"), ty, check(flag, op, name, &raw, ty, split_outside_brackets(operands, ',').into()))
    } else {
        return format!("{line}\n");
    };
    format!("{raw} = {plain}\n{test}{result} = select {} {name}.bad, {ty} poison, {ty} {raw}\n", with_lane(ty, "i1"))
}
