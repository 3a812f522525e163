//! Two bytes choose a table, its writer schemas and a usual message. The first edit that follows
//! changes a schema, and the others change the message.
#![no_main]

use cdc_json_test_support::avro::{Traffic, check_decoders_agree};
use cdc_json_test_support::messages::apply_edit;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((seed, edits)) = data.split_first_chunk() else { return };
    let mut random = fastrand::Rng::with_seed(u16::from_le_bytes(*seed).into());
    let traffic = Traffic::generate(&mut random);
    let typical = traffic.generate_message(&mut random);
    let mut edits = edits.split(|&byte| byte == 0xFE);
    let mut schemas = traffic.list_schema_texts();
    schemas[0] = apply_edit(&schemas[0], edits.next().unwrap_or_default());
    let mut messages = vec![typical.clone()];
    messages.extend(edits.take(4).map(|edit| apply_edit(&typical, edit)));
    check_decoders_agree(&traffic.plan, &schemas, &messages);
});
