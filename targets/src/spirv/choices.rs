//! Turns a pointer that may be into several variables into a branch around each access.
//!
//! Accessing all of them and selecting would not do: a store to the wrong one races with other invocations.

use super::addresses::{self, PRETENDED};
use super::pointers::{GET_POINTER, access, ancestry, contents, is_reference, objects, offset_from, origin, sources};
use crate::llvm::edit::{Comparison, Module, Opcode, Shape, Value};
use rustc_hash::FxHashMap;

/// Rewrites one function's references.
struct Separator {
    module: Module,
    objects: FxHashMap<Value, Vec<Value>>,
    /// For each reference, the number of its object at run time.
    numbers: FxHashMap<Value, Value>,
    projections: FxHashMap<(Value, Value), Value>,
    /// For each buffer's handle, the pointer to its first element.
    starts: FxHashMap<Value, Value>,
}

impl Separator {
    fn reaches(&mut self, reference: Value, object: Value) -> bool {
        self.objects.entry(reference).or_insert_with(|| objects(reference)).contains(&object)
    }

    fn number(&mut self, reference: Value) -> Value {
        if let Some(&known) = self.numbers.get(&reference) {
            return known;
        }
        let (word, sources) = (self.module.int(32), sources(reference));
        let number = match *sources.as_slice() {
            _ if reference.is(Opcode::LLVMPHI) => {
                let phi = reference.build("phi", word, &[]);
                self.numbers.insert(reference, phi);
                reference.incoming().into_iter().for_each(|(value, from)| phi.add_incoming(self.number(value), from));
                phi
            }
            [yes, no] => reference.compute("select", &[reference.operand(0), self.number(yes), self.number(no)]),
            [source] => self.number(source),
            _ => word.number(self.numbers.len() as u64),
        };
        self.numbers.insert(reference, number);
        number
    }

    /// The first element of a buffer, to which `pointer` points.
    fn start(&mut self, handle: Value, pointer: Value) -> Value {
        *self.starts.entry(handle).or_insert_with(|| {
            let anchor =
                if handle.is_instruction() { handle.next() } else { pointer.block().function().entry().first() };
            anchor.build(GET_POINTER, pointer.ty(), &[handle, self.module.int(32).zero()])
        })
    }

    /// What `reference` is whenever it is derived from `object`.
    fn project(&mut self, reference: Value, object: Value) -> Value {
        if let Some(&known) = self.projections.get(&(reference, object)) {
            return known;
        }
        let (ty, sources) = (reference.ty(), sources(reference));
        let projection = match sources.as_slice() {
            _ if !self.reaches(reference, object) => ty.poison(),
            _ if object.is_zero() => ty.zero(),
            _ if ty.space().is_none() => object,
            _ if !reference.is_instruction() => reference,
            _ if reference.is(Opcode::LLVMPHI) => {
                let phi = reference.build("phi", ty, &[]);
                self.projections.insert((reference, object), phi);
                for (value, from) in reference.incoming() {
                    phi.add_incoming(self.project(value, object), from);
                }
                phi
            }
            &[yes, no] if self.reaches(yes, object) && self.reaches(no, object) => {
                let arms = [yes, no].map(|arm| self.project(arm, object));
                reference.compute("select", &[reference.operand(0), arms[0], arms[1]])
            }
            &[yes, no] => {
                let arm = if self.reaches(yes, object) { yes } else { no };
                self.project(arm, object)
            }
            [_] if reference.calls(GET_POINTER)
                && contents(object.ty()).is_some()
                && let Some(offset) = offset_from(self.module, self.start(object, reference), reference) =>
            {
                offset
            }
            &[source] if reference.is(Opcode::LLVMFreeze) => self.project(source, object),
            &[source] => {
                let (source, copy) = (self.project(source, object), reference.copy_before(reference));
                copy.set_operand(0, source);
                copy
            }
            _ => reference,
        };
        // In a loop, making the source's projection may have made this one too.
        *self.projections.entry((reference, object)).or_insert(projection)
    }

    /// A `select` among what `make` gives for each object of `reference`, unless a phi keeps one alive that is no more.
    fn choose(&mut self, reference: Value, user: Value, make: impl Fn(&mut Self, Value) -> Value) -> Option<Value> {
        let (objects, entry) = (objects(reference), user.block().function().entry());
        let is_everywhere = |object: &Value| !object.is_instruction() || object.block() == entry;
        let is_carried = || ancestry(reference).iter().any(|value| value.is(Opcode::LLVMPHI));
        if objects.len() > 1 && !objects.iter().all(is_everywhere) && is_carried() {
            return None;
        }
        let (&last, others) = objects.split_last()?;
        let mut choice = make(self, last);
        for &object in others.iter().rev() {
            let is_this = user.compare(Comparison::LLVMIntEQ, self.number(reference), self.number(object));
            choice = user.compute("select", &[is_this, make(self, object), choice]);
        }
        Some(choice)
    }

    /// A `select` among references that each have one object, unless `reference` needs none or can have none.
    fn separate(&mut self, reference: Value, user: Value) -> Option<Value> {
        let (ancestry, objects) = (ancestry(reference), objects(reference));
        let has = |opcode| ancestry.iter().any(|value| value.is(opcode));
        let is_merged = has(Opcode::LLVMPHI) || has(Opcode::LLVMSelect);
        let is_compared = access(user).is_none() && !user.is(Opcode::LLVMCall);
        let is_in_buffer = objects.iter().any(|object| object.ty().space().is_none());
        let is_needed = objects.len() > 1 || has(Opcode::LLVMFreeze) || is_in_buffer && (is_merged || is_compared);
        is_needed.then(|| self.choose(reference, user, |this, object| this.project(reference, object)))?
    }

    /// Two pointers from one choice of variable are compared within each, and never across two.
    fn compare_within(&mut self, comparison: Value) -> Option<Value> {
        let [left, right] = [0, 1].map(|side| comparison.operand(side));
        (left.ty().space().is_some() && objects(left).len() > 1 && origin(left) == origin(right)).then_some(())?;
        self.choose(left, comparison, |this, object| {
            comparison.compare(comparison.comparison(), this.project(left, object), this.project(right, object))
        })
    }

    /// What a `ptrtoint` would give if its variable lay at the pretended address.
    fn pretend(&mut self, address: Value) -> Option<Value> {
        let (pointer, long) = (address.operand(0), self.module.int(64));
        let offset = self.choose(pointer, address, |this, object| {
            let within = this.project(pointer, object);
            let start = if object.ty().space().is_some() { object } else { this.start(object, pointer) };
            address.compute("sub", &[within, start].map(|it| address.build("ptrtoint", address.ty(), &[it])))
        })?;
        Some(address.compute("add", &[offset, address.resize("zext", long.number(PRETENDED), address.ty())]))
    }
}

/// Makes each reference that is used a `select` among references with one object each. All pointers into one buffer
/// that meet or are compared become offsets from its first element.
pub fn separate_variables(module: Module) {
    let addresses = addresses::cancelling(module);
    for function in module.functions() {
        let (objects, numbers, projections, starts) = Default::default();
        let mut separator = Separator { module, objects, numbers, projections, starts };
        let instructions = || Vec::from_iter(function.blocks().into_iter().flat_map(|block| block.instructions()));
        for old in instructions() {
            let new = match old.opcode() {
                Some(Opcode::LLVMICmp) => separator.compare_within(old),
                _ => addresses.contains(&old).then(|| separator.pretend(old)).flatten(),
            };
            new.inspect(|&new| old.replace_uses(new));
        }
        for user in instructions().into_iter().filter(|&user| sources(user).is_empty() && !user.is(Opcode::LLVMPHI)) {
            for (index, operand) in (0..).zip(user.operands()) {
                if operand.is_instruction()
                    && is_reference(operand.ty().shape())
                    && let Some(choice) = separator.separate(operand, user)
                {
                    user.set_operand(index, choice);
                }
            }
        }
    }
}

/// The operand through which an instruction uses a `select` of references.
fn chosen_operand(user: Value) -> Option<u32> {
    let is_choice =
        |&index: &u32| user.operand(index).is(Opcode::LLVMSelect) && !sources(user.operand(index)).is_empty();
    let is_operation = user.calls("llvm.") && !is_reference(user.ty().shape());
    let candidates = access(user).map_or(0..if is_operation { user.operand_count() } else { 0 }, |(at, _)| at..at + 1);
    candidates.into_iter().find(is_choice)
}

/// Puts a copy of each access through a `select` on either side of a branch. Says whether there was one.
pub fn branch(module: Module) -> bool {
    branch_on(module, |_| true)
}

/// The same for each call on a `select` of handles.
pub fn branch_on_handles(module: Module) {
    branch_on(module, |choice| choice.ty().space().is_none());
}

fn branch_on(module: Module, is_wanted: fn(Value) -> bool) -> bool {
    let (mut pending, mut changed) = (module.instructions(), false);
    while let Some(user) = pending.pop() {
        let Some(index) = chosen_operand(user).filter(|&index| is_wanted(user.operand(index))) else { continue };
        let choice = user.operand(index);
        let arms = [1, 2].map(|arm| choice.operand(arm));
        changed = true;
        // An access through null is undefined, so that side is never taken.
        if let Some(never) = arms.iter().position(|arm| arm.is_zero() || arm.is_undefined()) {
            user.set_operand(index, arms[1 - never]);
            pending.push(user);
            continue;
        }
        // The rules have drawn what they can from its alignment. Doing so again would undo their choice of member.
        if (user.is(Opcode::LLVMLoad) || user.is(Opcode::LLVMStore)) && !user.is_atomic() && objects(choice).len() == 1
        {
            user.set_alignment(1);
        }
        let (before, after) = (user.block(), user.split_block());
        let sides = arms.map(|arm| {
            let side = after.new_predecessor();
            let copy = user.copy_before(user).move_before(side.terminator());
            copy.set_operand(index, arm);
            pending.push(copy);
            (copy, side)
        });
        // An access through a poison choice is undefined already, so this branch needs no `freeze`.
        before.branch(choice.operand(0), sides[0].1, sides[1].1);
        if user.ty().shape() != Shape::Void {
            let merged = user.build("phi", user.ty(), &[]);
            sides.into_iter().for_each(|(copy, side)| merged.add_incoming(copy, side));
            user.replace_uses(merged);
        }
        user.erase();
    }
    changed
}
