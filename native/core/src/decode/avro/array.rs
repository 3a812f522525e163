//! An Avro array into an ARRAY.

use super::value::ValueDecoder;
use crate::Error;
use crate::avro::Reader;
use crate::binary_row::array::ArrayWriter;
use crate::decode::context::DecodeContext;

/// An array may have several blocks, so the slots are buffered while the values are written.
#[inline(never)]
pub fn decode(
    element: &mut ValueDecoder,
    reader: &mut Reader,
    context: &mut DecodeContext,
) -> Result<(), Error> {
    let (offset, base, first_slot) =
        (reader.offset(), context.out.len(), context.array_slots.len());
    reader.for_each_item(|reader| {
        let slot = element.decode(reader, base, context)?;
        context.out.check_limit()?;
        Ok(context.array_slots.push(slot)?)
    })?;
    let slots = &context.array_slots[first_slot..];
    let has_null = ArrayWriter::insert_slots(&mut context.out, base, slots, element.storage);
    context.array_slots.truncate(first_slot);
    if has_null && element.not_null {
        context.handle_illegal_null(offset, base, element.id)?;
    }
    Ok(context.out.check_limit()?)
}
