//! What the engine asks of the world around a function. Every default is the answer that proves nothing.

use crate::ir::{Function, Types, Value};
use patc_dsl::rules;

/// Whether a value can differ between the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    Never,
    WithOperands,
    Always,
}

/// The machine that one function is compiled for.
pub trait Target {
    /// The name that `for` gives it.
    fn family(&self) -> Option<rules::Target> {
        None
    }

    /// Asked of each argument and instruction but phis and branches.
    fn variation(&self, _function: &Function, _types: &Types, _value: Value) -> Variation {
        Variation::Always
    }

    /// Whether the code generator is sure to keep an argument, or an intrinsic's result, in a vector register.
    fn is_per_lane(&self, _function: &Function, _value: Value) -> bool {
        false
    }

    /// An unsigned upper bound on an intrinsic's result, given one on each of its integer operands.
    fn bound(&self, _function: &Function, _call: Value, _operand_bound: &dyn Fn(usize) -> u128) -> Option<u128> {
        None
    }

    /// Whether every lane of every wave enters the function.
    fn starts_with_all_lanes(&self) -> bool {
        false
    }

    fn generation(&self) -> Option<u32> {
        None
    }

    fn wave_size(&self) -> Option<u32> {
        None
    }

    /// `None` if the CPU, or a feature of that name, is unknown.
    fn feature(&self, _name: &str) -> Option<bool> {
        None
    }
}

/// What the module says about a function beyond its instructions. It is read only when a guard asks.
pub trait Annotations {
    /// The error that an instruction's result may have, in whole units in the last place.
    fn allowed_ulps(&self, _value: Value) -> u32 {
        0
    }

    /// The inclusive range, which may wrap, that attributes and metadata give an original integer value.
    fn range(&self, _value: Value) -> Option<(u128, u128)> {
        None
    }

    /// Whether the `llvm.loop` metadata of a terminator has an entry that begins with `prefix`.
    fn has_loop_hint(&self, _terminator: Value, _prefix: &str) -> bool {
        false
    }

    /// What the module's text calls an original value, such as `%x`.
    fn name(&self, _value: Value) -> Option<String> {
        None
    }

    /// What kind of instruction an opaque node is.
    fn opaque_name(&self, _value: Value) -> Option<String> {
        None
    }

    fn is_assumed(&self, _promise: &str) -> bool {
        false
    }
}

/// No machine in particular, and no annotations.
pub struct Unknown;

impl Target for Unknown {}

impl Annotations for Unknown {}
