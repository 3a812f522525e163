//! The state that all decoders of a table share.

use super::avro::JsonScratch;
use super::cache::CacheBudget;
use super::drift::DriftDetector;
use crate::binary_row::layout::NullPolicy;
use crate::binary_row::map;
use crate::convert::semantics::{Rules, Semantics, select_semantics};
use crate::convert::{ConvertContext, reserializer};
use crate::error::Category;
use crate::json::members::MemberStack;
use crate::jvm::Jvm;
use crate::memory::{ScratchBudget, ScratchVec};
use crate::plan::{DecodePlan, Dialect};
use crate::{Buffer, Error, ErrorKind, JvmCallbacks};

/// More in one message are not counted, so that a long array of them takes no scratch memory.
const MAX_MISREADS: usize = 256;

pub struct DecodeContext {
    /// The rows, and the images that they were made from.
    pub out: Buffer,
    pub semantics: Box<dyn Semantics>,
    pub rules: Rules,
    pub convert: ConvertContext,
    /// As in the plan, until a value occurs that a compact row cannot hold.
    pub non_compact_rows: bool,
    pub may_defer: bool,
    pub max_output_bytes: usize,
    /// The producer writes binary values as characters, where Flink expects base64.
    pub has_raw_binary: bool,
    pub drift: DriftDetector,
    pub fails_on_missing_field: bool,
    pub cache_budget: CacheBudget,
    /// The invalid values of this message. They are null until it is known whether they fail it.
    pub field_errors: ScratchVec<Error>,
    pub members: MemberStack,
    /// Holds the unescaped text of a token.
    pub scratch: Buffer,
    /// Holds an Avro value as JSON.
    pub json_scratch: Option<Box<JsonScratch>>,
    /// The elements of the open arrays, innermost last.
    pub array_slots: ScratchVec<Option<u64>>,
    /// The entries of the open maps, innermost last.
    pub map_entries: ScratchVec<map::Entry>,
    /// This message has had a duplicate key, so each object's members are listed before decoding.
    pub lists_members: bool,
}

impl DecodeContext {
    pub fn new(plan: &DecodePlan, callbacks: Box<dyn JvmCallbacks>) -> Self {
        let (semantics, options) = (select_semantics(plan), &plan.options);
        let (rules, budget) = (semantics.get_rules(), ScratchBudget::new(options.limits.scratch));
        let jvm = Jvm { behavior: plan.runtime, callbacks };
        Self {
            out: Buffer::default(),
            semantics,
            rules,
            non_compact_rows: options.non_compact_rows,
            may_defer: options.may_defer,
            max_output_bytes: options.limits.output,
            json_scratch: None,
            has_raw_binary: plan.dialect == Dialect::Canal,
            drift: DriftDetector::default(),
            fails_on_missing_field: options.fail_on_missing_field,
            cache_budget: CacheBudget::default(),
            field_errors: ScratchVec::new(&budget),
            members: MemberStack::new(&budget),
            scratch: Buffer::default(),
            array_slots: ScratchVec::new(&budget),
            map_entries: ScratchVec::new(&budget),
            lists_members: false,
            convert: ConvertContext::new(
                jvm,
                rules.number_mode,
                !options.disables_fast_paths,
                budget,
            ),
        }
    }

    #[inline(always)]
    pub fn start_message(&mut self) {
        self.field_errors.clear();
        self.members.clear();
        self.array_slots.clear();
        self.map_entries.clear();
        self.lists_members = !self.convert.uses_fast_paths;
    }

    #[cold]
    pub fn release_scratch(&mut self) {
        self.field_errors.release();
        self.array_slots.release();
        self.map_entries.release();
        self.members = MemberStack::new(&self.convert.budget);
        self.convert.reserializer = reserializer::Scratch::new(&self.convert.budget);
    }

    /// Records an invalid value, unless it ends the message at once.
    pub fn record_error(&mut self, error: Error) -> Result<(), Error> {
        match error.kind().category() {
            Category::Fatal => Err(error),
            Category::Unsupported if self.may_defer => Err(error),
            _ => Ok(self.field_errors.push(error)?),
        }
    }

    /// Records a value that Flink reads wrongly.
    pub fn record_misread(&mut self, error: Error) -> Result<(), Error> {
        if self.field_errors.len() < MAX_MISREADS { self.record_error(error) } else { Ok(()) }
    }

    pub fn get_null_policy(&self) -> NullPolicy {
        match (self.rules.rejects_null_in_not_null, self.non_compact_rows) {
            (true, _) => NullPolicy::Reject,
            (false, true) => NullPolicy::Keep,
            (false, false) => NullPolicy::NeedsNonCompactRows,
        }
    }

    /// Handles a null in a NOT NULL field of the container at `offset`, written from `start` on.
    #[cold]
    pub fn handle_illegal_null(
        &mut self,
        offset: usize,
        start: usize,
        column_id: u32,
    ) -> Result<(), Error> {
        if self.get_null_policy().keeps_null()? {
            return Ok(());
        }
        self.out.truncate(start);
        self.record_error(ErrorKind::NullInNotNull.at(offset).in_column(column_id))
    }
}
