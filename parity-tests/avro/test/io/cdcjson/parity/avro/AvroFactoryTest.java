package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.AvroTables.DEBEZIUM;
import static io.cdcjson.parity.avro.AvroTables.PLAIN;
import static io.cdcjson.parity.support.EngineRunner.FLINK;
import static io.cdcjson.parity.support.EngineRunner.JAR;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Difference;
import io.cdcjson.parity.support.Table;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.Set;

/** The options, the checks of a table, and the sinks. */
class AvroFactoryTest {
    @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();

    @ParameterizedTest
    @ValueSource(strings = {DEBEZIUM, PLAIN})
    void theOptionsAndTheChangelogModesIncludeFlinks(String format) {
        Table table = AvroTables.create(format, "id INT", registry).option("subject", "s");
        var flink = FLINK.getFactory(DeserializationFormatFactory.class, table);
        var jar = JAR.getFactory(DeserializationFormatFactory.class, table);
        assertThat(jar.requiredOptions()).isEqualTo(flink.requiredOptions());
        assertThat(jar.forwardOptions()).isEqualTo(flink.forwardOptions());
        Set<ConfigOption<?>> options = jar.optionalOptions();
        assertThat(options).containsAll(flink.optionalOptions());
        assertThat(JAR.createDecodingFormat(table).getChangelogMode())
                .isEqualTo(FLINK.createDecodingFormat(table).getChangelogMode());
        assertThat(JAR.createEncodingFormat(table).getChangelogMode())
                .isEqualTo(FLINK.createEncodingFormat(table).getChangelogMode());
    }

    @ParameterizedTest
    @ValueSource(strings = {DEBEZIUM, PLAIN})
    void whatFlinkRefusesIsRefusedWhenTheJobIsPlanned(String format) {
        for (Table table :
                List.of(
                        AvroTables.create(format, "t TIMESTAMP(6)", registry),
                        AvroTables.create(format, "t TIMESTAMP_LTZ(3)", registry),
                        AvroTables.create(format, "m MAP<INT, INT>", registry),
                        AvroTables.create(format, "`a b` INT", registry),
                        AvroTables.create(format, "id INT", registry)
                                .option("schema", "\"int\""))) {
            assertThat(Difference.format(catchThrowable(() -> JAR.createDeserializer(table))))
                    .isNotEmpty()
                    .isEqualTo(
                            Difference.format(
                                    catchThrowable(() -> FLINK.createDeserializer(table))));
        }
    }

    @Test
    void whatNeedsTheNativeEngineIsRefusedUnderFlinks() throws Exception {
        Table table = AvroTables.create(DEBEZIUM, "id INT", registry).engine("flink");
        table.openDecoder().metrics.assertEngine("flink");
        assertThatThrownBy(() -> JAR.createDeserializer(table.withMetadata("source.table")))
                .hasMessageContainingAll("'source.table'", "needs the native engine");
        assertThatThrownBy(() -> JAR.createDeserializer(table.lenient(true)))
                .hasMessageContaining("has no option 'ignore-parse-errors'");
    }

    @ParameterizedTest
    @ValueSource(strings = {DEBEZIUM, PLAIN})
    void aSinkWritesFlinksBytesWhichASourceReadsNatively(String format) throws Exception {
        Table table =
                AvroTables.create(format, "id INT, name STRING", registry).option("subject", "s");
        GenericRowData row = GenericRowData.of(1, StringData.fromString("Ada"));
        byte[] message = table.openEncoder().schema.serialize(row);
        assertThat(message).isEqualTo(FLINK.openEncoder(table).schema.serialize(row));
        assertThat(new AvroParity(table, "Flink's").decodeToString(message))
                .isEqualTo("+I(1, 'Ada')");
        Decoder producer = table.producerSemantics().openDecoder();
        assertThat(producer.decode(message).format(producer.producedType))
                .isEqualTo("+I(1, 'Ada')");
    }

    @Test
    void aKafkaSinksSubjectFollowsFromItsTopic() throws Exception {
        Table value = AvroTables.create(DEBEZIUM, "id INT", registry);
        assertThatThrownBy(value::openEncoder).hasMessageContaining(DEBEZIUM + ".subject");
        for (Table table :
                List.of(value, AvroTables.create(PLAIN, "id INT", registry).asKeyFormat())) {
            table.connectorOption("topic", "orders")
                    .openEncoder()
                    .schema
                    .serialize(GenericRowData.of(1));
        }
        assertThat(registry.subjects).containsExactly("orders-value", "orders-key");
    }
}
