//! Avro's schemas and binary encoding. Nothing here knows of tables or rows.

pub mod default;
mod reader;
pub mod schema;
pub mod skip;

pub use reader::{MARK_COUNT, Reader};
