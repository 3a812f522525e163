package io.cdcjson.bench;

import static java.time.ZoneOffset.UTC;

import io.cdcjson.harness.traffic.Column;
import io.cdcjson.harness.traffic.SourceTable;
import io.cdcjson.parity.avro.AvroTables;
import io.cdcjson.parity.avro.LoopbackRegistry;
import io.cdcjson.parity.avro.WriterSchema;
import io.cdcjson.parity.common.Producer;

import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A table's changes in Debezium's Avro envelope. The baseline is debezium-avro-confluent. */
final class AvroWorkload extends Workload {
    private final SourceTable source;

    AvroWorkload(String name, SourceTable declared) {
        super(name, Producer.DEBEZIUM, declared.mapColumns(AvroWorkload::declareForFlink));
        source = declared.mapColumns(AvroWorkload::declareForFlink);
        table.useFormat(AvroTables.DEBEZIUM);
    }

    /** Flink's Avro formats refuse a TIMESTAMP(6), so its users declare the microseconds. */
    private static Column declareForFlink(Column column) {
        if (!column.type().equals("TIMESTAMP(6)")) {
            return column;
        }
        return new Column(
                column.name(),
                "BIGINT",
                column.values()
                        .andThen(
                                time ->
                                        time == null
                                                ? null
                                                : count((LocalDateTime) time, ChronoUnit.MICROS)));
    }

    private static long count(LocalDateTime time, ChronoUnit unit) {
        return unit.between(LocalDateTime.ofEpochSecond(0, 0, UTC), time);
    }

    /** Starts the registry, which then serves the table until the JVM exits. */
    @Override
    List<byte[]> generateMessages() {
        LoopbackRegistry registry = new LoopbackRegistry();
        table.option("url", registry.getUrl());
        String row = AvroSchemaConverter.convertToSchema(table.type, "Value").toString();
        WriterSchema writer =
                new WriterSchema(registry, WriterSchema.formatEnvelope("postgresql", row));
        List<byte[]> scattered =
                source.generateChanges(MESSAGE_COUNT).stream()
                        .map(
                                change ->
                                        change.mapImages(
                                                image ->
                                                        image.mapValues(
                                                                (key, value) ->
                                                                        toAvroValue(value))))
                        .map(change -> writer.encode(change.toEnvelope(Producer.DEBEZIUM)))
                        .toList();
        return scattered.stream().map(byte[]::clone).toList();
    }

    private static Object toAvroValue(Object value) {
        if (value instanceof LocalDateTime time) {
            return count(time, ChronoUnit.MILLIS);
        }
        return value instanceof LocalDate date ? date.toEpochDay() : value;
    }
}
