//! Flink semantics: Avro resolves a scalar to the reader's type, and Flink converts that by the
//! column's type. Neither looks at the writer's logical type.

use super::producer::describe;
use crate::ErrorKind;
use crate::avro::schema::{Kind, Type};
use crate::decode::avro::conversion::{
    Conversion, FixedWidth, FromBytes, FromCount, FromVarint, Special,
};
use crate::plan::Scalar;

/// `is_in_union` says that `reader` is a branch of a union.
pub fn resolve_scalar(
    scalar: Scalar,
    writer: &Type,
    reader: &Type,
    is_in_union: bool,
) -> Result<Conversion, ErrorKind> {
    if writer.full_name != reader.full_name
        && matches!(reader.kind, Kind::Enum { .. } | Kind::Fixed(_))
    {
        if writer.get_short_name() != reader.get_short_name() {
            return Err(ErrorKind::SchemaMismatch);
        }
        // Avro compares the short names, but in a union it may compare the full ones.
        if is_in_union {
            return Err(ErrorKind::UnsupportedSchema);
        }
    }
    let is_long = matches!(writer.kind, Kind::Long);
    let size = match (&writer.kind, &reader.kind) {
        (&Kind::Fixed(size), &Kind::Fixed(expected)) if size == expected => {
            Some(size.try_into().map_err(|_| ErrorKind::UnsupportedSchema)?)
        }
        (Kind::Boolean, Kind::Boolean)
        | (Kind::Int, Kind::Int)
        | (Kind::Int | Kind::Long, Kind::Long | Kind::Float | Kind::Double)
        | (Kind::Float, Kind::Float | Kind::Double)
        | (Kind::Double, Kind::Double)
        | (Kind::String | Kind::Bytes, Kind::String | Kind::Bytes)
        | (Kind::Enum { .. }, Kind::Enum { .. }) => None,
        _ => return Err(ErrorKind::SchemaMismatch),
    };
    let from_varint = |target| Conversion::Varint { is_long, target };
    let from_bytes = |target| Conversion::Sized { size, target };
    Ok(match (scalar, &reader.kind, &writer.kind) {
        (Scalar::Boolean, Kind::Boolean, _) => FixedWidth::Boolean.into(),
        (Scalar::Integer(width @ ..8), Kind::Int, _)
        | (Scalar::Integer(width @ 8), Kind::Long, _) => from_varint(FromVarint::Integer { width }),
        (Scalar::Date | Scalar::Time { .. }, Kind::Int, _) => {
            from_varint(FromVarint::Integer { width: 4 })
        }
        (Scalar::Timestamp { .. }, Kind::Long, _) if reader.logical_type == "timestamp-millis" => {
            from_varint(FromVarint::Time(FromCount::Millis))
        }
        (Scalar::Float, Kind::Float, Kind::Float) => FixedWidth::Float { widens: false }.into(),
        (Scalar::Float, Kind::Float, _) => from_varint(FromVarint::Float { is_double: false }),
        (Scalar::Double, Kind::Double, Kind::Double) => FixedWidth::Double.into(),
        (Scalar::Double, Kind::Double, Kind::Float) => FixedWidth::Float { widens: true }.into(),
        (Scalar::Double, Kind::Double, _) => from_varint(FromVarint::Float { is_double: true }),
        (Scalar::String, Kind::String, _) => from_bytes(FromBytes::String),
        (Scalar::String, Kind::Enum { symbols: known, default }, Kind::Enum { symbols, .. }) => {
            let known: foldhash::HashSet<_> = known.iter().collect();
            let find = |symbol| {
                [Some(symbol), default.as_ref()]
                    .into_iter()
                    .flatten()
                    .find(|each| known.contains(each))
            };
            Special::Symbol(symbols.iter().map(|symbol| find(symbol).cloned()).collect()).into()
        }
        (Scalar::Bytes, Kind::Bytes | Kind::Fixed(_), _) => from_bytes(FromBytes::Bytes),
        (Scalar::Decimal { precision, .. }, Kind::Bytes | Kind::Fixed(_), _) => {
            from_bytes(FromBytes::Decimal { precision })
        }
        _ => return Err(ErrorKind::UnsupportedSchema),
    })
}

/// What Flink gets wrong in every value of this pair, if anything.
pub fn find_misread(scalar: Scalar, writer: &Type) -> Option<ErrorKind> {
    let source = describe(writer);
    match (scalar, source.name) {
        (Scalar::Decimal { scale, .. }, "Decimal") if source.parameter?.parse() != Ok(scale) => {
            Some(ErrorKind::MisreadScale)
        }
        (Scalar::Timestamp { .. }, "Date" | "MicroTimestamp" | "NanoTimestamp") => {
            Some(ErrorKind::MisreadTimeUnit)
        }
        _ => None,
    }
}
