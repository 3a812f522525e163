//! What a message says of its source columns: Debezium's embedded schema, or Canal's `mysqlType`.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Deserialize;
use twox_hash::XxHash3_128;

use crate::ErrorKind;
use crate::convert::encoding::debezium::strip_package;
use crate::convert::encoding::{Connector, Encoding, SourceType};
use crate::convert::semantics::Semantics;
use crate::decode::context::DecodeContext;
use crate::json::name_index::NameIndex;
use crate::memory::ScratchVec;
use crate::plan::{Field, Type};

const MAX_CACHE_BYTES: usize = 256 << 10;
const MAX_RETAINED_BYTES: usize = 32 << 10;
const BYTES_PER_ENTRY: usize = 128;
const MAX_SCHEMA_BYTES: usize = 1 << 20;

/// A Kafka Connect schema, as its JSON converter writes it.
#[derive(Default, Deserialize)]
struct Schema {
    field: Option<String>,
    #[serde(rename = "type")]
    literal_type: Option<String>,
    name: Option<String>,
    parameters: Option<Box<Parameters>>,
    fields: Option<Vec<Schema>>,
    items: Option<Box<Schema>>,
    values: Option<Box<Schema>>,
}

#[derive(Deserialize)]
struct Parameters {
    scale: Option<String>,
    length: Option<String>,
    #[serde(rename = "__debezium.source.column.type")]
    column_type: Option<String>,
}

impl Schema {
    fn members(&self) -> impl DoubleEndedIterator<Item = (&[u8], &Schema)> {
        self.fields
            .iter()
            .flatten()
            .filter_map(|member| Some((member.field.as_ref()?.as_bytes(), member)))
    }

    /// The schema of the value, if this is the schema of a cell.
    fn unwrap_cell(&self) -> &Schema {
        let is_cell = self.members().all(|(key, _)| matches!(key, b"value" | b"set"));
        self.members().find(|(key, _)| is_cell && *key == b"value").map_or(self, |member| member.1)
    }

    fn get_source_type(&self) -> SourceType<'_> {
        let literal = SourceType::parse(self.literal_type.as_deref().unwrap_or(""));
        let name = self.name.as_deref().and_then(strip_package);
        let parameters = self.parameters.as_deref();
        SourceType {
            name: name.unwrap_or(literal.name),
            parameter: parameters
                .and_then(|p| p.scale.as_deref().or(p.length.as_deref()))
                .or(literal.parameter),
            column_type: parameters
                .and_then(|p| p.column_type.as_deref())
                .unwrap_or(literal.column_type),
        }
    }
}

/// Lists the encoding of each scalar of a row type, in order.
struct Resolver<'a> {
    semantics: &'a dyn Semantics,
    connector: Connector,
    encodings: Vec<Encoding>,
}

impl Resolver<'_> {
    fn add_row(
        &mut self,
        fields: &[Field],
        schema: Option<&Schema>,
        has_cells: bool,
    ) -> Result<(), ErrorKind> {
        let names = NameIndex::new(fields.iter().map(|field| field.name.as_str()), true);
        let mut matches = vec![None; fields.len()];
        for (key, member) in schema.into_iter().flat_map(Schema::members) {
            let index = names.find(key).index();
            if let Some(found) = matches.get_mut(index)
                && (found.is_none() || names.find_exact(key).is_some())
            {
                let is_cell = has_cells && !fields[index].declares_cell();
                *found = Some(if is_cell { member.unwrap_cell() } else { member });
            }
        }
        fields.iter().zip(matches).try_for_each(|(field, schema)| self.add_field(field, schema))
    }

    fn add_field(&mut self, field: &Field, schema: Option<&Schema>) -> Result<(), ErrorKind> {
        match &field.kind {
            Type::Scalar(scalar) => {
                let source = schema.map(Schema::get_source_type);
                let encoding =
                    self.semantics.resolve_encoding(field, *scalar, source, self.connector);
                encoding.map(|encoding| self.encodings.push(encoding))
            }
            Type::Array(element) => {
                self.add_field(element, schema.and_then(|s| s.items.as_deref()))
            }
            Type::Map(value) => self.add_field(value, schema.and_then(|s| s.values.as_deref())),
            Type::Row(fields) => self.add_row(fields, schema, false),
        }
    }
}

/// The hash of a schema's text, which itself may be a megabyte.
type CacheKey = (u128, Connector);

/// The encodings of the recent schemas.
#[derive(Default)]
pub struct SchemaCache {
    /// Otherwise a schema describes the row itself.
    describes_envelope: bool,
    encodings_by_key: HashMap<CacheKey, Box<[Encoding]>>,
    cached_bytes: usize,
    current_key: Option<CacheKey>,
    /// The current schema, once it has occurred twice in a row. Comparing is faster than hashing.
    current_text: Vec<u8>,
    /// Those that the row decoders are set to.
    current_encodings: Vec<Encoding>,
}

impl SchemaCache {
    pub fn new(describes_envelope: bool) -> Self {
        Self { describes_envelope, ..Self::default() }
    }

    /// Makes `text` the current schema, and returns its encodings if they differ from the last
    /// one's.
    #[inline]
    pub fn select(
        &mut self,
        text: Option<&[u8]>,
        connector: Connector,
        columns: &[Field],
        context: &DecodeContext,
    ) -> Result<Option<&[Encoding]>, ErrorKind> {
        let hash = match (text, self.current_key) {
            (None, _) => 0,
            (Some(text), Some((hash, _))) if text == self.current_text => hash,
            (Some(text), current_key) => {
                let hash = XxHash3_128::oneshot(text);
                if current_key == Some((hash, connector)) && text.len() <= MAX_RETAINED_BYTES {
                    text.clone_into(&mut self.current_text);
                }
                hash
            }
        };
        let key = (hash, connector);
        if self.current_key == Some(key) {
            return Ok(None);
        }
        self.current_text.clear();
        if !self.encodings_by_key.contains_key(&key) {
            let parse = |text| parse(text, self.describes_envelope, context);
            let image = text.map(parse).transpose()?.flatten();
            let mut resolver =
                Resolver { semantics: &*context.semantics, connector, encodings: Vec::new() };
            resolver.add_row(columns, image.as_ref(), connector == Connector::Cells)?;
            let entry_bytes = BYTES_PER_ENTRY
                + resolver.encodings.iter().map(Encoding::count_bytes).sum::<usize>();
            if self.cached_bytes + entry_bytes > MAX_CACHE_BYTES {
                (self.encodings_by_key, self.cached_bytes) = Default::default();
            }
            self.cached_bytes += entry_bytes;
            self.encodings_by_key.insert(key, resolver.encodings.into());
        }
        self.current_key = Some(key);
        let encodings = &*self.encodings_by_key[&key];
        if self.current_encodings == encodings {
            return Ok(None);
        }
        encodings.clone_into(&mut self.current_encodings);
        Ok(Some(encodings))
    }
}

/// The schema of a row image.
fn parse(
    text: &[u8],
    describes_envelope: bool,
    context: &DecodeContext,
) -> Result<Option<Schema>, ErrorKind> {
    if text.len() > MAX_SCHEMA_BYTES {
        return Err(ErrorKind::SchemaTooLarge);
    }
    // Serde would abort on a failed allocation, so the most that its tree can take is tried first.
    ScratchVec::<Schema>::new(&context.convert.budget).reserve(text.len() / "{},".len())?;
    if context.rules.has_mysql_types {
        let types: BTreeMap<String, Option<String>> =
            sonic_rs::from_slice(text).map_err(|_| ErrorKind::InvalidSchema)?;
        let fields = types.into_iter().map(|(name, literal_type)| Schema {
            field: Some(name),
            literal_type,
            ..Schema::default()
        });
        return Ok(Some(Schema { fields: Some(fields.collect()), ..Schema::default() }));
    }
    let root: Option<Schema> = sonic_rs::from_slice(text).map_err(|_| ErrorKind::InvalidSchema)?;
    if !describes_envelope {
        return Ok(root);
    }
    let mut members = root.and_then(|envelope| envelope.fields).into_iter().flatten();
    Ok(members.rfind(|member| matches!(member.field.as_deref(), Some("before" | "after"))))
}
