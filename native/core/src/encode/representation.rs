//! The values that a producer writes differently from Flink.

use super::base64_decimal;
use super::slot::{read_decimal, read_integer, read_timestamp};
use crate::binary_row::slot::Storage;
use crate::binary_row::view::{BinaryView, Slot};
use crate::convert::encoding::debezium::{self, ConnectType};
use crate::convert::encoding::mysql::{self, MySqlType};
use crate::convert::encoding::{Connector, Encoding, SourceType};
use crate::convert::time::zone::ZoneCache;
use crate::convert::time::{Unit, count, format, make_date_slot};
use crate::convert::{binary, decimal, float, integer};
use crate::jvm::Jvm;
use crate::plan::{
    BinaryHandlingMode, DecimalHandlingMode, Dialect, EncodePlan, Field, ProducerOptions, Scalar,
    Type,
};
use crate::simd::Simd;
use crate::{Buffer, ErrorKind};

#[derive(Clone, Copy)]
pub enum Representation {
    BooleanDigit,
    QuotedBooleanDigit,
    /// The unused bits of a 64-bit slot.
    QuotedInteger(u8),
    QuotedFloat,
    QuotedDouble,
    /// Kafka Connect's converter reads the text of NaN or an infinity as zero.
    FiniteFloat,
    FiniteDouble,
    QuotedDecimal {
        scale: u8,
    },
    Base64Decimal,
    UrlSafeBase64,
    Hex,
    Latin1,
    Days,
    TimeCount(Unit),
    TimestampCount(Unit),
    DurationCount(Unit),
    IsoDate,
    IsoTime,
    IsoTimestamp,
    /// An instant as the wall-clock time of `server-time-zone`, or else of UTC.
    WallClock {
        has_zone: bool,
    },
}

/// The encoding that a decoder resolves for the type that the sink declares.
fn resolve_encoding(
    field: &Field,
    scalar: Scalar,
    dialect: Dialect,
    options: &ProducerOptions,
) -> Result<Encoding, ErrorKind> {
    let mysql_type = || MySqlType::select(scalar, field.max_length).text;
    Ok(match dialect {
        Dialect::Debezium | Dialect::Json => {
            let declared = ConnectType::select(scalar, field.is_interval, options);
            let source = declared.as_source_type();
            debezium::resolve_described(
                scalar,
                field.is_interval,
                source,
                Connector::Other,
                options,
            )?
        }
        Dialect::Canal => mysql::resolve_canal(scalar, SourceType::parse(&mysql_type())),
        Dialect::Maxwell => mysql::resolve_maxwell(scalar, SourceType::parse(&mysql_type())),
        Dialect::Ogg => Encoding::Plain,
    })
}

impl Representation {
    /// Returns `None` for a container, and for a value that is written as Flink writes it.
    pub fn select(
        field: &Field,
        plan: &EncodePlan,
        is_nested: bool,
    ) -> Result<Option<Self>, ErrorKind> {
        let (Some(sink), &Type::Scalar(scalar)) = (&plan.options.producer, &field.kind) else {
            return Ok(None);
        };
        let (dialect, options) = (plan.dialect, &sink.options);
        let is_canal = dialect == Dialect::Canal;
        let quotes_decimals =
            is_canal || options.decimal_handling_mode == Some(DecimalHandlingMode::String);
        Ok(Some(match (scalar, resolve_encoding(field, scalar, dialect, options)?) {
            (_, Encoding::Days) => Self::Days,
            (_, Encoding::Time(unit)) => Self::TimeCount(unit),
            (_, Encoding::Timestamp(unit)) => Self::TimestampCount(unit),
            (_, Encoding::Duration(unit)) => Self::DurationCount(unit),
            (Scalar::Date, Encoding::IsoWallClock) => Self::IsoDate,
            (Scalar::Time { .. }, Encoding::IsoWallClock) => Self::IsoTime,
            (_, Encoding::IsoWallClock) => Self::IsoTimestamp,
            (_, Encoding::UtcText) => Self::WallClock { has_zone: false },
            (_, Encoding::Decimal { .. }) => Self::Base64Decimal,
            (_, Encoding::Binary(Some(BinaryHandlingMode::Base64UrlSafe))) => Self::UrlSafeBase64,
            (_, Encoding::Binary(Some(BinaryHandlingMode::Hex))) => Self::Hex,
            (_, Encoding::Latin1 { .. }) => Self::Latin1,
            // A decoder reads each of the rest in any of its forms, so no encoding names them.
            (Scalar::Timestamp { instant: true, .. }, _) if is_canal => {
                Self::WallClock { has_zone: options.has_server_time_zone }
            }
            (Scalar::Decimal { scale, .. }, _) if quotes_decimals => Self::QuotedDecimal { scale },
            (Scalar::Boolean, _) if is_canal => Self::QuotedBooleanDigit,
            (Scalar::Integer(width), _) if is_canal => Self::QuotedInteger(64 - 8 * width),
            (Scalar::Float, _) if is_canal => Self::QuotedFloat,
            (Scalar::Double, _) if is_canal => Self::QuotedDouble,
            // A nested value is part of a JSON column, which has real booleans.
            (Scalar::Boolean, _) if dialect == Dialect::Maxwell && !is_nested => Self::BooleanDigit,
            (Scalar::Float, _) if sink.includes_schema => Self::FiniteFloat,
            (Scalar::Double, _) if sink.includes_schema => Self::FiniteDouble,
            _ => return Ok(None),
        }))
    }

    /// Writes a value of the row or array `container`.
    #[inline(always)]
    pub fn write(
        &self,
        simd: impl Simd,
        container: BinaryView,
        slot: Slot,
        storage: Storage,
        (jvm, zone): (&mut Jvm, &mut ZoneCache),
        out: &mut Buffer,
    ) -> Result<(), ErrorKind> {
        let (digit, int) = (b'0' + u8::from(slot.bits as u8 != 0), i64::from(slot.bits as i32));
        let (single, double) = (f32::from_bits(slot.bits as u32), f64::from_bits(slot.bits));
        let get_timestamp = || read_timestamp(container, slot, storage);
        match *self {
            Self::BooleanDigit => out.put_byte(digit),
            Self::QuotedBooleanDigit => out.put_all(&[b'"', digit, b'"']),
            Self::QuotedInteger(unused_bits) => {
                out.put_byte(b'"');
                integer::write(simd, read_integer(slot, unused_bits), out);
                out.put_byte(b'"');
            }
            Self::QuotedFloat => {
                put_between_quotes(b"\"", out, |out| float::write(single, jvm, out))?
            }
            // Any other double is written with its quotes.
            Self::QuotedDouble => {
                let quote_count = usize::from(double.is_finite());
                out.put_prefix(b"\"", quote_count);
                float::write_double(simd, double, jvm, out)?;
                out.put_prefix(b"\"", quote_count);
            }
            Self::FiniteFloat if single.is_finite() => float::write(single, jvm, out)?,
            Self::FiniteDouble if double.is_finite() => {
                float::write_double(simd, double, jvm, out)?
            }
            Self::FiniteFloat | Self::FiniteDouble => return Err(ErrorKind::NotFinite),
            Self::QuotedDecimal { scale } => {
                let style = decimal::Style { strips_zeros: false, plain: true };
                out.put_byte(b'"');
                decimal::write(simd, read_decimal(container, slot, storage)?, scale, style, out);
                out.put_byte(b'"');
            }
            Self::Base64Decimal => {
                base64_decimal::write(read_decimal(container, slot, storage)?, out)
            }
            Self::UrlSafeBase64 => binary::write_url_safe(container.get_sized(slot)?.bytes(), out),
            Self::Hex => binary::write_hex(container.get_sized(slot)?.bytes(), out),
            Self::Latin1 => binary::write_latin1(container.get_sized(slot)?.bytes(), out),
            Self::Days => {
                make_date_slot(int).ok_or(ErrorKind::UnsupportedTime)?;
                integer::write(simd, int, out);
            }
            Self::TimeCount(unit) => integer::write(simd, count::from_time_of_day(int, unit)?, out),
            Self::TimestampCount(unit) => {
                integer::write(simd, count::from_timestamp(get_timestamp()?, unit)?, out)
            }
            Self::DurationCount(unit) => {
                integer::write(simd, count::from_duration(slot.bits as i64, unit)?, out)
            }
            Self::IsoDate => put_between_quotes(b"Z\"", out, |out| format::write_date(int, out))?,
            Self::IsoTime => {
                put_between_quotes(b"Z\"", out, |out| format::write_time(int, 0, out))?
            }
            Self::IsoTimestamp => put_between_quotes(b"Z\"", out, |out| {
                format::write_timestamp(get_timestamp()?, b'T', out)
            })?,
            Self::WallClock { has_zone } => {
                let mut time = get_timestamp()?;
                if has_zone {
                    let offset_seconds = zone.get_offset(time.millis.div_euclid(1000), jvm);
                    time.millis = time.millis.saturating_add(1000 * offset_seconds);
                }
                put_between_quotes(b"\"", out, |out| format::write_timestamp(time, b' ', out))?
            }
        }
        Ok(())
    }
}

/// Writes a quote, the text of `write`, and `suffix`, which ends in a quote.
#[inline(always)]
pub fn put_between_quotes<const N: usize>(
    suffix: &[u8; N],
    out: &mut Buffer,
    write: impl FnOnce(&mut Buffer) -> Result<(), ErrorKind>,
) -> Result<(), ErrorKind> {
    out.put_byte(b'"');
    write(out)?;
    out.put_all(suffix);
    Ok(())
}
