package io.cdcjson.parity.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.apache.flink.util.InstantiationUtil;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** A deserializer that was copied by Java serialization and opened, as on a task. */
public final class Decoder {
    public final TaskMetrics metrics = new TaskMetrics();
    public final RowType producedType;
    private final DeserializationSchema<RowData> schema;

    public Decoder(DeserializationSchema<RowData> original) throws Exception {
        schema = InstantiationUtil.clone(original);
        schema.open(metrics);
        producedType = Rows.getRowType(schema.getProducedType());
    }

    /** JSON written with single quotes, which need no escape in Java. */
    public static byte[] toJsonBytes(String message) {
        return message.replace('\'', '"').getBytes(UTF_8);
    }

    /** The rows of a message in single quotes, followed by its exception if there is one. */
    public String decodeToString(String message) {
        return decode(toJsonBytes(message)).format(producedType);
    }

    /** The exception for a message in single quotes, which must give no row. */
    public Throwable getFailure(String message) {
        DecodeResult decoded = decode(toJsonBytes(message));
        assertThat(decoded.format(producedType)).startsWith(" throws ");
        return decoded.failure;
    }

    /** The texts of that exception and its causes. */
    public String getFailureText(String message) {
        return Difference.format(getFailure(message));
    }

    public void assertDecodes(String message, String expectedRows) {
        assertThat(decodeToString(message)).as(message).isEqualTo(expectedRows);
    }

    public void assertFails(String message, String... substrings) {
        assertThat(getFailureText(message)).contains(substrings);
    }

    public DecodeResult decode(byte[] message) {
        List<RowData> rows = new ArrayList<>();
        return new DecodeResult(rows, catchThrowable(() -> decode(message, rows::add)));
    }

    public void decode(byte[] message, Consumer<RowData> downstream) throws IOException {
        schema.deserialize(
                message,
                new Collector<>() {
                    @Override
                    public void collect(RowData row) {
                        // As in a connector, which cannot take the null that Flink's json may emit.
                        downstream.accept(Objects.requireNonNull(row));
                    }

                    @Override
                    public void close() {}
                });
    }

    public boolean hasNestedField() {
        return producedType.getChildren().stream()
                .anyMatch(type -> type.is(LogicalTypeFamily.CONSTRUCTED));
    }
}
