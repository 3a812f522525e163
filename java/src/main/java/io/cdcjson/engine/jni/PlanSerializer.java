package io.cdcjson.engine.jni;

import static io.cdcjson.config.FormatOptions.CHANGELOG_MODE;
import static io.cdcjson.config.FormatOptions.DECIMAL_HANDLING_MODE;
import static io.cdcjson.config.FormatOptions.TIME_PRECISION_MODE;
import static io.cdcjson.config.FormatOptions.TRUNCATE_HANDLING;
import static io.cdcjson.config.FormatOptions.toOptionValue;

import static org.apache.flink.formats.json.JsonFormatOptions.ENCODE_DECIMAL_AS_PLAIN_NUMBER;
import static org.apache.flink.formats.json.JsonFormatOptions.ENCODE_IGNORE_NULL_FIELDS;
import static org.apache.flink.formats.json.JsonFormatOptions.FAIL_ON_MISSING_FIELD;
import static org.apache.flink.formats.json.JsonFormatOptions.IGNORE_PARSE_ERRORS;
import static org.apache.flink.formats.json.JsonFormatOptions.MAP_NULL_KEY_LITERAL;

import static java.util.stream.Collectors.toList;

import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.EncoderSpec;
import io.cdcjson.config.FormatConfig;
import io.cdcjson.config.FormatOptions;
import io.cdcjson.config.FormatOptions.TruncateHandling;
import io.cdcjson.config.Placeholder;
import io.cdcjson.config.SourceTypes;
import io.cdcjson.config.Usage;
import io.cdcjson.engine.flink.FlinkAvro;
import io.cdcjson.engine.jni.row.ColumnType;

import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions.MapNullKeyMode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Serializes a spec as the JSON that the native {@code Plan} is parsed from. */
final class PlanSerializer {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private PlanSerializer() {}

    /** {@code avro} is null for a JSON format. */
    static byte[] serialize(
            DecoderSpec spec, ColumnType rowType, RuntimeBehavior runtime, FlinkAvro avro) {
        FormatConfig config = spec.config;
        Map<String, Object> options = new HashMap<>();
        options.put("schema_include", config.get(FormatOptions.SCHEMA_INCLUDE));
        options.put("ignore_parse_errors", config.get(IGNORE_PARSE_ERRORS));
        options.put(
                "fail_on_missing_field",
                !config.dialect.hasEnvelope() && config.get(FAIL_ON_MISSING_FIELD));
        options.put("streaming_parser", config.usesStreamingParser());
        options.put("filters_database", config.get(FormatOptions.DATABASE_INCLUDE) != null);
        options.put("filters_table", config.get(FormatOptions.TABLE_INCLUDE) != null);
        options.put("changelog_mode", toOptionValue(config.get(CHANGELOG_MODE)));
        options.put("producer", config.hasProducerSemantics() ? buildProducer(config) : null);
        options.put("may_defer", spec.mayDefer());
        options.put(
                "has_undeclared_key",
                config.reportsErrors() && spec.primaryKey.isEmpty() && spec.otherColumns.isEmpty());
        options.put("non_compact_rows", !spec.binaryRows);
        List<Object> fields = buildFields(rowType, SourceTypes.get(config));
        int columnCount = spec.columns.getFieldCount();
        // A key column is absent if it comes from the record's key.
        IntStream keyIndexes = spec.primaryKey.stream().mapToInt(spec.columns::getFieldIndex);
        Map<String, Object> plan = buildPlan(config, options, runtime);
        plan.put("columns", fields.subList(0, columnCount));
        plan.put("metadata", fields.subList(columnCount, fields.size()));
        plan.put("primary_key", keyIndexes.filter(index -> index >= 0).toArray());
        plan.put("other_columns", spec.otherColumns);
        if (config.hasProducerSemantics() && config.dialect.hasLogicalTypes()) {
            plan.put("placeholder", Placeholder.listForms(config));
        }
        if (avro != null) {
            String reader = config.hasProducerSemantics() ? null : avro.getReaderSchema();
            plan.put("avro", Collections.singletonMap("reader_schema", reader));
        }
        return toJson(Map.of("decode", plan));
    }

    static byte[] serialize(EncoderSpec spec, ColumnType rowType, RuntimeBehavior runtime) {
        FormatConfig config = spec.config;
        MapNullKeyMode nullKeyMode = config.getMapNullKeyMode();
        Map<String, Object> options = new HashMap<>();
        options.put("plain_decimals", config.get(ENCODE_DECIMAL_AS_PLAIN_NUMBER));
        options.put("ignore_null_fields", config.get(ENCODE_IGNORE_NULL_FIELDS));
        options.put(
                "null_keys",
                nullKeyMode == MapNullKeyMode.LITERAL
                        ? Map.of("literal", config.get(MAP_NULL_KEY_LITERAL))
                        : toOptionValue(nullKeyMode));
        List<Object> fields = buildFields(rowType, Map.of());
        int columnCount = spec.columns.getFieldCount();
        if (spec.writesAsProducer) {
            List<Object> metadata = fields.subList(columnCount, fields.size());
            options.put("producer", buildProducerSink(spec, metadata));
        }
        Map<String, Object> plan = buildPlan(config, options, runtime);
        plan.put("columns", fields.subList(0, columnCount));
        return toJson(Map.of("encode", plan));
    }

    private static Map<String, Object> buildProducerSink(EncoderSpec spec, List<Object> metadata) {
        FormatConfig config = spec.config;
        Map<String, Object> sink = new HashMap<>();
        sink.put("options", buildProducer(config));
        sink.put("includes_schema", config.get(FormatOptions.ENCODE_SCHEMA_INCLUDE));
        sink.put("is_key", config.hasUsage(Usage.KEY));
        sink.put("database", config.get(FormatOptions.SOURCE_DATABASE));
        sink.put("namespace", config.get(FormatOptions.SOURCE_SCHEMA));
        sink.put("table", config.get(FormatOptions.SOURCE_TABLE));
        sink.put("primary_key", spec.primaryKey);
        sink.put("metadata", metadata);
        return sink;
    }

    /** Returns the entries that both directions have. */
    private static Map<String, Object> buildPlan(
            FormatConfig config, Map<String, Object> options, RuntimeBehavior runtime) {
        options.put("iso_timestamps", config.getTimestampFormat() == TimestampFormat.ISO_8601);
        Map<String, Object> plan = new HashMap<>();
        plan.put("dialect", config.dialect.planName);
        plan.put("options", options);
        plan.put("runtime", runtime.planEntries);
        return plan;
    }

    private static Map<String, Object> buildProducer(FormatConfig config) {
        Map<String, Object> producer = new HashMap<>();
        producer.put("time_precision_mode", toOptionValue(config.get(TIME_PRECISION_MODE)));
        producer.put("decimal_handling_mode", toOptionValue(config.get(DECIMAL_HANDLING_MODE)));
        producer.put(
                "binary_handling_mode",
                Objects.toString(config.get(FormatOptions.BINARY_HANDLING_MODE), null));
        producer.put(
                "accepts_missing_columns",
                config.get(FormatOptions.MISSING_COLUMN_HANDLING)
                        == FormatOptions.MissingColumnHandling.NULL);
        producer.put("has_server_time_zone", config.get(FormatOptions.SERVER_TIME_ZONE) != null);
        producer.put("skips_truncates", config.get(TRUNCATE_HANDLING) == TruncateHandling.SKIP);
        producer.put(
                "rejects_null_rows",
                config.hasUsage(Usage.KEY) || config.hasUsage(Usage.UPSERT_VALUE));
        return producer;
    }

    private static List<Object> buildFields(ColumnType row, Map<String, String> sourceTypes) {
        return Arrays.stream(row.children)
                .map(child -> buildField(child, sourceTypes))
                .collect(toList());
    }

    private static Object buildField(ColumnType column, Map<String, String> sourceTypes) {
        Map<String, Object> field = new HashMap<>();
        field.put("name", column.name);
        field.put("id", column.id);
        field.put("not_null", !column.type.isNullable());
        field.put("type", buildType(column, sourceTypes));
        field.put("is_interval", column.type.is(LogicalTypeFamily.INTERVAL));
        field.put("source_type", sourceTypes.get(column.getPath("")));
        if (column.type.isAnyOf(
                LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING)) {
            field.put("max_length", LogicalTypeChecks.getLength(column.type));
        }
        return field;
    }

    private static Object buildType(ColumnType column, Map<String, String> sourceTypes) {
        String name = column.kind.planName;
        int precision = column.precision;
        switch (column.kind) {
            case ROW:
                return Map.of(name, buildFields(column, sourceTypes));
            case ARRAY:
            case MAP:
                return Map.of(name, buildField(column.children[0], sourceTypes));
            case BOOLEAN:
            case FLOAT:
            case DOUBLE:
            case STRING:
            case BYTES:
            case DATE:
                return Map.of("scalar", name);
            case TINYINT:
            case SMALLINT:
            case INT:
            case BIGINT:
                return buildScalar(name, column.kind.elementBytes);
            case DECIMAL:
                return buildScalar(name, Map.of("precision", precision, "scale", column.scale));
            case TIME:
                return buildScalar(name, Map.of("precision", precision));
            case TIMESTAMP:
                return buildScalar(name, Map.of("precision", precision, "instant", false));
            case TIMESTAMP_LTZ:
                return buildScalar(name, Map.of("precision", precision, "instant", true));
        }
        throw new AssertionError(column.kind);
    }

    private static Object buildScalar(String name, Object parameters) {
        return Map.of("scalar", Map.of(name, parameters));
    }

    private static byte[] toJson(Object plan) {
        try {
            return MAPPER.writeValueAsBytes(plan);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
