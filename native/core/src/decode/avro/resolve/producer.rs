//! Producer semantics: the writer's `connect.name`, or else its logical type, gives the encoding.
//! The metadata columns are read in this way under either semantics.

use std::rc::Rc;

use super::{Resolver, reject};
use crate::avro::schema::{Kind, Type as AvroType};
use crate::avro::skip::Skipper;
use crate::convert::encoding::debezium::strip_package;
use crate::convert::encoding::{Connector, Encoding, SourceType};
use crate::convert::fast_path::FastPath;
use crate::decode::avro::conversion::{
    Conversion, FixedWidth, FromBytes, FromCount, FromVarint, Special,
};
use crate::decode::avro::json_value::JsonValueDecoder;
use crate::decode::avro::value::ValueDecoder;
use crate::plan::{Field, Scalar, Type};

/// Takes any pair but two containers of one kind.
pub fn resolve_scalar(resolver: &Resolver, field: &Field, writer: &Rc<AvroType>) -> ValueDecoder {
    let context = resolver.context;
    let (mut encoding, mut direct) = (None, None);
    if let Type::Scalar(scalar) = field.kind {
        match context.semantics.resolve_encoding(
            field,
            scalar,
            Some(describe(writer)),
            resolver.connector,
        ) {
            Ok(resolved) => {
                direct = select_direct(resolver, scalar, &resolved, writer);
                encoding = Some(resolved);
            }
            Err(kind) => return resolver.create_decoder(field, reject(kind, Skipper::new(writer))),
        }
    }
    let fallback = JsonValueDecoder::new(field, writer, encoding.as_ref(), context);
    let conversion = direct.unwrap_or_else(|| Special::JsonFallback.into());
    ValueDecoder {
        json_fallback: Some(fallback.into()),
        ..resolver.create_decoder(field, conversion)
    }
}

/// The counterpart of the JSON formats' fast path, which needs no text.
fn select_direct(
    resolver: &Resolver,
    scalar: Scalar,
    encoding: &Encoding,
    writer: &AvroType,
) -> Option<Conversion> {
    let is_long = matches!(writer.kind, Kind::Long);
    let from_varint = |target| Conversion::Varint { is_long, target };
    let from_bytes = |target| Conversion::Sized { size: None, target };
    // Avro's own timestamps are instants. Kafka Connect's may be wall-clock times.
    if let (Scalar::Timestamp { instant: true, .. }, &Encoding::Timestamp(unit), Kind::Long) =
        (scalar, encoding, &writer.kind)
        && writer.connect_name.is_empty()
        && writer.logical_type.starts_with("timestamp-")
    {
        return Some(from_varint(FromVarint::Time(FromCount::Epoch(unit))));
    }
    let context = resolver.context;
    let conversion = match (context.semantics.select_fast_path(scalar, encoding), &writer.kind) {
        (FastPath::Boolean, Kind::Boolean) => FixedWidth::Boolean.into(),
        (FastPath::Integer { width, .. }, Kind::Int | Kind::Long) => {
            from_varint(FromVarint::Integer { width })
        }
        (FastPath::Float { .. }, Kind::Float) => FixedWidth::Float { widens: false }.into(),
        (FastPath::Double { .. }, Kind::Double) => FixedWidth::Double.into(),
        (FastPath::String { .. }, Kind::String) => from_bytes(FromBytes::String),
        (FastPath::Base64Decimal { precision }, Kind::Bytes) => {
            from_bytes(FromBytes::Decimal { precision })
        }
        (FastPath::Days, Kind::Int) => from_varint(FromVarint::Time(FromCount::Days)),
        (FastPath::Epoch { unit, is_guessed: false }, Kind::Long) => {
            from_varint(FromVarint::Time(FromCount::Epoch(unit)))
        }
        (_, Kind::Bytes) if scalar == Scalar::Bytes && *encoding == Encoding::Plain => {
            from_bytes(FromBytes::Bytes)
        }
        _ => return None,
    };
    context.convert.uses_fast_paths.then_some(conversion)
}

/// The type as Kafka Connect's JSON converter would describe it.
pub fn describe(writer: &AvroType) -> SourceType<'_> {
    let logical_name = strip_package(&writer.connect_name).or(strip_package(&writer.full_name));
    let name = logical_name.unwrap_or(
        match (writer.logical_type.trim_start_matches("local-"), &writer.kind) {
            ("decimal", Kind::Bytes | Kind::Fixed(_)) => "Decimal",
            ("date", Kind::Int) => "Date",
            ("time-millis", Kind::Int) => "Time",
            ("time-micros", Kind::Long) => "MicroTime",
            ("timestamp-millis", Kind::Long) => "Timestamp",
            ("timestamp-micros", Kind::Long) => "MicroTimestamp",
            ("timestamp-nanos", Kind::Long) => "NanoTimestamp",
            ("uuid", Kind::String) => "Uuid",
            (_, Kind::Enum { .. }) => "Enum",
            (_, Kind::String) => "string",
            _ => "",
        },
    );
    SourceType { name, parameter: writer.parameter.as_deref(), column_type: &writer.column_type }
}

/// Debezium names the record of `source` after its connector.
pub fn find_connector(source: &AvroType) -> Connector {
    let name = source
        .full_name
        .strip_prefix("io.debezium.connector.")
        .and_then(|rest| rest.split('.').next());
    Connector::from_name(name.unwrap_or_default().as_bytes())
}

/// Whether it is the cell that YugabyteDB or ScyllaDB put around a value.
pub fn is_cell(writer: &AvroType) -> bool {
    let mut names = writer.list_fields().iter().map(|field| field.name.as_str());
    names.next() == Some("value") && names.all(|name| name == "set")
}
