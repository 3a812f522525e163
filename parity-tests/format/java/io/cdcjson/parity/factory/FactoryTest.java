package io.cdcjson.parity.factory;

import static io.cdcjson.parity.common.Producer.CANAL;
import static io.cdcjson.parity.common.Producer.DEBEZIUM;
import static io.cdcjson.parity.support.Decoder.toJsonBytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import static java.util.stream.Collectors.toMap;

import io.cdcjson.parity.common.Producer;
import io.cdcjson.parity.support.DecodeParity;
import io.cdcjson.parity.support.Difference;
import io.cdcjson.parity.support.EncodeParity;
import io.cdcjson.parity.support.EngineRunner;
import io.cdcjson.parity.support.Table;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.connector.file.table.factories.BulkReaderFormatFactory;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.ProjectableDecodingFormat;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.FormatFactory;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.types.DataType;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Compares what the jar's factories and Flink's declare to the planner. */
class FactoryTest {
    private static final String COLUMNS = "a INT, b STRING";

    private static Map<String, String> getDefaults(EngineRunner runner, Table table) {
        FormatFactory factory = runner.getFactory(DeserializationFormatFactory.class, table);
        assertThat(factory.requiredOptions()).isEmpty();
        return factory.optionalOptions().stream()
                .collect(toMap(ConfigOption::key, option -> String.valueOf(option.defaultValue())));
    }

    @ParameterizedTest
    @CsvSource({
        "DEBEZIUM, database.include table.include time.precision.mode decimal.handling.mode"
                + " binary.handling.mode unavailable.value.placeholder source-types"
                + " encode.schema-include encode.source.schema",
        "OGG, table.include",
        "MAXWELL, database.include table.include source-types",
        "CANAL, database.include table.include source-types"
    })
    void offersFlinksOptionsAndTheDocumentedOnes(Producer producer, String dialectOptions) {
        Table table = new Table(producer, COLUMNS);
        Map<String, String> flink = getDefaults(EngineRunner.FLINK, table);
        Set<String> keys = new HashSet<>(flink.keySet());
        keys.addAll(
                List.of(
                        "engine",
                        "error.handling",
                        "error.max-count",
                        "decode.semantics",
                        "decode.nested-values",
                        "encode.semantics",
                        "encode.source.database",
                        "encode.source.table",
                        "changelog-mode",
                        "server-time-zone",
                        "missing-column.handling",
                        "truncate.handling"));
        keys.addAll(List.of(dialectOptions.split(" ")));

        assertThat(getDefaults(EngineRunner.JAR, table))
                .containsAllEntriesOf(flink)
                .containsOnlyKeys(keys);
        assertThat(getDefaults(EngineRunner.JAR, table.useAlias()))
                .containsAllEntriesOf(flink)
                .containsOnlyKeys(keys);
        assertThat(
                        EngineRunner.JAR
                                .getFactory(BulkReaderFormatFactory.class, table)
                                .optionalOptions())
                .extracting(ConfigOption::key)
                .containsExactlyInAnyOrderElementsOf(keys);
    }

    @ParameterizedTest
    @EnumSource
    void declaresWhatFlinkDeclares(Producer producer) {
        Table table = new Table(producer, COLUMNS);
        DecodingFormat<?> flink = EngineRunner.FLINK.createDecodingFormat(table);
        DecodingFormat<?> jar = EngineRunner.JAR.createDecodingFormat(table);
        Map<String, DataType> metadata = new LinkedHashMap<>(flink.listReadableMetadata());
        metadata.put("operation.type", DataTypes.STRING());

        assertThat(jar.listReadableMetadata()).containsExactlyEntriesOf(metadata);
        assertThat(jar.getChangelogMode()).isEqualTo(flink.getChangelogMode());
        assertThat(jar instanceof ProjectableDecodingFormat)
                .as("projection")
                .isEqualTo(flink instanceof ProjectableDecodingFormat);
        assertThat(EngineRunner.JAR.createEncodingFormat(table).getChangelogMode())
                .isEqualTo(EngineRunner.FLINK.createEncodingFormat(table).getChangelogMode());
        assertThat(EngineRunner.JAR.createEncodingFormat(table).listWritableMetadata())
                .isEqualTo(EngineRunner.FLINK.createEncodingFormat(table).listWritableMetadata());
        assertThat(
                        EngineRunner.JAR
                                .getFactory(SerializationFormatFactory.class, table)
                                .forwardOptions())
                .isEqualTo(
                        EngineRunner.FLINK
                                .getFactory(SerializationFormatFactory.class, table)
                                .forwardOptions());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timestamp-format.standard=iso-8601", "timestamp-format.standard=",
                        "map-null-key.mode=keep",
                "map-null-key.mode=keep timestamp-format.standard=x", "ignore-parse-errors=maybe",
                        "encode.decimal-as-plain-number=1",
                "encode.ignore-null-fields=no",
                        "ignore-parse-errors=true fail-on-missing-field=true"
            })
    void rejectsInvalidOptionsWithFlinksMessage(String options) {
        for (Producer producer : Producer.values()) {
            assertSameRejection(new Table(producer, COLUMNS).options(options));
        }
    }

    @Test
    void rejectsInvalidDialectOptionsWithFlinksMessage() {
        assertSameRejection(new Table(DEBEZIUM, COLUMNS).option("schema-include", true));
        assertSameRejection(new Table(DEBEZIUM, COLUMNS).option("schema-include", "yes"));
        assertSameRejection(new Table(CANAL, COLUMNS).option("table.include", "(unclosed"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAP<INT, INT>", "MULTISET<INT>", "ARRAY<MAP<DATE, INT>>"})
    void rejectsUnsupportedTypesWithFlinksMessage(String type) {
        for (Producer producer : Producer.values()) {
            assertSameRejection(new Table(producer, "v " + type));
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsSingleRowDeserializeWithFlinksMessage(Producer producer) {
        Table table = new Table(producer, COLUMNS);

        assertThat(
                        getCommonFailure(
                                runner ->
                                        () ->
                                                runner.createDeserializer(table)
                                                        .deserialize(toJsonBytes("{}"))))
                .isNotEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aliasReadsOptionsUnderItsOwnPrefix(Producer producer) throws Exception {
        Table table =
                new Table(producer, COLUMNS)
                        .useAlias()
                        .lenient(true)
                        .option("encode.ignore-null-fields", true);

        assertThat(
                        new DecodeParity(table)
                                .decodeToString(producer.buildInsert("{'a':'bad','b':'x'}")))
                .isEqualTo("+I(null, 'x')");
        assertThat(new EncodeParity(table).checkNative(GenericRowData.of(1, null)))
                .isEqualTo(producer.buildInsert("{\"a\":1}"));
    }

    @Test
    void rejectsOperationTypeWhereKafkaWouldMisalignColumns() throws Exception {
        Table table =
                new Table(DEBEZIUM, COLUMNS)
                        .withMetadata("operation.type")
                        .connectorOption("key.format", "json");

        assertThatThrownBy(() -> EngineRunner.JAR.createDeserializer(table))
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining("EXCEPT_KEY");
        assertThat(
                        EngineRunner.JAR
                                .openDecoder(table.keyed(true))
                                .decodeToString("{'after':{},'op':'r'}"))
                .isEqualTo("+I(null, null, 'r')");
    }

    private static void assertSameRejection(Table table) {
        assertThat(
                        getCommonFailure(runner -> () -> runner.openDecoder(table))
                                + getCommonFailure(runner -> () -> runner.openEncoder(table)))
                .as("%s", table)
                .isNotEmpty();
    }

    /** Asserts that both engines throw the same exception, and returns its text. */
    private static String getCommonFailure(
            Function<EngineRunner, ThrowableAssert.ThrowingCallable> action) {
        String flink = Difference.format(catchThrowable(action.apply(EngineRunner.FLINK)));
        assertThat(Difference.format(catchThrowable(action.apply(EngineRunner.JAR))))
                .isEqualTo(flink);
        return flink;
    }
}
