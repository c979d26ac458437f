//! What the engine asks of the world around a function. Every default is the answer that proves nothing.

use crate::analysis::Fact;
use crate::ir::{Function, Types, Value};
use patc_dsl::ops::Op;
use patc_dsl::rules;
use patc_dsl::scalar::Format;

/// Whether a value can differ between the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    Never,
    /// The lanes agree, but each works it out for itself.
    PerWave,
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

    /// What holds of an intrinsic's result of `width` bits, given what holds of its operands in every active lane.
    fn fact(&self, _op: Op, _width: u32, _operand: &dyn Fn(usize) -> Option<Fact>) -> Option<Fact> {
        None
    }

    /// Whether every lane of every wave enters the function.
    fn starts_with_all_lanes(&self) -> bool {
        false
    }

    /// The work-items of a group along each dimension, if the function requires a shape.
    fn work_group_size(&self) -> Option<[u64; 3]> {
        None
    }

    fn is_kernel(&self) -> bool {
        false
    }

    /// The most vector registers that a lane can have while as many waves run as the hardware allows.
    fn free_registers(&self) -> Option<u32> {
        None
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

    /// Whether `!fpmath` allows it any error at all.
    fn has_accuracy(&self, _value: Value) -> bool {
        false
    }

    /// The classes that `nofpclass` rules out for an original value, numbered as LLVM does.
    fn excluded_classes(&self, _value: Value) -> u16 {
        0
    }

    /// Whether `noundef` says that an original value is neither poison nor `undef`.
    fn is_defined(&self, _value: Value) -> bool {
        false
    }

    /// Whether the function's denormal mode is IEEE's for this format, for operands and results, as it is unless stated.
    fn keeps_subnormals(&self, _format: Format) -> bool {
        true
    }

    /// Whether some denormal mode of the function is `positive-zero`.
    fn flushes_to_positive_zero(&self) -> bool {
        false
    }

    /// Whether the function has an attribute of this name, LLVM's own or a string.
    fn has_attribute(&self, _name: &str) -> bool {
        false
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

    /// Whether an opaque node calls a function, and not an intrinsic or inline assembly.
    fn calls_a_function(&self, _value: Value) -> bool {
        false
    }

    /// Whether an opaque node is an `llvm.assume`, which tells of its operands and can be dropped.
    fn only_assumes(&self, _value: Value) -> bool {
        false
    }

    fn is_assumed(&self, _promise: &str) -> bool {
        false
    }
}

/// No machine in particular, and no annotations.
pub struct Unknown;

impl Target for Unknown {}

impl Annotations for Unknown {}
