//! Running the codecs without a JVM.

use cdc_json_core::abi::{
    EVENT_KEYS_CHANGED, EVENT_NON_COMPACT_ROW, EVENT_OUTPUT, Event, INPUT_PADDING, NON_COMPACT_FLAG,
};
use cdc_json_core::plan::{DecodePlan, EncodePlan};
use cdc_json_core::{Decoder, Encoder, Framing, JvmCallbacks, Output, ZonePeriod};

/// Replaces the JVM, with valid and deterministic results.
#[derive(Default)]
struct FakeJvm {
    /// The index of each is its id. Any other id has a schema that cannot be read.
    schemas: Vec<Vec<u8>>,
}

impl JvmCallbacks for FakeJvm {
    fn matches_include_pattern(&mut self, _pattern: usize, name: &[u8]) -> bool {
        name != b"other"
    }

    fn format_float(&mut self, value: f64, single: bool) -> String {
        let text = if single { format!("{:E}", value as f32) } else { format!("{value:E}") };
        text.replace("inf", "Infinity")
    }

    /// The offset alternates between one hour and two every 100 days.
    fn get_zone_period(&mut self, epoch_second: i64) -> ZonePeriod {
        const LENGTH: i64 = 100 * 86_400;
        let period = epoch_second.div_euclid(LENGTH);
        let offset_seconds = 3600 * (1 + period.rem_euclid(2));
        ZonePeriod { start: period * LENGTH, end: (period + 1) * LENGTH, offset_seconds }
    }

    fn fetch_writer_schema(&mut self, schema_id: u32) -> Vec<u8> {
        self.schemas.get(schema_id as usize).cloned().unwrap_or_default()
    }
}

pub fn create_decoder(plan: &DecodePlan) -> Decoder {
    create_avro_decoder(plan, Vec::new())
}

pub fn create_avro_decoder(plan: &DecodePlan, schemas: Vec<Vec<u8>>) -> Decoder {
    Decoder::new(plan.clone(), Box::new(FakeJvm { schemas })).expect("the plan is valid")
}

pub fn create_encoder(plan: &EncodePlan) -> Encoder {
    Encoder::new(plan.clone(), Box::new(FakeJvm::default())).expect("the plan is valid")
}

/// The padding is the least that is allowed, and looks like JSON to a parser that overruns.
pub fn pad_input(input: &[u8]) -> Vec<u8> {
    let padding = b"1\"}],null".iter().cycle().take(INPUT_PADDING as usize);
    input.iter().chain(padding).copied().collect()
}

/// An encoder's input for one row.
pub fn frame(row: &[u8], flags: u32) -> Vec<u8> {
    [&(row.len() as u32 | flags).to_le_bytes(), row].concat()
}

/// Each event's kind, with the bytes that it points to in the output.
pub type Results = Vec<(u32, Vec<u8>)>;

pub fn collect_results(output: &Output) -> Results {
    let bytes = |event: Event| match event.kind {
        EVENT_OUTPUT | EVENT_NON_COMPACT_ROW => output.bytes(event).to_vec(),
        _ => Vec::new(),
    };
    // Whether keys are new depends on the caches, by design.
    let events = output.events().filter(|event| event.kind != EVENT_KEYS_CHANGED);
    events.map(|event| (event.kind, bytes(event))).collect()
}

/// Calls the decoder until it has consumed the whole batch, and gives `visit` each output.
pub fn decode_all(
    decoder: &mut Decoder,
    batch: &[u8],
    framing: Framing,
    mut visit: impl FnMut(&Output),
) {
    let (mut input, mut start) = (pad_input(batch), 0);
    while start < batch.len() {
        let output = decoder.decode(&mut input[start..], batch.len() - start, framing);
        start += output.progress.consumed_bytes;
        visit(&output);
    }
}

pub fn decode_batch(plan: &DecodePlan, batch: &[u8], framing: Framing) -> Results {
    let mut all = Results::new();
    decode_all(&mut create_decoder(plan), batch, framing, |output| {
        all.extend(collect_results(output))
    });
    all
}

/// A decoded row, with the flags that an encoder needs for it.
pub fn to_row((kind, bytes): (u32, Vec<u8>)) -> Option<(Vec<u8>, u32)> {
    match kind {
        EVENT_OUTPUT => Some((bytes, 0)),
        EVENT_NON_COMPACT_ROW => Some((bytes, NON_COMPACT_FLAG)),
        _ => None,
    }
}

pub fn decode_first_row(plan: &DecodePlan, message: &[u8]) -> Option<(Vec<u8>, u32)> {
    let results = collect_results(&create_decoder(plan).decode(
        &mut pad_input(message),
        message.len(),
        Framing::Single,
    ));
    results.into_iter().find_map(to_row)
}
