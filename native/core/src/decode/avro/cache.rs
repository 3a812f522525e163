//! The compiled decoders of the recent writer schemas, by their id in the registry.

use std::rc::Rc;

use foldhash::HashMap;

use super::envelope::EnvelopeDecoder;
use crate::ErrorKind;
use crate::avro::schema::Type;
use crate::decode::context::DecodeContext;
use crate::plan::{AvroPlan, DecodePlan, Field};

/// The cache is emptied when it would exceed this.
const MAX_CACHE_BYTES: usize = 32 << 20;
/// Estimates of the memory that is kept.
const BYTES_PER_ENTRY: usize = 1024;
const BYTES_PER_NODE: usize = 256;

pub struct SchemaDecoders {
    /// Only Flink semantics have one.
    reader: Option<Result<Rc<Type>, ErrorKind>>,
    /// An error applies to every message of its schema.
    decoders: HashMap<u32, Result<Box<EnvelopeDecoder>, ErrorKind>>,
    cached_bytes: usize,
}

impl SchemaDecoders {
    pub fn new(plan: &AvroPlan) -> Self {
        let reader = plan.reader_schema.as_ref().map(|text| parse(text.as_bytes()));
        Self { reader, decoders: HashMap::default(), cached_bytes: 0 }
    }

    #[inline(always)]
    pub fn get(
        &mut self,
        schema_id: u32,
        plan: &DecodePlan,
        context: &mut DecodeContext,
    ) -> Result<&mut EnvelopeDecoder, ErrorKind> {
        if !self.decoders.contains_key(&schema_id) {
            self.insert(schema_id, plan, context);
        }
        let entry = self.decoders.get_mut(&schema_id).expect("the decoder was inserted");
        entry.as_deref_mut().map_err(|kind| *kind)
    }

    /// If the registry fails, this unwinds, and nothing is cached.
    #[cold]
    fn insert(&mut self, schema_id: u32, plan: &DecodePlan, context: &mut DecodeContext) {
        let text = context.convert.jvm.callbacks.fetch_writer_schema(schema_id);
        let mut entry_bytes = BYTES_PER_ENTRY;
        let decoder = parse(&text).and_then(|writer| {
            let column_count: usize = plan.columns.iter().map(Field::count_nodes).sum();
            entry_bytes += text.len() + BYTES_PER_NODE * (writer.node_count + column_count);
            let reader = self.reader.clone().transpose()?;
            EnvelopeDecoder::new((&text, &writer), reader.as_ref(), plan, context).map(Box::new)
        });
        if self.cached_bytes + entry_bytes > MAX_CACHE_BYTES {
            (self.decoders, self.cached_bytes) = Default::default();
        }
        self.cached_bytes += entry_bytes;
        self.decoders.insert(schema_id, decoder);
    }
}

fn parse(text: &[u8]) -> Result<Rc<Type>, ErrorKind> {
    Type::parse(text).ok_or(ErrorKind::UnsupportedSchema)
}
