package io.cdcjson.config;

import static org.apache.flink.configuration.ConfigOptions.key;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.canal.CanalJsonFormatOptions;
import org.apache.flink.formats.json.debezium.DebeziumJsonFormatOptions;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The options that Flink's formats have, and those that this jar adds. */
public final class FormatOptions {
    public enum Engine {
        AUTO,
        NATIVE,
        FLINK
    }

    public enum Semantics {
        FLINK,
        PRODUCER
    }

    public enum Changelog {
        ALL,
        UPSERT,
        APPEND
    }

    public enum TimePrecision {
        ADAPTIVE,
        ADAPTIVE_TIME_MICROSECONDS,
        CONNECT,
        MICROSECONDS,
        NANOSECONDS,
        ISOSTRING,
        STRUCTURED
    }

    public enum DecimalHandling {
        PRECISE,
        STRING,
        DOUBLE
    }

    public enum BinaryHandling {
        BYTES,
        BASE64,
        BASE64_URL_SAFE,
        HEX;

        /** Flink parses an option by this text. */
        @Override
        public String toString() {
            return toOptionValue(this).replace('_', '-');
        }
    }

    public enum MissingColumnHandling {
        FAIL,
        NULL
    }

    public enum ErrorHandling {
        FAIL,
        SKIP,
        REPORT
    }

    public enum TruncateHandling {
        FAIL,
        SKIP
    }

    public enum NestedValues {
        GENERIC,
        BINARY
    }

    public static final ConfigOption<Engine> ENGINE =
            key("engine")
                    .enumType(Engine.class)
                    .defaultValue(Engine.AUTO)
                    .withDescription("Whether native code or Flink's own serializers run.");
    public static final ConfigOption<Semantics> SEMANTICS =
            key("decode.semantics")
                    .enumType(Semantics.class)
                    .defaultValue(Semantics.FLINK)
                    .withDescription(
                            "Whether to give Flink's results or the source database's values.");
    public static final ConfigOption<NestedValues> NESTED_VALUES =
            key("decode.nested-values")
                    .enumType(NestedValues.class)
                    .defaultValue(NestedValues.GENERIC)
                    .withDescription("Whether a ROW, ARRAY or MAP value may be binary data.");
    public static final ConfigOption<Semantics> ENCODE_SEMANTICS =
            key("encode.semantics")
                    .enumType(Semantics.class)
                    .defaultValue(Semantics.FLINK)
                    .withDescription("Whether to write Flink's messages or the real producer's.");
    public static final ConfigOption<Boolean> ENCODE_SCHEMA_INCLUDE =
            key("encode.schema-include")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription("Whether a sink wraps each message with its Connect schema.");
    public static final ConfigOption<String> SOURCE_DATABASE =
            key("encode.source.database")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The database name that a sink writes, if not the table's.");
    public static final ConfigOption<String> SOURCE_SCHEMA =
            key("encode.source.schema")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The name of the database schema that a sink writes.");
    public static final ConfigOption<String> SOURCE_TABLE =
            key("encode.source.table")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The table name that a sink writes, if not the table's own.");
    public static final ConfigOption<Changelog> CHANGELOG_MODE =
            key("changelog-mode")
                    .enumType(Changelog.class)
                    .defaultValue(Changelog.ALL)
                    .withDescription("Which kinds of rows a source emits.");
    public static final ConfigOption<ErrorHandling> ERROR_HANDLING =
            key("error.handling")
                    .enumType(ErrorHandling.class)
                    .defaultValue(ErrorHandling.FAIL)
                    .withDescription(
                            "Whether an invalid message fails the job, is skipped, or is the only"
                                    + " kind that gives a row.");
    public static final ConfigOption<Long> ERROR_MAX_COUNT =
            key("error.max-count")
                    .longType()
                    .noDefaultValue()
                    .withDescription("How many messages a subtask may skip before the job fails.");
    public static final ConfigOption<TimePrecision> TIME_PRECISION_MODE =
            key("time.precision.mode")
                    .enumType(TimePrecision.class)
                    .noDefaultValue()
                    .withDescription("The Debezium connector's setting of this name.");
    public static final ConfigOption<DecimalHandling> DECIMAL_HANDLING_MODE =
            key("decimal.handling.mode")
                    .enumType(DecimalHandling.class)
                    .noDefaultValue()
                    .withDescription("The Debezium connector's setting of this name.");
    public static final ConfigOption<BinaryHandling> BINARY_HANDLING_MODE =
            key("binary.handling.mode")
                    .enumType(BinaryHandling.class)
                    .noDefaultValue()
                    .withDescription("The Debezium connector's setting of this name.");
    public static final ConfigOption<String> PLACEHOLDER =
            key("unavailable.value.placeholder")
                    .stringType()
                    .defaultValue("__debezium_unavailable_value")
                    .withDescription("The Debezium connector's setting of this name.");
    public static final ConfigOption<Map<String, String>> SOURCE_TYPES =
            key("source-types")
                    .mapType()
                    .noDefaultValue()
                    .withDescription("The type of a source column, under the column's name.");
    public static final ConfigOption<MissingColumnHandling> MISSING_COLUMN_HANDLING =
            key("missing-column.handling")
                    .enumType(MissingColumnHandling.class)
                    .defaultValue(MissingColumnHandling.FAIL)
                    .withDescription("Whether a row image that is evidently partial is an error.");
    public static final ConfigOption<String> SERVER_TIME_ZONE =
            key("server-time-zone")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The time zone of the source database.");
    public static final ConfigOption<TruncateHandling> TRUNCATE_HANDLING =
            key("truncate.handling")
                    .enumType(TruncateHandling.class)
                    .defaultValue(TruncateHandling.FAIL)
                    .withDescription("Whether a truncate of the source table fails the job.");

    public static final ConfigOption<Boolean> SCHEMA_INCLUDE =
            DebeziumJsonFormatOptions.SCHEMA_INCLUDE;
    public static final ConfigOption<String> DATABASE_INCLUDE =
            CanalJsonFormatOptions.DATABASE_INCLUDE;
    public static final ConfigOption<String> TABLE_INCLUDE = CanalJsonFormatOptions.TABLE_INCLUDE;

    /** The prefix of a key in Flink's configuration. */
    public static final String CLUSTER_PREFIX = "cdc-json.";

    public static final ConfigOption<String> LIBRARY_DIR =
            key(CLUSTER_PREFIX + "library-dir").stringType().noDefaultValue();

    /** The options of every dialect. {@link DialectDescriptor} lists the others. */
    static final List<ConfigOption<?>> COMMON =
            List.of(
                    ENGINE,
                    SEMANTICS,
                    NESTED_VALUES,
                    ERROR_HANDLING,
                    ERROR_MAX_COUNT,
                    SERVER_TIME_ZONE,
                    MISSING_COLUMN_HANDLING);

    /** The options of every JSON dialect. */
    static final List<ConfigOption<?>> JSON_ONLY =
            List.of(
                    JsonFormatOptions.IGNORE_PARSE_ERRORS,
                    JsonFormatOptions.TIMESTAMP_FORMAT,
                    JsonFormatOptions.MAP_NULL_KEY_MODE,
                    JsonFormatOptions.MAP_NULL_KEY_LITERAL,
                    JsonFormatOptions.ENCODE_DECIMAL_AS_PLAIN_NUMBER,
                    JsonFormatOptions.ENCODE_IGNORE_NULL_FIELDS,
                    ENCODE_SEMANTICS,
                    SOURCE_DATABASE,
                    SOURCE_TABLE);

    /** The options of every dialect that has an envelope. */
    static final List<ConfigOption<?>> ENVELOPE =
            List.of(CHANGELOG_MODE, TRUNCATE_HANDLING, TABLE_INCLUDE);

    /** The options of the dialects that have Kafka Connect's and Debezium's logical types. */
    static final List<ConfigOption<?>> LOGICAL_TYPES =
            List.of(
                    TIME_PRECISION_MODE,
                    DECIMAL_HANDLING_MODE,
                    BINARY_HANDLING_MODE,
                    PLACEHOLDER,
                    SOURCE_TYPES);

    /** The options of the sinks that can write for Kafka Connect. */
    static final List<ConfigOption<?>> CONNECT_SINK = List.of(ENCODE_SCHEMA_INCLUDE, SOURCE_SCHEMA);

    /** The options of one of Flink's formats that its others ignore in a file table. */
    static final List<ConfigOption<?>> IGNORED_BY_OTHER_FORMATS =
            List.of(
                    SCHEMA_INCLUDE,
                    JsonFormatOptions.FAIL_ON_MISSING_FIELD,
                    JsonFormatOptions.DECODE_JSON_PARSER_ENABLED);

    /** The options that have a cluster-wide default. */
    public static final List<ConfigOption<?>> CLUSTER_WIDE = List.of(ENGINE, SEMANTICS);

    /** The options that only producer semantics read. */
    static final List<ConfigOption<?>> PRODUCER_ONLY =
            List.of(
                    TIME_PRECISION_MODE,
                    DECIMAL_HANDLING_MODE,
                    BINARY_HANDLING_MODE,
                    PLACEHOLDER,
                    SOURCE_TYPES,
                    MISSING_COLUMN_HANDLING,
                    SERVER_TIME_ZONE,
                    TRUNCATE_HANDLING);

    /** The options that only a sink with producer semantics reads. */
    static final List<ConfigOption<?>> PRODUCER_SINK_ONLY =
            List.of(ENCODE_SCHEMA_INCLUDE, SOURCE_DATABASE, SOURCE_SCHEMA, SOURCE_TABLE);

    private FormatOptions() {}

    /** Returns an enum option's documented value, such as {@code upsert}; null for null. */
    public static String toOptionValue(Enum<?> constant) {
        return constant == null ? null : constant.name().toLowerCase(Locale.ROOT);
    }
}
