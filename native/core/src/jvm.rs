//! Callbacks for results that only the running JVM can compute exactly.

use crate::plan::RuntimeBehavior;

/// An interval, in seconds since the epoch, throughout which a time zone has one offset.
#[derive(Clone, Copy, Debug)]
pub struct ZonePeriod {
    pub start: i64,
    pub end: i64,
    pub offset_seconds: i64,
}

/// A method that fails must unwind, so that the failure cannot be taken for invalid input.
pub trait JvmCallbacks {
    /// Whether the include pattern with this index matches `name`.
    fn matches_include_pattern(&mut self, pattern_index: usize, name: &[u8]) -> bool;

    /// Java's text of a double, or if `single`, of the float that it was widened from.
    fn format_float(&mut self, value: f64, single: bool) -> String;

    /// The period of the table's `server-time-zone` that contains this instant.
    fn get_zone_period(&mut self, epoch_second: i64) -> ZonePeriod;

    /// The text of the Avro schema that has this id in the table's registry.
    fn fetch_writer_schema(&mut self, schema_id: u32) -> Vec<u8>;
}

pub(crate) struct Jvm {
    pub behavior: RuntimeBehavior,
    pub callbacks: Box<dyn JvmCallbacks>,
}
