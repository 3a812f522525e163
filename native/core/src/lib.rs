//! Decodes CDC messages into Flink's binary rows, and encodes such rows as CDC messages.
//!
//! Each module uses only those listed before it. Nothing here knows of JNI.
//!
//! | module | job |
//! |---|---|
//! | [`abi`], [`plan`], `jvm`, `error` | what Java and this library exchange |
//! | [`simd`], `memory`, `buffer`, `batch` | byte classifiers, bounded allocation, framing |
//! | [`json`] | tokens, skipping and escaping |
//! | `avro` | Avro's schemas and binary encoding |
//! | `binary_row` | Flink's row, array and map layout |
//! | `changelog` | decoded row images to row kinds |
//! | `convert` | JSON values to SQL values and back, under Flink or producer semantics |
//! | `dialect` | the four envelopes, as data |
//! | `decode`, `encode` | [`Decoder`] and [`Encoder`] |

pub mod abi;
mod avro;
mod batch;
mod binary_row;
mod buffer;
mod changelog;
mod convert;
mod decode;
mod dialect;
mod encode;
mod error;
pub mod json;
mod jvm;
mod memory;
pub mod plan;
pub mod simd;
#[cfg(test)]
mod testing;

pub use batch::{Framing, Output, Progress};
pub use buffer::Buffer;
pub use decode::Decoder;
pub use encode::Encoder;
pub use error::{Error, ErrorKind};
pub use jvm::{JvmCallbacks, ZonePeriod};
pub use memory::OutOfMemory;
