//! Writes a term as SMT-LIB. Every name in it is made here, so no text of a rule reaches a solver.

use crate::term::{self, Kind, Term};
use dashu_int::IBig;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Format;
use patc_engine::semantics::{Binary, Bits, Float, Rounding, quiet_nan};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// Whether some values of the variables make one assertion hold.
pub struct Query {
    /// Declarations and the assertion, with no `check-sat`.
    pub script: String,
    /// The names whose values make a model.
    pub variables: Vec<String>,
    pub has_floats: bool,
}

/// The query, and the terms of its variables.
pub fn query(assertion: Term) -> (Query, Vec<Term>) {
    let mut writer = Writer::default();
    let (mut script, mut body, mut variables, mut depth) = (String::new(), String::new(), Vec::new(), 0);
    let mut has_floats = false;
    for term in term::in_order(&[assertion]) {
        let (kind, width) = (term.kind(), term.width());
        has_floats |= matches!(kind, Kind::Float(..));
        let name = match kind {
            Kind::Literal(value) if width == 1 => value.is_one().to_string(),
            Kind::Literal(value) => format!("(_ bv{value} {width})"),
            Kind::Variable(_) => {
                let sort = if width == 1 { "Bool".to_owned() } else { format!("(_ BitVec {width})") };
                let _ = writeln!(script, "(declare-const v{} {sort})", variables.len());
                variables.push(term);
                format!("v{}", variables.len() - 1)
            }
            kind => {
                depth += 1;
                let _ = writeln!(body, "(let ((t{depth} {}))", writer.expression(kind, width));
                format!("t{depth}")
            }
        };
        writer.names.insert(term, name);
    }
    let _ = writeln!(script, "(assert\n{body}{}{})", writer.names[&assertion], ")".repeat(depth));
    let names = (0..variables.len()).map(|index| format!("v{index}")).collect();
    (Query { script, variables: names, has_floats }, variables)
}

/// A term of one bit has the sort `Bool`.
#[derive(Default)]
struct Writer {
    names: FxHashMap<Term, String>,
}

fn of_width(bits: String, width: u32) -> String {
    if width == 1 { format!("(= {bits} #b1)") } else { bits }
}

fn to_float(format: Format) -> String {
    format!("{} {}", format.exponent_width(), format.width() - format.exponent_width())
}

impl Writer {
    fn bits(&self, term: Term) -> String {
        if term.width() == 1 { format!("(ite {} #b1 #b0)", self.names[&term]) } else { self.names[&term].clone() }
    }

    fn extended(&self, term: Term, by: u32, signed: bool) -> String {
        format!("((_ {}_extend {by}) {})", if signed { "sign" } else { "zero" }, self.bits(term))
    }

    fn expression(&self, kind: Kind, width: u32) -> String {
        let name = |term: Term| &self.names[&term];
        match kind {
            Kind::Binary(Binary::Xor, a, term::TRUE) => format!("(not {})", name(a)),
            Kind::Binary(Binary::Xor, a, b) if (!b).is(0) == term::TRUE => format!("(bvnot {})", name(a)),
            Kind::Binary(op @ (Binary::And | Binary::Or | Binary::Xor), a, b) if width == 1 => {
                format!("({} {} {})", &operator(op)[2..], name(a), name(b))
            }
            Kind::Binary(op, a, b) => {
                let applied = format!("({} {} {})", operator(op), self.bits(a), self.bits(b));
                let compares = matches!(op, Binary::Equal | Binary::Below | Binary::SignedBelow);
                if compares { applied } else { of_width(applied, width) }
            }
            Kind::Extract(a, low) => of_width(format!("((_ extract {} {low}) {})", low + width - 1, name(a)), width),
            Kind::Extend(a, signed) => self.extended(a, width - a.width(), signed),
            Kind::Concat(a, b) => format!("(concat {} {})", self.bits(a), self.bits(b)),
            Kind::Choose(test, a, b) => format!("(ite {} {} {})", name(test), name(a), name(b)),
            Kind::Overflows(signed, a, b) => {
                let (by, wide) = (a.width(), 2 * a.width());
                let product = format!("(bvmul {} {})", self.extended(a, by, signed), self.extended(b, by, signed));
                let (half, whole) = (IBig::from(signed) << (by as usize - 1), IBig::ONE << by as usize);
                format!("(bvuge (bvadd {product} (_ bv{half} {wide})) (_ bv{whole} {wide}))")
            }
            Kind::Float(op, operands) => self.float(op, &operands),
            Kind::Literal(_) | Kind::Variable(_) => unreachable!("a leaf is its own name"),
        }
    }

    fn float(&self, op: Float, operands: &[Term]) -> String {
        let read = |format: Format, term: Term| format!("((_ to_fp {}) {})", to_float(format), self.names[&term]);
        let (format, value) = match op {
            Float::Root(format) => (format, format!("(fp.sqrt RNE {})", read(format, operands[0]))),
            Float::Arithmetic(Op::FREM, format) => {
                // A solver's remainder is from the nearest multiple, and LLVM's from the one toward zero.
                let [x, y] = [0, 1].map(|index| read(format, operands[index]));
                let size = format!(
                    "(let ((r (fp.rem (fp.abs {x}) (fp.abs {y})))) (fp.abs (ite (and (fp.isNegative r) (not (fp.isZero r))) (fp.add RNE r (fp.abs {y})) r)))"
                );
                (format, format!("(let ((s {size})) (ite (fp.isNegative {x}) (fp.neg s) s))"))
            }
            Float::Arithmetic(op, format) => {
                let all: Vec<String> = operands.iter().map(|&operand| read(format, operand)).collect();
                let name = if op == Op::FMA { "fma" } else { &op.name()[1..] };
                (format, format!("(fp.{name} RNE {})", all.join(" ")))
            }
            Float::Whole(rounding, format) => {
                let mode = match rounding {
                    Rounding::Down => "RTN",
                    Rounding::Up => "RTP",
                    Rounding::TowardZero => "RTZ",
                    Rounding::TiesAway => "RNA",
                    Rounding::TiesToEven => "RNE",
                };
                let operand = read(format, operands[0]);
                (
                    format,
                    match format {
                        // z3 cannot round a bfloat. Both conversions are exact.
                        Format::BFloat => {
                            format!("((_ to_fp 8 8) RNE (fp.roundToIntegral {mode} ((_ to_fp 8 24) RNE {operand})))")
                        }
                        _ => format!("(fp.roundToIntegral {mode} {operand})"),
                    },
                )
            }
            Float::Convert { from, to } => {
                (to, format!("((_ to_fp {}) RNE {})", to_float(to), read(from, operands[0])))
            }
            Float::FromInt { signed, to } => {
                // z3 misreads the narrowest integers.
                (to, format!("((_ to_fp {}) RNE {})", to_float(to), self.extended(operands[0], 2, signed)))
            }
            Float::ToInt { .. } | Float::FitsInt { .. } => unreachable!("a term spells these out"),
        };
        let nan = quiet_nan::<patc_engine::semantics::Concrete>(format);
        format!("(let ((f {value})) (ite (fp.isNaN f) (_ bv{} {}) (fp.to_ieee_bv f)))", nan.value, nan.width)
    }
}

fn operator(op: Binary) -> &'static str {
    match op {
        Binary::Add => "bvadd",
        Binary::Sub => "bvsub",
        Binary::Mul => "bvmul",
        Binary::UDiv => "bvudiv",
        Binary::SDiv => "bvsdiv",
        Binary::URem => "bvurem",
        Binary::SRem => "bvsrem",
        Binary::And => "bvand",
        Binary::Or => "bvor",
        Binary::Xor => "bvxor",
        Binary::Shl => "bvshl",
        Binary::LShr => "bvlshr",
        Binary::AShr => "bvashr",
        Binary::Equal => "=",
        Binary::Below => "bvult",
        Binary::SignedBelow => "bvslt",
    }
}
