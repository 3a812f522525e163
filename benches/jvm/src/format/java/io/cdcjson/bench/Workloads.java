package io.cdcjson.bench;

import static io.cdcjson.harness.traffic.SourceTable.ORDERS;
import static io.cdcjson.parity.common.Producer.CANAL;
import static io.cdcjson.parity.common.Producer.DEBEZIUM;
import static io.cdcjson.parity.common.Producer.MAXWELL;
import static io.cdcjson.parity.common.Producer.OGG;

import io.cdcjson.harness.traffic.SourceTable;

import java.util.List;

/** All workloads. Unless its name says otherwise, each is Debezium's log of a 15-column table. */
final class Workloads {
    private static final String NESTED_VALUES = "decode.nested-values";
    private static final Workload PLAIN = createDebezium("debezium", ORDERS);
    private static final Workload WITH_SCHEMA =
            createDebezium("schema", ORDERS)
                    .withPrinter(KafkaConnect::printWithSchema)
                    .withOption("schema-include", "true");

    private static final Workload MANY_SCHEMAS =
            createDebezium("schema-500-tables", ORDERS)
                    .withChanges(count -> BenchTables.generateManyTables(500, count))
                    .withPrinter(KafkaConnect::printWithSchema)
                    .withOption("schema-include", "true");

    static final List<Workload> ALL =
            List.of(
                    PLAIN,
                    new Workload("ogg", OGG, ORDERS),
                    new Workload("maxwell", MAXWELL, ORDERS),
                    new Workload("canal", CANAL, ORDERS),
                    Workload.createPlain("json", ORDERS),
                    Workload.createPlain("json-tree-parser", ORDERS)
                            .withOption("decode.json-parser.enabled", "false"),
                    Workload.createPlain("json-nested", BenchTables.CARTS),
                    Workload.createPlain("json-key", SourceTable.of("orders"))
                            .withChanges(ORDERS::generateChanges)
                            .withPrinter(change -> change.toKey().toString())
                            .withKeyFormat(),
                    WITH_SCHEMA,
                    createDebezium("keyed", ORDERS).withKeyFormat(),
                    createDebezium("nested", BenchTables.CARTS),
                    createDebezium("nested-binary", BenchTables.CARTS)
                            .withOption(NESTED_VALUES, "binary"),
                    createDebezium("nested-binary-keyed", BenchTables.CARTS)
                            .withOption(NESTED_VALUES, "binary")
                            .withKeyFormat(),
                    createDebezium("text", BenchTables.REVIEWS),
                    createDebezium("reordered-ddl", BenchTables.shuffleColumns(ORDERS))
                            .withChanges(ORDERS::generateChanges),
                    createDebezium("interleaved", ORDERS)
                            .withChanges(BenchTables::generateInterleavedChanges),
                    new Workload("canal-filtered", CANAL, ORDERS)
                            .withChanges(BenchTables::generateInterleavedChanges)
                            .withOption("table.include", "orders"),
                    new Workload("canal-500-tables", CANAL, ORDERS)
                            .withChanges(count -> BenchTables.generateManyTables(500, count))
                            .withOption("table.include", "orders_1.?"),
                    MANY_SCHEMAS,
                    createDebezium("300-columns", BenchTables.createWideTable(300)),
                    createDebezium("2000-columns", BenchTables.createWideTable(2000))
                            .withChanges(
                                    count ->
                                            BenchTables.createWideTable(2000)
                                                    .generateChanges(count / 40)),
                    createDebezium(
                                    "100-sparse-columns",
                                    BenchTables.createWideTable(100)
                                            .mapColumns(column -> column.withNullPercent(50)))
                            .withPrinter(Representations::printWithoutNulls),
                    createDebezium("python", ORDERS).withPrinter(Representations::printAsPython),
                    createDebezium("long-names", BenchTables.LONG_NAMES),
                    createDebezium("omitted-nulls", BenchTables.SPARSE)
                            .withPrinter(Representations::printWithoutNulls),
                    createDebezium("bytes", BenchTables.WITH_BYTES),
                    createDebezium("json-in-string", BenchTables.WITH_JSON),
                    createDebezium("microseconds", BenchTables.WITH_MICROS),
                    createDebezium("shuffled-keys", ORDERS)
                            .withPrinter(Representations::printShuffled),
                    createDebezium("deferred", BenchTables.WITH_HEX_FLOAT).expectDeferred(),
                    createDebezium("producer", ORDERS)
                            .withPrinter(KafkaConnect::printDefaultValues)
                            .withOption("decode.semantics", "producer")
                            .withOption("time.precision.mode", "adaptive")
                            .withOption("decimal.handling.mode", "precise")
                            .withSameRowsAs(PLAIN),
                    createDebezium("producer-schema", ORDERS)
                            .withPrinter(KafkaConnect::printDefaultValuesWithSchema)
                            .withOption("decode.semantics", "producer")
                            .withSameRowsAs(WITH_SCHEMA),
                    createDebezium("producer-500-tables", ORDERS)
                            .withChanges(count -> BenchTables.generateManyTables(500, count))
                            .withPrinter(KafkaConnect::printDefaultValuesWithSchema)
                            .withOption("decode.semantics", "producer")
                            .withSameRowsAs(MANY_SCHEMAS),
                    new AvroWorkload("avro", ORDERS),
                    new AvroWorkload("avro-300-columns", BenchTables.createWideTable(300)),
                    new AvroWorkload("avro-nested", BenchTables.CARTS),
                    new AvroWorkload("avro-nested-binary", BenchTables.CARTS)
                            .withOption(NESTED_VALUES, "binary"));

    /** Only encoded. Each is compared with the default encoder on the same rows. */
    static final List<Workload> PRODUCER_SINKS =
            List.of(
                    createProducerSink("producer-debezium", PLAIN),
                    createProducerSink("producer-connect", PLAIN)
                            .withOption("encode.schema-include", "true"),
                    createProducerSink("producer-ogg", find("ogg")),
                    createProducerSink("producer-maxwell", find("maxwell")),
                    createProducerSink("producer-canal", find("canal")),
                    createProducerSink("producer-json", find("json")));

    private Workloads() {}

    private static Workload createProducerSink(String name, Workload source) {
        return new Workload(name, source.table.producer, ORDERS)
                .withOption("encode.semantics", "producer")
                .withSameRowsAs(source);
    }

    static Workload find(String name) {
        return ALL.stream().filter(workload -> workload.name.equals(name)).findAny().orElseThrow();
    }

    private static Workload createDebezium(String name, SourceTable table) {
        return new Workload(name, DEBEZIUM, table);
    }
}
