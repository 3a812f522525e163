//! The general conversion. A value is printed as Kafka Connect's JSON converter would print it, and
//! the JSON formats' column decoder reads that. So both encodings have one set of producer semantics.

use std::iter;
use std::rc::Rc;

use super::value::SlotResult;
use crate::abi::INPUT_PADDING;
use crate::avro::Reader;
use crate::avro::schema::{Kind, Type};
use crate::convert::encoding::Encoding;
use crate::convert::{binary, float};
use crate::decode::context::DecodeContext;
use crate::decode::row::ColumnDecoder;
use crate::json::escape::{Astral, put_string};
use crate::json::{BitmapIndex, PaddedInput};
use crate::jvm::Jvm;
use crate::plan::Field;
use crate::simd::Baseline;
use crate::{Buffer, Error, ErrorKind};

/// The buffers of a longer text are freed at once.
const MAX_RETAINED_BYTES: usize = 16 << 10;

pub struct JsonScratch {
    text: Buffer,
    bitmaps: BitmapIndex,
}

pub struct JsonValueDecoder {
    column: ColumnDecoder,
    writer: Rc<Type>,
}

impl JsonValueDecoder {
    /// Only a scalar `field` has an `encoding`.
    pub fn new(
        field: &Field,
        writer: &Rc<Type>,
        encoding: Option<&Encoding>,
        context: &DecodeContext,
    ) -> Self {
        let mut column = ColumnDecoder::new(field, context);
        if let Some(encoding) = encoding {
            column.set_encodings(&mut iter::once(encoding), context);
        }
        Self { column, writer: writer.clone() }
    }

    pub fn decode(
        &mut self,
        reader: &mut Reader,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        let (offset, first_error) = (reader.offset(), context.field_errors.len());
        let mut scratch = context.json_scratch.take().unwrap_or_else(|| {
            Box::new(JsonScratch { text: Buffer::default(), bitmaps: BitmapIndex::new(false) })
        });
        let JsonScratch { text, bitmaps } = &mut *scratch;
        text.truncate(0);
        text.limit_growth(context.max_output_bytes);
        let mut printer = Printer { reader, jvm: &mut context.convert.jvm, text, is_utf8: true };
        printer.print(&self.writer)?;
        let (is_utf8, length, id) = (printer.is_utf8, text.len(), self.column.id);
        text.reserve(INPUT_PADDING as usize);
        let result = match PaddedInput::new(Baseline, text.storage_mut(), length, bitmaps) {
            Ok(input) if is_utf8 => {
                self.column.decode(Baseline, input, 0, base, context).map(|value| value.0)
            }
            _ => context.record_error(Error::from(ErrorKind::NotUtf8).in_column(id)).map(|()| None),
        };
        for error in &mut context.field_errors[first_error..] {
            *error = error.kind().at(offset).in_column(error.column_id());
        }
        context.json_scratch = (length <= MAX_RETAINED_BYTES).then_some(scratch);
        result.map_err(|error| error.kind().at(offset).in_column(id))
    }
}

struct Printer<'a, 'input> {
    reader: &'a mut Reader<'input>,
    jvm: &'a mut Jvm,
    text: &'a mut Buffer,
    is_utf8: bool,
}

impl Printer<'_, '_> {
    fn print(&mut self, schema: &Type) -> Result<(), Error> {
        let Self { reader, jvm, text, .. } = self;
        match &schema.kind {
            Kind::Null => text.put(b"null"),
            Kind::Boolean => text.put(if reader.read_boolean()? { b"true" } else { b"false" }),
            Kind::Int => text.put(itoa::Buffer::new().format(reader.read_int()?).as_bytes()),
            Kind::Long => text.put(itoa::Buffer::new().format(reader.read_long()?).as_bytes()),
            Kind::Float => float::write_json(f32::from_le_bytes(reader.read_array()?), jvm, text)?,
            Kind::Double => float::write_json(f64::from_le_bytes(reader.read_array()?), jvm, text)?,
            Kind::Bytes => binary::write(reader.read_bytes()?, text),
            &Kind::Fixed(size) => binary::write(reader.take(size)?, text),
            Kind::String => self.print_string()?,
            Kind::Enum { symbols, .. } => {
                print_name(&symbols[reader.read_index(symbols.len())?], text)
            }
            Kind::Union(branches) => {
                let index = reader.read_index(branches.len())?;
                self.print(&branches[index])?;
            }
            Kind::Array(items) => self.print_items(items, *b"[]")?,
            Kind::Map(values) => self.print_items(values, *b"{}")?,
            Kind::Record(fields) => {
                text.put_byte(b'{');
                for (index, field) in fields.iter().enumerate() {
                    self.text.put_prefix(b",", (index > 0).into());
                    print_name(&field.name, self.text);
                    self.text.put_byte(b':');
                    self.print(&field.value)?;
                }
                self.text.put_byte(b'}');
            }
        }
        Ok(self.text.check_limit()?)
    }

    fn print_string(&mut self) -> Result<(), Error> {
        let length = self.reader.read_length()?;
        let padded = self.reader.peek_padded();
        self.is_utf8 &= super::scalar::is_utf8(self.reader.take(length)?);
        if self.is_utf8 {
            put_string(Baseline, padded, length, Astral::Raw, self.text)?;
        }
        Ok(())
    }

    fn print_items(&mut self, schema: &Type, [open, close]: [u8; 2]) -> Result<(), Error> {
        let Self { reader, jvm, text, is_utf8 } = self;
        text.put_byte(open);
        let start = text.len();
        reader.for_each_item(|reader| {
            text.put_prefix(b",", (text.len() > start).into());
            let mut item = Printer { reader, jvm, text, is_utf8: *is_utf8 };
            if open == b'{' {
                item.print_string()?;
                item.text.put_byte(b':');
            }
            item.print(schema).map(|()| *is_utf8 = item.is_utf8)
        })?;
        text.put_byte(close);
        Ok(())
    }
}

/// A registry may hold names that Avro's grammar forbids.
fn print_name(name: &str, text: &mut Buffer) {
    serde_json::to_writer(text, name).expect("a buffer accepts every write");
}
