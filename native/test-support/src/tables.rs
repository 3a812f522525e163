//! Random tables.

use cdc_json_core::plan::{
    BinaryHandlingMode, ChangelogMode, DecimalHandlingMode, DecodeOptions, DecodePlan, Dialect,
    EncodeOptions, EncodePlan, Field, NullKeys, Placeholder, ProducerOptions, ProducerSink,
    RuntimeBehavior, Scalar, TimePrecisionMode, Type,
};
use fastrand::Rng;

const NAMES: [&str; 8] =
    ["a", "b", "id", "B", "naïve \"x\"", "a_name_that_is_longer_than_one_vector_is", "type", "c"];

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub fn create_field(name: &str, kind: Type) -> Field {
    Field {
        name: name.into(),
        id: 0,
        not_null: false,
        kind,
        is_interval: false,
        source_type: None,
        max_length: None,
    }
}

fn generate_scalar(random: &mut Rng) -> Scalar {
    let precision = pick(random, &[2, 9, 18, 19, 38]);
    let choices = [
        Scalar::Boolean,
        Scalar::Integer(pick(random, &[1, 2, 4, 8])),
        Scalar::Float,
        Scalar::Double,
        Scalar::Decimal { precision, scale: pick(random, &[0, 2, precision / 2, precision]) },
        Scalar::String,
        Scalar::String,
        Scalar::Bytes,
        Scalar::Date,
        Scalar::Time { precision: 3 },
        Scalar::Timestamp { precision: pick(random, &[3, 6]), instant: random.bool() },
    ];
    pick(random, &choices)
}

fn generate_column(random: &mut Rng, name: &str, depth: u32) -> Field {
    let kind = match random.u32(..12 + 12 * depth) {
        0 => Type::Array(generate_column(random, "", depth + 1).into()),
        1 => Type::Map(generate_column(random, "", depth + 1).into()),
        2 => Type::Row(generate_columns(random, depth + 1)),
        _ => Type::Scalar(generate_scalar(random)),
    };
    Field { not_null: random.u8(..20) == 0, ..create_field(name, kind) }
}

fn generate_columns(random: &mut Rng, depth: u32) -> Vec<Field> {
    NAMES[..random.usize(1..=NAMES.len())]
        .iter()
        .map(|name| generate_column(random, name, depth))
        .collect()
}

fn list_metadata(dialect: Dialect) -> Vec<Field> {
    let (text, time) = (
        Type::Scalar(Scalar::String),
        Type::Scalar(Scalar::Timestamp { precision: 3, instant: true }),
    );
    let element = Box::new(create_field("", text.clone()));
    let mut keys = vec![
        create_field("operation.type", text.clone()),
        create_field("row_kind", text.clone()),
        create_field("ingestion-timestamp", time.clone()),
    ];
    keys.extend(match dialect {
        Dialect::Json => return Vec::new(),
        Dialect::Debezium => [
            create_field("source.timestamp", time),
            create_field("source.properties", Type::Map(element)),
        ],
        Dialect::Ogg => [
            create_field("event-timestamp", time),
            create_field("primary-keys", Type::Array(element)),
        ],
        Dialect::Maxwell | Dialect::Canal => {
            [create_field("database", text.clone()), create_field("table", text)]
        }
    });
    keys
}

fn generate_producer_options(random: &mut Rng) -> ProducerOptions {
    use {DecimalHandlingMode as Decimals, TimePrecisionMode as Times};
    ProducerOptions {
        time_precision_mode: pick(
            random,
            &[
                None,
                Some(Times::Adaptive),
                Some(Times::Nanoseconds),
                Some(Times::Isostring),
                Some(Times::Structured),
            ],
        ),
        decimal_handling_mode: pick(
            random,
            &[None, Some(Decimals::Precise), Some(Decimals::String)],
        ),
        binary_handling_mode: pick(random, &[None, None, Some(BinaryHandlingMode::Hex)]),
        has_server_time_zone: random.bool(),
        accepts_missing_columns: random.bool(),
        skips_truncates: random.bool(),
        rejects_null_rows: random.bool(),
    }
}

pub fn generate_decode_plan(random: &mut Rng) -> DecodePlan {
    let dialect = pick(
        random,
        &[
            Dialect::Debezium,
            Dialect::Debezium,
            Dialect::Ogg,
            Dialect::Maxwell,
            Dialect::Canal,
            Dialect::Json,
        ],
    );
    let producer = (random.u8(..3) == 0).then(|| generate_producer_options(random));
    let changelog_mode = pick(
        random,
        &[ChangelogMode::All, ChangelogMode::All, ChangelogMode::Upsert, ChangelogMode::Append],
    );
    let is_plain = dialect == Dialect::Json;
    let changelog_mode = if is_plain { ChangelogMode::All } else { changelog_mode };
    let options = DecodeOptions {
        streaming_parser: is_plain && random.bool(),
        fail_on_missing_field: is_plain && random.u8(..8) == 0,
        schema_include: dialect == Dialect::Debezium && random.u8(..4) == 0,
        ignore_parse_errors: random.u8(..4) != 0,
        iso_timestamps: random.bool(),
        filters_database: false,
        filters_table: !is_plain && random.u8(..5) == 0,
        changelog_mode,
        producer,
        may_defer: producer.is_none() && changelog_mode == ChangelogMode::All,
        non_compact_rows: random.u8(..4) == 0,
        ..DecodeOptions::default()
    };
    let runtime = RuntimeBehavior {
        reads_time_fraction: random.bool(),
        writes_time_fraction: random.bool(),
        strips_plain_decimals: random.bool(),
        unwraps_arrays: random.bool(),
        prints_shortest_floats: random.bool(),
        max_string_length: None,
    };
    let metadata = if random.u8(..4) == 0 { list_metadata(dialect) } else { Vec::new() };
    DecodePlan {
        avro: None,
        dialect,
        columns: generate_columns(random, 0),
        metadata,
        primary_key: vec![0],
        other_columns: Vec::new(),
        placeholder: (producer.is_some() && dialect.has_logical_types()).then(|| Placeholder {
            text: "a".into(),
            bytes: b"a".into(),
            encoded_bytes: "YQ==".into(),
            uuid: "0cc175b9-c0f1-36a8-b1c3-99e269772661".into(),
        }),
        options,
        runtime,
    }
}

/// A sink for the rows that `source` gives.
pub fn generate_encode_plan(random: &mut Rng, source: &DecodePlan) -> EncodePlan {
    let options = EncodeOptions {
        iso_timestamps: source.options.iso_timestamps,
        plain_decimals: random.bool(),
        ignore_null_fields: random.bool(),
        null_keys: [NullKeys::Fail, NullKeys::Drop, NullKeys::Literal("a".into())]
            [random.usize(..3)]
        .clone(),
        ..EncodeOptions::default()
    };
    let columns = [source.columns.clone(), source.metadata.clone()].concat();
    EncodePlan { dialect: source.dialect, columns, options, runtime: source.runtime }
}

/// As [`generate_encode_plan`], under producer semantics if the dialect carries the columns.
pub fn generate_producer_encode_plan(random: &mut Rng, source: &DecodePlan) -> EncodePlan {
    let mut plan = generate_encode_plan(random, source);
    let is_flat = plan.columns.iter().all(|column| matches!(column.kind, Type::Scalar(_)));
    let sink = ProducerSink {
        options: source.options.producer.unwrap_or_default(),
        includes_schema: plan.dialect.has_logical_types() && random.bool(),
        table: Some("<\"t\">".into()),
        primary_key: plan.columns.iter().take(random.usize(..3)).map(|c| c.name.clone()).collect(),
        fixed_epoch_millis: Some(random.i64(0..1 << 42)),
        ..ProducerSink::default()
    };
    plan.options.producer = (is_flat || plan.dialect != Dialect::Canal).then_some(sink);
    plan
}
