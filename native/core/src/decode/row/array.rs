//! A JSON array into an ARRAY.

use super::{ColumnDecoder, ContainerDecoder, DecodeContext};
use crate::Error;
use crate::binary_row::array::ArrayWriter;
use crate::json::PaddedInput;
use crate::simd::Simd;

pub struct ArrayDecoder {
    pub element: ColumnDecoder,
}

impl ContainerDecoder for ArrayDecoder {
    /// The length is unknown at first, so the slots are buffered while the values are written.
    #[inline(always)]
    fn decode_inline(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        offset: usize,
        context: &mut DecodeContext,
    ) -> Result<usize, Error> {
        let (base, first_slot) = (context.out.len(), context.array_slots.len());
        let end = input.for_each_element(
            offset,
            b']',
            #[inline(always)]
            |offset| {
                let (slot, end) = self.element.decode(simd, input, offset, base, context)?;
                context.array_slots.push(slot)?;
                Ok(end)
            },
        )?;
        let (slots, storage) = (&context.array_slots[first_slot..], self.element.storage);
        let has_null = ArrayWriter::insert_slots(&mut context.out, base, slots, storage);
        context.array_slots.truncate(first_slot);
        if has_null && self.element.not_null {
            context.handle_illegal_null(offset, base, self.element.id)?;
        }
        context.out.check_limit()?;
        Ok(end)
    }
}
