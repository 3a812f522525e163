package io.cdcjson.engine.jni;

import static io.cdcjson.config.FormatOptions.SEMANTICS;

import io.cdcjson.Count;
import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.FormatConfig;
import io.cdcjson.config.FormatOptions.Semantics;
import io.cdcjson.engine.diagnosis.DriftMonitor;
import io.cdcjson.engine.diagnosis.MessageInspector;
import io.cdcjson.engine.diagnosis.MessageText;
import io.cdcjson.engine.jni.bridge.Abi;
import io.cdcjson.engine.jni.bridge.Lease;
import io.cdcjson.engine.jni.row.ColumnType;
import io.cdcjson.engine.jni.row.RowOutputReader;
import io.cdcjson.metrics.CodecMetrics;

import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the native decoder's events into rows, metrics and errors. */
final class DecodeEventHandler {
    private static final int MAX_LISTED_KEYS = 50;

    private final FormatConfig config;
    private final ColumnType rowType;
    private final RowOutputReader rows;
    private final CodecMetrics metrics;
    private final DriftMonitor drift;
    private final MessageInspector inspector;

    /** Null in a probe, which throws {@link InvalidMessageException} as it is. */
    private final ErrorHandler errorHandler;

    private final boolean discardsRows;

    DecodeEventHandler(
            DecoderSpec spec,
            ColumnType rowType,
            CodecMetrics metrics,
            ErrorHandler errorHandler,
            MessageInspector inspector) {
        this.inspector = inspector;
        this.config = spec.config;
        this.rowType = rowType;
        this.rows = new RowOutputReader(rowType, spec::allowsBinaryValue);
        this.metrics = metrics;
        this.drift = new DriftMonitor(spec, metrics);
        this.errorHandler = errorHandler;
        this.discardsRows = errorHandler != null && config.reportsErrors();
    }

    /** {@code message} is the whole input of the last run, or null if that was framed. */
    void handleAll(Lease lease, int eventCount, byte[] message, Collector<RowData> out)
            throws IOException {
        metrics.increment(Count.MESSAGES_DECODED, lease.getHandledMessageCount());
        for (int i = 0; i < eventCount; i++) {
            int event = lease.nextEvent();
            if (event > Abi.EVENT_NON_COMPACT_ROW) {
                handleNonRowEvent(lease, event, message, out);
            } else if (!discardsRows) {
                out.collect(rows.read(lease, event));
            }
        }
    }

    private void handleNonRowEvent(Lease lease, int event, byte[] message, Collector<RowData> out)
            throws IOException {
        if (event == Abi.EVENT_NULLED) {
            recordError(Count.FIELDS_NULLED, lease);
        } else if (event == Abi.EVENT_DROPPED) {
            recordError(Count.DROPPED, lease);
        } else if (event == Abi.EVENT_FILTERED) {
            metrics.recordEvent(
                    Count.FILTERED, 0, 0, () -> "the include options exclude the table");
        } else if (event == Abi.EVENT_SKIPPED) {
            metrics.recordEvent(Count.SKIPPED, 0, 0, () -> "the message changes no row");
        } else if (event == Abi.EVENT_DEFERRED || event == Abi.EVENT_FAILED) {
            byte[] input = message != null ? message : lease.copyInput();
            var error =
                    new InvalidMessageException(
                            config, rowType, lease, input, describeError(lease), inspector);
            if (errorHandler == null) {
                throw error;
            }
            errorHandler.handle(error, event == Abi.EVENT_DEFERRED, out);
        } else if (event == Abi.EVENT_MISREAD) {
            recordMisread(lease);
        } else if (event == Abi.EVENT_COLUMNS_MISSING) {
            drift.countMissing(lease.getSize());
        } else if (event == Abi.EVENT_KEYS_CHANGED) {
            drift.inspect(
                    inspector.listKeys(
                            message != null ? message : lease.copyInput(), lease.getErrorOffset()));
        } else {
            throw new IllegalStateException("Unknown event kind " + event + ".");
        }
    }

    private void recordError(Count count, Lease lease) {
        metrics.recordEvent(
                count, lease.getErrorKind(), lease.getColumnId(), () -> describeError(lease));
    }

    private void recordMisread(Lease lease) {
        metrics.recordEvent(
                Count.MISREADS,
                lease.getErrorKind(),
                lease.getColumnId(),
                () ->
                        describeError(lease)
                                + "; "
                                + config.formatOption(SEMANTICS, Semantics.PRODUCER)
                                + " gives the source's value or an error");
    }

    private String describeError(Lease lease) {
        int id = lease.getColumnId();
        String text = lease.getErrorText().replace("{format}", config.format);
        if (text.contains("{keys}")) {
            List<String> keys = inspector.listKeys(lease.copyInput(), lease.getErrorOffset());
            Stream<String> first =
                    keys.stream().limit(MAX_LISTED_KEYS).map(MessageText::toPrintable);
            String end = keys.size() > MAX_LISTED_KEYS ? ", ...]" : "]";
            text = text.replace("{keys}", first.collect(Collectors.joining(", ", "[", end)));
        }
        return id == Abi.NO_COLUMN ? text : "column " + rowType.describeColumn(id) + ": " + text;
    }
}
