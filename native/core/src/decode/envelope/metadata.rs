//! The metadata columns. They are decoded once for a message, into a row of their own.

use super::parser::Envelope;
use crate::binary_row::{Timestamp, Value};
use crate::changelog::ROW_KIND_KEY;
use crate::convert::encoding::Encoding;
use crate::convert::{integer, string};
use crate::decode::context::DecodeContext;
use crate::decode::row::ColumnDecoder;
use crate::dialect::{EnvelopeField, MetadataFormat};
use crate::json::PaddedInput;
use crate::json::token::Token;
use crate::plan::{DecodePlan, Field, Scalar};
use crate::simd::Simd;
use crate::{Buffer, Error, ErrorKind};

struct MetadataColumn {
    index: usize,
    source: EnvelopeField,
    format: MetadataFormat,
    decoder: ColumnDecoder,
}

pub struct MetadataDecoder {
    columns: Vec<MetadataColumn>,
}

impl MetadataDecoder {
    pub fn new(plan: &DecodePlan, context: &DecodeContext) -> Result<Self, String> {
        let mut columns = Vec::new();
        for (index, field) in (plan.columns.len()..).zip(&plan.metadata) {
            let Some((source, format)) = find_source(plan, field)? else { continue };
            columns.push(MetadataColumn {
                index,
                source,
                format,
                decoder: ColumnDecoder::new(field, context),
            });
        }
        Ok(Self { columns })
    }

    pub fn list_sources(&self) -> impl Iterator<Item = EnvelopeField> {
        self.columns.iter().map(|column| column.source)
    }

    /// Appends a row with only its metadata fields set, and returns its start.
    #[inline(always)]
    pub fn decode(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        envelope: &Envelope,
        context: &mut DecodeContext,
    ) -> Result<usize, Error> {
        let layout = &envelope.new.row_decoder.layout;
        let base = layout.start_row(&mut context.out);
        for MetadataColumn { index, source, format, decoder } in &mut self.columns {
            let Some(offset) = envelope.get_offset(*source) else { continue };
            let slot = match *format {
                MetadataFormat::ByType => decoder.decode(simd, input, offset, base, context)?.0,
                format => {
                    let value = match read_millis_fast(simd, format, input, offset) {
                        Some(millis) if context.convert.uses_fast_paths => from_millis(millis),
                        _ => read_time(format, input, offset, decoder.id, context)?,
                    };
                    let start = context.out.len();
                    decoder.storage.store(value, &mut context.out, base, start)?
                }
            };
            if let Some(slot) = slot {
                layout.set(&mut context.out, base, *index, slot);
            }
        }
        Ok(base)
    }
}

/// Where a metadata column comes from, unless the changelog sets it.
pub fn find_source(
    plan: &DecodePlan,
    field: &Field,
) -> Result<Option<(EnvelopeField, MetadataFormat)>, String> {
    Ok(Some(match field.name.as_str() {
        ROW_KIND_KEY => return Ok(None),
        "operation.type" => (EnvelopeField::Operation, MetadataFormat::ByType),
        key => {
            let known = plan.dialect.get_spec().metadata.iter().find(|entry| entry.0 == key);
            known.ok_or_else(|| format!("the metadata key '{key}' is not known"))?.1
        }
    }))
}

fn from_millis(millis: i64) -> Value {
    Value::Timestamp(Timestamp::from_millis(millis))
}

#[inline(always)]
fn read_millis_fast(
    simd: impl Simd,
    format: MetadataFormat,
    input: PaddedInput,
    offset: usize,
) -> Option<i64> {
    let unit = match format {
        MetadataFormat::Epoch(unit) => unit,
        MetadataFormat::EpochText => 1,
        _ => return None,
    };
    integer::read_long(simd, input, offset).map(|(count, _)| count.wrapping_mul(unit))
}

/// A time that Flink parses from a string fails the whole message if it is invalid.
fn read_time(
    format: MetadataFormat,
    input: PaddedInput,
    offset: usize,
    column_id: u32,
    context: &mut DecodeContext,
) -> Result<Value, Error> {
    let DecodeContext { semantics, convert, scratch, out, .. } = context;
    let result = match (format, Token::read(input, offset, scratch)?.0) {
        (_, Token::Null) => Ok(Value::Null),
        (MetadataFormat::Epoch(unit), token) => {
            match semantics.convert(token, Scalar::Integer(8), &Encoding::Plain, convert, out) {
                Ok(Value::Fixed(count)) => Ok(from_millis((count as i64).wrapping_mul(unit))),
                Ok(other) => Ok(other),
                Err(kind) => {
                    return context
                        .record_error(kind.at(offset).in_column(column_id))
                        .map(|()| Value::Null);
                }
            }
        }
        (MetadataFormat::GoldenGateTime(separator), token) => {
            semantics.convert_goldengate_time(token, separator, convert)
        }
        (_, Token::Container(..)) => Err(ErrorKind::NotAnInteger),
        (_, token) => {
            let mut text = Buffer::default();
            string::read(token, convert, &mut text)
                .and_then(|()| integer::parse_as_java(text.as_slice()))
                .map(from_millis)
        }
    };
    result.map_err(|kind| kind.at(offset))
}
