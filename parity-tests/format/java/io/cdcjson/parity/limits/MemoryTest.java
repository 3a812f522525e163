package io.cdcjson.parity.limits;

import static io.cdcjson.parity.common.Producer.DEBEZIUM;
import static io.cdcjson.parity.support.Decoder.toJsonBytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Encoder;
import io.cdcjson.parity.support.EngineRunner;
import io.cdcjson.parity.support.Table;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A format is never closed, so a codec must be small and must free its native memory. */
@Tag("limits")
@Tag("memory")
@EnabledOnOs(OS.LINUX)
class MemoryTest {
    private static final long IDLE_LIMIT_BYTES = 256 << 10;

    /** Growth allowed for the JIT compiler and the allocator. */
    private static final long TOLERANCE_BYTES = 24 << 20;

    private static final String COLUMNS =
            "id INT, name STRING, total DECIMAL(10, 2), tags ARRAY<STRING>";

    private final Table table = new Table(DEBEZIUM, COLUMNS).lenient(true);
    private DeserializationSchema<RowData> deserializer =
            EngineRunner.JAR.createDeserializer(table);
    private SerializationSchema<RowData> serializer = EngineRunner.JAR.createSerializer(table);
    private final byte[] smallMessage =
            toJsonBytes(DEBEZIUM.buildInsert("{'id':1,'name':'a name','total':1.5}"));

    /** A decoder and an encoder that have each handled this message. */
    private List<Object> createUsedCodecs(byte[] message) throws Exception {
        Decoder decoder = new Decoder(deserializer);
        Encoder encoder = new Encoder(serializer);
        decoder.decode(message, encoder.schema::serialize);
        decoder.metrics.assertEngine("native");
        assertThat(encoder.metrics.getCount("rowsEncoded")).isEqualTo(1);
        return List.of(decoder, encoder);
    }

    private long measureRetainedBytes(int pairCount, byte[] message) throws Exception {
        createUsedCodecs(message);
        List<Object> retained = new ArrayList<>();
        long before = Memory.measureUsedBytes();
        while (retained.size() < pairCount) {
            retained.add(createUsedCodecs(message));
        }
        long growth = Memory.measureUsedBytes() - before;
        Reference.reachabilityFence(retained);
        return growth;
    }

    @Test
    void idleCodecStaysUnderMemoryLimit() throws Exception {
        assertThat(measureRetainedBytes(1000, smallMessage)).isLessThan(2000 * IDLE_LIMIT_BYTES);
    }

    @Test
    void idleCodecWith300ColumnsStaysUnderMemoryLimit() throws Exception {
        List<String> names = IntStream.range(0, 300).mapToObj(i -> "column_" + i).collect(toList());
        Table wide = new Table(DEBEZIUM, String.join(" STRING, ", names) + " STRING");
        deserializer = EngineRunner.JAR.createDeserializer(wide);
        serializer = EngineRunner.JAR.createSerializer(wide);
        String row = "{'" + String.join("':'some text','", names) + "':null}";

        assertThat(measureRetainedBytes(300, toJsonBytes(DEBEZIUM.buildInsert(row))))
                .isLessThan(600 * IDLE_LIMIT_BYTES);
    }

    @Test
    void codecKeepsNoEmbeddedSchema() throws Exception {
        deserializer = EngineRunner.JAR.createDeserializer(table.producerSemantics());
        String message =
                String.format(
                        "{'schema':{'name':'%s'},'payload':%s}",
                        "x".repeat(900_000), DEBEZIUM.buildInsert("{'id':1}"));

        assertThat(measureRetainedBytes(200, toJsonBytes(message)))
                .isLessThan(400 * IDLE_LIMIT_BYTES);
    }

    /** Flink's decoder takes a message with a hexadecimal float. */
    @ParameterizedTest
    @ValueSource(strings = {"1", "'0x1p3'"})
    void codecReleasesBuffersAfterHugeMessage(String weight) throws Exception {
        deserializer =
                EngineRunner.JAR.createDeserializer(
                        new Table(DEBEZIUM, COLUMNS + ", weight DOUBLE"));
        String tags =
                String.join(",", Collections.nCopies(500_000, "'" + "x".repeat(100) + "\\n'"));

        assertThat(
                        measureRetainedBytes(
                                4,
                                toJsonBytes(
                                        DEBEZIUM.buildInsert(
                                                "{'tags':["
                                                        + tags
                                                        + "],'weight':"
                                                        + weight
                                                        + "}"))))
                .isLessThan(8 * IDLE_LIMIT_BYTES + TOLERANCE_BYTES);
    }

    @Test
    void noLeakAfter10ThousandUnreachableCodecs() throws Exception {
        assertNoLeak(5, this::dropCodecs);
    }

    @Test
    @Tag("slow")
    void noLeakAfter100ThousandUnreachableCodecs() throws Exception {
        assertNoLeak(50, this::dropCodecs);
    }

    @Test
    void noLeakAfter2MillionMessages() throws Exception {
        assertNoLeakOverMessages(2);
    }

    @Test
    @Tag("slow")
    void noLeakAfter100MillionMessages() throws Exception {
        assertNoLeakOverMessages(100);
    }

    private void dropCodecs() throws Exception {
        for (int pair = 0; pair < 1000; pair++) {
            createUsedCodecs(smallMessage);
        }
        System.gc();
    }

    /** Every message has a table name and a key never seen before, for the caches to keep. */
    private void assertNoLeakOverMessages(int millions) throws Exception {
        Decoder decoder = EngineRunner.JAR.openDecoder(table.option("table.include", "t\\d*[0-8]"));
        Encoder encoder = new Encoder(serializer);
        AtomicLong sent = new AtomicLong();
        assertNoLeak(
                millions,
                () -> {
                    for (int i = 0; i < 1_000_000; i++) {
                        long id = sent.incrementAndGet();
                        String message =
                                "{\"after\":{\"id\":"
                                        + id
                                        + ",\"k"
                                        + id
                                        + "\":1,\"total\":\"bad\"},\"source\":{\"table\":\"t"
                                        + id
                                        + "\"},\"op\":\"c\"}";
                        decoder.decode(message.getBytes(UTF_8), encoder.schema::serialize);
                    }
                });
        assertThat(encoder.metrics.getCount("rowsEncoded")).isEqualTo(sent.get() / 10 * 9);
    }

    private static void assertNoLeak(int rounds, Executable round) throws Exception {
        assertDoesNotThrow(round, "warming up");
        assertDoesNotThrow(round, "warming up");
        long before = Memory.measureUsedBytes();
        for (int i = 0; i < rounds; i++) {
            assertDoesNotThrow(round);
        }
        assertThat(Memory.measureUsedBytes() - before).isLessThan(TOLERANCE_BYTES);
    }
}
