package io.cdcjson.table;

import io.cdcjson.config.ConfigValidator;
import io.cdcjson.config.FormatConfig;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.format.ProjectableDecodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.SerializationFormatFactory;

/** The format for connectors that pass one record at a time. */
public abstract class CdcFormatFactory extends DialectFactory
        implements DeserializationFormatFactory, SerializationFormatFactory {
    protected CdcFormatFactory(String identifier) {
        super(identifier);
    }

    @Override
    public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
            DynamicTableFactory.Context context, ReadableConfig options) {
        TableContext table = new TableContext(factoryIdentifier(), context, options);
        FormatConfig config = table.config;
        ConfigValidator.validateFlinkDecodingOptions(config);
        var flinkFormat =
                table.callWithClassLoader(() -> config.dialect.createFlinkDecodingFormat(config));
        // Which messages are skipped or reported must not depend on the columns that a query reads.
        return config.failsOnErrors() && flinkFormat instanceof ProjectableDecodingFormat
                ? new CdcDecodingFormat.Projectable(table)
                : new CdcDecodingFormat(table);
    }

    @Override
    public EncodingFormat<SerializationSchema<RowData>> createEncodingFormat(
            DynamicTableFactory.Context context, ReadableConfig options) {
        return new CdcEncodingFormat(new TableContext(factoryIdentifier(), context, options));
    }
}
