package io.cdcjson;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.DialectDescriptor;
import io.cdcjson.config.FormatConfig;
import io.cdcjson.config.FormatOptions;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Compares the pages under docs/ with the code. */
class ManualTest {
    /** The cells of the table rows under a heading, without their backticks. */
    private static List<List<String>> readTable(String page, String heading) throws IOException {
        String section =
                Files.readString(Path.of("docs", page))
                        .split("\n## " + heading + "\n")[1]
                        .split("\n## ")[0];
        return section.lines()
                .filter(line -> line.startsWith("| `"))
                .map(line -> List.of(line.replace("`", "").substring(2).split(" \\| ?")))
                .collect(toList());
    }

    /** The first two cells, of the rows whose third cell covers the dialect. */
    private static List<String> readEntries(String heading, Dialect dialect) throws IOException {
        return readTable("options.md", heading).stream()
                .filter(
                        row ->
                                row.get(2).equals("all")
                                        || row.get(2).equals("CDC") && dialect != Dialect.JSON
                                        || row.get(2)
                                                .toUpperCase(Locale.ROOT)
                                                .contains(dialect.name()))
                .map(row -> (row.get(0) + " " + row.get(1)).toLowerCase(Locale.ROOT))
                .collect(toList());
    }

    @ParameterizedTest
    @EnumSource
    void optionsAndTheirDefaultsAreListed(Dialect dialect) throws IOException {
        List<String> listed = new ArrayList<>(readEntries("Flink's options", dialect));
        listed.addAll(readEntries("Added options", dialect));
        assertThat(DialectDescriptor.of(dialect).getOptions())
                .map(
                        option ->
                                (option.key()
                                                + " "
                                                + Objects.toString(option.defaultValue(), "none"))
                                        .toLowerCase(Locale.ROOT))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEBEZIUM_AVRO", "AVRO"})
    void avroOptionsAreListed(DialectDescriptor avro) throws IOException {
        List<String> listed = new ArrayList<>();
        readTable("options.md", "Avro")
                .forEach(row -> listed.addAll(List.of(row.get(0).split(", "))));
        readEntries("Added options", avro.hasEnvelope() ? Dialect.DEBEZIUM : Dialect.JSON).stream()
                .filter(entry -> !entry.startsWith("encode."))
                .forEach(entry -> listed.add(entry.split(" ")[0]));
        assertThat(avro.getOptions())
                .map(option -> option.key())
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @ParameterizedTest
    @EnumSource
    void metadataKeysAndTheirTypesAreListed(Dialect dialect) throws IOException {
        FormatConfig append =
                FormatConfig.fromMap(
                        dialect.alias(),
                        "t",
                        dialect == Dialect.JSON
                                ? Map.of("error.handling", "report")
                                : Map.of("changelog-mode", "append", "error.handling", "report"));
        assertThat(DecoderSpec.listReadableMetadata(append).entrySet())
                .map(key -> (key.getKey() + " " + key.getValue()).toLowerCase(Locale.ROOT))
                .containsExactlyInAnyOrderElementsOf(readEntries("Metadata", dialect));
    }

    @Test
    void clusterSettingsAreListed() throws IOException {
        List<String> keys = new ArrayList<>(List.of(FormatOptions.LIBRARY_DIR.key()));
        FormatOptions.CLUSTER_WIDE.forEach(
                option -> keys.add(FormatOptions.CLUSTER_PREFIX + option.key()));
        assertThat(readTable("options.md", "Cluster settings"))
                .map(row -> row.get(0))
                .containsExactlyInAnyOrderElementsOf(keys);
    }

    @Test
    void countersAreListed() throws IOException {
        assertThat(readTable("operating.md", "Metrics"))
                .map(row -> row.get(0))
                .containsAll(
                        Arrays.stream(Count.values()).map(Count::metricName).collect(toList()));
    }

    @Test
    void apiExampleRuns() throws IOException {
        // Start of the example.
        RowType type =
                (RowType) DataTypes.ROW(DataTypes.FIELD("id", DataTypes.INT())).getLogicalType();
        CdcJson debezium = CdcJson.of(Dialect.DEBEZIUM, type, Map.of()).withBinaryRows();
        CdcJson maxwell = CdcJson.of(Dialect.MAXWELL, type, Map.of());
        List<byte[]> messages =
                List.of(
                        "{\"op\":\"c\",\"after\":{\"id\":1}}".getBytes(UTF_8),
                        "{\"op\":\"u\",\"before\":{\"id\":1},\"after\":{\"id\":2}}"
                                .getBytes(UTF_8));

        List<RowData> rows = new ArrayList<>();
        List<Integer> origins = new ArrayList<>();
        try (BatchDecoder decoder = debezium.openDecoder();
                BatchEncoder encoder = maxwell.openEncoder()) {
            decoder.decode(
                    messages,
                    (messageIndex, row) -> {
                        origins.add(messageIndex);
                        rows.add(row);
                    });
            List<byte[]> written = encoder.encode(rows);

            assertThat(origins).containsExactly(0, 1, 1);
            assertThat(written.get(1))
                    .asString()
                    .isEqualTo("{\"data\":{\"id\":1},\"type\":\"delete\"}");
            assertThat(decoder.statistics().count(Count.MESSAGES_DECODED)).isEqualTo(2);
        }
        // End of the example.

        String source = Files.readString(Path.of("java/src/test/java/io/cdcjson/ManualTest.java"));
        String example = source.split("// \\w+ of the example\\.")[1];
        assertThat(Files.readString(Path.of("docs/api.md"))).containsIgnoringWhitespaces(example);
    }
}
