//! Skipping values that no column takes. Avro has no delimiters, so each must be walked.

use super::Reader;
use super::schema::{Kind, Type};
use crate::Error;

#[repr(u8)]
enum Step {
    Value(Value),
    /// The next `step_count` steps apply unless the value is null.
    Optional {
        null_index: u8,
        step_count: u32,
    },
    /// Records the offset under this index of the reader's marks.
    Mark(usize),
}

#[repr(u8)]
enum Value {
    Varint { is_long: bool },
    Bytes,
    Boolean,
    Fixed(usize),
    Indexed(Box<Indexed>),
}

/// A value that starts with an index or a count.
enum Indexed {
    Enum(usize),
    Union(Box<[Skipper]>),
    Items(Skipper),
}

impl From<Indexed> for Value {
    fn from(indexed: Indexed) -> Self {
        Self::Indexed(indexed.into())
    }
}

/// A sequence of values, with their records flattened.
#[derive(Default)]
pub struct Skipper {
    steps: Vec<Step>,
}

impl Skipper {
    pub fn new(schema: &Type) -> Self {
        let mut skipper = Self::default();
        skipper.add(schema);
        skipper
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn add_mark(&mut self, index: usize) {
        self.steps.push(Step::Mark(index));
    }

    pub fn add(&mut self, schema: &Type) {
        self.add_with_marks(schema, &|_| None);
    }

    /// As [`Self::add`]. `find_mark` gives the mark of a record's field by its name.
    pub fn add_with_marks(&mut self, schema: &Type, find_mark: &dyn Fn(&str) -> Option<usize>) {
        let create = |schema| {
            let mut skipper = Self::default();
            skipper.add_with_marks(schema, find_mark);
            skipper
        };
        if let Some((null_index, value)) = schema.split_optional() {
            let steps = create(value).steps;
            let (null_index, step_count) = (null_index as u8, steps.len() as u32);
            self.steps.push(Step::Optional { null_index, step_count });
            return self.steps.extend(steps);
        }
        let value = match &schema.kind {
            Kind::Null | Kind::Fixed(0) => return,
            Kind::Record(fields) => {
                for field in fields {
                    self.steps.extend(find_mark(&field.name).map(Step::Mark));
                    self.add(&field.value);
                }
                return;
            }
            Kind::Boolean => Value::Boolean,
            Kind::Int => Value::Varint { is_long: false },
            Kind::Long => Value::Varint { is_long: true },
            Kind::Float => Value::Fixed(4),
            Kind::Double => Value::Fixed(8),
            Kind::Bytes | Kind::String => Value::Bytes,
            &Kind::Fixed(size) => Value::Fixed(size),
            Kind::Enum { symbols, .. } => Indexed::Enum(symbols.len()).into(),
            Kind::Union(branches) => {
                Indexed::Union(branches.iter().map(|each| create(each)).collect()).into()
            }
            Kind::Array(items) => Indexed::Items(Self::new(items)).into(),
            Kind::Map(values) => {
                let mut entry = Self { steps: vec![Step::Value(Value::Bytes)] };
                entry.add(values);
                Indexed::Items(entry).into()
            }
        };
        self.steps.push(Step::Value(value));
    }

    pub fn skip(&self, reader: &mut Reader) -> Result<(), Error> {
        let mut index = 0;
        while let Some(step) = self.steps.get(index) {
            index += 1;
            match *step {
                Step::Value(ref value) => value.skip(reader)?,
                Step::Optional { null_index, step_count } => {
                    if reader.read_is_null(null_index)? {
                        index += step_count as usize;
                    }
                }
                Step::Mark(mark) => reader.marks[mark] = reader.offset() as u32,
            }
        }
        Ok(())
    }
}

impl Value {
    #[inline(always)]
    fn skip(&self, reader: &mut Reader) -> Result<(), Error> {
        match self {
            &Self::Varint { is_long } => reader.read_varint(is_long).map(drop),
            Self::Bytes => reader.read_bytes().map(drop),
            Self::Boolean => reader.read_boolean().map(drop),
            &Self::Fixed(size) => reader.advance(size),
            Self::Indexed(indexed) => indexed.skip(reader),
        }
    }
}

impl Indexed {
    #[inline(never)]
    fn skip(&self, reader: &mut Reader) -> Result<(), Error> {
        match self {
            &Self::Enum(count) => reader.read_index(count).map(drop),
            Self::Union(branches) => branches[reader.read_index(branches.len())?].skip(reader),
            Self::Items(item) => reader.for_each_item(|reader| item.skip(reader)),
        }
    }
}
