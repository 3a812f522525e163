package io.cdcjson.config;

import static org.apache.flink.configuration.ConfigOptions.key;

import org.apache.flink.configuration.ConfigOption;

import java.util.List;

/**
 * The options of Flink's Confluent Avro formats. They are declared again, because a factory must
 * list its options even where Flink's Avro jar is absent.
 */
public final class AvroOptions {
    public static final ConfigOption<String> URL = createRegistryOption("url");
    public static final ConfigOption<String> SUBJECT = createRegistryOption("subject");
    public static final ConfigOption<String> SCHEMA = createRegistryOption("schema");

    public static final List<ConfigOption<?>> ALL =
            List.of(
                    URL,
                    SUBJECT,
                    SCHEMA,
                    key("properties").mapType().noDefaultValue(),
                    createTextOption("ssl.keystore.location"),
                    createTextOption("ssl.keystore.password"),
                    createTextOption("ssl.truststore.location"),
                    createTextOption("ssl.truststore.password"),
                    createTextOption("basic-auth.credentials-source"),
                    createTextOption("basic-auth.user-info"),
                    createTextOption("bearer-auth.credentials-source"),
                    createTextOption("bearer-auth.token"));

    private AvroOptions() {}

    private static ConfigOption<String> createTextOption(String name) {
        return key(name).stringType().noDefaultValue();
    }

    private static ConfigOption<String> createRegistryOption(String name) {
        return createTextOption(name).withFallbackKeys("schema-registry." + name);
    }
}
