package io.cdcjson.parity.avro;

import io.cdcjson.parity.common.JsonObject;

import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericData;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericDatumWriter;
import org.apache.flink.avro.shaded.org.apache.avro.io.Encoder;
import org.apache.flink.avro.shaded.org.apache.avro.io.EncoderFactory;
import org.apache.flink.util.StringUtils;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A registered schema, which writes messages with Avro's own encoder. */
public final class WriterSchema {
    private static final String SOURCE =
            "{'type':'record','name':'Source','namespace':'io.debezium.connector.%s','fields':["
                + "{'name':'version','type':'string'},{'name':'connector','type':'string'},"
                + "{'name':'name','type':'string'},{'name':'ts_ms','type':'long'},"
                + "{'name':'snapshot','type':[{'type':'string','connect.name':"
                + "'io.debezium.data.Enum','connect.default':'false'},'null'],'default':'false'},"
                + "{'name':'db','type':'string'},{'name':'schema','type':'string'},"
                + "{'name':'table','type':'string'},{'name':'txId','type':['null','long']},"
                + "{'name':'lsn','type':['null','long']},{'name':'xmin','type':['null','long']}]}";
    private static final String ENVELOPE =
            "{'type':'record','name':'Envelope','namespace':'shop.public.t','fields':["
                    + "{'name':'before','type':['null',%s],'default':null},"
                    + "{'name':'after','type':['null','Value'],'default':null},"
                    + "{'name':'source','type':%s},"
                    + "{'name':'transaction','type':['null',{'type':'record','name':'block',"
                    + "'namespace':'event','fields':[{'name':'id','type':'string'}]}]},"
                    + "{'name':'op','type':'string'},{'name':'ts_ms','type':['null','long']}]}";

    public final Schema schema;
    private final int id;

    /** {@code text} may have single quotes in place of double ones. */
    public WriterSchema(LoopbackRegistry registry, String text) {
        String json = text.replace('\'', '"');
        schema = new Schema.Parser().parse(json);
        id = registry.register(json);
    }

    /** The record {@code Value}, whose fields are given as names and types in turn. */
    public static String formatRow(String... namesAndTypes) {
        StringBuilder fields = new StringBuilder();
        for (int i = 0; i < namesAndTypes.length; i += 2) {
            fields.append(i == 0 ? "" : ",");
            fields.append(
                    String.format(
                            "{'name':'%s','type':%s}", namesAndTypes[i], namesAndTypes[i + 1]));
        }
        return "{'type':'record','name':'Value','fields':[" + fields + "]}";
    }

    /** Debezium's envelope around a record that is named {@code Value}. */
    public static String formatEnvelope(String connector, String row) {
        return String.format(ENVELOPE, row, String.format(SOURCE, connector));
    }

    /** Returns the frame's header, to which a value of this schema must be added. */
    public ByteArrayOutputStream startMessage() {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        message.writeBytes(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
        return message;
    }

    /**
     * Takes a {@link JsonObject} for a record or a map, and a decimal or hex digits for bytes. In a
     * union, any value but null has the first type that is not null.
     */
    public byte[] encode(Object value) {
        ByteArrayOutputStream message = startMessage();
        try {
            Encoder encoder = EncoderFactory.get().directBinaryEncoder(message, null);
            new GenericDatumWriter<>(schema).write(toDatum(schema, value), encoder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return message.toByteArray();
    }

    private static Object toDatum(Schema type, Object value) {
        if (value == null) {
            return null;
        }
        switch (type.getType()) {
            case UNION:
                return toDatum(
                        type.getTypes().get(type.getTypes().get(0).isNullable() ? 1 : 0), value);
            case RECORD:
                GenericData.Record record = new GenericData.Record(type);
                for (Schema.Field field : type.getFields()) {
                    record.put(
                            field.pos(),
                            toDatum(field.schema(), ((JsonObject) value).get(field.name())));
                }
                return record;
            case MAP:
                Map<String, Object> map = new LinkedHashMap<>();
                JsonObject entries = (JsonObject) value;
                entries.keys.forEach(
                        key -> map.put(key, toDatum(type.getValueType(), entries.get(key))));
                return map;
            case ARRAY:
                return ((List<?>) value)
                        .stream()
                                .map(item -> toDatum(type.getElementType(), item))
                                .collect(Collectors.toList());
            case ENUM:
                return new GenericData.EnumSymbol(type, value);
            case FIXED:
                return new GenericData.Fixed(type, toBytes(value));
            case BYTES:
                return ByteBuffer.wrap(toBytes(value));
            case INT:
                return ((Number) value).intValue();
            case LONG:
                return ((Number) value).longValue();
            case FLOAT:
                return Float.valueOf(value.toString());
            case DOUBLE:
                return Double.valueOf(value.toString());
            default:
                return value;
        }
    }

    private static byte[] toBytes(Object value) {
        return value instanceof BigDecimal
                ? ((BigDecimal) value).unscaledValue().toByteArray()
                : StringUtils.hexStringToByte((String) value);
    }
}
