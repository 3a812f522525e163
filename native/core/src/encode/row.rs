//! Writing a binary row as a JSON object. A value without a [`Representation`] of the producer's
//! is written byte for byte as Flink does.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::representation::Representation;
use super::slot::{read_integer, read_non_compact_decimal, read_timestamp};
use crate::binary_row::layout::get_header_bytes;
use crate::binary_row::slot::Storage;
use crate::binary_row::view::{BinaryView, Slot};
use crate::convert::time::{self, zone::ZoneCache};
use crate::convert::{binary, decimal, float, integer};
use crate::json::escape::{Astral, put_string};
use crate::jvm::Jvm;
use crate::memory::ScratchVec;
use crate::plan::{EncodeOptions, EncodePlan, Field, NullKeys, Scalar, Type};
use crate::simd::{Baseline, Block, Simd, WIDTH, cold_path, pad, window};
use crate::{Buffer, ErrorKind};

/// The state that all encoders of a table share.
pub struct EncodeContext {
    pub out: Buffer,
    pub options: EncodeOptions,
    pub decimals: decimal::Style,
    pub jvm: Jvm,
    /// The padded literal that replaces a null key.
    pub null_key: Box<[u8]>,
    /// The hashes of the keys of the open maps, innermost last.
    pub key_hashes: ScratchVec<u64>,
    pub zone: ZoneCache,
    /// Under producer semantics, the id of the innermost field that could not be written.
    pub failed_column: Option<u32>,
}

/// A flat enum, so that a value costs one `match`.
#[repr(u8)]
enum Kind {
    Boolean,
    /// The unused bits of a 64-bit slot.
    Integer(u8),
    Float,
    Double,
    Decimal {
        scale: u8,
    },
    NonCompactDecimal {
        scale: u8,
    },
    String,
    Bytes,
    Date,
    Time,
    Timestamp {
        instant: bool,
    },
    Array(Box<ValueEncoder>),
    Map(Box<ValueEncoder>),
    Row(Box<RowEncoder>),
    Producer(Representation),
}

struct ValueEncoder {
    kind: Kind,
    /// In the compact layout.
    storage: Storage,
    not_null: bool,
    id: u32,
}

/// The text `,"name":`.
struct MemberKey {
    head: Block,
    length: usize,
    /// Empty if `head` holds the text.
    long_text: Box<[u8]>,
}

impl MemberKey {
    fn new(text: &[u8]) -> Self {
        let long_text = if text.len() > WIDTH { text.into() } else { Box::default() };
        Self { head: *window(&pad(text), 0), length: text.len(), long_text }
    }

    #[inline(always)]
    fn write(&self, out: &mut Buffer) {
        if self.length <= WIDTH {
            out.put_prefix(&self.head, self.length)
        } else {
            out.put(&self.long_text)
        }
    }
}

pub struct RowEncoder {
    fields: Box<[(MemberKey, ValueEncoder)]>,
    /// The row's field count, which includes any metadata after `fields`.
    arity: usize,
}

/// Every member of a container is written after a comma. The first becomes the opening bracket.
#[inline(always)]
fn close_container(
    [open, close]: &[u8; 2],
    start: usize,
    out: &mut Buffer,
) -> Result<(), ErrorKind> {
    out.put_prefix(&[*close; 2], 1 + usize::from(out.len() == start));
    *out.byte_mut(start) = *open;
    out.check_limit()
}

impl RowEncoder {
    /// The encoder of `columns`, which are the first of a row's `arity` fields.
    pub fn new(columns: &[Field], arity: usize, plan: &EncodePlan) -> Result<Self, ErrorKind> {
        Self::for_fields(columns, arity, plan, false)
    }

    fn for_fields(
        fields: &[Field],
        arity: usize,
        plan: &EncodePlan,
        is_nested: bool,
    ) -> Result<Self, ErrorKind> {
        let mut key = Buffer::default();
        let fields = fields.iter().map(|field| {
            key.truncate(0);
            put_string(
                Baseline,
                &pad(field.name.as_bytes()),
                field.name.len(),
                Astral::Escaped,
                &mut key,
            )?;
            Ok((
                MemberKey::new(&[b",", key.as_slice(), b":"].concat()),
                ValueEncoder::new(field, plan, is_nested)?,
            ))
        });
        Ok(Self { fields: fields.collect::<Result<_, ErrorKind>>()?, arity })
    }

    /// `IS_PRODUCER` must say whether the plan has producer semantics. It is a constant, so that
    /// the loop that writes Flink's messages has no code for the producers'.
    pub fn encode<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        row: BinaryView,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        simd.run(
            #[inline(always)]
            move || self.encode_fields::<IS_PRODUCER>(simd, row, context),
        )
    }

    /// Writes an object with only the fields at `indexes`, under producer semantics.
    pub fn encode_subset(
        &self,
        simd: impl Simd,
        row: BinaryView,
        indexes: &[usize],
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        simd.run(
            #[inline(always)]
            move || {
                let start = context.out.len();
                for &index in indexes {
                    let (key, value) = &self.fields[index];
                    let slot = row.get_field(self.arity, index)?;
                    value.encode_member::<true>(simd, key, row, slot, context)?;
                }
                close_container(b"{}", start, &mut context.out)
            },
        )
    }

    #[inline(always)]
    fn encode_fields<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        row: BinaryView,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        let start = context.out.len();
        row.for_each_field(
            get_header_bytes(self.arity),
            &self.fields,
            #[inline(always)]
            |(key, value), slot| value.encode_member::<IS_PRODUCER>(simd, key, row, slot, context),
        )?;
        close_container(b"{}", start, &mut context.out)
    }
}

impl ValueEncoder {
    fn new(field: &Field, plan: &EncodePlan, is_nested: bool) -> Result<Self, ErrorKind> {
        let storage = Storage::of(&field.kind, false);
        let kind = match Representation::select(field, plan, is_nested)? {
            Some(representation) => Kind::Producer(representation),
            None => Self::select_kind(field, storage, plan)?,
        };
        Ok(Self { kind, storage, not_null: field.not_null, id: field.id })
    }

    fn select_kind(field: &Field, storage: Storage, plan: &EncodePlan) -> Result<Kind, ErrorKind> {
        Ok(match &field.kind {
            Type::Scalar(scalar) => match *scalar {
                Scalar::Boolean => Kind::Boolean,
                Scalar::Integer(width) => Kind::Integer(64 - 8 * width),
                Scalar::Float => Kind::Float,
                Scalar::Double => Kind::Double,
                Scalar::Decimal { scale, .. } if storage == Storage::NonCompactDecimal => {
                    Kind::NonCompactDecimal { scale }
                }
                Scalar::Decimal { scale, .. } => Kind::Decimal { scale },
                Scalar::String => Kind::String,
                Scalar::Bytes => Kind::Bytes,
                Scalar::Date => Kind::Date,
                Scalar::Time { .. } => Kind::Time,
                Scalar::Timestamp { instant, .. } => Kind::Timestamp { instant },
            },
            Type::Array(element) => Kind::Array(Self::new(element, plan, true)?.into()),
            Type::Map(value) => Kind::Map(Self::new(value, plan, true)?.into()),
            Type::Row(fields) => {
                Kind::Row(RowEncoder::for_fields(fields, fields.len(), plan, true)?.into())
            }
        })
    }

    /// Writes a field of `row` after its `key`.
    #[inline(always)]
    fn encode_member<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        key: &MemberKey,
        row: BinaryView,
        slot: Option<Slot>,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        if slot.is_none() && context.options.ignore_null_fields && !self.not_null {
            return Ok(());
        }
        key.write(&mut context.out);
        let result = self.encode_nullable::<IS_PRODUCER>(simd, row, slot, context);
        if IS_PRODUCER && result.is_err() {
            cold_path();
            context.failed_column.get_or_insert(self.id);
        }
        result
    }

    #[inline(always)]
    fn encode_nullable<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        container: BinaryView,
        slot: Option<Slot>,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        match slot {
            Some(slot) => return self.encode::<IS_PRODUCER>(simd, container, slot, context),
            // Flink releases differ in their result for this, and a Connect schema forbids it.
            None if self.not_null => return Err(ErrorKind::NullInNotNull),
            None => context.out.put_all(b"null"),
        }
        Ok(())
    }

    /// Writes a value of the row or array `container`.
    #[inline(always)]
    fn encode<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        container: BinaryView,
        slot: Slot,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        let EncodeContext { out, options, jvm, .. } = context;
        let bits = slot.bits;
        match self.kind {
            Kind::Boolean => {
                let (text, length) = std::hint::select_unpredictable(
                    bits as u8 != 0,
                    (b"true    ", 4),
                    (b"false   ", 5),
                );
                out.put_prefix(text, length);
            }
            Kind::Integer(unused_bits) => {
                integer::write(simd, read_integer(slot, unused_bits), out)
            }
            Kind::Float => float::write_json(f32::from_bits(bits as u32), jvm, out)?,
            Kind::Double => float::write_double(simd, f64::from_bits(bits), jvm, out)?,
            Kind::Decimal { scale } => {
                decimal::write(simd, (bits as i64).into(), scale, context.decimals, out)
            }
            Kind::NonCompactDecimal { scale } => {
                let unscaled = read_non_compact_decimal(container, slot)?;
                decimal::write(simd, unscaled, scale, context.decimals, out);
            }
            Kind::String => {
                let text = container.get_sized(slot)?;
                put_string(simd, text.padded, text.length, Astral::Escaped, out)?;
            }
            Kind::Bytes => binary::write(container.get_sized(slot)?.bytes(), out),
            Kind::Date => {
                out.put_byte(b'"');
                time::format::write_date((bits as i32).into(), out)?;
                out.put_byte(b'"');
            }
            Kind::Time => {
                let millis = i64::from(bits as i32);
                let truncated =
                    if jvm.behavior.writes_time_fraction { 0 } else { millis.rem_euclid(1000) };
                out.put_byte(b'"');
                time::format::write_time(millis - truncated, 0, out)?;
                out.put_byte(b'"');
            }
            Kind::Producer(_) if !IS_PRODUCER => return Err(ErrorKind::RowTypeMismatch),
            Kind::Producer(ref representation) => {
                let zone = &mut context.zone;
                representation.write(simd, container, slot, self.storage, (jvm, zone), out)?
            }
            Kind::Row(ref row) => {
                row.encode::<IS_PRODUCER>(simd, container.get_sized(slot)?, context)?
            }
            Kind::Array(ref element) => {
                element.encode_array::<IS_PRODUCER>(simd, container.get_sized(slot)?, context)?
            }
            Kind::Map(ref value) => {
                value.encode_map::<IS_PRODUCER>(simd, container.get_sized(slot)?, context)?
            }
            Kind::Timestamp { instant } => {
                let time = read_timestamp(container, slot, self.storage)?;
                out.put_byte(b'"');
                time::format::write_timestamp(
                    time,
                    if options.iso_timestamps { b'T' } else { b' ' },
                    out,
                )?;
                out.put_prefix(if instant { b"Z\"" } else { b"\" " }, 1 + usize::from(instant));
            }
        }
        Ok(())
    }

    fn encode_array<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        array: BinaryView,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        simd.run(
            #[inline(always)]
            move || {
                let elements = array.as_array(self.storage)?;
                let start = context.out.len();
                for i in 0..elements.count {
                    context.out.put_byte(b',');
                    self.encode_nullable::<IS_PRODUCER>(
                        simd,
                        elements.bytes,
                        elements.get(i),
                        context,
                    )?;
                }
                close_container(b"[]", start, &mut context.out)
            },
        )
    }

    fn encode_map<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        map: BinaryView,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        simd.run(
            #[inline(always)]
            move || self.encode_entries::<IS_PRODUCER>(simd, map, context),
        )
    }

    #[inline(always)]
    fn encode_entries<const IS_PRODUCER: bool>(
        &self,
        simd: impl Simd,
        map: BinaryView,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        let [keys, values] = map.as_map(self.storage)?;
        let (start, first_hash) = (context.out.len(), context.key_hashes.len());
        for i in 0..keys.count {
            let key = match (keys.get(i), &context.options.null_keys) {
                (None, NullKeys::Fail) => return Err(ErrorKind::UnsupportedMap),
                (None, NullKeys::Drop) => continue,
                (None, NullKeys::Literal(_)) => {
                    BinaryView::new(&context.null_key, (context.null_key.len() - WIDTH) as u32)?
                }
                (Some(key), _) => keys.bytes.get_sized(key)?,
            };
            context.out.put_byte(b',');
            put_string(simd, key.padded, key.length, Astral::Escaped, &mut context.out)?;
            context.key_hashes.push(FixedState::default().hash_one(key.bytes()))?;
            context.out.put_byte(b':');
            self.encode_nullable::<IS_PRODUCER>(simd, values.bytes, values.get(i), context)?;
        }
        // Flink merges the values of a duplicate key, so a map with equal hashes is deferred.
        let hashes = &mut context.key_hashes[first_hash..];
        hashes.sort_unstable();
        if hashes.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(ErrorKind::UnsupportedMap);
        }
        context.key_hashes.truncate(first_hash);
        close_container(b"{}", start, &mut context.out)
    }
}
