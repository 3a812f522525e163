package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.AvroTables.DEBEZIUM;
import static io.cdcjson.parity.avro.WriterSchema.formatEnvelope;
import static io.cdcjson.parity.avro.WriterSchema.formatRow;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Table;

import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Path;
import java.security.KeyStore;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A registry with a self-signed certificate. */
class RegistryTlsTest {
    private static final String PASSWORD = "test-password";

    @ParameterizedTest
    @ValueSource(strings = {"flink", "producer"})
    void schemaIsFetchedOnlyWithTheTrustStore(String semantics, @TempDir Path directory)
            throws Exception {
        Path keyStore = generateKeyStore(directory);
        try (LoopbackRegistry registry = new LoopbackRegistry(createServerContext(keyStore))) {
            byte[] insert =
                    new WriterSchema(registry, formatEnvelope("mysql", formatRow("id", "'int'")))
                            .encode(Changes.createInsert("id", 1));
            Table table =
                    AvroTables.create(DEBEZIUM, "id INT", registry)
                            .option("decode.semantics", semantics)
                            .option("error.handling", "skip");
            assertThat(table.openDecoder().decode(insert).failure)
                    .hasStackTraceContaining("SSLHandshakeException");

            Decoder decoder =
                    table.option("ssl.truststore.location", keyStore)
                            .option("ssl.truststore.password", PASSWORD)
                            .openDecoder();

            assertThat(decoder.decode(insert).format(decoder.producedType)).isEqualTo("+I(1)");
            decoder.metrics.assertCounters("messagesDecoded=1");
        }
    }

    private static Path generateKeyStore(Path directory) throws Exception {
        Path keyStore = directory.resolve("registry.jks");
        String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process process =
                new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=localhost",
                                "-storepass",
                                PASSWORD,
                                "-keystore",
                                keyStore.toString())
                        .redirectErrorStream(true)
                        .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return keyStore;
    }

    private static SSLContext createServerContext(Path keyStore) throws Exception {
        char[] password = PASSWORD.toCharArray();
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
