//! A growable byte buffer that is written in windows: arrays of a fixed size.
#![allow(unsafe_code)]

use std::io;
use std::ops::Range;

use crate::ErrorKind;
use crate::memory::fail_allocation;
use crate::simd::{WIDTH, window};

/// The largest window.
const SLACK: usize = 8 * WIDTH;

/// Unlike a `Vec`, it keeps its spare capacity initialised. A writer stores a whole vector there
/// and then advances by the length that it needs, which avoids a call to `memcpy`.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
    /// Zero, or `SLACK` less than the length of `bytes`. So one comparison with it proves that a
    /// window fits, where slicing takes three. Only `grow` changes either.
    limit: usize,
    /// Zero, or `SLACK` less than `limit`: a window written below it leaves `len` below `limit`.
    write_limit: usize,
    /// The length beyond which [`Self::check_limit`] fails.
    max_len: usize,
}

impl Buffer {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Lets the next message or row add `count` bytes.
    #[inline(always)]
    pub(crate) fn limit_growth(&mut self, count: usize) {
        self.max_len = self.len + count;
    }

    /// Writers call this between values, so one value may pass the limit before it is noticed.
    #[inline(always)]
    pub(crate) fn check_limit(&self) -> Result<(), ErrorKind> {
        if self.len > self.max_len { Err(ErrorKind::OutputTooLarge) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    #[inline(always)]
    pub(crate) fn storage(&self) -> &[u8] {
        &self.bytes
    }

    /// The contents, and the spare capacity after them.
    #[inline(always)]
    pub fn storage_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    #[inline(always)]
    pub(crate) fn get(&self, range: Range<usize>) -> &[u8] {
        &self.bytes[range]
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, count: usize) {
        self.len += count;
    }

    /// The `N` bytes at `offset`, which must have been written or reserved.
    #[inline(always)]
    pub(crate) fn load<const N: usize>(&self, offset: usize) -> [u8; N] {
        *self.window(offset)
    }

    #[inline(always)]
    pub(crate) fn window<const N: usize>(&self, offset: usize) -> &[u8; N] {
        const { assert!(N <= SLACK) };
        assert!(offset < self.limit);
        // SAFETY: `offset + N < limit + SLACK`, which is the length of `bytes`.
        unsafe { &*self.bytes.as_ptr().add(offset).cast() }
    }

    #[inline(always)]
    fn window_mut<const N: usize>(&mut self, offset: usize) -> &mut [u8; N] {
        const { assert!(N <= SLACK) };
        assert!(offset < self.limit);
        // SAFETY: as in `window`, and the result borrows `self`.
        unsafe { &mut *self.bytes.as_mut_ptr().add(offset).cast() }
    }

    #[inline(always)]
    pub(crate) fn store<const N: usize>(&mut self, offset: usize, bytes: [u8; N]) {
        *self.window_mut(offset) = bytes;
    }

    #[inline(always)]
    pub(crate) fn byte_mut(&mut self, offset: usize) -> &mut u8 {
        &mut self.window_mut::<1>(offset)[0]
    }

    /// Lets `write` fill the next `N` bytes, and keeps as many as it returns.
    #[inline(always)]
    pub(crate) fn write<const N: usize>(&mut self, write: impl FnOnce(&mut [u8; N]) -> usize) {
        let len = self.len;
        const { assert!(N <= SLACK) };
        if len >= self.write_limit {
            self.grow(len);
        }
        // SAFETY: `len < write_limit`, which `grow` ensures too, and more than `SLACK` bytes follow
        // `write_limit`.
        self.len = len + write(unsafe { &mut *self.bytes.as_mut_ptr().add(len).cast() });
    }

    /// The next `count` bytes of spare capacity.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) -> &mut [u8] {
        let end = self.len + count;
        if end >= self.limit {
            self.grow(end);
        }
        &mut self.bytes[self.len..end]
    }

    /// Appends the first `count` bytes of `window`.
    #[inline(always)]
    pub(crate) fn put_prefix<const N: usize>(&mut self, window: &[u8; N], count: usize) {
        self.write(
            #[inline(always)]
            |target| {
                *target = *window;
                count
            },
        );
    }

    #[inline(always)]
    pub(crate) fn put_all<const N: usize>(&mut self, bytes: &[u8; N]) {
        self.put_prefix(bytes, N);
    }

    #[inline(always)]
    pub(crate) fn put_byte(&mut self, byte: u8) {
        self.put_all(&[byte]);
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) {
        self.reserve(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }

    #[inline(always)]
    pub(crate) fn put_repeated(&mut self, byte: u8, count: usize) {
        self.reserve(count).fill(byte);
        self.len += count;
    }

    /// Appends the first `count` bytes of `padded`, which has a block of padding.
    #[inline(always)]
    pub(crate) fn put_padded(&mut self, padded: &[u8], count: usize) {
        if count <= WIDTH {
            self.put_prefix::<WIDTH>(window(padded, 0), count);
        } else if count <= 2 * WIDTH {
            self.put_prefix::<{ 2 * WIDTH }>(window(padded, 0), count);
        } else {
            self.put(&padded[..count]);
        }
    }

    /// Appends a copy of bytes that were written earlier.
    #[inline(always)]
    pub(crate) fn put_from_within(&mut self, from: Range<usize>) {
        let count = from.end - from.start;
        if count <= SLACK {
            let block: [u8; SLACK] = self.load(from.start);
            self.put_prefix(&block, count);
        } else {
            self.reserve(count);
            self.bytes.copy_within(from, self.len);
            self.len += count;
        }
    }

    /// Inserts `count` unspecified bytes at `offset`.
    #[inline(always)]
    pub(crate) fn open_gap(&mut self, offset: usize, count: usize) {
        self.reserve(count);
        if self.len - offset > SLACK {
            self.bytes.copy_within(offset..self.len, offset + count);
        } else if offset < self.len {
            self.store::<SLACK>(offset + count, self.load(offset));
        }
        self.len += count;
    }

    /// Moves the bytes from `from` to the end down to `to`, overwriting those between.
    pub(crate) fn move_down(&mut self, from: usize, to: usize) {
        self.bytes.copy_within(from..self.len, to);
        self.len -= from - to;
    }

    /// Grows until a window fits at `position`.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, position: usize) {
        let required =
            position.saturating_add(3 * SLACK).max(self.bytes.len().min(1 << 30) * 3 / 2);
        assert!(required < i32::MAX as usize - 1024, "Java cannot address {required} bytes");
        let capacity = required.next_multiple_of(1024);
        if self.bytes.try_reserve_exact(capacity - self.bytes.len()).is_err() {
            fail_allocation(capacity);
        }
        self.bytes.resize(capacity, 0);
        (self.limit, self.write_limit) = (capacity - SLACK, capacity - 2 * SLACK);
    }
}

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_moves_the_bytes_after_it() {
        for length in [3, 2 * SLACK] {
            let mut buffer = Buffer::default();
            buffer.put(b"ab");
            buffer.put_repeated(b'x', length);
            buffer.open_gap(1, 2);
            buffer.store(1, *b"--");
            buffer.put_from_within(0..4);
            assert_eq!(buffer.as_slice(), [b"a--b", &*vec![b'x'; length], b"a--b"].concat());
        }
    }

    #[test]
    fn windows_are_written_across_every_growth() {
        let mut buffer = Buffer::default();
        (0..1_000).for_each(|_| buffer.put_prefix(&[7; SLACK], 3));
        assert_eq!(buffer.as_slice(), [7; 3_000]);
    }
}
