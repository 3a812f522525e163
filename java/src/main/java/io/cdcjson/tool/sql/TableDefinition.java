package io.cdcjson.tool.sql;

import static io.cdcjson.config.ConfigValidator.require;

import static java.util.stream.Collectors.toList;

import io.cdcjson.CdcJson;
import io.cdcjson.Dialect;
import io.cdcjson.config.ConfigValidator;
import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.DialectDescriptor;
import io.cdcjson.table.TableContext;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A CREATE TABLE statement, from which a decoder's spec follows without connecting to anything. */
public final class TableDefinition {
    private static final String VALUE_PREFIX = "value.";
    private static final Configuration CLUSTER_CONFIGURATION = loadClusterConfiguration();

    public final String name;
    final List<Column> columns = new ArrayList<>();
    final List<String> primaryKey = new ArrayList<>();
    final List<String> partitionKeys = new ArrayList<>();
    final Map<String, String> options = new HashMap<>();

    /** The script's SET statements, including those after this table. */
    private final Map<String, String> settings;

    TableDefinition(String name, Map<String, String> settings) {
        this.name = name;
        this.settings = settings;
    }

    /** Has the default directory of Flink's own scripts. */
    private static Configuration loadClusterConfiguration() {
        String home = System.getenv("FLINK_HOME");
        boolean usesDefault =
                System.getenv("FLINK_CONF_DIR") == null
                        && home != null
                        && Files.exists(Path.of(home, "conf", "config.yaml"));
        return usesDefault
                ? GlobalConfiguration.loadConfiguration(Path.of(home, "conf").toString())
                : GlobalConfiguration.loadConfiguration();
    }

    /** Applies {@code LIKE base}. {@code includes} takes a feature's keyword. */
    void inherit(TableDefinition base, Predicate<String> includes) {
        Map<String, Column> merged = new LinkedHashMap<>();
        base.columns.stream()
                .filter(column -> column.isPhysical() || includes.test("METADATA"))
                .forEach(column -> merged.put(column.getName(), column));
        columns.forEach(column -> merged.put(column.getName(), column));
        columns.clear();
        columns.addAll(merged.values());
        if (includes.test("CONSTRAINTS") && primaryKey.isEmpty()) {
            primaryKey.addAll(base.primaryKey);
        }
        // Flink keeps the base's partitions even under EXCLUDING.
        if (partitionKeys.isEmpty()) {
            partitionKeys.addAll(base.partitionKeys);
        }
        if (includes.test("OPTIONS")) {
            base.options.forEach(options::putIfAbsent);
        }
    }

    /** Makes the columns of the primary key NOT NULL, as Flink does. */
    void resolvePrimaryKey() {
        List<String> names = columns.stream().map(Column::getName).collect(toList());
        for (String key : primaryKey) {
            int index = names.indexOf(key);
            require(index >= 0, "The PRIMARY KEY of %s names no column: %s.", name, key);
            columns.set(index, columns.get(index).copy(columns.get(index).getDataType().notNull()));
        }
    }

    public boolean hasCdcFormat() {
        return DialectDescriptor.find(getFormat()).filter(each -> !each.isAvro()).isPresent();
    }

    private String getFormat() {
        return options.getOrDefault("value.format", options.get("format"));
    }

    /** Validates the format's options, as planning a job would. */
    public DecoderSpec createDecoderSpec() {
        String format = getFormat();
        require(
                hasCdcFormat(),
                "The format of %s must be one of %s, but is %s.",
                name,
                Arrays.stream(Dialect.values())
                        .map(TableDefinition::getFormatName)
                        .collect(toList()),
                format == null ? "not set" : format);
        ResolvedSchema schema = createSchema();
        CatalogTable table =
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().build())
                        .options(options)
                        .build();
        Configuration cluster = new Configuration(CLUSTER_CONFIGURATION);
        settings.forEach(cluster::setString);
        Map<String, String> formatOptions = getFormatOptions(format);
        TableContext context =
                new TableContext(
                        format,
                        new FactoryUtil.DefaultDynamicTableContext(
                                ObjectIdentifier.of("default_catalog", "default_database", name),
                                new ResolvedCatalogTable(table, schema),
                                Map.of(),
                                cluster,
                                getClass().getClassLoader(),
                                true),
                        Configuration.fromMap(formatOptions));
        RowType valueColumns = getValueColumns(schema);
        for (Dialect dialect : Dialect.values()) {
            if (DialectDescriptor.of(dialect) == context.config.dialect) {
                // This rejects unknown options, which is otherwise the connector's task.
                CdcJson.of(dialect, valueColumns, formatOptions);
            }
        }
        ConfigValidator.validateFlinkDecodingOptions(context.config);
        return context.createDecoderSpec(
                valueColumns, new ArrayList<>(getMetadataColumns().keySet()));
    }

    /** Returns Flink's name of the format if this jar takes it over, or else the alias. */
    private static String getFormatName(Dialect dialect) {
        return DialectDescriptor.find(dialect.format()).isPresent()
                ? dialect.format()
                : dialect.alias();
    }

    /** Returns the table's name for each field of the rows that {@code spec} produces. */
    public List<String> getColumnNames(DecoderSpec spec) {
        List<String> names = new ArrayList<>(spec.columns.getFieldNames());
        names.addAll(getMetadataColumns().values());
        return names;
    }

    ResolvedSchema createSchema() {
        return new ResolvedSchema(
                columns,
                List.of(),
                primaryKey.isEmpty() ? null : UniqueConstraint.primaryKey("PK", primaryKey));
    }

    private Map<String, String> getFormatOptions(String format) {
        String prefix = (options.containsKey("value.format") ? VALUE_PREFIX : "") + format + ".";
        Map<String, String> formatOptions = new HashMap<>();
        for (String key : options.keySet()) {
            if (key.startsWith(prefix)) {
                formatOptions.put(key.substring(prefix.length()), options.get(key));
            } else {
                require(
                        !key.matches("(?s)(value\\.)?(\\w+-)?json(-native)?\\..*"),
                        "The option '%s' of %s must start with '%s'.",
                        key,
                        name,
                        prefix);
            }
        }
        return formatOptions;
    }

    /** Returns the column's name for each of the format's metadata keys that the table reads. */
    private Map<String, String> getMetadataColumns() {
        Map<String, String> names = new LinkedHashMap<>();
        for (Column column : columns) {
            if (column instanceof Column.MetadataColumn) {
                String key =
                        ((Column.MetadataColumn) column).getMetadataKey().orElse(column.getName());
                if (key.startsWith(VALUE_PREFIX)) {
                    names.put(key.substring(VALUE_PREFIX.length()), column.getName());
                }
            }
        }
        return names;
    }

    private RowType getValueColumns(ResolvedSchema schema) {
        List<String> excluded = new ArrayList<>(partitionKeys);
        if ("EXCEPT_KEY".equalsIgnoreCase(options.get("value.fields-include"))) {
            excluded.addAll(List.of(options.getOrDefault("key.fields", "").split("\\s*;\\s*")));
        }
        RowType physical = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        return new RowType(
                false,
                physical.getFields().stream()
                        .filter(field -> !excluded.contains(field.getName()))
                        .collect(toList()));
    }
}
