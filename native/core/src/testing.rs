//! Helpers for the unit tests. JSON is written with single quotes, which need no escapes.

use crate::abi::INPUT_PADDING;
use crate::json::token::Token;
use crate::json::{BitmapIndex, PaddedInput};
use crate::plan::Field;
use crate::simd::Scalar;
use crate::{Buffer, JvmCallbacks, ZonePeriod};

/// Includes only the table `t`, and is one hour ahead of UTC.
pub struct FakeJvm;

impl JvmCallbacks for FakeJvm {
    fn matches_include_pattern(&mut self, _pattern_index: usize, name: &[u8]) -> bool {
        name == b"t"
    }

    fn format_float(&mut self, value: f64, _single: bool) -> String {
        format!("{value:E}")
    }

    fn get_zone_period(&mut self, _epoch_second: i64) -> ZonePeriod {
        ZonePeriod { start: i64::MIN, end: i64::MAX, offset_seconds: 3600 }
    }

    fn fetch_writer_schema(&mut self, _schema_id: u32) -> Vec<u8> {
        Vec::new()
    }
}

pub fn pad_json(json: &str) -> Vec<u8> {
    [json.replace('\'', "\"").as_bytes(), &[0; INPUT_PADDING as usize]].concat()
}

pub fn with_input<T>(json: &str, test: impl FnOnce(PaddedInput) -> T) -> T {
    test(
        PaddedInput::new(Scalar, &mut pad_json(json), json.len(), &mut BitmapIndex::new(true))
            .unwrap(),
    )
}

pub fn with_token<T>(json: &str, test: impl FnOnce(Token) -> T) -> T {
    with_input(json, |input| test(Token::read(input, 0, &mut Buffer::default()).unwrap().0))
}

/// The text that `write` appends, with single quotes.
pub fn capture<T>(write: impl FnOnce(&mut Buffer) -> T) -> String {
    let mut out = Buffer::default();
    out.limit_growth(1 << 20);
    write(&mut out);
    str::from_utf8(out.as_slice()).unwrap().replace('"', "'")
}

pub fn parse_json<T: serde::de::DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(&json.replace('\'', "\"")).unwrap()
}

/// The columns `id INT` and `name STRING`, with the ids 0 and 1.
pub const COLUMNS: &str = "[{'name':'id','type':{'scalar':{'integer':4}}},{'name':'name','id':1,'type':{'scalar':'string'}}]";

pub fn create_columns() -> Vec<Field> {
    parse_json(COLUMNS)
}
