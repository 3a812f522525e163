package io.cdcjson.engine.diagnosis;

import io.cdcjson.engine.flink.FlinkAvro;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Describes a message in Confluent's framing by its writer schema. */
public final class AvroInspector implements MessageInspector {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final Set<String> IMAGE_KEYS = Set.of("before", "after");

    private final FlinkAvro avro;
    private final boolean hasEnvelope;

    public AvroInspector(FlinkAvro avro, boolean hasEnvelope) {
        this.avro = avro;
        this.hasEnvelope = hasEnvelope;
    }

    @Override
    public String describeOrigin(byte[] message) {
        boolean hasHeader = message.length > Integer.BYTES && message[0] == 0;
        return hasHeader ? " The message has schema id = " + getSchemaId(message) + "." : "";
    }

    @Override
    public String describeValue(byte[] message, int offset) {
        return "";
    }

    /** Every row of a schema has the same fields, so {@code offset} does not matter. */
    @Override
    public List<String> listKeys(byte[] message, int offset) {
        JsonNode fields;
        try {
            fields = findFields(MAPPER.readTree(avro.fetchWriterSchema(getSchemaId(message))));
        } catch (IOException e) {
            // The message has been decoded, so a diagnosis must not fail it.
            return List.of();
        }
        List<String> keys = new ArrayList<>();
        for (JsonNode field : hasEnvelope ? findImageFields(fields) : fields) {
            keys.add(field.path("name").asText());
        }
        return keys;
    }

    /** The second image usually refers to the record of the first by its name. */
    private static JsonNode findImageFields(JsonNode envelopeFields) {
        JsonNode found = MAPPER.missingNode();
        for (JsonNode field : envelopeFields) {
            JsonNode fields = findFields(field.path("type"));
            if (IMAGE_KEYS.contains(field.path("name").asText()) && fields.isArray()) {
                found = fields;
            }
        }
        return found;
    }

    /** Returns the fields of a record, which may be a branch of a union. */
    private static JsonNode findFields(JsonNode type) {
        for (JsonNode branch : type.isArray() ? type : List.of(type)) {
            if (branch.has("fields")) {
                return branch.get("fields");
            }
        }
        return MAPPER.missingNode();
    }

    private static int getSchemaId(byte[] message) {
        return ByteBuffer.wrap(message).getInt(1);
    }
}
