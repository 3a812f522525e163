//! An Avro map into a MAP or a MULTISET.
//!
//! Avro reads a map into one `HashMap`, and Flink copies that into another. Keys that share a bucket
//! of the second have the order of the first, so the entries are sorted as by both.

use super::scalar;
use super::value::ValueDecoder;
use crate::avro::Reader;
use crate::avro::skip::Skipper;
use crate::binary_row::array::ArrayWriter;
use crate::binary_row::map::{self, Entry};
use crate::binary_row::slot::Storage;
use crate::decode::context::DecodeContext;
use crate::{Error, ErrorKind};

pub struct MapDecoder {
    /// Identifies the map in errors.
    pub id: u32,
    pub value: ValueDecoder,
    pub value_skipper: Skipper,
    pub has_java_strings: bool,
}

impl MapDecoder {
    #[inline(never)]
    pub fn decode(
        &mut self,
        reader: &mut Reader,
        context: &mut DecodeContext,
    ) -> Result<(), Error> {
        let (offset, start) = (reader.offset(), context.out.len());
        let first_entry = context.map_entries.len();
        let (end, error_kind) = self.list_entries(reader, context)?;
        let count = context.map_entries.len() - first_entry;
        let seek_key = |reader: &mut Reader, context: &DecodeContext, index: usize| {
            reader.seek(context.map_entries[first_entry + index].index as usize);
        };

        context.out.put_all(&[0; 4]);
        let base = context.out.len();
        let mut keys = ArrayWriter::insert(&mut context.out, base, count, Storage::Sized);
        for index in 0..count {
            seek_key(reader, context, index);
            let (chunk, key) = scalar::read_sized(reader, None)?;
            let slot = scalar::make_slot(chunk, key, base, &mut context.out);
            keys.set(&mut context.out, index, Some(slot));
        }
        context.out.store(start, ((context.out.len() - base) as u32).to_le_bytes());

        let base = context.out.len();
        let mut values = ArrayWriter::insert(&mut context.out, base, count, self.value.storage);
        for index in 0..count {
            seek_key(reader, context, index);
            reader.read_bytes()?;
            let slot = self.value.decode_outlined(reader, base, context)?;
            values.set(&mut context.out, index, slot);
            context.out.check_limit()?;
        }
        context.out.put_all(&[0; map::PADDING]);

        context.map_entries.truncate(first_entry);
        reader.seek(end);
        if let Some(kind) = error_kind {
            context.out.truncate(start);
            context.record_error(kind.at(offset).in_column(self.id))?;
        } else if values.has_null && self.value.not_null {
            context.handle_illegal_null(offset, start, self.value.id)?;
        }
        Ok(context.out.check_limit()?)
    }

    /// Pushes the offsets of the keys onto `map_entries`, in the order of Flink's map. Returns the
    /// map's end, and why it is invalid if it is.
    #[inline(always)]
    fn list_entries(
        &self,
        reader: &mut Reader,
        context: &mut DecodeContext,
    ) -> Result<(usize, Option<ErrorKind>), Error> {
        let (first_entry, mut is_utf8) = (context.map_entries.len(), true);
        reader.for_each_item(|reader| {
            let offset = reader.offset();
            let (chunk, key) = scalar::read_sized(reader, None)?;
            is_utf8 &= scalar::is_valid_string(chunk, key);
            context.map_entries.push(Entry::new(key, offset))?;
            self.value_skipper.skip(reader)
        })?;
        let end = reader.offset();
        let error_kind = if map::sort_if_buckets_differ(&mut context.map_entries[first_entry..]) {
            None
        } else {
            self.sort_by_both_maps(first_entry, reader, context)?
        };
        Ok((end, (!is_utf8).then_some(ErrorKind::NotUtf8).or(error_kind)))
    }

    /// Sorts the entries from `first_entry` on. Returns why the map is invalid if it is.
    #[inline(never)]
    fn sort_by_both_maps(
        &self,
        first_entry: usize,
        reader: &mut Reader,
        context: &mut DecodeContext,
    ) -> Result<Option<ErrorKind>, Error> {
        let DecodeContext { map_entries, array_slots: offsets, convert, may_defer, .. } = context;
        let (entries, first_offset) = (&mut map_entries[first_entry..], offsets.len());
        let has_duplicate = has_duplicate_key(entries, reader);
        entries.sort_unstable_by_key(|entry| entry.index);
        for entry in entries.iter_mut() {
            let offset = entry.index as usize;
            *entry = Entry::from_hash_code(self.get_hash_code(read_key(reader, entry)?), offset);
        }
        // Avro sizes its map by the count.
        let mut is_exact = map::sort_entries_from(entries, 1, &convert.budget)?;
        for (rank, entry) in entries.iter_mut().enumerate() {
            offsets.push(Some(entry.index.into()))?;
            *entry = Entry::new(read_key(reader, entry)?, rank);
        }
        is_exact &= map::sort_entries(entries, &convert.budget)?;
        for entry in entries {
            entry.index = offsets[first_offset + entry.index as usize].unwrap_or(0) as u32;
        }
        offsets.truncate(first_offset);
        Ok((!is_exact && *may_defer)
            .then_some(ErrorKind::UnsupportedMap)
            .or(has_duplicate.then_some(ErrorKind::DuplicateKey)))
    }

    /// That of Avro's `Utf8`, or of a Java `String`.
    #[inline(always)]
    fn get_hash_code(&self, key: &[u8]) -> u32 {
        let add = |hash: u32, unit: u32| hash.wrapping_mul(31).wrapping_add(unit);
        match self.has_java_strings.then(|| str::from_utf8(key)) {
            Some(Ok(text)) => text.encode_utf16().map(u32::from).fold(0, add),
            _ => key.iter().map(|&byte| byte as i8 as u32).fold(0, add),
        }
    }
}

/// The index of `entry` is the offset of its key.
fn read_key<'a>(reader: &mut Reader<'a>, entry: &Entry) -> Result<&'a [u8], Error> {
    reader.seek(entry.index as usize);
    reader.read_bytes()
}

/// Reorders `entries`, whose indexes are the offsets of their keys.
fn has_duplicate_key(entries: &mut [Entry], reader: &mut Reader) -> bool {
    let mut compare = |first: &Entry, second: &Entry| {
        first.hash.cmp(&second.hash).then_with(|| {
            let [first, second] = [first, second].map(|entry| read_key(reader, entry).ok());
            first.cmp(&second)
        })
    };
    entries.sort_unstable_by(&mut compare);
    entries.windows(2).any(|pair| compare(&pair[0], &pair[1]).is_eq())
}
