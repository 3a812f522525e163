//! The constants that Java and this library share. The C header and `Abi.java` are generated from them.

use std::ops::Range;

/// Changes whenever a constant, a layout, the plan or an entry point does.
pub const ABI_VERSION: u32 = 6;

/// The bytes that must follow the input, so that a vector can be loaded at any offset.
pub const INPUT_PADDING: u32 = 64;
/// The largest message or row that is handled, in bytes.
pub const MAX_INPUT_BYTES: u32 = 128 << 20;
/// The most ROW, ARRAY and MAP levels in a row type, its own level included.
pub const MAX_TYPE_DEPTH: u32 = 64;

/// The whole input is one message. One that is over `MAX_INPUT_BYTES` need not be copied in.
pub const FRAMING_SINGLE: u32 = 0;
/// Each message is preceded by its length in four bytes and followed by one unused byte.
pub const FRAMING_PREFIXED: u32 = 1;
/// Each line is a message.
pub const FRAMING_LINES: u32 = 2;

/// Marks the length of a row or an array in the non-compact layout: every timestamp keeps its
/// nanoseconds, and on encode every array element takes eight bytes.
pub const NON_COMPACT_FLAG: u32 = 1 << 30;

/// A summary precedes the events. It is four 32-bit words: the number of events, of messages that
/// were neither empty nor deferred nor failed, of messages consumed, and of input bytes consumed.
pub const SUMMARY_BYTES: u32 = 16;
/// An event is eight 32-bit words: its kind, the message's index, an offset and a length, and for
/// an error its kind, column id, byte offset in the message, and the size that exceeded a limit.
pub const EVENT_BYTES: u32 = 32;
/// The column id of an error that concerns a whole message.
pub const NO_COLUMN: u32 = 0x00FF_FFFF;
/// The byte offset of an error that has none.
pub const NO_OFFSET: u32 = 0x7FFF_FFFF;

/// A row or an encoded message is at the event's offset in the output.
pub const EVENT_OUTPUT: u32 = 0;
/// A row in the non-compact layout is at the event's offset in the output.
pub const EVENT_NON_COMPACT_ROW: u32 = 1;
/// An invalid value became null. From here on, the offset is that of the message in the input.
pub const EVENT_NULLED: u32 = 2;
/// An invalid message, or a part of one, was dropped.
pub const EVENT_DROPPED: u32 = 3;
/// The message is of a table that the include options exclude.
pub const EVENT_FILTERED: u32 = 4;
/// The message holds no change to a row.
pub const EVENT_SKIPPED: u32 = 5;
/// Flink's own code must take the message.
pub const EVENT_DEFERRED: u32 = 6;
/// The message is invalid and the table does not ignore errors, or the row cannot be written.
pub const EVENT_FAILED: u32 = 7;
/// Flink semantics changed a value, or dropped a change, without an error.
pub const EVENT_MISREAD: u32 = 8;
/// The row at the error's offset may have other keys than the rows before it.
pub const EVENT_KEYS_CHANGED: u32 = 9;
/// The message's row lacks as many columns as the event's size.
pub const EVENT_COLUMNS_MISSING: u32 = 10;

/// The result of a message, or of a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: u32,
    pub message_index: u32,
    pub offset: u32,
    pub length: u32,
    pub error_kind: u32,
    pub column_id: u32,
    pub error_offset: u32,
    pub size: u32,
}

impl Event {
    pub(crate) fn new(kind: u32, message_index: u32, bytes: Range<usize>) -> Self {
        let (offset, length) = (bytes.start as u32, (bytes.end - bytes.start) as u32);
        Self::from_words([kind, message_index, offset, length, 0, NO_COLUMN, NO_OFFSET, 0])
    }

    fn from_words(words: [u32; 8]) -> Self {
        let [kind, message_index, offset, length, error_kind, column_id, error_offset, size] =
            words;
        Self { kind, message_index, offset, length, error_kind, column_id, error_offset, size }
    }

    pub(crate) fn from_bytes(bytes: &[u8; EVENT_BYTES as usize]) -> Self {
        Self::from_words(std::array::from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i])))
    }

    #[inline]
    pub(crate) fn to_bytes(self) -> [u8; EVENT_BYTES as usize] {
        let Self { kind, message_index, offset, length, error_kind, column_id, error_offset, size } =
            self;
        let words =
            [kind, message_index, offset, length, error_kind, column_id, error_offset, size];
        let mut bytes = [0; EVENT_BYTES as usize];
        bytes.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        bytes
    }
}
