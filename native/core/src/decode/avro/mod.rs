//! Decoders compiled from a writer schema and the row type, which write Avro straight into binary
//! rows.

mod array;
pub mod cache;
mod conversion;
pub mod envelope;
mod json_value;
mod map;
mod record;
mod resolve;
mod scalar;
mod value;

pub use json_value::JsonScratch;
