//! Encodes a batch of binary rows.

mod base64_decimal;
mod clock;
mod connect_schema;
mod flink;
mod producer;
mod representation;
mod row;
mod slot;
mod template;

use flink::FlinkEnvelope;
use producer::ProducerEnvelope;
use row::EncodeContext;

use crate::abi::{self, Event};
use crate::binary_row::view::BinaryView;
use crate::convert::decimal::Style;
use crate::jvm::Jvm;
use crate::memory::{ScratchBudget, ScratchVec};
use crate::plan::{EncodePlan, NullKeys};
use crate::simd::{Simd, pad, window};
use crate::{Buffer, Error, ErrorKind, JvmCallbacks, Output, Progress, with_best_simd};

pub struct Encoder {
    envelope: Envelope,
    context: EncodeContext,
    events: Buffer,
}

enum Envelope {
    Flink(FlinkEnvelope),
    Producer(Box<ProducerEnvelope>),
}

impl Encoder {
    pub fn new(mut plan: EncodePlan, callbacks: Box<dyn JvmCallbacks>) -> Result<Self, String> {
        let envelope = match &plan.options.producer {
            None => FlinkEnvelope::new(&plan).map(Envelope::Flink),
            Some(sink) => ProducerEnvelope::new(&plan, sink).map(Box::new).map(Envelope::Producer),
        }
        .map_err(|kind| format!("a column's name or type is not usable: {kind:?}"))?;
        if plan.options.producer.is_some() {
            // The values that have no representation of the producer's take Flink's with these.
            plan.options.iso_timestamps = plan.dialect.has_logical_types();
            plan.options.plain_decimals = true;
            plan.runtime.strips_plain_decimals = false;
            plan.runtime.writes_time_fraction = true;
        }
        let jvm = Jvm { behavior: plan.runtime, callbacks };
        let null_key = pad(match &plan.options.null_keys {
            NullKeys::Literal(literal) => literal.as_bytes(),
            _ => b"",
        });
        let plain = plan.options.plain_decimals;
        let context = EncodeContext {
            null_key,
            decimals: Style { strips_zeros: !plain || plan.runtime.strips_plain_decimals, plain },
            out: Buffer::default(),
            key_hashes: ScratchVec::new(&ScratchBudget::new(plan.options.limits.scratch)),
            options: plan.options,
            jvm,
            zone: Default::default(),
            failed_column: None,
        };
        Ok(Self { envelope, context, events: Buffer::default() })
    }

    /// Encodes the rows in the first `length` bytes of `input`, which [`abi::INPUT_PADDING`] bytes
    /// must follow. Each row comes after four bytes with its length and [`abi::NON_COMPACT_FLAG`].
    /// See [`Progress`] for where it stops.
    pub fn encode(&mut self, input: &[u8], length: usize) -> Output<'_> {
        with_best_simd!(simd => self.encode_with(simd, input, length))
    }

    pub fn encode_with(&mut self, simd: impl Simd, input: &[u8], length: usize) -> Output<'_> {
        let Self { envelope, context, events } = self;
        match envelope {
            Envelope::Flink(envelope) => encode_batch(
                input,
                length,
                context,
                events,
                abi::EVENT_DEFERRED,
                #[inline(always)]
                |row, context| envelope.encode(simd, row, context),
            ),
            Envelope::Producer(envelope) => encode_batch(
                input,
                length,
                context,
                events,
                abi::EVENT_FAILED,
                #[inline(always)]
                |row, context| envelope.encode(simd, row, context),
            ),
        }
    }

    /// The memory that starts with the last output.
    pub fn output_storage(&mut self) -> &mut [u8] {
        self.context.out.storage_mut()
    }

    /// Frees the memory that a large batch took.
    pub fn shrink(&mut self) {
        (self.context.out, self.events) = Default::default();
    }
}

/// A row that `encode_row` cannot write gives an event of `error_event_kind`.
#[inline(always)]
fn encode_batch<'a>(
    input: &[u8],
    length: usize,
    context: &'a mut EncodeContext,
    events: &mut Buffer,
    error_event_kind: u32,
    encode_row: impl Fn(BinaryView, &mut EncodeContext) -> Result<(), ErrorKind>,
) -> Output<'a> {
    context.out.truncate(0);
    events.truncate(0);
    let limits = context.options.limits;
    let (mut offset, mut index) = (0, 0);
    while offset < length && context.out.len() < limits.batch_output {
        let flagged_length = u32::from_le_bytes(*window(input, offset));
        let span = offset + 4..offset + 4 + (flagged_length & !abi::NON_COMPACT_FLAG) as usize;
        let start = context.out.len();
        context.out.limit_growth(limits.output);
        let event = match BinaryView::new(&input[span.start..], flagged_length).and_then(
            #[inline(always)]
            |row| encode_row(row, context),
        ) {
            Ok(()) => Event::new(abi::EVENT_OUTPUT, index, start..context.out.len()),
            Err(kind) => {
                let size = match kind {
                    ErrorKind::ScratchTooLarge => context.key_hashes.budget().refused_bytes(),
                    _ => context.out.len() - start,
                };
                context.out.truncate(start);
                context.key_hashes.clear();
                Error::from(kind)
                    .in_column(context.failed_column.take().unwrap_or(abi::NO_COLUMN))
                    .describe(Event::new(error_event_kind, index, span.clone()), size)
            }
        };
        events.put_all(&event.to_bytes());
        context.key_hashes.release();
        (offset, index) = (span.end, index + 1);
    }
    let progress =
        Progress { handled_messages: index, consumed_messages: index, consumed_bytes: offset };
    Output::finish(&mut context.out, events, progress)
}

#[cfg(test)]
mod tests;
