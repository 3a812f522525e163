package io.cdcjson.parity.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.parity.support.DecodeResult;
import io.cdcjson.parity.support.Decoder;
import io.cdcjson.parity.support.Difference;
import io.cdcjson.parity.support.EngineRunner;
import io.cdcjson.parity.support.Rows;
import io.cdcjson.parity.support.Table;

import org.apache.flink.table.types.logical.RowType;

import java.util.function.Supplier;

/** Decodes each message with Flink's Avro format and with the jar, and fails on any difference. */
final class AvroParity {
    final Decoder jar;
    private final Table table;
    private final String writerSchemas;

    /** Null unless the table has nested fields. */
    private final Decoder nestedBinary;

    private Decoder flink;

    AvroParity(Table table, Object writerSchemas) throws Exception {
        this.table = table;
        this.writerSchemas = writerSchemas.toString();
        flink = EngineRunner.FLINK.openDecoder(table);
        jar = table.openDecoder();
        jar.metrics.assertEngine("native");
        nestedBinary = jar.hasNestedField() ? table.openNestedBinaryDecoder() : null;
        assertThat(jar.producedType).isEqualTo(flink.producedType);
    }

    long getDeferredCount() {
        return jar.metrics.getCount("deferred");
    }

    /** Also fails if Flink, and not native code, gave the rows. */
    DecodeResult checkNative(byte[] message) throws Exception {
        long decodedCount = jar.metrics.getCount("messagesDecoded");
        DecodeResult result = check(message);
        assertThat(jar.metrics.getCount("messagesDecoded") - decodedCount)
                .as(() -> "natively decoded messages\n" + formatReproducer(message))
                .isEqualTo(result.failure == null ? 1 : 0);
        return result;
    }

    DecodeResult check(byte[] message) throws Exception {
        Supplier<String> reproducer = () -> formatReproducer(message);
        long deferredCount = getDeferredCount();
        DecodeResult expected = flink.decode(message);
        DecodeResult actual = jar.decode(message);
        assertSameResult(expected, actual, reproducer);
        if (nestedBinary != null) {
            assertSameResult(expected, nestedBinary.decode(message), reproducer);
        }
        // Flink would read what it has left of this message as the start of the next.
        if (expected.failure != null || getDeferredCount() != deferredCount) {
            flink = EngineRunner.FLINK.openDecoder(table);
        }
        return actual;
    }

    private void assertSameResult(
            DecodeResult expected, DecodeResult actual, Supplier<String> reproducer) {
        RowType type = jar.producedType;
        Difference.assertSame("Results", format(expected), format(actual), reproducer);
        for (int i = 0; i < actual.rows.size(); i++) {
            assertThat(Rows.toBinary(actual.rows.get(i), type))
                    .as(reproducer)
                    .isEqualTo(Rows.toBinary(expected.rows.get(i), type));
        }
    }

    /**
     * For a number that is cut short, Avro's exception depends on its buffer's earlier contents.
     */
    private String format(DecodeResult result) {
        return result.format(jar.producedType)
                .replaceFirst("\\S+InvalidNumberEncodingException.*", "java.io.EOFException");
    }

    String decodeToString(byte[] message) throws Exception {
        return checkNative(message).format(jar.producedType);
    }

    private String formatReproducer(byte[] message) {
        return "table:   "
                + table
                + "\nwriters: "
                + writerSchemas
                + "\nmessage: "
                + Difference.format(message);
    }
}
