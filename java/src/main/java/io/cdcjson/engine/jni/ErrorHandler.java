package io.cdcjson.engine.jni;

import static io.cdcjson.config.FormatOptions.ERROR_MAX_COUNT;

import io.cdcjson.Count;
import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.FormatConfig;
import io.cdcjson.engine.flink.FlinkAvro;
import io.cdcjson.engine.flink.FlinkDecoder;
import io.cdcjson.engine.jni.bridge.NativeCodec;
import io.cdcjson.metrics.CodecMetrics;

import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.apache.flink.util.ExceptionUtils;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Defers a message that native code refused to Flink, and then applies {@code error.handling}. */
final class ErrorHandler {
    private final DecoderSpec validSpec;
    private final FormatConfig config;
    private final CodecMetrics metrics;
    private final ErrorHints hints;

    /** Null for a JSON format. */
    private final FlinkAvro avro;

    /** Null unless the table reports errors. */
    private final DeadLetters deadLetters;

    private FlinkDecoder flinkDecoder;
    AtomicLong skippedCount = new AtomicLong();

    ErrorHandler(DecoderSpec spec, CodecMetrics metrics, FlinkAvro avro) {
        this.avro = avro;
        this.validSpec = spec.withoutErrorMetadata();
        this.config = spec.config;
        this.metrics = metrics;
        this.hints = new ErrorHints(validSpec, avro);
        this.deadLetters = config.reportsErrors() ? new DeadLetters(spec) : null;
    }

    void handle(InvalidMessageException error, boolean isUnsupported, Collector<RowData> out)
            throws IOException {
        IOException flinkFailure = null;
        if (validSpec.mayDefer()) {
            List<RowData> rows = new ArrayList<>();
            flinkFailure = decodeWithFlink(error.input, rows);
            if (flinkFailure == null || isUnsupported) {
                record(Count.DEFERRED, error);
            }
            // Flink emits the rows before an error, but a message is skipped whole.
            if (config.failsOnErrors() || flinkFailure == null && deadLetters == null) {
                rows.forEach(out::collect);
            }
            if (flinkFailure == null) {
                return;
            }
            // Flink wraps every throwable.
            Optional<VirtualMachineError> jvmError =
                    ExceptionUtils.findThrowable(flinkFailure, VirtualMachineError.class);
            if (!config.failsOnErrors() && jvmError.isPresent()) {
                throw jvmError.get();
            }
        }
        Optional<ErrorHints.Advice> advice = hints.findAdvice(error.input);
        if (config.failsOnErrors()
                || error.needsSetting
                || advice.filter(each -> each.needsSetting).isPresent()) {
            IOException failure =
                    flinkFailure != null ? flinkFailure : new IOException(error.getMessage());
            advice.ifPresent(each -> each.attachTo(failure));
            if (flinkFailure != null) {
                ErrorHints.attachText(failure, error.getMessage());
            }
            throw failure;
        }
        if (deadLetters != null) {
            out.collect(deadLetters.createRow(error));
        } else {
            skip(error);
        }
    }

    private void skip(InvalidMessageException error) throws IOException {
        Long maxCount = config.get(ERROR_MAX_COUNT);
        if (maxCount != null && skippedCount.incrementAndGet() > maxCount) {
            String option = config.formatOption(ERROR_MAX_COUNT, maxCount);
            throw new IOException(
                    "This subtask has met more invalid messages than "
                            + option
                            + " allows. "
                            + error.getMessage());
        }
        record(Count.DROPPED, error);
    }

    private void record(Count count, InvalidMessageException error) {
        metrics.recordEvent(count, error.errorKind, error.columnId, () -> error.description);
    }

    /** Returns Flink's exception, or null. */
    private IOException decodeWithFlink(byte[] message, List<RowData> rows) {
        FlinkDecoder decoder =
                flinkDecoder != null
                        ? flinkDecoder
                        : FlinkDecoder.openForDeferral(validSpec, metrics, avro);
        // Flink's deserializer retains its last rows.
        flinkDecoder = message.length > NativeCodec.MAX_RETAINED_BYTES ? null : decoder;
        try {
            decoder.decode(message, new ListCollector<>(rows));
            return null;
        } catch (IOException e) {
            return e;
        }
    }

    void close() {
        hints.close();
    }
}
