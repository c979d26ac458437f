//! The machine and the module around an example, which answer its guards as the example needs.

use crate::attempt::Attempt;
use crate::search::evaluate;
use crate::term::{Assignment, TRUE, Term};
use patc_dsl::ops::Op;
use patc_dsl::rules;
use patc_engine::ir::{Function, Types, Value};
use patc_engine::target::{Annotations, Target, Variation};

#[derive(Clone)]
pub struct Stage {
    pub family: Option<rules::Target>,
    /// The arguments that all lanes agree on.
    pub uniform: Vec<Value>,
    /// The arguments whose bits the analyses know.
    pub known: Vec<(Value, u128)>,
    promises: Vec<String>,
    features: Vec<String>,
    generation: u32,
    wave_size: u32,
}

impl Stage {
    pub fn new(attempt: &Attempt, model: &Assignment) -> Stage {
        let holding = |named: &[(&str, Term)]| {
            named.iter().filter(|it| evaluate(it.1, model) == TRUE).map(|it| it.0.to_owned()).collect()
        };
        let number = |bits: Term| evaluate(bits, model).concrete().map_or(0, |bits| bits.value as u32);
        Stage {
            family: attempt.setting.rule.target,
            uniform: Vec::new(),
            known: Vec::new(),
            promises: holding(&attempt.promises),
            features: holding(&attempt.features),
            generation: number(attempt.cpu.generation),
            wave_size: number(attempt.cpu.wave_size),
        }
    }
}

impl Target for Stage {
    fn family(&self) -> Option<rules::Target> {
        self.family
    }

    fn variation(&self, function: &Function, _: &Types, value: Value) -> Variation {
        match function[value].op {
            Op::ARGUMENT if self.uniform.contains(&value) => Variation::Never,
            Op::ARGUMENT => Variation::Always,
            _ => Variation::WithOperands,
        }
    }

    fn is_per_lane(&self, function: &Function, value: Value) -> bool {
        function[value].op == Op::ARGUMENT && !self.uniform.contains(&value)
    }

    fn starts_with_all_lanes(&self) -> bool {
        true
    }

    fn generation(&self) -> Option<u32> {
        Some(self.generation)
    }

    fn wave_size(&self) -> Option<u32> {
        Some(self.wave_size)
    }

    fn feature(&self, name: &str) -> Option<bool> {
        Some(self.features.iter().any(|feature| feature == name))
    }
}

impl Annotations for Stage {
    fn range(&self, value: Value) -> Option<(u128, u128)> {
        self.known.iter().find(|known| known.0 == value).map(|known| (known.1, known.1))
    }

    fn is_assumed(&self, promise: &str) -> bool {
        self.promises.iter().any(|made| made == promise)
    }
}
