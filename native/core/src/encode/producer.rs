//! Writes a row in the envelope of the dialect's real producer.

use super::clock::read_clock_millis;
use super::connect_schema::Schema;
use super::row::{EncodeContext, RowEncoder};
use super::slot::read_timestamp;
use super::template::{MetadataColumn, Template, Variable};
use crate::binary_row::view::BinaryView;
use crate::dialect::Operation;
use crate::json::escape::{Astral, put_string};
use crate::plan::{Dialect, EncodePlan, ProducerSink};
use crate::simd::{Simd, WIDTH};
use crate::{Buffer, ErrorKind};

pub struct ProducerEnvelope {
    insert: Template,
    /// Without a key, no consumer could tell which row an update replaces.
    update: Option<Template>,
    delete: Template,
    whole_row: RowEncoder,
    /// A delete from an upsert changelog may have nulls in all columns but the key's.
    deleted_row: RowEncoder,
    key_indexes: Box<[usize]>,
    arity: usize,
    fixed_epoch_millis: Option<i64>,
}

impl ProducerEnvelope {
    pub fn new(plan: &EncodePlan, sink: &ProducerSink) -> Result<Self, ErrorKind> {
        let is_upsert = plan.dialect != Dialect::Json && !sink.primary_key.is_empty();
        let mut partial_columns = plan.columns.clone();
        let mut key_indexes = Vec::new();
        for (index, column) in partial_columns.iter_mut().enumerate() {
            if sink.primary_key.contains(&column.name) {
                key_indexes.push(index);
            } else if is_upsert {
                column.not_null = false;
            }
        }
        let schema = sink.includes_schema.then(|| {
            let schema = Schema::describe_message(plan.dialect, &partial_columns, sink);
            serde_json::to_string(&schema).expect("a schema has only string keys")
        });
        let compile = |operation| Template::compile(plan, sink, schema.as_deref(), operation);
        let arity = plan.columns.len() + sink.metadata.len();
        Ok(Self {
            insert: compile(Operation::Insert)?,
            update: is_upsert.then(|| compile(Operation::Update)).transpose()?,
            delete: compile(Operation::Delete)?,
            whole_row: RowEncoder::new(&plan.columns, arity, plan)?,
            deleted_row: RowEncoder::new(&partial_columns, arity, plan)?,
            key_indexes: key_indexes.into(),
            arity,
            fixed_epoch_millis: sink.fixed_epoch_millis,
        })
    }

    #[inline(always)]
    pub fn encode(
        &self,
        simd: impl Simd,
        row: BinaryView,
        context: &mut EncodeContext,
    ) -> Result<(), ErrorKind> {
        // The kinds are +I, -U, +U and -D. The planner sends a -U to an upsert sink only if the key
        // may change, so it is a delete there too.
        let (template, encoder) = match row.padded[0] {
            0 => (&self.insert, &self.whole_row),
            2 => (self.update.as_ref().unwrap_or(&self.insert), &self.whole_row),
            1 | 3 => (&self.delete, &self.deleted_row),
            _ => return Err(ErrorKind::RowTypeMismatch),
        };
        let mut now = self.fixed_epoch_millis;
        for (text, variable) in &template.parts {
            let out = &mut context.out;
            out.put_padded(text, text.len() - WIDTH);
            match variable {
                Variable::Row => encoder.encode::<true>(simd, row, context)?,
                Variable::Key => encoder.encode_subset(simd, row, &self.key_indexes, context)?,
                Variable::Name(column, default) => self
                    .write_name(simd, row, column, default, out)
                    .inspect_err(|_| context.failed_column = Some(column.id))?,
                Variable::Time(column, writer) => {
                    let slot = column.map(|column| row.get_field(self.arity, column.index));
                    let result = match (column, slot.transpose()?.flatten()) {
                        (Some(column), Some(slot)) => read_timestamp(row, slot, column.storage)
                            .and_then(|time| writer.write(simd, time, out)),
                        // A message reads the clock at most once.
                        _ => writer.write_clock(
                            simd,
                            *now.get_or_insert_with(read_clock_millis),
                            out,
                        ),
                    };
                    result
                        .inspect_err(|_| context.failed_column = column.map(|column| column.id))?
                }
            }
        }
        context.out.put_padded(&template.suffix, template.suffix.len() - WIDTH);
        context.out.check_limit()
    }

    #[inline(always)]
    fn write_name(
        &self,
        simd: impl Simd,
        row: BinaryView,
        column: &MetadataColumn,
        default: &[u8],
        out: &mut Buffer,
    ) -> Result<(), ErrorKind> {
        let Some(slot) = row.get_field(self.arity, column.index)? else {
            out.put(default);
            return Ok(());
        };
        let name = row.get_sized(slot)?;
        simd.run(
            #[inline(always)]
            || put_string(simd, name.padded, name.length, Astral::Escaped, out),
        )
    }
}
