package io.cdcjson.config;

import io.cdcjson.config.FormatOptions.Changelog;
import io.cdcjson.config.FormatOptions.NestedValues;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Everything that a task needs in order to open a decoder. */
public final class DecoderSpec {
    public static final String OPERATION_TYPE = "operation.type";
    public static final String ROW_KIND = "row_kind";
    public static final String ERROR_MESSAGE = "error.message";
    public static final String ERROR_COLUMN = "error.column";
    public static final String RAW_MESSAGE = "raw-message";
    public static final List<String> ERROR_KEYS = List.of(ERROR_MESSAGE, ERROR_COLUMN, RAW_MESSAGE);

    public final FormatConfig config;
    public final RowType columns;
    public final List<String> metadataKeys;
    public final List<String> primaryKey;

    /** The table's columns that the query does not read, or that come from the record's key. */
    public final List<String> otherColumns;

    /** Whether the consumer accepts other rows than {@code GenericRowData}. */
    public final boolean binaryRows;

    /** The columns, followed by the metadata under their keys. */
    public final RowType producedType;

    public DecoderSpec(
            FormatConfig config,
            RowType columns,
            List<String> metadataKeys,
            List<String> primaryKey,
            List<String> otherColumns,
            boolean binaryRows) {
        this.config = config;
        this.columns = columns;
        this.metadataKeys = List.copyOf(metadataKeys);
        this.primaryKey = List.copyOf(primaryKey);
        this.otherColumns = List.copyOf(otherColumns);
        this.binaryRows = binaryRows;
        this.producedType =
                MetadataColumns.append(config, columns, metadataKeys, listReadableMetadata(config));
    }

    public static Map<String, DataType> listReadableMetadata(FormatConfig config) {
        Map<String, DataType> types =
                new LinkedHashMap<>(
                        config.dialect
                                .getJsonDialect()
                                .createFlinkDecodingFormat(config)
                                .listReadableMetadata());
        if (config.dialect.hasEnvelope()) {
            types.put(OPERATION_TYPE, DataTypes.STRING());
        }
        if (config.get(FormatOptions.CHANGELOG_MODE) == Changelog.APPEND) {
            types.put(ROW_KIND, DataTypes.STRING());
        }
        if (config.reportsErrors()) {
            types.put(ERROR_MESSAGE, DataTypes.STRING());
            types.put(ERROR_COLUMN, DataTypes.STRING());
            types.put(RAW_MESSAGE, DataTypes.BYTES());
        }
        return types;
    }

    /** Returns an option or a metadata key in use that Flink's deserializer cannot serve. */
    public Optional<String> findNativeOnlyFeature() {
        return config.findNativeOnlyOption().or(this::findAvroMetadata);
    }

    /** Whether Flink's deserializer may take a message that native code refuses. */
    public boolean mayDefer() {
        return config.mayDefer() && findAvroMetadata().isEmpty();
    }

    /** Flink's Avro formats have no metadata. */
    private Optional<String> findAvroMetadata() {
        return metadataKeys.stream()
                .filter(key -> config.dialect.isAvro())
                .findFirst()
                .map(key -> "the metadata key '" + key + "' of " + config.format);
    }

    /** Returns whether a field is a ROW, ARRAY, MAP or MULTISET. */
    public boolean hasNestedFields() {
        return producedType.getChildren().stream()
                .anyMatch(type -> type.is(LogicalTypeFamily.CONSTRUCTED));
    }

    /**
     * Whether a value of {@code type} may be binary data. Operators and sinks get a nested value in
     * the class that the format chose, and some depend on it: OBJECT_UPDATE casts its argument to
     * {@code GenericRowData}. Flink's copy of a map is binary in any case.
     */
    public boolean allowsBinaryValue(LogicalType type) {
        return !type.is(LogicalTypeFamily.CONSTRUCTED)
                || config.get(FormatOptions.NESTED_VALUES) == NestedValues.BINARY
                || type.is(LogicalTypeRoot.MAP) && config.hasUsage(Usage.COPIED_ROWS);
    }

    public DecoderSpec withBinaryRows() {
        return new DecoderSpec(config, columns, metadataKeys, primaryKey, otherColumns, true);
    }

    /** Returns the spec of the rows that a valid message would give. */
    public DecoderSpec withoutErrorMetadata() {
        List<String> keys = new ArrayList<>(metadataKeys);
        return keys.removeAll(ERROR_KEYS)
                ? new DecoderSpec(config, columns, keys, primaryKey, otherColumns, binaryRows)
                : this;
    }

    /** Returns a copy with one option changed. */
    public <T> DecoderSpec withOption(ConfigOption<T> option, T value) {
        Map<String, String> options = config.toMap();
        options.put(option.key(), value.toString());
        FormatConfig changed = FormatConfig.fromMap(config.format, config.tableName, options);
        return new DecoderSpec(
                changed, columns, metadataKeys, primaryKey, otherColumns, binaryRows);
    }
}
