//! The one pass over a message of one writer schema. It decodes the images, and marks the offsets of
//! the other fields.

use std::rc::Rc;

use super::conversion::{Conversion, FromBytes, FromCount, FromVarint, Special};
use super::resolve::{Parent, Resolver, find_connector};
use super::value::ValueDecoder;
use crate::avro::schema::{Kind, Type};
use crate::avro::skip::Skipper;
use crate::avro::{MARK_COUNT, Reader, default};
use crate::binary_row::layout::Layout;
use crate::changelog::ImageSide;
use crate::convert::encoding::Connector;
use crate::decode::context::DecodeContext;
use crate::decode::envelope::metadata;
use crate::decode::envelope::parser::Envelope;
use crate::decode::row::key_match::KeyMatch;
use crate::dialect::{
    DialectSpec, ENVELOPE_FIELD_COUNT, EnvelopeField, EnvelopeShape, MetadataFormat,
};
use crate::json::name_index::NameIndex;
use crate::plan::{DecodePlan, Field};
use crate::{Error, ErrorKind};

// A field's mark is its number.
const _: () = assert!(ENVELOPE_FIELD_COUNT <= MARK_COUNT);
const SOURCE_KEY: &str = "source";
/// The records that Debezium writes for other events than a change of a row.
const CONTROL_RECORDS: [&str; 3] = ["Heartbeat", "TransactionMetadataValue", "SchemaChangeValue"];

struct ImageStep {
    /// The fields before the image.
    leading: Skipper,
    side: ImageSide,
    decoder: ValueDecoder,
    skipper: Skipper,
}

#[derive(Default)]
pub struct EnvelopeDecoder {
    /// If the schema is a union: its number of branches, and the index of its record.
    root_union: Option<(usize, usize)>,
    images: Vec<ImageStep>,
    trailing: Skipper,
    field_types: [Option<Rc<Type>>; ENVELOPE_FIELD_COUNT],
    /// The index of each metadata column, and the field that it reads unless it is a constant.
    metadata: Vec<(usize, Option<EnvelopeField>, ValueDecoder)>,
    /// Every message of this schema is a heartbeat or the like.
    pub is_control: bool,
    /// The columns that the writer's row lacks.
    pub missing_count: usize,
    /// The table refuses a row that has a field for none of its columns.
    pub matches_no_column: bool,
    /// Java has compared the row's fields with the columns.
    pub is_inspected: bool,
    /// The filters excluded the last message, and so will likely exclude the next.
    pub was_filtered: bool,
}

impl EnvelopeDecoder {
    /// `writer` was parsed from `writer_text`. Only Flink semantics have a `reader`.
    pub fn new(
        (writer_text, writer): (&[u8], &Rc<Type>),
        reader: Option<&Rc<Type>>,
        plan: &DecodePlan,
        context: &DecodeContext,
    ) -> Result<Self, ErrorKind> {
        let spec = plan.dialect.get_spec();
        let (record_index, record) = writer.find_record().ok_or(ErrorKind::UnsupportedSchema)?;
        let source = record.find_field(SOURCE_KEY).and_then(|field| field.value.find_record());
        let connector = source.map_or(Connector::Other, |source| find_connector(source.1));
        let resolver = Resolver { plan, context, connector };
        let mut decoder = Self::default();
        if let Kind::Union(branches) = &writer.kind {
            decoder.root_union = Some((branches.len(), record_index));
        }
        let mut row = Some(record);
        if spec.shape == EnvelopeShape::None {
            decoder.add_image(ImageSide::New, record, reader, &resolver);
        } else if record.find_field(spec.operation_key).is_some() {
            decoder.add_fields(record, reader, &resolver)?;
            decoder.add_metadata(writer_text, &resolver)?;
            row = record
                .find_field(spec.new_key)
                .and_then(|field| Some(field.value.find_record()?.1));
        } else if context.rules.knows_all_operations
            && CONTROL_RECORDS.contains(&record.get_short_name())
        {
            return Ok(Self { is_control: true, ..decoder });
        } else {
            return Err(ErrorKind::NoAvroEnvelope);
        }
        if decoder.images.is_empty() {
            return Err(ErrorKind::NoAvroEnvelope);
        }
        if let Some(row) = row {
            decoder.compare_columns(row, &resolver);
        }
        Ok(decoder)
    }

    fn add_image(
        &mut self,
        side: ImageSide,
        writer: &Rc<Type>,
        reader: Option<&Rc<Type>>,
        resolver: &Resolver,
    ) {
        self.images.push(ImageStep {
            leading: std::mem::take(&mut self.trailing),
            side,
            decoder: resolver.resolve_image(writer, reader),
            skipper: Skipper::new(writer),
        });
    }

    fn add_fields(
        &mut self,
        record: &Type,
        reader: Option<&Rc<Type>>,
        resolver: &Resolver,
    ) -> Result<(), ErrorKind> {
        let spec = resolver.plan.dialect.get_spec();
        let reader = reader.map(|reader| check_reader(reader, record, spec)).transpose()?;
        let needed = list_needed_fields(resolver.plan);
        let find = |fields: &[(&str, EnvelopeField)], name: &str| {
            let entry = fields.iter().find(|entry| entry.0 == name && needed.contains(&entry.1));
            entry.map(|entry| entry.1 as usize)
        };
        let own_fields =
            [(spec.operation_key, EnvelopeField::Operation), (SOURCE_KEY, EnvelopeField::Source)];
        for field in record.list_fields() {
            let sides = [(spec.old_key, ImageSide::Old), (spec.new_key, ImageSide::New)];
            if let Some(&(key, side)) = sides.iter().find(|side| side.0 == field.name) {
                let reader = reader.and_then(|reader| reader.find_field(key));
                self.add_image(side, &field.value, reader.map(|reader| &reader.value), resolver);
                continue;
            }
            if let Some(mark) = find(&own_fields, &field.name).or(find(spec.fields, &field.name)) {
                self.trailing.add_mark(mark);
                self.field_types[mark] = Some(field.value.clone());
            }
            let Some((_, source)) = field.value.find_record().filter(|_| field.name == SOURCE_KEY)
            else {
                self.trailing.add(&field.value);
                continue;
            };
            for inner in source.list_fields() {
                if let Some(mark) = find(spec.source_fields, &inner.name) {
                    self.field_types[mark] = Some(inner.value.clone());
                }
            }
            self.trailing.add_with_marks(&field.value, &|name| find(spec.source_fields, name));
        }
        Ok(())
    }

    fn add_metadata(&mut self, writer_text: &[u8], resolver: &Resolver) -> Result<(), ErrorKind> {
        let plan = resolver.plan;
        for (index, field) in (plan.columns.len()..).zip(&plan.metadata) {
            let source =
                metadata::find_source(plan, field).map_err(|_| ErrorKind::UnsupportedSchema)?;
            let Some((source, format)) = source else { continue };
            if source == EnvelopeField::Schema {
                let mut bytes = Vec::new();
                default::write_bytes(writer_text, &mut bytes);
                let text = resolver.create_decoder(
                    field,
                    Conversion::Sized { size: None, target: FromBytes::String },
                );
                self.metadata.push((index, None, resolver.create_constant(field, bytes, text)));
            } else if let Some(writer) = &self.field_types[source as usize] {
                let decoder = match format {
                    MetadataFormat::ByType => resolver.resolve(field, writer, None, Parent::Row),
                    _ => resolve_millis(field, writer, resolver),
                };
                self.metadata.push((index, Some(source), decoder));
            }
        }
        Ok(())
    }

    fn compare_columns(&mut self, row: &Type, resolver: &Resolver) {
        let (columns, other_columns) = (&resolver.plan.columns, &resolver.plan.other_columns);
        let matches = resolver.match_fields(columns, row);
        self.missing_count =
            matches.iter().filter(|found| matches!(found, KeyMatch::Absent)).count();
        let names = NameIndex::new(other_columns.iter().map(String::as_str), true);
        let is_other_column =
            |name: &str| names.find(name.as_bytes()).index() < other_columns.len();
        self.matches_no_column = resolver.context.rules.rejects_missing_columns
            && self.missing_count == columns.len().max(1)
            && !row.list_fields().iter().any(|field| is_other_column(&field.name));
    }

    /// Reads the rest of the message. Unless it `decodes_images`, it only validates them.
    #[inline(always)]
    pub fn parse(
        &mut self,
        reader: &mut Reader,
        decodes_images: bool,
        envelope: &mut Envelope,
        context: &mut DecodeContext,
    ) -> Result<(), Error> {
        envelope.old.clear();
        envelope.new.clear();
        if let Some((count, record_index)) = self.root_union
            && reader.read_index(count)? != record_index
        {
            return Err(ErrorKind::NoImage.into());
        }
        for ImageStep { leading, side, decoder, skipper } in &mut self.images {
            if !leading.is_empty() {
                leading.skip(reader)?;
            }
            if !decodes_images {
                skipper.skip(reader)?;
                continue;
            }
            let image = if *side == ImageSide::Old { &mut envelope.old } else { &mut envelope.new };
            let (offset, base, first_error) =
                (reader.offset(), context.out.len(), context.field_errors.len());
            image.rows[0] =
                decoder.decode_outlined(reader, base, context)?.map(|_| base..context.out.len());
            image.span = Some(offset..reader.offset());
            image.errors = first_error..context.field_errors.len();
        }
        self.trailing.skip(reader)?;
        if reader.is_at_end() { Ok(()) } else { Err(ErrorKind::TrailingBytes.at(reader.offset())) }
    }

    /// The string in a field that the pass has marked, unless it is absent, null or of another type.
    #[inline(always)]
    pub fn read_text<'a>(&self, reader: &mut Reader<'a>, field: EnvelopeField) -> Option<&'a [u8]> {
        let mut writer =
            self.field_types[field as usize].as_ref().filter(|_| seek_mark(reader, field))?;
        if let Kind::Union(branches) = &writer.kind {
            writer = &branches[reader.read_index(branches.len()).ok()?];
        }
        matches!(writer.kind, Kind::String).then(|| reader.read_bytes().ok())?
    }

    /// Appends a row with only its metadata fields set, and returns its start.
    pub fn decode_metadata(
        &mut self,
        reader: &mut Reader,
        layout: &Layout,
        context: &mut DecodeContext,
    ) -> Result<usize, Error> {
        let base = layout.start_row(&mut context.out);
        for (index, source, decoder) in &mut self.metadata {
            if source.is_none_or(|source| seek_mark(reader, source))
                && let Some(slot) = decoder.decode_outlined(reader, base, context)?
            {
                layout.set(&mut context.out, base, *index, slot);
            }
        }
        Ok(base)
    }
}

/// The fields that the operation, the filters and the metadata columns read.
fn list_needed_fields(plan: &DecodePlan) -> Vec<EnvelopeField> {
    let sources =
        plan.metadata.iter().filter_map(|field| Some(metadata::find_source(plan, field).ok()??.0));
    let options = [
        (true, EnvelopeField::Operation),
        (plan.options.filters_database, EnvelopeField::Database),
        (plan.options.filters_table, EnvelopeField::Table),
    ];
    options
        .into_iter()
        .filter_map(|(is_needed, field)| is_needed.then_some(field))
        .chain(sources)
        .collect()
}

/// Returns `false` if the message lacks the field.
#[inline(always)]
fn seek_mark(reader: &mut Reader, field: EnvelopeField) -> bool {
    let offset = reader.marks[field as usize];
    reader.seek(offset as usize);
    offset != 0
}

/// Returns the record of Flink's reader schema, if its operation is a string and each image that
/// `writer` lacks is null.
fn check_reader<'a>(
    reader: &'a Rc<Type>,
    writer: &Type,
    spec: &DialectSpec,
) -> Result<&'a Rc<Type>, ErrorKind> {
    let is_usual = |record: &&Rc<Type>| {
        let has_image = |key| {
            record.find_field(key).is_some_and(|field| {
                writer.find_field(key).is_some() || field.default == Some(serde_json::Value::Null)
            })
        };
        let operation =
            record.find_field(spec.operation_key).and_then(|field| field.value.split_optional());
        has_image(spec.old_key)
            && has_image(spec.new_key)
            && operation.is_some_and(|text| matches!(text.1.kind, Kind::String))
    };
    reader.find_record().map(|record| record.1).filter(is_usual).ok_or(ErrorKind::UnsupportedSchema)
}

fn resolve_millis(field: &Field, writer: &Type, resolver: &Resolver) -> ValueDecoder {
    let conversion = match &writer.kind {
        Kind::Null => Special::Null.into(),
        Kind::Int | Kind::Long => {
            Conversion::Varint { is_long: true, target: FromVarint::Time(FromCount::Millis) }
        }
        Kind::Union(branches) => Special::Union(
            branches.iter().map(|each| resolve_millis(field, each, resolver)).collect(),
        )
        .into(),
        _ => Special::Invalid(ErrorKind::NotAnInteger, Skipper::default()).into(),
    };
    resolver.create_decoder(field, conversion)
}
