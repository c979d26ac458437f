//! What a rule can observe of the module and the function that it runs in.

use crate::term::{self, TRUE, Term};
use patc_dsl::rules::Target;
use patc_dsl::scalar::Format;
use patc_engine::semantics::{Bits, is_subnormal};

#[derive(Clone, Copy)]
pub struct World {
    pub is_little_endian: Term,
    /// For `float`, and for the other formats. `None` once it is settled that nothing is flushed.
    pub flushing: Option<[DenormalMode; 2]>,
}

#[derive(Clone, Copy)]
pub struct DenormalMode {
    pub operands: Flush,
    pub results: Flush,
}

#[derive(Clone, Copy)]
pub struct Flush {
    pub happens: Term,
    pub drops_sign: Term,
}

impl Flush {
    pub fn apply(self, format: Format, bits: Term) -> Term {
        bits.with_number_changed(format, |number| {
            let zero = self.drops_sign.choose(&number.like(0), &(number & number.sign_bit()));
            (self.happens & is_subnormal(format, &number)).choose(&zero, &number)
        })
    }
}

impl DenormalMode {
    fn keeps(self) -> Term {
        !self.operands.happens & !self.results.happens
    }
}

impl World {
    /// Any in which a rule for `target` can fire.
    pub fn any(target: Option<Target>) -> World {
        let flush = || Flush { happens: Term::fresh(1), drops_sign: Term::fresh(1) };
        World {
            is_little_endian: if target.is_some() { TRUE } else { Term::fresh(1) },
            flushing: Some([(); 2].map(|()| DenormalMode { operands: flush(), results: flush() })),
        }
    }

    pub fn mode(&self, format: Format) -> Option<DenormalMode> {
        Some(self.flushing?[usize::from(format != Format::Float)])
    }

    pub fn keeps_subnormals(&self, format: Format) -> Term {
        self.mode(format).map_or(TRUE, DenormalMode::keeps)
    }

    pub fn keeps_all_subnormals(&self) -> Term {
        term::all(self.flushing.into_iter().flatten().map(DenormalMode::keeps))
    }
}
