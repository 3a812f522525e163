package io.cdcjson.config;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.SerializationFormatFactory;

/**
 * Flink's own Confluent Avro formats. Their jar is optional and shades Avro, so no class of this
 * jar links to it. The thread's context class loader must find it.
 */
public final class FlinkAvroFormats {
    private static final String PACKAGE = "org.apache.flink.formats.avro.registry.confluent.";

    private FlinkAvroFormats() {}

    static DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
            FormatConfig config) {
        return ((DeserializationFormatFactory) createFactory(config))
                .createDecodingFormat(null, config.options);
    }

    public static EncodingFormat<SerializationSchema<RowData>> createEncodingFormat(
            FormatConfig config) {
        return ((SerializationFormatFactory) createFactory(config))
                .createEncodingFormat(null, config.options);
    }

    /** Returns the format without the {@code schema} option, so that it takes any row type. */
    public static DecodingFormat<DeserializationSchema<RowData>> createUntypedDecodingFormat(
            FormatConfig config) {
        Configuration options = config.options.clone();
        options.removeConfig(AvroOptions.SCHEMA);
        return ((DeserializationFormatFactory) createFactory(config))
                .createDecodingFormat(null, options);
    }

    private static Object createFactory(FormatConfig config) {
        String name =
                config.dialect.hasEnvelope()
                        ? "debezium.DebeziumAvroFormatFactory"
                        : "RegistryAvroFormatFactory";
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            return Class.forName(PACKAGE + name, true, loader).getConstructor().newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new ValidationException(
                    config.format
                            + " needs Flink's jar flink-sql-avro-confluent-registry. Put the one"
                            + " for this Flink release into lib/.",
                    e);
        }
    }
}
