use cdc_json_core::abi::EVENT_FAILED;
use cdc_json_core::plan::{DecodePlan, Plan};
use cdc_json_core::{ErrorKind, Framing};
use cdc_json_test_support::avro::{
    Traffic, check_decoders_agree, count_rows, decode_each, write_long,
};
use cdc_json_test_support::run::{create_avro_decoder, decode_all};
use fastrand::Rng;
use serde_json::json;

const TABLES: u64 = 200;

fn generate_traffic(seed: u64) -> (Rng, Traffic, Vec<Vec<u8>>) {
    let mut random = Rng::with_seed(seed);
    let traffic = Traffic::generate(&mut random);
    let messages = (0..20).map(|_| traffic.generate_message(&mut random)).collect();
    (random, traffic, messages)
}

#[test]
fn direct_conversions_and_caches_change_no_result() {
    let mut row_counts = [0; 2];
    for (_, traffic, messages) in (0..TABLES).map(generate_traffic) {
        row_counts[usize::from(traffic.plan.options.producer.is_some())] +=
            check_decoders_agree(&traffic.plan, &traffic.list_schema_texts(), &messages);
    }
    assert!(row_counts.iter().all(|&count| count > 300), "only {row_counts:?} rows were compared");
}

#[test]
fn corrupted_messages_and_schemas_change_no_result() {
    let mut row_count = 0;
    for (mut random, traffic, mut messages) in (0..TABLES).map(generate_traffic) {
        let mut schemas = traffic.list_schema_texts();
        for bytes in messages.iter_mut().chain(&mut schemas[..1]) {
            let offset = random.usize(..bytes.len());
            bytes[offset] ^= 1 << random.u8(..8);
        }
        row_count += check_decoders_agree(&traffic.plan, &schemas, &messages);
    }
    assert!(row_count > 200, "only {row_count} rows were compared");
}

#[test]
fn a_message_that_is_cut_short_or_extended_gives_no_row() {
    for (_, traffic, messages) in (0..TABLES).map(generate_traffic) {
        let message = &messages[0];
        let mut variants: Vec<_> =
            (1..message.len()).map(|length| message[..length].to_vec()).collect();
        variants.push([message, &[0][..]].concat());
        for results in decode_each(&traffic.plan, &traffic.list_schema_texts(), &variants) {
            assert_eq!((count_rows(&results), results.len()), (0, 1));
        }
    }
}

/// Reads the column `a ARRAY<BIGINT>` under producer semantics.
fn create_array_plan() -> DecodePlan {
    let column = json!({"name": "a", "type": {"array": {"type": {"scalar": {"integer": 8}}}}});
    let plan = json!({"decode": {"dialect": "json", "avro": {}, "columns": [column], "options": {"producer": {}}}});
    let Ok(Plan::Decode(plan)) = Plan::parse(plan.to_string().as_bytes()) else { panic!("{plan}") };
    plan
}

fn decode_array(plan: &DecodePlan, count: i64, items: &[u8]) -> Option<ErrorKind> {
    let field = json!({"name": "a", "type": {"type": "array", "items": "long"}});
    let schema = json!({"type": "record", "name": "R", "fields": [field]}).to_string();
    let (mut message, mut failure) = (vec![0; 5], None);
    write_long(count, &mut message);
    message.extend(items.iter().chain(&[0]));
    decode_all(
        &mut create_avro_decoder(plan, vec![schema.into()]),
        &message,
        Framing::Single,
        |output| {
            let event = output.events().find(|event| event.kind == EVENT_FAILED);
            failure = event.and_then(|event| ErrorKind::from_code(event.error_kind));
        },
    );
    failure
}

#[test]
fn a_count_is_bounded_by_the_message_and_its_result_by_the_limits() {
    let mut plan = create_array_plan();
    let items = [2; 10_000];
    assert_eq!(decode_array(&plan, 10_000, &items), None);
    for count in [10_002, i64::MAX, i64::MIN] {
        assert_eq!(decode_array(&plan, count, &items), Some(ErrorKind::MalformedAvro));
    }
    plan.options.limits.output = 50_000;
    assert_eq!(decode_array(&plan, 10_000, &items), Some(ErrorKind::OutputTooLarge));
    plan.options.limits.scratch = 50_000;
    assert_eq!(decode_array(&plan, 10_000, &items), Some(ErrorKind::ScratchTooLarge));
}
