//! Generators, and properties that must hold for any input. Seeded tests and the fuzzer run the same checks.
//!
//! Equality with Flink is not among them: that needs a JVM, and is in `parity-tests`.

pub mod avro;
pub mod checks;
pub mod messages;
pub mod run;
pub mod tables;
