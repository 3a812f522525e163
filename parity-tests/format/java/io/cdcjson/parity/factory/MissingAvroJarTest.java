package io.cdcjson.parity.factory;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdcjson.parity.support.Table;

import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** This suite runs without Flink's Avro jar, so its other tests show that JSON needs none. */
class MissingAvroJarTest {
    @ParameterizedTest
    @ValueSource(strings = {"debezium-avro-confluent-native", "avro-confluent-native"})
    void theErrorNamesTheJar(String format) {
        Table table = Table.createPlain("id INT").useFormat(format).options("url=unused subject=s");
        assertThatThrownBy(table::openDecoder)
                .isInstanceOf(ValidationException.class)
                .hasMessageContainingAll(format, "flink-sql-avro-confluent-registry");
        assertThatThrownBy(table::openEncoder)
                .hasMessageContaining("flink-sql-avro-confluent-registry");
    }
}
