package io.cdcjson.parity.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.parity.common.Producer;
import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Table;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real registry: Apicurio's, through its Confluent-compatible API. */
@Tag("apicurio")
class ApicurioTest {
    private Process server;
    private String url;

    @BeforeEach
    @Timeout(180)
    void startServer(@TempDir Path directory) throws Exception {
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        url = "http://localhost:" + port + "/apis/ccompat/v6";
        Path log = directory.resolve("log");
        server =
                new ProcessBuilder(
                                System.getProperty("apicurio.java"),
                                "-Dquarkus.http.host=localhost",
                                "-Dquarkus.http.port=" + port,
                                "-jar",
                                System.getProperty("apicurio.jar"))
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        while (!Files.readString(log).contains("Listening on")) {
            assertThat(server.isAlive()).as(Files.readString(log)).isTrue();
            Thread.sleep(200);
        }
    }

    @AfterEach
    void stopServer() throws InterruptedException {
        server.destroyForcibly().waitFor();
    }

    private Table createTable(String columns) {
        return new Table(Producer.DEBEZIUM, columns)
                .useFormat(AvroTables.DEBEZIUM)
                .option("url", url)
                .option("subject", "orders-value");
    }

    @Test
    void evolvingSchemasAreFetchedAndAnOutageFails() throws Exception {
        String columns = "name STRING, id BIGINT";
        byte[] first = createTable("id INT").openEncoder().schema.serialize(GenericRowData.of(1));
        byte[] second =
                createTable(columns)
                        .openEncoder()
                        .schema
                        .serialize(GenericRowData.of(StringData.fromString("Ada"), 2L));
        AvroParity parity = new AvroParity(createTable(columns), "Flink's");
        Decoder skipping = createTable(columns).option("error.handling", "skip").openDecoder();

        assertThat(parity.decodeToString(first)).isEqualTo("+I(null, 1)");
        assertThat(parity.decodeToString(second)).isEqualTo("+I('Ada', 2)");

        stopServer();
        assertThat(parity.decodeToString(first)).isEqualTo("+I(null, 1)");
        assertThat(skipping.decode(first).failure).hasRootCauseInstanceOf(ConnectException.class);
    }
}
