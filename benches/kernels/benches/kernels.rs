//! The native kernels without JNI, beside two general parsers that fill a derived struct. Those
//! leave decimals and times as text, so they do less.

use std::borrow::Cow;
use std::hint::black_box;

use cdc_json_core::json::{BitmapIndex, PaddedInput, skip};
use cdc_json_core::plan::{DecodePlan, Dialect, EncodePlan, Scalar, Type};
use cdc_json_core::simd::{Baseline, Simd};
use cdc_json_core::{Framing, with_best_simd};
use cdc_json_test_support::run::{
    create_decoder, create_encoder, decode_first_row, frame, pad_input,
};
use cdc_json_test_support::tables::create_field;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

const MESSAGES: u64 = 2_000;

#[derive(Deserialize, Serialize)]
struct Parcel<'a> {
    id: i64,
    depot: i32,
    fragile: bool,
    kilograms: f64,
    #[serde(borrow)]
    fee: Cow<'a, str>,
    #[serde(borrow)]
    recipient: Cow<'a, str>,
    #[serde(borrow)]
    note: Option<Cow<'a, str>>,
    #[serde(borrow)]
    scanned_at: Cow<'a, str>,
}

#[derive(Deserialize, Serialize)]
struct Change<'a> {
    #[serde(borrow)]
    before: Option<Parcel<'a>>,
    #[serde(borrow)]
    after: Option<Parcel<'a>>,
    op: &'a str,
}

fn create_plan() -> DecodePlan {
    let columns = [
        ("id", Scalar::Integer(8)),
        ("depot", Scalar::Integer(4)),
        ("fragile", Scalar::Boolean),
        ("kilograms", Scalar::Double),
        ("fee", Scalar::Decimal { precision: 10, scale: 2 }),
        ("recipient", Scalar::String),
        ("note", Scalar::String),
        ("scanned_at", Scalar::Timestamp { precision: 3, instant: false }),
    ];
    let columns = columns.map(|(name, scalar)| create_field(name, Type::Scalar(scalar))).into();
    let (metadata, primary_key, options, runtime) = Default::default();
    DecodePlan {
        avro: None,
        dialect: Dialect::Debezium,
        columns,
        metadata,
        primary_key,
        other_columns: Vec::new(),
        placeholder: None,
        options,
        runtime,
    }
}

fn generate_message(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut letters = |max_length| {
        (0..random.usize(3..max_length)).map(|_| random.lowercase()).collect::<String>()
    };
    let (recipient, note) = (letters(24).into(), letters(80).into());
    let parcel = Parcel {
        id: random.i64(..).abs() >> 24,
        depot: random.i32(1..5_000),
        fragile: random.bool(),
        kilograms: f64::from(random.u16(..)) / 1000.0,
        fee: format!("{}.{:02}", random.u16(..), random.u8(..100)).into(),
        recipient,
        note: (random.u8(..5) > 0).then_some(note),
        scanned_at: format!(
            "2026-0{}-1{} 08:15:4{}.{:03}",
            random.u8(1..10),
            random.u8(..10),
            random.u8(..10),
            random.u16(..1000)
        )
        .into(),
    };
    let (after, time) = (serde_json::to_string(&parcel).unwrap(), 1_800_000_000_000 + seed * 7);
    let source = format!(
        r#"{{"version":"3.1.0.Final","connector":"postgresql","name":"post","ts_ms":{time},"snapshot":"false","db":"post","schema":"public","table":"parcels","txId":{seed},"lsn":{},"xmin":null}}"#,
        random.u32(..)
    );
    format!(r#"{{"before":null,"after":{after},"source":{source},"op":"c","ts_ms":{time}}}"#).into()
}

/// Times `work` on each of `inputs`.
fn measure<T>(
    criterion: &mut Criterion,
    name: &str,
    inputs: &mut [T],
    mut work: impl FnMut(&mut T),
) {
    let (group, function) = name.split_once('/').unwrap();
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(MESSAGES));
    group
        .bench_function(function, |bencher| bencher.iter(|| inputs.iter_mut().for_each(&mut work)));
}

fn kernels(criterion: &mut Criterion) {
    let plan = create_plan();
    let messages: Vec<_> = (0..MESSAGES).map(generate_message).collect();
    let inputs: &mut Vec<_> =
        &mut messages.iter().map(|message| (pad_input(message), message.len())).collect();

    let mut decoder = create_decoder(&plan);
    measure(criterion, "decode/native", inputs, |(input, length)| {
        black_box(decoder.decode(input, *length, Framing::Single).summary_offset);
    });
    measure(criterion, "decode/native-baseline-simd", inputs, |(input, length)| {
        black_box(decoder.decode_with(Baseline, input, *length, Framing::Single).summary_offset);
    });
    measure(criterion, "decode/sonic-rs", inputs, |(input, length)| {
        black_box(sonic_rs::from_slice::<Change>(&input[..*length]).unwrap());
    });
    measure(criterion, "decode/serde_json", inputs, |(input, length)| {
        black_box(serde_json::from_slice::<Change>(&input[..*length]).unwrap());
    });

    let marks = &mut BitmapIndex::new(true);
    measure(criterion, "skip/native", inputs, |(input, length)| {
        let text = with_best_simd!(simd => simd.run(#[inline(always)] || PaddedInput::new(simd, input, *length, marks)));
        black_box(skip(text.unwrap(), 0).unwrap());
    });
    measure(criterion, "skip/sonic-rs", inputs, |(input, length)| {
        black_box(sonic_rs::from_slice::<IgnoredAny>(&input[..*length]).unwrap());
    });
    measure(criterion, "skip/serde_json", inputs, |(input, length)| {
        black_box(serde_json::from_slice::<IgnoredAny>(&input[..*length]).unwrap());
    });

    let rows =
        messages.iter().map(|message| frame(&decode_first_row(&plan, message).unwrap().0, 0));
    let rows: &mut Vec<_> = &mut rows.map(|row| (pad_input(&row), row.len())).collect();
    let sink = EncodePlan {
        dialect: plan.dialect,
        columns: plan.columns,
        options: Default::default(),
        runtime: plan.runtime,
    };
    let mut encoder = create_encoder(&sink);
    measure(criterion, "encode/native", rows, |(row, length)| {
        black_box(encoder.encode(row, *length).summary_offset);
    });
    let changes: &mut Vec<Change> =
        &mut messages.iter().map(|message| serde_json::from_slice(message).unwrap()).collect();
    let mut out = Vec::new();
    measure(criterion, "encode/sonic-rs", changes, |change| {
        out.clear();
        sonic_rs::to_writer(black_box(&mut out), change).unwrap();
    });
    measure(criterion, "encode/serde_json", changes, |change| {
        out.clear();
        serde_json::to_writer(black_box(&mut out), change).unwrap();
    });
}

criterion_group!(benches, kernels);
criterion_main!(benches);
