package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.AvroTables.DEBEZIUM;
import static io.cdcjson.parity.avro.AvroTables.PLAIN;
import static io.cdcjson.parity.avro.Changes.createInsert;
import static io.cdcjson.parity.avro.WriterSchema.formatEnvelope;
import static io.cdcjson.parity.avro.WriterSchema.formatRow;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.parity.common.JsonObject;
import io.cdcjson.parity.common.LogCapture;
import io.cdcjson.parity.support.Table;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/** Chosen schemas and values, against Flink. */
class FlinkSemanticsTest {
    private static final String DECIMAL =
            "{'type':'bytes','scale':2,'precision':10,'logicalType':'decimal','connect.parameters':"
                    + "{'scale':'2'},'connect.name':'org.apache.kafka.connect.data.Decimal'}";

    @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();

    private WriterSchema createEnvelope(String... namesAndTypes) {
        return new WriterSchema(registry, formatEnvelope("postgresql", formatRow(namesAndTypes)));
    }

    private AvroParity openParity(String format, String columns) throws Exception {
        return new AvroParity(AvroTables.create(format, columns, registry), "see the test");
    }

    @Test
    void debeziumsChangesGiveBinaryRowsAcrossAnAlterTable() throws Exception {
        String status = "[{'type':'string','connect.default':'new'},'null']";
        WriterSchema first = createEnvelope("id", "'int'", "status", status, "dropped", "'float'");
        WriterSchema second =
                createEnvelope(
                        "total", "['null'," + DECIMAL + "]", "status", status, "id", "'long'");
        AvroParity parity =
                openParity(DEBEZIUM, "id BIGINT NOT NULL, status STRING, total DECIMAL(10, 2)");
        JsonObject row = JsonObject.of("id", 1, "status", "new", "dropped", 1, "total", null);
        JsonObject paid =
                row.copy().set("status", "paid in full", "total", new BigDecimal("-9.50"));

        assertThat(parity.checkNative(first.encode(Changes.createUpdate(null, row))).rows)
                .singleElement()
                .isInstanceOf(BinaryRowData.class);
        assertThat(parity.decodeToString(second.encode(Changes.createUpdate(row, paid))))
                .isEqualTo("-U(1, 'new', null) +U(1, 'paid in full', -9.50)");
        assertThat(parity.decodeToString(first.encode(Changes.createUpdate(row, null))))
                .isEqualTo("-D(1, 'new', null)");
        assertThat(parity.check(null).rows).isEmpty();
        assertThat(parity.check(new byte[0]).failure).isNull();
        parity.jar.metrics.assertCounters("messagesDecoded=3");
        // Each of the two decoders fetches each schema once.
        assertThat(registry.fetchCount).hasValue(4);
    }

    @Test
    void aKeyedTableGetsGenericRowsAndAnEmptyMessageFails() throws Exception {
        WriterSchema key = new WriterSchema(registry, formatRow("id", "'int'"));
        AvroParity parity =
                new AvroParity(
                        AvroTables.create(PLAIN, "id INT", registry).keyed(true), key.schema);
        assertThat(parity.checkNative(key.encode(JsonObject.of("id", 7))).rows)
                .containsExactly(GenericRowData.of(7));
        assertThat(parity.check(null).failure).isNull();
        assertThat(parity.check(new byte[0]).failure).isNotNull();
    }

    @Test
    void aProjectionSkipsTheOtherColumns() throws Exception {
        WriterSchema writer = createEnvelope("id", "'int'", "name", "'long'");
        Table table = AvroTables.create(DEBEZIUM, "id INT, name STRING", registry).project(0);
        assertThat(
                        new AvroParity(table, writer.schema)
                                .decodeToString(writer.encode(createInsert("id", 1, "name", 2))))
                .isEqualTo("+I(1)");
    }

    @Test
    void decimalsOfAnyLengthAreFlinks() throws Exception {
        WriterSchema writer = new WriterSchema(registry, formatRow("a", DECIMAL, "b", DECIMAL));
        for (String columns :
                List.of(
                        "a DECIMAL(4, 2), b DECIMAL(38, 2)",
                        "a DECIMAL(4, 2) NOT NULL, b DECIMAL(19, 2)")) {
            AvroParity parity = openParity(PLAIN, columns);
            for (String hex :
                    List.of(
                            "00",
                            "80",
                            "270f",
                            "d8f1",
                            "2710",
                            "d8f0",
                            "",
                            "ff".repeat(20),
                            "00".repeat(19) + "80",
                            "00" + "80".repeat(16),
                            "80" + "00".repeat(15),
                            "4b3b4ca85a86c47a098a223fffffffff",
                            "4b3b4ca85a86c47a098a224000000000")) {
                parity.checkNative(writer.encode(JsonObject.of("a", hex, "b", hex)));
            }
        }
    }

    @Test
    void whatFlinkMisreadsIsCounted() throws Exception {
        String micros = "{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}";
        WriterSchema writer = createEnvelope("total", DECIMAL, "paid_at", micros, "code", "'int'");
        AvroParity parity =
                openParity(DEBEZIUM, "total DECIMAL(10, 1), paid_at TIMESTAMP(3), code TINYINT");
        LogCapture.clear();
        assertThat(
                        parity.decodeToString(
                                writer.encode(
                                        createInsert(
                                                "total",
                                                new BigDecimal("1.50"),
                                                "paid_at",
                                                1_000_000,
                                                "code",
                                                257))))
                .isEqualTo("+I(15.0, 1970-01-01T00:16:40, 1)");
        assertThat(parity.jar.metrics.getCount("misreads")).isEqualTo(3);
        assertThat(String.join("\n", LogCapture.getLines()))
                .contains("without its scale", "as milliseconds", "high bits");
    }

    @Test
    void unusualSchemasAndValuesAreDeferred() throws Exception {
        WriterSchema recursive =
                new WriterSchema(registry, formatRow("m", "'null'", "next", "['null','Value']"));
        WriterSchema maps =
                new WriterSchema(registry, formatRow("m", "{'type':'map','values':'bytes'}"));
        ByteArrayOutputStream duplicateKey = maps.startMessage();
        duplicateKey.writeBytes(new byte[] {4, 2, 'k', 2, '1', 2, 'k', 2, '2', 0});
        // These keys have one hash code in Avro's map.
        JsonObject colliding = new JsonObject();
        for (int i = 0; i < 16; i++) {
            colliding.add(Integer.toBinaryString(16 + i).replace("0", "Aa").replace("1", "BB"), "");
        }
        byte[] valid = maps.encode(JsonObject.of("m", JsonObject.of("k", "31")));
        byte[] invalidText = maps.encode(JsonObject.of("m", JsonObject.of("k", "eda080")));
        List<byte[]> messages =
                List.of(
                        Arrays.copyOf(valid, valid.length + 9),
                        recursive.encode(JsonObject.of("m", null, "next", null)),
                        duplicateKey.toByteArray(),
                        maps.encode(JsonObject.of("m", colliding)),
                        invalidText);

        AvroParity parity = openParity(PLAIN, "m MAP<STRING, STRING>");
        for (byte[] message : messages) {
            assertThat(parity.check(message).rows).hasSize(1);
        }
        parity.checkNative(valid);
        parity.jar.metrics.assertCounters("messagesDecoded=1", "deferred=5");
    }

    @Test
    void flinksFailureNamesTheColumnAndTheOptionThatReadsIt() throws Exception {
        WriterSchema writer = createEnvelope("id", "'long'");
        Throwable failure =
                openParity(DEBEZIUM, "id INT").check(writer.encode(createInsert("id", 1))).failure;
        assertThat(Arrays.toString(failure.getSuppressed()))
                .contains(
                        "column `id` (INT)",
                        "schema id = 1",
                        "'producer' reads or skips this message");
    }
}
