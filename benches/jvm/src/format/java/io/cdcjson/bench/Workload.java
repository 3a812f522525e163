package io.cdcjson.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdcjson.CdcJson;
import io.cdcjson.harness.traffic.Change;
import io.cdcjson.harness.traffic.SourceTable;
import io.cdcjson.parity.common.Producer;
import io.cdcjson.parity.support.Table;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A table as its DDL declares it, and the messages of its topic. */
class Workload {
    static final int MESSAGE_COUNT = 4000;

    final String name;
    final Table table;
    private IntFunction<List<Change>> changeGenerator;
    private Function<Change, String> printer;
    private Workload flinkRepresentation = this;
    private int expectedDeferredCount;
    private List<byte[]> messages;

    Workload(String name, Producer producer, SourceTable declared) {
        this.name = name;
        this.table = new Table(producer, declared.getColumnDdl()).engine("native");
        this.changeGenerator = declared::generateChanges;
        this.printer = change -> change.toEnvelope(producer).toString();
    }

    /** A table of json-native, whose baseline is Flink's json. */
    static Workload createPlain(String name, SourceTable declared) {
        return new Workload(name, null, declared)
                .withPrinter(change -> change.toFlattenedRow().toString());
    }

    Workload withChanges(IntFunction<List<Change>> changeGenerator) {
        this.changeGenerator = changeGenerator;
        return this;
    }

    Workload withPrinter(Function<Change, String> printer) {
        this.printer = printer;
        return this;
    }

    Workload withOption(String key, String value) {
        table.option(key, value);
        return this;
    }

    /**
     * Flink cannot read or write these messages, so it is timed on others that hold the same rows.
     */
    Workload withSameRowsAs(Workload flinkRepresentation) {
        this.flinkRepresentation = flinkRepresentation;
        return this;
    }

    /** With a key format, the Kafka connector needs generic rows. */
    Workload withKeyFormat() {
        table.keyed(true);
        return this;
    }

    /** Expects every message to be deferred to Flink; by default none may be. */
    Workload expectDeferred() {
        expectedDeferredCount = MESSAGE_COUNT;
        return this;
    }

    boolean isProducerSink() {
        return table.hasOption("encode.semantics", "producer");
    }

    int getExpectedDeferredCount() {
        return expectedDeferredCount;
    }

    Workload inFlinkRepresentation() {
        return flinkRepresentation;
    }

    CdcJson createBatchApi() {
        return CdcJson.of(table.getDialect(), table.type, table.getOptions()).withBinaryRows();
    }

    List<byte[]> getMessages() {
        if (messages == null) {
            messages = generateMessages();
        }
        return messages;
    }

    /** Allocates the messages in a second pass, so that they are adjacent in the heap. */
    List<byte[]> generateMessages() {
        List<String> texts = changeGenerator.apply(MESSAGE_COUNT).stream().map(printer).toList();
        return texts.stream().map(text -> text.getBytes(UTF_8)).toList();
    }
}
