//! `database.include` and `table.include`. They are Java's regular expressions, so the JVM decides.

use foldhash::HashMap;
use memchr::memmem::Finder;

use crate::Error;
use crate::convert::string;
use crate::decode::context::DecodeContext;
use crate::dialect::{DialectSpec, EnvelopeField};
use crate::json::PaddedInput;
use crate::json::token::Token;
use crate::json::walk::try_skip_scalar;

/// A few thousand names, as a sharded database has.
const MAX_CACHE_BYTES: usize = 96 << 10;
const BYTES_PER_ENTRY: usize = 24;
const TAIL_MARGIN: usize = 32;

pub struct TableFilter {
    pub field: EnvelopeField,
    /// The index by which the JVM knows the pattern.
    pattern_index: usize,
    /// Finds the quoted key of the name.
    key: Finder<'static>,
    /// How many bytes at a message's end to search first, judging by the last message.
    tail_bytes: usize,
    /// The cached results, by the name's text in the message.
    results: HashMap<Box<[u8]>, bool>,
    cached_bytes: usize,
}

impl TableFilter {
    pub fn new(field: EnvelopeField, pattern_index: usize, spec: &DialectSpec) -> Self {
        let key = spec
            .fields
            .iter()
            .chain(spec.source_fields)
            .find(|entry| entry.1 == field)
            .map_or("", |entry| entry.0);
        let key = Finder::new(&format!("\"{key}\":")).into_owned();
        Self {
            field,
            pattern_index,
            key,
            tail_bytes: usize::MAX,
            results: HashMap::default(),
            cached_bytes: 0,
        }
    }

    /// Whether text that looks like the name was included before. The name often follows the rows,
    /// and a correct prediction saves them a second pass. It never affects the result.
    pub fn predict_included(&mut self, input: PaddedInput) -> bool {
        let find = |from| Some(from + self.key.find(input.slice(from..input.len()))?);
        let key = find(input.len().saturating_sub(self.tail_bytes)).or_else(|| find(0));
        let name = key.and_then(|key| {
            self.tail_bytes =
                if key > input.len() / 2 { input.len() - key + TAIL_MARGIN } else { usize::MAX };
            let start = input.skip_spaces(key + self.key.needle().len());
            Some(input.slice(start..try_skip_scalar(input, start)?))
        });
        name.and_then(|name| self.results.get(name)) == Some(&true)
    }

    pub fn includes(
        &mut self,
        input: PaddedInput,
        name: std::ops::Range<usize>,
        context: &mut DecodeContext,
    ) -> Result<bool, Error> {
        let literal = input.slice(name.clone());
        if let Some(&is_included) = self.results.get(literal) {
            return Ok(is_included);
        }
        let start = context.out.len();
        match Token::read(input, name.start, &mut context.scratch)?.0 {
            // Jackson's text of a container is empty.
            Token::Container(..) => {}
            token => string::read(token, &mut context.convert, &mut context.out)?,
        }
        let is_included = context
            .convert
            .jvm
            .callbacks
            .matches_include_pattern(self.pattern_index, context.out.get(start..context.out.len()));
        context.out.truncate(start);
        Ok(self.cache_result(literal, is_included))
    }

    /// As [`Self::includes`], for a name that has neither quotes nor escapes.
    pub fn includes_name(&mut self, name: &[u8], context: &mut DecodeContext) -> bool {
        self.results.get(name).copied().unwrap_or_else(|| {
            let callbacks = &mut context.convert.jvm.callbacks;
            self.cache_result(name, callbacks.matches_include_pattern(self.pattern_index, name))
        })
    }

    fn cache_result(&mut self, literal: &[u8], is_included: bool) -> bool {
        self.cached_bytes += BYTES_PER_ENTRY + literal.len();
        if self.cached_bytes > MAX_CACHE_BYTES {
            (self.results, self.cached_bytes) = Default::default();
        } else {
            self.results.insert(literal.into(), is_included);
        }
        is_included
    }
}
