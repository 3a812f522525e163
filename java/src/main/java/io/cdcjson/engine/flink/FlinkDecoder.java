package io.cdcjson.engine.flink;

import io.cdcjson.RowConsumer;
import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.DialectDescriptor;
import io.cdcjson.config.FormatConfig;
import io.cdcjson.config.FormatOptions;
import io.cdcjson.engine.Decoder;
import io.cdcjson.engine.RowCollector;
import io.cdcjson.metrics.CodecMetrics;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonRowDataDeserializationSchema;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.util.Collector;
import org.apache.flink.util.Preconditions;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.flink.util.function.TriConsumer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Decodes with Flink's own deserializer, and adds the {@code operation.type} column. */
public final class FlinkDecoder implements Decoder {
    private final DecoderSpec spec;
    private final CodecMetrics metrics;
    private final TriConsumer<DecoderSpec, IOException, byte[]> failureListener;
    private final SupplierWithException<DeserializationSchema<RowData>, IOException> schema;
    private final boolean hasSchemaWrapper;
    private final int operationIndex;

    /** Null unless the table has the {@code operation.type} column. */
    private final DeserializationSchema<RowData> operationSchema;

    private boolean closed;

    /** {@code failureListener} receives each exception and its message before it is thrown. */
    public FlinkDecoder(
            DecoderSpec spec,
            CodecMetrics metrics,
            TriConsumer<DecoderSpec, IOException, byte[]> failureListener) {
        this(spec, metrics, failureListener, null);
    }

    /** Opens the decoder of deferred messages. {@code avro} is null for a JSON format. */
    public static FlinkDecoder openForDeferral(
            DecoderSpec spec, CodecMetrics metrics, FlinkAvro avro) {
        return new FlinkDecoder(spec, metrics, (failedSpec, failure, message) -> {}, avro);
    }

    private FlinkDecoder(
            DecoderSpec spec,
            CodecMetrics metrics,
            TriConsumer<DecoderSpec, IOException, byte[]> failureListener,
            FlinkAvro avro) {
        this.spec = spec;
        this.metrics = metrics;
        this.failureListener = failureListener;
        List<String> keys = new ArrayList<>(spec.metadataKeys);
        hasSchemaWrapper = spec.config.get(FormatOptions.SCHEMA_INCLUDE);
        operationIndex = spec.columns.getFieldCount() + keys.indexOf(DecoderSpec.OPERATION_TYPE);
        operationSchema = keys.remove(DecoderSpec.OPERATION_TYPE) ? openOperationSchema() : null;
        if (avro != null) {
            schema = avro::resetDeserializer;
        } else {
            DeserializationSchema<RowData> opened =
                    openDeserializer(spec.config, spec.columns, keys);
            schema = () -> opened;
        }
    }

    /** Throws Flink's exception for a column type that the table's semantics cannot read. */
    public static void validateTypes(DecoderSpec spec) {
        FormatConfig config = spec.config;
        // Under producer semantics, an Avro format reads the types that the JSON formats read.
        DialectDescriptor dialect =
                config.hasProducerSemantics() ? config.dialect.getJsonDialect() : config.dialect;
        open(dialect.createFlinkDecodingFormat(config), spec.columns);
    }

    public static DeserializationSchema<RowData> openDeserializer(
            FormatConfig config, RowType columns, List<String> metadataKeys) {
        var format = config.dialect.createFlinkDecodingFormat(config);
        if (config.dialect.hasEnvelope() && !config.dialect.isAvro()) {
            format.applyReadableMetadata(metadataKeys);
        }
        return open(format, columns);
    }

    private static DeserializationSchema<RowData> open(
            DecodingFormat<DeserializationSchema<RowData>> format, RowType columns) {
        DataType dataType = TypeConversions.fromLogicalToDataType(columns);
        return open(format.createRuntimeDecoder(ScanRuntimeProviderContext.INSTANCE, dataType));
    }

    /** None of Flink's schemas reads its context, or throws a checked exception. */
    private static DeserializationSchema<RowData> open(DeserializationSchema<RowData> schema) {
        ThrowingRunnable.unchecked(() -> schema.open(null)).run();
        return schema;
    }

    @Override
    public void decode(byte[] message, Collector<RowData> out) throws IOException {
        // Some Flink releases would treat an exception from the collector as a parse error.
        List<RowData> rows = new ArrayList<>(2);
        IOException failure = null;
        try {
            // Flink's json format may emit null for an invalid row, and relies on such an
            // exception.
            schema.get()
                    .deserialize(
                            message, (RowCollector) row -> rows.add(Objects.requireNonNull(row)));
        } catch (IOException e) {
            failure = e;
        }
        StringData operation =
                operationSchema == null || rows.isEmpty() ? null : readOperation(message);
        for (RowData row : rows) {
            out.collect(
                    operationSchema == null ? row : addOperation((GenericRowData) row, operation));
        }
        if (failure != null) {
            failureListener.accept(spec, failure, message);
            throw failure;
        }
    }

    @Override
    public void decode(List<byte[]> messages, RowConsumer rows) throws IOException {
        Preconditions.checkState(!closed, "This decoder is closed.");
        int nextIndex = 0;
        for (byte[] message : messages) {
            int index = nextIndex++;
            decode(message, (RowCollector) row -> rows.accept(index, row));
        }
    }

    private DeserializationSchema<RowData> openOperationSchema() {
        RowType envelope = createRowType(spec.config.dialect.operationKey, VarCharType.STRING_TYPE);
        RowType root = hasSchemaWrapper ? createRowType("payload", envelope) : envelope;
        return open(
                new JsonRowDataDeserializationSchema(
                        root, InternalTypeInfo.of(root), false, true, TimestampFormat.SQL));
    }

    private static RowType createRowType(String fieldName, LogicalType fieldType) {
        return new RowType(List.of(new RowType.RowField(fieldName, fieldType)));
    }

    private StringData readOperation(byte[] message) throws IOException {
        RowData root = operationSchema.deserialize(message);
        // Two Jackson parsers can disagree on invalid UTF-8, by the keys that each has seen before.
        RowData envelope = hasSchemaWrapper && root != null ? root.getRow(0, 1) : root;
        return envelope == null ? null : envelope.getString(0);
    }

    private RowData addOperation(GenericRowData row, StringData operation) {
        GenericRowData result = new GenericRowData(row.getRowKind(), row.getArity() + 1);
        for (int i = 0; i < row.getArity(); i++) {
            result.setField(i < operationIndex ? i : i + 1, row.getField(i));
        }
        result.setField(operationIndex, operation);
        return result;
    }

    @Override
    public CodecMetrics statistics() {
        return metrics;
    }

    @Override
    public void close() {
        closed = true;
    }
}
