package io.cdcjson.parity.avro;

import io.cdcjson.parity.common.ChangeEvent;
import io.cdcjson.parity.common.JsonObject;
import io.cdcjson.parity.common.Producer;

import java.time.Instant;

/** Debezium's envelopes, as {@link WriterSchema#encode} takes them. */
final class Changes {
    private Changes() {}

    static JsonObject create(String table, JsonObject before, JsonObject after) {
        Instant time = Instant.parse("2024-03-15T10:20:30Z");
        return new ChangeEvent("shop", table, "id", 0, time, before, after)
                .toEnvelope(Producer.DEBEZIUM);
    }

    static JsonObject createUpdate(JsonObject before, JsonObject after) {
        return create("orders", before, after);
    }

    static JsonObject createInsert(Object... keysAndValues) {
        return createUpdate(null, JsonObject.of(keysAndValues));
    }
}
