package io.cdcjson.config;

import static io.cdcjson.config.FormatOptions.CHANGELOG_MODE;
import static io.cdcjson.config.FormatOptions.ERROR_HANDLING;
import static io.cdcjson.config.FormatOptions.ERROR_MAX_COUNT;
import static io.cdcjson.config.FormatOptions.SCHEMA_INCLUDE;
import static io.cdcjson.config.FormatOptions.SERVER_TIME_ZONE;

import io.cdcjson.config.FormatOptions.Changelog;
import io.cdcjson.config.FormatOptions.Semantics;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonFormatOptionsUtil;
import org.apache.flink.table.api.ValidationException;

import java.time.DateTimeException;
import java.util.List;
import java.util.Set;
import java.util.regex.PatternSyntaxException;

/** Rejects invalid combinations of options with Flink's {@link ValidationException}. */
public final class ConfigValidator {
    private ConfigValidator() {}

    public static void require(boolean condition, String template, Object... arguments) {
        if (!condition) {
            throw new ValidationException(String.format(template, arguments));
        }
    }

    /** The file connector would ignore them silently. A few of Flink's own stay as in Flink. */
    static void rejectOtherDialectsOptions(FormatConfig config, ReadableConfig tableOptions) {
        Set<ConfigOption<?>> supported = config.dialect.getOptions();
        for (DialectDescriptor dialect : DialectDescriptor.values()) {
            for (ConfigOption<?> option : dialect.getOptions()) {
                require(
                        supported.contains(option)
                                || dialect.isAvro()
                                || FormatOptions.IGNORED_BY_OTHER_FORMATS.contains(option)
                                || tableOptions.getOptional(option).isEmpty(),
                        "%s has no option '%s'.",
                        config.format,
                        option.key());
            }
        }
    }

    /** Runs the checks that Flink runs for any table, even a file sink. */
    public static void validateFlinkDecodingOptions(FormatConfig config) {
        JsonFormatOptionsUtil.validateDecodingFormatOptions(config.options);
    }

    /** Checks the decoding options that this jar adds. */
    public static void validateAddedDecodingOptions(FormatConfig config) {
        if (!config.hasProducerSemantics()) {
            String producer = config.formatOption(FormatOptions.SEMANTICS, Semantics.PRODUCER);
            for (ConfigOption<?> option : FormatOptions.PRODUCER_ONLY) {
                rejectIneffectiveOption(config, option, producer);
            }
        }
        Placeholder.validate(config);
        validateErrorHandling(config);
        // For other tables, Flink reports an invalid pattern.
        if (config.findNativeOnlyOption().isPresent()) {
            validatePatterns(config);
            validateTimeZone(config);
        }
    }

    /** Fails if {@code option} is set, since it needs {@code missingOption}. */
    static void rejectIneffectiveOption(
            FormatConfig config, ConfigOption<?> option, String missingOption) {
        require(
                !config.options.contains(option),
                "'%s.%s' takes effect only with %s.",
                config.format,
                option.key(),
                missingOption);
    }

    private static void validateErrorHandling(FormatConfig config) {
        Long maxCount = config.get(ERROR_MAX_COUNT);
        require(
                config.failsOnErrors() || !config.get(JsonFormatOptions.IGNORE_PARSE_ERRORS),
                "%s never nulls a field, so it cannot be combined with %s. Remove the latter.",
                config.formatOption(ERROR_HANDLING, config.get(ERROR_HANDLING)),
                config.formatOption(JsonFormatOptions.IGNORE_PARSE_ERRORS, true));
        require(
                maxCount == null || maxCount >= 0 && !config.failsOnErrors(),
                "%s must not be negative, and takes effect only with %s, in place of"
                        + " 'ignore-parse-errors'.",
                config.formatOption(ERROR_MAX_COUNT, maxCount),
                config.formatOption(ERROR_HANDLING, FormatOptions.ErrorHandling.SKIP));
    }

    private static void validatePatterns(FormatConfig config) {
        try {
            config.getPattern(FormatOptions.DATABASE_INCLUDE);
            config.getPattern(FormatOptions.TABLE_INCLUDE);
        } catch (PatternSyntaxException e) {
            throw new ValidationException(
                    "An include option of " + config.format + " is not a regular expression.", e);
        }
    }

    static void validateTimeZone(FormatConfig config) {
        try {
            config.getServerTimeZone();
        } catch (DateTimeException e) {
            String option = config.formatOption(SERVER_TIME_ZONE, config.get(SERVER_TIME_ZONE));
            throw new ValidationException(option + " is not a time zone.", e);
        }
    }

    public static void validatePrimaryKey(FormatConfig config, List<String> primaryKey) {
        Changelog mode = config.get(CHANGELOG_MODE);
        String option = config.formatOption(CHANGELOG_MODE, mode);
        require(
                mode != Changelog.UPSERT || !primaryKey.isEmpty() || config.reportsErrors(),
                "%s needs a PRIMARY KEY.",
                option);
        require(
                mode != Changelog.APPEND || primaryKey.isEmpty(),
                "%s repeats keys, so the table cannot have a PRIMARY KEY.",
                option);
        boolean writesUpserts =
                config.encodesAsProducer() && config.dialect.hasEnvelope() && !primaryKey.isEmpty();
        require(
                !writesUpserts || mode == Changelog.UPSERT || config.reportsErrors(),
                "With a PRIMARY KEY, %s writes updates without their old values. To read them, set"
                        + " %s.",
                config.findNativeOnlySinkOption().orElse(""),
                config.formatOption(CHANGELOG_MODE, Changelog.UPSERT));
    }

    public static void validateEncodingOptions(FormatConfig config) {
        JsonFormatOptionsUtil.validateEncodingFormatOptions(config.options);
        ProducerSinkValidator.validateOptions(config);
        require(
                !config.get(SCHEMA_INCLUDE),
                "Debezium JSON serialization doesn't support '%s.%s' option been set to true.",
                config.format,
                SCHEMA_INCLUDE.key());
    }
}
