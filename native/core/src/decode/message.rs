//! The steps from the text of one message to its rows.

mod avro;
mod plain;

use std::ops::Range;

use super::context::DecodeContext;
use super::envelope::control;
use super::envelope::filter::TableFilter;
use super::envelope::image::ImageDecoder;
use super::envelope::metadata::MetadataDecoder;
use super::envelope::operation::OperationReader;
use super::envelope::parser::{Envelope, EnvelopeParser};
use super::envelope::source_columns::SourceColumns;
use super::envelope::wrapper::WrapperParser;
use crate::abi::NO_COLUMN;
use crate::binary_row::field_set;
use crate::binary_row::layout::Layout;
use crate::changelog::{Changelog, ChangelogRules, IgnoredError, ImageSide, OldImage};
use crate::convert::semantics::Rules;
use crate::dialect::{DialectSpec, EnvelopeField, EnvelopeShape, Operation};
use crate::error::Category;
use crate::json::{Next, PaddedInput, skip};
use crate::plan::{ChangelogMode, DecodePlan, Dialect, Scalar, Type};
use crate::simd::Simd;
use crate::{Buffer, Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Rows,
    Filtered,
    Skipped,
}

pub struct MessageDecoder {
    spec: &'static DialectSpec,
    parser: EnvelopeParser,
    operations: OperationReader,
    filters: Vec<TableFilter>,
    metadata: MetadataDecoder,
    source_columns: Option<SourceColumns>,
    /// Only for rows without an envelope, under producer semantics.
    wrapper: Option<WrapperParser>,
    pub changelog: Changelog,
}

impl MessageDecoder {
    pub fn new(plan: &DecodePlan, context: &DecodeContext) -> Result<Self, String> {
        let (spec, rules) = (plan.dialect.get_spec(), &context.rules);
        let options = [
            (plan.options.filters_database, EnvelopeField::Database),
            (plan.options.filters_table, EnvelopeField::Table),
        ];
        let filters = options.iter().enumerate().filter(|(_, option)| option.0);
        let filters: Vec<_> =
            filters.map(|(index, option)| TableFilter::new(option.1, index, spec)).collect();
        let metadata = MetadataDecoder::new(plan, context)?;
        let needed = filters.iter().map(|filter| filter.field).chain(metadata.list_sources());
        let source_columns = SourceColumns::new(plan, context);
        let has_bytes =
            plan.columns.iter().any(|column| matches!(column.kind, Type::Scalar(Scalar::Bytes)));
        let optional = [
            (
                source_columns.is_some() || context.has_raw_binary && has_bytes,
                EnvelopeField::Schema,
            ),
            (rules.has_logical_types, EnvelopeField::Source),
            (rules.rejects_missing_columns, EnvelopeField::Extension),
        ];
        let optional =
            optional.into_iter().filter_map(|(is_needed, field)| is_needed.then_some(field));
        let needed: Vec<_> = needed.chain(optional).collect();
        let changelog_rules = ChangelogRules {
            null_policy: context.get_null_policy(),
            rejects_missing_columns: rules.rejects_missing_columns,
            splits_key_changes: rules.splits_key_changes,
        };
        let layout = Layout::new(&plan.columns, &plan.metadata, context.non_compact_rows);
        Ok(Self {
            spec,
            parser: EnvelopeParser::new(plan, &needed, context),
            operations: OperationReader::new(spec),
            filters,
            metadata,
            source_columns,
            wrapper: (spec.shape == EnvelopeShape::None && rules.has_logical_types)
                .then(|| WrapperParser::new(plan)),
            changelog: Changelog::new(plan, layout, changelog_rules, &context.convert.budget),
        })
    }

    #[cold]
    pub fn release_scratch(&mut self) {
        self.changelog.rows.release();
        self.changelog.ignored_errors.release();
        self.parser.envelope.old.release_scratch();
        self.parser.envelope.new.release_scratch();
    }

    /// The size of the last message's embedded schema.
    pub fn get_schema_length(&self) -> usize {
        let wrapped = self.wrapper.as_ref().and_then(|wrapper| wrapper.schema.clone());
        wrapped
            .or(self.parser.envelope.get_span(EnvelopeField::Schema))
            .map_or(0, |span| span.len())
    }

    /// Adds rows to the changelog, even if it then fails.
    #[inline(always)]
    pub fn decode(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        plan: &DecodePlan,
        context: &mut DecodeContext,
    ) -> Result<Outcome, Error> {
        context.start_message();
        if plan.dialect == Dialect::Json {
            return simd.run(
                #[inline(always)]
                move || self.decode_plain(simd, input, plan, context),
            );
        }
        let (root, output_start) = (input.start(), context.out.len());
        // Nothing is converted for a message that a filter is likely to reject.
        let decodes_images = self.filters.iter_mut().all(|filter| filter.predict_included(input));
        if input.byte(root) == b'{' {
            self.parser.parse(simd, input, root, decodes_images, context)?;
        } else if !self.parse_other_root(simd, input, decodes_images, plan, context)? {
            return Ok(Outcome::Skipped);
        }

        let operation = self.operations.read(input, &self.parser.envelope, context);
        if operation == Ok(Operation::Other) && context.rules.knows_all_operations {
            return Ok(Outcome::Skipped);
        }
        let envelope = &self.parser.envelope;
        for filter in &mut self.filters {
            let Some(name) = envelope.get_span(filter.field) else {
                return operation.and(Err(ErrorKind::NoTableName.into()));
            };
            if !filter.includes(input, name, context)? {
                return Ok(Outcome::Filtered);
            }
        }
        let operation = match operation? {
            // A transform that flattens messages may add the operation to them.
            Operation::Insert | Operation::Update | Operation::Delete
                if envelope.old.span.is_none() && envelope.new.span.is_none() =>
            {
                return Err(ErrorKind::NoEnvelope.into());
            }
            operation => check_truncate(operation, &context.rules)?,
        };
        let Some(operation) = operation else { return Ok(Outcome::Skipped) };

        if let Some(offset) = envelope.get_offset(EnvelopeField::Extension)
            && (operation, plan.options.changelog_mode)
                != (Operation::Delete, ChangelogMode::Upsert)
            && control::has_only_handle_key(input, offset, &mut context.members)?
        {
            return Err(ErrorKind::OnlyHandleKey.at(offset));
        }

        let mut needs_decoding = !decodes_images;
        if let Some(source_columns) = &mut self.source_columns {
            needs_decoding |= source_columns.apply(
                simd,
                input,
                self.parser.envelope.get_span(EnvelopeField::Schema),
                &mut self.parser.envelope,
                &plan.columns,
                context,
            )?;
            self.changelog.has_cells = source_columns.has_cells;
            if source_columns.lacks_old_values
                && (operation, plan.options.changelog_mode)
                    == (Operation::Update, ChangelogMode::All)
            {
                return Err(ErrorKind::NoOldImage.into());
            }
        }
        if needs_decoding {
            context.out.truncate(output_start);
            context.field_errors.clear();
            self.parser.envelope.decode_images(simd, input, context)?;
        }
        let first_metadata_error = context.field_errors.len();
        if !plan.metadata.is_empty() {
            let row = simd.run(
                #[inline(always)]
                || self.metadata.decode(simd, input, &self.parser.envelope, context),
            )?;
            self.changelog.metadata_row = Some(row);
        }
        if !context.field_errors.is_empty() {
            self.handle_field_errors(operation, first_metadata_error, plan, context)?;
        }
        match operation {
            Operation::Other => return Ok(Outcome::Skipped),
            Operation::Update => {
                let old = &mut self.parser.envelope.old;
                old.add_nested_names(simd, input, context)?;
                if old.has_misread_columns() {
                    for id in old.list_misread_columns() {
                        self.changelog.record_misread(ErrorKind::MisreadOldValue, id)?;
                    }
                }
            }
            _ => {}
        }
        // A delete may have only the key.
        let is_whole = operation == Operation::Insert
            || operation == Operation::Update && !self.spec.has_partial_updates;
        if is_whole {
            context.drift.check(&mut self.parser.envelope.new);
        } else if operation == Operation::Update
            && context.rules.reports_misreads
            && !self.parser.envelope.new.row_decoder.has_all_in_order()
        {
            self.report_omitted_columns(&context.out)?;
        }
        self.add_changes(operation, context).map(|()| Outcome::Rows)
    }

    /// Flink does not take a column that GoldenGate omits from the old image.
    #[inline(never)]
    fn report_omitted_columns(&mut self, out: &Buffer) -> Result<(), Error> {
        let Envelope { old, new, .. } = &self.parser.envelope;
        let (layout, present) = (&new.row_decoder.layout, new.row_decoder.get_present_columns());
        let Some(before) = old.get_row(0) else { return Ok(()) };
        for field in
            (0..layout.column_count()).filter(|&field| !field_set::contains(present, field))
        {
            if layout.get_slot(out, before.start, field).is_some() {
                self.changelog
                    .record_misread(ErrorKind::MisreadOmitted, layout.get_column_id(field))?;
            }
        }
        Ok(())
    }

    /// Parses a message that is not an object. Returns `false` for a tombstone.
    #[cold]
    fn parse_other_root(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        decodes_images: bool,
        plan: &DecodePlan,
        context: &mut DecodeContext,
    ) -> Result<bool, Error> {
        let root = input.start();
        if context.rules.knows_all_operations && is_tombstone(input) {
            return Ok(false);
        }
        let unwraps_array =
            plan.runtime.unwraps_arrays && self.spec.shape == EnvelopeShape::BeforeAfter;
        if input.byte(root) != b'[' || !unwraps_array {
            return skip(input, root).and(Err(ErrorKind::NotAnObject.at(root)));
        }
        if let Next::Element(offset) = input.next_element(root, true, b']')?
            && input.byte(offset) == b'{'
        {
            let end = self.parser.parse(simd, input, offset, decodes_images, context)?;
            if let Next::Closed(_) = input.next_element(end, false, b']')? {
                return Ok(true);
            }
        }
        Err(ErrorKind::TopLevelArray.at(root))
    }

    /// Fails the message for an invalid value, or records that the value became null.
    #[cold]
    fn handle_field_errors(
        &mut self,
        operation: Operation,
        first_metadata_error: usize,
        plan: &DecodePlan,
        context: &DecodeContext,
    ) -> Result<(), Error> {
        let (envelope, rules) = (&self.parser.envelope, &context.rules);
        let both = [envelope.old.errors.clone(), envelope.new.errors.clone()];
        let used = match operation {
            Operation::Update => both.clone(),
            Operation::Insert | Operation::Delete => {
                [get_changed_image(self.spec, rules, envelope, operation).errors.clone(), 0..0]
            }
            Operation::Truncate | Operation::Other => [0..0, 0..0],
        };
        let list_errors = |images: [Range<usize>; 2]| {
            let ranges =
                images.into_iter().chain(Some(first_metadata_error..context.field_errors.len()));
            ranges.flat_map(|range| &context.field_errors[range]).copied()
        };
        let fails = |error: &Error| match error.kind() {
            ErrorKind::ValueUnavailable | ErrorKind::CellUnchanged => false,
            ErrorKind::NoColumnMatches => true,
            kind if kind.category() == Category::Misread => false,
            kind if kind.category() == Category::NulledByFlink && rules.nulls_overflows => false,
            _ => !plan.options.ignore_parse_errors,
        };
        if let Some(error) =
            list_errors(if rules.checks_unused_images { both } else { used.clone() }).find(fails)
        {
            return Err(error);
        }
        for error in list_errors(used).filter(|error| error.column_id() != NO_COLUMN) {
            let is_in = |image: &ImageDecoder| {
                image.span.as_ref().is_some_and(|span| span.contains(&(error.offset() as usize)))
            };
            match error.kind() {
                ErrorKind::CellUnchanged if operation == Operation::Insert => {}
                // Flink's own sink writes base64, and no `mysqlType`.
                ErrorKind::MisreadBinary if envelope.get_span(EnvelopeField::Schema).is_none() => {}
                ErrorKind::ValueUnavailable | ErrorKind::CellUnchanged => {
                    for (side, image) in
                        [(ImageSide::Old, &envelope.old), (ImageSide::New, &envelope.new)]
                    {
                        if is_in(image) {
                            self.changelog.mark_unavailable(side, error.column_id());
                        }
                    }
                }
                _ => self.changelog.ignored_errors.push(IgnoredError::Value(error))?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_changes(
        &mut self,
        operation: Operation,
        context: &mut DecodeContext,
    ) -> Result<(), Error> {
        let (envelope, DecodeContext { rules, out, .. }) = (&self.parser.envelope, context);
        let image = get_changed_image(self.spec, rules, envelope, operation);
        for (index, row) in image.rows.iter().enumerate() {
            let row = row.clone().ok_or(ErrorKind::NoImage)?;
            match operation {
                Operation::Delete => self.changelog.delete(row, out)?,
                Operation::Update => {
                    let old = get_old_image(self.spec, rules, &envelope.old, index);
                    self.changelog.update(old, row, image.get_present_columns(index), out)?
                }
                _ => self.changelog.insert(row, out)?,
            }
        }
        Ok(())
    }
}

/// Returns `None` for a truncate that the table skips.
#[inline(always)]
fn check_truncate(operation: Operation, rules: &Rules) -> Result<Option<Operation>, ErrorKind> {
    match operation {
        Operation::Truncate if rules.skips_truncates => Ok(None),
        Operation::Truncate => Err(ErrorKind::Truncated),
        operation => Ok(Some(operation)),
    }
}

fn is_tombstone(input: PaddedInput) -> bool {
    matches!(input.slice(input.start()..input.len()).trim_ascii_end(), b"" | b"null")
}

/// The image with the rows that are inserted, updated to, or deleted.
#[inline(always)]
fn get_changed_image<'a>(
    spec: &DialectSpec,
    rules: &Rules,
    envelope: &'a Envelope,
    operation: Operation,
) -> &'a ImageDecoder {
    let is_in_old = operation == Operation::Delete
        && match spec.shape {
            EnvelopeShape::BeforeAfter => true,
            EnvelopeShape::None => false,
            EnvelopeShape::DataOld => {
                rules.accepts_image_variants && envelope.new.get_row(0).is_none()
            }
        };
    if is_in_old { &envelope.old } else { &envelope.new }
}

#[inline(always)]
fn get_old_image<'a>(
    spec: &DialectSpec,
    rules: &Rules,
    old: &'a ImageDecoder,
    index: usize,
) -> OldImage<'a> {
    if spec.shape == EnvelopeShape::BeforeAfter {
        let present = old.get_present_columns(index);
        return old.get_row(index).map_or(OldImage::Missing, |row| OldImage::Whole(row, present));
    }
    let is_null_or_absent = || {
        old.errors.is_empty() && (index < old.rows.len() || old.rows.iter().all(Option::is_none))
    };
    match old.get_row(index).zip(old.get_present_columns(index)) {
        Some((row, changed)) => OldImage::Changed(row, changed),
        None if rules.accepts_image_variants && is_null_or_absent() => OldImage::Unchanged,
        None => OldImage::Missing,
    }
}
