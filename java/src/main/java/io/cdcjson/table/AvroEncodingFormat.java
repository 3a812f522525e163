package io.cdcjson.table;

import io.cdcjson.config.AvroOptions;
import io.cdcjson.config.ConfigValidator;
import io.cdcjson.config.FlinkAvroFormats;
import io.cdcjson.config.FormatConfig;

import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** An Avro sink, which is Flink's own serializer. */
final class AvroEncodingFormat implements EncodingFormat<SerializationSchema<RowData>> {
    private final TableContext table;

    AvroEncodingFormat(TableContext table) {
        this.table = table;
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return table.config.dialect.hasEnvelope()
                ? ChangelogMode.all()
                : ChangelogMode.insertOnly();
    }

    @Override
    public SerializationSchema<RowData> createRuntimeEncoder(
            DynamicTableSink.Context context, DataType physical) {
        // The Kafka connector derives the subject only under Flink's names of the formats.
        String subject = table.findDefaultSubject((RowType) physical.getLogicalType());
        FormatConfig config = table.config.withDefault(AvroOptions.SUBJECT, subject);
        ConfigValidator.require(
                config.get(AvroOptions.SUBJECT) != null,
                "Option '%s.%s' is required for serialization",
                config.format,
                AvroOptions.SUBJECT.key());
        return table.callWithClassLoader(
                () ->
                        FlinkAvroFormats.createEncodingFormat(config)
                                .createRuntimeEncoder(context, physical));
    }
}
