package io.cdcjson.config;

import static io.cdcjson.config.FormatOptions.DATABASE_INCLUDE;
import static io.cdcjson.config.FormatOptions.SCHEMA_INCLUDE;
import static io.cdcjson.config.FormatOptions.SOURCE_TYPES;
import static io.cdcjson.config.FormatOptions.TABLE_INCLUDE;

import io.cdcjson.Dialect;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatFactory;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonFormatOptions.MapNullKeyMode;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.formats.json.canal.CanalJsonDecodingFormat;
import org.apache.flink.formats.json.canal.CanalJsonSerializationSchema;
import org.apache.flink.formats.json.debezium.DebeziumJsonDecodingFormat;
import org.apache.flink.formats.json.debezium.DebeziumJsonSerializationSchema;
import org.apache.flink.formats.json.maxwell.MaxwellJsonDecodingFormat;
import org.apache.flink.formats.json.maxwell.MaxwellJsonSerializationSchema;
import org.apache.flink.formats.json.ogg.OggJsonDecodingFormat;
import org.apache.flink.formats.json.ogg.OggJsonSerializationSchema;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What differs between the dialects on the Java side. */
public enum DialectDescriptor {
    DEBEZIUM(Dialect.DEBEZIUM, "debezium", "op", DATABASE_INCLUDE, SCHEMA_INCLUDE),
    OGG(Dialect.OGG, "ogg", "op_type"),
    MAXWELL(Dialect.MAXWELL, "maxwell", "type", DATABASE_INCLUDE, SOURCE_TYPES),
    CANAL(Dialect.CANAL, "canal", "type", DATABASE_INCLUDE, SOURCE_TYPES),
    JSON(
            Dialect.JSON,
            "json",
            null,
            JsonFormatOptions.FAIL_ON_MISSING_FIELD,
            JsonFormatOptions.DECODE_JSON_PARSER_ENABLED),
    DEBEZIUM_AVRO(DEBEZIUM, "debezium-avro-confluent-native", DATABASE_INCLUDE),
    AVRO(JSON, "avro-confluent-native");

    private final Dialect dialect;

    /** The format's only name if its messages are Avro; null for JSON. */
    private final String avroIdentifier;

    /** The dialect's name in the native plan. */
    public final String planName;

    /** The envelope's key whose value is the operation; null without an envelope. */
    public final String operationKey;

    private final List<ConfigOption<?>> extraOptions;

    DialectDescriptor(
            Dialect dialect,
            String planName,
            String operationKey,
            ConfigOption<?>... extraOptions) {
        this.dialect = dialect;
        this.planName = planName;
        this.operationKey = operationKey;
        this.extraOptions = List.of(extraOptions);
        this.avroIdentifier = null;
    }

    /** The envelope of {@code json}, in Confluent's Avro framing. */
    DialectDescriptor(DialectDescriptor json, String identifier, ConfigOption<?>... extraOptions) {
        this.dialect = json.dialect;
        this.planName = json.planName;
        this.operationKey = json.operationKey;
        this.extraOptions = List.of(extraOptions);
        this.avroIdentifier = identifier;
    }

    /** Returns the dialect that has {@code name} as its identifier or as its alias. */
    public static Optional<DialectDescriptor> find(String name) {
        return Arrays.stream(values())
                .filter(each -> each.getIdentifier().equals(name) || each.getAlias().equals(name))
                .findFirst();
    }

    public static DialectDescriptor of(Dialect dialect) {
        return find(dialect.alias()).orElseThrow();
    }

    /** Returns Flink's name of the format if this jar takes that name over, or else the alias. */
    public String getIdentifier() {
        return hasEnvelope() && !isAvro() ? dialect.format() : getAlias();
    }

    public String getAlias() {
        return isAvro() ? avroIdentifier : dialect.alias();
    }

    public boolean isAvro() {
        return avroIdentifier != null;
    }

    /** Returns the JSON dialect with this envelope. It has the same types and metadata. */
    public DialectDescriptor getJsonDialect() {
        return of(dialect);
    }

    public Set<ConfigOption<?>> getOptions() {
        Set<ConfigOption<?>> options = new HashSet<>(FormatOptions.COMMON);
        options.addAll(isAvro() ? AvroOptions.ALL : FormatOptions.JSON_ONLY);
        options.addAll(extraOptions);
        options.addAll(hasEnvelope() ? FormatOptions.ENVELOPE : List.of());
        options.addAll(hasLogicalTypes() ? FormatOptions.LOGICAL_TYPES : List.of());
        options.addAll(hasLogicalTypes() && !isAvro() ? FormatOptions.CONNECT_SINK : List.of());
        return options;
    }

    /** Otherwise a message is a row, and a table has only inserts and no format metadata. */
    public boolean hasEnvelope() {
        return dialect != Dialect.JSON;
    }

    /** Whether producer semantics read Kafka Connect's and Debezium's logical types. */
    public boolean hasLogicalTypes() {
        return dialect == Dialect.DEBEZIUM || dialect == Dialect.JSON;
    }

    /** Whether an update's old image has only the changed columns. */
    public boolean hasPartialOldImage() {
        return this == MAXWELL || this == CANAL;
    }

    /** Whether Flink's own format has {@code database.include} and {@code table.include}. */
    boolean hasIncludeOptionsInFlink() {
        return this == CANAL;
    }

    /** Flink's CDC factories are shadowed, but the classes that they create are public. */
    public DecodingFormat<DeserializationSchema<RowData>> createFlinkDecodingFormat(
            FormatConfig config) {
        boolean ignoreErrors = config.get(JsonFormatOptions.IGNORE_PARSE_ERRORS);
        TimestampFormat timestamps = config.getTimestampFormat();
        switch (this) {
            case DEBEZIUM:
                return new DebeziumJsonDecodingFormat(
                        config.get(SCHEMA_INCLUDE), ignoreErrors, timestamps);
            case OGG:
                return new OggJsonDecodingFormat(ignoreErrors, timestamps);
            case MAXWELL:
                return new MaxwellJsonDecodingFormat(ignoreErrors, timestamps);
            case CANAL:
                return new CanalJsonDecodingFormat(
                        config.get(DATABASE_INCLUDE),
                        config.get(TABLE_INCLUDE),
                        ignoreErrors,
                        timestamps);
            case JSON:
                return new JsonFormatFactory().createDecodingFormat(null, config.options);
            case DEBEZIUM_AVRO:
            case AVRO:
                return FlinkAvroFormats.createDecodingFormat(config);
        }
        throw new AssertionError(this);
    }

    public SerializerConstructor getFlinkSerializerConstructor() {
        switch (dialect) {
            case DEBEZIUM:
                return DebeziumJsonSerializationSchema::new;
            case OGG:
                return OggJsonSerializationSchema::new;
            case MAXWELL:
                return MaxwellJsonSerializationSchema::new;
            case CANAL:
                return CanalJsonSerializationSchema::new;
            case JSON:
                return JsonRowDataSerializationSchema::new;
        }
        throw new AssertionError(this);
    }

    /** The signature that the constructors of Flink's serializers share. */
    public interface SerializerConstructor {
        SerializationSchema<RowData> create(
                RowType columns,
                TimestampFormat timestamps,
                MapNullKeyMode nullKeyMode,
                String nullKeyLiteral,
                boolean plainDecimals,
                boolean ignoreNullFields);
    }
}
