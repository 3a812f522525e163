package io.cdcjson.engine.jni;

import io.cdcjson.RowConsumer;
import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.DialectDescriptor;
import io.cdcjson.config.FormatOptions;
import io.cdcjson.engine.Decoder;
import io.cdcjson.engine.RowCollector;
import io.cdcjson.engine.diagnosis.AvroInspector;
import io.cdcjson.engine.diagnosis.MessageInspector;
import io.cdcjson.engine.flink.FlinkAvro;
import io.cdcjson.engine.jni.bridge.Abi;
import io.cdcjson.engine.jni.bridge.EngineUnavailableException;
import io.cdcjson.engine.jni.bridge.JvmCallbacks;
import io.cdcjson.engine.jni.bridge.Lease;
import io.cdcjson.engine.jni.bridge.NativeCodec;
import io.cdcjson.engine.jni.row.ColumnType;
import io.cdcjson.metrics.CodecMetrics;

import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Frames messages in the native decoder's input, and runs it. */
public final class NativeDecoder implements Decoder {
    /** The file reader closes its decoder at the end of a split, so the buffers may be larger. */
    private static final int MAX_RETAINED_BYTES_FOR_FILES = 4 << 20;

    private final ErrorHandler errorHandler;
    private final CodecMetrics metrics;
    private final DecodeEventHandler events;
    private final NativeCodec codec;
    private final boolean rejectsEmptyMessages;

    public NativeDecoder(DecoderSpec spec, RuntimeBehavior runtime, CodecMetrics metrics) {
        this(spec, runtime, metrics, openAvro(spec));
    }

    private NativeDecoder(
            DecoderSpec spec, RuntimeBehavior runtime, CodecMetrics metrics, FlinkAvro avro) {
        this(
                spec.withoutErrorMetadata(),
                runtime,
                metrics,
                avro,
                new ErrorHandler(spec, metrics, avro));
    }

    /** Returns null for a JSON format. */
    private static FlinkAvro openAvro(DecoderSpec spec) {
        try {
            return spec.config.dialect.isAvro() ? new FlinkAvro(spec) : null;
        } catch (ReflectiveOperationException e) {
            throw new EngineUnavailableException(
                    "this release of Flink's Avro jar is not supported (" + e + ")", e);
        }
    }

    /** Opens a decoder for {@link #countRows}, which neither logs nor handles errors. */
    static NativeDecoder openProbe(DecoderSpec spec, FlinkAvro avro) {
        return new NativeDecoder(
                spec,
                SelfCheck.loadAndVerify(spec.config),
                CodecMetrics.createUnlogged(),
                avro,
                null);
    }

    private NativeDecoder(
            DecoderSpec spec,
            RuntimeBehavior runtime,
            CodecMetrics metrics,
            FlinkAvro avro,
            ErrorHandler errorHandler) {
        ColumnType rowType = ColumnType.of(spec.producedType);
        this.metrics = metrics;
        this.errorHandler = errorHandler;
        DialectDescriptor dialect = spec.config.dialect;
        this.rejectsEmptyMessages = dialect == DialectDescriptor.AVRO;
        MessageInspector inspector =
                avro == null
                        ? MessageInspector.forJson(dialect)
                        : new AvroInspector(avro, dialect.hasEnvelope());
        this.events = new DecodeEventHandler(spec, rowType, metrics, errorHandler, inspector);
        JvmCallbacks callbacks =
                new JvmCallbacks(
                        spec.config.getPattern(FormatOptions.DATABASE_INCLUDE),
                        spec.config.getPattern(FormatOptions.TABLE_INCLUDE),
                        spec.config.getServerTimeZone(),
                        avro == null ? null : avro::fetchWriterSchema);
        this.codec =
                NativeCodec.open(PlanSerializer.serialize(spec, rowType, runtime, avro), callbacks);
    }

    @Override
    public void decode(byte[] message, Collector<RowData> out) throws IOException {
        if (message != null && message.length > 0) {
            codec.withLease(
                    NativeCodec.MAX_RETAINED_BYTES, lease -> decodeMessage(lease, message, out));
        } else if (message != null && rejectsEmptyMessages) {
            codec.withLease(
                    NativeCodec.MAX_RETAINED_BYTES, lease -> rejectEmpty(lease, message, out));
        }
    }

    /** The library passes over an empty message, so it gets a header that is cut short. */
    private Void rejectEmpty(Lease lease, byte[] message, Collector<RowData> out)
            throws IOException {
        lease.getInput(1).put(0, (byte) 0);
        events.handleAll(lease, lease.run(0, 1, Abi.FRAMING_SINGLE, null), message, out);
        return null;
    }

    @Override
    public void decode(List<byte[]> batch, RowConsumer rows) throws IOException {
        byte[][] messages = batch.toArray(new byte[0][]);
        codec.withLease(
                NativeCodec.MAX_RETAINED_BYTES,
                lease -> {
                    for (int index = 0; index < messages.length; ) {
                        index = decodeChunk(lease, messages, index, rows);
                    }
                    return null;
                });
    }

    /**
     * Decodes at least one of the complete {@code lines}, advances the buffer's position past those
     * that it decoded, and returns the size of their rows in bytes.
     */
    public int decodeLines(ByteBuffer lines, Collector<RowData> out) throws IOException {
        byte[] bytes = lines.array();
        int start = lines.position();
        int length = lines.remaining();
        return codec.withLease(
                MAX_RETAINED_BYTES_FOR_FILES,
                lease -> {
                    if (length > Abi.MAX_INPUT_BYTES) {
                        lines.position(lines.limit());
                        decodeMessage(lease, copyLine(bytes, start, start + length), out);
                    } else {
                        lease.getInput(length).put(0, bytes, start, length);
                        int eventCount = lease.run(0, length, Abi.FRAMING_LINES, null);
                        lines.position(start + lease.getConsumedByteCount());
                        events.handleAll(lease, eventCount, null, out);
                    }
                    return lease.getOutputByteCount();
                });
    }

    int countRows(byte[] message) throws IOException {
        List<RowData> rows = new ArrayList<>();
        decode(message, new ListCollector<>(rows));
        return rows.size();
    }

    /** Counts towards {@code error.max-count} together with the subtask's other decoders. */
    public NativeDecoder shareSkippedCount(AtomicLong skippedCount) {
        errorHandler.skippedCount = skippedCount;
        return this;
    }

    private Void decodeMessage(Lease lease, byte[] message, Collector<RowData> out)
            throws IOException {
        // The library rejects a larger message by its length alone.
        if (message.length <= Abi.MAX_INPUT_BYTES) {
            lease.getInput(message.length).put(0, message);
        }
        int eventCount = lease.run(0, message.length, Abi.FRAMING_SINGLE, message);
        events.handleAll(lease, eventCount, message, out);
        return null;
    }

    /** Decodes messages from {@code firstIndex} on, and returns the index of the next. */
    private int decodeChunk(Lease lease, byte[][] messages, int firstIndex, RowConsumer rows)
            throws IOException {
        int end = 0;
        for (int i = firstIndex;
                i < messages.length && end < NativeCodec.CHUNK_BYTES && !exceedsChunk(messages[i]);
                i++) {
            end = writeFrame(lease, messages[i], end);
        }
        if (end == 0) {
            RowCollector out = row -> rows.accept(firstIndex, row);
            decodeMessage(lease, messages[firstIndex], out);
            return firstIndex + 1;
        }
        int nextIndex = firstIndex;
        for (int start = 0; start < end; start += lease.getConsumedByteCount()) {
            int baseIndex = nextIndex;
            RowCollector out = row -> rows.accept(baseIndex + lease.getMessageIndex(), row);
            events.handleAll(lease, lease.run(start, end, Abi.FRAMING_PREFIXED, null), null, out);
            nextIndex += lease.getConsumedMessageCount();
        }
        return nextIndex;
    }

    private static boolean exceedsChunk(byte[] message) {
        return message != null && message.length > NativeCodec.CHUNK_BYTES;
    }

    /** Writes {@code message} as {@link Abi#FRAMING_PREFIXED} requires, and returns its end. */
    private static int writeFrame(Lease lease, byte[] message, int offset) {
        int length = message == null ? 0 : message.length;
        int end = offset + Integer.BYTES + length + 1;
        MemorySegment input = lease.getInput(end);
        input.putInt(offset, length);
        if (length > 0) {
            input.put(offset + Integer.BYTES, message);
        }
        return end;
    }

    /** Copies a line without its terminator. */
    private static byte[] copyLine(byte[] bytes, int start, int end) {
        int lineFeed = bytes[end - 1] == '\n' ? end - 1 : end;
        return Arrays.copyOfRange(
                bytes, start, bytes[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed);
    }

    @Override
    public CodecMetrics statistics() {
        return metrics;
    }

    @Override
    public void close() {
        codec.close();
        if (errorHandler != null) {
            errorHandler.close();
        }
    }
}
