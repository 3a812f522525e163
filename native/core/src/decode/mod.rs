//! Decodes a batch of messages, and reports the result of each as events.

mod avro;
mod cache;
mod context;
mod drift;
mod envelope;
mod message;
mod row;

use std::ops::Range;

use avro::cache::SchemaDecoders;
use context::DecodeContext;
use message::{MessageDecoder, Outcome};

use crate::abi::{self, Event};
use crate::changelog::IgnoredError;
use crate::error::Category;
use crate::json::{BitmapIndex, PaddedInput, string_limit};
use crate::plan::DecodePlan;
use crate::simd::Simd;
use crate::{Buffer, Error, ErrorKind, Framing, JvmCallbacks, Output, Progress, with_best_simd};

pub struct Decoder {
    plan: DecodePlan,
    message: MessageDecoder,
    context: DecodeContext,
    /// Present if the messages are Avro.
    avro_schemas: Option<Box<SchemaDecoders>>,
    bitmaps: BitmapIndex,
    events: Buffer,
}

impl Decoder {
    pub fn new(plan: DecodePlan, callbacks: Box<dyn JvmCallbacks>) -> Result<Self, String> {
        let context = DecodeContext::new(&plan, callbacks);
        let message = MessageDecoder::new(&plan, &context)?;
        let bitmaps = BitmapIndex::new(plan.options.may_defer);
        let avro_schemas = create_avro_schemas(&plan);
        Ok(Self { plan, message, context, avro_schemas, bitmaps, events: Buffer::default() })
    }

    /// Decodes messages from the first `length` bytes of `input`, which [`abi::INPUT_PADDING`] bytes
    /// must follow. The byte after each message is overwritten. See [`Progress`] for where it stops.
    pub fn decode(&mut self, input: &mut [u8], length: usize, framing: Framing) -> Output<'_> {
        with_best_simd!(simd => self.decode_with(simd, input, length, framing))
    }

    #[inline(always)]
    pub fn decode_with(
        &mut self,
        simd: impl Simd,
        input: &mut [u8],
        length: usize,
        framing: Framing,
    ) -> Output<'_> {
        self.context.out.truncate(0);
        self.events.truncate(0);
        let mut progress = Progress::default();
        while progress.consumed_bytes < length {
            let (span, next) = framing.find_next(input, length, progress.consumed_bytes);
            let index = progress.consumed_messages;
            (progress.consumed_bytes, progress.consumed_messages) = (next.min(length), index + 1);
            if span.is_empty() {
                continue;
            }
            if !self.decode_message(simd, input, span, index) {
                break;
            }
            progress.handled_messages += 1;
            if self.context.out.len() + self.events.len() >= self.plan.options.limits.batch_output {
                break;
            }
        }
        Output::finish(&mut self.context.out, &self.events, progress)
    }

    /// The memory that starts with the last output.
    pub fn output_storage(&mut self) -> &mut [u8] {
        self.context.out.storage_mut()
    }

    /// Frees the memory that a large batch took.
    pub fn shrink(&mut self) {
        self.bitmaps = BitmapIndex::new(self.plan.options.may_defer);
        (self.events, self.context.out, self.context.scratch) = Default::default();
        self.context.release_scratch();
    }

    /// Returns `false` if Java has to finish the message.
    #[inline(always)]
    fn decode_message(
        &mut self,
        simd: impl Simd,
        input: &mut [u8],
        span: Range<usize>,
        index: u32,
    ) -> bool {
        let output_start = self.context.out.len();
        self.context.out.limit_growth(self.plan.options.limits.output);
        let mut result = self.try_decode(simd, input, span.clone());
        if result.is_err_and(|error| error.kind() == ErrorKind::NeedsNonCompactRows) {
            // This is permanent: a table that has one such value has many.
            self.context.non_compact_rows = true;
            self.context.out.truncate(output_start);
            self.recompile();
            result = self.try_decode(simd, input, span.clone());
        }
        let is_clean =
            result == Ok(Outcome::Rows) && self.message.changelog.ignored_errors.is_empty();
        let is_handled = is_clean || self.report(result, span.clone(), index, output_start);
        if is_handled {
            let kind = if self.context.non_compact_rows {
                abi::EVENT_NON_COMPACT_ROW
            } else {
                abi::EVENT_OUTPUT
            };
            for row in self.message.changelog.rows.iter() {
                self.events.put_all(&Event::new(kind, index, row.clone()).to_bytes());
            }
        }
        if self.context.drift.has_findings() && result == Ok(Outcome::Rows) {
            self.report_drift(span, index);
        }
        if self.context.convert.budget.is_used() {
            self.message.release_scratch();
            self.context.release_scratch();
        }
        if self.context.cache_budget.is_stale() {
            self.recompile();
        }
        is_handled
    }

    #[inline(always)]
    fn try_decode(
        &mut self,
        simd: impl Simd,
        input: &mut [u8],
        span: Range<usize>,
    ) -> Result<Outcome, Error> {
        simd.run(
            #[inline(always)]
            move || {
                let Self { plan, message, context, avro_schemas, bitmaps, .. } = self;
                if span.len() > plan.options.limits.message {
                    return Err(ErrorKind::MessageTooLarge.into());
                }
                message.changelog.clear();
                context.drift.start_message();
                if let Some(schemas) = avro_schemas {
                    return message.decode_avro(
                        schemas,
                        (&input[span.start..], span.len()),
                        plan,
                        context,
                    );
                }
                let input = PaddedInput::new(simd, &mut input[span.start..], span.len(), bitmaps)?;
                if let Some(max_length) = plan.runtime.max_string_length
                    && span.len() > max_length
                    && plan.options.may_defer
                {
                    string_limit::check_strings(input, max_length)?;
                }
                let outcome = message.decode(simd, input, plan, context)?;
                context.out.check_limit()?;
                Ok(outcome)
            },
        )
    }

    /// Builds the decoders again, with empty caches.
    #[cold]
    fn recompile(&mut self) {
        self.context.cache_budget = Default::default();
        self.avro_schemas = create_avro_schemas(&self.plan);
        self.message =
            MessageDecoder::new(&self.plan, &self.context).expect("the plan was accepted before");
    }

    #[inline(never)]
    fn report_drift(&mut self, span: Range<usize>, index: u32) {
        let drift = &self.context.drift;
        if let Some(offset) = drift.image_to_inspect {
            let event = Event::new(abi::EVENT_KEYS_CHANGED, index, span.clone());
            self.events.put_all(&Event { error_offset: offset as u32, ..event }.to_bytes());
        }
        if drift.missing_count != 0 {
            let event = Event::new(abi::EVENT_COLUMNS_MISSING, index, span);
            self.events.put_all(&Event { size: drift.missing_count as u32, ..event }.to_bytes());
        }
    }

    /// Adds the events other than rows. Returns `false` if Java has to finish the message.
    #[inline(never)]
    fn report(
        &mut self,
        result: Result<Outcome, Error>,
        span: Range<usize>,
        index: u32,
        output_start: usize,
    ) -> bool {
        let options = &self.plan.options;
        let event_kind = match result.map_err(Error::kind) {
            Ok(Outcome::Rows) => None,
            Ok(Outcome::Filtered) => Some(abi::EVENT_FILTERED),
            Ok(Outcome::Skipped) => Some(abi::EVENT_SKIPPED),
            Err(kind) if options.may_defer && kind.is_deferrable() => Some(abi::EVENT_DEFERRED),
            // A truncate is no parse error: to ignore it would leave wrong rows downstream.
            Err(kind) if options.ignore_parse_errors && kind != ErrorKind::Truncated => {
                Some(abi::EVENT_DROPPED)
            }
            Err(_) => Some(abi::EVENT_FAILED),
        };
        let size = match result.map_err(Error::kind) {
            Err(ErrorKind::MessageTooLarge) => span.len(),
            Err(ErrorKind::OutputTooLarge) => self.context.out.len() - output_start,
            Err(ErrorKind::ScratchTooLarge) => self.context.convert.budget.refused_bytes(),
            Err(ErrorKind::SchemaTooLarge) => self.message.get_schema_length(),
            _ => 0,
        };
        let is_handled = !matches!(event_kind, Some(abi::EVENT_DEFERRED | abi::EVENT_FAILED));
        let changelog = &mut self.message.changelog;
        if !is_handled || result.is_err_and(|error| error.kind().category() == Category::Fatal) {
            changelog.clear();
            self.context.out.truncate(output_start);
        }
        let ignored = changelog.ignored_errors.iter().filter_map(|ignored| match *ignored {
            IgnoredError::Row(error) => Some((abi::EVENT_DROPPED, Some(error))),
            IgnoredError::Value(_) if changelog.rows.is_empty() => None,
            IgnoredError::Value(error) if error.kind().category() == Category::Misread => {
                Some((abi::EVENT_MISREAD, Some(error)))
            }
            IgnoredError::Value(error) => Some((abi::EVENT_NULLED, Some(error))),
        });
        let drops_update = is_handled
            && self.context.rules.reports_misreads
            && result.is_err_and(|error| error.kind() == ErrorKind::NoOldImage);
        let ignored = ignored.chain(
            drops_update.then(|| (abi::EVENT_MISREAD, Some(ErrorKind::MisreadUpdate.into()))),
        );
        for (kind, error) in ignored.chain(event_kind.map(|kind| (kind, result.err()))) {
            let event = Event::new(kind, index, span.clone());
            self.events
                .put_all(&error.map_or(event, |error| error.describe(event, size)).to_bytes());
        }
        is_handled
    }
}

fn create_avro_schemas(plan: &DecodePlan) -> Option<Box<SchemaDecoders>> {
    plan.avro.as_ref().map(|avro| SchemaDecoders::new(avro).into())
}

#[cfg(test)]
mod tests;
