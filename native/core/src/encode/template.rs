//! Compiles a dialect's template into constant text and the parts that vary with the row.

use serde_json::{Value, json};

use super::clock::TimeWriter;
use crate::ErrorKind;
use crate::binary_row::slot::Storage;
use crate::convert::encoding::mysql::MySqlType;
use crate::dialect::{DialectSpec, EnvelopeField, EnvelopeShape, MetadataFormat, Operation};
use crate::plan::{Dialect, EncodePlan, ProducerSink, Type};
use crate::simd::pad;

/// A field of the row that holds a metadata value.
#[derive(Clone, Copy)]
pub struct MetadataColumn {
    pub index: usize,
    pub id: u32,
    pub storage: Storage,
}

pub enum Variable {
    Row,
    /// The row's key columns alone.
    Key,
    /// With the JSON that stands in for a null.
    Name(MetadataColumn, Box<[u8]>),
    /// The current time stands in for a null, and for an absent column.
    Time(Option<MetadataColumn>, TimeWriter),
}

/// The message of one operation. All texts are padded.
pub struct Template {
    /// Each variable follows its text.
    pub parts: Box<[(Box<[u8]>, Variable)]>,
    pub suffix: Box<[u8]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Image {
    Absent,
    Empty,
    Key,
    Row,
}

struct Compiler<'a> {
    plan: &'a EncodePlan,
    sink: &'a ProducerSink,
    spec: &'static DialectSpec,
    parts: Vec<(Box<[u8]>, Variable)>,
    /// What follows the last variable.
    text: String,
}

impl Template {
    /// `schema` is the JSON of the schema to wrap the message with.
    pub fn compile(
        plan: &EncodePlan,
        sink: &ProducerSink,
        schema: Option<&str>,
        operation: Operation,
    ) -> Result<Self, ErrorKind> {
        let spec = plan.dialect.get_spec();
        let text = schema.map(|schema| format!(r#"{{"schema":{schema},"payload":"#));
        let mut compiler =
            Compiler { plan, sink, spec, parts: Vec::new(), text: text.unwrap_or_default() };
        // Only the dialect's own text is searched, so a table's names may hold any character.
        for (index, piece) in spec.producer_template.split(['<', '>']).enumerate() {
            match index % 2 {
                0 => compiler.text.push_str(piece),
                _ => compiler.add_placeholder(piece, operation)?,
            }
        }
        compiler.text.extend(schema.map(|_| '}'));
        Ok(Self { parts: compiler.parts.into(), suffix: pad(compiler.text.as_bytes()) })
    }
}

/// The old and the new image. An upsert changelog has no old values, but consumers such as Paimon
/// reject an update without an old image, so it gets one that says only that the key is unchanged.
fn select_images(shape: EnvelopeShape, operation: Operation) -> (Image, Image) {
    match (shape, operation) {
        (EnvelopeShape::BeforeAfter, Operation::Update) => (Image::Key, Image::Row),
        (EnvelopeShape::BeforeAfter, Operation::Delete) => (Image::Row, Image::Absent),
        (EnvelopeShape::DataOld, Operation::Update) => (Image::Empty, Image::Row),
        _ => (Image::Absent, Image::Row),
    }
}

impl Compiler<'_> {
    fn add_placeholder(&mut self, name: &str, operation: Operation) -> Result<(), ErrorKind> {
        let (old, new) = select_images(self.spec.shape, operation);
        match name {
            "old" => self.add_image(old),
            "new" => self.add_image(new),
            "old-member" => self.add_optional_member(self.spec.old_key, old),
            "new-member" => self.add_optional_member(self.spec.new_key, new),
            "operation" => self.add_constant(json!(self.spec.get_operation_code(operation))),
            "mysql-type" => self.add_column_types(|declared| json!(declared.text))?,
            key => {
                let entry = self.spec.metadata.iter().find(|entry| entry.0 == key);
                let (field, format) = entry.expect("a template names only metadata keys").1;
                self.add_metadata(key, field, format)?;
            }
        }
        Ok(())
    }

    fn add_variable(&mut self, variable: Variable) {
        self.parts.push((pad(std::mem::take(&mut self.text).as_bytes()), variable));
    }

    fn add_constant(&mut self, value: Value) {
        self.text.push_str(&value.to_string());
    }

    fn add_image(&mut self, image: Image) {
        let is_list = self.spec.has_row_lists && image != Image::Absent;
        self.text.extend(is_list.then_some('['));
        match image {
            Image::Absent => self.text.push_str("null"),
            Image::Empty => self.text.push_str("{}"),
            Image::Key => self.add_variable(Variable::Key),
            Image::Row => self.add_variable(Variable::Row),
        }
        self.text.extend(is_list.then_some(']'));
    }

    fn add_optional_member(&mut self, key: &str, image: Image) {
        if image != Image::Absent {
            self.text.push_str(&format!(r#","{key}":"#));
            self.add_image(image);
        }
    }

    /// Adds an object in column order, which is the order of the table that a consumer creates.
    fn add_column_types(&mut self, describe: fn(MySqlType) -> Value) -> Result<(), ErrorKind> {
        let mut members = Vec::new();
        for column in &self.plan.columns {
            let Type::Scalar(scalar) = column.kind else { return Err(ErrorKind::RowTypeMismatch) };
            let description = describe(MySqlType::select(scalar, column.max_length));
            members.push(format!("{}:{description}", json!(column.name)));
        }
        self.text.push_str(&format!("{{{}}}", members.join(",")));
        Ok(())
    }

    fn add_metadata(
        &mut self,
        key: &str,
        field: EnvelopeField,
        format: MetadataFormat,
    ) -> Result<(), ErrorKind> {
        let sink = self.sink;
        let column =
            sink.metadata.iter().zip(self.plan.columns.len()..).find_map(|(field, index)| {
                let storage = Storage::of(&field.kind, false);
                (field.name == key).then_some(MetadataColumn { index, id: field.id, storage })
            });
        match field {
            EnvelopeField::Database => self.add_name(column, sink.database.as_deref()),
            EnvelopeField::Namespace => self.add_name(column, sink.namespace.as_deref()),
            // GoldenGate qualifies the name.
            EnvelopeField::Table if self.plan.dialect == Dialect::Ogg => {
                let name = sink.table.as_ref().map(|table| match &sink.database {
                    Some(database) => format!("{database}.{table}"),
                    None => table.clone(),
                });
                self.add_name(column, name.as_deref());
            }
            EnvelopeField::Table => self.add_name(column, sink.table.as_deref()),
            EnvelopeField::KeyNames => {
                let is_null = self.plan.dialect == Dialect::Canal && sink.primary_key.is_empty();
                self.add_constant(if is_null { Value::Null } else { json!(sink.primary_key) });
            }
            EnvelopeField::SqlTypes => {
                self.add_column_types(|declared| json!(declared.jdbc_code))?
            }
            _ => self.add_variable(Variable::Time(column, TimeWriter::new(format))),
        }
        Ok(())
    }

    fn add_name(&mut self, column: Option<MetadataColumn>, default: Option<&str>) {
        match column {
            Some(column) => {
                let default = json!(default).to_string().into_bytes();
                self.add_variable(Variable::Name(column, default.into()));
            }
            None => self.add_constant(json!(default)),
        }
    }
}
