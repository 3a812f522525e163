//! The plan: the row type and options that Java sends, as JSON, when it opens a codec.

use serde::Deserialize;

use crate::abi::MAX_INPUT_BYTES;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Debezium,
    Ogg,
    Maxwell,
    Canal,
    /// A row without an envelope.
    Json,
}

impl Dialect {
    /// Whether its values may have the logical types of Kafka Connect and Debezium.
    pub fn has_logical_types(self) -> bool {
        matches!(self, Self::Debezium | Self::Json)
    }
}

/// A column, or a field, element or map value nested in one.
#[derive(Clone, Debug, Deserialize)]
pub struct Field {
    #[serde(default)]
    pub name: String,
    /// Identifies the field in errors.
    #[serde(default)]
    pub id: u32,
    #[serde(default)]
    pub not_null: bool,
    #[serde(rename = "type")]
    pub kind: Type,
    /// An integer that counts months if it has four bytes, and milliseconds if eight.
    #[serde(default)]
    pub is_interval: bool,
    /// The field's entry in the option `source-types`.
    #[serde(default)]
    pub source_type: Option<String>,
    /// The declared length of a string or a binary value.
    #[serde(default)]
    pub max_length: Option<u32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Scalar(Scalar),
    Array(Box<Field>),
    /// The keys are always strings.
    Map(Box<Field>),
    Row(Vec<Field>),
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    Boolean,
    /// Its width in bytes.
    Integer(u8),
    Float,
    Double,
    Decimal {
        precision: u8,
        scale: u8,
    },
    String,
    Bytes,
    Date,
    Time {
        precision: u8,
    },
    Timestamp {
        precision: u8,
        instant: bool,
    },
}

impl Field {
    /// Whether the table declares the cell around a value, rather than the value.
    pub(crate) fn declares_cell(&self) -> bool {
        matches!(&self.kind, Type::Row(fields) if fields.iter().any(|field| field.name == "value"))
    }

    /// The number of fields that this one is or contains.
    pub(crate) fn count_nodes(&self) -> usize {
        1 + match &self.kind {
            Type::Scalar(_) => 0,
            Type::Array(inner) | Type::Map(inner) => inner.count_nodes(),
            Type::Row(fields) => fields.iter().map(Self::count_nodes).sum(),
        }
    }

    /// Whether this field, or one nested in it, passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Field) -> bool) -> bool {
        test(self)
            || match &self.kind {
                Type::Scalar(_) => false,
                Type::Array(inner) | Type::Map(inner) => inner.any(test),
                Type::Row(fields) => fields.iter().any(|field| field.any(test)),
            }
    }
}

/// The behaviour of the running Flink and JDK, where their releases differ.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuntimeBehavior {
    pub reads_time_fraction: bool,
    pub writes_time_fraction: bool,
    pub strips_plain_decimals: bool,
    pub unwraps_arrays: bool,
    pub prints_shortest_floats: bool,
    /// Jackson's limit in UTF-16 code units, in the releases that have one.
    pub max_string_length: Option<usize>,
}

/// Sizes in bytes. The error texts name the defaults, which only tests change.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub message: usize,
    /// Of one message or row. Offsets then fit Java's `int` whatever one more value adds.
    pub output: usize,
    pub scratch: usize,
    /// A call returns once its output has reached this.
    pub batch_output: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message: MAX_INPUT_BYTES as usize,
            output: 384 << 20,
            scratch: 384 << 20,
            batch_output: 64 << 10,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum ChangelogMode {
    #[default]
    All,
    Upsert,
    Append,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum TimePrecisionMode {
    Adaptive,
    AdaptiveTimeMicroseconds,
    Connect,
    Microseconds,
    Nanoseconds,
    Isostring,
    Structured,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum DecimalHandlingMode {
    Precise,
    String,
    Double,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum BinaryHandlingMode {
    Bytes,
    Base64,
    Base64UrlSafe,
    Hex,
}

/// The option `unavailable.value.placeholder`, in the forms that Debezium derives from it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placeholder {
    pub text: String,
    pub bytes: Vec<u8>,
    /// The bytes as the JSON string of a binary value.
    pub encoded_bytes: String,
    /// The name-based UUID of the bytes.
    pub uuid: String,
}

/// The options of producer semantics. A sink reads only the modes and the time zone.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProducerOptions {
    pub time_precision_mode: Option<TimePrecisionMode>,
    pub decimal_handling_mode: Option<DecimalHandlingMode>,
    pub binary_handling_mode: Option<BinaryHandlingMode>,
    pub has_server_time_zone: bool,
    pub accepts_missing_columns: bool,
    pub skips_truncates: bool,
    /// A `null` in place of a row without an envelope is an error, and is not skipped.
    pub rejects_null_rows: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DecodeOptions {
    pub schema_include: bool,
    pub ignore_parse_errors: bool,
    pub iso_timestamps: bool,
    pub fail_on_missing_field: bool,
    /// Flink's result is that of its streaming parser, not of the one that builds a tree.
    pub streaming_parser: bool,
    pub filters_database: bool,
    pub filters_table: bool,
    pub changelog_mode: ChangelogMode,
    /// The table stands in for one with a primary key, which it cannot declare.
    pub has_undeclared_key: bool,
    pub producer: Option<ProducerOptions>,
    /// Flink's deserializer gives the same results, so it can take unsupported messages.
    pub may_defer: bool,
    /// Java converts the rows to generic ones, so they need not have Flink's exact layout.
    pub non_compact_rows: bool,
    /// Every value takes the general conversion. Tests compare the fast paths with this.
    pub disables_fast_paths: bool,
    #[serde(skip)]
    pub limits: Limits,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AvroPlan {
    /// The schema that Flink resolves each writer schema to. Producer semantics have none.
    pub reader_schema: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DecodePlan {
    pub dialect: Dialect,
    /// The messages are Avro in Confluent's framing, and not JSON.
    #[serde(default)]
    pub avro: Option<AvroPlan>,
    pub columns: Vec<Field>,
    /// These follow the columns in a row. Their names are the metadata keys.
    #[serde(default)]
    pub metadata: Vec<Field>,
    #[serde(default)]
    pub primary_key: Vec<usize>,
    /// The table's columns that the query does not read, or that come from the record's key.
    #[serde(default)]
    pub other_columns: Vec<String>,
    /// Only under producer semantics, for a dialect with logical types.
    #[serde(default)]
    pub placeholder: Option<Placeholder>,
    #[serde(default)]
    pub options: DecodeOptions,
    #[serde(default)]
    pub runtime: RuntimeBehavior,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NullKeys {
    #[default]
    Fail,
    Drop,
    Literal(String),
}

/// The settings of `encode.semantics = producer`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProducerSink {
    pub options: ProducerOptions,
    pub includes_schema: bool,
    /// The rows are the keys of records.
    pub is_key: bool,
    pub database: Option<String>,
    pub namespace: Option<String>,
    pub table: Option<String>,
    /// The names of the key's columns. The row lacks those that only the record's key has.
    pub primary_key: Vec<String>,
    /// These follow the columns in a row. Their names are the metadata keys.
    pub metadata: Vec<Field>,
    /// Replaces the system clock. Only tests set it.
    #[serde(skip)]
    pub fixed_epoch_millis: Option<i64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EncodeOptions {
    pub iso_timestamps: bool,
    pub plain_decimals: bool,
    pub ignore_null_fields: bool,
    pub null_keys: NullKeys,
    pub producer: Option<ProducerSink>,
    #[serde(skip)]
    pub limits: Limits,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EncodePlan {
    pub dialect: Dialect,
    pub columns: Vec<Field>,
    #[serde(default)]
    pub options: EncodeOptions,
    #[serde(default)]
    pub runtime: RuntimeBehavior,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    Decode(DecodePlan),
    Encode(EncodePlan),
}

impl Plan {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let mut parser = serde_json::Deserializer::from_slice(json);
        // Java bounds the depth by `MAX_TYPE_DEPTH`, and a level of a type takes three of JSON.
        parser.disable_recursion_limit();
        Self::deserialize(&mut parser).map_err(|error| format!("the plan is not usable: {error}"))
    }
}
