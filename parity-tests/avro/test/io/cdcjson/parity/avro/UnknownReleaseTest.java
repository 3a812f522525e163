package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.AvroTables.DEBEZIUM;
import static io.cdcjson.parity.avro.WriterSchema.formatEnvelope;
import static io.cdcjson.parity.avro.WriterSchema.formatRow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Table;

import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.io.InputStream;

/** A release of Flink's Avro jar in which a private field that the jar reads has another name. */
class UnknownReleaseTest {
    @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();

    @AutoClose
    private final TemporaryClassLoaderContext context =
            TemporaryClassLoaderContext.of(new FieldRenamingLoader());

    private final Table table = AvroTables.create(DEBEZIUM, "id INT", registry);

    @Test
    void tableFallsBackToFlink() throws Exception {
        byte[] insert =
                new WriterSchema(registry, formatEnvelope("mysql", formatRow("id", "'int'")))
                        .encode(Changes.createInsert("id", 1));

        Decoder decoder = table.openDecoder();

        decoder.metrics.assertEngine("flink");
        assertThat(decoder.decode(insert).format(decoder.producedType)).isEqualTo("+I(1)");
    }

    @Test
    void tableThatNeedsTheNativeEngineFailsWithTheCause() {
        assertThatThrownBy(table.producerSemantics()::openDecoder)
                .hasMessageContainingAll("needs the native engine", "Avro jar is not supported");
    }

    private static final class FieldRenamingLoader extends ClassLoader {
        FieldRenamingLoader() {
            super(UnknownReleaseTest.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            if (!name.startsWith("org.apache.flink.formats.avro.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }

        /** The new name has the same length, so the constant pool stays valid. */
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes =
                        new String(in.readAllBytes(), ISO_8859_1)
                                .replace("schemaCoder", "schemaCodec")
                                .getBytes(ISO_8859_1);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
