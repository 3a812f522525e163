//! Matches a writer's type to a column, and compiles the decoder of the pair.
//!
//! Under Flink semantics a *reader* type stands between the two, and Avro's rules of schema
//! resolution apply. Under producer semantics there is none. A pair that cannot be read gets a
//! decoder that records the error, since a message may never reach it.

mod flink;
mod producer;

use std::rc::Rc;

pub use producer::find_connector;
use serde_json::Value;

use super::conversion::{Container, Conversion, Special};
use super::map::MapDecoder;
use super::record::{FieldDecoder, RecordDecoder};
use super::scalar::PADDING;
use super::value::ValueDecoder;
use crate::ErrorKind;
use crate::abi::NO_COLUMN;
use crate::avro::default;
use crate::avro::schema::{Kind, RecordField, Type as AvroType};
use crate::avro::skip::Skipper;
use crate::binary_row::layout::Layout;
use crate::binary_row::slot::Storage;
use crate::convert::encoding::Connector;
use crate::decode::context::DecodeContext;
use crate::decode::row::key_match::{KeyMatch, match_names};
use crate::json::name_index::NameIndex;
use crate::plan::{DecodePlan, Field, Type};

/// What contains a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parent {
    /// The value is an image.
    Envelope,
    Row,
    ArrayOrMap,
}

pub struct Resolver<'a> {
    pub plan: &'a DecodePlan,
    pub context: &'a DecodeContext,
    pub connector: Connector,
}

impl Resolver<'_> {
    pub fn resolve_image(
        &self,
        writer: &Rc<AvroType>,
        reader: Option<&Rc<AvroType>>,
    ) -> ValueDecoder {
        let field = Field {
            name: String::new(),
            id: NO_COLUMN,
            not_null: false,
            kind: Type::Row(self.plan.columns.clone()),
            is_interval: false,
            source_type: None,
            max_length: None,
        };
        self.resolve(&field, writer, reader, Parent::Envelope)
    }

    pub fn resolve(
        &self,
        field: &Field,
        writer: &Rc<AvroType>,
        reader: Option<&Rc<AvroType>>,
        parent: Parent,
    ) -> ValueDecoder {
        let is_image = parent == Parent::Envelope;
        let is_null = |branch: &Rc<AvroType>| matches!(branch.kind, Kind::Null);
        let accepts_null = reader.is_none_or(|reader| reader.list_branches().iter().any(is_null));
        if let Some((null_index, value)) = writer.split_optional().filter(|_| accepts_null) {
            let decoder = self.resolve(field, value, reader, parent);
            return ValueDecoder { null_index: Some(null_index as u8), ..decoder };
        }
        let is_in_union = reader.is_some_and(|reader| matches!(reader.kind, Kind::Union(_)));
        // Flink's reader has no union of several types but with null.
        let branch = reader.map(|reader| {
            reader.list_branches().iter().find(|each| !is_null(each)).unwrap_or(reader)
        });
        let conversion = match (&field.kind, &writer.kind, branch.map(|branch| &branch.kind)) {
            (_, Kind::Union(branches), _) => {
                let branches =
                    branches.iter().map(|each| self.resolve(field, each, reader, parent));
                Ok(Special::Union(branches.collect()).into())
            }
            (_, Kind::Null, _) => {
                accepts_null.then(|| Special::Null.into()).ok_or(ErrorKind::NullInNotNull)
            }
            (_, _, None) if producer::is_cell(writer) && !field.declares_cell() && !is_image => {
                Err(ErrorKind::UnsupportedSchema)
            }
            (Type::Row(fields), Kind::Record(_), None | Some(Kind::Record(_))) => {
                self.resolve_record(fields, writer, branch, is_image)
            }
            (Type::Array(element), Kind::Array(items), None | Some(Kind::Array(_))) => {
                Ok(Container::Array(self.resolve(
                    element,
                    items,
                    branch.and_then(get_inner),
                    Parent::ArrayOrMap,
                ))
                .into())
            }
            (Type::Map(value), Kind::Map(values), None | Some(Kind::Map(_))) => {
                let map = MapDecoder {
                    id: field.id,
                    value: self.resolve(
                        value,
                        values,
                        branch.and_then(get_inner),
                        Parent::ArrayOrMap,
                    ),
                    value_skipper: Skipper::new(values),
                    has_java_strings: branch.is_some_and(|map| map.has_java_strings),
                };
                Ok(Container::Map(map).into())
            }
            _ => match (branch, &field.kind) {
                (None, _) if !is_image => return producer::resolve_scalar(self, field, writer),
                (Some(reader), &Type::Scalar(scalar)) => {
                    flink::resolve_scalar(scalar, writer, reader, is_in_union).map(|conversion| {
                        match flink::find_misread(scalar, writer) {
                            Some(kind) => {
                                Special::Misread(kind, self.create_decoder(field, conversion))
                                    .into()
                            }
                            None => conversion,
                        }
                    })
                }
                _ => Err(ErrorKind::SchemaMismatch),
            },
        };
        let conversion = conversion.unwrap_or_else(|kind| reject(kind, Skipper::new(writer)));
        ValueDecoder {
            normalizes_nan: parent == Parent::ArrayOrMap && !self.context.non_compact_rows,
            ..self.create_decoder(field, conversion)
        }
    }

    fn resolve_record(
        &self,
        fields: &[Field],
        writer: &AvroType,
        reader: Option<&Rc<AvroType>>,
        is_image: bool,
    ) -> Result<Conversion, ErrorKind> {
        let reader_fields = reader.map(|reader| reader.list_fields());
        let has_same_names = |reader: &[RecordField]| {
            reader.iter().map(|field| &field.name).eq(fields.iter().map(|field| &field.name))
        };
        if !reader_fields.is_none_or(has_same_names) {
            return Err(ErrorKind::UnsupportedSchema);
        }
        let matches = self.match_fields(fields, writer);
        let mut columns = vec![None; writer.list_fields().len()];
        let (mut unmatched, mut null_fields) = (Vec::new(), Vec::new());
        for (index, (field, found)) in fields.iter().zip(matches).enumerate() {
            let value = match (found, reader_fields) {
                (KeyMatch::Exact(source) | KeyMatch::OtherCase(source), _) => {
                    columns[source] = Some(index);
                    continue;
                }
                (KeyMatch::Absent, Some(reader)) if reader[index].default != Some(Value::Null) => {
                    self.resolve_default(field, &reader[index])
                }
                (KeyMatch::Absent, _) => {
                    null_fields.push(index);
                    continue;
                }
                (KeyMatch::Ambiguous, _) => {
                    self.create_decoder(field, reject(ErrorKind::AmbiguousKey, Skipper::default()))
                }
            };
            unmatched.push(FieldDecoder { skipped: None, index, value });
        }
        let (mut decoders, mut skipper) = (Vec::new(), Skipper::default());
        for (source, column) in writer.list_fields().iter().zip(columns) {
            let Some(index) = column else {
                skipper.add(&source.value);
                continue;
            };
            let reader = reader_fields.map(|reader| &reader[index].value);
            let skipped = (!skipper.is_empty()).then(|| std::mem::take(&mut skipper).into());
            decoders.push(FieldDecoder {
                skipped,
                index,
                value: self.resolve(&fields[index], &source.value, reader, Parent::Row),
            });
        }
        decoders.extend(unmatched);
        let metadata = if is_image { &self.plan.metadata[..] } else { &[] };
        let layout = Layout::new(fields, metadata, self.context.non_compact_rows);
        Ok(Container::Record(RecordDecoder::new(layout, decoders, null_fields, skipper, is_image))
            .into())
    }

    pub fn match_fields(&self, fields: &[Field], writer: &AvroType) -> Vec<KeyMatch> {
        let names = fields.iter().map(|field| field.name.as_str());
        let names = NameIndex::new(names, self.context.rules.ignores_key_case);
        let keys = writer.list_fields().iter().map(|field| field.name.as_bytes());
        match_names(fields.len(), &names, keys.zip(0..))
    }

    fn resolve_default(&self, field: &Field, reader: &RecordField) -> ValueDecoder {
        let mut bytes = Vec::new();
        let encode = |value| default::encode(value, &reader.value, &mut bytes);
        let conversion = match reader.default.as_ref().map(encode) {
            None => reject(ErrorKind::NoWriterField, Skipper::default()),
            Some(None) => reject(ErrorKind::UnsupportedSchema, Skipper::default()),
            Some(Some(())) => {
                return self.create_constant(
                    field,
                    bytes,
                    self.resolve(field, &reader.value, Some(&reader.value), Parent::Row),
                );
            }
        };
        self.create_decoder(field, conversion)
    }

    /// The decoder of a value that `decoder` reads from `bytes`.
    pub fn create_constant(
        &self,
        field: &Field,
        mut bytes: Vec<u8>,
        decoder: ValueDecoder,
    ) -> ValueDecoder {
        bytes.extend([0; PADDING]);
        self.create_decoder(field, Special::Constant(bytes.into(), decoder).into())
    }

    pub fn create_decoder(&self, field: &Field, conversion: Conversion) -> ValueDecoder {
        ValueDecoder {
            null_index: None,
            conversion,
            storage: Storage::of(&field.kind, self.context.non_compact_rows),
            not_null: field.not_null,
            id: field.id,
            normalizes_nan: false,
            json_fallback: None,
        }
    }
}

/// The type of an array's items or of a map's values.
fn get_inner(container: &Rc<AvroType>) -> Option<&Rc<AvroType>> {
    if let Kind::Array(inner) | Kind::Map(inner) = &container.kind { Some(inner) } else { None }
}

fn reject(kind: ErrorKind, skipper: Skipper) -> Conversion {
    Special::Invalid(kind, skipper).into()
}
