//! Edits to a function. Each takes time in proportion to the operands that it touches.

use super::function::Use;
use super::{Block, Function, Place, Value};
use cranelift_entity::EntityRef;

impl Function {
    /// Puts `value` into a block's list, before an instruction or at the end.
    #[inline]
    pub(super) fn splice(&mut self, value: Value, block: Block, before: Option<Value>) {
        let slot = before.map_or(&mut self.blocks[block].last, |next| &mut self.entries[next].previous);
        let previous = std::mem::replace(slot, value.into());
        *previous.expand().map_or(&mut self.blocks[block].first, |previous| &mut self.entries[previous].next) =
            value.into();
        (self.entries[value].previous, self.entries[value].next) = (previous, before.into());
    }

    #[inline]
    fn link(&mut self, link: Use) {
        let used = &mut self.entries[self.operands[link.index()]];
        used.use_count += 1;
        let next = std::mem::replace(&mut used.first_use, link.into());
        (self.links[link].previous, self.links[link].next) = (None.into(), next);
        if let Some(next) = next.expand() {
            self.links[next].previous = link.into();
        }
    }

    fn unlink(&mut self, link: Use) {
        let used = &mut self.entries[self.operands[link.index()]];
        used.use_count -= 1;
        let (previous, next) = (self.links[link].previous, self.links[link].next);
        *previous.expand().map_or(&mut used.first_use, |previous| &mut self.links[previous].next) = next;
        if let Some(next) = next.expand() {
            self.links[next].previous = previous;
        }
    }

    #[inline]
    pub(super) fn link_operands(&mut self, user: Value) {
        self.entries[user].operands.clone().for_each(|link| self.link(Use::from_u32(link)));
    }

    /// Makes a draft an instruction, just before another.
    pub fn insert(&mut self, draft: Value, before: Value) {
        let Some(block) = self.block(before) else { return };
        self.entries[draft].place = Place::In(block);
        self.entries[draft].provenance.anchor = self.site(before).into();
        self.splice(draft, block, Some(before));
        for index in self.entries[draft].operands.clone() {
            self.operands[index as usize] = self.current(self.operands[index as usize]);
        }
        self.link_operands(draft);
    }

    /// Makes a draft that only held a place mean `value`, in the drafts that use it.
    pub fn substitute(&mut self, draft: Value, value: Value) {
        self.entries[draft].place = Place::Replaced(value);
    }

    /// Notes that a draft is `original` with other operands.
    pub fn copy_template(&mut self, draft: Value, original: Value) {
        let source = self.provenance(original);
        self.entries[draft].provenance.template =
            if source.anchor.is_none() { original.into() } else { source.template };
    }

    /// Notes that a new instruction takes the name of the one that it will replace.
    pub fn pass_name(&mut self, new: Value, old: Value) {
        let source = self.provenance(old);
        self.entries[new].provenance.namesake = if source.anchor.is_none() { old.into() } else { source.namesake };
    }

    /// Makes every use of `old` a use of `new`, and takes `old` out of the function.
    pub fn replace(&mut self, old: Value, new: Value) {
        while let Some(link) = self.entries[old].first_use.expand() {
            self.unlink(link);
            self.operands[link.index()] = new;
            self.link(link);
        }
        self.erase(old);
        self.entries[old].place = Place::Replaced(new);
    }

    /// Takes an instruction out of the function. Its users, if it has any, must go too.
    pub fn erase(&mut self, value: Value) {
        let Some(block) = self.block(value) else { return };
        self.entries[value].operands.clone().for_each(|link| self.unlink(Use::from_u32(link)));
        let entry = &mut self.entries[value];
        entry.place = Place::Erased;
        if entry.provenance.anchor.is_none() {
            self.removed.push(value);
        }
        let (previous, next) = (entry.previous, entry.next);
        *previous.expand().map_or(&mut self.blocks[block].first, |previous| &mut self.entries[previous].next) = next;
        *next.expand().map_or(&mut self.blocks[block].last, |next| &mut self.entries[next].previous) = previous;
    }
}
