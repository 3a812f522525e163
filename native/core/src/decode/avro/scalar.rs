//! The scalars that have a length: strings, bytes and decimals.

use crate::avro::Reader;
use crate::binary_row::slot::{finish_bytes, put_short_bytes};
use crate::convert::decimal;
use crate::json::number::MAX_LENGTH;
use crate::simd::{Chunk, window};
use crate::{Buffer, Error, ErrorKind};

/// The bytes that a reader needs after its input.
pub const PADDING: usize = size_of::<Chunk>();

/// Reads the bytes of a `fixed` of this size, or else those of a string. The chunk starts as they do.
#[inline(always)]
pub fn read_sized<'a>(
    reader: &mut Reader<'a>,
    size: Option<u32>,
) -> Result<(&'a Chunk, &'a [u8]), Error> {
    let length = match size {
        Some(size) => size as usize,
        None => reader.read_length()?,
    };
    Ok((reader.peek(), reader.take(length)?))
}

#[inline(always)]
pub fn is_valid_string(chunk: &Chunk, text: &[u8]) -> bool {
    text.len() < chunk.len() && is_ascii_prefix(chunk, text.len()) || is_utf8(text)
}

/// Returns the unscaled value.
#[inline(always)]
pub fn read_decimal(chunk: &Chunk, bytes: &[u8], precision: u8) -> Result<i128, ErrorKind> {
    let unscaled = decimal::from_signed_bytes(*window(chunk, 0), bytes.len());
    let unscaled = unscaled.map_or_else(|| read_long_decimal(bytes), Ok)?;
    decimal::fits(unscaled, precision).then_some(unscaled).ok_or(ErrorKind::DecimalOverflow)
}

/// More than sixteen bytes fit if the first ones only extend the sign. Their limit is that of
/// base64 in JSON.
#[cold]
fn read_long_decimal(bytes: &[u8]) -> Result<i128, ErrorKind> {
    let is_short = bytes.len() <= MAX_LENGTH / 4 * 3;
    let (extension, &last) =
        bytes.split_last_chunk().filter(|_| is_short).ok_or(ErrorKind::NotANumber)?;
    let unscaled = i128::from_be_bytes(last);
    let fits = extension.iter().all(|&byte| byte == (unscaled >> 127) as u8);
    fits.then_some(unscaled).ok_or(ErrorKind::DecimalOverflow)
}

#[inline(always)]
pub fn make_slot(chunk: &Chunk, bytes: &[u8], base: usize, out: &mut Buffer) -> u64 {
    if bytes.len() < chunk.len() {
        return put_short_bytes(out, base, chunk, bytes.len());
    }
    let start = out.len();
    out.put(bytes);
    finish_bytes(out, base, start)
}

/// It does not branch, since the lengths of strings are unpredictable.
#[inline(always)]
fn is_ascii_prefix(chunk: &Chunk, length: usize) -> bool {
    const MASKS: &[u8] = [[0x80; PADDING], [0; PADDING]].as_flattened();
    let mask: &Chunk = window(MASKS, PADDING - length);
    let words = chunk.as_chunks().0.iter().zip(mask.as_chunks().0);
    words.fold(0, |bits, (&word, &mask)| bits | u64::from_ne_bytes(word) & u64::from_ne_bytes(mask))
        == 0
}

#[inline(never)]
pub fn is_utf8(text: &[u8]) -> bool {
    simdutf8::basic::from_utf8(text).is_ok()
}
