//! What a rule can observe of the module and the function that it runs in.

use crate::term::{TRUE, Term};
use patc_dsl::rules::Target;
use patc_dsl::scalar::Format;
use patc_engine::semantics::{Bits, is_subnormal};

#[derive(Clone, Copy)]
pub struct World {
    pub is_little_endian: Term,
    /// For `float`, and for the other formats. `None` where nothing is flushed.
    pub flushing: Option<[DenormalMode; 2]>,
}

/// Whether subnormal operands, and results, become the zero of their sign.
#[derive(Clone, Copy)]
pub struct DenormalMode {
    pub operands: Term,
    pub results: Term,
}

/// A float, or where `happens` and it is subnormal, the zero of its sign.
pub fn flushed(format: Format, bits: Term, happens: Term) -> Term {
    bits.with_number_changed(format, |number| {
        (happens & is_subnormal(format, &number)).choose(&(number & number.sign_bit()), &number)
    })
}

impl World {
    /// Any in which a rule for `target` can fire.
    pub fn any(target: Option<Target>, may_flush: bool) -> World {
        let mode = |()| DenormalMode { operands: Term::fresh(1), results: Term::fresh(1) };
        World {
            is_little_endian: if target.is_some() { TRUE } else { Term::fresh(1) },
            flushing: may_flush.then(|| [(); 2].map(mode)),
        }
    }

    pub fn mode(&self, format: Format) -> Option<DenormalMode> {
        Some(self.flushing?[usize::from(format != Format::Float)])
    }

    pub fn keeps_subnormals(&self, format: Format) -> Term {
        self.mode(format).map_or(TRUE, |mode| !mode.operands & !mode.results)
    }
}
