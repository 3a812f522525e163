//! A cursor over Avro's binary encoding. It checks every length and count against the bytes that
//! remain, and rejects what no encoder writes, even where Avro's Java decoder would read on.

use crate::simd::{Chunk, window};
use crate::{Error, ErrorKind};

const CONTINUATION_BITS: u64 = 0x8080_8080_8080_8080;
pub const MARK_COUNT: usize = 12;

pub struct Reader<'a> {
    /// The message, and at least a chunk of padding.
    padded: &'a [u8],
    end: usize,
    /// Never beyond `end`.
    offset: usize,
    /// The offsets that a skipper recorded. Zero is none, since a header precedes the values.
    pub marks: [u32; MARK_COUNT],
}

impl<'a> Reader<'a> {
    /// Reads the first `length` bytes of `padded`.
    #[inline(always)]
    pub fn new(padded: &'a [u8], length: usize) -> Self {
        let padded = &padded[..length + size_of::<Chunk>()];
        Self { padded, end: length, offset: 0, marks: [0; MARK_COUNT] }
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Returns to an offset that this reader has had.
    #[inline(always)]
    pub fn seek(&mut self, offset: usize) {
        self.offset = offset.min(self.end);
    }

    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.offset == self.end
    }

    /// The rest of the message, and its padding.
    #[inline(always)]
    pub fn peek_padded(&self) -> &'a [u8] {
        &self.padded[self.offset..]
    }

    #[inline(always)]
    pub fn peek<const N: usize>(&self) -> &'a [u8; N] {
        window(self.padded, self.offset)
    }

    #[inline(always)]
    fn check(&self, is_valid: bool) -> Result<(), Error> {
        if is_valid { Ok(()) } else { Err(ErrorKind::MalformedAvro.at(self.offset)) }
    }

    #[inline(always)]
    pub fn advance(&mut self, count: usize) -> Result<(), Error> {
        self.check(count <= self.end - self.offset)?;
        self.offset += count;
        Ok(())
    }

    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        let start = self.offset;
        self.advance(count)?;
        Ok(&self.padded[start..self.offset])
    }

    #[inline(always)]
    pub fn read_array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let bytes = *self.peek();
        self.advance(N).map(|()| bytes)
    }

    #[inline(always)]
    pub fn read_boolean(&mut self) -> Result<bool, Error> {
        self.check(self.peek::<1>()[0] < 2)?;
        self.read_array().map(|[byte]| byte == 1)
    }

    /// Up to eight bytes take no branch on their count, which is unpredictable.
    #[inline(always)]
    pub fn read_long(&mut self) -> Result<i64, Error> {
        let word = u64::from_le_bytes(*self.peek());
        let stops = !word & CONTINUATION_BITS;
        if stops == 0 {
            return self.read_large_long();
        }
        self.advance(stops.trailing_zeros() as usize / 8 + 1)?;
        Ok(decode_zigzag(pack_groups(word & (stops ^ (stops - 1)))))
    }

    #[inline(never)]
    fn read_large_long(&mut self) -> Result<i64, Error> {
        let &[low @ .., ninth, tenth] = self.peek::<10>();
        let (length, tenth) = if ninth < 0x80 { (9, 0) } else { (10, tenth) };
        self.check(tenth < 2)?;
        self.advance(length)?;
        let high = u64::from(ninth & 0x7F) | u64::from(tenth) << 7;
        Ok(decode_zigzag(pack_groups(u64::from_le_bytes(low)) | high << 56))
    }

    #[inline(always)]
    pub fn read_int(&mut self) -> Result<i64, Error> {
        self.read_varint(false)
    }

    /// Reads a `long`, or else an `int`.
    #[inline(always)]
    pub fn read_varint(&mut self, is_long: bool) -> Result<i64, Error> {
        let start = self.offset;
        let value = self.read_long()?;
        let is_valid = is_long | (self.offset - start <= 5) & i32::try_from(value).is_ok();
        if is_valid { Ok(value) } else { Err(ErrorKind::MalformedAvro.at(start)) }
    }

    /// Reads the index of a union of null and one other type.
    #[inline(always)]
    pub fn read_is_null(&mut self, null_index: u8) -> Result<bool, Error> {
        let [byte] = *self.peek();
        self.check(byte & !2 == 0)?;
        self.advance(1).map(|()| byte == 2 * null_index)
    }

    /// Reads the index of one of `count` branches or symbols.
    #[inline(always)]
    pub fn read_index(&mut self, count: usize) -> Result<usize, Error> {
        let start = self.offset;
        let index = match self.read_small_count()? {
            Some(index) => index,
            None => self.read_int()? as usize,
        };
        if index < count { Ok(index) } else { Err(ErrorKind::MalformedAvro.at(start)) }
    }

    /// Reads the length of a string or of bytes, which are then known to follow.
    #[inline(always)]
    pub fn read_length(&mut self) -> Result<usize, Error> {
        let length = match self.read_small_count()? {
            Some(length) => length,
            None => self.read_long()? as usize,
        };
        self.check(length <= self.end - self.offset).map(|()| length)
    }

    /// Reads a number from 0 to 63, or nothing.
    #[inline(always)]
    fn read_small_count(&mut self) -> Result<Option<usize>, Error> {
        match self.peek::<1>()[0] {
            byte if byte & 0x81 == 0 => self.advance(1).map(|()| Some(usize::from(byte / 2))),
            _ => Ok(None),
        }
    }

    #[inline(always)]
    pub fn read_bytes(&mut self) -> Result<&'a [u8], Error> {
        let length = self.read_length()?;
        self.take(length)
    }

    /// Calls `read` for each item of an array or a map. An item must take at least one byte.
    #[inline(always)]
    pub fn for_each_item(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        loop {
            let count = self.read_long()?;
            if count == 0 {
                return Ok(());
            }
            // A negative count announces the block's size.
            let end = if count < 0 { Some(self.read_length()? + self.offset) } else { None };
            self.check(count.unsigned_abs() <= (self.end - self.offset) as u64)?;
            for _ in 0..count.unsigned_abs() {
                read(self)?;
            }
            self.check(end.is_none_or(|end| end == self.offset))?;
        }
    }
}

/// Joins the low seven bits of each byte.
#[inline(always)]
fn pack_groups(word: u64) -> u64 {
    let word = word & 0x007F_007F_007F_007F | (word & 0x7F00_7F00_7F00_7F00) >> 1;
    let word = word & 0x0000_3FFF_0000_3FFF | (word & 0x3FFF_0000_3FFF_0000) >> 2;
    word & 0x0FFF_FFFF | (word & 0x0FFF_FFFF_0000_0000) >> 4
}

#[inline(always)]
fn decode_zigzag(bits: u64) -> i64 {
    (bits >> 1) as i64 ^ -((bits & 1) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::avro::default::write_long;

    fn read<T>(bytes: &[u8], read: impl Fn(&mut Reader) -> Result<T, Error>) -> Option<T> {
        let padded = [bytes, &[0; 64]].concat();
        let mut reader = Reader::new(&padded, bytes.len());
        read(&mut reader).ok().filter(|_| reader.is_at_end())
    }

    #[test]
    fn a_long_of_any_length_is_read_unless_it_is_cut_short() {
        for value in (0..64).flat_map(|shift| [i64::MAX >> shift, i64::MIN >> shift]) {
            let mut bytes = Vec::new();
            write_long(value, &mut bytes);
            assert_eq!(read(&bytes, |reader| reader.read_long()), Some(value));
            assert_eq!(read(&bytes[..bytes.len() - 1], |reader| reader.read_long()), None);
            let int = i32::try_from(value).ok().map(i64::from);
            assert_eq!(read(&bytes, |reader| reader.read_int()), int);
        }
    }

    #[test]
    fn a_block_must_have_its_announced_size_and_count() {
        let sum = |reader: &mut Reader| {
            let mut sum = 0;
            reader.for_each_item(|reader| reader.read_long().map(|item| sum += item)).map(|()| sum)
        };
        assert_eq!(read(&[2, 2, 3, 4, 4, 6, 0], sum), Some(6));
        assert_eq!(read(&[3, 2, 4, 6, 0], sum), None);
        assert_eq!(read(&[0xFE, 0xFF, 0xFF, 0xFF, 0x0F, 2, 0], sum), None);
    }
}
