/* Generated from native/core/src/abi.rs by native/jni/tests/header.rs. */

/**
 * Changes whenever a constant, a layout, the plan or an entry point does.
 */
#define ABI_VERSION 6

/**
 * The bytes that must follow the input, so that a vector can be loaded at any offset.
 */
#define INPUT_PADDING 64

/**
 * The largest message or row that is handled, in bytes.
 */
#define MAX_INPUT_BYTES (128 << 20)

/**
 * The most ROW, ARRAY and MAP levels in a row type, its own level included.
 */
#define MAX_TYPE_DEPTH 64

/**
 * The whole input is one message. One that is over `MAX_INPUT_BYTES` need not be copied in.
 */
#define FRAMING_SINGLE 0

/**
 * Each message is preceded by its length in four bytes and followed by one unused byte.
 */
#define FRAMING_PREFIXED 1

/**
 * Each line is a message.
 */
#define FRAMING_LINES 2

/**
 * Marks the length of a row or an array in the non-compact layout: every timestamp keeps its
 * nanoseconds, and on encode every array element takes eight bytes.
 */
#define NON_COMPACT_FLAG (1 << 30)

/**
 * A summary precedes the events. It is four 32-bit words: the number of events, of messages that
 * were neither empty nor deferred nor failed, of messages consumed, and of input bytes consumed.
 */
#define SUMMARY_BYTES 16

/**
 * An event is eight 32-bit words: its kind, the message's index, an offset and a length, and for
 * an error its kind, column id, byte offset in the message, and the size that exceeded a limit.
 */
#define EVENT_BYTES 32

/**
 * The column id of an error that concerns a whole message.
 */
#define NO_COLUMN 16777215

/**
 * The byte offset of an error that has none.
 */
#define NO_OFFSET 2147483647

/**
 * A row or an encoded message is at the event's offset in the output.
 */
#define EVENT_OUTPUT 0

/**
 * A row in the non-compact layout is at the event's offset in the output.
 */
#define EVENT_NON_COMPACT_ROW 1

/**
 * An invalid value became null. From here on, the offset is that of the message in the input.
 */
#define EVENT_NULLED 2

/**
 * An invalid message, or a part of one, was dropped.
 */
#define EVENT_DROPPED 3

/**
 * The message is of a table that the include options exclude.
 */
#define EVENT_FILTERED 4

/**
 * The message holds no change to a row.
 */
#define EVENT_SKIPPED 5

/**
 * Flink's own code must take the message.
 */
#define EVENT_DEFERRED 6

/**
 * The message is invalid and the table does not ignore errors, or the row cannot be written.
 */
#define EVENT_FAILED 7

/**
 * Flink semantics changed a value, or dropped a change, without an error.
 */
#define EVENT_MISREAD 8

/**
 * The row at the error's offset may have other keys than the rows before it.
 */
#define EVENT_KEYS_CHANGED 9

/**
 * The message's row lacks as many columns as the event's size.
 */
#define EVENT_COLUMNS_MISSING 10
