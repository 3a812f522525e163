//! Which of an object's keys a column takes, when several match it.

use crate::json::members::{MemberStack, Object};
use crate::json::name_index::NameIndex;

/// The numbers are the offsets of the values, or the indexes of a record's fields.
#[derive(Clone, Copy)]
pub enum KeyMatch {
    Absent,
    Exact(usize),
    OtherCase(usize),
    Ambiguous,
}

pub fn match_keys(
    column_count: usize,
    names: &NameIndex,
    object: &Object,
    members: &MemberStack,
) -> Vec<KeyMatch> {
    let get_member = |member| (members.get_key(member), members.get_value_offset(member));
    match_names(column_count, names, object.members.clone().map(get_member))
}

/// Takes each key with the number that its match is to have.
pub fn match_names<'a>(
    column_count: usize,
    names: &NameIndex,
    keys: impl Iterator<Item = (&'a [u8], usize)>,
) -> Vec<KeyMatch> {
    let mut matches = vec![KeyMatch::Absent; column_count];
    for (key, value) in keys {
        if let Some(best) = matches.get_mut(names.find(key).index()) {
            *best = match *best {
                _ if names.find_exact(key).is_some() => KeyMatch::Exact(value),
                KeyMatch::Absent => KeyMatch::OtherCase(value),
                KeyMatch::Exact(exact) => KeyMatch::Exact(exact),
                KeyMatch::OtherCase(_) | KeyMatch::Ambiguous => KeyMatch::Ambiguous,
            };
        }
    }
    matches
}
