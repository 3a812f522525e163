package io.cdcjson.config;

import static io.cdcjson.config.ConfigValidator.require;
import static io.cdcjson.config.FormatOptions.ENCODE_SEMANTICS;
import static io.cdcjson.config.FormatOptions.TIME_PRECISION_MODE;

import static org.apache.flink.formats.json.JsonFormatOptions.ENCODE_IGNORE_NULL_FIELDS;

import io.cdcjson.config.FormatOptions.Semantics;
import io.cdcjson.config.FormatOptions.TimePrecision;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

import java.util.Optional;

/** Rejects the options and the column types that a producer's messages cannot express. */
public final class ProducerSinkValidator {
    private ProducerSinkValidator() {}

    static void validateOptions(FormatConfig config) {
        String producer = config.formatOption(ENCODE_SEMANTICS, Semantics.PRODUCER);
        if (!config.encodesAsProducer()) {
            for (ConfigOption<?> option : FormatOptions.PRODUCER_SINK_ONLY) {
                ConfigValidator.rejectIneffectiveOption(config, option, producer);
            }
            return;
        }
        require(
                !config.get(FormatOptions.SCHEMA_INCLUDE),
                "%s is an option of sources. To write a schema, set %s instead.",
                config.formatOption(FormatOptions.SCHEMA_INCLUDE, true),
                config.formatOption(FormatOptions.ENCODE_SCHEMA_INCLUDE, true));
        require(
                SourceTypes.get(config).isEmpty(),
                "%s takes each type from its column, so the table would misread its own messages"
                        + " with '%s.%s'. Write to a table without that option.",
                producer,
                config.format,
                FormatOptions.SOURCE_TYPES.key());
        require(
                config.get(TIME_PRECISION_MODE) != TimePrecision.STRUCTURED,
                "%s cannot write %s. Choose another mode.",
                producer,
                config.formatOption(TIME_PRECISION_MODE, TimePrecision.STRUCTURED));
        require(
                config.dialect != DialectDescriptor.OGG || !config.get(ENCODE_IGNORE_NULL_FIELDS),
                "GoldenGate omits a column that did not change, so %s cannot be combined with %s.",
                producer,
                config.formatOption(ENCODE_IGNORE_NULL_FIELDS, true));
        ConfigValidator.validateTimeZone(config);
    }

    public static void validateTypes(FormatConfig config, RowType columns) {
        columns.getFields()
                .forEach(field -> validateType(config, field.getName(), field.getType()));
    }

    private static void validateType(FormatConfig config, String path, LogicalType type) {
        Optional<String> reason = findUnsupportedReason(config, type);
        require(
                reason.isEmpty(),
                "%s cannot write the column `%s` (%s): %s.",
                config.formatOption(ENCODE_SEMANTICS, Semantics.PRODUCER),
                path,
                type.asSummaryString(),
                reason.orElse(""));
        if (type instanceof RowType) {
            for (RowType.RowField field : ((RowType) type).getFields()) {
                validateType(config, path + "." + field.getName(), field.getType());
            }
        } else {
            type.getChildren().forEach(child -> validateType(config, path + "[]", child));
        }
    }

    private static Optional<String> findUnsupportedReason(FormatConfig config, LogicalType type) {
        switch (type.getTypeRoot()) {
            case INTERVAL_YEAR_MONTH:
                return Optional.of("no producer has a count of months; cast it to a number");
            case INTERVAL_DAY_TIME:
                return Optional.of("the dialect has no intervals; cast it to a number")
                        .filter(reason -> !config.dialect.hasLogicalTypes());
            case ARRAY:
            case MAP:
            case MULTISET:
            case ROW:
                return findContainerReason(config, type);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return findPrecisionReason(config, type);
            default:
                boolean isSupported =
                        type.isAnyOf(
                                        LogicalTypeFamily.NUMERIC,
                                        LogicalTypeFamily.CHARACTER_STRING,
                                        LogicalTypeFamily.BINARY_STRING,
                                        LogicalTypeFamily.TIME)
                                || type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.DATE);
                return Optional.of("no JSON format has this type; cast it")
                        .filter(reason -> !isSupported);
        }
    }

    private static Optional<String> findContainerReason(FormatConfig config, LogicalType type) {
        if (config.dialect == DialectDescriptor.CANAL) {
            return Optional.of("Canal has no nested values; convert it with JSON_STRING");
        }
        boolean hasOtherKeys =
                type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET)
                        && !type.getChildren().get(0).is(LogicalTypeFamily.CHARACTER_STRING);
        return Optional.of("its keys must be strings").filter(reason -> hasOtherKeys);
    }

    private static Optional<String> findPrecisionReason(FormatConfig config, LogicalType type) {
        TimePrecision mode = config.get(TIME_PRECISION_MODE);
        // An instant is text in every mode.
        boolean isCount = type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE);
        boolean isCanal = config.dialect == DialectDescriptor.CANAL;
        int maxPrecision = 9;
        if (isCanal || isCount && mode == TimePrecision.MICROSECONDS) {
            maxPrecision = 6;
        } else if (isCount && mode == TimePrecision.CONNECT) {
            maxPrecision = 3;
        }
        if (LogicalTypeChecks.getPrecision(type) <= maxPrecision) {
            return Optional.empty();
        }
        return Optional.of(
                String.format(
                        "%s has only %d fraction digits; declare that precision",
                        isCanal ? "MySQL" : config.formatOption(TIME_PRECISION_MODE, mode),
                        maxPrecision));
    }
}
