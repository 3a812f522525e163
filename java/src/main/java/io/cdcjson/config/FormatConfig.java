package io.cdcjson.config;

import static io.cdcjson.config.FormatOptions.CHANGELOG_MODE;
import static io.cdcjson.config.FormatOptions.DATABASE_INCLUDE;
import static io.cdcjson.config.FormatOptions.ERROR_HANDLING;
import static io.cdcjson.config.FormatOptions.SEMANTICS;
import static io.cdcjson.config.FormatOptions.TABLE_INCLUDE;

import static org.apache.flink.formats.json.JsonFormatOptions.DECODE_JSON_PARSER_ENABLED;
import static org.apache.flink.formats.json.JsonFormatOptions.FAIL_ON_MISSING_FIELD;

import io.cdcjson.config.FormatOptions.Changelog;
import io.cdcjson.config.FormatOptions.ErrorHandling;
import io.cdcjson.config.FormatOptions.Semantics;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions.MapNullKeyMode;
import org.apache.flink.formats.json.JsonFormatOptionsUtil;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.FactoryUtil;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A table's format options, with the cluster's defaults filled in. */
public final class FormatConfig {
    public final DialectDescriptor dialect;

    /** The identifier that the table uses, which is the prefix of its options. */
    public final String format;

    public final String tableName;
    final Configuration options = new Configuration();
    private final String libraryDirectory;

    /** Takes the dialect from {@code format}, and rejects values that cannot be parsed. */
    public FormatConfig(
            String format, String tableName, ReadableConfig tableOptions, ReadableConfig cluster) {
        this.dialect = DialectDescriptor.find(format).orElseThrow();
        this.format = format;
        this.tableName = tableName;
        this.libraryDirectory = cluster.get(FormatOptions.LIBRARY_DIR);
        Set<ConfigOption<?>> required = dialect.isAvro() ? Set.of(AvroOptions.URL) : Set.of();
        FactoryUtil.validateFactoryOptions(required, dialect.getOptions(), tableOptions);
        // No CDC format has this option, but Flink's validation reads it.
        tableOptions
                .getOptional(FAIL_ON_MISSING_FIELD)
                .ifPresent(value -> options.set(FAIL_ON_MISSING_FIELD, value));
        for (ConfigOption<?> option : FormatOptions.CLUSTER_WIDE) {
            copyClusterDefault(option, cluster);
        }
        for (ConfigOption<?> option : dialect.getOptions()) {
            tableOptions.getOptional(option).ifPresent(value -> setOption(option.key(), value));
        }
        ConfigValidator.rejectOtherDialectsOptions(this, tableOptions);
    }

    /** The inverse of {@link #toMap}. */
    public static FormatConfig fromMap(String format, String tableName, Map<String, String> map) {
        Configuration merged = Configuration.fromMap(map);
        FormatConfig config = new FormatConfig(format, tableName, merged, merged);
        Stream.of(Usage.values())
                .filter(usage -> merged.get(usage.flag))
                .forEach(usage -> config.options.set(usage.flag, true));
        return config;
    }

    /** Returns a copy that has these usages too. */
    public FormatConfig withUsages(Set<Usage> usages) {
        Map<String, String> map = toMap();
        usages.forEach(usage -> map.put(usage.flag.key(), "true"));
        return fromMap(format, tableName, map);
    }

    /**
     * Returns a copy in which {@code option} has {@code value}, unless it is set or that is null.
     */
    public FormatConfig withDefault(ConfigOption<String> option, String value) {
        Map<String, String> map = toMap();
        map.computeIfAbsent(option.key(), key -> value);
        return fromMap(format, tableName, map);
    }

    public boolean hasUsage(Usage usage) {
        return options.get(usage.flag);
    }

    /** A map has a key for each of its entries, whose values then need no escapes. */
    private void setOption(String key, Object value) {
        if (value instanceof Map) {
            ((Map<?, ?>) value).forEach((name, entry) -> setOption(key + "." + name, entry));
        } else {
            options.setString(key, value.toString());
        }
    }

    private void copyClusterDefault(ConfigOption<?> option, ReadableConfig cluster) {
        String key = FormatOptions.CLUSTER_PREFIX + option.key();
        cluster.getOptional(ConfigOptions.key(key).stringType().noDefaultValue())
                .ifPresent(value -> options.setString(option.key(), value));
        try {
            options.get(option);
        } catch (IllegalArgumentException e) {
            throw new ValidationException(
                    String.format("Invalid value for '%s' in Flink's configuration.", key), e);
        }
    }

    public <T> T get(ConfigOption<T> option) {
        return options.get(option);
    }

    public boolean hasProducerSemantics() {
        return get(SEMANTICS) == Semantics.PRODUCER;
    }

    public boolean encodesAsProducer() {
        return get(FormatOptions.ENCODE_SEMANTICS) == Semantics.PRODUCER;
    }

    /** Returns the option in use with which a sink cannot fall back. */
    public Optional<String> findNativeOnlySinkOption() {
        return encodesAsProducer()
                ? Optional.of(formatOption(FormatOptions.ENCODE_SEMANTICS, Semantics.PRODUCER))
                : Optional.empty();
    }

    /** Whether the results are those of the streaming parser of Flink's {@code json} format. */
    public boolean usesStreamingParser() {
        return dialect == DialectDescriptor.JSON
                && !hasProducerSemantics()
                && get(DECODE_JSON_PARSER_ENABLED);
    }

    public TimestampFormat getTimestampFormat() {
        return JsonFormatOptionsUtil.getTimestampFormat(options);
    }

    public MapNullKeyMode getMapNullKeyMode() {
        return JsonFormatOptionsUtil.getMapNullKeyMode(options);
    }

    /** Returns null if the option is not set. */
    public Pattern getPattern(ConfigOption<String> option) {
        return options.getOptional(option).map(Pattern::compile).orElse(null);
    }

    /** Returns null if the option is not set. */
    public ZoneId getServerTimeZone() {
        return options.getOptional(FormatOptions.SERVER_TIME_ZONE).map(ZoneId::of).orElse(null);
    }

    /** The default is that of the machine that runs the task. */
    public String getLibraryDirectory() {
        return libraryDirectory != null ? libraryDirectory : System.getProperty("java.io.tmpdir");
    }

    public boolean reportsErrors() {
        return get(ERROR_HANDLING) == ErrorHandling.REPORT;
    }

    public boolean failsOnErrors() {
        return get(ERROR_HANDLING) == ErrorHandling.FAIL;
    }

    /** Returns an option in use that Flink lacks. Such a table cannot fall back. */
    public Optional<String> findNativeOnlyOption() {
        return findOptionThatChangesRows()
                .or(
                        () ->
                                failsOnErrors()
                                        ? Optional.empty()
                                        : Optional.of(
                                                formatOption(ERROR_HANDLING, get(ERROR_HANDLING))));
    }

    /**
     * Whether Flink's deserializer gives the same rows for a valid message. Its Avro deserializer
     * reports a registry failure as it does an invalid message, so no table that skips may use it.
     */
    boolean mayDefer() {
        return (dialect.isAvro() ? findNativeOnlyOption() : findOptionThatChangesRows()).isEmpty();
    }

    private Optional<String> findOptionThatChangesRows() {
        if (hasProducerSemantics()) {
            return Optional.of(formatOption(SEMANTICS, Semantics.PRODUCER));
        }
        if (get(CHANGELOG_MODE) != Changelog.ALL) {
            return Optional.of(formatOption(CHANGELOG_MODE, get(CHANGELOG_MODE)));
        }
        return dialect.hasIncludeOptionsInFlink() ? Optional.empty() : findIncludeOption();
    }

    public Optional<String> findIncludeOption() {
        return Stream.of(DATABASE_INCLUDE, TABLE_INCLUDE)
                .filter(options::contains)
                .findFirst()
                .map(option -> formatOption(option, get(option)));
    }

    /** Formats an option as in a WITH clause. */
    public String formatOption(ConfigOption<?> option, Object value) {
        Object text = value instanceof Enum ? FormatOptions.toOptionValue((Enum<?>) value) : value;
        return String.format("'%s.%s' = '%s'", format, option.key(), text);
    }

    /** Returns the options and cluster settings under their documented keys, and the usages. */
    public Map<String, String> toMap() {
        Map<String, String> map = new HashMap<>(options.toMap());
        if (libraryDirectory != null) {
            map.put(FormatOptions.LIBRARY_DIR.key(), libraryDirectory);
        }
        return map;
    }
}
