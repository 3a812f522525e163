//! An Avro record into a ROW.

use super::value::ValueDecoder;
use crate::Error;
use crate::avro::Reader;
use crate::avro::skip::Skipper;
use crate::binary_row::layout::Layout;
use crate::decode::context::DecodeContext;

/// A column, and the writer's fields before it that no column takes.
pub struct FieldDecoder {
    pub skipped: Option<Box<Skipper>>,
    pub index: usize,
    pub value: ValueDecoder,
}

pub struct RecordDecoder {
    layout: Layout,
    /// In the writer's order, and then the columns that take a default or fail.
    fields: Box<[FieldDecoder]>,
    /// The columns that the writer lacks, and that have no other default than null.
    null_fields: Box<[usize]>,
    trailing: Skipper,
    /// Whether the values are written in column order.
    is_sorted: bool,
    /// The changelog checks the NOT NULL columns of an image, and this those of a nested row.
    is_image: bool,
}

impl RecordDecoder {
    pub fn new(
        layout: Layout,
        fields: Vec<FieldDecoder>,
        null_fields: Vec<usize>,
        trailing: Skipper,
        is_image: bool,
    ) -> Self {
        let is_sorted = fields.is_sorted_by_key(|field| field.index);
        Self {
            layout,
            fields: fields.into(),
            null_fields: null_fields.into(),
            trailing,
            is_sorted,
            is_image,
        }
    }

    #[inline(never)]
    pub fn decode(
        &mut self,
        reader: &mut Reader,
        context: &mut DecodeContext,
    ) -> Result<(), Error> {
        context.out.check_limit()?;
        let (offset, base) = (reader.offset(), self.layout.start_row(&mut context.out));
        let first_slot = base + self.layout.get_slot_offset(0);
        for FieldDecoder { skipped, index, value } in &mut self.fields {
            if let Some(skipper) = skipped {
                skipper.skip(reader)?;
            }
            match value.decode(reader, base, context)? {
                Some(slot) => context.out.store(first_slot + 8 * *index, slot.to_le_bytes()),
                None => Layout::set_null(&mut context.out, base, *index),
            }
        }
        for &field in &self.null_fields {
            Layout::set_null(&mut context.out, base, field);
        }
        if !self.trailing.is_empty() {
            self.trailing.skip(reader)?;
        }
        if !self.is_sorted {
            context.out.check_limit()?;
            self.layout.sort_values(&mut context.out, base);
        }
        if !self.is_image
            && let Some(field) = self.layout.find_illegal_null(&context.out, base, |_| true)
        {
            context.handle_illegal_null(offset, base, self.layout.get_column_id(field))?;
        }
        Ok(())
    }
}
