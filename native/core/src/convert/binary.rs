//! BINARY and VARBINARY.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_PAD_INDIFFERENT;
use base64::engine::{GeneralPurposeConfig, Simd};
use once_cell::sync::Lazy;

use super::encoding::Encoding;
use super::mysql;
use crate::json::PaddedInput;
use crate::json::members::MemberStack;
use crate::json::token::{Token, trim};
use crate::memory::ScratchBudget;
use crate::plan::BinaryHandlingMode;
use crate::{Buffer, ErrorKind};

/// Jackson ignores the unused bits of the last character.
static BASE64: Lazy<Simd> =
    Lazy::new(|| Simd::standard(GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true)));

pub fn read_base64(token: Token, out: &mut Buffer) -> Result<(), ErrorKind> {
    let Token::String(text) = token else { return Err(ErrorKind::NotBinary) };
    decode_base64(text, out).or_else(|_| decode_group_by_group(text, out))
}

/// Reads the bytes that the source database holds.
pub fn read_exact(
    token: Token,
    encoding: &Encoding,
    budget: &ScratchBudget,
    out: &mut Buffer,
) -> Result<(), ErrorKind> {
    let text = match token {
        Token::String(text) => text,
        Token::Number(number) if matches!(encoding, Encoding::BitDigits { .. }) => number.text,
        Token::Container(input, offset) => return read_geometry(input, offset, budget, out),
        _ => return Err(ErrorKind::NotBinary),
    };
    let start = out.len();
    let pad = |byte_count: u16, out: &mut Buffer| {
        out.put_repeated(0, usize::from(byte_count).saturating_sub(out.len() - start))
    };
    match *encoding {
        Encoding::Text => out.put(text),
        Encoding::Binary(None) => return Err(ErrorKind::BinaryEncodingUnknown),
        Encoding::Binary(Some(BinaryHandlingMode::Hex)) => decode_hex(text, out)?,
        Encoding::Binary(Some(BinaryHandlingMode::Base64UrlSafe)) => {
            decode_with(&URL_SAFE_PAD_INDIFFERENT, text, out)?
        }
        Encoding::Latin1 { byte_count } => {
            decode_latin1(text, 0, out)?;
            pad(byte_count, out);
        }
        Encoding::Latin1Geometry => decode_latin1(text, 4, out)?,
        // Both kinds of bit string are written little-endian, and then reversed.
        Encoding::Bits { byte_count } | Encoding::BitDigits { byte_count } => {
            if let Encoding::Bits { .. } = encoding {
                decode_base64(text, out)?;
            } else {
                let bits = mysql::parse_bits(token).ok_or(ErrorKind::NotBinary)?;
                out.put_prefix(&bits.to_le_bytes(), 8 - bits.leading_zeros() as usize / 8);
            }
            pad(byte_count.max(1), out);
            let end = out.len();
            out.storage_mut()[start..end].reverse();
        }
        // CockroachDB writes bytes as Postgres prints them.
        _ if text.starts_with(b"\\x") => decode_hex(&text[2..], out)?,
        _ => read_base64(token, out)?,
    }
    Ok(())
}

/// Reads the well-known binary of Debezium's `{"wkb": "AQE=", "srid": 4326}`.
fn read_geometry(
    input: PaddedInput,
    offset: usize,
    budget: &ScratchBudget,
    out: &mut Buffer,
) -> Result<(), ErrorKind> {
    if input.byte(offset) != b'{' {
        return Err(ErrorKind::NotBinary);
    }
    let mut members = MemberStack::new(budget);
    let object = members.push(input, offset)?;
    let value = members.find(&object, "wkb").ok_or(ErrorKind::NotBinary)?;
    read_base64(Token::read(input, value, &mut Buffer::default())?.0, out)
}

fn decode_latin1(text: &[u8], skipped_count: usize, out: &mut Buffer) -> Result<(), ErrorKind> {
    for character in String::from_utf8_lossy(text).chars().skip(skipped_count) {
        out.put_byte(character.try_into().map_err(|_| ErrorKind::NotBinary)?);
    }
    Ok(())
}

fn decode_hex(text: &[u8], out: &mut Buffer) -> Result<(), ErrorKind> {
    hex::decode_to_slice(text, out.reserve(text.len() / 2)).map_err(|_| ErrorKind::NotBinary)?;
    out.advance(text.len() / 2);
    Ok(())
}

pub fn decode_base64(text: &[u8], out: &mut Buffer) -> Result<(), ErrorKind> {
    decode_with(&*BASE64, text, out)
}

fn decode_with(engine: &impl Engine, text: &[u8], out: &mut Buffer) -> Result<(), ErrorKind> {
    let target = out.reserve(base64::decoded_len_estimate(text.len()));
    let length = engine.decode_slice(text, target).map_err(|_| ErrorKind::NotBase64)?;
    out.advance(length);
    Ok(())
}

/// Jackson allows spaces, and padding, between any two groups of four.
fn decode_group_by_group(mut text: &[u8], out: &mut Buffer) -> Result<(), ErrorKind> {
    while !trim(text).is_empty() {
        let group;
        (group, text) = trim(text).split_at_checked(4).ok_or(ErrorKind::NotBase64)?;
        decode_base64(group, out)?;
    }
    Ok(())
}

pub fn write(bytes: &[u8], out: &mut Buffer) {
    write_with(&*BASE64, bytes, out);
}

pub fn write_url_safe(bytes: &[u8], out: &mut Buffer) {
    write_with(&URL_SAFE_PAD_INDIFFERENT, bytes, out);
}

fn write_with(engine: &impl Engine, bytes: &[u8], out: &mut Buffer) {
    out.put_byte(b'"');
    let target = out.reserve(bytes.len().div_ceil(3) * 4);
    let length = engine.encode_slice(bytes, target).expect("the target fits the encoded length");
    out.advance(length);
    out.put_byte(b'"');
}

pub fn write_hex(bytes: &[u8], out: &mut Buffer) {
    out.put_byte(b'"');
    hex::encode_to_slice(bytes, out.reserve(2 * bytes.len()))
        .expect("the target has two digits for each byte");
    out.advance(2 * bytes.len());
    out.put_byte(b'"');
}

/// Writes a JSON string with one character for each byte.
pub fn write_latin1(bytes: &[u8], out: &mut Buffer) {
    /// Each character as it is written in a string, and in the last byte its length.
    static CHARACTERS: Lazy<[[u8; 8]; 256]> = Lazy::new(|| {
        std::array::from_fn(|byte| {
            let quoted = serde_json::json!(char::from(byte as u8)).to_string();
            let text = &quoted.as_bytes()[1..quoted.len() - 1];
            let mut entry = [text.len() as u8; 8];
            entry[..text.len()].copy_from_slice(text);
            entry
        })
    });
    let characters = &*CHARACTERS;
    out.put_byte(b'"');
    for &byte in bytes {
        let entry = &characters[usize::from(byte)];
        out.put_prefix(entry, entry[7].into());
    }
    out.put_byte(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{capture, with_token};

    #[test]
    fn each_encoding_gives_the_bytes() {
        assert_eq!(
            capture(|out| with_token("'YQ== YmM='", |token| read_base64(token, out))),
            "abc"
        );
        let read = |json, encoding| {
            let budget = ScratchBudget::new(0);
            capture(|out| with_token(json, |token| read_exact(token, &encoding, &budget, out)))
        };
        assert_eq!(read("'YWJj'", Encoding::Bits { byte_count: 4 }), "\0cba");
        assert_eq!(read("'24930'", Encoding::BitDigits { byte_count: 3 }), "\0ab");
        assert_eq!(read("'Ã©'", Encoding::Latin1 { byte_count: 3 }), "é\0");
        assert_eq!(read("'6162'", Encoding::Binary(Some(BinaryHandlingMode::Hex))), "ab");
        assert_eq!(read("{'srid':null,'wkb':'YWI='}", Encoding::Plain), "ab");
    }

    #[test]
    fn each_encoding_is_written() {
        let writers = [write, write_url_safe, write_hex, write_latin1];
        assert_eq!(
            writers.map(|write| capture(|out| write(b"\xFF\\\x01a", out))),
            ["'/1wBYQ=='", "'_1wBYQ=='", "'ff5c0161'", r"'ÿ\\\u0001a'"]
        );
    }
}
