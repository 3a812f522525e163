//! Reading binary rows, arrays and maps. Inconsistent bytes give an error, never a panic.

use super::slot::{Storage, locate_bytes};
use super::{array, layout};
use crate::ErrorKind;
use crate::abi::NON_COMPACT_FLAG;
use crate::simd::{WIDTH, cold_path, window};

/// A byte slice with at least a block of readable padding.
#[derive(Clone, Copy)]
pub struct BinaryView<'a> {
    pub padded: &'a [u8],
    pub length: usize,
    pub non_compact: bool,
}

/// The elements of an array.
#[derive(Clone, Copy)]
pub struct ArrayView<'a> {
    pub bytes: BinaryView<'a>,
    pub count: usize,
    first_slot: usize,
    width: usize,
}

#[derive(Clone, Copy)]
pub struct Slot {
    /// Beyond an element's width, these are bits of the next ones.
    pub bits: u64,
    offset: usize,
}

impl<'a> BinaryView<'a> {
    /// `flagged_length` may have [`NON_COMPACT_FLAG`].
    #[inline(always)]
    pub fn new(padded: &'a [u8], flagged_length: u32) -> Result<Self, ErrorKind> {
        let length = (flagged_length & !NON_COMPACT_FLAG) as usize;
        let non_compact = flagged_length & NON_COMPACT_FLAG != 0;
        if length + WIDTH <= padded.len() {
            Ok(Self { padded, length, non_compact })
        } else {
            Err(ErrorKind::RowTypeMismatch)
        }
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.padded[..self.length]
    }

    #[inline(always)]
    pub fn slice(self, offset: usize, flagged_length: u32) -> Result<Self, ErrorKind> {
        let rest =
            self.padded.get(offset..self.length + WIDTH).ok_or(ErrorKind::RowTypeMismatch)?;
        Self::new(rest, flagged_length)
    }

    /// The `N` bytes that a slot points to.
    #[inline(always)]
    pub fn get_fixed<const N: usize>(self, slot: Slot) -> Result<[u8; N], ErrorKind> {
        Ok(*window(self.slice((slot.bits >> 32) as usize, N as u32)?.padded, 0))
    }

    /// The string, binary value or container that a slot holds or points to.
    #[inline(always)]
    pub fn get_sized(self, slot: Slot) -> Result<Self, ErrorKind> {
        let (offset, length) = locate_bytes(slot.bits, slot.offset);
        self.slice(offset, length)
    }

    /// The slot of one field of a row that has `arity` fields, or `None` for a null.
    #[inline(always)]
    pub fn get_field(self, arity: usize, index: usize) -> Result<Option<Slot>, ErrorKind> {
        let offset = layout::get_header_bytes(arity) + 8 * index;
        let bits = u64::from_le_bytes(*window(self.slice(offset, 8)?.padded, 0));
        let (null_byte, null_bit) = layout::get_null_bit(index);
        Ok((self.padded[null_byte] & null_bit == 0).then_some(Slot { bits, offset }))
    }

    /// Gives `visit` each of `fields` with its slot, or with `None` for a null. They are the first
    /// fields of this row, whose slots start at `offset`.
    #[inline(always)]
    pub fn for_each_field<T>(
        self,
        mut offset: usize,
        fields: &[T],
        mut visit: impl FnMut(&T, Option<Slot>) -> Result<(), ErrorKind>,
    ) -> Result<(), ErrorKind> {
        let slots = self
            .bytes()
            .get(offset..offset + 8 * fields.len())
            .ok_or(ErrorKind::RowTypeMismatch)?;
        // The remaining null bits of a word, below a sentinel bit.
        let (mut nulls, mut null_byte) = (1, layout::get_null_bit(0).0);
        for (field, bits) in fields.iter().zip(slots.as_chunks().0) {
            if nulls == 1 {
                nulls = 1 << 32 | u64::from(u32::from_le_bytes(*window(self.padded, null_byte)));
                null_byte += 4;
            }
            // Two calls, so that each inlined copy knows whether it has a slot.
            if nulls & 1 == 0 {
                visit(field, Some(Slot { bits: u64::from_le_bytes(*bits), offset }))?;
            } else {
                cold_path();
                visit(field, None)?;
            }
            (nulls, offset) = (nulls >> 1, offset + 8);
        }
        Ok(())
    }

    fn read_count(self) -> u32 {
        u32::from_le_bytes(*window(self.padded, 0))
    }

    #[inline(always)]
    pub fn as_array(self, storage: Storage) -> Result<ArrayView<'a>, ErrorKind> {
        let count = self.read_count() as usize;
        let (first_slot, width) = (
            array::get_header_bytes(count),
            if self.non_compact { 8 } else { storage.element_width() },
        );
        let slots = ArrayView { bytes: self, count, first_slot, width };
        if first_slot + count * width <= self.length {
            Ok(slots)
        } else {
            Err(ErrorKind::RowTypeMismatch)
        }
    }

    /// The keys and the values of a map.
    #[inline(always)]
    pub fn as_map(self, storage: Storage) -> Result<[ArrayView<'a>; 2], ErrorKind> {
        let keys = self.slice(4, self.read_count())?;
        let values_offset = 4 + keys.length;
        let values = Self {
            non_compact: self.non_compact,
            ..self.slice(values_offset, (self.length - values_offset) as u32)?
        };
        let (keys, values) = (keys.as_array(Storage::Sized)?, values.as_array(storage)?);
        if keys.count == values.count {
            Ok([keys, values])
        } else {
            Err(ErrorKind::RowTypeMismatch)
        }
    }
}

impl ArrayView<'_> {
    /// Gives `None` for a null.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Slot> {
        let offset = self.first_slot + index * self.width;
        let is_null = self.bytes.padded[4 + index / 8] >> (index % 8) & 1 == 1;
        (!is_null)
            .then(|| Slot { bits: u64::from_le_bytes(*window(self.bytes.padded, offset)), offset })
    }
}
