package io.cdcjson.table;

import static io.cdcjson.config.ConfigValidator.require;
import static io.cdcjson.config.FormatOptions.CHANGELOG_MODE;

import io.cdcjson.config.ConfigValidator;
import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.EncoderSpec;
import io.cdcjson.config.FormatConfig;
import io.cdcjson.config.FormatOptions;
import io.cdcjson.config.FormatOptions.Changelog;
import io.cdcjson.config.SourceTypes;
import io.cdcjson.config.Usage;
import io.cdcjson.engine.EngineSelector;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.Column.MetadataColumn;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.TemporaryClassLoaderContext;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A table's DDL, as far as it determines how the connector will use the format. */
public final class TableContext {
    public final FormatConfig config;
    private final Map<String, String> options;
    private final ObjectIdentifier identifier;
    private final ResolvedSchema schema;
    private final KeyOptions key;
    private final ClassLoader classLoader;
    private final RowDestination destination;
    private boolean validated;

    /** Flink's own formats never read {@code context}, so a caller may pass null. */
    public TableContext(
            String format, DynamicTableFactory.Context context, ReadableConfig formatOptions) {
        boolean present = context != null;
        identifier = present ? context.getObjectIdentifier() : null;
        String tableName = present ? identifier.asSummaryString() : "a table";
        ReadableConfig cluster = present ? context.getConfiguration() : new Configuration();
        config = new FormatConfig(format, tableName, formatOptions, cluster);
        options = present ? context.getCatalogTable().getOptions() : Map.of();
        schema = present ? context.getCatalogTable().getResolvedSchema() : ResolvedSchema.of();
        key = new KeyOptions(options, getPrimaryKey());
        classLoader = present ? context.getClassLoader() : null;
        destination =
                new RowDestination(options.getOrDefault("connector", ""), cluster, classLoader);
    }

    public DecoderSpec createDecoderSpec(RowType columns, List<String> metadataKeys) {
        validateForDecoding();
        boolean hasAddedMetadata =
                metadataKeys.contains(DecoderSpec.OPERATION_TYPE)
                        || metadataKeys.contains(DecoderSpec.ROW_KIND)
                        || DecoderSpec.ERROR_KEYS.stream().anyMatch(metadataKeys::contains);
        require(
                !(hasAddedMetadata && valueRepeatsKeyColumns(columns)),
                "With 'key.format', the connector puts the metadata of %s into the wrong columns"
                        + " unless 'value.fields-include' = 'EXCEPT_KEY'.",
                config.format);
        Set<Usage> usages = key.findUsages(config, columns);
        if (destination.copiesRows()) {
            usages.add(Usage.COPIED_ROWS);
        }
        FormatConfig usedConfig = config.withUsages(usages);
        require(
                !config.reportsErrors()
                        || !usedConfig.hasUsage(Usage.KEY)
                                && !"filesystem".equals(options.get("connector")),
                "%s needs the metadata of a value format, which a key format and a file table"
                        + " cannot have. For a file, run the command 'check'.",
                config.formatOption(
                        FormatOptions.ERROR_HANDLING, FormatOptions.ErrorHandling.REPORT));
        // A key must match one of its own columns.
        List<String> otherColumns =
                new ArrayList<>(
                        usedConfig.hasUsage(Usage.KEY)
                                ? List.of()
                                : getPhysicalType().getFieldNames());
        otherColumns.removeAll(new HashSet<>(columns.getFieldNames()));
        DecoderSpec spec =
                new DecoderSpec(
                        usedConfig, columns, metadataKeys, getPrimaryKey(), otherColumns, false);
        callWithClassLoader(
                () -> {
                    EngineSelector.validateTypes(spec);
                    return null;
                });
        boolean binaryRows =
                spec.producedType.getChildren().stream().allMatch(spec::allowsBinaryValue)
                        && destination.acceptsBinaryRows(key, getMetadataKeys());
        return binaryRows ? spec.withBinaryRows() : spec;
    }

    EncoderSpec createEncoderSpec(RowType columns, List<String> metadataKeys) {
        FormatConfig usedConfig = config.withUsages(key.findUsages(config, columns));
        if (config.encodesAsProducer() && identifier != null) {
            usedConfig =
                    usedConfig
                            .withDefault(
                                    FormatOptions.SOURCE_DATABASE, identifier.getDatabaseName())
                            .withDefault(FormatOptions.SOURCE_TABLE, identifier.getObjectName());
        }
        EncoderSpec spec = new EncoderSpec(usedConfig, columns, metadataKeys, getPrimaryKey());
        EngineSelector.validateTypes(spec);
        return spec;
    }

    /** Returns the subject that the Kafka connector derives for {@code columns}, or null. */
    String findDefaultSubject(RowType columns) {
        String topic = options.get("topic");
        boolean isKafka =
                List.of("kafka", "upsert-kafka").contains(options.getOrDefault("connector", ""));
        if (!isKafka || topic == null || topic.contains(";")) {
            return null;
        }
        return topic + (key.findUsages(config, columns).contains(Usage.KEY) ? "-key" : "-value");
    }

    /** Runs {@code action} so that it finds Flink's Avro jar, even if ADD JAR added that. */
    <T> T callWithClassLoader(Supplier<T> action) {
        if (classLoader == null || !config.dialect.isAvro()) {
            return action.get();
        }
        TemporaryClassLoaderContext context = TemporaryClassLoaderContext.of(classLoader);
        try (context) {
            return action.get();
        }
    }

    void validateForEncoding() {
        ConfigValidator.validateEncodingOptions(config);
        rejectWithCompaction(config.findNativeOnlySinkOption());
    }

    /** Runs on first use, not on creation, since a file sink creates decoding formats too. */
    void validateForDecoding() {
        if (validated) {
            return;
        }
        ConfigValidator.validateAddedDecodingOptions(config);
        // An insert-only format passes the connectors' checks that reject a CDC format as a key
        // format or in an upsert table. The latter is rejected by its PRIMARY KEY.
        require(
                config.get(CHANGELOG_MODE) != Changelog.APPEND
                        || !config.format.equals(key.getKeyFormat()),
                "%s cannot be used in a key format.",
                config.formatOption(CHANGELOG_MODE, Changelog.APPEND));
        List<RowType.RowField> fields = new ArrayList<>(getPhysicalType().getFields());
        if (config.format.equals(key.getKeyFormat())) {
            fields.addAll(key.listKeyFields(getPhysicalType()));
        }
        SourceTypes.validate(config, fields);
        ConfigValidator.validatePrimaryKey(config, getPrimaryKey());
        rejectWithCompaction(config.findNativeOnlyOption());
        validated = true;
    }

    private void rejectWithCompaction(Optional<String> nativeOnlyOption) {
        require(
                nativeOnlyOption.isEmpty() || !Boolean.parseBoolean(options.get("auto-compaction")),
                "'auto-compaction' reads a sink's files again with the table's options, so %s"
                        + " would change them. Remove one of the two; a default in Flink's"
                        + " configuration counts too.",
                nativeOnlyOption.orElse(""));
    }

    /** Returns the connector's metadata keys, and the format's with the prefix {@code value.}. */
    public Stream<String> getMetadataKeys() {
        return schema.getColumns().stream()
                .filter(MetadataColumn.class::isInstance)
                .map(column -> ((MetadataColumn) column).getMetadataKey().orElse(column.getName()));
    }

    private RowType getPhysicalType() {
        return (RowType) schema.toPhysicalRowDataType().getLogicalType();
    }

    List<String> getPrimaryKey() {
        return schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of());
    }

    /**
     * Kafka's connectors, and those derived from them, expect the format's metadata at the index
     * that is the key's column count plus the value's, which is too high if a column is in both.
     * Pulsar's has no 'value.fields-include' and always removes the key's columns from the value,
     * so the absence of that option does not decide it.
     */
    private boolean valueRepeatsKeyColumns(RowType valueColumns) {
        long physicalColumnCount = schema.getColumns().stream().filter(Column::isPhysical).count();
        return key.getKeyFormat() != null
                && !key.valueExcludesKey()
                && valueColumns.getFieldCount() == physicalColumnCount;
    }
}
