//! How a value of the writer's type becomes one of the column's.

use super::map::MapDecoder;
use super::record::RecordDecoder;
use super::value::ValueDecoder;
use crate::ErrorKind;
use crate::avro::skip::Skipper;
use crate::convert::time::Unit;

#[repr(u8)]
pub enum Conversion {
    /// From a `long`, or else from an `int`.
    Varint {
        is_long: bool,
        target: FromVarint,
    },
    /// From a `string` or `bytes`, or else from a `fixed` of this size.
    Sized {
        size: Option<u32>,
        target: FromBytes,
    },
    FixedWidth(FixedWidth),
    Container(Box<Container>),
    Special(Box<Special>),
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum FromVarint {
    Integer { width: u8 },
    Time(FromCount),
    Float { is_double: bool },
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum FromCount {
    /// Any count of milliseconds, as Flink takes it. The others take only the years 0 to 9999.
    Millis,
    Days,
    Epoch(Unit),
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum FromBytes {
    String,
    Bytes,
    Decimal { precision: u8 },
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum FixedWidth {
    Boolean,
    Float { widens: bool },
    Double,
}

impl FixedWidth {
    /// The slot of `Float.NaN` or `Double.NaN`.
    pub fn get_java_nan(self) -> u64 {
        match self {
            Self::Float { widens: false } => 0x7FC0_0000,
            _ => 0x7FF8_0000_0000_0000,
        }
    }
}

pub enum Container {
    Record(RecordDecoder),
    Array(ValueDecoder),
    Map(MapDecoder),
}

pub enum Special {
    Null,
    Union(Box<[ValueDecoder]>),
    /// The text of each of the writer's symbols, unless the reader lacks it.
    Symbol(Box<[Option<String>]>),
    /// The value is in these padded bytes, and not in the message.
    Constant(Box<[u8]>, ValueDecoder),
    Misread(ErrorKind, ValueDecoder),
    Invalid(ErrorKind, Skipper),
    /// Every value takes the JSON fallback.
    JsonFallback,
}

impl From<FixedWidth> for Conversion {
    fn from(fixed: FixedWidth) -> Self {
        Self::FixedWidth(fixed)
    }
}

impl From<Container> for Conversion {
    fn from(container: Container) -> Self {
        Self::Container(container.into())
    }
}

impl From<Special> for Conversion {
    fn from(special: Special) -> Self {
        Self::Special(special.into())
    }
}
