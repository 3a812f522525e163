//! Kafka Connect's decimal: the base64 of the fewest big-endian bytes of the unscaled value.

use crate::Buffer;
use crate::convert::{binary, decimal};

/// The two characters of any twelve bits.
static PAIRS: [[u8; 2]; 4096] = {
    const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let (mut table, mut bits) = ([[0; 2]; 4096], 0);
    while bits < table.len() {
        table[bits] = [ALPHABET[bits / 64], ALPHABET[bits % 64]];
        bits += 1;
    }
    table
};

/// Up to six bytes, as most decimals have, take no call and no branch on their count.
#[inline(always)]
pub fn write(unscaled: i128, out: &mut Buffer) {
    if !(-1 << 47..1 << 47).contains(&unscaled) {
        let (bytes, count) = decimal::to_signed_bytes(unscaled);
        return binary::write(&bytes[..count], out);
    }
    let value = unscaled as i64;
    let count = 8 - ((value ^ value >> 63).leading_zeros() as usize - 1) / 8;
    let bits = (value as u64) << (64 - 8 * count);
    // By the count of bytes, the offsets of the padding and of the closing quote.
    let (padding, end) =
        [(1, 1), (3, 5), (4, 5), (5, 5), (7, 9), (8, 9), (9, 9), (9, 9)][count % 8];
    out.write(
        #[inline(always)]
        |target: &mut [u8; 20]| {
            target[0] = b'"';
            for index in 0..4 {
                target[1 + 2 * index..][..2]
                    .copy_from_slice(&PAIRS[(bits >> (52 - 12 * index)) as usize % 4096]);
            }
            target[padding % 16..][..2].copy_from_slice(b"==");
            target[end % 16] = b'"';
            end + 1
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::capture;

    #[test]
    fn each_length_equals_the_librarys_text() {
        for value in
            (0..127).flat_map(|shift| [1 << shift, (1 << shift) - 1, -1 << shift, !(1 << shift)])
        {
            let (bytes, count) = decimal::to_signed_bytes(value);
            assert_eq!(
                capture(|out| write(value, out)),
                capture(|out| binary::write(&bytes[..count], out))
            );
        }
    }
}
