package io.cdcjson.parity.support;

import static java.util.stream.Collectors.toList;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.connector.file.table.factories.BulkReaderFormatFactory;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.runtime.connector.sink.SinkRuntimeProviderContext;

import java.util.List;

/** The two implementations under comparison. Each creates its codecs as a connector does. */
public enum EngineRunner {
    /** Stock Flink: its own factories, which the jar hides on the classpath. */
    FLINK {
        @Override
        public <T extends Factory> T getFactory(Class<T> factoryClass, Table table) {
            if (table.isAvro()) {
                return FactoryUtil.discoverFactory(
                        EngineRunner.class.getClassLoader(),
                        factoryClass,
                        table.getIdentifier().replace("-native", ""));
            }
            return factoryClass.cast(StockFactoryLoader.createFactory(table.producer));
        }

        @Override
        List<String> getMetadataKeys(Table table) {
            return table.getMetadataKeys().stream()
                    .filter(key -> !key.equals(OperationColumn.KEY))
                    .collect(toList());
        }

        @Override
        public BulkFormat<RowData, FileSourceSplit> createBulkFormat(Table table) {
            return new DeserializationSchemaAdapter(createDeserializer(table));
        }
    },

    /** The factory that Flink discovers for the table's identifier. */
    JAR {
        @Override
        public <T extends Factory> T getFactory(Class<T> factoryClass, Table table) {
            return FactoryUtil.discoverFactory(
                    EngineRunner.class.getClassLoader(), factoryClass, table.getIdentifier());
        }

        @Override
        List<String> getMetadataKeys(Table table) {
            return table.getMetadataKeys();
        }

        @Override
        public BulkFormat<RowData, FileSourceSplit> createBulkFormat(Table table) {
            return table.createRuntimeDecoder(
                    getFactory(BulkReaderFormatFactory.class, table)
                            .createDecodingFormat(table.createContext(), table.getFormatOptions()));
        }
    };

    public abstract <T extends Factory> T getFactory(Class<T> factoryClass, Table table);

    abstract List<String> getMetadataKeys(Table table);

    public abstract BulkFormat<RowData, FileSourceSplit> createBulkFormat(Table table);

    public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(Table table) {
        return getFactory(DeserializationFormatFactory.class, table)
                .createDecodingFormat(table.createContext(), table.getFormatOptions());
    }

    public EncodingFormat<SerializationSchema<RowData>> createEncodingFormat(Table table) {
        return getFactory(SerializationFormatFactory.class, table)
                .createEncodingFormat(table.createContext(), table.getFormatOptions());
    }

    public DeserializationSchema<RowData> createDeserializer(Table table) {
        DecodingFormat<DeserializationSchema<RowData>> format = createDecodingFormat(table);
        if (!getMetadataKeys(table).isEmpty()) {
            format.applyReadableMetadata(getMetadataKeys(table));
        }
        return table.createRuntimeDecoder(format);
    }

    public SerializationSchema<RowData> createSerializer(Table table) {
        EncodingFormat<SerializationSchema<RowData>> format = createEncodingFormat(table);
        if (table.hasOption("encode.semantics", "producer")) {
            format.applyWritableMetadata(table.getMetadataKeys());
        }
        return format.createRuntimeEncoder(
                new SinkRuntimeProviderContext(false), table.getDataType());
    }

    public Decoder openDecoder(Table table) throws Exception {
        return new Decoder(createDeserializer(table));
    }

    public Encoder openEncoder(Table table) throws Exception {
        return new Encoder(createSerializer(table));
    }

    public SplitReader createSplitReader(Table table) throws Exception {
        return new SplitReader(createBulkFormat(table.connector("filesystem")));
    }
}
