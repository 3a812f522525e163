package io.cdcjson.job;

import static org.apache.flink.util.Preconditions.checkState;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdcjson.BatchDecoder;
import io.cdcjson.CdcJson;
import io.cdcjson.Count;
import io.cdcjson.Dialect;

import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Fails unless the fat jar has the factories of both jars, and a native library that works. */
public final class FatJarCheck {
    private FatJarCheck() {}

    public static void main(String[] arguments) throws IOException {
        for (String format : List.of("debezium-json", "debezium-json-native")) {
            FactoryUtil.discoverFactory(
                    FatJarCheck.class.getClassLoader(), DeserializationFormatFactory.class, format);
        }

        CdcJson table =
                CdcJson.of(Dialect.DEBEZIUM, RowType.of(new IntType()), Map.of("engine", "native"));
        byte[] message = "{\"op\":\"c\",\"after\":{\"f0\":7}}".getBytes(UTF_8);
        List<Integer> values = new ArrayList<>();
        try (BatchDecoder decoder = table.openDecoder()) {
            decoder.decode(List.of(message), (messageIndex, row) -> values.add(row.getInt(0)));
            long decodedCount = decoder.statistics().count(Count.MESSAGES_DECODED);
            checkState(decodedCount == 1, "messagesDecoded is %s, expected 1", decodedCount);
        }
        checkState(values.equals(List.of(7)), "decoded %s, expected [7]", values);
        System.out.println("The fat jar decodes with the native engine.");
    }
}
