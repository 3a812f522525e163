//! One JSON value of any type into a slot.

use super::array::ArrayDecoder;
use super::json_text::JsonTextDecoder;
use super::map::MapDecoder;
use super::{ContainerDecoder, DecodeContext, RowDecoder, key_checks};
use crate::binary_row::map;
use crate::binary_row::slot::{Storage, make_container_slot};
use crate::convert::encoding::{Connector, Encoding};
use crate::convert::fast_path::FastPath;
use crate::convert::misread;
use crate::decode::cache::key_predictor::ExpectedKey;
use crate::json::token::Token;
use crate::json::{PaddedInput, skip};
use crate::plan::{Field, Scalar, Type};
use crate::simd::{Simd, cold_path};
use crate::{Error, ErrorKind};

enum Kind {
    Scalar(Scalar, Box<Encoding>),
    Array(Box<ArrayDecoder>),
    Map(Box<MapDecoder>),
    Row(Box<RowDecoder>),
    JsonText(Box<JsonTextDecoder>),
}

/// Fills exactly one cache line.
#[repr(align(64))]
pub struct ColumnDecoder {
    /// In a row, the key that leads from the previous column to this one.
    pub expected_key: ExpectedKey,
    fast_path: FastPath,
    pub storage: Storage,
    pub not_null: bool,
    pub id: u32,
    kind: Kind,
}

const _: () = assert!(size_of::<ColumnDecoder>() == 64);

/// A slot, or `None` for null, and the end of the JSON value.
pub type SlotResult = Result<(Option<u64>, usize), Error>;

impl ColumnDecoder {
    pub fn new(field: &Field, context: &DecodeContext) -> Self {
        let kind = match &field.kind {
            Type::Scalar(scalar) => {
                let encoding =
                    context.semantics.resolve_encoding(field, *scalar, None, Connector::Other);
                Kind::Scalar(*scalar, encoding.unwrap_or(Encoding::Unknown).into())
            }
            Type::Array(element) => {
                Kind::Array(ArrayDecoder { element: Self::new(element, context) }.into())
            }
            Type::Map(value) => Kind::Map(MapDecoder { value: Self::new(value, context) }.into()),
            Type::Row(fields) => Kind::Row(RowDecoder::new(fields, &[], context).into()),
        };
        let decoder = Self::from_kind(kind, field, context);
        if context.rules.parses_json_text && !matches!(field.kind, Type::Scalar(_)) {
            let kind = Kind::JsonText(JsonTextDecoder::new(decoder, field).into());
            return Self::from_kind(kind, field, context);
        }
        decoder
    }

    fn from_kind(kind: Kind, field: &Field, context: &DecodeContext) -> Self {
        Self {
            expected_key: ExpectedKey::START,
            fast_path: select_fast_path(&kind, context),
            storage: Storage::of(&field.kind, context.non_compact_rows),
            not_null: field.not_null,
            id: field.id,
            kind,
        }
    }

    /// Gives each scalar in this column, in order, the next of `encodings`.
    pub fn set_encodings(
        &mut self,
        encodings: &mut dyn Iterator<Item = &Encoding>,
        context: &DecodeContext,
    ) {
        match &mut self.kind {
            Kind::Scalar(_, encoding) => **encoding = encodings.next().unwrap_or(encoding).clone(),
            Kind::JsonText(text) => text.direct.set_encodings(encodings, context),
            Kind::Array(array) => array.element.set_encodings(encodings, context),
            Kind::Map(map) => map.value.set_encodings(encodings, context),
            Kind::Row(row) => row.set_encodings(encodings, context),
        }
        self.fast_path = select_fast_path(&self.kind, context);
    }

    /// Decodes the value at `offset` for the row or array that starts at `base` in the output.
    #[inline(always)]
    pub fn decode(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        offset: usize,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        let DecodeContext { convert, out, .. } = context;
        match self.fast_path.read(simd, input, offset, (&self.storage, base), convert, out) {
            Some((slot, end)) => Ok((Some(slot), end)),
            None => {
                cold_path();
                self.decode_general(simd, input, offset, base, context)
            }
        }
    }

    /// As [`Self::decode`], without the fast path.
    #[inline(always)]
    pub fn decode_general(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        offset: usize,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        if input.starts_with(offset, b"null") {
            return Ok((None, offset + 4));
        }
        let start = context.out.len();
        let (end, padding) = match (&mut self.kind, input.byte(offset)) {
            (Kind::Row(row), b'{') => {
                let end = row.decode(simd, input, offset, context)?;
                if context.fails_on_missing_field {
                    key_checks::check_all_present(row, offset)?;
                }
                if let Some(field) = row.layout.find_illegal_null(&context.out, start, |_| true) {
                    context.handle_illegal_null(offset, start, row.layout.get_column_id(field))?;
                }
                (end, 0)
            }
            (Kind::Array(array), b'[') => (array.decode(simd, input, offset, context)?, 0),
            (Kind::Map(map), b'{') => {
                let end = map.decode(simd, input, offset, context)?;
                if context.rules.is_streaming {
                    key_checks::check_map_keys_unique(input, offset, &context.out, start)?;
                }
                (end, map::PADDING)
            }
            _ => return self.convert(simd, input, offset, base, context),
        };
        Ok((make_container_slot(&context.out, base, start, padding), end))
    }

    /// Takes whitespace, scalars, and a value of another JSON type than its container column.
    #[inline(never)]
    fn convert(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        offset: usize,
        base: usize,
        context: &mut DecodeContext,
    ) -> SlotResult {
        if input.skip_spaces(offset) != offset {
            return self.decode_general(simd, input, input.skip_spaces(offset), base, context);
        }
        let DecodeContext { semantics, convert, scratch, out, rules, has_raw_binary, .. } = context;
        let start = out.len();
        let error_kind = match self.kind {
            Kind::JsonText(ref mut text) if input.byte(offset) == b'"' => {
                return text.decode_string(simd, input, offset, base, context);
            }
            Kind::JsonText(ref mut text) => {
                return text.direct.decode_general(simd, input, offset, base, context);
            }
            Kind::Scalar(scalar, ref encoding) => {
                let (token, end) = Token::read(input, offset, scratch)?;
                let result = semantics.convert(token, scalar, encoding, convert, out);
                if rules.reports_misreads
                    && (scalar != Scalar::Bytes || *has_raw_binary)
                    && let Some(kind) =
                        misread::find(token, scalar, result.as_ref(), out.get(start..out.len()))
                {
                    context.record_misread(kind.at(offset).in_column(self.id))?;
                }
                match result {
                    Ok(value) => {
                        return Ok((
                            self.storage.store(value, &mut context.out, base, start)?,
                            end,
                        ));
                    }
                    Err(kind) => kind,
                }
            }
            Kind::Map(_) if rules.coerces_to_empty_map => {
                map::write_empty(out);
                out.check_limit()?;
                return Ok((
                    make_container_slot(out, base, start, map::PADDING),
                    skip(input, offset)?,
                ));
            }
            Kind::Array(_) => ErrorKind::NotAnArray,
            Kind::Map(_) | Kind::Row(_) => ErrorKind::NotAnObject,
        };
        context.record_error(error_kind.at(offset).in_column(self.id))?;
        context.out.truncate(start);
        Ok((None, skip(input, offset)?))
    }
}

fn select_fast_path(kind: &Kind, context: &DecodeContext) -> FastPath {
    match *kind {
        Kind::Scalar(scalar, ref encoding) if context.convert.uses_fast_paths => {
            context.semantics.select_fast_path(scalar, encoding)
        }
        _ => FastPath::None,
    }
}
