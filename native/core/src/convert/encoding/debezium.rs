//! The encoding of a Debezium column, from its logical type or from the connector's settings. A sink
//! selects a [`ConnectType`], and writes the encoding that a decoder resolves for it.

use super::{Connector, Encoding, SourceType};
use crate::ErrorKind;
use crate::convert::time::Unit;
use crate::plan::{
    BinaryHandlingMode, DecimalHandlingMode, ProducerOptions, Scalar, TimePrecisionMode,
};

/// The type that a sink declares for a column in a Kafka Connect schema.
pub struct ConnectType {
    pub literal: &'static str,
    /// The package and the name of its logical type.
    pub logical: Option<(&'static str, String)>,
    /// The precision and the scale of a decimal.
    pub digits: Option<[String; 2]>,
}

impl ConnectType {
    /// The type that Debezium gives such a column, with its defaults for the modes that are not set.
    pub fn select(scalar: Scalar, is_interval: bool, options: &ProducerOptions) -> Self {
        let plain = |literal| Self { literal, logical: None, digits: None };
        let time = |literal, prefix: &str, name: &str| Self {
            logical: Some(("io.debezium.time.", [prefix, name].concat())),
            ..plain(literal)
        };
        let connect = |literal, name: &str| Self {
            logical: Some(("org.apache.kafka.connect.data.", name.into())),
            ..plain(literal)
        };
        let mode = options.time_precision_mode.unwrap_or(TimePrecisionMode::Adaptive);
        let temporal = |name, unit| match (mode, unit) {
            (TimePrecisionMode::Isostring, _) => time("string", "Iso", name),
            (_, Unit::Micros) => time("int64", "Micro", name),
            (_, Unit::Nanos) => time("int64", "Nano", name),
            (_, Unit::Millis) => {
                let literal = if name == "Timestamp" { "int64" } else { "int32" };
                match mode {
                    TimePrecisionMode::Connect => connect(literal, name),
                    _ => time(literal, "", name),
                }
            }
        };
        let get_unit = |precision| get_fixed_unit(mode).unwrap_or(get_adaptive_unit(precision));
        match scalar {
            _ if is_interval => time("int64", "Micro", "Duration"),
            Scalar::Boolean => plain("boolean"),
            Scalar::Integer(1) => plain("int8"),
            Scalar::Integer(2) => plain("int16"),
            Scalar::Integer(4) => plain("int32"),
            Scalar::Integer(_) => plain("int64"),
            Scalar::Float => plain("float"),
            Scalar::Double => plain("double"),
            Scalar::String => plain("string"),
            Scalar::Bytes => match options.binary_handling_mode {
                None | Some(BinaryHandlingMode::Bytes) => plain("bytes"),
                Some(_) => plain("string"),
            },
            Scalar::Decimal { precision, scale } => match options.decimal_handling_mode {
                Some(DecimalHandlingMode::String) => plain("string"),
                Some(DecimalHandlingMode::Double) => plain("double"),
                None | Some(DecimalHandlingMode::Precise) => Self {
                    digits: Some([precision.to_string(), scale.to_string()]),
                    ..connect("bytes", "Decimal")
                },
            },
            // A date has no prefix for its unit, as with milliseconds.
            Scalar::Date => temporal("Date", Unit::Millis),
            Scalar::Time { .. } if mode == TimePrecisionMode::AdaptiveTimeMicroseconds => {
                temporal("Time", Unit::Micros)
            }
            Scalar::Time { precision } => temporal("Time", get_unit(precision)),
            Scalar::Timestamp { instant: true, .. } => time("string", "Zoned", "Timestamp"),
            Scalar::Timestamp { precision, .. } => temporal("Timestamp", get_unit(precision)),
        }
    }

    /// This type as a decoder finds it in a schema.
    pub fn as_source_type(&self) -> SourceType<'_> {
        SourceType {
            name: self.logical.as_ref().map_or(self.literal, |(_, name)| name),
            parameter: self.digits.as_ref().map(|[_, scale]| scale.as_str()),
            column_type: "",
        }
    }
}

/// The name of one of Kafka Connect's or Debezium's logical types, without its package.
pub fn strip_package(name: &str) -> Option<&str> {
    const PACKAGES: [&str; 3] =
        ["io.debezium.time.", "io.debezium.data.", "org.apache.kafka.connect.data."];
    PACKAGES.iter().find_map(|package| name.strip_prefix(package))
}

pub fn resolve_described(
    scalar: Scalar,
    is_interval: bool,
    source: SourceType,
    connector: Connector,
    options: &ProducerOptions,
) -> Result<Encoding, ErrorKind> {
    let time = if is_interval { Encoding::Duration } else { Encoding::Time };
    Ok(match source.name.to_ascii_lowercase().as_str() {
        "date" => Encoding::Days,
        "time" => time(Unit::Millis),
        "microtime" => time(Unit::Micros),
        "nanotime" => time(Unit::Nanos),
        "timestamp" => Encoding::Timestamp(Unit::Millis),
        "microtimestamp" => Encoding::Timestamp(Unit::Micros),
        "nanotimestamp" => Encoding::Timestamp(Unit::Nanos),
        "microduration" if is_interval => Encoding::Duration(Unit::Micros),
        "nanoduration" | "structuredduration" if is_interval => Encoding::Duration(Unit::Nanos),
        "isodate" | "isotime" | "isotimestamp" => Encoding::IsoWallClock,
        name if name.starts_with("structured") => Encoding::Structured,
        "decimal" => Encoding::Decimal {
            scale: source.parameter.and_then(|s| s.parse().ok()).ok_or(ErrorKind::InvalidSchema)?,
        },
        "variablescaledecimal" => Encoding::VariableDecimal,
        "bits" => Encoding::Bits { byte_count: source.get_byte_count(8) },
        "json" if connector == Connector::MySql && scalar == Scalar::String => Encoding::MySqlJson,
        "json" | "xml" | "uuid" | "enum" | "enumset" if scalar == Scalar::Bytes => Encoding::Text,
        "string" if scalar == Scalar::Bytes => Encoding::Binary(
            options.binary_handling_mode.filter(|&mode| mode != BinaryHandlingMode::Bytes),
        ),
        _ if source.is_unsigned_bigint() => Encoding::UnsignedLong,
        _ => Encoding::Plain,
    })
}

pub fn resolve_undescribed(
    scalar: Scalar,
    is_interval: bool,
    connector: Connector,
    options: &ProducerOptions,
) -> Encoding {
    let mode = options.time_precision_mode;
    match (scalar, options.decimal_handling_mode) {
        _ if is_interval => Encoding::Duration(Unit::Micros),
        (Scalar::Boolean, _) => Encoding::Plain,
        (Scalar::String, _) if mode == Some(TimePrecisionMode::Structured) => Encoding::Structured,
        (Scalar::String, _) => Encoding::Unknown,
        (Scalar::Bytes, _) => options
            .binary_handling_mode
            .map_or(Encoding::Plain, |mode| Encoding::Binary(Some(mode))),
        (Scalar::Date, _) => {
            Encoding::DaysOrTimestamp(mode.and_then(get_fixed_unit).unwrap_or(Unit::Millis))
        }
        (Scalar::Time { precision }, _) => resolve_time(precision, mode, connector),
        (Scalar::Timestamp { precision, instant }, _) => match mode {
            Some(TimePrecisionMode::Adaptive | TimePrecisionMode::AdaptiveTimeMicroseconds) => {
                Encoding::GuessedTimestamp(get_adaptive_unit(precision))
            }
            Some(TimePrecisionMode::Isostring) if !instant => Encoding::IsoWallClock,
            _ => mode.and_then(get_fixed_unit).map_or(Encoding::Unknown, Encoding::Timestamp),
        },
        (_, Some(DecimalHandlingMode::String | DecimalHandlingMode::Double)) => Encoding::Plain,
        (Scalar::Decimal { scale, .. }, Some(_)) => Encoding::Decimal { scale: scale.into() },
        (Scalar::Integer(_), Some(_)) => Encoding::DecimalOrText,
        _ => Encoding::Unknown,
    }
}

fn resolve_time(precision: u8, mode: Option<TimePrecisionMode>, connector: Connector) -> Encoding {
    use TimePrecisionMode::{Adaptive, AdaptiveTimeMicroseconds};
    match (mode, connector) {
        (
            None | Some(Adaptive | AdaptiveTimeMicroseconds),
            Connector::MySql | Connector::MariaDb,
        ) => Encoding::Time(Unit::Micros),
        (None | Some(Adaptive), Connector::SqlServer) => Encoding::GuessedTime {
            unit: Unit::Nanos,
            declared: mode.map(|_| get_adaptive_unit(precision)),
        },
        (Some(Adaptive), _) => Encoding::Time(get_adaptive_unit(precision)),
        (Some(AdaptiveTimeMicroseconds), _) => {
            Encoding::GuessedTime { unit: Unit::Micros, declared: None }
        }
        _ => mode.and_then(get_fixed_unit).map_or(Encoding::Unknown, Encoding::Time),
    }
}

fn get_fixed_unit(mode: TimePrecisionMode) -> Option<Unit> {
    match mode {
        TimePrecisionMode::Connect => Some(Unit::Millis),
        TimePrecisionMode::Microseconds => Some(Unit::Micros),
        TimePrecisionMode::Nanoseconds => Some(Unit::Nanos),
        _ => None,
    }
}

fn get_adaptive_unit(precision: u8) -> Unit {
    match precision {
        0..=3 => Unit::Millis,
        4..=6 => Unit::Micros,
        _ => Unit::Nanos,
    }
}
