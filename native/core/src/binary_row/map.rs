//! `BinaryMapData`: the size of an array of keys, that array, and an array of values.
//!
//! Flink decodes into a `HashMap`, whose iteration order reaches a sink's bytes. So the entries
//! keep that order: by bucket, and within a bucket by insertion.

use crate::memory::{ScratchBudget, ScratchVec};
use crate::{Buffer, ErrorKind};

/// A map's size is this much short of a multiple of eight.
pub const PADDING: usize = 4;
const INITIAL_CAPACITY: usize = 16;
/// With more entries than this in a bucket, a `HashMap` resizes early or builds a tree.
const MAX_CHAIN_LENGTH: usize = 8;

pub fn write_empty(out: &mut Buffer) {
    const EMPTY_ARRAY: [u8; 8] = [0; 8];
    out.put_all(&(EMPTY_ARRAY.len() as u32).to_le_bytes());
    out.put([EMPTY_ARRAY; 2].as_flattened());
    out.put_all(&[0; PADDING]);
}

/// A key's hash and its position in insertion order.
#[derive(Clone, Copy)]
pub struct Entry {
    pub hash: u32,
    pub index: u32,
}

impl Entry {
    /// Hashes as Flink's `BinaryStringData` and then `HashMap` do. That is MurmurHash3 with seed
    /// 42, except that each trailing byte is mixed in as a whole signed word, so no crate has it.
    #[inline(always)]
    pub fn new(key: &[u8], index: usize) -> Self {
        let (words, tail) = key.as_chunks();
        let words = words.iter().map(|&word| u32::from_le_bytes(word));
        let mut hash =
            words.chain(tail.iter().map(|&byte| byte as i8 as u32)).fold(42_u32, |hash, word| {
                let mixed =
                    word.wrapping_mul(0xCC9E_2D51).rotate_left(15).wrapping_mul(0x1B87_3593);
                (hash ^ mixed).rotate_left(13).wrapping_mul(5).wrapping_add(0xE654_6B64)
            }) ^ key.len() as u32;
        for (shift, factor) in [(16, 0x85EB_CA6B), (13, 0xC2B2_AE35), (16, 1)] {
            hash = (hash ^ hash >> shift).wrapping_mul(factor);
        }
        Self::from_hash_code(hash, index)
    }

    /// Takes the result of a key's `hashCode`.
    #[inline(always)]
    pub fn from_hash_code(hash_code: u32, index: usize) -> Self {
        Self { hash: hash_code ^ hash_code >> 16, index: index as u32 }
    }

    fn get_bucket(self, capacity: usize) -> usize {
        self.hash as usize & (capacity - 1)
    }
}

/// Sorts `entries` into iteration order. Returns `false` if keys collide, so that Java's may differ.
pub fn sort_entries(entries: &mut [Entry], budget: &ScratchBudget) -> Result<bool, ErrorKind> {
    sort_entries_from(entries, INITIAL_CAPACITY, budget)
}

/// Sorts a few entries that each have a bucket of their own, so that their order of insertion does
/// not matter and no key repeats. Returns `false` for any others, and leaves them as they are.
#[inline(always)]
pub fn sort_if_buckets_differ(entries: &mut [Entry]) -> bool {
    let get_bucket = |entry: &Entry| entry.get_bucket(INITIAL_CAPACITY);
    let used_buckets = entries.iter().fold(0_u32, |used, entry| used | 1 << get_bucket(entry));
    let differ =
        entries.len() <= MAX_CHAIN_LENGTH && used_buckets.count_ones() as usize == entries.len();
    if differ {
        entries.sort_unstable_by_key(get_bucket);
    }
    differ
}

/// As [`sort_entries`], for a map that was created with `initial_capacity`.
pub fn sort_entries_from(
    entries: &mut [Entry],
    initial_capacity: usize,
    budget: &ScratchBudget,
) -> Result<bool, ErrorKind> {
    let capacity = initial_capacity.max((entries.len() * 4).div_ceil(3).next_power_of_two());
    let is_exact =
        entries.len() <= MAX_CHAIN_LENGTH || has_short_chains(entries, capacity, budget)?;
    entries.sort_unstable_by_key(|entry| entry.get_bucket(capacity) << 32 | entry.index as usize);
    Ok(is_exact)
}

/// Whether every bucket stays a short list while a `HashMap` grows to `final_capacity`.
fn has_short_chains(
    entries: &[Entry],
    final_capacity: usize,
    budget: &ScratchBudget,
) -> Result<bool, ErrorKind> {
    let mut lengths = ScratchVec::new(budget);
    lengths.resize(final_capacity, 0_u8)?;
    Ok((INITIAL_CAPACITY.ilog2()..=final_capacity.ilog2()).map(|bits| 1 << bits).all(
        |capacity: usize| {
            lengths[..capacity].fill(0);
            entries.iter().take(capacity / 4 * 3 + 1).all(|entry| {
                let length = &mut lengths[entry.get_bucket(capacity)];
                *length += 1;
                usize::from(*length) <= MAX_CHAIN_LENGTH
            })
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sort(hashes: &[u32]) -> (Vec<u32>, bool) {
        let mut entries: Vec<_> =
            hashes.iter().zip(0..).map(|(&hash, index)| Entry { hash, index }).collect();
        let is_exact = sort_entries(&mut entries, &ScratchBudget::new(0)).unwrap();
        (entries.iter().map(|entry| entry.index).collect(), is_exact)
    }

    #[test]
    fn entries_are_ordered_by_bucket_and_then_by_insertion() {
        assert_eq!(sort(&[18, 5, 2, 16]), (vec![3, 0, 2, 1], true));
    }

    #[test]
    fn nine_keys_in_one_bucket_have_no_known_order() {
        assert!(sort(&[1; 8]).1);
        assert!(!sort(&[1; 9]).1);
    }
}
