package io.cdcjson.config;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** How a job uses the format, as far as planning shows. A job graph stores the keys. */
public enum Usage {
    /** The format of the record's key. */
    KEY("usage.key"),
    /** The format of a value whose absence is a delete. */
    UPSERT_VALUE("usage.upsert-value"),
    /** The format of a value that leaves the key's columns to Flink's {@code json} format. */
    VALUE_WITH_FLINK_JSON_KEY("usage.value-with-flink-json-key"),
    /** A format whose rows Flink copies or serializes before any operator gets them. */
    COPIED_ROWS("usage.copied-rows");

    final ConfigOption<Boolean> flag;

    Usage(String key) {
        flag = ConfigOptions.key(key).booleanType().defaultValue(false);
    }
}
