//! `BinaryArrayData`: the length, null bits in words of four bytes, a slot for each element, and
//! then the variable-length part.

use super::slot::Storage;
use crate::Buffer;

pub fn get_header_bytes(count: usize) -> usize {
    4 + count.div_ceil(32) * 4
}

/// Writes the fixed-length part of an array.
pub struct ArrayWriter {
    base: usize,
    first_slot: usize,
    width: usize,
    pub fixed_bytes: usize,
    pub has_null: bool,
}

impl ArrayWriter {
    /// Inserts the fixed-length part at `base`. Each element must then be set, in order.
    #[inline(always)]
    pub fn insert(out: &mut Buffer, base: usize, count: usize, storage: Storage) -> Self {
        let (header_bytes, width) = (get_header_bytes(count), storage.element_width());
        let fixed_bytes = (header_bytes + count * width).next_multiple_of(8);
        out.open_gap(base, fixed_bytes);
        out.store(base + fixed_bytes - 8, [0; 8]);
        out.store(base, (count as u64).to_le_bytes());
        (8..header_bytes).step_by(4).for_each(|word| out.store(base + word, [0; 4]));
        Self { base, first_slot: base + header_bytes, width, fixed_bytes, has_null: false }
    }

    /// Inserts the whole fixed-length part at `base`, before the values that `slots` point to.
    /// Returns whether an element is null.
    #[inline(always)]
    pub fn insert_slots(
        out: &mut Buffer,
        base: usize,
        slots: &[Option<u64>],
        storage: Storage,
    ) -> bool {
        let mut array = Self::insert(out, base, slots.len(), storage);
        for (index, slot) in slots.iter().enumerate() {
            array.set(out, index, slot.map(|slot| storage.relocate(slot, array.fixed_bytes)));
        }
        array.has_null
    }

    /// Stores eight bytes. The zeros beyond a narrow slot are overwritten by the next element, or
    /// fall after an array that has no variable-length part.
    #[inline(always)]
    pub fn set(&mut self, out: &mut Buffer, index: usize, slot: Option<u64>) {
        out.store(self.first_slot + index * self.width, slot.unwrap_or(0).to_le_bytes());
        if slot.is_none() {
            *out.byte_mut(self.base + 4 + index / 8) |= 1 << (index % 8);
            self.has_null = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_are_packed_at_their_width() {
        let mut out = Buffer::default();
        let mut array = ArrayWriter::insert(&mut out, 0, 3, Storage::Fixed(2));
        for (index, slot) in [Some(7), None, Some(0x0102)].into_iter().enumerate() {
            array.set(&mut out, index, slot);
        }
        assert_eq!(out.as_slice(), [3, 0, 0, 0, 0b10, 0, 0, 0, 7, 0, 0, 0, 2, 1, 0, 0]);
    }
}
