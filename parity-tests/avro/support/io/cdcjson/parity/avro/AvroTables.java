package io.cdcjson.parity.avro;

import io.cdcjson.parity.common.Producer;
import io.cdcjson.parity.support.Table;

import org.apache.flink.table.types.logical.RowType;

/** Tables of the two Avro formats. */
public final class AvroTables {
    public static final String DEBEZIUM = "debezium-avro-confluent-native";
    public static final String PLAIN = "avro-confluent-native";

    private AvroTables() {}

    public static Table create(String format, RowType type, LoopbackRegistry registry) {
        return new Table(format.equals(DEBEZIUM) ? Producer.DEBEZIUM : null, type)
                .useFormat(format)
                .option("url", registry.getUrl());
    }

    public static Table create(String format, String columns, LoopbackRegistry registry) {
        return create(format, (RowType) Table.parseType("ROW<" + columns + ">"), registry);
    }
}
