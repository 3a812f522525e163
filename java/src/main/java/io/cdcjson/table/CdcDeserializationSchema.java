package io.cdcjson.table;

import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.Usage;
import io.cdcjson.engine.Decoder;
import io.cdcjson.engine.EngineSelector;
import io.cdcjson.engine.flink.FlinkDecoder;
import io.cdcjson.serial.SerializedFormat;

import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.Collector;
import org.apache.flink.util.FlinkRuntimeException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Decodes one message per call and buffers none, since its offset may be checkpointed at once. */
public final class CdcDeserializationSchema implements DeserializationSchema<RowData> {
    private static final long serialVersionUID = 1L;

    private final transient DecoderSpec spec;
    private transient Decoder decoder;
    private transient boolean needsKeyCheck;

    public CdcDeserializationSchema(DecoderSpec spec) {
        this.spec = spec;
    }

    public DecoderSpec getSpec() {
        return spec;
    }

    @Override
    public void open(InitializationContext context) {
        if (decoder == null) {
            decoder = EngineSelector.openDecoder(spec);
            needsKeyCheck =
                    spec.config.hasUsage(Usage.VALUE_WITH_FLINK_JSON_KEY)
                            && !spec.config.dialect.isAvro();
            decoder.statistics()
                    .register(() -> context.getMetricGroup(), spec.config.hasUsage(Usage.KEY));
        }
    }

    @Override
    public void deserialize(byte[] message, Collector<RowData> out) throws IOException {
        if (needsKeyCheck && message != null && message.length > 0) {
            needsKeyCheck = false;
            WrappedKeyWarning.warnIfWrapped(spec.config.tableName, message);
        }
        decoder.decode(message, out);
    }

    @Override
    public RowData deserialize(byte[] message) throws IOException {
        if (spec.config.dialect.hasEnvelope()) {
            // A message may hold several rows, so this throws Flink's exception.
            return FlinkDecoder.openDeserializer(spec.config, spec.columns, List.of())
                    .deserialize(message);
        }
        List<RowData> rows = new ArrayList<>(1);
        deserialize(message, new ListCollector<>(rows));
        if (rows.size() > 1) {
            throw new FlinkRuntimeException(
                    "The message has "
                            + rows.size()
                            + " rows; call deserialize(byte[], Collector).");
        }
        return rows.isEmpty() ? null : rows.get(0);
    }

    @Override
    public boolean isEndOfStream(RowData next) {
        return false;
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return InternalTypeInfo.of(spec.producedType);
    }

    private Object writeReplace() {
        return SerializedFormat.ofDecoder(spec);
    }
}
