package io.cdcjson.parity.support;

import io.cdcjson.Dialect;
import io.cdcjson.parity.common.Producer;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DelegatingConfiguration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.ProjectableDecodingFormat;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A mutable builder for the inputs that a DDL statement and the planner give a format. */
public final class Table {
    private static final AtomicInteger INSTANCE_COUNT = new AtomicInteger();

    /** Unique, because the engine is logged once for each name. */
    public final String name = "t" + INSTANCE_COUNT.incrementAndGet() + "_";

    /** Null for json-native, whose messages have no envelope. */
    public final Producer producer;

    public final RowType type;
    private final Map<String, String> options = new TreeMap<>();
    private final Map<String, String> connector = new TreeMap<>(Map.of("connector", "kafka"));
    private final Configuration cluster = new Configuration();
    private final List<Column> connectorColumns = new ArrayList<>();
    private String identifier;
    private List<String> metadata = List.of();
    private int[][] projection;
    private UniqueConstraint primaryKey;
    private String formatPrefix = "";

    public Table(Producer producer, RowType type) {
        this.producer = producer;
        this.type = (RowType) type.copy(false);
        this.identifier = producer == null ? Dialect.JSON.alias() : producer.getIdentifier();
    }

    public Table(Producer producer, String columns) {
        this(producer, (RowType) parseType("ROW<" + columns + ">"));
    }

    /** A table of json-native, which is compared with Flink's json. */
    public static Table createPlain(RowType type) {
        return new Table(null, type);
    }

    public static Table createPlain(String columns) {
        return new Table(null, columns);
    }

    public static Table create(Dialect dialect, RowType type) {
        return new Table(dialect == Dialect.JSON ? null : Producer.valueOf(dialect.name()), type);
    }

    public static Table create(Dialect dialect, String columns) {
        return create(dialect, (RowType) parseType("ROW<" + columns + ">"));
    }

    /** Opens the decoder of a copy of this table that allows binary nested values. */
    public Decoder openNestedBinaryDecoder() throws Exception {
        Table copy = new Table(producer, type);
        copy.options.putAll(options);
        copy.connector.putAll(connector);
        copy.cluster.addAll(cluster);
        copy.connectorColumns.addAll(connectorColumns);
        copy.identifier = identifier;
        copy.metadata = metadata;
        copy.projection = projection;
        copy.primaryKey = primaryKey;
        copy.formatPrefix = formatPrefix;
        return copy.option("decode.nested-values", "binary").openDecoder();
    }

    public Dialect getDialect() {
        return producer == null ? Dialect.JSON : Dialect.valueOf(producer.name());
    }

    public static LogicalType parseType(String type) {
        return LogicalTypeParser.parse(type, Table.class.getClassLoader());
    }

    public Table option(String key, Object value) {
        options.put(key, value.toString());
        return this;
    }

    public Table engine(String engine) {
        return option("engine", engine);
    }

    public Table lenient(boolean ignoreParseErrors) {
        return option("ignore-parse-errors", ignoreParseErrors);
    }

    public Table producerSemantics() {
        return option("decode.semantics", "producer");
    }

    public Table producerSink() {
        return option("encode.semantics", "producer");
    }

    /** Options written as key=value and separated by spaces; none for null. */
    public Table options(String settings) {
        if (settings != null) {
            Arrays.stream(settings.split(" (?=\\S+=)"))
                    .map(setting -> setting.split("=", 2))
                    .forEach(pair -> option(pair[0], pair[1]));
        }
        return this;
    }

    public Table connector(String identifier) {
        return connectorOption("connector", identifier);
    }

    public Table primaryKey(String... columns) {
        primaryKey = UniqueConstraint.primaryKey("key", List.of(columns));
        return this;
    }

    /** Declares a column for one of the connector's own metadata keys. */
    public Table connectorMetadata(String key) {
        connectorColumns.add(Column.metadata("connector_" + key, DataTypes.BIGINT(), key, true));
        return this;
    }

    /** Makes this the format of the record's key, beside a value in plain JSON. */
    public Table asKeyFormat() {
        formatPrefix = "key.";
        return connectorOption("value.format", "json");
    }

    public Table connectorOption(String key, String value) {
        connector.put(key, value);
        return this;
    }

    /** With a key format, the Kafka connector casts rows to GenericRowData. */
    public Table keyed(boolean keyed) {
        connector.keySet().removeAll(List.of("key.format", "value.fields-include"));
        return keyed
                ? connectorOption("key.format", "json")
                        .connectorOption("value.fields-include", "EXCEPT_KEY")
                : this;
    }

    public Table clusterOption(String key, String value) {
        cluster.setString(key, value);
        return this;
    }

    public Table useAlias() {
        identifier = producer.getIdentifier() + "-native";
        return this;
    }

    /** Selects one of the Avro formats, which only their names tell from the JSON ones. */
    public Table useFormat(String format) {
        identifier = format;
        return this;
    }

    public boolean isAvro() {
        return identifier.contains("avro");
    }

    public Table withMetadata(List<String> keys) {
        metadata = List.copyOf(keys);
        return this;
    }

    public Table withMetadata(String... keys) {
        return withMetadata(List.of(keys));
    }

    public List<String> getMetadataKeys() {
        return metadata;
    }

    public Table project(int... columns) {
        return projectNested(Projection.of(columns).toNestedIndexes());
    }

    public Table projectNested(int[]... paths) {
        projection = paths.clone();
        return this;
    }

    /** Opens the jar's decoder; {@link EngineRunner} also opens Flink's. */
    public Decoder openDecoder() throws Exception {
        return EngineRunner.JAR.openDecoder(this);
    }

    public Encoder openEncoder() throws Exception {
        return EngineRunner.JAR.openEncoder(this);
    }

    public String getIdentifier() {
        return identifier;
    }

    public Map<String, String> getOptions() {
        return Map.copyOf(options);
    }

    public boolean hasOption(String option, Object value) {
        return value.toString().equals(options.get(option));
    }

    public boolean acceptsBinaryRows() {
        return List.of("kafka", "filesystem").contains(connector.get("connector"))
                && !connector.containsKey("key.format")
                && connectorColumns.isEmpty();
    }

    DataType getDataType() {
        return TypeConversions.fromLogicalToDataType(type);
    }

    /** Asks a format for its runtime decoder in the way that a connector does. */
    <T> T createRuntimeDecoder(DecodingFormat<T> format) {
        if (projection == null) {
            return format.createRuntimeDecoder(ScanRuntimeProviderContext.INSTANCE, getDataType());
        }
        return ((ProjectableDecodingFormat<T>) format)
                .createRuntimeDecoder(
                        ScanRuntimeProviderContext.INSTANCE, getDataType(), projection);
    }

    ReadableConfig getFormatOptions() {
        return new DelegatingConfiguration(
                Configuration.fromMap(getDdlOptions()), getOptionPrefix());
    }

    private String getOptionPrefix() {
        return formatPrefix + identifier + ".";
    }

    private Map<String, String> getDdlOptions() {
        Map<String, String> all = new TreeMap<>(connector);
        all.put(formatPrefix + "format", identifier);
        options.forEach((key, value) -> all.put(getOptionPrefix() + key, value));
        return all;
    }

    DynamicTableFactory.Context createContext() {
        List<Column> columns =
                new ArrayList<>(
                        ResolvedSchema.physical(type.getFieldNames(), getDataType().getChildren())
                                .getColumns());
        columns.addAll(connectorColumns);
        ResolvedSchema schema = new ResolvedSchema(columns, List.of(), primaryKey);
        CatalogTable declared =
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                        .options(getDdlOptions())
                        .build();
        return new FactoryUtil.DefaultDynamicTableContext(
                ObjectIdentifier.of("catalog", "database", name),
                new ResolvedCatalogTable(declared, schema),
                Map.of(),
                cluster,
                Table.class.getClassLoader(),
                false);
    }

    @Override
    public String toString() {
        return String.format(
                "%s %s options=%s connector=%s metadata=%s projection=%s",
                identifier,
                Difference.abbreviate(type.asSummaryString()),
                options,
                connector,
                metadata,
                Arrays.deepToString(projection));
    }
}
