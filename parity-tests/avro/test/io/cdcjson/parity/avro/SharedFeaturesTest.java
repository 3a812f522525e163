package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.AvroTables.DEBEZIUM;
import static io.cdcjson.parity.avro.Changes.createInsert;
import static io.cdcjson.parity.avro.WriterSchema.formatEnvelope;
import static io.cdcjson.parity.avro.WriterSchema.formatRow;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdcjson.parity.common.JsonObject;
import io.cdcjson.parity.common.LogCapture;
import io.cdcjson.parity.common.Producer;
import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Table;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.Arrays;
import java.util.List;

/** The added options and the metadata, which act as they do in debezium-json. */
class SharedFeaturesTest {
    private static final String COLUMNS = "id INT NOT NULL, name STRING";

    @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();
    private final WriterSchema writer = createEnvelope("id", "'int'", "name", "['null','string']");

    private WriterSchema createEnvelope(String... namesAndTypes) {
        return new WriterSchema(registry, formatEnvelope("postgresql", formatRow(namesAndTypes)));
    }

    private Table createTable(String options) {
        return AvroTables.create(DEBEZIUM, COLUMNS, registry).options(options);
    }

    private static String decode(Decoder decoder, byte[] message) {
        return decoder.decode(message).format(decoder.producedType);
    }

    @ParameterizedTest
    @CsvSource({
        "changelog-mode=all, operation.type ingestion-timestamp source.timestamp source.properties",
        "changelog-mode=append, row_kind source.database source.schema source.table",
        "changelog-mode=upsert,",
        "changelog-mode=upsert decode.semantics=producer, source.properties source.timestamp",
        "decode.semantics=producer, operation.type",
        "table.include=ord.* database.include=shop,",
        "database.include=other,"
    })
    void rowsAndCountersAreThoseOfTheJsonFormat(String options, String metadata) throws Exception {
        Table[] tables = {
            createTable(options),
            new Table(Producer.DEBEZIUM, COLUMNS).engine("native").options(options)
        };
        for (Table table : tables) {
            table.withMetadata(metadata == null ? new String[0] : metadata.split(" "));
            if (!options.contains("append")) {
                table.primaryKey("id");
            }
        }
        Decoder avro = tables[0].openDecoder();
        Decoder json = tables[1].openDecoder();
        JsonObject row = JsonObject.of("id", 1, "name", "Ada Lovelace");
        for (JsonObject change :
                List.of(
                        Changes.createUpdate(null, row),
                        Changes.create("users", null, row),
                        Changes.create("users", row, null),
                        Changes.createUpdate(row, row.copy().set("name", null)),
                        Changes.createUpdate(row, row.copy().set("id", 2)),
                        Changes.createUpdate(row, null).set("ts_ms", null))) {
            assertThat(decode(avro, writer.encode(change)))
                    .isEqualTo(decode(json, change.toString().getBytes(UTF_8)))
                    .doesNotContain("throws");
        }
        assertThat(avro.metrics.getNonZeroCounters())
                .contains("messagesDecoded=6")
                .isEqualTo(json.metrics.getNonZeroCounters());
    }

    @Test
    void theSchemaKeyIsTheWriterSchema() throws Exception {
        Decoder decoder = createTable(null).withMetadata("schema").openDecoder();
        assertThat(decode(decoder, writer.encode(createInsert("id", 1, "name", null))))
                .isEqualTo("+I(1, null, '" + writer.schema + "')");
    }

    @Test
    void aFilteredTableNeedNotFitTheColumns() throws Exception {
        WriterSchema users = createEnvelope("id", "'string'");
        Decoder decoder = createTable("table.include=orders").openDecoder();
        JsonObject row = JsonObject.of("id", "x");
        assertThat(decode(decoder, users.encode(Changes.create("users", null, row)))).isEmpty();
        decoder.metrics.assertCounters("messagesDecoded=1", "filtered=1");
        assertThat(decode(decoder, users.encode(Changes.createUpdate(null, row))))
                .contains("column `id`", "cannot read the writer schema's type");
    }

    @Test
    void skipDropsWhatReportGives() throws Exception {
        byte[] valid = writer.encode(createInsert("id", 1, "name", "a"));
        List<byte[]> invalid =
                List.of(
                        "{}".getBytes(UTF_8),
                        Arrays.copyOf(valid, valid.length - 1),
                        Arrays.copyOf(valid, valid.length + 1),
                        createEnvelope("id", "['null','int']").encode(createInsert("id", null)),
                        writer.encode(createInsert("id", 1, "name", "a").set("op", "x")));
        Decoder skipping = createTable("error.handling=skip error.max-count=5").openDecoder();
        Decoder reporting =
                createTable("error.handling=report")
                        .withMetadata("raw-message", "error.message")
                        .openDecoder();
        for (byte[] message : invalid) {
            assertThat(decode(skipping, message) + decode(skipping, valid)).isEqualTo("+I(1, 'a')");
            assertThat(reporting.decode(valid).rows).isEmpty();
            assertThat(reporting.decode(message).rows)
                    .singleElement()
                    .satisfies(
                            row -> {
                                assertThat(row.getBinary(2)).isEqualTo(message);
                                assertThat(row.getString(3))
                                        .asString()
                                        .startsWith("Cannot decode a " + DEBEZIUM);
                            });
        }
        skipping.metrics.assertCounters("messagesDecoded=5", "dropped=5");
        assertThat(decode(skipping, invalid.get(0))).contains("more invalid messages");
    }

    @Test
    void aSchemaThatNoMessageWouldPassIsNeverSkipped() throws Exception {
        Decoder decoder = createTable("error.handling=skip").openDecoder();
        assertThat(
                        decode(
                                decoder,
                                createEnvelope("id", "'boolean'").encode(createInsert("id", true))))
                .contains("cannot read the writer schema's type");
        assertThat(
                        decode(
                                decoder,
                                createEnvelope("name", "'string'")
                                        .encode(createInsert("name", "a"))))
                .contains("no such field");
        assertThat(
                        decode(
                                decoder,
                                createEnvelope("id", "'int'", "next", "['null','Value']")
                                        .encode(createInsert("id", 1, "next", null))))
                .contains("recursive");
        decoder.metrics.assertCounters();
    }

    @Test
    void aRenamedColumnIsReportedAsDrift() throws Exception {
        Decoder decoder = createTable(null).openDecoder();
        LogCapture.clear();
        decoder.decode(writer.encode(createInsert("id", 1, "name", "a")));
        byte[] renamed =
                createEnvelope("id", "'int'", "names", "'string'")
                        .encode(createInsert("id", 1, "names", "a"));
        assertThat(decode(decoder, renamed) + decode(decoder, renamed))
                .isEqualTo("+I(1, null)+I(1, null)");
        assertThat(decoder.metrics.getCount("columnsMissing")).isEqualTo(2);
        assertThat(decoder.metrics.getCount("newKeys")).isEqualTo(1);
        assertThat(LogCapture.findLines("the key `names`"))
                .singleElement()
                .asString()
                .contains("new name of `name`");
    }
}
