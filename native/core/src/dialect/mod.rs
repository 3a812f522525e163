//! The dialects as data: the shapes of envelope, and the names that each producer uses.

use crate::plan::Dialect;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnvelopeShape {
    /// Two whole images of the row.
    BeforeAfter,
    /// The row, and the earlier values of the columns that changed.
    DataOld,
    /// The message is the row.
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Insert,
    Update,
    Delete,
    Truncate,
    /// It changes no row.
    Other,
}

/// A value in the envelope, other than an image, that a table may need.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnvelopeField {
    Operation,
    Database,
    Table,
    Namespace,
    EventTime,
    IngestionTime,
    KeyNames,
    SqlTypes,
    Source,
    Payload,
    /// TiCDC's addition to Canal.
    Extension,
    /// It describes the source columns.
    Schema,
}

pub const ENVELOPE_FIELD_COUNT: usize = EnvelopeField::Schema as usize + 1;

/// How an envelope field becomes a metadata column.
#[derive(Clone, Copy)]
pub enum MetadataFormat {
    ByType,
    /// A BIGINT, in units of this many milliseconds.
    Epoch(i64),
    /// Milliseconds, which Flink first reads as a STRING.
    EpochText,
    /// Text with this byte between the date and the time.
    GoldenGateTime(u8),
}

type Named<T> = &'static [(&'static str, T)];

pub struct DialectSpec {
    pub shape: EnvelopeShape,
    /// Images are arrays of rows.
    pub has_row_lists: bool,
    /// An update's new image may have only the key and the changed columns.
    pub has_partial_updates: bool,
    pub old_key: &'static str,
    pub new_key: &'static str,
    pub operation_key: &'static str,
    pub schema_key: &'static str,
    /// The codes that Flink knows. The first of each operation is the one that a sink writes.
    pub operations: Named<Operation>,
    /// The codes that only producer semantics know. One that ends in a hyphen is a prefix.
    pub producer_operations: Named<Operation>,
    pub fields: Named<EnvelopeField>,
    /// The fields in the `source` object.
    pub source_fields: Named<EnvelopeField>,
    pub metadata: Named<(EnvelopeField, MetadataFormat)>,
    /// What a sink writes under producer semantics. Between angle brackets is a metadata key, or
    /// one of the placeholders in `encode/template.rs`.
    pub producer_template: &'static str,
}

const DEBEZIUM: DialectSpec = DialectSpec {
    shape: EnvelopeShape::BeforeAfter,
    has_row_lists: false,
    has_partial_updates: false,
    old_key: "before",
    new_key: "after",
    operation_key: "op",
    schema_key: "schema",
    operations: &[
        ("c", Operation::Insert),
        ("u", Operation::Update),
        ("d", Operation::Delete),
        ("r", Operation::Insert),
    ],
    producer_operations: &[("t", Operation::Truncate), ("m", Operation::Other)],
    fields: &[("ts_ms", EnvelopeField::IngestionTime)],
    source_fields: &[
        ("db", EnvelopeField::Database),
        ("schema", EnvelopeField::Namespace),
        ("table", EnvelopeField::Table),
        ("ts_ms", EnvelopeField::EventTime),
    ],
    metadata: &[
        ("schema", (EnvelopeField::Schema, MetadataFormat::ByType)),
        ("ingestion-timestamp", (EnvelopeField::IngestionTime, MetadataFormat::Epoch(1))),
        ("source.timestamp", (EnvelopeField::EventTime, MetadataFormat::EpochText)),
        ("source.database", (EnvelopeField::Database, MetadataFormat::ByType)),
        ("source.schema", (EnvelopeField::Namespace, MetadataFormat::ByType)),
        ("source.table", (EnvelopeField::Table, MetadataFormat::ByType)),
        ("source.properties", (EnvelopeField::Source, MetadataFormat::ByType)),
    ],
    producer_template: concat!(
        r#"{"before":<old>,"after":<new>,"source":{"connector":"flink","#,
        r#""ts_ms":<source.timestamp>,"db":<source.database>,"schema":<source.schema>,"#,
        r#""table":<source.table>},"op":<operation>,"ts_ms":<ingestion-timestamp>}"#,
    ),
};

const OGG: DialectSpec = DialectSpec {
    has_partial_updates: true,
    operation_key: "op_type",
    operations: &[("I", Operation::Insert), ("U", Operation::Update), ("D", Operation::Delete)],
    producer_operations: &[("T", Operation::Truncate)],
    fields: &[
        ("table", EnvelopeField::Table),
        ("primary_keys", EnvelopeField::KeyNames),
        ("current_ts", EnvelopeField::IngestionTime),
        ("op_ts", EnvelopeField::EventTime),
    ],
    source_fields: &[],
    metadata: &[
        ("table", (EnvelopeField::Table, MetadataFormat::ByType)),
        ("primary-keys", (EnvelopeField::KeyNames, MetadataFormat::ByType)),
        (
            "ingestion-timestamp",
            (EnvelopeField::IngestionTime, MetadataFormat::GoldenGateTime(b'T')),
        ),
        ("event-timestamp", (EnvelopeField::EventTime, MetadataFormat::GoldenGateTime(b' '))),
    ],
    producer_template: concat!(
        r#"{"table":<table>,"op_type":<operation>,"op_ts":<event-timestamp>,"#,
        r#""current_ts":<ingestion-timestamp>,"primary_keys":<primary-keys>"#,
        "<old-member><new-member>}",
    ),
    ..DEBEZIUM
};

const MAXWELL: DialectSpec = DialectSpec {
    shape: EnvelopeShape::DataOld,
    has_row_lists: false,
    has_partial_updates: false,
    old_key: "old",
    new_key: "data",
    operation_key: "type",
    schema_key: "schema",
    operations: &[
        ("insert", Operation::Insert),
        ("update", Operation::Update),
        ("delete", Operation::Delete),
    ],
    producer_operations: &[
        ("bootstrap-insert", Operation::Insert),
        ("bootstrap-start", Operation::Other),
        ("bootstrap-complete", Operation::Other),
        ("table-", Operation::Other),
        ("database-", Operation::Other),
    ],
    fields: &[
        ("database", EnvelopeField::Database),
        ("table", EnvelopeField::Table),
        ("primary_key_columns", EnvelopeField::KeyNames),
        ("ts", EnvelopeField::IngestionTime),
    ],
    source_fields: &[],
    metadata: &[
        ("database", (EnvelopeField::Database, MetadataFormat::ByType)),
        ("table", (EnvelopeField::Table, MetadataFormat::ByType)),
        ("primary-key-columns", (EnvelopeField::KeyNames, MetadataFormat::ByType)),
        ("ingestion-timestamp", (EnvelopeField::IngestionTime, MetadataFormat::Epoch(1000))),
    ],
    producer_template: concat!(
        r#"{"database":<database>,"table":<table>,"type":<operation>,"ts":<ingestion-timestamp>,"#,
        r#""primary_key_columns":<primary-key-columns>,"data":<new><old-member>}"#,
    ),
};

const CANAL: DialectSpec = DialectSpec {
    schema_key: "mysqlType",
    has_row_lists: true,
    operations: &[
        ("INSERT", Operation::Insert),
        ("UPDATE", Operation::Update),
        ("DELETE", Operation::Delete),
        ("CREATE", Operation::Other),
    ],
    producer_operations: &[
        ("INIT", Operation::Insert),
        ("TRUNCATE", Operation::Truncate),
        ("ALTER", Operation::Other),
        ("ERASE", Operation::Other),
        ("QUERY", Operation::Other),
        ("RENAME", Operation::Other),
        ("CINDEX", Operation::Other),
        ("DINDEX", Operation::Other),
        ("GTID", Operation::Other),
        ("XACOMMIT", Operation::Other),
        ("XAROLLBACK", Operation::Other),
        ("MHEARTBEAT", Operation::Other),
        ("TIDB_WATERMARK", Operation::Other),
    ],
    fields: &[
        ("database", EnvelopeField::Database),
        ("table", EnvelopeField::Table),
        ("sqlType", EnvelopeField::SqlTypes),
        ("pkNames", EnvelopeField::KeyNames),
        ("ts", EnvelopeField::IngestionTime),
        ("es", EnvelopeField::EventTime),
        ("_tidb", EnvelopeField::Extension),
    ],
    metadata: &[
        ("database", (EnvelopeField::Database, MetadataFormat::ByType)),
        ("table", (EnvelopeField::Table, MetadataFormat::ByType)),
        ("sql-type", (EnvelopeField::SqlTypes, MetadataFormat::ByType)),
        ("pk-names", (EnvelopeField::KeyNames, MetadataFormat::ByType)),
        ("ingestion-timestamp", (EnvelopeField::IngestionTime, MetadataFormat::Epoch(1))),
        ("event-timestamp", (EnvelopeField::EventTime, MetadataFormat::Epoch(1))),
    ],
    producer_template: concat!(
        r#"{"data":<new>,"database":<database>,"es":<event-timestamp>,"isDdl":false,"#,
        r#""mysqlType":<mysql-type>,"old":<old>,"pkNames":<pk-names>,"sql":"","#,
        r#""sqlType":<sql-type>,"table":<table>,"ts":<ingestion-timestamp>,"type":<operation>}"#,
    ),
    ..MAXWELL
};

/// No message is searched for its keys or its operation codes.
const JSON: DialectSpec = DialectSpec {
    shape: EnvelopeShape::None,
    metadata: &[],
    producer_template: "<new>",
    ..DEBEZIUM
};

impl Dialect {
    pub(crate) fn get_spec(self) -> &'static DialectSpec {
        match self {
            Self::Debezium => &DEBEZIUM,
            Self::Ogg => &OGG,
            Self::Maxwell => &MAXWELL,
            Self::Canal => &CANAL,
            Self::Json => &JSON,
        }
    }
}

impl DialectSpec {
    #[inline(never)]
    pub fn find_operation(&self, code: &[u8], knows_all: bool) -> Option<Operation> {
        let matches = |name: &str| {
            name.as_bytes() == code || name.ends_with('-') && code.starts_with(name.as_bytes())
        };
        let more = if knows_all { self.producer_operations } else { &[] };
        self.operations.iter().chain(more).find(|entry| matches(entry.0)).map(|entry| entry.1)
    }

    /// The code that a sink writes.
    pub fn get_operation_code(&self, operation: Operation) -> &'static str {
        self.operations.iter().find(|entry| entry.1 == operation).map_or("", |entry| entry.0)
    }

    /// What Flink's sink writes before and after the row of an insert, or of a delete.
    pub fn format_envelope(&self, delete: bool, ignore_null_fields: bool) -> [String; 2] {
        let Self { old_key, new_key, operation_key, .. } = self;
        let operation = if delete { Operation::Delete } else { Operation::Insert };
        let code = self.get_operation_code(operation);
        let null =
            |key| if ignore_null_fields { String::new() } else { format!(r#""{key}":null,"#) };
        let (before, after) = match self.shape {
            EnvelopeShape::None => return Default::default(),
            EnvelopeShape::BeforeAfter if delete => {
                (format!(r#""{old_key}":"#), format!(",{}", null(new_key)))
            }
            EnvelopeShape::BeforeAfter => (format!(r#"{}"{new_key}":"#, null(old_key)), ",".into()),
            EnvelopeShape::DataOld if self.has_row_lists => {
                (format!(r#""{new_key}":["#), "],".into())
            }
            EnvelopeShape::DataOld => (format!(r#""{new_key}":"#), ",".into()),
        };
        [format!("{{{before}"), format!(r#"{after}"{operation_key}":"{code}"}}"#)]
    }
}
