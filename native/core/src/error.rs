//! Why a message, a value or a row could not be handled, and where.

use std::fmt;

use crate::abi::{Event, NO_COLUMN, NO_OFFSET};

/// Decides what a table does with an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    /// Flink makes the value null even without `ignore-parse-errors`.
    NulledByFlink,
    Invalid,
    /// Another option or format would read the message, and the text names it.
    HasRemedy,
    /// As `HasRemedy`, but every such message would fail, so `error.handling` never skips it.
    NeedsSetting,
    /// No error: Flink's result differs from the source's value.
    Misread,
    /// Flink's own code may accept the input, so a table that can defer to it does.
    Unsupported,
    /// As `Unsupported`, but it ends the message even if one value raised it.
    Fatal,
}

macro_rules! error_kinds {
    ($($category:ident { $($name:ident => $text:literal,)* })*) => {
        /// No text quotes a value, which may be personal data. Java replaces `{format}` with the
        /// prefix of the table's options, `{size}` with the event's size, and `{keys}` with the keys
        /// of the object at the error's offset.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        // As wide as an offset, so that a `Result` of either is returned in registers.
        #[repr(usize)]
        pub enum ErrorKind {
            $($($name,)*)*
        }

        const KINDS: &[(ErrorKind, Category, &str)] = &[$($((ErrorKind::$name, Category::$category, $text),)*)*];
    };
}

error_kinds! {
    NulledByFlink {
        DecimalOverflow => "the number has too many digits; declare a larger precision",
        NotBinary => "the value is not binary data in the producer's encoding; check the column's type",
    }
    Invalid {
        Malformed => "the message is not valid JSON",
        NotConfluentAvro => "the message does not start with a zero byte and a schema id; check the format",
        MalformedAvro => "the message ends early, or has a length, an index or a number that its schema does not allow",
        TrailingBytes => "bytes follow the value that the message's schema describes",
        NotAnObject => "a JSON object was expected; check the format and the column's type",
        NotAnArray => "a JSON array was expected; check the format and the column's type",
        NotABoolean => "the value is not true, false, 1 or 0; declare the column as a number or a STRING",
        NotAnInteger => "the value is not a whole number that fits; declare a larger or a DECIMAL type",
        NotANumber => "the value is not a number that fits; declare the column as DOUBLE or STRING",
        NotBase64 => "the text is not base64; declare the column as STRING",
        NotATime => "the value is not a valid date or time of this type; correct it at the source, or declare the column as STRING",
        NullInNotNull => "the value is null or absent; declare the column as nullable",
        MissingField => "the object has no key for the field, and '{format}.fail-on-missing-field' is set",
        NullRow => "the message is a JSON null, and to skip it would lose a key or a delete; have the producer write tombstones as records without a value",
        AmbiguousKey => "several keys match the column in other letter cases; name it exactly as one of them",
        UnknownOperation => "the message has no known operation; check the format",
        NoImage => "the message lacks the row that its operation needs",
        NoTableName => "the message has no database or table name for the include options to match",
        InfiniteTime => "the value is infinity or -infinity; declare the column as STRING",
        TimeOutsideDay => "the time is outside a day; declare the column as STRING, or if it is in another unit than '{format}.time.precision.mode' gives, name its type in '{format}.source-types' (such as MicroTime)",
        IntervalHasMonths => "the producer's interval has no exact value in this type; declare the column as INTERVAL DAY TO SECOND or as STRING",
        // Never reported: it becomes `ValueUnavailable`, or null in an insert.
        CellUnchanged => "the change has no cell for the column",
        InvalidSchema => "the embedded schema cannot be read",
        ValueUnavailable => "the producer left out this unchanged value, and no other image of the row has it; have the source log whole rows (Postgres: REPLICA IDENTITY FULL)",
    }
    HasRemedy {
        NoSuchLocalTime => "a daylight-saving change skips or repeats this time in '{format}.server-time-zone'; declare the column as TIMESTAMP",
        NoEnvelope => "the message has no change envelope; read flattened messages with the 'json-native' format, or remove the producer's unwrapping transform",
        NoAvroEnvelope => "the message's schema has no change envelope; read flattened messages with the 'avro-confluent-native' format, or remove the producer's unwrapping transform",
        NoColumnMatches => "no column of the table matches a key of the row, whose keys are {keys}; correct the names, or set '{format}.missing-column.handling' = 'null'",
        OnlyHandleKey => "TiCDC sent only the key of a large row (onlyHandleKey or claimCheckLocation); raise its max-message-bytes, or set '{format}.missing-column.handling' = 'null'",
        TimeOutOfRange => "the time is outside the years 0 to 9999; check '{format}.time.precision.mode' and the column's precision, or name its type in '{format}.source-types'",
    }
    NeedsSetting {
        NoOldImage => "the change lacks the old row; set '{format}.changelog-mode' = 'upsert' with a PRIMARY KEY, or have the source log whole rows (Postgres: REPLICA IDENTITY FULL)",
        Truncated => "the source table was truncated, but its rows would remain downstream; set '{format}.truncate.handling' = 'skip' to go on",
        TimeUnitUnknown => "the unit of this numeric time is unknown; copy the connector's setting to '{format}.time.precision.mode', or name the column's type in '{format}.source-types'",
        TimeUnitAmbiguous => "the time could be in either of two units; name the column's type in '{format}.source-types' (Time, MicroTime or NanoTime)",
        TimestampUnitTooFine => "the value is within weeks of 1970 in the unit of the declared precision, and a plausible date in a coarser one; declare the source's precision (TIMESTAMP(3) for 0 to 3 digits, TIMESTAMP(6) for 4 to 6), or name the column's type in '{format}.source-types'",
        BinaryEncodingUnknown => "the schema has a string, which could be base64 or hex; copy the connector's setting to '{format}.binary.handling.mode', or declare the column as STRING",
        LabelUnknown => "the message's mysqlType has no label for this ENUM or SET value; give the type with its labels in '{format}.source-types', or declare the column as BIGINT",
        MissingColumn => "the update does not have the whole row; have the source log every column (MySQL: binlog_row_image=FULL), or set '{format}.missing-column.handling' = 'null'",
        DecimalEncodingUnknown => "the text could be a number or its base64; embed the schema, or copy the connector's setting to '{format}.decimal.handling.mode'",
        ZoneUnknown => "the time has no offset; set '{format}.server-time-zone'",
        SchemaMismatch => "Avro cannot read the writer schema's type as the declared one; declare the writer's type, or set '{format}.decode.semantics' = 'producer'",
        NoWriterField => "the writer schema has no such field, and the column has no default; declare it as nullable",
        UnsupportedSchema => "only Flink's own decoder can read this Avro schema, which is recursive, too large or otherwise unusual; remove the options and metadata columns that Flink's format lacks",
        NullInDeleteKey => "the delete has other NOT NULL values but not this one; declare the source's own key as the PRIMARY KEY, or have the source log whole rows",
    }
    Misread {
        MisreadOldValue => "Flink makes an unchanged value NULL in the old row, because its name is a key elsewhere in `old`",
        MisreadOmitted => "Flink makes a column NULL that the update omitted as unchanged",
        MisreadBoolean => "Flink reads 1, and any value but true, as false",
        MisreadBinary => "Flink reads Canal's binary value as base64",
        MisreadNumberText => "Flink rewrites the digits of a number",
        MisreadFraction => "Flink drops the fraction of a number",
        MisreadOverflow => "Flink makes a number that has too many digits NULL",
        MisreadDate => "Flink moves an invalid date or time to a valid one",
        MisreadTimeFraction => "this Flink release drops the fraction of a TIME",
        MisreadEpoch => "Flink makes a numeric date or time NULL",
        MisreadScale => "Flink takes the digits of a decimal without its scale, which differs from the column's",
        MisreadTimeUnit => "Flink reads a count of days, microseconds or nanoseconds as milliseconds",
        MisreadHighBits => "Flink drops the high bits of a number that does not fit",
        MisreadUpdate => "Flink drops an update that has no old row, which '{format}.changelog-mode' = 'upsert' keeps",
    }
    Unsupported {
        NotUtf8 => "the text is not valid UTF-8",
        LoneSurrogate => "the text has half of a surrogate pair",
        UnsupportedKey => "a key is longer than 50,000 bytes or has an escaped surrogate",
        UnsupportedNumber => "a number is hexadecimal, has non-ASCII digits, or is extremely long or large",
        UnsupportedTime => "a time has an unsupported format or is outside the years 0 to 9999",
        UnsupportedMap => "a map has null, repeated or colliding keys",
        RowTypeMismatch => "the row does not match its declared type",
        TopLevelArray => "the message is a JSON array",
        DuplicateKey => "an object has a duplicate key",
        UnsupportedMessage => "the message is not an object, or is invalid in a way that only Flink's parser can recover from",
        TooDeep => "the message nests more than 128 levels deep",
        CountOverflow => "the value does not fit a 64-bit count of the producer's unit; nanoseconds cover only the years 1677 to 2262, so declare a precision of at most 6 or set '{format}.time.precision.mode' = 'isostring'",
        NotFinite => "the number is NaN or infinite, which Kafka Connect would read as 0; replace it in the query",
        StringTooLong => "a string is longer than Flink's JSON parser allows",
    }
    Fatal {
        MessageTooLarge => "the message has {size} bytes, and the limit is 134217728 (128 MiB)",
        OutputTooLarge => "the result of one message or row takes {size} bytes or more, and the limit is 402653184 (384 MiB)",
        ScratchTooLarge => "the elements, keys and rows of one message take {size} bytes or more to index, and the limit is 402653184 (384 MiB)",
        SchemaTooLarge => "the embedded schema has {size} bytes, and the limit is 1048576 (1 MiB)",
        // Never reported: the decoder retries the message.
        NeedsNonCompactRows => "a compact binary row cannot hold the value",
    }
}

impl ErrorKind {
    pub fn from_code(code: u32) -> Option<Self> {
        KINDS.get(code as usize).map(|entry| entry.0)
    }

    pub fn text(self) -> &'static str {
        KINDS[self as usize].2
    }

    pub(crate) fn category(self) -> Category {
        KINDS[self as usize].1
    }

    /// Whether another option or format would read the message.
    pub fn has_remedy(self) -> bool {
        self.category() == Category::HasRemedy || self.needs_setting()
    }

    /// Whether the message is valid, and only a setting of the table or its source is missing.
    pub fn needs_setting(self) -> bool {
        self.category() == Category::NeedsSetting
    }

    pub(crate) fn is_deferrable(self) -> bool {
        matches!(self.category(), Category::Unsupported | Category::Fatal)
    }

    /// The error of this kind at a byte offset in the message.
    #[inline(always)]
    pub(crate) fn at(self, offset: usize) -> Error {
        Error((offset as u64) << 32 | u64::from(NO_COLUMN) << 8 | self as u64)
    }
}

/// A kind, a column and a byte offset, packed so that a `Result` is returned in registers. Java
/// turns the column's id into its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error(u64);

impl Error {
    pub fn kind(self) -> ErrorKind {
        KINDS[usize::from(self.0 as u8)].0
    }

    /// [`NO_COLUMN`] if the error concerns the whole message.
    pub fn column_id(self) -> u32 {
        self.0 as u32 >> 8
    }

    /// [`NO_OFFSET`] if the error concerns no one value.
    pub fn offset(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Adds this error to `event`, with the `size` that exceeded a limit if it did.
    pub(crate) fn describe(self, event: Event, size: usize) -> Event {
        Event {
            error_kind: self.kind() as u32,
            column_id: self.column_id(),
            error_offset: self.offset(),
            size: size as u32,
            ..event
        }
    }

    pub(crate) fn in_column(self, id: u32) -> Self {
        Self(self.0 & !(u64::from(NO_COLUMN) << 8) | u64::from(id & NO_COLUMN) << 8)
    }
}

impl From<ErrorKind> for Error {
    #[inline(always)]
    fn from(kind: ErrorKind) -> Self {
        kind.at(NO_OFFSET as usize)
    }
}

/// A conversion reports only a kind. Its caller knows the column and the offset.
impl From<Error> for ErrorKind {
    fn from(error: Error) -> Self {
        error.kind()
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} in column {} at byte {}", self.kind(), self.column_id(), self.offset())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_keeps_its_kind_column_and_offset() {
        let error = ErrorKind::NotATime.at(1 << 27).in_column(70_000);
        assert_eq!(
            (error.kind(), error.column_id(), error.offset()),
            (ErrorKind::NotATime, 70_000, 1 << 27)
        );

        let error = Error::from(ErrorKind::NoImage);
        assert_eq!((error.column_id(), error.offset()), (NO_COLUMN, NO_OFFSET));
    }
}
