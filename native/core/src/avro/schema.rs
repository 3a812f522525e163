//! A schema as a tree of types. Avro's own parser has validated the text in the JVM, and has printed
//! it again, so this reads only that normal form. It keeps Kafka Connect's annotations, which the
//! Avro crates drop from primitive types.

use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;

const MAX_TEXT_BYTES: usize = 4 << 20;
/// Both limits count a named type wherever it is used.
const MAX_NODE_COUNT: usize = 100_000;
const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub enum Kind {
    #[default]
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed(usize),
    Enum {
        symbols: Vec<String>,
        default: Option<String>,
    },
    Array(Rc<Type>),
    Map(Rc<Type>),
    Record(Vec<RecordField>),
    Union(Vec<Rc<Type>>),
}

pub struct RecordField {
    pub name: String,
    pub value: Rc<Type>,
    pub default: Option<Value>,
}

/// An absent name or annotation is empty.
#[derive(Default)]
pub struct Type {
    pub kind: Kind,
    pub full_name: String,
    pub logical_type: String,
    pub connect_name: String,
    /// A decimal's scale, or the length of a bit string.
    pub parameter: Option<String>,
    /// The type in the database's own DDL.
    pub column_type: String,
    /// Avro reads its text as a Java `String`, which has another hash code than its `Utf8`.
    pub has_java_strings: bool,
    pub node_count: usize,
    depth: usize,
    /// Whether a value takes at least one byte.
    has_bytes: bool,
}

impl Type {
    /// Returns `None` for a schema that is recursive, that exceeds a limit, or that has an array
    /// whose items take no bytes, so that no message could bound their count.
    pub fn parse(text: &[u8]) -> Option<Rc<Self>> {
        let json = (text.len() <= MAX_TEXT_BYTES).then(|| serde_json::from_slice(text).ok())??;
        Parser::default().parse_type(&json, "")
    }

    pub fn get_short_name(&self) -> &str {
        self.full_name.rsplit('.').next().unwrap_or_default()
    }

    /// A union's branches, or else this type alone.
    pub fn list_branches(self: &Rc<Self>) -> &[Rc<Self>] {
        match &self.kind {
            Kind::Union(branches) => branches,
            _ => std::slice::from_ref(self),
        }
    }

    /// For a union of null and one other type: the index of null, and that type.
    pub fn split_optional(&self) -> Option<(usize, &Rc<Self>)> {
        let Kind::Union(branches) = &self.kind else { return None };
        let null_index = branches.iter().position(|branch| matches!(branch.kind, Kind::Null))?;
        (branches.len() == 2).then(|| (null_index, &branches[1 - null_index]))
    }

    /// The record that this type is, or the only one in this union, with its index.
    pub fn find_record(self: &Rc<Self>) -> Option<(usize, &Rc<Self>)> {
        let branches = self.list_branches().iter().enumerate();
        let mut records = branches.filter(|branch| matches!(branch.1.kind, Kind::Record(_)));
        records.next().filter(|_| records.next().is_none())
    }

    /// Empty unless this is a record.
    pub fn list_fields(&self) -> &[RecordField] {
        if let Kind::Record(fields) = &self.kind { fields } else { &[] }
    }

    pub fn find_field(&self, name: &str) -> Option<&RecordField> {
        self.list_fields().iter().find(|field| field.name == name)
    }

    /// Fills in what follows from the kind.
    fn finish(mut self) -> Option<Rc<Self>> {
        let children: Vec<&Rc<Self>> = match &self.kind {
            Kind::Array(items) if !items.has_bytes => return None,
            Kind::Array(inner) | Kind::Map(inner) => vec![inner],
            Kind::Record(fields) => fields.iter().map(|field| &field.value).collect(),
            Kind::Union(branches) => branches.iter().collect(),
            _ => Vec::new(),
        };
        self.has_bytes = match self.kind {
            Kind::Null | Kind::Fixed(0) => false,
            Kind::Record(_) => children.iter().any(|child| child.has_bytes),
            _ => true,
        };
        let symbol_count =
            if let Kind::Enum { symbols, .. } = &self.kind { symbols.len() } else { 0 };
        self.node_count =
            1 + symbol_count + children.iter().map(|child| child.node_count).sum::<usize>();
        self.depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        (self.node_count <= MAX_NODE_COUNT && self.depth <= MAX_DEPTH).then(|| Rc::new(self))
    }
}

#[derive(Default)]
struct Parser {
    /// A type is `None` until its definition ends, so that it cannot refer to itself.
    named_types: HashMap<String, Option<Rc<Type>>>,
}

impl Parser {
    fn parse_type(&mut self, json: &Value, namespace: &str) -> Option<Rc<Type>> {
        let kind = match json {
            Value::Object(_) => return self.parse_object(json, namespace),
            Value::Array(branches) if !branches.iter().any(Value::is_array) => {
                let branches = branches.iter().map(|branch| self.parse_type(branch, namespace));
                Kind::Union(branches.collect::<Option<_>>()?)
            }
            _ => match parse_primitive(json.as_str()?) {
                Some(kind) => kind,
                None => return self.find_named(json.as_str()?, namespace),
            },
        };
        Type { kind, ..Type::default() }.finish()
    }

    /// Avro prints the same short name for a type of this namespace and for one of none.
    fn find_named(&self, name: &str, namespace: &str) -> Option<Rc<Type>> {
        let qualified = qualify(name, namespace);
        match (self.named_types.get(&qualified), self.named_types.get(name)) {
            (Some(_), Some(_)) if qualified != name => None,
            (first, second) => first.or(second)?.clone(),
        }
    }

    fn parse_object(&mut self, json: &Value, namespace: &str) -> Option<Rc<Type>> {
        let type_name = json["type"].as_str()?;
        let is_named = matches!(type_name, "record" | "error" | "enum" | "fixed");
        let (mut full_name, mut namespace) = (String::new(), namespace);
        if is_named {
            namespace = json["namespace"].as_str().unwrap_or(namespace);
            full_name = qualify(json["name"].as_str()?, namespace);
            self.named_types.insert(full_name.clone(), None);
        }
        let kind = match type_name {
            "record" | "error" => {
                let fields = json["fields"].as_array()?.iter().map(|field| {
                    Some(RecordField {
                        name: get_text(&field["name"])?,
                        value: self.parse_type(&field["type"], namespace)?,
                        default: field.get("default").cloned(),
                    })
                });
                Kind::Record(fields.collect::<Option<_>>()?)
            }
            "enum" => Kind::Enum {
                symbols: json["symbols"].as_array()?.iter().map(get_text).collect::<Option<_>>()?,
                default: get_text(&json["default"]),
            },
            "fixed" => Kind::Fixed(json["size"].as_u64()?.try_into().ok()?),
            "array" => Kind::Array(self.parse_type(&json["items"], namespace)?),
            "map" => Kind::Map(self.parse_type(&json["values"], namespace)?),
            name => parse_primitive(name)?,
        };
        let parameters = &json["connect.parameters"];
        let parameter = get_text(&parameters["scale"]).or_else(|| get_text(&parameters["length"]));
        let scale = || json["scale"].as_i64().unwrap_or(0).to_string();
        let parsed = Type {
            kind,
            full_name,
            logical_type: get_text(&json["logicalType"]).unwrap_or_default(),
            connect_name: get_text(&json["connect.name"]).unwrap_or_default(),
            parameter: parameter.or_else(|| (json["logicalType"] == "decimal").then(scale)),
            column_type: get_text(&parameters["__debezium.source.column.type"]).unwrap_or_default(),
            has_java_strings: json["avro.java.string"] == "String",
            ..Type::default()
        };
        let parsed = parsed.finish()?;
        if is_named {
            self.named_types.insert(parsed.full_name.clone(), Some(parsed.clone()));
        }
        Some(parsed)
    }
}

fn parse_primitive(name: &str) -> Option<Kind> {
    Some(match name {
        "null" => Kind::Null,
        "boolean" => Kind::Boolean,
        "int" => Kind::Int,
        "long" => Kind::Long,
        "float" => Kind::Float,
        "double" => Kind::Double,
        "bytes" => Kind::Bytes,
        "string" => Kind::String,
        _ => return None,
    })
}

fn qualify(name: &str, namespace: &str) -> String {
    let is_qualified = namespace.is_empty() || name.contains('.');
    if is_qualified { name.into() } else { format!("{namespace}.{name}") }
}

fn get_text(json: &Value) -> Option<String> {
    json.as_str().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<Rc<Type>> {
        Type::parse(text.replace('\'', "\"").as_bytes())
    }

    fn format_record(name: &str, first: &str, second: &str) -> String {
        let fields = format!("[{{'name':'a','type':{first}}},{{'name':'b','type':{second}}}]");
        format!("{{'type':'record','name':'{name}','namespace':'n','fields':{fields}}}")
    }

    #[test]
    fn a_name_refers_to_an_earlier_type_of_its_namespace() {
        let inner = format_record("Value", "'int'", "'long'");
        let root = parse(&format_record("Envelope", &inner, "['null','Value']")).unwrap();
        let (null_index, value) = root.list_fields()[1].value.split_optional().unwrap();
        assert_eq!((null_index, value.full_name.as_str(), root.node_count), (0, "n.Value", 9));
    }

    #[test]
    fn a_schema_that_no_message_bounds_is_refused() {
        assert!(parse(&format_record("Node", "'int'", "['null','Node']")).is_none());
        assert!(parse("{'type':'array','items':'null'}").is_none());
        let double = |inner: String, level: usize| {
            format_record(&format!("R{}", level + 1), &inner, &format!("'R{level}'"))
        };
        let nest = |depth| (0..depth).fold(format_record("R0", "'null'", "'null'"), double);
        assert!(parse(&nest(10)).is_some());
        assert!(parse(&nest(20)).is_none());
    }
}
