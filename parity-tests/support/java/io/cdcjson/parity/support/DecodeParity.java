package io.cdcjson.parity.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.StringUtils;

import java.util.Arrays;
import java.util.function.Supplier;

/** Decodes each message with Flink and with the jar, and fails on any difference. */
public final class DecodeParity {
    public final Decoder jar;
    private final Table table;
    private final Decoder flink;
    private final OperationColumn operation;

    /** The same table with binary nested values; null unless it has nested fields. */
    private final Decoder nestedBinary;

    private Runnable recheckPrevious = () -> {};
    private byte[] previous;

    /** For a table that the native engine must run. */
    public DecodeParity(Table table) throws Exception {
        this(table, "native");
    }

    public DecodeParity(Table table, String expectedEngine) throws Exception {
        this.table = table;
        flink = EngineRunner.FLINK.openDecoder(table);
        jar = EngineRunner.JAR.openDecoder(table);
        jar.metrics.assertEngine(expectedEngine);
        operation =
                table.getMetadataKeys().contains(OperationColumn.KEY)
                        ? new OperationColumn(table)
                        : null;
        assertThat(jar.producedType)
                .isEqualTo(
                        operation == null
                                ? flink.producedType
                                : operation.addTo(flink.producedType));
        nestedBinary =
                expectedEngine.equals("native") && jar.hasNestedField()
                        ? table.openNestedBinaryDecoder()
                        : null;
    }

    /** The result of both engines for a single-quoted message, which must not be deferred. */
    public String decodeToString(String message) {
        return checkNative(Decoder.toJsonBytes(message)).format(jar.producedType);
    }

    public void assertDecodes(String message, String expectedRows) {
        assertThat(decodeToString(message)).as(message).isEqualTo(expectedRows);
    }

    /** Also fails if native code deferred the message to Flink. */
    public DecodeResult checkNative(byte[] message) {
        long deferred = jar.metrics.getCount("deferred");
        long decoded = jar.metrics.getCount("messagesDecoded");
        DecodeResult result = check(message);
        boolean uncounted =
                !result.rows.isEmpty() && jar.metrics.getCount("messagesDecoded") != decoded + 1;
        if (uncounted || jar.metrics.getCount("deferred") != deferred) {
            throw new AssertionError("Not decoded natively\n" + formatReproducer(message, null));
        }
        return result;
    }

    /** Checks the message, and returns whether it was deferred to Flink. */
    public boolean checkDeferred(byte[] message) {
        long deferred = jar.metrics.getCount("deferred");
        check(message);
        return jar.metrics.getCount("deferred") != deferred;
    }

    public DecodeResult check(byte[] message) {
        byte[] previousMessage = previous;
        Supplier<String> reproducer = () -> formatReproducer(message, previousMessage);
        DecodeResult actual = jar.decode(message == null ? null : message.clone());
        DecodeResult expected = decodeExpected(message);
        // Decoding this message must not modify the rows of the previous one.
        recheckPrevious.run();
        RowType type = jar.producedType;
        String expectedText = expected.format(type);
        Difference.assertSame("Results", expectedText, actual.format(type), reproducer);
        recheckPrevious =
                () ->
                        Difference.assertSame(
                                "Rows read after the next message",
                                expectedText,
                                actual.format(type),
                                reproducer);
        for (int i = 0; i < actual.rows.size(); i++) {
            checkRowClass(actual.rows.get(i), hasGenericValues(), reproducer);
            checkLayout(expected.rows.get(i), actual.rows.get(i), reproducer);
        }
        if (nestedBinary != null) {
            DecodeResult binary = nestedBinary.decode(message == null ? null : message.clone());
            Difference.assertSame("Binary results", expectedText, binary.format(type), reproducer);
            for (int i = 0; i < binary.rows.size(); i++) {
                checkRowClass(binary.rows.get(i), false, reproducer);
                checkLayout(expected.rows.get(i), binary.rows.get(i), reproducer);
            }
        }
        previous = message;
        return actual;
    }

    private DecodeResult decodeExpected(byte[] message) {
        DecodeResult decoded = flink.decode(message);
        return operation == null ? decoded : operation.addTo(decoded, flink.producedType, message);
    }

    /** By default, only a MAP of the nested types may be binary. */
    private boolean hasGenericValues() {
        return !table.hasOption("decode.nested-values", "binary")
                && jar.producedType.getChildren().stream()
                        .anyMatch(
                                type ->
                                        type.isAnyOf(
                                                LogicalTypeRoot.ROW,
                                                LogicalTypeRoot.ARRAY,
                                                LogicalTypeRoot.MULTISET));
    }

    private void checkRowClass(
            RowData actual, boolean hasGenericValues, Supplier<String> reproducer) {
        if ((!table.acceptsBinaryRows() || hasGenericValues)
                && !(actual instanceof GenericRowData)) {
            throw new AssertionError(
                    "A connector or a function would fail to cast "
                            + actual.getClass()
                            + "\n"
                            + reproducer.get());
        }
    }

    private void checkLayout(RowData expected, RowData actual, Supplier<String> reproducer) {
        byte[] flinkBytes = Rows.toBinary(expected, jar.producedType);
        byte[] jarBytes = Rows.toBinary(actual, jar.producedType);
        if (!Arrays.equals(flinkBytes, jarBytes)) {
            Difference.assertSame(
                    "Binary rows",
                    StringUtils.byteToHexString(flinkBytes),
                    StringUtils.byteToHexString(jarBytes),
                    reproducer);
        }
    }

    private String formatReproducer(byte[] message, byte[] previousMessage) {
        return "table:   "
                + table
                + (previousMessage == null
                        ? ""
                        : "\nafter:   " + Difference.format(previousMessage))
                + "\nmessage: "
                + Difference.format(message);
    }
}
