package io.cdcjson.bench;

import io.cdcjson.parity.common.Producer;
import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.EngineRunner;
import io.cdcjson.parity.support.Rows;
import io.cdcjson.parity.support.Table;
import io.cdcjson.parity.support.TaskMetrics;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.util.function.RunnableWithException;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;

/** One engine on one workload, called through one path. */
record BenchCase(CodecPath path, Workload workload, Engine engine) {
    enum Engine {
        FLINK,
        NATIVE,
        /** The {@link StreamingDecoder}. */
        JACKSON
    }

    String getName() {
        String pathName = path.name().toLowerCase(Locale.ROOT).replace('_', '-');
        return pathName + "/" + workload.name + (engine == Engine.JACKSON ? " (Jackson)" : "");
    }

    BenchCase getBaseline() {
        return new BenchCase(
                path.getFlinkEquivalent(), workload.inFlinkRepresentation(), Engine.FLINK);
    }

    BenchCase inFlinkRepresentation() {
        return new BenchCase(path, workload.inFlinkRepresentation(), engine);
    }

    RunnableWithException preparePass(Consumer<Object> out) throws Exception {
        return path.preparePass(this, out);
    }

    EngineRunner getRunner() {
        return engine == Engine.NATIVE ? EngineRunner.JAR : EngineRunner.FLINK;
    }

    DeserializationSchema<RowData> openDeserializer() throws Exception {
        DeserializationSchema<RowData> deserializer =
                engine == Engine.JACKSON
                        ? new StreamingDecoder(workload.table.type)
                        : getRunner().createDeserializer(workload.table);
        deserializer.open(new TaskMetrics());
        return deserializer;
    }

    /** Fails unless the output equals Flink's and the expected messages were deferred. */
    void verify() throws Exception {
        if (workload.isProducerSink()) {
            verifyRoundTrip();
            return;
        }
        List<byte[]> messages = workload.getMessages();
        if (!collectOutput().equals(getBaseline().collectOutput())) {
            throw new IllegalStateException("The output of " + getName() + " differs from Flink's");
        }
        Decoder decoder = workload.table.openDecoder();
        decoder.metrics.assertEngine("native");
        messages.forEach(decoder::decode);
        long deferredCount = decoder.metrics.getCount("deferred");
        if (deferredCount != workload.getExpectedDeferredCount()) {
            throw new IllegalStateException(getName() + " deferred " + deferredCount + " messages");
        }
    }

    /** Flink cannot write these messages, so they must decode to the rows that were encoded. */
    private void verifyRoundTrip() throws Exception {
        Table reader = new Table(workload.table.producer, workload.table.type).producerSemantics();
        if (reader.producer == null || reader.producer == Producer.DEBEZIUM) {
            reader.options("time.precision.mode=adaptive decimal.handling.mode=precise");
        }
        Decoder decoder = reader.openDecoder();
        Iterator<RowData> rows = CodecPath.createBinaryRows(workload).iterator();
        for (Object message : collectOutput()) {
            RowData actual = decoder.decode(((ByteBuffer) message).array()).rows.get(0);
            RowData expected = rows.next();
            // Without a key, an update is a delete and an insert.
            expected.setRowKind(actual.getRowKind());
            if (!Rows.format(actual, reader.type).equals(Rows.format(expected, reader.type))) {
                throw new IllegalStateException(getName() + " changed a row");
            }
        }
    }

    /** The total size of the messages that one pass encodes. */
    double countOutputBytes() throws Exception {
        return collectOutput().stream().mapToInt(message -> ((ByteBuffer) message).limit()).sum();
    }

    private List<Object> collectOutput() throws Exception {
        RowDataSerializer serializer = new RowDataSerializer(workload.table.type);
        List<Object> output = new ArrayList<>();
        Function<Object, Object> toComparable =
                item ->
                        item instanceof RowData row
                                ? serializer.toBinaryRow(row).copy()
                                : ByteBuffer.wrap((byte[]) item);
        preparePass(item -> output.add(toComparable.apply(item))).run();
        return output;
    }
}
