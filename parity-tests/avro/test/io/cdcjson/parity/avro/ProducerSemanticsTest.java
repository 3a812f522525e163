package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.AvroTables.DEBEZIUM;
import static io.cdcjson.parity.avro.AvroTables.PLAIN;
import static io.cdcjson.parity.avro.Changes.createInsert;
import static io.cdcjson.parity.avro.WriterSchema.formatEnvelope;
import static io.cdcjson.parity.avro.WriterSchema.formatRow;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.parity.common.JsonObject;
import io.cdcjson.parity.support.Decoder;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The database's value or an error, by the writer schema's annotations. */
class ProducerSemanticsTest {
    @AutoClose private static final LoopbackRegistry REGISTRY = new LoopbackRegistry();

    private static String decode(Decoder decoder, WriterSchema writer, Object value) {
        return decoder.decode(writer.encode(value)).format(decoder.producedType);
    }

    private static Decoder openDecoder(String format, String columns, String options)
            throws Exception {
        return AvroTables.create(format, columns, REGISTRY)
                .producerSemantics()
                .options(options)
                .openDecoder();
    }

    private static Object toValue(Object json) {
        if (json instanceof Map) {
            JsonObject object = new JsonObject();
            ((Map<?, ?>) json).forEach((key, value) -> object.add((String) key, toValue(value)));
            return object;
        }
        return json instanceof List
                ? ((List<?>) json)
                        .stream().map(ProducerSemanticsTest::toValue).collect(Collectors.toList())
                : json;
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/producer-values.csv", delimiter = '|', quoteCharacter = '`')
    void aValueIsReadByItsLogicalType(
            String avroType, String json, String columnType, String options, String expected)
            throws Exception {
        String type = avroType.replace("@", "'connect.name':'io.debezium.");
        WriterSchema writer =
                new WriterSchema(REGISTRY, formatEnvelope("mysql", formatRow("v", type)));
        Object value = toValue(new ObjectMapper().readValue(json.replace('\'', '"'), Object.class));
        Decoder decoder = openDecoder(DEBEZIUM, "v " + columnType, options);
        String actual = decode(decoder, writer, createInsert("v", value));
        if (expected.startsWith("!")) {
            assertThat(actual).startsWith(" throws ").contains("column `v", expected.substring(1));
        } else {
            assertThat(actual).isEqualTo("+I(" + expected + ")");
            decoder.metrics.assertCounters("messagesDecoded=1");
        }
    }

    @Test
    void namesMatchInAnyLetterCaseAndSomeMustMatch() throws Exception {
        WriterSchema writer =
                new WriterSchema(REGISTRY, formatRow("ID", "'int'", "ab", "'int'", "AB", "'int'"));
        JsonObject row = JsonObject.of("ID", 1, "ab", 2, "AB", 3);
        assertThat(decode(openDecoder(PLAIN, "id INT, AB INT, c INT", null), writer, row))
                .isEqualTo("+I(1, 3, null)");
        assertThat(decode(openDecoder(PLAIN, "Ab INT", null), writer, row))
                .contains("several keys match");
        assertThat(decode(openDecoder(PLAIN, "c INT", null), writer, row))
                .contains("whose keys are [ID, ab, AB]");
        assertThat(decode(openDecoder(PLAIN, "c INT", "missing-column.handling=null"), writer, row))
                .isEqualTo("+I(null)");
    }

    @Test
    void anUnavailableValueComesFromTheOldRow() throws Exception {
        WriterSchema writer =
                new WriterSchema(
                        REGISTRY,
                        formatEnvelope("postgresql", formatRow("id", "'int'", "body", "'string'")));
        Decoder decoder = openDecoder(DEBEZIUM, "id INT, body STRING", null);
        JsonObject after = JsonObject.of("id", 2, "body", "__debezium_unavailable_value");
        assertThat(
                        decode(
                                decoder,
                                writer,
                                Changes.createUpdate(
                                        JsonObject.of("id", 1, "body", "long"), after)))
                .isEqualTo("-U(1, 'long') +U(2, 'long')");
        assertThat(decode(decoder, writer, Changes.createUpdate(null, after)))
                .contains("REPLICA IDENTITY FULL");
    }

    @Test
    void controlMessagesAreSkippedAndATruncateFails() throws Exception {
        WriterSchema heartbeat =
                new WriterSchema(
                        REGISTRY,
                        formatRow("ts_ms", "'long'")
                                .replace("Value", "io.debezium.connector.common.Heartbeat"));
        WriterSchema flattened = new WriterSchema(REGISTRY, formatRow("id", "'int'"));
        WriterSchema writer =
                new WriterSchema(REGISTRY, formatEnvelope("postgresql", formatRow("id", "'int'")));
        JsonObject truncate = Changes.createUpdate(null, null).set("op", "t");
        Decoder decoder = openDecoder(DEBEZIUM, "id INT", null);

        assertThat(decode(decoder, heartbeat, JsonObject.of("ts_ms", 1))).isEmpty();
        assertThat(decode(decoder, writer, truncate.copy().set("op", "m"))).isEmpty();
        decoder.metrics.assertCounters("messagesDecoded=2", "skipped=2");
        assertThat(decode(decoder, writer, truncate)).contains("was truncated");
        assertThat(decode(decoder, flattened, JsonObject.of("id", 1)))
                .contains("'avro-confluent-native'");
        assertThat(
                        decode(
                                openDecoder(DEBEZIUM, "id INT", "truncate.handling=skip"),
                                writer,
                                truncate))
                .isEmpty();
    }
}
