//! One Avro value of any type into a slot.

use super::conversion::{
    Container, Conversion, FixedWidth, FromBytes, FromCount, FromVarint, Special,
};
use super::json_value::JsonValueDecoder;
use super::{array, scalar};
use crate::avro::Reader;
use crate::binary_row::slot::{Storage, finish_bytes, make_container_slot};
use crate::binary_row::{Timestamp, Value, map};
use crate::convert::time;
use crate::decode::context::DecodeContext;
use crate::{Error, ErrorKind};

/// A slot, or `None` for null.
pub type SlotResult = Result<Option<u64>, Error>;

pub struct ValueDecoder {
    /// The index of null, if the writer has a union of it and one other type.
    pub null_index: Option<u8>,
    pub conversion: Conversion,
    pub storage: Storage,
    pub not_null: bool,
    /// Flink's writer of binary arrays and maps gives all NaNs the same bits, unlike that of rows.
    pub normalizes_nan: bool,
    pub id: u32,
    /// Takes what `conversion` cannot represent. Without it, such a value gets Flink's result.
    pub json_fallback: Option<Box<JsonValueDecoder>>,
}

impl ValueDecoder {
    /// Decodes the next value for the row or array that starts at `base` in the output.
    #[inline(always)]
    pub fn decode(
        &mut self,
        reader: &mut Reader,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        if let Some(null_index) = self.null_index
            && reader.read_is_null(null_index)?
        {
            return Ok(None);
        }
        let (offset, start, out) = (reader.offset(), context.out.len(), &mut context.out);
        // An error is the slot that Flink gives for a value that the column cannot represent.
        let result = match self.conversion {
            Conversion::Varint { is_long, target } => {
                convert_varint(reader.read_varint(is_long)?, target)
            }
            Conversion::Sized { size, target } => {
                let (chunk, bytes) = scalar::read_sized(reader, size)?;
                match target {
                    FromBytes::String if !scalar::is_valid_string(chunk, bytes) => {
                        return self.reject(ErrorKind::NotUtf8, offset, context);
                    }
                    FromBytes::String | FromBytes::Bytes => {
                        return Ok(Some(scalar::make_slot(chunk, bytes, base, out)));
                    }
                    FromBytes::Decimal { precision } => {
                        match scalar::read_decimal(chunk, bytes, precision) {
                            Ok(unscaled) => {
                                return Ok(self.storage.store(
                                    Value::Decimal(unscaled),
                                    out,
                                    base,
                                    start,
                                )?);
                            }
                            Err(ErrorKind::DecimalOverflow) => Err(None),
                            Err(kind) => return self.reject(kind, offset, context),
                        }
                    }
                }
            }
            Conversion::FixedWidth(kind) => match read_fixed_width(reader, kind)? {
                // Under producer semantics, all NaNs have the same bits.
                (_, true) if self.json_fallback.is_some() => Err(None),
                (_, true) if self.normalizes_nan => return Ok(Some(kind.get_java_nan())),
                (bits, _) => return Ok(Some(bits)),
            },
            Conversion::Container(ref mut container) => {
                let padding = match &mut **container {
                    Container::Record(record) => record.decode(reader, context).map(|()| 0),
                    Container::Array(element) => {
                        array::decode(element, reader, context).map(|()| 0)
                    }
                    Container::Map(map) => map.decode(reader, context).map(|()| map::PADDING),
                }?;
                return Ok(make_container_slot(&context.out, base, start, padding));
            }
            Conversion::Special(_) => {
                return self.decode_special(reader, base, context);
            }
        };
        match result {
            Ok(Converted::Slot(bits)) => Ok(Some(bits)),
            Ok(Converted::Timestamp(time)) => {
                Ok(self.storage.store(Value::Timestamp(time), out, base, start)?)
            }
            Err(flink_slot) => self.decode_unrepresented(flink_slot, reader, offset, base, context),
        }
    }

    /// As [`Self::decode`], where speed matters less than the size of the code.
    #[inline(never)]
    pub fn decode_outlined(
        &mut self,
        reader: &mut Reader,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        self.decode(reader, base, context)
    }

    #[inline(never)]
    fn decode_special(
        &mut self,
        reader: &mut Reader,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        let (offset, start) = (reader.offset(), context.out.len());
        let Conversion::Special(special) = &mut self.conversion else {
            unreachable!("`decode` matched the conversion");
        };
        match &mut **special {
            Special::Null => Ok(None),
            Special::Union(branches) => {
                branches[reader.read_index(branches.len())?].decode_outlined(reader, base, context)
            }
            Special::Symbol(symbols) => {
                let Some(symbol) = &symbols[reader.read_index(symbols.len())?] else {
                    return self.reject(ErrorKind::SchemaMismatch, offset, context);
                };
                context.out.put(symbol.as_bytes());
                Ok(Some(finish_bytes(&mut context.out, base, start)))
            }
            Special::Constant(padded, decoder) => {
                let length = padded.len() - scalar::PADDING;
                decoder.decode_outlined(&mut Reader::new(padded, length), base, context)
            }
            Special::Misread(kind, decoder) => {
                context.record_misread(kind.at(offset).in_column(self.id))?;
                decoder.decode_outlined(reader, base, context)
            }
            &mut Special::Invalid(kind, ref skipper) => {
                skipper.skip(reader)?;
                self.reject(kind, offset, context)
            }
            Special::JsonFallback => self.decode_unrepresented(None, reader, offset, base, context),
        }
    }

    /// Takes the value at `offset`, which `conversion` cannot represent. Flink gives `flink_slot`.
    #[inline(never)]
    fn decode_unrepresented(
        &mut self,
        flink_slot: Option<u64>,
        reader: &mut Reader,
        offset: usize,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        if let Some(json_fallback) = &mut self.json_fallback {
            reader.seek(offset);
            return json_fallback.decode(reader, base, context);
        }
        let kind = flink_slot.map_or(ErrorKind::MisreadOverflow, |_| ErrorKind::MisreadHighBits);
        context.record_misread(kind.at(offset).in_column(self.id))?;
        match flink_slot {
            None => self.reject(ErrorKind::DecimalOverflow, offset, context),
            slot => Ok(slot),
        }
    }

    #[cold]
    fn reject(&self, kind: ErrorKind, offset: usize, context: &mut DecodeContext) -> SlotResult {
        context.record_error(kind.at(offset).in_column(self.id)).map(|()| None)
    }
}

enum Converted {
    Slot(u64),
    Timestamp(Timestamp),
}

#[inline(always)]
fn convert_varint(value: i64, target: FromVarint) -> Result<Converted, Option<u64>> {
    match target {
        FromVarint::Integer { width } => {
            let unused = 64 - 8 * width;
            let bits = (value as u64) << unused >> unused;
            if value << unused >> unused == value {
                Ok(Converted::Slot(bits))
            } else {
                Err(Some(bits))
            }
        }
        FromVarint::Time(FromCount::Millis) => {
            Ok(Converted::Timestamp(Timestamp::from_millis(value)))
        }
        FromVarint::Time(FromCount::Days) => {
            time::make_date_slot(value).map(Converted::Slot).ok_or(None)
        }
        FromVarint::Time(FromCount::Epoch(unit)) => {
            time::count::to_timestamp(value, unit, false).map(Converted::Timestamp).ok_or(None)
        }
        FromVarint::Float { is_double: true } => Ok(Converted::Slot((value as f64).to_bits())),
        FromVarint::Float { is_double: false } => {
            Ok(Converted::Slot((value as f32).to_bits().into()))
        }
    }
}

/// Returns the slot, and whether it is a NaN.
#[inline(always)]
fn read_fixed_width(reader: &mut Reader, kind: FixedWidth) -> Result<(u64, bool), Error> {
    Ok(match kind {
        FixedWidth::Boolean => (reader.read_boolean()?.into(), false),
        FixedWidth::Float { widens } => {
            let value = f32::from_le_bytes(reader.read_array()?);
            (
                if widens { f64::from(value).to_bits() } else { value.to_bits().into() },
                value.is_nan(),
            )
        }
        FixedWidth::Double => {
            let value = f64::from_le_bytes(reader.read_array()?);
            (value.to_bits(), value.is_nan())
        }
    })
}
