//! A rule's code at random types, in a random layout and denormal mode, and random values to run it on.

use fastrand::Rng;

pub const LAYOUTS: [&str; 3] = ["e", "E", "e-p:32:32"];
const HELD: [&str; 5] = ["i32", "i24", "<3 x i32>", "{ i8, i32 }", "[3 x i16]"];
/// Zeros, subnormals and ordinary numbers, which each format holds exactly.
const FLOATS: [(&str, [&str; 6]); 3] = [
    ("float", ["0.0", "-0.0", "0x36A0000000000000", "0xB800000000000000", "1.5", "-3.0"]),
    ("half", ["0.0", "-0.0", "0xH0001", "0xH8200", "1.5", "-3.0"]),
    ("double", ["0.0", "-0.0", "0x0000000000000001", "0x8008000000000000", "1.5", "-3.0"]),
];

/// The types of one instance.
pub struct Instance {
    width: u32,
    lanes: Option<usize>,
    vector_lanes: usize,
    float: usize,
}

fn integer(rng: &mut Rng, width: u32) -> String {
    let power = 1_u128 << rng.u32(..width);
    let bits =
        [0, 1, u128::MAX, power, power + 1, power - 1, rng.u128(..), rng.u128(..), rng.u128(..40)][rng.usize(..9)];
    (((bits << (128 - width)) as i128) >> (128 - width)).to_string()
}

/// A constant, whose lanes mostly agree.
fn constant(rng: &mut Rng, lanes: Option<usize>, lane: &str, mut scalar: impl FnMut(&mut Rng) -> String) -> String {
    match lanes {
        None => scalar(rng),
        Some(_) if rng.bool() => format!("splat ({lane} {})", scalar(rng)),
        Some(count) => {
            format!("<{}>", Vec::from_iter((0..count).map(|_| format!("{lane} {}", scalar(rng)))).join(", "))
        }
    }
}

/// `text` with each whole token `name` changed.
pub fn with_token(text: &str, name: &str, value: &str) -> String {
    let ends = |letter: char| " ,()\n".contains(letter);
    let change = |token: &str| match token.strip_prefix(name) {
        Some(rest) if rest.chars().all(ends) => format!("{value}{rest}"),
        _ => token.to_owned(),
    };
    text.split_inclusive(ends).map(change).collect()
}

impl Instance {
    pub fn new(rng: &mut Rng) -> Instance {
        let width = [rng.u32(1..=8), rng.u32(9..=33), rng.u32(25..=31), rng.u32(1..=128), 32, 64][rng.usize(..6)];
        let lanes = [None, None, None, Some(1), Some(2), Some(9)][rng.usize(..6)];
        Instance {
            width,
            lanes,
            vector_lanes: [2, 4, 5, 8, 16, 33, 300][rng.usize(..7)],
            float: rng.usize(..FLOATS.len()),
        }
    }

    fn shaped(&self, lane: &str) -> String {
        self.lanes.map_or(lane.to_owned(), |lanes| format!("<{lanes} x {lane}>"))
    }

    fn value(&self, rng: &mut Rng) -> String {
        constant(rng, self.lanes, &format!("i{}", self.width), |rng| integer(rng, self.width))
    }

    /// Each parameter, with its type and a value.
    pub fn arguments(&self, rng: &mut Rng) -> Vec<(&'static str, String, String)> {
        let (lane, count) = (format!("i{}", self.width), self.vector_lanes);
        let mut float = |(name, values): (&str, [&str; 6])| {
            constant(rng, self.lanes, name, |rng| values[rng.usize(..6)].to_owned())
        };
        let [f, s] = [FLOATS[self.float], FLOATS[0]].map(&mut float);
        vec![
            ("%x", self.shaped(&lane), self.value(rng)),
            ("%y", self.shaped(&lane), self.value(rng)),
            ("%e", lane.clone(), integer(rng, self.width)),
            ("%v", format!("<{count} x {lane}>"), constant(rng, Some(count), &lane, |rng| integer(rng, self.width))),
            ("%w", "<2 x i32>".to_owned(), constant(rng, Some(2), "i32", |rng| integer(rng, 32))),
            ("%i", "i32".to_owned(), rng.usize(..count).to_string()),
            ("%l", "i64".to_owned(), integer(rng, 64)),
            ("%f", self.shaped(FLOATS[self.float].0), f),
            ("%s", self.shaped("float"), s),
        ]
    }

    /// A function with this body, in which some arguments are constants.
    pub fn function(&self, rng: &mut Rng, body: &str) -> String {
        let (lane, float) = (format!("i{}", self.width), FLOATS[self.float].0);
        let splat = |lane: &str, value: &str| {
            if self.lanes.is_some() { format!("splat ({lane} {value})") } else { value.to_owned() }
        };
        let words = [
            ("$T", self.shaped(&lane)),
            ("$B", self.shaped("i1")),
            ("$F", self.shaped(float)),
            ("$S", self.shaped("float")),
            ("$V", format!("<{} x {lane}>", self.vector_lanes)),
            ("$H", HELD[rng.usize(..HELD.len())].to_owned()),
            ("$R", if rng.bool() && self.width > 1 { format!("range({lane} 1, 0)") } else { String::new() }),
            ("$c", self.value(rng)),
            ("$k", rng.u8(..=8).to_string()),
            ("$1", splat(float, "1.0")),
            ("$3", splat(&lane, if self.width > 1 { "3" } else { "1" })),
            ("$E", lane),
        ];
        let mut body = words.iter().fold(body.to_owned(), |body, (word, value)| body.replace(word, value));
        let arguments = self.arguments(rng);
        for (name, _, value) in &arguments {
            if rng.u8(..3) == 0 {
                body = with_token(&body, name, value);
            }
        }
        let result = body.rsplit_once("ret ").and_then(|(_, rest)| rest.rsplit_once(' ')).unwrap().0;
        let parameters = Vec::from_iter(arguments.iter().map(|(name, ty, _)| format!("{ty} {name}"))).join(", ");
        let mode = ["ieee", "ieee", "preserve-sign", "positive-zero"][rng.usize(..4)];
        format!("define {result} @f({parameters}) \"denormal-fp-math\"=\"{mode},{mode}\" {{\n{body}\n}}\n")
    }
}
