//! Random Avro traffic: a table, writer schemas that mostly fit it, and their messages.

use cdc_json_core::Framing;
use cdc_json_core::abi::{EVENT_NON_COMPACT_ROW, EVENT_OUTPUT};
use cdc_json_core::plan::{AvroPlan, DecodePlan, Dialect, Field, Scalar, Type};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::run::{Results, collect_results, create_avro_decoder, decode_all};
use crate::tables::{self, pick};

const SCHEMA_COUNT: u32 = 3;

pub struct Traffic {
    pub plan: DecodePlan,
    /// The index of each is its id.
    pub schemas: Vec<Value>,
}

impl Traffic {
    pub fn generate(random: &mut Rng) -> Self {
        let mut plan = tables::generate_decode_plan(random);
        while !plan.dialect.has_logical_types() {
            plan = tables::generate_decode_plan(random);
        }
        let options = &mut plan.options;
        (options.ignore_parse_errors, options.streaming_parser) = (false, false);
        (options.schema_include, options.fail_on_missing_field) = (false, false);
        let reader = options.producer.is_none().then(|| {
            let row = derive_record(&plan.columns);
            wrap_row(&plan, row, &[]).to_string()
        });
        plan.avro = Some(AvroPlan { reader_schema: reader });
        let source = create_record(vec![
            create_field("ts_ms", json!("long")),
            create_field("table", json!(["string", "null"])),
            create_field("lsn", json!(["null", "long"])),
        ]);
        let others =
            [create_field("source", source), create_field("ts_ms", json!(["null", "long"]))];
        let schemas = (0..SCHEMA_COUNT)
            .map(|_| wrap_row(&plan, evolve(random, derive_record(&plan.columns)), &others));
        Self { schemas: schemas.collect(), plan }
    }

    pub fn generate_message(&self, random: &mut Rng) -> Vec<u8> {
        let id = random.u32(..SCHEMA_COUNT);
        let mut message = [&[0][..], &id.to_be_bytes()].concat();
        write_value(random, &self.schemas[id as usize], "", &mut message);
        message
    }

    pub fn list_schema_texts(&self) -> Vec<Vec<u8>> {
        self.schemas.iter().map(|schema| schema.to_string().into_bytes()).collect()
    }
}

fn create_record(fields: Vec<Value>) -> Value {
    json!({"type": "record", "name": "R", "fields": fields})
}

fn create_field(name: &str, schema: Value) -> Value {
    json!({"name": name, "type": schema})
}

fn wrap_row(plan: &DecodePlan, row: Value, other_fields: &[Value]) -> Value {
    if plan.dialect == Dialect::Json {
        return row;
    }
    let images = ["before", "after"].map(|name| create_field(name, json!(["null", row])));
    create_record(
        [&images, other_fields, &[create_field("op", json!(["null", "string"]))]].concat(),
    )
}

fn derive_record(columns: &[Field]) -> Value {
    let fields = columns.iter().map(|column| match column.not_null {
        true => create_field(&column.name, derive_type(column)),
        false => json!({"name": column.name, "type": derive_type(column), "default": null}),
    });
    create_record(fields.collect())
}

/// The type that Flink would derive, with the annotations that Debezium would add.
fn derive_type(field: &Field) -> Value {
    let schema = match &field.kind {
        Type::Row(fields) => derive_record(fields),
        Type::Array(element) => json!({"type": "array", "items": derive_type(element)}),
        Type::Map(value) => json!({"type": "map", "values": derive_type(value)}),
        Type::Scalar(Scalar::Boolean) => json!("boolean"),
        Type::Scalar(Scalar::Integer(8)) => json!("long"),
        Type::Scalar(Scalar::Integer(_)) => json!("int"),
        Type::Scalar(Scalar::Float) => json!("float"),
        Type::Scalar(Scalar::Double) => json!("double"),
        Type::Scalar(Scalar::String) => json!("string"),
        Type::Scalar(Scalar::Bytes) => json!("bytes"),
        Type::Scalar(Scalar::Decimal { scale, .. }) => {
            json!({"type": "bytes", "logicalType": "decimal", "scale": scale})
        }
        Type::Scalar(Scalar::Date) => {
            json!({"type": "int", "connect.name": "io.debezium.time.Date"})
        }
        Type::Scalar(Scalar::Time { .. }) => json!({"type": "int", "logicalType": "time-millis"}),
        Type::Scalar(Scalar::Timestamp { .. }) => {
            json!({"type": "long", "logicalType": "timestamp-millis"})
        }
    };
    if field.not_null { schema } else { json!(["null", schema]) }
}

fn generate_any_type(random: &mut Rng) -> Value {
    match random.u8(..8) {
        0 => json!({"type": "fixed", "name": "F", "size": random.u8(1..20)}),
        1 => json!({"type": "enum", "name": "E", "symbols": ["a", "true", "1"]}),
        2 => json!({"type": "array", "items": generate_any_type(random)}),
        3 => json!({"type": "map", "values": generate_any_type(random)}),
        4 => create_record(vec![
            create_field("a", generate_any_type(random)),
            create_field("z", json!(["int", "null", "string"])),
        ]),
        _ => json!(pick(random, &["boolean", "int", "long", "float", "double", "bytes", "string"])),
    }
}

/// Adds, drops, reorders and retypes fields.
fn evolve(random: &mut Rng, mut schema: Value) -> Value {
    if let Value::Array(mut branches) = schema {
        branches[1] = evolve(random, branches[1].take());
        random.shuffle(&mut branches);
        return branches.into();
    }
    for key in ["items", "values"] {
        if let Some(inner) = schema.get_mut(key) {
            *inner = evolve(random, inner.take());
        }
    }
    let Some(fields) = schema.get_mut("fields").and_then(Value::as_array_mut) else {
        return if random.u8(..30) == 0 { generate_any_type(random) } else { schema };
    };
    fields.retain(|_| random.u8(..12) != 0);
    fields.iter_mut().for_each(|field| field["type"] = evolve(random, field["type"].take()));
    let index = random.usize(..=fields.len());
    fields.insert(index, create_field("added", generate_any_type(random)));
    if random.bool() {
        random.shuffle(fields);
    }
    schema
}

pub fn write_long(value: i64, out: &mut Vec<u8>) {
    let bits = (value << 1 ^ value >> 63) as u64;
    let count = (bits | 1).ilog2() / 7;
    out.extend(
        (0..=count).map(|index| (bits >> (7 * index)) as u8 & 0x7F | u8::from(index < count) << 7),
    );
}

fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    write_long(bytes.len() as i64, out);
    out.extend(bytes);
}

fn write_value(random: &mut Rng, schema: &Value, name: &str, out: &mut Vec<u8>) {
    if let Value::Array(branches) = schema {
        let mut index = random.usize(..branches.len());
        if branches[index] == "null" && random.u8(..4) != 0 {
            index = (index + 1) % branches.len();
        }
        write_long(index as i64, out);
        return write_value(random, &branches[index], name, out);
    }
    // Most numbers fit any column.
    let shift = if random.u8(..20) == 0 { random.u32(..64) } else { 58 };
    let number = random.i64(..) >> shift;
    match schema.get("type").unwrap_or(schema).as_str().expect("the schema has a type") {
        "null" => {}
        "boolean" => out.push(random.u8(..2)),
        "int" => write_long((number as i32).abs_diff(0).cast_signed().into(), out),
        "long" => write_long(number, out),
        "float" => out.extend((number as i32).to_le_bytes()),
        "double" => out.extend(number.to_le_bytes()),
        "bytes" => {
            write_bytes(&i128::from(number).to_be_bytes()[pick(random, &[0, 8, 15, 15])..], out)
        }
        "string" => {
            let texts: &[&str] = match name {
                "op" => &["c", "c", "r", "u", "u", "u", "d", "d", "t", "m"],
                "table" => &["t", "t", "other"],
                _ => &[
                    "",
                    "1",
                    "seven b",
                    "eight by",
                    "größe \"x\"",
                    "{\"a\":1}",
                    &"long ".repeat(20),
                ],
            };
            write_bytes(pick(random, texts).as_bytes(), out);
        }
        "fixed" => out.extend((0..schema["size"].as_u64().unwrap_or(0)).map(|_| random.u8(..))),
        "enum" => write_long(random.i64(0..3), out),
        "record" => {
            for field in schema["fields"].as_array().into_iter().flatten() {
                write_value(random, &field["type"], field["name"].as_str().unwrap_or(""), out);
            }
        }
        _ => write_blocks(random, schema, out),
    }
}

fn write_blocks(random: &mut Rng, schema: &Value, out: &mut Vec<u8>) {
    for block in 0..random.u8(..3) {
        let (count, mut items) = (random.i64(1..7), Vec::new());
        for index in 0..count {
            if schema["type"] == "map" {
                write_bytes(format!("key {block}{index}").as_bytes(), &mut items);
            }
            write_value(random, schema.get("items").unwrap_or(&schema["values"]), "", &mut items);
        }
        if random.bool() {
            write_long(-count, out);
            write_bytes(&items, out);
        } else {
            write_long(count, out);
            out.extend(items);
        }
    }
    out.push(0);
}

pub fn count_rows(results: &Results) -> usize {
    results.iter().filter(|result| matches!(result.0, EVENT_OUTPUT | EVENT_NON_COMPACT_ROW)).count()
}

/// The results of each message, from one decoder.
pub fn decode_each(plan: &DecodePlan, schemas: &[Vec<u8>], messages: &[Vec<u8>]) -> Vec<Results> {
    let mut decoder = create_avro_decoder(plan, schemas.to_vec());
    let decode = |message: &Vec<u8>| {
        let mut results = Results::new();
        decode_all(&mut decoder, message, Framing::Single, |output| {
            results.extend(collect_results(output))
        });
        results
    };
    messages.iter().map(decode).collect()
}

/// A decoder gives the same results as one that has empty caches and takes every value through the
/// JSON formats' conversions. Returns the number of rows.
pub fn check_decoders_agree(plan: &DecodePlan, schemas: &[Vec<u8>], messages: &[Vec<u8>]) -> usize {
    let mut general_plan = plan.clone();
    general_plan.options.disables_fast_paths = true;
    let all = decode_each(plan, schemas, messages);
    for (message, results) in messages.iter().zip(&all) {
        let has_non_compact_row = results.iter().any(|result| result.0 == EVENT_NON_COMPACT_ROW);
        general_plan.options.non_compact_rows = has_non_compact_row;
        let general = decode_each(&general_plan, schemas, std::slice::from_ref(message));
        assert_eq!(&general[0], results, "{message:?}");
    }
    all.iter().map(count_rows).sum()
}
