package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.AvroTables.DEBEZIUM;
import static io.cdcjson.parity.avro.AvroTables.PLAIN;
import static io.cdcjson.parity.avro.WriterSchema.formatEnvelope;
import static io.cdcjson.parity.avro.WriterSchema.formatRow;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.parity.common.JsonObject;
import io.cdcjson.parity.support.DecodeResult;
import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Table;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.net.ConnectException;
import java.util.List;

/** Writer schemas come through Flink's client, and its failure is never a parse error. */
class RegistryTest {
    @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();
    private final byte[] insert =
            new WriterSchema(registry, formatEnvelope("mysql", formatRow("id", "'int'")))
                    .encode(Changes.createInsert("id", 1));

    private Table createTable(String options) {
        return AvroTables.create(DEBEZIUM, "id INT", registry).options(options);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "engine=native",
                "engine=flink",
                "error.handling=skip",
                "error.handling=report",
                "error.handling=skip decode.semantics=producer"
            })
    void aFailureIsThrownAndNotRemembered(String options) throws Exception {
        Decoder decoder = createTable(options).openDecoder();
        for (int status : List.of(500, 503, 401, 404)) {
            registry.failureStatus = status;
            DecodeResult result = decoder.decode(insert);
            assertThat(result.rows).isEmpty();
            assertThat(result.failure)
                    .isInstanceOf(IOException.class)
                    .hasStackTraceContaining("Could not find schema with id 1");
        }
        decoder.metrics.assertCounters();

        registry.failureStatus = 0;
        assertThat(decoder.decode(insert).format(decoder.producedType))
                .isEqualTo(options.contains("report") ? "" : "+I(1)");
    }

    @Test
    void aRefusedConnectionOrAnUnknownIdFailsAsInFlink() throws Exception {
        AvroParity parity = new AvroParity(createTable(null), "none");
        Decoder skipping = createTable("error.handling=skip").openDecoder();
        byte[] unknownId = {0, 0, 0, 0, 9, 0};
        assertThat(parity.check(unknownId).failure).hasStackTraceContaining("Schema not found");
        assertThat(skipping.decode(unknownId).failure).hasStackTraceContaining("Schema not found");

        registry.close();
        assertThat(parity.check(insert).failure).hasRootCauseInstanceOf(ConnectException.class);
        assertThat(skipping.decode(insert).failure).hasRootCauseInstanceOf(ConnectException.class);
    }

    @Test
    void aDeferredMessageNeedsNoSecondRequest() throws Exception {
        WriterSchema recursive =
                new WriterSchema(registry, formatRow("id", "'int'", "next", "['null','Value']"));
        Decoder decoder = AvroTables.create(PLAIN, "id INT", registry).openDecoder();
        assertThat(decoder.decode(recursive.encode(JsonObject.of("id", 1, "next", null))).rows)
                .hasSize(1);
        decoder.metrics.assertCounters("deferred=1");
        assertThat(registry.fetchCount).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "basic-auth.credentials-source=USER_INFO basic-auth.user-info=a:b",
                "properties.basic.auth.credentials.source=USER_INFO"
                        + " properties.basic.auth.user.info=a:b decode.semantics=producer"
            })
    void credentialsReachTheRegistry(String options) throws Exception {
        registry.authorization = "Basic YTpi";
        assertThat(createTable(null).openDecoder().decode(insert).failure).isNotNull();
        Decoder decoder = createTable(options).openDecoder();
        assertThat(decoder.decode(insert).rows).hasSize(1);
        decoder.metrics.assertCounters("messagesDecoded=1");
    }

    @Test
    void schemasBeyondTheCachesLimitAreCompiledAgain() throws Exception {
        Decoder decoder = AvroTables.create(PLAIN, "id INT", registry).openDecoder();
        // Each level doubles the number of nodes, up to a quarter of the limit.
        String nested = "{'type':'record','name':'R0','fields':[]}";
        for (int level = 1; level < 15; level++) {
            nested =
                    formatRow("a", nested, "b", "'R" + (level - 1) + "'")
                            .replace("Value", "R" + level);
        }
        for (int i = 0; i < 20; i++) {
            String name = "unread" + i % 10;
            WriterSchema writer =
                    new WriterSchema(
                            registry, formatRow(name, "['null'," + nested + "]", "id", "'int'"));
            assertThat(
                            decoder.decode(writer.encode(JsonObject.of(name, null, "id", i)))
                                    .format(decoder.producedType))
                    .isEqualTo("+I(" + i + ")");
        }
        decoder.metrics.assertCounters("messagesDecoded=20");
        assertThat(registry.fetchCount).hasValue(10);
    }
}
