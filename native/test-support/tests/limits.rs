//! Limits apply to each message alone.

use cdc_json_core::abi::{
    EVENT_DEFERRED, EVENT_DROPPED, EVENT_KEYS_CHANGED, EVENT_NON_COMPACT_ROW, EVENT_OUTPUT,
};
use cdc_json_core::plan::{DecodePlan, Dialect, Limits, Scalar, Type};
use cdc_json_core::{Decoder, ErrorKind, Framing};
use cdc_json_test_support::messages::generate_message;
use cdc_json_test_support::run::{create_decoder, decode_all, frame};
use cdc_json_test_support::tables::{self, create_field, pick};
use fastrand::Rng;

/// An event without the offsets, which depend on the batch.
#[derive(Debug, PartialEq)]
struct Outcome {
    message_index: u32,
    kind: u32,
    cause: u32,
    column: u32,
    size: u32,
    row: Vec<u8>,
}

/// Returns the events and the count of handled messages.
fn decode_in_batches(
    decoder: &mut Decoder,
    messages: &[Vec<u8>],
    mut get_batch_size: impl FnMut() -> usize,
) -> (Vec<Outcome>, u32) {
    let (mut outcomes, mut handled_count, mut first_index) = (Vec::new(), 0, 0);
    while (first_index as usize) < messages.len() {
        let batch = messages[first_index as usize..].iter().take(get_batch_size());
        let batch: Vec<_> =
            batch.flat_map(|message| [frame(message, 0), vec![0]].concat()).collect();
        decode_all(decoder, &batch, Framing::Prefixed, |output| {
            outcomes.extend(output.events().filter(|event| event.kind != EVENT_KEYS_CHANGED).map(
                |event| Outcome {
                    message_index: first_index + event.message_index,
                    kind: event.kind,
                    cause: event.error_kind,
                    column: event.column_id,
                    size: event.size,
                    row: match event.kind {
                        EVENT_OUTPUT | EVENT_NON_COMPACT_ROW => output.bytes(event).to_vec(),
                        _ => Vec::new(),
                    },
                },
            ));
            handled_count += output.progress.handled_messages;
            first_index += output.progress.consumed_messages;
        });
        // Java frees the buffers of an idle codec.
        decoder.shrink();
    }
    (outcomes, handled_count)
}

fn create_plan(kind: Type) -> DecodePlan {
    let (metadata, primary_key, other_columns, placeholder, options, runtime) = Default::default();
    DecodePlan {
        avro: None,
        dialect: Dialect::Canal,
        columns: vec![create_field("v", kind)],
        metadata,
        primary_key,
        other_columns,
        placeholder,
        options,
        runtime,
    }
}

fn create_insert(value: &str) -> Vec<u8> {
    format!(r#"{{"data":[{{"v":{value}}}],"type":"INSERT"}}"#).into_bytes()
}

#[test]
fn any_split_into_batches_gives_the_same_rows_errors_and_counts() {
    let mut refusal_count = 0;
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let mut plan = tables::generate_decode_plan(&mut random);
        plan.options.limits = Limits {
            message: pick(&mut random, &[600, 1 << 20]),
            output: pick(&mut random, &[300, 1_000, 1 << 20]),
            scratch: pick(&mut random, &[0, 1 << 20]),
            batch_output: pick(&mut random, &[1, 2_000, 1 << 20]),
        };
        let messages: Vec<_> = (0..40).map(|_| generate_message(&mut random, &plan)).collect();
        let expected = decode_in_batches(&mut create_decoder(&plan), &messages, || 1);
        for max_size in [4, 100] {
            let actual = decode_in_batches(&mut create_decoder(&plan), &messages, || {
                random.usize(1..max_size)
            });
            assert_eq!(actual, expected, "seed {seed}");
        }
        refusal_count += expected.0.iter().filter(|outcome| outcome.size != 0).count();
    }
    assert!(refusal_count > 1_000, "only {refusal_count} messages reached a limit");
}

#[test]
fn each_limit_drops_one_whole_message_and_reports_its_size() {
    let mut plan =
        create_plan(Type::Array(create_field("", Type::Scalar(Scalar::Integer(8))).into()));
    plan.options.ignore_parse_errors = true;
    let large = create_insert(&format!("[]}},{{\"v\":[{}0]", "0,".repeat(999)));
    let defaults = Limits::default();
    for (limits, cause, size) in [
        (Limits { message: 100, ..defaults }, ErrorKind::MessageTooLarge, large.len() as u32),
        (Limits { output: 100, ..defaults }, ErrorKind::OutputTooLarge, 8_176),
        (Limits { scratch: 10_000, ..defaults }, ErrorKind::ScratchTooLarge, 16_384),
    ] {
        plan.options.limits = limits;
        let messages = [create_insert("[1]"), large.clone(), create_insert("[2]")];
        let (outcomes, _) = decode_in_batches(&mut create_decoder(&plan), &messages, || 3);

        let kinds: Vec<_> = outcomes.iter().map(|outcome| outcome.kind).collect();
        assert_eq!(kinds, [EVENT_OUTPUT, EVENT_DROPPED, EVENT_OUTPUT]);
        assert_eq!((outcomes[1].cause, outcomes[1].size), (cause as u32, size));
    }
}

#[test]
fn error_texts_name_the_default_limits() {
    let Limits { message, output, scratch, .. } = Limits::default();
    for (cause, limit) in [
        (ErrorKind::MessageTooLarge, message),
        (ErrorKind::OutputTooLarge, output),
        (ErrorKind::ScratchTooLarge, scratch),
    ] {
        assert!(cause.text().contains(&format!("limit is {limit} ")));
    }
}

#[test]
fn only_a_string_of_too_many_code_units_is_deferred() {
    let mut plan = create_plan(Type::Scalar(Scalar::String));
    (plan.options.may_defer, plan.runtime.max_string_length) = (true, Some(6));
    for (text, expected_kind) in [
        ("abcdef", EVENT_OUTPUT),
        ("abcdefg", EVENT_DEFERRED),
        ("é订\\n\\u00e9🙂", EVENT_OUTPUT),
        ("é订\\n🙂🙂", EVENT_DEFERRED),
    ] {
        let message = create_insert(&format!("\"{text}\""));
        let (outcomes, _) = decode_in_batches(&mut create_decoder(&plan), &[message], || 1);
        assert_eq!(outcomes[0].kind, expected_kind, "{text}");
    }
}
