package io.cdcjson.table;

import io.cdcjson.config.AvroOptions;
import io.cdcjson.config.DialectDescriptor;

import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;

import java.util.HashSet;
import java.util.Set;

/** The Confluent Avro formats. They load without Flink's Avro jar, which a table then needs. */
public final class AvroFactories {
    private AvroFactories() {}

    private abstract static class AvroFactory extends CdcFormatFactory {
        AvroFactory(DialectDescriptor dialect) {
            super(dialect.getIdentifier());
        }

        @Override
        public Set<ConfigOption<?>> requiredOptions() {
            return Set.of(AvroOptions.URL);
        }

        @Override
        public Set<ConfigOption<?>> optionalOptions() {
            Set<ConfigOption<?>> options = new HashSet<>(super.optionalOptions());
            options.removeAll(requiredOptions());
            return options;
        }

        @Override
        public EncodingFormat<SerializationSchema<RowData>> createEncodingFormat(
                DynamicTableFactory.Context context, ReadableConfig options) {
            return new AvroEncodingFormat(new TableContext(factoryIdentifier(), context, options));
        }
    }

    public static final class Debezium extends AvroFactory {
        public Debezium() {
            super(DialectDescriptor.DEBEZIUM_AVRO);
        }
    }

    public static final class Plain extends AvroFactory {
        public Plain() {
            super(DialectDescriptor.AVRO);
        }

        @Override
        public Set<ConfigOption<?>> forwardOptions() {
            return Set.copyOf(AvroOptions.ALL);
        }
    }
}
