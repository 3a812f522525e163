package io.cdcjson.engine.flink;

import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.FlinkAvroFormats;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.util.ExceptionUtils;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Flink's Avro deserializer of a table, and the parts of it that the native engine uses: its
 * registry client and its reader schema. Flink has no accessors for them, so this reads its fields.
 */
public final class FlinkAvro {
    private static final int HEADER_BYTES = 5;

    private final boolean hasEnvelope;
    private final DeserializationSchema<RowData> deserializer;

    /** Flink's {@code RegistryAvroDeserializationSchema}. */
    private final Object recordDeserializer;

    private final Object schemaCoder;
    private final Method readSchema;
    private final Method applyAliases;
    private final Field binaryDecoder;

    /** Null under producer semantics. */
    private final Object readerSchema;

    /** Throws if this release of Flink's jar is not built as the native engine assumes. */
    public FlinkAvro(DecoderSpec spec) throws ReflectiveOperationException {
        hasEnvelope = spec.config.dialect.hasEnvelope();
        boolean hasReader = !spec.config.hasProducerSemantics();
        // Producer semantics need only the client, and read types that Flink's format refuses.
        deserializer =
                hasReader
                        ? FlinkDecoder.openDeserializer(spec.config, spec.columns, List.of())
                        : FlinkAvroFormats.createUntypedDecodingFormat(spec.config)
                                .createRuntimeDecoder(
                                        ScanRuntimeProviderContext.INSTANCE,
                                        DataTypes.ROW(DataTypes.INT()).notNull());
        Object rows = hasEnvelope ? readField(deserializer, "avroDeserializer") : deserializer;
        recordDeserializer = readField(rows, "nestedSchema");
        schemaCoder = readField(recordDeserializer, "schemaCoder");
        readerSchema = hasReader ? readField(recordDeserializer, "reader") : null;
        binaryDecoder = findField(recordDeserializer.getClass(), "decoder");
        readSchema = schemaCoder.getClass().getMethod("readSchema", InputStream.class);
        Class<?> schemaClass = readSchema.getReturnType();
        applyAliases = schemaClass.getMethod("applyAliases", schemaClass, schemaClass);
        checkTextHashCode(schemaClass);
    }

    /** The order of a map's entries depends on it. */
    private static void checkTextHashCode(Class<?> schemaClass)
            throws ReflectiveOperationException {
        String name = schemaClass.getPackageName() + ".util.Utf8";
        Class<?> textClass = Class.forName(name, true, schemaClass.getClassLoader());
        Object text = textClass.getConstructor(String.class).newInstance("key");
        if (text.hashCode() != "key".hashCode()) {
            throw new ReflectiveOperationException(name + " has an unknown hash function");
        }
    }

    private static Object readField(Object target, String name)
            throws ReflectiveOperationException {
        Object value = findField(target.getClass(), name).get(target);
        if (value == null) {
            throw new NoSuchFieldException(name + " is null");
        }
        return value;
    }

    private static Field findField(Class<?> type, String name) throws NoSuchFieldException {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new NoSuchFieldException(type.getName() + "." + name);
    }

    /** Returns null under producer semantics. */
    public String getReaderSchema() {
        return readerSchema == null ? null : readerSchema.toString();
    }

    /**
     * Returns the schema with this id as Avro prints it, with the reader's aliases applied. Flink's
     * client caches it.
     *
     * @throws IOException as Flink's deserializer does, if the registry does not give the schema
     */
    public String fetchWriterSchema(int schemaId) throws IOException {
        byte[] header = ByteBuffer.allocate(HEADER_BYTES).put((byte) 0).putInt(schemaId).array();
        try {
            Object schema = readSchema.invoke(schemaCoder, new ByteArrayInputStream(header));
            // Avro's datum reader applies them, and then its resolver does so again.
            for (int i = 0; i < 2 && readerSchema != null; i++) {
                schema = applyAliases.invoke(null, schema, readerSchema);
            }
            return schema.toString();
        } catch (ReflectiveOperationException | RuntimeException e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            ExceptionUtils.rethrowIfFatalErrorOrOOM(cause);
            IOException failure = new IOException("Failed to deserialize Avro record.", cause);
            throw hasEnvelope
                    ? new IOException("Can't deserialize Debezium Avro message.", failure)
                    : failure;
        }
    }

    /**
     * Returns Flink's deserializer, ready for one message. Its decoder buffers what the last
     * message had beyond its value or its error, and would read that as the start of the next.
     */
    DeserializationSchema<RowData> resetDeserializer() throws IOException {
        try {
            Object decoder = binaryDecoder.get(recordDeserializer);
            if (decoder != null) {
                Object input = decoder.getClass().getMethod("inputStream").invoke(decoder);
                ((InputStream) input).skip(Long.MAX_VALUE / 2);
            }
            return deserializer;
        } catch (ReflectiveOperationException e) {
            throw new IOException("Cannot reset Flink's Avro decoder.", e);
        }
    }
}
