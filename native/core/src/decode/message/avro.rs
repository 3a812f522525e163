//! The steps from a message in Confluent's Avro framing to its rows: a zero byte, the id of the
//! writer schema, and one value of that schema.

use super::{MessageDecoder, Outcome, check_truncate};
use crate::avro::Reader;
use crate::decode::avro::cache::SchemaDecoders;
use crate::decode::avro::envelope::EnvelopeDecoder;
use crate::decode::context::DecodeContext;
use crate::dialect::{EnvelopeField, EnvelopeShape, Operation};
use crate::plan::DecodePlan;
use crate::{Error, ErrorKind};

impl MessageDecoder {
    /// Decodes the first `length` bytes of `padded`.
    #[inline(never)]
    pub fn decode_avro(
        &mut self,
        schemas: &mut SchemaDecoders,
        (padded, length): (&[u8], usize),
        plan: &DecodePlan,
        context: &mut DecodeContext,
    ) -> Result<Outcome, Error> {
        context.start_message();
        let reader = &mut Reader::new(padded, length);
        let Ok([0, schema_id @ ..]) = reader.read_array::<5>() else {
            return Err(ErrorKind::NotConfluentAvro.into());
        };
        let decoder = schemas.get(u32::from_be_bytes(schema_id), plan, context)?;
        if decoder.is_control {
            return Ok(Outcome::Skipped);
        }
        let (root, decodes_images) = (reader.offset(), !decoder.was_filtered);
        decoder.parse(reader, decodes_images, &mut self.parser.envelope, context)?;

        let mut operation = Ok(Operation::Insert);
        if self.spec.shape != EnvelopeShape::None {
            let code = decoder.read_text(reader, EnvelopeField::Operation);
            let knows_all = context.rules.knows_all_operations;
            operation = code
                .and_then(|code| self.spec.find_operation(code, knows_all))
                .ok_or(ErrorKind::UnknownOperation);
        }
        if operation == Ok(Operation::Other) {
            return Ok(Outcome::Skipped);
        }
        for filter in &mut self.filters {
            let name = decoder.read_text(reader, filter.field).ok_or(ErrorKind::NoTableName)?;
            decoder.was_filtered = !filter.includes_name(name, context);
            if decoder.was_filtered {
                return Ok(Outcome::Filtered);
            }
        }
        let Some(operation) = check_truncate(operation?, &context.rules)? else {
            return Ok(Outcome::Skipped);
        };
        if !decodes_images {
            reader.seek(root);
            decoder.parse(reader, true, &mut self.parser.envelope, context)?;
        }
        self.add_avro_changes(operation, decoder, reader, plan, context)?;
        context.out.check_limit()?;
        Ok(Outcome::Rows)
    }

    #[inline(always)]
    fn add_avro_changes(
        &mut self,
        operation: Operation,
        decoder: &mut EnvelopeDecoder,
        reader: &mut Reader,
        plan: &DecodePlan,
        context: &mut DecodeContext,
    ) -> Result<(), Error> {
        let layout = &self.parser.envelope.new.row_decoder.layout;
        if decoder.matches_no_column {
            return Err(Error::from(ErrorKind::NoColumnMatches).in_column(layout.get_column_id(0)));
        }
        let first_metadata_error = context.field_errors.len();
        if !plan.metadata.is_empty() {
            self.changelog.metadata_row = Some(decoder.decode_metadata(reader, layout, context)?);
        }
        if !context.field_errors.is_empty() {
            self.handle_field_errors(operation, first_metadata_error, plan, context)?;
        }
        self.add_changes(operation, context)?;
        if operation != Operation::Delete {
            context.drift.missing_count = decoder.missing_count;
            context.drift.image_to_inspect = (!decoder.is_inspected).then_some(0);
            decoder.is_inspected = true;
        }
        Ok(())
    }
}
