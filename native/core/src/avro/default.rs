//! A field's default in the binary encoding, so that it is read like any other value.

use serde_json::Value;

use super::schema::{Kind, Type};

/// Returns `None` for a record, for fixed bytes, and for an array or a map that is not empty.
pub fn encode(default: &Value, schema: &Type, out: &mut Vec<u8>) -> Option<()> {
    match (&schema.kind, default) {
        (Kind::Null, Value::Null) => {}
        (Kind::Boolean, &Value::Bool(value)) => out.push(value.into()),
        (Kind::Int | Kind::Long, _) => write_long(default.as_i64()?, out),
        (Kind::Float, _) => out.extend((default.as_f64()? as f32).to_le_bytes()),
        (Kind::Double, _) => out.extend(default.as_f64()?.to_le_bytes()),
        (Kind::String, Value::String(text)) => write_bytes(text.as_bytes(), out),
        (Kind::Bytes, Value::String(text)) => {
            let bytes = text.chars().map(|character| u8::try_from(character).ok());
            write_bytes(&bytes.collect::<Option<Vec<_>>>()?, out);
        }
        (Kind::Enum { symbols, .. }, Value::String(text)) => {
            write_long(symbols.iter().position(|symbol| symbol == text)? as i64, out);
        }
        (Kind::Array(_), Value::Array(items)) if items.is_empty() => out.push(0),
        (Kind::Map(_), Value::Object(entries)) if entries.is_empty() => out.push(0),
        (Kind::Union(branches), _) => {
            out.push(0);
            encode(default, branches.first()?, out)?;
        }
        _ => return None,
    }
    Some(())
}

pub fn write_long(value: i64, out: &mut Vec<u8>) {
    let mut bits = (value << 1 ^ value >> 63) as u64;
    while bits >= 0x80 {
        out.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    out.push(bits as u8);
}

pub fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    write_long(bytes.len() as i64, out);
    out.extend(bytes);
}
